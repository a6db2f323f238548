"""Cells, and getting back what was typed before the spreadsheet made something else of it."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import partial
from string import ascii_uppercase
from typing import NamedTuple

from abandekit import limits
from abandekit.formats.agn.faults import MOST_OF_A_KIND
from abandekit.formats.agn.reader import read_moves
from abandekit.formats.source import Defaults
from abandekit.formats.tags import heading_name
from abandekit.notation.grammar import tokenize
from abandekit.problem import Location, Passage, Problem
from abandekit.record import Origin, Record, Target

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_CLOCK = re.compile(r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?\s?([ap]m)?", re.IGNORECASE)
# How spreadsheets show January 2000, which is what they make of 1-0.
_JANUARY_2000 = re.compile(r"(?:jan|gen)\.?[- ]00|00-jan", re.IGNORECASE)


class Lost(NamedTuple):
    """The value of a cell whose content is not in the file."""

    reason: str


class Cell(NamedTuple):
    sheet: str
    row: int
    column: int
    value: object

    @property
    def text(self) -> str:
        value = self.value
        if isinstance(value, float) and value.is_integer():
            return str(int(value))
        if isinstance(value, datetime) and value.time() == time():
            return str(value.date())
        return "" if isinstance(value, Lost) else str(value).strip()

    @property
    def is_blank(self) -> bool:
        """People strike through a cell that they leave empty."""
        return isinstance(self.value, str) and not self.text.strip("-‐‑‒–—―−.…/ ")

    @property
    def column_name(self) -> str:
        name, rest = "", self.column + 1
        while rest:
            rest, letter = divmod(rest - 1, 26)
            name = ascii_uppercase[letter] + name
        return name

    @property
    def heading(self) -> str | None:
        return heading_name(self.value) if isinstance(self.value, str) else None

    def locate(self, offset: int = 0, length: int | None = None) -> Location:
        inside = Passage(self.text).locate(offset, len(self.text) if length is None else length)
        return inside._replace(line=None, column=None, sheet=self.sheet, cell=f"{self.column_name}{self.row}")


# The filled cells of a row, from left to right.
Row = list[Cell]


def filled_cells(sheet: str, number: int, values: list[object]) -> Row:
    return [
        Cell(sheet, number, column, value)
        for column, value in enumerate(values)
        if value is not None and (not isinstance(value, str) or value.strip())
    ]


def _clock(value: object) -> tuple[int, int, int] | None:
    """Hours, minutes and seconds, if the value is a time of day or a span of time."""
    if isinstance(value, datetime) and value < datetime(1900, 1, 3):
        value = value - datetime(1899, 12, 31)
    if isinstance(value, time):
        value = datetime.combine(date.min, value) - datetime.min
    if isinstance(value, timedelta) and value >= timedelta():
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return *divmod(minutes, 60), seconds
    if isinstance(value, str) and (match := _CLOCK.fullmatch(value.strip())):
        hours = int(match[1]) % 12 + 12 * (match[4].lower() == "pm") if match[4] else int(match[1])
        return hours, int(match[2]), int(match[3] or 0)
    return None


def _typed_value(name: str, cell: Cell) -> str | Lost:
    value, clock = cell.value, _clock(cell.value)
    if isinstance(value, Lost):
        return value
    if name in ("Score", "Result") and clock and not (clock[0] and clock[2]):
        first, second = clock[1:] if clock[2] else clock[:2]
        return f"{first}:{second}"
    if name == "Date" and re.fullmatch(r"[3-6][0-9]{4}", cell.text):
        # A date that has lost its format is a count of days.
        return str(date(1899, 12, 30) + timedelta(int(cell.text)))
    if name == "Result" and _JANUARY_2000.fullmatch(cell.text):
        return "1-0"
    if name in ("Result", "Score", "Round", "White", "Black", "Moves") and isinstance(
        value, date | time | timedelta
    ):
        return Lost(f"the spreadsheet has turned it into {cell.text}")
    return cell.text


@dataclass
class GameCells:
    """The cells of one game, gathered into a record whose problems name cells."""

    first: Cell
    tags: list[tuple[str, Cell]] = field(default_factory=list)
    # Each piece of move text, with the cell that it stands for.
    moves: list[tuple[str, Cell]] = field(default_factory=list)

    def record(self, defaults: Defaults) -> Record:
        limits.GAME.check(sum(len(cell.text) + 1 for _, cell in self.tags + self.moves))
        problems: list[Problem] = []
        pairs = [(name, self._recovered(name, cell, problems)) for name, cell in self.tags]
        for index, (name, cell) in enumerate(self.tags):
            if (
                name == "Result"
                and next((token.type for token in tokenize(pairs[index][1])), "") == "VERDICT"
            ):
                # A result in words says more than the tag can hold, so the grammar reads it.
                pairs[index] = name, ""
                self.moves.append((cell.text, cell))
        text, starts = "", []
        for piece, cell in self.moves:
            starts.append(len(text))
            # A cell that is lost still takes its place among the moves.
            text += (piece if self._recovered("Moves", cell, problems) or not cell.value else "?") + "\n"
        record = read_moves(text, [pair for pair in pairs if pair[1]], partial(self._at, starts), defaults)
        lost = {problem.cell for problem in problems}
        record.problems = (*problems[:MOST_OF_A_KIND], *(p for p in record.problems if p.cell not in lost))
        record.origin = Origin(partial(self._find, record.origin))
        return record

    def _recovered(self, name: str, cell: Cell, problems: list[Problem]) -> str:
        value = _typed_value(name, cell)
        if isinstance(value, str):
            return value
        code, what = ("syntax", "move") if name == "Moves" else ("bad-tag", name)
        hint = "format the cell as text and type it again"
        problems.append(
            Problem(code, f"the {what} cannot be recovered: {value.reason}", cell.locate(), hint=hint)
        )
        return ""

    def _at(self, starts: list[int], offset: int, length: int) -> Location:
        if not starts:
            return self.first.locate()
        index = bisect_right(starts, offset) - 1
        piece, cell = self.moves[index]
        return (
            cell.locate(min(offset - starts[index], len(piece)), length)
            if piece == cell.text
            else cell.locate()
        )

    def _find(self, in_moves: Origin, target: Target) -> Location:
        if target is None:
            return self.first.locate()
        cell = next((cell for name, cell in self.tags if name == target), None)
        return cell.locate() if cell else in_moves.locate(target)
