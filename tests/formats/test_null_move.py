"""The null move, `--` or `Z0`, skips a turn. It is allowed only in variations."""

import io
import json

import pytest

import abandekit
from abandekit import Move, Ply, Record, Variation
from abandekit.formats.documents.mapping import game_value
from abandekit.workbench.entry import EditorState
from abandekit.workbench.messages import GamePayload, record_of
from tests.drawing.test_diagram import stacks
from tests.support import RULEBOOK, after, codes, one, refusal, texts

NULL = Move("null", ())
THREAT = "d4 1. d5 e4 2. c3 b2 3. e3 c4 ({The threat was} 3... -- 4. d5-d4) *"


@pytest.mark.parametrize("null", ["--", "Z0", "z0", "--?", "--,", "\n--\n", "\n-- {a}\n"])
@pytest.mark.parametrize(
    "text",
    [
        "d4 1. d5 e4 (1... {} 2. d5-d4)",
        '[Board "libre"] 0,0 1. 1,0 0,1 (1... {} 2. 1,-1)',
        '[Game "Abeo"] 1. e5 e6 2. a1 (2. {} e4xe5)',
    ],
)
def test_the_other_side_moves_twice(text, null):
    record = one(text.format(null))
    assert record.plies[2].variations[0].plies[0].move == NULL
    assert codes(record) == []


@pytest.mark.parametrize("extension", ["agn", "json", "jsonl", "yaml", "csv", "xlsx"])
def test_a_null_move_survives_every_format(extension, tmp_path):
    record = one('[White "A"] [Black "B"] d4 (Z0?! {a} 1. -- --) d5 (-- e4 -- 2... c3)')
    assert texts(ply.move for ply in record.plies[1].variations[0].plies) == ["--", "e4", "--", "c3"]
    abandekit.write(record, tmp_path / f"game.{extension}")
    assert list(abandekit.read(tmp_path / f"game.{extension}")) == [record]


@pytest.mark.parametrize("null", ["--", "Z0"])
def test_a_null_move_in_the_main_line_is_an_error_that_repair_corrects(null):
    moves = [*RULEBOOK[:23], null, *RULEBOOK[24:]]
    written = one(" ".join(moves) + " White wins 14:13")
    made = [Record.from_moves(moves), Record(plies=tuple(map(Ply, moves)))]
    for record in (written, one(json.dumps({"moves": moves})), *made):
        (problem,) = abandekit.validate(record).problems
        assert (problem.severity, problem.ply) == ("error", 24)
        assert "null move, which is allowed only in a variation" in problem.message
    assert texts(abandekit.suggest_repairs(written)[0].moves) == RULEBOOK


@pytest.mark.parametrize("start", [{}, {"board": "libre"}, {"game": "Abeo"}])
def test_a_null_move_is_never_legal(start):
    position = after("", **start)
    assert NULL not in position.legal_moves() and "--" not in position.legal_moves()
    assert "only in a variation" in str(refusal(position, NULL))


@pytest.mark.parametrize(
    ("line", "problems"),
    [("-- pass -- pass -- pass pass", []), ("pass pass --", ["game-over"]), ("-- -- d4", ["hand-empty"])],
)
def test_a_null_move_does_not_count_as_a_pass(line, problems):
    assert codes(Record.from_moves(RULEBOOK).with_variation(51, line)) == problems


def test_a_variation_accepts_a_null_move_as_text():
    assert Variation(("Z0", "d4")).plies[0].move == NULL


def test_dashes_in_tables_and_captures_are_not_null_moves():
    table = one("White Black\n-- d4\n1. d5 e4 (1... -- 2. d5-d4)\n2. c3 --\n\n--\n")
    assert (texts(table.moves), codes(table)) == (["d4", "d5", "e4", "c3"], [])
    assert one("d4 d5 e4 c3 (d5 -- d4)").plies[3].variations[0].plies[0].move.text == "d5-d4"


@pytest.mark.parametrize(
    ("move", "state", "top"), [("3... --", "White to move", "B"), ("3... -- 4. d5-d4", "Black to move", "BW")]
)
def test_diagrams_show_the_position_after_a_null_move(move, state, top):
    stream = io.BytesIO()
    abandekit.render(one(THREAT), stream, move=move)
    svg = stream.getvalue().decode()
    assert state in svg and stacks(svg)["d4"] == top


def test_the_viewer_steps_through_a_null_move():
    stream = io.BytesIO()
    abandekit.render(one(THREAT), stream, format="html")
    assert b'href="#ply-7-v1-8"' in stream.getvalue() and b"is not legal here" not in stream.getvalue()


def test_the_workbench_keeps_a_null_move_and_plays_on_after_it():
    record = record_of(GamePayload(**game_value(one(THREAT))))
    entry = EditorState(record, (6, 0, 0))
    assert record == one(THREAT)
    assert entry.scene.state == "White to move"
    assert "d5-d4" in entry.legal
