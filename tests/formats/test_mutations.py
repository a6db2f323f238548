"""However a valid file is damaged, reading it gives records, problems with a location, or a ReadError."""

import random

import pytest

import abandekit
from tests.support import DATA, RECORDS

PIECES = [
    *"{}()[]\"';:,.-*?!|#&<>\\/ \t\n0179adx",
    "\n\n",
    "1-0",
    "pass",
    "null",
    "White",
    "\x00",
    "é",
    "\u2028",
    "- ",
    "9" * 30,
]
ANNOTATED = [
    *abandekit.read(RECORDS / "annotated.agn"),
    *abandekit.parse('[Board "libre"] 0,0 1,0 0,1 1,-1 0,1->0,0'),
]
SEEDS = [
    (format, abandekit.dumps(ANNOTATED, format))
    for format in ("agn", "table", "json", "jsonl", "yaml", "csv", "abstractplay")
]
SEEDS += [
    ("agn", (DATA / "inputs" / "sample-game-it.txt").read_text(encoding="utf-8")),
    ("csv", (DATA / "inputs" / "scoresheet.csv").read_text()),
    ("yaml", (DATA / "inputs" / "typed-by-hand.yaml").read_text()),
    (
        "json",
        '{"game": "abande", "variants": [], "winner": [1], "gameover": true, "stack": [{}, {"lastmove": "d4"}]}',
    ),
    (
        "ludii",
        "game=Abande.lud\nMove=[Move:mover=1,from=1,to=1,actions=[Add],[SetScore:player=1,score=0]]\nwinner=1",
    ),
]


def mutated(rng, text):
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        added = rng.choice(
            ["", rng.choice(PIECES), rng.choice(PIECES), text[other : other + rng.randrange(30)]]
        )
        text = (
            text[:at] + added + text[at + rng.choice([0, 0, 1, 1, 3, 20, len(text) * (rng.random() < 0.2)]) :]
        )
    return text


def check(text, format):
    try:
        records = abandekit.parse(text, format)
    except abandekit.ReadError as error:
        assert str(error).startswith(("no game found", "it is of format version", "past the limit"))
        return
    for record in records:
        for problem in abandekit.validate(record).problems:
            assert problem.cell or (problem.line >= 1 and problem.column >= 1)
        if not record.reading_errors:
            assert abandekit.parse(abandekit.dumps(record), "agn") == [record]


@pytest.mark.parametrize("count", [20, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize("index", range(len(SEEDS)))
def test_mutated_files(index, count):
    format, text = SEEDS[index]
    rng = random.Random(index)
    for _ in range(count):
        check(mutated(rng, text), rng.choice([format, format, None]))
