"""The changes that the workbench has made to the folder's files since it started, so that they can be undone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from abandekit.support.errors import AbandekitError
from abandekit.support.files import BACKUP_SUFFIX, Replacement, back_up, locked, replace_all
from abandekit.support.limits import MIB

MOST_CHANGES = 100
MOST_BYTES = 256 * MIB
# The bytes of some files. None stands for a file that does not exist.
Snapshot = dict[Path, bytes | None]


def snapshot_of(*paths: Path) -> Snapshot:
    return {path: path.read_bytes() if path.is_file() else None for path in paths}


@dataclass
class UndoStep:
    """One change that the user made, with the affected files before and after it. `text` describes the change."""

    number: int
    text: str
    key: str
    before: Snapshot
    after: Snapshot
    is_undone: bool = False

    @property
    def size(self) -> int:
        return sum(len(content or b"") for content in (*self.before.values(), *self.after.values()))

    @property
    def states(self) -> tuple[Snapshot, Snapshot]:
        """The files as they should be now, and as they will be after undoing or redoing the change."""
        return (self.before, self.after) if self.is_undone else (self.after, self.before)

    def mark_reversed(self, earlier: Snapshot) -> None:
        """Note that the change has just been undone or redone. `earlier` is the state of the files before that."""
        self.is_undone, now = not self.is_undone, snapshot_of(*earlier)
        self.before, self.after = (now, earlier) if self.is_undone else (earlier, now)


class History:
    """The latest changes, oldest first. They are kept in memory, up to MOST_CHANGES and MOST_BYTES."""

    def __init__(self) -> None:
        self.changes: list[UndoStep] = []
        self._numbers = count(1)

    def add(self, text: str, before: Snapshot, key: str = "") -> int:
        """Add a change that was just made, and return its number. `before` is the earlier state of its files.

        Consecutive changes with the same `key` are merged, so that all the saves of one game are undone together.
        """
        last = self.changes[-1] if self.changes else None
        if key and last and (last.key, last.after, last.is_undone) == (key, before, False):
            before = self.changes.pop().before
        self.changes.append(UndoStep(next(self._numbers), text, key, before, snapshot_of(*before)))
        del self.changes[:-MOST_CHANGES]
        while len(self.changes) > 1 and sum(change.size for change in self.changes) > MOST_BYTES:
            del self.changes[0]
        return self.changes[-1].number

    @contextmanager
    def as_one_change(self) -> Iterator[None]:
        """Merge the changes that are added inside the block into the last of them, so that one Undo reverses all."""
        start = self.changes[-1].number if self.changes else 0
        yield
        while len(self.changes) > 1 and self.changes[-2].number > start:
            earlier, last = self.changes.pop(-2), self.changes[-1]
            last.before, last.after = last.before | earlier.before, earlier.after | last.after

    def find(self, number: int) -> UndoStep:
        change = next((change for change in self.changes if change.number == number), None)
        if not change:
            raise AbandekitError("this change is too old to be undone")
        return change

    def reverse(self, number: int) -> UndoStep:
        """Undo a change, or redo it if it is already undone. If that removes a file, a backup of the file is kept."""
        change = self.find(number)
        now, wanted = change.states
        with locked(now):
            if snapshot_of(*now) != now:
                raise AbandekitError("the file has been changed since then; undo the later changes first")
            replacements = [
                Replacement(path, now[path], new) for path, new in wanted.items() if new != now[path]
            ]
            for path, _, new in replacements:
                if new is None and path.suffix != BACKUP_SUFFIX:
                    back_up(path)
            replace_all(sorted(replacements, key=lambda replacement: replacement.new is None))
        change.mark_reversed(now)
        return change
