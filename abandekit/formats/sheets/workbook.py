"""XLSX workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache, partial
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from abandekit import limits
from abandekit.errors import AbandekitError, ReadError, WriteError
from abandekit.formats.sheets.cells import Lost, Row, filled_cells
from abandekit.formats.sheets.layouts import game_table, read_sheet
from abandekit.formats.source import Batch, Source
from abandekit.record import Record

LONGEST_CELL = 32_767
TEXT_FORMAT = "@"
FONT = "Calibri"
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            # They are about styles and extensions, which hold no games.
            warnings.simplefilter("ignore")
            yield
    except (AbandekitError, MemoryError):
        raise
    except Exception as error:
        # On a damaged file, openpyxl passes on whatever its zip and XML layers raise.
        raise ReadError(f"not a readable .xlsx workbook ({error})") from error


def _value(cell: Any) -> object:
    if cell.data_type == "e":
        return Lost(f"the cell shows {cell.value}")
    if cell.value == datetime(2000, 1, 1) and "d" not in cell.number_format.lower():
        return "Jan-00"
    if isinstance(cell.value, float) and re.fullmatch(r"0\.0+", cell.number_format):
        return f"{cell.value:.{len(cell.number_format) - 2}f}"
    return cell.value


def _rows(sheet: Any, computed: Callable[[], Any]) -> Iterator[Row]:
    """The sheet's rows, with each formula replaced by the result that was saved with it."""
    sheet.reset_dimensions()
    results: Iterator[tuple[int, Any]] | None = None
    for number, cells in enumerate(sheet.iter_rows(), 1):
        values = [None if cell.value is None else _value(cell) for cell in cells]
        formulas = [column for column, cell in enumerate(cells) if cell.data_type == "f"]
        if formulas:
            if results is None:
                twin = computed()[sheet.title]
                twin.reset_dimensions()
                results = enumerate(twin.iter_rows(), 1)
            saved = next(row for at, row in results if at == number)
            for column in formulas:
                unsaved = saved[column].value is None and saved[column].data_type == "n"
                values[column] = (
                    Lost("it is a formula with no saved result") if unsaved else _value(saved[column])
                )
        yield filled_cells(sheet.title, number, values)


def _guarded_rows(sheet: Any, computed: Callable[[], Any]) -> Iterator[Row]:
    rows = filter(None, _rows(sheet, computed))
    while True:
        with _unpacking():
            row = next(rows, None)
        if row is None:
            return
        yield row


def _unpacked_size(workbook: bytes) -> int:
    return sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(workbook)).infolist())


def _read(source: Source) -> Iterator[Record]:
    def opened(data_only: bool) -> Any:
        return openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=data_only)

    with _unpacking():
        limits.WORKBOOK.check(_unpacked_size(source.data))
        sheets = opened(False).worksheets
    computed = cache(partial(opened, True))
    for sheet in sheets:
        yield from read_sheet(_guarded_rows(sheet, computed), source.options.defaults)


def batches(source: Source) -> Iterator[Batch]:
    yield Batch(partial(_read, source), len(source.data))


def as_text(cell: Any, text: str) -> Any:
    """Fill a cell so that it is never a formula, and what is typed into it never a date."""
    cell.value = _NOT_IN_XML.sub("\ufffd", text) or None
    if text:
        cell.data_type = "s"
    cell.number_format = TEXT_FORMAT
    return cell


def saved(workbook: openpyxl.Workbook) -> bytes:
    stream = io.BytesIO()
    workbook.save(stream)
    limits.WORKBOOK.check_output(_unpacked_size(stream.getvalue()))
    return stream.getvalue()


def write(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[bytes]:
    rows = list(game_table(records, lose))
    for text in (text for row in rows for text in row):
        if len(text) > LONGEST_CELL:
            raise WriteError(
                f"a game has more than the {LONGEST_CELL:,} characters that a workbook's cell holds"
            )
        if _NOT_IN_XML.search(text):
            lose("control characters")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Games")
    sheet.freeze_panes = "A2"
    for column, texts in enumerate(zip(*rows, strict=True), 1):
        sheet.column_dimensions[get_column_letter(column)].width = min(80, max(map(len, texts)) + 3)
    for index, row in enumerate(rows):
        cells = [as_text(WriteOnlyCell(sheet), text) for text in row]
        for cell in cells if index == 0 else ():
            cell.font = Font(FONT, 11, bold=True)
        sheet.append(cells)
    yield saved(workbook)
