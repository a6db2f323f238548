"""What an edit in place changes: the terms that the editors of all formats share."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple, Protocol

from rapidfuzz.distance import Levenshtein

from abandekit.formats.source import Source
from abandekit.records.problem import Problem
from abandekit.records.record import Record
from abandekit.records.tags import Defaults, Pairs, standardise
from abandekit.support.errors import CannotEdit
from abandekit.support.wording import quoted

# What stands between a game's tokens, and comes and goes with them.
SEPARATORS = " \t\r\n,|"


class ForeignRecord(CannotEdit):
    """The refusal for a game in Abstract Play's form."""


class MissingCharacter(CannotEdit):
    """The refusal for new text that the file's encoding cannot hold."""


def broken_game(record: Record, fault: Problem) -> CannotEdit:
    """The refusal for a game that was not read whole."""
    where = f"cell {fault.cell}" if fault.cell else f"line {fault.line}"
    return CannotEdit(f"game {record.origin.index} must first be mended at {where}: {fault.message}")


class Change(NamedTuple):
    """A record as it was read, and what it is to be."""

    old: Record
    new: Record

    def tags(self, written: Pairs = ()) -> dict[str, str | None]:
        """The tags to write, with None for one that goes.

        A `written` value that says several things, as `+/-` does, gives way to plain tags if one of them changes.
        """
        old, new = self.old.tags, self.new.tags
        changed = {name: new.get(name) for name in old | new if old.get(name) != new.get(name)}
        for pair in written if changed else ():
            said, _ = standardise([pair], Defaults())
            if said.keys() & changed.keys():
                changed = {name: new.get(name) for name in said} | changed
        return changed

    @property
    def changes_play(self) -> bool:
        """Whether more than tags change."""
        old, new = self
        return (old.plies, old.comment, old.closing) != (new.plies, new.comment, new.closing)


class Matter(NamedTuple):
    """A stretch of an editor's `contents`, and what a message calls it."""

    text: str
    name: str


class Editor(Protocol):
    """One file in one format, opened for editing."""

    @property
    def contents(self) -> str:
        """All that the file holds: its text, or a list of its cells."""

    def others(self, games: list[Record]) -> Iterator[Matter]:
        """All of `contents` that is not these games' own tags and moves, in its order."""

    def edited(self, changes: list[Change]) -> bytes:
        """The file's new bytes. `changes` has every game of the file, changed or not."""

    def without(self, game: Record, others: list[Record]) -> bytes:
        """The file's bytes without this game. `others` are the games that stay."""


class Splice(NamedTuple):
    """One change of a text: `text` takes the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str

    def moved(self, distance: int) -> "Splice":
        return Splice(self.start + distance, self.end + distance, self.text)


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """The text after these splices. Insertions at one place keep their order, and precede a replacement there."""
    pieces, done = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[done:start], new]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def align(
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
        self.source = source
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

    def with_splices(self, splices: Iterable[Splice]) -> bytes:
        raw_splices = (
            Splice(self._raw_offset(start), self._raw_offset(end), text.replace("\n", self.line_end))
            for start, end, text in splices
        )
        try:
            return spliced(self.raw, raw_splices).encode(self.encoding)
        except UnicodeEncodeError as error:
            raise MissingCharacter(f"{self.encoding} has no {error.object[error.start]!r}") from None

    @property
    def contents(self) -> str:
        return self.raw

    def outside(self, spans: Iterable[tuple[int, int]]) -> Iterator[Matter]:
        """What stands before, between and after these spans of `text`, exactly as it is in the file."""
        done = 0
        for start, end in [*sorted(spans), (len(self.text), len(self.text))]:
            if stretch := self.raw[self._raw_offset(done) : self._raw_offset(start)].strip(SEPARATORS):
                yield Matter(stretch, quoted(stretch))
            done = max(done, end)

    def in_utf8(self) -> Source:
        """The same text in an encoding that has every character, with the mark by which Excel knows it."""
        return Source(
            self.source.name, self.raw.encode("utf-8-sig"), self.source.options._replace(encoding=None)
        )


def _exact_encoding(source: Source) -> str:
    """An encoding that keeps the byte order and leaves the byte-order mark in the text."""
    if source.encoding == "utf-16":
        return "utf-16-be" if source.data.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    return "utf-8" if source.encoding in ("ascii", "utf-8-sig") else source.encoding
