"""A seeded property: whatever stands round a game, an edit leaves it intact, or else leaves the file untouched."""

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

CASES = 60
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


class Planter:
    """Makes games, and foreign matter that carries a mark of its own: `zq` and letters."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.is_broken = self.rng.random() < 0.3
        self.count = 0

    def words(self):
        self.count += 1
        return f"fee zq{''.join(chr(97 + int(digit)) for digit in str(self.count))} paid"

    def maybe(self, form="{}", chance=0.4):
        return form.format(self.words()) if self.rng.random() < chance else ""

    def broken(self, *faults):
        return self.rng.choice(faults) if self.is_broken and self.rng.random() < 0.3 else ""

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


def agn(plant):
    text = ""
    for tags in plant.games():
        form = plant.rng.choice(['[{} "{}"]\n', "{}: {}\n"])
        text += plant.maybe("{}\n") + "".join(form.format(*tag) for tag in tags.items())
        text += plant.broken(f"[Site {plant.words()}]\n", '[White "Again"]\n') + plant.maybe("{}\n") + "\n"
        text += plant.moves() + plant.rng.choice(["\n", " *\n"]) + plant.maybe("{}\n") + "\n"
    return text.replace("\n", plant.rng.choice(["\n", "\r\n"])).encode()


def yaml(plant):
    def end():
        return plant.maybe("  # {}") + "\n" + plant.maybe("# {}\n", 0.2)

    text = plant.maybe("# {}\n")
    for tags in plant.games():
        pairs = [f"{name}: {json.dumps(value)}" for name, value in tags.items()]
        plant.rng.shuffle(pairs)
        if plant.rng.random() < 0.5:
            text += "- tags:" + end() + "".join(f"    {pair}{end()}" for pair in pairs)
        else:
            text += (
                "- tags: {" + "".join(f"{pair},{end()}    " for pair in pairs[:-1]) + pairs[-1] + "}" + end()
            )
        text += plant.broken(f"  extra: {plant.words()}\n", f"  tags: {plant.words()}\n")
        entries = ["d4", "1. d5 e4", "{move: c3, comment: solid}", "b2", "e3"]
        text += "  moves:" + plant.rng.choice(
            [
                f" '{plant.moves()}'{end()}",
                f" {plant.rng.choice('|>')}{plant.maybe(' # {}')}\n    {plant.moves()}\n",
                f" |\n    d4 1. d5 e4 ; note\n    2. c3 b2\n{plant.maybe('    {}')}\n",
                end() + "".join(f"  - {entry}{end()}" for entry in entries),
                end() + f"    - d4\n    - move: d5{end()}      comment: so{end()}    - e4{end()}",
                " [" + "".join(f"{entry},{end()}    " for entry in entries) + "c4]" + end(),
            ]
        )
    return text.encode()


def json_games(plant):
    def moves():
        typed = plant.moves() + plant.maybe("\n{}")
        return plant.rng.choice(
            [typed, ["d4", "1. d5 e4", {"move": "c3", "mark": "!"}, plant.broken("c9x") or "b2"]]
        )

    extra = {"extra": plant.words()}
    return [
        {"tags": tags, "moves": moves()} | (extra if plant.broken("yes") else {}) for tags in plant.games()
    ]


def json_text(plant):
    return json.dumps(json_games(plant), indent=plant.rng.choice([None, 1])).encode()


def jsonl(plant):
    return "".join(json.dumps(game) + "\n" for game in json_games(plant)).encode()


def game_list(plant):
    headings = ["Round", "White", "Black", "Result"]
    headings.insert(plant.rng.choice([2, 4, 4]), "Moves")
    rows = [[plant.words()], [], headings]
    for tags in plant.games():
        row = [(tags | {"Moves": plant.moves()})[name] for name in headings]
        row[1:1] = [""] if plant.broken("shifted") else []
        rows += [[*row, plant.maybe(), "", plant.maybe()], [plant.maybe(chance=0.2)]]
    return [*rows, ["Total", "", "", "", "", plant.maybe(), plant.maybe(), plant.maybe(), plant.maybe()]]


def scoresheet(plant):
    rows = [[plant.words()], *([name, value] for name, value in plant.games()[0].items()), []]
    rows += [["No.", "White", "Black", "Remark"], ["", "", "d4"], ["1", "d5", "e4", "slow"]]
    rows += [["2", "c3", plant.broken("b2x", "{b2") or "b2", "quick"], ["3", "e3"], ["4"], ["5"]]
    return [*rows, [plant.maybe()]]


def table(plant):
    return plant.rng.choice([game_list, scoresheet])(plant)


def delimited(plant):
    stream = io.StringIO()
    csv.writer(stream, delimiter=plant.rng.choice(",;\t")).writerows(table(plant))
    return stream.getvalue().encode()


def xlsx(plant):
    book, rows, stream = openpyxl.Workbook(), table(plant), io.BytesIO()
    sheet = book.active
    for row in rows:
        sheet.append([int(text) if text.isdigit() else text or None for text in row])
    for _ in range(3):
        row, column = plant.rng.randint(1, len(rows)), plant.rng.randint(1, 9)
        sheet.cell(row, column).comment = Comment(plant.words(), "Arbiter")
    row = plant.rng.randint(1, len(rows))
    first = max([3, *(cell.column for cell in sheet[row] if cell.value)])
    sheet.merge_cells(start_row=row, end_row=row, start_column=first, end_column=first + 3)
    sheet.column_dimensions[plant.rng.choice("FGHIJ")].hidden = True
    book.create_sheet("Notes").append([plant.words(), f'=SUM(Sheet!A1:A9)&"{plant.words()}"'])
    book.save(stream)
    return stream.getvalue()


def ods_file(plant):
    def cell(text):
        note = plant.maybe("<office:annotation><text:p>{}</text:p></office:annotation>", 0.1)
        formula = plant.maybe(' table:formula="of:=T(&quot;{}&quot;)"', 0.03)
        return f"<table:table-cell{formula}>{note}<text:p>{escape(text)}</text:p></table:table-cell>"

    merged = '<table:table-cell table:number-columns-spanned="3"/>'
    merged += '<table:covered-table-cell table:number-columns-repeated="2"/>'
    rows = ("".join(map(cell, row or [""])) + plant.rng.choice(["", merged]) for row in table(plant))
    return ods("".join(f"<table:table-row>{row}</table:table-row>" for row in rows))


def zip_file(plant):
    return zipped({"photo.png": plant.words(), "r/a.agn": agn(plant), "b.xlsx": xlsx(plant)})


def mail(plant):
    body = base64.encodebytes(agn(plant)).decode()
    parts = f"--b\nContent-Transfer-Encoding: base64\n\n{body}\n--b\nContent-Type: image/png\n\n{plant.words()}\n--b--\n"
    return f"From: a@example.org\nSubject: {plant.words()}\nContent-Type: multipart/mixed; boundary=b\n\n{parts}".encode()


FILES = {
    "a.agn": agn,
    "a.yaml": yaml,
    "a.json": json_text,
    "a.jsonl": jsonl,
    "a.csv": delimited,
    "a.xlsx": xlsx,
    "a.ods": ods_file,
    "a.zip": zip_file,
    "a.agn.gz": lambda plant: gzip.compress(agn(plant)),
    "a.eml": mail,
}


def matter(name, data):
    """Every mark with where it is, found without the product's readers."""
    if name.endswith(".gz"):
        return matter("a.agn", gzip.decompress(data))
    if name.endswith(".eml"):
        return matter("a.agn", data + base64.b64decode(data.split(b"base64\n\n")[1].split(b"--b")[0]))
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
        return [(member, matter(member, archive.read(member))) for member in archive.namelist()]
    if name.endswith(".csv"):
        rows = enumerate(re.split("[,;\t]", line) for line in data.decode().splitlines())
        return [(number, text) for number, row in rows for text in row if "zq" in text]
    return re.findall(r"(?:# )?fee zq\w+ paid|number-columns-spanned", data.decode())


