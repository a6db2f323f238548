"""A record with long comments, and a check that a printed text contains all its moves and comments."""

import re
import unicodedata

import abandekit
from abandekit.records.record import all_plies
from tests.support import DATA

LONG_NOTES = DATA / "cases" / "long-notes.agn"


def _letters(text):
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", text))


def missing_from(text):
    """Return the moves and paragraphs of LONG_NOTES that are missing from the text, or are in the wrong order."""
    record, rest = next(abandekit.read(LONG_NOTES)), _letters(text)
    written = [record.comment]
    for ply in all_plies(record.plies):
        written += [ply.move.text + ply.mark, ply.comment]
    openings = [line.comment for ply in all_plies(record.plies) for line in ply.variations]
    missing = [opening for opening in openings if _letters(opening) not in rest]
    for part in (part for words in written for part in re.sub(r"\[.*?\]", "", words).split("\n\n")):
        if (at := rest.find(_letters(part))) < 0:
            missing.append(part)
        else:
            rest = rest[at + len(_letters(part)) :]
    return missing
