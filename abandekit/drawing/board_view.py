"""Draws the board of a diagram: its lines and coordinates, the stacks, and the arrows and marks on them."""

from collections.abc import Iterator
from math import dist, hypot
from xml.etree.ElementTree import Element

from abandekit.drawing import shapes
from abandekit.drawing.markup import add, add_text, svg_number, text_width
from abandekit.drawing.scene import DiagramStyle, Scene
from abandekit.drawing.shapes import LINK
from abandekit.notation.moves import NULL, Move, arrow, landing_cells
from abandekit.rules.boards import Layout, Point
from abandekit.rules.position import PIECE, Position
from abandekit.rules.replay import positions_along, variant_in

LABEL_SIZE = 20
# The distances from an outer cell to the edge of the board, and to the coordinate that is written beside it.
BORDER = 33
LABEL_GAP = 47
MARGIN = 8
MIN_WIDTH = 440
# An arrow to a marked empty cell stops this far from the cell's centre, so that it does not cover the mark.
MARK_REACH = 20
# Two arrows in opposite directions between the same cells are each moved aside by this distance.
LANE = 8


def _label_text(name: str) -> str:
    """Return the text of a coordinate, with a true minus sign in place of a hyphen."""
    return name.replace("-", "−")


def _shown_captures(position: Position, style: DiagramStyle) -> list[tuple[Position, Move]]:
    """Return the legal captures or conversions that the style asks for, each with the position that allows it."""
    if not (style.captures or style.captures_from or style.both_sides):
        return []
    return [
        (before, move)
        for before in positions_along(position, [NULL] if style.both_sides else [])
        for move in before.legal_moves()
        if arrow(move) and (move.cells[0] in style.captures_from or not style.captures_from)
    ]


