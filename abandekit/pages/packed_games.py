"""Packs the games of an archive site into compact data, which static/archive_data.js unpacks for the viewer.

All the games on one board share a kit (see board_frames.py). A position is stored as a *row*, which lists only the
cells that differ from the previous row. static/archive_data.js describes the columns of a row, as the type Row.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from abandekit.drawing.headings import describe_occasion, game_title, summarise_result
from abandekit.drawing.lines import ReplayLine, replay_main_line
from abandekit.drawing.scene import DiagramStyle, Scene, shared_layout
from abandekit.pages.board_frames import FrameBuilder
from abandekit.pages.graph import lead_graph
from abandekit.pages.page import macros_of
from abandekit.pages.stepping import NAVIGATION_ACTIONS, navigation_targets, ply_id
from abandekit.pages.viewer import scenes_by_path, status_line
from abandekit.records.identity import named_players
from abandekit.records.problem import Problem, translated_message
from abandekit.records.record import Record
from abandekit.rules.replay import variant_in
from abandekit.support.wording import Phrase
from abandekit.validation.report import Report


class SharedKit(FrameBuilder):
    """The kit of all the games that are drawn on the same cells. `number` names the kit's file."""

    def __init__(self, scenes: list[Scene], style: DiagramStyle, number: int) -> None:
        super().__init__(scenes, style)
        self.number = number
        self.stacks: dict[str, int] = {}
        self._move_layers: dict[tuple[object, ...], list[list[int]]] = {}

    def _layers(self, scene: Scene, stacks: Mapping[str, str]) -> list[list[int]]:
        """Return the shapes under the stacks and the shapes over the stacks."""
        move = scene.last_move
        if not move or scene.is_final or scene.notes.arrows or scene.notes.marks:
            return self.layer_shapes(scene)
        # Only the last move is drawn, and its shapes depend only on the stacks on the move's cells.
        key = (move.text, *map(stacks.get, move.cells))
        if key not in self._move_layers:
            self._move_layers[key] = self.layer_shapes(scene)
        return self._move_layers[key]

    def row(self, scene: Scene, before: Mapping[str, str], stacks: Mapping[str, str]) -> list[Any]:
        """Return the row of a scene that has these `stacks`. `before` has the stacks of the previous row."""
        changes = dict.fromkeys(before.keys() - stacks.keys(), "")
        for cell, stack in stacks.items() - before.items():
            changes[cell] = stack
            if stack not in self.stacks:
                self.view.set_scene(scene)
                self.stacks |= {
                    each: self._stack_index(each, label) for _, each, label in self.view.labelled_stacks()
                }
        position = scene.position
        return [
            " ".join(sorted(map(":".join, changes.items()))),
            *self._layers(scene, stacks),
            "" if position.over else position.turn[0],
            scene.score,
            position.hands,
            status_line(scene, self.view.style),
            *([scene.clocks] if scene.clocks else []),
        ]

    def rows(self, scenes: Iterable[Scene]) -> list[list[Any]]:
        rows = []
        before: dict[str, str] = {}
        for scene in scenes:
            stacks = scene.position.stacks
            rows.append(self.row(scene, before, stacks))
            before = stacks
        return rows

    def as_dict(self) -> dict[str, Any]:
        order = sorted(self.view.at, key=lambda cell: (round(self.view.at[cell][1]), cell))
        in_hand = Phrase("{count} in hand", count="{count}")
        return super().as_dict() | {"stacks": self.stacks, "order": order, "inHand": in_hand}


class GamePacker:
    """Packs games, and collects the kits that the games need."""

    def __init__(self, style: DiagramStyle) -> None:
        self.style = style
        self.kits: dict[object, SharedKit] = {}

    def kit_for(self, scenes: list[Scene]) -> SharedKit:
        """Return a kit on which all the scenes fit."""
        variant = variant_in(scenes[0].position)
        # Only Libre's layout depends on the game.
        is_libre = variant.board_name == "libre"
        key = variant, tuple(shared_layout(scenes, self.style).points) if is_libre else ()
        if key not in self.kits:
            self.kits[key] = SharedKit(scenes, self.style, len(self.kits))
        return self.kits[key]

    def pack(self, record: Record, report: Report) -> dict[str, Any]:
        """Return the data of a game. static/archive_game.js describes the keys, as the type Game."""
        ruling = record.tags.get("Ruling", "").strip()
        line = replay_main_line(record)
        has_board = line.start and (line.steps or record.tags.get("Position"))
        notices = [(f"problem {problem.severity}", _problem_text(problem)) for problem in report.problems]
        if ruling:
            notices.append(("notice", f"{Phrase('Ruling:')} {ruling}"))
        if not (has_board or record.plies):
            notices.append(("key", Phrase("The record gives the result alone, without moves.")))
        return {
            "title": game_title(record),
            "players": named_players(record),
            "occasion": describe_occasion(record, with_result=False),
            "outcome": str(summarise_result(record, report)),
            "notices": notices,
            "notes": _macros().paragraphs(line.notes, "ply-0").strip() if record.comment else "",
            "moves": self._moves(line) if has_board else None,
        }

    def _moves(self, line: ReplayLine) -> dict[str, Any]:
        scenes = scenes_by_path(line)
        kit, graph = self.kit_for(list(scenes.values())), lead_graph(line)
        moves = {
            "kit": kit.number,
            "rows": kit.rows(scenes.values()),
            "graph": graph._asdict() | {"proven": sorted(graph.proven), "most": graph.most},
            "leadLabels": graph.labels,
        }
        if not any(step.ply.comment or step.variations or step.why_illegal for step in line.steps):
            return moves | {"texts": [step.text(not index) for index, step in enumerate(line.steps)]}
        indices = {path: index for index, path in enumerate(scenes)}
        targets = navigation_targets(line, include_unplayed=False)
        return moves | {
            "html": _macros().listed(line, ply_id),
            "links": [
                [ply_id(path), *(indices[targets[path][action]] for action in NAVIGATION_ACTIONS)]
                for path in scenes
            ],
        }


def _macros() -> Any:
    return macros_of("moves.html", "abandekit.pages")


def _problem_text(problem: Problem) -> str:
    text = translated_message(problem)
    if problem.severity == "error":
        return Phrase("Error: {problem}", problem=text)
    return Phrase("Warning: {problem}", problem=text)
