"""Replacing files whole or not at all, one program at a time, and backups."""

import filecmp
import hashlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

from abandekit.support.errors import WriteError
from abandekit.support.wording import listed

BACKUP_SUFFIX = ".bak"
LOCK_SECONDS = 60
# Windows refuses a file while another program has it open, which a virus scanner does for a moment.
_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8) if sys.platform == "win32" else ()

Result = TypeVar("Result")


class Replacement(NamedTuple):
    """New bytes for a file. `old` are those that it must still have, or None if it must not exist."""

    path: Path
    old: bytes | None
    new: bytes


def patiently(action: Callable[[], Result]) -> Result:
    """Do something to a file, and try again for a moment while another program holds it."""
    for pause in _PAUSES:
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


def reason_of(error: OSError) -> str:
    """Why the system refused, with what the user can do about it."""
    if isinstance(error, PermissionError) and sys.platform == "win32":
        return "access is denied; if it is open in another program, such as Excel, close it there"
    return error.strerror or str(error)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WriteError(f"cannot write {path}: {reason_of(error)}") from error


def changed_meanwhile(file: str | Path) -> WriteError:
    return WriteError(f"{file} has changed since it was read; nothing was written")


@contextmanager
def locked(paths: Iterable[str | Path]) -> Iterator[None]:
    """Make other programs of ours wait with saving into these folders, or those of these files.

    The locks lie among the system's temporary files, so that the user's folders get nothing new.
    """
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        real_paths = (Path(os.path.normcase(os.path.realpath(path))) for path in paths)
        # Taken in one order, the locks of two programs cannot block each other.
        for folder in sorted({path if path.is_dir() else path.parent for path in real_paths}):
            name = f"abandekit-{hashlib.sha256(bytes(folder)).hexdigest()[:24]}.lock"
            with _writing(folder):
                try:
                    held.enter_context(FileLock(Path(tempfile.gettempdir(), name), LOCK_SECONDS, mode=0o666))
                except Timeout:
                    raise WriteError(f"another program is still saving into {folder}; try again") from None
        yield


@contextmanager
def _draft_for(path: Path) -> Iterator[Path]:
    """The name of a hidden file beside `path`, to be written and then put in its place."""
    check_writable(path)
    draft = Path(os.path.realpath(path)).with_name(f".abandekit-{os.urandom(6).hex()}.tmp")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _put_in_place(draft: Path, path: Path) -> None:
    if path.exists():
        shutil.copymode(path, draft)
    patiently(lambda: draft.replace(os.path.realpath(path)))


def _stamp(path: Path) -> tuple[int, int, int] | None:
    """What changes whenever the file is saved."""
    status = path.stat() if path.exists() else None
    return status and (status.st_ino, status.st_mtime_ns, status.st_size)


@contextmanager
def replacing(path: Path, before_change: Callable[[], None] | None = None) -> Iterator[IO[bytes]]:
    """Yield a stream whose bytes take the place of `path` if the block ends without an exception.

    `before_change` is for a file that may be the input too. It is called just before the file gets other
    bytes than it has, and the file is not replaced if another program has saved it meanwhile.
    """
    with _writing(path):
        if path.exists() and not path.is_file():
            # A device or a pipe must be written to, not replaced.
            with path.open("wb") as stream:
                yield stream
            return
        stamp = _stamp(path)
        with _draft_for(path) as draft:
            with draft.open("xb") as stream:
                yield stream
            if not (before_change and stamp):
                _put_in_place(draft, path)
                return
            with locked([path]):
                if _stamp(path) != stamp:
                    raise changed_meanwhile(path)
                if not filecmp.cmp(path, draft, shallow=False):
                    before_change()
                _put_in_place(draft, path)


def replace_all(replacements: list[Replacement]) -> None:
    """Replace all these files or none. The caller holds them `locked`."""
    with ExitStack() as cleanup:
        drafts = []
        for path, _, new in replacements:
            with _writing(path):
                drafts.append(cleanup.enter_context(_draft_for(path)))
                with drafts[-1].open("xb") as stream:
                    stream.write(new)
                    stream.flush()
                    os.fsync(stream.fileno())
        done: list[Replacement] = []
        try:
            for replacement, draft in zip(replacements, drafts, strict=True):
                path = replacement.path
                with _writing(path):
                    # A program that knows nothing of our lock may have saved it.
                    if (patiently(path.read_bytes) if path.exists() else None) != replacement.old:
                        raise changed_meanwhile(path)
                    _put_in_place(draft, path)
                done.append(replacement)
        except BaseException as error:
            if changed := [str(entry.path) for entry in done if not _undo(entry)]:
                raise WriteError(f"{error}; but {listed(changed)} could not be changed back") from error
            raise


def _undo(replacement: Replacement) -> bool:
    """Give a file its old bytes again. False if that fails."""
    try:
        if replacement.old is None:
            replacement.path.unlink()
        else:
            write_file(replacement.path, replacement.old)
    except (OSError, WriteError):
        return False
    return True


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


def set_aside(path: Path) -> Path:
    """Take a file out of its folder's listing, and return the name under which it is kept."""
    backup = back_up(path)
    with _writing(path):
        patiently(path.unlink)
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


def extension_of_open_file(file: object) -> str:
    """The extension in the name of an open file, in lower case and without its dot, or ''."""
    return Path(str(getattr(file, "name", ""))).suffix[1:].lower()


def write_to_open_file(file: IO[Any], content: str | bytes) -> None:
    try:
        file.write(content)
    except BrokenPipeError:
        raise
    except (OSError, ValueError, TypeError) as error:
        raise WriteError(f"cannot write to the open file: {error}") from error


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WriteError(f"cannot make the folder {path}: {error.strerror}") from error
