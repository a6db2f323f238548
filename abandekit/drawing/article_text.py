"""Arranges an annotated game as the text of an article: paragraphs of moves and comments, variations and diagrams.

The result is a list of blocks, which does not depend on the file format. pages/article.py writes the blocks as
PDF, HTML or Markdown.
"""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, cast

from abandekit.drawing.lines import ReplayLine, ReplayStep
from abandekit.drawing.scene import Scene
from abandekit.notation.comments import Annotations, Paragraph
from abandekit.records.origin import PlyPath

PLIES_PER_DIAGRAM = 18
# An automatic diagram may be moved by up to this many plies, so that it shows a more interesting move.
_MAX_SHIFT = 4

# `figures` are the lead and the times after a move. `em` is italic text, and `strong` is bold text.
TextKind = Literal["move", "text", "figures", "error", "em", "strong"]


class TextRun(NamedTuple):
    """A part of a paragraph that is printed in one style. `space` is the space that goes before it, or ''."""

    kind: TextKind
    text: str
    space: str


@dataclass
class ArticleBlock:
    """A paragraph of main-line moves, a paragraph of text, a heading, a diagram or a variation.

    Paragraphs and headings have `runs`, a diagram has a `scene`, and a variation contains further `blocks`.
    """

    kind: Literal["moves", "text", "heading", "diagram", "variation"]
    runs: list[TextRun] = field(default_factory=list)
    scene: Scene | None = None
    blocks: list["ArticleBlock"] = field(default_factory=list)

    def plain_paragraphs(self) -> Iterator[str]:
        """Yield the text of each paragraph and heading in this block, without styles."""
        if self.runs:
            yield "".join(run.space + run.text for run in self.runs)
        for block in self.blocks:
            yield from block.plain_paragraphs()


@dataclass
class _BlockBuilder:
    """Turns a line of play into `blocks`.

    In the main line, moves and comments get separate paragraphs, and each variation is a separate block. Inside a
    variation, moves and comments share a paragraph, and any deeper variation is put in brackets.
    """

    is_main_line: bool
    with_diagrams: bool = True
    blocks: list[ArticleBlock] = field(default_factory=list)
    # The paragraph to which text is being added. If it is None, the next text begins a new paragraph.
    paragraph: ArticleBlock | None = None
    # Opening brackets wait for the next text, so that an empty variation prints nothing.
    pending_brackets: str = ""
    # The second ply of a move is printed without its number only if it directly follows the first ply.
    follows_a_move: bool = False

    def add_text(self, kind: TextKind, text: str) -> None:
        """Add text to the current paragraph, or to a new paragraph if the main line switches to or from moves."""
        self.follows_a_move = False
        belongs_to_moves = self.is_main_line and kind in ("move", "figures")
        if not self.paragraph or belongs_to_moves != (self.paragraph.kind == "moves"):
            self.paragraph = ArticleBlock("moves" if belongs_to_moves else "text")
            self.blocks.append(self.paragraph)
        runs = self.paragraph.runs
        starts_with_punctuation = kind == "text" and text[:2].rstrip() in (",", ".", ";", ":", ")")
        space = "\u00a0" if kind == "figures" else " "
        if not runs or starts_with_punctuation:
            space = ""
        if self.pending_brackets:
            runs.append(TextRun("text", self.pending_brackets, space))
            self.pending_brackets = space = ""
        runs.append(TextRun(kind, text, space))

    def add_block(self, block: ArticleBlock) -> None:
        """End the current paragraph, and add a heading, a diagram or a variation."""
        self.blocks.append(block)
        self.paragraph = None
        self.follows_a_move = False

    def add_line(self, line: ReplayLine, diagrams: Container[PlyPath] = ()) -> None:
        """Add a whole line. The plies in `diagrams` get a diagram, and the path () stands for the line's start."""
        self._add_comment(line.notes, line.start, *_diagram_places([line.notes], () in diagrams))
        self.follows_a_move = False
        for step in line.steps:
            self.add_text("move", step.text(resuming=not self.follows_a_move))
            if step.notes.figures:
                self.add_text("figures", f"[{step.notes.figures}]")
            self.follows_a_move = True
            # A diagram of an illegal move already gives the reason.
            if step.why_illegal and step.path not in diagrams:
                self.add_text("error", step.why_illegal)
            self.add_annotations(step, step.path in diagrams)

    def add_annotations(self, step: ReplayStep, needs_diagram: bool) -> None:
        """Add the comments, variations and diagrams that follow a ply."""
        first_place, *places = _diagram_places(step.all_notes, needs_diagram)
        self._add_comment(step.notes, step.scene, first_place)
        for variation, place in zip(step.variations, places, strict=True):
            if self.is_main_line:
                inner = _BlockBuilder(is_main_line=False, with_diagrams=self.with_diagrams)
                inner.add_line(variation)
                if inner.blocks:
                    self.add_block(ArticleBlock("variation", blocks=inner.blocks))
            else:
                self._add_in_brackets(variation)
            self._add_comment(variation.notes_after, step.scene, place)

    def _add_in_brackets(self, variation: ReplayLine) -> None:
        self.pending_brackets += "("
        self.add_line(variation)
        self.follows_a_move = False
        # If the variation ends with a diagram, the closing bracket goes into the paragraph before the diagram.
        last = next((block for block in reversed(self.blocks) if block.runs), None)
        if self.pending_brackets or not last:
            self.pending_brackets = self.pending_brackets[:-1]
        else:
            last.runs.append(TextRun("text", ")", ""))

    def _add_comment(self, notes: Annotations, scene: Scene | None, diagram_at: int | None) -> None:
        """Add a comment. Unless `diagram_at` is None, add a diagram of `scene` after that many paragraphs."""
        for index in range(len(notes.paragraphs) + 1):
            if self.with_diagrams and scene and index == diagram_at:
                self.add_block(ArticleBlock("diagram", scene=scene))
            if index < len(notes.paragraphs):
                # Only the comment's first paragraph may continue the current paragraph.
                self.paragraph = None if index else self.paragraph
                self._add_paragraph(notes.paragraphs[index])

    def _add_paragraph(self, paragraph: Paragraph) -> None:
        if paragraph.is_heading:
            self.add_block(ArticleBlock("heading", [TextRun("text", paragraph, "")]))
            return
        (style, first), *others = paragraph.parts
        self.add_text(cast(TextKind, style), first)
        self.blocks[-1].runs += [TextRun(cast(TextKind, style), words, "") for style, words in others]


