"""The board of a diagram: lines, coordinates, stacks and what is drawn over them."""

from collections.abc import Iterator
from copy import copy
from math import dist, hypot
from xml.etree.ElementTree import Element

from abandekit.drawing import shapes
from abandekit.drawing.markup import add, add_text, number, text_width
from abandekit.drawing.scene import Scene, Style
from abandekit.drawing.shapes import LINK
from abandekit.notation.moves import Move, arrow, landing_cells
from abandekit.rules.boards import Label, Layout, Point
from abandekit.rules.replay import variant_in

LABEL_SIZE = 20
# From a cell to the edge of the plate, and on to its coordinate.
PLATE = 33
LABEL_GAP = 47
MARGIN = 8
NARROWEST = 440
# How far from its cell the mark on an empty one ends.
MARK_REACH = 20


def _label_text(label: Label) -> str:
    return label.text.replace("-", "−")


def _hull(points: list[Point]) -> list[Point]:
    """The corners of the convex outline, by Andrew's monotone chain."""
    outline: list[Point] = []
    ordered = sorted((round(x, 1), round(y, 1)) for x, y in points)
    for sweep in (ordered, ordered[::-1]):
        chain: list[Point] = []
        for x, y in sweep:
            while len(chain) > 1:
                (first_x, first_y), (last_x, last_y) = chain[-2:]
                if (last_x - first_x) * (y - first_y) - (last_y - first_y) * (x - first_x) > LINK:
                    break
                chain.pop()
            chain.append((x, y))
        outline += chain[:-1]
    return outline


