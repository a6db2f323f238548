"""Changing cells of an XLSX workbook in its XML. Saving it with openpyxl would drop drawings and saved results."""

from bisect import bisect_left

from lxml import etree
from openpyxl.utils import coordinate_to_tuple, get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from abandekit.formats.changes import CannotEdit, Change, Manner
from abandekit.formats.sheets.cell_editor import cell_changes
from abandekit.formats.sheets.xlsx import open_workbook
from abandekit.formats.sheets.xlsx_writer import stored_text
from abandekit.formats.sheets.xml_parts import Element, parse_part, part_bytes
from abandekit.formats.source import Source
from abandekit.formats.zips import with_parts_replaced

_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_KEEP_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


def edit(source: Source, changes: list[Change], manner: Manner) -> bytes:
    workbook = open_workbook(source.data)
    parts = {}
    for name, texts in cell_changes(changes, manner).items():
        path = workbook[name]._worksheet_path
        sheet = parse_part(source.data, path)
        _set_cells(sheet, texts)
        parts[path] = part_bytes(sheet)
    return with_parts_replaced(source.data, parts)


def _set_cells(sheet: Element, texts: dict[tuple[int, int], str]) -> None:
    (data,) = sheet.iterchildren(f"{_MAIN}sheetData")
    rows = _Numbered(data, "row")
    for (row_number, column), text in texts.items():
        row = rows.element(row_number, str(row_number))
        cell = _Numbered(row, "c").element(column + 1, f"{get_column_letter(column + 1)}{row_number}")
        if cell.find(f"{_MAIN}f") is not None:
            raise CannotEdit(f"cell {cell.get('r')} holds a formula")
        del cell[:]
        cell.attrib.pop("t", "")
        if text:
            cell.set("t", "inlineStr")
            etree.SubElement(
                etree.SubElement(cell, f"{_MAIN}is"), f"{_MAIN}t", _KEEP_SPACE
            ).text = stored_text(text)
        # An optional hint at the row's columns, which may now be wrong.
        row.attrib.pop("spans", "")
    for dimension in sheet.iterchildren(f"{_MAIN}dimension"):
        # Some readers go by this range of the cells in use.
        used = CellRange(dimension.get("ref", "A1"))
        used.max_row = max(used.max_row, *(row for row, _ in texts))
        used.max_col = max(used.max_col, *(column + 1 for _, column in texts))
        dimension.set("ref", used.coord)


class _Numbered:
    """The rows of a sheet or the cells of a row. Empty ones are left out, and one without `r` is the next."""

    def __init__(self, parent: Element, name: str) -> None:
        self.parent = parent
        self.tag = f"{_MAIN}{name}"
        self.elements = list(parent.iterchildren(self.tag))
        self.numbers: list[int] = []
        for element in self.elements:
            reference = element.get("r", "")
            if reference[:1].isalpha():
                self.numbers.append(coordinate_to_tuple(reference)[1])
            else:
                self.numbers.append(int(float(reference)) if reference else 1 + sum(self.numbers[-1:]))

    def element(self, number: int, reference: str) -> Element:
        """The element with this number, which is put in if it is missing."""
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
