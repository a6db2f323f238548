"""Notes: things that the user should know although nothing went wrong, such as the name of a backup file.

Library code calls `note`, and does not need to know who is listening. By default a note goes to the logger
`abandekit`. A command prints the notes instead, and a function that returns its notes collects them:

    with collected_notes() as notes:
        save_edits(records)
"""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Note(NamedTuple):
    """A statement for the user, with optional advice on what to do about it.

    The advice names the library's arguments in braces, such as `name the right one with {encoding}`. Each front
    end spells those names in its own way: a command shows `--encoding`, and the workbench leaves the advice out.
    Never put a user's text into the advice.
    """

    text: str
    advice: str = ""

    def spelled(self, argument_name: Callable[[str], str]) -> str:
        """Return the text and the advice, in which `argument_name` has spelled each argument."""
        advice = re.sub(r"\{(\w+)\}", lambda match: argument_name(match[1]), self.advice)
        return f"{self.text}; {advice}" if advice else str(self.text)

    def __str__(self) -> str:
        return self.spelled("`{}`".format)


def _log(note: Note) -> None:
    logging.getLogger("abandekit").warning("%s", note)


_receiver: ContextVar[Callable[[Note], None]] = ContextVar("receiver", default=_log)


def note(text: str, advice: str = "") -> None:
    """Send a note to the current receiver."""
    _receiver.get()(Note(text, advice))


@contextmanager
def sending_notes_to(receiver: Callable[[Note], None]) -> Iterator[None]:
    """Call `receiver` with each note that is made inside the block."""
    token = _receiver.set(receiver)
    try:
        yield
    finally:
        _receiver.reset(token)


@contextmanager
def collected_notes() -> Iterator[list[Note]]:
    """Yield a list that receives the notes that are made inside the block."""
    notes: list[Note] = []
    with sending_notes_to(notes.append):
        yield notes
