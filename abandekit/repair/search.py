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
from abandekit.repair.claims import Claims, pieces_entered, pieces_to_enter
from abandekit.repair.slips import ANY_SLIP, Slip, column_swaps, in_order, miswriting_cost, rearrangements
from abandekit.rules.position import Position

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

# Slips are tried in rounds: the common ones, then missing moves, then the rest. Each has its lowest cost.
_COMMON, _MISSING, _RARE = 0.0, costs.LEFT_OUT + costs.ONE_MOVE, costs.TWO_CHARACTERS


class Reading(NamedTuple):
    cost: float
    moves: list[Move]
    slips: tuple[Slip, ...]


@dataclass
class _Node:
    """A reading that does not hold yet. Its first `legal` plies can be played."""

    reading: Reading
    start: Position
    legal: int
    # Whether its last slip took the replay beyond the fault that there was before.
    gets_further: bool

    @cached_property
    def positions(self) -> list[Position]:
        reached = [self.start]
        for move in self.reading.moves[: self.legal]:
            reached.append(reached[-1]._advance((move,))[0])
        return reached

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
    def __init__(self, start: Position, written: list[Move], claims: Claims, misnumbered: list[int]) -> None:
        self.start = start
        self.written = written
        self.claims = claims
        self.hinted = {index for ply in misnumbered for index in range(ply - 3, ply)}
        unreadable = sum(move.kind == "unreadable" for move in written)
        self.most_slips = max(MOST_SLIPS, min(unreadable, MOST_UNREADABLE))
        self.found: dict[tuple[str, ...], Reading] = {}
        self.best = inf
        self.steps_left = MOST_STEPS
        # Whether the bound ended the search before anything was found.
        self.gave_up = False
        self.queue: list[tuple[float, int, _Node, float]] = []
        self.order = count()
        self.legal_moves: dict[Position, list[Move]] = {}

    def run(self) -> list[Reading]:
        """The readings found, cheapest first."""
        if len(self.written) > LONGEST_SHEET:
            self.gave_up = True
            return []
        root = _Node(Reading(0, self.written, ()), self.start, self.start._advance(self.written)[1], True)
        for tier in (_COMMON, _MISSING, _RARE):
            if ANY_SLIP + tier < self.best + MARGIN / 2:
                self._expand(root, tier)
        convinced = self.best < CONVINCING
        while self.queue and self.steps_left > 0 and not convinced:
            _, _, node, tier = heappop(self.queue)
            if node.reading.cost + ANY_SLIP + tier < self.best + 1:
                self._expand(node, tier)
            if tier != _RARE:
                self._enqueue(node, _MISSING if tier == _COMMON else _RARE)
        self.gave_up = self.steps_left <= 0 and not self.found
        return sorted(
            (reading for reading in self.found.values() if reading.cost < self.best + MARGIN),
            key=lambda r: r.cost,
        )

    def _enqueue(self, node: _Node, tier: float) -> None:
        # How far a reading replays is the best sign that its slips are real.
        reach = node.legal / max(1, len(node.reading.moves))
        priority = (
            node.reading.cost - ANY_SLIP * len(node.reading.slips) + tier - 6 * node.gets_further - 8 * reach
        )
        heappush(self.queue, (priority, next(self.order), node, tier))

    def _expand(self, node: _Node, tier: float) -> None:
        moves, is_last = node.reading.moves, len(node.reading.slips) + 1 == self.most_slips
        # The last slip must bring the pieces entered to what a finished game has. That rules most out.
        shortfall = (
            pieces_to_enter(self.start) - pieces_entered(moves) if is_last and self.claims.over else None
        )
        self.steps_left -= node.legal
        for slip in self._slips(node, tier, shortfall):
            if self.steps_left <= 0:
                return
            self.steps_left -= 1
            rest = [*slip.played, *moves[slip.at + slip.written :]]
            end, played, code = node.positions[slip.at]._advance(rest)
            extra = None if code else self.claims.cost(end)
            if (extra is None and is_last) or (index := node.written_index(slip)) is None:
                continue
            hint = NUMBER_HINT * (index in self.hinted and len(slip.played) != slip.written)
            slips = (*node.reading.slips, slip._replace(at=index, cost=slip.cost - hint))
            reading = Reading(node.reading.cost + ANY_SLIP + slip.cost - hint, moves[: slip.at] + rest, slips)
            if extra is not None:
                self._keep(reading._replace(cost=reading.cost + extra))
            if extra != 0 and not is_last:
                legal = slip.at + played
                # Striking out the faulty move is no progress if the very next one fails.
                struck_out = slip.kind == "extra" and bool(code) and not played
                further = len(reading.moves) - legal + struck_out < len(moves) - node.legal
                if further or not node.reading.slips:
                    self._enqueue(_Node(reading, self.start, legal, further), _COMMON)

    def _keep(self, reading: Reading) -> None:
        key = tuple(move.text for move in reading.moves)
        if key not in self.found or reading.cost < self.found[key].cost:
            self.found[key] = reading
        self.best = min(self.best, reading.cost)
        if reading.cost < CONVINCING * len(reading.slips):
            self.steps_left = min(self.steps_left, STEPS_AFTER_A_FIND)

    def _slips(self, node: _Node, tier: float, shortfall: int | None) -> Iterator[Slip]:
        moves = node.reading.moves
        # Two slips that get no further one by one are found from the earlier of them.
        first = 0 if node.gets_further else node.reading.slips[-1].at
        for index in range(node.legal, first - 1, -1):
            position = node.positions[index]
            if position not in self.legal_moves:
                self.legal_moves[position] = position.legal_moves()
                self.steps_left -= 4 + len(self.legal_moves[position]) // 16
            legal = self.legal_moves[position]
            if tier == _MISSING:
                fitting = (move for move in legal if shortfall in (None, PIECES_ENTERED[move.kind]))
                yield from (Slip(_MISSING, "left-out", index, 0, (move,)) for move in fitting)
                if not node.reading.slips:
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
                self.steps_left -= len(slips) // 4
                slips += rearrangements(moves, index)
                yield from (slip for slip in slips if (slip.cost <= _MISSING) == (tier == _COMMON))
