"""A game as one HTML file. Every position is drawn here; the page's script only swaps the pictures."""

import json
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, tostring

from abandekit.drawing.diagram import draw
from abandekit.drawing.game_sheet import game_title, occasion
from abandekit.drawing.markup import add, number
from abandekit.drawing.scene import Scene, Style, game_scenes, line_scenes, shared_layout
from abandekit.pages.page import asset, html_page
from abandekit.record import Ply, Record
from abandekit.rules.numbering import first_slot, number_label
from abandekit.validation.report import validate

GRAPH_WIDTH, GRAPH_HEIGHT = 600, 96
_BUTTONS = (
    ("first", "First position (Home)", "M5 5h3v14H5zM19 5v14L9 12z"),
    ("back", "Back (left arrow)", "M17 5v14L6 12z"),
    ("play", "Autoplay (space)", "M12 2a10 10 0 1 0 .01 0zM9.5 7l8 5-8 5z"),
    ("forward", "Forward (right arrow)", "M7 5v14l11-7z"),
    ("last", "Last position (End)", "M16 5h3v14h-3zM5 5v14l10-7z"),
)


class _Tree:
    """The positions of all lines, linked for stepping, and the list of moves that points at them."""

    def __init__(self, start: Scene, slot: int) -> None:
        self.slot = slot
        self.scenes = [start]
        self.nodes: list[dict[str, Any]] = [{"id": "ply-0", "next": []}]

    def add_line(
        self,
        parent: Element,
        plies: tuple[Ply, ...],
        scenes: list[Scene],
        previous: int,
        before: int,
        prefix: str,
    ) -> None:
        """`scenes` begins with the node `previous`, which lies `before` plies into the game."""
        resuming = True
        for index, ply in enumerate(plies):
            slot = self.slot + before + index
            text = f"{number_label(slot, resuming)}\u00a0{ply.move.text}{ply.mark}".strip()
            name, branch = f"{prefix}{before + index + 1}", previous
            if index + 1 < len(scenes):
                previous = len(self.nodes)
                self.nodes[branch]["next"].append(previous)
                self.nodes.append({"id": name, "back": branch, "next": [], "comment": ply.comment})
                self.scenes.append(scenes[index + 1])
                add(parent, "a", text, href=f"#{name}", data_node=str(previous)).tail = " "
            elif index + 1 == len(scenes):
                add(parent, "s", text, title=scenes[-1].reason).tail = " "
            else:
                add(parent, "span", text, class_="unplayed", title="not replayed").tail = " "
            _add_comment(parent, ply.comment)
            for count, line in enumerate(ply.variations, 1):
                inner = add(parent, "div", class_="variation")
                _add_comment(inner, line.comment)
                reached = line_scenes(scenes[index].position, line.plies, slot) if index < len(scenes) else []
                self.add_line(
                    inner,
                    line.plies,
                    reached or [Scene(scenes[0].position)],
                    branch,
                    before + index,
                    f"{name}-v{count}-",
                )
            resuming = bool(ply.comment or ply.variations)


def _add_comment(parent: Element, comment: str) -> None:
    if comment:
        add(parent, "span", comment, class_="comment").tail = " "


def _add_graph(parent: Element, scenes: list[Scene]) -> None:
    """White's lead after each ply: above the line in White's colour, below it in Black's."""
    leads = [scene.position.score.white - scene.position.score.black for scene in scenes]
    most, middle, width = max(3, *map(abs, leads)), GRAPH_HEIGHT / 2, GRAPH_WIDTH / len(leads)
    figure = add(parent, "figure", class_="graph")
    box = f"0 0 {GRAPH_WIDTH} {GRAPH_HEIGHT}"
    graph = add(
        figure, "svg", viewBox=box, preserveAspectRatio="none", role="img", aria_label="The score by ply"
    )
    for ply, (scene, lead) in enumerate(zip(scenes, leads, strict=True)):
        column = add(graph, "g", data_ply=str(ply))
        add(column, "title", f"Ply {ply}: {scene.position.score}")
        add(column, "rect", x=ply * width, width=width, height=GRAPH_HEIGHT, class_="column")
        height = abs(lead) / most * (middle - 4)
        bar = {
            "x": (ply + 0.1) * width,
            "y": middle - height if lead > 0 else middle,
            "width": 0.8 * width,
            "height": height,
        }
        add(column, "rect", None, **bar, class_="white" if lead > 0 else "black")
    add(graph, "path", d=f"M0 {number(middle)}H{GRAPH_WIDTH}")
    add(figure, "figcaption", f"The lead in points, up to {most}: White's above, Black's below")


