"""Changing cells of .xlsx and .ods workbooks in their XML. Saving with a library would drop drawings and more."""

import io
import re
import zipfile
from bisect import bisect_left
from collections.abc import Container, Iterator
from copy import deepcopy
from datetime import datetime
from functools import cached_property
from typing import Any

from lxml import etree
from openpyxl.utils import coordinate_to_tuple, get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from abandekit.formats.spreadsheets import ods
from abandekit.formats.spreadsheets.cells import Spot, Worksheets
from abandekit.formats.spreadsheets.ods import OFFICE, TABLE, TEXT, Element, parse_part, part_bytes
from abandekit.formats.spreadsheets.xlsx import open_workbook, sheets_in
from abandekit.formats.spreadsheets.xlsx_writer import stored_text
from abandekit.formats.zips import unpacking, with_parts_replaced
from abandekit.storing.cell_editor import Grid, NewTexts, SpreadsheetEditor, day_in, is_number
from abandekit.storing.changes import Matter
from abandekit.support.wording import quoted

_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_KEEP_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
_WORKBOOK = "xl/workbook.xml"
# The schema has the settings for calculation follow these.
_BEFORE_SETTINGS = ("sheets", "functionGroups", "externalReferences", "definedNames")
_META = "meta.xml"
_GENERATOR = "{urn:oasis:names:tc:opendocument:xmlns:meta:1.0}generator"
_ADDRESS = "{http://www.w3.org/1999/xlink}href"


class XlsxEditor(SpreadsheetEditor):
    @cached_property
    def workbook(self) -> Any:
        return open_workbook(self.source.data)

    def sheets(self) -> Worksheets:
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
    """Take the saved results from formulas, so that LibreOffice calculates them. Those that games read stay."""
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


class OdsEditor(SpreadsheetEditor):
    @cached_property
    def content(self) -> Element:
        return ods.open_content(self.source.data)

    def sheets(self) -> Worksheets:
        return ods.sheets_in(self.content)

    def attachments(self) -> list[Matter]:
        notes = ["".join(map(str, note.itertext())) for note in self.content.iter(f"{OFFICE}annotation")]
        links = [link.get(_ADDRESS, "") for link in self.content.iter(f"{TEXT}a")]
        return [Matter(text, f"a cell's note or link, {quoted(text)}") for text in notes + links]

    def with_texts(self, texts: NewTexts, rows_read: set[tuple[str, int]]) -> bytes:
        content = deepcopy(self.content)
        for table in ods.tables_in(content):
            own = texts.get(table.get(f"{TABLE}name", ""), {})
            by_row: dict[int, list[int]] = {}
            for row, column in sorted(own):
                by_row.setdefault(row - 1, []).append(column)
            for index, row_element in _singled_out(ods.rows_in(table), list(by_row), ods.ROWS_REPEATED):
                for column, cell in _singled_out(
                    ods.cells_in(row_element), by_row[index], ods.COLUMNS_REPEATED
                ):
                    _set_text(cell, own[index + 1, column])
        parts = {ods.CONTENT: part_bytes(content)}
        if self.has_formulas and _META in zipfile.ZipFile(io.BytesIO(self.source.data)).namelist():
            with unpacking(ods.WHAT):
                meta = parse_part(self.source.data, _META)
            # LibreOffice calculates a workbook on opening unless it wrote the file itself.
            for generator in meta.iter(_GENERATOR):
                generator.text = "abandekit"
            parts[_META] = part_bytes(meta)
        return with_parts_replaced(self.source.data, parts)


def _singled_out(elements: list[Element], wanted: list[int], repeated: str) -> Iterator[tuple[int, Element]]:
    """The rows or cells at the `wanted` indexes, which rise. One element can stand for a run, which is split."""
    rest = iter(elements)
    element, start = None, 0
    following = next(rest, None)
    for index in wanted:
        while True:
            if following is None:
                assert element is not None, "a sheet has a row, and a row has a cell"
                following = _empty_run_after(element, index - start + 1, repeated)
            element, count = following, int(following.get(repeated, "1"))
            if index < start + count:
                break
            start, following = start + count, next(rest, None)
        if index > start:
            element = _split(element, index - start, repeated)
        following = _split(element, 1, repeated) if index + 1 < start + count else next(rest, None)
        start = index + 1
        yield index, element


def _split(run: Element, count: int, repeated: str) -> Element:
    """Leave `count` repeats to the element, and return a new one after it for the others."""
    others = deepcopy(run)
    others.set(repeated, str(int(run.get(repeated, "1")) - count))
    run.set(repeated, str(count))
    run.addnext(others)
    return others


def _empty_run_after(last: Element, count: int, repeated: str) -> Element:
    cell = last.makeelement(f"{TABLE}table-cell")
    run = cell
    if repeated == ods.ROWS_REPEATED:
        run = last.makeelement(f"{TABLE}table-row")
        run.append(cell)
    run.set(repeated, str(count))
    last.addnext(run)
    return run


def _set_text(cell: Element, text: str) -> None:
    kind, day = cell.get(f"{OFFICE}value-type"), day_in(text)
    for name in list(cell.attrib):
        if str(name).endswith(("value", "value-type")):
            del cell.attrib[name]
    if kind == "float" and is_number(text):
        cell.attrib.update({f"{OFFICE}value-type": kind, f"{OFFICE}value": text})
    elif kind == "date" and day:
        cell.attrib.update({f"{OFFICE}value-type": kind, f"{OFFICE}date-value": str(day)})
    elif text:
        cell.set(f"{OFFICE}value-type", "string")
    link = cell.find(f"{TEXT}p//{TEXT}a")
    for paragraph in cell.findall(f"{TEXT}p"):
        cell.remove(paragraph)
    for line in text.split("\n") if text else ():
        paragraph = etree.SubElement(cell, f"{TEXT}p")
        _fill(paragraph if link is None else etree.SubElement(paragraph, link.tag, link.attrib), line)


def _fill(element: Element, line: str) -> None:
    """Put a line of text into an element. Tabs, and spaces after the first, are elements of their own."""
    first, *others = re.split(r"(\t|(?<= ) |^ )", line)
    element.text = first
    for space, after in zip(others[::2], others[1::2], strict=True):
        etree.SubElement(element, f"{TEXT}tab" if space == "\t" else f"{TEXT}s").tail = after
