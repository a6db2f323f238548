"""Exit statuses, and writing data to stdout and remarks to stderr."""

import sys
import unicodedata
from collections.abc import Iterable

from abandekit.drawing.terminal import inert

FINE, INVALID, FAILED = 0, 1, 2


def say(lines: str | Iterable[str]) -> None:
    for line in [lines] if isinstance(lines, str) else lines:
        print(inert(line))


def remark(lines: str | Iterable[str]) -> None:
    for line in [lines] if isinstance(lines, str) else lines:
        print(inert(line), file=sys.stderr)


def note(text: str) -> None:
    remark(f"note: {text}")


def complain(message: str) -> None:
    remark(f"error: {message}")


def columns(text: str) -> int:
    """How wide the text is on a terminal."""
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
