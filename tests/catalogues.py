"""Collect the phrases into abandekit/locale/abandekit.pot, and add new ones to each language: python -m tests.catalogues"""

import io
import re

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from tests.support import ROOT

LOCALE = ROOT / "abandekit" / "locale"
TEMPLATE = LOCALE / "abandekit.pot"
WITH_CONTEXT = ((1, "c"), 2)
KEYWORDS = dict.fromkeys(["Phrase", "marked", "_"]) | dict.fromkeys(["plural", "ngettext"], (1, 2))
KEYWORDS |= dict.fromkeys(["in_context", "pgettext"], WITH_CONTEXT)
SOURCES = [("**.py", "python"), ("pages/templates/*.html", "jinja2")]


def phrases():
    """Every phrase in the source, with the files that use it."""
    catalog = Catalog(project="abandekit")
    for file, _, code, _, context in extract_from_dir(
        ROOT / "abandekit", SOURCES, {"**": {"silent": "false"}}, KEYWORDS
    ):
        catalog.add(code, locations=[(file, None)], context=context)
    return catalog


def read(path):
    with path.open("rb") as stream:
        return read_po(stream)


def write(path, catalog):
    """Write a catalogue that `msgfmt -c` accepts without a warning."""
    for message in catalog:
        # msgfmt would insist on the English format after a name, but a translation may choose its format.
        if re.search(r"\{\w+:", str([message.id, message.string])):
            message.flags.discard("python-brace-format")
    stream = io.BytesIO()
    write_po(stream, catalog, width=110, ignore_obsolete=True, no_location=path != TEMPLATE)
    unused = rb'(?m)^"(?:Report-Msgid|POT-Creation|Generated-By).*\n'
    path.write_bytes(re.sub(unused, b"", stream.getvalue()).replace(b" VERSION", b""))


def main():
    template = phrases()
    template.header_comment = "# The phrases of abandekit. CONTRIBUTING.md says how to translate them."
    write(TEMPLATE, template)
    for path in LOCALE.glob("*.po"):
        catalog = read(path)
        catalog.update(template, no_fuzzy_matching=True)
        write(path, catalog)


if __name__ == "__main__":
    main()