def edit_once(path, seed):
    """Returns whether the file was sound, and the refusal if there was one."""
    plant = Planter(f"{path.name} {seed}")
    path.write_bytes(before := FILES[path.name](plant))
    records = list(abandekit.read(path))
    index = plant.rng.randrange(len(records))
    old = records[index]
    records[index] = (
        random_edit(plant.rng, old) if old.plies else replace(old, tags=old.tags | {"Site": "Hall"})
    )
    is_sound = not any(record.reading_errors for record in records)
    try:
        abandekit.save(records[index])
    except abandekit.WriteError as refusal:
        assert path.read_bytes() == before
        return is_sound, str(refusal)
    assert matter(path.name, path.read_bytes()) == matter(path.name, before), seed
    assert list(abandekit.read(path)) == records, seed
    return is_sound, None


@pytest.mark.parametrize("name", FILES)
def test_foreign_matter_stays_or_the_file_is_untouched(name, tmp_path):
    outcomes = [edit_once(tmp_path / name, seed) for seed in range(CASES)]
    assert [path.name for path in tmp_path.iterdir()] == [name]
    # A sound game is refused only for a cell that cannot be written.
    refusals = [refusal for is_sound, refusal in outcomes if is_sound and refusal]
    assert [text for text in refusals if not re.search("holds a formula|covered by a merged", text)] == []
    counts = Counter(is_sound for is_sound, _ in outcomes)
    assert counts[True] > 4 * len(refusals) and counts[False]
