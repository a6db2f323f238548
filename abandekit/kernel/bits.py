"""Small helpers for bitboards and tables. Compiled code uses the C versions in bits.pxd, except for `zeros`."""

count = int.bit_count
address = id


def zeros(length: int) -> list[int]:
    """Return a list of zeros to initialise a table. Compiled code copies it into the C array in its .pxd file."""
    return [0] * length


def lowest(cells: int) -> int:
    """Return the index of the lowest bit that is set."""
    return (cells & -cells).bit_length() - 1
