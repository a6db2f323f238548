"""Exit statuses, and writing data to stdout and remarks to stderr."""

import sys
from collections.abc import Iterable

from abandekit.terminal_text import inert

FINE, INVALID, FAILED = 0, 1, 2


def say(lines: str | Iterable[str]) -> None:
    for line in [lines] if isinstance(lines, str) else lines:
        print(inert(line))


def remark(lines: str | Iterable[str]) -> None:
    for line in [lines] if isinstance(lines, str) else lines:
        print(inert(line), file=sys.stderr)


def note(texts: str | Iterable[str]) -> None:
    remark(f"note: {text}" for text in ([texts] if isinstance(texts, str) else texts))


def complain(message: str) -> None:
    remark(f"error: {message}")
