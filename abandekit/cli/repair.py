"""abandekit repair"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from abandekit.cli import options
from abandekit.cli.destination import save_records
from abandekit.cli.inputs import Inputs, as_argument, no_such_game
from abandekit.cli.output import FINE, INVALID, ProgressBar, remark, say
from abandekit.formats.catalog import by_extension
from abandekit.formats.folders import file_on_disk
from abandekit.records.record import Record, game_name
from abandekit.repair.findings import Repairs, percent, spelled
from abandekit.repair.suggestions import match_sheets, suggest_repairs
from abandekit.rules.numbering import first_slot, numbered
from abandekit.storing.saving import save_edits
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.files import is_same_file
from abandekit.support.terminal import command_line
from abandekit.support.wording import counted
from abandekit.validation.report import validate

MOST_SHOWN = 5


class _Finding(NamedTuple):
    number: int
    record: Record
    other_sheet: Record | None
    repairs: Repairs


def repair(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A file or folder; - is stdin.")],
    against: Annotated[str | None, typer.Option(metavar="OTHER", help="The other player's sheet.")] = None,
    format: options.TextOrJson = "text",
    game: options.Game = None,
    apply: Annotated[
        int | None,
        typer.Option(metavar="K", help="Apply candidate K. In the game's own file, only that changes."),
    ] = None,
    out: options.Out = None,
    to: options.To = None,
    *,
    reading: options.Reading,
) -> int:
    """Find the slips in faulty games. Nothing changes without --apply.

    Example: abandekit repair records/faulty/wrong-cell.agn
    """
    as_json = choice("--format", format, "text", "json") == "json"
    if apply is None and (out or to):
        raise AbandekitError("-o and --to go with --apply K")
    inputs = Inputs([path], reading)
    records = list(inputs.records())
    if apply is not None or not records:
        inputs.require_readable()
    others = None if against is None else Inputs([against], reading).all_records()
    if game is not None and not 1 <= game <= len(records):
        raise no_such_game(game, len(records))
    findings = _examine(records, others, game)
    if apply is not None:
        return _apply(records, findings, apply, out, to, inputs)
    if as_json:
        games = [
            {"file": record.origin.file, "index": record.origin.index} | repairs.as_dict()
            for _, record, _, repairs in findings
        ]
        print(json.dumps({"games": games}, indent=1))
    else:
        _print(findings, path, against, reading.as_flags())
    is_fine = all(
        validate(record).valid and not repairs.differences and (not other_sheet or repairs.status == "valid")
        for _, record, other_sheet, repairs in findings
    )
    return inputs.status or (FINE if is_fine else INVALID)


def _examine(records: list[Record], others: list[Record] | None, game: int | None) -> list[_Finding]:
    numbers = range(1, len(records) + 1) if game is None else [game]
    sheets = match_sheets(records, others)
    if game is not None and others and len(others) == 1:
        sheets[game - 1] = others[0]
    findings = []
    with ProgressBar("looking for slips") as bar:
        for number in numbers:
            repairs = suggest_repairs(records[number - 1], sheets[number - 1])
            if others is not None and sheets[number - 1] is None:
                repairs.notes.append("The other input has no single sheet with these players and this round.")
            findings.append(_Finding(number, records[number - 1], sheets[number - 1], repairs))
            bar.update(len(findings), len(numbers))
    return findings


def _print(findings: list[_Finding], path: str, against: str | None, flags: list[str]) -> None:
    faulty = [finding for finding in findings if finding.repairs.status != "valid" or finding.repairs.notes]
    for finding in faulty:
        number, record, other_sheet, repairs = finding
        say(game_name(record))
        say(f"  {line}" for line in _lines(finding))
        out = "-o OUT"
        if other_sheet and not against:
            out = (
                command_line("-o", file_on_disk(record.origin.file)).removeprefix("abandekit ")
                if record.origin.disk_file.name
                else out
            )
            # The second sheet is found again only in the same input.
            command = command_line("repair", path, *flags, "--game", str(number))
        else:
            words = [as_argument(record.origin.file), *(["--against", against] if against else []), *flags]
            command = command_line("repair", *words, "--game", str(record.origin.index))
        if repairs.status == "found" and repairs[0].changes_the_sheet:
            say(f"  To take the first: {command} --apply 1 {out}")
        elif repairs.status == "ambiguous" and any(candidate.changes_the_sheet for candidate in repairs):
            say(f"  Once you know that candidate K is right: {command} --apply K {out}")
        say("")
    mended = sum(bool(finding.repairs) for finding in faulty)
    outcome = f"{len(faulty)} to look at, {mended} with a candidate" if faulty else "nothing to repair"
    say(f"{counted(len(findings), 'game')}: {outcome}")


def _lines(finding: _Finding) -> Iterator[str]:
    _, record, other_sheet, repairs = finding
    problems = [problem for problem in validate(record).problems if problem.code != "move-number"]
    if first := min(problems, key=lambda problem: problem.severity != "error", default=None):
        yield f"{first.severity}[{first.code}]: {first.message}"
    if other_sheet and (repairs.differences or repairs.notes):
        yield f"The other sheet is {game_name(other_sheet)}"
    for difference in repairs.differences:
        ours = numbered(first_slot(record.tags) + difference.at, spelled(difference.ours) or "(nothing)")
        yield f"ply {difference.ply}: this sheet has {ours}, the other {spelled(difference.theirs) or 'nothing'}"
    for rank, candidate in enumerate(repairs[:MOST_SHOWN], 1):
        yield f"{rank}. {candidate.explanation} ({percent(candidate.weight)} likely)"
    if len(repairs) > MOST_SHOWN:
        yield f"(--format json lists {len(repairs) - MOST_SHOWN} more candidates)"
    yield from repairs.notes


def _apply(
    records: list[Record],
    findings: list[_Finding],
    rank: int,
    out: str | None,
    to: str | None,
    inputs: Inputs,
) -> int:
    faulty = [finding for finding in findings if finding.repairs.status != "valid"]
    if len(faulty) != 1:
        raise AbandekitError(
            "--apply needs one faulty game; name it with --game N" if faulty else "nothing to repair"
        )
    number, record, _, repairs = faulty[0]
    if not 1 <= rank <= len(repairs):
        raise AbandekitError(f"there is no candidate {rank}: game {number} has {len(repairs) or 'none'}")
    candidate = repairs[rank - 1]
    if not candidate.changes_the_sheet:
        raise AbandekitError(
            f"candidate {rank} is this sheet as it is written; if it is right, correct the other sheet"
        )
    records[number - 1] = candidate.record
    _write(records, record, candidate.record, out, to, inputs)
    remark(f"game {number}: {candidate.explanation} ({percent(candidate.weight)} likely)")
    return FINE if validate(candidate.record).valid else INVALID


def _write(
    records: list[Record], old: Record, mended: Record, out: str | None, to: str | None, inputs: Inputs
) -> None:
    """Save a mended game: into its own file, into a copy of that with the same extension, or with all games anew."""
    source, files = file_on_disk(old.origin.file), inputs.reader.files
    keeps_format = to is None or to.lower() == by_extension(source)
    is_an_input = out is not None and any(is_same_file(file_on_disk(file), out) for file in files)
    has_its_extension = out is not None and Path(out).suffix == Path(source).suffix != ""
    if out and keeps_format and is_same_file(file_on_disk(out), source):
        save_edits(mended)
    elif is_an_input and len(files) > 1:
        raise AbandekitError(
            f"{out} is part of the input, and would not hold the same records; write to a new file"
        )
    elif keeps_format and has_its_extension and len(files) == 1:
        save_edits(mended, copy=out)
    else:
        save_records(records, out, to, is_an_input)
