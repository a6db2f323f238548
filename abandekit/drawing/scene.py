"""Describes what a diagram shows, without drawing anything.

A scene is the content of one diagram: a position with its caption, last move and comment. A style is the user's
choice of colours and details, which applies to all the diagrams of one output.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Literal, NamedTuple

from abandekit.drawing.themes import THEMES, Theme
from abandekit.notation.comments import Annotations, glyph_symbol, parse_annotations
from abandekit.notation.moves import Move, arrow, landing_cells
from abandekit.notation.results import RESULT_WORDS, Score, cause_name, result_of
from abandekit.records.problem import Problem
from abandekit.records.record import Ply, Record, Variation, players_title, whole_comment
from abandekit.rules.boards import Layout
from abandekit.rules.numbering import first_slot, numbered
from abandekit.rules.position import Position, Side
from abandekit.rules.replay import advance, explain, positions_along, variant_in
from abandekit.support.errors import AbandekitError
from abandekit.support.languages import current_language
from abandekit.support.wording import Phrase, in_context, marked, side_name
from abandekit.validation.claims import (
    claimed_result,
    ended_early,
    is_played_out,
    is_ruled,
    starting_position,
)

Coordinates = Literal["edge", "all", "none"]


class DiagramStyle(NamedTuple):
    """The colours of diagrams, and which details they show.

    The fields mean the same as the options of `abandekit.render` that have the same names.
    """

    theme: Theme = THEMES["colour"]
    hands: bool = True
    turn: bool = True
    score: bool = True
    caption: bool = True
    legend: bool = True
    coordinates: Coordinates = "edge"
    placements: bool = False
    captures: bool = False
    captures_from: tuple[str, ...] = ()
    both_sides: bool = False
    bound: bool = False
    sleeping: bool | None = None
    remove_sleeping: bool = False
    # Pairs of a cell and the label of its mark, which may be ''.
    marks: tuple[tuple[str, str], ...] = ()
    # Pairs of the cells at the tail and at the tip of an arrow.
    arrows: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Scene:
    """The content of one diagram: a position, and the information that is drawn on the board or written below it."""

    position: Position
    caption: str = ""
    last_move: Move | None = None
    # The move number to print on the stack of each cell, and a list of the moves that those numbers do not show.
    numbers: Mapping[str, str] = field(default_factory=dict)
    footnote: str = ""
    # An illegal move that was attempted in this position, and a sentence that explains why it is illegal.
    illegal: Move | None = None
    reason: str = ""
    # The result in words, if the game ended here although the rules would let it go on, as after a resignation.
    stated_result: str = ""
    # The parsed comment on this position.
    notes: Annotations = field(default_factory=Annotations)
    # The latest clock time of `white` and of `black` in the comments so far.
    clocks: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def score(self) -> Score:
        """The position's score. Replaying no moves lets the fast kernel count it."""
        return advance(self.position, []).position.score

    @property
    def is_final(self) -> bool:
        """Whether the game ends in this position."""
        return self.position.over or bool(self.stated_result)

    @property
    def state(self) -> str:
        """A phrase such as `White to move`, or the result if the game has ended."""
        if self.stated_result:
            return self.stated_result
        if self.position.over:
            return Phrase(RESULT_WORDS[self.position.result])
        return _to_move(self.position.turn, current_language())

    def marked_as_sleeping(self, style: DiagramStyle) -> list[str]:
        """Return the cells whose stacks get a Z. Unless the style decides, only a final position has such marks."""
        is_wanted = self.is_final if style.sleeping is None else style.sleeping
        return self.position.sleeping() if is_wanted and not style.remove_sleeping else []

    def description(self) -> str:
        """Describe the position in sentences, for readers who cannot see the diagram."""
        position = self.position
        parts = [
            f"{variant_in(position)}.",
            f"{self.state}.",
            Phrase("Score {score}, White first.", score=position.score),
        ]
        for letter, side in (("W", "White"), ("B", "Black")):
            stacks = [
                Phrase("{cell} ({height} high)", cell=cell, height=len(stack)) if len(stack) > 1 else cell
                for cell, stack in position.stacks.items()
                if stack[-1] == letter
            ]
            code = marked("{side} owns {stacks:commas}.") if stacks else marked("{side} owns nothing.")
            parts.append(Phrase(code, side=side_name(side), stacks=stacks))
        return " ".join([*parts, self.reason]).strip()


def shared_layout(scenes: list[Scene], style: DiagramStyle) -> Layout:
    """Return a layout of the board that includes every cell that any of the scenes uses.

    This matters in Abande Libre, where the board has no edge and only the part in use is drawn. With a shared
    layout, the board does not shift from one diagram to the next.

    Raise AbandekitError if the style names a cell that the board does not have.
    """
    variant = variant_in(scenes[0].position)
    wanted = [cell for cell, _ in style.marks] + [cell for ends in style.arrows for cell in ends]
    wanted += style.captures_from
    for cell in wanted:
        if cell not in variant.board.places:
            raise AbandekitError(f"{cell} is not a cell of {variant}")
    for scene in scenes:
        wanted += [*scene.position.stacks, *scene.notes.cells]
        wanted += (cell for move in (scene.last_move, scene.illegal) if move for cell in move.cells)
    return variant.board.layout(wanted)


