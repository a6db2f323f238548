"""The ways in which the boxes of one sheet can line up with the plies of a game.

Usually box n shows ply n. But the writer may miswrite a move, leave it out, write it twice, swap two moves, cross a move
out, or stop writing. The kinds of slip and their costs are those of `repair/slips.py`.

The ways are stored as a graph of *nodes* and *steps*. A node says how far the sheet has been read. Each ply of a game
takes one step from a node to a later node. A step usually reads one box, and it may first skip boxes that show no move
of the game. The probability of a sheet for a game is the sum over all the routes that the game can take.
"""

from collections.abc import Iterator
from functools import cache
from math import exp
from typing import NamedTuple

import numpy as np

from abandekit.notation.moves import PASS, Move, parse_move
from abandekit.repair import slips
from abandekit.rules.position import Variant
from abandekit.rules.replay import bitboards_of
from abandekit.scanning.cache import Array
from abandekit.scanning.sheets import WRITTEN_MOVES

# The costs of the slips that appear only on paper. Unlike the costs in repair/slips.py, they include ANY_SLIP.
_EMPTY_BOX_SKIPPED = 0.3
_NOT_FILLED_IN = 2.0  # The writer has left the move's box empty.
_CROSSED_OUT = 5.7  # A box shows a move that was not played.
_SCRIBBLE = 3.0  # A box shows nothing like a move, and no move was played. A smudge counts as this too.
_STOPPED_WRITING = 7.0
_LAST_PASSES_UNWRITTEN = 1.0
_EACH_UNWRITTEN_PLY = 0.3
# Added to the cost of a miswritten move if all the sheets have it. One player often copies from the other.
_COPIED = 1.5
# The recogniser can be quite wrong. So in a clearly written box, no move is worse than the best move by more than this.
# The limit is lower for a box in which even the best move fits badly.
_MISREAD = 9.0
# The recogniser makes the same error each time a writer forms a letter oddly. So each box counts a little less.
_REPEATED_ERRORS = 0.9
# A step with a lower weight is left out of the graph.
_NEGLIGIBLE = 1e-9


@cache
def moves_of(variant: Variant) -> list[Move]:
    """Return every move that can ever be legal on a board. Arrays of moves follow the order of this list."""
    bitboards = bitboards_of(variant)
    assert bitboards
    return list(bitboards.moves.values())


@cache
def columns_of(variant: Variant) -> list[int]:
    """Return the index in WRITTEN_MOVES of each move of a board."""
    columns = {text: column for column, text in enumerate(WRITTEN_MOVES)}
    return [columns[move.text] for move in moves_of(variant)]


@cache
def miswritten_as(text: str, variant: Variant) -> Array:
    """Return, for each move of a board, the probability that a player writes it as `text` by mistake."""
    written = parse_move(text, variant.rules.dialect)
    costs = [
        np.inf if move == written else slips.miswriting_cost(written, move) for move in moves_of(variant)
    ]
    return np.asarray(np.exp(-slips.ANY_SLIP - np.array(costs)))


def _fits_of_played_moves(sheets: list[Array], variant: Variant) -> list[Array]:
    """Return a table for each sheet that says how well each move of the board (columns) explains each box (rows).

    A fit includes the possibility that the player wrote a wrong move.
    """
    written = [
        np.exp(_REPEATED_ERRORS * (boxes - boxes.max(axis=1, keepdims=True)), dtype=np.float32)
        for boxes in sheets
    ]
    tables = []
    for boxes, texts in zip(sheets, written, strict=True):
        misread = np.exp(-np.clip(_MISREAD + boxes.max(axis=1, keepdims=True).astype(float) / 2, 1, _MISREAD))
        tables.append(fits := texts[:, columns_of(variant)] + misread)
        for box in np.flatnonzero(boxes.any(axis=1)).tolist():
            best = texts[box].argmax()
            fits[box] += miswritten_as(WRITTEN_MOVES[best], variant)
    # Players copy from each other, so one slip on all the sheets is about as likely as on a single sheet. Each
    # sheet's fit then gets an equal share of the slip's cost.
    on_all = np.prod([texts[: min(map(len, sheets))] for texts in written], axis=0)
    for box, best in enumerate(on_all.argmax(axis=1) if sheets[1:] else ()):
        if on_all[box, best] > 0.05 and all(boxes[box].any() for boxes in sheets):
            share = (exp(-_COPIED) * miswritten_as(WRITTEN_MOVES[best], variant)) ** (1 / len(sheets))
            for fits, texts in zip(tables, written, strict=True):
                fits[box] += texts[box, best] * share
    # Each ply makes a game about ONE_MOVE less likely, so the search would favour games that lag behind on the sheets.
    # Raising the fit of every box by that amount evens this out. A whole game has read all the boxes, so its rank stays.
    for boxes, fits in zip(sheets, tables, strict=True):
        fits[boxes.any(axis=1)] *= exp(slips.ONE_MOVE / len(sheets))
    return tables


class Step(NamedTuple):
    """One step from the node `start` to the node `end`. It skips the boxes `skipped`, and then reads `box`.

    `box` is None if the ply is not on the sheet. `kind` is empty for an ordinary step, or `left-out`, `swapped` or
    `unwritten`. A ply is unwritten if it comes after the end of the writing.
    """

    start: int
    end: int
    weight: float
    box: int | None
    kind: str = ""
    skipped: range = range(0)


class Route(NamedTuple):
    """How one game lines up with one sheet.

    `steps` has a step for each ply, and `left_over` the boxes after the last ply. `agreement` says by how much the game
    explains the average box better than a random move does, as the logarithm of a factor.
    """

    steps: list[Step]
    left_over: range
    agreement: float


