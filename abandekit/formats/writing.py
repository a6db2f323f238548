"""From records to text and files."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from abandekit import limits
from abandekit.errors import WriteError
from abandekit.files import replacing
from abandekit.formats.catalog import WRITABLE, by_extension, named
from abandekit.record import Record

Records = Record | Iterable[Record]


def _whole(records: Records) -> Iterator[Record]:
    """An unreadable move is kept as written. Any other fault in reading has lost something."""
    for record in [records] if isinstance(records, Record) else records:
        for problem in record.reading_errors:
            if problem.move is None:
                raise WriteError(f"game {record.origin.index} was not read whole: {problem.message}")
        yield record


def output_format(path: str | os.PathLike[str], format: str | None) -> str:
    format = format or by_extension(os.fspath(path))
    if format is None:
        raise WriteError(f"the extension of {path} names no format; name one, as with --to yaml")
    named(format, WRITABLE)
    return format.lower()


def write_to(stream: IO[bytes], records: Records, format: str, is_file: bool = True) -> list[str]:
    """Write the records, and return what the format could not hold."""
    losses: dict[str, None] = {}
    pieces = named(format, WRITABLE).writer()(_whole(records), losses.setdefault)
    if is_file and format in ("csv", "tsv"):
        # Without a byte-order mark, Excel reads the file in the local code page.
        pieces = list(pieces)
        stream.write(b"" if all(piece.isascii() for piece in pieces) else "\ufeff".encode())
    for piece in pieces:
        if isinstance(piece, str):
            # A piece of text is at most one game.
            piece = piece.encode(errors="replace")
            limits.GAME.check_output(len(piece))
        stream.write(piece)
    return list(losses)


def write(records: Records, path: str | os.PathLike[str], format: str | None = None) -> list[str]:
    """Replace the file whole or not at all, and return what its format could not hold. Raises WriteError."""
    format = output_format(path, format)
    with replacing(Path(path)) as stream:
        return write_to(stream, records, format)


def dumps(records: Records, format: str = "agn") -> str:
    """The records as text. Raises WriteError for a record that was not read whole, and for xlsx."""
    if format.lower() == "xlsx":
        raise WriteError("a workbook is not text; use write()")
    return "".join(map(str, named(format, WRITABLE).writer()(_whole(records), lambda loss: None)))
