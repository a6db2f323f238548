"""Describes a reconstruction in sentences for the user, such as "White's 9. c5 was probably c6"."""

from collections.abc import Iterator

from abandekit.records.record import Record
from abandekit.repair.expectation import ClaimedEnding
from abandekit.repair.search import Reconstruction
from abandekit.repair.slips import Slip, in_order
from abandekit.rules.numbering import first_slot, numbered, ply_name
from abandekit.rules.position import OPPONENT, Position, Side
from abandekit.support.wording import listed

# The verbs for a candidate that is nearly certain, and the verbs for any other candidate.
_SURE = {"was": "was probably", "were": "were probably", "should": "should probably"}
_UNSURE = {"was": "may have been", "were": "may have been", "should": "should perhaps"}

# The clause for each kind of slip. A long slip covers more than two plies.
_CLAUSES = {
    "miswritten": "{ply} {was} {played}",
    "left-out": "{ply} {was} left out",
    "left-out row": "the row {row} {was} left out",
    "long left-out": "the last {count} plies, starting with {ply}, {were} left out",
    "extra": "the entry {entry} {was} written by mistake",
    "long extra": "the last {count} plies, starting with {ply}, {were} written but never played",
    "swapped": "{ply} and the next move, {next}, {were} swapped",
    "long swapped": "the columns {were} swapped for {count} plies, starting with {entry}",
}


def _slips_with_indexes(found: Reconstruction) -> Iterator[tuple[Slip, int]]:
    """Yield each slip with its index among the played moves. `Slip.at` is its index among the written moves."""
    shift = 0
    for slip in in_order(found.slips):
        yield slip, slip.at + shift
        shift += len(slip.played) - slip.length


def _side_at(start: Position, index: int) -> Side:
    return start.turn if index % 2 == 0 else OPPONENT[start.turn]


def _clause_for(slip: Slip) -> str:
    """Return the template that describes a slip.

    Plies that are left out or extra form a slip of more than two plies only where one of two scoresheets stops early.
    """
    plies = max(slip.length, len(slip.played))
    if plies > 2:
        return _CLAUSES[f"long {slip.kind}"]
    return _CLAUSES["left-out row" if plies == 2 and slip.kind == "left-out" else slip.kind]


def explain(record: Record, found: Reconstruction, corrections: dict[str, str], is_sure: bool) -> str:
    """Return a sentence that names a reconstruction's slips, and says what the game is like once they are corrected.

    `corrections` has the right Score and Result if the written values are wrong. If `is_sure` is true, the sentence
    says "was probably" instead of "may have been".
    """
    clauses, verbs = [], _SURE if is_sure else _UNSURE
    for slip, index in _slips_with_indexes(found):
        slot = first_slot(record.tags) + index
        written = [ply.move.text[:20] for ply in record.plies[slip.at : slip.at + slip.length]]
        clause = _clause_for(slip).format(
            ply=ply_name(_side_at(found.start, index), slot, (written or slip.played)[0]),
            played=slip.played[0] if slip.played else "",
            row=numbered(slot, " ".join(map(str, slip.played))),
            entry=numbered(slot, " ".join(written if slip.kind == "extra" else written[:1])),
            next=written[-1] if written else "",
            count=max(slip.length, len(slip.played)),
            **verbs,
        )
        clauses.append(clause)
    clauses += [f"the {name.lower()} {verbs['should']} be {value}" for name, value in corrections.items()]
    outcome = f"all {len(found.moves)} plies are legal and the score is {found.end.score}"
    if found.slips:
        sentence = ", and ".join(clauses)
        return f"{sentence[0].upper()}{sentence[1:]}: then {outcome}"
    if corrections:
        return f"The moves are legal as written, and {listed(clauses)}"
    return f"This scoresheet {'is probably' if is_sure else 'may be'} right as written: {outcome}"


def describe_gaps(
    record: Record, claimed: ClaimedEnding, best: Reconstruction, reconstructions: list[Reconstruction]
) -> Iterator[str]:
    """Yield a note for each missing or unreadable move of the best reconstruction, if several moves fit there.

    An example is "White's 11th move is missing; any of d4, d5, f1 fits."
    """
    for slip, first in _slips_with_indexes(best):
        is_unreadable = slip.kind == "miswritten" and record.plies[slip.at].move.kind == "unreadable"
        if slip.kind != "left-out" and not is_unreadable:
            continue
        last = first + len(slip.played)
        # The rivals differ from the best reconstruction only in this gap, and fit the score and result as well.
        rivals = [
            found.moves
            for found in reconstructions
            if (found.moves[:first], found.moves[last:]) == (best.moves[:first], best.moves[last:])
            and len(found.moves) == len(best.moves)
            and claimed.claims_cost(found.end) <= claimed.claims_cost(best.end)
        ]
        for index in range(first, last):
            if len(fitting := sorted({moves[index].text for moves in rivals})) > 1:
                side, number = _side_at(best.start, index).title(), (first_slot(record.tags) + index) // 2
                problem = "cannot be read" if is_unreadable else "is missing"
                yield f"{side}'s {_ordinal(number)} move {problem}; any of {', '.join(fitting)} fits."


def _ordinal(number: int) -> str:
    """Return a move number in the form `11th`. Black's first piece comes before move 1, so move 0 is `opening`."""
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}" if number else "opening"
