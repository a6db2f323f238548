"""Makes the viewer: a single HTML file in which the reader steps through the moves of games and puzzles.

The page's script, static/viewer.js, knows no rules. For each game, it receives a list of nodes, with a node for each
position of the main line and the variations. A node contains the position's frame (see board_frames.py), a line of
status text, and the index of the node to which each key leads. questions.py prepares what a puzzle needs besides.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from markupsafe import Markup

from abandekit.drawing.headings import collection_title, describe_occasion, game_title, summarise_result
from abandekit.drawing.lines import ReplayLine, replay_main_line
from abandekit.drawing.scene import DiagramStyle, Scene, printed_move
from abandekit.pages.board_frames import FrameBuilder
from abandekit.pages.graph import lead_graph
from abandekit.pages.page import fill_template
from abandekit.pages.questions import puzzle_questions
from abandekit.pages.stepping import navigation_targets, ply_id
from abandekit.records.excerpts import is_puzzle
from abandekit.records.origin import PlyPath
from abandekit.records.problem import translated_message
from abandekit.records.record import Record
from abandekit.records.tree import START
from abandekit.support.wording import Phrase
from abandekit.validation.report import Report, validate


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


def scenes_by_path(line: ReplayLine) -> dict[PlyPath, Scene]:
    """Return the scene of the start and of each ply of a main line, in written order."""
    return {START: line.start} | dict(_scenes(line)) if line.start else {}


def status_line(scene: Scene, style: DiagramStyle) -> str:
    """Return the line of text below the board, such as `After 8. d4-c4 · Black to move`."""
    if scene.illegal:
        return Phrase("{move} is not legal here", move=printed_move(scene.illegal))
    asleep = Phrase("Z: asleep") if style.legend and scene.marked_as_sleeping(style) else ""
    return " · ".join(filter(None, [scene.caption, scene.state, asleep]))


def _board_values(
    record: Record, report: Report, style: DiagramStyle, at: PlyPath, as_puzzle: bool
) -> dict[str, Any] | None:
    """Return the values that templates/viewer.html needs for the board and the moves.

    The viewer opens at the ply `at`. Return None if the record's tags give no valid starting position.
    """
    line = replay_main_line(record)
    if not line.start:
        return None
    scenes = scenes_by_path(line)
    kit = FrameBuilder(list(scenes.values()), style)
    indices = {path: index for index, path in enumerate(scenes)}
    targets = navigation_targets(line, include_unplayed=False)
    nodes = [
        {"id": ply_id(path), "frame": kit.frame(scene), "status": status_line(scene, style)}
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
    static_scene = scenes[opening if opening != START or as_puzzle else last]
    return {
        "data": {"opening": indices[opening], "kit": kit.as_dict(), "nodes": nodes, "words": words}
        | ({"questions": puzzle_questions(line, indices, list(kit.view.at))} if as_puzzle else {}),
        "static_board": Markup(kit.whole_board(static_scene)),
        "static_description": static_scene.description(),
        "static_position": static_scene.position,
        "static_status": status_line(static_scene, style),
        "line": line,
        "ply_id": ply_id,
        "graph": lead_graph(line),
        "problems": [(problem.severity, translated_message(problem)) for problem in report.problems],
        "style": style,
    }


def game_values(
    record: Record, report: Report, style: DiagramStyle | None, at: PlyPath = START, as_puzzle: bool = False
) -> dict[str, Any]:
    """Return one item of the list `games` in templates/viewer.html. Without a style, the game has no board."""
    return {
        "title": game_title(record),
        "moves": style and _board_values(record, report, style, at, as_puzzle),
        "is_puzzle": as_puzzle,
        "occasion": describe_occasion(record, with_result=False),
        "outcome": str(summarise_result(record, report)),
        "has_moves": bool(record.plies),
        "ruling": record.tags.get("Ruling", "").strip(),
        "players": {side: record.tags.get(side, "") for side in ("White", "Black")},
    }


def viewer_page(
    records: list[Record],
    style: DiagramStyle,
    title: str,
    at: PlyPath,
    progress: Callable[[int, int], None] | None,
) -> str:
    """Return the HTML of the viewer, which shows one of the records at a time and opens at the ply `at`.

    If `title` is empty, the title names the players or the event. `progress` is called after each record, with the
    number of finished records and their total.
    """
    games, numbers = [], count(1)
    for record in records:
        game = game_values(record, validate(record), style, at, is_puzzle(record))
        if len(records) == 1:
            game["title"] = title = title or game["title"]
        elif game["is_puzzle"]:
            game["title"] = f"{Phrase('Puzzle {number}', number=next(numbers))} · {game['title']}"
        games.append(game)
        if progress:
            progress(len(games), len(records))
    return fill_template(
        "viewer.html", theme=style.theme, title=title or collection_title(records), games=games
    )
