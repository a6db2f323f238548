"""A bounded best-first search for the readings of a sheet: lists of legal moves that a few slips would explain.

It tries every single slip. Unless one of them is convincing, it then combines slips. Last, it looks for the rivals
of the best readings, so that no reading seems to be the only one just because it was found first.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from abandekit.notation.moves import PIECES_ENTERED, Move
from abandekit.records.record import Record
from abandekit.repair import slips as costs
from abandekit.repair.expectation import Expectation, pieces_entered, pieces_to_enter
from abandekit.repair.slips import ANY_SLIP, Slip, column_swaps, in_order, miswriting_cost, rearrangements
from abandekit.rules.numbering import first_slot
from abandekit.rules.position import Position
from abandekit.rules.replay import advance, positions_along, sorted_legal_moves

# The bound counts replays, not seconds, so that every machine gives the same answer.
MOST_STEPS = 250_000
STEPS_AFTER_A_FIND = 40_000
STEPS_ON_A_LEGAL_SHEET = 15_000
STEPS_FOR_RIVALS = 30_000
STEPS_FOR_ROWS = 40_000
READINGS_CHALLENGED = 3
MOST_SLIPS = 2
MOST_UNREADABLE = 4
LONGEST_SHEET = 400
# Readings that cost this much more than the best are not worth showing.
MARGIN = 6.0
# A reading whose slips cost less than this each ends the search for readings with more slips.
CONVINCING = ANY_SLIP + 5.5
# All readings that the search has not tried are together as likely as one reading of this cost: if it has tried
# only single slips, and if it has also combined slips. Both figures are fitted in the repair benchmark.
BEYOND_SINGLE_SLIPS = 14.0
BEYOND_COMBINED_SLIPS = 18.5
# Without a claimed score, more of the readings that were not tried would fit.
NO_SCORE_TO_CHECK = 1.0
# What a move number out of step takes off the cost of each missing or extra move beside it.
NUMBER_HINT = 3.0
# How far a reading replays is the best sign that its slips are real. It moves up the queue by this much if its
# last slip got past the fault before it, and by this much again if it replays to the very end.
BONUS_FOR_PROGRESS = 6
BONUS_FOR_REACH = 8
# Steps are replays. Other work is charged as the number of replays that take about as long.
STEPS_TO_LIST_MOVES = 4
MOVES_LISTED_IN_A_STEP = 16
SPELLINGS_WEIGHED_IN_A_STEP = 4

# Slips are tried in tiers: the common ones, then missing moves, then the rest. Each tier has its lowest cost.
_COMMON, _MISSING, _RARE = 0.0, costs.LEFT_OUT + costs.ONE_MOVE, costs.TWO_CHARACTERS
_TIERS = (_COMMON, _MISSING, _RARE)
_MISSING_ROW = costs.ROW_LEFT_OUT + 2 * costs.ONE_MOVE


class Reading(NamedTuple):
    """The moves that were played, if the sheet has these slips. The cost includes that of any wrong claim."""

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
    def __init__(self, sheet: Record, start: Position, expected: Expectation) -> None:
        self.start = start
        self.written = list(sheet.moves)
        self.expected = expected
        self.first_slot = first_slot(sheet.tags)
        # The indexes of the plies whose move numbers are out of step.
        self.misnumbered = {own.ply - 1 for own in sheet.problems if own.code == "move-number" and own.ply}
        self.hinted = {index - back for index in self.misnumbered for back in range(3)}
        self.unreadable = min(sum(move.kind == "unreadable" for move in self.written), MOST_UNREADABLE)
        self.most_slips = max(MOST_SLIPS, self.unreadable)
        self.found: dict[tuple[str, ...], Reading] = {}
        # The lowest cost of any reading, and of a reading that agrees with the sheet's claims.
        self.best = self.best_as_claimed = inf
        self.steps_left = MOST_STEPS
        # Whether the bound ended the search before anything was found.
        self.gave_up = False
        self.has_combined_slips = False
        self.queue: list[tuple[float, int, _Branch, float]] = []
        self.order = count()
        self.legal_moves: dict[Position, list[Move]] = {}
        self.miswriting_costs: dict[tuple[str, str], float] = {}

    @property
    def cost_of_the_untried(self) -> float:
        """The cost of "none of these": that the true game is a reading which the search has not tried."""
        cost = BEYOND_COMBINED_SLIPS if self.has_combined_slips else BEYOND_SINGLE_SLIPS
        # Every reading pays for the unreadable moves, also one that was not tried.
        cost += ANY_SLIP * max(0, self.unreadable - MOST_SLIPS)
        return cost if self.expected.scores else cost - NO_SCORE_TO_CHECK

    def run(self) -> list[Reading]:
        """The readings found, cheapest first."""
        if len(self.written) > LONGEST_SHEET:
            self.gave_up = True
            return []
        root = self._branch_with(())
        end, _, is_stopped = advance(self.start, self.written)
        if not is_stopped:
            self._keep(root.reading, end)
        for tier in _TIERS:
            self._expand(root, tier, is_last=True)
        if self.most_slips > 1 and self.best_as_claimed >= CONVINCING:
            if not is_stopped:
                # Two slips seldom leave every move legal.
                self.steps_left = STEPS_ON_A_LEGAL_SHEET
            self._combine_slips(root)
            self.gave_up = self.steps_left <= 0 and not self.found
            self._try_missing_rows(root)
            self._look_for_rivals()
        return self._cheapest()

    def _cheapest(self) -> list[Reading]:
        close = (reading for reading in self.found.values() if reading.cost < self.best + MARGIN)
        return sorted(close, key=lambda reading: reading.cost)

    def _branch_with(self, slips: tuple[Slip, ...]) -> _Branch:
        moves = list(self.written)
        for slip in reversed(in_order(slips)):
            moves[slip.at : slip.at + slip.written] = slip.played
        reading = Reading(sum(ANY_SLIP + slip.cost for slip in slips), moves, slips)
        return _Branch(reading, self.start, advance(self.start, moves).played, True)

    def _is_worth_trying(self, cost: float) -> bool:
        return cost < min(self.best_as_claimed + 1, self.best + MARGIN)

    def _combine_slips(self, root: _Branch) -> None:
        self.has_combined_slips = True
        for tier in _TIERS:
            self._expand(root, tier, is_last=False)
        while self.queue and self.steps_left > 0:
            _, _, branch, tier = heappop(self.queue)
            if self._is_worth_trying(branch.reading.cost + ANY_SLIP + tier):
                self._expand(branch, tier, is_last=len(branch.reading.slips) + 1 == self.most_slips)
            if tier != _RARE:
                self._enqueue(branch, _MISSING if tier == _COMMON else _RARE)

    def _try_missing_rows(self, root: _Branch) -> None:
        """Try a whole row left out, at every row. There are too many such readings to combine them with other slips."""
        if self.best + MARGIN / 2 > ANY_SLIP + _MISSING_ROW:
            self.steps_left = STEPS_FOR_ROWS
            self._expand(root, _MISSING_ROW, is_last=True)

    def _look_for_rivals(self) -> None:
        """For each slip of the best readings, try every other slip in its place."""
        self.steps_left = STEPS_FOR_RIVALS
        tried: set[tuple[Slip, ...]] = {()}
        while self.steps_left > 0:
            partial_readings = (
                tuple(other for other in in_order(reading.slips) if other is not slip)
                for reading in self._cheapest()[:READINGS_CHALLENGED]
                for slip in reading.slips
            )
            if (slips := next((own for own in partial_readings if own not in tried), None)) is None:
                return
            tried.add(slips)
            branch = self._branch_with(slips)
            for tier in _TIERS:
                self._expand(branch, tier, is_last=True)

    def _enqueue(self, branch: _Branch, tier: float) -> None:
        reach = branch.legal / max(1, len(branch.reading.moves))
        priority = branch.reading.cost - ANY_SLIP * len(branch.reading.slips) + tier
        if branch.gets_further:
            priority -= BONUS_FOR_PROGRESS
        priority -= BONUS_FOR_REACH * reach
        heappush(self.queue, (priority, next(self.order), branch, tier))

    def _expand(self, branch: _Branch, tier: float, is_last: bool) -> None:
        """Add each slip of a tier to a branch. Unless the slip `is_last`, the new branches join the queue."""
        moves = branch.reading.moves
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
            if (is_stopped and is_last) or (index := branch.written_index(slip)) is None:
                continue
            hint = NUMBER_HINT * abs(len(slip.played) - slip.written) if index in self.hinted else 0
            slips = (*branch.reading.slips, slip._replace(at=index, cost=slip.cost - hint))
            reading = Reading(
                branch.reading.cost + ANY_SLIP + slip.cost - hint, moves[: slip.at] + rest, slips
            )
            fits = not is_stopped and self._keep(reading, end)
            if not fits and not is_last:
                legal = slip.at + played
                # Striking out the faulty move is no progress if the very next one fails.
                fails_at_once = slip.kind == "extra" and is_stopped and not played
                unplayed = len(reading.moves) - legal + (1 if fails_at_once else 0)
                further = unplayed < len(moves) - branch.legal
                if further or not branch.reading.slips:
                    self._enqueue(_Branch(reading, self.start, legal, further), _COMMON)

    def _keep(self, reading: Reading, end: Position) -> bool:
        """Note a legal reading. Returns whether it ends just as the sheet says."""
        claims_cost, ending_cost = self.expected.claims_cost(end), self.expected.ending_cost(end)
        if claims_cost and ending_cost:
            return False
        cost = reading.cost + claims_cost + ending_cost
        key = tuple(move.text for move in reading.moves)
        if key not in self.found or cost < self.found[key].cost:
            self.found[key] = reading._replace(cost=cost)
        self.best = min(self.best, cost)
        if not claims_cost:
            self.best_as_claimed = min(self.best_as_claimed, cost)
            if self.has_combined_slips and cost < CONVINCING * len(reading.slips):
                self.steps_left = min(self.steps_left, STEPS_AFTER_A_FIND)
        return not claims_cost and not ending_cost

    def _legal_moves(self, position: Position) -> list[Move]:
        if (legal := self.legal_moves.get(position)) is None:
            legal = self.legal_moves[position] = sorted_legal_moves(position)
            self.steps_left -= STEPS_TO_LIST_MOVES + len(legal) // MOVES_LISTED_IN_A_STEP
        return legal

    def _slips(self, branch: _Branch, tier: float, shortfall: int | None) -> Iterator[Slip]:
        """The slips of a tier that enter `shortfall` more pieces than the branch does, or any number if it is None."""
        moves = branch.reading.moves
        # Two slips that get no further one by one are found from the earlier of them.
        first = 0 if branch.gets_further else branch.reading.slips[-1].at
        for index in range(branch.legal, first - 1, -1):
            position = branch.positions[index]
            if tier == _MISSING_ROW:
                if (self.first_slot + index) % 2 == 0:
                    yield from self._missing_rows(position, index, shortfall)
            elif tier == _MISSING:
                fitting = _entering(shortfall, self._legal_moves(position))
                yield from (Slip(_MISSING, "left-out", index, 0, (move,)) for move in fitting)
                if not branch.reading.slips:
                    yield from column_swaps(moves, index)
                if (
                    self.misnumbered
                    and branch.written_index(Slip(0, "left-out", index, 0, ())) in self.misnumbered
                ):
                    yield from self._missing_rows(position, index, shortfall)
            elif index < len(moves):
                written = moves[index]
                wanted = None if shortfall is None else shortfall + PIECES_ENTERED[written.kind]
                fitting = _entering(wanted, self._legal_moves(position))
                self.steps_left -= len(fitting) // SPELLINGS_WEIGHED_IN_A_STEP
                for move in fitting:
                    cost = self._miswriting_cost(written, move)
                    if _tier_of(cost) == tier:
                        yield Slip(cost, "miswritten", index, 1, (move,))
                yield from (slip for slip in rearrangements(moves, index) if _tier_of(slip.cost) == tier)

    def _miswriting_cost(self, written: Move, played: Move) -> float:
        key = written.text, played.text
        if (cost := self.miswriting_costs.get(key)) is None:
            cost = self.miswriting_costs[key] = inf if written == played else miswriting_cost(written, played)
        return cost

    def _missing_rows(self, position: Position, index: int, shortfall: int | None) -> Iterator[Slip]:
        for first in self._legal_moves(position):
            wanted = None if shortfall is None else shortfall - PIECES_ENTERED[first.kind]
            if wanted is None or wanted >= 0:
                for second in _entering(wanted, self._legal_moves(position.play(first))):
                    yield Slip(_MISSING_ROW, "left-out", index, 0, (first, second))


def _tier_of(cost: float) -> float | None:
    return None if cost == inf else _COMMON if cost <= _MISSING else _RARE


def _entering(pieces: int | None, moves: list[Move]) -> list[Move]:
    return moves if pieces is None else [move for move in moves if PIECES_ENTERED[move.kind] == pieces]
