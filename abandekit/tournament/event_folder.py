"""Reading an event's folder, and saving a change into it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from abandekit.formats.folders import note_on_file_without_games
from abandekit.formats.plan import Plan, plan_for
from abandekit.formats.reading import FileReader, Listener
from abandekit.records.origin import Options
from abandekit.records.record import Record
from abandekit.storing.saving import save_with
from abandekit.support.errors import ReadError
from abandekit.support.files import Replacement, locked, make_folder
from abandekit.support.wording import Message
from abandekit.tournament.change import EventChange
from abandekit.tournament.round_files import file_content
from abandekit.tournament.state import EventState, state_of


class _Notes(Listener):
    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, text: str) -> None:
        self.notes.append(text)

    def holds_no_game(self, file: str, error: ReadError) -> None:
        self.empty(file, str(error))

    def empty(self, file: str, reason: str) -> None:
        if not Path(file).is_dir():
            self.note(note_on_file_without_games(file))


class EventFolder:
    """The files of one event. `notes` are what the last reading had to say about them."""

    def __init__(self, path: Path, options: Options | None = None) -> None:
        self.path = path
        self.options = options or Options()
        self.notes: list[str] = []

    def read(self) -> tuple[list[Record], Plan]:
        """The records, and what event.yaml states. Raises ReadError unless every file can be read."""
        if not self.path.is_dir():
            raise ReadError(Message("{path} is not a folder", path=str(self.path)))
        listener = _Notes()
        reader = FileReader([str(self.path)], self.options, listener)
        records = list(reader.records())
        self.notes = listener.notes
        return records, plan_for(records, reader.event_files)

    def state(self, system: str | None = None) -> EventState:
        event = state_of(*self.read(), system)
        self.notes += map(note_on_file_without_games, event.notes_files)
        return event

    @contextmanager
    def changing(self, dry_run: bool = False) -> Iterator[EventChange]:
        """Yield a change of the event as it is now, and save it whole if the block ends without an exception.

        No other program of ours can save into the folder meanwhile. A folder that does not exist yet is made.
        """
        exists = self.path.exists()
        with locked([self.path] if exists else []):
            change = EventChange(self.path, *(self.read() if exists else ([], Plan())))
            self.notes += map(note_on_file_without_games, change.before.notes_files)
            yield change
            if change.is_cancelled:
                change.notes.clear()
                return
            change.finish()
            replacements = list(change.replacements())
            if dry_run:
                change.notes += save_with(change.edited.values(), [], None, dry_run=True)
            else:
                make_folder(self.path)
                change.notes += self.save(
                    [*change.edited.values()], replacements, _to_back_up(change, replacements)
                )

    def save(self, records: list[Record], others: list[Replacement], backed_up: list[Path]) -> list[str]:
        """Write all or nothing, and return notes for the director."""
        return save_with(records, others, None, dry_run=False, backed_up=backed_up)


def _to_back_up(change: EventChange, replacements: list[Replacement]) -> list[Path]:
    """The files that lose something: their encoding, or rows that are not just as `pair` wrote them."""
    as_paired, losing = file_content(change.removed), {own.origin.disk_file.path for own in change.removed}
    files = [own.path for own in replacements if str(own.path) in losing and own.old != as_paired]
    return files + ([change.revision.path] if change.revision.becomes_utf8 else [])
