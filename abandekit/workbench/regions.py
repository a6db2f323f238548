"""Producing HTML for the page.

A region is a part of the page that the service renders, such as the move list or the standings. Each region is
a macro in one of the `_TEMPLATES`, and so is each form. A macro's first argument is the function `sentence`.
"""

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

_TEMPLATES = ("game_regions.html", "folder_regions.html", "forms.html")


def whole_page(template: str, **values: object) -> str:
    """Return the HTML of the whole page, with all its regions still empty."""
    choices = {"theme": THEMES["colour"], "marks": MARKS, "variants": VARIANTS.values(), "formats": WRITABLE}
    return fill_template(template, "abandekit.workbench", version=__version__, **choices, **values)


def region(name: str, **values: object) -> str:
    """Return the HTML of the region or form with this name."""
    modules = (macros_of(template, "abandekit.workbench") for template in _TEMPLATES)
    macro = next(getattr(module, name) for module in modules if hasattr(module, name))
    return str(macro(sentence, **values)).strip()


def download(words: list[str], extension: str, content: bytes) -> dict[str, Any]:
    """Return a file for the browser to save. The words `["Club A", "round 3"]` give `Club-A-round-3.agn`."""
    name = re.sub(r"\W+", "-", " ".join(words)).strip("-")[-120:] or "game"
    return {"name": f"{name}.{extension}", "content": base64.b64encode(content).decode()}


def sentence(text: str | Exception) -> str:
    """Return a message of the library with a capital first letter, for showing on the page.

    An error's advice is left out, because advice names options that the page does not have.
    """
    text = str(text.message if isinstance(text, AbandekitError) else text)
    # A message that begins with a move or a file name, such as d4 or a.agn, must keep its spelling.
    return text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text
