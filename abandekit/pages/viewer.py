"""Makes the viewer: a single HTML file in which the reader steps through the moves of a game.

The page's script, static/viewer.js, knows no rules. It receives a list of nodes, with a node for each position
of the main line and the variations. A node contains the position's frame (see board_frames.py), a line of status
text, and the index of the node to which each key leads.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from abandekit.drawing.headings import describe_occasion, game_title, summarise_result
from abandekit.drawing.lines import ReplayLine, replay_main_line
from abandekit.drawing.scene import DiagramStyle, Scene
from abandekit.pages.board_frames import FrameBuilder
from abandekit.pages.graph import lead_graph
from abandekit.pages.page import fill_template
from abandekit.pages.stepping import navigation_targets, ply_id
from abandekit.records.origin import PlyPath
from abandekit.records.problem import translated_message
from abandekit.records.record import Record
from abandekit.records.tree import START
from abandekit.support.wording import Phrase
from abandekit.validation.report import Report, validate

_GOOD_MARKS = ("!", "!!")


def _with_opening_notes(scene: Scene, line: ReplayLine) -> Scene:
    """Return a variation's first scene, with the arrows and marks of the comment that opens the variation added."""
    arrows, marks = line.notes.arrows | scene.notes.arrows, line.notes.marks | scene.notes.marks
    return replace(scene, notes=replace(scene.notes, arrows=arrows, marks=marks))


def _scenes(line: ReplayLine) -> Iterator[tuple[PlyPath, Scene]]:
    """Yield the path and scene of each ply that has a scene, including the plies of variations, in written order."""
    for step in line.steps:
        if step.scene:
            opens_variation = len(step.path) > 1 and step.path[-1] == 0
            yield step.path, _with_opening_notes(step.scene, line) if opens_variation else step.scene
        for variation in step.variations:
            yield from _scenes(variation)


def _status(scene: Scene) -> str:
    """Return the line of text below the board, such as `After 8. d4-c4 · Black to move`."""
    if scene.illegal:
        return Phrase("{move} is not legal here", move=scene.illegal)
    asleep = Phrase("Z: asleep") if scene.is_final and scene.position.sleeping() else ""
    return " · ".join(filter(None, [scene.caption, scene.state, asleep]))


def _questions(line: ReplayLine, indices: dict[PlyPath, int]) -> dict[int, list[dict[str, Any]]]:
    """Return the positions in which a puzzle asks the reader for a move, with the legal moves of each position.

    A puzzle asks for its first move, and for each later move of the same side that is marked `!` or `!!`.
    `indices` gives the node index of each ply, and the keys of the result are node indices too.

    Each legal move is a dict. `cells` are the cells to click. `node` is the node to which the move leads, or
    None if the record does not contain the move. `is_right` says whether the move counts as a solution.
    """
    questions = {}
    scenes = [line.start, *(step.scene for step in line.steps)]
    for index, (scene, step) in enumerate(zip(scenes, line.steps, strict=False)):
        is_asked = index == 0 or (index % 2 == 0 and step.ply.mark in _GOOD_MARKS)
        if is_asked and scene and step.scene and not step.why_illegal:
            answers = [step, *(variation.steps[0] for variation in step.variations if variation.steps)]
            nodes = {answer.ply.move: indices.get(answer.path) for answer in reversed(answers)}
            right = {
                answer.ply.move for answer in answers if answer is step or answer.ply.mark in _GOOD_MARKS
            }
            legal = scene.position.legal_moves()
            questions[indices[(index - 1,)]] = [
                {"cells": move.cells, "node": nodes.get(move), "is_right": move in right} for move in legal
            ]
    return questions


def viewer_values(
    record: Record, report: Report, style: DiagramStyle, at: PlyPath = START, is_puzzle: bool = False
) -> dict[str, Any] | None:
    """Return the values that templates/viewer.html needs for the board and the moves.

    The viewer opens at the ply `at`. Return None if the record's tags give no valid starting position.
    """
    line = replay_main_line(record)
    if not line.start:
        return None
    scenes = {START: line.start} | dict(_scenes(line))
    kit = FrameBuilder(list(scenes.values()), style)
    indices = {path: index for index, path in enumerate(scenes)}
    targets = navigation_targets(line, include_unplayed=False)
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
    # Without JavaScript, the page can show only one position. The last position says more than an empty board.
    static_scene = scenes[opening if opening != START or is_puzzle else last]
    return {
        "data": {"opening": indices[opening], "kit": kit.as_dict(), "nodes": nodes, "words": words}
        | ({"questions": _questions(line, indices)} if is_puzzle else {}),
        "static_board": Markup(kit.whole_board(static_scene)),
        "static_description": static_scene.description(),
        "static_position": static_scene.position,
        "static_status": _status(static_scene),
        "line": line,
        "ply_id": ply_id,
        "graph": lead_graph(line),
        "problems": [(problem.severity, translated_message(problem)) for problem in report.problems],
        "style": style,
        "is_puzzle": is_puzzle,
    }


def heading_values(record: Record, report: Report, title: str = "") -> dict[str, Any]:
    """Return the values that templates/viewer.html needs for the heading and the players' names."""
    return {
        "title": title or game_title(record),
        "occasion": describe_occasion(record, with_result=False),
        "outcome": str(summarise_result(record, report)),
        "has_moves": bool(record.plies),
        "ruling": record.tags.get("Ruling", "").strip(),
        "players": {side: record.tags.get(side, "") for side in ("White", "Black")},
    }


def viewer_page(record: Record, style: DiagramStyle, title: str, at: PlyPath, is_puzzle: bool) -> str:
    """Return the HTML of the viewer, which opens at the ply `at`. If `title` is empty, the title names the players."""
    report = validate(record)
    moves = viewer_values(record, report, style, at, is_puzzle)
    heading = heading_values(record, report, title)
    return fill_template("viewer.html", theme=style.theme, moves=moves, **heading)
