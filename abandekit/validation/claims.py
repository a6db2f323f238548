"""Interprets what a record claims about its game in the tags Result, Score, Termination, Ruling and Position.

A claim is what the record says, as opposed to what replaying its moves shows. `validate`, the standings and
the diagrams all use these functions, so they agree on how a game ended.
"""

from abandekit.notation.results import RESULTS, TERMINATIONS, Score, parse_score, result_of
from abandekit.records.problem import Problem
from abandekit.records.record import Record
from abandekit.rules.position import Position
from abandekit.rules.variants import GAMES, names_a_variant, start_of, variant_names
from abandekit.support.errors import AbandekitError


def claimed_score(record: Record) -> Score | None:
    """Return the score in the Score tag, or None if the tag is missing or malformed."""
    return parse_score(record.tags["Score"]) if "Score" in record.tags else None


def claimed_result(record: Record) -> str:
    """Return the result in the Result tag, or `*` if the tag is missing or malformed."""
    result = record.tags.get("Result", "*")
    return result if result in RESULTS else "*"


def ended_early(record: Record) -> bool:
    """Return whether the Termination tag explains why the moves stop before the end, as `resignation` does."""
    return record.tags.get("Termination") in TERMINATIONS[1:]


def is_ruled(record: Record) -> bool:
    """Return whether the record has a Ruling and a Result.

    A ruling is an arbiter's decision that the recorded result counts, although the record has an illegal move
    or a wrong score.
    """
    return "Ruling" in record.tags and bool(record.tags["Ruling"].strip()) and claimed_result(record) != "*"


def lacks_final_moves(record: Record) -> bool:
    """Return whether the Result and Score belong to a later position than the written moves reach.

    This is so if the record has no moves at all, or if its Termination is `unrecorded`.
    """
    return not record.plies or record.tags.get("Termination") == "unrecorded"


def is_played_out(record: Record, end: Position) -> bool:
    """Return whether the game was played to its end. `end` is the position after the record's whole main line.

    Players often leave out the two final passes. So a game also counts as played to its end if both hands are
    empty and the Score tag matches the board.
    """
    if end.over:
        return True
    if ended_early(record) or lacks_final_moves(record):
        return False
    return end.hands == (0, 0) and end.score == claimed_score(record)


def final_score(record: Record, end: Position) -> Score | None:
    """Return the final score of a valid record's game. `end` is the position after the record's main line.

    Return None if the score is unknown, as it is when the moves stop early and no tag says why.
    """
    if is_ruled(record):
        score = claimed_score(record) or (end.score if end.over and not lacks_final_moves(record) else None)
        # A score that contradicts the ruled result does not count.
        return score if score and result_of(score) == claimed_result(record) else None
    if lacks_final_moves(record):
        return claimed_score(record)
    return end.score if is_played_out(record, end) or ended_early(record) else None


def bad_tag(record: Record, name: str, message: str) -> Problem:
    """Return a `bad-tag` error that points at the record's tag `name`."""
    return Problem("bad-tag", message, record.origin.locate(name))


def starting_position(record: Record) -> Position | Problem:
    """Return the position from which a record starts, or the problem with its Game, Board or Position tag."""
    tags = record.tags
    try:
        return start_of(tags)
    except AbandekitError as error:
        if not names_a_variant(tags):
            game, _ = variant_names(tags)
            return bad_tag(record, "Board" if game.title() in GAMES else "Game", str(error))
        return bad_tag(record, "Position", f"the starting position cannot be used: {error}")
