"""What the workbench has done to the folder's files since it was started, so that each change can be undone."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from abandekit.support.errors import AbandekitError
from abandekit.support.files import Replacement, locked, replace_all, set_aside
from abandekit.support.limits import MIB

MOST_CHANGES = 100
MOST_BYTES = 256 * MIB
# The bytes of files, with None for one that is not there.
Contents = dict[Path, bytes | None]


def bytes_of(*paths: Path) -> Contents:
    return {path: path.read_bytes() if path.is_file() else None for path in paths}


@dataclass
class Change:
    """One thing that the user did. Those with the same `key` in a row, as the saves of one game, are one."""

    number: int
    text: str
    key: str
    before: Contents
    after: Contents
    is_undone: bool = False

    @property
    def size(self) -> int:
        return sum(len(content or b"") for content in (*self.before.values(), *self.after.values()))


class History:
    def __init__(self) -> None:
        self.changes: list[Change] = []
        self._numbers = count(1)

    def note(self, text: str, before: Contents, key: str = "") -> int:
        """Note a change that was just made to the files that held `before`. Returns its number."""
        last = self.changes[-1] if self.changes else None
        if key and last and (last.key, last.after, last.is_undone) == (key, before, False):
            before = self.changes.pop().before
        self.changes.append(Change(next(self._numbers), text, key, before, bytes_of(*before)))
        del self.changes[:-MOST_CHANGES]
        while len(self.changes) > 1 and sum(change.size for change in self.changes) > MOST_BYTES:
            del self.changes[0]
        return self.changes[-1].number

    def reverse(self, number: int) -> Change:
        """Undo a change or, if it is undone, make it again. A file that goes is kept as a backup."""
        change = next((change for change in self.changes if change.number == number), None)
        if not change:
            raise AbandekitError("this change is too old to be undone")
        now, wanted = (change.before, change.after) if change.is_undone else (change.after, change.before)
        with locked(now):
            if bytes_of(*now) != now:
                raise AbandekitError("its file has been changed since; undo the later changes first")
            replace_all(
                [Replacement(path, now[path], new) for path, new in wanted.items() if new is not None]
            )
            for path in wanted:
                if wanted[path] is None:
                    set_aside(path)
        change.is_undone = not change.is_undone
        return change
