"""Input as bytes and text, and the options that every reader shares."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

import chardet

from abandekit import limits
from abandekit.errors import ReadError
from abandekit.record import Record

# With ASCII listed, chardet does not score a plain file against the others.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252")
# chardet copies what it looks at, and twice the largest file would not fit into 2 GiB.
MOST_DETECTED = 256 * limits.MIB
STDIN = "-"
BLOCK = 128 * 1024


class Defaults(NamedTuple):
    """The game and board of records that name none."""

    game: str | None = None
    board: str | None = None


class Options(NamedTuple):
    format: str | None = None
    encoding: str | None = None
    defaults: Defaults = Defaults()


class OtherGame(NamedTuple):
    """A record of a game that is not ours, as found in a mixed download."""

    name: str


Entry = Record | OtherGame


class Batch(NamedTuple):
    """A part of a file that can be read alone, in any process. `size` is about its length in bytes."""

    read: Callable[[], Iterable[Entry]]
    size: int


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    options: Options

    @cached_property
    def encoding(self) -> str:
        encoding = (
            self.options.encoding
            or chardet.detect(self.data, max_bytes=MOST_DETECTED, include_encodings=ENCODINGS)["encoding"]
        )
        if encoding is None:
            raise ReadError("not a text file or an .xlsx workbook; if it is text, name its --encoding")
        return encoding

    def blocks(self, size: int = BLOCK) -> Iterator[str]:
        """The text in pieces, with every line end as \\n and no byte-order mark."""
        try:
            stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding)
            block = stream.read(size).removeprefix("\ufeff")
            while block:
                yield block
                block = stream.read(size)
        except UnicodeError as error:
            raise ReadError(f"not valid {self.encoding} text; name the right --encoding") from error
        except LookupError as error:
            raise ReadError(f"there is no text encoding called '{self.encoding}'") from error

    def lines(self) -> Iterator[str]:
        """Each line with its line end. No game's line may be longer than a game."""
        rest = ""
        for block in self.blocks():
            *whole, rest = (rest + block).split("\n")
            yield from (line + "\n" for line in whole)
            limits.GAME.check(len(rest))
        if rest:
            yield rest


def _drain(stream: IO[bytes]) -> bytes:
    data = io.BytesIO()
    while block := stream.read(limits.MIB):
        limits.FILE.check(data.tell() + len(block))
        data.write(block)
    return data.getvalue()


def shown_name(name: str) -> str:
    return "<stdin>" if name == STDIN else name


def load(name: str, options: Options) -> Source:
    try:
        if name == STDIN:
            return Source(shown_name(name), _drain(sys.stdin.buffer) if sys.stdin else b"", options)
        path = Path(name)
        limits.FILE.check(path.stat().st_size)
        with path.open("rb") as stream:
            return Source(name, stream.read() if path.is_file() else _drain(stream), options)
    except OSError as error:
        raise ReadError(f"cannot be read: {error.strerror}") from error
