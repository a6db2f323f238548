"""A bounded best-first search for the reconstructions of one scoresheet.

A reconstruction is a list of legal moves that the scoresheet could stand for, if its writer made a few slips. The
search has up to four phases:

1. It tries every single slip, at every ply up to the first illegal move. If one slip is convincing, the search ends.
2. It combines slips, and starts with the slips that let the replay get further.
3. It checks, at every row of the scoresheet, whether the writer left out a whole row there.
4. It looks for rivals of the best reconstructions, so that none seems to be the only answer just because it was
   found first.

The work is counted in steps, and not in seconds, so that every machine gives the same answer. One step is one replay.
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
from abandekit.repair.expectation import ClaimedEnding, pieces_entered, pieces_to_enter
from abandekit.repair.slips import ANY_SLIP, Slip, column_swaps, in_order, miswriting_cost, rearrangements
from abandekit.rules.numbering import first_slot
from abandekit.rules.position import Position
from abandekit.rules.replay import advance, positions_along, sorted_legal_moves

# The steps for phases 1 and 2 together.
MOST_STEPS = 250_000
# Phase 2 gets at most this many further steps once it has found a convincing reconstruction.
STEPS_AFTER_A_FIND = 40_000
# Phase 2 gets only this many steps if all the written moves are legal, because two slips seldom leave them so.
STEPS_ON_A_LEGAL_SHEET = 15_000
# The steps for phase 3 and for phase 4.
STEPS_FOR_ROWS = 40_000
STEPS_FOR_RIVALS = 30_000
# Phase 4 looks for rivals of this many of the best reconstructions.
MOST_CHALLENGED = 3
# A reconstruction has at most MOST_SLIPS slips, or one slip for each of up to MOST_UNREADABLE unreadable moves.
MOST_SLIPS = 2
MOST_UNREADABLE = 4
# A scoresheet with more plies than this is not searched.
LONGEST_SHEET = 400
# A reconstruction is dropped if it costs this much more than the best one, which makes it 400 times less likely.
MARGIN = 6.0
# A reconstruction is convincing if it agrees with the score and result, and costs less than this for each slip.
CONVINCING = ANY_SLIP + 5.5
# The values of `untried_cost` after phase 1 and after phase 2. Both were fitted with the repair benchmark.
BEYOND_SINGLE_SLIPS = 14.0
BEYOND_COMBINED_SLIPS = 18.5
# `untried_cost` is lower by this much if no score is written, because more of the untried reconstructions would fit.
NO_SCORE_TO_CHECK = 1.0
# A move number that is out of sequence suggests a missing or extra move near it, and lowers that slip's cost this much.
NUMBER_HINT = 3.0
# Getting further in the replay is the best sign that a branch's slips are real. A branch moves up the queue by
# BONUS_FOR_PROGRESS if its last slip got past the previous illegal move. It moves up by a share of BONUS_FOR_REACH
# that equals the share of its moves that can be replayed.
BONUS_FOR_PROGRESS = 6
BONUS_FOR_REACH = 8
# Work other than replaying is charged as the number of steps that would take about the same time.
STEPS_TO_LIST_MOVES = 4
MOVES_LISTED_IN_A_STEP = 16
SPELLINGS_WEIGHED_IN_A_STEP = 4

# Slips are tried in three tiers: the common slips, then missing moves and swapped columns, then the rare slips.
# Missing rows are a separate tier for phase 3. The value of each constant is about the lowest cost in that tier.
_COMMON, _MISSING, _RARE = 0.0, costs.LEFT_OUT + costs.ONE_MOVE, costs.TWO_CHARACTERS
_TIERS = (_COMMON, _MISSING, _RARE)
_MISSING_ROW = costs.ROW_LEFT_OUT + 2 * costs.ONE_MOVE


class Reconstruction(NamedTuple):
    """The moves that were played from `start`, supposing that the scoresheet has these slips.

    `cost` is the sum of the costs of the slips, and of any claim on the scoresheet that the moves contradict.
    """

    cost: float
    start: Position
    moves: list[Move]
    slips: tuple[Slip, ...]

    @property
    def end(self) -> Position:
        """The position after the moves."""
        return advance(self.start, self.moves).position


@dataclass
class _Branch:
    """An attempt that needs another slip, because it has an illegal move or contradicts the scoresheet's claims."""

    attempt: Reconstruction
    # The number of plies that can be replayed before the first illegal move.
    legal: int
    # Whether the last slip took the replay past the move that was illegal before.
    gets_further: bool

    @cached_property
    def positions(self) -> list[Position]:
        return list(positions_along(self.attempt.start, self.attempt.moves[: self.legal]))

    def written_index(self, slip: Slip) -> int | None:
        """Convert a new slip's index among this branch's moves to its index on the scoresheet.

        The two differ if earlier slips have added or removed moves. Return None if the new slip overlaps an earlier slip.
        """
        shift = 0
        for earlier in in_order(self.attempt.slips):
            begin = earlier.at + shift
            if slip.at >= begin + len(earlier.played):
                shift += len(earlier.played) - earlier.length
            elif slip.at + slip.length > begin or (slip.at == begin and not earlier.length):
                return None
        return slip.at - shift


