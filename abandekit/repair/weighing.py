"""Estimates the probability that each reconstruction is the game that was played. This is a candidate's weight.

Three things go into the estimate:

1. The reconstruction's cost, which says how unlikely its slips are.
2. How natural its moves are. The model is a greedy player, who tends to choose moves that gain points at once.
3. The risk that the reconstruction only fits by chance, and that the scoresheet has another, hidden slip.
"""

from functools import lru_cache
from math import exp, log
from statistics import median

from rapidfuzz.distance import Prefix

from abandekit.notation.moves import Move
from abandekit.repair.expectation import ClaimedEnding
from abandekit.repair.search import Reconstruction
from abandekit.repair.slips import ONE_MOVE, TWO_CHARACTERS
from abandekit.rules.position import Position
from abandekit.rules.replay import leads_after, positions_along, sorted_legal_moves

# Judging moves takes time, so only this many of the cheapest reconstructions are judged.
MOST_JUDGED = 24
# The greedy player is exp(GREED) times as likely to choose a move for each extra point that the move gains.
GREED = 1.0
# The share of turns on which the greedy player chooses a legal move at random instead.
RANDOM_SHARE = 0.35
# Real players need not be greedy, so the model must never settle a question alone. It gets this share of the
# estimate, and the rest depends only on the slips.
TRUST_IN_GREED = 0.7
# If a position has more legal moves than this, a sample of them is scored.
SAMPLE = 48

# The following are the odds that a reconstruction is wrong although it fits.
# The usual odds for a reconstruction with one slip. They triple with each further slip.
HIDDEN_SLIP = 0.005
# The reconstruction contradicts the written score, so it has not passed the only check of the whole game.
HIDDEN_BEHIND_A_WRONG_SCORE = 0.1
# It contradicts the score, and it stops before the end for no stated reason. The game may simply have gone on.
WENT_ON_UNWRITTEN = 1.0
# It replaces a move by a quite different move. There are many such moves, so one of them often fits by chance.
FITS_BY_CHANCE = 0.05


def weigh(
    claimed: ClaimedEnding, reconstructions: list[Reconstruction], untried_cost: float
) -> list[tuple[Reconstruction, float]]:
    """Return each reconstruction with its probability, likeliest first. The input must be sorted by cost.

    The probabilities add up to less than 1. The remainder is the probability that the true game is not in the list.
    """
    move_costs = _move_costs(reconstructions[:MOST_JUDGED])
    # Only differences from the median count, so a reconstruction that was not judged is treated as average.
    usual = median(move_costs)
    move_costs += [usual] * (len(reconstructions) - len(move_costs))
    slip_costs = [found.cost for found in reconstructions]
    total_costs = [slips + moves - usual for slips, moves in zip(slip_costs, move_costs, strict=True)]
    by_slips, by_total = _probabilities(slip_costs, untried_cost), _probabilities(total_costs, untried_cost)
    weighted = []
    for found, plain, judged in zip(reconstructions, by_slips, by_total, strict=True):
        probability = TRUST_IN_GREED * judged + (1 - TRUST_IN_GREED) * plain
        weighted.append((found, probability / (1 + _odds_of_hidden_slip(claimed, found))))
    # Rounding keeps floating-point noise from changing the order of equally likely reconstructions.
    return sorted(weighted, key=lambda pair: -round(pair[1], 9))


def _odds_of_hidden_slip(claimed: ClaimedEnding, found: Reconstruction) -> float:
    end = found.end
    if claimed.scores and end.score not in claimed.scores:
        return HIDDEN_BEHIND_A_WRONG_SCORE if end.over or claimed.over is False else WENT_ON_UNWRITTEN
    if any(slip.kind == "miswritten" and slip.cost >= TWO_CHARACTERS for slip in found.slips):
        return FITS_BY_CHANCE
    return HIDDEN_SLIP * 3.0 ** max(0, len(found.slips) - 1)


def _probabilities(costs: list[float], untried_cost: float) -> list[float]:
    """Convert costs to probabilities. They add up to 1 together with the probability for `untried_cost`."""
    lowest = min(*costs, untried_cost)
    odds = [exp(lowest - cost) for cost in costs]
    total = sum(odds) + exp(lowest - untried_cost)
    return [share / total for share in odds]


def _move_costs(reconstructions: list[Reconstruction]) -> list[float]:
    """Return, for each reconstruction, the cost of a greedy player choosing exactly its moves.

    The opening moves that all the reconstructions share are skipped, because they would cost each the same. The
    search has already charged ONE_MOVE for each move, so that amount is subtracted.
    """
    if len(reconstructions) == 1:
        return [0]
    lines = [[move.text for move in found.moves] for found in reconstructions]
    shared = min(Prefix.similarity(lines[0], line) for line in lines)
    *_, fork = positions_along(reconstructions[0].start, reconstructions[0].moves[:shared])
    costs = []
    for found in reconstructions:
        moves = found.moves[shared:]
        probabilities = map(_move_probability, positions_along(fork, moves), moves)
        costs.append(-sum(map(log, probabilities)) - ONE_MOVE * len(found.moves))
    return costs


@lru_cache(maxsize=4096)
def _move_probability(position: Position, move: Move) -> float:
    """Return the probability that the greedy player chooses this legal move."""
    legal = sorted_legal_moves(position)
    sample = legal[:: 1 + len(legal) // (SAMPLE + 1)]
    appeal, *appeals = (exp(GREED * lead) for lead in leads_after(position, [move, *sample]))
    share = min(1, appeal / (sum(appeals) * len(legal) / len(sample)))
    return RANDOM_SHARE / len(legal) + (1 - RANDOM_SHARE) * share
