"""Playing through a whole game from the empty board. It tells only that all is legal, and never why not."""

from array import array
from typing import Any

import cython

from abandekit.kernel.moves import PASS, Geometry, State

if not cython.compiled:
    from abandekit.kernel.bits import lowest

_PASS = PASS
_ONE = 1

# A stack's number is 1, followed by a binary digit for each piece from the bottom up: 1 for Black.
_STACKS = [f"{number:b}"[1:].replace("1", "B").replace("0", "W") for number in range(16)]


class Replayer:
    """`moves` has each move by its text. `cells` has each cell's name, and its bit in the band that is returned."""

    def __init__(self, geometry: Geometry, moves: dict[str, int], cells: dict[int, tuple[str, int]]) -> None:
        self.state = State(geometry)
        self.moves = moves
        self.names = [cells[cell][0] if cell in cells else "" for cell in range(64)]
        self.bits = array("Q", [cells[cell][1] if cell in cells else 0 for cell in range(64)])
        self.stacks = array("i", [0]) * 64

    def play(self, plies: tuple[Any, ...]) -> tuple[str, int, dict[str, str], int, int, int, int, int] | None:
        """None at a ply that is illegal or has variations.

        Otherwise the piece to move, band, stacks, both hands and passes at the end, and White's and Black's points.
        """
        # Threads take turns only in Python code, and compiled there is none from here to the end.
        state = self.state
        state.clear()
        for ply in plies:
            move = self.moves.get(ply.move.text, -1)
            if move < 0 or ply.variations or not state.is_legal(move):
                return None
            source, target = move >> 6, move & 63
            if source != target:
                digits = 2 if state.tall & _ONE << source else 1
                self.stacks[target] = self.stacks[target] << digits | self.stacks[source] & (1 << digits) - 1
            elif move != _PASS:
                self.stacks[target] = 3 if state.is_black else 2
            state.follow(state, move)
        stacks = {}
        band = 0
        cells = state.own | state.other
        while cells:
            cell = lowest(cells)
            stacks[self.names[cell]] = _STACKS[self.stacks[cell]]
            band |= self.bits[cell]
            cells &= cells - 1
        white, black = (state.other, state.own) if state.is_black else (state.own, state.other)
        piece = "B" if state.is_black else "W"
        return (
            piece,
            band,
            stacks,
            state.hand,
            state.other_hand,
            state.passes,
            state.points(white, black),
            state.points(black, white),
        )
