"""Puzzles: the positions of a game in which just one move wins, each with its whole solution."""

from collections.abc import Iterable
from dataclasses import replace

from abandekit.analysis.engine import Engine, Finding, Limit
from abandekit.analysis.values import best_line
from abandekit.notation.moves import Move
from abandekit.records.excerpts import position_record
from abandekit.records.record import Ply, Record, Variation
from abandekit.rules.position import Position
from abandekit.support.wording import Phrase, plural

LEAST_CHOICES = 3
# Shares of what is left of the budget.
_FOR_FINDING_THEM = 0.7
_FOR_ONE = 0.75
# No game lasts as long.
_TO_THE_END = 200
# The grade of a puzzle whose move a search finds from this depth on. Any other is hard.
_GRADES = {"easy": 2, "medium": 4}
_DEEPEST_GRADED = 6


def _is_the_only_win(engine: Engine, position: Position, move: Move, limit: Limit) -> bool:
    """Whether each of several other moves is proven not to win. To end the game by passing is no puzzle."""
    moves = position.legal_moves()
    if len(moves) < LEAST_CHOICES or position.play(move).over:
        return False
    return all(engine.reaches(position.play(other), 0, limit) for other in moves if other != move)


def _grade(engine: Engine, position: Position, solution: Move) -> str:
    engine.search.forget_estimates()
    missed = [
        depth for depth in range(1, _DEEPEST_GRADED + 1) if engine.at_depth(position, depth).move != solution
    ]
    return next((grade for grade, depth in _GRADES.items() if max(missed, default=0) < depth), "hard")


def _tempting(engine: Engine, position: Position, solution: Move) -> Move:
    """The other move that looks best at first sight."""
    engine.search.forget_estimates()
    others = (move for move in position.legal_moves() if move != solution)
    return min(others, key=lambda move: engine.at_depth(position.play(move), 1).lead)


def _played_out(
    engine: Engine, position: Position, first: Move, guess: float, limit: Limit
) -> tuple[list[Move], Position]:
    """A move and the best play after it, as far as the limit allows a proof, with the position that this reaches."""
    position = position.play(first)
    found = engine.prove(position, -guess, limit)
    line = best_line(engine, position, found, _TO_THE_END, limit) if found else []
    for move in line:
        position = position.play(move)
    return [first, *line], position


def _refutation(line: list[Move], end: Position, was_played: bool) -> Variation:
    lead = abs(end.score.white - end.score.black)
    opening = Phrase("The game went this way.") if was_played else Phrase("This is tempting.")
    if lead:
        verdict = plural("It loses by {count} point.", "It loses by {count} points.", count=lead)
    else:
        verdict = Phrase("It only draws.")
    first, *later = line
    plies = [Ply(first, "??", f"{opening} {verdict}"), *map(Ply, later)]
    ending = Phrase("The game ends {score}.", score=end.score)
    plies[-1] = Ply(plies[-1].move, plies[-1].mark, f"{plies[-1].comment} {ending}".strip())
    return Variation(tuple(plies))


def _puzzle(
    engine: Engine, record: Record, ply: int, position: Position, found: Finding, limit: Limit
) -> Record | None:
    """None if the limit leaves the solution, or the failure of the tempting move, unproven."""
    assert found.move
    played = [move for move in record.moves[ply : ply + 1] if move != found.move]
    solution, end = _played_out(engine, position, found.move, found.lead, limit)
    wrong = played[0] if played else _tempting(engine, position, found.move)
    failure, bad_end = _played_out(engine, position, wrong, 0, limit)
    if not (end.over and bad_end.over):
        return None
    task = Phrase("White to move and win.") if position.turn == "white" else Phrase("Black to move and win.")
    puzzle = position_record(record, ply, position, task)
    for move in solution:
        puzzle = puzzle.play(move)
    for index, own in list(enumerate(puzzle.positions()))[:-1:2]:
        if not index or _is_the_only_win(engine, own, solution[index], limit):
            puzzle = puzzle.with_mark(index + 1, "!")
    verdict = plural(
        "The only move that wins, by {count} with best play.",
        "The only move that wins, by {count} with best play.",
        count=int(found.lead),
    )
    first = Ply(found.move, "!", verdict, (_refutation(failure, bad_end, bool(played)),))
    return replace(puzzle, plies=(first, *puzzle.plies[1:])).with_tags(
        Difficulty=_grade(engine, position, found.move)
    )


def puzzles_in(
    engine: Engine, record: Record, positions: list[Position], findings: list[Finding], limit: Limit
) -> list[Record]:
    """One that the limit leaves unproven is none, and nor is a position in an earlier puzzle's solution."""
    for_finding = engine.share(_FOR_FINDING_THEM, limit)
    # The later ones are quicker to prove.
    plies = [
        ply
        for ply, found in reversed(list(enumerate(findings)))
        if found.exact and found.lead > 0 and found.move
        if _is_the_only_win(engine, positions[ply], found.move, engine.share(_FOR_ONE, for_finding))
    ]
    puzzles: list[Record] = []
    for ply in reversed(plies):
        if not any(positions[ply] in puzzle.positions() for puzzle in puzzles):
            puzzle = _puzzle(
                engine, record, ply, positions[ply], findings[ply], engine.share(_FOR_ONE, limit)
            )
            puzzles += [puzzle] if puzzle else []
    return puzzles


def new_puzzles(puzzles: Iterable[Record], seen: set[Position]) -> list[Record]:
    """Those whose position is in no solution `seen` so far, to which theirs are then added."""
    fresh = []
    for puzzle in puzzles:
        if next(puzzle.positions()) not in seen:
            seen.update(puzzle.positions())
            fresh.append(puzzle)
    return fresh
