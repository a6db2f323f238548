"""What a command shows: its exit status, data on stdout, and remarks and progress on stderr."""

import errno
import io
import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Protocol

from abandekit.support.terminal import inert
from abandekit.support.wording import shown

FINE, INVALID, FAILED = 0, 1, 2
QUIET_SECONDS = 1
# The options that are not called as the library's arguments are.
_OPTIONS = {"format": "--to", "target": "-o", "marks": "--mark", "arrows": "--arrow"}


def prepare_streams() -> None:
    """Make any text printable, and redirected output the same bytes on Windows as elsewhere."""
    # A program started with stdout closed has None there.
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = "utf-8" if sys.platform == "win32" else stream.encoding
            stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")


def is_closed_pipe(error: OSError) -> bool:
    """Whether stdout's reader has gone. Windows reports that as an invalid argument."""
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)


def stdout_is_for_excel() -> bool:
    """Whether a table on stdout needs a byte-order mark. Elsewhere it goes to programs that trip over one."""
    return sys.platform == "win32" and not sys.stdout.isatty()


def say(lines: str | Iterable[str]) -> None:
    for line in [lines] if isinstance(lines, str) else lines:
        print(inert(line))


class Tabular(Protocol):
    def as_dict(self) -> dict[str, Any]: ...

    def as_csv(self) -> str: ...


def say_as(format: str, table: Tabular) -> None:
    """Print a table as `json`, `csv` or `text`, before any remark that follows."""
    if format == "json":
        print(json.dumps(table.as_dict(), indent=1))
    elif format == "csv":
        text = table.as_csv()
        encoding = "utf-8-sig" if stdout_is_for_excel() and not text.isascii() else "utf-8"
        sys.stdout.buffer.write(text.encode(encoding, errors="replace"))
    else:
        say(str(table).split("\n"))
    sys.stdout.flush()


def remark(lines: str | Iterable[str]) -> None:
    for line in [lines] if isinstance(lines, str) else lines:
        print(inert(line), file=sys.stderr)


def worded(message: str | Exception) -> str:
    """A message of the library, with a command's options in place of the library's arguments."""
    return shown(message, lambda argument: _OPTIONS.get(argument) or f"--{argument.replace('_', '-')}")


def note(texts: str | Iterable[str]) -> None:
    remark(f"note: {worded(text)}" for text in ([texts] if isinstance(texts, str) else texts))


def warn(warnings: Iterable[str]) -> None:
    remark(f"warning: {worded(warning)}" for warning in warnings)


def complain(message: str | Exception) -> None:
    remark(f"error: {worded(message)}")


class Progress:
    def __init__(self, bar: Any = None) -> None:
        self.bar = bar

    def advance(self, amount: int = 1) -> None:
        if self.bar is not None:
            self.bar.update(min(amount, self.bar.total - self.bar.n) if self.bar.total else amount)

    def report(self, done: int, total: int) -> None:
        if self.bar is not None:
            self.bar.total = total
            self.bar.update(done - self.bar.n)

    def describe(self, text: str) -> None:
        if self.bar is not None:
            self.bar.set_description_str(text, refresh=False)
            self.bar.update(0)

    def make_way(self) -> None:
        """Wipe the bar before a line is printed. It returns with the next advance."""
        if self.bar is not None and self.bar.format_dict["elapsed"] >= QUIET_SECONDS:
            self.bar.clear()


@contextmanager
def progress(total: int | None, unit: str, long: bool = True, **layout: Any) -> Iterator[Progress]:
    """A progress bar, on a terminal. `long` is false for work that cannot take long, and then needs none."""
    if not (long and sys.stderr.isatty()):
        yield Progress()
        return
    from tqdm import tqdm

    # Its monitor is a thread, and threads do not mix with forked workers.
    tqdm.monitor_interval = 0
    with tqdm(
        total=total, unit=unit, unit_scale=unit == "B", delay=QUIET_SECONDS, leave=False, **layout
    ) as bar:
        yield Progress(bar)


def status_line() -> AbstractContextManager[Progress]:
    """A line that shows the time taken and what `describe` says, in place of a bar."""
    return progress(None, "", bar_format="{desc} [{elapsed}]", miniters=0)


class _Notes(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.texts.append(record.getMessage())


@contextmanager
def logged_as_notes() -> Iterator[None]:
    """Print what the library logs as notes: each once, at the end, as many files may give the same."""
    notes, logger = _Notes(), logging.getLogger("abandekit")
    logger.addHandler(notes)
    try:
        yield
    finally:
        logger.removeHandler(notes)
    note(dict.fromkeys(notes.texts))
