"""Cells, and getting back what was typed before the spreadsheet made something else of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from string import ascii_uppercase
from typing import NamedTuple

from abandekit.notation.grammar import heading_name
from abandekit.notation.prose import hidden_fact, is_name_of_a_cell
from abandekit.notation.results import parse_forfeit, parse_result
from abandekit.notation.tokens import DASHES
from abandekit.records.problem import Location, Passage
from abandekit.support.wording import Message

# The day from which a spreadsheet counts its dates, unless it says otherwise.
USUAL_EPOCH = date(1899, 12, 30)
# What a cell would take up in its file if it were written out, and not repeated or merged.
CELL_SIZE = 60
_CLOCK = re.compile(r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?\s?([ap]m)?", re.IGNORECASE)
# How spreadsheets show January 2000, which is what they make of 1-0.
_JANUARY_2000 = re.compile(r"(?:jan|gen)\.?[- ]00|00-jan", re.IGNORECASE)


class Lost(NamedTuple):
    """The value of a cell whose content is not in the file."""

    reason: str


# A cell's row and column.
Spot = tuple[int, int]


class Area(NamedTuple):
    """A block of cells."""

    rows: range
    columns: range

    def holds(self, spot: Spot) -> bool:
        return spot[0] in self.rows and spot[1] in self.columns


@dataclass(eq=False)
class Worksheet:
    """What a sheet has besides its cells' values. Its reader fills that in as it goes through the rows."""

    name: str
    epoch: date = USUAL_EPOCH
    # By the first cell, which holds the value.
    merged: dict[Spot, Area] = field(default_factory=dict)
    formulas: dict[Spot, str] = field(default_factory=dict)
    # The blocks that one formula fills.
    arrays: list[Area] = field(default_factory=list)
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    # The cells whose font is struck through.
    struck: set[Spot] = field(default_factory=set)


class Cell(NamedTuple):
    """A cell with its value. Rows count from 1, columns from 0. A `label` precedes the value in `White: Club B`."""

    sheet: Worksheet
    row: int
    column: int
    value: object
    label: str = ""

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
        """Whether the cell is empty, or struck through as people do with one that they leave empty."""
        return isinstance(self.value, str) and not self.text.strip(f"{DASHES}.…/ ")

    @property
    def column_name(self) -> str:
        name, rest = "", self.column + 1
        while rest:
            rest, letter = divmod(rest - 1, 26)
            name = ascii_uppercase[letter] + name
        return name

    @property
    def address(self) -> str:
        return f"{self.column_name}{self.row}"

    @property
    def spot(self) -> Spot:
        return self.row, self.column

    @property
    def name(self) -> str:
        """What a message calls it."""
        return f"cell {self.address} of the sheet {self.sheet.name}"

    @property
    def heading(self) -> str | None:
        return heading_name(self.value) if isinstance(self.value, str) else None

    def emptied(self, row: int, column: int) -> "Cell":
        """An empty cell of the same sheet."""
        return Cell(self.sheet, row, column, "")

    def hidden_fact(self, may_be_name: bool = False) -> str | None:
        """The move or result that the cell holds, also as part of a row typed with another delimiter."""
        if not isinstance(self.value, str):
            return None
        pieces = re.split(r"[;\t]|(?<![0-9]),|,(?![0-9])", self.text)
        for piece in pieces if len(pieces) > 2 else ():
            if parse_result(piece) or parse_forfeit(piece):
                return Message("the result {result}", result=piece.strip())
        if may_be_name and is_name_of_a_cell(self.text):
            return None
        return hidden_fact(self.text, is_title=True, scores=False)

    def locate(self, offset: int = 0, length: int | None = None) -> Location:
        inside = Passage(self.text).locate(offset, len(self.text) if length is None else length)
        return inside._replace(line=None, column=None, sheet=self.sheet.name, cell=self.address)


# The filled cells of a row, from left to right.
Row = list[Cell]
Worksheets = Iterable[tuple[Worksheet, Iterable[Row]]]


def is_filled(value: object) -> bool:
    return value is not None and (not isinstance(value, str) or bool(value.strip()))


def _clock(value: object) -> tuple[int, int, int] | None:
    """Hours, minutes and seconds, if the value is a time of day or a span of time."""
    if isinstance(value, datetime) and value < datetime(1900, 1, 3):
        value = value - datetime(1899, 12, 31)
    if isinstance(value, datetime) and datetime(1904, 1, 1) <= value < datetime(1904, 1, 3):
        value = value - datetime(1904, 1, 1)
    if isinstance(value, time):
        value = datetime.combine(date.min, value) - datetime.min
    if isinstance(value, timedelta) and value >= timedelta():
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return *divmod(minutes, 60), seconds
    if isinstance(value, str) and (match := _CLOCK.fullmatch(value.strip())):
        hours = int(match[1])
        if match[4]:
            hours = hours % 12 + (12 if match[4].lower() == "pm" else 0)
        return hours, int(match[2]), int(match[3] or 0)
    return None


def typed_value(name: str, cell: Cell) -> str | Lost:
    """What was typed into the cell of this tag, or of `Moves`."""
    value, clock = cell.value, _clock(cell.value)
    if isinstance(value, Lost):
        return value
    if name in ("Score", "Result") and clock and not (clock[0] and clock[2]):
        first, second = clock[1:] if clock[2] else clock[:2]
        return f"{first}:{second}"
    if name == "Date" and re.fullmatch(r"[3-6][0-9]{4}", cell.text):
        # A date that has lost its format is a count of days.
        return str(cell.sheet.epoch + timedelta(int(cell.text)))
    if name == "Result" and _JANUARY_2000.fullmatch(cell.text):
        return "1-0"
    is_never_a_date = name in ("Result", "Score", "Round", "White", "Black", "Moves")
    if is_never_a_date and isinstance(value, date | time | timedelta):
        return Lost(Message("the spreadsheet has turned it into {text}", text=cell.text))
    return cell.text
