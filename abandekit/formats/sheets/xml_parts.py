"""The XML files inside a workbook. lxml writes them back with their prefixes, which office programs need."""

import io
import zipfile

from lxml import etree

Element = etree._Element  # noqa: SLF001 (lxml has no other name for it)


def parse_part(workbook: bytes, name: str) -> Element:
    content = zipfile.ZipFile(io.BytesIO(workbook)).read(name)
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False))


def part_bytes(root: Element) -> bytes:
    return etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)
