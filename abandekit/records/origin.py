"""Where a record was read from. Messages use this to point at a move or a tag, and `save` uses it to edit the file."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from abandekit.records.problem import Location
from abandekit.records.tags import Defaults

# The address of a ply in a record's main line or variations. `tree.py` explains it.
PlyPath = tuple[int, ...]
# A part of a record to locate in its file: a ply by its path, a tag by its name, or None for the whole game.
Target = PlyPath | str | None


class ReadOptions(NamedTuple):
    """The user's choices for reading a file. A format or an encoding that is None is detected from the file."""

    format: str | None = None
    encoding: str | None = None
    defaults: Defaults = Defaults()


class DiskFile(NamedTuple):
    """The file on disk that contains a record. For a record inside a zip file, this is the zip file.

    `name` is the path as the user gave it, and `path` is the absolute path. Both are empty if the record was
    read from a stream.
    """

    name: str = ""
    path: str = ""


class Place(Protocol):
    """The text or the spreadsheet cells from which a record was read. Each file format implements this protocol."""

    def locate(self, target: Target) -> Location:
        """Return where a ply, a tag or the whole game is written."""


class FixedPlace(NamedTuple):
    """A Place that gives the same location for every ply and tag, because nothing more exact is known."""

    location: Location = Location()

    def locate(self, target: Target) -> Location:
        return self.location


class Origin(NamedTuple):
    """Where a record was read from. `file` is the file's name, and `index` is the game's number in it, from 1.

    An Origin is immutable, because a record shares it with all its edited copies.
    """

    place: Place = FixedPlace()
    file: str = ""
    index: int = 0  # type: ignore[assignment]
    # `save` needs the next three fields: how the file was read, `contents_of(record)` at that time, and the file on disk.
    options: ReadOptions = ReadOptions()
    contents: Any = None
    disk_file: DiskFile = DiskFile()
    # A `Source` for each event.yaml that has been found so far among the files that are read with this record.
    event_files: Sequence[Any] = ()
    # The old and the new name of each player whom `edit` has renamed. `save` renames them in event.yaml too.
    renamed: tuple[tuple[str, str], ...] = ()

    def locate(self, target: Target) -> Location:
        return self.place.locate(target)
