"""Move numbers. Slots 2n and 2n + 1 are the two plies of move n; the initiative is slot 1."""

import re
from collections.abc import Mapping

from abandekit.rules.position import Position, Side
from abandekit.rules.variants import named_side, variant_of
from abandekit.support.wording import Message, Phrase, marked


def first_slot(tags: Mapping[str, str]) -> int:
    """The slot of a game's first ply. From a position, the tag FirstMove may give its number."""
    slot = _usual_first_slot(tags)
    if "Position" in tags and re.fullmatch(r"[1-9][0-9]{0,5}", tags.get("FirstMove", "")):
        return 2 * int(tags["FirstMove"]) + slot % 2
    return slot


def _usual_first_slot(tags: Mapping[str, str]) -> int:
    black_starts = "Position" not in tags or named_side(tags["Position"]) != "white"
    if variant_of(tags).rules.has_initiative:
        return 1 if black_starts else 2
    return 2 if black_starts else 3


def tags_from(tags: Mapping[str, str], ply: int, position: Position) -> dict[str, object]:
    """The tags to set for a game that begins at the position after `ply` of this one, and keeps its move numbers."""
    return {"Position": position, "FirstMove": (first_slot(tags) + ply) // 2 or None}


def column_sides(tags: Mapping[str, str]) -> tuple[str, str]:
    """Who plays the first and the second ply of a move."""
    return ("White", "Black") if variant_of(tags).rules.has_initiative else ("Black", "White")


def number_label(slot: int, resuming: bool) -> str:
    """The number before a ply: `7.` for a move's first, and `7...` for its second if the line is `resuming`."""
    if slot % 2 == 0:
        return f"{slot // 2}."
    return f"{slot // 2}..." if resuming and slot > 1 else ""


def numbered(slot: int, move: object) -> str:
    return f"{number_label(slot, resuming=True)} {move}".lstrip()


def ply_name(side: Side, slot: int, move: object) -> Message:
    """What a sentence calls a ply: `White's 7. d4-c4`."""
    return Phrase(
        marked("White's {move}") if side == "white" else marked("Black's {move}"), move=numbered(slot, move)
    )
