"""Lays out tables for printing, such as pairings or standings: as a PDF file, an HTML page or a workbook."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from abandekit.drawing.export import note_missing_fonts, typeset
from abandekit.drawing.markup import xml_safe
from abandekit.drawing.themes import THEMES
from abandekit.pages.page import fill_template, template_text
from abandekit.tournament.crosstable import figure

CellValue = str | float
# The width of an A4 page between its margins, in points.
_PORTRAIT_WIDTH, _LANDSCAPE_WIDTH = 504, 751
# A table that would need a smaller font than this on a portrait page gets a landscape page.
_SMALLEST_PORTRAIT_FONT = 8
# Longer text is wrapped, so it does not make its column any wider.
_MOST_CHARACTERS_IN_A_LINE = 22
# The average width of a character and the padding of a cell, in ems.
_CHARACTER_WIDTH, _CELL_PADDING = 0.55, 0.9


class PrintedTable(NamedTuple):
    """One table of a printout.

    Attributes:
        columns: The headings of the columns.
        text: The indexes of the columns that contain text instead of numbers. They are aligned to the left.
        strong: The indexes of the columns that are printed in bold.
        notes: Lines that are printed below the table, such as a legend.
        begins_page: Whether the table starts a new page, on which the printout's title is repeated.
    """

    heading: str
    columns: Sequence[str]
    rows: Sequence[Sequence[CellValue]]
    text: Sequence[int]
    strong: Sequence[int] = ()
    notes: Sequence[str] = ()
    begins_page: bool = False

    @property
    def width(self) -> float:
        """The estimated width of the table in ems. Multiply it by the font size to get points."""
        lengths = []
        for index, cells in enumerate(zip(self.columns, *self.rows, strict=True)):
            longest = max(len(_text(cell)) for cell in cells)
            lengths.append(min(longest, _MOST_CHARACTERS_IN_A_LINE) if index in self.text else longest)
        return sum(_CHARACTER_WIDTH * length + _CELL_PADDING for length in lengths)


class Printout(NamedTuple):
    """A document that consists of a title and some tables."""

    title: str
    subtitle: str
    # A line with the event's date, place and arbiter.
    details: str
    grids: list[PrintedTable]
    # The font size of the tables, in points. A table that is too wide for the page gets a smaller font.
    size: float = 10


def _text(cell: CellValue) -> str:
    return xml_safe(cell) if isinstance(cell, str) else figure(cell)


def _template_values(printout: Printout) -> dict[str, Any]:
    """Return the values for the HTML and Typst templates: the cells as text, and each table's font size and page."""
    grids = []
    for grid in printout.grids:
        is_landscape = _PORTRAIT_WIDTH / grid.width < _SMALLEST_PORTRAIT_FONT
        texts = {
            "heading": _text(grid.heading),
            "columns": [*map(_text, grid.columns)],
            "rows": [[*map(_text, row)] for row in grid.rows],
            "notes": [*map(_text, grid.notes)],
        }
        size = min(printout.size, (_LANDSCAPE_WIDTH if is_landscape else _PORTRAIT_WIDTH) / grid.width)
        grids.append(grid._asdict() | texts | {"size": round(size, 1), "is_landscape": is_landscape})
    title, subtitle, details = map(_text, (printout.title, printout.subtitle, printout.details))
    return {"title": title, "subtitle": subtitle, "details": details, "grids": grids}


def printout_file(printout: Printout, format: str) -> bytes:
    """Return a printout as the content of a `pdf`, `html` or `xlsx` file."""
    if format == "html":
        return fill_template("printout.html", theme=THEMES["print"], **_template_values(printout)).encode()
    if format == "pdf":
        values = json.dumps(_template_values(printout), ensure_ascii=False)
        note_missing_fonts(values, "pdf")
        return typeset(template_text("printout.typ"), {"printout": values}, "pdf")[0]
    # Imported here, so that the other formats do not load openpyxl.
    from abandekit.formats.spreadsheets.xlsx_writer import tables_workbook

    footer = [printout.title, printout.subtitle, *filter(None, [printout.details])]
    tables = [(grid.heading, [grid.columns, *grid.rows], [*footer, *grid.notes]) for grid in printout.grids]
    return tables_workbook(tables)
