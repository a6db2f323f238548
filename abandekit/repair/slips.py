"""The slips that people make, how surprising each is, and mending them. A cost is minus the logarithm of a chance."""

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

# The beginning of the comment that keeps what a sheet said before it was mended.
REPAIRED = "repaired:"

# Slipping at all, at one ply out of about fifty.
ANY_SLIP = 4.0
# Playing one particular move out of about twenty. A longer reading has more moves to account for.
ONE_MOVE = 3.0

REVERSED = TARGET_ALONE = 1.2
SWAPPED = LEFT_OUT = DOUBLED = 2.2
NEAR_CHARACTER = 3.0
WRONG_CHARACTER = 4.0
SOURCE_ALONE = 4.0
ROW_LEFT_OUT = 3.5
ROW_DOUBLED = 5.0
COLUMNS_SWAPPED = 5.0
CHANGED_BACK = 2.0
OPPONENTS_MOVE_BETWEEN = 2.0
TWO_CHARACTERS = 6.0
ANY_OTHER_MOVE = 6.5
# A move that was never played is written down, and repeats no move before it.
STRAY_MOVE = 10.0
STRAY_TEXT = 8.0

# Characters that are taken for each other in handwriting.
_LOOK_ALIKE_GROUPS = "ad bd ce ae ag bh b6 g9 ef 17 14 56 38 27 35 1li 5s 2z 0o"
_LOOK_ALIKE = {pair for group in _LOOK_ALIKE_GROUPS.split() for pair in permutations(group, 2)}


class Slip(NamedTuple):
    """The `written` plies from index `at` on stand for the moves `played`."""

    cost: float
    kind: SlipKind
    at: int
    written: int
    played: tuple[Move, ...]


def in_order(slips: Sequence[Slip]) -> list[Slip]:
    """The slips as they stand on the sheet."""
    return sorted(slips, key=lambda slip: (slip.at, slip.written))


@lru_cache(maxsize=200_000)
def _spelling_cost(written: str, played: str) -> float:
    written = written.lower()
    if "?" in written and len(written) == len(played):
        return (
            0
            if all(mark in ("?", char) for mark, char in zip(written, played, strict=True))
            else TWO_CHARACTERS
        )
    distance = OSA.distance(written, played, score_cutoff=2)
    if distance != 1:
        return TWO_CHARACTERS if distance == 2 and len(written) == len(played) else ANY_OTHER_MOVE
    wrong = [pair for pair in zip(written, played, strict=False) if pair[0] != pair[1]]
    near = len(wrong) == 1 and (wrong[0] in _LOOK_ALIKE or abs(ord(wrong[0][0]) - ord(wrong[0][1])) == 1)
    return NEAR_CHARACTER if near else WRONG_CHARACTER


def miswriting_cost(written: Move, played: Move) -> float:
    """How surprising it is that `played` was put down as `written`."""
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


def extra_cost(moves: Sequence[Move], index: int) -> float:
    """How surprising it is that the ply at `index` was written but never played."""
    repeats = moves[index].text in [move.text for move in moves[max(0, index - 2) : index]]
    if repeats:
        return DOUBLED if moves[index].text == moves[index - 1].text else DOUBLED + OPPONENTS_MOVE_BETWEEN
    return STRAY_TEXT if moves[index].kind == "unreadable" else STRAY_MOVE


def rearrangements(moves: Sequence[Move], index: int) -> Iterator[Slip]:
    """The slips at `index` that need no new move."""
    yield Slip(extra_cost(moves, index) - ONE_MOVE, "extra", index, 1, ())
    pair = tuple(moves[index : index + 2])
    if len(pair) == 2 and pair[0] != pair[1]:
        yield Slip(SWAPPED, "swapped", index, 2, pair[::-1])
    if index >= 2 and pair == tuple(moves[index - 2 : index]):
        yield Slip(ROW_DOUBLED - 2 * ONE_MOVE, "extra", index, 2, ())


def column_swaps(moves: Sequence[Move], index: int) -> Iterator[Slip]:
    """White's and Black's moves in each other's column, for two rows or more from `index`."""
    played: tuple[Move, ...] = ()
    for row in range(index, len(moves) - 1, 2):
        played += (moves[row + 1], moves[row])
        if row > index:
            # A writer who has changed columns tends to stay there.
            changes_back = row + 3 < len(moves)
            yield Slip(
                COLUMNS_SWAPPED + (CHANGED_BACK if changes_back else 0), "swapped", index, len(played), played
            )


def _noted(ply: Ply, note: str) -> Ply:
    """The ply with a note after its comment, but before a time, which has a column of its own."""
    is_time = terminal("CLOCK").fullmatch(ply.comment)
    earlier = f"{ply.comment};" if REPAIRED in ply.comment else ply.comment
    return replace(ply, comment=f"{note} {ply.comment}" if is_time else f"{earlier} {note}".strip())


def mended(record: Record, slips: tuple[Slip, ...]) -> Record:
    plies, comment = list(record.plies), record.comment
    for slip in reversed(in_order(slips)):
        written = plies[slip.at : slip.at + slip.written]
        if slip.kind == "left-out":
            played = [Ply(move, comment=f"{REPAIRED} was left out") for move in slip.played]
        elif slip.kind == "extra":
            played = []
            words = line_words(tuple(written), "", first_slot(record.tags) + slip.at)
            note = f"{REPAIRED} {' '.join(words)} was written next"
            if slip.at:
                plies[slip.at - 1] = _noted(plies[slip.at - 1], note)
            else:
                comment = f"{comment} {note}".strip()
        elif slip.kind == "swapped":
            # Marks and comments were written for the move, not for its place.
            swapped = [written[index + 1 if index % 2 == 0 else index - 1] for index in range(len(written))]
            played = [
                _noted(replace(own, variations=ply.variations), f"{REPAIRED} written as {ply.move}")
                for ply, own in zip(written, swapped, strict=True)
            ]
        else:
            played = [
                _noted(replace(ply, move=move), f"{REPAIRED} written as {ply.move}")
                for ply, move in zip(written, slip.played, strict=True)
            ]
        plies[slip.at : slip.at + slip.written] = played
    # What reading found wrong in the main line is mended now.
    problems = tuple(problem for problem in record.problems if problem.ply is None)
    return replace(record, tags=dict(record.tags), plies=tuple(plies), comment=comment, problems=problems)


def with_claims_corrected(record: Record, corrections: dict[str, str]) -> Record:
    """The record with another Score or Result. A comment on its last ply keeps what was written."""
    for name, value in corrections.items():
        written = {record.tags[name], record.closing.get(name, value)} - {value}
        note = f"{REPAIRED} the {name.lower()} was written as {' and '.join(sorted(written))}"
        record = replace(record, plies=(*record.plies[:-1], _noted(record.plies[-1], note)))
    return record.with_tags(corrections) if corrections else record
