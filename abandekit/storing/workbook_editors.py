"""Changes cells of .xlsx and .ods workbooks.

A workbook is a zip of XML files, which are called parts. These editors change the XML of the affected parts directly,
and copy all the other parts unchanged. Loading and saving the workbook with a library such as openpyxl would drop
whatever the library does not know, including drawings and the saved results of formulas.
"""

import io
import re
import zipfile
from bisect import bisect_left
from collections.abc import Container, Iterator
from copy import deepcopy
from datetime import date, datetime
from functools import cached_property
from typing import Any

from lxml import etree
from openpyxl.utils import coordinate_to_tuple, get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from abandekit.formats.spreadsheets import ods
from abandekit.formats.spreadsheets.cells import CellPosition, Worksheets
from abandekit.formats.spreadsheets.ods import OFFICE, TABLE, TEXT, Element, parse_part, part_bytes
from abandekit.formats.spreadsheets.xlsx import open_workbook, sheets_in
from abandekit.formats.spreadsheets.xlsx_writer import stored_text
from abandekit.formats.zips import unpacking, with_parts_replaced
from abandekit.notation.dates import days_of
from abandekit.storing.cell_editor import NewTexts, SpreadsheetEditor, WorksheetCells
from abandekit.storing.changes import OtherContent
from abandekit.support.wording import quoted

_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_KEEP_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
_WORKBOOK = "xl/workbook.xml"
# The .xlsx schema requires the calculation settings to come after these elements.
_BEFORE_SETTINGS = ("sheets", "functionGroups", "externalReferences", "definedNames")
_META = "meta.xml"
_GENERATOR = "{urn:oasis:names:tc:opendocument:xmlns:meta:1.0}generator"
_ADDRESS = "{http://www.w3.org/1999/xlink}href"


def _fits_a_number_cell(text: str) -> bool:
    """Return whether a cell can store the text as a number and still show the same text. 1.10 would be shown as 1.1."""
    return re.fullmatch(r"0|-?[1-9][0-9]{0,8}|-?(?:0|[1-9][0-9]{0,8})\.[0-9]{0,5}[1-9]", text) is not None


def _single_day(text: str) -> date | None:
    """Return the date if the text gives exactly a day, a month and a year. Return None for `2026-03` or for a time."""
    days = days_of(text)
    return days[0] if days and days[0] == days[1] and len(re.findall(r"\w+", text)) == 3 else None


class XlsxEditor(SpreadsheetEditor):
    """The `Editor` for Excel workbooks."""

    @cached_property
    def workbook(self) -> Any:
        return open_workbook(self.source.data)

    def read_worksheets(self) -> Worksheets:
        return sheets_in(self.workbook)

    def with_texts(self, texts: NewTexts, game_rows: set[tuple[str, int]]) -> bytes:
        parts = {}
        for name, worksheet in self.worksheets.items():
            if texts.get(name) or worksheet.sheet.formulas:
                path = self.workbook[name]._worksheet_path
                sheet = parse_part(self.source.data, path)
                _drop_results(sheet, kept_rows={row for other, row in game_rows if other == name})
                if texts.get(name):
                    _set_cells(sheet, texts[name], worksheet)
                parts[path] = part_bytes(sheet)
        if self.has_formulas:
            parts[_WORKBOOK] = _request_recalculation(parse_part(self.source.data, _WORKBOOK))
        return with_parts_replaced(self.source.data, parts)


def _request_recalculation(workbook: Element) -> bytes:
    """Return the workbook's main part with the setting that makes Excel recalculate every formula on opening."""
    settings = workbook.find(f"{_MAIN}calcPr")
    if settings is None:
        settings = workbook.makeelement(f"{_MAIN}calcPr")
        list(workbook.iterchildren(*(_MAIN + name for name in _BEFORE_SETTINGS)))[-1].addnext(settings)
    settings.set("fullCalcOnLoad", "1")
    return part_bytes(workbook)


