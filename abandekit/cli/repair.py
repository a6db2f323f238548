"""The command `abandekit repair`."""

import json
from collections.abc import Iterator
from typing import Annotated

from abandekit.cli import options
from abandekit.cli.destination import save_records
from abandekit.cli.inputs import Inputs, as_argument
from abandekit.cli.output import FINE, INVALID, ProgressBar, remark, say
from abandekit.records.record import game_name, no_such_game
from abandekit.repair.diagnosis import Diagnosis, choose_candidate, diagnose, save_correction
from abandekit.repair.findings import moves_text, percent
from abandekit.rules.numbering import first_slot, numbered
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.terminal import command_line
from abandekit.support.wording import counted
from abandekit.validation.report import validate

MOST_SHOWN = 5
_AGAINST_HELP = (
    "A file or folder with the opponents' scoresheets. Default: look for second scoresheets in PATH."
)
_APPLY_HELP = (
    "Apply candidate number K to the one faulty game, and write the result to OUT. Default: change nothing."
)


def repair(
    path: Annotated[str, options.argument("PATH", options.PATH_HELP)],
    against: Annotated[str | None, options.option("OTHER", _AGAINST_HELP)] = None,
    format: options.TextOrJson = "text",
    game: options.Game = None,
    apply: Annotated[int | None, options.option("K", _APPLY_HELP)] = None,
    out: options.Out = None,
    to: options.To = None,
    *,
    reading: options.Reading,
) -> int:
    """Find and correct mistakes made in writing a game down.

    A miswritten move often comes several moves before the first illegal move. For each faulty game, this command
    lists the likeliest corrections, called candidates, with their probabilities. It changes no file unless you
    choose a candidate with --apply.

    With --apply, -o may name the game's own file. Only the correction then changes in that file, and a comment
    records what was written before. Any other output file gets all the games of the input.

    Example: abandekit repair records/faulty/wrong-cell.agn
    """
    as_json = choice("--format", format, "text", "json") == "json"
    if apply is None and (out or to):
        raise AbandekitError("-o and --to can only be used together with --apply K")
    if apply is not None and as_json:
        raise AbandekitError("--apply writes games instead of a report, so choose their format with --to")
    inputs = Inputs([path], reading)
    records = list(inputs.records())
    if apply is not None or not records:
        inputs.require_readable()
    others = None if against is None else Inputs([against], reading).all_records()
    if game is not None and not 1 <= game <= len(records):
        raise no_such_game(game, len(records))
    with ProgressBar("looking for slips") as bar:
        diagnoses = diagnose(records, others, game, bar.update)
    if apply is not None:
        number, candidate = choose_candidate(diagnoses, apply)
        records[number - 1] = candidate.record
        save_correction(records, candidate.record, inputs.reader.files, out, to, save_records)
        remark(f"game {number}: {candidate.explanation} ({percent(candidate.weight)} likely)")
        return FINE if validate(candidate.record).valid else INVALID
    if as_json:
        games = [
            {"file": record.origin.file, "index": record.origin.index} | repairs.as_dict()
            for _, record, _, repairs in diagnoses
        ]
        print(json.dumps({"games": games}, indent=1))
    else:
        _print_report(diagnoses, path, against, reading.as_flags())
    return inputs.status or (FINE if all(diagnosis.is_fine for diagnosis in diagnoses) else INVALID)


def _print_report(diagnoses: list[Diagnosis], path: str, against: str | None, flags: list[str]) -> None:
    shown = [entry for entry in diagnoses if entry.repairs.status != "valid" or entry.repairs.notes]
    for diagnosis in shown:
        lines = [*_describe(diagnosis), *_suggest_commands(diagnosis, path, against, flags)]
        say([game_name(diagnosis.record), *(f"  {line}" for line in lines), ""])
    with_candidates = sum(bool(diagnosis.repairs) for diagnosis in shown)
    outcome = f"{len(shown)} with a problem, {with_candidates} with a suggested correction"
    say(f"{counted(len(diagnoses), 'game')}: {outcome if shown else 'nothing to repair'}")


def _describe(diagnosis: Diagnosis) -> Iterator[str]:
    """Yield the report's lines for one game: its first problem, any differences, its candidates and its notes."""
    _, record, other_sheet, repairs = diagnosis
    problems = [problem for problem in validate(record).problems if problem.code != "move-number"]
    if first := min(problems, key=lambda problem: problem.severity != "error", default=None):
        yield f"{first.severity}[{first.code}]: {first.message}"
    if other_sheet and (repairs.differences or repairs.notes):
        yield f"The other scoresheet is {game_name(other_sheet)}"
    for difference in repairs.differences:
        ours = numbered(first_slot(record.tags) + difference.at, moves_text(difference.ours) or "(nothing)")
        theirs = moves_text(difference.theirs) or "nothing"
        yield f"ply {difference.ply}: this scoresheet has {ours}, and the other has {theirs}"
    for rank, candidate in enumerate(repairs[:MOST_SHOWN], 1):
        yield f"{rank}. {candidate.explanation} ({percent(candidate.weight)} likely)"
    if len(repairs) > MOST_SHOWN:
        yield f"(--format json lists {counted(len(repairs) - MOST_SHOWN, 'more candidate')})"
    yield from repairs.notes


def _suggest_commands(
    diagnosis: Diagnosis, path: str, against: str | None, flags: list[str]
) -> Iterator[str]:
    """Yield the commands that the user can run next for one game. `flags` are the options for reading the input."""
    number, record, other_sheet, repairs = diagnosis
    origin = record.origin
    this_game = [*flags, "--game", str(origin.index)]
    if tag := repairs.suggested_tag:
        file, setting = (
            origin.file if origin.disk_file.name else "FILE",
            f"{tag.name}={tag.value or 'REASON'}",
        )
        yield f"To set the tag: {command_line('edit', file, *this_game, '--set', setting)}"
    if other_sheet and not against:
        # The second scoresheet was found in PATH, so the command must read all of PATH again.
        words, out = [path, *flags, "--game", str(number)], origin.disk_file.name or "OUT"
    else:
        words, out = (
            [as_argument(origin.file), *(["--against", against] if against else []), *this_game],
            "OUT",
        )
    if repairs.status == "found" and repairs[0].changes_the_sheet:
        yield f"To apply candidate 1: {command_line('repair', *words, '--apply', '1', '-o', out)}"
    elif repairs.status == "ambiguous" and any(candidate.changes_the_sheet for candidate in repairs):
        command = command_line("repair", *words, "--apply", "K", "-o", out)
        yield f"Once you know that candidate K is right: {command}"
