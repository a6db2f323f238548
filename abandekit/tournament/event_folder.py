"""Reads an event from its folder, and saves changes into the folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from abandekit.formats.folders import note_on_file_without_games
from abandekit.formats.plan import Plan, find_plan
from abandekit.formats.reading import FileReader, refuse
from abandekit.records.origin import ReadOptions
from abandekit.records.record import Record
from abandekit.storing.saving import save_edits
from abandekit.support.errors import HoldsNoGame, ReadError
from abandekit.support.files import Replacement, locked, make_folder
from abandekit.support.notes import collected_notes, note
from abandekit.tournament.change import EventChange
from abandekit.tournament.round_files import file_content
from abandekit.tournament.state import EventState, state_of


def _skip_if_without_games(file: str, error: ReadError) -> None:
    """Raise the error of an unreadable file, unless the file simply has no games. Such a file only gets a note."""
    if not isinstance(error, HoldsNoGame):
        refuse(file, error)
    elif not Path(file).is_dir():
        note(note_on_file_without_games(file))


def note_skipped_files(event: EventState) -> EventState:
    """Make a note about each file that was skipped because it contains prose instead of games. Return the event."""
    for file in event.files_without_games:
        note(note_on_file_without_games(file))
    return event


class EventFolder:
    """The folder that contains an event's game files and its event.yaml. `options` say how to read the game files."""

    def __init__(self, path: Path, options: ReadOptions | None = None) -> None:
        self.path = path
        self.options = options or ReadOptions()

    def read(self) -> tuple[list[Record], Plan]:
        """Return the records and the content of event.yaml. Raise ReadError if any file cannot be read."""
        if not self.path.is_dir():
            raise ReadError(f"{self.path} is not a folder")
        reader = FileReader([str(self.path)], self.options, _skip_if_without_games)
        records = list(reader.records())
        return records, find_plan(records, reader.event_files)

    def state(self, system: str | None = None) -> EventState:
        """Read the event. `system` overrides the tournament system that event.yaml states."""
        return note_skipped_files(state_of(*self.read(), system))

    @contextmanager
    def changing(self, dry_run: bool = False) -> Iterator[EventChange]:
        """Read the event, yield an `EventChange` for it, and save the change if the block raises no exception.

            with EventFolder(path).changing() as change:
                withdraw(change, "Player A")

        The folder is locked meanwhile, so no other abandekit process can save into it. A folder that does not
        exist is created. With `dry_run`, the change is checked but not saved.

        Notes that are made inside the block describe the change. They are therefore held back until the change is
        saved, and are dropped if it fails.
        """
        exists = self.path.exists()
        with locked([self.path] if exists else []):
            change = EventChange(self.path, *(self.read() if exists else ([], Plan())))
            note_skipped_files(change.before)
            with collected_notes() as held_back:
                yield change
                change.finish()
                edited, replacements = list(change.edited.values()), list(change.replacements())
                if dry_run:
                    save_edits(edited, dry_run=True)
                else:
                    for folder in {self.path, *(path.parent for path in change.new_files)}:
                        make_folder(folder)
                    self.save(edited, replacements, _files_to_back_up(change, replacements))
        for text, advice in held_back:
            note(text, advice)

    def save(self, records: list[Record], others: list[Replacement], backed_up: list[Path]) -> None:
        """Save the edited records and the other files, either all or none. The workbench overrides this to add undo."""
        save_edits(records, others=others, backed_up=backed_up)


def _files_to_back_up(change: EventChange, replacements: list[Replacement]) -> list[Path]:
    """Return the files from which the change would remove something that the user may want back.

    A file that loses records is backed up, unless it is exactly as `pair` wrote it. event.yaml is backed up if it
    is converted to UTF-8.
    """
    as_pair_wrote_it = file_content(change.removed)
    losing_records = {record.origin.disk_file.path for record in change.removed}
    files = [path for path, old, _ in replacements if str(path) in losing_records and old != as_pair_wrote_it]
    return files + ([change.editor.path] if change.editor.becomes_utf8 else [])