def _drop_results(sheet: Element, kept_rows: Container[int]) -> None:
    """Remove the saved results of a worksheet's formulas, so that LibreOffice recalculates them.

    The results in `kept_rows` stay, because games are read from those rows.
    """
    rows = _NumberedElements(next(sheet.iterchildren(f"{_MAIN}sheetData")), "row")
    for number, row in zip(rows.numbers, rows.elements, strict=True):
        for cell in row if number not in kept_rows else ():
            if cell.find(f"{_MAIN}f") is not None:
                etree.strip_elements(cell, f"{_MAIN}v")


def _stored_number(text: str, worksheet: WorksheetCells, spot: CellPosition) -> str | None:
    """Return the number to store for the text, or None if the text must be stored as a string.

    A cell with a number stays a number, and a cell with a date stays a date, if the new text is of the same kind.
    A date is stored as a count of days.
    """
    old = worksheet.cells[spot].value if spot in worksheet.cells else None
    if isinstance(old, datetime) and (day := _single_day(text)):
        return str((day - worksheet.sheet.epoch).days)
    return text if type(old) in (int, float) and _fits_a_number_cell(text) else None


def _set_cells(sheet: Element, texts: dict[CellPosition, str], worksheet: WorksheetCells) -> None:
    """Write new texts into the XML of a worksheet. Each cell keeps its formatting."""
    (data,) = sheet.iterchildren(f"{_MAIN}sheetData")
    rows = _NumberedElements(data, "row")
    for (row_number, column), text in texts.items():
        row = rows.element(row_number, str(row_number))
        cell = _NumberedElements(row, "c").element(column + 1, f"{get_column_letter(column + 1)}{row_number}")
        del cell[:]
        cell.attrib.pop("t", "")
        if number := _stored_number(text, worksheet, (row_number, column)):
            etree.SubElement(cell, f"{_MAIN}v").text = number
        elif text:
            cell.set("t", "inlineStr")
            inline = etree.SubElement(cell, f"{_MAIN}is")
            etree.SubElement(inline, f"{_MAIN}t", _KEEP_SPACE).text = stored_text(text)
        # `spans` is an optional hint that says which columns the row uses, and it may now be wrong.
        row.attrib.pop("spans", "")
    for dimension in sheet.iterchildren(f"{_MAIN}dimension"):
        # Some programs read only the cells in this range, so it must include the new cells.
        used = CellRange(dimension.get("ref", "A1"))
        used.max_row = max(used.max_row, *(row for row, _ in texts))
        used.max_col = max(used.max_col, *(column + 1 for _, column in texts))
        dimension.set("ref", used.coord)


class _NumberedElements:
    """The row elements of a worksheet, or the cell elements of a row, with their numbers counted from 1.

    The XML leaves out empty rows and cells. An element gives its position in the attribute `r`, which is a row number
    such as `7` or a cell address such as `C7`. An element without `r` directly follows the previous element.
    """

    def __init__(self, parent: Element, name: str) -> None:
        self.parent = parent
        self.tag = f"{_MAIN}{name}"
        self.elements = list(parent.iterchildren(self.tag))
        self.numbers: list[int] = []
        for element in self.elements:
            reference = element.get("r", "")
            if reference[:1].isalpha():
                self.numbers.append(coordinate_to_tuple(reference)[1])
            elif reference:
                self.numbers.append(int(float(reference)))
            else:
                self.numbers.append(self.numbers[-1] + 1 if self.numbers else 1)

    def element(self, number: int, reference: str) -> Element:
        """Return the element with this number. If there is none, insert one with `reference` as its attribute `r`."""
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
    """The `Editor` for OpenDocument workbooks, which LibreOffice writes."""

    @cached_property
    def content(self) -> Element:
        return ods.open_content(self.source.data)

    def read_worksheets(self) -> Worksheets:
        return ods.sheets_in(self.content)

    def notes_and_links(self) -> list[OtherContent]:
        notes = ["".join(map(str, note.itertext())) for note in self.content.iter(f"{OFFICE}annotation")]
        links = [link.get(_ADDRESS, "") for link in self.content.iter(f"{TEXT}a")]
        return [OtherContent(text, f"the note or link {quoted(text)} in a cell") for text in notes + links]

    def with_texts(self, texts: NewTexts, game_rows: set[tuple[str, int]]) -> bytes:
        content = deepcopy(self.content)
        for table in ods.tables_in(content):
            new_texts = texts.get(table.get(f"{TABLE}name", ""), {})
            by_row: dict[int, list[int]] = {}
            for row, column in sorted(new_texts):
                by_row.setdefault(row - 1, []).append(column)
            for index, row_element in _isolate(ods.rows_in(table), list(by_row), ods.ROWS_REPEATED):
                cells = ods.cells_in(row_element)
                for column, cell in _isolate(cells, by_row[index], ods.COLUMNS_REPEATED):
                    _set_text(cell, new_texts[index + 1, column])
        parts = {ods.CONTENT: part_bytes(content)}
        if self.has_formulas and _META in zipfile.ZipFile(io.BytesIO(self.source.data)).namelist():
            with unpacking(ods.WHAT):
                meta = parse_part(self.source.data, _META)
            # LibreOffice recalculates a workbook on opening only if another program wrote the file.
            for generator in meta.iter(_GENERATOR):
                generator.text = "abandekit"
            parts[_META] = part_bytes(meta)
        return with_parts_replaced(self.source.data, parts)