def _convex_hull(points: list[Point]) -> list[Point]:
    """Return the corners of the smallest convex polygon around the points, by Andrew's monotone chain algorithm."""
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
    """Works out the size of a board and the place of each cell, and draws a scene on that board.

    `draw` draws everything. The viewer and the workbench call the methods for the single layers instead. From
    bottom to top, the layers are the grid, the shapes under the stacks, the stacks, and the shapes over the
    stacks.
    """

    def __init__(self, layout: Layout, scene: Scene, style: DiagramStyle) -> None:
        self.layout = layout = layout if style.coordinates == "edge" else layout._replace(labels=[])
        self.style = style
        self.theme = style.theme
        self.shape = shapes.DISC if variant_in(scene.position).rules.tallest_stack > 1 else shapes.TOKEN
        xs, ys = ([LINK * point[axis] for point in layout.points.values()] for axis in (0, 1))
        # A wide board is scaled down more when it is printed, so its text is drawn larger to stay readable.
        self.text_scale = min(1.5, max(1, round((max(xs) - min(xs)) / (6.5 * LINK), 2)))
        self.label_size = LABEL_SIZE * self.text_scale
        label_ends = [
            LINK * label.point[0]
            + label.direction[0] * (LABEL_GAP + text_width(_label_text(label.text), self.label_size))
            for label in layout.labels
        ]
        # The board is centred in the picture, even if it has coordinates on one side only.
        centre = (min(xs) + max(xs)) / 2
        half_width = max(abs(x - centre) for x in [max(xs) + BORDER, *label_ends])
        self.width = max(MIN_WIDTH, round(2 * (half_width + MARGIN)))
        below = LABEL_GAP + LABEL_SIZE / 2 if any(label.direction[1] for label in layout.labels) else BORDER
        self.height = round(max(ys) - min(ys) + BORDER + below + 2 * MARGIN)
        self.corner = centre - self.width / 2, min(ys) - BORDER - MARGIN
        # The centre of each cell in the picture.
        self.at = {cell: self._to_picture(point) for cell, point in layout.points.items()}
        self.set_scene(scene)

    def set_scene(self, scene: Scene) -> None:
        """Choose the scene that is drawn from now on. The size and layout of the board do not change."""
        self.scene = scene
        removed = scene.position.sleeping() if self.style.remove_sleeping else []
        self.stacks = {cell: stack for cell, stack in scene.position.stacks.items() if cell not in removed}
        self.captures = _shown_captures(scene.position, self.style)
        self.badges = {
            "sleeping": scene.marked_as_sleeping(self.style),
            "bound": [cell for cell in scene.position.bound() if cell in self.stacks]
            if self.style.bound
            else [],
        }

    def _to_picture(self, point: Point) -> Point:
        """Convert a point of the layout, where a link is 1 unit long, to the coordinates of the picture."""
        return LINK * point[0] - self.corner[0], LINK * point[1] - self.corner[1]

    def draw(self, parent: Element) -> None:
        self.draw_grid(parent)
        self.draw_under_stacks(parent)
        for cell, stack, label in self.labelled_stacks():
            group = add(parent, "g", data_cell=cell, data_stack=stack, stroke_width=1.2)
            shapes.draw_stack(group, self.at[cell], stack, self.shape, self.theme, label)
        self.draw_over_stacks(parent)

    def draw_under_stacks(self, parent: Element) -> None:
        """Draw the highlight of the last move, and the long arrows."""
        last = self.scene.last_move
        for cell in landing_cells(last) if last else ():
            if cell in self.stacks:
                shapes.draw_highlight(parent, self.at[cell], len(self.stacks[cell]), self.shape, self.theme)
        self._draw_arrows(parent, long=True)

    def draw_over_stacks(self, parent: Element) -> None:
        """Draw the legal placements and conversions, the marks, the short arrows, the badges and any illegal move."""
        if self.style.placements:
            self._draw_placements(parent)
        self._draw_conversions(parent)
        self._draw_marks(parent)
        self._draw_arrows(parent, long=False)
        self._draw_badges(parent)
        self._draw_illegal_move(parent)

    def _draw_arrows(self, parent: Element, long: bool) -> None:
        """Draw either the long arrows or the short arrows, which join neighbouring cells.

        Long arrows are drawn under the stacks that they cross. Short arrows would be hidden there, so they go
        on top.
        """
        theme, last_move = self.theme, self.scene.last_move
        arrows = [
            ((move.cells[0], move.cells[1]), *self._capture_colours(before))
            for before, move in self.captures
            if move.kind == "capture" or self.style.captures_from
        ]
        if last_move and (last_arrow := arrow(last_move)):
            arrows.append((last_arrow, theme.last, theme.paper))
        arrows += [(ends, theme.mark, theme.paper) for ends in self.style.arrows]
        for ends, letter in self.scene.notes.arrows.items():
            arrows.append((ends, theme.comment_colour(letter), theme.paper))
        opposed = {(end, start) for (start, end), _, _ in arrows}
        for ends, colour, edge in arrows:
            if (self._length(ends) > 1.5 * LINK) == long:
                self._draw_arrow(parent, ends, colour, edge, LANE if ends in opposed else 0)

    def _capture_colours(self, before: Position) -> tuple[str, str]:
        """Return the colour and the edge of a legal capture's arrow. If both sides are shown, each has its colour."""
        if not self.style.both_sides:
            return self.theme.legal, self.theme.paper
        piece = self.theme.piece(PIECE[before.turn])
        return piece.top, piece.label

    def _draw_conversions(self, parent: Element) -> None:
        """Draw a ring around each token that a legal move of Abeo can convert.

        A position can allow a hundred conversions, whose arrows would hide the board. So each conversion gets only a
        small pointer at its empty cell, unless the style chooses the cells whose conversions are shown.
        """
        convertible: set[str] = set()
        for before, move in self.captures:
            if move.kind == "convert":
                after = before.play(move).stacks
                convertible.update(cell for cell, token in self.stacks.items() if after[cell] != token)
                if not self.style.captures_from:
                    start, end = (self.at[cell] for cell in move.cells)
                    shapes.draw_pointer(parent, start, end, *self._capture_colours(before))
        for cell in sorted(convertible):
            shapes.draw_ring(parent, self.at[cell], 1, self.shape, self.theme.legal)

    def draw_grid(self, parent: Element) -> None:
        """Draw the empty board: its surface, the links, a dot for each cell, and the coordinates."""
        ends = ([" ".join(map(svg_number, self.at[cell])) for cell in link] for link in self.layout.links)
        lines = "".join(f"M{start}L{end}" for start, end in ends)
        grid = add(parent, "g", fill="none", stroke_linecap="round")
        corners = " ".join(
            f"{svg_number(x)},{svg_number(y)}" for x, y in _convex_hull(list(self.at.values()))
        )
        plate = self.theme.plate
        outline = add(grid, "polygon", points=corners, fill=plate, stroke=plate, stroke_width=2 * BORDER)
        outline.set("stroke-linejoin", "round")
        add(grid, "path", d=lines, stroke=self.theme.line, stroke_width=1.3)
        dots = "".join(f"M{svg_number(x)} {svg_number(y)}h.1" for x, y in self.at.values())
        add(grid, "path", d=dots, stroke=self.theme.line, stroke_width=7)
        labels = add(parent, "g", fill=self.theme.ink)
        for label in self.layout.labels:
            (x, y), (right, down) = self._to_picture(label.point), label.direction
            anchor = {-1: "end", 0: "middle", 1: "start"}[right]
            x, y = x + right * LABEL_GAP, y + down * LABEL_GAP
            add_text(labels, _label_text(label.text), x, y, self.label_size, text_anchor=anchor)
        for cell, (x, y) in self.at.items() if self.style.coordinates == "all" else ():
            add(labels, "circle", cx=x, cy=y, r=15, fill=plate)
            add_text(labels, self._name_on(cell), x, y, 19 if len(cell) < 3 else 15, text_anchor="middle")

    def _name_on(self, cell: str) -> str:
        """Return the name that is printed on a cell, or '' if the style does not name every cell."""
        return _label_text(cell) if self.style.coordinates == "all" else ""

    def labelled_stacks(self) -> Iterator[tuple[str, str, str]]:
        """Yield the cell, pieces and label of each stack, starting at the top of the picture.

        The label is the label of the user's mark, a move number, the cell's name, the height of the stack, or ''.
        """
        labels = {**self.scene.numbers, **{cell: label for cell, label in self.style.marks if label}}
        # In a diagram with move numbers, a reader would mistake a stack's height for a move number.
        shows_heights = not (self.scene.numbers or self.scene.footnote)
        for cell in sorted(self.stacks, key=lambda cell: round(self.at[cell][1])):
            stack = self.stacks[cell]
            height = str(len(stack)) if shows_heights and len(stack) > 1 else ""
            yield cell, stack, labels.get(cell) or self._name_on(cell) or height

    def _reach(self, cell: str, towards: Point) -> float:
        """Return how far the stack or mark on `cell` extends in the direction of the point `towards`."""
        if cell not in self.stacks:
            is_marked = cell in dict(self.style.marks) or cell in self.scene.notes.marks
            return MARK_REACH if is_marked or self._name_on(cell) else 0
        across, down = towards[0] - self.at[cell][0], towards[1] - self.at[cell][1]
        length = hypot(across, down)
        return self.shape.reach(len(self.stacks[cell]), (across / length, down / length))

    def _length(self, ends: tuple[str, str]) -> float:
        return dist(self.at[ends[0]], self.at[ends[1]])

    def _draw_arrow(
        self, parent: Element, ends: tuple[str, str], colour: str, edge: str, aside: float = 0
    ) -> None:
        start, end = self.at[ends[0]], self.at[ends[1]]
        gaps = self._reach(ends[0], end), self._reach(ends[1], start)
        # An arrow needs 30 units. Neighbouring stacks are closer than that, so the arrow overlaps both stacks.
        overlap = max(0, (sum(gaps) + 30 - self._length(ends)) / 2)
        inset = max(0, gaps[0] - overlap), max(0, gaps[1] - overlap)
        shift = aside / self._length(ends)
        right, down = (start[1] - end[1]) * shift, (end[0] - start[0]) * shift
        start, end = ((x + right, y + down) for x, y in (start, end))
        shapes.draw_arrow(parent, start, end, inset, colour, edge)

    def _draw_placements(self, parent: Element) -> None:
        """Draw a dot on each cell where a piece may be placed, or a ring if a dot would cover the cell's name."""
        theme = self.theme
        for move in self.scene.position.legal_moves():
            if move.kind == "place" and move.cells[0] in self.at:
                x, y = self.at[move.cells[0]]
                if self.style.coordinates == "all":
                    add(parent, "circle", cx=x, cy=y, r=18, fill="none", stroke=theme.legal, stroke_width=3.5)
                else:
                    add(
                        parent,
                        "circle",
                        cx=x,
                        cy=y,
                        r=9,
                        fill=theme.legal,
                        stroke=theme.plate,
                        stroke_width=2,
                    )

    def _draw_marks(self, parent: Element) -> None:
        """Draw a ring around each marked stack, and a square on each marked empty cell."""
        theme = self.theme
        marks = [(cell, "", theme.comment_colour(colour)) for cell, colour in self.scene.notes.marks.items()]
        for cell, label, colour in marks + [(cell, label, theme.mark) for cell, label in self.style.marks]:
            x, y = self.at[cell]
            if cell in self.stacks:
                shapes.draw_ring(parent, (x, y), len(self.stacks[cell]), self.shape, colour)
                continue
            square = {"x": x - 14, "y": y - 14, "width": 28, "height": 28, "rx": 4}
            add(parent, "rect", None, **square, fill=theme.plate, stroke=colour, stroke_width=3)
            if label := label or self._name_on(cell):
                size = 22 if len(label) == 1 else 16
                add_text(parent, label, x, y, size, fill=colour, font_weight="bold", text_anchor="middle")

    def _draw_badges(self, parent: Element) -> None:
        # The badge for a sleeping stack goes on its right, and the badge for a bound stack on its left.
        for (kind, cells), side in zip(self.badges.items(), (1, -1), strict=True):
            for cell in cells:
                x, y = self.at[cell]
                shapes.draw_badge(parent, (x + 22 * side, y - 16), kind, self.theme)

    def _draw_illegal_move(self, parent: Element) -> None:
        """Draw a cross where the illegal move would land. An illegal capture also gets a ring and an arrow."""
        move, colour = self.scene.illegal, self.theme.wrong
        cells = [cell for cell in move.cells if cell in self.at] if move else []
        if move and arrow(move) and len(set(cells)) == 2:
            start = cells.pop(0)
            if start in self.stacks:
                shapes.draw_ring(parent, self.at[start], len(self.stacks[start]), self.shape, colour)
            self._draw_arrow(parent, (start, cells[0]), colour, self.theme.paper)
        for cell in cells:
            x, y = self.at[cell]
            top = self.shape.top(len(self.stacks.get(cell, "")))
            shapes.draw_cross(parent, (x, y - top), colour, self.theme.paper)
