"""What a record's tags claim."""

from abandekit.notation.results import RESULTS, TERMINATIONS, Score, parse_score, result_of
from abandekit.records.problem import Problem
from abandekit.records.record import Record
from abandekit.rules.position import Position
from abandekit.rules.variants import GAMES, names_a_variant, start_of, variant_names
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import Message


def claimed_score(record: Record) -> Score | None:
    return parse_score(record.tags["Score"]) if "Score" in record.tags else None


def claimed_result(record: Record) -> str:
    result = record.tags.get("Result", "*")
    return result if result in RESULTS else "*"


def ended_early(record: Record) -> bool:
    """Whether the record gives a reason why its moves do not reach the game's end."""
    return record.tags.get("Termination") in TERMINATIONS[1:]


def is_ruled(record: Record) -> bool:
    """Whether an arbiter lets a recorded result stand."""
    return "Ruling" in record.tags and bool(record.tags["Ruling"].strip()) and claimed_result(record) != "*"


def ends_off_the_sheet(record: Record) -> bool:
    """Whether the Result and Score belong to a position that the written moves do not reach."""
    return not record.plies or record.tags.get("Termination") == "unrecorded"


def lacks_only_passes(end: Position, stated: Score | None) -> bool:
    """Whether both hands are empty at the stated score. Players then often leave the closing passes unwritten."""
    return stated is not None and end.hands == (0, 0) and end.score == stated


def is_played_out(record: Record, end: Position) -> bool:
    """Whether a game whose whole main line leads to `end` was played to its end."""
    if end.over:
        return True
    return not (ended_early(record) or ends_off_the_sheet(record)) and lacks_only_passes(
        end, claimed_score(record)
    )


def final_score(record: Record, end: Position) -> Score | None:
    """The score with which a valid record's game ended. Where a sheet merely stops, none is known."""
    if is_ruled(record):
        score = claimed_score(record) or (end.score if end.over and not ends_off_the_sheet(record) else None)
        # A score that says otherwise than the ruling has been overruled.
        return score if score and result_of(score) == claimed_result(record) else None
    if ends_off_the_sheet(record):
        return claimed_score(record)
    return end.score if is_played_out(record, end) or ended_early(record) else None


def bad_tag(record: Record, name: str, message: str) -> Problem:
    return Problem("bad-tag", message, record.origin.locate(name))


def starting_position(record: Record) -> Position | Problem:
    tags = record.tags
    try:
        return start_of(tags)
    except AbandekitError as error:
        if not names_a_variant(tags):
            game, _ = variant_names(tags)
            return bad_tag(record, "Board" if game.title() in GAMES else "Game", str(error))
        return bad_tag(record, "Position", Message("the position cannot be used: {error}", error=error))
