"""Reading OpenDocument spreadsheets, as LibreOffice saves them.

The libraries for this format fill in every cell of a repeated or far-away range, so its XML is read directly.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import partial

from lxml import etree

from abandekit import limits
from abandekit.errors import ReadError
from abandekit.formats.sheets.cells import USUAL_EPOCH, Cell, Lost, Row, Sheet, is_filled
from abandekit.formats.sheets.layouts import read_sheet
from abandekit.formats.sheets.xml_parts import Element, parse_part
from abandekit.formats.source import Batch, Source
from abandekit.formats.zips import guarded, unpacked_size, unpacking
from abandekit.record import Record

WHAT = ".ods workbook"
CONTENT = "content.xml"
OFFICE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)
ROWS_REPEATED, COLUMNS_REPEATED = f"{TABLE}number-rows-repeated", f"{TABLE}number-columns-repeated"
_SHOWN_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_DURATION = re.compile(r"PT([0-9]+)H([0-9]+)M([0-9.]+)S")
# What a cell would take up in the file if it were written out and not repeated.
_CELL_SIZE = 60


def open_content(data: bytes) -> Element:
    with unpacking(WHAT):
        limits.WORKBOOK.check(unpacked_size(data))
        try:
            return parse_part(data, CONTENT)
        except (KeyError, etree.XMLSyntaxError):
            archive = zipfile.ZipFile(io.BytesIO(data))
            if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise ReadError("it is a workbook with a password; save it without one") from None
            raise


def tables_in(content: Element) -> list[Element]:
    return content.findall(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table")


def rows_in(table: Element) -> list[Element]:
    """Rows may stand in groups."""
    return list(table.iter(f"{TABLE}table-row"))


def cells_in(row: Element) -> list[Element]:
    return list(row.iterchildren(f"{TABLE}table-cell", f"{TABLE}covered-table-cell"))


def _text(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag == f"{TEXT}s":
            yield " " * min(int(child.get(f"{TEXT}c", "1")), 100)
        elif child.tag in (f"{TEXT}tab", f"{TEXT}line-break"):
            yield "\t" if child.tag == f"{TEXT}tab" else "\n"
        else:
            yield from _text(child)
        yield child.tail or ""


def _value(cell: Element) -> object:
    shown = "\n".join("".join(_text(paragraph)) for paragraph in cell.iterchildren(f"{TEXT}p"))
    kind = cell.get(f"{OFFICE}value-type")
    if cell.get(_SHOWN_TYPE) == "error":
        return Lost(f"the cell shows {shown}")
    if kind == "date":
        return datetime.fromisoformat(cell.get(f"{OFFICE}date-value", ""))
    if kind == "time" and (span := _DURATION.fullmatch(cell.get(f"{OFFICE}time-value", ""))):
        return timedelta(hours=int(span[1]), minutes=int(span[2]), seconds=float(span[3]))
    if kind is None and not shown and cell.get(f"{TABLE}formula"):
        return Lost("it is a formula with no saved result")
    return shown or cell.get(f"{OFFICE}string-value") or cell.get(f"{OFFICE}value")


class _Reader:
    """Counts what repeats add up to, as the limit is for a workbook once unpacked."""

    def __init__(self) -> None:
        self.size = 0

    def rows(self, table: Element, sheet: Sheet) -> Iterator[Row]:
        number = 1
        for row in rows_in(table):
            height = int(row.get(ROWS_REPEATED, "1"))
            values = list(self._values(row, height))
            for repeat in range(number, number + height) if values else ():
                yield [Cell(sheet, repeat, column, value) for column, value in values]
            number += height

    def _values(self, row: Element, height: int) -> Iterator[tuple[int, object]]:
        column = 0
        for cell in cells_in(row):
            width, value = int(cell.get(COLUMNS_REPEATED, "1")), _value(cell)
            if is_filled(value):
                self.size += max(1, height) * max(1, width) * (_CELL_SIZE + len(str(value)))
                limits.WORKBOOK.check(self.size)
                yield from ((repeat, value) for repeat in range(column, column + width))
            column += width


def _read(source: Source) -> Iterator[Record]:
    content = open_content(source.data)
    null_date = content.find(f".//{TABLE}null-date")
    with unpacking(WHAT):
        first_day = None if null_date is None else null_date.get(f"{TABLE}date-value")
        epoch = date.fromisoformat(first_day[:10]) if first_day else USUAL_EPOCH
    reader = _Reader()
    for table in tables_in(content):
        rows = reader.rows(table, Sheet(table.get(f"{TABLE}name", ""), epoch))
        yield from read_sheet(guarded(rows, WHAT), source.options.defaults)


def batches(source: Source) -> Iterator[Batch]:
    yield Batch(partial(_read, source), len(source.data))