class Alignments:
    """The graph of one sheet. `alignments_of` makes it.

    With n boxes, node i (from 0 to n) is before box i. Node n + 1 + i is in the middle of a row that was left out before
    box i, and node 2n + 1 + i is between two swapped moves in the boxes i and i + 1. The last node is `stopped`.
    """

    def __init__(self, boxes: Array, fits: Array, variant: Variant) -> None:
        moves, count = moves_of(variant), len(boxes)
        self.moves, self.fits, self.is_empty = moves, fits, np.asarray(~boxes.any(axis=1))
        # How often each move occurs in games, roughly: three placements for every two captures.
        is_capture = np.array([move.kind == "capture" for move in moves])
        self.usual = np.where(is_capture, 0.4 / is_capture.sum(), 0.6 / (~is_capture).sum())
        # A best log-likelihood of -6 is still a move in poor handwriting, and -14 is a scribble.
        self.stray_costs = np.interp(boxes.max(axis=1), [-14, -6], [_SCRIBBLE, _CROSSED_OUT])
        self.stopped = 3 * count + 1
        skips = self._skips()
        # For each node, the weight of the game ending there.
        self.endings = np.zeros(self.stopped + 1)
        self.endings[: count + 1], self.endings[-1] = skips[:, count], 1
        self.steps = [
            step for start, weights in enumerate(skips) for step in self._steps_from(start, weights)
        ]
        self.steps.append(Step(self.stopped, self.stopped, exp(-_EACH_UNWRITTEN_PLY), None, "unwritten"))
        self.starts, self.ends = np.array([step[:2] for step in self.steps]).T
        # For each step (rows) and each move (columns), the weight of taking the step with the move.
        any_move = np.ones(len(moves))
        rows = [step.weight * (any_move if step.box is None else fits[step.box]) for step in self.steps]
        self.weights = np.array(rows, np.float32)
        is_stopping = (self.ends == self.stopped) & (self.starts != self.stopped)
        self.weights[is_stopping, moves.index(PASS)] *= exp(_STOPPED_WRITING - _LAST_PASSES_UNWRITTEN)

    def _as_copy(self, box: int, original: int) -> float:
        """Return how well a box is explained as a second copy of the move in an earlier box."""
        if original < 0 or self.is_empty[box] or self.is_empty[original]:
            return 0
        return float(self.fits[box] @ (self.usual * self.fits[original]) / (self.usual @ self.fits[original]))

    def _skips(self) -> Array:
        """Return a table with the weight of skipping from each node (rows) to each later node (columns)."""
        skips = np.eye(len(self.fits) + 1)
        for box, fit in enumerate(self.fits):
            doubled = exp(-slips.ANY_SLIP - slips.DOUBLED) * self._as_copy(box, box - 1)
            as_row = self._as_copy(box - 1, box - 3) * self._as_copy(box, box - 2)
            row_doubled = exp(-slips.ANY_SLIP - slips.ROW_DOUBLED) * as_row
            stray = exp(-self.stray_costs[box]) * self.usual @ fit
            alone = exp(-_EMPTY_BOX_SKIPPED) if self.is_empty[box] else doubled + stray
            skips[:, box + 1] += alone * skips[:, box] + row_doubled * skips[:, box - 1]
        return skips

    def _steps_from(self, start: int, skips: Array) -> Iterator[Step]:
        count = len(self.fits)
        for box in np.flatnonzero(skips > _NEGLIGIBLE).tolist():
            weight, skipped = skips[box], range(start, box)
            if box == count:
                yield Step(start, self.stopped, weight * exp(-_STOPPED_WRITING), None, "unwritten", skipped)
            elif not self.is_empty[box]:
                yield Step(start, box + 1, weight, box, "", skipped)
            elif box == start:
                yield Step(start, box + 1, exp(-_NOT_FILLED_IN), box, "left-out")
        if start < count:
            in_row = count + 1 + start
            yield Step(start, start, exp(-slips.ANY_SLIP - slips.LEFT_OUT), None, "left-out")
            yield Step(start, in_row, exp(-slips.ANY_SLIP - slips.ROW_LEFT_OUT), None, "left-out")
            yield Step(in_row, start, 1, None, "left-out")
        if start + 1 < count and not self.is_empty[start : start + 2].any():
            in_swap = 2 * count + 1 + start
            yield Step(start, in_swap, exp(-slips.ANY_SLIP - slips.SWAPPED), start + 1, "swapped")
            yield Step(in_swap, start + 2, 1, start, "swapped")

    def best_route(self, game: list[Move]) -> Route:
        """Return the likeliest way in which a game lines up with the sheet."""
        weights, chosen = np.zeros(self.stopped + 1), []
        weights[0] = 1
        for move in game:
            through = weights[self.starts] * self.weights[:, self.moves.index(move)]
            # Of several steps to one node, the last assignment stays, and that is the heaviest step.
            order, best = np.argsort(through), np.zeros(len(weights), int)
            best[self.ends[order]] = order
            weights = np.zeros(len(weights))
            weights[self.ends[order]] = through[order]
            chosen.append(best)
        weights *= self.endings
        node = int(weights.argmax())
        left_over, steps = range(node, len(self.fits)), []
        for best in reversed(chosen):
            steps.append(self.steps[best[node]])
            node = steps[-1].start
        by_chance = np.log(self.fits[~self.is_empty] @ self.usual)
        return Route(steps[::-1], left_over, float(np.log(weights.max()) - by_chance.sum()) / len(by_chance))


def alignments_of(sheets: list[Array], variant: Variant) -> list[Alignments]:
    """Return the graph of each sheet of one game. `sheets` has the attribute `move_fits` of each `Sheet`."""
    return [
        Alignments(*tables, variant)
        for tables in zip(sheets, _fits_of_played_moves(sheets, variant), strict=True)
    ]
