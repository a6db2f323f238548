"""From records to the text or bytes of a format."""

import os
from collections.abc import Callable, Iterable, Iterator

from abandekit import limits
from abandekit.errors import WriteError
from abandekit.formats.catalog import WRITABLE, by_extension, named
from abandekit.record import Record

# What reading only warned of, and no format has a place for.
_NOT_KEPT = {"ignored-text": "words round the games", "move-number": "move numbers that are out of step"}


def output_format(path: str | os.PathLike[str], format: str | None) -> str:
    format = format or by_extension(os.fspath(path))
    if format is None:
        raise WriteError(f"the extension of {path} names no format; name one, as with --to yaml")
    named(format, WRITABLE)
    return format.lower()


def _whole(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[Record]:
    """An unreadable move is kept as written. Any other fault in reading has lost something."""
    for record in records:
        for problem in record.problems:
            if problem.severity == "error" and problem.move is None:
                raise WriteError(f"game {record.origin.index} was not read whole: {problem.message}")
            if problem.code in _NOT_KEPT:
                lose(_NOT_KEPT[problem.code])
        yield record


def pieces_of(records: Iterable[Record], format: str, lose: Callable[[str], None]) -> Iterable[str | bytes]:
    """The output in pieces. `lose` is told of everything that the format cannot hold."""
    return named(format, WRITABLE).writer()(_whole(records, lose), lose)


def encoded(pieces: Iterable[str | bytes], format: str, is_file: bool) -> Iterator[bytes]:
    if is_file and format in ("csv", "tsv"):
        pieces = list(pieces)
        if not all(piece.isascii() for piece in pieces):
            # Without a byte-order mark, Excel reads the file in the local code page.
            yield "\ufeff".encode()
    for piece in pieces:
        if isinstance(piece, str):
            # A piece of text is at most one game.
            piece = piece.encode(errors="replace")
            limits.GAME.check_output(len(piece))
        yield piece
