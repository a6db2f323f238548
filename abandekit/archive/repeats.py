"""Removes duplicate records of the same game, for `find --unique`."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b

from abandekit.notation.dates import parse_date
from abandekit.records.identity import identity_of
from abandekit.records.record import Record, all_plies, game_name, whole_comment
from abandekit.rules.variants import variant_of
from abandekit.support.errors import AbandekitError
from abandekit.support.notes import note


def _fingerprint(record: Record) -> bytes:
    """Return a hash that is equal for two records of the same game.

    The hash covers the players, round, moves, event, date, rules, board and starting position.
    """
    tags = record.tags
    try:
        day = str(parse_date(tags.get("Date", "")))
    except AbandekitError:
        day = tags.get("Date", "").strip("?. ")
    event = " ".join(tags.get("Event", "").strip("? ").casefold().split())
    facts = (identity_of(record), event, day, str(variant_of(tags)), tags.get("Position", ""))
    return blake2b(repr(facts).encode(errors="replace"), digest_size=16).digest()


def _amount_of_detail(record: Record) -> tuple[int, int]:
    """Return the size of a record's annotations, and the number of its tags that are filled in."""
    annotations = len(record.comment)
    for ply in all_plies(record.plies):
        annotations += len(whole_comment(ply)) + len(ply.mark) + len(ply.glyphs) + len(ply.variations)
    return annotations, sum(value not in ("", "*", "?") for value in record.tags.values())


def without_repeats(records: Iterable[Record]) -> Iterator[Record]:
    """Yield the most detailed record of each game, and send a note for each record that is dropped.

    The games keep the order in which they first appear. A later record may be more detailed than an earlier record,
    so one record of each game is held in memory until all the records have been read.
    """
    kept: dict[bytes, Record] = {}
    for record in records:
        key = _fingerprint(record)
        if key not in kept:
            kept[key] = record
            continue
        dropped = record
        if _amount_of_detail(record) > _amount_of_detail(kept[key]):
            dropped, kept[key] = kept[key], record
        note(f"dropped {game_name(dropped)}, because it repeats {game_name(kept[key])}")
    yield from kept.values()
