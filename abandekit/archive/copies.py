"""Combines several records of the same game into one record, for `find --unique` and `find --similar`.

*Copies* have the same players, round, event, date, board, starting position and moves. *Near copies* have the same
board, starting position and moves, and their tags differ only by a spelling, a missing value or the event's title.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

from abandekit.archive.annotations import combined_line
from abandekit.notation.dates import days_of
from abandekit.records.identity import LONGEST_OPENING, identity_of
from abandekit.records.record import Record, Variation, game_name
from abandekit.records.tag_values import is_date_tag, is_missing, keep_other_value, main_tag, meaning
from abandekit.rules.variants import variant_of
from abandekit.support.names import similar_name_pairs
from abandekit.support.notes import note
from abandekit.support.wording import counted, quoted

# Two programs may play the same moves thousands of times. A record is compared only with this many of the latest
# games that have its moves, so that the time stays proportional to the size of the archive.
_MOST_COMPARED = 100

# A test of whether two values of a tag fit one game. It is called with the tag's name and the two values.
Agreement = Callable[[str, str, str], bool]


def _digest(*facts: object) -> bytes:
    return blake2b(repr(facts).encode(errors="replace"), digest_size=16).digest()


class _Keys(NamedTuple):
    """The hashes by which a record is compared with others. A short game has only the first hash."""

    of_copies: bytes
    of_near_copies: bytes | None = None
    # Shared by the records of one pairing that begin alike, even if their later moves differ.
    of_beginning: bytes | None = None


def _keys(record: Record) -> _Keys:
    tags, identity = record.tags, identity_of(record)
    start = str(variant_of(tags)), tags.get("Position", "")
    moves = _digest(start, identity.moves)
    meeting = identity.pairing, [meaning(name, tags.get(name, "")) for name in ("Event", "Date")]
    # Different games may share a whole opening, so only longer games can be recognised by their moves.
    if len(identity.moves) < LONGEST_OPENING:
        return _Keys(_digest(moves, meeting))
    return _Keys(_digest(moves, meeting), moves, _digest(start, identity.moves[:LONGEST_OPENING], meeting))


def _are_equal_or_missing(name: str, value: str, other: str) -> bool:
    return is_missing(value) or is_missing(other) or meaning(name, value) == meaning(name, other)


def _numbers(text: str) -> list[str]:
    return [digits.lstrip("0") for digits in re.findall("[0-9]+", text)]


def _are_alike(name: str, value: str, other: str) -> bool:
    if name == "Event" or _are_equal_or_missing(name, value, other):
        return True
    if not is_date_tag(name):
        return _numbers(value) == _numbers(other) and bool(similar_name_pairs([value, other]))
    days, other_days = days_of(value), days_of(other)
    if days and other_days:
        return days[0] <= other_days[1] and other_days[0] <= days[1]
    # The ambiguous 04/05/2019 is a spelling of both 2019.05.04 and 2019.04.05.
    return sorted(_numbers(meaning(name, value))) == sorted(_numbers(meaning(name, other))) != []


def _contradiction(record: Record, other: Record, agree: Agreement) -> str:
    """Describe the first fact on which two records disagree. Return '' if they agree on all facts."""
    for name, value in record.tags.items():
        if name in other.tags and not main_tag(name) and not agree(name, value, other.tags[name]):
            return f"{name} is {quoted(value)} in the first and {quoted(other.tags[name])} in the second"
    return "" if record.closing == other.closing else "the results after their moves differ"


def _precision(name: str, value: str) -> tuple[bool, float]:
    """Return a key that is greater for a more informative value: a day is better than a month or an unclear date."""
    days = days_of(value) if is_date_tag(name) else None
    return not is_missing(value), -(days[1] - days[0]).days if days else float("-inf")


def _combined(record: Record, other: Record) -> Record:
    """Return `record` with the tags and the annotations of its copy `other` added."""
    tags = dict(record.tags)
    for name, value in other.tags.items():
        if name not in tags or _precision(name, value) > _precision(name, tags[name]):
            # The better value becomes the tag's value, and the replaced value may be kept as a second value.
            tags[name], value = value, tags.get(name, "")
        keep_other_value(tags, main_tag(name) or name, value)
    line = combined_line(Variation(record.plies, record.comment), Variation(other.plies, other.comment))
    return replace(record, tags=tags, plies=line.plies, comment=line.comment)


class _Games:
    """The distinct games so far, in the order of their first records."""

    def __init__(self, agree: Agreement) -> None:
        self.records: list[Record] = []
        self._agree = agree
        self._indexes_by_key: dict[bytes | None, list[int]] = defaultdict(list)

    def candidates(self, key: bytes | None) -> list[int]:
        """Return the indexes in `records` of the games that were added with this key."""
        return self._indexes_by_key.get(key, [])[-_MOST_COMPARED:] if key else []

    def copy_of(self, record: Record, key: bytes | None) -> int | None:
        """Return the index of the first game with this key that agrees with the record, or None."""
        indexes = self.candidates(key)
        return next((i for i in indexes if not _contradiction(self.records[i], record, self._agree)), None)

    def append(self, record: Record, key: bytes | None) -> None:
        self._indexes_by_key[key].append(len(self.records))
        self.records.append(record)

    def combine(self, index: int, record: Record) -> None:
        note(f"combined {game_name(record)} with its copy {game_name(self.records[index])}")
        self.records[index] = _combined(self.records[index], record)

    def note_contradiction(self, record: Record, key: bytes | None, reason: str) -> None:
        """Name the record and the latest game with the same key, if there is such a game."""
        if indexes := self.candidates(key):
            earlier = self.records[indexes[-1]]
            difference = _contradiction(earlier, record, self._agree)
            note(f"kept both {game_name(earlier)} and {game_name(record)}, {reason}: {difference}")


def _without_exact_copies(records: Iterable[Record], similar: bool) -> Iterator[tuple[Record, bytes | None]]:
    """Yield each game with its copies combined, and the hash that the game shares with its near copies."""
    games, near_keys = _Games(_are_equal_or_missing), []
    first_with_beginning: dict[bytes, int] = {}
    for record in records:
        key, near_key, beginning = _keys(record)
        if (index := games.copy_of(record, key)) is not None:
            games.combine(index, record)
            continue
        if beginning and not games.candidates(key):
            index = first_with_beginning.setdefault(beginning, len(games.records))
            if index < len(games.records):
                names = f"{game_name(games.records[index])} and {game_name(record)}"
                note(
                    f"kept both {names}, which may be one game: they begin alike, but their later moves differ"
                )
        # If near copies are combined afterwards, that step writes the note about any records that it keeps apart.
        if not (similar and near_key):
            games.note_contradiction(record, key, "which contradict each other")
        games.append(record, key)
        near_keys.append(near_key)
    return zip(games.records, near_keys, strict=True)


def without_copies(records: Iterable[Record], similar: bool) -> Iterator[Record]:
    """Yield one record for each game, with the tags and annotations of all its copies.

    Near copies are combined too if `similar` is true, and are otherwise counted in a note. Notes also name the
    records that are combined, and the copies that are kept apart because they contradict each other. A copy may
    come at the very end, so all the games are kept in memory until the last record has been read.
    """
    games, near_copies = _Games(_are_alike), 0
    for record, key in _without_exact_copies(records, similar):
        index = games.copy_of(record, key)
        if not similar:
            near_copies += index is not None
            games.append(record, key)
        elif index is None:
            games.note_contradiction(record, key, "which have the same moves")
            games.append(record, key)
        else:
            games.combine(index, record)
    if near_copies:
        text = f"kept {counted(near_copies, 'near copy', 'near copies')}, with the moves of an earlier game"
        note(f"{text} but slightly different tags", "to combine near copies too, use {similar}")
    yield from games.records
