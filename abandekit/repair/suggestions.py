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
from abandekit.repair.slips import ANY_SLIP, LEFT_OUT, ONE_MOVE, SWAPPED, Slip, extra_cost, miswriting_cost
from abandekit.rules.position import Position
from abandekit.rules.replay import advance
from abandekit.support.errors import public
from abandekit.support.wording import Message
from abandekit.validation.report import validate

MOST_READINGS = 256
# A record is compared with this many earlier records of the same players, which keeps the time linear.
MOST_COMPARED = 100
# The cost of a slip that both players made at the same ply, on the scale of slips.py.
SLIP_ON_BOTH_SHEETS = 8.0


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
    repairs.differences = differing
    return repairs


@public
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
        twin = next((other for other in earlier if _is_one_game(identity, identities[other])), None)
        if twin is not None:
            sheets[index], sheets[twin] = records[twin], sheets[twin] or records[index]
        earlier.append(index)
    return sheets


def _is_one_game(first: Identity, other: Identity) -> bool:
    if first.round and other.round and first.round != other.round:
        return False
    shared = min(len(first.moves), len(other.moves))
    is_one_pairing = first.round and other.round and all(first.players)
    slips = Levenshtein.distance(first.moves[:shared], other.moves[:shared], score_cutoff=shared // 3)
    return shared >= (1 if is_one_pairing else LONGEST_OPENING) and 3 * slips <= shared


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
    own, other_sheets = Expectation.of(record, start), Expectation.of(other, start)
    expected = own.joined_with(other_sheets)
    claims_differ = len(expected.scores) > 1 or len(expected.results) > 1
    if ours == theirs and not claims_differ:
        # A second sheet that says the same adds nothing to the search.
        return repair_record(record)

    def with_cost_of_its_end(reading: Reading) -> Reading:
        end = advance(start, reading.moves).position
        return reading._replace(cost=reading.cost + expected.claims_cost(end) + expected.ending_cost(end))

    readings = _merged_readings(start, ours, theirs)
    # What the search leaves untried here is a slip that both players made at the same ply.
    cost_of_the_untried = min((reading.cost for reading in readings), default=0) + SLIP_ON_BOTH_SHEETS
    if all(with_cost_of_its_end(reading) != reading for reading in readings):
        # Both sheets may be wrong at one place, and then neither has the true move to offer.
        searches = [Search(sheet, start, expected) for sheet in (record, other)]
        lines = [reading.moves for reading in chain(readings, *(search.run() for search in searches))]
        readings = [_as_edits_of(ours, theirs, list(moves)) for moves in dict.fromkeys(map(tuple, lines))]
        cost_of_the_untried = ONE_MOVE * len(ours) + sum(search.cost_of_the_untried for search in searches)
    if readings:
        readings = sorted(map(with_cost_of_its_end, readings), key=lambda reading: reading.cost)
        repairs = ranked(record, expected, readings, cost_of_the_untried)
    else:
        repairs = Repairs("not-found", [], ["No reading of the two sheets replays."])
    if claims_differ:
        repairs.notes.insert(0, f"This sheet claims {_claimed(own)}, and the other {_claimed(other_sheets)}.")
    return repairs


def _claimed(expected: Expectation) -> str:
    return " ".join([*sorted(expected.results), *map(str, sorted(expected.scores))]) or "nothing"
