"""Random edits of random files: an edit either keeps all of a file's other content, or leaves the file untouched.

Each generated file has marker phrases, such as `fee zqb paid`, wherever its format allows text outside a game. Some
of the files also have syntax errors. All the random choices are seeded, so a failure can be repeated.
"""

import base64
import csv
import gzip
import io
import json
import random
import re
import zipfile
from collections import Counter
from dataclasses import replace
from xml.sax.saxutils import escape

import openpyxl
import pytest
from openpyxl.comments import Comment

import abandekit
from tests.storing.test_editing import random_edit
from tests.support import ods, zipped

MOVES = [
    "d4 1. d5 e4 2. c3 b2 3. e3",
    "D4 d5 e4 {solid} c3 b2",
    "d4 1. d5! e4 (1... c4 {or}) {then} 2. d5 - d4 c3 3. b2 c4",
    "1. d4 d5 2. e4 c3 3. b2",
]
BROKEN_MOVES = [
    "d4 1. d5 e4x 2. c3 b2",
    "d4 d5 {open e4",
    "d4 d5 (e4 c3",
    "d4 ) d5 e4",
    "d4 1. d5 3. e4",
    "d4 7 d5",
    "d4 d5 * c3 1. c4",
]
RESULTS = ["*", "1-0", "+/-", "White wins 3:2"]


