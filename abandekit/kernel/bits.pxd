ctypedef unsigned long long Cells


# The bits are added up in pairs, then in nibbles, and then in bytes. C compilers know this idiom.
cdef inline int count(Cells cells) noexcept:
    cells -= (cells >> 1) & 0x5555555555555555ULL
    cells = (cells & 0x3333333333333333ULL) + ((cells >> 2) & 0x3333333333333333ULL)
    return (((cells + (cells >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL) >> 56


cdef inline int lowest(Cells cells) noexcept:
    return count(~cells & (cells - 1))

cdef inline size_t address(object thing) noexcept:
    return <size_t><void *>thing
