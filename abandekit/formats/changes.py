"""What an edit in place changes: the terms that the editors of all formats share."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from abandekit.errors import WriteError
from abandekit.formats.source import Source
from abandekit.record import Record


class CannotEdit(WriteError):
    """The change cannot be made in the file as it stands, though the file could be written anew."""


class Change(NamedTuple):
    """A record as it was read, and what it is to be."""

    old: Record
    new: Record

    def tags(self) -> dict[str, str | None]:
        """The tags that differ, with None for one that goes."""
        old, new = self.old.tags, self.new.tags
        return {name: new.get(name) for name in old | new if old.get(name) != new.get(name)}

    def tags_set(self) -> dict[str, str]:
        return {name: value for name, value in self.tags().items() if value is not None}


class Manner(NamedTuple):
    """The choices that an edit leaves open. Which are right shows when the result is read again."""

    # Whether a move that is added goes behind the number that follows its place, or before it.
    behind_number: bool = False
    # Whether later moves shift from place to place when one is added or removed, as on a numbered form.
    shifts: bool = False
    # Whether the move numbers are then put right too, as after a whole row was doubled or left out.
    renumbers: bool = False
    # Whether a tag that the games of a list share is changed where it stands, or in a column of its own.
    changes_shared: bool = True


# From the one that changes least.
MANNERS = (
    Manner(),
    Manner(behind_number=True),
    Manner(shifts=True),
    Manner(shifts=True, renumbers=True),
    Manner(changes_shared=False),
)

Editor = Callable[[Source, list[Change], Manner], bytes]


class Splice(NamedTuple):
    """`text` takes the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str

    def moved(self, distance: int) -> "Splice":
        return Splice(self.start + distance, self.end + distance, self.text)


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Insertions at one place keep their order, and come before a replacement there."""
    pieces, done = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[done:start], new]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def paired(
    old: Sequence[Hashable], new: Sequence[Hashable], shifts: bool = False
) -> Iterator[tuple[int | None, int | None]]:
    """The index of each old item with that of the new one in its place, and None where there is no such."""
    if shifts or len(old) == len(new):
        blocks = [(0, len(old), 0, len(new))]
    else:
        numbers: dict[Hashable, int] = {}
        sides = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (old, new))
        blocks = [
            (op.src_start, op.src_end, op.dest_start, op.dest_end) for op in Levenshtein.opcodes(*sides)
        ]
    for old_start, old_end, new_start, new_end in blocks:
        yield from zip_longest(range(old_start, old_end), range(new_start, new_end))


class TextFile:
    """A text file as the readers see it, which can be changed without touching its encoding or line ends."""

    def __init__(self, source: Source) -> None:
        self.encoding = _exact_encoding(source)
        self.raw = source.data.decode(self.encoding)
        self.mark = 1 if self.raw.startswith("\ufeff") else 0
        self.text = re.sub(r"\r\n?", "\n", self.raw[self.mark :])
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", self.text))]
        # Where, in `text`, a line end stands for two characters.
        pairs = enumerate(re.finditer("\r\n", self.raw))
        self.long_ends = [match.start() - self.mark - earlier for earlier, match in pairs]
        first_end = re.search(r"\r\n?|\n", self.raw)
        self.line_end = first_end[0] if first_end else "\n"

    def offset(self, line: int, column: int) -> int:
        return self.line_starts[line - 1] + column - 1

    def _raw_offset(self, offset: int) -> int:
        return self.mark + offset + bisect_left(self.long_ends, offset)

    def edited(self, splices: Iterable[Splice]) -> bytes:
        raw_splices = (
            Splice(self._raw_offset(start), self._raw_offset(end), text.replace("\n", self.line_end))
            for start, end, text in splices
        )
        try:
            return spliced(self.raw, raw_splices).encode(self.encoding)
        except UnicodeEncodeError as error:
            raise CannotEdit(f"{self.encoding} has no {error.object[error.start]!r}") from None


def _exact_encoding(source: Source) -> str:
    """An encoding that keeps the byte order and leaves the byte-order mark in the text."""
    if source.encoding == "utf-16":
        return "utf-16-be" if source.data.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    return "utf-8" if source.encoding in ("ascii", "utf-8-sig") else source.encoding
