"""A game as one HTML file, in which the reader steps through its moves."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from abandekit.drawing.headings import game_title, occasion, outcome_of
from abandekit.drawing.lines import Line, main_line
from abandekit.drawing.scene import Scene, Style
from abandekit.pages.board_kit import BoardKit
from abandekit.pages.graph import graph_of
from abandekit.pages.page import fill_template
from abandekit.pages.stepping import ply_id, step_targets
from abandekit.records.origin import PlyPath
from abandekit.records.problem import for_readers
from abandekit.records.record import Record
from abandekit.records.tree import START
from abandekit.support.wording import Phrase
from abandekit.validation.report import Report, validate

_GOOD = ("!", "!!")


def _with_opening_notes(scene: Scene, line: Line) -> Scene:
    """A variation's first scene, with the arrows and marks that come before its first move."""
    own, opening = scene.notes, line.notes
    return replace(
        scene, notes=replace(own, arrows=opening.arrows | own.arrows, marks=opening.marks | own.marks)
    )


def _scenes(line: Line) -> Iterator[tuple[PlyPath, Scene]]:
    """The scene of each ply that can be reached, in the order in which they are written."""
    for step in line.steps:
        if step.scene:
            opens_variation = len(step.path) > 1 and step.path[-1] == 0
            yield step.path, _with_opening_notes(step.scene, line) if opens_variation else step.scene
        for variation in step.variations:
            yield from _scenes(variation)


def _status(scene: Scene) -> str:
    if scene.illegal:
        return Phrase("{move} is not legal here", move=scene.illegal)
    asleep = Phrase("Z: asleep") if scene.is_final and scene.position.sleeping() else ""
    return " · ".join(filter(None, [scene.caption, scene.state, asleep]))


def _questions(line: Line, indices: dict[PlyPath, int]) -> dict[int, list[dict[str, Any]]]:
    """Where a puzzle asks for a move: at its start, and at each later move of that side which is marked as good.

    Each legal move has its cells, and the node to which it leads if the solution or a variation has it.
    """
    questions = {}
    scenes = [line.start, *(step.scene for step in line.steps)]
    for index, (scene, step) in enumerate(zip(scenes, line.steps, strict=False)):
        is_asked = index == 0 or (index % 2 == 0 and step.ply.mark in _GOOD)
        if is_asked and scene and step.scene and not step.why_illegal:
            answers = [step, *(variation.steps[0] for variation in step.variations if variation.steps)]
            nodes = {own.ply.move: indices.get(own.path) for own in reversed(answers)}
            right = {own.ply.move for own in answers if own is step or own.ply.mark in _GOOD}
            legal = scene.position.legal_moves()
            questions[indices[(index - 1,)]] = [
                {"cells": move.cells, "node": nodes.get(move), "is_right": move in right} for move in legal
            ]
    return questions


def viewer_values(
    record: Record, report: Report, style: Style, at: PlyPath = START, is_puzzle: bool = False
) -> dict[str, Any] | None:
    """What templates/viewer.html needs to show the moves, opened `at` a ply. None if the record has no start."""
    line = main_line(record)
    if not line.start:
        return None
    scenes = {START: line.start} | dict(_scenes(line))
    kit = BoardKit(list(scenes.values()), style)
    indices = {path: index for index, path in enumerate(scenes)}
    targets = step_targets(line, past_faults=False)
    nodes = [
        {"id": ply_id(path), "frame": kit.frame(scene), "status": _status(scene)}
        | {name: indices[target] for name, target in targets[path].items()}
        for path, scene in scenes.items()
    ]
    words = {
        "pause": Phrase("Pause (space)"),
        "missing": Phrase("The link leads to ply {ply}, which this game does not reach.", ply="{ply}"),
    }
    last = targets[START]["last"]
    opening = at if at in scenes else last
    # Without scripts, one position has to stand for the game.
    still = scenes[opening if opening != START or is_puzzle else last]
    return {
        "data": {"opening": indices[opening], "kit": kit.as_dict(), "nodes": nodes, "words": words}
        | ({"questions": _questions(line, indices)} if is_puzzle else {}),
        "still": Markup(kit.still(still)),
        "still_description": still.description(),
        "still_position": still.position,
        "still_status": _status(still),
        "line": line,
        "ply_id": ply_id,
        "graph": graph_of(line),
        "problems": [(problem.severity, for_readers(problem)) for problem in report.problems],
        "style": style,
        "is_puzzle": is_puzzle,
    }


def heading_values(record: Record, report: Report, title: str = "") -> dict[str, Any]:
    return {
        "title": title or game_title(record),
        "occasion": occasion(record, with_result=False),
        "outcome": str(outcome_of(record, report)),
        "has_moves": bool(record.plies),
        "ruling": record.tags.get("Ruling", "").strip(),
        "players": {side: record.tags.get(side, "") for side in ("White", "Black")},
    }


def viewer_page(record: Record, style: Style, title: str, at: PlyPath, is_puzzle: bool) -> str:
    report = validate(record)
    moves = viewer_values(record, report, style, at, is_puzzle)
    return fill_template(
        "viewer.html", theme=style.theme, moves=moves, **heading_values(record, report, title)
    )
