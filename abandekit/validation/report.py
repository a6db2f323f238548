"""`validate`, which checks one record and returns a `Report`.

Validation has four steps:

1. Collect the problems that the reader found, such as unreadable text.
2. Check the value of each standard tag (`check_tags`).
3. Replay the main line and every variation, each up to its first illegal move (`_replay`).
4. Compare the recorded result and score with each other and with the board (`_check_outcome`).

A Ruling tag says that an arbiter has let the recorded result count. With that tag, the errors that steps 3 and 4
find are reported as warnings.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from abandekit.notation.moves import Move
from abandekit.notation.results import RESULTS, TERMINATIONS, Score, parse_score, result_of
from abandekit.records.doubts import DOUBTS, doubts_in, has_doubts
from abandekit.records.origin import PlyPath
from abandekit.records.problem import Problem, in_file_order
from abandekit.records.record import Ply, Record, open_problems
from abandekit.rules.boards import GridPoint
from abandekit.rules.numbering import first_slot
from abandekit.rules.position import Position
from abandekit.rules.replay import (
    advance,
    advance_in_variation,
    broken_rule,
    end_of_plain_game,
    explain,
    positions_along,
    variant_in,
)
from abandekit.rules.variants import variant_of
from abandekit.support.wording import Phrase, listed, marked, quoted
from abandekit.validation.claims import (
    bad_tag,
    claimed_result,
    claimed_score,
    ended_early,
    is_played_out,
    is_ruled,
    lacks_final_moves,
    starting_position,
)

_MAX_ILLEGAL_MOVES = 20
_MAX_SUGGESTIONS = 5
# When legal moves are ranked by their distance from an illegal move, a pass counts as this many steps away.
_STEPS_TO_A_PASS = 9
# A move of a different kind, such as a capture instead of a placement, counts as this many extra steps.
_STEPS_TO_ANOTHER_KIND = 2
# These values of Termination say nothing. `unterminated` is PGN's word for a game that is still in progress.
_NO_TERMINATION = ("", "unterminated")
_ORDER_HINT = "a score gives White's points first"
_UNFINISHED_HINT = (
    'add a tag that says why the moves stop, such as [Termination "resignation"], '
    'or [Termination "unrecorded"] if the last moves were not written down'
)


@dataclass(slots=True)
class Report:
    """What `validate` found out about one record.

    Attributes:
        valid: Whether the record has no errors. It may have warnings.
        finished: Whether the game was played to its end. The two final passes may be left out if both hands are
            empty and the Score tag matches the board. A resigned game is not finished.
        plies: The number of plies in the main line as written, including any after an illegal move.
        score: The score on the board after the last legal move of the main line.
        result: `1-0`, `0-1`, `1/2-1/2`, `0-0` or `*`. For a finished game this is the result on the board.
            For any other game, and for a game with an arbiter's ruling, it is the recorded result.
        position: The position after the last legal move of the main line.
        problems: The errors and warnings, in the order in which they occur in the file.
    """

    valid: bool
    finished: bool
    plies: int
    score: Score
    result: str
    position: Position
    problems: list[Problem]

    def as_dict(self) -> dict[str, Any]:
        """Return the report as `abandekit validate --format json` prints it, without the game's file, index and tags."""
        return {
            "valid": self.valid,
            "finished": self.finished,
            "plies": self.plies,
            "score": {"white": self.score.white, "black": self.score.black},
            "result": self.result,
            "problems": [problem.as_dict() for problem in self.problems],
        }


