"""Computes the graph that shows White's lead after each ply. The macro `graph` in templates/parts.html draws it."""

from typing import NamedTuple

from abandekit.drawing.lines import ReplayLine
from abandekit.drawing.scene import Scene
from abandekit.notation.comments import format_lead
from abandekit.support.wording import Phrase


class Graph(NamedTuple):
    """The data of a graph.

    `leads` has White's lead at the start and after each ply, and is negative where Black leads. `meaning` is a
    caption that says how the lead is measured. `marks` has the ply number and the mark of each move that is
    marked `?` or `??`. `proven` has the numbers of the plies whose lead an analysis has proven.
    """

    leads: list[float]
    meaning: str
    marks: list[tuple[int, str]]
    proven: frozenset[int] = frozenset()

    @property
    def most(self) -> float:
        """The largest lead of either side, but at least 3. It sets the scale of the vertical axis."""
        return max(3, *map(abs, self.leads))

    @property
    def labels(self) -> list[str]:
        """The text for each lead, such as `+2` or `+2, proven`."""
        return [
            Phrase("{lead}, proven", lead=format_lead(lead)) if ply in self.proven else format_lead(lead)
            for ply, lead in enumerate(self.leads)
        ]


def _leads_by_score(scenes: list[Scene]) -> list[float]:
    """Return White's lead in each position, worked out from the score.

    The plain score would zigzag, because each player gains points in turn. So each piece in hand counts as a
    point. In a game without pieces in hand, each lead is averaged with the previous lead instead.
    """
    points = [scene.score.white - scene.score.black for scene in scenes]
    leads: list[float] = []
    for index, position in enumerate(scene.position for scene in scenes):
        if position.over:
            leads.append(points[index])
        elif hands := position.hands:
            leads.append(points[index] + hands.white - hands.black)
        else:
            leads.append((points[index] + points[max(0, index - 1)]) / 2)
    return leads


def lead_graph(line: ReplayLine) -> Graph:
    """Return the graph of a main line, up to any illegal move.

    If most positions have an `[%eval]` command in their comment, the graph shows those values, and repeats the
    previous value where a position has none. Otherwise the leads are worked out from the score.
    """
    scenes = [line.start, *(step.scene for step in line.steps)]
    legal = [scene for scene in scenes if scene and not scene.illegal]
    played = enumerate(line.steps[: len(legal) - 1], 1)
    marks = [(ply, step.ply.mark) for ply, step in played if step.ply.mark in ("?", "??")]
    stated = [scene.notes.lead for scene in legal]
    if 2 * stated.count(None) >= len(stated):
        with_hands, averaged = Phrase("Points and pieces in hand"), Phrase("Points, averaged over two plies")
        meaning = with_hands if legal[0].position.hands else averaged
        return Graph(_leads_by_score(legal), meaning, marks)
    leads: list[float] = []
    for lead in stated:
        previous = leads[-1] if leads else 0
        leads.append(previous if lead is None else lead)
    proven = frozenset(ply for ply, scene in enumerate(legal) if scene.notes.is_proven)
    return Graph(leads, Phrase("Estimated lead"), marks, proven)
