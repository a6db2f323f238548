"""Tests on seeded random input: the kernel's table, the fast paths for JSON and the tag filter change no result."""

import json
import pickle
import random

import pytest

import abandekit
from abandekit.formats.agn import fast_path
from abandekit.formats.documents import json_text, mapping
from abandekit.formats.reading import FileReader
from abandekit.formats.source import Source
from abandekit.kernel.spellings import Spellings
from abandekit.records.origin import ReadOptions
from tests.formats.test_accounting import GAMES, outcome, random_texts
from tests.formats.test_mutations import mutated

WORDS = [
    "d4",
    "d5",
    "d5-d4",
    "pass",
    "i9",
    "1.",
    "2.",
    "3.",
    "1...",
    "d4!",
    "1-0",
    "*",
    "d4d5d5-d4",
    "d5-d4d5-d4",
]
ODD_VALUES = [
    None,
    True,
    7,
    "",
    "\ud800",
    "1. d5",
    "D4",
    [],
    {},
    ["move", "d4"],
    [["move", "d4"], ["comment", "x"]],
]
ODD_FIELDS = [
    "move",
    "comment",
    "Move",
    "mark",
    "moves",
    "tags",
    "White",
    "white",
    "Result",
    "games",
    "header",
]


def random_move_texts(rng, count):
    for _ in range(count):
        words = rng.choice(["d4 1. d5 e4 2. c3 d5-d4 3. pass 1-0", "1. d4 d5 2. e4 c3 *"]).split()
        for _ in range(rng.randrange(3)):
            index = rng.randrange(len(words))
            words[index : index + rng.randrange(2)] = rng.choices(WORDS, k=rng.randrange(2))
        yield "".join(word + rng.choice([" ", " ", "\n", "  "]) for word in words).rstrip() + "\n"


def test_the_kernel_reads_the_same_plies_as_string_operations(monkeypatch):
    texts = [*random_move_texts(random.Random(1), 300), *random_texts(3, 30)]
    monkeypatch.setattr(fast_path, "_USES_KERNEL", False)
    expected = list(map(outcome, texts))
    monkeypatch.setattr(fast_path, "_USES_KERNEL", True)
    assert list(map(outcome, texts)) == expected


@pytest.mark.parametrize(
    ("text", "plies", "rest"),
    [
        ("d4 1. d5  d4\n2. d5 1-0\n", "abab", "1-0\n"),
        ("1. d4 d5 2. d4 *", "aba", "*"),
        ("1. 2. d4 *", "", "2. d4 *"),
        ("d4 1. d5 d4 3. d5 *", "aba", "3. d5 *"),
        ("d4 d5 *", "a", "d5 *"),
        ("d4 1. ďd5 *", "a", "ďd5 *"),
        ("x12345678 *", "", "x12345678 *"),
    ],
)
def test_the_kernel_stops_at_the_first_unexpected_word(text, plies, rest):
    table = Spellings([f"{number}." for number in range(1000)])
    for spelling, ply in {"d4": "a", "d5": "b", "12345678": "c"}.items():
        table.add(spelling, ply)
    assert table.read("ä " + text, 2) == (list(plies), rest)


def test_a_full_table_ignores_further_spellings():
    table = Spellings([f"{number}." for number in range(1000)])
    for number in range(5000):
        table.add(f"m{number}", number)
    assert table.read("m0 1. m2000 m4999 *", 0) == ([0, 2000], "m4999 *")


def random_lines(seed, count):
    rng = random.Random(seed)
    lines = abandekit.dumps(
        [*GAMES, GAMES[2].with_comment(2, "solid").with_tags(White="A")], "jsonl"
    ).splitlines()
    for _ in range(count):
        game = json.loads(rng.choice(lines))
        if rng.random() < 0.5:
            part = rng.choice(
                [game, game["tags"], *(move for move in game["moves"] if isinstance(move, dict))]
            )
            holder, key = rng.choice([(part, rng.choice(ODD_FIELDS)), (game["moves"], rng.randrange(3))])
            holder[key] = rng.choice(ODD_VALUES)
        line = json.dumps(game)
        if rng.random() < 0.2:
            line = line.replace(
                *rng.choice([('"Result"', '"White"'), ('"comment"', '"move"'), ("]}", "]} {}")])
            )
        yield mutated(rng, line) if rng.random() < 0.1 else line


def read_lines(line, format):
    try:
        records = abandekit.parse(line, format)
    except abandekit.ReadError as error:
        return str(error)
    targets = [None, "White", "Result", (0,), (1,)]
    return [
        (
            pickle.loads(pickle.dumps(record)),
            list(record.tags),
            abandekit.validate(record).problems,
            list(map(record.origin.locate, targets)),
            getattr(record.origin.place, "value", None),
        )
        for record in records
    ]


@pytest.mark.parametrize("format", ["jsonl", "json"])
def test_the_fast_paths_for_json_give_the_same_records_as_the_full_reader(format, monkeypatch):
    lines, taken, read = list(random_lines(1, 300)), [], mapping.read_plain_game
    module = json_text if format == "jsonl" else mapping
    monkeypatch.setattr(module, "read_plain_game", lambda *given: taken.append(read(*given)) or taken[-1])
    with_fast_path = [read_lines(line, format) for line in lines]
    assert sum(map(bool, taken)) > 50 and None in taken
    for module in (json_text, mapping):
        monkeypatch.setattr(module, "read_plain_game", lambda *given: None)
    for line, expected in zip(lines, with_fast_path, strict=True):
        assert read_lines(line, format) == expected, line


@pytest.mark.parametrize("format", ["agn", "jsonl"])
def test_a_filter_leaves_out_only_unwanted_games_without_problems(format):
    text = "\n".join(random_texts(4, 150) if format == "agn" else random_lines(2, 300))

    def wanted(tags):
        return "Board" in tags

    def read(tag_filter):
        options = ReadOptions(format)
        reader = FileReader([Source("games", text.encode(errors="replace"), options)], options)
        reader.wanted = tag_filter
        records = list(reader.records())
        needed = [record for record in records if record.problems or wanted(record.tags)]
        places = [(record.origin.index, record.origin.locate(None), record.problems) for record in needed]
        return len(records), needed, places, reader.games

    (count, *everything), (fewer, *filtered) = read(None), read(wanted)
    assert filtered == everything and fewer < count - 10
