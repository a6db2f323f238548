"""Changing cells of an OpenDocument spreadsheet in its XML."""

import io
import re
import zipfile
from collections.abc import Iterator
from copy import deepcopy
from functools import cached_property

from lxml import etree

from abandekit.english import quoted
from abandekit.formats.changes import Matter
from abandekit.formats.sheets import ods
from abandekit.formats.sheets.cell_editor import NewTexts, SheetEditor, day_in, is_number
from abandekit.formats.sheets.cells import Sheets
from abandekit.formats.sheets.ods import OFFICE, TABLE, TEXT
from abandekit.formats.sheets.xml_parts import Element, parse_part, part_bytes
from abandekit.formats.zips import unpacking, with_parts_replaced

_META = "meta.xml"
_GENERATOR = "{urn:oasis:names:tc:opendocument:xmlns:meta:1.0}generator"
_ADDRESS = "{http://www.w3.org/1999/xlink}href"


class OdsEditor(SheetEditor):
    @cached_property
    def content(self) -> Element:
        return ods.open_content(self.source.data)

    def sheets(self) -> Sheets:
        return ods.sheets_in(self.content)

    def attachments(self) -> list[Matter]:
        notes = ["".join(map(str, note.itertext())) for note in self.content.iter(f"{OFFICE}annotation")]
        links = [link.get(_ADDRESS, "") for link in self.content.iter(f"{TEXT}a")]
        return [Matter(text, f"a cell's note or link, {quoted(text)}") for text in notes + links]

    def with_texts(self, texts: NewTexts, rows_read: set[tuple[str, int]]) -> bytes:
        content = deepcopy(self.content)
        for table in ods.tables_in(content):
            own = texts.get(table.get(f"{TABLE}name", ""), {})
            by_row: dict[int, list[int]] = {}
            for row, column in sorted(own):
                by_row.setdefault(row - 1, []).append(column)
            for index, row_element in _singled_out(ods.rows_in(table), list(by_row), ods.ROWS_REPEATED):
                for column, cell in _singled_out(
                    ods.cells_in(row_element), by_row[index], ods.COLUMNS_REPEATED
                ):
                    _set_text(cell, own[index + 1, column])
        parts = {ods.CONTENT: part_bytes(content)}
        if self.has_formulas and _META in zipfile.ZipFile(io.BytesIO(self.source.data)).namelist():
            with unpacking(ods.WHAT):
                meta = parse_part(self.source.data, _META)
            # LibreOffice calculates a workbook on opening unless it wrote the file itself.
            for generator in meta.iter(_GENERATOR):
                generator.text = "abandekit"
            parts[_META] = part_bytes(meta)
        return with_parts_replaced(self.source.data, parts)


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
    kind, day = cell.get(f"{OFFICE}value-type"), day_in(text)
    for name in list(cell.attrib):
        if str(name).endswith(("value", "value-type")):
            del cell.attrib[name]
    if kind == "float" and is_number(text):
        cell.attrib.update({f"{OFFICE}value-type": kind, f"{OFFICE}value": text})
    elif kind == "date" and day:
        cell.attrib.update({f"{OFFICE}value-type": kind, f"{OFFICE}date-value": str(day)})
    elif text:
        cell.set(f"{OFFICE}value-type", "string")
    link = cell.find(f"{TEXT}p//{TEXT}a")
    for paragraph in cell.findall(f"{TEXT}p"):
        cell.remove(paragraph)
    for line in text.split("\n") if text else ():
        paragraph = etree.SubElement(cell, f"{TEXT}p")
        _fill(paragraph if link is None else etree.SubElement(paragraph, link.tag, link.attrib), line)


def _fill(element: Element, line: str) -> None:
    """Tabs, and spaces after the first, are elements."""
    first, *others = re.split(r"(\t|(?<= ) |^ )", line)
    element.text = first
    for space, after in zip(others[::2], others[1::2], strict=True):
        etree.SubElement(element, f"{TEXT}tab" if space == "\t" else f"{TEXT}s").tail = after
