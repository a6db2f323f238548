"""Exit statuses, and writing data to stdout and remarks to stderr."""

import json
import sys
from collections.abc import Iterable
from typing import Any, Protocol

from abandekit.terminal_text import inert

FINE, INVALID, FAILED = 0, 1, 2


def say(lines: str | Iterable[str]) -> None:
    for line in [lines] if isinstance(lines, str) else lines:
        print(inert(line))


class Tabular(Protocol):
    def as_dict(self) -> dict[str, Any]: ...

    def as_csv(self) -> str: ...


def say_as(format: str, table: Tabular) -> None:
    """As `json`, `csv` or `text`, and before any remark that follows."""
    if format == "json":
        print(json.dumps(table.as_dict(), indent=1))
    elif format == "csv":
        sys.stdout.buffer.write(table.as_csv().encode(errors="replace"))
    else:
        say(str(table).split("\n"))
    sys.stdout.flush()


def remark(lines: str | Iterable[str]) -> None:
    for line in [lines] if isinstance(lines, str) else lines:
        print(inert(line), file=sys.stderr)


def note(texts: str | Iterable[str]) -> None:
    remark(f"note: {text}" for text in ([texts] if isinstance(texts, str) else texts))


def complain(message: str) -> None:
    remark(f"error: {message}")
