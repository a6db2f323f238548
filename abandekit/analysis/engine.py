"""Runs single searches in the kernel, and stops them when their share of the budget is used up.

In this module a lead is in points, and is seen from the side to move: a positive lead is good for that side.
"""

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

DEFAULT_SECONDS = 10
MAX_NODES = 10**15
_MAX_DEPTH = 64
# The transposition table has 2**bits entries, and takes 64 MB at most. A small budget gets a small table, which is
# quicker to set up.
_MIN_TABLE_BITS, _MAX_TABLE_BITS = 10, 22
# A budget in seconds gets this many table entries for each second, which is more than the search can fill.
_ENTRIES_PER_SECOND = 2_000_000


class Budget(NamedTuple):
    """How long an analysis may take. Either `seconds` or `nodes` is the limit, and the other is too large to reach."""

    seconds: float
    nodes: int

    @classmethod
    def of(cls, seconds: float | None, nodes: int | None) -> "Budget":
        """Return the budget that a user asks for. Raise AbandekitError for two limits, or a limit out of range."""
        if seconds is not None and nodes is not None:
            raise AbandekitError("a search can have only one limit", "give either {seconds} or {nodes}")
        if nodes is not None:
            if not 1 <= nodes <= MAX_NODES:
                raise AbandekitError(f"the number of nodes must be from 1 to {MAX_NODES:,}")
            return cls(math.inf, int(nodes))
        if seconds is not None and not 0 < seconds < math.inf:
            raise AbandekitError("the number of seconds must be above 0")
        return cls(seconds or DEFAULT_SECONDS, MAX_NODES)


class Deadline(NamedTuple):
    """A search stops when the clock reaches `time`, or when the engine's count of nodes reaches `node`."""

    time: float
    node: int


_NO_DEADLINE = Deadline(math.inf, 2 * MAX_NODES)

Weights = Sequence[Sequence[int]]


class SearchResult(NamedTuple):
    """The lead of the side to move, the best move, and whether the lead is proven.

    `move` is None if the game is over, or if the best move is not known.
    """

    lead: float
    move: Move | None
    exact: bool


class Comparison(NamedTuple):
    """The leads that a player gets from the best move and from the played move, by a search `depth` plies deep."""

    depth: int
    best: Move
    best_lead: float
    played_lead: float


@cache
def tuned_weights() -> dict[str, Weights]:
    """Return the weights of the evaluation function for each board. `python -m tests.benchmarks.tune` fits them."""
    return dict(json.loads(pkgutil.get_data(__package__, "weights.json") or b""))


def mover_sign(position: Position) -> int:
    """Return 1 if White is to move, and -1 if Black is. This factor turns the mover's lead into White's, and back."""
    return 1 if position.turn == "white" else -1


def _final_result(position: Position) -> SearchResult:
    return SearchResult(mover_sign(position) * (position.score.white - position.score.black), None, True)


