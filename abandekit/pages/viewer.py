"""A game as one HTML file, in which the reader steps through its moves."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from abandekit.drawing.headings import game_title, occasion, outcome_of
from abandekit.drawing.lines import Line, main_line
from abandekit.drawing.scene import Scene, Style
from abandekit.pages.board_kit import BoardKit
from abandekit.pages.graph import graph_of
from abandekit.pages.page import fill_template
from abandekit.records.origin import PlyPath
from abandekit.records.record import Record
from abandekit.validation.report import Report, validate

START: PlyPath = (-1,)


def node_id(path: PlyPath) -> str:
    """A ply's id in the page: `ply-5`, or `ply-5-v1-6` for ply 6 in the first variation to that."""
    ply = path[0] + 1
    name = f"ply-{ply}"
    for variation, index in zip(path[1::2], path[2::2], strict=True):
        ply += index
        name += f"-v{variation + 1}-{ply}"
    return name


def _with_opening_notes(scene: Scene, line: Line) -> Scene:
    """A variation's first scene, with the arrows and marks that come before its first move."""
    own, opening = scene.notes, line.notes
    return replace(
        scene, notes=replace(own, arrows=opening.arrows | own.arrows, marks=opening.marks | own.marks)
    )


class _Tree:
    """The positions of all lines, linked for stepping."""

    def __init__(self, line: Line, start: Scene) -> None:
        self.scenes = [start]
        self.nodes: list[dict[str, Any]] = [{"id": node_id(START), "next": []}]
        self._add(line, 0)

    def _add(self, line: Line, previous: int) -> None:
        for step in line.steps:
            if not step.scene:
                return
            branch, previous = previous, len(self.nodes)
            self.nodes[branch]["next"].append(previous)
            self.nodes.append({"id": node_id(step.path), "back": branch, "next": []})
            opens_variation = len(step.path) > 1 and step.path[-1] == 0
            self.scenes.append(_with_opening_notes(step.scene, line) if opens_variation else step.scene)
            for variation in step.variations:
                self._add(variation, branch)


def _status(scene: Scene) -> str:
    if scene.illegal:
        return f"{scene.illegal} is not legal here"
    asleep = "Z: asleep" if scene.is_final and scene.position.sleeping() else ""
    return " · ".join(filter(None, [scene.caption, scene.state, asleep]))


def viewer_values(
    record: Record, report: Report, style: Style, at: PlyPath = START, is_puzzle: bool = False
) -> dict[str, Any] | None:
    """What templates/viewer.html needs to show the moves, opened `at` a ply. None if the record has no start."""
    line = main_line(record)
    if not line.start:
        return None
    tree = _Tree(line, line.start)
    kit = BoardKit(tree.scenes, style)
    for node, scene in zip(tree.nodes, tree.scenes, strict=True):
        node |= {"frame": kit.frame(scene), "status": _status(scene)}
    indices = {node["id"]: index for index, node in enumerate(tree.nodes)}
    last = max(indices[node_id(step.path)] for step in line.steps if step.scene) if line.steps else 0
    opening = indices.get(node_id(at), last)
    # Without scripts, one position has to stand for the game.
    still = tree.scenes[opening if opening or is_puzzle else last]
    return {
        "data": {"opening": opening, "kit": kit.as_dict(), "nodes": tree.nodes},
        "still": Markup(kit.still(still)),
        "still_description": still.description(),
        "still_position": still.position,
        "still_status": _status(still),
        "line": line,
        "node_id": node_id,
        "graph": graph_of(line),
        "problems": report.problems,
        "style": style,
        "is_puzzle": is_puzzle,
    }


def heading_values(record: Record, report: Report, title: str = "") -> dict[str, Any]:
    return {
        "title": title or game_title(record),
        "occasion": occasion(record, with_result=False),
        "outcome": str(outcome_of(record, report)),
        "ruling": record.tags.get("Ruling", "").strip(),
        "players": {side: record.tags.get(side, "") for side in ("White", "Black")},
    }


def viewer_page(record: Record, style: Style, title: str, at: PlyPath, is_puzzle: bool) -> str:
    report = validate(record)
    moves = viewer_values(record, report, style, at, is_puzzle)
    return fill_template(
        "viewer.html", theme=style.theme, moves=moves, **heading_values(record, report, title)
    )
