"""The results that `scan` returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from abandekit.records.record import Record
from abandekit.support.errors import ReadError

# The answer that a game has no such ply, because it ended with the ply before.
END = "end"


@dataclass(frozen=True)
class Doubt:
    """A question about one ply of a scanned game, which a person answers by looking at the scoresheet.

    Attributes:
        ply: The number of the ply, counted from 1.
        moves: The possible answers. The first is the move that the record has now. `end` means that the game ended
            before this ply.
        weights: The estimated probability of each answer, from 0 to 1.
        why: The reason for the question, as a sentence.
        boxes: For each of the game's photos, the boxes that the question is about. They are counted from 0, in the
            order of play.
    """

    ply: int
    moves: list[str]
    weights: list[float]
    why: str
    boxes: list[list[int]]

    @property
    def label(self) -> str:
        """Where the ply belongs on a scoresheet, such as `Black's move 7`."""
        return (
            f"{'Black' if self.ply % 2 else 'White'}'s move {self.ply // 2}"
            if self.ply > 1
            else "Black's opening move"
        )


@dataclass(frozen=True)
class ScannedGame:
    """One game that `scan` has read.

    Attributes:
        files: The photos that the game was read from.
        record: The likeliest game. While there are doubts, it has the tag ScanDoubts.
        doubts: The questions for a person, in the order of their plies. The first is the most useful, because its
            answer often settles later doubts.
        notes: Sentences for the user, such as a remark that the result could not be read.
        saved_in: The file in which `scan(..., into=...)` has saved the record. It is empty without `into`.
    """

    files: list[str]
    record: Record
    doubts: list[Doubt]
    notes: list[str]
    saved_in: str = ""

    def as_dict(self) -> dict[str, Any]:
        """Return the plain data that `abandekit scan --format json` prints for the game."""
        return {
            "files": self.files,
            "moves": [move.text for move in self.record.moves],
            "doubts": [{"ply": doubt.ply, "moves": doubt.moves, "why": doubt.why} for doubt in self.doubts],
            "tags": self.record.tags,
            "notes": self.notes,
        } | ({"saved_in": self.saved_in} if self.saved_in else {})


class Scan(list[ScannedGame]):
    """The result of `scan`: a list of the `ScannedGame`s.

    Attributes:
        refused: An error for each photo that gave no game. Its message names the photo and the reason.
    """

    def __init__(self, games: Iterable[ScannedGame] = (), refused: Iterable[ReadError] = ()) -> None:
        super().__init__(games)
        self.refused = list(refused)
