"""A game as running text: the main line, its comments as paragraphs, its variations set apart, and diagrams."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, cast

from abandekit.drawing.lines import Line, Step
from abandekit.drawing.scene import Scene
from abandekit.notation.comments import Notes, Paragraph
from abandekit.records.origin import PlyPath

PLIES_PER_DIAGRAM = 18
# How far a diagram may lie from its even place, for the sake of a move that is worth one.
_LEEWAY = 4

RunKind = Literal["move", "text", "figures", "fault", "em", "strong"]


class Run(NamedTuple):
    """Words of one kind, and the space before them, if any."""

    kind: RunKind
    text: str
    space: str


@dataclass
class Block:
    """A paragraph of `moves` or of `text`, a `heading`, a `diagram`, or a `variation` with blocks of its own."""

    kind: Literal["moves", "text", "heading", "diagram", "variation"]
    runs: list[Run] = field(default_factory=list)
    scene: Scene | None = None
    blocks: list["Block"] = field(default_factory=list)

    def paragraphs(self) -> Iterator[str]:
        if self.runs:
            yield "".join(run.space + run.text for run in self.runs)
        for block in self.blocks:
            yield from block.paragraphs()


class _Writer:
    """Sets a line as paragraphs: moves and text apart in the main line, and running on in a variation."""

    def __init__(self, is_main: bool, draws: bool = True) -> None:
        self.is_main = is_main
        self.draws = draws
        self.blocks: list[Block] = []
        self.paragraph: Block | None = None
        self.brackets_to_open = ""
        # After anything but a move, the second ply of a move needs its number again.
        self.follows_a_move = False

    def add(self, kind: RunKind, text: str) -> None:
        self.follows_a_move = False
        holds_moves = self.is_main and kind in ("move", "figures")
        if not self.paragraph or holds_moves != (self.paragraph.kind == "moves"):
            self.paragraph = Block("moves" if holds_moves else "text")
            self.blocks.append(self.paragraph)
        runs = self.paragraph.runs
        goes_on_a_sentence = kind == "text" and text[:2].rstrip() in (",", ".", ";", ":", ")")
        space = "" if not runs or goes_on_a_sentence else "\u00a0" if kind == "figures" else " "
        if self.brackets_to_open:
            runs.append(Run("text", self.brackets_to_open, space))
            self.brackets_to_open = space = ""
        runs.append(Run(kind, text, space))

    def set_apart(self, block: Block) -> None:
        self.blocks.append(block)
        self.paragraph = None
        self.follows_a_move = False

    def line(self, line: Line, diagrams: Container[PlyPath] = ()) -> None:
        self.notes(line.notes, line.start, *_diagram_places([line.notes], () in diagrams))
        self.follows_a_move = False
        for step in line.steps:
            self.add("move", step.text(resuming=not self.follows_a_move))
            if step.notes.figures:
                self.add("figures", f"[{step.notes.figures}]")
            self.follows_a_move = True
            if step.why_illegal and step.path not in diagrams:
                self.add("fault", step.why_illegal)
            self.after(step, step.path in diagrams)

    def after(self, step: Step, has_diagram: bool) -> None:
        first_place, *places = _diagram_places(step.all_notes, has_diagram)
        self.notes(step.notes, step.scene, first_place)
        for variation, place in zip(step.variations, places, strict=True):
            if self.is_main:
                inner = _Writer(is_main=False, draws=self.draws)
                inner.line(variation)
                if inner.blocks:
                    self.set_apart(Block("variation", blocks=inner.blocks))
            else:
                self._in_brackets(variation)
            self.notes(variation.notes_after, step.scene, place)

    def _in_brackets(self, variation: Line) -> None:
        self.brackets_to_open += "("
        self.line(variation)
        self.follows_a_move = False
        # A bracket that closes after a diagram still belongs to the words before it.
        last = next((block for block in reversed(self.blocks) if block.runs), None)
        if self.brackets_to_open or not last:
            self.brackets_to_open = self.brackets_to_open[:-1]
        else:
            last.runs.append(Run("text", ")", ""))

    def notes(self, notes: Notes, scene: Scene | None, diagram_at: int | None) -> None:
        for index in range(len(notes.paragraphs) + 1):
            if self.draws and scene and index == diagram_at:
                self.set_apart(Block("diagram", scene=scene))
            if index < len(notes.paragraphs):
                self.paragraph = None if index else self.paragraph
                self.words(notes.paragraphs[index])

    def words(self, paragraph: Paragraph) -> None:
        if paragraph.is_heading:
            self.set_apart(Block("heading", [Run("text", paragraph, "")]))
            return
        (style, first), *others = paragraph.parts
        self.add(cast(RunKind, style), first)
        self.blocks[-1].runs += [Run(cast(RunKind, style), words, "") for style, words in others]


def _diagram_places(comments: list[Notes], has_diagram: bool) -> list[int | None]:
    """For each comment on one position, how many paragraphs precede its diagram. Unasked, one is enough."""
    places = [notes.diagram_at for notes in comments]
    drawn_on = [index for index, notes in enumerate(comments) if notes.cells]
    if all(place is None for place in places) and (drawn_on or has_diagram):
        places[min(drawn_on, default=0)] = 0
    return places


def _interest(step: Step) -> int:
    signs = (step.ply.mark, step.notes.paragraphs, step.variations, step.ply.move.kind == "capture")
    return sum(map(bool, signs)) + (10 if any(notes.cells for notes in step.all_notes) else 0)


def _sensible_places(steps: list[Step]) -> list[PlyPath]:
    """The plies that get a diagram unasked: the last, and about evenly those that most is said of."""
    count = round(len(steps) / PLIES_PER_DIAGRAM)
    places = [step.path for step in steps[-1:]]
    for number in range(1, count):
        even = number * len(steps) // count
        near = sorted(steps[even - _LEEWAY : even + _LEEWAY], key=lambda step: abs(step.path[0] - even))
        places.append(max(near, key=_interest).path)
    return places


def _asks_for_diagrams(line: Line) -> bool:
    comments = [line.notes]
    for step in line.all_steps():
        comments += [*step.all_notes, *(inner.notes for inner in step.variations)]
    return any(notes.diagram_at is not None for notes in comments)


def game_blocks(line: Line, shows_start: bool) -> list[Block]:
    """The main line. Where the author asks for no diagram, they are put at sensible places."""
    reached = [step for step in line.steps if step.scene]
    diagrams = [step.path for step in reached if step.why_illegal]
    if shows_start:
        diagrams.append(())
    # A few moves from a position can be followed without another diagram.
    is_short = not line.start or (line.start.position.stacks and len(reached) < PLIES_PER_DIAGRAM / 2)
    if not is_short and not _asks_for_diagrams(line):
        diagrams += _sensible_places(reached)
    writer = _Writer(is_main=True)
    writer.line(line, set(diagrams))
    return writer.blocks


def note_paragraphs(step: Step) -> list[str]:
    """What is said of a ply of the main line, its variations included, as plain text."""
    writer = _Writer(is_main=True, draws=False)
    writer.after(step, has_diagram=False)
    paragraphs = []
    for block in writer.blocks:
        text = "\n".join(block.paragraphs())
        paragraphs += (f"({text})" if block.kind == "variation" else text).split("\n")
    return paragraphs
