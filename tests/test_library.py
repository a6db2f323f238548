"""The public interface of records and positions, and the examples in the core's docstrings."""

import dataclasses
import doctest
import importlib
import io
import pickle
from pathlib import Path
from typing import get_args

import pytest

import abandekit
from abandekit import Move, Ply, Record, Variation
from abandekit.rules.variants import BOARDS, GAMES, BoardName, GameName
from tests.support import ROOT, RULEBOOK, codes, one, run, texts


@pytest.mark.parametrize("package", ["notation", "rules", "records", "validation"])
def test_the_examples_in_docstrings_run(package):
    names = [path.stem for path in (ROOT / "abandekit" / package).glob("*.py")]
    modules = [
        importlib.import_module(f"abandekit.{package}.{name}".removesuffix(".__init__")) for name in names
    ]
    results = [doctest.testmod(module) for module in modules]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


def test_the_literal_types_list_every_board_and_game():
    assert list(get_args(BoardName)) == BOARDS
    assert set(get_args(GameName)) == {*GAMES, *map(str.lower, GAMES)}


def test_a_list_of_moves_can_be_pickled():
    assert "D4" in pickle.loads(pickle.dumps(abandekit.start().legal_moves()))


def test_edits_return_a_new_record():
    first = Record.from_moves(["d4", "d5"], tags={"white": "Player A"})
    edited = first.play("e4").with_tags(Round=2, White=None).with_comment(2, "solid").with_comment(0, "first")
    edited = edited.with_variation(3, "c4 2. c3", "or").with_move(3, "e5").with_mark(1, "!")
    assert (
        abandekit.dumps(edited) == '[Round "2"]\n\n{first} d4! 1. d5 {solid} 1... e5 ({or} 1... c4 2. c3) *\n'
    )
    assert abandekit.dumps(first) == '[White "Player A"]\n\nd4 1. d5 *\n'
    first.with_comment(1, "x").tags["Site"] = "Hall"
    assert "Site" not in first.tags


def test_the_last_move_sets_result_and_score():
    almost = Record.from_moves(RULEBOOK[:-1])
    assert (almost.tags, almost.play("pass").tags) == ({}, {"Result": "1-0", "Score": "14:13"})


@pytest.mark.parametrize(
    ("moves", "move", "code"),
    [("d4", "g1", "not-touching"), ("d4 d4", "d5", "occupied"), ("d4", "x", "syntax")],
)
def test_play_refuses_an_illegal_move_and_a_record_that_has_one(moves, move, code):
    with pytest.raises(abandekit.IllegalMove) as caught:
        Record.from_moves(moves).play(move)
    assert caught.value.code == code


def test_from_moves_keeps_illegal_moves_and_reads_in_the_games_notation():
    record = Record.from_moves(["d4", "g1", "?"])
    assert (texts(record.moves), codes(record), len(list(record.positions()))) == (
        ["d4", "g1", "?"],
        ["not-touching"],
        2,
    )
    assert Record.from_moves(["b5xb3"], {"Game": "abeo"}).moves[0].kind == "convert"
    assert abandekit.dumps(Record({"Game": "abeo"}, (Ply("e5"),))).endswith("1. e5 *\n")


@pytest.mark.parametrize(
    "edit",
    [
        lambda r: r.with_move(0, "d4"),
        lambda r: r.with_comment(-1, ""),
        lambda r: r.with_variation(2, []),
        lambda r: r.with_mark(1, "#"),
    ],
)
def test_edits_refuse_a_missing_ply_and_an_unknown_mark(edit):
    with pytest.raises(abandekit.AbandekitError):
        edit(one("d4"))


def test_text_is_accepted_in_place_of_a_move():
    record = Record(plies=["d4", Ply("D5", variations=(Variation(["c3"]),))])
    assert record == one("d4 d5 (c3)") and abandekit.validate(record).valid
    legal = abandekit.start().play("d4").legal_moves()
    assert ("C3" in legal, "g1" in legal, "d5" in record.moves, record.moves.index("d5")) == (
        True,
        False,
        True,
        1,
    )
    with pytest.raises(abandekit.AbandekitError, match="different moves in Abande and Abeo"):
        Ply("b5xb3")
    with pytest.raises(abandekit.AbandekitError, match="from_moves"):
        Record(plies="d4 d5")


