"""The kernel must agree with the reference rules in `rules/`, whether it is compiled or interpreted."""

import json
import pickle
import random
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import abandekit
from abandekit.kernel import is_compiled
from abandekit.kernel.moves import State
from abandekit.kernel.replay import Replayer
from abandekit.rules import replay as bridge
from abandekit.rules.replay import variant_in
from tests.players import played_record
from tests.support import DATA, copy_without_compiled_kernel, run

BOARDS = ["hex", "square", "snub"]


def fields(state):
    return (
        state.own,
        state.other,
        state.tall,
        state.full,
        state.hand,
        state.other_hand,
        state.passes,
        state.is_black,
    )


def perft(states, depth):
    """Return the number of legal lines of `depth` plies from `states[depth]`. The other states are scratch space."""
    state, child = states[depth], states[depth - 1]
    count, total = state.list_moves(), 0
    if depth == 1:
        return count
    for move in list(state.moves)[:count]:
        child.follow(state, move)
        total += perft(states, depth - 1)
    return total


@pytest.mark.parametrize("board", BOARDS)
def test_perft(board):
    geometry = bridge.bitboards_of(variant_in(abandekit.start(board))).geometry()
    states = [State(geometry) for _ in range(5)]
    counts = [perft([*states[:depth], State(geometry)], depth) for depth in range(1, 5)]
    assert counts == json.loads((DATA / "conformance" / "perft.json").read_text())[board]


@settings(max_examples=30)
@given(st.sampled_from(BOARDS), st.integers(0, 10**6), st.sampled_from([0, 0.5]))
def test_moves_legality_score_and_play_agree_with_the_rules_at_every_ply(board, seed, greed):
    record = played_record(seed, board=board, greed=greed)
    bitboards = bridge.bitboards_of(variant_in(abandekit.start(board)))
    numbers = {move: number for number, move in bitboards.moves.items()}
    geometry = bitboards.geometry()
    state = State(geometry)
    for position, played in zip(record.positions(), [*record.moves, None], strict=True):
        assert fields(state) == fields(bridge.load(position, State(geometry)))
        legal, count = sorted(numbers[move] for move in position.legal_moves()), state.list_moves()
        assert sorted(list(state.moves)[:count]) == legal == sorted(filter(state.is_legal, bitboards.moves))
        assert state.lead() == (position.score.white - position.score.black) * (-1 if state.is_black else 1)
        if played:
            state.follow(state, numbers[played])


@settings(max_examples=150)
@given(st.sampled_from(BOARDS), st.integers(0, 10**6), st.booleans())
def test_the_kernels_replay_stops_and_ends_as_the_rules_do(board, seed, has_slip):
    rng, bitboards = random.Random(seed), bridge.bitboards_of(variant_in(abandekit.start(board)))
    record = played_record(seed, board=board, greed=0)
    record = replace(record, plies=record.plies[: rng.randint(1, 80)])
    if has_slip:
        wrong = rng.choice([*bitboards.moves.values(), "z9", "?", "a1-g1"])
        record = record.with_move(rng.randint(1, len(record.plies)), wrong)
    positions = list(record.positions())
    first, end = rng.randrange(len(positions)), positions[-1]
    replayer = Replayer(bitboards.geometry(), {move.text: number for number, move in bitboards.moves.items()})
    fast = bridge.Replayed(replayer, positions[first], record.moves[first:])
    assert (first + fast._played, fast.score, fast.hands, fast.over) == (
        len(positions) - 1,
        end.score,
        end.hands,
        end.over,
    )
    assert fast == end == pickle.loads(pickle.dumps(fast))
    assert [fast.play(move) for move in fast.legal_moves()] == [end.play(move) for move in end.legal_moves()]


def test_an_illegal_variation_is_found_although_the_kernel_replays_only_the_main_line():
    assert not abandekit.validate(played_record(1).with_variation(3, ["z9"])).valid


@pytest.mark.slow
@pytest.mark.skipif(not is_compiled(), reason="the kernel is not compiled")
def test_the_source_gives_the_same_answers_as_the_compiled_kernel(tmp_path):
    copy_without_compiled_kernel(tmp_path)
    abandekit.write([played_record(2, board=board) for board in BOARDS], tmp_path / "a.agn")
    arguments = ["analyse", tmp_path / "a.agn", "--nodes", "20000", "--format", "json", "--puzzles"]
    version, answer = (
        subprocess.check_output([sys.executable, "-m", "abandekit", *words], cwd=tmp_path, text=True)
        for words in (["--version"], arguments)
    )
    assert "interpreted kernel" in version and "compiled kernel" in run("--version").stdout
    assert json.loads(answer) == json.loads(run(*arguments).stdout)
