"""A lock that makes abandekit processes take turns when they save into a folder. It creates no file in the folder."""

import hashlib
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from abandekit.support.errors import WriteError

LOCK_SECONDS = 60
_PAUSE_SECONDS = 0.02


def _still_saving(folder: Path) -> WriteError:
    return WriteError(f"another program is still saving into {folder}; try again")


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Lock a folder for the block. Raise WriteError if another process keeps the folder locked for a minute."""
    if sys.platform == "emscripten":
        # In a browser, the page holds a Web Lock around each call.
        yield
    elif sys.platform == "win32":
        from filelock import FileLock, Timeout

        name = f"abandekit-{hashlib.sha256(bytes(folder)).hexdigest()[:24]}.lock"
        try:
            lock = FileLock(Path(tempfile.gettempdir(), name), LOCK_SECONDS).acquire()
        except Timeout:
            raise _still_saving(folder) from None
        with lock:
            yield
    else:
        # A lock file would belong to one user account. Every account that can read the folder can lock the folder itself.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _wait_for_lock(descriptor, folder)
            yield
        finally:
            os.close(descriptor)


def _wait_for_lock(descriptor: int, folder: Path) -> None:
    import fcntl

    deadline = time.monotonic() + LOCK_SECONDS
    while time.monotonic() < deadline:
        try:
            return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(_PAUSE_SECONDS)
    raise _still_saving(folder)
