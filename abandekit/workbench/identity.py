"""Knowing a game again after its file has changed. Its number there says little: games come and go above it."""

import hashlib
from collections.abc import Callable

from abandekit.record import Record, contents_of
from abandekit.workbench.messages import Stored


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def version_of(record: Record) -> str:
    """It changes with the game, and not with the rest of its file."""
    tags, *others = contents_of(record)
    return _digest((sorted(tags.items()), others))


def _pairing(record: Record) -> object:
    return [record.tags.get(name) for name in ("White", "Black", "Round")]


def _moves(record: Record) -> object:
    """Two games without moves are not alike for that."""
    return [ply.move.text for ply in record.plies] or _pairing(record)


def _trait_key(trait: Callable[[Record], object], record: Record, records: list[Record]) -> str:
    """The trait, with the number of games in the file that have it."""
    own = trait(record)
    return f"{_digest(own)} {sum(trait(other) == own for other in records)}"


def stored_as(file: str, record: Record, records: list[Record]) -> Stored:
    """What a page must remember of one of a file's `records`."""
    return Stored(
        file=file,
        index=record.origin.index,
        version=version_of(record),
        pairing=_trait_key(_pairing, record, records),
        moves=_trait_key(_moves, record, records),
    )


def find_again(stored: Stored, records: list[Record]) -> Record | None:
    """The game as it was, or changed but with the same pairing or the same moves. Never another in its place."""
    at_its_number = records[stored.index - 1 : stored.index]
    if not stored.version:
        return next(iter(at_its_number), None)
    for record in at_its_number + records:
        if version_of(record) == stored.version:
            return record
    for trait, key in ((_pairing, stored.pairing), (_moves, stored.moves)):
        digest, _, count = key.partition(" ")
        alike = [record for record in records if _digest(trait(record)) == digest]
        # Among several that are alike only the number tells, and only if none has come or gone.
        found = [record for record in alike if len(alike) == 1 or record.origin.index == stored.index]
        if found and str(len(alike)) == count:
            return found[0]
    return None
