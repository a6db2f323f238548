"""Changing cells of an XLSX workbook in its XML. Saving it with openpyxl would drop drawings and saved results."""

from bisect import bisect_left
from collections.abc import Container
from datetime import datetime
from functools import cached_property
from typing import Any

from lxml import etree
from openpyxl.utils import coordinate_to_tuple, get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from abandekit.formats.sheets.cell_editor import Grid, NewTexts, SheetEditor, day_in, is_number
from abandekit.formats.sheets.cells import Sheets, Spot
from abandekit.formats.sheets.xlsx import open_workbook, sheets_in
from abandekit.formats.sheets.xlsx_writer import stored_text
from abandekit.formats.sheets.xml_parts import Element, parse_part, part_bytes
from abandekit.formats.zips import with_parts_replaced

_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_KEEP_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
_WORKBOOK = "xl/workbook.xml"
# The schema has the settings for calculation follow these.
_BEFORE_SETTINGS = ("sheets", "functionGroups", "externalReferences", "definedNames")


class XlsxEditor(SheetEditor):
    @cached_property
    def workbook(self) -> Any:
        return open_workbook(self.source.data)

    def sheets(self) -> Sheets:
        return sheets_in(self.workbook)

    def with_texts(self, texts: NewTexts, rows_read: set[tuple[str, int]]) -> bytes:
        parts = {}
        for name, grid in self.grids.items():
            if texts.get(name) or grid.sheet.formulas:
                path = self.workbook[name]._worksheet_path
                sheet = parse_part(self.source.data, path)
                _drop_results(sheet, kept_rows={row for other, row in rows_read if other == name})
                if texts.get(name):
                    _set_cells(sheet, texts[name], grid)
                parts[path] = part_bytes(sheet)
        if self.has_formulas:
            parts[_WORKBOOK] = _to_be_calculated(parse_part(self.source.data, _WORKBOOK))
        return with_parts_replaced(self.source.data, parts)


def _to_be_calculated(workbook: Element) -> bytes:
    """The workbook's settings, with the one that makes Excel calculate every formula on opening."""
    settings = workbook.find(f"{_MAIN}calcPr")
    if settings is None:
        settings = workbook.makeelement(f"{_MAIN}calcPr")
        list(workbook.iterchildren(*(_MAIN + name for name in _BEFORE_SETTINGS)))[-1].addnext(settings)
    settings.set("fullCalcOnLoad", "1")
    return part_bytes(workbook)


def _drop_results(sheet: Element, kept_rows: Container[int]) -> None:
    """LibreOffice calculates only formulas without a saved result. Games need theirs in order to be read."""
    rows = _Numbered(next(sheet.iterchildren(f"{_MAIN}sheetData")), "row")
    for number, row in zip(rows.numbers, rows.elements, strict=True):
        for cell in row if number not in kept_rows else ():
            if cell.find(f"{_MAIN}f") is not None:
                etree.strip_elements(cell, f"{_MAIN}v")


def _as_number(text: str, grid: Grid, spot: Spot) -> str | None:
    """What a cell that holds a number or a date stores for the text, if that is one too."""
    old = grid.cells[spot].value if spot in grid.cells else None
    if isinstance(old, datetime) and (day := day_in(text)):
        return str((day - grid.sheet.epoch).days)
    return text if type(old) in (int, float) and is_number(text) else None


def _set_cells(sheet: Element, texts: dict[Spot, str], grid: Grid) -> None:
    (data,) = sheet.iterchildren(f"{_MAIN}sheetData")
    rows = _Numbered(data, "row")
    for (row_number, column), text in texts.items():
        row = rows.element(row_number, str(row_number))
        cell = _Numbered(row, "c").element(column + 1, f"{get_column_letter(column + 1)}{row_number}")
        del cell[:]
        cell.attrib.pop("t", "")
        if number := _as_number(text, grid, (row_number, column)):
            etree.SubElement(cell, f"{_MAIN}v").text = number
        elif text:
            cell.set("t", "inlineStr")
            inline = etree.SubElement(cell, f"{_MAIN}is")
            etree.SubElement(inline, f"{_MAIN}t", _KEEP_SPACE).text = stored_text(text)
        # An optional hint at the row's columns, which may now be wrong.
        row.attrib.pop("spans", "")
    for dimension in sheet.iterchildren(f"{_MAIN}dimension"):
        # Some readers go by this range of the cells in use.
        used = CellRange(dimension.get("ref", "A1"))
        used.max_row = max(used.max_row, *(row for row, _ in texts))
        used.max_col = max(used.max_col, *(column + 1 for _, column in texts))
        dimension.set("ref", used.coord)


class _Numbered:
    """The rows of a sheet or the cells of a row. Empty ones are left out, and one without `r` is the next."""

    def __init__(self, parent: Element, name: str) -> None:
        self.parent = parent
        self.tag = f"{_MAIN}{name}"
        self.elements = list(parent.iterchildren(self.tag))
        self.numbers: list[int] = []
        for element in self.elements:
            reference = element.get("r", "")
            if reference[:1].isalpha():
                self.numbers.append(coordinate_to_tuple(reference)[1])
            else:
                self.numbers.append(int(float(reference)) if reference else 1 + sum(self.numbers[-1:]))

    def element(self, number: int, reference: str) -> Element:
        """The element with this number, which is put in if it is missing."""
        index = bisect_left(self.numbers, number)
        if self.numbers[index : index + 1] != [number]:
            new = self.parent.makeelement(self.tag, {"r": reference})
            if index:
                self.elements[index - 1].addnext(new)
            else:
                self.parent.insert(0, new)
            self.numbers.insert(index, number)
            self.elements.insert(index, new)
        return self.elements[index]
