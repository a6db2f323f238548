"""The keyword arguments of `render`, in groups, and the checks of their values.

The docstring of `render`, in rendering.py, explains each option.
"""

import re
from collections.abc import Iterable
from math import ceil, floor
from typing import Any, TypedDict, get_args

from abandekit.drawing.export import MILLIMETRES_PER_INCH, PIXELS_PER_INCH, Width
from abandekit.drawing.scene import Coordinates, DiagramStyle
from abandekit.drawing.themes import ThemeName, find_theme
from abandekit.notation.moves import Dialect, capture, parse_move
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.wording import quoted

SIZES = range(50, 8001)
_UNITS_PER_INCH = {"cm": MILLIMETRES_PER_INCH / 10, "mm": MILLIMETRES_PER_INCH, "in": 1}
_SIZE = re.compile(r"(?P<pixels>-?[0-9]+) *(?:px)?|(?P<length>[0-9]*[.,]?[0-9]+) *(?P<unit>cm|mm|in)")
DPIS = range(10, 2401)
# Marks and arrows are spelled like placements and captures, but an arrow may join any two cells.
_ANY_TWO_CELLS = Dialect(capture, has_doubles=False)


class DiagramOptions(TypedDict, total=False):
    """The options that say what a diagram shows, and how large it is. `render_svg` takes only this group."""

    title: str | None
    language: str | None
    theme: ThemeName
    size: int | str | None
    hands: bool
    turn: bool
    score: bool
    caption: bool
    legend: bool
    coordinates: Coordinates
    placements: bool
    captures: bool
    captures_from: Iterable[str]
    both_sides: bool
    bound: bool
    sleeping: bool | None
    remove_sleeping: bool
    marks: Iterable[str]
    arrows: Iterable[str]


class ImageOptions(TypedDict, total=False):
    """The options for a game that is drawn as one or more images."""

    dpi: int | None
    numbers: tuple[int, int] | bool
    every: int | None
    each_ply: bool


class ArticleOptions(TypedDict, total=False):
    """The options for articles. `puzzle` also applies to the viewer."""

    article: bool
    puzzle: bool
    paper: str | None
    number_diagrams: bool


class RenderOptions(DiagramOptions, ImageOptions, ArticleOptions, total=False):
    """All the options of `render`: the three groups, and the two ways to choose a position of the game."""

    ply: int | None
    move: str | None


def check_keywords(function: str, keywords: Iterable[str], group: type[DiagramOptions]) -> None:
    """Raise TypeError for a keyword that is not in the group, which Python does not do for `**options`."""
    for keyword in keywords:
        if keyword not in group.__annotations__:
            raise TypeError(f"{function}() got an unexpected keyword argument '{keyword}'")


def parse_size(size: int | str | None) -> Width | None:
    """Return the width that the option `size` gives: pixels, or a printed width such as `6cm`, `60mm` or `2.5in`.

    Raise AbandekitError if the size is written in another way, or is out of range.
    """
    if size is None:
        return None
    if not (match := _SIZE.fullmatch(str(size).strip().lower())):
        examples = "a number of pixels such as 400, or a printed width such as 6cm, 60mm or 2.5in"
        raise AbandekitError(f"the size must be {examples}, not {quoted(str(size))}")
    unit = match["unit"]
    scale = PIXELS_PER_INCH / _UNITS_PER_INCH[unit] if unit else 1
    pixels = float((match["length"] or match["pixels"]).replace(",", ".")) * scale
    if not SIZES[0] <= pixels <= SIZES[-1]:
        least, most = ceil(10 * SIZES[0] / scale) / 10, floor(SIZES[-1] / scale)
        raise AbandekitError(f"the size must be from {least:g} to {most} {unit or 'pixels'}, not {size}")
    return Width(pixels, is_printed=bool(unit))


def check_values(options: RenderOptions, format: str) -> None:
    """Raise AbandekitError if a number is out of range, or if `dpi` is given for a format other than PNG."""
    parse_size(options.get("size"))
    dpi, every = options.get("dpi"), options.get("every")
    if dpi is not None and format != "png":
        raise AbandekitError("only a PNG file has a resolution", "leave out {dpi}")
    if dpi is not None and dpi not in DPIS:
        raise AbandekitError(f"the resolution must be from {DPIS[0]} to {DPIS[-1]} dots per inch, not {dpi}")
    if every is not None and every < 1:
        raise AbandekitError("there must be at least 1 ply between diagrams")
    if (numbers := options.get("numbers")) and numbers is not True:
        first, last = numbers
        if not 1 <= first <= last:
            raise AbandekitError(f"the plies to number must be a range such as 1-16, not {first}-{last}")


def diagram_style(options: DiagramOptions) -> DiagramStyle:
    """Return the style that the options describe. Raise AbandekitError for a wrong value."""
    fields: dict[str, Any] = {name: value for name, value in options.items() if name in DiagramStyle._fields}
    fields["theme"] = find_theme(options.get("theme", "colour"))
    fields["coordinates"] = choice(
        "the coordinates", options.get("coordinates", "edge"), *get_args(Coordinates)
    )
    for name, parse in (("marks", _parse_mark), ("arrows", _parse_arrow), ("captures_from", _parse_cell)):
        texts = fields.get(name, ())
        fields[name] = tuple(map(parse, [texts] if isinstance(texts, str) else texts))
    return DiagramStyle(**fields)


def _parse_cells(text: str, count: int, expected: str) -> tuple[str, ...]:
    """Return the `count` different cells that `text` names. `expected` describes the right form, for the error."""
    cells = parse_move(text, _ANY_TWO_CELLS).cells
    if len(set(cells)) != count or len(cells) != count:
        raise AbandekitError(f"{quoted(text)} is not {expected}")
    return cells


def _parse_cell(text: str) -> str:
    return _parse_cells(text, 1, "a cell such as d4")[0]


def _parse_mark(text: str) -> tuple[str, ...]:
    """Return the cell and the label of a mark that is written as `d4` or `d4=A`."""
    cell, _, label = text.partition("=")
    if len(label) > 2:
        raise AbandekitError(f"the label of a mark can have at most two characters, not {quoted(label)}")
    return *_parse_cells(cell, 1, "a mark such as d4 or d4=A"), label


def _parse_arrow(text: str) -> tuple[str, ...]:
    return _parse_cells(text, 2, "an arrow such as d4-e4")
