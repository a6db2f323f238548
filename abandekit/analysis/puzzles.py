"""Positions of a game in which exactly one move is proven to win."""

from abandekit.analysis.engine import Engine, Finding, Limit
from abandekit.analysis.values import best_line
from abandekit.notation.moves import Move
from abandekit.records.record import Ply, Record
from abandekit.rules.numbering import tags_from
from abandekit.rules.position import Position
from abandekit.support.wording import Message

LEAST_CHOICES = 3
SOLUTION_PLIES = 9
_KEPT_TAGS = ("Event", "Site", "Date", "Round", "White", "Black", "Game", "Board")


def _has_one_solution(engine: Engine, position: Position, found: Finding, limit: Limit) -> bool:
    """To end the game by passing is no puzzle."""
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
