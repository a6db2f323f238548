"""Repairs for a record, from its own sheet or from both players'."""

from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import chain

from rapidfuzz.distance import Levenshtein

from abandekit.notation.moves import Move
from abandekit.records.identity import LONGEST_OPENING, Identity, identity_of
from abandekit.records.record import Record, each_record
from abandekit.repair.candidates import playable_start, ranked, repair_record
from abandekit.repair.expectation import Expectation, obstacle
from abandekit.repair.findings import Difference, Repairs
from abandekit.repair.search import LONGEST_SHEET, Reading, Search
from abandekit.repair.slips import (
    ANY_SLIP,
    LEFT_OUT,
    ONE_MOVE,
    REPAIRED,
    SWAPPED,
    Slip,
    extra_cost,
    miswriting_cost,
)
from abandekit.rules.position import Position
from abandekit.rules.replay import advance
from abandekit.support.wording import Message
from abandekit.validation.claims import is_ruled
from abandekit.validation.report import validate

MOST_READINGS = 256
# A record is compared with this many earlier records of the same players, which keeps the time linear.
MOST_COMPARED = 100
# The cost of a slip that both players made at the same ply, on the scale of slips.py.
SLIP_ON_BOTH_SHEETS = 8.0


def suggest_repairs(record: Record, against: Record | None = None) -> Repairs:
    """The likeliest ways to make a game legal and true to its result and score. Nothing is changed or saved.

    Args:
        against: The other player's sheet. It also shows slips that leave the game legal.

    Returns:
        A list of candidates, best first, which is empty if there is nothing to mend or nothing was found.
    """
    if against is None:
        return repair_record(record)
    if is_ruled(record) and validate(record).valid:
        return Repairs("valid")
    ours, theirs = record.moves[:LONGEST_SHEET], against.moves[:LONGEST_SHEET]
    differing = (
        []
        if _only_stops_sooner(against, record) or _only_stops_sooner(record, against, validly=True)
        else differences(ours, theirs)
    )
    repairs = _compare(record, against, differing)
    repairs.differences = differing
    return repairs


def _only_stops_sooner(sheet: Record, other: Record, validly: bool = False) -> bool:
    """Whether a sheet's moves are the beginning of the other sheet's and, if `validly`, need no more to be valid."""
    is_beginning = sheet.moves == other.moves[: len(sheet.plies)]
    return is_beginning and (not validly or (validate(sheet).valid and bool(sheet.tags.get("Score"))))


def match_sheets(records: Iterable[Record], others: Iterable[Record] | None = None) -> list[Record | None]:
    """For each record, the other sheet of its game, or None if there is no single such sheet.

    Args:
        others: The opponents' sheets. They are matched by their players, then by their round, and failing that by
            their order. Without `others`, the second sheets are looked for among `records` themselves.
    """
    records = list(each_record(records))
    if others is None:
        return _second_sheets(records)
    others = list(each_record(others))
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


def _second_sheets(records: list[Record]) -> list[Record | None]:
    """For each record, another that has the same two players, no other round, and mostly the same moves."""
    sheets: list[Record | None] = [None] * len(records)
    identities = [identity_of(record) for record in records]
    by_players: dict[frozenset[str], deque[int]] = defaultdict(lambda: deque(maxlen=MOST_COMPARED))
    for index, identity in enumerate(identities):
        earlier = by_players[frozenset(identity.players)]
        for twin in (other for other in earlier if _is_one_game(identity, identities[other])):
            # Of three sheets, each is given one that differs from it, if there is such a sheet.
            for own, other in ((index, twin), (twin, index)):
                if (known := sheets[own]) is None or known.moves == records[own].moves:
                    sheets[own] = records[other]
        earlier.append(index)
    return sheets


