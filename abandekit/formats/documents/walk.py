"""Finding the games in a JSON or YAML document, one at a time."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from abandekit.formats import abstract_play
from abandekit.formats.documents.mapping import VERSION, Fields, MappingPlace, read_mapping
from abandekit.formats.documents.outline import Document, NodeKind
from abandekit.formats.source import Entry
from abandekit.records.problem import Location, Passage
from abandekit.records.record import broken_record
from abandekit.records.tags import Defaults
from abandekit.support import limits
from abandekit.support.errors import HoldsNoGame, ReadError
from abandekit.support.wording import Message, quoted

# A mapping with one of these keys is a game: ours, or Abstract Play's.
_KEYS_OF_A_GAME = {"tags", "moves", *abstract_play.KEYS}


class BrokenDocument(Exception):
    def __init__(self, message: str, location: Location) -> None:
        super().__init__(message, location)


class NoGames(BrokenDocument):
    """The document is well formed, but about something else."""


class Bookmark(NamedTuple):
    """A place that a cursor has passed: the text from there on, and how far it is from the file's start."""

    passage: Passage
    offset: int

    def locate(self) -> Location:
        return self.passage.locate(self.passage.start, 1)


class Cursor(Protocol):
    """A place before a value in a document. Any step may raise BrokenDocument."""

    def next_document(self) -> bool: ...

    def kind(self) -> NodeKind: ...

    def here(self) -> Bookmark: ...

    def members(self) -> Iterator[str]:
        """Stop before each value in this list or mapping, giving its key. The caller must step over it."""

    def take(self) -> Any:
        """Step over the value and return it, with every scalar but null, true and false as text."""

    def length_since(self, start: Bookmark) -> int:
        """How far the end of the value just stepped over is from `start`."""

    def document(self, start: Bookmark) -> Document:
        """The text from `start` to the end of the value just stepped over."""


def entries(cursor: Cursor, defaults: Defaults, whole_file: bool = True) -> Iterator[Entry]:
    first = whole_file
    try:
        while cursor.next_document():
            for value, document in (
                _wrapped_or_lone(cursor) if cursor.kind() == "mapping" else _listed(cursor)
            ):
                first = False
                if abstract_play.recognises(value):
                    yield abstract_play.read(value, document)
                else:
                    yield read_mapping(MappingPlace(value, document.locate, document), defaults)
    except BrokenDocument as error:
        if first and isinstance(error, NoGames):
            raise HoldsNoGame(f"no game found: {error.args[0]}") from None
        yield broken_record(*error.args)


def _listed(cursor: Cursor) -> Iterator[tuple[Any, Document]]:
    if cursor.kind() == "list":
        for _ in cursor.members():
            start = cursor.here()
            yield cursor.take(), cursor.document(start)
        return
    start = cursor.here()
    if cursor.take():
        message = "a game is a mapping with tags and moves, and games stand in a list"
        raise NoGames(message, cursor.document(start).locate())


def _wrapped_or_lone(cursor: Cursor) -> Iterator[tuple[Any, Document]]:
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
            limits.GAME.check(max(len(others), cursor.length_since(start)))
    if wraps and others:
        location = start.locate()
        code = "there is no field {field:quoted} beside version and games"
        raise BrokenDocument(Message(code, field=others[0][0]), location)
    if others and not {key.lower() for key, _ in others} & _KEYS_OF_A_GAME:
        raise NoGames("a mapping must have games, or else tags or moves", start.locate())
    if others:
        yield Fields(others), cursor.document(start)
