"""Where a record was read."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from abandekit.records.problem import Location
from abandekit.records.tags import Defaults

# A ply's index in the main line, then the index of a variation and of a ply in it, and so on.
PlyPath = tuple[int, ...]
# A ply, a tag by name, or the game as a whole.
Target = PlyPath | str | None


class Options(NamedTuple):
    """How a file is read, where that is not left to detection."""

    format: str | None = None
    encoding: str | None = None
    defaults: Defaults = Defaults()


class DiskFile(NamedTuple):
    """The file that holds a record, or its zip: as it was named, and by its absolute path. A stream has neither."""

    name: str = ""
    path: str = ""


class Place(Protocol):
    """The text or cells from which a record was read. Each format has its own kind."""

    def locate(self, target: Target) -> Location: ...


class FixedPlace(NamedTuple):
    """The place of a record whose plies and tags have none of their own."""

    location: Location = Location()

    def locate(self, target: Target) -> Location:
        return self.location


class Origin(NamedTuple):
    """Where a record was read: as number `index`, from 1, in its `file`.

    It cannot be changed, because all edited copies of a record share it.
    """

    place: Place = FixedPlace()
    file: str = ""
    index: int = 0  # type: ignore[assignment]
    # What saving an edit needs: how the file was read, the record's contents then, and where it lies.
    options: Options = Options()
    contents: Any = None
    disk_file: DiskFile = DiskFile()
    # The sources of the files event.yaml that the same reading has met so far.
    event_files: Sequence[Any] = ()
    # The old and new names of the players whom `edit` has renamed since. `save` tells the event's list of them.
    renamed: tuple[tuple[str, str], ...] = ()

    def locate(self, target: Target) -> Location:
        return self.place.locate(target)
