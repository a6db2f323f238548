"""Writing XLSX workbooks."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import openpyxl
from lxml.etree import SerialisationError
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from abandekit import limits
from abandekit.errors import WriteError
from abandekit.formats.sheets.game_table import NOT_IN_A_CELL, game_table
from abandekit.formats.zips import unpacked_size
from abandekit.record import Record

LONGEST_CELL = 32_767
TEXT_FORMAT = "@"
FONT = "Calibri"


def stored_text(text: str) -> str:
    """The text as a cell holds it, where `_x0041_` would stand for an A."""
    text = re.sub(r"[\ud800-\udfff]", "\ufffd", NOT_IN_A_CELL.sub("\ufffd", text))
    text = re.sub(r"_(?=x[0-9a-fA-F]{4}_)", "_x005F_", text)
    if len(text) > LONGEST_CELL:
        raise WriteError(f"a game has more than the {LONGEST_CELL:,} characters that a workbook's cell holds")
    return text


def as_text(cell: Any, text: str) -> Any:
    """Fill a cell so that it is never a formula, and what is typed into it never a date."""
    cell.value = stored_text(text) or None
    if text:
        cell.data_type = "s"
    cell.number_format = TEXT_FORMAT
    return cell


@contextmanager
def _temporary_files() -> Iterator[None]:
    """openpyxl writes each sheet to a temporary file first, and lxml reports a full disk in its own way."""
    try:
        yield
    except SerialisationError as error:
        raise WriteError(f"there is no room for a workbook among the temporary files ({error})") from error


def saved(workbook: openpyxl.Workbook) -> bytes:
    stream = io.BytesIO()
    with _temporary_files():
        workbook.save(stream)
    limits.WORKBOOK.check_output(unpacked_size(stream.getvalue()))
    return stream.getvalue()


def write(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[bytes]:
    rows = list(game_table(records, lose))
    widths = [max(len(stored_text(text)) for text in set(texts)) for texts in zip(*rows, strict=True)]
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Games")
    sheet.freeze_panes = "A2"
    for column, width in enumerate(widths, 1):
        dimension = sheet.column_dimensions[get_column_letter(column)]
        dimension.width, dimension.number_format = min(80, width + 3), TEXT_FORMAT
    headings = [as_text(WriteOnlyCell(sheet), text) for text in rows[0]]
    for cell in headings:
        cell.font = Font(FONT, 11, bold=True)
    with _temporary_files():
        sheet.append(headings)
        for row in rows[1:]:
            sheet.append([as_text(WriteOnlyCell(sheet), text) if text else None for text in row])
    yield saved(workbook)
