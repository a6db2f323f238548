"""Writing XLSX workbooks: a list of games, the tables of a report, or scoresheets to type games into."""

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
MOVES = 61
_FILLED_IN_LATER = (marked("Result"), marked("Score"), marked("Termination"), marked("Ruling"))
_LINE = BorderLine(style="thin", color="999999")
_BOX = Border(_LINE, _LINE, _LINE, _LINE)
_SHADE = PatternFill("solid", fgColor="E6E6E6")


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
    """Report a full disk under the temporary file to which openpyxl writes each worksheet first."""
    if not openpyxl.LXML:
        # As in a browser. The standard library raises a plain OSError.
        yield
        return
    from lxml.etree import SerialisationError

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


def _empty_workbook() -> openpyxl.Workbook:
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.worksheets[0])
    return workbook


def _new_sheet(workbook: openpyxl.Workbook, name: str) -> Any:
    """A further sheet, with as much of this name as a sheet may have. openpyxl numbers one that is taken."""
    return workbook.create_sheet(re.sub(r"[\\/*?:\[\]']", " ", stored_text(name))[:28].strip())


def tables_workbook(tables: Iterable[tuple[str, Sequence[Sequence[str | float]], Sequence[str]]]) -> bytes:
    """A sheet for each table, which is given as its name, its rows from the header on, and the notes below it."""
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
                cell = (
                    as_text(sheet.cell(row, column), value)
                    if isinstance(value, str)
                    else sheet.cell(row, column, value)
                )
                cell.font, cell.border = Font(FONT, 11, bold=row == 1), Border(bottom=_LINE)
                cell.alignment = Alignment(horizontal="left" if is_text else "center")
        for row, note in enumerate(notes, len(rows) + 2):
            as_text(sheet.cell(row, 1), note)
    return saved(workbook)


def blank_workbook(variant: Variant, games: list[dict[str, str]]) -> bytes:
    """A scoresheet for each game, which is given by the tags that are filled in."""
    workbook = _empty_workbook()
    for number, tags in enumerate(games, 1):
        name = (
            Phrase("Table {number}", number=tags["Table"])
            if tags.get("Table")
            else Phrase("Game {number}", number=number)
        )
        _add_scoresheet(_new_sheet(workbook, name), variant, tags)
    return saved(workbook)


def _label(name: str) -> str:
    """A tag's name or a cause in the current language, if reading knows that word for it."""
    word = in_context("tag", "Game") if name == "Game" else Phrase(name)
    return word if which_word(word, name) else name


def _add_scoresheet(sheet: Any, variant: Variant, filled: dict[str, str]) -> None:
    for letter, width in zip("ABC", (20, 24, 24), strict=True):
        sheet.column_dimensions[letter].width = width
    as_text(sheet.cell(1, 1), Phrase("{game} scoresheet", game=variant.rules.name)).font = Font(
        FONT, 14, bold=True
    )
    names = (
        "Event",
        "Date",
        "Round",
        *(name for name in ("Table", "Site", "Arbiter") if name in filled),
        "White",
        "Black",
    )
    tags = {name: filled.get(name, "") for name in (*names, *_FILLED_IN_LATER)}
    tags |= {"Game": variant.rules.name, marked("Board"): variant.board_name}
    for row, (name, value) in enumerate(tags.items(), 3):
        as_text(sheet.cell(row, 1), _label(name)).font = Font(FONT, 11, bold=True)
        as_text(sheet.cell(row, 2), value).border = _BOX
        if choices := {"Result": RESULTS, "Termination": tuple(map(_label, TERMINATIONS))}.get(name):
            menu = DataValidation(type="list", formula1=f'"{",".join(choices)}"', allow_blank=True)
            menu.add(f"B{row}")
            sheet.add_data_validation(menu)
    slot = first_slot(tags)
    rows = [(Phrase("No."), *map(_label, column_sides(tags)))] + [
        (f"{number or ''}", "", "") for number in range(slot // 2, MOVES + 1)
    ]
    if slot % 2:
        rows[1] = (Phrase("Black begins") + " →", "–", "")
    header = len(tags) + 4
    for row, texts in enumerate(rows, header):
        for column, text in enumerate(texts, 1):
            cell = as_text(sheet.cell(row, column), text)
            cell.border, cell.alignment, cell.font = (
                _BOX,
                Alignment(horizontal="center"),
                Font(FONT, 11, bold=row == header),
            )
            # Black's initiative has a row to itself.
            if row == header or (slot % 2 and row == header + 1 and column < 3):
                cell.fill = _SHADE
