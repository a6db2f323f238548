"""Checking what a record's tags claim."""

from collections.abc import Iterator

from abandekit.english import listed, quoted
from abandekit.errors import AbandekitError
from abandekit.notation.results import RESULTS, TERMINATIONS, Score, parse_score, result_of
from abandekit.problem import Problem
from abandekit.record import Record
from abandekit.rules.position import Position
from abandekit.rules.variants import GAMES, names_a_variant, start_of, variant_names

# PGN's word for a game that is still going on.
_NO_TERMINATION = ("", "unterminated")
_NOBODY = ("", "?", "-", "–", "—", "bye", "spielfrei", "riposo")


def claimed_score(record: Record) -> Score | None:
    return parse_score(record.tags["Score"]) if "Score" in record.tags else None


def claimed_result(record: Record) -> str:
    result = record.tags.get("Result", "*")
    return result if result in RESULTS else "*"


def ended_early(record: Record) -> bool:
    """Whether the record gives a reason why the game did not reach its end."""
    return record.tags.get("Termination") in TERMINATIONS[1:]


def _has_other_termination(record: Record) -> bool:
    termination = record.tags.get("Termination", "")
    return termination not in TERMINATIONS and termination.strip().lower() not in _NO_TERMINATION


def named_players(record: Record) -> dict[str, str]:
    """The name for White and for Black, where the tag holds a real one."""
    names = {side: " ".join(record.tags.get(side, "").split()) for side in ("White", "Black")}
    return {side: name for side, name in names.items() if name.lower() not in _NOBODY}


def _bad_tag(record: Record, name: str, message: str) -> Problem:
    return Problem("bad-tag", message, record.origin.locate(name))


def starting_position(record: Record) -> Position | Problem:
    tags = record.tags
    try:
        return start_of(tags)
    except AbandekitError as error:
        if not names_a_variant(tags):
            game, _ = variant_names(tags)
            return _bad_tag(record, "Board" if game.title() in GAMES else "Game", str(error))
        return _bad_tag(record, "Position", f"the position cannot be used: {error}")


def check_tags(record: Record) -> list[Problem]:
    """An empty value says nothing, as a blank field on a form."""
    tags, problems = record.tags, []
    if (result := tags.get("Result")) and result not in RESULTS:
        problems.append(
            _bad_tag(record, "Result", f"Result is {listed(RESULTS, 'or')}, not {quoted(result)}")
        )
    if _has_other_termination(record):
        message = (
            f"{quoted(tags['Termination'])} names no one cause for the end of the game; it is kept as it is"
        )
        hint = f"the causes are {listed(TERMINATIONS)}"
        location = record.origin.locate("Termination")
        problems.append(Problem("unknown-termination", message, location, "warning", hint=hint))
    if (score := tags.get("Score")) and not parse_score(score):
        message = f"Score is two numbers such as 14:13, White first, not {quoted(score)}"
        problems.append(_bad_tag(record, "Score", message))
    if tags.get("Termination") == "bye" and len(named_players(record)) != 1:
        problems.append(
            _bad_tag(record, "Termination", "a bye names exactly one player, as White or as Black")
        )
    return problems


def check_outcome(record: Record, end: Position, score: Score, replayed: bool) -> Iterator[Problem]:
    """Compare the tags, the closing words and, if the whole main line was `replayed`, the board."""
    locate = record.origin.locate
    result, claimed = claimed_result(record), claimed_score(record)
    if "Result" in record.closing:
        message = f"the Result tag says {result}, but the moves close with {record.closing['Result']}"
        hint = f"on the board the game ends {end.result} at {score}" if replayed and end.over else ""
        yield Problem("result-mismatch", message, locate("Result"), hint=hint)
    elif replayed and result != "*":
        if not end.over:
            if not ended_early(record) and not _has_other_termination(record):
                message = f"the record says {result}, but the game has not ended"
                hint = 'if it ended early, say why, as in [Termination "resignation"]'
                yield Problem("unfinished", message, locate("Result"), "warning", hint=hint)
        elif result != result_of(score):
            message = f"the record says {result}, but the game ends {result_of(score)} at {score}"
            yield Problem("result-mismatch", message, locate("Result"))
    if "Score" in record.closing:
        message = (
            f"the Score tag says {record.tags['Score']}, but the moves close with {record.closing['Score']}"
        )
        hint = f"the board has {score}" if replayed else ""
        yield Problem("score-mismatch", message, locate("Score"), hint=hint)
    elif replayed and claimed and claimed != score:
        hint = "a score names White first" if claimed == Score(score.black, score.white) else ""
        yield Problem(
            "score-mismatch",
            f"the record says {claimed}, but the board has {score}",
            locate("Score"),
            hint=hint,
        )
