"""The results that `suggest_repairs` returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from abandekit.notation.moves import Move
from abandekit.records.record import Record

Status = Literal["valid", "found", "ambiguous", "not-found", "gave-up", "not-in-moves"]


class Edit(NamedTuple):
    """One ply that a candidate changes. `ply` counts the plies as they are written on the scoresheet, from 1.

    `was` is the written move, and `now` is the corrected move. If a move was left out, `was` is None and the new move
    goes before `ply`. If a written move was never played, `now` is None.
    """

    ply: int
    was: str | None
    now: str | None


class Difference(NamedTuple):
    """A place where the two players' scoresheets differ.

    This scoresheet has the moves `ours` from the index `at`. The other scoresheet has the moves `theirs` from the index
    `other_at`. The indexes count from 0, and `ply` gives `at` counted from 1. One of the two lists of moves is empty if
    a scoresheet lacks a move that the other has.
    """

    at: int
    other_at: int
    ours: tuple[Move, ...]
    theirs: tuple[Move, ...]

    @property
    def ply(self) -> int:
        return self.at + 1


class SuggestedTag(NamedTuple):
    """A tag that may solve a game's problem. `value` is None if the user must supply the value."""

    name: str
    value: str | None


@dataclass(frozen=True)
class Candidate:
    """One possible correction of a game, as found by `suggest_repairs`. To apply it, call `save(candidate.record)`.

    Attributes:
        record: The corrected game. Comments such as `repaired: written as c5` record what was written before.
        edits: The plies that change, such as `Edit(ply=18, was="c5", now="c6")`.
        explanation: A sentence for the user that describes the correction.
        weight: The estimated probability, from 0 to 1, that this is the game that was played.
        tags: The corrected Score and Result, if the written values are wrong. Otherwise it is empty.
    """

    record: Record
    edits: list[Edit]
    explanation: str
    weight: float
    tags: dict[str, str]

    @property
    def moves(self) -> list[Move]:
        """The corrected main line."""
        return self.record.moves

    @property
    def changes_the_sheet(self) -> bool:
        """Whether the candidate changes anything. When two scoresheets are compared, only the other may be wrong."""
        return bool(self.edits or self.tags)


class Repairs(list[Candidate]):
    """The result of `suggest_repairs`: a list of the `Candidate`s for one game, with the likeliest first.

    Attributes:
        status: The outcome of the search.
            `valid`: there is nothing to repair.
            `found`: the first candidate has a probability of at least 98%.
            `ambiguous`: there are candidates, but none is that likely.
            `not-found`: no correction that was tried fits.
            `gave-up`: the search reached its limit before it found a correction.
            `not-in-moves`: changing the main line cannot solve the problem, which is for example in a tag.
        notes: Sentences for the user, such as a warning that no candidate is certain.
        differences: The places where the other player's scoresheet differs, if one was given.
        suggested_tag: The `name` and `value` of a tag that one of the notes suggests setting, or None. It is either
            Termination with the value `unrecorded`, or Ruling with the value None, because only the user knows the
            arbiter's reason.
    """

    def __init__(
        self, status: Status, candidates: Iterable[Candidate] = (), notes: Iterable[str] = ()
    ) -> None:
        super().__init__(candidates)
        self.status = status
        self.notes = list(notes)
        self.differences: list[Difference] = []
        self.suggested_tag: SuggestedTag | None = None

    def as_dict(self) -> dict[str, Any]:
        """Return the plain data that `abandekit repair --format json` prints for a game."""
        differences = [
            {"ply": place.ply, "this": moves_text(place.ours), "other": moves_text(place.theirs)}
            for place in self.differences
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
            "notes": [*self.notes],
            "differences": differences,
            "candidates": candidates,
        }


def moves_text(moves: Iterable[Move]) -> str | None:
    """Return the moves separated by spaces, or None if there are no moves."""
    return " ".join(move.text for move in moves) or None


def percent(weight: float) -> str:
    """Format a candidate's probability, such as `78%`. It is never shown as 0% or 100%, because nothing is certain."""
    return "under 1%" if weight < 0.01 else f"{min(99, int(100 * weight))}%"
