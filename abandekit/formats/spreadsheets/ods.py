"""Reading OpenDocument spreadsheets (.ods), which LibreOffice saves.

An .ods file is a zip, and its cells are in the member `content.xml`. One XML element can stand for thousands of
repeated rows or cells. The libraries for this format would create every one of those cells, so this module reads
the XML directly. OpenDocument calls a worksheet a *table*.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from functools import partial
from itertools import product

from lxml import etree

from abandekit.formats.source import Batch, ReadItem, Source
from abandekit.formats.spreadsheets.cells import (
    CELL_SIZE,
    USUAL_EPOCH,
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

Element = etree._Element  # noqa: SLF001 (lxml has no other name for it)
WHAT = ".ods workbook"
CONTENT = "content.xml"
OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
ROWS_REPEATED, COLUMNS_REPEATED = f"{TABLE}number-rows-repeated", f"{TABLE}number-columns-repeated"
_SHOWN_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_DURATION = re.compile(r"PT([0-9]+)H([0-9]+)M([0-9.]+)S")


def parse_part(workbook: bytes, name: str) -> Element:
    """Parse the XML file with this name in a workbook's zip, and return its root element."""
    content = zipfile.ZipFile(io.BytesIO(workbook)).read(name)
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False))


def part_bytes(root: Element) -> bytes:
    return etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)


def open_content(data: bytes) -> Element:
    """Return the root of the workbook's `content.xml`. Raise ReadError if it is damaged, encrypted or too large."""
    with unpacking(WHAT):
        limits.WORKBOOK.check(unpacked_size(data))
        try:
            return parse_part(data, CONTENT)
        except (KeyError, etree.XMLSyntaxError):
            archive = zipfile.ZipFile(io.BytesIO(data))
            if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise ReadError("this workbook has a password; save a copy without the password") from None
            raise


def tables_in(content: Element) -> list[Element]:
    return content.findall(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table")


def rows_in(table: Element) -> list[Element]:
    """Return the row elements of a worksheet, including those inside row groups."""
    return list(table.iter(f"{TABLE}table-row"))


def cells_in(row: Element) -> list[Element]:
    return list(row.iterchildren(f"{TABLE}table-cell", f"{TABLE}covered-table-cell"))


def _text(element: Element) -> Iterator[str]:
    """Yield the text of a paragraph, turning the elements for spaces, tabs and line breaks into characters."""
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
    """Return a cell's date or duration if it has one, and otherwise the text that the cell shows."""
    shown = "\n".join("".join(_text(paragraph)) for paragraph in cell.iterchildren(f"{TEXT}p"))
    kind = cell.get(f"{OFFICE}value-type")
    if cell.get(_SHOWN_TYPE) == "error":
        return UnrecoverableValue(f"the cell shows {shown}")
    if kind == "date":
        return datetime.fromisoformat(cell.get(f"{OFFICE}date-value", ""))
    if kind == "time" and (span := _DURATION.fullmatch(cell.get(f"{OFFICE}time-value", ""))):
        return timedelta(hours=int(span[1]), minutes=int(span[2]), seconds=float(span[3]))
    if kind is None and not shown and cell.get(f"{TABLE}formula"):
        return UnrecoverableValue("it is a formula with no saved result")
    return shown or cell.get(f"{OFFICE}string-value") or cell.get(f"{OFFICE}value")


class _WorksheetReader:
    """Reads the worksheets of one workbook.

    Every copy of a repeated cell is added to `size`, so that a small file cannot get round the size limit by
    repeating cells.
    """

    def __init__(self, content: Element) -> None:
        self.size = 0
        self.struck_styles = {
            style.get(f"{STYLE}name")
            for style in content.iterfind(f"{OFFICE}automatic-styles/{STYLE}style")
            if any(font.get(f"{STYLE}text-line-through-style", "none") != "none" for font in style)
        }

    def rows(self, table: Element, sheet: Worksheet) -> Iterator[CellRow]:
        """Yield the rows that have values, and fill in the properties of `sheet`."""
        columns = _with_numbers(table.iter(f"{TABLE}table-column"), COLUMNS_REPEATED)
        sheet.hidden_columns += [numbers for column, numbers in columns if _is_hidden(column)]
        for row, numbers in _with_numbers(rows_in(table), ROWS_REPEATED, first=1):
            if _is_hidden(row):
                sheet.hidden_rows.append(numbers)
            values = list(self._values(row, numbers, sheet))
            for number in numbers if values else ():
                yield [Cell(sheet, number, column, value) for column, value in values]

    def _values(self, row: Element, numbers: range, sheet: Worksheet) -> Iterator[tuple[int, object]]:
        """Yield the column and value of each filled cell in a row element, which stands for the rows in `numbers`."""
        for cell, columns in _with_numbers(cells_in(row), COLUMNS_REPEATED):
            value, formula = _value(cell), cell.get(f"{TABLE}formula")
            if merged := _spanned_area(cell, "", numbers.start, columns.start):
                sheet.merged[numbers.start, columns.start] = merged
            if array := _spanned_area(cell, "matrix-", numbers.start, columns.start):
                sheet.arrays.append(array)
            if formula or is_filled(value):
                self.size += len(numbers) * len(columns) * (CELL_SIZE + len(str(value)))
                limits.WORKBOOK.check(self.size)
            if formula:
                sheet.formulas.update(dict.fromkeys(product(numbers, columns), formula))
            if is_filled(value):
                if cell.get(f"{TABLE}style-name") in self.struck_styles:
                    sheet.struck.update(product(numbers, columns))
                yield from ((column, value) for column in columns)


def _with_numbers(
    elements: Iterable[Element], repeated: str, first: int = 0
) -> Iterator[tuple[Element, range]]:
    """Yield each row, column or cell element with the range of row or column numbers that it stands for.

    `repeated` is the attribute that says how often an element is repeated.
    """
    for element in elements:
        numbers = range(first, first + max(1, int(element.get(repeated, "1"))))
        yield element, numbers
        first = numbers.stop


def _is_hidden(element: Element) -> bool:
    return element.get(f"{TABLE}visibility", "visible") != "visible"


def _spanned_area(cell: Element, kind: str, row: int, column: int) -> CellArea | None:
    """Return the range that a cell spans, or None if it spans only itself.

    `kind` is "" for a merged cell, and "matrix-" for an array formula.
    """
    height, width = (int(cell.get(f"{TABLE}number-{kind}{way}-spanned", "1")) for way in ("rows", "columns"))
    return CellArea(range(row, row + height), range(column, column + width)) if height * width > 1 else None


def sheets_in(content: Element) -> Worksheets:
    """Yield each worksheet with an iterator over its rows."""
    null_date = content.find(f".//{TABLE}null-date")
    with unpacking(WHAT):
        first_day = None if null_date is None else null_date.get(f"{TABLE}date-value")
        epoch = date.fromisoformat(first_day[:10]) if first_day else USUAL_EPOCH
    reader = _WorksheetReader(content)
    for table in tables_in(content):
        sheet = Worksheet(table.get(f"{TABLE}name", ""), epoch)
        yield sheet, unpacked_each(reader.rows(table, sheet), WHAT)


def _read(source: Source) -> Iterator[ReadItem]:
    return read_workbook(source.name, sheets_in(open_content(source.data)), source.options.defaults)


def batches(source: Source) -> Iterator[Batch]:
    yield Batch(partial(_read, source), len(source.data))
