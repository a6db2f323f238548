"""Decides which plies of the likeliest game a person must look at.

A ply is in doubt if other games are nearly as likely, and whenever the game departs from what a sheet shows. The second
rule keeps the search honest: it would otherwise turn an illegal move that was really written into a legal move.
"""

from collections.abc import Iterator

import numpy as np

from abandekit.notation.moves import Move
from abandekit.rules.position import Position
from abandekit.rules.replay import broken_rule, positions_along
from abandekit.scanning.alignment import Route
from abandekit.scanning.findings import END, Doubt
from abandekit.scanning.search import Games
from abandekit.scanning.sheets import WRITTEN_MOVES, Sheet

# A move is in doubt if one other move has at least the probability _ONE_RIVAL, or all other moves together have _ALL_RIVALS.
# The second limit is higher, because even a clearly written move has a small chance of being any slip.
_ONE_RIVAL, _ALL_RIVALS = 0.016, 0.1
# The lead of a text in a box is its log-likelihood minus that of the game's move. A box plainly shows a text if the lead
# is large enough. On a neat sheet a small lead is enough. The necessary lead grows with each box that the recogniser
# has read differently from the game, up to _PLAIN. It also grows as the text's log-likelihood falls below _LEGIBLE.
_PLAIN_ON_A_NEAT_SHEET, _FOR_EACH_DIFFERENCE, _PLAIN, _LEGIBLE = 0.5, 0.6, 7.0, -2.0
# Two sheets seldom agree on a wrong text by chance. If both show the same text best, any lead is enough. Otherwise the
# total lead _PLAIN_ON_BOTH is enough, provided that the text is not behind by more than _LEEWAY on either sheet.
_PLAIN_ON_BOTH, _LEEWAY = 3.0, 0.5
# No other sheet supports the game's move on a single sheet, so this lead is enough however untidy the sheet is.
_PLAIN_ALONE = 4.0
# A doubt offers at most this many of the likeliest moves, and none that is less likely than _LEAST_WEIGHT.
_MOST_MOVES, _LEAST_WEIGHT = 4, 0.001


class LinedUp:
    """A sheet, with the route that the likeliest game takes through it. `name` is what a sentence calls the sheet."""

    def __init__(self, name: str, sheet: Sheet, route: Route, game: list[Move]) -> None:
        self.name, self.sheet, self.steps, self.left_over = name, sheet, route.steps, route.left_over
        # The lead of each of WRITTEN_MOVES, for each ply that the sheet shows.
        self.leads = {
            ply: sheet.move_fits[step.box] - sheet.move_fits[step.box, WRITTEN_MOVES.index(move.text)]
            for ply, (step, move) in enumerate(zip(route.steps, game, strict=True), 1)
            if step.box is not None and step.kind != "left-out"
        }
        differences = sum(leads.max() > 0 for leads in self.leads.values())
        self.plain_lead = min(_PLAIN, _PLAIN_ON_A_NEAT_SHEET + _FOR_EACH_DIFFERENCE * differences)

    def _skipped_before(self, ply: int) -> list[int]:
        """Return the boxes with writing that are skipped just before a ply. `ply` may be one more than the last ply."""
        boxes = self.steps[ply - 1].skipped if ply <= len(self.steps) else self.left_over
        return [box for box in boxes if self.sheet.move_fits[box].any()]

    def _skipped_after(self, ply: int) -> list[int]:
        return self._skipped_before(ply + 1) if ply == len(self.steps) else []

    def boxes_of(self, ply: int) -> list[int]:
        """Return the boxes that a person should look at. If the sheet lacks the ply, that is the box before the gap."""
        read = [step.box for step in self.steps[:ply] if step.box is not None]
        return sorted({*(read[-1:] or [0]), *self._skipped_before(ply), *self._skipped_after(ply)})

    def departures(self, ply: int) -> Iterator[tuple[str, str]]:
        """Yield each way in which a ply departs from this sheet: a sentence, and the move that the sheet shows or ''."""
        step = self.steps[ply - 1]
        for where, boxes in (("before", self._skipped_before(ply)), ("after", self._skipped_after(ply))):
            if boxes:
                yield (
                    f"{self.name} has writing {where} this move that seems to be crossed out or repeated.",
                    "",
                )
        if step.kind == "left-out":
            yield f"{self.name} seems to lack this move.", ""
        if step.kind == "swapped":
            yield f"{self.name} seems to have this move and its neighbour in the wrong order.", ""
        if (leads := self.leads.get(ply)) is not None:
            illegibility = 2 * max(0, _LEGIBLE - self.sheet.move_fits[step.box].max())
            if leads.max() >= self.plain_lead + illegibility:
                yield (
                    f"{self.name} seems to show {WRITTEN_MOVES[leads.argmax()]}.",
                    WRITTEN_MOVES[leads.argmax()],
                )


def _departures(sheets: list[LinedUp], ply: int) -> dict[str, str]:
    """Return the departures of a ply from all the sheets, as `LinedUp.departures` gives them."""
    departures = dict(departure for sheet in sheets for departure in sheet.departures(ply))
    if all(ply in sheet.leads for sheet in sheets):
        leads = np.array([sheet.leads[ply] for sheet in sheets])
        total = np.where(leads.min(axis=0) >= -_LEEWAY, leads.sum(axis=0), 0)
        needed = (
            (0 if len(set(leads.argmax(axis=1))) == 1 else _PLAIN_ON_BOTH) if sheets[1:] else _PLAIN_ALONE
        )
        if total.max() > needed:
            text = WRITTEN_MOVES[total.argmax()]
            departures = {sentence: shown for sentence, shown in departures.items() if shown != text}
            departures[f"{'The sheets seem' if sheets[1:] else 'The sheet seems'} to show {text}."] = text
    return departures


def find_doubts(games: Games, start: Position, sheets: list[LinedUp], score_mismatch: str) -> list[Doubt]:
    """Return the doubts about the likeliest of `games`. `score_mismatch` is a reason to doubt its last ply, or ''.

    The doubts are in the order of their plies. An early ply is the most useful to ask about, because a wrong move there
    makes the later moves hard to read.
    """
    doubts, length = [], len(games.best)
    for ply, position in enumerate(positions_along(start, games.best), 1):
        weights = {move.text if move else END: weight for move, weight in games.moves_at(ply).items()}
        chosen, *others = weights
        departures = _departures(sheets, ply) if ply <= length else {}
        shown = [*filter(None, departures.values())]
        illegal = [
            f"{move} is illegal there." for move in shown if broken_rule(position, position.parse_move(move))
        ]
        why = " ".join([*departures, *illegal, score_mismatch if ply == length else ""]).strip()
        if why or any(weights[move] >= _ONE_RIVAL for move in others) or 1 - weights[chosen] >= _ALL_RIVALS:
            likely = sorted(
                (move for move in others if weights[move] >= _LEAST_WEIGHT), key=lambda move: -weights[move]
            )
            moves = list(dict.fromkeys([chosen, *likely[: _MOST_MOVES - 1], *shown]))
            why = why or (
                "The writing also fits other moves." if ply <= length else "The game may have more moves."
            )
            boxes = [sheet.boxes_of(ply) for sheet in sheets]
            doubts.append(Doubt(ply, moves, [weights.get(move, 0) for move in moves], why, boxes))
    return doubts
