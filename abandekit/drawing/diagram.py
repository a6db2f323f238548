"""A whole diagram: the board, and the lines of text below it."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from abandekit.drawing import shapes
from abandekit.drawing.board_view import BoardView
from abandekit.drawing.markup import Picture, add, add_text, number, picture, text_width, wrap
from abandekit.drawing.scene import Scene, Style, shared_layout
from abandekit.drawing.themes import find_theme
from abandekit.formats.plan import language_for
from abandekit.notation.comments import signed
from abandekit.notation.moves import Dialect, Move, capture, parse_move
from abandekit.rules.boards import Layout
from abandekit.rules.position import Position
from abandekit.rules.replay import variant_in
from abandekit.support.errors import AbandekitError
from abandekit.support.languages import in_language
from abandekit.support.wording import Phrase, marked, quoted

TEXT_SIZE = 20
LEADING = 26
SIZES = range(50, 8001)
_BADGE_WORDS = {"sleeping": marked("asleep, does not score"), "bound": marked("bound by the band")}
_ANY_TWO_CELLS = Dialect(capture, has_doubles=False)


class _Footer:
    def __init__(self, parent: Element, view: BoardView) -> None:
        self.parent = parent
        self.view = view
        self.theme = view.theme
        self.centre = view.width / view.text_scale / 2
        self.bottom = 0.0

    def _next_line(self, height: float = LEADING) -> float:
        self.bottom += height
        return self.bottom - height / 2

    def paragraph(self, text: str, size: float = TEXT_SIZE, **attributes: str) -> None:
        attributes = {"fill": self.theme.ink, "text_anchor": "middle"} | attributes
        for line in wrap(text, size, 2 * self.centre - 24):
            add_text(self.parent, line, self.centre, self._next_line(), size, **attributes)

    def tally(self, position: Position, style: Style) -> None:
        """Draw the score between the two hands, with White's on the left."""
        hands = position.hands if style.hands else None
        if not (hands or style.score):
            return
        y = self._next_line(38)
        ink = self.theme.ink
        if style.score:
            text = f"{position.score.white} : {position.score.black}"
            add_text(
                self.parent, text, self.centre, y, 26, fill=ink, font_weight="bold", text_anchor="middle"
            )
        for index, (letter, side) in enumerate((("W", -1), ("B", 1))):
            x = self.centre + side * (72 if style.score else 30)
            icon = add(
                self.parent, "g", transform=f"translate({number(x)} {number(y)}) scale(.62)", stroke_width=1.6
            )
            shapes.draw_stack(icon, (0, 0), letter, self.view.shape, self.theme)
            if hands:
                words, anchor = Phrase("{count} in hand", count=hands[index]), "start" if side > 0 else "end"
                add_text(self.parent, words, x + side * 23, y, TEXT_SIZE, fill=ink, text_anchor=anchor)

    def legend(self) -> None:
        for kind, cells in self.view.badges.items():
            if cells and self.view.style.legend:
                y, words = self._next_line(), Phrase(_BADGE_WORDS[kind])
                x = self.centre - text_width(words, 18) * 0.42
                shapes.draw_badge(self.parent, (x - 4, y), kind, self.theme)
                add_text(self.parent, words, x + 11, y, 18, fill=self.theme.ink)


def _figures(scene: Scene) -> str:
    """The times and the lead that the comments give."""
    clocks = {"white": marked("White's clock {time}"), "black": marked("Black's clock {time}")}
    parts = [
        Phrase(code, time=scene.clocks[side])
        for side, code in clocks.items()
        if scene.notes.clock and side in scene.clocks
    ]
    if scene.notes.elapsed:
        parts.append(Phrase("The move took {time}", time=scene.notes.elapsed))
    if scene.notes.lead is not None and not scene.position.over:
        code = (
            marked("White's proven lead {lead}")
            if scene.notes.is_proven
            else marked("White's estimated lead {lead}")
        )
        parts.append(Phrase(code, lead=signed(scene.notes.lead)))
    return " · ".join(part.replace(" ", "\u00a0") for part in parts)


def draw(scene: Scene, style: Style, layout: Layout | None = None) -> Picture:
    view = BoardView(layout or shared_layout([scene], style), scene, style)
    content = Element("g")
    view.draw(content)
    footer = _Footer(
        add(content, "g", transform=f"translate(0 {view.height}) scale({view.text_scale:g})"), view
    )
    footer.tally(scene.position, style)
    footer.paragraph(scene.caption if style.caption else "", font_weight="bold")
    footer.paragraph(scene.state if style.turn else "", font_style="italic")
    footer.paragraph(_figures(scene), 18)
    footer.paragraph(scene.footnote, 18)
    footer.legend()
    footer.paragraph(scene.reason, fill=style.theme.wrong, font_weight="bold")
    height = round(view.height + footer.bottom * view.text_scale + (10 if footer.bottom else 0))
    title = scene.caption or str(variant_in(scene.position))
    return picture(content, view.width, height, title, scene.description(), style.theme.paper)


def _cells(text: str, count: int, example: str) -> tuple[str, ...]:
    cells = parse_move(text, _ANY_TWO_CELLS).cells
    if len(set(cells)) != count or len(cells) != count:
        raise AbandekitError(f"{quoted(text)} is not {example}")
    return cells


def parse_marks(marks: Iterable[str]) -> tuple[tuple[str, str], ...]:
    """The cell and label of each mark, given as `d4` or `d4=A`."""
    texts = [marks] if isinstance(marks, str) else marks
    parsed = []
    for mark in texts:
        cell, _, label = mark.partition("=")
        if len(label) > 2:
            raise AbandekitError(f"a mark's label is one or two characters, not {quoted(label)}")
        parsed.append((_cells(cell, 1, "a mark such as d4 or d4=A")[0], label))
    return tuple(parsed)


def parse_arrows(arrows: Iterable[str]) -> tuple[tuple[str, str], ...]:
    texts = [arrows] if isinstance(arrows, str) else arrows
    ends = (_cells(text, 2, "an arrow such as d4-e4") for text in texts)
    return tuple((start, end) for start, end in ends)


def check_size(size: int | None) -> None:
    if size is not None and size not in SIZES:
        raise AbandekitError(f"the size is from {SIZES[0]} to {SIZES[-1]} pixels")


def render_svg(
    position: Position,
    *,
    title: str = "",
    theme: str = "colour",
    size: int | None = None,
    last_move: Move | str | None = None,
    marks: Iterable[str] = (),
    arrows: Iterable[str] = (),
    placements: bool = False,
    captures: bool = False,
    bound: bool = False,
    hands: bool = True,
    turn: bool = True,
    score: bool = True,
    language: str | None = None,
) -> str:
    """A self-contained SVG of the position, `size` pixels wide. The options are those of `abandekit render`.

    Raises AbandekitError for a theme, size, mark, arrow or move that does not exist.
    """
    check_size(size)
    move = (
        parse_move(last_move, variant_in(position).rules.dialect) if isinstance(last_move, str) else last_move
    )
    places = variant_in(position).board.places
    if move and (move.kind == "unreadable" or len(places.keys() & move.cells) < len(move.cells)):
        raise AbandekitError(f"{quoted(move.text)} is not a move of {variant_in(position)}")
    style = Style(
        find_theme(theme), hands, turn, score, placements=placements, captures=captures, bound=bound
    )
    style = style._replace(marks=parse_marks(marks), arrows=parse_arrows(arrows))
    with in_language(language_for([], language)):
        return draw(Scene(position, title, move), style).svg(size)
