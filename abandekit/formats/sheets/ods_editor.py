"""Changing cells of an OpenDocument spreadsheet in its XML."""

import re
from collections.abc import Iterator
from copy import deepcopy

from lxml import etree

from abandekit.formats.changes import CannotEdit, Change, Manner
from abandekit.formats.sheets import ods
from abandekit.formats.sheets.cell_editor import cell_changes
from abandekit.formats.sheets.ods import OFFICE, TABLE, TEXT
from abandekit.formats.sheets.xml_parts import Element, part_bytes
from abandekit.formats.source import Source
from abandekit.formats.zips import with_parts_replaced


def edit(source: Source, changes: list[Change], manner: Manner) -> bytes:
    content = ods.open_content(source.data)
    by_sheet = cell_changes(changes, manner)
    for table in ods.tables_in(content):
        texts = by_sheet.get(table.get(f"{TABLE}name", ""), {})
        by_row: dict[int, list[int]] = {}
        for row, column in sorted(texts):
            by_row.setdefault(row - 1, []).append(column)
        for index, row_element in _singled_out(ods.rows_in(table), list(by_row), ods.ROWS_REPEATED):
            for column, cell in _singled_out(ods.cells_in(row_element), by_row[index], ods.COLUMNS_REPEATED):
                _set_text(cell, texts[index + 1, column])
    return with_parts_replaced(source.data, {ods.CONTENT: part_bytes(content)})


def _singled_out(elements: list[Element], wanted: list[int], repeated: str) -> Iterator[tuple[int, Element]]:
    """The rows or cells at the `wanted` indexes, which rise. One element can stand for a run, which is split."""
    rest = iter(elements)
    element, start = None, 0
    following = next(rest, None)
    for index in wanted:
        while True:
            if following is None:
                assert element is not None, "a sheet has a row, and a row has a cell"
                following = _empty_run_after(element, index - start + 1, repeated)
            element, count = following, int(following.get(repeated, "1"))
            if index < start + count:
                break
            start, following = start + count, next(rest, None)
        if index > start:
            element = _split(element, index - start, repeated)
        following = _split(element, 1, repeated) if index + 1 < start + count else next(rest, None)
        start = index + 1
        yield index, element


def _split(run: Element, count: int, repeated: str) -> Element:
    """Leave `count` repeats to the element, and return a new one after it for the others."""
    others = deepcopy(run)
    others.set(repeated, str(int(run.get(repeated, "1")) - count))
    run.set(repeated, str(count))
    run.addnext(others)
    return others


def _empty_run_after(last: Element, count: int, repeated: str) -> Element:
    cell = last.makeelement(f"{TABLE}table-cell")
    run = cell
    if repeated == ods.ROWS_REPEATED:
        run = last.makeelement(f"{TABLE}table-row")
        run.append(cell)
    run.set(repeated, str(count))
    last.addnext(run)
    return run


def _set_text(cell: Element, text: str) -> None:
    if cell.get(f"{TABLE}formula"):
        raise CannotEdit("a cell that would change holds a formula")
    for name in list(cell.attrib):
        if str(name).endswith(("value", "value-type")):
            del cell.attrib[name]
    for paragraph in cell.findall(f"{TEXT}p"):
        cell.remove(paragraph)
    if text:
        cell.set(f"{OFFICE}value-type", "string")
        for line in text.split("\n"):
            _add_paragraph(cell, line)


def _add_paragraph(cell: Element, line: str) -> None:
    """Tabs, and spaces after the first, are elements."""
    first, *others = re.split(r"(\t|(?<= ) |^ )", line)
    paragraph = etree.SubElement(cell, f"{TEXT}p")
    paragraph.text = first
    for space, after in zip(others[::2], others[1::2], strict=True):
        etree.SubElement(paragraph, f"{TEXT}tab" if space == "\t" else f"{TEXT}s").tail = after
