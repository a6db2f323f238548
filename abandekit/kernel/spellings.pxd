cimport cython

ctypedef unsigned long long Key

cdef unsigned int _SIZE
cdef Key _MIXER, _ALL_BITS
cdef int _LONGEST_WORD, _NUMBERS

@cython.final
cdef class Spellings:
    cdef Key[1000] number_keys
    cdef Key[4096] keys
    cdef list plies
    cdef unsigned int count

    @cython.locals(place=cython.uint)
    cdef inline unsigned int _place(self, Key key) noexcept

    @cython.locals(key=Key, number=int, plies_before_number=int, length=int, character=cython.uchar)
    @cython.locals(characters=bytes, plies=list)
    cpdef tuple read(self, str text, Py_ssize_t start)