class FileParts:
    """Makes the random parts of one file: games, syntax errors, and marker phrases that are all different."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.is_broken = self.rng.random() < 0.3
        self.count = 0

    def marker(self):
        self.count += 1
        return f"fee zq{''.join(chr(97 + int(digit)) for digit in str(self.count))} paid"

    def maybe(self, form="{}", chance=0.4):
        """Return a marker inside `form` with the given probability, and otherwise an empty string."""
        return form.format(self.marker()) if self.rng.random() < chance else ""

    def broken(self, *errors):
        """Sometimes return one of the errors if this file is meant to have errors. Otherwise return an empty string."""
        return self.rng.choice(errors) if self.is_broken and self.rng.random() < 0.3 else ""

    def moves(self):
        return self.broken(*BROKEN_MOVES) or self.rng.choice(MOVES)

    def games(self):
        return [
            {
                "Round": str(number),
                "White": f"Player {number}",
                "Black": "Peña",
                "Result": self.rng.choice(RESULTS),
            }
            for number in range(1, self.rng.randint(2, 4))
        ]


def agn(parts):
    text = ""
    for tags in parts.games():
        form = parts.rng.choice(['[{} "{}"]\n', "{}: {}\n"])
        text += parts.maybe("{}\n") + "".join(form.format(*tag) for tag in tags.items())
        text += parts.broken(f"[Site {parts.marker()}]\n", '[White "Again"]\n') + parts.maybe("{}\n") + "\n"
        text += parts.moves() + parts.rng.choice(["\n", " *\n"]) + parts.maybe("{}\n") + "\n"
    return text.replace("\n", parts.rng.choice(["\n", "\r\n"])).encode()


def yaml(parts):
    def end():
        return parts.maybe("  # {}") + "\n" + parts.maybe("# {}\n", 0.2)

    text = parts.maybe("# {}\n")
    for tags in parts.games():
        pairs = [f"{name}: {json.dumps(value)}" for name, value in tags.items()]
        parts.rng.shuffle(pairs)
        if parts.rng.random() < 0.5:
            text += "- tags:" + end() + "".join(f"    {pair}{end()}" for pair in pairs)
        else:
            text += (
                "- tags: {" + "".join(f"{pair},{end()}    " for pair in pairs[:-1]) + pairs[-1] + "}" + end()
            )
        text += parts.broken(f"  extra: {parts.marker()}\n", f"  tags: {parts.marker()}\n")
        entries = ["d4", "1. d5 e4", "{move: c3, comment: solid}", "b2", "e3"]
        text += "  moves:" + parts.rng.choice(
            [
                f" '{parts.moves()}'{end()}",
                f" {parts.rng.choice('|>')}{parts.maybe(' # {}')}\n    {parts.moves()}\n",
                f" |\n    d4 1. d5 e4 ; note\n    2. c3 b2\n{parts.maybe('    {}')}\n",
                end() + "".join(f"  - {entry}{end()}" for entry in entries),
                end() + f"    - d4\n    - move: d5{end()}      comment: so{end()}    - e4{end()}",
                " [" + "".join(f"{entry},{end()}    " for entry in entries) + "c4]" + end(),
            ]
        )
    return text.encode()


def json_games(parts):
    def moves():
        typed = parts.moves() + parts.maybe("\n{}")
        return parts.rng.choice(
            [typed, ["d4", "1. d5 e4", {"move": "c3", "mark": "!"}, parts.broken("c9x") or "b2"]]
        )

    extra = {"extra": parts.marker()}
    return [
        {"tags": tags, "moves": moves()} | (extra if parts.broken("yes") else {}) for tags in parts.games()
    ]


def json_text(parts):
    return json.dumps(json_games(parts), indent=parts.rng.choice([None, 1])).encode()


def jsonl(parts):
    return "".join(json.dumps(game) + "\n" for game in json_games(parts)).encode()


def game_list(parts):
    headings = ["Round", "White", "Black", "Result"]
    headings.insert(parts.rng.choice([2, 4, 4]), "Moves")
    rows = [[parts.marker()], [], headings]
    for tags in parts.games():
        row = [(tags | {"Moves": parts.moves()})[name] for name in headings]
        row[1:1] = [""] if parts.broken("shifted") else []
        rows += [[*row, parts.maybe(), "", parts.maybe()], [parts.maybe(chance=0.2)]]
    return [*rows, ["Total", "", "", "", "", parts.maybe(), parts.maybe(), parts.maybe(), parts.maybe()]]


def scoresheet(parts):
    rows = [[parts.marker()], *([name, value] for name, value in parts.games()[0].items()), []]
    rows += [["No.", "White", "Black", "Remark"], ["", "", "d4"], ["1", "d5", "e4", "slow"]]
    rows += [["2", "c3", parts.broken("b2x", "{b2") or "b2", "quick"], ["3", "e3"], ["4"], ["5"]]
    return [*rows, [parts.maybe()]]


def table(parts):
    return parts.rng.choice([game_list, scoresheet])(parts)


def delimited(parts):
    stream = io.StringIO()
    csv.writer(stream, delimiter=parts.rng.choice(",;\t")).writerows(table(parts))
    return stream.getvalue().encode()


def xlsx(parts):
    book, rows, stream = openpyxl.Workbook(), table(parts), io.BytesIO()
    sheet = book.active
    for row in rows:
        sheet.append([int(text) if text.isdigit() else text or None for text in row])
    for _ in range(3):
        row, column = parts.rng.randint(1, len(rows)), parts.rng.randint(1, 9)
        sheet.cell(row, column).comment = Comment(parts.marker(), "Arbiter")
    row = parts.rng.randint(1, len(rows))
    first = max([3, *(cell.column for cell in sheet[row] if cell.value)])
    sheet.merge_cells(start_row=row, end_row=row, start_column=first, end_column=first + 3)
    sheet.column_dimensions[parts.rng.choice("FGHIJ")].hidden = True
    book.create_sheet("Notes").append([parts.marker(), f'=SUM(Sheet!A1:A9)&"{parts.marker()}"'])
    book.save(stream)
    return stream.getvalue()


def ods_file(parts):
    def cell(text):
        note = parts.maybe("<office:annotation><text:p>{}</text:p></office:annotation>", 0.1)
        formula = parts.maybe(' table:formula="of:=T(&quot;{}&quot;)"', 0.03)
        return f"<table:table-cell{formula}>{note}<text:p>{escape(text)}</text:p></table:table-cell>"

    merged = '<table:table-cell table:number-columns-spanned="3"/>'
    merged += '<table:covered-table-cell table:number-columns-repeated="2"/>'
    rows = ("".join(map(cell, row or [""])) + parts.rng.choice(["", merged]) for row in table(parts))
    return ods("".join(f"<table:table-row>{row}</table:table-row>" for row in rows))


def zip_file(parts):
    return zipped({"photo.png": parts.marker(), "r/a.agn": agn(parts), "b.xlsx": xlsx(parts)})


def mail(parts):
    body = base64.encodebytes(agn(parts)).decode()
    content = f"--b\nContent-Transfer-Encoding: base64\n\n{body}\n--b\nContent-Type: image/png\n\n{parts.marker()}\n--b--\n"
    return f"From: a@example.org\nSubject: {parts.marker()}\nContent-Type: multipart/mixed; boundary=b\n\n{content}".encode()


FILES = {
    "a.agn": agn,
    "a.yaml": yaml,
    "a.json": json_text,
    "a.jsonl": jsonl,
    "a.csv": delimited,
    "a.xlsx": xlsx,
    "a.ods": ods_file,
    "a.zip": zip_file,
    "a.agn.gz": lambda parts: gzip.compress(agn(parts)),
    "a.eml": mail,
}


def markers_in(name, data):
    """Return every marker in a file together with its place. This does not use abandekit's readers."""
    if name.endswith(".gz"):
        return markers_in("a.agn", gzip.decompress(data))
    if name.endswith(".eml"):
        return markers_in("a.agn", data + base64.b64decode(data.split(b"base64\n\n")[1].split(b"--b")[0]))
    if name.endswith(".xlsx"):
        book = openpyxl.load_workbook(io.BytesIO(data))
        cells = [(sheet, cell) for sheet in book for row in sheet for cell in row]
        marked = [
            (sheet.title, cell.coordinate, cell.value) for sheet, cell in cells if "zq" in str(cell.value)
        ]
        notes = [(cell.coordinate, cell.comment.text) for _, cell in cells if cell.comment]
        return marked, notes, [str(sheet.merged_cells) for sheet in book]
    if name.endswith((".zip", ".ods")):
        archive = zipfile.ZipFile(io.BytesIO(data))
        return [(member, markers_in(member, archive.read(member))) for member in archive.namelist()]
    if name.endswith(".csv"):
        rows = enumerate(re.split("[,;\t]", line) for line in data.decode().splitlines())
        return [(number, text) for number, row in rows for text in row if "zq" in text]
    return re.findall(r"(?:# )?fee zq\w+ paid|number-columns-spanned", data.decode())


