"""The graph of who leads, ply by ply along the main line."""

from typing import NamedTuple

from abandekit.drawing.lines import Line
from abandekit.notation.comments import signed
from abandekit.rules.position import Position
from abandekit.support.wording import Phrase


class Graph(NamedTuple):
    """White's lead at the start and after each ply, what is counted, the mistakes, and the proven plies."""

    leads: list[float]
    meaning: str
    marks: list[tuple[int, str]]
    proven: frozenset[int] = frozenset()

    @property
    def most(self) -> float:
        return max(3, *map(abs, self.leads))

    @property
    def labels(self) -> list[str]:
        return [
            Phrase("{lead}, proven", lead=signed(lead)) if ply in self.proven else signed(lead)
            for ply, lead in enumerate(self.leads)
        ]


def _counted_leads(positions: list[Position]) -> list[float]:
    """Leads by the score, smoothed: a piece in hand counts as a point, or else the reply is taken along."""
    scores = (position.score for position in positions)
    points = [score.white - score.black for score in scores]
    leads: list[float] = []
    for index, position in enumerate(positions):
        if position.over:
            leads.append(points[index])
        elif hands := position.hands:
            leads.append(points[index] + hands.white - hands.black)
        else:
            leads.append((points[index] + points[max(0, index - 1)]) / 2)
    return leads


def graph_of(line: Line) -> Graph:
    """The graph of a game's leads: from its own `[%eval]` if most moves have one, and else from the score."""
    scenes = [
        scene for scene in [line.start, *(step.scene for step in line.steps)] if scene and not scene.illegal
    ]
    marks = [
        (ply, step.ply.mark)
        for ply, step in enumerate(line.steps[: len(scenes) - 1], 1)
        if step.ply.mark in ("?", "??")
    ]
    given = [scene.notes.lead for scene in scenes]
    if 2 * given.count(None) >= len(given):
        meaning = (
            Phrase("Points and pieces in hand")
            if scenes[0].position.hands
            else Phrase("Points, over two plies")
        )
        return Graph(_counted_leads([scene.position for scene in scenes]), meaning, marks)
    leads: list[float] = []
    for lead in given:
        leads.append(lead if lead is not None else leads[-1] if leads else 0)
    proven = (ply for ply, scene in enumerate(scenes) if scene.notes.is_proven)
    return Graph(leads, Phrase("Estimated lead"), marks, frozenset(proven))
