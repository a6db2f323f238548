"""Moves as they are written, whether or not they are legal.

There are seven kinds of move:

    place        d4       put a new piece on d4
    capture      d5-d4    move the stack on d5 onto the opponent's stack on d4 (Abande)
    pass         pass     do nothing, which is allowed once the player's hand is empty (Abande)
    double       e5+a1    put tokens on both cells (Abeo)
    convert      e5xe6    put a token on e5, and turn over the opponent's line that starts at e6 (Abeo)
    null         --       skip a turn in a variation, to show what a player threatens
    unreadable   d?       text that is not a move, which is kept so that it can be reported and corrected

Abeo is a second game that abandekit supports, in which the pieces are called tokens. A variation is a line of moves
that an annotator shows as an alternative to the moves that were played.

Abande Libre has no board, so its cells are named by two coordinates: `1,-1` is a placement, and `1,-1->0,-1`
is a capture.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from abandekit.notation.grammar import parts, terminal
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import Phrase

MoveKind = Literal["place", "capture", "pass", "double", "convert", "null", "unreadable"]
# How many cells each kind of move names, and how many new pieces it puts on the board.
_CELLS_NAMED = {"place": 1, "capture": 2, "pass": 0, "double": 2, "convert": 2, "null": 0, "unreadable": 0}
PIECES_ENTERED = {"place": 1, "capture": 0, "pass": 0, "double": 2, "convert": 1, "null": 0, "unreadable": 0}


@dataclass(frozen=True, slots=True)
class Move:
    """A move as it is written, whether or not it is legal. Moves are immutable and hashable.

    Get moves from `Position.legal_moves`, `Position.parse_move` or `Record.moves`. Every method that takes a
    move also takes its text.

    Attributes:
        kind: `place`, `capture` or `pass` in Abande, and `place`, `double` or `convert` in Abeo. A record can
            also contain `null` (the `--` that skips a turn in a variation) and `unreadable`.
        cells: The cells that the move names. For a capture these are the source and then the target.
        text: The move's standard spelling, which `str()` also returns. An unreadable move keeps the text that
            was written. The text is ignored when moves are compared.

    >>> import abandekit
    >>> move = abandekit.start().parse_move("D5 x D4")
    >>> move.kind, move.cells, move.text
    ('capture', ('d5', 'd4'), 'd5-d4')
    """

    kind: MoveKind
    cells: tuple[str, ...]
    text: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        if len(self.cells) != _CELLS_NAMED.get(self.kind):
            raise AbandekitError(
                f"there is no {self.kind!r} move with the cells {self.cells!r}; get moves from position.parse_move"
            )
        if self.kind != "unreadable" and self.text not in spellings(self):
            object.__setattr__(self, "text", spellings(self)[0])

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Move {self.text}>"


def spellings(move: Move) -> list[str]:
    """Return the standard spellings of a readable move. Only Abeo's double move has two: `a1+e5` and `e5+a1`."""
    if move.kind == "null":
        return ["--"]
    if len(move.cells) < 2:
        return [move.cells[0] if move.cells else "pass"]
    first, second = move.cells
    if move.kind == "double":
        return [f"{first}+{second}", f"{second}+{first}"]
    if move.kind == "convert":
        return [f"{first}x{second}"]
    # In Libre, a plain dash could be mistaken for the minus sign of a coordinate.
    return [f"{first}->{second}" if "," in first else f"{first}-{second}"]


PASS = Move("pass", ())
NULL = Move("null", ())


def place(cell: str) -> Move:
    return Move("place", (cell,))


def capture(source: str, target: str) -> Move:
    return Move("capture", (source, target))


def double(first: str, second: str) -> Move:
    """Return Abeo's move that places two tokens. Both orders give equal moves, but each keeps its spelling."""
    return Move("double", (min(first, second), max(first, second)), f"{first}+{second}")


def convert(cell: str, nearest: str) -> Move:
    """Return Abeo's move that places a token on `cell` and converts the line that starts at `nearest`."""
    return Move("convert", (cell, nearest))


def unreadable(text: str) -> Move:
    return Move("unreadable", (), text)


def landing_cells(move: Move) -> tuple[str, ...]:
    """Return the cells on which the move puts a piece or a stack."""
    if move.kind == "capture":
        return move.cells[1:]
    return move.cells[: PIECES_ENTERED[move.kind]]


def arrow(move: Move) -> tuple[str, str] | None:
    """Return the start and the end of the arrow that shows a capture or a conversion, or None for other moves."""
    return (move.cells[0], move.cells[1]) if move.kind in ("capture", "convert") else None


class Dialect(NamedTuple):
    """How one game reads the moves that name two cells.

    `pair` makes the move for `d5-d4` or `d5xd4`, which is a capture in Abande and a conversion in Abeo.
    `has_doubles` says whether `e5+a1` is a move in the game.
    """

    pair: Callable[[str, str], Move]
    has_doubles: bool


def parse_move(text: str, dialect: Dialect) -> Move:
    """Parse the text of one move. Text that is not a move gives a move of the kind `unreadable`, and no error."""
    text = text.strip()
    makers: dict[str, Callable[..., Move]] = {"PLACE": place, "PAIR": dialect.pair, "PASS": lambda: PASS}
    if dialect.has_doubles:
        makers["DOUBLE"] = double
    for name, make in makers.items():
        if match := terminal(name).fullmatch(text):
            return make(*map(cell_name, parts(match)))
    return unreadable(text)


def misplaced_null(name: str) -> Phrase:
    """Return the message for a null move in the main line. `name` is how the message refers to the move."""
    return Phrase("{move} is a null move, which is allowed only in a variation", move=name)


def spells_null(text: str) -> bool:
    """Return whether the text is a null move: `--` or `Z0`."""
    return terminal("NULL").fullmatch(text.strip()) is not None


def parse_variation_move(text: str, dialect: Dialect) -> Move:
    """Parse the text of one move in a variation. Unlike `parse_move`, this accepts a null move."""
    return NULL if spells_null(text) else parse_move(text, dialect)


def cell_name(spelling: str) -> str:
    """Return the standard spelling of a cell.

    >>> cell_name("D4"), cell_name("01,-1")
    ('d4', '1,-1')
    """
    if "," not in spelling:
        return spelling.lower()
    plain = spelling.replace("−", "-").replace("–", "-")
    return re.sub(r"-?[0-9]{1,4}", lambda number: str(int(number[0])), plain)


class MoveList(list[Move]):
    """A list of moves in which `in`, `index` and `count` also accept a move's text, such as `"d4"`."""

    def __init__(self, moves: Iterable[Move], dialect: Dialect) -> None:
        super().__init__(moves)
        self._dialect = dialect

    def _as_move(self, move: Any) -> Any:
        return parse_move(move, self._dialect) if isinstance(move, str) else move

    def __contains__(self, move: object) -> bool:
        return super().__contains__(self._as_move(move))

    def index(self, move: Move | str, *bounds: Any) -> int:
        return super().index(self._as_move(move), *bounds)

    def count(self, move: Move | str) -> int:
        return super().count(self._as_move(move))
