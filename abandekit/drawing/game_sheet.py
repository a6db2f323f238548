"""A whole game on paper: a diagram every few plies, each under the moves that lead to it."""

from dataclasses import replace
from math import inf
from typing import NamedTuple
from xml.etree.ElementTree import Element

from abandekit.drawing.diagram import draw
from abandekit.drawing.markup import Picture, add, add_text, picture, wrap
from abandekit.drawing.scene import Scene, Style, game_scenes, shared_layout, with_numbers
from abandekit.formats.agn.writer import line_words
from abandekit.record import Record, pairing
from abandekit.rules.numbering import first_slot
from abandekit.rules.variants import variant_of

# A4, in units that make the diagrams' text about 7 points.
PAGE_WIDTH, PAGE_HEIGHT = 1680, 2376
MARGIN, GUTTER, COLUMNS = 90, 36, 3
COLUMN = (PAGE_WIDTH - 2 * MARGIN - (COLUMNS - 1) * GUTTER) / COLUMNS
TEXT_SIZE, LEADING = 24, 31


class _Panel(NamedTuple):
    lines: list[str]
    diagram: Picture


def game_title(record: Record) -> str:
    return pairing(record) or str(variant_of(record.tags))


def occasion(record: Record, with_result: bool = True) -> str:
    """Where and when the game was played, and its result."""
    tags = record.tags
    result = " ".join(
        filter(None, [tags.get("Result", "").strip("*"), tags.get("Score") and f"({tags['Score']})"])
    )
    parts = [
        tags.get("Event"),
        tags.get("Site"),
        f"round {tags['Round']}" if tags.get("Round", "")[:1].isdigit() else tags.get("Round"),
        tags.get("Date"),
    ]
    return " · ".join(filter(None, [*parts, result if with_result else ""]))


def _glued(word: str) -> str:
    """A number stays with its move, and stands a little apart from the move before."""
    return f" {word}".replace(" ", "\u00a0") if " " in word else word


def _panels(record: Record, scenes: list[Scene], every: int, style: Style, numbered: bool) -> list[_Panel]:
    layout = shared_layout(scenes, style)
    last = len(scenes) - 1
    panels = []
    for start in range(0, last or 1, every):
        end = min(start + every, last)
        words = line_words(
            record.plies[start:end], "" if start else record.comment, first_slot(record.tags) + start
        )
        text = " ".join(word if "{" in word else _glued(word) for word in words)
        scene = with_numbers(record, scenes[: end + 1], start + 1, end) if numbered else scenes[end]
        panels.append(_Panel(wrap(text, TEXT_SIZE, COLUMN), draw(replace(scene, footnote=""), style, layout)))
    return panels


def _heading(content: Element, title: str, subtitle: str, ink: str) -> float:
    y: float = MARGIN
    for text, size, weight in ((title, 44, "bold"), (subtitle, 28, "normal")):
        for line in wrap(text, size, PAGE_WIDTH - 2 * MARGIN):
            add_text(content, line, MARGIN, y + size / 2, size, fill=ink, font_weight=weight)
            y += 1.3 * size
    add(content, "path", d=f"M{MARGIN} {y + 8:g}H{PAGE_WIDTH - MARGIN}", stroke=ink, stroke_width=1.5)
    return y + GUTTER


def draw_sheet(
    record: Record, last_ply: int, every: int, title: str, style: Style, numbered: bool, paged: bool
) -> list[Picture]:
    """A4 pages if `paged`, else one page as long as it takes."""
    panels = _panels(record, game_scenes(record, titled=False)[: last_ply + 1], every, style, numbered)
    contents = [Element("g")]
    bottoms = [_heading(contents[0], title, occasion(record), style.theme.ink)]
    for first in range(0, len(panels), COLUMNS):
        row = panels[first : first + COLUMNS]
        text_height = LEADING * max(len(panel.lines) for panel in row) + 6
        height = text_height + max(COLUMN * panel.diagram.height / panel.diagram.width for panel in row)
        if first and bottoms[-1] + height > (PAGE_HEIGHT - MARGIN / 2 if paged else inf):
            contents.append(Element("g"))
            bottoms.append(MARGIN)
        for column, panel in enumerate(row):
            x, top = MARGIN + column * (COLUMN + GUTTER), bottoms[-1]
            for index, line in enumerate(panel.lines):
                add_text(
                    contents[-1],
                    line.lstrip(),
                    x,
                    top + (index + 0.5) * LEADING,
                    TEXT_SIZE,
                    fill=style.theme.ink,
                )
            panel.diagram.put_on(contents[-1], x, top + text_height, COLUMN)
        bottoms[-1] += height + GUTTER / 2
    description = f"A diagram every {every} plies, each under the moves that lead to it."
    return [
        picture(
            content,
            PAGE_WIDTH,
            max(PAGE_HEIGHT if paged else 0, bottom + MARGIN / 4),
            title,
            description,
            style.theme.paper,
        )
        for content, bottom in zip(contents, bottoms, strict=True)
    ]
