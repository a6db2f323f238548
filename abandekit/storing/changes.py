"""The types and helpers that the in-place editors of all formats share.

An editor is given a `RecordChange` for each game, and returns the file's new bytes. An editor of text describes its
edit as a list of `Splice`s, each of which replaces one range of characters. An editor also lists the file's
`OtherContent`, which is everything that the edit must leave alone.
"""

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

# The characters between a game's tokens. An edit may add or remove them, so they do not count as other content.
SEPARATORS = " \t\r\n,|"


class AbstractPlayGame(CannotEdit):
    """The game is in Abstract Play's JSON format, which cannot be edited in place."""


class MissingCharacter(CannotEdit):
    """The new text has a character that the file's encoding cannot represent."""


def unreadable_game(record: Record, problem: Problem) -> CannotEdit:
    """Return the error for a game that cannot be edited because `problem` kept it from being read completely."""
    where = f"cell {problem.cell}" if problem.cell else f"line {problem.line}"
    return CannotEdit(f"game {record.origin.index} must first be corrected at {where}: {problem.message}")


class RecordChange(NamedTuple):
    """A record as it was read from its file, and the edited record that is to replace it."""

    old: Record
    new: Record

    def changed_tags(self, written: Pairs = ()) -> dict[str, str | None]:
        """Return the new value of each tag that must be written. The value is None if the tag must be removed.

        `written` has the names and values of the tags as the file spells them. One written value can stand for
        several tags: the Result `+/-` means Result `1-0` and Termination `forfeit`. If any of those tags changes,
        all of them are returned, so that each is written as an ordinary tag.
        """
        old, new = self.old.tags, self.new.tags
        changed = {name: new.get(name) for name in old | new if old.get(name) != new.get(name)}
        for pair in written if changed else ():
            implied, _ = standardise([pair], Defaults())
            if implied.keys() & changed.keys():
                changed = {name: new.get(name) for name in implied} | changed
        return changed


class OtherContent(NamedTuple):
    """A piece of a file that an edit must not change, such as a greeting, a YAML comment or another game.

    `text` is the piece as it appears in the editor's `contents`. `name` describes the piece in an error message.
    """

    text: str
    name: str


class Editor(Protocol):
    """One file in one format, opened for editing. An editor returns new bytes, and never writes to the disk."""

    @property
    def contents(self) -> str:
        """Everything in the file as one string: the file's text, or a listing of its cells."""

    def other_content(self, games: list[Record]) -> Iterator[OtherContent]:
        """Yield, in order, each piece of `contents` that is not part of the tags or moves of these games."""

    def with_changes(self, changes: list[RecordChange]) -> bytes:
        """Return the edited file. `changes` has an entry for every game of the file, even for an unchanged game."""

    def without_game(self, game: Record, remaining: list[Record]) -> bytes:
        """Return the file without `game`. `remaining` are the file's other games."""

    def with_game(self, game: Record, games: list[Record], position: int) -> bytes:
        """Return the file with a game from an earlier version of the file. `games` are the file's present games.

        The game should come after the first `position` of them.
        """


class Splice(NamedTuple):
    """One change to a text: replace the characters from offset `start` up to offset `end` by `text`.

    `Splice(3, 5, "c4")` turns `d4 d5` into `d4 c4`. A splice with `start == end` inserts, and a splice with an
    empty `text` deletes.
    """

    start: int
    end: int
    text: str

    def shifted(self, distance: int) -> "Splice":
        return Splice(self.start + distance, self.end + distance, self.text)


