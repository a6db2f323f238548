"""Repairs for one record: found, ranked and explained."""

from collections.abc import Iterator
from itertools import zip_longest

from abandekit.records.record import Record, command_for
from abandekit.repair.expectation import Expectation, obstacle, stops_early
from abandekit.repair.explanations import explanation, gap_notes
from abandekit.repair.findings import Candidate, Edit, Repairs
from abandekit.repair.search import Reading, Search
from abandekit.repair.slips import Slip, in_order, mended, with_claims_corrected
from abandekit.repair.weighing import weighed
from abandekit.rules.position import Position
from abandekit.rules.replay import advance
from abandekit.support.wording import Message
from abandekit.validation.claims import ended_early, is_ruled, starting_position
from abandekit.validation.report import first_error, validate

MOST_CANDIDATES = 10
# The status is `found` only if the first candidate is at least this likely.
SURE = 0.98
# From this probability on, a note warns that the true game may be none of those that were found.
NOTABLE_DOUBT = 0.1


def playable_start(record: Record) -> Position:
    start = starting_position(record)
    assert isinstance(start, Position), "obstacle() rules out a start that cannot be used"
    return start


def repair_record(record: Record) -> Repairs:
    report = validate(record)
    if problem := obstacle(record, report):
        return Repairs(
            "not-in-moves", [], [Message("Mend this by hand first: {message}.", message=problem.message)]
        )
    if report.valid and is_ruled(record):
        return Repairs("valid")
    start, written = playable_start(record), record.moves
    expected = Expectation.of(record, start)
    end, _, is_stopped = advance(start, written)
    is_as_claimed = not is_stopped and not expected.corrections(record, end)
    if is_as_claimed and not report.valid:
        fault = first_error(report)
        message = Message("The main line is sound. Mend this by hand: {message}.", message=fault.message)
        ruling = command_for(record, "edit", "--set", "Ruling=REASON")
        on_ruling = [Message("If an arbiter decided the result, say so: {command}", command=ruling)]
        return Repairs("not-in-moves", [], [message, *(on_ruling if fault.code == "result-mismatch" else [])])
    if is_as_claimed and not expected.ending_cost(end):
        return Repairs("valid")
    search = Search(record, start, expected)
    if report.valid:
        # It only stops short of the end, as when neither the last pass nor the score is written.
        search.most_slips = 1
        ends = [(reading, advance(start, reading.moves).position) for reading in search.run()]
        readings = [reading for reading, own in ends if own.over and not expected.claims_cost(own)]
        return (
            ranked(record, expected, readings, search.cost_of_the_untried) if readings else Repairs("valid")
        )
    stops = not is_stopped and not end.over and not ended_early(record)
    readings = [] if stops and stops_early(record, end) and not expected.is_end(end) else search.run()
    if stops:
        readings = [
            reading for reading in readings if _ends_without_invention(start, expected, reading, len(written))
        ]
    notes = []
    if not is_stopped and end.score not in expected.scores and end.score[::-1] in expected.scores:
        notes.append("The score is probably written with Black first.")
    if readings:
        repairs = ranked(record, expected, readings, search.cost_of_the_untried)
        repairs.notes += notes
        return repairs
    if stops:
        command = command_for(record, "edit", "--set", "Termination=unrecorded")
        advice = Message("If it went on unwritten, say so: {command}", command=command)
        stop = Message(
            "The moves are legal, but the sheet stops after 1 ply, before the game's end.",
            "The moves are legal, but the sheet stops after {count:,} plies, before the game's end.",
            count=len(written),
        )
        return Repairs("not-in-moves", [], [stop, advice, *notes])
    if search.gave_up:
        return Repairs("gave-up", [], ["Gave up: the search reached its bound and found no reading."])
    one, several = "No reading with up to one slip fits.", "No reading with up to {count} slips fits."
    return Repairs("not-found", [], [Message(one, several, count=search.most_slips)])


def _ends_without_invention(
    start: Position, expected: Expectation, reading: Reading, plies_written: int
) -> bool:
    """Whether a reading takes a legal sheet that stops to its end, adding nothing but passes below it."""
    added = [move for slip in reading.slips if slip.at == plies_written for move in slip.played]
    end = advance(start, reading.moves).position
    # Two slips, or two added moves, can bring many a sheet that stops to empty hands and its score.
    is_small_change = len(reading.slips) < 2 and len(reading.moves) < plies_written + 2
    has_ended = expected.is_end(end) if is_small_change else end.over
    if reading.slips and expected.claims_cost(end):
        return False
    return has_ended and all(move.kind == "pass" for move in added)


def ranked(
    record: Record, expected: Expectation, readings: list[Reading], cost_of_the_untried: float
) -> Repairs:
    """The likeliest readings as candidates, with notes on what is in doubt. `readings` come cheapest first."""
    start = playable_start(record)
    likeliest = weighed(start, expected, readings, cost_of_the_untried)
    best, best_weight = likeliest[0]
    is_sure = best_weight >= SURE
    candidates = []
    for reading, weight in likeliest[:MOST_CANDIDATES]:
        corrections = expected.corrections(record, advance(start, reading.moves).position)
        candidate = Candidate(
            with_claims_corrected(mended(record, reading.slips), corrections),
            [edit for slip in in_order(reading.slips) for edit in _edits(record, slip)],
            explanation(record, start, reading, corrections, is_likely=is_sure and reading is best),
            weight,
            corrections,
        )
        candidates.append(candidate)
    if is_sure:
        return Repairs("found", candidates)
    notes = list(gap_notes(record, start, expected, best, readings))
    if more := len(readings) - len(candidates):
        notes.append(Message("1 more reading fits too.", "{count:,} more readings fit too.", count=more))
    if 1 - sum(weight for _, weight in likeliest) >= NOTABLE_DOUBT:
        notes.append("The sheet may have more slips than were tried, so the true game may be none of these.")
    notes.append("No candidate is certain. Ask the players before you apply one.")
    return Repairs("ambiguous", candidates, notes)


def _edits(record: Record, slip: Slip) -> Iterator[Edit]:
    written = [ply.move.text for ply in record.plies[slip.at : slip.at + slip.written]]
    for offset, (was, now) in enumerate(zip_longest(written, (move.text for move in slip.played))):
        if was != now:
            yield Edit(slip.at + min(offset, len(written)) + 1, was, now)
