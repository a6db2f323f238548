"""Draws the single shapes on a board: stacks, rings, arrows, crosses and badges. All lengths are in SVG units."""

from math import atan2, degrees, hypot
from typing import NamedTuple
from xml.etree.ElementTree import Element

from abandekit.drawing.markup import add, add_text, svg_number
from abandekit.drawing.themes import Theme
from abandekit.rules.boards import Point

# The distance between two neighbouring cells. Rows of the hex board are then 52 units apart, which leaves
# room for a stack of three pieces.
LINK = 60
BADGE_RADIUS = 8.5
ARROW_WIDTH = 5.6


class PieceShape(NamedTuple):
    """The size of a piece in the picture. Its top face is an ellipse with the radii `half_width` and `half_depth`."""

    half_width: float
    half_depth: float
    thickness: float

    def top(self, height: int) -> float:
        """Return how far the top face of a stack of `height` pieces is above the centre of the stack."""
        return height * self.thickness / 2

    def reach(self, height: int, direction: Point) -> float:
        """Return roughly how far a stack's outline is from its centre, in the direction of a unit vector."""
        return 1 / hypot(direction[0] / self.half_width, direction[1] / (self.half_depth + self.top(height)))


# Pieces that can be stacked are discs, seen from the side. Abeo's pieces are flat tokens, seen from above.
DISC = PieceShape(22, 12, 8.5)
TOKEN = PieceShape(23, 23, 0)


def _cylinder(x: float, top: float, bottom: float, half_width: float, half_depth: float) -> str:
    """Return the SVG path of a cylinder's outline. `top` and `bottom` are the y coordinates of its two faces."""
    arc = f"a{svg_number(half_width)} {svg_number(half_depth)} 0 0 0"
    across = svg_number(2 * half_width)
    left_and_bottom = f"M{svg_number(x - half_width)} {svg_number(top)}V{svg_number(bottom)}{arc} {across} 0"
    return f"{left_and_bottom}V{svg_number(top)}{arc}-{across} 0z"


def _outline(at: Point, height: int, shape: PieceShape, margin: float) -> str:
    """Return the SVG path that surrounds a stack of `height` pieces at a distance of `margin`."""
    rise = shape.top(height)
    return _cylinder(at[0], at[1] - rise, at[1] + rise, shape.half_width + margin, shape.half_depth + margin)


def draw_stack(
    group: Element, at: Point, stack: str, shape: PieceShape, theme: Theme, label: str = ""
) -> None:
    """Draw a stack, with `label` on its top face. `stack` lists the pieces from bottom to top, such as `BWB`."""
    x, y = at
    level = y + shape.top(len(stack))
    for letter in stack if shape.thickness else "":
        side = _cylinder(x, level - shape.thickness, level, shape.half_width, shape.half_depth)
        add(group, "path", d=side, fill=theme.piece(letter).side, stroke=theme.piece(letter).edge)
        level -= shape.thickness
    top = theme.piece(stack[-1])
    rx, ry = shape.half_width, shape.half_depth
    add(group, "ellipse", cx=x, cy=level, rx=rx, ry=ry, fill=top.top, stroke=top.edge)
    outline = _outline(at, len(stack), shape, 0)
    add(group, "path", d=outline, fill="none", stroke=theme.outline, stroke_width=1.6)
    if label:
        size = 20 if len(label) < 3 else 15
        add_text(group, label, x, level, size, fill=top.label, font_weight="bold", text_anchor="middle")


def draw_highlight(parent: Element, at: Point, height: int, shape: PieceShape, theme: Theme) -> None:
    """Draw the coloured patch that goes behind the stack that was moved or placed last."""
    outline = _outline(at, height, shape, 5.5)
    add(parent, "path", d=outline, fill=theme.highlight, stroke=theme.last, stroke_width=1.2)


def draw_ring(parent: Element, at: Point, height: int, shape: PieceShape, colour: str) -> None:
    """Draw a ring around a stack of `height` pieces."""
    add(parent, "path", d=_outline(at, height, shape, 4.5), fill="none", stroke=colour, stroke_width=3.5)


def draw_arrow(parent: Element, start: Point, end: Point, gaps: Point, colour: str, halo: str) -> None:
    """Draw an arrow from `start` to `end`, with an edge in the colour `halo`.

    `gaps` gives the distances by which the arrow is shortened at its tail and at its tip.
    """
    length = hypot(end[0] - start[0], end[1] - start[1])
    along = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    tail, tip = gaps[0], length - gaps[1]
    # The outline is given as distances along the arrow and across it. The head begins at the neck.
    neck, barb = tip - 2.6 * ARROW_WIDTH, 1.55 * ARROW_WIDTH
    side = [(tail, ARROW_WIDTH / 2), (neck, ARROW_WIDTH / 2), (neck, barb)]
    outline = [*side, (tip, 0), *((forward, -across) for forward, across in reversed(side))]
    points = " ".join(
        f"{svg_number(start[0] + forward * along[0] - across * along[1])},"
        f"{svg_number(start[1] + forward * along[1] + across * along[0])}"
        for forward, across in outline
    )
    add(parent, "polygon", points=points, fill=colour, stroke=halo, stroke_width=1.3, stroke_linejoin="round")


def draw_pointer(parent: Element, start: Point, towards: Point, colour: str, edge: str) -> None:
    """Draw a small arrowhead beside the point `start`, which points in the direction of `towards`."""
    angle = degrees(atan2(towards[1] - start[1], towards[0] - start[0]))
    place = f"translate({svg_number(start[0])} {svg_number(start[1])}) rotate({svg_number(angle)})"
    add(parent, "polygon", points="13,-6 26,0 13,6", transform=place, fill=colour, stroke=edge)


def draw_cross(parent: Element, at: Point, colour: str, halo: str) -> None:
    """Draw the cross that marks an illegal move, with an edge in the colour `halo`."""
    strokes = f"M{svg_number(at[0] - 10)} {svg_number(at[1] - 10)}l20 20m0-20l-20 20"
    for stroke, width in ((halo, 9), (colour, 5)):
        add(parent, "path", d=strokes, stroke=stroke, stroke_width=width, stroke_linecap="round")


def draw_badge(parent: Element, at: Point, kind: str, theme: Theme) -> None:
    """Draw a small round icon: a Z if `kind` is `sleeping`, and a padlock if it is `bound`."""
    x, y = at
    badge = add(parent, "g", stroke=theme.ink, stroke_width=1.6, fill="none", stroke_linejoin="round")
    add(badge, "circle", cx=x, cy=y, r=BADGE_RADIUS, fill=theme.paper, stroke_width=1.2)
    if kind == "sleeping":
        add(badge, "path", d=f"M{svg_number(x - 3.6)} {svg_number(y - 3.8)}h7l-7 7.6h7.4", stroke_width=1.9)
    else:
        add(badge, "path", d=f"M{svg_number(x - 2.4)} {svg_number(y)}v-2.6a2.4 2.4 0 0 1 4.8 0v2.6")
        add(badge, "rect", x=x - 4.2, y=y - 0.8, width=8.4, height=6, rx=1, fill=theme.ink, stroke="none")
