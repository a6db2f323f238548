"""Text in any script, for Typst.

Inside an SVG, Typst gives up on a second font if the two shape a line into different numbers of glyphs, as a ligature
makes them do, and draws boxes. So lines that may need a second font are taken out, and set over the picture.
"""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, fromstring, tostring

# Runs of characters that Typst's own font may lack: all but Latin letters and common punctuation.
UNUSUAL = re.compile(r"[^\x00-\u017f–—‘’‚“”„…−]+")
_PLACING = re.compile(r"translate\((\S+) (\S+)\) scale\((\S+)\)")

# It draws what `lettered` gives.
TYPST_FUNCTION = """
#let lettered(picture, width, alt: none) = block(width: width, breakable: false, {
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


def lettered(svg: str) -> dict[str, Any]:
    """The `svg` without its lines of unusual text, and those `lines`, measured in widths of the picture."""
    if not UNUSUAL.search(svg):
        return {"svg": svg, "lines": []}
    root = fromstring(svg)
    lines = list(_take_lines(root, 0, 0, 1 / _inner_width(root)))
    return {"svg": tostring(root, encoding="unicode"), "lines": lines}


def _inner_width(svg: Element) -> float:
    return float(svg.attrib["viewBox"].split()[2])


def _take_lines(parent: Element, left: float, top: float, scale: float) -> Iterator[dict[str, Any]]:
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
            yield from _take_lines(child, x, y, scale * float(child.attrib["width"]) / _inner_width(child))
        elif placing := _PLACING.fullmatch(child.get("transform", "")):
            across, down, factor = map(float, placing.groups())
            yield from _take_lines(child, left + scale * across, top + scale * down, scale * factor)
        else:
            yield from _take_lines(child, left, top, scale)
