"""Picking one player's games out of an archive."""

from collections.abc import Iterable

from abandekit.records.identity import named_players
from abandekit.records.record import Record, each_record
from abandekit.support.errors import AbandekitError
from abandekit.support.names import has_words, nearest, plain_name
from abandekit.support.wording import Message


def side_of(record: Record, player: str) -> str | None:
    """White or Black, if that is this player. Letter case does not count."""
    sides = named_players(record).items()
    return next((side for side, name in sides if plain_name(name).casefold() == player.casefold()), None)


def games_of(records: Record | Iterable[Record], wanted: str) -> tuple[str, list[Record]]:
    """The whole name of the player who is meant, and their games. Part of a name will do if only one has it."""
    names: dict[str, str] = {}
    fitting = []
    for record in each_record(records):
        own = [plain_name(name) for name in named_players(record).values()]
        names |= {name.casefold(): name for name in own if name.casefold() not in names}
        fitting += [record] if any(has_words(name, wanted) for name in own) else []
    exact = names.get(plain_name(wanted).casefold())
    meant = [exact] if exact else [name for name in names.values() if has_words(name, wanted)]
    if len(meant) > 1:
        raise AbandekitError(
            Message("{wanted:quoted} may be {names:some}; give the whole name", wanted=wanted, names=meant)
        )
    if not meant:
        code = "no game names {wanted:quoted}; the nearest is {name}" if names else "no game names a player"
        raise AbandekitError(Message(code, wanted=wanted, name=nearest(wanted, names.values())))
    return meant[0], [record for record in fitting if side_of(record, meant[0])]
