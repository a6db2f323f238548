"""Replays a game and its variations, to prepare them for articles, the viewer and the workbench.

A line is a sequence of plies: either the main line or a variation. Replaying a line gives one step for each
ply. The step contains the ply, its parsed comments, and the scene that shows the position after the ply.
"""

from collections.abc import Container, Iterator
from dataclasses import replace
from typing import NamedTuple

from abandekit.drawing.scene import Scene, game_scenes, line_scenes, move_with_signs
from abandekit.notation.comments import Annotations, parse_annotations
from abandekit.records.computed import in_current_language
from abandekit.records.origin import PlyPath
from abandekit.records.problem import Problem
from abandekit.records.record import Ply, Record, Variation, whole_comment
from abandekit.rules.numbering import first_slot, number_label
from abandekit.rules.variants import variant_of
from abandekit.validation.claims import starting_position


class ReplayStep(NamedTuple):
    """One ply of a replayed line.

    `path` locates the ply in the record (see records/tree.py), and `slot` gives its move number (see
    rules/numbering.py). `notes` has the text, arrows and marks of the comment before the ply's variations. It
    has the lead and the times from all of the ply's comments.

    `scene` shows the position after the ply. For an illegal ply, it shows the position before the ply with the
    illegal move drawn in. For the plies after an illegal ply, it is None.
    """

    ply: Ply
    path: PlyPath
    slot: int
    notes: Annotations
    scene: Scene | None
    variations: list["ReplayLine"]

    @property
    def why_illegal(self) -> str:
        """The sentence that explains why the ply is illegal, or '' if the ply is legal or was not reached."""
        return self.scene.reason if self.scene else ""

    @property
    def all_notes(self) -> list[Annotations]:
        """The comment before the ply's variations, followed by the comment after each variation."""
        return [self.notes, *(line.notes_after for line in self.variations)]

    def text(self, resuming: bool) -> str:
        """Return the ply as it is printed, such as `7. d5-d4!`.

        The second ply of a move gets its number, as in `7... g4`, only if `resuming` is true. Pass true at the
        start of a line, and after a comment or a variation.
        """
        return f"{number_label(self.slot, resuming)} {move_with_signs(self.ply)}".lstrip()


class ReplayLine(NamedTuple):
    """A replayed main line or variation.

    `notes` is the comment before the first ply, and `notes_after` is the comment that follows a variation.
    `start` shows the position before the first ply, and is None if that position cannot be reached.
    """

    notes: Annotations
    start: Scene | None
    steps: list[ReplayStep]
    notes_after: Annotations

    def all_steps(self) -> Iterator[ReplayStep]:
        """Yield the steps of this line and of all its variations, in the order in which they are written."""
        for step in self.steps:
            yield step
            for variation in step.variations:
                yield from variation.all_steps()


def replay_main_line(record: Record) -> ReplayLine:
    """Replay a record, and return its main line. If the tags give no valid starting position, no step has a scene."""
    scenes = [] if isinstance(starting_position(record), Problem) else game_scenes(record, titled=False)
    cells = variant_of(record.tags).board.places
    return _replay_line(Variation(record.plies, record.comment), scenes, (), first_slot(record.tags), cells)


def _replay_line(
    written: Variation, scenes: list[Scene], line_path: PlyPath, slot: int, cells: Container[str]
) -> ReplayLine:
    """Return the steps of a line and of its variations.

    `scenes` is the result of `line_scenes`, or is empty if an illegal move comes before the line. `line_path` is
    the path of the line's plies without their last index. `slot` gives the number of the line's first ply, and
    `cells` contains the names of the board's cells.
    """
    # `line_scenes` adds an illegal ply to the scene of the last legal ply. Here, each of the two needs a scene.
    legal = [replace(scene, illegal=None, reason="") if scene.illegal else scene for scene in scenes]
    steps = []
    for index, ply in enumerate(written.plies):
        is_legal, is_reached = index + 1 < len(legal), index < len(legal)
        scene = legal[index + 1] if is_legal else None
        notes = scene.notes if scene else parse_annotations(whole_comment(ply), cells)
        if is_reached and not is_legal:
            scene = replace(scenes[-1], caption="", last_move=None, notes=notes)
        if ply.variations:
            # Keep only the text and shapes of the comment that comes before the variations.
            first = parse_annotations(ply.comment, cells)
            notes = replace(notes, paragraphs=first.paragraphs, diagram_at=first.diagram_at)
            notes = replace(notes, arrows=first.arrows, marks=first.marks)
        variations = []
        for number, line in enumerate(map(in_current_language, ply.variations)):
            reached = line_scenes(legal[index].position, line, slot + index) if is_reached else []
            variations.append(_replay_line(line, reached, (*line_path, index, number), slot + index, cells))
        steps.append(ReplayStep(ply, (*line_path, index), slot + index, notes, scene, variations))
    start = legal[0] if legal else None
    opening = start.notes if start else parse_annotations(written.comment, cells)
    return ReplayLine(opening, start, steps, parse_annotations(written.comment_after, cells))
