"""The results that `analyse` returns, and the English text in which they are reported.

In this module a lead is always White's: a positive lead is good for White, and a negative lead is good for Black.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from abandekit.analysis.engine import SearchResult, mover_sign
from abandekit.notation.moves import Move
from abandekit.records.record import Record
from abandekit.rules.numbering import first_slot, numbered, ply_name
from abandekit.rules.position import Position
from abandekit.support.terminal import aligned
from abandekit.support.wording import Phrase, plural

Certainty = Literal["proven", "clear", "likely"]
SIGN_EXPLANATION = (
    "The numbers are the lead in points with best play: + means White is ahead, and - means Black is."
)


@dataclass(frozen=True)
class Value:
    """The evaluation of one position. `str(value)` describes it in words, such as "a proven win for White by 1".

    Attributes:
        ply: The number of plies that were played to reach the position. A ply is one turn of one player.
        lead: White's final score less Black's, if both sides play perfectly from the position.
        exact: True if the lead is proven, and False if it is an estimate.
        best: The best move. It is None if the game is over. It may also be None if the proof was read from an
            earlier analysis in the record, or if the value is one of `Analysis.moves`.
    """

    ply: int
    lead: float
    exact: bool
    best: Move | None

    def as_dict(self) -> dict[str, Any]:
        """Return the data that `abandekit analyse --format json` prints for a position."""
        return {"ply": self.ply, "lead": self.lead, "exact": self.exact, "best": self.best and self.best.text}

    def __str__(self) -> str:
        lead, is_white = abs(self.lead), self.lead > 0
        if not lead:
            return Phrase("a proven draw") if self.exact else Phrase("a game that seems level")
        # The singular and the plural differ in other languages, which add the word for "point" or "points".
        if self.exact and is_white:
            return plural(
                "a proven win for White by {count}", "a proven win for White by {count}", count=int(lead)
            )
        if self.exact:
            return plural(
                "a proven win for Black by {count}", "a proven win for Black by {count}", count=int(lead)
            )
        if is_white:
            return Phrase("an estimated lead of {lead:.1f} for White", lead=lead)
        return Phrase("an estimated lead of {lead:.1f} for Black", lead=lead)


def value_of(ply: int, position: Position, result: SearchResult) -> Value:
    """Convert a search result, which has the lead of the side to move, into a Value, which has White's lead."""
    lead = mover_sign(position) * result.lead
    # Adding 0.0 turns -0.0 into 0.0.
    return Value(ply, int(lead) if result.exact else round(lead, 1) + 0.0, result.exact, result.move)


def signed_lead(value: Value) -> str:
    """Return the lead as text, such as `+3` or `-0.4`. A lead of zero has no sign."""
    return f"{value.lead:+}" if value.lead else str(value.lead)


@dataclass(frozen=True)
class Mistake:
    """A move that lost enough points to matter.

    Attributes:
        ply: The number of the move's ply in the game, counted from 1.
        mark: `??` if the move is proven to change the result of the game, and otherwise `?`.
        before, after: The values of the positions before and after the move. Both are proven, or both are estimates.
        better: A line of up to five plies that starts with the move that should have been played.
        explanation: The mistake as the command reports it, such as `23... f3? (+1 → +3, proven). Better: 23... b3.`
            The two numbers are White's lead before and after the move.
        certainty: `proven` if the values are proven. A mistake that rests on estimates is `clear` if it loses well
            over the number of points that is required for a mark, and is otherwise `likely`.
    """

    ply: int
    mark: str
    before: Value
    after: Value
    better: tuple[Move, ...]
    explanation: str
    certainty: Certainty = "likely"

    def as_dict(self) -> dict[str, Any]:
        """Return the data that `abandekit analyse --format json` prints for a mistake."""
        return {
            "ply": self.ply,
            "mark": self.mark,
            "certainty": self.certainty,
            "better": [move.text for move in self.better],
            "explanation": self.explanation,
        }


class MoveValues(dict[str, Value]):
    """A dict from the text of a move to its value. A value can also be looked up with a Move."""

    def __getitem__(self, move: Move | str) -> Value:
        return super().__getitem__(str(move).lower())

    def __contains__(self, move: object) -> bool:
        return super().__contains__(str(move).lower())

    def get(self, move: Move | str, default: Any = None, /) -> Any:
        return super().get(str(move).lower(), default)