class SlipSearch:
    """The search for one scoresheet. Call `run` once, and then read `gave_up` and `untried_cost`."""

    def __init__(self, sheet: Record, start: Position, claimed: ClaimedEnding) -> None:
        self.start = start
        self.written = list(sheet.moves)
        self.claimed = claimed
        self.first_slot = first_slot(sheet.tags)
        # The indexes of the plies whose move numbers are out of sequence, and the indexes that get NUMBER_HINT.
        plies = (problem.ply for problem in sheet.problems if problem.code == "move-number")
        self.misnumbered = {ply - 1 for ply in plies if ply}
        self.hinted = {index - back for index in self.misnumbered for back in range(3)}
        self.unreadable = min(sum(move.kind == "unreadable" for move in self.written), MOST_UNREADABLE)
        self.most_slips = max(MOST_SLIPS, self.unreadable)
        # The cheapest reconstruction for each list of moves.
        self.found: dict[tuple[str, ...], Reconstruction] = {}
        # The lowest cost found so far, and the lowest cost of a reconstruction that agrees with the score and result.
        self.best = self.best_as_claimed = inf
        self.steps_left = MOST_STEPS
        # Whether the search reached its limit before it found anything.
        self.gave_up = False
        self.has_combined_slips = False
        # A heap for phase 2. An entry has its priority, a serial number to break ties, a branch, and the tier to try.
        self.queue: list[tuple[float, int, _Branch, float]] = []
        self.order = count()
        # Caches.
        self.legal_moves: dict[Position, list[Move]] = {}
        self.miswriting_costs: dict[tuple[str, str], float] = {}

    @property
    def untried_cost(self) -> float:
        """The cost of the possibility that the true game is a reconstruction that the search has not tried.

        All the untried reconstructions together are taken to be as likely as one reconstruction with this cost.
        """
        cost = BEYOND_COMBINED_SLIPS if self.has_combined_slips else BEYOND_SINGLE_SLIPS
        # Each unreadable move is a slip in every reconstruction, including the untried reconstructions.
        cost += ANY_SLIP * max(0, self.unreadable - MOST_SLIPS)
        return cost if self.claimed.scores else cost - NO_SCORE_TO_CHECK

    def run(self) -> list[Reconstruction]:
        """Return the reconstructions that the search finds, sorted by cost with the lowest first."""
        if len(self.written) > LONGEST_SHEET:
            self.gave_up = True
            return []
        root = self._branch_with(())
        end, _, is_stopped = advance(self.start, self.written)
        if not is_stopped:
            self._keep(root.attempt, end)
        for tier in _TIERS:
            self._expand(root, tier, is_last=True)
        if self.most_slips > 1 and self.best_as_claimed >= CONVINCING:
            if not is_stopped:
                self.steps_left = STEPS_ON_A_LEGAL_SHEET
            self._combine_slips(root)
            self.gave_up = self.steps_left <= 0 and not self.found
            self._try_missing_rows(root)
            self._look_for_rivals()
        return self._cheapest()

    def _cheapest(self) -> list[Reconstruction]:
        """Return the reconstructions found so far that are within MARGIN of the best, sorted by cost."""
        close = (found for found in self.found.values() if found.cost < self.best + MARGIN)
        return sorted(close, key=lambda found: found.cost)

    def _branch_with(self, slips: tuple[Slip, ...]) -> _Branch:
        """Return the branch in which exactly these slips are corrected."""
        moves = list(self.written)
        for slip in reversed(in_order(slips)):
            moves[slip.at : slip.at + slip.length] = slip.played
        attempt = Reconstruction(sum(ANY_SLIP + slip.cost for slip in slips), self.start, moves, slips)
        return _Branch(attempt, advance(self.start, moves).played, True)

    def _combine_slips(self, root: _Branch) -> None:
        """Phase 2: take the most promising branch from the queue and add a slip to it, until the steps run out."""
        self.has_combined_slips = True
        for tier in _TIERS:
            self._expand(root, tier, is_last=False)
        while self.queue and self.steps_left > 0:
            _, _, branch, tier = heappop(self.queue)
            # Skip the tier if even its cheapest slip could not compete with the best reconstructions so far.
            if branch.attempt.cost + ANY_SLIP + tier < min(self.best_as_claimed + 1, self.best + MARGIN):
                self._expand(branch, tier, is_last=len(branch.attempt.slips) + 1 == self.most_slips)
            if tier != _RARE:
                self._enqueue(branch, _MISSING if tier == _COMMON else _RARE)

    def _try_missing_rows(self, root: _Branch) -> None:
        """Phase 3: try inserting a missing row at every row. Such slips are too many to combine with other slips."""
        if self.best + MARGIN / 2 > ANY_SLIP + _MISSING_ROW:
            self.steps_left = STEPS_FOR_ROWS
            self._expand(root, _MISSING_ROW, is_last=True)

    def _look_for_rivals(self) -> None:
        """Phase 4: for each slip of the best reconstructions, keep the other slips, and try every slip in its place."""
        self.steps_left = STEPS_FOR_RIVALS
        tried: set[tuple[Slip, ...]] = {()}
        while self.steps_left > 0:
            all_but_one = (
                tuple(other for other in in_order(found.slips) if other is not slip)
                for found in self._cheapest()[:MOST_CHALLENGED]
                for slip in found.slips
            )
            if (slips := next((rest for rest in all_but_one if rest not in tried), None)) is None:
                return
            tried.add(slips)
            branch = self._branch_with(slips)
            for tier in _TIERS:
                self._expand(branch, tier, is_last=True)

    def _enqueue(self, branch: _Branch, tier: float) -> None:
        """Queue a branch, so that the slips of this tier are tried on it. The lowest priority value is taken first."""
        reach = branch.legal / max(1, len(branch.attempt.moves))
        priority = branch.attempt.cost - ANY_SLIP * len(branch.attempt.slips) + tier
        if branch.gets_further:
            priority -= BONUS_FOR_PROGRESS
        priority -= BONUS_FOR_REACH * reach
        heappush(self.queue, (priority, next(self.order), branch, tier))

    def _expand(self, branch: _Branch, tier: float, is_last: bool) -> None:
        """Try each slip of a tier on a branch, and keep the results that are legal.

        `is_last` says that no further slip will be added. Otherwise, promising results that do not fit yet are queued.
        """
        moves = branch.attempt.moves
        # In a finished game every piece has been entered, so the last slip must supply exactly the missing pieces.
        # This rules out most slips without a replay.
        must_finish = is_last and self.claimed.over
        shortfall = pieces_to_enter(self.start) - pieces_entered(moves) if must_finish else None
        self.steps_left -= branch.legal
        for slip in self._slips(branch, tier, shortfall):
            if self.steps_left <= 0:
                return
            self.steps_left -= 1
            rest = [*slip.played, *moves[slip.at + slip.length :]]
            end, played, is_stopped = advance(branch.positions[slip.at], rest)
            if (is_stopped and is_last) or (index := branch.written_index(slip)) is None:
                continue
            hint = NUMBER_HINT * abs(len(slip.played) - slip.length) if index in self.hinted else 0
            slips = (*branch.attempt.slips, slip._replace(at=index, cost=slip.cost - hint))
            cost = branch.attempt.cost + ANY_SLIP + slip.cost - hint
            attempt = Reconstruction(cost, self.start, moves[: slip.at] + rest, slips)
            fits = not is_stopped and self._keep(attempt, end)
            if not fits and not is_last:
                legal = slip.at + played
                # Deleting the illegal move does not count as progress if the very next move is illegal too.
                fails_at_once = slip.kind == "extra" and is_stopped and not played
                unplayed = len(attempt.moves) - legal + (1 if fails_at_once else 0)
                further = unplayed < len(moves) - branch.legal
                if further or not branch.attempt.slips:
                    self._enqueue(_Branch(attempt, legal, further), _COMMON)

    def _keep(self, attempt: Reconstruction, end: Position) -> bool:
        """Record an attempt whose moves are all legal, and return whether it ends exactly as the scoresheet claims.

        The attempt is discarded if it is wrong on two counts: the score or result, and whether the game was finished.
        """
        claims_cost, ending_cost = self.claimed.claims_cost(end), self.claimed.ending_cost(end)
        if claims_cost and ending_cost:
            return False
        cost = attempt.cost + claims_cost + ending_cost
        key = tuple(move.text for move in attempt.moves)
        if key not in self.found or cost < self.found[key].cost:
            self.found[key] = attempt._replace(cost=cost)
        self.best = min(self.best, cost)
        if not claims_cost:
            self.best_as_claimed = min(self.best_as_claimed, cost)
            if self.has_combined_slips and cost < CONVINCING * len(attempt.slips):
                self.steps_left = min(self.steps_left, STEPS_AFTER_A_FIND)
        return not claims_cost and not ending_cost

    def _legal_moves(self, position: Position) -> list[Move]:
        if (legal := self.legal_moves.get(position)) is None:
            legal = self.legal_moves[position] = sorted_legal_moves(position)
            self.steps_left -= STEPS_TO_LIST_MOVES + len(legal) // MOVES_LISTED_IN_A_STEP
        return legal

    def _slips(self, branch: _Branch, tier: float, shortfall: int | None) -> Iterator[Slip]:
        """Yield the possible slips of a tier, from the branch's first illegal move back towards the start of the game.

        If `shortfall` is not None, a slip that introduces moves must raise the number of entered pieces by that much.
        """
        moves = branch.attempt.moves
        # If the last slip made no progress, try only later slips. A pair with an earlier slip is reached anyway,
        # from the branch of that earlier slip.
        first = 0 if branch.gets_further else branch.attempt.slips[-1].at
        for index in range(branch.legal, first - 1, -1):
            position = branch.positions[index]
            if tier == _MISSING_ROW:
                if (self.first_slot + index) % 2 == 0:
                    yield from self._missing_rows(position, index, shortfall)
            elif tier == _MISSING:
                fitting = _entering(shortfall, self._legal_moves(position))
                yield from (Slip(_MISSING, "left-out", index, 0, (move,)) for move in fitting)
                if not branch.attempt.slips:
                    yield from column_swaps(moves, index)
                # A jump in the move numbers suggests a missing row, so try one here even outside phase 3.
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
        """Yield a slip for each pair of legal moves that could have been left out at `index`."""
        for first in self._legal_moves(position):
            wanted = None if shortfall is None else shortfall - PIECES_ENTERED[first.kind]
            if wanted is None or wanted >= 0:
                for second in _entering(wanted, self._legal_moves(position.play(first))):
                    yield Slip(_MISSING_ROW, "left-out", index, 0, (first, second))


def _tier_of(cost: float) -> float | None:
    """Return the tier of a miswritten or rearranged move with this cost. An impossible slip has no tier."""
    if cost == inf:
        return None
    return _COMMON if cost <= _MISSING else _RARE


def _entering(pieces: int | None, moves: list[Move]) -> list[Move]:
    """Return the moves that put exactly this many pieces on the board, or all the moves if `pieces` is None."""
    return moves if pieces is None else [move for move in moves if PIECES_ENTERED[move.kind] == pieces]
