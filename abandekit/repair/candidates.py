"""Repairs for one record: found, ranked and explained."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from math import exp, log

from rapidfuzz.distance import Prefix

from abandekit.notation.moves import Move
from abandekit.notation.results import Score
from abandekit.records.record import Record, command_for
from abandekit.repair.expectation import Expectation, obstacle, stops_early
from abandekit.repair.findings import Candidate, Edit, Repairs
from abandekit.repair.search import Reading, Search
from abandekit.repair.slips import ONE_MOVE, Slip, in_order, mended
from abandekit.rules.numbering import first_slot, numbered, ply_name
from abandekit.rules.position import OPPONENT, Position
from abandekit.rules.replay import advance
from abandekit.support.wording import Message
from abandekit.validation.claims import ended_early, is_ruled, starting_position
from abandekit.validation.report import first_error, validate

MOST_WEIGHED = 24
MOST_CANDIDATES = 10
# A candidate must be this many times as likely as the next to be told apart from it.
CLEAR_LEAD = 3
# For each kind of slip, the words for a likely one and for a possible one.
_SLIP_CLAUSES = {
    "miswritten": ("{ply} was probably {played}", "{ply} may have been {played}"),
    "left-out": ("{ply} was probably left out", "{ply} may have been left out"),
    "extra": ("{moves} was probably written once too often", "{moves} may have been written once too often"),
    "swapped": (
        "{ply} and the next move, {next}, were probably swapped",
        "{ply} and the next move, {next}, may have been swapped",
    ),
    "columns": (
        "the columns were probably swapped for {count} plies from {moves}",
        "the columns may have been swapped for {count} plies from {moves}",
    ),
}
# Players are taken to prefer moves that gain points at once, by this much a point, but not always.
GREED = 1.0
WHIM = 0.35
# Where there are more legal moves, a sample stands for them all.
SAMPLE = 48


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
    as_written = None if is_stopped else expected.cost(end)
    if as_written is not None and not report.valid:
        fault = first_error(report)
        message = Message("The main line is sound. Mend this by hand: {message}.", message=fault.message)
        return Repairs("not-in-moves", [], [message])
    if as_written == 0:
        return Repairs("valid")
    misnumbered = [
        problem.ply for problem in record.problems if problem.code == "move-number" and problem.ply
    ]
    search = Search(start, written, expected, misnumbered)
    if report.valid:
        # It only stops short of the end, as when neither the last pass nor the score is written.
        search.most_slips = 1
        readings = [reading for reading in search.run() if advance(start, reading.moves).position.over]
        return ranked(record, readings, []) if readings else Repairs("valid")
    notes: list[str] = []
    if not is_stopped:
        code = "The moves are legal as written and give {score}, so the slip may be in the claim."
        notes = [Message(code, score=end.score)]
        if expected.score and expected.score == Score(end.score.black, end.score.white):
            notes.append("The score is probably written with Black first.")
            search.most_slips = 1
    stops = not is_stopped and not end.over and not ended_early(record)
    readings = [] if stops and stops_early(record, end) else search.run()
    if stops:
        readings = [
            reading for reading in readings if _ends_without_invention(start, expected, reading, len(written))
        ]
    if readings:
        return ranked(record, readings, notes)
    if stops:
        command = command_for(record, "edit", "--set", "Termination=unrecorded")
        advice = Message("If it went on unwritten, say so: {command}", command=command)
        stop = Message(
            "The moves are legal, but the sheet stops after 1 ply, before the game's end.",
            "The moves are legal, but the sheet stops after {count:,} plies, before the game's end.",
            count=len(written),
        )
        return Repairs("not-in-moves", [], [stop, advice, *notes[1:]])
    if search.gave_up:
        return Repairs("gave-up", [], ["Gave up: the search reached its bound and found no reading.", *notes])
    one, several = "No reading with up to one slip fits.", "No reading with up to {count} slips fits."
    return Repairs("not-found", [], [Message(one, several, count=search.most_slips), *notes])


def _ends_without_invention(
    start: Position, expected: Expectation, reading: Reading, plies_written: int
) -> bool:
    """Whether a reading takes a legal sheet that stops to its end, adding nothing but passes below it."""
    added = [move for slip in reading.slips if slip.at == plies_written for move in slip.played]
    end = advance(start, reading.moves).position
    # Two slips can bring many a sheet that stops to empty hands and its score.
    has_ended = expected.is_end(end) if len(reading.slips) == 1 else end.over
    return has_ended and all(move.kind == "pass" for move in added)


def ranked(record: Record, readings: list[Reading], notes: list[str]) -> Repairs:
    """Weigh the cheapest readings by how sensible their moves are, and explain the best."""
    start = playable_start(record)
    weighed = readings[:MOST_WEIGHED]
    if len(weighed) > 1:
        shared = min(Prefix.similarity(_texts(weighed[0]), _texts(reading)) for reading in weighed)
        fork = advance(start, weighed[0].moves[:shared]).position
        # The search charged a flat price for each move; now each gets its own.
        weighed = [
            reading._replace(
                cost=reading.cost + surprise(fork, reading.moves[shared:]) - ONE_MOVE * len(reading.moves)
            )
            for reading in weighed
        ]
        weighed.sort(key=lambda reading: round(reading.cost, 6))
    chances = [exp(weighed[0].cost - reading.cost) for reading in weighed]
    close = sum(chance * CLEAR_LEAD > 1 for chance in chances)
    is_clear = close == 1 and not notes
    candidates = [
        Candidate(
            mended(record, reading.slips),
            [edit for slip in in_order(reading.slips) for edit in _edits(record, slip)],
            _explanation(record, start, reading, is_likely=is_clear and not rank),
            chance / sum(chances),
        )
        for rank, (reading, chance) in enumerate(zip(weighed[:MOST_CANDIDATES], chances, strict=False))
    ]
    if close > 1:
        notes = [
            Message(
                "The first {close} cannot be told apart: ask the players, or compare the other sheet.",
                close=close,
            ),
            *notes,
        ]
    if len(readings) > len(candidates):
        code = "{count} more fit too, and are less likely."
        notes = [*notes, Message(code, count=len(readings) - len(candidates))]
    return Repairs("ambiguous" if close > 1 else "found", candidates, notes)


def _texts(reading: Reading) -> list[str]:
    return [move.text for move in reading.moves]


def _edits(record: Record, slip: Slip) -> Iterator[Edit]:
    written = [ply.move.text for ply in record.plies[slip.at : slip.at + slip.written]]
    for offset, (was, now) in enumerate(zip_longest(written, (move.text for move in slip.played))):
        if was != now:
            yield Edit(slip.at + min(offset, len(written)) + 1, was, now)


def _explanation(record: Record, start: Position, reading: Reading, is_likely: bool) -> str:
    """The sentence that says which slips a reading takes for granted, and what then follows."""
    end = advance(start, reading.moves).position
    outcome = Message(
        "all {count} plies are legal and the score is {score}", count=len(reading.moves), score=end.score
    )
    sentence, shift = "", 0
    for slip in in_order(reading.slips):
        index = slip.at + shift
        side, slot = start.turn if index % 2 == 0 else OPPONENT[start.turn], first_slot(record.tags) + index
        written = [ply.move.text[:20] for ply in record.plies[slip.at : slip.at + slip.written]]
        likely, possible = _SLIP_CLAUSES["columns" if slip.written > 2 else slip.kind]
        clause = Message(
            likely if is_likely else possible,
            ply=ply_name(side, slot, (written or slip.played)[0]),
            played=slip.played[0] if slip.played else "",
            moves=numbered(slot, " ".join(written if slip.kind == "extra" else written[:1])),
            next=written[-1] if written else "",
            count=slip.written,
        )
        sentence = Message("{first}, and {second}", first=sentence, second=clause) if sentence else clause
        shift += len(slip.played) - slip.written
    code = "{slips}: then {outcome}" if sentence else "This sheet as written: {outcome}"
    return Message(code, slips=sentence, outcome=outcome)


def _appeal(position: Position, move: Move) -> float:
    white, black = advance(position, [move]).position.score
    return exp(GREED * (white - black if position.turn == "white" else black - white))


@lru_cache(maxsize=4096)
def _choices(position: Position) -> tuple[int, float]:
    """The number of legal moves, and their appeal together."""
    legal = position.legal_moves()
    sample = legal[:: 1 + len(legal) // (SAMPLE + 1)]
    return len(legal), sum(_appeal(position, move) for move in sample) * len(legal) / len(sample)


def surprise(position: Position, moves: Sequence[Move]) -> float:
    """Minus the logarithm of the chance that these legal moves are played from `position`."""
    total = 0.0
    for move in moves:
        count, appeal = _choices(position)
        total -= log(WHIM / count + (1 - WHIM) * min(1, _appeal(position, move) / appeal))
        position = position.play(move)
    return total
