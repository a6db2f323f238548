"""Describes the legal moves of a position as clicks, for static/move_input.js, which knows no rules."""

from typing import Any

from abandekit.rules.position import Position


def move_choices(position: Position) -> dict[str, Any]:
    """Return the `Choices` of move_input.js: which clicks make which legal move, and which cells are occupied.

    `moves[first][second]` is the move that two clicks make. A placement has the same cell twice. For example,
    `{"d5": {"d4": "d5-d4"}, "e4": {"e4": "e4"}}` allows one capture and one placement. A pass needs no click.
    """
    moves: dict[str, dict[str, str]] = {}
    for move in position.legal_moves():
        if move.cells:
            first, second = move.cells[0], move.cells[-1]
            moves.setdefault(first, {})[second] = move.text
            if move.kind == "double":
                moves.setdefault(second, {})[first] = move.text
    return {"moves": moves, "occupied": list(position.stacks)}
