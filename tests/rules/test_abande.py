import json
import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import abandekit
from abandekit.rules.replay import advance, variant_in
from tests.players import VARIANTS, play_game
from tests.support import DATA, RULEBOOK, after, conformance, one, refusal, texts

BOARDS = ["hex", "square", "snub", "libre"]


def opening(board):
    return after("0,0 1,0" if board == "libre" else "", board=board)


@pytest.mark.parametrize("board", BOARDS)
def test_legal_moves_and_score_agree_with_another_engine_at_every_ply(board):
    for game in conformance(f"games-{board}.jsonl"):
        position = opening(board)
        for index, move in enumerate(game["moves"]):
            legal = sorted(texts(position.legal_moves()))
            if (board, index) == ("libre", 1):
                # The designer lets White capture at ply 4; the other engine does not.
                assert any("->" in text for text in legal)
                legal = [text for text in legal if "->" not in text]
            assert legal == game["legal"][index].split()
            position = position.play(move)
            assert list(position.score) == game["white_black"][index]
        assert position.stacks == game["final"]
        assert position.over


def perft(position, depth):
    """Count the legal sequences of `depth` moves, as chess programs do to test their move generation."""
    moves = position.legal_moves()
    return len(moves) if depth == 1 else sum(perft(position.play(move), depth - 1) for move in moves)


@pytest.mark.parametrize("board", BOARDS)
def test_the_number_of_lines_up_to_depth_4_agrees_with_another_engine(board):
    counts = json.loads((DATA / "conformance" / "perft.json").read_text())[board]
    assert [perft(opening(board), depth) for depth in range(1, 5)] == counts


def test_each_illegal_move_has_its_code_and_a_reason():
    for case in conformance("illegal.jsonl"):
        error = refusal(after(case["moves"], board=case["variant"]), case["move"])
        assert error.code == case["code"]
        assert str(error).startswith(case["move"]) and len(error.reason.split()) > 4


@pytest.mark.parametrize(
    ("side", "captures"),
    [("white", "e2-d3 e2-e3 e4-d4 e4-e3 f2-e3"), ("black", "b3-c4 d3-e2 e3-e2 e3-e4 e3-f2")],
)
def test_the_rulebooks_capture_figure(side, captures):
    position = abandekit.start(position=f"b3:B c4:W d3:B d4:B e2:W e3:WB e4:W f2:W {side}")
    assert sorted(text for text in texts(position.legal_moves()) if "-" in text) == captures.split()
    assert "c4" in position.bound()


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from(VARIANTS), st.floats(0, 1))
def test_play_accepts_exactly_the_legal_moves(seed, variant, share):
    game, board = variant
    rng = random.Random(seed)
    moves = play_game(rng, game, board, greed=0)[0]
    position = after(moves[: round(share * len(moves))], board=board, game=game)
    cells = list(variant_in(position).board.layout(position.stacks).points)
    pairs = product(cells if game == "Abeo" else [*position.stacks, *cells[:3]], cells)
    spellings = [
        "pass",
        *cells,
        *(f"{a}{link}{b}" for a, b in pairs for link in ("x", "+")[: 1 + (game == "Abeo")]),
    ]
    accepted = set()
    for move in one(" ".join(spellings), game=game, board=board).moves:
        if not advance(position, [move]).is_stopped:
            accepted.add(move)
    legal = position.legal_moves()
    assert accepted == set(legal) and len(legal) == len(accepted)
    assert all(
        position.play(str(move)) == position.play(move) for move in rng.sample(legal, min(9, len(legal)))
    )


def test_positions_are_immutable_and_hashable():
    start = abandekit.start()
    played = start.play("d4")
    assert (str(start), str(played)) == ("black", "d4:B white")
    played.stacks.clear()
    assert played.stacks == {"d4": "B"}
    assert (
        len({after("d4 d5 e4 c3 c4"), after("d4 c3 c4 d5 e4"), after("d4 d5 e4 c3 c4", board="square")}) == 2
    )
    with pytest.raises(AttributeError):
        played.turn = "black"


def test_position_strings_give_back_the_position_at_every_ply():
    for ply in range(len(RULEBOOK) + 1):
        position = after(RULEBOOK[:ply])
        again = abandekit.start(position=str(position))
        assert (again, again.hands, again.legal_moves()) == (position, position.hands, position.legal_moves())
    assert str(position).endswith("black pass pass")
    assert (position.result, position.sleeping()) == ("1-0", ["a2", "a3", "b1", "d1"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("d4:B", "side to move"),
        ("d4:B white black", "only one side"),
        ("d9:B white", "not a cell"),
        ("d4:X white", "not a stack"),
        ("d4:B d4:W white", "twice"),
        ("d4:BWBW white", "4 high"),
        ("a1:B g1:W black", "band is broken"),
        ("d4:B d5:W black pass", "cannot have passed"),
        (" ".join(f"d{n}:BBB" for n in range(1, 8)) + " white", "only 18"),
    ],
)
def test_impossible_positions_are_refused(text, cause):
    with pytest.raises(abandekit.AbandekitError, match=cause):
        abandekit.start(position=text)


@pytest.mark.parametrize(
    ("moves", "move", "code"),
    [
        ("", "3,3", "not-touching"),
        ("0,0", "0,1", "weak-connection"),
        ("0,0 1,0", "2,0", "weak-connection"),
        ("0,0 1,0", "500,500", "not-touching"),
        ("0,0 1,0", "0,0->1,0", "too-early"),
        ("0,0 1,0 0,1", "500,0->501,0", "source-empty"),
        ("0,0 1,0", "d4", "no-such-cell"),
        ("0,0 1,0 0,1 1,0->0,0 0,1->0,0", "1,0", "weak-connection"),
    ],
)
def test_illegal_moves_in_libre(moves, move, code):
    assert refusal(after(moves, board="libre"), move).code == code


@pytest.mark.parametrize("text", ["", "d44", "d4 d5", "d4+d5", "{d4}"])
def test_text_that_is_not_a_move_is_a_syntax_error(text):
    assert refusal(abandekit.start(), text).code == "syntax"
