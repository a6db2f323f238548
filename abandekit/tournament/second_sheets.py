"""Finds the records of an event that may be a second scoresheet of a given game.

Both players usually keep a scoresheet. If one scoresheet has a slip, `repair` can compare it with the other.
"""

from typing import NamedTuple

from abandekit.records.identity import identity_of
from abandekit.records.record import Record
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.state import EventState


class PossibleSheet(NamedTuple):
    """A record that may be a second scoresheet. `is_same_game` says that the event or the tags confirm this."""

    source: EventRecord
    is_same_game: bool


def find_second_sheets(event: EventState, record: Record, place: tuple[str, int]) -> list[PossibleSheet]:
    """Return the records that may describe the same game as `record`, with the most likely first.

    `place` is the record's file and its number in that file. The other records of its table come first, and then
    other records with the same White and Black. Last come records of the same round in which a name may be wrong:
    those that share only one name with `record`, or that lack a name.
    """
    game, table, table_of = identity_of(record), event.find_table(place), event.entered_records
    same_players, same_round = [], []
    for source in (source for source in table_of if source.place != place):
        if table_of[source] is table or source.identity.players == game.players:
            same_players.append(source)
        elif source.identity.round == game.round and {"", *game.players} & set(source.identity.players):
            same_round.append(source)

    def most_likely_first(source: EventRecord) -> tuple[bool, bool, bool]:
        return table_of[source] is not table, not source.record.plies, source.identity.round != game.round

    def is_same_game(source: EventRecord) -> bool:
        return any(game.players) and (table_of[source] is table or source.identity.pairing == game.pairing)

    same_players.sort(key=most_likely_first)
    return [PossibleSheet(source, is_same_game(source)) for source in same_players + same_round]
