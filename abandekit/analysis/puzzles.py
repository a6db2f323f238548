"""Finds puzzles in a game. A puzzle is a position with at least three legal moves, of which exactly one wins.

Each puzzle is returned as a record that starts at the position. Its main line is the solution, played out to the
end of the game. One variation shows how a tempting wrong move fails. Everything in a puzzle is proven.
"""

from dataclasses import replace

from abandekit.analysis.engine import Deadline, Engine, SearchResult
from abandekit.analysis.values import best_line
from abandekit.notation.moves import Move
from abandekit.records.excerpts import position_record
from abandekit.records.record import Ply, Record, Variation
from abandekit.rules.position import Position
from abandekit.support.wording import Phrase, plural

_MIN_LEGAL_MOVES = 3
# The fractions of the remaining budget for finding all the positions, and for the work on one position.
_FOR_FINDING_POSITIONS = 0.7
_FOR_ONE_POSITION = 0.75
# No game has this many plies.
_MAX_SOLUTION_PLIES = 200
# A puzzle is easy if the searches of depth 2 to 6 all find its solution, and medium if those of depth 4 to 6 do.
_DIFFICULTIES = {"easy": 2, "medium": 4}
_MAX_GRADING_DEPTH = 6


def _is_the_only_win(engine: Engine, position: Position, move: Move, deadline: Deadline) -> bool:
    """Return whether every move other than the winning `move` is proven not to win.

    Return False if there are too few moves to choose from, or if `move` is a pass that ends the game.
    """
    moves = position.legal_moves()
    if len(moves) < _MIN_LEGAL_MOVES or position.play(move).over:
        return False
    return all(engine.can_force(position.play(other), 0, deadline) for other in moves if other != move)


def _difficulty(engine: Engine, position: Position, solution: Move) -> str:
    engine.search.forget_estimates()
    depths = range(1, _MAX_GRADING_DEPTH + 1)
    deepest_miss = max(
        (depth for depth in depths if engine.at_depth(position, depth).move != solution), default=0
    )
    return next((name for name, depth in _DIFFICULTIES.items() if deepest_miss < depth), "hard")


def _most_tempting_move(engine: Engine, position: Position, solution: Move) -> Move:
    """Return the wrong move that looks best to a search that considers only the opponent's reply."""
    engine.search.forget_estimates()
    others = (move for move in position.legal_moves() if move != solution)
    return min(others, key=lambda move: engine.at_depth(position.play(move), 1).lead)


def _play_out(
    engine: Engine, position: Position, first: Move, guess: float, deadline: Deadline
) -> tuple[list[Move], Position]:
    """Return the move `first` with the proven best play that follows it, and the position at the end of that line.

    The line reaches the end of the game, unless the deadline comes first.
    """
    position = position.play(first)
    result = engine.prove(position, -guess, deadline)
    line = best_line(engine, position, result, _MAX_SOLUTION_PLIES, deadline) if result else []
    for move in line:
        position = position.play(move)
    return [first, *line], position


def _refutation(line: list[Move], end: Position, was_played: bool) -> Variation:
    """Return the variation that shows how a wrong move fails. `line` starts with that move and leads to `end`."""
    margin = abs(end.score.white - end.score.black)
    introduction = Phrase("This move was played in the game.") if was_played else Phrase("This is tempting.")
    if margin:
        outcome = plural("It loses by {count} point.", "It loses by {count} points.", count=margin)
    else:
        outcome = Phrase("It only draws.")
    first, *later = line
    plies = [Ply(first, "??", f"{introduction} {outcome}"), *map(Ply, later)]
    ending = Phrase("The game ends {score}.", score=end.score)
    plies[-1] = replace(plies[-1], comment=f"{plies[-1].comment} {ending}".strip())
    return Variation(tuple(plies))


def _make_puzzle(
    engine: Engine, record: Record, ply: int, position: Position, result: SearchResult, deadline: Deadline
) -> Record | None:
    """Return the puzzle for the position after `ply`, or None if the deadline comes before its lines are proven."""
    assert result.move
    was_missed = ply < len(record.plies) and record.moves[ply] != result.move
    solution, end = _play_out(engine, position, result.move, result.lead, deadline)
    wrong_move = record.moves[ply] if was_missed else _most_tempting_move(engine, position, result.move)
    wrong_line, wrong_end = _play_out(engine, position, wrong_move, 0, deadline)
    if not (end.over and wrong_end.over):
        return None
    task = Phrase("White to move and win.") if position.turn == "white" else Phrase("Black to move and win.")
    puzzle = position_record(record, ply, position, task)
    for move in solution:
        puzzle = puzzle.play(move)
    # Each later move of the solver gets the mark "!" if it is again the only move that wins.
    positions = list(puzzle.positions())
    for index in range(2, len(solution), 2):
        if _is_the_only_win(engine, positions[index], solution[index], deadline):
            puzzle = puzzle.with_mark(index + 1, "!")
    # The two forms differ in other languages, which add the word for "point" or "points".
    comment = plural(
        "The only move that wins, by {count} with best play.",
        "The only move that wins, by {count} with best play.",
        count=int(result.lead),
    )
    first = Ply(result.move, "!", comment, (_refutation(wrong_line, wrong_end, was_missed),))
    puzzle = replace(puzzle, plies=(first, *puzzle.plies[1:]))
    return puzzle.with_tags(Puzzle="yes", Difficulty=_difficulty(engine, position, result.move))


def find_puzzles(
    engine: Engine, record: Record, positions: list[Position], results: list[SearchResult]
) -> list[Record]:
    """Return the puzzles among a game's positions that can be proven with the rest of the engine's budget.

    `results` has the search result for each position. A position that occurs in the solution of an earlier puzzle
    does not become a puzzle itself.
    """
    for_finding = engine.share(_FOR_FINDING_POSITIONS)
    # Later positions are quicker to prove, so they are tried first.
    plies = [
        ply
        for ply, result in reversed(list(enumerate(results)))
        if result.exact and result.lead > 0 and result.move
        if _is_the_only_win(engine, positions[ply], result.move, engine.share(_FOR_ONE_POSITION, for_finding))
    ]
    puzzles: list[Record] = []
    for ply in reversed(plies):
        if any(positions[ply] in puzzle.positions() for puzzle in puzzles):
            continue
        share = engine.share(_FOR_ONE_POSITION)
        if puzzle := _make_puzzle(engine, record, ply, positions[ply], results[ply], share):
            puzzles.append(puzzle)
    return puzzles
