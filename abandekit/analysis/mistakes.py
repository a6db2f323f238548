"""The few moves that decided a game."""

from math import tanh

from abandekit.analysis.engine import Engine, Finding, Limit
from abandekit.analysis.findings import Mistake, value_of
from abandekit.analysis.values import best_line
from abandekit.formats.agn.writer import line_words
from abandekit.notation.moves import Move
from abandekit.records.record import Ply
from abandekit.rules.numbering import ply_name
from abandekit.rules.position import Position
from abandekit.support.wording import Message

MOST_MISTAKES = 5
BETTER_PLIES = 5
# Beyond about so many points, a lead's size hardly matters to the result.
_DECISIVE_LEAD = 4
# Estimates are about a point off, so a smaller loss says nothing.
_LEAST_LOSS, _LEAST_WEIGHT = 1.5, 0.3
_PROVEN_WEIGHT = 2


def _outcome(lead: float) -> int:
    return 1 if lead > 0 else -1 if lead < 0 else 0


def _changes_the_result(before: Finding, after: Finding) -> bool:
    return before.exact and after.exact and _outcome(before.lead) != _outcome(-after.lead)


def _weight(before: Finding, after: Finding) -> float:
    """How much a move matters, or 0. Two points lost in a close game are more than four in a hopeless one."""
    weight = tanh(before.lead / _DECISIVE_LEAD) - tanh(-after.lead / _DECISIVE_LEAD)
    if _changes_the_result(before, after):
        return _PROVEN_WEIGHT + weight
    # A move that is proven to keep the result has decided nothing.
    keeps_the_win = after.exact and after.lead < 0
    is_open = not before.exact and not keeps_the_win and before.lead + after.lead >= _LEAST_LOSS
    return weight if is_open and weight >= _LEAST_WEIGHT else 0


def line_text(moves: list[Move], slot: int) -> str:
    return " ".join(line_words(tuple(map(Ply, moves)), "", slot))


def mistakes_in(
    engine: Engine,
    positions: list[Position],
    moves: list[Move],
    findings: list[Finding],
    slot: int,
    limit: Limit,
) -> list[Mistake]:
    """In the order of the game, whose first ply has `slot`."""
    weights = {index: _weight(findings[index], findings[index + 1]) for index in range(len(findings) - 1)}
    ranked = sorted((index for index in weights if weights[index]), key=weights.__getitem__, reverse=True)
    # However often the result changed hands, the last time settled it.
    changes = [index for index in weights if _changes_the_result(findings[index], findings[index + 1])]
    heaviest = list(dict.fromkeys([*changes[-1:], *ranked]))[:MOST_MISTAKES]
    mistakes = []
    for count, index in enumerate(sorted(heaviest)):
        position, found = positions[index], findings[index]
        better = best_line(
            engine, position, found, BETTER_PLIES, engine.share(1 / (len(heaviest) - count), limit)
        )
        before, after = (value_of(ply, positions[ply], findings[ply]) for ply in (index, index + 1))
        mark = "??" if _changes_the_result(found, findings[index + 1]) else "?"
        name = ply_name(position.turn, slot + index, f"{moves[index]}{mark}")
        explanation = Message(
            "{name} turns {before} into {after}. Better was {better}.",
            name=name,
            before=before,
            after=after,
            better=line_text(better, slot + index),
        )
        mistakes.append(Mistake(index + 1, mark, before, after, tuple(better), explanation))
    return mistakes
