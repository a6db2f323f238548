"""The regions of the page that the service draws, by the macros of templates/regions.html."""

from typing import Any

from abandekit.pages.page import macros_of
from abandekit.support.wording import Message


def region(name: str, **values: object) -> str:
    """The markup of one region."""
    macro: Any = getattr(macros_of("regions.html", "abandekit.workbench"), name)
    return str(macro(sentence, **values)).strip()


def sentence(text: str | Exception) -> str:
    """A message of the library for the page: as a sentence, and without a last clause that names an option."""
    if isinstance(text, Exception) and len(text.args) == 1:
        text = text.args[0]
    if isinstance(text, Message) and "{@" in text.code:
        text = Message(text.code.rpartition(";")[0] or text.code, **text.arguments)
    text = str(text)
    # A move or a file's name keeps its spelling.
    return text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text
