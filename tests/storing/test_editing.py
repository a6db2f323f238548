"""An edit in place produces the wanted games, and leaves every other byte or cell as it was."""

import csv
import io
import json
import random
import zipfile
from dataclasses import replace

import pytest
from rapidfuzz.distance import Indel

import abandekit
from abandekit import Ply, Variation
from abandekit.formats.reading import records_in
from abandekit.formats.source import Source
from abandekit.formats.spreadsheets import ods as ods_reader
from abandekit.formats.spreadsheets import xlsx
from abandekit.records.origin import ReadOptions
from abandekit.storing.changes import RecordChange
from abandekit.storing.editing import edited_file
from tests.formats.test_accounting import ods_of, xlsx_of
from tests.support import ods, one

# In each file, the game to edit is between a game with the word BEFORE and a game with the word AFTER.
TEXTS = {
    "a.agn": (
        '[Round "BEFORE"] c3 *\n\n[white  “Peña”]\n[Round "2"]\n\nD4 1.d5!  e4 {solid} (1... c4 ; or\n'
        ') 2. d5 - d4\nc3 3. b2 *\n\n[Round "AFTER"] d4 2. d5 ?'
    ),
    "b.agn": (
        "% BEFORE\nc3 *\n\n> White: Peña\n> Round: 2\n>\n> d4, d5, e4, d5xd4, c3, b2 White wins 3:2\n\n"
        "% AFTER\nd4"
    ),
    "c.txt": (
        "{BEFORE} c3 *\n\nFinal\nWhite\tBlack\tWhite\tBlack\n\td4\t3. b2\tc4\n1. d5\te4\t4. b4\n"
        "2. d5-d4\tc3\n\n{AFTER} c3 1. c4"
    ),
    "a.json": (
        '[{"moves": "c3 {BEFORE}"},\n {"Tags": {"white": "Pe\\u00f1a", "Round": 2},\n  "moves": [\n'
        '   "D4",\n   "1. d5 e4",\n   {"move": "d5-d4", "comment": "x"},\n   "c3",\n   "b2"\n  ]},\n'
        ' {"comment": "AFTER", "moves": []}]'
    ),
    "b.jsonl": (
        '{"moves": "c3 {BEFORE}"}\n{"moves": "d4\\n1. d5 e4 {\\"so\\"}\\n2. d5-d4 c3 3. b2 0-1"}\n'
        '{"moves": "{AFTER} c3"}\n'
    ),
    "a.yaml": (
        "- moves: c3  # BEFORE\n- tags:\n    White: Peña  # name\n    Round: 2\n  moves:\n  - d4\n"
        "  - d5  # smudged\n  - move: e4\n    comment: solid\n  - d5-d4\n  - c3\n  - b2\n"
        "- moves: c3  # AFTER\n"
    ),
    "b.yaml": (
        "- moves: c3  # BEFORE\n- tags: {White: Peña, Round: 2}\n  moves: d4 1. d5 e4\n"
        "    2. d5-d4 c3 3. b2  # typed\n- moves: c3  # AFTER\n"
    ),
    "c.yaml": "moves: c3  # BEFORE\n---\nmoves: |\n  d4\n  1. d5 e4\n  2. d5-d4 c3\n  3. b2\n---\nmoves: c3  # AFTER\n",
    "a.csv": (
        "Spring Open\nEvent;Cup\nWhite;Round;Moves;Table\nBEFORE;1;c3\n"
        ' "Peña"; 2 ;d4 1. d5 e4 2. d5-d4 c3 3. b2;7\nAFTER;3;"c3\nc4";\nTotal;;;1'
    ),
}
SCORESHEET = "BEFORE\nWhite,Peña\nRound: 2\nSite,\nNo.,White,Black,Notes\n,,d4\n1,D5,e4,solid\n2,d5-d4,c3\n3,b2,\n4,,\n5,,"
MOVES = one("e3 d5-e4 pass").moves


def random_edit(rng, record):
    """Return a copy of the record with one random change to its moves, comments, variations or tags."""
    plies, at = list(record.plies), rng.randrange(len(record.plies))
    kind = rng.choice(
        [
            "move",
            "comment",
            "mark",
            "insert",
            "append",
            "delete",
            "variation",
            "tag",
            "new tag",
            "no tag",
            "result",
            "first comment",
            "comment after",
            "cut",
            "add several",
        ]
    )
    if kind == "move":
        plies[at] = replace(
            plies[at], move=rng.choice(MOVES), comment=f"{plies[at].comment} was: it's {{x}}".strip()
        )
    elif kind == "comment":
        plies[at] = replace(plies[at], comment=rng.choice(["", 'new; "so", é']))
    elif kind == "mark":
        plies[at] = replace(plies[at], mark=rng.choice(["", "?!"]), glyphs=rng.choice([(), ("$14",)]))
    elif kind in ("insert", "append"):
        plies.insert(
            at if kind == "insert" else len(plies),
            Ply(rng.choice(MOVES), comment=rng.choice(["", "left out"])),
        )
    elif kind == "delete":
        del plies[at]
    elif kind == "cut":
        del plies[max(2, at) :]
    elif kind == "add several":
        plies[at:at] = map(Ply, MOVES[: rng.randint(2, 3)])
    elif kind == "comment after":
        lines = plies[at].variations or (Variation((Ply(MOVES[0]),)),)
        plies[at] = replace(plies[at], variations=(replace(lines[0], comment_after="and so"), *lines[1:]))
    elif kind == "variation":
        plies[at] = replace(
            plies[at], variations=rng.choice([(), (*plies[at].variations, Variation((Ply(MOVES[0]),), "or"))])
        )
    tags = {
        "tag": {"White": 'O\'Neil: "Ö"'},
        "new tag": {"Site": "Hall", "Arbiter": "=A"},
        "result": {"Result": "1/2-1/2"},
    }
    kept = {name: value for name, value in record.tags.items() if kind != "no tag" or name != "Round"}
    return replace(
        record,
        plies=tuple(plies),
        tags=kept | tags.get(kind, {}),
        comment="first" if kind == "first comment" else record.comment,
    )


