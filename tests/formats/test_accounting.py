"""Tests on seeded random input: the fast path and the batch size change no result, and no inserted move is lost."""

import csv
import io
import json
import random
import re
from xml.sax.saxutils import escape

import openpyxl
import pytest

import abandekit
from abandekit.formats.agn import reader
from abandekit.formats.reading import records_in
from abandekit.formats.source import Source
from abandekit.records.origin import ReadOptions
from abandekit.support import limits
from tests.formats.test_mutations import mutated
from tests.support import DATA, RECORDS, RULEBOOK, ods, one

GAMES = [
    one(f'[White "Club B"] [Result "1-0"] {" ".join(RULEBOOK)}'),
    one("d4 {first} d5! e4 {two\nlines} c3?! b2"),
    one("d4 d5 g1 1/2-1/2"),
    one('[Board "libre"] 0,0 1,0 0,1 1,-1 0,1->0,0 -1,1'),
    one('[Game "Abeo"] e5 e4+a1 {x} b5xb3 0-1'),
    one('[Position "d4:B d5:W e4:B white"] c3 c4 b2'),
]
FRAGMENTS = [
    *(abandekit.dumps(game) for game in GAMES),
    *(
        "d4 1. d5 e4 2.\n",
        "c3 1. c4 d3\n",
        "1. d4 d5\n",
        "d4 d5 e4 ",
        "*\n",
        "1-0\n",
        "\n",
        "{note}\n",
        "; d4\n",
    ),
    *(
        '[Round "1"]\n',
        '[Result "0-1"]\n',
        "White: A\n",
        "Hello there\n",
        "White Black\n",
        "{open\n",
        "d4 bad idea {a} {b} 1-0\n",
        "% x\n",
    ),
]


def outcome(text):
    try:
        records = abandekit.parse(text, "agn")
    except abandekit.ReadError as error:
        return str(error)
    return [(record, list(record.tags), abandekit.validate(record).problems) for record in records]


def random_texts(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        text = "".join(rng.choices(FRAGMENTS, k=rng.randint(1, 5)))
        yield mutated(rng, text) if rng.random() < 0.6 else text


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2))])
def test_the_fast_path_gives_the_same_records_as_the_full_parser(seed, monkeypatch):
    texts = list(random_texts(seed, 400))
    taken = []
    read = reader.read_clean_game
    monkeypatch.setattr(
        reader, "read_clean_game", lambda *arguments: taken.append(read(*arguments)) or taken[-1]
    )
    with_fast_path = list(map(outcome, texts))
    assert sum(record is not None for record in taken) > 50 and None in taken
    monkeypatch.setattr(reader, "terminal", lambda *name: re.compile("(?!)"))
    for text, expected in zip(texts, with_fast_path, strict=True):
        assert outcome(text) == expected, text


@pytest.mark.parametrize(("batch", "block"), [(1, 1), (100, 7), (3000, 701)])
def test_the_size_of_batches_and_blocks_changes_nothing(batch, block, monkeypatch):
    monkeypatch.setattr(limits, "GAME", limits.GAME._replace(most=3000))
    text = "".join(random_texts(9, 100))
    expected = outcome(text)
    blocks = Source.blocks
    monkeypatch.setattr(reader, "BATCH_SIZE", batch)
    monkeypatch.setattr(Source, "blocks", lambda source, size=0: blocks(source, block))
    assert len(expected) > 100 and outcome(text) == expected


PLANTS = [
    "c3",
    "d5-d4",
    "d4 1. d5 e4 *",
    "Player C,Player D,0-1,d4 d5",
    "Player C;Player D;0-1",
    "Player C\tPlayer D\t1-0",
]
ANNOTATED = list(abandekit.read(RECORDS / "annotated.agn"))
SHEETS = [
    "Winter Cup\nEvent,Cup\nWhite,Black,Result,Moves,Table\nRound one\nA,B,*,d4 d5,1\nC,D,,,2\nTotal,,,,3",
    "Scoresheet\nWhite,Club B\nSite,\nNo.,White,Black,Notes\nBlack begins,,d4\n1,d5,e4,solid\n2,c3,\n3,,\nNo.,White,Black",
]
TEXTS = [
    *(
        (format, abandekit.dumps(ANNOTATED + GAMES[1:2], format))
        for format in ("agn", "table", "json", "jsonl", "yaml", "tsv")
    ),
    *(
        ("agn", (DATA / "inputs" / f"sample-game-{language}.txt").read_text(encoding="utf-8"))
        for language in ("en", "it")
    ),
    *(
        ("agn", (DATA / "cases" / name).read_text())
        for name in ("quoted-mail.txt", "percent-lines.agn", "table-with-times.txt")
    ),
    *(("csv", text) for text in SHEETS),
    (
        "json",
        json.dumps(
            json.loads((DATA / "abstract-play" / "record-hex.json").read_text()) | {"moves": [["d4"]]},
            indent=1,
        ),
    ),
    (
        "ludii",
        "game=Abande.lud\nSTART GAME OPTIONS\nMove=[Move:mover=1,from=1,to=1,actions=[Add]]\nwinner=-1\n",
    ),
]


def seen(data, format):
    """Return the records with their problem codes, or None if the file is refused."""
    try:
        records = list(records_in(Source("file", data, ReadOptions(format, "utf-8"))))
    except abandekit.ReadError:
        return None
    return [(record, [problem.code for problem in abandekit.validate(record).problems]) for record in records]


@pytest.mark.parametrize("index", range(len(TEXTS)))
def test_moves_inserted_into_a_text_are_never_silently_ignored(index):
    format, text = TEXTS[index]
    before = seen(text.encode(), format)
    rng = random.Random(index)
    line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
    gaps = [match.start() for match in re.finditer(r"[\n\t,]|(?<=\S) (?![^\"\n]*\"[,\n])|\Z", text)]
    plantings = [(at, f"{rng.choice(PLANTS)}\n") for at in line_starts]
    plantings += [(at, f" {rng.choice(PLANTS[:3])} ") for at in rng.sample(gaps, min(len(gaps), 80))]
    for at, plant in plantings:
        planted = text[:at] + plant + text[at:]
        assert seen(planted.encode(), format) != before, planted


def xlsx_of(rows):
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append([text or None for text in row])
    workbook.save(stream)
    return stream.getvalue()


def ods_of(rows):
    def cell(text):
        return f"<table:table-cell><text:p>{escape(text)}</text:p></table:table-cell>"

    return ods(
        "".join(f"<table:table-row>{''.join(map(cell, row or ['']))}</table:table-row>" for row in rows)
    )


@pytest.mark.parametrize(("format", "save"), [("xlsx", xlsx_of), ("ods", ods_of)])
@pytest.mark.parametrize("text", SHEETS, ids=["list", "scoresheet"])
def test_moves_inserted_into_a_workbook_are_never_silently_ignored(text, format, save):
    rows = list(csv.reader(text.splitlines()))
    before = seen(save(rows), format)
    assert before == seen(text.encode(), "csv")
    rng = random.Random(1)
    for at in range(len(rows) + 1):
        assert seen(save([*rows[:at], rng.choice(PLANTS).split(","), *rows[at:]]), format) != before
    for at, row in enumerate(rows):
        for column in range(6):
            planted = row + [""] * (6 - len(row))
            planted[column] += f" {rng.choice(PLANTS[:3])}"
            assert seen(save([*rows[:at], planted, *rows[at + 1 :]]), format) != before, planted
