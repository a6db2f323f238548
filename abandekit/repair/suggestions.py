"""Repairs for a record, from its own sheet or from both players'."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

from abandekit.notation.moves import Move
from abandekit.records.identity import identity_of
from abandekit.records.record import Record, each_record
from abandekit.repair.candidates import playable_start, ranked, repair_record
from abandekit.repair.expectation import Expectation, obstacle
from abandekit.repair.findings import Difference, Repairs
from abandekit.repair.search import LONGEST_SHEET, Reading, Search
from abandekit.repair.slips import ANY_SLIP, LEFT_OUT, ONE_MOVE, SWAPPED, Slip, extra_cost, miswriting_cost
from abandekit.rules.position import Position
from abandekit.rules.replay import advance
from abandekit.support.errors import public
from abandekit.support.wording import Message
from abandekit.validation.report import validate

MOST_READINGS = 256
# A reading replays, but to an end that neither sheet claims.
AGAINST_CLAIMS = 12.0


@public
def suggest_repairs(record: Record, against: Record | None = None) -> Repairs:
    """The likeliest ways to make a game legal and true to its result and score. Nothing is changed or saved.

    Args:
        against: The other player's sheet. It also shows slips that leave the game legal.

    Returns:
        A list of candidates, best first, which is empty if there is nothing to mend or nothing was found.
    """
    if against is None:
        return repair_record(record)
    differing = differences(record.moves[:LONGEST_SHEET], against.moves[:LONGEST_SHEET])
    repairs = compare(record, against)
    if not differing and not repairs.notes and validate(record).valid:
        return Repairs("valid")
    repairs.differences = differing
    return repairs


@public
def match_sheets(records: Iterable[Record], others: Iterable[Record]) -> list[Record | None]:
    """For each record, the other sheet of its game, or None if `others` has no single one.

    Sheets are matched by their players, then by their round, and failing that by their order.
    """
    records, others = list(each_record(records)), list(each_record(others))
    if len(records) == len(others) == 1:
        return [others[0]]
    identities = [identity_of(other) for other in others]
    alike: dict[tuple[str, ...], list[Record]] = defaultdict(list)
    for other, identity in zip(others, identities, strict=True):
        alike[identity.players].append(other)
        alike[identity.pairing].append(other)

    def sheet_of(index: int, record: Record) -> Record | None:
        own = identity_of(record)
        same = alike[own.players] if len(alike[own.players]) < 2 else alike[own.pairing]
        if len(same) == 1 and any(own.players):
            return same[0]
        if len(others) != len(records):
            return None
        theirs = identities[index].players
        return others[index] if theirs == own.players or not (any(theirs) and any(own.players)) else None

    return [sheet_of(index, record) for index, record in enumerate(records)]


def differences(ours: list[Move], theirs: list[Move]) -> list[Difference]:
    """One for each ply, but one for the two plies of a swap."""
    found: list[Difference] = []
    numbers: dict[Move, int] = {}
    sheets = ([numbers.setdefault(move, len(numbers)) for move in moves] for moves in (ours, theirs))
    for edit in Levenshtein.editops(*sheets):
        at, other_at = edit.src_pos, edit.dest_pos
        if found and (earlier := found[-1]).at + len(earlier.ours) >= at - 1:
            pair = tuple(ours[earlier.at : earlier.at + 2])
            other_pair = tuple(theirs[earlier.other_at : earlier.other_at + 2])
            ends = (
                (at if edit.tag == "insert" else at + 1),
                (other_at if edit.tag == "delete" else other_at + 1),
            )
            if pair == other_pair[::-1] and ends == (earlier.at + 2, earlier.other_at + 2):
                found[-1] = earlier._replace(ours=pair, theirs=other_pair)
                continue
        mine = () if edit.tag == "insert" else (ours[at],)
        found.append(Difference(at, other_at, mine, () if edit.tag == "delete" else (theirs[other_at],)))
    return found


def _slip(sheet: list[Move], index: int, written: tuple[Move, ...], played: tuple[Move, ...]) -> Slip:
    """What the writer of `sheet` did, if the other sheet is right here."""
    if not written:
        return Slip(LEFT_OUT, "left-out", index, 0, played)
    if not played:
        return Slip(extra_cost(sheet, index), "extra", index, 1, ())
    if len(written) == 2:
        return Slip(SWAPPED, "swapped", index, 2, played)
    return Slip(miswriting_cost(written[0], played[0]), "miswritten", index, 1, played)


def _merged_readings(start: Position, ours: list[Move], theirs: list[Move]) -> list[Reading]:
    """The legal lines that follow one sheet or the other at each difference."""
    lines = [(Reading(0, [], ()), start)]
    done = 0
    for difference in [*differences(ours, theirs), None]:
        shared = ours[done : difference.at if difference else None]
        choices: list[tuple[float, tuple[Move, ...], tuple[Slip, ...]]] = [(0, (), ())]
        if difference:
            index, other_index, mine, other = difference
            our_slip = _slip(ours, index, mine, other)
            choices = [
                (_slip(theirs, other_index, other, mine).cost, mine, ()),
                (our_slip.cost, other, (our_slip,)),
            ]
            done = index + len(mine)
        grown = []
        for reading, position in lines:
            for cost, moves, slips in choices:
                after, _, is_stopped = advance(position, [*shared, *moves])
                if not is_stopped:
                    total = reading.cost + cost + ONE_MOVE * len(moves)
                    grown.append(
                        (Reading(total, [*reading.moves, *shared, *moves], reading.slips + slips), after)
                    )
        lines = sorted(grown, key=lambda line: line[0].cost)[:MOST_READINGS]
    return [reading for reading, _ in lines]


def _as_edits_of(ours: list[Move], theirs: list[Move], moves: list[Move]) -> Reading:
    slips, their_slips = (
        [_slip(sheet, index, written, played) for index, _, written, played in differences(sheet, moves)]
        for sheet in (ours, theirs)
    )
    cost = sum(ANY_SLIP + slip.cost for slip in slips + their_slips) + ONE_MOVE * len(moves)
    return Reading(cost, moves, tuple(slips))


def compare(record: Record, other: Record) -> Repairs:
    of_this, of_the_other = (
        "Mend this sheet by hand first: {fault}.",
        "Mend the other sheet by hand first: {fault}.",
    )
    for sheet, code in ((record, of_this), (other, of_the_other)):
        if problem := obstacle(sheet, validate(sheet)):
            return Repairs("not-in-moves", [], [Message(code, fault=problem.message)])
    start, ours, theirs = playable_start(record), record.moves, other.moves
    if playable_start(other) != start:
        return Repairs(
            "not-in-moves", [], ["The two sheets name different games, boards or starting positions."]
        )
    if max(len(ours), len(theirs)) > LONGEST_SHEET:
        message = Message(
            "Gave up: a sheet has more than {longest_sheet} plies.", longest_sheet=LONGEST_SHEET
        )
        return Repairs("gave-up", [], [message])
    first, second = Expectation.of(record, start), Expectation.of(other, start)
    claims = [first.completed_by(second), second.completed_by(first)]
    notes: list[str] = []
    if (claims[0].score, claims[0].result) != (claims[1].score, claims[1].result):
        said = [f"{claim.result} {claim.score or ''}".strip() for claim in claims]
        code = "This sheet claims {ours}, and the other {theirs}."
        notes.append(Message(code, ours=said[0], theirs=said[1]))

    def claim_cost(moves: list[Move]) -> float:
        end = advance(start, moves).position
        costs = [claim.cost(end) for claim in claims]
        return min((cost for cost in costs if cost is not None), default=AGAINST_CLAIMS)

    readings = _merged_readings(start, ours, theirs)
    if all(claim_cost(reading.moves) == AGAINST_CLAIMS for reading in readings):
        # Both sheets are wrong at one place, so neither has the true move to offer.
        lines = [reading.moves for reading in readings]
        for moves, claim in zip((ours, theirs), claims, strict=True):
            lines += [reading.moves for reading in Search(start, moves, claim, []).run()]
        readings = [_as_edits_of(ours, theirs, list(moves)) for moves in dict.fromkeys(map(tuple, lines))]
    if not readings:
        return Repairs("not-found", [], ["No reading of the two sheets replays.", *notes])
    readings = [reading._replace(cost=reading.cost + claim_cost(reading.moves)) for reading in readings]
    repair = ranked(record, sorted(readings, key=lambda reading: reading.cost), notes)
    if claim_cost(repair[0].moves) == AGAINST_CLAIMS:
        repair.notes.append("The first reading agrees with neither sheet's score and result.")
    return repair
