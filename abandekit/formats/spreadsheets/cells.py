"""Cells and worksheets in a form that is the same for every spreadsheet format.

Spreadsheet programs change what people type: the score `14:13` becomes a time of day, and the result `1-0` becomes
January 2000. `typed_value` recovers the original text where that is possible.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from string import ascii_uppercase
from typing import NamedTuple

from abandekit.notation.grammar import heading_name
from abandekit.notation.prose import is_name_of_a_cell, mentioned_fact
from abandekit.notation.results import parse_forfeit, parse_result
from abandekit.notation.tokens import DASHES
from abandekit.records.problem import Location, Passage

# Spreadsheets store a date as the number of days since this day, unless the file names another day.
USUAL_EPOCH = date(1899, 12, 30)
# The approximate number of bytes that a cell takes in a workbook's XML. Each copy of a repeated or merged cell counts
# this much towards the size limit.
CELL_SIZE = 60
_CLOCK = re.compile(r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?\s?([ap]m)?", re.IGNORECASE)
# Spreadsheets turn `1-0` into January 2000, and show it in one of these forms.
_JANUARY_2000 = re.compile(r"(?:jan|gen)\.?[- ]00|00-jan", re.IGNORECASE)


class UnrecoverableValue(NamedTuple):
    """The value of a cell whose content cannot be recovered, such as a cell that shows `#REF!`."""

    reason: str


# A cell's row and column.
CellPosition = tuple[int, int]


class CellArea(NamedTuple):
    """A rectangular range of cells."""

    rows: range
    columns: range

    def holds(self, spot: CellPosition) -> bool:
        return spot[0] in self.rows and spot[1] in self.columns


@dataclass(eq=False)
class Worksheet:
    """The properties of a worksheet, apart from the values of its cells.

    The format's reader fills in the properties while it yields the rows, so they are complete only after the last
    row.
    """

    name: str
    epoch: date = USUAL_EPOCH
    # The merged ranges, by the position of their top left cell, which has the value.
    merged: dict[CellPosition, CellArea] = field(default_factory=dict)
    formulas: dict[CellPosition, str] = field(default_factory=dict)
    # The ranges that are filled by an array formula.
    arrays: list[CellArea] = field(default_factory=list)
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    # The cells whose text is struck through.
    struck: set[CellPosition] = field(default_factory=set)


class Cell(NamedTuple):
    """A cell of a worksheet, with its value. Rows count from 1, and columns from 0.

    A cell such as `White: Club B` contains both a tag's name and its value. When it is read as a tag, `value` is
    `Club B` and `label` is the text before the value.
    """

    sheet: Worksheet
    row: int
    column: int
    value: object
    label: str = ""

    @property
    def text(self) -> str:
        """The value as text, without surrounding white space. A value that cannot be recovered gives ""."""
        value = self.value
        if isinstance(value, float) and value.is_integer():
            return str(int(value))
        if isinstance(value, datetime) and value.time() == time():
            return str(value.date())
        return "" if isinstance(value, UnrecoverableValue) else str(value).strip()

    @property
    def is_blank(self) -> bool:
        """Whether the cell is empty, or has only the dashes, dots or slashes with which people mark it as unused."""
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
    def spot(self) -> CellPosition:
        return self.row, self.column

    @property
    def name(self) -> str:
        """The cell's name for use in a message, such as `cell C4 of the worksheet Round 1`."""
        return f"cell {self.address} of the worksheet {self.sheet.name}"

    @property
    def heading(self) -> str | None:
        """The standard name of the heading in this cell, such as `White` for `Weiß`, or None if it is not a
        heading.
        """
        return heading_name(self.value) if isinstance(self.value, str) else None

    def emptied(self, row: int, column: int) -> "Cell":
        """Return an empty cell at the given position of the same worksheet."""
        return Cell(self.sheet, row, column, "")

    def mentioned_fact(self, may_be_name: bool = False) -> str | None:
        """Describe a move or a result in the cell's text, as in `the move c3`. Return None if there is neither.

        The readers call this before they skip a cell, so that no game is lost silently. It also finds the result in
        a whole row that ended up in one cell because it has the wrong delimiter. If `may_be_name` is true, text
        such as `A1` is taken for a player's name.
        """
        if not isinstance(self.value, str):
            return None
        parts = re.split(r"[;\t]|(?<![0-9]),|,(?![0-9])", self.text)
        for part in parts if len(parts) > 2 else ():
            if parse_result(part) or parse_forfeit(part):
                return f"the result {part.strip()}"
        if may_be_name and is_name_of_a_cell(self.text):
            return None
        return mentioned_fact(self.text, is_title=True, scores=False)

    def locate(self, offset: int = 0, length: int | None = None) -> Location:
        """Return the location of the cell, or of a part of its text."""
        inside = Passage(self.text).locate(offset, len(self.text) if length is None else length)
        return inside._replace(line=None, column=None, sheet=self.sheet.name, cell=self.address)


# The filled cells of a row, from left to right.
CellRow = list[Cell]
Worksheets = Iterable[tuple[Worksheet, Iterable[CellRow]]]


def is_filled(value: object) -> bool:
    return value is not None and (not isinstance(value, str) or bool(value.strip()))


def _as_time(value: object) -> tuple[int, int, int] | None:
    """Return the hours, minutes and seconds if the value is a time of day or a duration, and otherwise None."""
    # A time of 24 hours or more may arrive as a date just after the start of the 1900 or 1904 date system.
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


def typed_value(name: str, cell: Cell) -> str | UnrecoverableValue:
    """Return the text that was typed into a cell, undoing any conversion by the spreadsheet program.

    `name` is the tag that the cell contains, or `Moves`. For example, the time 14:13:00 in a Score cell gives
    `14:13`. If the text cannot be recovered, return a `UnrecoverableValue` with the reason.
    """
    value, clock = cell.value, _as_time(cell.value)
    if isinstance(value, UnrecoverableValue):
        return value
    if name in ("Score", "Result") and clock and not (clock[0] and clock[2]):
        first, second = clock[1:] if clock[2] else clock[:2]
        return f"{first}:{second}"
    if name == "Date" and re.fullmatch(r"[3-6][0-9]{4}", cell.text):
        # A date cell that has lost its date format shows the number of days since the epoch.
        return str(cell.sheet.epoch + timedelta(int(cell.text)))
    if name == "Result" and _JANUARY_2000.fullmatch(cell.text):
        return "1-0"
    is_never_a_date = name in ("Result", "Score", "Round", "White", "Black", "Moves")
    if is_never_a_date and isinstance(value, date | time | timedelta):
        return UnrecoverableValue(f"the spreadsheet has turned it into the date or time {cell.text}")
    return cell.text
