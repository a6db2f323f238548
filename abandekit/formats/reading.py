"""From files, folders and text to records."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from abandekit.errors import ReadError
from abandekit.formats.catalog import by_extension, detect, named
from abandekit.formats.source import STDIN, Batch, Defaults, Options, Source, load
from abandekit.record import Record
from abandekit.rules.variants import find_variant


def _natural(name: str) -> list[tuple[int, str]]:
    """A sort key that puts round2 before round10."""
    return [(len(part) * part.isdecimal(), part) for part in re.split(r"([0-9]+)", name)]


def find_files(path: str) -> tuple[list[str], list[str]]:
    """The files to read at `path`, and the others there. Hidden and lock files are neither."""
    if path == STDIN or not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on some errors)
        return [path], []
    known: list[str] = []
    others: list[str] = []
    # A folder that cannot be listed is named as a file, so that reading it reports why.
    for folder, folders, names in os.walk(path, onerror=lambda error: known.append(error.filename)):
        folders[:] = sorted(
            (name for name in folders if not name.startswith((".", "__MACOSX"))), key=_natural
        )
        for name in sorted(names, key=_natural):
            if not name.startswith((".", "~$")):
                (known if by_extension(name) else others).append(str(Path(folder, name)))
    return known, others


def batches(source: Source) -> Iterator[Batch]:
    return detect(source).reader()(source)


def make_options(format: str | None, encoding: str | None, game: str | None, board: str | None) -> Options:
    """Raises AbandekitError for a format, game or board that does not exist."""
    find_variant(game, board)
    if format:
        named(format)
    return Options(format, encoding, Defaults(game, board))


def _records(source: Source) -> Iterator[Record]:
    entries = (entry for batch in batches(source) for entry in batch.read())
    for index, record in enumerate((entry for entry in entries if isinstance(entry, Record)), 1):
        record.origin.file, record.origin.index = source.name, index
        yield record


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    encoding: str | None = None,
    game: str | None = None,
    board: str | None = None,
) -> Iterator[Record]:
    """The records in a file or folder, one at a time. Records of other games are passed over.

    A game with a syntax error comes as a record with `problems`. Raises ReadError for a file that is
    missing, unreadable or past a limit. `game` and `board` apply to records that name none.
    """
    options = make_options(format, encoding, game, board)
    for name in find_files(os.fspath(path))[0]:
        try:
            yield from _records(load(name, options))
        except ReadError as error:
            raise ReadError(f"{name}: {error}") from error


def parse(
    text: str, format: str | None = None, *, game: str | None = None, board: str | None = None
) -> list[Record]:
    """The records in `text`, whose format is told from its content unless named. Otherwise as `read`."""
    options = make_options(format, "utf-8", game, board)
    return list(_records(Source("<text>", text.encode(errors="replace"), options)))