def validate(record: Record, *, strict: bool = False) -> Report:
    """Check a record, and return a Report.

    The main line and every variation are replayed, each up to its first illegal move. The recorded result and
    score are compared with the board. An invalid record raises no exception: everything that is wrong with it is
    listed in the report's `problems`.

    With `strict`, warnings count as errors. However, in a game with an arbiter's ruling, an illegal move or a
    wrong result or score is still only a warning.

    >>> import abandekit
    >>> (record,) = abandekit.parse("d4 1. d5 e4 2. g1")
    >>> report = abandekit.validate(record)
    >>> report.valid, str(report.score)
    (False, '1:2')
    >>> print(report.problems[0].message)
    White's 2. g1 touches no other piece; a new piece must join the band
    """
    problems = open_problems(record) if record.problems else []
    # Whether the whole main line could be read and played. Only then can the board contradict the result.
    is_replayed = not problems or not record.reading_errors
    problems += check_tags(record)
    # Illegal moves and a wrong result or score are collected separately, because a ruling makes them warnings.
    excusable = []
    start = starting_position(record)
    if isinstance(start, Problem):
        problems.append(start)
        end, is_replayed = variant_of(record.tags).start, False
    elif plain_end := end_of_plain_game(start, record.plies):
        # The fast path: the game is legal and has no variations, and the compiled kernel has replayed it.
        end = plain_end
    else:
        end, illegal_plies = _replay(start, record.plies)
        for illegal in illegal_plies[:_MAX_ILLEGAL_MOVES]:
            is_replayed = is_replayed and illegal.is_in_variation
            if _is_in_computed_line(record, illegal.path):
                hint = (
                    "analyse wrote this variation, and the moves have changed since; analyse the game again"
                )
                problems.append(replace(_as_problem(record, illegal), severity="warning", hint=hint))
            elif illegal.move.kind != "unreadable":
                excusable.append(_as_problem(record, illegal))
            elif not record.reading_errors:
                # The reader reports an unreadable move, but a record that was built in Python had no reader.
                problems.append(_as_problem(record, illegal))
    finished = end.over or (is_replayed and is_played_out(record, end))
    report = Report(True, finished, len(record.plies), end.score, claimed_result(record), end, problems)
    excusable += _check_outcome(record, report, is_replayed)
    has_ruling = is_ruled(record)
    if problems or excusable:
        report.problems = in_file_order(_with_severities(problems, excusable, strict, has_ruling))
        report.valid = all(problem.severity == "warning" for problem in report.problems)
    if finished and not has_ruling and (report.result == "*" or not lacks_final_moves(record)):
        report.result = result_of(report.score)
    return report


def first_error(report: Report) -> Problem:
    """Return the first error in the report of an invalid record."""
    return next(problem for problem in report.problems if problem.severity == "error")


def _with_severities(
    problems: list[Problem], excusable: list[Problem], strict: bool, has_ruling: bool
) -> list[Problem]:
    """Join the two lists. `strict` makes warnings errors, but a ruling makes each excusable problem a warning."""
    if not has_ruling:
        problems, excusable = problems + excusable, []
    if strict:
        problems = [replace(problem, severity="error") for problem in problems]
    hint = "this is only a warning, because the arbiter's ruling lets the result stand"
    return problems + [replace(problem, severity="warning", hint=hint) for problem in excusable]


def _has_unknown_termination(record: Record) -> bool:
    termination = record.tags.get("Termination", "")
    return termination not in TERMINATIONS and termination.strip().lower() not in _NO_TERMINATION


def _open_doubts(record: Record) -> Problem:
    message = Phrase("the game was read from a photo, and a person must still check some of its moves")
    plies = list(doubts_in(record))
    hint = f"answer the doubts in the workbench or with scan --confirm, or check the moves and remove the tag {DOUBTS}"
    return Problem(
        "open-doubts", message, record.origin.locate(DOUBTS), "warning", min(plies, default=None), hint=hint
    )


