"""`Position`, the interface that every game implements, and `Variant`, which combines a game with a board.

Read `Position` first, and especially its method `play`. That method asks `_broken_rule` whether a move is legal, and
then calls `_after` to make the next position. Each game implements these two methods.

To add a game, write a subclass of `Position` and a `Ruleset`, and list the new variant in `variants.py`. The
subclass implements the abstract methods. Code outside this package must not call the methods whose names
begin with an underscore, and uses the functions in `replay.py` instead.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, Self, cast

from abandekit.notation.moves import Dialect, Move, MoveList, misplaced_null, parse_move, spells_null
from abandekit.notation.results import Score, result_of
from abandekit.rules.boards import Board, Stacks
from abandekit.support.errors import IllegalMove
from abandekit.support.wording import Phrase, marked

if TYPE_CHECKING:
    from abandekit.rules.variants import BoardName, GameName

Side = Literal["black", "white"]
OPPONENT: dict[Side, Side] = {"black": "white", "white": "black"}
PIECE: dict[Side, str] = {"black": "B", "white": "W"}
_BOARD_TITLES = {
    "hex": marked("hex board"),
    "square": marked("square board"),
    "snub": marked("snub board"),
    "libre": marked("libre board"),
}


class Ruleset(NamedTuple):
    """The facts about a game that readers, writers and diagrams need. They are the same on each of the game's boards."""

    name: GameName
    dialect: Dialect
    # Whether Black's first ply is written without a number, before move 1. The rulebook calls it the initiative.
    has_initiative: bool
    tallest_stack: int


@dataclass(frozen=True, eq=False)
class Variant:
    """A game together with a board, such as Abande on the snub board. `variants.VARIANTS` lists all variants."""

    rules: Ruleset
    board_name: str
    position_class: type[Position]
    make_board: Callable[[], Board]
    # The moves with which every game of this variant must begin.
    setup: tuple[Move, ...] = ()
    # The variant's special name, such as "Abande Libre", if it has one.
    title: str = ""

    @cached_property
    def board(self) -> Board:
        return self.make_board()

    @cached_property
    def start(self) -> Position:
        """The position before the first move."""
        return self.position_class._from_stacks(self, {}, "black", 0)

    def __str__(self) -> str:
        return Phrase("{game} on the {board}", game=self.rules.name, board=self.board_title)

    @property
    def board_title(self) -> Phrase:
        return Phrase(_BOARD_TITLES[self.board_name])


