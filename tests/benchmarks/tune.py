"""Fits the weights of the evaluation function: python -m tests.benchmarks.tune

The program plays games against itself. Each position gets a target value, which blends the position's search result
with the targets of the later positions. Near the end of a game the target is the proven lead. The weights are fitted
to the targets by least squares, and the next round of games is played with the new weights. The final weights are
written to abandekit/analysis/weights.json.
"""

import argparse
import json
import random
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy

import abandekit
from abandekit.analysis.engine import Budget, Engine, tuned_weights
from abandekit.kernel.evaluation import FEATURES, PHASES, WIDTH
from abandekit.kernel.search import POINT
from abandekit.rules.replay import variant_in
from tests.support import ROOT

BOARDS = ("hex", "square", "snub")
# This fraction of a position's target comes from the next position's target. The rest comes from searching it.
FROM_NEXT_POSITION = 0.75
RANDOM_PLIES, CHANCE_OF_RANDOM = 4, 0.12
RIDGE = 10


def plain_weights():
    """Return the untuned weights, which count only each side's score and pieces in hand."""
    side = [POINT if name in ("points", "pieces in hand") else 0 for name in FEATURES]
    return [[*side, *(-weight for weight in side), 0] for _ in set(PHASES)]


def self_play(board, weights, nodes, seed):
    """Play one game, and return a row for each position: its phase, its target and its features."""
    rng, position, plies = random.Random(seed), abandekit.start(board), []
    engine = Engine(variant_in(position), Budget.of(None, 20 * nodes), weights)
    while not position.over:
        engine.deadline = engine.deadline._replace(node=engine.search.nodes + 10 * nodes)
        result = engine.estimate(position, engine.share(0.1))
        if sum(position.hands) <= 2:
            result = engine.prove(position, result.lead, engine.deadline) or result
        engine.evaluation.of(engine.root)
        is_random = len(plies) < RANDOM_PLIES or rng.random() < CHANCE_OF_RANDOM
        plies.append((PHASES[sum(position.hands)], list(engine.evaluation.features), result, is_random))
        position = position.play(rng.choice(position.legal_moves()) if is_random else result.move)
    rows, target = [], None
    for phase, features, result, is_random in reversed(plies):
        stands_alone = result.exact or is_random or target is None
        target = (
            result.lead
            if stands_alone
            else (1 - FROM_NEXT_POSITION) * result.lead - FROM_NEXT_POSITION * target
        )
        rows.append([phase, target, *features])
    return rows


def fitted(rows):
    """Return the fitted weights and the mean error for each phase.

    This is ridge regression: a weight stays near its untuned value if the games give little evidence about it.
    """
    weights, errors = [], []
    for phase, plain in enumerate(numpy.array(plain_weights()) / POINT):
        targets, features = rows[rows[:, 0] == phase, 1], rows[rows[:, 0] == phase, 2:]
        square = features.T @ features + RIDGE * numpy.eye(WIDTH)
        best = plain + numpy.linalg.solve(square, features.T @ (targets - features @ plain))
        weights.append([round(weight * POINT) for weight in best])
        errors.append(f"{numpy.abs(features @ best - targets).mean():.2f}")
    return weights, errors


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--games", type=int, default=1500)
    parser.add_argument("--nodes", type=int, default=3000)
    parser.add_argument(
        "--go-on", action="store_true", help="start from the current weights instead of the untuned weights"
    )
    arguments = parser.parse_args()
    tuned = {}
    with ProcessPoolExecutor() as pool:
        for board in BOARDS:
            weights = tuned_weights()[board] if arguments.go_on else plain_weights()
            for number in range(arguments.rounds):
                seeds = (f"{board} {number} {game}" for game in range(arguments.games))
                games = pool.map(partial(self_play, board, weights, arguments.nodes), seeds, chunksize=20)
                weights, errors = fitted(numpy.array([row for game in games for row in game]))
                print(f"{board}, round {number + 1}: mean error by phase {' '.join(errors)}", flush=True)
            tuned[board] = weights
    text = json.dumps(tuned).replace("[[", "[\n  [").replace("], [", "],\n  [").replace("]], ", "]],\n ")
    (ROOT / "abandekit" / "analysis" / "weights.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
