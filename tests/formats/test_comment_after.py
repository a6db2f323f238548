"""A comment that follows a variation keeps its place after the variation."""

import json

import pytest

import abandekit
from abandekit.formats.agn.builder import written_game
from tests.support import one

PROSE = "d4 1. d5 {Quiet.} ({Sharper is} 1. c3 {with pressure.}) {Also} (1. e4) {Black answered} 1... e4 *\n"


def comments(ply):
    return [ply.comment, *(line.comment_after for line in ply.variations)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PROSE, ["Quiet.", "Also", "Black answered"]),
        ("d4 1. d5 (1. c3) {a} ! {b} ; c\n e4", ["", "a b c"]),
        ("d4 1. d5 (1. c3) 1... {after the number} e4", ["", "after the number"]),
        ("d4 1. d5 (1. c3) * {after the result}", ["", "after the result"]),
        ("d4 1. d5 () {empty}", ["", "empty"]),
        ("No. White Time Black Time\nd4 0:10\n1. d5 (1. c3) 0:45 e4 0:30", ["0:45", ""]),
    ],
)
def test_where_a_comment_belongs(text, expected):
    assert comments(one(text).plies[1]) == expected


def test_the_written_game_has_its_tokens():
    ply = written_game(PROSE, True).line.plies[1]
    assert [token.text for token in ply.comments] == ["{Quiet.}"]
    assert [token.text for token in ply.variations[1].comments_after] == ["{Black answered}"]


@pytest.mark.parametrize("extension", ["agn", "json", "jsonl", "yaml", "csv", "xlsx"])
def test_the_comment_keeps_its_place_in_each_file_format(extension, tmp_path):
    path = tmp_path / f"game.{extension}"
    abandekit.write(one(PROSE).with_tags(White="A", Black="B"), path)
    (again,) = abandekit.read(path)
    assert abandekit.dumps(again).split()[4:] == PROSE.split()


def test_json_has_the_field_only_where_it_is_used():
    (game,) = json.loads(abandekit.dumps(one("d4 (c3) ({a} e4) (d5) {b}"), "json"))["games"]
    assert game["moves"][0]["variations"] == [
        ["c3"],
        {"comment": "a", "moves": ["e4"]},
        {"moves": ["d5"], "comment_after": "b"},
    ]


def test_the_comment_is_stripped_with_comments_and_not_with_variations(tmp_path):
    record = one(PROSE)
    assert comments(record.without("variations").plies[1]) == ["Quiet. Also Black answered"]
    assert comments(record.without("marks").plies[1]) == comments(record.plies[1])
    assert "{" not in abandekit.dumps(record.without("comments"))
    assert abandekit.write(one("d4 (c3) {a}"), tmp_path / "table.txt") == ["comments", "variations"]
