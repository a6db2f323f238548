"""Measures the search's speed, playing strength and accuracy: python -m tests.benchmarks.analysis

docs/benchmarks.md explains the measurements and has the results.
"""

import argparse
import json
import math
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median, quantiles

import abandekit
from abandekit.analysis.engine import Budget, Engine, mover_sign
from abandekit.rules.replay import variant_in
from tests.benchmarks.speed import ABANDEKIT, medians
from tests.benchmarks.tune import BOARDS, plain_weights
from tests.players import played_record
from tests.support import DATA, RECORDS, conformance, copy_without_compiled_kernel

NODES_A_MOVE = 100_000
RANDOM_PLIES = 4
CLOSE_GAMES = DATA / "close-games.agn"
TIMED_ANALYSIS = """
import sys, time, abandekit
analyse, records = abandekit.analyse, list(abandekit.read(sys.argv[1]))
started = time.process_time()
nodes = sum(analyse(record, seconds=10).nodes for record in records)
print(nodes / (time.process_time() - started))
"""


def rate():
    """Print how many positions `analyse` searches in a second, on one game of each board, and its time and memory."""
    with tempfile.TemporaryDirectory() as scratch:
        abandekit.write(
            [played_record(1, board=board) for board in BOARDS], games := Path(scratch, "games.agn")
        )
        copy_without_compiled_kernel(Path(scratch, "source"))
        compiled, interpreted = (
            float(subprocess.check_output([sys.executable, "-c", TIMED_ANALYSIS, games], cwd=folder))
            for folder in (scratch, Path(scratch, "source"))
        )
    print(
        f"a CPU-second: {compiled:,.0f} positions, interpreted {interpreted:,.0f}, {compiled / interpreted:.0f} times"
    )
    for seconds in ("10", "40"):
        (run,) = medians([[*ABANDEKIT, "analyse", RECORDS / "rulebook-game.agn", "--seconds", seconds]], 1)
        print(f"the rulebook's game with --seconds {seconds}: {run.clock:.1f} s, {run.megabytes:.0f} MB")


def endgames():
    """Print how many test endgames `analyse` proves in ten seconds, and how long the proofs alone take."""
    times, proven = [], 0
    for case in conformance("endgames.jsonl"):
        position = abandekit.start(case["board"], position=case["position"])
        (value,) = abandekit.analyse(position, seconds=10).positions
        proven += value.exact
        engine, started = Engine(variant_in(position), Budget.of(600, None)), time.perf_counter()
        lead = engine.prove(position, 0, engine.deadline).lead * mover_sign(position)
        times.append(time.perf_counter() - started)
        assert lead == case["lead"] and (value.lead == lead or not value.exact), case
    print(
        f"{len(times)} right, {proven} proven within 10 s; median {median(times):.2f} s, longest {max(times):.1f} s"
    )


def searcher(position, weights=None):
    """Return a function that searches NODES_A_MOVE positions, and keeps its transposition table between calls."""
    engine = Engine(variant_in(position), Budget.of(None, 4 * NODES_A_MOVE), weights)

    def find(position):
        return engine.estimate(position, engine.deadline._replace(node=engine.search.nodes + NODES_A_MOVE))

    return find


def greedy_move(rng, position):
    """Return a move that gives the best score at once."""
    sign = mover_sign(position)
    scores = {move: position.play(move).score for move in position.legal_moves()}
    return max(scores, key=lambda move: (sign * (scores[move].white - scores[move].black), rng.random()))


def opening(rng, board):
    position = abandekit.start(board)
    for _ in range(RANDOM_PLIES):
        position = position.play(rng.choice(position.legal_moves()))
    return position


