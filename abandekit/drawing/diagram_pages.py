"""Draws a game as rows of diagrams, for `render --every N`.

There is a diagram after every N plies. The moves that lead to a diagram are printed above it, and the comments
on those moves are printed below the row.
"""

import re
from dataclasses import replace
from math import inf
from typing import NamedTuple
from xml.etree.ElementTree import Element

from abandekit.drawing.article_text import annotation_paragraphs
from abandekit.drawing.diagram import draw_diagram
from abandekit.drawing.headings import describe_occasion
from abandekit.drawing.lines import ReplayStep, replay_main_line
from abandekit.drawing.markup import Picture, add, add_text, make_picture, wrap
from abandekit.drawing.scene import DiagramStyle, game_scenes, shared_layout, with_move_numbers
from abandekit.records.record import Record
from abandekit.support.wording import Phrase

# An A4 page, at 8 units to the millimetre. At this scale, the text in the diagrams is about 7 points high.
PAGE_WIDTH, PAGE_HEIGHT = 1680, 2376
MARGIN, GUTTER, COLUMNS = 90, 36, 3
COLUMN = (PAGE_WIDTH - 2 * MARGIN - (COLUMNS - 1) * GUTTER) / COLUMNS
TEXT_SIZE, LINE_HEIGHT, NOTE_SIZE = 24, 31, 27


class _Panel(NamedTuple):
    """One diagram, with the lines of moves that go above it and the paragraphs that go below its row."""

    lines: list[str]
    diagram: Picture
    notes: list[str]


def _labelled_notes(step: ReplayStep) -> list[str]:
    """Return a ply's comments and variations as paragraphs. The first paragraph begins like `On 7. d5-d4:`."""
    # A no-break space keeps each move number on the same line as its move.
    paragraphs = [re.sub(r"(?<=[0-9])(\.+) ", "\\1\u00a0", text) for text in annotation_paragraphs(step)]
    if paragraphs:
        paragraphs[0] = Phrase("On {move}: {note}", move=step.text(resuming=True), note=paragraphs[0])
    return paragraphs


def _move_text(step: ReplayStep, resuming: bool) -> str:
    """Return a ply as it is printed above a diagram, such as `7. d5-d4 [+2]`."""
    text = step.text(resuming)
    if " " in text:
        # No-break spaces keep the move on one line with its number, and add a gap before the number.
        text = f" {text}".replace(" ", "\u00a0")
    return f"{text} [{step.notes.figures}]" if step.notes.figures else text


def _panels(record: Record, last: int, every: int, style: DiagramStyle, numbered: bool) -> list[_Panel]:
    """Return a panel for every `every` plies, up to the ply number `last`."""
    scenes, line = game_scenes(record, titled=False)[: last + 1], replay_main_line(record)
    layout = shared_layout(scenes, style)
    panels = []
    for start in range(0, last or 1, every):
        end = min(start + every, last)
        steps = line.steps[start:end]
        text = " ".join(_move_text(step, resuming=step is steps[0]) for step in steps)
        notes: list[str] = [] if start else [*line.notes.paragraphs]
        notes += (note for step in steps for note in _labelled_notes(step))
        scene = with_move_numbers(record, scenes[: end + 1], start + 1, end) if numbered else scenes[end]
        diagram = draw_diagram(replace(scene, footnote=""), style, layout)
        panels.append(_Panel(wrap(text, TEXT_SIZE, COLUMN), diagram, notes))
    return panels


class _Pages:
    """Fills pages from the top down. A new page begins when the content would pass the y coordinate `end`."""

    def __init__(self, ink: str, end: float) -> None:
        self.ink = ink
        self.end = end
        self.contents = [Element("g")]
        self.bottom: float = MARGIN

    def reserve(self, height: float) -> float:
        """Reserve a strip of this height, on a new page if necessary, and return the y coordinate of its top."""
        if self.bottom + height > self.end:
            self.contents.append(Element("g"))
            self.bottom = MARGIN
        self.bottom += height
        return self.bottom - height

    def add_paragraph(self, text: str, size: float, **attributes: str) -> None:
        for line in wrap(text, size, PAGE_WIDTH - 2 * MARGIN):
            top = self.reserve(1.3 * size)
            add_text(self.contents[-1], line, MARGIN, top + size / 2, size, fill=self.ink, **attributes)

    def add_heading(self, title: str, subtitle: str) -> None:
        self.add_paragraph(title, 44, font_weight="bold")
        self.add_paragraph(subtitle, 28, font_weight="normal")
        rule = f"M{MARGIN} {self.bottom + 8:g}H{PAGE_WIDTH - MARGIN}"
        add(self.contents[-1], "path", d=rule, stroke=self.ink, stroke_width=1.5)
        self.bottom += GUTTER

    def add_row(self, panels: list[_Panel]) -> None:
        """Add the panels side by side, and then their comments across the whole width of the page."""
        text_height = LINE_HEIGHT * max(len(panel.lines) for panel in panels) + 6
        diagram_height = max(COLUMN * panel.diagram.height / panel.diagram.width for panel in panels)
        top = self.reserve(text_height + diagram_height)
        for column, panel in enumerate(panels):
            x = MARGIN + column * (COLUMN + GUTTER)
            for index, line in enumerate(panel.lines):
                y = top + (index + 0.5) * LINE_HEIGHT
                add_text(self.contents[-1], line.lstrip(), x, y, TEXT_SIZE, fill=self.ink)
            panel.diagram.put_on(self.contents[-1], x, top + text_height, COLUMN)
        self.bottom += GUTTER / 2
        notes = [note for panel in panels for note in panel.notes]
        for note in notes:
            self.add_paragraph(note, NOTE_SIZE)
            self.bottom += NOTE_SIZE / 3
        self.bottom += GUTTER if notes else 0


def draw_diagram_pages(
    record: Record, last_ply: int, every: int, title: str, style: DiagramStyle, numbered: bool, paged: bool
) -> list[Picture]:
    """Draw a game up to `last_ply`, with a diagram after every `every` plies, and return the pages.

    If `numbered` is true, each diagram shows the move numbers of the plies since the previous diagram. If
    `paged` is true, the pages are A4. Otherwise there is one page, which is as long as it needs to be.
    """
    panels = _panels(record, last_ply, every, style, numbered)
    pages = _Pages(style.theme.ink, PAGE_HEIGHT - MARGIN / 2 if paged else inf)
    pages.add_heading(title, describe_occasion(record))
    for first in range(0, len(panels), COLUMNS):
        pages.add_row(panels[first : first + COLUMNS])
    description = Phrase("A diagram every {every} plies, each under the moves that lead to it.", every=every)
    height = PAGE_HEIGHT if paged else pages.bottom + MARGIN / 4
    background = style.theme.paper
    return [make_picture(page, PAGE_WIDTH, height, title, description, background) for page in pages.contents]
