"""Draws a complete diagram: the board, and below it the score, the caption and other lines of text."""

from xml.etree.ElementTree import Element

from abandekit.drawing import shapes
from abandekit.drawing.board_view import BoardView
from abandekit.drawing.markup import Picture, add, add_text, make_picture, svg_number, text_width, wrap
from abandekit.drawing.scene import DiagramStyle, Scene, shared_layout
from abandekit.notation.comments import format_lead
from abandekit.rules.boards import Layout
from abandekit.rules.position import Position
from abandekit.rules.replay import variant_in
from abandekit.support.wording import Phrase, marked

TEXT_SIZE = 20
LINE_HEIGHT = 26
_LEGENDS = {"sleeping": marked("asleep, does not score"), "bound": marked("bound by the band")}


class _Footer:
    """Adds centred lines below a board, one under the other. `bottom` is the height that they take up so far."""

    def __init__(self, parent: Element, view: BoardView) -> None:
        transform = f"translate(0 {view.height}) scale({view.text_scale:g})"
        self.group = add(parent, "g", transform=transform)
        self.view = view
        self.theme = view.theme
        self.centre = view.width / view.text_scale / 2
        self.bottom = 0.0

    def _next_line(self, height: float = LINE_HEIGHT) -> float:
        """Make room for one more line, and return the y coordinate of its middle."""
        self.bottom += height
        return self.bottom - height / 2

    def add_paragraph(self, text: str, size: float = TEXT_SIZE, **attributes: str) -> None:
        """Add the text, wrapped to the width of the board. Empty text adds nothing."""
        attributes = {"fill": self.theme.ink, "text_anchor": "middle"} | attributes
        for line in wrap(text, size, 2 * self.centre - 24):
            add_text(self.group, line, self.centre, self._next_line(), size, **attributes)

    def add_score_and_hands(self, position: Position, style: DiagramStyle) -> None:
        """Add a line with the score in the middle, White's pieces in hand on the left, and Black's on the right."""
        hands = position.hands if style.hands else None
        if not (hands or style.score):
            return
        y, ink = self._next_line(38), self.theme.ink
        if style.score:
            text = f"{position.score.white} : {position.score.black}"
            add_text(self.group, text, self.centre, y, 26, fill=ink, font_weight="bold", text_anchor="middle")
        for index, (letter, side) in enumerate((("W", -1), ("B", 1))):
            x = self.centre + side * (72 if style.score else 30)
            transform = f"translate({svg_number(x)} {svg_number(y)}) scale(.62)"
            icon = add(self.group, "g", transform=transform, stroke_width=1.6)
            shapes.draw_stack(icon, (0, 0), letter, self.view.shape, self.theme)
            if hands:
                words, anchor = Phrase("{count} in hand", count=hands[index]), "start" if side > 0 else "end"
                add_text(self.group, words, x + side * 23, y, TEXT_SIZE, fill=ink, text_anchor=anchor)

    def add_legend(self) -> None:
        """Add a line that explains each kind of badge on the board."""
        for kind, cells in self.view.badges.items():
            if cells:
                y, words = self._next_line(), Phrase(_LEGENDS[kind])
                x = self.centre - text_width(words, 18) * 0.42
                shapes.draw_badge(self.group, (x - 4, y), kind, self.theme)
                add_text(self.group, words, x + 11, y, 18, fill=self.theme.ink)


def _times_and_lead(scene: Scene) -> str:
    """Return a line of text with the clocks, the time that the move took and White's lead, as far as they are known."""
    clocks = {"white": marked("White's clock {time}"), "black": marked("Black's clock {time}")}
    parts = [
        Phrase(code, time=scene.clocks[side])
        for side, code in clocks.items()
        if scene.notes.clock and side in scene.clocks
    ]
    if scene.notes.elapsed:
        parts.append(Phrase("The move took {time}", time=scene.notes.elapsed))
    if scene.notes.lead is not None and not scene.position.over:
        proven, estimated = marked("White's proven lead {lead}"), marked("White's estimated lead {lead}")
        parts.append(
            Phrase(proven if scene.notes.is_proven else estimated, lead=format_lead(scene.notes.lead))
        )
    return " · ".join(part.replace(" ", "\u00a0") for part in parts)


def draw_diagram(scene: Scene, style: DiagramStyle, layout: Layout | None = None) -> Picture:
    """Draw a scene. To show the same part of the board in a series of diagrams, pass their `shared_layout`."""
    view = BoardView(layout or shared_layout([scene], style), scene, style)
    content = Element("g")
    view.draw(content)
    footer = _Footer(content, view)
    footer.add_score_and_hands(scene.position, style)
    footer.add_paragraph(scene.caption if style.caption else "", font_weight="bold")
    footer.add_paragraph(scene.state if style.turn else "", font_style="italic")
    footer.add_paragraph(_times_and_lead(scene), 18)
    footer.add_paragraph(scene.footnote, 18)
    if style.legend:
        footer.add_legend()
    footer.add_paragraph(scene.reason, fill=style.theme.wrong, font_weight="bold")
    height = round(view.height + footer.bottom * view.text_scale + (10 if footer.bottom else 0))
    title = scene.caption or str(variant_in(scene.position))
    return make_picture(content, view.width, height, title, scene.description(), style.theme.paper)