def check_tags(record: Record) -> list[Problem]:
    """Check the values of Result, Score, Termination and ScanDoubts, without looking at the moves.

    An empty value is allowed, like a blank field on a form.
    """
    tags, problems = record.tags, []
    if (result := tags.get("Result")) and result not in RESULTS:
        message = f"Result must be {listed(RESULTS, 'or')}, not {quoted(result)}"
        problems.append(bad_tag(record, "Result", message))
    if (score := tags.get("Score")) and not parse_score(score):
        message = f"Score must be two numbers such as 14:13, with White's points first, not {quoted(score)}"
        problems.append(bad_tag(record, "Score", message))
    if DOUBTS in tags and has_doubts(record):
        problems.append(_open_doubts(record))
    if "Termination" not in tags:
        return problems
    if _has_unknown_termination(record):
        message = f"it is not clear from {quoted(tags['Termination'])} why the game ended; the text is kept as written"
        hint = f"the standard values of Termination are {listed(TERMINATIONS)}"
        location = record.origin.locate("Termination")
        problems.append(Problem("unknown-termination", message, location, "warning", hint=hint))
    if tags["Termination"] == "bye":
        # Imported here so that checking an ordinary game does not load it.
        from abandekit.records.identity import named_players

        if len(named_players(record)) != 1:
            message = "a bye must name exactly one player, as White or as Black"
            problems.append(bad_tag(record, "Termination", message))
    return problems


def _check_outcome(record: Record, report: Report, is_replayed: bool) -> list[Problem]:
    """Compare the Result and Score tags with the text after the moves, and with the board.

    At this point `report.result` is still the recorded result. If the written moves do not reach the end of the
    game, the two tags are compared with each other instead of with the board.
    """
    lacks_last_moves = lacks_final_moves(record)
    problems: list[Problem] = []
    if record.closing:
        problems += _tags_against_closing(record, report.position, is_replayed and not lacks_last_moves)
    if lacks_last_moves:
        problems += _result_against_score(record)
    elif is_replayed:
        is_confirmed = report.finished and report.result == result_of(report.score)
        if report.result != "*" and not is_confirmed and "Result" not in record.closing:
            problems += _result_against_board(record, report)
        if "Score" in record.tags and "Score" not in record.closing:
            problems += _score_against_board(record, report)
    return problems


def _tags_against_closing(record: Record, end: Position, is_final: bool) -> Iterator[Problem]:
    """Yield an error for each result or score that is written after the moves and contradicts its tag."""
    if "Result" in record.closing:
        template = marked("the Result tag says {result}, but {other} is written after the moves")
        message = Phrase(template, result=claimed_result(record), other=record.closing["Result"])
        hint = f"the result on the board is {end.result} ({end.score})" if is_final and end.over else ""
        yield Problem("result-mismatch", message, record.origin.locate("Result"), hint=hint)
    if "Score" in record.closing:
        template = marked("the Score tag says {score}, but {other} is written after the moves")
        message = Phrase(template, score=record.tags.get("Score"), other=record.closing["Score"])
        hint = f"the score on the board is {end.score}" if is_final else ""
        yield Problem("score-mismatch", message, record.origin.locate("Score"), hint=hint)


def _result_against_score(record: Record) -> Iterator[Problem]:
    """Yield an error if the Score tag implies a different result than the Result tag.

    A game that ended early is exempt, because a player can resign or lose on time while ahead.
    """
    result, claimed = claimed_result(record), claimed_score(record)
    went_to_the_end = record.tags.get("Termination") == "unrecorded" or not ended_early(record)
    if claimed and went_to_the_end and not record.closing and result not in ("*", result_of(claimed)):
        template = marked("the record says {result}, but its score {claimed} means {computed}")
        message = Phrase(template, result=result, claimed=claimed, computed=result_of(claimed))
        yield Problem("result-mismatch", message, record.origin.locate("Result"), hint=_ORDER_HINT)


def _result_against_board(record: Record, report: Report) -> Iterator[Problem]:
    """Yield the problem, if there is one, with a recorded result that the board does not confirm.

    In a finished game the result is wrong. In an unfinished game it gets a warning, unless a tag explains it.
    """
    if report.finished:
        template = marked("the record says {result}, but the game ends {computed} at {score}")
        message = Phrase(template, result=report.result, computed=result_of(report.score), score=report.score)
        yield Problem("result-mismatch", message, record.origin.locate("Result"))
    elif not (ended_early(record) or is_ruled(record) or _has_unknown_termination(record)):
        message = Phrase("the record says {result}, but the game has not ended", result=report.result)
        yield Problem("unfinished", message, record.origin.locate("Result"), "warning", hint=_UNFINISHED_HINT)


