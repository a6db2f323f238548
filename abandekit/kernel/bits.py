"""The smallest tools. Compiled code takes all but `zeros` from bits.pxd, where they are single instructions."""

count = int.bit_count
address = id


def zeros(length: int) -> list[int]:
    """The first contents of a table, which compiled code copies into a C array of the length in its .pxd file."""
    return [0] * length


def lowest(cells: int) -> int:
    """The number of the lowest bit that is set."""
    return (cells & -cells).bit_length() - 1
