"""A whole game on paper: a diagram every few plies, each under the moves that lead to it, and the notes below."""

import re
from dataclasses import replace
from math import inf
from typing import NamedTuple
from xml.etree.ElementTree import Element

from abandekit.drawing.diagram import draw
from abandekit.drawing.headings import occasion
from abandekit.drawing.lines import Step, main_line
from abandekit.drawing.markup import Picture, add, add_text, picture, wrap
from abandekit.drawing.prose import note_paragraphs
from abandekit.drawing.scene import Style, game_scenes, shared_layout, with_numbers
from abandekit.records.record import Record
from abandekit.support.wording import Phrase

# A4, in units that make the diagrams' text about 7 points.
PAGE_WIDTH, PAGE_HEIGHT = 1680, 2376
MARGIN, GUTTER, COLUMNS = 90, 36, 3
COLUMN = (PAGE_WIDTH - 2 * MARGIN - (COLUMNS - 1) * GUTTER) / COLUMNS
TEXT_SIZE, LEADING, NOTE_SIZE = 24, 31, 27


class _Panel(NamedTuple):
    lines: list[str]
    diagram: Picture
    notes: list[str]


def _glued(word: str) -> str:
    """A numbered move as one word, which stands a little apart from the move before."""
    return f" {word}".replace(" ", "\u00a0") if " " in word else word


def _notes(step: Step) -> list[str]:
    """The paragraphs on a ply, the first of which names it. A number stays with its move."""
    paragraphs = [re.sub(r"(?<=[0-9])(\.+) ", "\\1\u00a0", text) for text in note_paragraphs(step)]
    return (
        [Phrase("On {move}: {note}", move=step.text(resuming=True), note=paragraphs[0]), *paragraphs[1:]]
        if paragraphs
        else []
    )


def _with_figures(step: Step, resuming: bool) -> str:
    return _glued(step.text(resuming)) + (f" [{step.notes.figures}]" if step.notes.figures else "")


def _panels(record: Record, last: int, every: int, style: Style, numbered: bool) -> list[_Panel]:
    scenes, line = game_scenes(record, titled=False)[: last + 1], main_line(record)
    layout = shared_layout(scenes, style)
    panels = []
    for start in range(0, last or 1, every):
        end = min(start + every, last)
        steps = line.steps[start:end]
        text = " ".join(_with_figures(step, resuming=step is steps[0]) for step in steps)
        notes = [
            *([] if start else line.notes.paragraphs),
            *(note for step in steps for note in _notes(step)),
        ]
        scene = with_numbers(record, scenes[: end + 1], start + 1, end) if numbered else scenes[end]
        diagram = draw(replace(scene, footnote=""), style, layout)
        panels.append(_Panel(wrap(text, TEXT_SIZE, COLUMN), diagram, notes))
    return panels


class _Pages:
    """Pages that are filled from the top down. Each ends at `end`."""

    def __init__(self, ink: str, end: float) -> None:
        self.ink = ink
        self.end = end
        self.contents = [Element("g")]
        self.bottom: float = MARGIN

    def room_for(self, height: float) -> float:
        """Where the next thing of this height begins, on a new page if need be."""
        if self.bottom + height > self.end:
            self.contents.append(Element("g"))
            self.bottom = MARGIN
        self.bottom += height
        return self.bottom - height

    def paragraph(self, text: str, size: float, **attributes: str) -> None:
        for line in wrap(text, size, PAGE_WIDTH - 2 * MARGIN):
            top = self.room_for(1.3 * size)
            add_text(self.contents[-1], line, MARGIN, top + size / 2, size, fill=self.ink, **attributes)

    def heading(self, title: str, subtitle: str) -> None:
        self.paragraph(title, 44, font_weight="bold")
        self.paragraph(subtitle, 28, font_weight="normal")
        rule = f"M{MARGIN} {self.bottom + 8:g}H{PAGE_WIDTH - MARGIN}"
        add(self.contents[-1], "path", d=rule, stroke=self.ink, stroke_width=1.5)
        self.bottom += GUTTER

    def row(self, panels: list[_Panel]) -> None:
        text_height = LEADING * max(len(panel.lines) for panel in panels) + 6
        top = self.room_for(
            text_height + max(COLUMN * panel.diagram.height / panel.diagram.width for panel in panels)
        )
        for column, panel in enumerate(panels):
            x = MARGIN + column * (COLUMN + GUTTER)
            for index, line in enumerate(panel.lines):
                y = top + (index + 0.5) * LEADING
                add_text(self.contents[-1], line.lstrip(), x, y, TEXT_SIZE, fill=self.ink)
            panel.diagram.put_on(self.contents[-1], x, top + text_height, COLUMN)
        self.bottom += GUTTER / 2
        notes = [note for panel in panels for note in panel.notes]
        for note in notes:
            self.paragraph(note, NOTE_SIZE)
            self.bottom += NOTE_SIZE / 3
        self.bottom += GUTTER if notes else 0


def draw_diagram_pages(
    record: Record, last_ply: int, every: int, title: str, style: Style, numbered: bool, paged: bool
) -> list[Picture]:
    """A game as a diagram every few plies: on A4 pages if `paged`, else on one as long as it takes."""
    panels = _panels(record, last_ply, every, style, numbered)
    pages = _Pages(style.theme.ink, PAGE_HEIGHT - MARGIN / 2 if paged else inf)
    pages.heading(title, occasion(record))
    for first in range(0, len(panels), COLUMNS):
        pages.row(panels[first : first + COLUMNS])
    description = Phrase("A diagram every {every} plies, each under the moves that lead to it.", every=every)
    height = PAGE_HEIGHT if paged else pages.bottom + MARGIN / 4
    return [
        picture(content, PAGE_WIDTH, height, title, description, style.theme.paper)
        for content in pages.contents
    ]
