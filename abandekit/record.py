"""The typed record of a game: data alone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from abandekit.notation.moves import Move
from abandekit.problem import Location, Problem

RESULTS = ("1-0", "0-1", "1/2-1/2", "0-0", "*")
RESULT_WORDS = {"1-0": "White wins", "0-1": "Black wins", "1/2-1/2": "Draw", "0-0": "Both lose"}
TERMINATIONS = ("normal", "resignation", "time", "agreement", "adjudication", "abandoned", "forfeit", "bye")
MARKS = ("!", "?", "!!", "??", "!?", "?!")

# A ply's index in the main line, then the index of a variation and of a ply in it, and so on.
Path = tuple[int, ...]
# A ply, a tag by name, or the game as a whole.
Target = Path | str | None


@dataclass(frozen=True, slots=True)
class Ply:
    """One turn. Each variation is a line that could have been played in its place."""

    move: Move
    mark: str = ""
    comment: str = ""
    variations: tuple[Variation, ...] = ()


@dataclass(frozen=True, slots=True)
class Variation:
    plies: tuple[Ply, ...]
    comment: str = ""


@dataclass(slots=True)
class Origin:
    """Where a record was read. Places are worked out only when a problem asks for one."""

    locate: Callable[[Target], Location]
    file: str = ""
    index: int = 0


def nowhere(target: Target) -> Location:
    return Location()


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
    origin: Origin = field(default_factory=lambda: Origin(nowhere), compare=False, repr=False)

    @property
    def moves(self) -> list[Move]:
        """The main line."""
        return [ply.move for ply in self.plies]

    @property
    def reading_errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "error"]


def pairing(record: Record) -> str:
    """`Club B vs Club A`, White first, or '' if the record names nobody."""
    white, black = record.tags.get("White"), record.tags.get("Black")
    return f"{white or '?'} vs {black or '?'}" if white or black else ""


def game_name(record: Record) -> str:
    """`round1.agn, game 3 (Club B vs Club A)`"""
    players = pairing(record)
    return f"{record.origin.file}, game {record.origin.index}" + f" ({players})" * bool(players)
