"""Finds the pairing that a scoresheet belongs to, from the round, the table and the names at its top."""

from typing import NamedTuple

from abandekit.records.doubts import PHOTOS
from abandekit.records.record import players_title
from abandekit.records.rounds import name_key, parse_round
from abandekit.scanning.sheets import Sheet
from abandekit.support.errors import ReadError
from abandekit.support.names import name_similarity, words
from abandekit.support.wording import listed, quoted
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table

# On the scale of `name_similarity`: how similar a name must be to a player's name if it was read with certainty, how
# similar any other name must be, and how much less similar the next player's name must be.
_ALIKE_IF_SURE, _ALIKE, _MARGIN = 90, 65, 10


class Pairing(NamedTuple):
    """The game that a sheet belongs to. `players` has the names by colour, in the colours that the sheet gives them."""

    table: Table
    players: dict[str, str]


class NoPairing(ReadError):
    """A sheet can be read, but it is not clear which game of the event it belongs to."""


def _player_named(event: EventState, sheet: Sheet, side: str) -> str | None:
    """Return the player whom a sheet names as White or as Black, or None if the name is not clearly any player's."""
    if not words(text := sheet.fields.get(side, "")):
        return None
    likeness = {
        entrant.name: max(name_similarity(text, name) for name in (entrant.name, *entrant.spellings))
        for entrant in event.plan.players
    }
    best, second, *_ = [*sorted(likeness.values(), reverse=True), 0, 0]
    is_clear = best - second >= _MARGIN or best == 100 > second
    return (
        max(likeness, key=likeness.__getitem__)
        if is_clear and best >= (_ALIKE_IF_SURE if side in sheet.sure_fields else _ALIKE)
        else None
    )


def _is_in_round(table: Table, text: str) -> bool:
    round = parse_round(text)
    return (round.number, name_key(round.name)) == (table.round_tag.number, name_key(table.round_tag.name))


def _named_pairing(event: EventState, sheet: Sheet) -> list[Pairing]:
    """Return the pairings that fit the top of a sheet.

    If a name cannot be read, as in Cyrillic letters, the round and the table decide. A field that was read with
    certainty must never contradict the pairing.
    """
    fields, sure = sheet.fields, sheet.sure_fields
    players = {side: name for side in ("White", "Black") if (name := _player_named(event, sheet, side))}
    games = [table for table in event.tables if len(table.pair) == 2 and table.pair >= set(players.values())]
    in_round = [table for table in games if _is_in_round(table, fields.get("Round", ""))]
    if len(set(players.values())) == 2:
        games = in_round if in_round or "Round" in sure else games
        same_colours = [table for table in games if table.paired_players == players]
        return [Pairing(table, players) for table in same_colours or games]
    if any(side in sure and side not in players for side in ("White", "Black")):
        return []
    return [Pairing(table, table.players) for table in in_round if table.number == fields.get("Table")]


def _stored_pairing(event: EventState, sheet: Sheet) -> list[Pairing]:
    """Return the pairing whose record already has this very photo, as a list of one pairing or none."""
    ending = sheet.photo.stored_ending
    tables = (
        table
        for table in event.all_tables
        for record in table.records
        if ending in record.tags.get(PHOTOS, "")
    )
    return [Pairing(table, table.players) for table in tables][:1]


def pairing_of(event: EventState, sheet: Sheet, stated: Table | None = None) -> Pairing:
    """Return the pairing of a sheet. Raise NoPairing unless exactly one pairing fits.

    `stated` is the table that the user has chosen. Raise ReadError if the sheet clearly belongs to another table.
    """
    fitting, name = _stored_pairing(event, sheet) or _named_pairing(event, sheet), sheet.photo.name
    if len(fitting) == 1 and stated not in (None, fitting[0].table):
        table = fitting[0].table
        game = f"{players_title(table.shown)} in {str(table.round or 'no round').lower()}"
        raise ReadError(f"{name}: this is a sheet of {game}, so it is not added to another game")
    if len(fitting) == 1:
        return fitting[0]
    if stated:
        return Pairing(stated, stated.players)
    fields = (field for field in ("Round", "Table", "White", "Black") if field in sheet.fields)
    if read := listed(f"{field} {quoted(sheet.fields[field])}" for field in fields):
        problem = (
            f"the sheet seems to say {read}, and {'several pairings fit' if fitting else 'no pairing fits'}"
        )
    else:
        problem = "the sheet names no round and no players"
    raise NoPairing(f"{name}: {problem}", "state its pairing with {round} and {table}")
