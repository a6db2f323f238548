"""What a search for slips gives its caller."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from abandekit.notation.moves import Move
from abandekit.records.record import Record

Status = Literal["valid", "found", "ambiguous", "not-found", "gave-up", "not-in-moves"]


class Edit(NamedTuple):
    """One changed ply. `was` is None for a move left out before `ply`, and `now` for one never played."""

    ply: int
    was: str | None
    now: str | None


class Difference(NamedTuple):
    """A place where two sheets differ: this one's moves from index `at`, and the other's from `other_at`."""

    at: int
    other_at: int
    ours: tuple[Move, ...]
    theirs: tuple[Move, ...]

    @property
    def ply(self) -> int:
        return self.at + 1


@dataclass(frozen=True)
class Candidate:
    """One way to mend a game. `record` is the mended one, with comments that keep what was written.

    `edits` are the changed plies, counted as on the sheet. `tags` has the corrected Score and Result, if the
    sheet's are wrong. `weight` is the estimated probability that this is the game that was played.
    """

    record: Record
    edits: list[Edit]
    explanation: str
    weight: float
    tags: dict[str, str]

    @property
    def moves(self) -> list[Move]:
        return self.record.moves

    @property
    def changes_the_sheet(self) -> bool:
        """False if the candidate is the sheet as written, as it can be when two sheets are compared."""
        return bool(self.edits or self.tags)


class Repairs(list[Candidate]):
    """The candidates for one game, best first, and what else the search found.

    `status` is `valid`, `found`, `ambiguous`, `not-found`, `gave-up` or `not-in-moves`. `notes` are sentences
    for the user. `differences` are those from the other player's sheet.
    """

    def __init__(
        self, status: Status, candidates: Iterable[Candidate] = (), notes: Iterable[str] = ()
    ) -> None:
        super().__init__(candidates)
        self.status = status
        self.notes = list(notes)
        self.differences: list[Difference] = []

    def as_dict(self) -> dict[str, Any]:
        """What `abandekit repair --format json` prints for a game."""
        differences = [
            {"ply": difference.ply, "this": spelled(difference.ours), "other": spelled(difference.theirs)}
            for difference in self.differences
        ]
        candidates = [
            {
                "moves": [move.text for move in candidate.moves],
                "edits": [edit._asdict() for edit in candidate.edits],
                "tags": candidate.tags,
                "explanation": candidate.explanation,
                "weight": round(candidate.weight, 3),
            }
            for candidate in self
        ]
        return {
            "status": self.status,
            "notes": [*map(str, self.notes)],
            "differences": differences,
            "candidates": candidates,
        }


def spelled(moves: Iterable[Move]) -> str | None:
    return " ".join(move.text for move in moves) or None


def percent(weight: float) -> str:
    """A candidate's probability in words. It is never rounded to 0% or 100%, as no reading is certain."""
    return "under 1%" if weight < 0.01 else f"{min(99, int(100 * weight))}%"
