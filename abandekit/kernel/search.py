"""Alpha-beta search for the value of a position, which is the final lead of the side to move in 64ths of a point.

There are two kinds of search. An estimate searches to a fixed depth and then uses the static evaluation. It
searches moves that seem poor less deeply (late move reductions). A proof searches every move to the end of
the game, so its value is exact.

Results are kept in a transposition table for later searches. Estimates and proofs have different keys in the
table, so neither uses the other's results.
"""

from array import array
from collections.abc import Callable

from abandekit.kernel.evaluation import Evaluation
from abandekit.kernel.moves import MOST_MOVES, State

POINT = _POINT = 64
# A value larger than any lead, because the game has only 36 pieces. It serves as infinity.
BEYOND = _BEYOND = 37 * POINT
# The depth that asks for a proof. It is not reduced from one ply to the next.
TO_THE_END = _TO_THE_END = 255
# An upper bound on a game's plies: 36 placements and 24 captures, a pass after each of them, and a last pass.
_LONGEST_GAME = 128
# No cell has the number 62, so this is not a real move. It still fits into the 12 bits that store a move.
_NO_MOVE = 64 * 62 + 62
# An entry of the table packs five fields into 64 bits: a lower bound at bit 0, and at these offsets an upper bound,
# the best move, the depth and the effort. The effort is the binary logarithm of the number of positions searched.
_UPPER_AT, _MOVE_AT, _DEPTH_AT, _EFFORT_AT = 16, 32, 44, 52
_MOST_MOVES = MOST_MOVES
_ALL = 2**64 - 1
_STIR = 0x9E3779B97F4A7C15
_NODES_BETWEEN_CHECKS = 1024
# An estimate searches its first 3 moves to the full depth, and later moves 2 plies less deeply. From the 9th move
# on, it searches 4 plies less deeply.
_SEARCHED_FULLY, _SEARCHED_WELL = 3, 8


class OutOfBudget(Exception):
    """The search has used up its time or its number of positions."""