def records_of(name, data):
    return list(records_in(Source(name, data, ReadOptions())))


def edits(name, data, index, count):
    """Make `count` random edits to one game of a file. Check that each reads back, and yield it with the new bytes."""
    rng = random.Random(name)
    for _ in range(count):
        records = records_of(name, data)
        old = records[index]
        records[index] = random_edit(rng, old)
        edited = edited_file(Source(name, data, ReadOptions()), [RecordChange(old, records[index])])
        again = records_of(name, edited)
        assert again == records and not again[index].problems, edited
        yield RecordChange(old, records[index]), edited


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [
        pytest.param("utf-8", "\n", marks=pytest.mark.slow),
        ("utf-16", "\r\n"),
        pytest.param("utf-8-sig", "\r", marks=pytest.mark.slow),
    ],
)
@pytest.mark.parametrize("name", TEXTS)
def test_text_outside_the_edit_stays(name, encoding, line_end):
    text = TEXTS[name].replace("\n", line_end)
    for (old, new), edited in edits(name, text.encode(encoding), 1, 40):
        after = edited.decode(encoding)
        assert edited == after.encode(encoding) and set(after) & {"\r", "\n"} == set(line_end)
        assert after.endswith(text[text.index("AFTER") :])
        if name != "a.csv" or new.tags.keys() <= old.tags.keys():
            first_game = text[: text.index(line_end, text.index("BEFORE"))]
            assert after.startswith(first_game) and len(first_game) > 7
        if len(old.plies) == len(new.plies):
            # The edit has removed at most as much text as one tag, one ply or one ending.
            assert len(text) - Indel.similarity(text, after) // 2 <= 45, after


def test_replacing_a_move_changes_only_that_moves_characters():
    for name, text in TEXTS.items():
        old = records_of(name, text.encode())[1]
        new = replace(old, plies=(*old.plies[:5], Ply(MOVES[0]), *old.plies[6:]))
        assert (
            edited_file(Source(name, text.encode(), ReadOptions()), [RecordChange(old, new)])
            == text.replace("b2", "e3").encode()
        )


def cells_of(name, data):
    if name.endswith(".csv"):
        rows = enumerate(csv.reader(io.StringIO(data.decode())), 1)
        return {(number, column): text for number, row in rows for column, text in enumerate(row) if text}
    if name.endswith(".xlsx"):
        ((_, rows),) = xlsx.sheets_in(xlsx.open_workbook(data))
    else:
        ((_, rows),) = ods_reader.sheets_in(ods_reader.open_content(data))
    return {(cell.row, cell.column): cell.value for row in rows for cell in row}


@pytest.mark.parametrize(
    ("name", "save"),
    [pytest.param("s.xlsx", xlsx_of, marks=pytest.mark.slow), ("s.ods", ods_of), ("s.csv", None)],
)
def test_cells_outside_the_edit_stay(name, save):
    data = save(csv.reader(SCORESHEET.splitlines())) if save else SCORESHEET.encode()
    before = cells_of(name, data)
    for (old, new), edited in edits(name, data, 0, 40):
        after = cells_of(name, edited)
        changed = {place for place in before if after.get(place) != before[place]}
        if len(old.plies) == len(new.plies):
            assert len(changed) <= 2 and len(after.keys() - before.keys()) <= 3
        else:
            assert all(row > 5 and column > 0 for row, column in changed)
        if save:
            old_zip, new_zip = (zipfile.ZipFile(io.BytesIO(content)) for content in (data, edited))
            assert old_zip.namelist() == new_zip.namelist()
            differing = [part for part in old_zip.namelist() if old_zip.read(part) != new_zip.read(part)]
            assert set(differing) <= {"xl/worksheets/sheet1.xml", "content.xml"}


