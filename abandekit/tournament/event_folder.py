"""Reading an event's folder, and saving a change into it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from abandekit.formats.folders import note_on_file_without_games
from abandekit.formats.plan import Plan, plan_for
from abandekit.formats.reading import FileReader, refuse
from abandekit.records.origin import Options
from abandekit.records.record import Record
from abandekit.storing.saving import save_edits
from abandekit.support.errors import HoldsNoGame, ReadError
from abandekit.support.files import Replacement, locked, make_folder
from abandekit.support.notes import collected_notes, note
from abandekit.support.wording import Message
from abandekit.tournament.change import EventChange
from abandekit.tournament.round_files import file_content
from abandekit.tournament.state import EventState, state_of


def skip_files_without_games(file: str, error: ReadError) -> None:
    """Handle a file that cannot be read in an event's folder. A file without games is only noted."""
    if not isinstance(error, HoldsNoGame):
        refuse(file, error)
    elif not Path(file).is_dir():
        note(note_on_file_without_games(file))


class EventFolder:
    """The files of one event."""

    def __init__(self, path: Path, options: Options | None = None) -> None:
        self.path = path
        self.options = options or Options()

    def read(self) -> tuple[list[Record], Plan]:
        """The records, and what event.yaml states. Raises ReadError unless every file can be read."""
        if not self.path.is_dir():
            raise ReadError(Message("{path} is not a folder", path=str(self.path)))
        reader = FileReader([str(self.path)], self.options, skip_files_without_games)
        records = list(reader.records())
        return records, plan_for(records, reader.event_files)

    def state(self, system: str | None = None) -> EventState:
        event = state_of(*self.read(), system)
        for file in event.notes_files:
            note(note_on_file_without_games(file))
        return event

    @contextmanager
    def changing(self, dry_run: bool = False) -> Iterator[EventChange]:
        """Yield a change of the event as it is now, and save it whole if the block ends without an exception.

        No other program of ours can save into the folder meanwhile. A folder that does not exist yet is made.
        """
        exists = self.path.exists()
        with locked([self.path] if exists else []):
            change = EventChange(self.path, *(self.read() if exists else ([], Plan())))
            for file in change.before.notes_files:
                note(note_on_file_without_games(file))
            yield change
            if change.is_cancelled:
                change.notes.clear()
                return
            change.finish()
            replacements = list(change.replacements())
            with collected_notes() as notes:
                if dry_run:
                    save_edits(change.edited.values(), dry_run=True)
                else:
                    make_folder(self.path)
                    self.save([*change.edited.values()], replacements, _to_back_up(change, replacements))
            change.notes += map(str, notes)

    def save(self, records: list[Record], others: list[Replacement], backed_up: list[Path]) -> None:
        """Write all or nothing."""
        save_edits(records, others=others, backed_up=backed_up)


def _to_back_up(change: EventChange, replacements: list[Replacement]) -> list[Path]:
    """The files that lose something: their encoding, or rows that are not just as `pair` wrote them."""
    as_paired, losing = file_content(change.removed), {own.origin.disk_file.path for own in change.removed}
    files = [own.path for own in replacements if str(own.path) in losing and own.old != as_paired]
    return files + ([change.revision.path] if change.revision.becomes_utf8 else [])
