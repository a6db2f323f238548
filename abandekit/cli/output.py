"""How a command talks to its user: results on stdout, and notes, errors and progress on stderr."""

import errno
import io
import json
import math
import os
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self

from abandekit.support.errors import AbandekitError
from abandekit.support.notes import Note
from abandekit.support.terminal import terminal_safe

if TYPE_CHECKING:
    from rich.progress import Progress

# The exit statuses: all is well; a record is invalid; the command could not do its job.
FINE, INVALID, FAILED = 0, 1, 2
_SECONDS_BEFORE_A_BAR = 1
_SECONDS_BETWEEN_REDRAWS = 0.1
# Options whose names differ from the names of the library's arguments.
_OPTIONS = {"format": "--to", "target": "-o", "marks": "--mark", "arrows": "--arrow"}


def prepare_streams() -> None:
    """Make every character printable, and make redirected output the same on Windows as on other systems."""
    # If a program is started with stdout closed, Python sets sys.stdout to None.
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = "utf-8" if sys.platform == "win32" else stream.encoding
            stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")


def is_closed_pipe(error: OSError) -> bool:
    """Return whether the program that reads our output has quit. Windows reports this as an invalid argument."""
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)


def stdout_is_for_excel() -> bool:
    """Return whether CSV on stdout should start with the byte-order mark by which Excel recognises UTF-8.

    On Windows, redirected CSV is usually opened in Excel. Elsewhere it goes to programs that the mark would confuse.
    """
    return sys.platform == "win32" and not sys.stdout.isatty()


def say(lines: str | Iterable[str]) -> None:
    """Print one line or several lines on stdout."""
    for line in [lines] if isinstance(lines, str) else lines:
        print(terminal_safe(line))


def remark(lines: str | Iterable[str]) -> None:
    """Print one line or several lines on stderr."""
    for line in [lines] if isinstance(lines, str) else lines:
        print(terminal_safe(line), file=sys.stderr)


class Tabular(Protocol):
    """A result that can be printed as JSON, as CSV, or with `str` as text."""

    def as_dict(self) -> dict[str, Any]: ...

    def as_csv(self) -> str: ...


def say_as(format: str, table: Tabular) -> None:
    """Print a table as `json`, `csv` or `text`. The table is flushed, so that it appears before later notes."""
    if format == "json":
        print(json.dumps(table.as_dict(), indent=1))
    elif format == "csv":
        text = table.as_csv()
        encoding = "utf-8-sig" if stdout_is_for_excel() and not text.isascii() else "utf-8"
        sys.stdout.buffer.write(text.encode(encoding, errors="replace"))
    else:
        say(str(table).split("\n"))
    sys.stdout.flush()


def with_options(note: Note) -> str:
    """Return a note's text and advice, with a command's options in place of the library's arguments."""
    return note.spelled(lambda argument: _OPTIONS.get(argument) or f"--{argument.replace('_', '-')}")


class NotePrinter:
    """Prints each note of the library. A note that comes again, as it may for each of many files, is printed once."""

    def __init__(self) -> None:
        self.printed: set[Note] = set()

    def __call__(self, note: Note) -> None:
        if note not in self.printed:
            self.printed.add(note)
            remark(f"note: {with_options(note)}")


def warn(warnings: Iterable[str]) -> None:
    remark(f"warning: {warning}" for warning in warnings)


def complain(error: str | AbandekitError) -> None:
    remark(f"error: {error if isinstance(error, str) else with_options(error.as_note())}")


class ProgressBar:
    """A progress bar on stderr. It appears only on a terminal, and only when the work takes more than a second."""

    def __init__(self, label: str) -> None:
        self.label = label
        self._next_redraw = time.monotonic() + _SECONDS_BEFORE_A_BAR if sys.stderr.isatty() else math.inf
        self._bar: Progress | None = None

    def update(self, done: int, total: int | None) -> None:
        """Show that `done` of `total` steps are finished. `total` is None if it is not known."""
        if time.monotonic() >= self._next_redraw:
            self._next_redraw = time.monotonic() + _SECONDS_BETWEEN_REDRAWS
            bar = self._bar = self._bar or _start_bar()
            bar.update(bar.task_ids[0], completed=done, total=total, description=self.label, refresh=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar:
            self._bar.stop()


def _start_bar() -> "Progress":
    # Importing rich takes longer than most commands do.
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    # While the bar is shown, rich prints our lines above it, and must not interpret or wrap them.
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    # Automatic refreshing would start a thread, and a process with threads cannot safely fork workers.
    columns = *Progress.get_default_columns()[:3], TimeElapsedColumn()
    bar = Progress(
        *columns, console=console, transient=True, auto_refresh=False, redirect_stdout=sys.stdout.isatty()
    )
    bar.add_task("", total=None)
    bar.start()
    return bar
