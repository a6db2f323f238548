"""A move as written: what it does and to which cells, whether or not it is legal."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from abandekit.notation.grammar import parts, terminal
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import Message, Phrase

MoveKind = Literal["place", "capture", "pass", "double", "convert", "null", "unreadable"]
_CELLS_NAMED = {"place": 1, "capture": 2, "pass": 0, "double": 2, "convert": 2, "null": 0, "unreadable": 0}
PIECES_ENTERED: dict[MoveKind, int] = {
    "place": 1,
    "convert": 1,
    "double": 2,
    "capture": 0,
    "pass": 0,
    "null": 0,
    "unreadable": 0,
}


@dataclass(frozen=True, slots=True)
class Move:
    """A move, legal or not. `cells` are those that it names, in its order, and `text` is its spelling in AGN.

    `text` follows from the other two, except that an unreadable move keeps what was written.
    """

    kind: MoveKind
    cells: tuple[str, ...]
    text: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        if (
            self.kind not in _CELLS_NAMED
            or isinstance(self.cells, str)
            or len(self.cells) != _CELLS_NAMED[self.kind]
        ):
            raise AbandekitError(
                f"there is no {self.kind!r} move with the cells {self.cells!r}; use position.parse_move"
            )
        if self.kind != "unreadable" and self.text not in spellings(self):
            object.__setattr__(self, "text", spellings(self)[0])

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Move {self.text}>"


def spellings(move: Move) -> list[str]:
    """The ways to write a readable move in clean AGN."""
    if move.kind == "null":
        return ["--"]
    if len(move.cells) < 2:
        return [move.cells[0] if move.cells else "pass"]
    first, second = move.cells
    if move.kind == "double":
        return [f"{first}+{second}", f"{second}+{first}"]
    if move.kind == "convert":
        return [f"{first}x{second}"]
    # A bare dash would run into the sign of an axial coordinate.
    return [f"{first}->{second}" if "," in first else f"{first}-{second}"]


PASS = Move("pass", ())
NULL = Move("null", ())


def place(cell: str) -> Move:
    return Move("place", (cell,))


def capture(source: str, target: str) -> Move:
    return Move("capture", (source, target))


def double(first: str, second: str) -> Move:
    """Abeo's move of two tokens. Either order is the same move, and keeps its spelling."""
    return Move("double", (min(first, second), max(first, second)), f"{first}+{second}")


def convert(cell: str, nearest: str) -> Move:
    return Move("convert", (cell, nearest))


def unreadable(text: str) -> Move:
    return Move("unreadable", (), text)


def landing_cells(move: Move) -> tuple[str, ...]:
    """The cells on which the move puts a piece."""
    if move.kind == "capture":
        return move.cells[1:]
    return move.cells[: PIECES_ENTERED[move.kind]]


def arrow(move: Move) -> tuple[str, str] | None:
    """From where to where the move acts, if it has a direction."""
    return (move.cells[0], move.cells[1]) if move.kind in ("capture", "convert") else None


class Dialect(NamedTuple):
    """What a game makes of the notation's two-cell moves."""

    pair: Callable[[str, str], Move]
    has_doubles: bool


def parse_move(text: str, dialect: Dialect) -> Move:
    """The one move that `text` spells, or an unreadable move that holds the text."""
    text = text.strip()
    makers: dict[str, Callable[..., Move]] = {"PLACE": place, "PAIR": dialect.pair, "PASS": lambda: PASS}
    if dialect.has_doubles:
        makers["DOUBLE"] = double
    for name, make in makers.items():
        if match := terminal(name).fullmatch(text):
            return make(*map(cell_name, parts(match)))
    return unreadable(text)


def misplaced_null(name: str) -> Message:
    return Phrase("{move} is a null move, which can stand only in a variation", move=name)


def spells_null(text: str) -> bool:
    return terminal("NULL").fullmatch(text.strip()) is not None


def parse_variation_move(text: str, dialect: Dialect) -> Move:
    """The one move that `text` spells in a variation, where a null move can stand too."""
    return NULL if spells_null(text) else parse_move(text, dialect)


def cell_name(spelling: str) -> str:
    """A cell's usual spelling: in lower case, or as coordinates with plain signs and no leading zeros."""
    if "," not in spelling:
        return spelling.lower()
    plain = spelling.replace("−", "-").replace("–", "-")
    return re.sub(r"-?[0-9]{1,4}", lambda number: str(int(number[0])), plain)


class MoveList(list[Move]):
    """A list in which a move can be looked up by its text too."""

    def __init__(self, moves: Iterable[Move], dialect: Dialect) -> None:
        super().__init__(moves)
        self._dialect = dialect

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (list(self), self._dialect)

    def _as_move(self, move: Any) -> Any:
        return parse_move(move, self._dialect) if isinstance(move, str) else move

    def __contains__(self, move: object) -> bool:
        return super().__contains__(self._as_move(move))

    def index(self, move: Move | str, *bounds: Any) -> int:
        return super().index(self._as_move(move), *bounds)

    def count(self, move: Move | str) -> int:
        return super().count(self._as_move(move))
