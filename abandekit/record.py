"""The typed record of a game: data alone."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from abandekit.notation.moves import Move
from abandekit.problem import Location, Problem

MARKS = ("!", "?", "!!", "??", "!?", "?!")

# A ply's index in the main line, then the index of a variation and of a ply in it, and so on.
PlyPath = tuple[int, ...]
# A ply, a tag by name, or the game as a whole.
Target = PlyPath | str | None


@dataclass(frozen=True, slots=True)
class Ply:
    """One turn. Each variation is a line that could have been played in its place.

    `mark` judges the move, as `!?` does. `glyphs` are further annotations, such as `$14` and `±`.
    """

    move: Move
    mark: str = ""
    comment: str = ""
    variations: tuple[Variation, ...] = ()
    glyphs: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Variation:
    plies: tuple[Ply, ...]
    comment: str = ""


class Place(Protocol):
    """The text or cells from which a record was read. Each format has its own kind."""

    def locate(self, target: Target) -> Location: ...


class FixedPlace(NamedTuple):
    """The place of a record whose plies and tags have none of their own."""

    location: Location = Location()

    def locate(self, target: Target) -> Location:
        return self.location


@dataclass(slots=True)
class Origin:
    """Where a record was read: its file, and its number there, from 1."""

    place: Place = field(default=FixedPlace())
    file: str = ""
    index: int = 0

    def locate(self, target: Target) -> Location:
        return self.place.locate(target)


@dataclass(slots=True)
class Record:
    """A game as written, legal or not.

    `comment` stands before the first move. `closing` holds the Result or Score that follows the moves,
    but only where it contradicts the tag. `problems` were found in reading; `validate` reports them too.
    """

    tags: dict[str, str] = field(default_factory=dict)
    plies: tuple[Ply, ...] = ()
    comment: str = ""
    closing: dict[str, str] = field(default_factory=dict)
    problems: tuple[Problem, ...] = field(default=(), compare=False)
    origin: Origin = field(default_factory=Origin, compare=False, repr=False)

    @property
    def moves(self) -> list[Move]:
        """The main line."""
        return [ply.move for ply in self.plies]

    @property
    def reading_errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "error"]


def broken_record(message: str, location: Location, hint: str = "") -> Record:
    """What stands for a game of which nothing could be read."""
    problem = Problem("syntax", message, location, hint=hint)
    return Record(problems=(problem,), origin=Origin(FixedPlace(location)))


def pairing(record: Record) -> str:
    """`Club B vs Club A`, White first, or '' if the record names nobody."""
    white, black = record.tags.get("White"), record.tags.get("Black")
    return f"{white or '?'} vs {black or '?'}" if white or black else ""


def game_name(record: Record) -> str:
    """`round1.agn, game 3 (Club B vs Club A)`"""
    players = pairing(record)
    return f"{record.origin.file}, game {record.origin.index}" + f" ({players})" * bool(players)
