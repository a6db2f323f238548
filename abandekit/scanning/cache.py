"""Keeps arrays that take seconds to compute in the user's cache folder. A game is read again after each answer."""

import io
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from abandekit import __version__
from abandekit.support.cache import cache_folder
from abandekit.support.errors import WriteError
from abandekit.support.files import write_file

Array = NDArray[Any]
# A photo's entry takes about 300 kB.
_MOST_ENTRIES = 500


def cached(name: str, compute: Callable[[], Sequence[Array]]) -> list[Array]:
    """Return the arrays that are kept under this name. If there are none, or they are damaged, compute and keep them."""
    if not (folder := cache_folder()):
        return list(compute())
    file = folder / f"scan-{__version__}-{name}.npz"
    with suppress(OSError, ValueError, EOFError, BadZipFile):
        return list(np.load(io.BytesIO(file.read_bytes())).values())
    arrays, content = list(compute()), io.BytesIO()
    np.savez(content, *arrays)
    with suppress(OSError, WriteError):
        write_file(file, content.getvalue())
        for old in sorted(folder.glob("scan-*.npz"), key=lambda path: path.stat().st_mtime)[:-_MOST_ENTRIES]:
            old.unlink()
    return arrays
