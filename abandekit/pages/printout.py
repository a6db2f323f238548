"""Titled tables on paper: as PDF, as a page to print from the browser, or as a workbook."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from abandekit.drawing.export import note_missing_fonts, typeset
from abandekit.drawing.markup import legible
from abandekit.drawing.themes import THEMES
from abandekit.pages.page import fill_template, template_text
from abandekit.tournament.crosstable import figure

Cell = str | float
# The widths of an A4 page's text, in points, upright and sideways.
_UPRIGHT, _SIDEWAYS = 504, 751
_LEAST_UPRIGHT_SIZE = 8
# Longer text than this is broken into lines.
_LONGEST_TEXT = 22


class Grid(NamedTuple):
    """A table. Its columns of `text` stand at the left, and those that are `strong` are bold."""

    heading: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    text: Sequence[int]
    strong: Sequence[int] = ()
    notes: Sequence[str] = ()
    begins_page: bool = False

    @property
    def width(self) -> float:
        """About how many ems it needs."""
        columns = enumerate(zip(self.columns, *self.rows, strict=True))
        lengths = [(index, max(len(_text(cell)) for cell in cells)) for index, cells in columns]
        return sum(0.55 * (min(n, _LONGEST_TEXT) if index in self.text else n) + 0.9 for index, n in lengths)


class Printout(NamedTuple):
    """`size` is that of the tables' type, in points, where there is room for it."""

    title: str
    subtitle: str
    # The event's date, place and arbiter.
    details: str
    grids: list[Grid]
    size: float = 10


def _text(cell: Cell) -> str:
    return legible(cell) if isinstance(cell, str) else figure(cell)


def _values(printout: Printout) -> dict[str, Any]:
    """The printout as plain text, with each table's type as large as its page allows."""
    grids = []
    for grid in printout.grids:
        is_sideways = _UPRIGHT / grid.width < _LEAST_UPRIGHT_SIZE
        texts = {
            "heading": _text(grid.heading),
            "columns": [*map(_text, grid.columns)],
            "rows": [[*map(_text, row)] for row in grid.rows],
            "notes": [*map(_text, grid.notes)],
        }
        size = min(printout.size, (_SIDEWAYS if is_sideways else _UPRIGHT) / grid.width)
        grids.append(grid._asdict() | texts | {"size": round(size, 1), "is_sideways": is_sideways})
    return {
        "title": _text(printout.title),
        "subtitle": _text(printout.subtitle),
        "details": _text(printout.details),
        "grids": grids,
    }


def printout_file(printout: Printout, format: str) -> bytes:
    """The bytes of a `pdf`, `html` or `xlsx` file."""
    if format == "html":
        return fill_template("printout.html", theme=THEMES["print"], **_values(printout)).encode()
    if format == "pdf":
        values = json.dumps(_values(printout), ensure_ascii=False)
        note_missing_fonts(values, "pdf")
        return typeset(template_text("printout.typ"), {"printout": values}, "pdf")[0]
    # Only a workbook pays for loading openpyxl.
    from abandekit.formats.spreadsheets.xlsx_writer import tables_workbook

    below = [printout.title, printout.subtitle, *filter(None, [printout.details])]
    return tables_workbook(
        [(own.heading, [own.columns, *own.rows], [*below, *own.notes]) for own in printout.grids]
    )
