"""Helpers that an event's printouts and its site share.

They format the line with the event's date, place and arbiter, and check that an output replaces no input.
"""

import os
from pathlib import Path

from abandekit.drawing.headings import date_text
from abandekit.formats.plan import Plan
from abandekit.formats.player_list import is_entry_list
from abandekit.formats.source import load
from abandekit.notation.dates import parse_period
from abandekit.records.origin import ReadOptions
from abandekit.support.errors import WriteError
from abandekit.support.files import is_same_file
from abandekit.support.wording import Phrase
from abandekit.tournament.state import EventState


def is_one_day(plan: Plan) -> bool:
    """Return whether the event's date is stated, and is a single day instead of a range of days."""
    return bool(plan.date) and len(set(parse_period(plan.date))) == 1


def event_details(plan: Plan) -> str:
    """Return a line with the event's date, place and arbiter. Whatever is not stated is left out.

    A single day is written in the style of the current language. A range of days is shown as it was typed.
    """
    date = date_text(plan.date) if is_one_day(plan) else plan.date
    arbiter = plan.arbiter and Phrase("Arbiter: {name}", name=plan.arbiter)
    return " · ".join(filter(None, [date, plan.place, arbiter]))


def protect_inputs(event: EventState, output: str | os.PathLike[str]) -> None:
    """Raise WriteError if the file `output` contains games of the event, or is an entry list."""
    name = os.fspath(output)
    files = {record.origin.disk_file.path for table in event.all_tables for record in table.records}
    if any(file and is_same_file(file, name) for file in files):
        raise WriteError(f"{name} contains games of the event; choose another name for the output")
    is_spreadsheet = Path(name).suffix.lower() in (".csv", ".xlsx") and Path(name).is_file()
    if is_spreadsheet and is_entry_list(load(name, ReadOptions())):
        raise WriteError(f"{name} is an entry list; choose another name for the output")
