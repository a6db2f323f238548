"""A game's lines as a reader gets them: each ply with its notes, and its scene if it can be reached."""

from collections.abc import Container, Iterator
from dataclasses import replace
from typing import NamedTuple

from abandekit.drawing.scene import Scene, game_scenes, line_scenes, move_with_signs
from abandekit.notation.comments import Notes, notes_in
from abandekit.records.computed import in_current_language
from abandekit.records.origin import PlyPath
from abandekit.records.problem import Problem
from abandekit.records.record import Ply, Record, Variation, whole_comment
from abandekit.rules.numbering import first_slot, number_label
from abandekit.rules.variants import variant_of
from abandekit.validation.claims import starting_position


class Step(NamedTuple):
    """A ply as a reader gets it. An illegal one's scene is the position before it, and later ones have none.

    `notes` stand before the variations, but have the figures of all the ply's comments, as the scene has.
    """

    ply: Ply
    path: PlyPath
    slot: int
    notes: Notes
    scene: Scene | None
    variations: list["Line"]

    @property
    def why_illegal(self) -> str:
        return self.scene.reason if self.scene else ""

    @property
    def all_notes(self) -> list[Notes]:
        """The ply's notes before its variations, and those after each."""
        return [self.notes, *(line.notes_after for line in self.variations)]

    def text(self, resuming: bool) -> str:
        return f"{number_label(self.slot, resuming)} {move_with_signs(self.ply)}".lstrip()


class Line(NamedTuple):
    """A line as a reader gets it. `notes` and `start` come before its steps, and `notes_after` follow it."""

    notes: Notes
    start: Scene | None
    steps: list[Step]
    notes_after: Notes

    def all_steps(self) -> Iterator[Step]:
        """Every step in the order in which it is written, variations included."""
        for step in self.steps:
            yield step
            for variation in step.variations:
                yield from variation.all_steps()


def main_line(record: Record) -> Line:
    scenes = [] if isinstance(starting_position(record), Problem) else game_scenes(record, titled=False)
    cells = variant_of(record.tags).board.places
    return _line(Variation(record.plies, record.comment), scenes, (), first_slot(record.tags), cells)


def _line(written: Variation, scenes: list[Scene], way: PlyPath, slot: int, cells: Container[str]) -> Line:
    """A written line with its `scenes`, which are those of `line_scenes`, or none if it cannot be reached."""
    # There, the last scene shows an illegal ply too. Here, that ply gets a scene of its own.
    before = [replace(scene, illegal=None, reason="") if scene.illegal else scene for scene in scenes]
    steps = []
    for index, ply in enumerate(written.plies):
        is_legal, is_reached = index + 1 < len(before), index < len(before)
        scene = before[index + 1] if is_legal else None
        notes = scene.notes if scene else notes_in(whole_comment(ply), cells)
        if is_reached and not is_legal:
            scene = replace(scenes[-1], caption="", last_move=None, notes=notes)
        if ply.variations:
            own = notes_in(ply.comment, cells)
            notes = replace(notes, paragraphs=own.paragraphs, diagram_at=own.diagram_at)
            notes = replace(notes, arrows=own.arrows, marks=own.marks)
        variations = []
        for number, line in enumerate(map(in_current_language, ply.variations)):
            reached = line_scenes(before[index].position, line, slot + index) if is_reached else []
            variations.append(_line(line, reached, (*way, index, number), slot + index, cells))
        steps.append(Step(ply, (*way, index), slot + index, notes, scene, variations))
    start = before[0] if before else None
    opening = start.notes if start else notes_in(written.comment, cells)
    return Line(opening, start, steps, notes_in(written.comment_after, cells))
