"""An analysis in a player's words."""

from collections.abc import Iterator

from abandekit.analysis.findings import Analysis, Value
from abandekit.record import Record
from abandekit.rules.numbering import first_slot, numbered, ply_name
from abandekit.terminal_text import aligned


def _verdict(value: Value) -> str:
    return f"{value}. The best move {'is' if value.exact else 'seems to be'} {value.best}."


def _extent_of_proof(analysis: Analysis) -> str:
    record = analysis.record
    first = next((value.ply for value in analysis.positions if value.exact), None)
    if first is None:
        return "All values are estimates."
    if first == 0:
        return "All values are proven."
    move = numbered(first_slot(record.tags) + first - 1, record.moves[first - 1])
    return f"The values are proven from {move} on, and estimates before that."


def game_lines(analysis: Analysis) -> Iterator[str]:
    """The mistakes come first."""
    record, last = analysis.record, analysis.positions[-1]
    *_, end = record.positions()
    if not record.plies and not end.stacks:
        yield "It has no moves."
        return
    yield from (mistake.explanation for mistake in analysis.mistakes)
    if last.ply and not analysis.mistakes:
        yield "No single move was found to have decided it."
    if last.ply < len(record.plies):
        yield f"{ply_name(end.turn, first_slot(record.tags) + last.ply, record.moves[last.ply])} cannot be played."
    if not end.over:
        yield f"Where play stops, with {end.turn.title()} to move, it is {_verdict(last)}"
    yield _extent_of_proof(analysis)


def position_lines(analysis: Analysis) -> list[str]:
    (value,) = analysis.positions
    if not value.best:
        return [f"The game is over: {value}."]
    rows = [[move, str(own)] for move, own in analysis.moves.items()]
    return [f"It is {_verdict(value)}", *aligned(rows, to_the_left=(0, 1))]


def puzzle_lines(puzzles: list[Record]) -> list[str]:
    names = (ply_name(next(own.positions()).turn, first_slot(own.tags), own.moves[0]) for own in puzzles)
    return [f"A puzzle: {name} is the only move that wins." for name in names] or [
        "No puzzle was found. A larger budget proves more of the game."
    ]
