cimport cython

from abandekit.kernel.bits cimport Cells, lowest
from abandekit.kernel.moves cimport Geometry, State

cdef int _PASS
cdef Cells _ONE
cdef list _STACKS


@cython.final
cdef class Replayer:
    cdef readonly State state
    cdef dict moves
    cdef list names
    cdef Cells[::1] bits
    cdef int[::1] stacks

    @cython.locals(move=int, digits=int, band=Cells, white=Cells, black=Cells)
    cpdef play(self, tuple plies)
