"""The shapes on a board: stacks seen from the side, flat tokens, arrows and badges."""

from math import hypot
from typing import NamedTuple
from xml.etree.ElementTree import Element

from abandekit.drawing.markup import add, add_text, number
from abandekit.drawing.themes import Theme
from abandekit.rules.boards import Point

# The length of a link. Three pieces are lower than the 52 units between two rows.
LINK = 60
BADGE = 8.5
ARROW = 5.6


class PieceShape(NamedTuple):
    half_width: float
    half_depth: float
    thickness: float

    def top(self, height: int) -> float:
        """How far the centre of the top face lies above the stack's centre."""
        return height * self.thickness / 2

    def reach(self, height: int, direction: Point) -> float:
        """About how far the stack's outline is from its centre."""
        return 1 / hypot(direction[0] / self.half_width, direction[1] / (self.half_depth + self.top(height)))


DISC = PieceShape(22, 12, 8.5)
TOKEN = PieceShape(23, 23, 0)


def _cylinder(x: float, top: float, bottom: float, half_width: float, half_depth: float) -> str:
    arc = f"a{number(half_width)} {number(half_depth)} 0 0 0"
    across = number(2 * half_width)
    left_and_bottom = f"M{number(x - half_width)} {number(top)}V{number(bottom)}{arc} {across} 0"
    return f"{left_and_bottom}V{number(top)}{arc}-{across} 0z"


def _outline(at: Point, height: int, shape: PieceShape, margin: float) -> str:
    rise = shape.top(height)
    return _cylinder(at[0], at[1] - rise, at[1] + rise, shape.half_width + margin, shape.half_depth + margin)


def draw_stack(
    group: Element, at: Point, stack: str, shape: PieceShape, theme: Theme, label: str = ""
) -> None:
    x, y = at
    level = y + shape.top(len(stack))
    for letter in stack if shape.thickness else "":
        side = _cylinder(x, level - shape.thickness, level, shape.half_width, shape.half_depth)
        add(group, "path", d=side, fill=theme.piece(letter).side, stroke=theme.piece(letter).edge)
        level -= shape.thickness
    top = theme.piece(stack[-1])
    across, deep = shape.half_width, shape.half_depth
    add(group, "ellipse", cx=x, cy=level, rx=across, ry=deep, fill=top.top, stroke=top.edge)
    outline = _outline(at, len(stack), shape, 0)
    add(group, "path", d=outline, fill="none", stroke=theme.outline, stroke_width=1.6)
    if label:
        size = 20 if len(label) < 3 else 15
        add_text(group, label, x, level, size, fill=top.figure, font_weight="bold", text_anchor="middle")


def draw_glow(parent: Element, at: Point, height: int, shape: PieceShape, theme: Theme) -> None:
    outline = _outline(at, height, shape, 5.5)
    add(parent, "path", d=outline, fill=theme.glow, stroke=theme.last, stroke_width=1.2)


def draw_ring(parent: Element, at: Point, height: int, shape: PieceShape, colour: str) -> None:
    add(parent, "path", d=_outline(at, height, shape, 4.5), fill="none", stroke=colour, stroke_width=3.5)


def draw_arrow(parent: Element, start: Point, end: Point, gaps: Point, colour: str, halo: str) -> None:
    """An arrow that leaves `gaps` free at its two ends."""
    length = hypot(end[0] - start[0], end[1] - start[1])
    along = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    tail, tip = gaps[0], length - gaps[1]
    neck, barb = tip - 2.6 * ARROW, 1.55 * ARROW
    side = [(tail, ARROW / 2), (neck, ARROW / 2), (neck, barb)]
    outline = [*side, (tip, 0), *((forward, -across) for forward, across in reversed(side))]
    points = " ".join(
        f"{number(start[0] + forward * along[0] - across * along[1])},"
        f"{number(start[1] + forward * along[1] + across * along[0])}"
        for forward, across in outline
    )
    add(parent, "polygon", points=points, fill=colour, stroke=halo, stroke_width=1.3, stroke_linejoin="round")


def draw_cross(parent: Element, at: Point, colour: str, halo: str) -> None:
    strokes = f"M{number(at[0] - 10)} {number(at[1] - 10)}l20 20m0-20l-20 20"
    for stroke, width in ((halo, 9), (colour, 5)):
        add(parent, "path", d=strokes, stroke=stroke, stroke_width=width, stroke_linecap="round")


def draw_badge(parent: Element, at: Point, kind: str, theme: Theme) -> None:
    """A Z for `sleeping`, a padlock for `bound`."""
    x, y = at
    badge = add(parent, "g", stroke=theme.ink, stroke_width=1.6, fill="none", stroke_linejoin="round")
    add(badge, "circle", cx=x, cy=y, r=BADGE, fill=theme.paper, stroke_width=1.2)
    if kind == "sleeping":
        add(badge, "path", d=f"M{number(x - 3.6)} {number(y - 3.8)}h7l-7 7.6h7.4", stroke_width=1.9)
    else:
        add(badge, "path", d=f"M{number(x - 2.4)} {number(y)}v-2.6a2.4 2.4 0 0 1 4.8 0v2.6")
        add(badge, "rect", x=x - 4.2, y=y - 0.8, width=8.4, height=6, rx=1, fill=theme.ink, stroke="none")