def _is_one_game(first: Identity, other: Identity) -> bool:
    if first.round and other.round and first.round != other.round:
        return False
    shared = min(len(first.moves), len(other.moves))
    is_one_pairing = first.round and all(first.players) and first.pairing == other.pairing
    slips = Levenshtein.distance(first.moves[:shared], other.moves[:shared], score_cutoff=shared // 3)
    # Without the same round and colours, only a long run of equal moves tells one game from a return game.
    return shared >= (1 if is_one_pairing else LONGEST_OPENING) and 3 * slips <= shared


def differences(ours: list[Move], theirs: list[Move]) -> list[Difference]:
    """One for each ply, but one for the two plies of a swap, and one for all the plies after a sheet stops."""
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
    while len(found) > 1 and _go_on_alone(found[-2], found[-1], len(ours), len(theirs)):
        last = found.pop()
        found[-1] = found[-1]._replace(ours=found[-1].ours + last.ours, theirs=found[-1].theirs + last.theirs)
    return found


def _go_on_alone(first: Difference, second: Difference, our_length: int, their_length: int) -> bool:
    """Whether both differences lie beyond the end of the same sheet."""
    return first.at == second.at == our_length or first.other_at == second.other_at == their_length


def _slip(sheet: list[Move], index: int, written: tuple[Move, ...], played: tuple[Move, ...]) -> Slip:
    """What the writer of `sheet` did, if the other sheet is right here."""
    if not written:
        return Slip(LEFT_OUT, "left-out", index, 0, played)
    if not played:
        return Slip(
            sum(extra_cost(sheet, index + at) for at in range(len(written))), "extra", index, len(written), ()
        )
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


def _compare(record: Record, other: Record, differing: list[Difference]) -> Repairs:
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
    our_claims, their_claims = Expectation.of(record, start), Expectation.of(other, start)
    expected = our_claims.joined_with(their_claims)
    notes = []
    if len(expected.scores) > 1 or len(expected.results) > 1:
        notes.append(f"This sheet claims {_claimed(our_claims)}, and the other {_claimed(their_claims)}.")
    if not differing and not notes:
        # A second sheet that says the same adds nothing to the search.
        return repair_record(record)
    if _rests_on_a_repair(record, other, differing, claims_differ=bool(notes)):
        repairs = repair_record(record)
        notes.append(
            "The sheets differ where one of them was repaired. A repair is no evidence, so they are not compared."
        )
    elif not differing and len(expected.results) > 1 and not expected.is_end(advance(start, ours).position):
        repairs = Repairs("not-in-moves", [], ["The moves do not decide it. Ask the players who won."])
    else:
        repairs = _from_both_sheets(record, other, expected)
    repairs.notes[:0] = notes
    return repairs


def _rests_on_a_repair(
    record: Record, other: Record, differing: list[Difference], claims_differ: bool
) -> bool:
    """Whether an earlier repair wrote something in which the sheets differ. Its comment may be on the ply before."""
    plies = [*record.plies[-1:], *other.plies[-1:]] if claims_differ else []
    for at, other_at, ours, theirs in differing:
        plies += (
            record.plies[at - (not ours) : at + len(ours)]
            + other.plies[other_at - (not theirs) : other_at + len(theirs)]
        )
    return any(REPAIRED in ply.comment for ply in plies)


def _from_both_sheets(record: Record, other: Record, expected: Expectation) -> Repairs:
    start, ours, theirs = playable_start(record), record.moves, other.moves

    def cost_of_its_end(reading: Reading) -> float:
        end = advance(start, reading.moves).position
        return expected.claims_cost(end) + expected.ending_cost(end)

    readings = _merged_readings(start, ours, theirs)
    # What is not tried here is a slip that both players made at the same ply.
    cost_of_the_untried = min((reading.cost for reading in readings), default=0) + SLIP_ON_BOTH_SHEETS
    if all(map(cost_of_its_end, readings)):
        # Both sheets may be wrong at one place, and then neither has the true move to offer.
        searches = [Search(sheet, start, expected) for sheet in (record, other)]
        lines = [reading.moves for reading in chain(readings, *(search.run() for search in searches))]
        readings = [_as_edits_of(ours, theirs, list(moves)) for moves in dict.fromkeys(map(tuple, lines))]
        longest = max(map(len, lines), default=0)
        cost_of_the_untried = ONE_MOVE * longest + sum(search.cost_of_the_untried for search in searches)
    if not readings:
        return Repairs("not-found", [], ["No reading of the two sheets replays."])
    readings = [reading._replace(cost=reading.cost + cost_of_its_end(reading)) for reading in readings]
    return ranked(record, expected, sorted(readings, key=lambda reading: reading.cost), cost_of_the_untried)


def _claimed(expected: Expectation) -> str:
    return " ".join([*sorted(expected.results), *map(str, sorted(expected.scores))]) or "nothing"
