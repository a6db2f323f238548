"""A test for each sentence of Abeo's rules, and for the captions of both figures."""

import random

import pytest

import abandekit
from tests.players import play_game
from tests.support import after, refusal, texts

START = abandekit.start(game="abeo")
CELLS = [text for text in texts(START.legal_moves()) if len(text) == 2]


def setup(black="", white="", turn="black"):
    tokens = [f"{cell}:B" for cell in black.split()] + [f"{cell}:W" for cell in white.split()]
    return abandekit.start(game="abeo", position=" ".join([*tokens, turn]))


def conversions(position, cell):
    return sorted(text[3:] for text in texts(position.legal_moves()) if text.startswith(f"{cell}x"))


def test_the_board_is_a_hexagon_of_61_cells_five_a_side():
    assert [sum(cell[0] == row for cell in CELLS) for row in "abcdefghi"] == [5, 6, 7, 8, 9, 8, 7, 6, 5]


def test_the_board_is_empty_at_first():
    assert START.stacks == {}


def test_tokens_are_shared_and_two_sided_so_one_player_can_have_them_all():
    assert START.hands is None
    assert setup(" ".join(CELLS[2:]), CELLS[1]).play("a1xa2").score == (0, 61)


def test_dark_plays_first_and_turns_alternate():
    assert [after(moves, game="abeo").turn for moves in ("", "e5", "e5 a1+a2")] == ["black", "white", "black"]


def test_a_player_may_not_pass():
    assert refusal(START, "pass").code == "no-pass"


def test_a_token_goes_on_any_empty_cell_own_side_up():
    assert after("e5 a1", game="abeo").stacks == {"a1": "W", "e5": "B"}
    assert refusal(START.play("e5"), "e5").code == "occupied"
    assert refusal(START, "a6").code == "no-such-cell"


def test_the_turn_may_end_after_one_token():
    assert str(setup(white="e6").play("e5")) == "e5:B e6:W white"


def test_a_second_token_goes_on_any_empty_cell_and_ends_the_turn():
    assert str(START.play("e5+a1")) == str(START.play("a1+e5")) == "a1:B e5:B white"
    assert refusal(START, "e5+e5").code == refusal(START.play("a1"), "e5+a1").code == "occupied"


def test_a_whole_line_of_one_or_more_is_converted():
    assert setup(white="e6").play("e5xe6").score == (0, 2)
    assert setup(white="e6 e7 e8").play("e5xe6").score == (0, 4)
    assert refusal(setup(white="e6 e7 e8"), "e5xe7").code == "no-line"


def test_the_line_must_be_in_line_with_the_new_token():
    position = setup(white="e1 e9 a1 a5 i1 i5 g4")
    assert conversions(position, "e5") == ["a1", "a5", "e1", "e9", "i1", "i5"]
    assert refusal(position, "e5xg4").code == "no-line"


@pytest.mark.parametrize("black", ["", "e7"])
def test_the_line_ends_at_an_empty_cell_or_an_own_token(black):
    stacks = setup(black, "e6 e8").play("e5xe6").stacks
    assert (stacks["e6"], stacks["e8"]) == ("B", "W")


def test_only_empty_cells_may_lie_before_the_line():
    assert conversions(setup(white="e9"), "e1") == ["e9"]
    assert conversions(setup(white="e3 e9"), "e1") == ["e3"]


def test_own_tokens_block():
    assert conversions(setup("e5", "e9"), "e1") == []


def test_converting_ends_the_turn():
    assert str(setup(white="e4 e6").play("e5xe6")) == "e4:W e5:B e6:B white"


def test_the_game_ends_when_no_cell_is_empty():
    nearly = setup(" ".join(CELLS[:30]), " ".join(CELLS[30:60]))
    assert not nearly.over
    assert nearly.play(CELLS[60]).over
    assert refusal(nearly.play(CELLS[60]), "e5").code == "game-over"


@pytest.mark.parametrize(("turn", "result"), [("black", "0-1"), ("white", "1-0")])
def test_most_tokens_win(turn, result):
    assert setup(" ".join(CELLS[:30]), " ".join(CELLS[30:60]), turn).play(CELLS[60]).result == result


def test_there_are_no_ties():
    ends = [play_game(random.Random(seed), "Abeo", greed=0)[1] for seed in range(5)]
    assert all(sum(end.score) == 61 and end.result in ("1-0", "0-1") for end in ends)


def test_figure_1_one_of_three_tokens_but_not_d2():
    position = setup(white="b3 a5 e8 d2")
    assert conversions(position, "b5") == ["a5", "b3", "e8"]
    assert all(position.play(f"b5x{cell}").score == (3, 2) for cell in ("a5", "b3", "e8"))
    assert refusal(position, "b5xd2").code == "no-line"


def test_figure_2_either_pair_but_not_the_token_behind_an_own_one():
    position = setup("e3 e4 e6 e7 e9", "e8", turn="white")
    assert conversions(position, "e5") == ["e4", "e6"]
    assert str(position.play("e5xe6")) == "e3:B e4:B e5:W e6:W e7:W e8:W e9:B black"
    assert str(position.play("e5xe4")) == "e3:W e4:W e5:W e6:B e7:B e8:W e9:B black"
