"""Writes files safely: a file is replaced completely or not at all, and by only one program at a time.

New content is first written to a draft, which is a hidden file in the same folder. Renaming the draft then replaces
the file in one step. `replacing` does this for one file, and `replace_all` for several files together.
"""

import filecmp
import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

from abandekit.support.errors import WriteError
from abandekit.support.locks import folder_lock
from abandekit.support.wording import listed

BACKUP_SUFFIX = ".bak"
# A draft ends in .tmp if it is written while the folder is locked. It ends in .part if writing it may take hours.
_LOCKED_DRAFT, _STREAMED_DRAFT = ".tmp", ".part"
_ABANDONED_SECONDS = 24 * 3600
# Seconds to wait between attempts. Windows denies access while another program, such as a virus scanner, has the file open.
_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8) if sys.platform == "win32" else ()

# The folders that this thread has already locked.
_HELD: ContextVar[frozenset[Path]] = ContextVar("held", default=frozenset())

Result = TypeVar("Result")


class Replacement(NamedTuple):
    """A planned change of one file.

    `old` is the content that the file must still have, or None if the file must not exist yet. `new` is the
    content to write, or None to delete the file.
    """

    path: Path
    old: bytes | None
    new: bytes | None


def retry_if_busy(action: Callable[[], Result]) -> Result:
    """Call `action`. On Windows, retry for a second and a half while another program has the file open."""
    for pause in _PAUSES:
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


def describe_os_error(error: OSError) -> str:
    """Return the cause of an operating-system error, in words for the user."""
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
        raise WriteError(f"cannot write {path}: {describe_os_error(error)}") from error


def changed_meanwhile(file: str | Path) -> WriteError:
    return WriteError(f"{file} has changed since it was read, so nothing was written; read it again first")


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


@contextmanager
def locked(paths: Iterable[str | Path]) -> Iterator[None]:
    """Lock these folders, or the folders of these files. Other abandekit processes wait before they save there."""
    with ExitStack() as held:
        real_paths = (Path(os.path.normcase(_real(path))) for path in paths)
        # Every process takes its locks in sorted order, which rules out a deadlock.
        for folder in sorted({path if path.is_dir() else path.parent for path in real_paths} - _HELD.get()):
            with _writing(folder):
                held.enter_context(folder_lock(folder))
            held.callback(_HELD.reset, _HELD.set(_HELD.get() | {folder}))
            # `replace_all` has drafts only while it has the lock, so a draft found now was left by a killed process.
            _remove_drafts(folder, _LOCKED_DRAFT, older_than=0)
        yield


def _remove_drafts(folder: Path, suffix: str, older_than: float) -> None:
    for draft in folder.glob(f".abandekit-*{suffix}"):
        with suppress(OSError):
            if not older_than or time.time() - draft.stat().st_mtime > older_than:
                draft.unlink()


@lru_cache(maxsize=64)
def _remove_abandoned_drafts(folder: Path) -> None:
    """Delete drafts that killed processes left more than a day ago.

    The cache makes this happen once for each folder, and not once for each page of a large site.
    """
    for suffix in (_LOCKED_DRAFT, _STREAMED_DRAFT):
        _remove_drafts(folder, suffix, older_than=_ABANDONED_SECONDS)


def _copy_access(original: Path, draft: Path) -> None:
    """Give a draft the original's group, owner and permissions, each as far as the system allows."""
    if sys.platform != "win32":
        status = original.stat()
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    with suppress(OSError):
        # This copies access control lists too. It also copies the file's times, but writing the draft resets them.
        shutil.copystat(original, draft)


@contextmanager
def _draft_for(path: Path, suffix: str, like: Path | None = None) -> Iterator[tuple[Path, IO[bytes]]]:
    """Yield the path and the open stream of a new draft for `path`. Delete the draft if it is still there afterwards.

    The draft gets the access rights of the file `like`, which by default is `path`.
    """
    check_writable(path)
    draft, original = _real(path).with_name(f".abandekit-{os.urandom(6).hex()}{suffix}"), like or path
    _remove_abandoned_drafts(draft.parent)
    try:
        with draft.open("xb") as stream:
            if original.exists():
                _copy_access(original, draft)
            yield draft, stream
    finally:
        draft.unlink(missing_ok=True)


def _close_on_disk(stream: IO[bytes]) -> None:
    """Close a file, after waiting until its content is on the disk and would survive a power cut."""
    stream.flush()
    os.fsync(stream.fileno())
    stream.close()


def _sync_folder(folder: Path) -> None:
    """Wait until renamed files would survive a power cut. Windows and some network drives do not support this."""
    with suppress(OSError), ExitStack() as cleanup:
        descriptor = os.open(folder, os.O_RDONLY)
        cleanup.callback(os.close, descriptor)
        os.fsync(descriptor)


def _put_in_place(draft: Path, path: Path) -> None:
    retry_if_busy(lambda: draft.replace(_real(path)))


