"""Finds the pairing that a scoresheet belongs to, from the round, the table and the names at its top."""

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


def find_pairing(event: EventState, sheet: Sheet) -> tuple[Table, dict[str, str]]:
    """Return a sheet's game, and the game's players in the sheet's colours. Raise NoPairing unless exactly one game fits.

    Both names must be recognised. A name that the recogniser cannot read, as in Cyrillic letters, may be replaced by the
    round and the table. A field that was read with certainty must never contradict the pairing.
    """
    fields, sure = sheet.fields, sheet.sure_fields
    players = {side: name for side in ("White", "Black") if (name := _player_named(event, sheet, side))}
    games = [table for table in event.tables if len(table.pair) == 2 and table.pair >= set(players.values())]
    in_round = [table for table in games if _is_in_round(table, fields.get("Round", ""))]
    if len(set(players.values())) == 2:
        games = in_round if in_round or "Round" in sure else games
        games = [table for table in games if table.paired_players == players] or games
    else:
        is_stranger = any(side in sure and side not in players for side in ("White", "Black"))
        games = [table for table in in_round if table.number == fields.get("Table") and not is_stranger]
    if len(games) == 1:
        return games[0], players if len(set(players.values())) == 2 else games[0].players
    read = [
        f"{name} {quoted(fields[name])}" for name in ("Round", "Table", "White", "Black") if name in fields
    ]
    if read:
        problem = f"the sheet seems to say {listed(read)}, and {'several pairings fit' if games else 'no pairing fits'}"
    else:
        problem = "the sheet names no round and no players"
    raise NoPairing(f"{sheet.photo.name}: {problem}", "state its pairing with {round} and {table}")