def match_game(opponent, number):
    """Play a game, and return the tuned search's points. Each pair of games has one opening, with colours swapped."""
    rng, side = random.Random(f"match {number // 2}"), ("white", "black")[number % 2]
    position = opening(rng, BOARDS[number // 2 % len(BOARDS)])
    tuned, plain = searcher(position), searcher(position, plain_weights())
    while not position.over:
        if position.turn == side:
            move = tuned(position).move
        else:
            move = greedy_move(rng, position) if opponent == "greedy" else plain(position).move
        position = position.play(move)
    points = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}[position.result]
    return points if side == "white" else 1 - points


def matches():
    """Print the tuned search's score against a greedy player, and against the search with untuned weights."""
    with ProcessPoolExecutor() as pool:
        for opponent in ("greedy", "plain"):
            points = list(pool.map(partial(match_game, opponent), range(200)))
            print(
                f"against {opponent}: {mean(points):.1%}, +{points.count(1)} ={points.count(0.5)} -{points.count(0)}"
            )


def errors_in_game(number):
    """Let the search play itself, and return a row for each position.

    A row has the pieces in hand, the estimated lead, the true lead, and whether the true lead is proven. Where it is
    not proven, the lead with which the game ended takes its place.
    """
    position = opening(random.Random(f"errors {number}"), BOARDS[number % len(BOARDS)])
    find, rows = searcher(position), []
    prover = Engine(variant_in(position), Budget.of(None, 10**9))
    while not position.over:
        result, sign = find(position), mover_sign(position)
        deadline = prover.deadline._replace(node=prover.search.nodes + 50 * NODES_A_MOVE)
        proof = prover.prove(position, result.lead, deadline) if 0 < sum(position.hands) <= 4 else None
        rows.append((sum(position.hands), sign * result.lead, proof and sign * proof.lead))
        position = position.play(result.move)
    final = position.score.white - position.score.black
    return [
        (hands, lead, final if proof is None else proof, proof is not None) for hands, lead, proof in rows
    ]


def estimates():
    """Print how far the estimates are from the true leads, grouped by the number of pieces in hand."""
    names = {4: "1 to 4", 12: "5 to 12", 24: "13 to 24", math.inf: "25 or more"}
    groups = defaultdict(list)
    with ProcessPoolExecutor() as pool:
        for rows in pool.map(errors_in_game, range(90)):
            for hands, lead, truth, is_proof in rows:
                if is_proof or hands > 4:
                    groups[next(name for most, name in names.items() if hands <= most)].append((lead, truth))
    for name, pairs in groups.items():
        errors = [abs(lead - truth) for lead, truth in pairs]
        clear = [lead * truth > 0 for lead, truth in pairs if abs(lead) >= 2]
        print(
            f"{name} in hand, {len(pairs)} positions: off by {mean(errors):.1f}, nine in ten within"
            f" {quantiles(errors, n=10)[-1]:.1f}; a lead of 2 or more won {sum(clear)} of {len(clear)}"
        )


def mistakes_found(nodes):
    """Return the mistakes that `analyse` finds in the close games, by game number and ply."""
    command = [*ABANDEKIT, "analyse", CLOSE_GAMES, "--nodes", str(nodes), "--format", "json"]
    games = json.loads(subprocess.check_output(command))["games"]
    return {(game["index"], mistake["ply"]): mistake for game in games for mistake in game["mistakes"]}


def marks():
    """Print how many of the moves that are marked `?` are still marked by a search that is eight times longer."""
    quick, deep = mistakes_found(4_000_000), mistakes_found(32_000_000)
    marked = {move: mistake["certainty"] for move, mistake in quick.items() if mistake["mark"] == "?"}
    for certainty in ("all", "proven", "clear", "likely"):
        moves = [move for move in marked if certainty in ("all", marked[move])]
        print(f"{certainty}: {sum(move in deep for move in moves)} of {len(moves)} marks are confirmed")


def main():
    parts = {part.__name__: part for part in (rate, endgames, matches, estimates, marks)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="*", choices=parts, default=parts)
    for name in parser.parse_args().only:
        parts[name]()


if __name__ == "__main__":
    main()