def test_a_repeated_cell_of_an_ods_is_split():
    def row(*cells, height=1):
        inside = "".join(
            f'<table:table-cell table:number-columns-repeated="{width}"><text:p>{text}</text:p></table:table-cell>'
            for text, width in cells
        )
        return f'<table:table-row table:number-rows-repeated="{height}">{inside}</table:table-row>'

    data = ods(
        row(("Site", 1), ("White", 1), ("Black", 1), ("Moves", 1)) + row(("A", 3), ("d4", 1), height=3)
    )
    records = records_of("a.ods", data)
    change = RecordChange(
        records[1], replace(records[1], tags=records[1].tags | {"White": "B  C", "Round": "2"})
    )
    assert records_of("a.ods", edited_file(Source("a.ods", data, ReadOptions()), [change])) == [
        records[0],
        change.new,
        records[2],
    ]


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("d4 1. d5 2. c3 b2", "d4 1. d5 e4 2. c3 b2"),
        ("d4 1. d5 c3 2. b2", "d4 1. d5 e4 2. c3 b2"),
        ("d4 1. d5 e4 2. b2 3. e3", "d4 1. d5 e4 2. c3 b2 3. e3"),
        ("d4 1. d5 e4 1. d5 e4 2. c3", "d4 1. d5 e4 2. c3"),
        ("d4 1. d5 d5 2. e4 c3 3. b2", "d4 1. d5 e4 2. c3 b2"),
        ("d4\n1.\td5\te4\n2.\tb2\te3\n", "d4\n1.\td5\te4\n2.\tc3\tb2\n3.\te3\n"),
        ("d4\n1.\t\te4\n2.\tc3\n", "d4\n1.\td5\te4\n2.\tc3\n"),
        ("| | | d4 |\n| 1 | d5 |  |\n| 2 | c3 | |\n", "| | | d4 |\n| 1 | d5 | e4 |\n| 2 | c3 | |\n"),
        ("d4 1. d5 2. b2", "d4 1. d5 e4 2. c3 b2"),
        ("d4 1. d5 e4 2. 3.", "d4 1. d5 e4 2. c3 b2 3."),
        ("d4, d5, e4.", "d4, d5."),
        ("d4, d5, e4.", "d5, e4."),
        ("d4 1. d5 e4 3. e3", "d4 1. d5 e4 2. c3 b2 3. e3"),
        ("d4 1. d5 e4 7. c3 b2", "d4 1. d5 e4 7. c3 b2 3. e3"),
        ("1. d4 2. d5 3. C3 4. b2", "1. d4 2. d5 3. e4 4. C3 5. b2"),
        ('[Round "1"]\n', '[Round "1"]\nd4 1. d5 \n'),
    ],
)
def test_moves_are_added_and_removed_so_that_the_numbers_fit(written, wanted):
    (old,) = records_of("a.agn", written.encode())
    edited = edited_file(Source("a.agn", written.encode(), ReadOptions()), [RecordChange(old, one(wanted))])
    assert edited.decode() == wanted


@pytest.mark.parametrize(
    ("comment", "wanted"), [("good but slow", "d4 {good} {but} {slow}"), ("good fast", "d4 {good} {fast}")]
)
def test_only_the_changed_part_of_a_comment_is_rewritten(comment, wanted):
    source = Source("a.agn", b"d4 {good} {slow}", ReadOptions())
    (old,) = records_in(source)
    assert edited_file(source, [RecordChange(old, old.with_comment(1, comment))]).decode() == wanted


def test_a_file_with_mixed_line_ends_keeps_each_of_them():
    source = Source("a.agn", "\ufeffd4\r\n1. d5\re4\n2. c3\r\nb2\n".encode("utf-16-be"), ReadOptions())
    (old,) = records_in(source)
    edited = edited_file(source, [RecordChange(old, old.with_mark(4, "!"))])
    assert edited == "\ufeffd4\r\n1. d5\re4\n2. c3!\r\nb2\n".encode("utf-16-be")


def test_a_file_that_has_changed_meanwhile_is_not_edited():
    (old,) = records_of("a.json", json.dumps({"moves": "d4"}).encode())
    with pytest.raises(abandekit.WriteError, match="has changed"):
        edited_file(Source("a.json", b'{"moves": "c3"}', ReadOptions()), [RecordChange(old, one("d5"))])


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        ("1,d5,e4\n1,d5,e4\n2,c3,b2\n", "1,d5,e4\n2,c3,b2\n2,,\n"),
        ("1,d5,c3\n", "1,d5,e4\n2,c3\n"),
        ("1,d5,c3\nWhite wins\n", "1,d5,e4 2. c3\nWhite wins\n"),
    ],
)
def test_moves_shift_between_the_cells_of_a_scoresheet(rows, wanted):
    head = "No.,White,Black\n,,d4\n"
    (old,) = records_of("a.csv", (head + rows).encode())
    edited = edited_file(
        Source("a.csv", (head + rows).encode(), ReadOptions()), [RecordChange(old, one(head + wanted, "csv"))]
    )
    assert edited.decode() == head + wanted


@pytest.mark.parametrize("above", ["", '[White "A"]\n'])
def test_a_new_tag_takes_the_line_of_a_removed_one(above, tmp_path):
    (path := tmp_path / "a.agn").write_text(above + '[Board "snub"]\n\n*\n')
    abandekit.save(next(abandekit.read(path)).with_tags(Board=None, Game="Abeo"))
    assert path.read_text() == above + '[Game "Abeo"]\n\n*\n'
