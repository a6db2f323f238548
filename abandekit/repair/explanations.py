"""Readings of a sheet, put into words."""

from collections.abc import Iterator

from abandekit.records.record import Record
from abandekit.repair.expectation import Expectation
from abandekit.repair.search import Reading
from abandekit.repair.slips import Slip, in_order
from abandekit.rules.numbering import first_slot, numbered, ply_name
from abandekit.rules.position import OPPONENT, Position, Side
from abandekit.rules.replay import advance
from abandekit.support.wording import Message, listed

# For each kind of slip, the words for a likely one and for a possible one.
_SLIP_CLAUSES = {
    "miswritten": ("{ply} was probably {played}", "{ply} may have been {played}"),
    "left-out": ("{ply} was probably left out", "{ply} may have been left out"),
    "row": ("the row {row} was probably left out", "the row {row} may have been left out"),
    "rest": (
        "the sheet probably stops early, and lacks {count} plies from {ply}",
        "the sheet may stop early, and lack {count} plies from {ply}",
    ),
    "surplus": (
        "the {count} plies from {ply} were probably never played",
        "the {count} plies from {ply} may never have been played",
    ),
    "extra": (
        "the entry {moves} was probably written once too often",
        "the entry {moves} may have been written once too often",
    ),
    "swapped": (
        "{ply} and the next move, {next}, were probably swapped",
        "{ply} and the next move, {next}, may have been swapped",
    ),
    "columns": (
        "the columns were probably swapped for {count} plies from {moves}",
        "the columns may have been swapped for {count} plies from {moves}",
    ),
}
_CLAIM_CLAUSES = ("the {claim} should probably be {value}", "the {claim} should perhaps be {value}")


def _placed(reading: Reading) -> Iterator[tuple[Slip, int]]:
    """Each slip of a reading, with the index at which it lies among the moves that were played."""
    shift = 0
    for slip in in_order(reading.slips):
        yield slip, slip.at + shift
        shift += len(slip.played) - slip.written


def _side_at(start: Position, index: int) -> Side:
    return start.turn if index % 2 == 0 else OPPONENT[start.turn]


def _kind_in_words(slip: Slip) -> str:
    plies = max(slip.written, len(slip.played))
    if plies > 2:
        return {"swapped": "columns", "left-out": "rest", "extra": "surplus"}[slip.kind]
    return "row" if plies == 2 and slip.kind == "left-out" else slip.kind


def explanation(
    record: Record, start: Position, reading: Reading, corrections: dict[str, str], is_likely: bool
) -> str:
    """The sentence that says which slips and wrong claims a reading assumes, and what then follows."""
    clauses, wording = [], 0 if is_likely else 1
    for slip, index in _placed(reading):
        slot = first_slot(record.tags) + index
        written = [ply.move.text[:20] for ply in record.plies[slip.at : slip.at + slip.written]]
        clause = _SLIP_CLAUSES[_kind_in_words(slip)][wording].format(
            ply=ply_name(_side_at(start, index), slot, (written or slip.played)[0]),
            played=slip.played[0] if slip.played else "",
            row=numbered(slot, " ".join(map(str, slip.played))),
            moves=numbered(slot, " ".join(written if slip.kind == "extra" else written[:1])),
            next=written[-1] if written else "",
            count=max(slip.written, len(slip.played)),
        )
        clauses.append(clause)
    clauses += [
        _CLAIM_CLAUSES[wording].format(claim=name.lower(), value=value) for name, value in corrections.items()
    ]
    score = advance(start, reading.moves).position.score
    outcome = f"all {len(reading.moves)} plies are legal and the score is {score}"
    if reading.slips:
        sentence = ", and ".join(clauses)
        return f"{'T' + sentence[1:] if sentence.startswith('the ') else sentence}: then {outcome}"
    if corrections:
        return f"The moves are legal as written, and {listed(clauses)}"
    return f"This sheet as written: {outcome}"


def gap_notes(
    record: Record, start: Position, expected: Expectation, best: Reading, readings: list[Reading]
) -> Iterator[str]:
    """For each move of the best reading that is missing or unreadable on the sheet, all the moves that fit there."""
    claims_cost = expected.claims_cost(advance(start, best.moves).position)
    for slip, first in _placed(best):
        is_unreadable = slip.kind == "miswritten" and record.plies[slip.at].move.kind == "unreadable"
        if slip.kind != "left-out" and not is_unreadable:
            continue
        last = first + len(slip.played)
        rivals = [
            reading.moves
            for reading in readings
            if (reading.moves[:first], reading.moves[last:]) == (best.moves[:first], best.moves[last:])
            and len(reading.moves) == len(best.moves)
            and expected.claims_cost(advance(start, reading.moves).position) <= claims_cost
        ]
        for index in range(first, last):
            if len(fitting := sorted({moves[index].text for moves in rivals})) > 1:
                yield Message(
                    "{side}'s {number} move {fault}; any of {moves:commas} fits.",
                    side=_side_at(start, index).title(),
                    number=_ordinal((first_slot(record.tags) + index) // 2),
                    fault="cannot be read" if is_unreadable else "is missing",
                    moves=fitting,
                )


def _ordinal(number: int) -> str:
    """A move's number as in `11th`. Black's first piece is placed before move 1."""
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}" if number else "opening"
