"""Finding a game again after its file has changed.

A game's number in its file is not enough for that, because another program may have added, removed or edited
games in the meantime. A `Bookmark` therefore also describes the game:

    bookmark = bookmark_of(records[2], records)
    ...
    record = find_again(bookmark, list(abandekit.read("round1.agn")))

The workbench keeps bookmarks in the browser with unsaved games, so their fields are a stored format.
"""

from collections.abc import Callable
from dataclasses import dataclass

from abandekit.records.identity import identity_of
from abandekit.records.record import Record, contents_of
from abandekit.support.digests import digest_of

_Trait = Callable[[Record], object]


@dataclass(frozen=True)
class Bookmark:
    """Identifies one game of a file.

    `index` is the game's number in the file, counted from 1, and `version` is the result of `version_of`.
    `pairing` describes the game's players and round, and `moves` describes its main line. Each of these two is a
    string with a digest (a hash from `digest_of`), a space, and the number of games in the file that had that digest.
    """

    index: int
    version: str = ""
    pairing: str = ""
    moves: str = ""


def version_of(record: Record) -> str:
    """Return a digest of a game's tags, moves and annotations. The rest of the game's file does not affect it."""
    tags, *others = contents_of(record)
    return digest_of((sorted(tags.items()), others))


def _pairing(record: Record) -> object:
    return identity_of(record).pairing


def _moves(record: Record) -> object:
    # Two games that both lack moves must not pass for the same game.
    identity = identity_of(record)
    return identity.moves or identity.pairing


def bookmark_of(record: Record, records: list[Record]) -> Bookmark:
    """Return a bookmark for `record`. `records` are all the games of its file."""

    def describe(trait: _Trait) -> str:
        return f"{digest_of(trait(record))} {[*map(trait, records)].count(trait(record))}"

    return Bookmark(record.origin.index, version_of(record), describe(_pairing), describe(_moves))


def find_again(bookmark: Bookmark, records: list[Record]) -> Record | None:
    """Return the bookmarked game among `records`, which are the games that its file contains now.

    An unchanged game is preferred, then a game with the same players and round, then a game with the same moves.
    Return None if the game is gone, or if it is not certain which game is meant. A bookmark that has only an
    index finds whichever game has that number.
    """
    at_index = records[bookmark.index - 1 : bookmark.index]
    if not bookmark.version:
        return next(iter(at_index), None)
    for record in at_index + records:
        if version_of(record) == bookmark.version:
            return record
    for trait, description in ((_pairing, bookmark.pairing), (_moves, bookmark.moves)):
        digest, _, earlier_count = description.partition(" ")
        matches = [record for record in records if digest_of(trait(record)) == digest]
        # If a matching game was added or removed, we cannot tell which of the matches is ours.
        if str(len(matches)) != earlier_count:
            continue
        for record in matches:
            if len(matches) == 1 or record.origin.index == bookmark.index:
                return record
    return None