class Engine:
    """Searches positions of one board until `deadline`, which is the end of the whole budget.

    All the searches of an engine share one transposition table, so each search profits from the earlier searches.
    `progress` is called with the percentage of the budget that is used, and with 100.
    """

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
            raise AbandekitError(f"only Abande on the hex, square or snub board can be analysed, not {name}")
        self.deadline = Deadline(monotonic() + budget.seconds, budget.nodes)
        self.budget = budget
        self.progress = progress
        self.percent_used = 0
        self.bitboards = bitboards
        self.root = State(bitboards.geometry())
        self.evaluation = Evaluation(weights or tuned_weights()[variant.board_name])
        entries = int(min(budget.nodes, budget.seconds * _ENTRIES_PER_SECOND))
        table_bits = max(_MIN_TABLE_BITS, min(_MAX_TABLE_BITS, entries.bit_length()))
        self.search = Search(self.root, self.evaluation, table_bits)

    def share(self, fraction: float, until: Deadline | None = None) -> Deadline:
        """Return the deadline for a task that may use `fraction` of the budget that is left before `until`.

        By default, `until` is the end of the whole budget.
        """
        time, node = until or self.deadline
        now, searched = monotonic(), self.search.nodes
        return Deadline(now + fraction * (time - now), searched + int(fraction * (node - searched)))

    def _is_time_up(self, deadline: Deadline) -> bool:
        """Return whether the deadline's time has passed. The kernel calls this often, so it also reports progress."""
        now = monotonic()
        if self.progress:
            if self.budget.nodes == MAX_NODES:
                used = 1 - (self.deadline.time - now) / self.budget.seconds
            else:
                used = self.search.nodes / self.budget.nodes
            if self.percent_used < int(100 * used) <= 100:
                self.percent_used = int(100 * used)
                self.progress(self.percent_used, 100)
        return now > deadline.time

    def _run(self, depth: int, alpha: int, beta: int, deadline: Deadline) -> int:
        self.search.limit(deadline.node, partial(self._is_time_up, deadline))
        return self.search.run(depth, alpha, beta)

    def estimate(self, position: Position, deadline: Deadline) -> SearchResult:
        """Search deeper and deeper until the deadline. The first search, one ply deep, ignores the deadline."""
        if position.over:
            return _final_result(position)
        load(position, self.root)
        values = [self._run(1, -BEYOND, BEYOND, _NO_DEADLINE)]
        with suppress(OutOfBudget):
            for depth in range(2, _MAX_DEPTH):
                values.append(self._run(depth, -BEYOND, BEYOND, deadline))
        # A search slightly favours the side that makes its last move, so the last two depths are averaged.
        lead = sum(values[-2:]) / len(values[-2:]) / POINT
        return SearchResult(lead, self.bitboards.moves[self.search.best], False)

    def at_depth(self, position: Position, depth: int, deadline: Deadline = _NO_DEADLINE) -> SearchResult:
        """Search exactly `depth` plies deep. Raise OutOfBudget if the deadline comes first."""
        if position.over:
            return _final_result(position)
        load(position, self.root)
        lead = self._run(depth, -BEYOND, BEYOND, deadline) / POINT
        return SearchResult(lead, self.bitboards.moves[self.search.best], False)

    def compare(self, position: Position, played: Move, deadline: Deadline) -> list[Comparison]:
        """Compare the played move with the best move at the depths 2, 3, 4 and so on, until the deadline."""
        self.search.forget_estimates()
        comparisons = []
        with suppress(OutOfBudget):
            for depth in range(2, _MAX_DEPTH):
                best_lead, best, _ = self.at_depth(position, depth, deadline)
                played_lead = best_lead
                if best != played:
                    played_lead = -self.at_depth(position.play(played), depth - 1, deadline).lead
                if not best or played_lead >= best_lead:
                    best = played
                comparisons.append(Comparison(depth, best, max(best_lead, played_lead), played_lead))
        return comparisons

    def can_force(self, position: Position, lead: int, deadline: Deadline) -> bool | None:
        """Return whether the side to move can force at least this lead, or None if the deadline comes first."""
        load(position, self.root)
        try:
            return self._run(TO_THE_END, lead * POINT - 1, lead * POINT, deadline) >= lead * POINT
        except OutOfBudget:
            return None

    def prove(self, position: Position, guess: float, deadline: Deadline) -> SearchResult | None:
        """Return the position's proven lead, or None if the deadline comes first.

        Each search asks whether the side to move can force a certain lead, starting with `guess`. The answers
        narrow the range of possible leads until one lead is left. This method is known as MTD(f).
        """
        if position.over:
            return _final_result(position)
        load(position, self.root)
        lower, upper, tried, move = -BEYOND, BEYOND, round(guess) * POINT, 0
        try:
            while lower < upper:
                tried = min(upper, max(lower + POINT, tried))
                value = self._run(TO_THE_END, tried - 1, tried, deadline)
                if value >= tried:
                    lower, move = value, self.search.best
                else:
                    upper = value
        except OutOfBudget:
            return None
        return SearchResult(lower // POINT, self.bitboards.moves[move], True)