def _diagram_places(comments: list[Annotations], needs_diagram: bool) -> list[int | None]:
    """Return, for each comment on one position, the number of paragraphs before its diagram, or None for no diagram.

    Each comment with `[#]` gets a diagram. If no comment has `[#]`, the first comment with an arrow or a mark gets
    a diagram at its start. Failing that, the first comment gets a diagram if `needs_diagram` is true.
    """
    places = [notes.diagram_at for notes in comments]
    with_shapes = [index for index, notes in enumerate(comments) if notes.cells]
    if all(place is None for place in places) and (with_shapes or needs_diagram):
        places[min(with_shapes, default=0)] = 0
    return places


def _interest(step: ReplayStep) -> int:
    """Rate how much a ply deserves a diagram. Arrows and marks count most, because they get a diagram anyway."""
    reasons = (step.ply.mark, step.notes.paragraphs, step.variations, step.ply.move.kind == "capture")
    return sum(map(bool, reasons)) + (10 if any(notes.cells for notes in step.all_notes) else 0)


def _automatic_diagrams(steps: list[ReplayStep]) -> list[PlyPath]:
    """Choose the plies that get a diagram: the last ply, and an interesting ply about every PLIES_PER_DIAGRAM plies."""
    count = round(len(steps) / PLIES_PER_DIAGRAM)
    paths = [step.path for step in steps[-1:]]
    for number in range(1, count):
        ideal = number * len(steps) // count
        nearby = steps[ideal - _MAX_SHIFT : ideal + _MAX_SHIFT]
        paths.append(max(nearby, key=lambda step: (_interest(step), -abs(step.path[0] - ideal))).path)
    return paths


def _asks_for_diagrams(line: ReplayLine) -> bool:
    """Return whether any comment in the line or its variations contains `[#]`."""
    comments = [line.notes]
    for step in line.all_steps():
        comments += [*step.all_notes, *(variation.notes for variation in step.variations)]
    return any(notes.diagram_at is not None for notes in comments)


def game_blocks(line: ReplayLine, shows_start: bool) -> list[ArticleBlock]:
    """Return the blocks of a game, given its main line.

    An illegal move always gets a diagram, and the starting position gets a diagram if `shows_start` is true. If no
    comment asks for a diagram with `[#]`, further diagrams are added automatically.
    """
    reached = [step for step in line.steps if step.scene]
    diagrams = [step.path for step in reached if step.why_illegal]
    if shows_start:
        diagrams.append(())
    # A reader can follow a few moves from a set-up position without a second diagram.
    is_short = not line.start or (line.start.position.stacks and len(reached) < PLIES_PER_DIAGRAM / 2)
    if not is_short and not _asks_for_diagrams(line):
        diagrams += _automatic_diagrams(reached)
    builder = _BlockBuilder(is_main_line=True)
    builder.add_line(line, set(diagrams))
    return builder.blocks


def annotation_paragraphs(step: ReplayStep) -> list[str]:
    """Return the comments and variations of a main-line ply as plain paragraphs, with each variation in brackets."""
    builder = _BlockBuilder(is_main_line=True, with_diagrams=False)
    builder.add_annotations(step, needs_diagram=False)
    paragraphs = []
    for block in builder.blocks:
        text = "\n".join(block.plain_paragraphs())
        paragraphs += (f"({text})" if block.kind == "variation" else text).split("\n")
    return paragraphs
