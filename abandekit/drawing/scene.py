"""What a diagram shows, and the words for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from abandekit.drawing.themes import THEMES, Theme
from abandekit.notation.comments import Notes, notes_in, symbol_of
from abandekit.notation.moves import Move, arrow, landing_cells
from abandekit.notation.results import RESULT_WORDS, cause_name, result_of
from abandekit.records.problem import Problem
from abandekit.records.record import Ply, Record, Variation, pairing, whole_comment
from abandekit.rules.boards import Layout
from abandekit.rules.numbering import first_slot, numbered
from abandekit.rules.position import Position
from abandekit.rules.replay import explain, positions_along, variant_in
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import Message, Phrase, marked, side_name
from abandekit.validation.claims import (
    claimed_result,
    ended_early,
    is_played_out,
    is_ruled,
    starting_position,
)


class Style(NamedTuple):
    """The choices that hold for every diagram of one command."""

    theme: Theme = THEMES["colour"]
    hands: bool = True
    turn: bool = True
    score: bool = True
    caption: bool = True
    placements: bool = False
    captures: bool = False
    bound: bool = False
    legend: bool = True
    # Each marked cell with its label, which may be empty.
    marks: tuple[tuple[str, str], ...] = ()
    arrows: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Scene:
    position: Position
    caption: str = ""
    last_move: Move | None = None
    # Move numbers on the stacks that still show them, and the moves that they do not show.
    numbers: Mapping[str, str] = field(default_factory=dict)
    footnote: str = ""
    illegal: Move | None = None
    reason: str = ""
    # How a game was decided, if its position does not tell.
    outcome: str = ""
    notes: Notes = field(default_factory=Notes)
    # Each side's time, as last noted.
    clocks: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_final(self) -> bool:
        return self.position.over or bool(self.outcome)

    @property
    def state(self) -> str:
        """The words for who is to move, or for how the game ended."""
        if self.outcome:
            return self.outcome
        if self.position.over:
            return Phrase(RESULT_WORDS[self.position.result])
        return Phrase("White to move") if self.position.turn == "white" else Phrase("Black to move")

    def description(self) -> str:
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


def shared_layout(scenes: list[Scene], style: Style) -> Layout:
    """One view of the board for all the scenes, so that it stands still from one to the next."""
    board = variant_in(scenes[0].position).board
    wanted = [cell for cell, _ in style.marks] + [cell for ends in style.arrows for cell in ends]
    for cell in wanted:
        if cell not in board.places:
            raise AbandekitError(
                Message(
                    "{cell} is not a cell of {variant}", cell=cell, variant=variant_in(scenes[0].position)
                )
            )
    for scene in scenes:
        wanted += [*scene.position.stacks, *scene.notes.cells]
        wanted += (cell for move in (scene.last_move, scene.illegal) if move for cell in move.cells)
    return board.layout(wanted)


def with_illegal(scene: Scene, move: Move, slot: int) -> Scene:
    """The scene with a move that cannot be played in it, and the reason."""
    return replace(scene, illegal=move, reason=f"{explain(scene.position, move, slot)}.")


def move_with_signs(ply: Ply) -> str:
    return " ".join(filter(None, [ply.move.text + ply.mark, *map(symbol_of, ply.glyphs)]))


def line_scenes(start: Position, line: Variation, slot: int, title: str = "") -> list[Scene]:
    """The start and each legal ply of a line whose first ply has `slot`. The last shows an illegal ply."""
    plies, cells = line.plies, variant_in(start).board.places
    reached = list(positions_along(start, (ply.move for ply in plies)))
    code = marked("{title}, after {move}") if title else marked("After {move}")
    scenes = [Scene(start, title, notes=notes_in(line.comment, cells, start))]
    for index, (position, ply) in enumerate(zip(reached[1:], plies, strict=False)):
        name = numbered(slot + index, ply.move.text + ply.mark).replace(" ", "\u00a0")
        notes, before = notes_in(whole_comment(ply), cells, position), scenes[-1]
        clocks = {**before.clocks, before.position.turn: notes.clock} if notes.clock else before.clocks
        scenes.append(
            Scene(position, Phrase(code, title=title, move=name), ply.move, notes=notes, clocks=clocks)
        )
    if len(scenes) <= len(plies):
        played = len(scenes) - 1
        scenes[-1] = with_illegal(scenes[-1], plies[played].move, slot + played)
    return scenes


def game_scenes(record: Record, titled: bool = True) -> list[Scene]:
    """One scene for each ply of the main line, from 0. Raises AbandekitError if the record has no start."""
    start = starting_position(record)
    if isinstance(start, Problem):
        raise AbandekitError(start.message)
    line, title = Variation(record.plies, record.comment), pairing(record) if titled else ""
    scenes = line_scenes(start, line, first_slot(record.tags), title)
    end = scenes[-1].position
    cause = record.tags["Termination"] if ended_early(record) and not end.over else ""
    cause = "ruling" if is_ruled(record) else cause
    if cause and claimed_result(record) != "*" and not scenes[-1].illegal:
        scenes[-1] = replace(
            scenes[-1], outcome=f"{Phrase(RESULT_WORDS[claimed_result(record)])} ({cause_name(cause)})"
        )
    elif not scenes[-1].illegal and not end.over and is_played_out(record, end):
        scenes[-1] = replace(scenes[-1], outcome=Phrase(RESULT_WORDS[result_of(end.score)]))
    return scenes


def with_numbers(record: Record, scenes: list[Scene], first: int, last: int) -> Scene:
    """The last scene, with the move numbers of the plies from `first` to `last` as in a Go figure."""
    slot_before = first_slot(record.tags) - 1
    plies: dict[str, int] = {}
    moves = {ply: scene.last_move for ply, scene in enumerate(scenes) if ply >= first and scene.last_move}
    for ply, move in moves.items():
        for cell in move.cells:
            plies.pop(cell, None)
        if ply <= last:
            plies |= dict.fromkeys(landing_cells(move), ply)
    shown = list(plies.values())
    unseen = [
        numbered(slot_before + ply, move).replace(" ", "\u00a0")
        for ply, move in moves.items()
        if ply <= last and (arrow(move) or shown.count(ply) < max(1, len(move.cells)))
    ]
    numbers = {cell: str((slot_before + ply) // 2) for cell, ply in plies.items()}
    return replace(scenes[-1], numbers=numbers, footnote="; ".join(unseen))
