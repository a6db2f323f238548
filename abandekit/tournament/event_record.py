"""One record as an event reads it: who played, in which round and at which table, and what it says of the game."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Literal

from abandekit.formats.plan import Plan
from abandekit.notation.grammar import STANDARD_TAGS, which_word
from abandekit.notation.results import Score, reversed_result
from abandekit.records.identity import Identity, identity_of, is_bye, named_players
from abandekit.records.record import Record, command_for, game_name
from abandekit.records.rounds import RoundTag, parse_round
from abandekit.validation.claims import final_score, is_ruled
from abandekit.validation.report import Report, validate

Kind = Literal["played", "forfeit", "bye"]
_ROUND_FILE = re.compile(r"round-[0-9]+(?:-[0-9]+)?\.csv")


@dataclass(eq=False)
class EventRecord:
    """A record with its verdict. `players` has the names by side, as the list spells them; a bye has one side."""

    record: Record
    report: Report
    players: dict[str, str]
    round_tag: RoundTag
    table_number: str

    @classmethod
    def of(cls, record: Record, plan: Plan) -> "EventRecord":
        players = {side: plan.listed_name(name) for side, name in named_players(record).items()}
        others = (name for name in record.tags if name not in STANDARD_TAGS)
        number = next((record.tags[name].strip() for name in others if which_word(name, "table")), "")
        return cls(record, validate(record), players, parse_round(record.tags.get("Round", "")), number)

    @cached_property
    def identity(self) -> Identity:
        white, black = (self.players.get(side, "").casefold() for side in ("White", "Black"))
        return identity_of(self.record)._replace(white=white, black=black)

    @property
    def name(self) -> str:
        return game_name(self.record)

    @property
    def kind(self) -> Kind:
        if is_bye(self.record):
            return "bye"
        return "forfeit" if self.record.tags.get("Termination") == "forfeit" else "played"

    @property
    def names_two_players(self) -> bool:
        return len(set(self.players.values())) == 2

    @property
    def is_blank(self) -> bool:
        """Whether it says nothing of how the game went."""
        tags = self.record.tags
        says_more = self.record.plies or tags.get("Score") or tags.get("Termination")
        return self.report.valid and self.report.result == "*" and not says_more and self.kind != "bye"

    @property
    def gives_a_result(self) -> bool:
        return self.report.valid and (self.report.result != "*" or self.kind == "bye")

    @property
    def is_ruled(self) -> bool:
        return is_ruled(self.record)

    @property
    def is_list_row(self) -> bool:
        """Whether it is a row of a round's list of tables, and not a player's sheet that names its table."""
        return bool(self.table_number and (not self.record.plies or self.is_in_round_file))

    @property
    def is_in_round_file(self) -> bool:
        return bool(_ROUND_FILE.fullmatch(PurePath(self.record.origin.file).name))

    def is_reversed(self, players: dict[str, str]) -> bool:
        """Whether it has these players with the other colours."""
        white, black = (players.get(side, "").casefold() for side in ("White", "Black"))
        return white != black and self.identity.players == (black, white)

    def result_for(self, players: dict[str, str]) -> str:
        """Its result, written for a game in which the players have these colours."""
        result = self.report.result
        return reversed_result(result) if self.is_reversed(players) else result

    def score_for(self, players: dict[str, str]) -> Score | None:
        """Its final score if it knows one, written for a game in which the players have these colours."""
        score = final_score(self.record, self.report.position) if self.kind == "played" else None
        return Score(score.black, score.white) if score and self.is_reversed(players) else score

    def command(self, name: str, *options: str) -> str:
        return command_for(self.record, name, *options)
