"""A workbook to type one game into, in the scoresheet layout."""

import openpyxl
from openpyxl.styles import Alignment, Border, Font, PatternFill
from openpyxl.styles import Side as BorderLine
from openpyxl.worksheet.datavalidation import DataValidation

from abandekit.formats.sheets.xlsx_writer import FONT, as_text, saved
from abandekit.notation.results import RESULTS, TERMINATIONS
from abandekit.rules.numbering import column_sides, first_slot
from abandekit.rules.position import Variant

MOVES = 61
_LINE = BorderLine(style="thin", color="999999")
_BOX = Border(_LINE, _LINE, _LINE, _LINE)
_SHADE = PatternFill("solid", fgColor="E6E6E6")


def blank_workbook(variant: Variant, event: str) -> bytes:
    workbook = openpyxl.Workbook()
    sheet = workbook.worksheets[0]
    sheet.title = "Game 1"
    for letter, width in zip("ABC", (16, 24, 24), strict=True):
        sheet.column_dimensions[letter].width = width
    as_text(sheet.cell(1, 1), f"{variant.rules.name} scoresheet").font = Font(FONT, 14, bold=True)
    tags = {"Event": event} | dict.fromkeys(
        ("Date", "Round", "White", "Black", "Result", "Score", "Termination", "Ruling"), ""
    )
    tags |= {"Game": variant.rules.name, "Board": variant.board_name}
    for row, (name, value) in enumerate(tags.items(), 3):
        as_text(sheet.cell(row, 1), name).font = Font(FONT, 11, bold=True)
        as_text(sheet.cell(row, 2), value).border = _BOX
        if choices := {"Result": RESULTS, "Termination": TERMINATIONS}.get(name):
            menu = DataValidation(type="list", formula1=f'"{",".join(choices)}"', allow_blank=True)
            menu.add(f"B{row}")
            sheet.add_data_validation(menu)
    slot = first_slot(tags)
    rows = [("No.", *column_sides(tags))] + [
        (f"{number or ''}", "", "") for number in range(slot // 2, MOVES + 1)
    ]
    if slot % 2:
        rows[1] = ("Black begins →", "–", "")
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
    return saved(workbook)
