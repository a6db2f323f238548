"""Fit the evaluation's weights, and write abandekit/analysis/weights.json: python -m tests.benchmarks.tune

The program plays itself. Each position is to be valued as the searches that follow it say, and near the end
as it is proven. The weights are fitted to that by least squares, and the next round plays with them.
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
# How much a position's target takes from the next one's, rather than from its own search.
LATER = 0.75
RANDOM_PLIES, CHANCE_OF_RANDOM = 4, 0.12
RIDGE = 10


def plain_weights():
    """Score plus pieces in hand."""
    side = [POINT if name in ("points", "pieces in hand") else 0 for name in FEATURES]
    return [[*side, *(-weight for weight in side), 0] for _ in set(PHASES)]


def self_play(board, weights, nodes, seed):
    """For each position of one game: its phase, its features and its target."""
    rng, position, plies = random.Random(seed), abandekit.start(board), []
    engine = Engine(variant_in(position), Budget.of(None, 20 * nodes), weights)
    while not position.over:
        engine.end = engine.end._replace(node=engine.search.nodes + 10 * nodes)
        found = engine.estimate(position, engine.share(0.1))
        if sum(position.hands) <= 2:
            found = engine.prove(position, found.lead, engine.end) or found
        engine.evaluation.of(engine.root)
        is_random = len(plies) < RANDOM_PLIES or rng.random() < CHANCE_OF_RANDOM
        plies.append((PHASES[sum(position.hands)], list(engine.evaluation.features), found, is_random))
        position = position.play(rng.choice(position.legal_moves()) if is_random else found.move)
    rows, target = [], None
    for phase, features, found, is_random in reversed(plies):
        stands_alone = found.exact or is_random or target is None
        target = found.lead if stands_alone else (1 - LATER) * found.lead - LATER * target
        rows.append([phase, target, *features])
    return rows


def fitted(rows):
    """Where the games say little, a weight stays near that of the plain evaluation."""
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
        "--go-on", action="store_true", help="begin with today's weights, not with the plain ones"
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
