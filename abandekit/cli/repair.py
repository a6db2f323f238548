"""abandekit repair"""

import json
import shlex
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from abandekit.cli import options
from abandekit.cli.inputs import Inputs, as_argument, no_such_game
from abandekit.cli.output import FINE, INVALID, note, remark, say
from abandekit.cli.progress import progress
from abandekit.cli.saving import save_records
from abandekit.english import counted
from abandekit.errors import AbandekitError
from abandekit.files import is_same_file
from abandekit.formats.catalog import by_extension
from abandekit.formats.changes import Change
from abandekit.formats.folders import file_on_disk
from abandekit.in_place import save_edits
from abandekit.notation.moves import Move
from abandekit.record import Record, game_name
from abandekit.repair.apply import apply as apply_candidate
from abandekit.repair.candidates import Repair, repair_record
from abandekit.repair.search import LONGEST_SHEET
from abandekit.repair.two_sheets import Difference, compare, differences, other_sheets
from abandekit.rules.numbering import first_slot, numbered
from abandekit.validation.report import Report, validate

MOST_SHOWN = 5


class _Finding(NamedTuple):
    number: int
    record: Record
    report: Report
    repair: Repair
    differences: list[Difference]

    @property
    def is_fine(self) -> bool:
        return not self.differences and self.report.valid


def repair(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A file or folder; - is stdin.")],
    against: Annotated[str | None, typer.Option(metavar="OTHER", help="The other player's sheet.")] = None,
    format: options.TextOrJson = "text",
    game: options.Game = None,
    apply: Annotated[
        int | None, typer.Option(metavar="K", help="Write all of PATH's games, with candidate K applied.")
    ] = None,
    out: options.Out = None,
    to: options.To = None,
    from_: options.From = None,
    board: options.Board = None,
    rules: options.Rules = None,
    encoding: options.Encoding = None,
) -> int:
    """Find the slips in faulty games. Nothing changes without --apply.

    Example: abandekit repair records/faulty/wrong-cell.agn
    """
    as_json = options.choice("--format", format, "text", "json") == "json"
    if apply is None and (out or to):
        raise AbandekitError("-o and --to go with --apply K")
    inputs = Inputs([path], from_, encoding, rules, board)
    records = list(inputs.records())
    if apply is not None or not records:
        inputs.require_readable()
    others = None if against is None else Inputs([against], from_, encoding, rules, board).all_records()
    if game is not None and not 1 <= game <= len(records):
        raise no_such_game(game, len(records))
    numbers = range(1, len(records) + 1) if game is None else [game]
    sheets = other_sheets(records, others or [])
    if game is not None and others and len(others) == 1:
        sheets[game - 1] = others[0]
    findings = []
    with progress(len(numbers), "game", long=len(numbers) > 1) as bar:
        for number in numbers:
            findings.append(_examine(number, records[number - 1], sheets[number - 1], others is not None))
            bar.advance()
    if apply is not None:
        return _apply(records, findings, apply, out, to, inputs)
    if as_json:
        print(json.dumps({"games": [_as_json(finding) for finding in findings]}, indent=1))
    else:
        _print(findings, [*(["--against", against] if against else []), *inputs.flags])
    return inputs.status or (FINE if all(finding.is_fine for finding in findings) else INVALID)


def _examine(number: int, record: Record, other: Record | None, wants_other: bool) -> _Finding:
    report = validate(record)
    if other is None:
        found = repair_record(record)
        if wants_other:
            found.notes.append("The other input has no single sheet with these players and this round.")
        return _Finding(number, record, report, found, [])
    differing = differences(record.moves[:LONGEST_SHEET], other.moves[:LONGEST_SHEET])
    found = compare(record, other)
    if not differing and not found.notes and report.valid:
        found = Repair("valid", [], [])
    return _Finding(number, record, report, found, differing)


def _words(moves: tuple[Move, ...]) -> str | None:
    return " ".join(move.text for move in moves) or None


