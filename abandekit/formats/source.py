"""Input as bytes and text, and what every reader shares."""

import codecs
import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

import chardet

from abandekit.records.origin import Options
from abandekit.records.record import Record
from abandekit.support import limits
from abandekit.support.errors import ReadError
from abandekit.support.files import patiently, reason_of
from abandekit.support.notes import Note

# With ASCII listed, chardet does not score a plain file against the others.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252")
# chardet copies what it looks at, and twice the largest file would not fit into 2 GiB.
MOST_DETECTED = 256 * limits.MIB
STDIN = "-"
BATCH_SIZE = 128 * 1024


class OtherGame(NamedTuple):
    """A record of a game that is not ours, as found in a mixed download."""

    name: str


class Companion(NamedTuple):
    """A file that has its place among an event's games, though it holds none: event.yaml, or a list of players."""

    event_file: "Source | None" = None
    note: str = ""


Entry = Record | OtherGame | Note | Companion


class Batch(NamedTuple):
    """A part of a file that can be read alone, in any process. `size` is about its length in bytes."""

    read: Callable[[], Iterable[Entry]]
    size: int


@dataclass(frozen=True)
class Source:
    """A file's content. The name of one inside a zip continues the zip's, as `round.zip/a.agn` does."""

    name: str
    data: bytes
    options: Options

    @cached_property
    def encoding(self) -> str:
        """Python's own name for the encoding."""
        name = (
            self.options.encoding
            or chardet.detect(self.data, max_bytes=MOST_DETECTED, include_encodings=ENCODINGS)["encoding"]
            # chardet has no answer for text that begins like a binary file, as with BM or MZ.
            or "utf-8"
        )
        try:
            return codecs.lookup(name).name
        except (LookupError, ValueError) as error:
            raise _no_such_encoding(name) from error

    def encoding_note(self) -> Note | None:
        """One stray byte makes a UTF-8 file pass for Windows-1252, and garbles every other accent in it."""
        if self.options.encoding or self.encoding != "cp1252":
            return None
        line = self._first_bad_line("utf-8")
        return Note(
            f"{self.name} was read as Windows-1252, because line {line} is not UTF-8",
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
        """The text in pieces, with every line end as \\n and no byte-order mark."""
        try:
            stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding)
            block = stream.read(size).removeprefix("\ufeff")
            while block:
                yield block
                block = stream.read(size)
        except UnicodeError as error:
            cause = f"line {self._first_bad_line(self.encoding)} is not valid {self.encoding}"
            if self.options.encoding:
                raise ReadError(cause, "name the right encoding with {encoding}") from error
            raise ReadError(
                f"not a text file or a workbook: {cause}", "if it is text, name its encoding with {encoding}"
            ) from error
        except LookupError as error:
            raise _no_such_encoding(self.encoding) from error

    def text(self) -> str:
        return "".join(self.blocks())

    def lines(self) -> Iterator[str]:
        """Each line with its line end. No game's line may be longer than a game."""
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


def drain(stream: Readable, already: int = 0) -> bytes:
    """All of a stream, text as UTF-8, unless it passes the limit together with the bytes read `already`."""
    data = io.BytesIO()
    while block := stream.read(limits.MIB):
        limits.FILE.check(already + data.tell() + len(block))
        data.write(block.encode(errors="replace") if isinstance(block, str) else block)
    return data.getvalue()


def shown_name(name: str) -> str:
    return "<stdin>" if name == STDIN else name


def load(name: str, options: Options) -> Source:
    try:
        if name == STDIN:
            return Source(shown_name(name), drain(sys.stdin.buffer) if sys.stdin else b"", options)
        path = Path(name)
        limits.FILE.check(path.stat().st_size)
        with patiently(lambda: path.open("rb")) as stream:
            return Source(name, stream.read() if path.is_file() else drain(stream), options)
    except OSError as error:
        raise ReadError(f"cannot be read: {reason_of(error)}") from error