@dataclass(frozen=True)
class Analysis:
    """The analysis of a game or of one position, which `analyse` returns.

    Attributes:
        positions: The value of each position of the game, so `positions[n]` is the value after n plies. The list
            stops before the first illegal move. The analysis of one position has only one value here.
        record: The game with the leads, marks and better lines written into it. For one position, it is a record
            that starts at the position and shows the best play from there.
        nodes: The number of positions that were searched.
        mistakes: Up to five mistakes, in the order of the game.
        moves: For one position, the value after each legal move, best move first. Look a move up by its text, as in
            `moves["d4"]`, or by a Move. For a game, this dict is empty.
        puzzles: A record for each puzzle that was found, if `analyse` was asked for puzzles.
    """

    positions: list[Value]
    record: Record
    nodes: int
    mistakes: list[Mistake] = field(default_factory=list)
    moves: MoveValues = field(default_factory=MoveValues)
    puzzles: list[Record] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        """Return the data that `abandekit analyse --format json` prints for a game, apart from `file` and `index`."""
        return {
            "positions": [value.as_dict() for value in self.positions],
            "mistakes": [mistake.as_dict() for mistake in self.mistakes],
            "moves": [
                {"move": move, "lead": value.lead, "exact": value.exact} for move, value in self.moves.items()
            ],
            "puzzles": [_puzzle_as_dict(puzzle) for puzzle in self.puzzles],
            "nodes": self.nodes,
        }


def _puzzle_as_dict(puzzle: Record) -> dict[str, str]:
    tags = puzzle.tags
    return {"position": tags["Position"], "move": puzzle.moves[0].text, "difficulty": tags["Difficulty"]}


def _evaluation(value: Value) -> str:
    """Return the sentences that give a position's value and its best move."""
    if not value.best:
        return f"Evaluation: {value}."
    return f"Evaluation: {value}. The best move {'is' if value.exact else 'seems to be'} {value.best}."


def _extent_of_proof(analysis: Analysis) -> str:
    """Return the sentence that says which of a game's leads are proven."""
    record = analysis.record
    first_proven = max((value.ply + 1 for value in analysis.positions if not value.exact), default=0)
    if any(value.exact for value in analysis.positions[:first_proven]):
        return "Some leads are proven by an earlier analysis in the record. The other leads are estimates."
    if first_proven == len(analysis.positions):
        return "All leads are estimates."
    if first_proven == 0:
        return "All leads are proven."
    move = numbered(first_slot(record.tags) + first_proven - 1, record.moves[first_proven - 1])
    return f"The leads are proven from {move} on. The earlier leads are estimates."


def game_lines(analysis: Analysis, explain_sign: bool = True) -> Iterator[str]:
    """Yield the lines of the report on a game. The report starts with one line for each mistake.

    A line that explains the sign of the leads follows the mistakes, unless `explain_sign` is False.
    """
    record, last = analysis.record, analysis.positions[-1]
    *_, end = record.positions()
    if not record.plies and not end.stacks:
        yield "The game has no moves."
        return
    yield from (mistake.explanation for mistake in analysis.mistakes)
    if analysis.mistakes and explain_sign:
        yield SIGN_EXPLANATION
    if last.ply and not analysis.mistakes:
        yield "No mistake was found."
    if last.ply < len(record.plies):
        move = ply_name(end.turn, first_slot(record.tags) + last.ply, record.moves[last.ply])
        yield f"{move} cannot be played, so the analysis stops there."
    if not end.over:
        yield f"{end.turn.title()} is to move in the last position. {_evaluation(last)}"
    yield _extent_of_proof(analysis)


def position_lines(analysis: Analysis) -> list[str]:
    """Return the lines of the report on one position: its value, and a table of the lead after each legal move."""
    (value,) = analysis.positions
    if not value.best:
        return [f"The game is over. {_evaluation(value)}"]
    rows = [
        [move, signed_lead(after), "proven" if after.exact else "estimated"]
        for move, after in analysis.moves.items()
    ]
    return [_evaluation(value), *aligned(rows, to_the_left=(0, 2)), SIGN_EXPLANATION]


def puzzle_lines(puzzles: list[Record]) -> Iterator[str]:
    """Yield a line for each puzzle, with its difficulty and the first move of its solution."""
    for puzzle in puzzles:
        move = ply_name(next(puzzle.positions()).turn, first_slot(puzzle.tags), puzzle.moves[0])
        yield f"Puzzle ({puzzle.tags['Difficulty']}): {move} is the only move that wins."
    if not puzzles:
        yield "No new puzzle was found. A longer search proves more of the game, and may find a puzzle."
