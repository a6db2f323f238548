"""Telling the records of one game, and keeping the fullest."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b
from io import SEEK_END
from tempfile import SpooledTemporaryFile
from typing import IO

from abandekit.notation.dates import parse_date
from abandekit.records.identity import identity_of
from abandekit.records.problem import Problem
from abandekit.records.record import Ply, Record, all_plies, contents_of, whole_comment
from abandekit.rules.variants import variant_of
from abandekit.support.errors import AbandekitError

# So many records wait in memory. Later ones wait in a temporary file, which keeps an archive's memory flat.
MOST_IN_MEMORY = 5000
BUFFER = 2**20


def fingerprint(record: Record) -> bytes:
    """What the records of one game share in an archive: their identity, event, day and start."""
    tags = record.tags
    try:
        day = str(parse_date(tags.get("Date", "")))
    except AbandekitError:
        day = tags.get("Date", "").strip("?. ")
    event = " ".join(tags.get("Event", "").strip("? ").casefold().split())
    facts = (identity_of(record), event, day, str(variant_of(tags)), tags.get("Position", ""))
    return blake2b(repr(facts).encode(errors="replace"), digest_size=16).digest()


def fullness(record: Record) -> tuple[int, int]:
    """How much a record says besides its moves: its notes count first, and then its tags."""
    notes = len(record.comment)
    for ply in all_plies(record.plies):
        notes += len(whole_comment(ply)) + len(ply.mark) + len(ply.glyphs) + len(ply.variations)
    return notes, sum(value not in ("", "*", "?") for value in record.tags.values())


def without_repeats(
    records: Iterable[Record], on_repeat: Callable[[Record, Record], None] | None
) -> Iterator[Record]:
    """The fullest record of each game, in the place of the first."""
    with SpooledTemporaryFile(BUFFER) as file:
        shelf = _Shelf(file)
        for record in records:
            key = fingerprint(record)
            earlier = shelf.get(key)
            is_better = earlier is None or fullness(record) > fullness(earlier)
            if is_better:
                shelf.put(key, record)
            if earlier is not None and on_repeat:
                on_repeat(*((earlier, record) if is_better else (record, earlier)))
        yield from shelf


class _Shelf:
    """Records by their fingerprints, in the order in which those first came."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        # A record, or the offset at which it is in the file.
        self.entries: dict[bytes, Record | int] = {}
        # Plies without notes are few, and slow to pickle, so the file holds only their numbers in this list.
        self.plain_plies: list[Ply] = []
        self.numbers: dict[tuple[str, str], int] = {}

    def put(self, key: bytes, record: Record) -> None:
        if len(self.entries) < MOST_IN_MEMORY:
            self.entries[key] = record
            return
        self.entries[key] = self.file.seek(0, SEEK_END)
        origin = record.origin._replace(contents=None)
        is_as_read = record.origin.contents == contents_of(record)
        rest = replace(record, plies=(), problems=(), origin=origin if is_as_read else record.origin)
        pickle.dump((rest, [*map(self._packed, record.plies)], record.problems, is_as_read), self.file)

    def _packed(self, ply: Ply) -> Ply | int:
        if ply.comment or ply.mark or ply.variations or ply.glyphs:
            return ply
        number = self.numbers.setdefault((ply.move.kind, ply.move.text), len(self.plain_plies))
        if number == len(self.plain_plies):
            self.plain_plies.append(ply)
        return number

    def get(self, key: bytes) -> Record | None:
        entry = self.entries.get(key)
        if not isinstance(entry, int):
            return entry
        self.file.seek(entry)
        stored: tuple[Record, list[Ply | int], tuple[Problem, ...], bool] = pickle.load(self.file)
        record, plies, problems, is_as_read = stored
        record.plies = tuple([self.plain_plies[ply] if isinstance(ply, int) else ply for ply in plies])
        record.problems = problems
        if is_as_read:
            record.origin = record.origin._replace(contents=contents_of(record))
        return record

    def __iter__(self) -> Iterator[Record]:
        return filter(None, map(self.get, self.entries))
