"""Move numbers, such as the `7.` and `7...` that are written before moves.

A ply is one player's turn, and a move number covers two plies. In Abande, Black's first ply is called the
initiative, and is written without a number. After it, each move number covers White's ply and then Black's.

A slot is a single integer that says under which move number a ply is written, and in which half. The two
plies of move n have the slots 2n and 2n + 1, so `slot // 2` is the move number:

    written    d4    1. d5    e4    2. c3    b2
    slot        1        2     3        4     5

In this example the slots equal the ply numbers, which always count from 1. They differ in Abeo, where Black
starts with `1.` in slot 2, and in a game that starts from a set-up position at, say, move 25. The ply at
index i of a record's main line has the slot `first_slot(tags) + i`.
"""

import re
from collections.abc import Mapping

from abandekit.rules.position import Position, Side
from abandekit.rules.variants import named_side, variant_of
from abandekit.support.wording import Phrase, in_context, marked


def first_slot(tags: Mapping[str, str]) -> int:
    """Return the slot of the first ply of a record with these tags.

    A record that starts from a Position tag can give its first move number in the FirstMove tag.

    >>> first_slot({}), first_slot({"Game": "Abeo"}), first_slot({"Position": "d4:B white", "FirstMove": "25"})
    (1, 2, 50)
    """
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
    """Return the Position and FirstMove tags for a new record that starts in the middle of a game.

    `tags` are the game's tags, and `position` is its position after `ply` plies. The new record keeps the
    game's move numbers.
    """
    return {"Position": position, "FirstMove": (first_slot(tags) + ply) // 2 or None}


def column_sides(tags: Mapping[str, str]) -> tuple[str, str]:
    """Return the sides that play the first and the second ply of a move, which head a scoresheet's two columns."""
    return ("White", "Black") if variant_of(tags).rules.has_initiative else ("Black", "White")


def number_label(slot: int, resuming: bool) -> str:
    """Return the move number to write before the ply in this slot, or an empty string if it needs none.

    The second ply of a move gets a number only if the text is `resuming`, as it does after a comment.

    >>> number_label(14, resuming=False), number_label(15, resuming=False), number_label(15, resuming=True)
    ('7.', '', '7...')
    """
    if slot % 2 == 0:
        return f"{slot // 2}."
    return f"{slot // 2}..." if resuming and slot > 1 else ""


def numbered(slot: int, move: object) -> str:
    """Return a move with its number, such as `7. d4` or `7... c3`."""
    return f"{number_label(slot, resuming=True)} {move}".lstrip()


def ply_name(side: Side, slot: int, move: object) -> Phrase:
    """Return the name of a ply for use in a sentence, such as `White's 7. d4-c4`."""
    template = marked("White's {move}") if side == "white" else marked("Black's {move}")
    # A pass is the only move that is translated.
    text = in_context("a move", "pass") if str(move) == "pass" else move
    label = number_label(slot, resuming=True)
    return Phrase(template, move=Phrase("{number} {move}", number=label, move=text) if label else text)
