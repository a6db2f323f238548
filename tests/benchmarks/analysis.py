"""The search's speed, strength and accuracy: python -m tests.benchmarks.analysis

See docs/benchmarks.md.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from statistics import mean, median, quantiles

import abandekit
from abandekit.analysis.engine import Budget, Engine
from abandekit.rules.replay import variant_in
from tests.benchmarks.speed import ABANDEKIT, medians
from tests.benchmarks.tune import BOARDS, plain_weights
from tests.players import played_record
from tests.support import DATA, RECORDS, conformance, copy_without_compiled_kernel

NODES_A_MOVE = 100_000
RANDOM_PLIES = 4
SECONDS_A_MOVE = 0.1
CLOSE_GAMES = DATA / "close-games.agn"
MOVER = """
import json, sys, abandekit
for line in sys.stdin:
    board, text, seconds = json.loads(line)
    print(abandekit.analyse(abandekit.start(board, position=text), seconds=seconds).positions[0].best, flush=True)
"""
TIMED_ANALYSIS = """
import sys, time, abandekit
analyse, records = abandekit.analyse, list(abandekit.read(sys.argv[1]))
started = time.process_time()
nodes = sum(analyse(record, seconds=10).nodes for record in records)
print(nodes / (time.process_time() - started))
"""


def rate():
    """Over the whole of `analyse`, on one game of each board."""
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
    """As `analyse --position` does it, with the proof's own time."""
    times, proven = [], 0
    for case in conformance("endgames.jsonl"):
        position = abandekit.start(case["board"], position=case["position"])
        (value,) = abandekit.analyse(position, seconds=10).positions
        proven += value.exact
        engine, started = Engine(variant_in(position), Budget.of(600, None)), time.perf_counter()
        lead = engine.prove(position, 0, engine.end).lead * (1 if position.turn == "white" else -1)
        times.append(time.perf_counter() - started)
        assert lead == case["lead"] and (value.lead == lead or not value.exact), case
    print(
        f"{len(times)} right, {proven} proven within 10 s; median {median(times):.2f} s, longest {max(times):.1f} s"
    )


def searcher(position, weights=None):
    """A player with a table of its own, that searches so many positions a move."""
    engine = Engine(variant_in(position), Budget.of(None, 4 * NODES_A_MOVE), weights)

    def find(position):
        return engine.estimate(position, engine.end._replace(node=engine.search.nodes + NODES_A_MOVE))

    return find


def greedy_move(rng, position):
    sign = 1 if position.turn == "white" else -1
    scores = {move: position.play(move).score for move in position.legal_moves()}
    return max(scores, key=lambda move: (sign * (scores[move].white - scores[move].black), rng.random()))


def opening(rng, board):
    position = abandekit.start(board)
    for _ in range(RANDOM_PLIES):
        position = position.play(rng.choice(position.legal_moves()))
    return position


def match_game(opponent, number):
    """The tuned search's points. Two games in a row have the same opening, with colours swapped."""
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
    with ProcessPoolExecutor() as pool:
        for opponent in ("greedy", "plain"):
            points = list(pool.map(partial(match_game, opponent), range(200)))
            print(
                f"against {opponent}: {mean(points):.1%}, +{points.count(1)} ={points.count(0.5)} -{points.count(0)}"
            )


def errors_in_game(number):
    """For each position, the pieces in hand, the estimate, and its proof or else the lead with which the game ended."""
    position = opening(random.Random(f"errors {number}"), BOARDS[number % len(BOARDS)])
    find, rows = searcher(position), []
    prover = Engine(variant_in(position), Budget.of(None, 10**9))
    while not position.over:
        found, sign = find(position), 1 if position.turn == "white" else -1
        limit = prover.end._replace(node=prover.search.nodes + 50 * NODES_A_MOVE)
        proof = prover.prove(position, found.lead, limit) if 0 < sum(position.hands) <= 4 else None
        rows.append((sum(position.hands), sign * found.lead, proof and sign * proof.lead))
        position = position.play(found.move)
    final = position.score.white - position.score.black
    return [
        (hands, lead, final if proof is None else proof, proof is not None) for hands, lead, proof in rows
    ]


def estimates():
    groups = defaultdict(list)
    with ProcessPoolExecutor() as pool:
        for hands, lead, truth, is_proof in (
            row for rows in pool.map(errors_in_game, range(90)) for row in rows
        ):
            if is_proof or hands > 4:
                name = (
                    "1 to 4"
                    if is_proof
                    else "5 to 12"
                    if hands <= 12
                    else "13 to 24"
                    if hands <= 24
                    else "25 or more"
                )
                groups[name].append((lead, truth))
    for name, pairs in groups.items():
        errors = [abs(lead - truth) for lead, truth in pairs]
        clear = [lead * truth > 0 for lead, truth in pairs if abs(lead) >= 2]
        print(
            f"{name} in hand, {len(pairs)} positions: off by {mean(errors):.1f}, nine in ten within"
            f" {quantiles(errors, n=10)[-1]:.1f}; a lead of 2 or more won {sum(clear)} of {len(clear)}"
        )


def marks_of(python, nodes):
    """Each mark in the close games, by its game and ply."""
    command = [
        python,
        "-I",
        "-m",
        "abandekit",
        "analyse",
        CLOSE_GAMES,
        "--nodes",
        str(nodes),
        "--format",
        "json",
    ]
    games = json.loads(subprocess.check_output(command))["games"]
    return {(game["index"], mistake["ply"]): mistake for game in games for mistake in game["mistakes"]}


def marks(other):
    for name, python in [("this", sys.executable), *([("the other", other)] if other else [])]:
        quick, deep = (marks_of(python, nodes) for nodes in (4_000_000, 32_000_000))
        doubted = {place: own.get("certainty", "") for place, own in quick.items() if own["mark"] == "?"}
        for certainty in sorted({"", *doubted.values()}):
            places = [place for place in doubted if certainty in ("", doubted[place])]
            print(
                f"{name}, {certainty or 'all'}: {sum(place in deep for place in places)} of {len(places)} ? stay"
            )


def duel_game(other, number):
    """This release's points against another. Each is a process of its own, asked for one move at a time."""
    rng, side = random.Random(f"duel {number // 2}"), ("white", "black")[number % 2]
    position = opening(rng, BOARDS[number // 2 % len(BOARDS)])
    while not position.over:
        mover = mover_in(sys.executable if position.turn == side else other)
        print(json.dumps([position.board, str(position), SECONDS_A_MOVE]), file=mover.stdin, flush=True)
        position = position.play(mover.stdout.readline().strip())
    points = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}[position.result]
    return points if side == "white" else 1 - points


@cache
def mover_in(python):
    return subprocess.Popen(
        [python, "-I", "-c", MOVER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def duel(other):
    if not other:
        return print("the duel needs --against")
    with ProcessPoolExecutor() as pool:
        points = list(pool.map(partial(duel_game, other), range(200)))
    return print(
        f"against the other: {mean(points):.1%}, +{points.count(1)} ={points.count(0.5)} -{points.count(0)}"
    )


def main():
    alone, compared = (rate, endgames, matches, estimates), (marks, duel)
    parts = {part.__name__: part for part in alone + compared}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="*", choices=parts, default=parts)
    parser.add_argument("--against", metavar="PYTHON", help="the Python of an install of another release")
    arguments = parser.parse_args()
    for name in arguments.only:
        parts[name](*([arguments.against] if parts[name] in compared else []))


if __name__ == "__main__":
    main()
