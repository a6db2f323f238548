"""A move as written: what it does and to which cells, whether or not it is legal."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from abandekit.notation.grammar import parts, terminal

Kind = Literal["place", "capture", "pass", "double", "convert", "unreadable"]


@dataclass(frozen=True, slots=True)
class Move:
    kind: Kind
    cells: tuple[str, ...]
    text: str = field(compare=False)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Move {self.text}>"


PASS = Move("pass", (), "pass")
PIECES_ENTERED: dict[Kind, int] = {
    "place": 1,
    "convert": 1,
    "double": 2,
    "capture": 0,
    "pass": 0,
    "unreadable": 0,
}


def place(cell: str) -> Move:
    return Move("place", (cell,), cell)


def capture(source: str, target: str) -> Move:
    # A bare dash would run into the sign of an axial coordinate.
    return Move("capture", (source, target), f"{source}{'->' if ',' in source else '-'}{target}")


def double(first: str, second: str) -> Move:
    """Two tokens. Either order is the same move, and keeps its spelling."""
    return Move("double", (min(first, second), max(first, second)), f"{first}+{second}")


def convert(cell: str, nearest: str) -> Move:
    return Move("convert", (cell, nearest), f"{cell}x{nearest}")


def unreadable(text: str) -> Move:
    return Move("unreadable", (), text)


def landing_cells(move: Move) -> tuple[str, ...]:
    """The cells on which the move puts a piece."""
    if move.kind == "capture":
        return move.cells[1:]
    return move.cells[: PIECES_ENTERED[move.kind]]


def spellings(move: Move) -> list[str]:
    """The ways to write the move in clean AGN."""
    return [move.text, "+".join(move.text.split("+")[::-1])] if move.kind == "double" else [move.text]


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


def cell_name(spelling: str) -> str:
    """`D4` as `d4`, and axial coordinates with plain signs and no leading zeros."""
    if "," not in spelling:
        return spelling.lower()
    plain = spelling.replace("−", "-").replace("–", "-")
    return re.sub(r"-?[0-9]{1,4}", lambda number: str(int(number[0])), plain)
