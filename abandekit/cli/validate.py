"""The command `abandekit validate`."""

import json
import sys
from collections.abc import Sequence
from functools import partial
from typing import Annotated, NamedTuple

from abandekit.cli import options
from abandekit.cli.inputs import Inputs, as_argument
from abandekit.cli.output import FINE, INVALID, say
from abandekit.cli.problems import FormattedProblem, format_problem
from abandekit.formats.workers import usable_jobs
from abandekit.notation.results import RESULT_WORDS
from abandekit.records.record import Record, players_title
from abandekit.support.errors import choice
from abandekit.support.terminal import command_line
from abandekit.support.wording import counted
from abandekit.validation import report as validation
from abandekit.validation.claims import ended_early, final_score, is_ruled, lacks_final_moves

_JOBS_HELP = "Number of processes that check a large input. Default: one for each processor core."


def validate(
    paths: options.Paths,
    format: options.TextOrJson = "text",
    strict: Annotated[bool, options.option(None, "Treat warnings as errors.", "--strict")] = False,
    jobs: Annotated[int | None, options.option("N", _JOBS_HELP, min=1)] = None,
    *,
    reading: options.Reading,
) -> int:
    """Check games against the rules, and report their errors.

    Each game is replayed move by move. An error is shown with its place in the file and the reason. For a single
    game, the score and the result are printed too.

    Example: abandekit validate records/rulebook-game.agn
    """
    report = _report_json if choice("--format", format, "text", "json") == "json" else _report_text
    inputs = Inputs(paths, reading)
    invalid = report(inputs, strict, usable_jobs(jobs))
    return inputs.status or (INVALID if invalid else FINE)


def _summary(record: Record, report: validation.Report) -> str:
    """Describe one game in a line, such as `valid, 52 legal plies, White wins 14:13 (1-0)`."""
    if not report.valid:
        return f"invalid, {counted(report.plies, 'ply', 'plies')}, score {report.score} after the last legal move"
    if is_ruled(record) or (lacks_final_moves(record) and report.result != "*"):
        how = "ruling" if is_ruled(record) else record.tags.get("Termination") or "no moves"
        score = final_score(record, report.position) or ""
        outcome = f"{RESULT_WORDS[report.result]} {score}".strip()
        return f"valid, {counted(report.plies, 'ply', 'plies')}, {outcome} ({report.result}, {how})"
    plies = counted(report.plies, "legal ply", "legal plies")
    if report.finished:
        return f"valid, {plies}, {RESULT_WORDS[report.result]} {report.score} ({report.result})"
    cause = record.tags["Termination"] if ended_early(record) else "unfinished"
    outcome = (
        f"{cause} (*)"
        if report.result == "*"
        else f"{RESULT_WORDS[report.result]} ({report.result}, {cause})"
    )
    return f"valid, {plies}, score {report.score}, {outcome}"


class _Checked(NamedTuple):
    """The outcome of checking one game, in a form that a worker process can send back cheaply."""

    valid: bool
    summary: str = ""
    problems: Sequence[FormattedProblem] = ()
    players: str = ""
    repair_hint: str = ""


_FAULTLESS = _Checked(valid=True)


class _TextCheck:
    """Checks games for the text report.

    A summary is printed only if the input has a single game. So for speed, valid games after the first get none.
    """

    def __init__(self, strict: bool) -> None:
        self.strict = strict
        self.is_first = True

    def check(self, record: Record) -> _Checked:
        report = validation.validate(record, strict=self.strict)
        if not report.problems and not self.is_first:
            return _FAULTLESS
        self.is_first = False
        problems = list(map(format_problem, report.problems))
        return _Checked(
            report.valid,
            _summary(record, report),
            problems,
            players_title(record),
            _repair_hint(record, report),
        )


def _repair_hint(record: Record, report: validation.Report) -> str:
    """Return the sentence that recommends `abandekit repair`, or '' if repair cannot help with this game."""
    if report.valid:
        return ""
    # Imported here, so that checking valid games does not load the repair code.
    from abandekit.repair.expectation import has_illegal_move, may_have_a_slip

    if not may_have_a_slip(record, report):
        return ""
    if has_illegal_move(record):
        return "The real mistake is often an earlier move that was written down wrongly. To search for it"
    return "The mistake may be in the stated score or result, or in a move. To search for it"


def _report_text(inputs: Inputs, strict: bool, jobs: int) -> int:
    games = invalid = warned = 0
    last = faulty_file = repair_hint = ""
    for file, index, game in inputs.results(_TextCheck(strict).check, jobs):
        games += 1
        if games == 1:
            last = f"{file}: {game.summary}"
        if game.problems:
            for problem in game.problems:
                say(problem.lines(file, index, game.players))
            if game.valid:
                warned += 1
            else:
                invalid += 1
            if game.repair_hint and not faulty_file:
                faulty_file, repair_hint = file, game.repair_hint
    if games > 1 or inputs.reader.skipped:
        last = f"{counted(games, 'game')}: {games - invalid:,} valid, {invalid:,} invalid"
        if warned:
            last += f"; {warned:,} valid with warnings"
        if inputs.reader.skipped:
            last += f"; {counted(inputs.reader.skipped, 'record')} of other games skipped"
    if last:
        say(last)
    if faulty_file:
        command = command_line("repair", as_argument(faulty_file), *inputs.reading.as_flags())
        say(f"{repair_hint}: {command}")
    return invalid


def _check_for_json(strict: bool, record: Record) -> tuple[bool, str]:
    report = validation.validate(record, strict=strict)
    # The opening brace is left off, because the file and the index, which a worker does not know, must come first.
    return report.valid, json.dumps({"tags": record.tags} | report.as_dict()).removeprefix("{")


def _report_json(inputs: Inputs, strict: bool, jobs: int) -> int:
    games = invalid = 0
    write = sys.stdout.write
    write('{"games": [')
    for file, index, (valid, fields) in inputs.results(partial(_check_for_json, strict), jobs):
        write(f'{"," if games else ""}\n  {{"file": {json.dumps(file)}, "index": {index}, {fields}')
        games += 1
        invalid += 0 if valid else 1
    summary = {"games": games, "valid": games - invalid, "invalid": invalid, "skipped": inputs.reader.skipped}
    write(f'\n ],\n "unreadable": {json.dumps(inputs.errors)},\n "summary": {json.dumps(summary)}}}\n')
    return invalid
