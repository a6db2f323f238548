cimport cython

from abandekit.kernel.moves cimport Geometry, State

cpdef list main_line(tuple plies)

@cython.final
cdef class Replayer:
    cdef State state
    cdef dict numbers

    @cython.locals(number=int, played=int)
    cpdef tuple play(self, list moves, dict stacks, bint is_black, int hand, int other_hand, int passes)
