"""Asking the kernel about positions of one board, within a budget. Leads are those of the side to move, in points."""

import json
import math
import pkgutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from time import monotonic
from typing import NamedTuple

from abandekit.kernel.evaluation import Evaluation
from abandekit.kernel.moves import State
from abandekit.kernel.search import BEYOND, POINT, TO_THE_END, OutOfBudget, Search
from abandekit.notation.moves import Move
from abandekit.rules.position import Position, Variant
from abandekit.rules.replay import bitboards_of, load
from abandekit.support.errors import AbandekitError

USUAL_SECONDS = 10
MOST_NODES = 10**15
# A table of 64 MB. A small budget gets a smaller one, which is quicker to set up.
MOST_TABLE_BITS, LEAST_TABLE_BITS = 22, 10
MOST_DEPTH = 64
# More than a second's search stores.
_NODES_A_SECOND = 2_000_000


class Budget(NamedTuple):
    """How long an analysis may take: in seconds, or in positions searched. The other has no limit."""

    seconds: float
    nodes: int

    @classmethod
    def of(cls, seconds: float | None, nodes: int | None) -> "Budget":
        if seconds is not None and nodes is not None:
            raise AbandekitError("a search can have only one limit", "give either {seconds} or {nodes}")
        if nodes is not None:
            if not 1 <= nodes <= MOST_NODES:
                raise AbandekitError(f"the number of nodes must be from 1 to {MOST_NODES:,}")
            return cls(math.inf, int(nodes))
        if seconds is not None and not 0 < seconds < math.inf:
            raise AbandekitError("the number of seconds must be above 0")
        return cls(seconds or USUAL_SECONDS, MOST_NODES)


class Limit(NamedTuple):
    """A time by the clock and a count of the search's positions, at the first of which it stops."""

    time: float
    node: int

    def share(self, fraction: float, nodes_now: int) -> "Limit":
        """The limit for a part of the work that may use this fraction of what is left."""
        now = monotonic()
        return Limit(now + fraction * (self.time - now), nodes_now + int(fraction * (self.node - nodes_now)))


_NO_LIMIT = Limit(float("inf"), 2 * MOST_NODES)

Weights = Sequence[Sequence[int]]


class Finding(NamedTuple):
    """A position's lead and best move, as far as they were found. `move` is None where the game is over."""

    lead: float
    move: Move | None
    exact: bool


class Comparison(NamedTuple):
    """The best move and the one played, both searched `depth` plies deep. The leads are the mover's after each."""

    depth: int
    best: Move
    best_lead: float
    played_lead: float


@cache
def tuned_weights() -> dict[str, Weights]:
    """The evaluation's weights for each board. `python -m tests.benchmarks.tune` writes them."""
    return dict(json.loads(pkgutil.get_data(__package__, "weights.json") or b""))


def final_finding(position: Position) -> Finding:
    lead = position.score.white - position.score.black
    return Finding(lead if position.turn == "white" else -lead, None, True)


class Engine:
    """All its searches share one table, so each builds on those before it. `end` is the limit of them all."""

    def __init__(
        self,
        variant: Variant,
        budget: Budget,
        weights: Weights | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        bitboards = bitboards_of(variant)
        if not bitboards:
            name = variant.title or variant.rules.name
            raise AbandekitError(f"analysis covers Abande on the hex, square and snub boards, and not {name}")
        self.end = Limit(monotonic() + budget.seconds, budget.nodes)
        self.budget = budget
        self.progress = progress
        self.percent = 0
        self.bitboards = bitboards
        self.root = State(bitboards.geometry())
        self.evaluation = Evaluation(weights or tuned_weights()[variant.board_name])
        nodes = int(min(budget.nodes, budget.seconds * _NODES_A_SECOND))
        table_bits = max(LEAST_TABLE_BITS, min(MOST_TABLE_BITS, nodes.bit_length()))
        self.search = Search(self.root, self.evaluation, table_bits)

    def share(self, fraction: float, of: Limit | None = None) -> Limit:
        """The limit for work that may use this fraction of what is left, until the `end` or another limit."""
        return (of or self.end).share(fraction, self.search.nodes)

    def _is_time_up(self, limit: Limit) -> bool:
        """The search asks this often, so progress is told from here."""
        now = monotonic()
        if self.progress:
            is_timed = self.budget.nodes == MOST_NODES
            used = (
                1 - (self.end.time - now) / self.budget.seconds
                if is_timed
                else self.search.nodes / self.budget.nodes
            )
            if self.percent < int(100 * used) <= 100:
                self.percent = int(100 * used)
                self.progress(self.percent, 100)
        return now > limit.time

    def _run(self, depth: int, alpha: int, beta: int, limit: Limit) -> int:
        self.search.limit(limit.node, partial(self._is_time_up, limit))
        return self.search.run(depth, alpha, beta)

    def estimate(self, position: Position, limit: Limit) -> Finding:
        """Estimate a position by searching ever deeper: one ply deep whatever the limit."""
        if position.over:
            return final_finding(position)
        load(position, self.root)
        values = [self._run(1, -BEYOND, BEYOND, _NO_LIMIT)]
        with suppress(OutOfBudget):
            for depth in range(2, MOST_DEPTH):
                values.append(self._run(depth, -BEYOND, BEYOND, limit))
        # Whoever moves last in a search looks a little better, so two depths are averaged.
        return Finding(
            sum(values[-2:]) / len(values[-2:]) / POINT, self.bitboards.moves[self.search.best], False
        )

    def at_depth(self, position: Position, depth: int, limit: Limit = _NO_LIMIT) -> Finding:
        """The estimate of one search. Raises OutOfBudget."""
        if position.over:
            return final_finding(position)
        load(position, self.root)
        lead = self._run(depth, -BEYOND, BEYOND, limit) / POINT
        return Finding(lead, self.bitboards.moves[self.search.best], False)

    def compare(self, position: Position, played: Move, limit: Limit) -> list[Comparison]:
        """A move against the best one, at each depth from 2 that the limit allows."""
        self.search.forget_estimates()
        comparisons = []
        with suppress(OutOfBudget):
            for depth in range(2, MOST_DEPTH):
                lead, best, _ = self.at_depth(position, depth, limit)
                own = lead if best == played else -self.at_depth(position.play(played), depth - 1, limit).lead
                comparisons.append(
                    Comparison(depth, best if best and lead > own else played, max(lead, own), own)
                )
        return comparisons

    def reaches(self, position: Position, lead: int, limit: Limit) -> bool | None:
        """Whether the side to move can force at least this lead. None if the limit comes first."""
        load(position, self.root)
        try:
            return self._run(TO_THE_END, lead * POINT - 1, lead * POINT, limit) >= lead * POINT
        except OutOfBudget:
            return None

    def prove(self, position: Position, guess: float, limit: Limit) -> Finding | None:
        """Prove a position's lead, closing in on it from a guess. None if the limit comes first."""
        if position.over:
            return final_finding(position)
        load(position, self.root)
        lower, upper, tried, move = -BEYOND, BEYOND, round(guess) * POINT, 0
        try:
            while lower < upper:
                tried = min(upper, max(lower + POINT, tried))
                value = self._run(TO_THE_END, tried - 1, tried, limit)
                if value >= tried:
                    lower, move = value, self.search.best
                else:
                    upper = value
        except OutOfBudget:
            return None
        return Finding(lower // POINT, self.bitboards.moves[move], True)
