"""A game as it is written: the parts that the grammar finds, each with its tokens and so with its span."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from abandekit.notation.tokens import Token


class Span(NamedTuple):
    start: int
    end: int


class WrittenTag(NamedTuple):
    """`name` is in its standard spelling. A label is a tag in the form `White: Player A`."""

    name: str
    value: str
    span: Span
    value_span: Span
    is_label: bool


@dataclass(slots=True)
class WrittenPly:
    """`numbers` stand before the move. Comments after them, or after the result, are the last ply's."""

    numbers: list[Token]
    move: Token
    signs: list[Token] = field(default_factory=list)
    comments: list[Token] = field(default_factory=list)
    variations: list[WrittenLine] = field(default_factory=list)
    # The offset after the last note that follows the move directly.
    end: int = 0

    def add_comment(self, token: Token) -> None:
        """After a variation it stays there, unless it is the move's time from a table's column."""
        if self.variations and token.type != "CLOCK":
            self.variations[-1].comments_after.append(token)
        else:
            self.comments.append(token)


@dataclass(slots=True)
class WrittenLine:
    """The main line, or a variation with its brackets."""

    span: Span = field(default=Span(0, 0))
    comments: list[Token] = field(default_factory=list)
    plies: list[WrittenPly] = field(default_factory=list)
    # Numbers that no move follows.
    last_numbers: list[Token] = field(default_factory=list)
    # Those behind a variation's closing bracket, and so outside `span`, up to the next variation or move.
    comments_after: list[Token] = field(default_factory=list)

    def add_comment(self, token: Token) -> None:
        if self.plies:
            self.plies[-1].add_comment(token)
        else:
            self.comments.append(token)


@dataclass(slots=True)
class WrittenGame:
    """`head` is all above the moves but comments, and `tail` the same below them."""

    head: list[Token] = field(default_factory=list)
    line: WrittenLine = field(default_factory=WrittenLine)
    tail: list[Token] = field(default_factory=list)
