"""The moments of a game: the few moves that decided it, and the puzzles, in which just one move wins."""

from math import tanh

from abandekit.analysis.engine import Engine, Finding, Limit
from abandekit.analysis.findings import Mistake, value_of
from abandekit.analysis.values import best_line
from abandekit.formats.agn.writer import line_words
from abandekit.notation.moves import Move
from abandekit.records.record import Ply, Record
from abandekit.rules.numbering import ply_name, tags_from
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
    """The moves that mattered most, in the order of the game, whose first ply has `slot`."""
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
        code = "{name} turns {before} into {after}. Better was {better}."
        explanation = Message(
            code, name=name, before=before, after=after, better=line_text(better, slot + index)
        )
        mistakes.append(Mistake(index + 1, mark, before, after, tuple(better), explanation))
    return mistakes


LEAST_CHOICES = 3
SOLUTION_PLIES = 9
_KEPT_TAGS = ("Event", "Site", "Date", "Round", "White", "Black", "Game", "Board")


def _has_one_solution(engine: Engine, position: Position, found: Finding, limit: Limit) -> bool:
    """Whether exactly one of several moves is proven to win. To end the game by passing is no puzzle."""
    moves = position.legal_moves()
    if not (found.exact and found.lead > 0 and found.move) or position.play(found.move).over:
        return False
    others = (position.play(move) for move in moves if move != found.move)
    return len(moves) >= LEAST_CHOICES and all(engine.reaches(other, 0, limit) for other in others)


def _puzzle(record: Record, ply: int, position: Position, lead: float, line: list[Move]) -> Record:
    side = position.turn.title()
    tags = {name: value for name, value in record.tags.items() if name in _KEPT_TAGS}
    puzzle = Record(tags, tuple(map(Ply, line)), Message("{side} to move and win.", side=side))
    puzzle = puzzle.with_tags(tags_from(record.tags, ply, position))
    played = record.moves[ply : ply + 1]
    verdict = Message("The only move that wins, by {lead} with best play.", lead=lead)
    missed = Message("The game went {move}.", move=played[0]) if played and played != line[:1] else ""
    return puzzle.with_mark(1, "!").with_comment(1, f"{verdict} {missed}".strip())


def puzzles_in(
    engine: Engine, record: Record, positions: list[Position], findings: list[Finding], limit: Limit
) -> list[Record]:
    """One that the limit leaves unproven is none, and nor is a position in an earlier puzzle's solution."""
    # The later ones are quicker to prove.
    plies = [
        ply
        for ply in reversed(range(len(positions)))
        if _has_one_solution(engine, positions[ply], findings[ply], engine.share(0.7, limit))
    ]
    puzzles: list[Record] = []
    for ply in reversed(plies):
        if not any(positions[ply] in puzzle.positions() for puzzle in puzzles):
            line = best_line(engine, positions[ply], findings[ply], SOLUTION_PLIES, engine.share(0.5, limit))
            puzzles.append(_puzzle(record, ply, positions[ply], findings[ply].lead, line))
    return puzzles
