"""A game as one HTML file, in which the reader steps through its moves."""

from typing import Any, NamedTuple

from markupsafe import Markup

from abandekit.drawing.game_sheet import game_title, occasion
from abandekit.drawing.scene import Scene, Style, game_scenes, line_scenes
from abandekit.pages.board_kit import BoardKit
from abandekit.pages.outcome import outcome_of
from abandekit.pages.page import filled
from abandekit.record import Ply, Record
from abandekit.rules.numbering import first_slot, number_label
from abandekit.validation.report import Report, validate


class _ListedPly(NamedTuple):
    """A ply in the list of moves. One that is played has the index and the id of its node."""

    text: str
    comment: str
    variations: list["_ListedLine"]
    node: int | None = None
    id: str = ""
    why_illegal: str = ""


class _ListedLine(NamedTuple):
    comment: str
    plies: list[_ListedPly]


class _Tree:
    """The positions of all lines, linked for stepping."""

    def __init__(self, start: Scene, slot: int, comment: str) -> None:
        self.slot = slot
        self.scenes = [start]
        self.nodes: list[dict[str, Any]] = [{"id": "ply-0", "next": [], "comment": comment}]

    def add_line(
        self, plies: tuple[Ply, ...], scenes: list[Scene], previous: int, before: int, prefix: str
    ) -> list[_ListedPly]:
        """`scenes` begins with the node `previous`, which lies `before` plies into the game."""
        listed = []
        resuming = True
        for index, ply in enumerate(plies):
            slot = self.slot + before + index
            text = "\u00a0".join(
                filter(None, [number_label(slot, resuming), ply.move.text + ply.mark, *ply.glyphs])
            )
            name, branch = f"{prefix}{before + index + 1}", previous
            entry = _ListedPly(text, ply.comment, [])
            if index + 1 < len(scenes):
                previous = len(self.nodes)
                self.nodes[branch]["next"].append(previous)
                self.nodes.append({"id": name, "back": branch, "next": [], "comment": ply.comment})
                self.scenes.append(scenes[index + 1])
                entry = entry._replace(node=previous, id=name)
            elif index + 1 == len(scenes):
                entry = entry._replace(why_illegal=scenes[-1].reason)
            for count, line in enumerate(ply.variations, 1):
                reached = line_scenes(scenes[index].position, line.plies, slot) if index < len(scenes) else []
                inner = self.add_line(line.plies, reached, branch, before + index, f"{name}-v{count}-")
                entry.variations.append(_ListedLine(line.comment, inner))
            listed.append(entry)
            resuming = bool(ply.comment or ply.variations)
        return listed


def viewer_values(record: Record, report: Report, style: Style, ply: int = 0) -> dict[str, Any]:
    """What templates/viewer.html needs to show the moves, opened at `ply`. Raises as `game_scenes` does."""
    scenes = game_scenes(record, titled=False)
    tree = _Tree(scenes[0], first_slot(record.tags), record.comment)
    line = _ListedLine(record.comment, tree.add_line(record.plies, scenes, 0, 0, "ply-"))
    kit = BoardKit(tree.scenes, style)
    for node, scene in zip(tree.nodes, tree.scenes, strict=True):
        asleep = "Z: asleep" if scene.is_final and scene.position.sleeping() else ""
        status = " · ".join(filter(None, [scene.caption, scene.state, asleep]))
        node |= {"frame": kit.frame(scene), "status": status, "reason": scene.reason}
    opening = next(index for index, node in enumerate(tree.nodes) if node["id"] == f"ply-{ply}")
    return {
        "data": {"opening": opening, "kit": kit.as_dict(), "nodes": tree.nodes},
        "still": Markup(kit.still(scenes[ply or -1])),
        "still_description": scenes[ply or -1].description(),
        "line": line,
        "scores": [scene.position.score for scene in scenes],
        "problems": report.problems,
        "style": style,
    }


def heading_values(record: Record, report: Report, title: str = "") -> dict[str, Any]:
    return {
        "title": title or game_title(record),
        "occasion": occasion(record, with_result=False),
        "outcome": str(outcome_of(record, report)),
        "ruling": record.tags.get("Ruling", "").strip(),
        "players": {side: record.tags.get(side, "") for side in ("White", "Black")},
    }


def viewer_page(record: Record, style: Style, title: str = "", ply: int = 0) -> str:
    report = validate(record)
    moves = viewer_values(record, report, style, ply)
    return filled("viewer.html", theme=style.theme, moves=moves, **heading_values(record, report, title))
