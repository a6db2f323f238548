"""What is wrong with a record, and where."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import inf
from typing import Any, Literal, NamedTuple

from abandekit.rules.position import Position
from abandekit.support.languages import ENGLISH, current_language
from abandekit.support.wording import Phrase, marked, translated

EXCERPT_REACH = 48
# A game reports about this many faults of reading.
MOST_OF_A_KIND = 10
_KINDS = {
    "syntax": marked("the record cannot be read at {text:quoted}"),
    "bad-tag": marked("the detail {text:quoted} cannot be right"),
    "move-number": marked("the move number {text:quoted} is out of step"),
    "ignored-text": marked("the words {text:quoted} are no part of the game"),
    "moves-in-comment": marked("a comment seems to hold moves of the game"),
    "no-initiative": marked("Black's first move may be missing"),
    "unknown-termination": marked("it is not clear how the game ended"),
}


class Location(NamedTuple):
    """A line and column, or a sheet and cell, with the text there and the range of it that is meant."""

    line: int | None = None
    column: int | None = None
    sheet: str | None = None
    cell: str | None = None
    excerpt: str = ""
    start: int = 0
    length: int = 0

    @property
    def meant(self) -> str:
        return self.excerpt[self.start : self.start + self.length]


class Passage(NamedTuple):
    """A stretch of `text` that begins at `start`, which is at `line` and `column` of its file."""

    text: str
    start: int = 0
    line: int = 1
    column: int = 1

    def moved_to(self, offset: int) -> "Passage":
        line_end = self.text.rfind("\n", self.start, offset)
        column = self.column + offset - self.start if line_end < 0 else offset - line_end
        return Passage(self.text, offset, self.line + self.text.count("\n", self.start, offset), column)

    def excerpt(self, length: int) -> "Passage":
        """The first characters as a passage that holds on to no more text than its own."""
        return Passage(self.text[self.start : self.start + length], 0, self.line, self.column)

    def locate(self, offset: int, length: int) -> Location:
        there = self.moved_to(offset)
        before = self.text[max(0, offset - EXCERPT_REACH) : offset].rpartition("\n")[2]
        after = self.text[offset : offset + EXCERPT_REACH].partition("\n")[0]
        if len(before) == EXCERPT_REACH:
            before = "... " + (before.partition(" ")[2] or before)
        shown = len(after)
        if shown == EXCERPT_REACH:
            after = after.rpartition(" ")[0] or after
            shown, after = len(after), after + " ..."
        return Location(
            there.line, there.column, excerpt=before + after, start=len(before), length=min(length, shown)
        )


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault. `position` is the one before an illegal move, and `hint` says what would have been right."""

    code: str
    message: str
    location: Location = field(default=Location())
    severity: Literal["error", "warning"] = "error"
    ply: int | None = None
    move: str | None = None
    hint: str = ""
    position: Position | None = field(default=None, repr=False)

    @property
    def line(self) -> int | None:
        return self.location.line

    @property
    def column(self) -> int | None:
        return self.location.column

    @property
    def cell(self) -> str | None:
        return self.location.cell

    def as_dict(self) -> dict[str, Any]:
        """What `abandekit validate --format json` prints for this."""
        fields = {
            "severity": self.severity,
            "code": self.code,
            "message": str(self.message),
            "ply": self.ply,
            "move": self.move,
        }
        if self.cell:
            fields |= {"sheet": self.location.sheet, "cell": self.cell}
        else:
            fields |= {"line": self.line, "column": self.column}
        return fields | {"hint": str(self.hint)} if self.hint else fields


def for_readers(problem: Problem) -> str:
    """What is wrong, in the current language. The details of a fault in a file's text exist only in English."""
    if isinstance(problem.message, Phrase) or current_language() == ENGLISH:
        return translated(problem.message)
    return Phrase(
        _KINDS.get(problem.code, _KINDS["syntax"]), text=problem.move or problem.location.meant or "…"
    )


def in_file_order(problems: Iterable[Problem]) -> list[Problem]:
    """The problems by line and column, or by row, column and ply. Those without a place come last."""

    def position(problem: Problem) -> tuple[float, int, str, float]:
        location = problem.location
        if location.cell:
            letters = location.cell.rstrip("0123456789")
            return int(location.cell[len(letters) :]), len(letters), letters, problem.ply or inf
        return location.line or inf, location.column or 0, "", 0

    return sorted(problems, key=position)
