cimport cython

from abandekit.kernel cimport bits
from abandekit.kernel.moves cimport Geometry, State

cdef int _RECENT

@cython.final
cdef class Replayer:
    cdef State state
    cdef dict numbers
    cdef list recent
    cdef int[4096] recent_numbers

    @cython.locals(number=int)
    cdef int _number(self, step) except -2

    @cython.locals(number=int, played=int)
    cpdef tuple play(self, line, dict stacks, bint is_black, int hand, int other_hand, int passes)
