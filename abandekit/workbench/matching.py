"""Recognising the same game in two files, and naming a game for the user.

The workbench uses this to say which games are lost when one version of a file takes the place of another.
"""

from rapidfuzz.distance import Levenshtein

from abandekit.formats.agn.writer import move_text
from abandekit.records.bookmarks import version_of
from abandekit.records.identity import LONGEST_OPENING, MIN_IDENTIFYING_PLIES, Identity, identity_of
from abandekit.records.record import Ply, Record, players_title

_PLIES_SHOWN = 5


def first_moves(record: Record) -> str:
    """Return the beginning of a game's main line, such as `d4 1. d5 e4 2. c3 b2 …`."""
    start = Record(record.tags, tuple(map(Ply, record.moves[:_PLIES_SHOWN])))
    return move_text(start) + (" …" if record.plies[_PLIES_SHOWN:] else "")


def game_title(record: Record) -> str:
    """Return a game's players and round, or its first moves if it names no player."""
    title = players_title(record) or f"Unnamed game {first_moves(record)}".strip()
    return f"{title} (round {round})" if (round := record.tags.get("Round", "")).isdecimal() else title


def is_same_game(one: Identity, other: Identity) -> bool:
    """Return whether two records describe one game. A quarter of the plies may differ, because of slips.

    The less the tags confirm, the more plies both records must have. Records with the same players need no plies at
    all, unless they state different rounds.
    """
    if_tags_agree = 0 if any(one.players) else MIN_IDENTIFYING_PLIES
    do_tags_agree = one.players == other.players and len({one.round, other.round} - {""}) < 2
    needed = if_tags_agree if do_tags_agree else LONGEST_OPENING
    length = min(len(one.moves), len(other.moves))
    return length >= needed and 4 * Levenshtein.distance(one.moves[:length], other.moves[:length]) <= length


def lost_games(old: list[Record], new: list[Record]) -> list[Record]:
    """Return the games of `old` that `new` contains neither unchanged nor in a corrected form.

    Each record of `new` stands for only one game. A pairing or a result alone does not stand for a scoresheet.
    """
    old_versions, new_versions = ({version_of(record): record for record in side} for side in (old, new))
    others = [identity_of(record) for version, record in new_versions.items() if version not in old_versions]
    lost = []
    for record in (record for version, record in old_versions.items() if version not in new_versions):
        game = identity_of(record)
        matches = (other for other in others if (other.moves or not game.moves) and is_same_game(game, other))
        if match := next(matches, None):
            others.remove(match)
        else:
            lost.append(record)
    return lost
