"""`Problem`, an error or a warning about a record, and `Location`, the place in the file that it points at.

The readers create problems for text that they cannot read. `abandekit.validation` adds problems for illegal
moves and wrong results. docs/problems.md lists all the codes.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import inf
from typing import Any, Literal, NamedTuple

from abandekit.rules.position import Position
from abandekit.support.languages import ENGLISH, current_language
from abandekit.support.wording import Phrase, marked, translated

# An excerpt shows at most this many characters on each side of the problem.
_EXCERPT_REACH = 48
# The readers report about this many errors for one game, and about as many warnings.
MAX_READING_PROBLEMS = 10
# The readers' messages exist only in English. Pages in other languages show the summary for the problem's code.
_SUMMARIES = {
    "syntax": marked("the record cannot be read at {text:quoted}"),
    "bad-tag": marked("the tag {text:quoted} has an invalid value"),
    "move-number": marked("the move number {text:quoted} is not the expected number"),
    "ignored-text": marked("the text {text:quoted} is not part of the game"),
    "moves-in-comment": marked("a comment seems to contain moves of the game"),
    "no-initiative": marked("Black's first move may be missing"),
    "unknown-termination": marked("it is not clear how the game ended"),
}


class Location(NamedTuple):
    """A place in a file: a `line` and `column` in a text file, or a `sheet` and `cell` in a spreadsheet.

    Lines and columns count from 1. `excerpt` is the text around the place. The part of the excerpt that a
    message underlines begins at the index `start`, and is `length` characters long.
    """

    line: int | None = None
    column: int | None = None
    sheet: str | None = None
    cell: str | None = None
    excerpt: str = ""
    start: int = 0
    length: int = 0

    @property
    def underlined(self) -> str:
        return self.excerpt[self.start : self.start + self.length]


class Passage(NamedTuple):
    """A text with a current offset, which keeps track of line and column numbers while a reader moves through it.

    The character `text[start]` is at `line` and `column` of the file.
    """

    text: str
    start: int = 0
    line: int = 1
    column: int = 1

    def moved_to(self, offset: int) -> "Passage":
        """Return the same text with `start` moved forwards to `offset`."""
        line_end = self.text.rfind("\n", self.start, offset)
        column = self.column + offset - self.start if line_end < 0 else offset - line_end
        return Passage(self.text, offset, self.line + self.text.count("\n", self.start, offset), column)

    def excerpt(self, length: int) -> "Passage":
        """Return a passage with only the next `length` characters, so that the rest of the text can be freed."""
        return Passage(self.text[self.start : self.start + length], 0, self.line, self.column)

    def locate(self, offset: int, length: int) -> Location:
        """Return the Location of `length` characters at `offset`, with an excerpt of the line around them."""
        there = self.moved_to(offset)
        before = self.text[max(0, offset - _EXCERPT_REACH) : offset].rpartition("\n")[2]
        after = self.text[offset : offset + _EXCERPT_REACH].partition("\n")[0]
        if len(before) == _EXCERPT_REACH:
            before = "... " + (before.partition(" ")[2] or before)
        shown = len(after)
        if shown == _EXCERPT_REACH:
            after = after.rpartition(" ")[0] or after
            shown, after = len(after), after + " ..."
        return Location(
            there.line, there.column, excerpt=before + after, start=len(before), length=min(length, shown)
        )


@dataclass(frozen=True, slots=True)
class Problem:
    """An error or a warning about a record. `validate` returns problems in `Report.problems`.

    Attributes:
        code: The kind of problem, such as `not-touching` or `syntax`. docs/problems.md lists the codes.
        message: What is wrong, in words.
        location: Where the problem is in the file. `line`, `column` and `cell` are taken from it.
        severity: `error` or `warning`. A record that has only warnings is valid.
        ply: The number of the ply concerned, counted from 1, or None.
        move: The text of the illegal or unreadable move, or None.
        hint: Help with correcting the problem, such as the nearest legal moves. It may be empty.
        position: The position before an illegal move, or None.

    >>> import abandekit
    >>> (record,) = abandekit.parse("d4 1. g1")
    >>> (problem,) = abandekit.validate(record).problems
    >>> problem.code, problem.ply, problem.move, problem.line, problem.column
    ('not-touching', 2, 'g1', 1, 7)
    """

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
        """Return the problem as `abandekit validate --format json` prints it."""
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


def translated_message(problem: Problem) -> str:
    """Return a problem's message in the current language, for a published page or a printout.

    The messages about unreadable text are not translated. In other languages than English, a shorter
    translated summary is returned in their place.
    """
    if isinstance(problem.message, Phrase) or current_language() == ENGLISH:
        return translated(problem.message)
    summary = _SUMMARIES.get(problem.code, _SUMMARIES["syntax"])
    return Phrase(summary, text=problem.move or problem.location.underlined or "…")


def in_file_order(problems: Iterable[Problem]) -> list[Problem]:
    """Sort problems by line and column or, in a spreadsheet, by row, column and ply. Unlocated problems go last."""

    def sort_key(problem: Problem) -> tuple[float, int, str, float]:
        location = problem.location
        if location.cell:
            letters = location.cell.rstrip("0123456789")
            return int(location.cell[len(letters) :]), len(letters), letters, problem.ply or inf
        return location.line or inf, location.column or 0, "", 0

    return sorted(problems, key=sort_key)