def _score_against_board(record: Record, report: Report) -> Iterator[Problem]:
    """Yield an error if the Score tag differs from the score after the last move."""
    claimed, score = claimed_score(record), report.score
    if not claimed or claimed == score:
        return
    hint = ""
    if claimed == Score(score.black, score.white):
        hint = _ORDER_HINT
    elif not report.position.over and not ended_early(record):
        hint = 'if the game went on after the last move written, add [Termination "unrecorded"]'
    message = Phrase("the record says {claimed}, but the board has {score}", claimed=claimed, score=score)
    yield Problem("score-mismatch", message, record.origin.locate("Score"), hint=hint)


class _IllegalPly(NamedTuple):
    """The first illegal ply of a line.

    `path` is the ply's address, which `records/tree.py` explains. `number` counts the plies from the start of the
    game. `position` is the position before the illegal move.
    """

    path: PlyPath
    number: int
    move: Move
    position: Position

    @property
    def is_in_variation(self) -> bool:
        return len(self.path) > 1


def _replay(
    start: Position, plies: tuple[Ply, ...], path: PlyPath = (), before: int = 0
) -> tuple[Position, list[_IllegalPly]]:
    """Replay a line and its variations. Return the line's last legal position, and each line's first illegal ply.

    For a variation, `path` leads to the variation, and `before` is the number of plies played before it starts.
    """
    moves = [ply.move for ply in plies]
    end, played, is_stopped = advance_in_variation(start, moves) if path else advance(start, moves)
    illegal = [_IllegalPly((*path, played), before + played + 1, moves[played], end)] if is_stopped else []
    if any(ply.variations for ply in plies):
        for index, (position, ply) in enumerate(zip(positions_along(start, moves), plies, strict=False)):
            for number, variation in enumerate(ply.variations):
                illegal += _replay(position, variation.plies, (*path, index, number), before + index)[1]
    return end, illegal


def _is_in_computed_line(record: Record, path: PlyPath) -> bool:
    """Return whether the ply at `path` is in a variation that `analyse` added to the main line."""
    # Imported here so that checking a legal game does not load it.
    from abandekit.records.computed import is_computed

    return len(path) == 3 and is_computed(record.plies[path[0]].variations[path[1]])


def _as_problem(record: Record, illegal: _IllegalPly) -> Problem:
    path, number, move, position = illegal
    message = explain(position, move, first_slot(record.tags) + number - 1)
    if illegal.is_in_variation:
        message = Phrase("in a variation, {message}", message=message)
    code, hint = broken_rule(position, move), _suggest_legal_moves(position, move)
    return Problem(code, message, record.origin.locate(path), "error", number, move.text, hint, position)


def _distance(wrong: Move, legal: Move, places: dict[str, GridPoint]) -> int:
    """Return how different a legal move is from an illegal move, as a rough number of steps on the board.

    If that is 0, as it is when the illegal move names no real cell, count the characters that differ instead.
    """
    steps = 0
    legal_places = [places[cell] for cell in legal.cells]
    for x, y in (places[cell] for cell in wrong.cells if cell in places):
        steps += min((abs(x - to_x) + abs(y - to_y) for to_x, to_y in legal_places), default=_STEPS_TO_A_PASS)
    distance = steps or sum(ours != theirs for ours, theirs in zip(legal.text, wrong.text, strict=False))
    return distance if legal.kind == wrong.kind else distance + _STEPS_TO_ANOTHER_KIND


def _suggest_legal_moves(position: Position, wrong: Move) -> str:
    """Return the hint that lists the legal moves most like an illegal move, or '' if no move is legal."""
    places = variant_in(position).board.places
    legal = position.legal_moves()
    legal.sort(key=lambda move: (_distance(wrong, move, places), move.kind != wrong.kind, move.text))
    nearest = listed(move.text for move in legal[:_MAX_SUGGESTIONS])
    if len(legal) > _MAX_SUGGESTIONS:
        return f"of the {len(legal)} legal moves, the nearest are {nearest}"
    if len(legal) > 1:
        return f"the only legal moves are {nearest}"
    return f"the only legal move is {nearest}" if legal else ""
