"""The regions of the page that the service draws, by the macros of templates/regions.html and forms.html."""

import base64
import re
from typing import Any

from abandekit import __version__
from abandekit.drawing.themes import THEMES
from abandekit.formats.catalog import WRITABLE
from abandekit.pages.page import fill_template, macros_of
from abandekit.records.record import MARKS
from abandekit.rules.variants import VARIANTS
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import Message

# What the forms call the keys of event.yaml, for messages that name a key.
_LABELS = {
    "from": "“Plays from round”",
    "until": "“Withdraws after round”",
    "absent": "“Absent in rounds”",
    "half-point": "“Half-point bye in rounds”",
    "from, until or absent": "“Change…” under Players",
}


def whole_page(template: str, **values: object) -> str:
    """The page before any region is filled."""
    choices = {"theme": THEMES["colour"], "marks": MARKS, "variants": VARIANTS.values(), "formats": WRITABLE}
    return fill_template(template, "abandekit.workbench", version=__version__, **choices, **values)


def region(name: str, **values: object) -> str:
    """The markup of one region."""
    macro: Any = getattr(
        macros_of("forms.html" if name.endswith("_form") else "regions.html", "abandekit.workbench"), name
    )
    return str(macro(sentence, **values)).strip()


def download(words: list[str], extension: str, content: bytes) -> dict[str, Any]:
    """A file for the browser to save, named by these words."""
    name = re.sub(r"\W+", "-", " ".join(words)).strip("-")[-120:] or "game"
    return {"name": f"{name}.{extension}", "content": base64.b64encode(content).decode()}


def sentence(text: str | Exception) -> str:
    """A message of the library for the page: as a sentence, and without a last clause that names an option."""
    if isinstance(text, AbandekitError):
        text = text.message
    if isinstance(text, Message) and text.arguments.get("key") in _LABELS:
        text = Message(text.code, **text.arguments | {"key": _LABELS[text.arguments["key"]]})
    text = str(text)
    # A move or a file's name keeps its spelling.
    return text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text
