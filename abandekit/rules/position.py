"""Positions, and the variants that they belong to."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

from abandekit.notation.moves import Dialect, Move, MoveList, misplaced_null, parse_move, spells_null
from abandekit.notation.results import Score, result_of
from abandekit.rules.boards import Board, Stacks
from abandekit.support.errors import IllegalMove
from abandekit.support.wording import Message, Phrase, marked

Side = Literal["black", "white"]
OPPONENT: dict[Side, Side] = {"black": "white", "white": "black"}
_BOARD_TITLES = {
    "hex": marked("hex board"),
    "square": marked("square board"),
    "snub": marked("snub board"),
    "libre": marked("libre board"),
}
PIECE: dict[Side, str] = {"black": "B", "white": "W"}


class Ruleset(NamedTuple):
    """What the layers above the rules need to know of a game, whatever its board."""

    name: str
    dialect: Dialect
    # Whether Black's first ply stands alone before move 1.
    has_initiative: bool
    tallest_stack: int


@dataclass(frozen=True, eq=False)
class Variant:
    """One game on one board. `setup` are the moves with which each of its games begins."""

    rules: Ruleset
    board_name: str
    position_class: type[Position]
    make_board: Callable[[], Board]
    setup: tuple[Move, ...] = ()
    # What players call it, if that is more than its game and board.
    title: str = ""

    @cached_property
    def board(self) -> Board:
        return self.make_board()

    @cached_property
    def start(self) -> Position:
        return self.position_class._from_stacks(self, {}, "black", 0)

    def __str__(self) -> str:
        return Phrase("{game} on the {board}", game=self.rules.name, board=self.board_title)

    @property
    def board_title(self) -> Phrase:
        return Phrase(_BOARD_TITLES[self.board_name])


class Position(ABC):
    """An immutable and hashable position. `str()` gives its position string.

    A game implements the abstract members. Outside this package, those with an underscore are reached
    through `abandekit.rules.replay`.
    """

    __slots__ = ("_variant",)
    _variant: Variant

    @property
    def game(self) -> str:
        """The game's name: `Abande` or `Abeo`."""
        return self._variant.rules.name

    @property
    def board(self) -> str:
        """The board's name: `hex`, `square`, `snub` or `libre`."""
        return self._variant.board_name

    @property
    @abstractmethod
    def turn(self) -> Side:
        """The side to move: `black` or `white`."""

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

    @property
    def result(self) -> str:
        """The result `1-0`, `0-1` or `1/2-1/2` once the game is over, else `*`."""
        return result_of(self.score) if self.over else "*"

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

    def legal_moves(self) -> list[Move]:
        """Every move that `play` accepts. `in` takes a move or its text: `"c3" in position.legal_moves()`."""
        return MoveList(self._legal_moves(), self._variant.rules.dialect)

    def parse_move(self, text: str) -> Move:
        """The move that `text` spells in this game, legal or not. Raises IllegalMove for any other text."""
        move = parse_move(text, self._variant.rules.dialect)
        if move.kind == "unreadable":
            raise self._variant.start._refusal(move)
        return move

    def play(self, move: Move | str) -> Self:
        """The position after `move`. Raises IllegalMove, with the code `syntax` for text that is no move."""
        if isinstance(move, str):
            move = parse_move(move, self._variant.rules.dialect)
        if self._broken_rule(move):
            raise self._refusal(move)
        return self._after(move)

    @classmethod
    @abstractmethod
    def _from_stacks(cls, variant: Variant, stacks: Stacks, turn: Side, passes: int) -> Self:
        """The position with these stacks. Raises AbandekitError if the game's pieces cannot make it."""

    @abstractmethod
    def _legal_moves(self) -> list[Move]: ...

    @abstractmethod
    def _broken_rule(self, move: Move) -> str:
        """The code of the first rule that the move breaks, or '' if it is legal."""

    @abstractmethod
    def _after(self, move: Move) -> Self:
        """The position after a legal move."""

    @abstractmethod
    def _reason(self, rule: str, move: Move, name: str) -> Message:
        """The sentence that says why a move, which it calls by `name`, breaks one of this game's own rules."""

    @abstractmethod
    def _key(self) -> Hashable:
        """A value that is equal for equal positions of one variant."""

    def _flaw(self) -> str:
        return ""

    def _after_null_move(self) -> Position:
        """The same stacks with the other side to move. Passes on either side of a null move are not in a row."""
        return self._variant.position_class._from_stacks(self._variant, self.stacks, OPPONENT[self.turn], 0)

    def _explain(self, move: Move, name: str) -> Message:
        """The sentence that says why a move, which it calls by `name`, cannot be played."""
        rule, variant = self._broken_rule(move), self._variant
        if rule == "game-over":
            return Phrase("{move} comes after the end of the game", move=name)
        if spells_null(move.text):
            return misplaced_null(name)
        if rule == "syntax":
            return Phrase("{move} is not a move in {game}", move=name, game=self.game)
        if rule != "no-such-cell":
            return self._reason(rule, move, name)
        cell = next(cell for cell in move.cells if not variant.board.has(cell))
        if cell == move.text:
            return Phrase("{move} is not a cell of {variant}", move=name, variant=variant)
        code = marked("{move} names {cell}, which is not a cell of {variant}")
        return Phrase(code, move=name, cell=cell, variant=variant)

    def _refusal(self, move: Move) -> IllegalMove:
        return IllegalMove(self._broken_rule(move), move.text, self._explain(move, "").lstrip())

    def __str__(self) -> str:
        stacks = (f"{cell}:{stack}" for cell, stack in self.stacks.items())
        return " ".join([*stacks, self.turn, *["pass"] * self.passes])

    def __repr__(self) -> str:
        return f"<{self._variant}: {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._variant is other._variant and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())
