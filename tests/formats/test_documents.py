"""JSON, JSON Lines and YAML as people type them."""

import pytest

import abandekit
from tests.support import codes, one

CLEAN = '[Round "1.10"] [White "No"] d4 1. d5 e4!'


@pytest.mark.parametrize(
    "text",
    [
        '{"tags": {"Round": 1.10, "white": "No"}, "moves": "d4 1. d5 e4!"}',
        '[{"Tags": {"Round": "1.10", "White": "No"}, "MOVES": ["D4", "1. d5 e4!"]}]',
        '{"games": [{"moves": ["d4", "d5", {"move": "e4!"}], "tags": {"Round": "1.10", "White": "No"}},], "version": 1}',
        "# typed\n---\ntags:\n  Round: 1.10\n  White: No\nmoves: |\n  d4\n  1. d5 e4!\n",
        "- tags: {Round: 1.10, White: No}\n  moves: [d4, d5, {move: e4, mark: '!'}]\n",
    ],
)
def test_spellings_give_the_clean_record(text):
    assert (one(text), one(text).problems) == (one(CLEAN), ())


def test_yaml_documents_anchors_and_merges():
    text = "games:\n- tags: &cup {Event: Cup, Round: 1}\n- tags: {<<: *cup, Round: 2}\n---\ntags: {Event: }\n"
    tags = [record.tags for record in abandekit.parse(text)]
    assert tags == [{"Event": "Cup", "Round": "1"}, {"Event": "Cup", "Round": "2"}, {"Event": ""}]


@pytest.mark.parametrize(
    ("text", "code", "line", "column"),
    [
        ('{"tags": {"White": "é"},\n "moves": ["d4",\n  "g1"]}', "not-touching", 3, 4),
        ('{"moves": ["d4", {"move": "d5", "variations": [["g1"]]}]}', "not-touching", 1, 50),
        ('{"moves": "d4 {d4}\\n1. d5 d4"}', "occupied", 1, 27),
        ('{"moves": ["d4", "d55"]}', "syntax", 1, 19),
        ('{"moves": ["d4", null]}', "syntax", 1, 18),
        ('{"tags": {"Board": "round"}}', "bad-tag", 1, 21),
        ('{"tags": {"White": "a", "White": "b"}}', "bad-tag", 1, 21),
        ('{"moves": [], "colour": "red"}', "syntax", 1, 26),
        ('{"moves": ["d4"], "moves": ["d5"]}', "syntax", 1, 11),
        ('{"tags": {"White": "\\ud800"}}', "syntax", 1, 21),
        ('{"moves": ["d4", "d5"', "syntax", 1, 22),
        ("tags: {White: éé😀}\nmoves:\n  - d4\n  - g1\n", "not-touching", 4, 5),
        ("moves: >\n  d4 1. d5 e4\n  2. d5\n", "occupied", 3, 6),
        ("tags:\n\tWhite: x\n", "syntax", 2, 1),
        ("moves: *nothing\n", "syntax", 1, 8),
    ],
)
def test_problems_have_their_line_and_column(text, code, line, column):
    (problem,) = abandekit.validate(one(text)).problems
    assert (problem.code, problem.line, problem.column) == (code, line, column)


def test_a_broken_line_of_jsonl_does_not_affect_other_games():
    records = abandekit.parse('{"moves": ["d4"]}\n{"moves": [\n\n42\n{"moves": "c3"}\n', "jsonl")
    assert [codes(record) for record in records] == [[], ["syntax"], ["syntax"], []]
    assert [record.problems[0].line for record in records[1:3]] == [2, 4]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("42", "no game"), ('{"a": 1}', "no game"), ('{"version": 2, "games": []}', "version '2'")],
)
def test_documents_without_games_or_of_another_version_are_refused(text, cause):
    with pytest.raises(abandekit.ReadError, match=cause):
        abandekit.parse(text, "json")


def test_line_numbers_are_right_in_a_document_that_is_read_in_blocks():
    game = '{"comment": "%s", "moves": ["d4", "g1"]}' % ("x" * 100_000)
    records = abandekit.parse("[" + ",\n".join([game] * 50) + "]")
    assert [abandekit.validate(record).problems[0].line for record in records] == list(range(1, 51))
