"""Output files that are replaced whole or not at all, and backups."""

import filecmp
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO

from abandekit.errors import WriteError

BACKUP_SUFFIX = ".bak"


@contextmanager
def replacing(path: Path, before_change: Callable[[], None] | None = None) -> Iterator[IO[bytes]]:
    """Yield a stream whose bytes take the place of `path` if the block ends without an exception.

    `before_change` is called just before a file is replaced by other bytes than it has.
    """
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe must be written to, not replaced.
            with path.open("wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        check_writable(path)
        draft = target.with_name(f".abandekit-{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as stream:
                yield stream
            if target.exists():
                shutil.copymode(target, draft)
                if before_change and not filecmp.cmp(target, draft, shallow=False):
                    before_change()
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WriteError(f"cannot write {path}: {error.strerror}") from error


def check_writable(path: Path) -> None:
    if os.access(path, os.F_OK) and not os.access(path, os.W_OK):
        raise WriteError(f"cannot write {path}: it is read-only")


def back_up(path: Path) -> Path:
    """Copy `a.agn` to `a.agn.bak`, or `a.agn.2.bak` and so on. No earlier backup is replaced."""
    for number in count(1):
        backup = path.with_name(f"{path.name}{f'.{number}' if number > 1 else ''}{BACKUP_SUFFIX}")
        if not os.path.lexists(backup):
            with replacing(backup) as stream, path.open("rb") as original:
                shutil.copymode(path, stream.name)
                shutil.copyfileobj(original, stream)
            break
        if backup.is_file() and not backup.is_symlink() and filecmp.cmp(path, backup, shallow=False):
            break
    return backup


def is_same_file(name: str, other: str) -> bool:
    """Whether two names lead to one file. The first may be `-`, for the file behind stdin."""
    try:
        return os.path.samestat(
            os.fstat(sys.stdin.fileno()) if name == "-" else Path(name).stat(), Path(other).stat()
        )
    except (OSError, ValueError, AttributeError):
        return False


def write_file(path: Path, content: str | bytes) -> None:
    with replacing(path) as stream:
        stream.write(content.encode(errors="replace") if isinstance(content, str) else content)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WriteError(f"cannot make the folder {path}: {error.strerror}") from error
