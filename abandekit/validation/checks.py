"""Checking a record's claims: each tag alone, and against each other and the board."""

from collections.abc import Iterator

from abandekit.english import listed, quoted
from abandekit.notation.results import RESULTS, TERMINATIONS, Score, parse_score, result_of
from abandekit.problem import Problem
from abandekit.record import Record
from abandekit.rules.position import Position
from abandekit.validation.claims import (
    bad_tag,
    claimed_result,
    claimed_score,
    ended_early,
    ends_off_the_sheet,
    is_played_out,
    is_ruled,
    named_players,
)

# The second is PGN's word for a game that is still going on.
_NO_TERMINATION = ("", "unterminated")


def _has_other_termination(record: Record) -> bool:
    termination = record.tags.get("Termination", "")
    return termination not in TERMINATIONS and termination.strip().lower() not in _NO_TERMINATION


def check_tags(record: Record) -> list[Problem]:
    """An empty value says nothing, as a blank field on a form."""
    tags, problems = record.tags, []
    if (result := tags.get("Result")) and result not in RESULTS:
        problems.append(bad_tag(record, "Result", f"Result is {listed(RESULTS, 'or')}, not {quoted(result)}"))
    if (score := tags.get("Score")) and not parse_score(score):
        message = f"Score is two numbers such as 14:13, White first, not {quoted(score)}"
        problems.append(bad_tag(record, "Score", message))
    if "Termination" not in tags:
        return problems
    if _has_other_termination(record):
        message = (
            f"{quoted(tags['Termination'])} names no one cause for the end of the game; it is kept as it is"
        )
        hint = f"the causes are {listed(TERMINATIONS)}"
        location = record.origin.locate("Termination")
        problems.append(Problem("unknown-termination", message, location, "warning", hint=hint))
    if tags["Termination"] == "bye" and len(named_players(record)) != 1:
        problems.append(
            bad_tag(record, "Termination", "a bye names exactly one player, as White or as Black")
        )
    return problems


def check_outcome(record: Record, end: Position, score: Score, replayed: bool) -> list[Problem]:
    """Compare the tags, the closing words and, if the whole main line was `replayed`, the board."""
    is_off_the_sheet = ends_off_the_sheet(record)
    problems = list(_contradictions(record, end, replayed and not is_off_the_sheet)) if record.closing else []
    if is_off_the_sheet:
        problems += _result_against_score(record)
    elif replayed:
        problems += _claims_against_board(record, end, score)
    return problems


def _contradictions(record: Record, end: Position, knows_the_end: bool) -> Iterator[Problem]:
    if "Result" in record.closing:
        message = f"the Result tag says {claimed_result(record)}, but the moves close with {record.closing['Result']}"
        hint = f"on the board the game ends {end.result} at {end.score}" if knows_the_end and end.over else ""
        yield Problem("result-mismatch", message, record.origin.locate("Result"), hint=hint)
    if "Score" in record.closing:
        message = f"the Score tag says {record.tags.get('Score')}, but the moves close with {record.closing['Score']}"
        hint = f"the board has {end.score}" if knows_the_end else ""
        yield Problem("score-mismatch", message, record.origin.locate("Score"), hint=hint)


def _result_against_score(record: Record) -> Iterator[Problem]:
    """A player can resign or lose on time while ahead."""
    result, claimed = claimed_result(record), claimed_score(record)
    went_to_the_end = record.tags.get("Termination") == "unrecorded" or not ended_early(record)
    if claimed and went_to_the_end and not record.closing and result not in ("*", result_of(claimed)):
        message = f"the record says {result}, but its score {claimed} means {result_of(claimed)}"
        yield Problem(
            "result-mismatch", message, record.origin.locate("Result"), hint="a score names White first"
        )


def _claims_against_board(record: Record, end: Position, score: Score) -> Iterator[Problem]:
    result, claimed = claimed_result(record), claimed_score(record)
    if result != "*" and "Result" not in record.closing:
        is_over = is_played_out(record, end)
        if is_over and result != result_of(score):
            message = f"the record says {result}, but the game ends {result_of(score)} at {score}"
            yield Problem("result-mismatch", message, record.origin.locate("Result"))
        elif not (is_over or ended_early(record) or is_ruled(record) or _has_other_termination(record)):
            message = f"the record says {result}, but the game has not ended"
            hint = (
                'say why, as in [Termination "resignation"], or [Termination "unrecorded"] if the sheet stops'
            )
            yield Problem("unfinished", message, record.origin.locate("Result"), "warning", hint=hint)
    if claimed and claimed != score and "Score" not in record.closing:
        hint = ""
        if claimed == Score(score.black, score.white):
            hint = "a score names White first"
        elif not end.over and not ended_early(record):
            hint = 'if the game went on after the last move written, add [Termination "unrecorded"]'
        message = f"the record says {claimed}, but the board has {score}"
        yield Problem("score-mismatch", message, record.origin.locate("Score"), hint=hint)
