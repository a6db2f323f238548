"""The probability of each reading of a sheet, from the cost of its slips and from how sensible its moves are."""

from collections.abc import Sequence
from functools import lru_cache
from math import exp, log
from statistics import median

from rapidfuzz.distance import Prefix

from abandekit.notation.moves import Move
from abandekit.repair.expectation import Expectation
from abandekit.repair.search import Reading
from abandekit.repair.slips import ONE_MOVE, TWO_CHARACTERS
from abandekit.rules.position import Position
from abandekit.rules.replay import advance, leads_after, positions_along, sorted_legal_moves

# Only this many of the cheapest readings have their moves judged.
MOST_JUDGED = 24
# Players are taken to prefer moves that gain points at once, by this much a point, but not always.
GREED = 1.0
WHIM = 0.35
# Real players may choose otherwise, so this picture of them must never settle a question alone.
TRUST_IN_GREED = 0.7
# Where there are more legal moves, a sample stands for them all.
SAMPLE = 48
# The odds that a reading is wrong because the sheet has a further slip that hides behind it. They triple with each
# slip after the first.
HIDDEN_SLIP = 0.005
# The score is the one check of a whole sheet. A reading that overrules the score has passed no check, and if the
# sheet does not close with two passes either, the game may just have gone on unwritten.
HIDDEN_BEHIND_A_WRONG_SCORE = 0.1
WENT_ON_UNWRITTEN = 1.0
# A move that is nothing like the written move can be any legal move, so one such move often fits by chance.
FITS_BY_CHANCE = 0.05


def weighed(
    start: Position, expected: Expectation, readings: list[Reading], cost_of_the_untried: float
) -> list[tuple[Reading, float]]:
    """The readings with their probabilities, likeliest first. `readings` come cheapest first.

    The probabilities add up to less than 1. The rest is the probability that none of the readings is the true game.
    """
    extra_costs = _costs_of_the_moves(start, readings[:MOST_JUDGED])
    usual = median(extra_costs)
    extra_costs += [usual] * (len(readings) - len(extra_costs))
    by_slips = _probabilities([reading.cost for reading in readings], cost_of_the_untried)
    with_moves = _probabilities(
        [reading.cost + extra - usual for reading, extra in zip(readings, extra_costs, strict=True)],
        cost_of_the_untried,
    )
    weights = [
        (TRUST_IN_GREED * judged + (1 - TRUST_IN_GREED) * plain)
        / (1 + _odds_of_hidden_slip(start, expected, reading))
        for reading, judged, plain in zip(readings, with_moves, by_slips, strict=True)
    ]
    return sorted(zip(readings, weights, strict=True), key=lambda pair: -round(pair[1], 9))


def _odds_of_hidden_slip(start: Position, expected: Expectation, reading: Reading) -> float:
    end = advance(start, reading.moves).position
    if expected.scores and end.score not in expected.scores:
        return HIDDEN_BEHIND_A_WRONG_SCORE if end.over or expected.over is False else WENT_ON_UNWRITTEN
    if any(slip.kind == "miswritten" and slip.cost >= TWO_CHARACTERS for slip in reading.slips):
        return FITS_BY_CHANCE
    return HIDDEN_SLIP * 3.0 ** max(0, len(reading.slips) - 1)


def _probabilities(costs: list[float], cost_of_the_untried: float) -> list[float]:
    lowest = min(*costs, cost_of_the_untried)
    odds = [exp(lowest - cost) for cost in costs]
    total = sum(odds) + exp(lowest - cost_of_the_untried)
    return [own / total for own in odds]


def _costs_of_the_moves(start: Position, readings: list[Reading]) -> list[float]:
    """For each reading, what its moves cost beyond the flat price that the search has charged for each move."""
    if len(readings) == 1:
        return [0]
    lines = [[move.text for move in reading.moves] for reading in readings]
    shared = min(Prefix.similarity(lines[0], line) for line in lines)
    *_, fork = positions_along(start, readings[0].moves[:shared])
    return [_surprise(fork, own.moves[shared:]) - ONE_MOVE * len(own.moves) for own in readings]


def _surprise(start: Position, moves: Sequence[Move]) -> float:
    """Minus the logarithm of the chance that these legal moves are played from `start`."""
    return -sum(
        log(_chance(position, move))
        for position, move in zip(positions_along(start, moves), moves, strict=False)
    )


@lru_cache(maxsize=4096)
def _chance(position: Position, move: Move) -> float:
    legal = sorted_legal_moves(position)
    sample = legal[:: 1 + len(legal) // (SAMPLE + 1)]
    appeal, *appeals = (exp(GREED * lead) for lead in leads_after(position, [move, *sample]))
    share = min(1, appeal / (sum(appeals) * len(legal) / len(sample)))
    return WHIM / len(legal) + (1 - WHIM) * share
