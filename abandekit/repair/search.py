"""A bounded best-first search for the slips that make a sheet legal and true to its claims."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from abandekit.notation.moves import PIECES_ENTERED, Move
from abandekit.repair import slips as costs
from abandekit.repair.expectation import Expectation, pieces_entered, pieces_to_enter
from abandekit.repair.slips import ANY_SLIP, Slip, column_swaps, in_order, miswriting_cost, rearrangements
from abandekit.rules.position import Position
from abandekit.rules.replay import advance, positions_along

# The bound counts replays, not seconds, so that every machine gives the same answer.
MOST_STEPS = 250_000
STEPS_AFTER_A_FIND = 40_000
MOST_SLIPS = 2
MOST_UNREADABLE = 4
LONGEST_SHEET = 400
# Readings that cost this much more than the best are not worth showing.
MARGIN = 5.0
# A reading whose slips cost less than this each ends the search for readings with more slips.
CONVINCING = ANY_SLIP + 5.5
# What a move number out of step takes off the cost of a missing or extra move beside it.
NUMBER_HINT = 3.0
# How far a reading replays is the best sign that its slips are real. It moves up the queue by this much if its
# last slip got past the fault before it, and by this much again if it replays to the very end.
BONUS_FOR_PROGRESS = 6
BONUS_FOR_REACH = 8
# Steps are replays. Other work is charged as the number of replays that take about as long.
STEPS_TO_LIST_MOVES = 4
MOVES_LISTED_IN_A_STEP = 16
SPELLINGS_WEIGHED_IN_A_STEP = 4

# Slips are tried in rounds: the common ones, then missing moves, then the rest. Each has its lowest cost.
_COMMON, _MISSING, _RARE = 0.0, costs.LEFT_OUT + costs.ONE_MOVE, costs.TWO_CHARACTERS


class Reading(NamedTuple):
    cost: float
    moves: list[Move]
    slips: tuple[Slip, ...]


@dataclass
class _Branch:
    """A reading that does not hold yet. Its first `legal` plies can be played."""

    reading: Reading
    start: Position
    legal: int
    # Whether its last slip took the replay beyond the fault that there was before.
    gets_further: bool

    @cached_property
    def positions(self) -> list[Position]:
        return list(positions_along(self.start, self.reading.moves[: self.legal]))

    def written_index(self, slip: Slip) -> int | None:
        """Where on the sheet a slip in this reading lies, or None if it would touch an earlier slip."""
        shift = 0
        for earlier in in_order(self.reading.slips):
            begin = earlier.at + shift
            if slip.at >= begin + len(earlier.played):
                shift += len(earlier.played) - earlier.written
            elif slip.at + slip.written > begin or (slip.at == begin and not earlier.written):
                return None
        return slip.at - shift


class Search:
    def __init__(
        self, start: Position, written: list[Move], expected: Expectation, misnumbered: list[int]
    ) -> None:
        self.start = start
        self.written = written
        self.expected = expected
        self.hinted = {index for ply in misnumbered for index in range(ply - 3, ply)}
        unreadable = sum(move.kind == "unreadable" for move in written)
        self.most_slips = max(MOST_SLIPS, min(unreadable, MOST_UNREADABLE))
        self.found: dict[tuple[str, ...], Reading] = {}
        self.best = inf
        self.steps_left = MOST_STEPS
        # Whether the bound ended the search before anything was found.
        self.gave_up = False
        self.queue: list[tuple[float, int, _Branch, float]] = []
        self.order = count()
        self.legal_moves: dict[Position, list[Move]] = {}

    def run(self) -> list[Reading]:
        """The readings found, cheapest first."""
        if len(self.written) > LONGEST_SHEET:
            self.gave_up = True
            return []
        root = _Branch(
            Reading(0, self.written, ()), self.start, advance(self.start, self.written).played, True
        )
        for tier in (_COMMON, _MISSING, _RARE):
            if ANY_SLIP + tier < self.best + MARGIN / 2:
                self._expand(root, tier)
        convinced = self.best < CONVINCING
        while self.queue and self.steps_left > 0 and not convinced:
            _, _, branch, tier = heappop(self.queue)
            if branch.reading.cost + ANY_SLIP + tier < self.best + 1:
                self._expand(branch, tier)
            if tier != _RARE:
                self._enqueue(branch, _MISSING if tier == _COMMON else _RARE)
        self.gave_up = self.steps_left <= 0 and not self.found
        return sorted(
            (reading for reading in self.found.values() if reading.cost < self.best + MARGIN),
            key=lambda reading: reading.cost,
        )

    def _enqueue(self, branch: _Branch, tier: float) -> None:
        reach = branch.legal / max(1, len(branch.reading.moves))
        priority = branch.reading.cost - ANY_SLIP * len(branch.reading.slips) + tier
        if branch.gets_further:
            priority -= BONUS_FOR_PROGRESS
        priority -= BONUS_FOR_REACH * reach
        heappush(self.queue, (priority, next(self.order), branch, tier))

    def _expand(self, branch: _Branch, tier: float) -> None:
        moves, is_last = branch.reading.moves, len(branch.reading.slips) + 1 == self.most_slips
        # The last slip must bring the pieces entered to what a finished game has. That rules most out.
        shortfall = (
            pieces_to_enter(self.start) - pieces_entered(moves) if is_last and self.expected.over else None
        )
        self.steps_left -= branch.legal
        for slip in self._slips(branch, tier, shortfall):
            if self.steps_left <= 0:
                return
            self.steps_left -= 1
            rest = [*slip.played, *moves[slip.at + slip.written :]]
            end, played, is_stopped = advance(branch.positions[slip.at], rest)
            extra = None if is_stopped else self.expected.cost(end)
            if (extra is None and is_last) or (index := branch.written_index(slip)) is None:
                continue
            hint = NUMBER_HINT if index in self.hinted and len(slip.played) != slip.written else 0
            slips = (*branch.reading.slips, slip._replace(at=index, cost=slip.cost - hint))
            reading = Reading(
                branch.reading.cost + ANY_SLIP + slip.cost - hint, moves[: slip.at] + rest, slips
            )
            if extra is not None:
                self._keep(reading._replace(cost=reading.cost + extra))
            if extra != 0 and not is_last:
                legal = slip.at + played
                # Striking out the faulty move is no progress if the very next one fails.
                fails_at_once = slip.kind == "extra" and is_stopped and not played
                unplayed = len(reading.moves) - legal + (1 if fails_at_once else 0)
                further = unplayed < len(moves) - branch.legal
                if further or not branch.reading.slips:
                    self._enqueue(_Branch(reading, self.start, legal, further), _COMMON)

    def _keep(self, reading: Reading) -> None:
        key = tuple(move.text for move in reading.moves)
        if key not in self.found or reading.cost < self.found[key].cost:
            self.found[key] = reading
        self.best = min(self.best, reading.cost)
        if reading.cost < CONVINCING * len(reading.slips):
            self.steps_left = min(self.steps_left, STEPS_AFTER_A_FIND)

    def _slips(self, branch: _Branch, tier: float, shortfall: int | None) -> Iterator[Slip]:
        moves = branch.reading.moves
        # Two slips that get no further one by one are found from the earlier of them.
        first = 0 if branch.gets_further else branch.reading.slips[-1].at
        for index in range(branch.legal, first - 1, -1):
            position = branch.positions[index]
            if position not in self.legal_moves:
                self.legal_moves[position] = position.legal_moves()
                self.steps_left -= (
                    STEPS_TO_LIST_MOVES + len(self.legal_moves[position]) // MOVES_LISTED_IN_A_STEP
                )
            legal = self.legal_moves[position]
            if tier == _MISSING:
                fitting = (move for move in legal if shortfall in (None, PIECES_ENTERED[move.kind]))
                yield from (Slip(_MISSING, "left-out", index, 0, (move,)) for move in fitting)
                if not branch.reading.slips:
                    yield from column_swaps(moves, index)
            elif index < len(moves):
                written = moves[index]
                wanted = None if shortfall is None else shortfall + PIECES_ENTERED[written.kind]
                fitting = (
                    move for move in legal if wanted in (None, PIECES_ENTERED[move.kind]) and move != written
                )
                slips = [
                    Slip(miswriting_cost(written, move), "miswritten", index, 1, (move,)) for move in fitting
                ]
                self.steps_left -= len(slips) // SPELLINGS_WEIGHED_IN_A_STEP
                slips += rearrangements(moves, index)
                yield from (slip for slip in slips if (slip.cost <= _MISSING) == (tier == _COMMON))