def edit_once(path, seed):
    """Generate a file, edit it and check it. Return whether it had no syntax error, and any message of refusal."""
    parts = FileParts(f"{path.name} {seed}")
    path.write_bytes(before := FILES[path.name](parts))
    records = list(abandekit.read(path))
    index = parts.rng.randrange(len(records))
    old = records[index]
    records[index] = (
        random_edit(parts.rng, old) if old.plies else replace(old, tags=old.tags | {"Site": "Hall"})
    )
    is_readable = not any(record.reading_errors for record in records)
    try:
        abandekit.save(records[index])
    except abandekit.WriteError as refusal:
        assert path.read_bytes() == before
        return is_readable, str(refusal)
    assert markers_in(path.name, path.read_bytes()) == markers_in(path.name, before), seed
    assert list(abandekit.read(path)) == records, seed
    return is_readable, None


@pytest.mark.parametrize("name", FILES)
def test_other_content_survives_a_few_random_edits(name, tmp_path):
    refusals = [edit_once(tmp_path / name, seed)[1] for seed in range(60, 64)]
    assert None in refusals


@pytest.mark.slow
@pytest.mark.parametrize("name", FILES)
def test_other_content_survives_many_random_edits_and_few_are_refused(name, tmp_path):
    outcomes = [edit_once(tmp_path / name, seed) for seed in range(60)]
    assert [path.name for path in tmp_path.iterdir()] == [name]
    # In a file without syntax errors, an edit is refused only because a cell cannot be written.
    refusals = [refusal for is_readable, refusal in outcomes if is_readable and refusal]
    assert [text for text in refusals if not re.search("contains a formula|covered by a merged", text)] == []
    counts = Counter(is_readable for is_readable, _ in outcomes)
    assert counts[True] > 4 * len(refusals) and counts[False]
