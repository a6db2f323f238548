"""Makes Typst draw names in any script, such as Chinese, correctly in diagrams.

If Typst's main font lacks a character, Typst normally takes the character from a fallback font. Inside an SVG,
that fails if the two fonts turn the line into different numbers of glyphs, which happens when the line has a
ligature such as "ft". Typst then draws boxes. This module avoids the problem: it removes the lines that may
need a fallback font from the SVG, and has Typst place them over the picture as ordinary text.
"""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, fromstring, tostring

# Matches text that Typst's main font may lack: anything other than Latin letters and common punctuation.
UNUSUAL = re.compile(r"[^\x00-\u017f–—‘’‚“”„…−]+")
_TRANSFORM = re.compile(r"translate\((\S+) (\S+)\) scale\((\S+)\)")

# Typst code that draws the result of `split_off_unusual_text`: first the SVG, and then the lines of text on top.
TYPST_FUNCTION = """
#let show-picture(picture, width, alt: none) = block(width: width, breakable: false, {
  image(bytes(picture.svg), format: "svg", width: width, alt: alt)
  for line in picture.lines {
    let words = text(
      font: ("Libertinus Serif", "New Computer Modern Math"),
      size: line.size * width, fill: rgb(line.fill), weight: line.weight, style: line.style,
      top-edge: "baseline", bottom-edge: "baseline", line.text,
    )
    context {
      let length = measure(words).width
      let left-end = line.x * width - line.anchor * length
      place(top + left, dx: left-end, dy: line.y * width, box(width: length + 1pt, align(left, words)))
    }
  }
})
"""


def split_off_unusual_text(svg: str) -> dict[str, Any]:
    """Remove the lines of text that match UNUSUAL from an SVG document.

    Return a dict with the remaining document under `svg`, and the removed lines under `lines`. Each line has
    its text, position, size and style. Positions and sizes are fractions of the picture's width.
    """
    if not UNUSUAL.search(svg):
        return {"svg": svg, "lines": []}
    root = fromstring(svg)
    lines = list(_remove_unusual_lines(root, 0, 0, 1 / _viewbox_width(root)))
    return {"svg": tostring(root, encoding="unicode"), "lines": lines}


def _viewbox_width(svg: Element) -> float:
    return float(svg.attrib["viewBox"].split()[2])


def _remove_unusual_lines(parent: Element, left: float, top: float, scale: float) -> Iterator[dict[str, Any]]:
    """Remove the unusual <text> elements at any depth below `parent`, and yield a description of each.

    `left` and `top` are the place of the parent's origin in the whole picture. `scale` converts the parent's
    units to fractions of the picture's width.
    """
    for child in list(parent):
        x, y = left + scale * float(child.get("x", 0)), top + scale * float(child.get("y", 0))
        if child.tag.endswith("}text") and UNUSUAL.search(child.text or ""):
            parent.remove(child)
            yield {
                "text": child.text,
                "x": x,
                "y": y,
                "size": scale * float(child.attrib["font-size"]),
                "anchor": {"start": 0, "middle": 0.5, "end": 1}[child.get("text-anchor", "start")],
                "fill": child.get("fill", "#000"),
                "weight": "bold" if child.get("font-weight") == "bold" else "regular",
                "style": child.get("font-style", "normal"),
            }
        elif child.tag.endswith("}svg"):
            factor = float(child.attrib["width"]) / _viewbox_width(child)
            yield from _remove_unusual_lines(child, x, y, scale * factor)
        elif transform := _TRANSFORM.fullmatch(child.get("transform", "")):
            dx, dy, factor = map(float, transform.groups())
            yield from _remove_unusual_lines(child, left + scale * dx, top + scale * dy, scale * factor)
        else:
            yield from _remove_unusual_lines(child, left, top, scale)
