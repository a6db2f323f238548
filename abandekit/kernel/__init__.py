"""Abande on 64-bit sets of cells, for search and for fast replay. It imports nothing of the other layers.

Where there is a C compiler, Cython compiles each module, with the C types that its .pxd file gives. Otherwise
the same source runs as it is. To behave alike in both ways, it uses whole numbers only, and cuts products to 64 bits.
"""

from importlib.util import find_spec

MODULES = ("moves", "replay", "evaluation", "search")


def is_compiled() -> bool:
    modules = (find_spec(f"{__name__}.{name}") for name in MODULES)
    return all(module and not str(module.origin).endswith(".py") for module in modules)
