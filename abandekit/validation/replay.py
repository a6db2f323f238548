"""Playing through a line and its variations."""

from collections.abc import Iterator
from typing import NamedTuple

from abandekit.english import listed
from abandekit.notation.moves import Move
from abandekit.problem import Problem
from abandekit.record import Ply, PlyPath, Record
from abandekit.rules.numbering import first_slot, ply_name
from abandekit.rules.position import Position

MOST_SUGGESTIONS = 5


class Fault(NamedTuple):
    """The first ply of a line that cannot be played from `position`."""

    path: PlyPath
    ply: int
    move: Move
    code: str
    position: Position


def replay(
    start: Position, plies: tuple[Ply, ...], path: PlyPath = (), before: int = 0
) -> tuple[Position, list[Fault]]:
    """The position after the legal part of a line, and the fault of each line that has one."""
    moves = [ply.move for ply in plies if not ply.variations]
    branches = len(moves) < len(plies)
    end, played, code = start._advance([ply.move for ply in plies] if branches else moves)
    faults = [Fault((*path, played), before + played + 1, plies[played].move, code, end)] if code else []
    if branches:
        for index, (position, ply) in enumerate(zip(positions(start, plies), plies, strict=False)):
            for number, variation in enumerate(ply.variations):
                faults += replay(position, variation.plies, (*path, index, number), before + index)[1]
    return end, faults


def positions(start: Position, plies: tuple[Ply, ...]) -> Iterator[Position]:
    """The start, and the position after each ply up to the first that is illegal."""
    position = start
    yield position
    for ply in plies:
        position, _, code = position._advance((ply.move,))
        if code:
            return
        yield position


def describe(record: Record, fault: Fault) -> Problem:
    position, move = fault.position, fault.move
    name = ply_name(position.turn, first_slot(record.tags) + fault.ply - 1, move)
    message = f"{'in a variation, ' * (len(fault.path) > 1)}{name} {position._explain(fault.code, move)}"
    location = record.origin.locate(fault.path)
    hint = _nearest_legal(position, move)
    return Problem(fault.code, message, location, "error", fault.ply, move.text, hint, position)


def _nearest_legal(position: Position, wrong: Move) -> str:
    places = position._variant.board.places

    def distance(move: Move) -> tuple[int, bool, str]:
        steps = sum(
            min(
                (
                    abs(x - other_x) + abs(y - other_y)
                    for other_x, other_y in map(places.__getitem__, move.cells)
                ),
                default=9,
            )
            for x, y in (places[cell] for cell in wrong.cells if cell in places)
        )
        differing = sum(a != b for a, b in zip(move.text, wrong.text, strict=False))
        return (
            steps + differing * (not steps) + 2 * (move.kind != wrong.kind),
            move.kind != wrong.kind,
            move.text,
        )

    legal = position.legal_moves()
    nearest = [move.text for move in sorted(legal, key=distance)[:MOST_SUGGESTIONS]]
    if len(legal) > len(nearest):
        return f"the nearest legal moves are {listed(nearest)}, of {len(legal)}"
    return f"the only legal {'moves are' if legal[1:] else 'move is'} {listed(nearest)}" if legal else ""
