"""When two records are one game: who played, in which round, and which moves.

Each use puts its own policy on top of this. The standings allow for slips in the moves, `find` asks for the same
event and day too, repair wants another sheet of the pairing, and the workbench follows a game while one part changes.
"""

from collections.abc import Iterable
from typing import NamedTuple

from abandekit.records.record import Record
from abandekit.records.rounds import name_key, parse_round
from abandekit.support.names import plain_name

# Fewer plies than this do not tell one game from another.
TELLING_PLIES = 8
# Two different games are unlikely to begin with this many equal plies.
LONGEST_OPENING = 16
_BYES = ("bye", "spielfrei", "freilos", "riposo")
_NOBODY = ("", "?", "-", "–", "—", *_BYES)


class Identity(NamedTuple):
    """A game's facts, spelled so that they can be compared. A name or round that is not known is ''."""

    white: str
    black: str
    round: str
    moves: tuple[str, ...]

    @property
    def players(self) -> tuple[str, str]:
        return self.white, self.black

    @property
    def pairing(self) -> tuple[str, str, str]:
        """The players and their round."""
        return self.white, self.black, self.round


def identity_of(record: Record) -> Identity:
    """A record's identity. Names are alike in any letter case, and so are the rounds `3`, `Round 3` and `3.1`."""
    names = named_players(record)
    white, black = (plain_name(names.get(side, "")).casefold() for side in ("White", "Black"))
    number, name, game = parse_round(record.tags.get("Round", ""))
    round = name_key(name) if number is None else str(number)
    # Abeo's two tokens can be written in either order.
    moves = ["+".join(move.cells) if move.kind == "double" else move.text for move in record.moves]
    return Identity(white, black, round and f"{round}.{game or 1}", tuple(moves))


def named_players(record: Record) -> dict[str, str]:
    """The name for White and for Black, where the tag holds a real one."""
    names = {side: " ".join(record.tags.get(side, "").split()) for side in ("White", "Black")}
    return {side: name for side, name in names.items() if is_a_name(name)}


def written_names(records: Iterable[Record]) -> set[str]:
    """All that these records have as White or Black, also what is no real name."""
    return {plain_name(record.tags.get(side, "")) for record in records for side in ("White", "Black")}


def is_a_name(text: str) -> bool:
    return text.lower() not in _NOBODY


def is_bye(record: Record) -> bool:
    if record.tags.get("Termination") == "bye":
        return True
    has_bye = any(record.tags.get(side, "").strip().lower() in _BYES for side in ("White", "Black"))
    return has_bye and len(named_players(record)) == 1
