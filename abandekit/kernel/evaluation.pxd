cimport cython

from abandekit.kernel cimport bits
from abandekit.kernel.bits cimport Cells
from abandekit.kernel.moves cimport State

cdef int _WIDTH, _OF_A_SIDE


@cython.final
cdef class Evaluation:
    cdef int[37 * 33] weights
    cdef readonly int[33] features

    cdef Cells _attackers(self, State state) noexcept
    cdef void _describe(self, State state, Cells side, int hand, Cells attackers, int at) noexcept

    @cython.locals(value=int, feature=int)
    cpdef int of(self, State state) noexcept
