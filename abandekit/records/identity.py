"""The facts by which two records are recognised as the same game: the players, the round and the moves.

A game often has two records, because each player keeps a scoresheet. This module only makes the facts
comparable, and each caller decides how closely they must match. The standings allow for mistakes in the
written moves. `find` also requires the same event and day. `repair` looks for a second scoresheet with the
same players and round. The workbench keeps track of a game while one of the facts is being edited.
"""

from collections.abc import Iterable
from typing import NamedTuple

from abandekit.records.record import Record
from abandekit.records.rounds import name_key, parse_round
from abandekit.support.names import folded_name, normalise_name

# A record needs at least this many plies before its moves can identify the game.
MIN_IDENTIFYING_PLIES = 8
# Two different games are unlikely to begin with this many equal plies.
LONGEST_OPENING = 16
# Words that are written in place of the opponent's name when a player has a bye.
_BYES = ("bye", "spielfrei", "freilos", "riposo")
_NOBODY = ("", "?", "-", "–", "—", *_BYES)


class Identity(NamedTuple):
    """The players, round and moves of a record, in a standard spelling so that they can be compared with `==`.

    A name or a round that is not known is an empty string.
    """

    white: str
    black: str
    round: str
    moves: tuple[str, ...]

    @property
    def players(self) -> tuple[str, str]:
        return self.white, self.black

    @property
    def pairing(self) -> tuple[str, str, str]:
        """White, Black and the round."""
        return self.white, self.black, self.round


def identity_of(record: Record) -> Identity:
    """Return a record's identity.

    Names are compared without regard to letter case. The rounds `3`, `Round 3` and `3.1` all mean game 1 of
    round 3.

    >>> identity_of(Record.from_moves("d4 d5", {"White": "CLUB  A", "Black": "?", "Round": "Round 3"}))
    Identity(white='club a', black='', round='3.1', moves=('d4', 'd5'))
    """
    names = named_players(record)
    white, black = (folded_name(names.get(side, "")) for side in ("White", "Black"))
    # Abeo's two tokens can be written in either order.
    moves = ["+".join(move.cells) if move.kind == "double" else move.text for move in record.moves]
    return Identity(white, black, round_key(record.tags.get("Round", "")), tuple(moves))


def round_key(text: str) -> str:
    """Return the round and the game that a Round tag names, such as `3.1` for `Round 3`, or '' if it names none."""
    number, name, game = parse_round(text)
    round = name_key(name) if number is None else str(number)
    return round and f"{round}.{game or 1}"


def named_players(record: Record) -> dict[str, str]:
    """Return the players' names under the keys `White` and `Black`. A side without a real name is left out."""
    names = {side: " ".join(record.tags.get(side, "").split()) for side in ("White", "Black")}
    return {side: name for side, name in names.items() if is_a_name(name)}


def written_names(records: Iterable[Record]) -> set[str]:
    """Return every value of the White and Black tags in these records, including placeholders such as `?`."""
    return {normalise_name(record.tags.get(side, "")) for record in records for side in ("White", "Black")}


def is_a_name(text: str) -> bool:
    """Return whether the text is a real name, and not empty, a placeholder such as `?` or `-`, or a word for a bye."""
    return text.lower() not in _NOBODY


def is_bye(record: Record) -> bool:
    """Return whether a record is a bye: its Termination says so, or its only player's opponent is called `bye`."""
    if record.tags.get("Termination") == "bye":
        return True
    has_bye = any(record.tags.get(side, "").strip().lower() in _BYES for side in ("White", "Black"))
    return has_bye and len(named_players(record)) == 1
