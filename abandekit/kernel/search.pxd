cimport cython

from abandekit.kernel.evaluation cimport Evaluation
from abandekit.kernel.moves cimport State

ctypedef unsigned long long Bits

cdef int _POINT, _BEYOND, _TO_THE_END, _NO_MOVE, _MOST_MOVES, _NODES_BETWEEN_CHECKS, _SEARCHED_FULLY, _SEARCHED_WELL
cdef Bits _ALL, _STIR, _UPPER_AT, _MOVE_AT, _DEPTH_AT, _EFFORT_AT


@cython.final
cdef class Search:
    cdef list states
    cdef Evaluation evaluation
    cdef Bits[::1] table
    cdef int bucket_shift
    cdef Bits round
    cdef int[::1] ranks, history
    cdef readonly int best
    cdef readonly long long nodes
    cdef long long last_node, next_check
    cdef object is_time_up

    cdef void _check_budget(self) except *

    # No value is 9999, so it can stand for an exception.
    @cython.locals(after_passing=int, lower=int, upper=int, first=int, known_depth=int, best=int, best_move=int)
    cdef int _value(self, State state, int ply, int depth, int alpha, int beta) except 9999

    @cython.locals(child=State, best=int, best_move=int, index=int, window=int, value=int, reduced=int)
    cdef (int, int) _best_move(self, State state, int ply, int depth, int alpha, int beta, int first) except *

    @cython.locals(history=int, index=int, rank=int)
    cdef int _rank_moves(self, State state, State child, int ply, int depth) noexcept

    @cython.locals(other=int)
    cdef int _take_next(self, State state, int ply, int index, int count) noexcept

    @cython.locals(history=int, tried=int)
    cdef void _reward(self, State state, int move, int index) noexcept

    @cython.locals(key=Bits)
    cdef Bits _key(self, State state, Bits round) noexcept
    cdef inline Bits _bucket(self, State state, Bits key) noexcept
    cdef inline Bits _stirred(self, Bits value) noexcept

    @cython.locals(stored=int)
    cdef inline int _bound(self, Bits bits) noexcept
    cdef Bits _look_up(self, Bits bucket, Bits key) noexcept

    @cython.locals(effort=Bits, entry=Bits)
    cdef void _store(self, Bits bucket, Bits key, int lower, int upper, Bits move, Bits depth, long long nodes) noexcept
