"""The kernel: a fast implementation of Abande's rules, used for analysis and for replaying many games.

The kernel represents a set of cells as a 64-bit integer with one bit for each cell (a bitboard). It covers
the hex, square and snub boards. It imports nothing from the other layers, and `abandekit.rules.replay`
converts positions and moves for it. Read `moves.py` first. `spellings.py` is separate: it serves the fast path for
reading AGN. `beam.py` serves the reading of photos.

If a C compiler is available at installation, Cython compiles each module with the C types in its .pxd file.
Otherwise the same source runs as ordinary Python. To give the same answers both ways, the code uses only
integers, and masks each large product to 64 bits.
"""

from importlib.util import find_spec

MODULES = ("moves", "replay", "spellings", "evaluation", "search", "beam")


def is_compiled() -> bool:
    """Return whether all of the kernel's modules are compiled."""
    modules = (find_spec(f"{__name__}.{name}") for name in MODULES)
    return all(module and not str(module.origin).endswith(".py") for module in modules)