def _add_controls(parent: Element) -> None:
    controls = add(parent, "div", class_="controls", role="group", aria_label="Step through the game")
    for name, label, icon in _BUTTONS:
        button = add(controls, "button", type="button", id=name, title=label, aria_label=label)
        add(add(button, "svg", viewBox="0 0 24 24", aria_hidden="true"), "path", d=icon, fill_rule="evenodd")


def _frames(tree: _Tree, style: Style, opening: int) -> tuple[list[str], Element]:
    """Give each node its picture, as indexes into one list of parts: most parts recur from ply to ply."""
    layout = shared_layout(tree.scenes, style)
    parts: dict[str, int] = {}
    shown = Element("svg")
    for index, (node, scene) in enumerate(zip(tree.nodes, tree.scenes, strict=True)):
        # The words below the board are the page's own, so that the board keeps its size.
        board_only = replace(scene, reason="")
        root = draw(board_only, style._replace(caption=False, turn=False, legend=False), layout).root
        pieces = [tostring(child, encoding="unicode") for child in root if child.tag not in ("title", "desc")]
        node["parts"] = [parts.setdefault(piece, len(parts)) for piece in pieces]
        asleep = "Z: asleep" if scene.is_final and scene.position.sleeping() else ""
        node["status"] = " · ".join(filter(None, [scene.caption, scene.state, asleep]))
        node["reason"] = scene.reason
        node["position"] = str(scene.position)
        if index == opening:
            shown = root
    return list(parts), shown


def viewer_page(record: Record, style: Style, title: str = "", ply: int = 0, home: str = "") -> str:
    """The page opens at `ply`, and links to `home` if there is one. Raises as `game_scenes` does."""
    scenes = game_scenes(record, titled=False)
    title = title or game_title(record)
    body = Element("body")
    header = add(body, "header")
    if home:
        add(add(header, "nav"), "a", "← Standings", href=home)
    add(header, "h1", title)
    add(header, "p", occasion(record))
    main = add(body, "main", class_="viewer")
    left, right = add(main, "section", class_="play"), add(main, "section", class_="text")
    board = add(left, "div", id="board")
    _add_controls(left)
    add(left, "p", id="status", role="status")
    add(right, "p", id="note", aria_live="polite")
    for problem in validate(record).problems:
        add(right, "p", f"{problem.severity.title()}: {problem.message}", class_="problem")
    moves = add(right, "nav", id="moves", aria_label="Moves")
    _add_comment(moves, record.comment)
    tree = _Tree(scenes[0], first_slot(record.tags))
    tree.add_line(moves, record.plies, scenes, 0, 0, "ply-")
    _add_graph(right, scenes)
    keys = "Keys: ← → step, ↓ ↑ enter and leave a variation, space plays"
    add(right, "p", keys, class_="keys")
    opening = next(index for index, node in enumerate(tree.nodes) if node["id"] == f"ply-{ply}")
    parts, shown = _frames(tree, style, opening)
    board.append(shown)
    data = json.dumps({"opening": opening, "parts": parts, "nodes": tree.nodes}, separators=(",", ":"))
    # No text inside a script element is escaped, so none may hold a <.
    add(body, "script", data.replace("<", "\\u003c"), type="application/json", id="game")
    add(body, "script", asset("viewer.js"))
    return html_page(title, body, asset("viewer.css"), style.theme)
