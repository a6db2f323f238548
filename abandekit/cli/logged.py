"""Showing what the library logs."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from abandekit.cli.output import note


class _Notes(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.texts.append(record.getMessage())


@contextmanager
def logged_as_notes() -> Iterator[None]:
    """Each is printed once, at the end, as many files may give the same."""
    notes, logger = _Notes(), logging.getLogger("abandekit")
    logger.addHandler(notes)
    try:
        yield
    finally:
        logger.removeHandler(notes)
    note(dict.fromkeys(notes.texts))
