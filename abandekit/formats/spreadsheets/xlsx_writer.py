"""Writing Excel workbooks (.xlsx): a game list, the tables of a report, or blank scoresheets to type games into."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, PatternFill
from openpyxl.styles import Side as BorderLine
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from abandekit.formats.spreadsheets.game_list import NOT_IN_A_CELL, game_table
from abandekit.formats.zips import unpacked_size
from abandekit.notation.grammar import which_word
from abandekit.notation.results import RESULTS, TERMINATIONS
from abandekit.records.record import Record
from abandekit.rules.numbering import column_sides, first_slot
from abandekit.rules.position import Variant
from abandekit.support import limits
from abandekit.support.errors import WriteError
from abandekit.support.wording import Phrase, in_context, marked

LONGEST_CELL = 32_767
TEXT_FORMAT = "@"
FONT = "Calibri"
# The last move number on a blank scoresheet.
LAST_MOVE_NUMBER = 61
_FILLED_IN_LATER = (marked("Result"), marked("Score"), marked("Termination"), marked("Ruling"))
_LINE = BorderLine(style="thin", color="999999")
_BOX = Border(_LINE, _LINE, _LINE, _LINE)
_PLAIN, _BOLD = Font(FONT, 11), Font(FONT, 11, bold=True)
_SHADE = PatternFill("solid", fgColor="E6E6E6")


def stored_text(text: str) -> str:
    """Return text in the form in which a workbook stores it. Raise WriteError if it is too long for a cell.

    Characters that a cell cannot contain are replaced. Text such as `_x0041_` is escaped, because Excel would read
    it as the letter A.
    """
    text = re.sub(r"[\ud800-\udfff]", "\ufffd", NOT_IN_A_CELL.sub("\ufffd", text))
    text = re.sub(r"_(?=x[0-9a-fA-F]{4}_)", "_x005F_", text)
    if len(text) > LONGEST_CELL:
        raise WriteError(f"a game exceeds a cell's limit of {LONGEST_CELL:,} characters; use another format")
    return text


def _set_text(cell: Any, text: str) -> Any:
    """Put text into a cell, and return the cell.

    The cell is formatted as text. Excel then neither runs it as a formula nor turns what is later typed into it
    into a date.
    """
    cell.value = stored_text(text) or None
    if text:
        cell.data_type = "s"
    cell.number_format = TEXT_FORMAT
    return cell


@contextmanager
def _temporary_files() -> Iterator[None]:
    """Raise WriteError if lxml cannot write the temporary file that openpyxl uses for a worksheet, as on a full
    disk.
    """
    if not openpyxl.LXML:
        # Without lxml, as in the browser bundle, openpyxl raises an ordinary OSError, which needs no conversion.
        yield
        return
    from lxml.etree import SerialisationError

    try:
        yield
    except SerialisationError as error:
        raise WriteError(f"cannot write a temporary file ({error}); free some disk space") from error


def _workbook_bytes(workbook: openpyxl.Workbook) -> bytes:
    """Return the bytes of a workbook. Raise WriteError if it would be too large to read back."""
    stream = io.BytesIO()
    with _temporary_files():
        workbook.save(stream)
    limits.WORKBOOK.check_output(unpacked_size(stream.getvalue()))
    return stream.getvalue()


def write(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[bytes]:
    """Yield the bytes of a workbook whose only worksheet is a game list."""
    rows = list(game_table(records, lose))
    widths = [max(len(stored_text(text)) for text in set(texts)) for texts in zip(*rows, strict=True)]
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Games")
    sheet.freeze_panes = "A2"
    for column, width in enumerate(widths, 1):
        dimension = sheet.column_dimensions[get_column_letter(column)]
        dimension.width, dimension.number_format = min(80, width + 3), TEXT_FORMAT
    headings = [_set_text(WriteOnlyCell(sheet), text) for text in rows[0]]
    for cell in headings:
        cell.font = _BOLD
    with _temporary_files():
        sheet.append(headings)
        for row in rows[1:]:
            sheet.append([_set_text(WriteOnlyCell(sheet), text) if text else None for text in row])
    yield _workbook_bytes(workbook)


def _empty_workbook() -> openpyxl.Workbook:
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.worksheets[0])
    return workbook


def _new_sheet(workbook: openpyxl.Workbook, name: str) -> Any:
    """Add a worksheet and return it.

    The name is shortened, and characters that Excel forbids are replaced. If the name is in use, openpyxl adds a
    number.
    """
    return workbook.create_sheet(re.sub(r"[\\/*?:\[\]']", " ", stored_text(name))[:28].strip())


def tables_workbook(tables: Iterable[tuple[str, Sequence[Sequence[str | float]], Sequence[str]]]) -> bytes:
    """Return a workbook with one worksheet for each table.

    Each table is given as its name, its rows starting with the header, and the lines of text to put below it.
    """
    workbook = _empty_workbook()
    for name, rows, notes in tables:
        sheet = _new_sheet(workbook, name)
        sheet.freeze_panes, sheet.print_title_rows = "A2", "1:1"
        sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.page_setup.fitToHeight = True, 0
        for column, values in enumerate(zip(*rows, strict=True), 1):
            longest = max(len(str(value)) for value in values)
            sheet.column_dimensions[get_column_letter(column)].width = min(60, longest + 3)
            is_text = any(isinstance(value, str) and sum(map(str.isalpha, value)) > 3 for value in values[1:])
            for row, value in enumerate(values, 1):
                cell = sheet.cell(row, column, None if isinstance(value, str) else value)
                if isinstance(value, str):
                    _set_text(cell, value)
                cell.font, cell.border = _BOLD if row == 1 else _PLAIN, Border(bottom=_LINE)
                cell.alignment = Alignment(horizontal="left" if is_text else "center")
        for row, note in enumerate(notes, len(rows) + 2):
            _set_text(sheet.cell(row, 1), note)
    return _workbook_bytes(workbook)


def blank_workbook(variant: Variant, games: list[dict[str, str]]) -> bytes:
    """Return a workbook with a blank scoresheet for each item of `games`, which gives the tags to fill in."""
    workbook = _empty_workbook()
    for number, tags in enumerate(games, 1):
        table = tags.get("Table")
        name = Phrase("Table {number}", number=table) if table else Phrase("Game {number}", number=number)
        _add_scoresheet(_new_sheet(workbook, name), variant, tags)
    return _workbook_bytes(workbook)


def _label(name: str) -> str:
    """Translate the name of a tag, or a value of the Termination tag, into the current language.

    The English word is kept if the reader would not recognise the translation in the completed scoresheet.
    """
    word = in_context("tag", "Game") if name == "Game" else Phrase(name)
    return word if which_word(word, name) else name


def _add_scoresheet(sheet: Any, variant: Variant, filled: dict[str, str]) -> None:
    """Lay out a blank scoresheet on a worksheet. `filled` has the tags whose values are known already."""
    for letter, width in zip("ABC", (20, 24, 24), strict=True):
        sheet.column_dimensions[letter].width = width
    title = Phrase("{game} scoresheet", game=variant.rules.name)
    _set_text(sheet.cell(1, 1), title).font = Font(FONT, 14, bold=True)
    optional = [name for name in ("Table", "Site", "Arbiter") if name in filled]
    names = ("Event", "Date", "Round", *optional, "White", "Black", *_FILLED_IN_LATER)
    tags = {name: filled.get(name, "") for name in names}
    tags |= {"Game": variant.rules.name, marked("Board"): variant.board_name}
    for row, (name, value) in enumerate(tags.items(), 3):
        _set_text(sheet.cell(row, 1), _label(name)).font = _BOLD
        _set_text(sheet.cell(row, 2), value).border = _BOX
        if choices := {"Result": RESULTS, "Termination": tuple(map(_label, TERMINATIONS))}.get(name):
            menu = DataValidation(type="list", formula1=f'"{",".join(choices)}"', allow_blank=True)
            menu.add(f"B{row}")
            sheet.add_data_validation(menu)
    slot = first_slot(tags)
    rows: list[tuple[str, ...]] = [(Phrase("No."), *map(_label, column_sides(tags)))]
    rows += [(f"{number or ''}", "", "") for number in range(slot // 2, LAST_MOVE_NUMBER + 1)]
    if slot % 2:
        rows[1] = (Phrase("Black begins") + " →", "–", "")
    header = len(tags) + 4
    for row, texts in enumerate(rows, header):
        for column, text in enumerate(texts, 1):
            cell = _set_text(sheet.cell(row, column), text)
            cell.border, cell.alignment = _BOX, Alignment(horizontal="center")
            cell.font = _BOLD if row == header else _PLAIN
            # Shade the header, and the unused cells to the left of Black's first move.
            if row == header or (slot % 2 and row == header + 1 and column < 3):
                cell.fill = _SHADE
