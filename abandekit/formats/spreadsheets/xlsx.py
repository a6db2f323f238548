"""Reading Excel workbooks (.xlsx) with openpyxl."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import IO, Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.worksheet.cell_range import CellRange

from abandekit.formats.source import Batch, ReadItem, Source
from abandekit.formats.spreadsheets.cells import (
    Cell,
    CellArea,
    CellRow,
    UnrecoverableValue,
    Worksheet,
    Worksheets,
    is_filled,
)
from abandekit.formats.spreadsheets.layouts import read_workbook
from abandekit.formats.zips import unpacked_each, unpacked_size, unpacking
from abandekit.support import limits
from abandekit.support.errors import ReadError

_WHAT = ".xlsx workbook"
# A workbook escapes the characters that XML does not allow. For example, _x000D_ is a carriage return.
_ESCAPE = re.compile(r"_x(?![dD][89a-fA-F])([0-9a-fA-F]{4})_")
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([$\w]+:[$\w]+)""")


def open_workbook(data: bytes) -> Any:
    """Return a read-only openpyxl workbook. Raise ReadError if the file is damaged, too large or of another kind."""
    with unpacking(_WHAT):
        limits.WORKBOOK.check(unpacked_size(data))
        archive = zipfile.ZipFile(io.BytesIO(data))
        if "xl/workbook.bin" in archive.namelist():
            raise ReadError("a binary .xlsb workbook cannot be read; save it as an Excel Workbook (.xlsx)")
        if b"purl.oclc.org/ooxml" in archive.read("_rels/.rels"):
            raise ReadError("a Strict Open XML workbook cannot be read; save it as an Excel Workbook (.xlsx)")
        return openpyxl.load_workbook(io.BytesIO(data), read_only=True)


def _parser(worksheet: Any, stream: IO[bytes], results: bool) -> Any:
    """Return openpyxl's internal parser for a worksheet, which yields only the cells that are in the file.

    The public iterators also visit every empty cell in between, which can be billions. If `results` is true, the
    parser gives the saved result of each formula instead of the formula.
    """
    book = worksheet.parent
    formats = {"date_formats": book._date_formats, "timedelta_formats": book._timedelta_formats}
    return WorkSheetParser(stream, worksheet._shared_strings, results, book.epoch, **formats)


def _area(reference: str) -> CellArea:
    cells = CellRange(reference)
    return CellArea(range(cells.min_row, cells.max_row + 1), range(cells.min_col - 1, cells.max_col))


def _value(cell: Any) -> object:
    """Return a cell's value, using its number format to get closer to what was typed.

    A number that is formatted as `1.10` keeps its last zero. The date that Excel makes of `1-0` becomes `Jan-00`,
    from which `typed_value` recovers the result.
    """
    if cell.data_type == "e":
        return UnrecoverableValue(f"the cell shows {cell.value}")
    if isinstance(cell.value, str):
        return re.sub(r"\r\n?", "\n", _ESCAPE.sub(lambda code: chr(int(code[1], 16)), cell.value))
    if cell.value == datetime(2000, 1, 1) and "d" not in cell.number_format.lower():
        return "Jan-00"
    if isinstance(cell.value, float) and re.fullmatch(r"0\.0+", cell.number_format):
        return f"{cell.value:.{len(cell.number_format) - 2}f}"
    return cell.value


def _rows(worksheet: Any, sheet: Worksheet) -> Iterator[CellRow]:
    """Yield the rows that have values, and fill in the properties of `sheet`. A formula gives its saved result."""
    with worksheet._get_source() as stream:
        xml = stream.read()
    # The XML lists the merged ranges after the rows, but they are needed while the rows are read, so search for them
    # first.
    areas = (_area(reference.decode()) for reference in _MERGED.findall(xml))
    sheet.merged.update({(area.rows.start, area.columns.start): area for area in areas})
    parser = _parser(worksheet, io.BytesIO(xml), results=False)
    # A second parser supplies the results of formulas. It advances only when a row has a formula.
    results = enumerate(_parser(worksheet, io.BytesIO(xml), results=True).parse())
    book = worksheet.parent
    fonts = {number for number, font in enumerate(book._fonts) if font.strike}
    struck = {number for number, style in enumerate(book._cell_styles) if style.fontId in fonts}
    for index, (_, cells) in enumerate(parser.parse()):
        saved = cells
        if any(cell["data_type"] == "f" for cell in cells):
            saved = next(row for at, (_, row) in results if at == index)
        row = []
        for cell, result in zip(cells, saved, strict=True):
            value = None if result["value"] is None else _value(ReadOnlyCell(worksheet, **result))
            if cell["data_type"] == "f":
                _remember_formula(sheet, cell)
                if value is None and result["data_type"] == "n":
                    value = UnrecoverableValue("it is a formula with no saved result")
            if is_filled(value):
                row.append(Cell(sheet, cell["row"], cell["column"] - 1, value))
                if cell["style_id"] in struck:
                    sheet.struck.add(row[-1].spot)
        if row:
            yield row
    for number, attributes in parser.row_dimensions.items():
        if _is_hidden(attributes):
            sheet.hidden_rows.append(range(int(number), int(number) + 1))
    for attributes in parser.column_dimensions.values():
        if _is_hidden(attributes):
            sheet.hidden_columns.append(range(int(attributes["min"]) - 1, int(attributes["max"])))


def _remember_formula(sheet: Worksheet, cell: dict[str, Any]) -> None:
    formula = cell["value"]
    if not isinstance(formula, str):
        sheet.arrays.append(_area(formula.ref))
        formula = str(vars(formula))
    sheet.formulas[cell["row"], cell["column"] - 1] = formula


def _is_hidden(attributes: dict[str, str]) -> bool:
    size = attributes.get("width") or attributes.get("ht") or "1"
    return attributes.get("hidden") in ("1", "true") or float(size) == 0


def sheets_in(workbook: Any) -> Worksheets:
    """Yield each worksheet with an iterator over its rows."""
    for worksheet in workbook.worksheets:
        sheet = Worksheet(worksheet.title, workbook.epoch.date())
        yield sheet, unpacked_each(_rows(worksheet, sheet), _WHAT)


def _read(source: Source) -> Iterator[ReadItem]:
    return read_workbook(source.name, sheets_in(open_workbook(source.data)), source.options.defaults)


def batches(source: Source) -> Iterator[Batch]:
    yield Batch(partial(_read, source), len(source.data))
