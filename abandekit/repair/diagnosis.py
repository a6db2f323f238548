"""Examines all the games of an input for slips, and applies and saves the candidate that the user chooses.

This is the work of the command `abandekit repair`.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from abandekit.formats.catalog import by_extension
from abandekit.formats.folders import file_on_disk
from abandekit.records.record import Record
from abandekit.repair.findings import Candidate, Repairs
from abandekit.repair.suggestions import match_sheets, suggest_repairs
from abandekit.storing.saving import save_edits
from abandekit.support.errors import AbandekitError
from abandekit.support.files import is_same_file
from abandekit.support.wording import counted
from abandekit.validation.report import validate


class Diagnosis(NamedTuple):
    """What repair found for one game. `number` counts the games of the whole input from 1."""

    number: int
    record: Record
    other_sheet: Record | None
    repairs: Repairs

    @property
    def is_fine(self) -> bool:
        """Whether the game is valid, and agrees with its second scoresheet if there is one."""
        agrees = self.other_sheet is None or (self.repairs.status == "valid" and not self.repairs.differences)
        return agrees and validate(self.record).valid


def diagnose(
    records: list[Record],
    others: list[Record] | None = None,
    game: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Diagnosis]:
    """Look for slips in each record, and compare each record with its second scoresheet if there is one.

    Args:
        others: The opponents' scoresheets. By default, second scoresheets are looked for among `records`.
        game: The number of the only record to examine, from 1 to the number of records. If `others` has just one
            scoresheet, the record is compared with that scoresheet, whichever players it names.
        progress: Is called after each game with the number of games done and the total.
    """
    numbers = range(1, len(records) + 1) if game is None else [game]
    sheets = match_sheets(records, others)
    if game is not None and others and len(others) == 1:
        sheets[game - 1] = others[0]
    diagnoses = []
    for number in numbers:
        record, other_sheet = records[number - 1], sheets[number - 1]
        repairs = suggest_repairs(record, other_sheet)
        if others is not None and other_sheet is None:
            repairs.notes.append("The other input has no scoresheet that clearly belongs to this game.")
        diagnoses.append(Diagnosis(number, record, other_sheet, repairs))
        progress(len(diagnoses), len(numbers))
    return diagnoses


def choose_candidate(diagnoses: list[Diagnosis], rank: int) -> tuple[int, Candidate]:
    """Return the number of the one game that needs repair, and that game's candidate with this rank, counted from 1.

    Raises AbandekitError unless exactly one game needs repair, the candidate exists, and it changes the game.
    """
    faulty = [diagnosis for diagnosis in diagnoses if diagnosis.repairs.status != "valid"]
    if not faulty:
        which = f"game {diagnoses[0].number} is" if len(diagnoses) == 1 else "all the games are"
        raise AbandekitError(f"{which} valid, so there is nothing to repair")
    if len(faulty) > 1:
        raise AbandekitError(f"{len(faulty):,} games need repair", "choose one of them with {game}")
    number, _, _, repairs = faulty[0]
    if not 1 <= rank <= len(repairs):
        raise AbandekitError(
            f"there is no candidate {rank}: game {number} has {counted(len(repairs), 'candidate')}"
        )
    if not repairs[rank - 1].changes_the_sheet:
        raise AbandekitError(
            f"candidate {rank} changes nothing here; if it is right, repair the other scoresheet"
        )
    return number, repairs[rank - 1]


def save_correction(
    records: list[Record],
    corrected: Record,
    input_files: list[str],
    out: str | None,
    format: str | None,
    write_all: Callable[[list[Record], str | None, str | None, bool], None],
) -> None:
    """Save a corrected game to `out`, in the way that keeps the most of the input's layout.

    - If `out` is the game's own file, that file is edited in place.
    - If the input is one file and `out` has the same extension, `out` becomes an edited copy of that file.
    - Otherwise, or if `format` differs from the file's format, all the records are written from scratch.

    Args:
        records: All the games of the input, with `corrected` in place of the faulty game.
        write_all: Writes records from scratch. It is called with `records`, `out`, `format`, and whether `out` is
            one of the input files and so needs a backup.

    Raises:
        AbandekitError: If the records of several input files would overwrite one of those files.
    """
    source = file_on_disk(corrected.origin.file)
    keeps_format = format is None or format.lower() == by_extension(source)
    is_an_input = out is not None and any(is_same_file(file_on_disk(file), out) for file in input_files)
    has_same_extension = out is not None and Path(out).suffix == Path(source).suffix != ""
    if out and keeps_format and is_same_file(file_on_disk(out), source):
        save_edits(corrected)
    elif is_an_input and len(input_files) > 1:
        raise AbandekitError(
            f"{out} would be overwritten with the games of all the input files; name a new file"
        )
    elif keeps_format and has_same_extension and len(input_files) == 1:
        save_edits(corrected, copy=out)
    else:
        write_all(records, out, format, is_an_input)
