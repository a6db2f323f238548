"""Helpers for building SVG. They use ElementTree, which escapes text, so a user's text cannot become markup."""

import re
import unicodedata
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from abandekit.support.languages import ENGLISH, current_language

# The first font is installed with abandekit[print]. The others have letters of about the same widths.
FONTS = "'Libertinus Serif', 'Times New Roman', 'Liberation Serif', Times, serif"
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def svg_number(value: float) -> str:
    """Format a coordinate or length. Rounding to one decimal keeps the output the same on every machine."""
    return f"{round(value, 1) + 0.0:g}"


def xml_safe(text: str) -> str:
    """Replace control characters, and other characters that XML forbids, by the replacement character U+FFFD."""
    return _NOT_IN_XML.sub("\ufffd", text)


def add(parent: Element, tag: str, text: str | None = None, **attributes: str | float) -> Element:
    """Append a new element to `parent`, and return the new element.

    Attribute names are converted from Python's spelling: `stroke_width` becomes `stroke-width`.
    """
    values = {
        name.replace("_", "-"): xml_safe(value) if isinstance(value, str) else svg_number(value)
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, values)
    element.text = text and xml_safe(text)
    return element


def add_text(
    parent: Element, text: str, x: float, y: float, size: float, **attributes: str | float
) -> Element:
    """Append a <text> element whose digits and capital letters are vertically centred on `y`."""
    return add(parent, "text", text, x=x, y=y + 0.33 * size, font_size=size, **attributes)


def text_width(text: str, size: float) -> float:
    """Estimate the width of `text` at a font size. The estimate is generous, because the reader's font is unknown."""
    wide = sum(unicodedata.east_asian_width(char) in "WF" or char in "WM@%—mw" for char in text)
    capitals = sum(char.isupper() for char in text)
    return size * (0.5 * len(text) + 0.5 * wide + 0.22 * capitals)


def wrap(text: str, size: float, width: float) -> list[str]:
    """Break `text` into lines that are no wider than `width`. Words joined by a no-break space stay together."""
    lines = [""]
    for word in re.findall(r"(?:\S|\u00a0)+", text):
        if lines[-1] and text_width(f"{lines[-1]} {word}", size) > width:
            lines.append("")
        # A word that is wider than a line is broken between any two letters.
        parts = [f" {word}" if lines[-1] else word] if text_width(word, size) <= width else list(word)
        for part in parts:
            if text_width(lines[-1] + part, size) > width:
                lines.append("")
            lines[-1] += part
    return lines if lines[0] else []


class Picture(NamedTuple):
    """An <svg> element, with the width and height of its viewBox."""

    root: Element
    width: float
    height: float

    def svg(self, width: float | None = None, unit: str = "") -> str:
        """Return the picture as a complete SVG document of this width, or else of its natural width.

        `unit` is a unit of SVG, such as `mm`. Without a unit, the width is in pixels.
        """
        width = width or self.width
        size = {
            "width": svg_number(width) + unit,
            "height": svg_number(width * self.height / self.width) + unit,
        }
        root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg"} | size | self.root.attrib)
        root.extend(self.root)
        return tostring(root, encoding="unicode") + "\n"

    def put_on(self, parent: Element, x: float, y: float, width: float) -> None:
        """Add the picture to a larger picture, scaled to `width`, with its top left corner at `x`, `y`."""
        inner = add(parent, "svg", x=x, y=y, width=width, height=width * self.height / self.width)
        inner.attrib |= self.root.attrib
        inner.extend(self.root)


def make_picture(
    content: Element, width: float, height: float, title: str, description: str, background: str
) -> Picture:
    """Return a picture of the children of `content`, with a title, a description and a background colour.

    The picture uses no ids and no style sheet, so several pictures in one web page cannot affect each other.
    """
    root = Element(
        "svg",
        {"viewBox": f"0 0 {svg_number(width)} {svg_number(height)}", "role": "img", "font-family": FONTS},
    )
    if current_language() != ENGLISH:
        root.set("lang", current_language().replace("_", "-"))
    add(root, "title", title)
    add(root, "desc", description)
    add(root, "rect", width=width, height=height, fill=background)
    root.extend(content)
    return Picture(root, width, height)
