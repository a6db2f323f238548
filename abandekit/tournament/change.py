"""Collects the edits that make up one change to an event, so that they can be saved together or not at all.

`EventFolder.changing` creates an `EventChange` and saves it. In between, the functions in `pairing.py`,
`player_changes.py`, `round_changes.py` and `renaming.py` add their edits to it.
"""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from abandekit.formats.plan import Entrant, Plan
from abandekit.formats.source import load
from abandekit.records.record import Record
from abandekit.storing import corrections
from abandekit.storing.editing import file_without
from abandekit.support.errors import AbandekitError, CannotEdit, WriteError
from abandekit.support.files import Replacement
from abandekit.support.names import nearest
from abandekit.support.wording import quoted
from abandekit.tournament.plan_editing import PlanEditor
from abandekit.tournament.round_files import file_content, free_path
from abandekit.tournament.state import EventState, state_of
from abandekit.tournament.table import Table
from abandekit.tournament.warnings import warnings_about


def _record_key(record: Record) -> tuple[str, str, int]:
    """Identify a stored record by the real path of its file, its member name inside a zip file, and its index."""
    origin, file = record.origin, record.origin.disk_file
    return os.path.realpath(file.path), origin.file.removeprefix(file.name), origin.index


class EventChange:
    """A change to an event that has not been saved yet.

    Attributes:
        records: The event's records as they were read.
        before: The event before the change.
        editor: The edits to event.yaml.
        edited: The new versions of the records that have been edited.
        new_rows: New pairings and byes, which will be written into new CSV files.
        new_files: Other files to create, such as a scanned game and its photos, with their contents.
        removed: The records that will be deleted from their files.
        paired_rounds: The numbers of the rounds that this change pairs.
        after: The event after the change. It is set by `finish`.
        warnings: The warnings that the event did not have before the change. They are set by `finish`.
    """

    after: EventState
    warnings: list[str]

    def __init__(self, folder: Path, records: list[Record], stated: Plan) -> None:
        self.folder = folder
        self.records = records
        self.before = state_of(records, stated)
        self.editor = PlanEditor(folder)
        self.edited: dict[tuple[str, str, int], Record] = {}
        self.new_rows: list[Record] = []
        self.new_files: dict[Path, bytes] = {}
        self.removed: list[Record] = []
        self.paired_rounds: list[int] = []
        if self.before.last_round:
            # The pairing numbers may be missing from event.yaml. Storing them first keeps a new rating from moving them.
            self.store_pairing_numbers(self.before)

    def current_records(self) -> list[Record]:
        """Return the event's records with the edits that have been made so far."""
        removed = set(map(_record_key, self.removed))
        keyed = ((_record_key(record), record) for record in self.records)
        return [self.edited.get(key, record) for key, record in keyed if key not in removed] + self.new_rows

    def state(self) -> EventState:
        """Return the event with the edits that have been made so far."""
        return state_of(self.current_records(), self.editor.plan())

    def store_pairing_numbers(self, event: EventState) -> None:
        """Write each listed player's pairing number into event.yaml, and also a late entrant's first round."""
        for entrant in event.plan.players:
            if self.editor.lists(entrant.name):
                late = {"from": entrant.first} if entrant.first > 1 else {}
                self.editor.change_player(entrant.name, {"number": entrant.number} | late)

    def entrant(self, name: str) -> Entrant:
        """Return the player of this name from the edited event.yaml. Raise AbandekitError if there is none."""
        return require_entrant(self.editor.plan(), name)

    def remove(self, table: Table) -> None:
        """Mark all the records of a game or bye for deletion."""
        if not self.removes(table):
            self.removed += table.records

    def removes(self, table: Table) -> bool:
        return any(record is removed for record in table.records for removed in self.removed)

    def put(self, record: Record) -> None:
        """Add an edited record to the change. A record that was not read from a file is added as a new row."""
        if record.origin.disk_file.path:
            self.edited[_record_key(record)] = record
        else:
            self.new_rows.append(record)

    def set_tags(self, record: Record, tags: Mapping[str, object]) -> Record:
        """Set tags of a record, add the edited record to the change, and return it. The value None removes a tag."""
        unset = [name for name, value in tags.items() if value is None and name in record.tags]
        values = {name: value for name, value in tags.items() if value is not None}
        self.put(edited := corrections.edit(record, set=values, unset=unset))
        return edited

    def finish(self) -> None:
        """Set `after` and `warnings`. If a round is paired, also store the pairing numbers of any new players."""
        self.after, known = self.state(), set(warnings_about(self.before))
        if self.after.last_round:
            self.store_pairing_numbers(self.after)
        self.warnings = [warning for warning in warnings_about(self.after) if warning not in known]

    def replacements(self) -> Iterator[Replacement]:
        """Yield the new contents of event.yaml, of the new files, and of the files that lose records.

        The records in `edited` are not included, because `save_edits` writes them.
        """
        if self.editor.is_changed:
            yield self.editor.replacement()
        yield from (Replacement(path, None, content) for path, content in self.new_files.items())
        by_round: dict[int, list[Record]] = defaultdict(list)
        for row in self.new_rows:
            by_round[int(row.tags["Round"])].append(row)
        for number, rows in by_round.items():
            path = free_path(self.folder, number, is_whole_round=number in self.paired_rounds)
            yield Replacement(path, None, file_content(rows))
        by_file: dict[str, list[Record]] = defaultdict(list)
        for record in self.removed:
            by_file[record.origin.disk_file.path].append(record)
        for file, removed in by_file.items():
            yield self._replacement_without(file, removed)

    def _replacement_without(self, path: str, removed: list[Record]) -> Replacement:
        """Return a replacement that deletes these records from their file, or the whole file if it has no others."""
        origin = removed[0].origin
        source = rest = replace(load(path, origin.options), name=origin.disk_file.name)
        if len(removed) == sum(record.origin.disk_file.path == path for record in self.records):
            return Replacement(Path(path), source.data, None)
        try:
            # The last record is deleted first, so that the indexes of the others stay valid.
            for record in sorted(removed, key=lambda record: -record.origin.index):
                rest = replace(rest, data=file_without(rest, record))
        except CannotEdit as error:
            raise WriteError(f"the rows cannot be deleted from {source.name}, because {error}") from None
        return Replacement(Path(path), source.data, rest.data)


def require_entrant(plan: Plan, name: str) -> Entrant:
    """Return the player of this name. If there is none, raise an AbandekitError that gives the most similar name."""
    if entrant := plan.entrant(name):
        return entrant
    if not (similar := nearest(name, (entrant.name for entrant in plan.players))):
        raise AbandekitError("the event has no list of players yet; enter the players first")
    raise AbandekitError(f"no player is called {quoted(name)}; the nearest name is {quoted(similar)}")
