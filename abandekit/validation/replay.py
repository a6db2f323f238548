"""Playing through a line and its variations."""

from typing import NamedTuple

from abandekit.notation.moves import Move
from abandekit.records.origin import PlyPath
from abandekit.records.problem import Problem
from abandekit.records.record import Ply, Record
from abandekit.rules.boards import GridPoint
from abandekit.rules.numbering import first_slot
from abandekit.rules.position import Position
from abandekit.rules.protocol import (
    advance,
    advance_in_variation,
    broken_rule,
    explain,
    positions_along,
    variant_in,
)
from abandekit.support.wording import Message

MOST_SUGGESTIONS = 5
_STEPS_TO_A_PASS = 9
_STEPS_TO_ANOTHER_KIND = 2


class Fault(NamedTuple):
    """The first ply of a line that cannot be played from `position`."""

    path: PlyPath
    ply: int
    move: Move
    position: Position


def replay(
    start: Position, plies: tuple[Ply, ...], path: PlyPath = (), before: int = 0
) -> tuple[Position, list[Fault]]:
    """The position after the legal part of a line, and the fault of each line that has one."""
    moves = [ply.move for ply in plies]
    end, played, is_stopped = advance_in_variation(start, moves) if path else advance(start, moves)
    faults = [Fault((*path, played), before + played + 1, moves[played], end)] if is_stopped else []
    if any(ply.variations for ply in plies):
        for index, (position, ply) in enumerate(zip(positions_along(start, moves), plies, strict=False)):
            for number, variation in enumerate(ply.variations):
                _, inner_faults = replay(position, variation.plies, (*path, index, number), before + index)
                faults += inner_faults
    return end, faults


def describe(record: Record, fault: Fault) -> Problem:
    position, move = fault.position, fault.move
    message = explain(position, move, first_slot(record.tags) + fault.ply - 1)
    if len(fault.path) > 1:
        message = Message("in a variation, {message}", message=message)
    location = record.origin.locate(fault.path)
    hint = _nearest_legal(position, move)
    return Problem(
        broken_rule(position, move), message, location, "error", fault.ply, move.text, hint, position
    )


def _distance(wrong: Move, legal: Move, places: dict[str, GridPoint]) -> int:
    """How many steps on the board part two moves or, if that tells nothing, how many characters."""
    steps = 0
    for x, y in (places[cell] for cell in wrong.cells if cell in places):
        others = (places[cell] for cell in legal.cells)
        steps += min(
            (abs(x - other_x) + abs(y - other_y) for other_x, other_y in others), default=_STEPS_TO_A_PASS
        )
    distance = steps or sum(ours != theirs for ours, theirs in zip(legal.text, wrong.text, strict=False))
    return distance if legal.kind == wrong.kind else distance + _STEPS_TO_ANOTHER_KIND


def _nearest_legal(position: Position, wrong: Move) -> str:
    places = variant_in(position).board.places
    legal = position.legal_moves()
    ranked = sorted(
        legal, key=lambda move: (_distance(wrong, move, places), move.kind != wrong.kind, move.text)
    )
    nearest = ranked[:MOST_SUGGESTIONS]
    if len(legal) > MOST_SUGGESTIONS:
        return Message("the nearest legal moves are {moves:and}, of {count}", moves=nearest, count=len(legal))
    one, several = "the only legal move is {moves:and}", "the only legal moves are {moves:and}"
    return Message(one, several, moves=nearest, count=len(legal)) if legal else ""