def test_replacing_an_unreadable_move_clears_its_problem():
    record = one("d4 ? e4 ?")
    assert [problem.ply for problem in abandekit.validate(record.with_move(2, "d5")).problems] == [4]
    plies = one("d4 d5 e4 c3").plies
    assert codes(dataclasses.replace(record, plies=plies)) == []
    record.plies = plies
    assert codes(record) == record.reading_errors == []


def test_the_list_of_moves_is_a_copy():
    record = one("d4 d5")
    record.moves.pop()
    assert texts(record.moves) == ["d4", "d5"]


def test_a_moves_text_is_corrected_to_match_its_cells():
    odd = Move("place", ("a1",), "d4")
    assert (str(odd), abandekit.start().play(odd).stacks) == ("a1", {"a1": "B"})
    assert abandekit.start().play("d4").stacks == {"d4": "B"}


@pytest.mark.parametrize("extension", ["agn", "json", "jsonl", "yaml", "csv"])
def test_a_record_keeps_only_its_part_of_the_file_in_memory(extension, tmp_path):
    abandekit.write([one(" ".join(RULEBOOK[:20]) + " z9")] * 400, tmp_path / f"a.{extension}")
    stored = pickle.dumps(list(abandekit.read(tmp_path / f"a.{extension}"))[200])
    (problem,) = abandekit.validate(pickle.loads(stored)).problems
    assert len(stored) < 5000 and (problem.line or int(problem.cell[1:])) > 200


def test_positions_tell_their_board_and_parse_moves():
    position = abandekit.start(game="abeo")
    assert (position.game, position.board, position.parse_move("B5 x B3").kind) == ("Abeo", "hex", "convert")
    with pytest.raises(abandekit.IllegalMove):
        position.parse_move("hello")


def test_records_and_positions_draw_themselves():
    assert 'data-cell="d5"' in one("d4 d5")._repr_svg_()
    assert abandekit.start()._repr_svg_() == abandekit.render_svg(abandekit.start())
    assert one('[Board "round"] d4')._repr_svg_() is None


def test_render_and_show_give_what_the_commands_give(workspace):
    path = "records/annotated.agn"
    (record,) = abandekit.read(path)
    stream = io.BytesIO()
    abandekit.render(record, stream, numbers=(2, 5), marks=["d4"])
    assert stream.getvalue().decode() == run("render", path, "--numbers", "2-5", "--mark", "d4").stdout
    assert abandekit.render(record, "a/b.svg", ply=1, each_ply=True) == [
        Path("a/b-000.svg"),
        Path("a/b-001.svg"),
    ]
    assert abandekit.show(record, 3) + "\n" == run("show", path, "--ply", 3).stdout


def test_save_works_repeatedly_but_refuses_a_file_that_changed_on_disk(workspace):
    Path("a.agn").write_text("D4 ; mine\n")
    (record,) = abandekit.read("a.agn")
    for move in ("d5", "e4"):
        abandekit.save(record := record.play(move))
    assert Path("a.agn").read_text() == "D4 ; mine\nd5 e4\n"
    Path("a.agn").write_text("c3")
    with pytest.raises(abandekit.WriteError, match="has changed"):
        abandekit.save(record.play("c3"))
    with pytest.raises(abandekit.WriteError, match="not read from a file"):
        abandekit.save(one("d4"))


def test_two_edits_of_one_game_are_refused_with_nothing_written(tmp_path):
    path = tmp_path / "game.agn"
    path.write_text("d4 1. d5\n")
    (record,) = abandekit.read(path)
    with pytest.raises(abandekit.WriteError, match="twice"):
        abandekit.save([record.with_tags(White="A"), record.with_tags(Black="B")])
    assert path.read_text() == "d4 1. d5\n"


@pytest.mark.parametrize("new", ["B", " "])
def test_a_player_cannot_be_renamed_to_the_opponent_or_to_nothing(new):
    with pytest.raises(abandekit.AbandekitError, match="cannot be"):
        abandekit.edit(abandekit.Record({"White": "A", "Black": "B"}), rename={"A": new})


@pytest.mark.parametrize("text", ["d4 {good} d5", "d4! d5", "d4 d5 1-0", "d4 (c3) d5"])
def test_from_moves_refuses_annotations_and_results(text):
    with pytest.raises(abandekit.AbandekitError, match="parse"):
        abandekit.Record.from_moves(text)


@pytest.mark.parametrize("function", [abandekit.standings, abandekit.find, abandekit.dumps])
def test_a_path_in_place_of_records_is_explained(function):
    with pytest.raises(abandekit.AbandekitError, match="read or parse"):
        function("games.agn")
