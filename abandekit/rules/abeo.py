"""Abeo, by Phillip L. Leduc. See docs/rules.md for his request to programmers and how to remove the game."""

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import combinations
from typing import Self

from abandekit.english import listed
from abandekit.errors import AbandekitError
from abandekit.notation import moves as notation
from abandekit.notation.moves import Dialect, Move
from abandekit.notation.results import Score
from abandekit.rules.board import Board, Stacks, bits
from abandekit.rules.hex_boards import DIRECTIONS
from abandekit.rules.position import OPPONENT, PIECE, Position, Replay, Ruleset, Side, Variant

ABEO = Ruleset("Abeo", Dialect(notation.convert, has_doubles=True), has_initiative=False, tallest_stack=1)

_double = cache(notation.double)


@cache
def _rays(board: Board, cell: int) -> list[list[int]]:
    """The cells in each of the six directions from `cell`, nearest first."""
    rays = []
    for east, down in DIRECTIONS:
        q, r = board.places[board.cell[cell]]
        ray = []
        while (q := q + east, r := r + down) in board.cell_at:
            ray.append(board.bit[board.cell_at[q, r]])
        rays.append(ray)
    return rays


class Abeo(Position):
    __slots__ = ("_other", "_own", "_turn")

    def __init__(self, variant: Variant, turn: Side, own: int, other: int) -> None:
        self._variant = variant
        self._turn = turn
        self._own = own
        self._other = other

    @classmethod
    def _from_stacks(cls, variant: Variant, stacks: Stacks, turn: Side, passes: int) -> Self:
        if passes:
            raise AbandekitError("Abeo has no passes")
        own, other = (
            sum(variant.board.bit[cell] for cell in stacks if stacks[cell] == PIECE[side])
            for side in (turn, OPPONENT[turn])
        )
        return cls(variant, turn, own, other)

    @property
    def turn(self) -> Side:
        return self._turn

    @property
    def stacks(self) -> dict[str, str]:
        tokens = ((self._own, self._turn), (self._other, OPPONENT[self._turn]))
        names = self._variant.board.names
        return dict(sorted((cell, PIECE[side]) for cells, side in tokens for cell in names(cells)))

    @property
    def score(self) -> Score:
        own, other = self._own.bit_count(), self._other.bit_count()
        return Score(own, other) if self._turn == "white" else Score(other, own)

    @property
    def over(self) -> bool:
        return self._own | self._other == self._variant.board.everywhere

    def _key(self) -> Hashable:
        return self._turn, self._own, self._other

    def _lines(self, cell: int) -> dict[int, int]:
        """The lines that a token on `cell` can convert, each under its nearest token."""
        lines = {}
        for ray in _rays(self._variant.board, cell):
            nearest = line = 0
            for bit in ray:
                if self._other & bit:
                    nearest = nearest or bit
                    line |= bit
                elif line or self._own & bit:
                    break
            if line:
                lines[nearest] = line
        return lines

    def _legal_moves(self) -> list[Move]:
        board = self._variant.board
        free = board.names(board.everywhere ^ self._own ^ self._other)
        return [
            *map(notation.place, free),
            *(_double(first, second) for first, second in combinations(free, 2)),
            *(
                notation.convert(cell, board.cell[bit])
                for cell in free
                for bit in self._lines(board.bit[cell])
            ),
        ]

    def _after(self, move: Move) -> Self | str:
        """The next position, or the code of the rule that the move breaks."""
        cells = [self._variant.board.find(cell) for cell in move.cells]
        if self.over:
            return "game-over"
        if move.kind in ("capture", "null", "unreadable"):
            return "syntax"
        if not all(cells):
            return "no-such-cell"
        if move.kind == "pass":
            return "no-pass"
        own = self._own
        for cell in cells[: notation.PIECES_ENTERED[move.kind]]:
            if (own | self._other) & cell:
                return "occupied"
            own |= cell
        line = self._lines(cells[0]).get(cells[1]) if move.kind == "convert" else 0
        if line is None:
            return "no-line"
        return type(self)(self._variant, OPPONENT[self._turn], self._other ^ line, own | line)

    def _advance(self, moves: Iterable[Move]) -> Replay[Self]:
        position, played = self, 0
        for move in moves:
            after = position._after(move)
            if isinstance(after, str):
                return Replay(position, played, after)
            position, played = after, played + 1
        return Replay(position, played, "")

    def _reason(self, fault: str, move: Move) -> str:
        board = self._variant.board
        if fault == "no-pass":
            return "is not allowed: in Abeo every turn places a token"
        if fault == "occupied":
            taken = [cell for cell in notation.landing_cells(move) if cell in self.stacks]
            return f"needs an empty cell, but {taken[0]} is taken" if taken else "places twice on one cell"
        cell, nearest = move.cells
        choices = [board.cell[bit] for bit in bits(sum(self._lines(board.bit[cell])))]
        offer = f"lines start at {listed(choices)}" if choices else "there is none"
        return f"needs an opposing line that starts at {nearest}, but seen from {cell} {offer}"