def printed_move(move: Move) -> str:
    """Return a move as readers see it. Only a pass is translated: Italian writes `passa`."""
    return in_context("a move", "pass") if move.kind == "pass" else move.text


def move_with_signs(ply: Ply) -> str:
    """Return a ply's move with its mark and the symbols of its glyphs, such as `d5-d4! ±`."""
    return " ".join(filter(None, [printed_move(ply.move) + ply.mark, *map(glyph_symbol, ply.glyphs)]))


@lru_cache(maxsize=20_000)
def _caption(title: str, slot: int, move: str, _language: str) -> Phrase:
    """Return a caption such as `After 7. d4`. The games of an archive need the same captions again and again."""
    code = marked("{title}, after {move}") if title else marked("After {move}")
    return Phrase(code, title=title, move=numbered(slot, move).replace(" ", "\u00a0"))


@cache
def _to_move(side: Side, _language: str) -> Phrase:
    return Phrase("White to move") if side == "white" else Phrase("Black to move")


def line_scenes(start: Position, line: Variation, slot: int, title: str = "") -> list[Scene]:
    """Replay a line from `start`. Return a scene for `start`, followed by a scene after each legal ply.

    If the line has an illegal ply, the list ends before that ply, and the last scene shows the illegal move.
    `slot` gives the number of the first ply (see rules/numbering.py). Each caption begins with `title`, if
    there is one.
    """
    plies, cells = line.plies, variant_in(start).board.places
    reached = list(positions_along(start, (ply.move for ply in plies)))
    scenes = [Scene(start, title, notes=parse_annotations(line.comment, cells, start))]
    for index, (position, ply) in enumerate(zip(reached[1:], plies, strict=False)):
        notes, before = parse_annotations(whole_comment(ply), cells, position), scenes[-1]
        clocks = {**before.clocks, before.position.turn: notes.clock} if notes.clock else before.clocks
        caption = _caption(title, slot + index, printed_move(ply.move) + ply.mark, current_language())
        scenes.append(Scene(position, caption, ply.move, notes=notes, clocks=clocks))
    played = len(scenes) - 1
    if played < len(plies):
        move = plies[played].move
        reason = explain(scenes[-1].position, move, slot + played)
        scenes[-1] = replace(scenes[-1], illegal=move, reason=f"{reason}.")
    return scenes


def game_scenes(record: Record, titled: bool = True) -> list[Scene]:
    """Return the scenes of a record's main line, as `line_scenes` does. Item N shows the position after N plies.

    If `titled` is true, the captions name the players. Raise AbandekitError if the tags give no valid starting
    position.
    """
    start = starting_position(record)
    if isinstance(start, Problem):
        raise AbandekitError(start.message)
    line, title = Variation(record.plies, record.comment), players_title(record) if titled else ""
    scenes = line_scenes(start, line, first_slot(record.tags), title)
    if not scenes[-1].illegal:
        scenes[-1] = replace(scenes[-1], stated_result=_stated_result(record, scenes[-1].position))
    return scenes


def _stated_result(record: Record, end: Position) -> str:
    """Return the result in words, or '' if the game is unfinished or the last position, `end`, shows the result."""
    cause = record.tags["Termination"] if ended_early(record) and not end.over else ""
    cause = "ruling" if is_ruled(record) else cause
    if cause and claimed_result(record) != "*":
        return f"{Phrase(RESULT_WORDS[claimed_result(record)])} ({cause_name(cause)})"
    if not end.over and is_played_out(record, end):
        return Phrase(RESULT_WORDS[result_of(end.score)])
    return ""


def with_move_numbers(record: Record, scenes: list[Scene], first: int, last: int) -> Scene:
    """Return the last of the scenes, with move numbers on the pieces that were played in plies `first` to `last`.

    As in a Go diagram, a footnote lists the moves that the numbers cannot show. These are captures, passes, and
    placements of pieces that were later moved or covered.
    """
    slot_before = first_slot(record.tags) - 1
    # For each cell, the ply that put the present top piece there.
    plies: dict[str, int] = {}
    moves = {ply: scene.last_move for ply, scene in enumerate(scenes) if ply >= first and scene.last_move}
    for ply, move in moves.items():
        for cell in move.cells:
            plies.pop(cell, None)
        if ply <= last:
            plies |= dict.fromkeys(landing_cells(move), ply)
    shown = list(plies.values())
    in_footnote = [
        numbered(slot_before + ply, printed_move(move)).replace(" ", "\u00a0")
        for ply, move in moves.items()
        if ply <= last and (arrow(move) or shown.count(ply) < max(1, len(move.cells)))
    ]
    numbers = {cell: str((slot_before + ply) // 2) for cell, ply in plies.items()}
    return replace(scenes[-1], numbers=numbers, footnote="; ".join(in_footnote))
