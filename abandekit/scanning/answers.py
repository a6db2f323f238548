"""What a person has said about a scanned game, such as its board, or the answer to a doubt."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from abandekit.notation.moves import Move, parse_move
from abandekit.notation.results import Score, parse_score
from abandekit.records.doubts import DOUBTS, doubts_in, doubts_text
from abandekit.records.record import Ply, Record
from abandekit.rules.abande import ABANDE
from abandekit.rules.position import Variant
from abandekit.rules.replay import bitboards_of
from abandekit.rules.variants import find_variant
from abandekit.scanning.findings import END
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import quoted

# No game is longer: each of the 36 pieces is entered once and captured at most once, and a pass may follow each move.
_MOST_PLIES = 150


@dataclass(frozen=True)
class Answers:
    """The confirmed `moves` by ply, the game's `length` in plies, and the written `score`, as far as they are known.

    As text, answers are words such as `12=d4 55=end score=14:13`. A later word overrides an earlier word.
    """

    moves: dict[int, Move] = field(default_factory=dict)
    length: int | None = None
    score: Score | None = None

    def adding(self, words: Iterable[str]) -> "Answers":
        """Return these answers with further answers. Raise AbandekitError if a word is not an answer."""
        answers = self
        for word in words:
            answers = answers._adding(*(part.strip() for part in word.partition("=")[::2]))
        return answers

    def _adding(self, name: str, value: str) -> "Answers":
        if name == "score":
            if not (score := parse_score(value)):
                raise AbandekitError(
                    f"a score is two numbers such as 14:13, with White's points first, not {quoted(value)}"
                )
            return replace(self, score=score)
        if name.isdecimal() and not value:
            raise AbandekitError(f"the answer for ply {name} needs a move, such as d4")
        if not (name.isdecimal() and len(name) < 9 and 1 <= (ply := int(name)) <= _MOST_PLIES):
            raise AbandekitError(
                f"an answer is the number of a ply and a move, such as 12=d4, not {quoted(f'{name}={value}'.strip('='))}"
            )
        if value.lower() == END:
            if ply == 1:
                raise AbandekitError(
                    "a game has at least one ply, so `end` needs a later ply, such as 45=end"
                )
            return replace(
                self, moves={at: move for at, move in self.moves.items() if at < ply}, length=ply - 1
            )
        move = parse_move(value, ABANDE.dialect)
        # A `?` stands for what the person cannot read either, as it does in a typed record.
        if move.kind == "unreadable" and not re.fullmatch(r"[\w-]{0,4}\?[\w?-]{0,4}", value):
            raise AbandekitError(f"{quoted(value)} is not a move, such as d4, d5-d4 or pass")
        return replace(
            self, moves=self.moves | {ply: move}, length=self.length if ply <= (self.length or 0) else None
        )

    def is_settled(self, ply: int) -> bool:
        """Return whether the answers say what happened at a ply."""
        return ply in self.moves or ply > (self.length or ply)

    def __str__(self) -> str:
        words = [f"{ply}={move}" for ply, move in sorted(self.moves.items())]
        words += [f"{self.length + 1}={END}"] if self.length else []
        return " ".join([*words, *([f"score={self.score}"] if self.score else [])])


def with_answer(record: Record, word: str) -> Record:
    """Return a record with one answer, such as `12=d4`, entered and its doubt removed. The photos are not read again."""
    answer = Answers().adding([word])
    plies = list(record.plies[: answer.length])
    for ply, move in answer.moves.items():
        plies[ply - 1 : ply] = [replace(plies[ply - 1], move=move) if plies[ply - 1 :] else Ply(move)]
    doubts = doubts_text(doubt for doubt in doubts_in(record).items() if not answer.is_settled(doubt[0]))
    return replace(record, plies=tuple(plies)).with_tags({DOUBTS: doubts or None})


def variant_to_scan(board: str | None) -> Variant:
    """Return Abande on the board with this name. Raise AbandekitError if such a game cannot be scanned."""
    if not bitboards_of(variant := find_variant(None, board)):
        raise AbandekitError("only games on the hex, square or snub board can be scanned")
    return variant