def _stamp(path: Path) -> tuple[int, int, int] | None:
    """Return a value that changes whenever the file is saved, or None if the file does not exist."""
    status = path.stat() if path.exists() else None
    return status and (status.st_ino, status.st_mtime_ns, status.st_size)


@contextmanager
def replacing(path: Path, before_change: Callable[[], None] | None = None) -> Iterator[IO[bytes]]:
    """Yield a stream to write to. If the block ends without an exception, what was written replaces `path`.

    Pass `before_change` if the file may also be the input, for example to make a backup. It is called just before
    the file is replaced by different content. In that case WriteError is raised, and the file is kept, if another
    program has saved the file in the meantime.
    """
    with _writing(path):
        if path.exists() and not path.is_file():
            # A device or a pipe must be written to, not replaced.
            with path.open("wb") as stream:
                yield stream
            return
        stamp = _stamp(path)
        with _draft_for(path, _STREAMED_DRAFT) as (draft, stream):
            yield stream
            # Waiting for the disk is slow, and is worth it only where a power cut could destroy an older file.
            if stamp:
                _close_on_disk(stream)
            stream.close()
            if not (before_change and stamp):
                _put_in_place(draft, path)
                return
            with locked([path]):
                if _stamp(path) != stamp:
                    raise changed_meanwhile(path)
                if not filecmp.cmp(path, draft, shallow=False):
                    before_change()
                _put_in_place(draft, path)
                _sync_folder(draft.parent)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Delay Ctrl-C and termination signals until the block ends. In other threads there is nothing to delay."""
    names = ("SIGINT", "SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, frame: received.append(number))
        for number in numbers
        # None means that C code installed the handler. Python could not restore such a handler.
        if signal.getsignal(number) is not None
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in received:
            signal.raise_signal(number)


def _bytes_of(path: Path) -> bytes | None:
    return retry_if_busy(path.read_bytes) if path.exists() else None


def replace_all(replacements: list[Replacement]) -> None:
    """Replace all these files, or none if any of them fails. Call this inside `locked`."""
    with ExitStack() as cleanup:
        drafts = []
        for path, _, new in replacements:
            with _writing(path):
                draft, stream = cleanup.enter_context(_draft_for(path, _LOCKED_DRAFT))
                stream.write(new or b"")
                _close_on_disk(stream)
            drafts.append(draft)
        with _uninterrupted():
            _put_all_in_place(replacements, drafts)
    for folder in {draft.parent for draft in drafts}:
        _sync_folder(folder)


def _put_all_in_place(replacements: list[Replacement], drafts: list[Path]) -> None:
    try:
        for (path, old, new), draft in zip(replacements, drafts, strict=True):
            with _writing(path):
                # A program that ignores our lock, such as a text editor, may have saved the file.
                if _bytes_of(path) != old:
                    raise changed_meanwhile(path)
                if new is None:
                    retry_if_busy(path.unlink)
                    draft.unlink()
                else:
                    _put_in_place(draft, path)
    except BaseException as error:
        done = (entry for entry, draft in zip(replacements, drafts, strict=True) if not draft.exists())
        if changed := [str(entry.path) for entry in done if not _undo(entry)]:
            raise WriteError(f"{error}; but {listed(changed)} could not be changed back") from error
        raise


def _undo(replacement: Replacement) -> bool:
    """Restore a file's old content, and return whether that succeeded."""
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


def back_up(path: Path, label: str = "") -> Path:
    """Copy `a.agn` to `a.agn.bak`, or to `a.agn.2.bak` and so on, and return the backup's path.

    No earlier backup is overwritten. If an earlier backup has the same content, it is returned instead.
    `label` is put after the file's name, as `.game-3` is in `a.agn.game-3.bak`.
    """
    for number in count(1):
        backup = path.with_name(f"{path.name}{label}{f'.{number}' if number > 1 else ''}{BACKUP_SUFFIX}")
        if not os.path.lexists(backup):
            with _writing(backup), _draft_for(backup, _STREAMED_DRAFT, like=path) as (draft, stream):
                with path.open("rb") as original:
                    shutil.copyfileobj(original, stream)
                _close_on_disk(stream)
                _put_in_place(draft, backup)
            _sync_folder(backup.parent)
            break
        if backup.is_file() and not backup.is_symlink() and filecmp.cmp(path, backup, shallow=False):
            break
    return backup


def numbered_paths(path: Path) -> Iterator[Path]:
    """Yield the paths that a new file may get: `a.agn`, `a-2.agn`, `a-3.agn`, and so on."""
    stem, dot, extensions = path.name.partition(".")
    yield path
    yield from (path.with_name(f"{stem}-{number}{dot}{extensions}") for number in count(2))


def delete_with_backup(path: Path) -> Path:
    """Delete a file after making a backup, and return the backup's path."""
    backup = back_up(path)
    with _writing(path):
        retry_if_busy(path.unlink)
    return backup


def is_same_file(name: str, other: str) -> bool:
    """Return whether two paths lead to the same file. `name` may be `-`, for the file that is redirected to stdin."""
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
    """Return the extension of an open file's name, such as `svg`, or '' if it has none."""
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
