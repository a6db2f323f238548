cimport cython

from abandekit.kernel cimport bits
from abandekit.kernel.bits cimport Cells

cdef Cells _ALL, _ONE, _STIR
cdef int _PIECES, _PASS, _BAND_BITS


@cython.final
cdef class Geometry:
    cdef Cells step_1, step_7, step_8, step_9, cells
    cdef dict numbers
    cdef Cells[3 << 13] bands

    cdef inline Cells spread(self, Cells cells) noexcept
    @cython.locals(place=Cells)
    cdef inline Cells loose(self, Cells band, Cells cells) noexcept
    cdef inline bint _holds_without(self, Cells band, Cells cell) noexcept


@cython.final
cdef class State:
    cdef readonly Geometry geometry
    cdef public Cells own, other, tall, full
    cdef public int hand, other_hand, passes
    cdef public bint is_black
    cdef readonly int[400] moves

    @cython.locals(number=int, stack=str, cell=Cells)
    cpdef void load(self, dict stacks, bint is_black, int hand, int other_hand, int passes)
    cdef Cells placements(self) noexcept
    cdef Cells targets(self, Cells source) noexcept
    cpdef bint is_legal(self, int move) noexcept
    cpdef int list_moves(self) noexcept
    cpdef void follow(self, State before, int move) noexcept
    cdef int height(self, Cells cells) noexcept
    cdef int points(self, Cells side, Cells opponent) noexcept
    cpdef int lead(self) noexcept
