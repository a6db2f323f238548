"""Selects the games of one player, for the option `--player` of `stats` and `analyse`."""

from collections.abc import Iterable

from abandekit.records.identity import named_players
from abandekit.records.record import Record, each_record
from abandekit.support.errors import AbandekitError
from abandekit.support.names import has_words, nearest, normalise_name
from abandekit.support.wording import abridged, quoted


def side_played_by(record: Record, player: str) -> str | None:
    """Return "White" or "Black", or None if the player is not in this game. Letter case is ignored."""
    sides = named_players(record).items()
    return next((side for side, name in sides if normalise_name(name).casefold() == player.casefold()), None)


def select_player(records: Record | Iterable[Record], wanted: str) -> tuple[str, list[Record]]:
    """Return the full name of the player whom `wanted` names, and that player's games.

    `wanted` is a full name, or some words of a name. Raise AbandekitError unless it fits exactly one player.
    """
    names: dict[str, str] = {}
    candidates = []
    for record in each_record(records):
        players = [normalise_name(name) for name in named_players(record).values()]
        names |= {name.casefold(): name for name in players if name.casefold() not in names}
        if any(has_words(name, wanted) for name in players):
            candidates.append(record)
    if not names:
        raise AbandekitError("the games do not name their players")
    exact = names.get(normalise_name(wanted).casefold())
    matches = [exact] if exact else [name for name in names.values() if has_words(name, wanted)]
    if len(matches) > 1:
        raise AbandekitError(f"{quoted(wanted)} fits the players {abridged(matches)}; give the whole name")
    if not matches:
        closest = nearest(wanted, names.values())
        raise AbandekitError(f"no player is called {quoted(wanted)}; the nearest name is {closest}")
    return matches[0], [record for record in candidates if side_played_by(record, matches[0])]
