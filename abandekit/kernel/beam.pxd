cimport cython

from abandekit.kernel.moves cimport Geometry, State

@cython.final
cdef class Beam:
    cdef State state
    cdef list numbers, games
    cdef int[4096] indexes

    cdef tuple _packed(self)
    cdef State _unpack(self, tuple game)

    @cython.locals(columns=Py_ssize_t, row=Py_ssize_t, found=int, table=bytearray)
    cpdef bytearray legal_moves(self)

    @cython.locals(before=list, facts=bytearray, own=int, other=int)
    cpdef bytearray play(self, list games, list moves)
