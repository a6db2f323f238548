"""Finding the games in a JSON or YAML document, one at a time."""

from collections.abc import Iterator
from typing import Any, Literal, Protocol

from abandekit import limits
from abandekit.errors import ReadError
from abandekit.formats.abstract_play import reader as abstract_play
from abandekit.formats.plain import VERSION, Fields, Item, broken_record, from_plain
from abandekit.formats.source import Defaults, Entry
from abandekit.problem import Location, Passage, quoted


class BrokenDocument(Exception):
    def __init__(self, message: str, location: Location) -> None:
        super().__init__(message, location)


class NoGames(BrokenDocument):
    """The document is well formed, but about something else."""


class Cursor(Protocol):
    """A place before a value in a document. Any step may raise BrokenDocument."""

    def next_document(self) -> bool: ...

    def kind(self) -> Literal["list", "mapping", "scalar"]: ...

    def here(self) -> Passage: ...

    def members(self) -> Iterator[str]:
        """Stop before each value in this list or mapping, giving its key. The caller must step over it."""

    def take(self) -> Any:
        """Step over the value and return it, with every scalar but null, true and false as text."""

    def item(self, value: Any, start: Passage) -> Item: ...


def entries(cursor: Cursor, defaults: Defaults, whole_file: bool = True) -> Iterator[Entry]:
    first = whole_file
    try:
        while cursor.next_document():
            for item in _wrapped_or_lone(cursor) if cursor.kind() == "mapping" else _listed(cursor):
                first = False
                if abstract_play.recognises(item.value):
                    yield abstract_play.read(item)
                else:
                    yield from_plain(item, defaults)
    except BrokenDocument as error:
        if first and isinstance(error, NoGames):
            raise ReadError(f"no game found: {error.args[0]}") from None
        yield broken_record(*error.args)


def _listed(cursor: Cursor) -> Iterator[Item]:
    if cursor.kind() == "list":
        for _ in cursor.members():
            start = cursor.here()
            yield cursor.item(cursor.take(), start)
        return
    start = cursor.here()
    item = cursor.item(cursor.take(), start)
    if item.value:
        raise NoGames("a game is a mapping with tags and moves, and games stand in a list", item.locate())


def _wrapped_or_lone(cursor: Cursor) -> Iterator[Item]:
    start = cursor.here()
    others = []
    wraps = False
    for key in cursor.members():
        if key.lower() == "games":
            wraps = True
            yield from _listed(cursor)
        elif key.lower() == "version":
            version = cursor.take()
            if version not in (str(VERSION), f"{VERSION}.0"):
                raise ReadError(
                    f"it is of format version {quoted(str(version))}; this release reads {VERSION}"
                )
        else:
            others.append((key, cursor.take()))
            limits.GAME.check(max(len(others), cursor.here().start - start.start))
    if wraps and others:
        location = start.locate(start.start, 1)
        raise BrokenDocument(f"there is no field {quoted(others[0][0])} beside version and games", location)
    if others and not {key.lower() for key, _ in others} & {"tags", "moves", "header", "stack"}:
        raise NoGames("a mapping must have games, or else tags or moves", start.locate(start.start, 1))
    if others:
        yield cursor.item(Fields(others), start)
