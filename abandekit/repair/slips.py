"""The kinds of slip that players make on a scoresheet, the cost of each kind, and how a slip is corrected.

A cost says how unlikely something is: it is minus the natural logarithm of the probability. A cost of 4 means about
1 in 55, and a cost of 0 means certain. So the cost of several independent slips is the sum of their costs. The costs
are estimates that were tuned on computer-played games with simulated slips, and not measured on real scoresheets.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import permutations
from typing import Literal, NamedTuple

from rapidfuzz.distance import OSA

from abandekit.formats.agn.writer import line_words
from abandekit.notation.grammar import terminal
from abandekit.notation.moves import Move, arrow, spellings
from abandekit.records.record import Ply, Record
from abandekit.rules.numbering import first_slot

SlipKind = Literal["miswritten", "left-out", "extra", "swapped"]

# A correction adds a comment that starts with this word, and that records what the scoresheet said before.
REPAIRED = "repaired:"

# The cost of making a slip of any kind at a given ply. That happens at about one ply in fifty.
ANY_SLIP = 4.0
# The cost of playing one particular move out of about twenty. A reconstruction pays this for each move that it adds
# to the scoresheet, and is paid back for each move that it removes.
ONE_MOVE = 3.0

# The cost of each kind of slip, which is added to ANY_SLIP.
REVERSED = 1.2  # The capture d5-d4 is written as d4-d5.
TARGET_ALONE = 1.2  # d5-d4 is written as d4.
SOURCE_ALONE = 4.0  # d5-d4 is written as d5.
NEAR_CHARACTER = 3.0  # One character is replaced by a neighbour or a look-alike: c5 or cb for c6.
WRONG_CHARACTER = 4.0  # One character is wrong, missing or extra: c2 for c6.
TWO_CHARACTERS = 6.0  # Two characters are wrong: f2 for c6.
ANY_OTHER_MOVE = 6.5  # The written move is nothing like the played move.
SWAPPED = 2.2  # Two consecutive plies are written in the wrong order.
COLUMNS_SWAPPED = 5.0  # White's and Black's moves are in each other's column, for two rows or more.
CHANGED_BACK = 2.0  # Added if the writer later returns to the right columns.
LEFT_OUT = 2.2  # A ply is not written.
ROW_LEFT_OUT = 3.5  # Both plies of a move are not written.
DOUBLED = 2.2  # A ply is written twice.
OPPONENTS_MOVE_BETWEEN = 2.0  # Added if the opponent's move is between the two copies.
ROW_DOUBLED = 5.0  # Both plies of a move are written twice.
STRAY_MOVE = 10.0  # A move is written that was never played, and that is not a copy of a recent move.
STRAY_TEXT = 8.0  # Unreadable text is written where no move was played.

# Groups of characters that are easily confused in handwriting.
_LOOK_ALIKE_GROUPS = "ad bd ce ae ag bh b6 g9 ef 17 14 56 38 27 35 1li 5s 2z 0o"
_LOOK_ALIKE = {pair for group in _LOOK_ALIKE_GROUPS.split() for pair in permutations(group, 2)}


class Slip(NamedTuple):
    """One slip: the scoresheet has `length` plies from the index `at`, where it should have the moves `played`.

    For a move that was left out, `length` is 0. For an extra move, `played` is empty. `cost` does not include ANY_SLIP.
    """

    cost: float
    kind: SlipKind
    at: int
    length: int
    played: tuple[Move, ...]


def in_order(slips: Sequence[Slip]) -> list[Slip]:
    """Return the slips in the order in which they occur on the scoresheet."""
    return sorted(slips, key=lambda slip: (slip.at, slip.length))


@lru_cache(maxsize=200_000)
def _spelling_cost(written: str, played: str) -> float:
    """Return the cost of writing one text for another. A `?` in the written text matches any character."""
    written = written.lower()
    if "?" in written and len(written) == len(played):
        matches = all(mark in ("?", char) for mark, char in zip(written, played, strict=True))
        return 0 if matches else TWO_CHARACTERS
    distance = OSA.distance(written, played, score_cutoff=2)
    if distance != 1:
        return TWO_CHARACTERS if distance == 2 and len(written) == len(played) else ANY_OTHER_MOVE
    wrong = [pair for pair in zip(written, played, strict=False) if pair[0] != pair[1]]
    near = len(wrong) == 1 and (wrong[0] in _LOOK_ALIKE or abs(ord(wrong[0][0]) - ord(wrong[0][1])) == 1)
    return NEAR_CHARACTER if near else WRONG_CHARACTER


def miswriting_cost(written: Move, played: Move) -> float:
    """Return the cost of writing the move `played` as `written`. A bare `?` can stand for any move at no cost."""
    if written.kind == "unreadable" and not written.text.strip("?"):
        return 0
    if arrow(played):
        if written.cells == played.cells[::-1]:
            return REVERSED
        if written.cells == played.cells[1:]:
            return TARGET_ALONE
        if written.cells == played.cells[:1]:
            return SOURCE_ALONE
    return min(_spelling_cost(written.text, spelling) for spelling in spellings(played))


def _extra_cost(moves: Sequence[Move], index: int) -> float:
    """Return the cost of writing the ply at `index` although it was never played."""
    repeats = moves[index].text in [move.text for move in moves[max(0, index - 2) : index]]
    if repeats:
        return DOUBLED if moves[index].text == moves[index - 1].text else DOUBLED + OPPONENTS_MOVE_BETWEEN
    return STRAY_TEXT if moves[index].kind == "unreadable" else STRAY_MOVE


def slip_between(sheet: list[Move], index: int, written: tuple[Move, ...], played: tuple[Move, ...]) -> Slip:
    """Return the slip that a scoresheet has at `index`, if it says `written` where the true moves were `played`."""
    if not written:
        return Slip(LEFT_OUT, "left-out", index, 0, played)
    if not played:
        cost = sum(_extra_cost(sheet, index + offset) for offset in range(len(written)))
        return Slip(cost, "extra", index, len(written), ())
    if len(written) == 2:
        return Slip(SWAPPED, "swapped", index, 2, played)
    return Slip(miswriting_cost(written[0], played[0]), "miswritten", index, 1, played)


def rearrangements(moves: Sequence[Move], index: int) -> Iterator[Slip]:
    """Yield the possible slips at `index` that involve no new move: an extra ply, a swap, and a doubled row."""
    yield Slip(_extra_cost(moves, index) - ONE_MOVE, "extra", index, 1, ())
    pair = tuple(moves[index : index + 2])
    if len(pair) == 2 and pair[0] != pair[1]:
        yield Slip(SWAPPED, "swapped", index, 2, pair[::-1])
    if index >= 2 and pair == tuple(moves[index - 2 : index]):
        yield Slip(ROW_DOUBLED - 2 * ONE_MOVE, "extra", index, 2, ())


def column_swaps(moves: Sequence[Move], index: int) -> Iterator[Slip]:
    """Yield a slip for each run of two or more rows, starting at `index`, in which the columns may be swapped."""
    played: tuple[Move, ...] = ()
    for row in range(index, len(moves) - 1, 2):
        played += (moves[row + 1], moves[row])
        if row > index:
            # A writer who has swapped the columns usually keeps them swapped to the end of the game.
            cost = COLUMNS_SWAPPED + (CHANGED_BACK if row + 3 < len(moves) else 0)
            yield Slip(cost, "swapped", index, len(played), played)


def _with_note(ply: Ply, note: str) -> Ply:
    """Return the ply with `note` added to the end of its comment.

    If the comment is a clock time, the note goes before the time, because a table has the time in a later column.
    """
    is_time = terminal("CLOCK").fullmatch(ply.comment)
    earlier = f"{ply.comment};" if REPAIRED in ply.comment else ply.comment
    return replace(ply, comment=f"{note} {ply.comment}" if is_time else f"{earlier} {note}".strip())


def correct_slips(record: Record, slips: tuple[Slip, ...]) -> Record:
    """Return a copy of the record with the slips corrected. Comments record what was written before.

    For example, `9. c5` becomes `9. c6 {repaired: written as c5}`.
    """
    plies, comment = list(record.plies), record.comment
    # Working backwards keeps the indexes of the remaining slips valid.
    for slip in reversed(in_order(slips)):
        written = plies[slip.at : slip.at + slip.length]
        if slip.kind == "left-out":
            played = [Ply(move, comment=f"{REPAIRED} was left out") for move in slip.played]
        elif slip.kind == "extra":
            played = []
            words = line_words(tuple(written), "", first_slot(record.tags) + slip.at)
            note = f"{REPAIRED} {' '.join(words)} was written next"
            if slip.at:
                plies[slip.at - 1] = _with_note(plies[slip.at - 1], note)
            else:
                comment = f"{comment} {note}".strip()
        else:
            played = []
            for index, (ply, move) in enumerate(zip(written, slip.played, strict=True)):
                # The mark and comment of a swapped move travel with the move. Its variations stay in their place,
                # because they start from the position there. `index ^ 1` is the other ply of the pair.
                source = written[index ^ 1] if slip.kind == "swapped" else ply
                corrected = replace(source, move=move, variations=ply.variations)
                played.append(_with_note(corrected, f"{REPAIRED} written as {ply.move}"))
        plies[slip.at : slip.at + slip.length] = played
    # The problems that the reader found in the main line no longer apply.
    problems = tuple(problem for problem in record.problems if problem.ply is None)
    return replace(record, tags=dict(record.tags), plies=tuple(plies), comment=comment, problems=problems)


def correct_claims(record: Record, corrections: dict[str, str]) -> Record:
    """Return the record with a corrected Score or Result. A comment on the last ply records the written value."""
    for name, value in corrections.items():
        written = {record.tags[name], record.closing.get(name, value)} - {value}
        note = f"{REPAIRED} the {name.lower()} was written as {' and '.join(sorted(written))}"
        record = replace(record, plies=(*record.plies[:-1], _with_note(record.plies[-1], note)))
    return record.with_tags(corrections) if corrections else record
