"""Finding the games in a JSON or YAML file, one at a time.

A top-level value may be one game, a list of games, or a mapping `{"version": 1, "games": [...]}`. Each game may be
in our format or in Abstract Play's format.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from abandekit.formats import abstract_play
from abandekit.formats.documents.mapping import VERSION, MappingPlace, ParsedMapping, read_mapping
from abandekit.formats.documents.outline import Document, NodeKind
from abandekit.formats.source import ReadItem
from abandekit.records.problem import Location, Passage
from abandekit.records.record import broken_record
from abandekit.records.tags import Defaults
from abandekit.support import limits
from abandekit.support.errors import HoldsNoGame, ReadError
from abandekit.support.wording import quoted

# A mapping that has one of these keys is a game, in our format or in Abstract Play's format.
_KEYS_OF_A_GAME = {"tags", "moves", *abstract_play.KEYS}


class BrokenDocument(Exception):
    """The text has a syntax error or the wrong structure. The arguments are the message and its `Location`."""


class NotAboutGames(BrokenDocument):
    """The text is valid JSON or YAML, but it contains something other than games."""


class Bookmark(NamedTuple):
    """A saved position of a cursor. `passage` starts at the position, and `offset` counts from the file's start."""

    passage: Passage
    offset: int

    def locate(self) -> Location:
        return self.passage.locate(self.passage.start, 1)


class DocumentCursor(Protocol):
    """A position in a JSON or YAML text that moves forward value by value. Any method may raise BrokenDocument."""

    def next_document(self) -> bool:
        """Move to the next top-level value. Return False at the end of the text."""

    def kind(self) -> NodeKind:
        """Return whether the next value is a list, a mapping or a scalar."""

    def here(self) -> Bookmark:
        """Return a bookmark for the start of the next value."""

    def members(self) -> Iterator[str]:
        """Enter the next list or mapping, and yield the key of each value in it, or "" for an item of a list.

        At each yield the cursor is in front of the value, and the caller must step over that value.
        """

    def take(self) -> Any:
        """Step over the next value and return it. Numbers and dates are returned as text, exactly as written."""

    def length_since(self, start: Bookmark) -> int:
        """Return the number of characters from `start` to the end of the value that was last stepped over."""

    def document(self, start: Bookmark) -> Document:
        """Return the text from `start` to the end of the value that was last stepped over."""


def entries(cursor: DocumentCursor, defaults: Defaults, whole_file: bool = True) -> Iterator[ReadItem]:
    """Yield a record for each game that the cursor finds, or an `OtherGame` for a game other than Abande.

    A syntax error ends the reading, and gives a last record that has only that problem. If the text is a whole file
    that contains something other than games, raise HoldsNoGame. `whole_file` is false for one line of JSON Lines.
    """
    may_be_other_content = whole_file
    try:
        while cursor.next_document():
            games = _games_in_mapping(cursor) if cursor.kind() == "mapping" else _games_in_list(cursor)
            for value, document in games:
                may_be_other_content = False
                if abstract_play.recognises(value):
                    yield abstract_play.read(value, document)
                else:
                    yield read_mapping(MappingPlace(value, document.locate, document), defaults)
    except BrokenDocument as error:
        if may_be_other_content and isinstance(error, NotAboutGames):
            raise HoldsNoGame(f"no game found: {error.args[0]}") from None
        message, location = error.args
        yield broken_record(message, location, "correct this in a text editor; reading stops at this error")


def _games_in_list(cursor: DocumentCursor) -> Iterator[tuple[Any, Document]]:
    """Yield the value and the text of each game in a list. An empty value in place of the list gives no games."""
    if cursor.kind() == "list":
        for _ in cursor.members():
            start = cursor.here()
            yield cursor.take(), cursor.document(start)
        return
    start = cursor.here()
    if cursor.take():
        message = "expected a list of games, in which each game is a mapping with tags and moves"
        raise NotAboutGames(message, cursor.document(start).locate())


def _games_in_mapping(cursor: DocumentCursor) -> Iterator[tuple[Any, Document]]:
    """Yield the value and the text of each game in a top-level mapping.

    The mapping either has a list under the key `games`, or is itself one game.
    """
    start = cursor.here()
    other_fields = []
    has_games_key = False
    for key in cursor.members():
        if key.lower() == "games":
            has_games_key = True
            yield from _games_in_list(cursor)
        elif key.lower() == "version":
            version = cursor.take()
            if version not in (str(VERSION), f"{VERSION}.0"):
                message = f"it is of format version {quoted(str(version))}, and this release reads version {VERSION}"
                raise ReadError(f"{message}; upgrade abandekit, or correct the version")
        else:
            other_fields.append((key, cursor.take()))
            limits.GAME.check(max(len(other_fields), cursor.length_since(start)))
    if has_games_key and other_fields:
        message = f"there is no field {quoted(other_fields[0][0])}; only version and games are allowed at this level"
        raise BrokenDocument(message, start.locate())
    if other_fields and not {key.lower() for key, _ in other_fields} & _KEYS_OF_A_GAME:
        raise NotAboutGames("the outermost mapping must have the field games, tags or moves", start.locate())
    if other_fields:
        yield ParsedMapping(other_fields), cursor.document(start)