class Search:
    """Searches the position `root`, with a transposition table of 2**`table_bits` entries.

    `best` is the best move that was found most recently, and `nodes` counts the positions searched so far.
    """

    def __init__(self, root: State, evaluation: Evaluation, table_bits: int) -> None:
        self.states = [root, *[State(root.geometry) for _ in range(_LONGEST_GAME)]]
        self.evaluation = evaluation
        self.table = array("Q", [0]) * (2 << table_bits)
        self.bucket_shift = 64 - (table_bits - 1)
        self.ranks = array("i", [0]) * (_LONGEST_GAME * _MOST_MOVES)
        # The history heuristic: for each side and move, how often the move has caused a cut-off recently.
        self.history = array("i", [0]) * (2 * 4096)
        self.best = _NO_MOVE
        self.nodes = 0
        # This number is part of each estimate's key, so increasing it hides all earlier estimates in the table.
        self.round = 1
        self.limit(0, lambda: False)

    def limit(self, last_node: int, is_time_up: Callable[[], bool]) -> None:
        """Make the search raise OutOfBudget once `nodes` exceeds `last_node`, or `is_time_up()` returns true."""
        self.last_node = last_node
        self.is_time_up = is_time_up
        self.next_check = self.nodes

    def forget_estimates(self) -> None:
        """Ignore the stored estimates from now on, so that no move has the advantage of an earlier, deeper search."""
        self.round += 1

    def run(self, depth: int, alpha: int, beta: int) -> int:
        """Search the root to `depth`, and return its value if that is between `alpha` and `beta`.

        A result of at most `alpha` is only an upper bound on the value, and a result of at least `beta` is
        only a lower bound.
        """
        return self._value(self.states[0], 0, depth, alpha, beta)

    def _check_budget(self) -> None:
        # Calling a Python function here also gives the compiled code a chance to notice Ctrl-C.
        if self.nodes > self.last_node or self.is_time_up():
            raise OutOfBudget
        self.next_check = min(self.last_node, self.nodes + _NODES_BETWEEN_CHECKS)

    def _value(self, state: State, ply: int, depth: int, alpha: int, beta: int) -> int:
        """Return the value of `state`, which is `ply` plies from the root, or a bound on the value as `run` does."""
        self.nodes += 1
        if self.nodes > self.next_check:
            self._check_budget()
        if state.passes == 2:
            return state.lead() * _POINT
        if not depth:
            return max(1 - _BEYOND, min(_BEYOND - 1, self.evaluation.of(state)))
        if ply and state.passes and not state.hand:
            # The opponent has just passed, so the side to move can end the game by passing too.
            after_passing = state.lead() * _POINT
            if after_passing >= beta:
                return after_passing

        if ply and depth == 1:
            # At this depth, looking in the table would cost more time than it saves.
            return self._best_move(state, ply, depth, alpha, beta, _NO_MOVE)[0]

        key = self._key(state, 0 if depth == _TO_THE_END else self.round)
        bucket = self._bucket(state, key)
        entry = self._look_up(bucket, key)
        lower, upper, first = -_BEYOND, _BEYOND, _NO_MOVE
        known_depth = entry >> _DEPTH_AT & 255
        if entry:
            first = entry >> _MOVE_AT & 4095
            if known_depth >= depth and ply:
                lower, upper = self._bound(entry), self._bound(entry >> _UPPER_AT)
                if lower >= beta or lower == upper:
                    return lower
                if upper <= alpha:
                    return upper

        if not ply and depth != _TO_THE_END and first == _NO_MOVE:
            first = self.best
        nodes_before = self.nodes
        best, best_move = self._best_move(state, ply, depth, alpha, beta, first)
        if not ply:
            self.best = best_move
        if known_depth > depth:
            return max(lower, min(upper, best))
        if best > alpha:
            lower, first = best, best_move
        if best < beta:
            upper = best
        self._store(bucket, key, min(lower, upper), upper, first, depth, self.nodes - nodes_before)
        return best

    def _best_move(
        self, state: State, ply: int, depth: int, alpha: int, beta: int, first: int
    ) -> tuple[int, int]:
        """Search the moves of `state`, starting with the move `first`. Return the best value and its move."""
        child = self.states[ply + 1]
        deeper = depth if depth == _TO_THE_END else depth - 1
        best, best_move = -_BEYOND, _NO_MOVE
        # The move from the table often causes a cut-off, and then the other moves need not be generated.
        if first != _NO_MOVE and state.is_legal(first):
            child.follow(state, first)
            best, best_move = -self._value(child, ply + 1, deeper, -beta, -alpha), first
            if best >= beta:
                return best, best_move
        count = self._rank_moves(state, child, ply, depth)
        for index in range(count):
            move = self._take_next(state, ply, index, count)
            if move == first:
                continue
            alpha = max(alpha, best)
            child.follow(state, move)
            # Showing that a move is no better than the best so far is cheaper than finding its value.
            window = beta if best_move == _NO_MOVE or not deeper else alpha + 1
            value = _BEYOND
            if 2 < depth < _TO_THE_END and index >= _SEARCHED_FULLY:
                reduced = deeper - (4 if index >= _SEARCHED_WELL and deeper >= 4 else 2)
                value = -self._value(child, ply + 1, reduced, -alpha - 1, -alpha)
            if value > alpha:
                value = -self._value(child, ply + 1, deeper, -window, -alpha)
            if window <= value < beta:
                value = -self._value(child, ply + 1, deeper, -beta, -alpha)
            if value > best:
                best, best_move = value, move
                if not ply and first != _NO_MOVE:
                    # This move beats the previous depth's best move, so keep it even if the budget runs out now.
                    self.best = move
            if best >= beta:
                self._reward(state, move, index)
                break
        return best, best_move

    def _rank_moves(self, state: State, child: State, ply: int, depth: int) -> int:
        """Generate the legal moves, give each a rank for move ordering, and return how many there are.

        The rank combines the history heuristic with the score or the evaluation just after the move.
        """
        count = state.list_moves()
        history = 4096 if state.is_black else 0
        for index in range(count):
            move = state.moves[index]
            rank = self.history[history + move]
            if count > 1 and 2 < depth < _TO_THE_END:
                self.nodes += 1
                child.follow(state, move)
                rank = (rank >> 4) - self.evaluation.of(child)
            elif count > 1 and depth > 1:
                child.follow(state, move)
                rank -= child.lead() * _POINT
            self.ranks[ply * _MOST_MOVES + index] = rank
        return count

    def _take_next(self, state: State, ply: int, index: int, count: int) -> int:
        """Swap the highest-ranked of the remaining moves to `index`, and return that move."""
        row = ply * _MOST_MOVES
        top = index
        for other in range(index + 1, count):
            if self.ranks[row + other] > self.ranks[row + top]:
                top = other
        move = state.moves[top]
        state.moves[top], state.moves[index] = state.moves[index], move
        self.ranks[row + top] = self.ranks[row + index]
        return move

    def _reward(self, state: State, move: int, index: int) -> None:
        """Update the history heuristic after `move` has caused a cut-off.

        The move's history value goes an eighth of the way towards 1024. The values of the moves that were
        tried before it go an eighth of the way towards 0.
        """
        history = 4096 if state.is_black else 0
        self.history[history + move] += (1024 - self.history[history + move]) >> 3
        for tried in range(index):
            self.history[history + state.moves[tried]] -= self.history[history + state.moves[tried]] >> 3

    def _key(self, state: State, round: int) -> int:
        """Return a 64-bit hash of a position. `round` is 0 for a proof, and `self.round` for an estimate."""
        key = (((round * 32 + state.hand) * 32 + state.other_hand) * 4 + state.passes) * 2 + state.is_black
        key = self._stirred(self._stirred(key) ^ state.own)
        return self._stirred(self._stirred(self._stirred(key ^ state.other) ^ state.tall) ^ state.full)

    def _bucket(self, state: State, key: int) -> int:
        """Return the index of a position's bucket in the table.

        The index comes from a second hash, so two positions with the same key hardly ever share a bucket.
        """
        mixed = self._stirred(
            self._stirred(key ^ state.own ^ state.other << 7) ^ state.tall ^ state.full << 7
        )
        return 4 * (mixed >> self.bucket_shift)

    def _stirred(self, value: int) -> int:
        """Mix the bits of a 64-bit value, as one step of a hash."""
        value = (value * _STIR) & _ALL
        return value ^ value >> 29

    def _bound(self, bits: int) -> int:
        """Return the bound that is stored in the lowest 16 of these bits."""
        stored = bits & 65535
        return stored - _BEYOND

    def _look_up(self, bucket: int, key: int) -> int:
        """Return the bucket's entry for this key, or 0 if it has none."""
        if self.table[bucket] == key:
            return self.table[bucket + 1]
        return self.table[bucket + 3] if self.table[bucket + 2] == key else 0

    def _store(
        self, bucket: int, key: int, lower: int, upper: int, move: int, depth: int, nodes: int
    ) -> None:
        """Store a result in the table.

        A bucket has room for two entries. The first keeps the result that took the most effort, and the
        second keeps the most recent of the other results.
        """
        effort = 0
        while nodes:
            effort += 1
            nodes >>= 1
        entry = effort << _EFFORT_AT | depth << _DEPTH_AT | move << _MOVE_AT
        entry |= (upper + _BEYOND) << _UPPER_AT | (lower + _BEYOND)
        place = bucket
        if self.table[place] != key and self.table[place + 1] >> _EFFORT_AT > effort:
            place += 2
        self.table[place], self.table[place + 1] = key, entry
