"""How much a line of moves looks like something that people would play."""

from collections.abc import Sequence
from functools import lru_cache
from math import exp, log

from abandekit.notation.moves import Move
from abandekit.rules.position import Position
from abandekit.rules.protocol import advance

# Players are taken to prefer moves that gain points at once, by this much a point, but not always.
GREED = 1.0
WHIM = 0.35
# Where there are more legal moves, a sample stands for them all.
SAMPLE = 48


def _appeal(position: Position, move: Move) -> float:
    white, black = advance(position, [move]).position.score
    return exp(GREED * (white - black if position.turn == "white" else black - white))


@lru_cache(maxsize=4096)
def _choices(position: Position) -> tuple[int, float]:
    """The number of legal moves, and their appeal together."""
    legal = position.legal_moves()
    sample = legal[:: 1 + len(legal) // (SAMPLE + 1)]
    return len(legal), sum(_appeal(position, move) for move in sample) * len(legal) / len(sample)


def surprise(position: Position, moves: Sequence[Move]) -> float:
    """Minus the logarithm of the chance that these legal moves are played from `position`."""
    total = 0.0
    for move in moves:
        count, appeal = _choices(position)
        total -= log(WHIM / count + (1 - WHIM) * min(1, _appeal(position, move) / appeal))
        position = position.play(move)
    return total
