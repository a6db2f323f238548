"""Building SVG and HTML with ElementTree, which keeps users' text as text."""

import re
import unicodedata
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from abandekit.support.languages import ENGLISH, current_language

# The first comes with the print extra, and the others have the same proportions.
FONTS = "'Libertinus Serif', 'Times New Roman', 'Liberation Serif', Times, serif"
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def number(value: float) -> str:
    """A coordinate as text. One decimal keeps the output the same on every machine."""
    return f"{round(value, 1) + 0.0:g}"


def legible(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def add(parent: Element, tag: str, text: str | None = None, **attributes: str | float) -> Element:
    """A new last child. `stroke_width` is written `stroke-width`, and `class_` as `class`."""
    values = {
        name.rstrip("_").replace("_", "-"): legible(value) if isinstance(value, str) else number(value)
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, values)
    element.text = text and legible(text)
    return element


def add_text(
    parent: Element, text: str, x: float, y: float, size: float, **attributes: str | float
) -> Element:
    """Text whose figures and capitals are centred on `y`."""
    return add(parent, "text", text, x=x, y=y + 0.33 * size, font_size=size, **attributes)


def text_width(text: str, size: float) -> float:
    """A generous guess, since the reader's font is not known."""
    wide = sum(unicodedata.east_asian_width(char) in "WF" or char in "WM@%—mw" for char in text)
    capitals = sum(char.isupper() for char in text)
    return size * (0.5 * len(text) + 0.5 * wide + 0.22 * capitals)


def wrap(text: str, size: float, width: float) -> list[str]:
    """Lines no wider than `width`. A no-break space holds two words together."""
    lines = [""]
    for word in re.findall(r"(?:\S|\u00a0)+", text):
        if lines[-1] and text_width(f"{lines[-1]} {word}", size) > width:
            lines.append("")
        # A word that is wider than a line is broken between any two letters.
        pieces = [f" {word}" if lines[-1] else word] if text_width(word, size) <= width else list(word)
        for piece in pieces:
            if text_width(lines[-1] + piece, size) > width:
                lines.append("")
            lines[-1] += piece
    return lines if lines[0] else []


class Picture(NamedTuple):
    """An <svg> element, and its size in its own units."""

    root: Element
    width: float
    height: float

    def svg(self, pixels: int | None = None) -> str:
        """A document of its own, `pixels` wide."""
        width = pixels or self.width
        size = {"width": number(width), "height": number(width * self.height / self.width)}
        root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg"} | size | self.root.attrib)
        root.extend(self.root)
        return tostring(root, encoding="unicode") + "\n"

    def put_on(self, parent: Element, x: float, y: float, width: float) -> None:
        inner = add(parent, "svg", x=x, y=y, width=width, height=width * self.height / self.width)
        inner.attrib |= self.root.attrib
        inner.extend(self.root)


def picture(
    content: Element, width: float, height: float, title: str, description: str, paper: str
) -> Picture:
    """Frame the children of `content`. With no ids and no style sheet, pictures in a page never clash."""
    root = Element(
        "svg", {"viewBox": f"0 0 {number(width)} {number(height)}", "role": "img", "font-family": FONTS}
    )
    if current_language() != ENGLISH:
        root.set("lang", current_language().replace("_", "-"))
    add(root, "title", title)
    add(root, "desc", description)
    add(root, "rect", width=width, height=height, fill=paper)
    root.extend(content)
    return Picture(root, width, height)
