"""What every game offers the rest of the toolkit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, Self

from abandekit.errors import IllegalMove
from abandekit.notation.moves import Dialect, Move, parse_move
from abandekit.notation.results import Score, result_of
from abandekit.rules.board import Board, Stacks

Side = Literal["black", "white"]
OPPONENT: dict[Side, Side] = {"black": "white", "white": "black"}
PIECE: dict[Side, str] = {"black": "B", "white": "W"}


@dataclass(frozen=True, eq=False)
class Variant:
    """One game on one board."""

    game: str
    board_name: str
    rules: type[Position]
    make_board: Callable[[], Board]
    setup: tuple[Move, ...] = ()

    @cached_property
    def board(self) -> Board:
        return self.make_board()

    @cached_property
    def start(self) -> Position:
        return self.rules._from_stacks(self, {}, "black", 0)

    def __str__(self) -> str:
        return f"{self.game} on the {self.board_name} board"


class Position(ABC):
    """An immutable position. `str()` gives its position string.

    Names with a leading underscore are for the toolkit's other layers, and are not public.
    """

    __slots__ = ("_variant",)
    _variant: Variant

    _dialect: ClassVar[Dialect]
    # Whether Black's first ply stands alone before move 1.
    _has_initiative: ClassVar[bool]
    _tallest_stack: ClassVar[int]

    @classmethod
    @abstractmethod
    def _from_stacks(cls, variant: Variant, stacks: Stacks, turn: Side, passes: int) -> Self:
        """Raises AbandekitError if the game's pieces cannot make this position."""

    @property
    @abstractmethod
    def turn(self) -> Side:
        """The side to move."""

    @property
    @abstractmethod
    def stacks(self) -> dict[str, str]:
        """Each occupied cell with its pieces from bottom to top, sorted by cell."""

    @property
    @abstractmethod
    def score(self) -> Score:
        """The score if the game ended now."""

    @property
    @abstractmethod
    def over(self) -> bool:
        """Whether the rules have ended the game."""

    @abstractmethod
    def legal_moves(self) -> list[Move]:
        """Every move that `play` accepts."""

    @abstractmethod
    def _advance(self, moves: Iterable[Move]) -> tuple[Self, int, str]:
        """Play up to the first illegal move: the position, the plies played, and that move's code or ''."""

    @abstractmethod
    def _reason(self, code: str, move: Move) -> str:
        """Why `move` breaks one of this game's own rules, as the rest of a sentence about the move."""

    @abstractmethod
    def _key(self) -> Hashable: ...

    @property
    def hands(self) -> Score | None:
        """The pieces in each hand, or None in a game without hands."""
        return None

    @property
    def passes(self) -> int:
        """How many passes were just played."""
        return 0

    def sleeping(self) -> list[str]:
        """The cells whose stacks would not score."""
        return []

    def bound(self) -> list[str]:
        """The cells whose stacks cannot leave without breaking the band."""
        return []

    def _flaw(self) -> str:
        """Why play cannot go on from a position that was set up, or ''."""
        return ""

    @property
    def result(self) -> str:
        """`1-0`, `0-1` or `1/2-1/2` once the game is over, else `*`."""
        return result_of(self.score) if self.over else "*"

    def play(self, move: Move | str) -> Self:
        """The position after `move`. Raises IllegalMove, with the code `syntax` for text that is no move."""
        if isinstance(move, str):
            move = parse_move(move, self._dialect)
        after, _, code = self._advance((move,))
        if code:
            raise IllegalMove(code, move.text, self._explain(code, move))
        return after

    def _explain(self, code: str, move: Move) -> str:
        if code == "syntax":
            return f"is not a move in {self._variant.game}"
        if code == "game-over":
            return "comes after the end of the game"
        if code == "no-such-cell":
            missing = next(cell for cell in move.cells if not self._variant.board.find(cell))
            subject = "is" if missing == move.text else f"names {missing}, which is"
            return f"{subject} not a cell of {self._variant}"
        return self._reason(code, move)

    def __str__(self) -> str:
        stacks = (f"{cell}:{stack}" for cell, stack in self.stacks.items())
        return " ".join([*stacks, self.turn, *["pass"] * self.passes])

    def __repr__(self) -> str:
        return f"<{self._variant}: {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._variant is other._variant and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())