def _isolate(elements: list[Element], wanted: list[int], repeated: str) -> Iterator[tuple[int, Element]]:
    """Yield each wanted index with an element that stands for that row or cell alone. `wanted` must be ascending.

    In an .ods file, one element can stand for a run of equal rows or cells. The attribute named by `repeated` gives
    the length of the run. A run that contains a wanted index is split, so that only one row or cell is edited:

        [A x5]    ->    [A x2] [A x1] [A x2]        for the index 2

    If an index is beyond the last element, empty rows or cells are appended.
    """
    rest = iter(elements)
    element, start = None, 0
    following = next(rest, None)
    for index in wanted:
        while True:
            if following is None:
                assert element is not None, "every worksheet has a row, and every row has a cell"
                following = _append_empty_run(element, index - start + 1, repeated)
            element, count = following, int(following.get(repeated, "1"))
            if index < start + count:
                break
            start, following = start + count, next(rest, None)
        if index > start:
            element = _split_run(element, index - start, repeated)
        following = _split_run(element, 1, repeated) if index + 1 < start + count else next(rest, None)
        start = index + 1
        yield index, element


def _split_run(run: Element, count: int, repeated: str) -> Element:
    """Shorten a run to `count` rows or cells. Insert a new run after it for the remainder, and return the new run."""
    rest = deepcopy(run)
    rest.set(repeated, str(int(run.get(repeated, "1")) - count))
    run.set(repeated, str(count))
    run.addnext(rest)
    return rest


def _append_empty_run(last: Element, count: int, repeated: str) -> Element:
    """Insert a run of `count` empty rows or cells after the element `last`, and return the run."""
    cell = last.makeelement(f"{TABLE}table-cell")
    run = cell
    if repeated == ods.ROWS_REPEATED:
        run = last.makeelement(f"{TABLE}table-row")
        run.append(cell)
    run.set(repeated, str(count))
    last.addnext(run)
    return run


def _set_text(cell: Element, text: str) -> None:
    """Write new text into a cell of an .ods file. The cell keeps its formatting, its note and its hyperlink.

    A cell with a number stays a number, and a cell with a date stays a date, if the new text is of the same kind.
    """
    kind, day = cell.get(f"{OFFICE}value-type"), _single_day(text)
    for name in list(cell.attrib):
        if str(name).endswith(("value", "value-type")):
            del cell.attrib[name]
    if kind == "float" and _fits_a_number_cell(text):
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
        _write_line(paragraph if link is None else etree.SubElement(paragraph, link.tag, link.attrib), line)


def _write_line(element: Element, line: str) -> None:
    """Write one line of text into an element. A tab, a leading space or a repeated space needs its own XML element."""
    first, *rest = re.split(r"(\t|(?<= ) |^ )", line)
    element.text = first
    for space, after in zip(rest[::2], rest[1::2], strict=True):
        etree.SubElement(element, f"{TEXT}tab" if space == "\t" else f"{TEXT}s").tail = after
