"""The tags in which a record that was read from photos keeps its open questions, its answers and its photos.

    [ScanDoubts "2=d5/d3 30=e4/e5"]              The plies in doubt, with their likeliest moves. The record has the first.
    [ScanAnswers "7=c3 score=14:13"]             What a person has confirmed.
    [ScanPhotos "round-2-table-1-3fa85f64.jpg"]  The photos, which are in the event's subfolder `photos`.
    [ScanReading "d4 (d5) e4 end Result=1-0"]    What the last scan wrote, with the moves in doubt in brackets.

These tags are a stored format, which later releases must understand.
"""

import re
from collections.abc import Iterable

from abandekit.records.record import Record

DOUBTS, ANSWERS, PHOTOS = "ScanDoubts", "ScanAnswers", "ScanPhotos"
READING = "ScanReading"
# The tags that are needed only to read a game again. They are left out of reports and of an event's site.
FOR_READING_AGAIN = (ANSWERS, PHOTOS, READING)


def has_doubts(record: Record) -> bool:
    """Return whether a person must still answer questions about the record's moves."""
    return bool(record.tags.get(DOUBTS, "").strip())


def doubts_in(record: Record) -> dict[int, list[str]]:
    """Return the plies that are in doubt, each with its likeliest moves."""
    entries = re.findall(r"([0-9]{1,4})=(\S+)", record.tags.get(DOUBTS, ""))
    return {int(ply): moves.split("/") for ply, moves in entries}


def doubts_text(doubts: Iterable[tuple[int, list[str]]]) -> str:
    """Return the value of the tag ScanDoubts."""
    return " ".join(f"{ply}={'/'.join(moves)}" for ply, moves in doubts)