class BoardView:
    def __init__(self, layout: Layout, scene: Scene, style: Style) -> None:
        self.layout = layout
        self.style = style
        self.theme = style.theme
        self.shape = shapes.DISC if variant_in(scene.position).rules.tallest_stack > 1 else shapes.TOKEN
        xs, ys = ([LINK * point[axis] for point in layout.points.values()] for axis in (0, 1))
        # A wide board is printed smaller, so its text must be larger.
        self.text_scale = min(1.5, max(1, round((max(xs) - min(xs)) / (6.5 * LINK), 2)))
        self.label_size = LABEL_SIZE * self.text_scale
        reaches = [
            LINK * label.point[0]
            + label.direction[0] * (LABEL_GAP + text_width(_label_text(label), self.label_size))
            for label in layout.labels
        ]
        # The board itself is centred, even with coordinates on one side only.
        centre = (min(xs) + max(xs)) / 2
        half = max(abs(reach - centre) for reach in [max(xs) + PLATE, *reaches])
        self.width = max(NARROWEST, round(2 * (half + MARGIN)))
        below = LABEL_GAP + LABEL_SIZE / 2 if any(label.direction[1] for label in layout.labels) else PLATE
        self.height = round(max(ys) - min(ys) + PLATE + below + 2 * MARGIN)
        self.corner = centre - self.width / 2, min(ys) - PLATE - MARGIN
        self.at = {cell: self._placed(point) for cell, point in layout.points.items()}
        self._set_scene(scene)

    def _set_scene(self, scene: Scene) -> None:
        self.scene = scene
        self.stacks = scene.position.stacks
        self.legal = scene.position.legal_moves() if self.style.placements or self.style.captures else []
        self.badges = {
            "sleeping": scene.position.sleeping() if scene.is_final else [],
            "bound": scene.position.bound() if self.style.bound else [],
        }

    def showing(self, scene: Scene) -> "BoardView":
        """The same board with another scene on it."""
        view = copy(self)
        view._set_scene(scene)  # noqa: SLF001 (it is of this very class)
        return view

    def _placed(self, point: Point) -> Point:
        return LINK * point[0] - self.corner[0], LINK * point[1] - self.corner[1]

    def draw(self, parent: Element) -> None:
        self.draw_grid(parent)
        self.draw_under_stacks(parent)
        for cell, stack, label in self.labelled_stacks():
            group = add(parent, "g", data_cell=cell, data_stack=stack, stroke_width=1.2)
            shapes.draw_stack(group, self.at[cell], stack, self.shape, self.theme, label)
        self.draw_over_stacks(parent)

    def draw_under_stacks(self, parent: Element) -> None:
        last = self.scene.last_move
        for cell in landing_cells(last) if last else ():
            if cell in self.stacks:
                shapes.draw_glow(parent, self.at[cell], len(self.stacks[cell]), self.shape, self.theme)
        self._arrows(parent, long=True)

    def draw_over_stacks(self, parent: Element) -> None:
        self._placements(parent, self.legal if self.style.placements else [])
        self._marks(parent)
        self._arrows(parent, long=False)
        self._badges(parent)
        self._illegal_move(parent)

    def _arrows(self, parent: Element, long: bool) -> None:
        """Draw the long arrows, which pass under the stacks, or the short ones, which would be lost there."""
        arrows = [(ends, self.theme.legal) for ends in map(arrow, self.legal) if ends and self.style.captures]
        if self.scene.last_move and (last_arrow := arrow(self.scene.last_move)):
            arrows.append((last_arrow, self.theme.last))
        arrows += [(ends, self.theme.mark) for ends in self.style.arrows]
        arrows += [(ends, self.theme.noted(colour)) for ends, colour in self.scene.notes.arrows.items()]
        for ends, colour in arrows:
            if (self._length(ends) > 1.5 * LINK) == long:
                self._arrow(parent, ends, colour)

    def draw_grid(self, parent: Element) -> None:
        ends = ([" ".join(map(number, self.at[cell])) for cell in link] for link in self.layout.links)
        lines = "".join(f"M{start}L{end}" for start, end in ends)
        grid = add(parent, "g", fill="none", stroke_linecap="round")
        corners = " ".join(f"{number(x)},{number(y)}" for x, y in _hull(list(self.at.values())))
        plate = self.theme.plate
        outline = add(grid, "polygon", points=corners, fill=plate, stroke=plate, stroke_width=2 * PLATE)
        outline.set("stroke-linejoin", "round")
        add(grid, "path", d=lines, stroke=self.theme.line, stroke_width=1.3)
        dots = "".join(f"M{number(x)} {number(y)}h.1" for x, y in self.at.values())
        add(grid, "path", d=dots, stroke=self.theme.line, stroke_width=7)
        labels = add(parent, "g", fill=self.theme.ink)
        for label in self.layout.labels:
            (x, y), (right, down) = self._placed(label.point), label.direction
            anchor = {-1: "end", 0: "middle", 1: "start"}[right]
            x, y = x + right * LABEL_GAP, y + down * LABEL_GAP
            add_text(labels, _label_text(label), x, y, self.label_size, text_anchor=anchor)

    def labelled_stacks(self) -> Iterator[tuple[str, str, str]]:
        """Each cell with its stack and the label on top, from the back of the board to the front."""
        labels = {**self.scene.numbers, **{cell: label for cell, label in self.style.marks if label}}
        # Among move numbers, a figure for the height would be taken for one of them.
        heights = not (self.scene.numbers or self.scene.footnote)
        for cell in sorted(self.stacks, key=lambda cell: round(self.at[cell][1])):
            stack = self.stacks[cell]
            label = labels.get(cell) or (str(len(stack)) if heights and len(stack) > 1 else "")
            yield cell, stack, label

    def _reach(self, cell: str, towards: Point) -> float:
        if cell not in self.stacks:
            return MARK_REACH if cell in dict(self.style.marks) or cell in self.scene.notes.marks else 0
        across, down = towards[0] - self.at[cell][0], towards[1] - self.at[cell][1]
        length = hypot(across, down)
        return self.shape.reach(len(self.stacks[cell]), (across / length, down / length))

    def _length(self, ends: tuple[str, str]) -> float:
        return dist(self.at[ends[0]], self.at[ends[1]])

    def _arrow(self, parent: Element, ends: tuple[str, str], colour: str) -> None:
        start, end = self.at[ends[0]], self.at[ends[1]]
        gaps = self._reach(ends[0], end), self._reach(ends[1], start)
        # Between neighbouring stacks there is no room, so the arrow rests on their rims.
        overlap = max(0, (sum(gaps) + 30 - self._length(ends)) / 2)
        inset = max(0, gaps[0] - overlap), max(0, gaps[1] - overlap)
        shapes.draw_arrow(parent, start, end, inset, colour, self.theme.paper)

    def _placements(self, parent: Element, moves: list[Move]) -> None:
        theme = self.theme
        for move in moves:
            if move.kind == "place" and move.cells[0] in self.at:
                x, y = self.at[move.cells[0]]
                add(parent, "circle", cx=x, cy=y, r=9, fill=theme.legal, stroke=theme.plate, stroke_width=2)

    def _marks(self, parent: Element) -> None:
        theme = self.theme
        marks = [(cell, "", theme.noted(colour)) for cell, colour in self.scene.notes.marks.items()]
        for cell, label, colour in marks + [(cell, label, theme.mark) for cell, label in self.style.marks]:
            x, y = self.at[cell]
            if cell in self.stacks:
                shapes.draw_ring(parent, (x, y), len(self.stacks[cell]), self.shape, colour)
                continue
            square = {"x": x - 14, "y": y - 14, "width": 28, "height": 28, "rx": 4}
            add(parent, "rect", None, **square, fill=theme.plate, stroke=colour, stroke_width=3)
            if label:
                size = 22 if len(label) == 1 else 16
                add_text(parent, label, x, y, size, fill=colour, font_weight="bold", text_anchor="middle")

    def _badges(self, parent: Element) -> None:
        for (kind, cells), side in zip(self.badges.items(), (1, -1), strict=True):
            for cell in cells:
                x, y = self.at[cell]
                shapes.draw_badge(parent, (x + 22 * side, y - 16), kind, self.theme)

    def _illegal_move(self, parent: Element) -> None:
        move = self.scene.illegal
        cells = [cell for cell in move.cells if cell in self.at] if move else []
        if move and arrow(move) and len(set(cells)) == 2:
            if cells[0] in self.stacks:
                shapes.draw_ring(
                    parent, self.at[cells[0]], len(self.stacks[cells[0]]), self.shape, self.theme.wrong
                )
            self._arrow(parent, (cells[0], cells[1]), self.theme.wrong)
            cells = cells[1:]
        for cell in cells:
            x, y = self.at[cell]
            top = self.shape.top(len(self.stacks.get(cell, "")))
            shapes.draw_cross(parent, (x, y - top), self.theme.wrong, self.theme.paper)