def apply_splices(text: str, splices: Iterable[Splice]) -> str:
    """Return the text with all the splices applied. Every offset refers to the original text.

    Several insertions at one offset keep their order, and come before a replacement that starts at that offset.
    """
    pieces, done = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[done:start], new]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def align(
    old: Sequence[Hashable], new: Sequence[Hashable], by_position: bool = False
) -> Iterator[tuple[int | None, int | None]]:
    """Compare two sequences as a diff does, and yield pairs of an old index and the corresponding new index.

    The old index is None for an added item, and the new index is None for a removed item. For example, aligning
    `abc` with `ac` yields (0, 0), (1, None) and (2, 1).

    If `by_position` is true, or if the lengths are equal, the items are simply paired in order. The same example
    then yields (0, 0), (1, 1) and (2, None).
    """
    if by_position or len(old) == len(new):
        yield from zip_longest(range(len(old)), range(len(new)))
        return
    # rapidfuzz compares items by their hashes, which can collide, so each distinct item gets a number.
    numbers: dict[Hashable, int] = {}
    sides = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (old, new))
    for block in Levenshtein.opcodes(*sides):
        yield from zip_longest(range(block.src_start, block.src_end), range(block.dest_start, block.dest_end))


class TextFile:
    """A text file that can be edited without changing its encoding, its byte-order mark or its line ends.

    `text` is what the readers see: it has no byte-order mark, and every line end is a line feed. `contents` is
    the exact text of the file. Callers give offsets in `text`, and this class converts them to offsets in `contents`.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.encoding = _encoding_for_editing(source)
        self.contents = source.data.decode(self.encoding)
        self.bom_length = 1 if self.contents.startswith("\ufeff") else 0
        self.text = re.sub(r"\r\n?", "\n", self.contents[self.bom_length :])
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", self.text))]
        # The offsets in `text` of the line ends that are CR LF in the file. One file can mix several kinds.
        crlfs = enumerate(re.finditer("\r\n", self.contents))
        self.crlf_offsets = [match.start() - self.bom_length - earlier for earlier, match in crlfs]

    def offset(self, line: int, column: int) -> int:
        """Return the offset in `text` of a line and a column, both counted from 1."""
        return self.line_starts[line - 1] + column - 1

    def _offset_in_contents(self, offset: int) -> int:
        return self.bom_length + offset + bisect_left(self.crlf_offsets, offset)

    def with_splices(self, splices: Iterable[Splice]) -> bytes:
        """Return the file's bytes with the splices applied. New lines end in the same way as the file's first line.

        Raises MissingCharacter if the file's encoding cannot represent the new text.
        """
        first_end = re.search(r"\r\n?|\n", self.contents)
        line_end = first_end[0] if first_end else "\n"
        exact_splices = (
            Splice(
                self._offset_in_contents(start), self._offset_in_contents(end), text.replace("\n", line_end)
            )
            for start, end, text in splices
        )
        try:
            return apply_splices(self.contents, exact_splices).encode(self.encoding)
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            raise MissingCharacter(f"the encoding {self.encoding} has no character {character!r}") from None

    def content_outside(self, spans: Iterable[tuple[int, int]]) -> Iterator[OtherContent]:
        """Yield the text before, between and after these spans of `text`, exactly as it is written in the file."""
        done = 0
        for start, end in [*sorted(spans), (len(self.text), len(self.text))]:
            between = self.contents[self._offset_in_contents(done) : self._offset_in_contents(start)]
            if between := between.strip(SEPARATORS):
                yield OtherContent(between, quoted(between))
            done = max(done, end)

    def in_utf8(self) -> Source:
        """Return the file converted to UTF-8, with the byte-order mark that Excel needs to recognise UTF-8."""
        options = self.source.options._replace(encoding=None)
        return Source(self.source.name, self.contents.encode("utf-8-sig"), options)


def _encoding_for_editing(source: Source) -> str:
    """Return a codec that gives back the file's exact bytes when the text is decoded and then encoded again.

    The codecs `utf-16` and `utf-8-sig` always write a byte-order mark, and `utf-16` writes in the machine's byte
    order. The codecs returned here treat the mark as an ordinary character. An ASCII file is treated as UTF-8, so
    that an edit can add any character to it.
    """
    if source.encoding == "utf-16":
        return "utf-16-be" if source.data.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    return "utf-8" if source.encoding in ("ascii", "utf-8-sig") else source.encoding