class Position(ABC):
    """The state of a game: the pieces on the board and in hand, and the side to move.

    Get a position from `abandekit.start`, `Record.positions` or `Report.position`. Positions are immutable
    and hashable, so `play` returns a new position. `str()` gives the position string, which `abandekit.start`
    reads back.

    >>> import abandekit
    >>> position = abandekit.start().play("d4").play("d5").play("e4").play("d5-d4")
    >>> str(position)
    'd4:BW e4:B black'
    >>> position.score
    Score(white=2, black=1)
    >>> "c3" in position.legal_moves()
    True
    """

    __slots__ = ("_variant",)
    _variant: Variant

    @property
    def game(self) -> GameName:
        """The game's name: `Abande` or `Abeo`."""
        return self._variant.rules.name

    @property
    def board(self) -> BoardName:
        """The board's name: `hex`, `square`, `snub` or `libre`."""
        return cast("BoardName", self._variant.board_name)

    @property
    @abstractmethod
    def turn(self) -> Side:
        """The side to move: `black` or `white`."""

    @property
    @abstractmethod
    def stacks(self) -> dict[str, str]:
        """The pieces on each occupied cell, from bottom to top, as in `{"d4": "BW", "e4": "B"}`.

        The top piece decides who owns a stack. The dictionary is a copy, sorted by cell.
        """

    @property
    @abstractmethod
    def score(self) -> Score:
        """The points that each side would have if the game ended now."""

    @property
    @abstractmethod
    def over(self) -> bool:
        """Whether the game has ended: in Abande by two passes in a row, and in Abeo because the board is full."""

    @property
    def result(self) -> str:
        """The result: `1-0` if White has won, `0-1` if Black has won, `1/2-1/2` for a draw, and `*` before the end."""
        return result_of(self.score) if self.over else "*"

    @property
    def hands(self) -> Score | None:
        """The number of pieces that each side has not placed yet. It is None in Abeo, where the tokens are shared."""
        return None

    @property
    def passes(self) -> int:
        """The number of passes in a row that led to this position: 0, 1 or 2."""
        return 0

    def sleeping(self) -> list[str]:
        """Return the cells whose stacks score nothing, because they touch no opposing stack. Abeo has none."""
        return []

    def bound(self) -> list[str]:
        """Return the cells whose stacks cannot move, because the other stacks would no longer be connected.

        The rulebook calls the connected group of all stacks the band. In Abeo the list is always empty.
        """
        return []

    def legal_moves(self) -> list[Move]:
        """Return every move that `play` accepts. The list is empty once the game is over.

        The list can be searched for a move's text too, as in `"c3" in position.legal_moves()`.
        """
        return MoveList(self._legal_moves(), self._variant.rules.dialect)

    def parse_move(self, text: str) -> Move:
        """Return the Move that `text` means in this game, without checking that the move is legal.

        Raises IllegalMove if the text is not a move.
        """
        move = parse_move(text, self._variant.rules.dialect)
        if move.kind == "unreadable":
            raise self._variant.start._illegal_move_error(move)
        return move

    def play(self, move: Move | str) -> Self:
        """Return the position after a move, which is given as a Move or as text such as `d5-d4`.

        Raises IllegalMove if the move breaks a rule. The exception's `code` names the rule, or is `syntax` if
        the text is not a move.

        >>> import abandekit
        >>> abandekit.start().play("d4").play("g1")
        Traceback (most recent call last):
        abandekit.support.errors.IllegalMove: g1 touches no other piece; a new piece must join the band
        """
        if isinstance(move, str):
            move = parse_move(move, self._variant.rules.dialect)
        if self._broken_rule(move):
            raise self._illegal_move_error(move)
        return self._after(move)

    @classmethod
    @abstractmethod
    def _from_stacks(cls, variant: Variant, stacks: Stacks, turn: Side, passes: int) -> Self:
        """Build a position. Raise AbandekitError if it has more pieces or passes than the game allows."""

    @abstractmethod
    def _legal_moves(self) -> list[Move]: ...

    @abstractmethod
    def _broken_rule(self, move: Move) -> str:
        """Return the code of the first rule that the move breaks, such as `occupied`, or '' if the move is legal."""

    @abstractmethod
    def _after(self, move: Move) -> Self:
        """Return the position after a move. The caller has already checked that the move is legal."""

    @abstractmethod
    def _reason(self, rule: str, move: Move, name: str) -> Phrase:
        """Return the message for a move that breaks a rule specific to this game.

        `name` is how the message refers to the move, such as `White's 7. d4-c4`.
        """

    @abstractmethod
    def _key(self) -> Hashable:
        """Return the value by which two positions of the same variant are compared and hashed."""

    def _flaw(self) -> str:
        """Return the reason why this position cannot arise in play, or '' if no reason is found."""
        return ""

    def _after_null_move(self) -> Position:
        """Return the same stacks with the other side to move. The count of passes in a row starts again from 0."""
        return self._variant.position_class._from_stacks(self._variant, self.stacks, OPPONENT[self.turn], 0)

    def _explain(self, move: Move, name: str) -> Phrase:
        """Return the message that says why a move is illegal here. `name` is how the message refers to the move."""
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
        template = marked("{move} names {cell}, which is not a cell of {variant}")
        return Phrase(template, move=name, cell=cell, variant=variant)

    def _illegal_move_error(self, move: Move) -> IllegalMove:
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