def _as_json(finding: _Finding) -> dict[str, Any]:
    candidates = [
        {
            "moves": [move.text for move in candidate.moves],
            "edits": [edit._asdict() for edit in candidate.edits],
            "explanation": candidate.explanation,
            "weight": round(candidate.weight, 3),
        }
        for candidate in finding.repair.candidates
    ]
    differing = [
        {"ply": index + 1, "this": _words(ours), "other": _words(theirs)}
        for index, _, ours, theirs in finding.differences
    ]
    return {
        "file": finding.record.origin.file,
        "index": finding.record.origin.index,
        "status": finding.repair.status,
        "notes": finding.repair.notes,
        "differences": differing,
        "candidates": candidates,
    }


def _print(findings: list[_Finding], flags: list[str]) -> None:
    faulty = [finding for finding in findings if finding.repair.status != "valid" or finding.repair.notes]
    for _, record, report, (_, candidates, notes), differing in faulty:
        say(game_name(record))
        if errors := [problem for problem in report.problems if problem.code != "move-number"]:
            say(f"  {errors[0].severity}[{errors[0].code}]: {errors[0].message}")
        for index, _, ours, theirs in differing:
            here = numbered(first_slot(record.tags) + index, _words(ours) or "(nothing)")
            say(f"  ply {index + 1}: this sheet has {here}, the other {_words(theirs) or 'nothing'}")
        say(f"  {rank}. {candidate.explanation}" for rank, candidate in enumerate(candidates[:MOST_SHOWN], 1))
        if len(candidates) > MOST_SHOWN:
            say(f"  (--format json lists the first {len(candidates)})")
        say(f"  {text}" for text in notes)
        if candidates and candidates[0].edits:
            command = [
                "abandekit",
                "repair",
                as_argument(record.origin.file),
                *flags,
                "--game",
                str(record.origin.index),
            ]
            say(f"  To take the first: {shlex.join(command)} --apply 1 -o OUT")
        say("")
    mended = sum(bool(finding.repair.candidates) for finding in faulty)
    outcome = f"{len(faulty)} to look at, {mended} with a candidate" if faulty else "nothing to repair"
    say(f"{counted(len(findings), 'game')}: {outcome}")


def _apply(
    records: list[Record],
    findings: list[_Finding],
    rank: int,
    out: str | None,
    to: str | None,
    inputs: Inputs,
) -> int:
    faulty = [finding for finding in findings if finding.repair.status != "valid"]
    if len(faulty) != 1:
        raise AbandekitError(
            "--apply needs one faulty game; name it with --game N" if faulty else "nothing to repair"
        )
    number, record, _, found, _ = faulty[0]
    if not 1 <= rank <= len(found.candidates):
        raise AbandekitError(
            f"there is no candidate {rank}: game {number} has {len(found.candidates) or 'none'}"
        )
    records[number - 1] = mended = apply_candidate(record, found.candidates[rank - 1])
    if out and _keeps_layout(record, out, to, inputs):
        source = file_on_disk(record.origin.file)
        target = source if is_same_file(file_on_disk(out), source) else out
        save_edits([Change(record, mended)], inputs.reading.options, note, {source: target})
    else:
        save_records(records, out, to, inputs)
    remark(f"game {number}: {found.candidates[rank - 1].explanation}")
    return FINE if validate(mended).valid else INVALID


def _keeps_layout(record: Record, out: str, to: str | None, inputs: Inputs) -> bool:
    """Whether the output is the game's own file, or a copy of the one input file in the same format."""
    source, files = file_on_disk(record.origin.file), inputs.reading.files
    same_format = to is None or to.lower() == by_extension(source)
    if is_same_file(file_on_disk(out), source) and same_format:
        return True
    if len(files) > 1 and any(is_same_file(file, out) for file in files):
        raise AbandekitError(
            f"{out} is part of the input, and would not hold the same records; write to a new file"
        )
    inputs.reading.output_is_input = is_same_file(files[0], out)
    return (
        len(files) == 1
        and Path(source).is_file()
        and same_format
        and Path(out).suffix == Path(source).suffix != ""
    )
