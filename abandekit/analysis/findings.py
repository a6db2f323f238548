"""What an analysis gives, also in a player's words. A lead is White's final score less Black's, under best play."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from abandekit.analysis.engine import Finding
from abandekit.notation.moves import Move
from abandekit.records.record import Record
from abandekit.rules.numbering import first_slot, numbered, ply_name
from abandekit.rules.position import Position
from abandekit.support.terminal import aligned
from abandekit.support.wording import Message, Phrase, plural

Certainty = Literal["proven", "clear", "likely"]


@dataclass(frozen=True)
class Value:
    """The `lead` after `ply` plies, proven if `exact` and else an estimate.

    `best` is None after the game's end, and where a proof was read from the record without its move.
    """

    ply: int
    lead: float
    exact: bool
    best: Move | None

    def as_dict(self) -> dict[str, Any]:
        """What `abandekit analyse --format json` prints for a position."""
        return {"ply": self.ply, "lead": self.lead, "exact": self.exact, "best": self.best and self.best.text}

    def __str__(self) -> str:
        lead, is_white = abs(self.lead), self.lead > 0
        if not lead:
            return Phrase("a proven draw") if self.exact else Phrase("a game that seems level")
        # English has no plural here, but other languages name the points.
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


def value_of(ply: int, position: Position, finding: Finding) -> Value:
    lead = finding.lead if position.turn == "white" else -finding.lead
    # Adding 0 turns a minus zero into a plain one.
    return Value(ply, int(lead) if finding.exact else round(lead, 1) + 0.0, finding.exact, finding.move)


@dataclass(frozen=True)
class Mistake:
    """A move that mattered, with the values `before` and `after` it, and a `better` line in its place.

    `mark` is `??` if it is proven to change the result, and else `?`. `explanation` says it all in words.
    `certainty` is `proven`, or for an estimate `clear` or only `likely`.
    """

    ply: int
    mark: str
    before: Value
    after: Value
    better: tuple[Move, ...]
    explanation: str
    certainty: Certainty = "likely"

    def as_dict(self) -> dict[str, Any]:
        """What `abandekit analyse --format json` prints for a mistake."""
        better = [move.text for move in self.better]
        return {
            "ply": self.ply,
            "mark": self.mark,
            "certainty": self.certainty,
            "better": better,
            "explanation": str(self.explanation),
        }


class MoveValues(dict[str, Value]):
    """Values by the text of their moves, which can be looked up by a Move too."""

    def __getitem__(self, move: Move | str) -> Value:
        return super().__getitem__(str(move).lower())

    def __contains__(self, move: object) -> bool:
        return super().__contains__(str(move).lower())

    def get(self, move: Move | str, default: Any = None, /) -> Any:
        return super().get(str(move).lower(), default)


@dataclass(frozen=True)
class Analysis:
    """The values of a game's `positions` from ply 0, up to its end or its first illegal move, and its `mistakes`.

    For a position alone, `moves` has the value after each legal move, best first, by Move or text. `record` is the game with
    all this among its notes. `puzzles` are there if they were asked for. `nodes` positions were searched.
    """

    positions: list[Value]
    record: Record
    nodes: int
    mistakes: list[Mistake] = field(default_factory=list)
    moves: MoveValues = field(default_factory=MoveValues)
    puzzles: list[Record] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        """What `abandekit analyse --format json` prints for a game, without its file and index."""
        return {
            "positions": [value.as_dict() for value in self.positions],
            "mistakes": [mistake.as_dict() for mistake in self.mistakes],
            "moves": [
                {"move": move, "lead": own.lead, "exact": own.exact} for move, own in self.moves.items()
            ],
            "puzzles": [
                {
                    "position": own.tags["Position"],
                    "move": own.moves[0].text,
                    "difficulty": own.tags["Difficulty"],
                }
                for own in self.puzzles
            ],
            "nodes": self.nodes,
        }


def _best_move(value: Value) -> str:
    if not value.best:
        return ""
    return Message(
        "The best move is {move}." if value.exact else "The best move seems to be {move}.", move=value.best
    )


def _extent_of_proof(analysis: Analysis) -> str:
    record = analysis.record
    first = max((value.ply + 1 for value in analysis.positions if not value.exact), default=0)
    if any(value.exact for value in analysis.positions[:first]):
        return "Some values are proven, as the record had their proofs, and the others are estimates."
    if first == len(analysis.positions):
        return "All values are estimates."
    if first == 0:
        return "All values are proven."
    move = numbered(first_slot(record.tags) + first - 1, record.moves[first - 1])
    return Message("The values are proven from {move} on, and estimates before that.", move=move)


def game_lines(analysis: Analysis) -> Iterator[str]:
    """The sentences that report a game's analysis, beginning with its mistakes."""
    record, last = analysis.record, analysis.positions[-1]
    *_, end = record.positions()
    if not record.plies and not end.stacks:
        yield "It has no moves."
        return
    yield from (mistake.explanation for mistake in analysis.mistakes)
    if last.ply and not analysis.mistakes:
        yield "No single move was found to have decided it."
    if last.ply < len(record.plies):
        yield Message(
            "{ply} cannot be played.",
            ply=ply_name(end.turn, first_slot(record.tags) + last.ply, record.moves[last.ply]),
        )
    if not end.over:
        code = "Where play stops, with {side} to move, it is {value}. {best}"
        yield Message(code, side=end.turn.title(), value=last, best=_best_move(last))
    yield _extent_of_proof(analysis)


def position_lines(analysis: Analysis) -> list[str]:
    (value,) = analysis.positions
    if not value.best:
        return [Message("The game is over: {value}.", value=value)]
    rows = [[move, str(own)] for move, own in analysis.moves.items()]
    code = "It is {value}. {best}"
    return [Message(code, value=value, best=_best_move(value)), *aligned(rows, to_the_left=(0, 1))]


def puzzle_lines(puzzles: list[Record]) -> list[str]:
    code = "A puzzle, {grade}: {name} is the only move that wins."
    lines: list[str] = [
        Message(
            code,
            grade=own.tags["Difficulty"],
            name=ply_name(next(own.positions()).turn, first_slot(own.tags), own.moves[0]),
        )
        for own in puzzles
    ]
    return lines or ["No new puzzle was found. A larger budget proves more of the game."]
