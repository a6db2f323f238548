"""Reading XLSX workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import WorkSheetParser

from abandekit import limits
from abandekit.errors import ReadError
from abandekit.formats.sheets.cells import Cell, Lost, Row, Sheet, is_filled
from abandekit.formats.sheets.layouts import read_sheet
from abandekit.formats.source import Batch, Source
from abandekit.formats.zips import guarded, unpacked_size, unpacking
from abandekit.record import Record

_WHAT = ".xlsx workbook"
# How a workbook writes a character that XML cannot hold, such as _x000D_ for a carriage return.
_ESCAPE = re.compile(r"_x(?![dD][89a-fA-F])([0-9a-fA-F]{4})_")


def open_workbook(data: bytes) -> Any:
    with unpacking(_WHAT):
        limits.WORKBOOK.check(unpacked_size(data))
        archive = zipfile.ZipFile(io.BytesIO(data))
        if "xl/workbook.bin" in archive.namelist():
            raise ReadError("it is a binary .xlsb workbook; save it as an Excel Workbook (.xlsx)")
        if b"purl.oclc.org/ooxml" in archive.read("_rels/.rels"):
            raise ReadError("it is a Strict Open XML workbook; save it as a plain Excel Workbook (.xlsx)")
        return openpyxl.load_workbook(io.BytesIO(data), read_only=True)


def _stored_rows(sheet: Any, results: bool) -> Iterator[list[dict[str, Any]]]:
    """Only the cells that the file holds. openpyxl's own iteration visits every empty one between them."""
    book = sheet.parent
    with sheet._get_source() as stream:
        formats = {"date_formats": book._date_formats, "timedelta_formats": book._timedelta_formats}
        for _, cells in WorkSheetParser(
            stream, sheet._shared_strings, results, book.epoch, **formats
        ).parse():
            yield cells


def _value(cell: Any) -> object:
    if cell.data_type == "e":
        return Lost(f"the cell shows {cell.value}")
    if isinstance(cell.value, str):
        return re.sub(r"\r\n?", "\n", _ESCAPE.sub(lambda code: chr(int(code[1], 16)), cell.value))
    if cell.value == datetime(2000, 1, 1) and "d" not in cell.number_format.lower():
        return "Jan-00"
    if isinstance(cell.value, float) and re.fullmatch(r"0\.0+", cell.number_format):
        return f"{cell.value:.{len(cell.number_format) - 2}f}"
    return cell.value


def _rows(worksheet: Any) -> Iterator[Row]:
    """The sheet's rows, with each formula replaced by the result that was saved with it."""
    sheet = Sheet(worksheet.title, worksheet.parent.epoch.date())
    # The results come from a second pass, which goes only as far as the formulas do.
    results = enumerate(_stored_rows(worksheet, results=True))
    for number, cells in enumerate(_stored_rows(worksheet, results=False)):
        saved = cells
        if any(cell["data_type"] == "f" for cell in cells):
            saved = next(row for at, row in results if at == number)
        row = []
        for cell, result in zip(cells, saved, strict=True):
            value = None if result["value"] is None else _value(ReadOnlyCell(worksheet, **result))
            if value is None and (cell["data_type"], result["data_type"]) == ("f", "n"):
                value = Lost("it is a formula with no saved result")
            if is_filled(value):
                row.append(Cell(sheet, cell["row"], cell["column"] - 1, value))
        if row:
            yield row


def _read(source: Source) -> Iterator[Record]:
    for sheet in open_workbook(source.data).worksheets:
        yield from read_sheet(guarded(_rows(sheet), _WHAT), source.options.defaults)


def batches(source: Source) -> Iterator[Batch]:
    yield Batch(partial(_read, source), len(source.data))
