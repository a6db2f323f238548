"""Counting bits. Compiled code takes these two from bits.pxd, where they become single instructions."""

count = int.bit_count


def lowest(cells: int) -> int:
    """The number of the lowest bit that is set."""
    return (cells & -cells).bit_length() - 1
