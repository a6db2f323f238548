"""A file's bytes and text, and the types that the readers of all formats share.

A reader takes a `Source` and yields `Batch`es. Reading a batch gives `ReadItem`s, most of which are records.
"""

import codecs
import io
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

from abandekit.records.origin import ReadOptions
from abandekit.records.record import Record
from abandekit.support import limits
from abandekit.support.errors import ReadError
from abandekit.support.files import describe_os_error, retry_if_busy
from abandekit.support.notes import Note

STDIN = "-"
BATCH_SIZE = 128 * 1024
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class OtherGame(NamedTuple):
    """Stands for a record of another board game, as a download from Abstract Play may contain."""

    name: str


class SupportingFile(NamedTuple):
    """Stands for a file that belongs in an event's folder but has no games: event.yaml, or an entry list."""

    event_file: "Source | None" = None
    note: str = ""


class UnwantedGames(NamedTuple):
    """Stands for games that were read without problems, and whose records were not built because of their tags."""

    games: int = 1


NoRecord = OtherGame | Note | SupportingFile | UnwantedGames
ReadItem = Record | NoRecord
# Returns whether the caller has any use for a game with these tags.
TagFilter = Callable[[dict[str, str]], bool]


class Batch(NamedTuple):
    """A part of a file that can be read by itself, in any process. `size` is its approximate length in bytes.

    If `takes_filter` is true, `read` may be called with a TagFilter, and then yields UnwantedGames for most of the games
    that the filter rejects.
    """

    read: Callable[..., Iterable[ReadItem]]
    size: int
    takes_filter: bool = False


@dataclass(frozen=True)
class Source:
    """The content of one file. A file inside a zip has a name such as `round.zip/a.agn`."""

    name: str
    data: bytes
    options: ReadOptions

    @cached_property
    def encoding(self) -> str:
        """Python's name for the encoding that the user gave, or else for the encoding that the bytes are valid in."""
        name = self.options.encoding or self._detect_encoding()
        try:
            return codecs.lookup(name).name
        except (LookupError, ValueError) as error:
            raise _no_such_encoding(name) from error

    def _detect_encoding(self) -> str:
        if self.data.isascii():
            return "utf-8"
        # Imported here, because most files are ASCII and the library takes long to load.
        import charset_normalizer

        has_mark = self.data.startswith(_BYTE_ORDER_MARKS)
        # Move lists look like no language, so the library's scoring of languages is switched off by sampling
        # a single byte. It then chooses the first encoding in which all the bytes are valid.
        match = charset_normalizer.from_bytes(
            self.data,
            cp_isolation=["utf_8", "utf_16" if has_mark else "cp1252"],
            steps=1,
            chunk_size=1,
            threshold=math.inf,
            preemptive_behaviour=False,
        ).best()
        if match is None:
            raise ReadError(
                f"not a text file or a workbook: line {self._first_bad_line('utf-8')} is not valid UTF-8",
                "if the file is text, name its encoding with {encoding}",
            )
        return match.encoding

    def encoding_note(self) -> Note | None:
        """Return a note if the detected encoding is doubtful.

        A file that is taken for Windows-1252 may really be UTF-8 with one damaged byte. All its other
        accented letters would then be garbled.
        """
        if self.options.encoding:
            return None
        if self.encoding != "utf-16" and b"\0" in self.data[:2]:
            advice = "if it is UTF-16 without a byte-order mark, set {encoding} to utf-16-le or utf-16-be"
            return Note(f"{self.name} does not begin like text", advice)
        if self.encoding != "cp1252":
            return None
        return Note(
            f"{self.name} was read as Windows-1252, because line {self._first_bad_line('utf-8')} is not UTF-8",
            "if names look wrong, correct that line, or name the right encoding with {encoding}",
        )

    def _first_bad_line(self, encoding: str) -> int:
        try:
            self.data.decode(encoding)
        except UnicodeDecodeError as error:
            before = self.data[: error.start].decode(encoding, errors="replace")
            return 1 + sum(1 for _ in re.finditer(r"\r\n?|\n", before))
        except UnicodeError:
            pass
        return 1

    def blocks(self, size: int = BATCH_SIZE) -> Iterator[str]:
        """Yield the text in blocks of `size` characters, with \\n for every line end and without a byte-order mark."""
        try:
            stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding)
            block = stream.read(size).removeprefix("\ufeff")
            while block:
                yield block
                block = stream.read(size)
        except UnicodeError as error:
            raise ReadError(
                f"line {self._first_bad_line(self.encoding)} is not valid {self.encoding}",
                "name the right encoding with {encoding}",
            ) from error
        except LookupError as error:
            raise _no_such_encoding(self.encoding) from error

    def text(self) -> str:
        return "".join(self.blocks())

    def lines(self) -> Iterator[str]:
        """Yield each line with its line end. Raise ReadError for a line that exceeds the size limit of a game."""
        rest = ""
        for block in self.blocks():
            *whole, rest = (rest + block).split("\n")
            yield from (line + "\n" for line in whole)
            limits.GAME.check(len(rest))
        if rest:
            yield rest


def _no_such_encoding(name: str) -> ReadError:
    return ReadError(f"there is no text encoding called '{name}'")


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | str: ...


def read_stream(stream: Readable, already: int = 0) -> bytes:
    """Return all the bytes of a stream. Text is encoded as UTF-8.

    Raise ReadError as soon as these bytes and the `already` bytes that were read before exceed the limit of a file.
    """
    data = io.BytesIO()
    while block := stream.read(limits.MIB):
        limits.FILE.check(already + data.tell() + len(block))
        data.write(block.encode(errors="replace") if isinstance(block, str) else block)
    return data.getvalue()


def shown_name(name: str) -> str:
    """Return a file's name as messages show it: `<stdin>` for `-`."""
    return "<stdin>" if name == STDIN else name


def load(name: str, options: ReadOptions) -> Source:
    """Read a whole file, or stdin for `-`. Raise ReadError if it cannot be read or is too large."""
    try:
        if name == STDIN:
            return Source(shown_name(name), read_stream(sys.stdin.buffer) if sys.stdin else b"", options)
        path = Path(name)
        limits.FILE.check(path.stat().st_size)
        with retry_if_busy(lambda: path.open("rb")) as stream:
            return Source(name, stream.read() if path.is_file() else read_stream(stream), options)
    except OSError as error:
        raise ReadError(f"cannot be read: {describe_os_error(error)}") from error
