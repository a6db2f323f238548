"""A record together with the facts that an event needs from it: its players, round, table number and result."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Literal

from abandekit.formats.plan import Plan
from abandekit.notation.grammar import STANDARD_TAGS, which_word
from abandekit.notation.results import Score, reversed_result
from abandekit.records.doubts import has_doubts
from abandekit.records.identity import Identity, identity_of, is_bye, named_players
from abandekit.records.record import Record, command_for, game_name
from abandekit.records.rounds import RoundTag, parse_round
from abandekit.validation.claims import final_score, is_ruled
from abandekit.validation.report import Report, validate

Kind = Literal["played", "forfeit", "bye"]
_ROUND_FILE = re.compile(r"round-[0-9]+(?:-[0-9]+)?\.csv")


@dataclass(eq=False)
class EventRecord:
    """One record of an event, with the report from validating it.

    `players` maps "White" and "Black" to the names, spelled as in the event's list of players. A side without a
    name is left out, so a bye has only one item.
    """

    record: Record
    report: Report
    players: dict[str, str]
    round_tag: RoundTag
    table_number: str

    @classmethod
    def of(cls, record: Record, plan: Plan) -> "EventRecord":
        """Validate a record, and look up its players in the plan."""
        players = {side: plan.listed_name(name) for side, name in named_players(record).items()}
        other_tags = (name for name in record.tags if name not in STANDARD_TAGS)
        number = next((record.tags[name].strip() for name in other_tags if which_word(name, "table")), "")
        return cls(record, validate(record), players, parse_round(record.tags.get("Round", "")), number)

    @cached_property
    def identity(self) -> Identity:
        """The players, round and moves in a form that can be compared. The names are those of the plan."""
        white, black = (self.players.get(side, "").casefold() for side in ("White", "Black"))
        return identity_of(self.record)._replace(white=white, black=black)

    @property
    def name(self) -> str:
        """What a message calls the record, such as `round1.agn, game 3 (Ann vs Bob)`."""
        return game_name(self.record)

    @property
    def place(self) -> tuple[str, int]:
        """The record's file, and the record's number in that file."""
        return self.record.origin.file, self.record.origin.index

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
        """Whether this is a valid record of a game that has no moves, result, score or Termination tag yet."""
        tags = self.record.tags
        has_content = self.record.plies or tags.get("Score") or tags.get("Termination")
        return self.report.valid and self.report.result == "*" and not has_content and self.kind != "bye"

    @property
    def is_trusted(self) -> bool:
        """Whether the record is valid and, if it was read from photos, has no open doubts."""
        return self.report.valid and not has_doubts(self.record)

    @property
    def gives_a_result(self) -> bool:
        """Whether the record is trusted and has a result. A bye needs no result, because the plan has its points."""
        return self.is_trusted and (self.report.result != "*" or self.kind == "bye")

    @property
    def is_ruled(self) -> bool:
        """Whether an arbiter's ruling decides the record's result."""
        return is_ruled(self.record)

    @property
    def is_list_row(self) -> bool:
        """Whether the record is a row in a round's list of pairings.

        Such a row has a table number. A scoresheet may have one too, so a record with moves is a row only if
        it is in a round file.
        """
        return bool(self.table_number and (not self.record.plies or self.is_in_round_file))

    @property
    def is_in_round_file(self) -> bool:
        """Whether the record's file has a name such as `round-3.csv`, which `pair` gives to the files it writes."""
        return bool(_ROUND_FILE.fullmatch(PurePath(self.record.origin.file).name))

    def is_reversed(self, players: dict[str, str]) -> bool:
        """Return whether the record names these two players, but with their colours exchanged."""
        white, black = (players.get(side, "").casefold() for side in ("White", "Black"))
        return white != black and self.identity.players == (black, white)

    def result_for(self, players: dict[str, str]) -> str:
        """Return the record's result. If `players` has the colours exchanged, `1-0` is returned as `0-1`."""
        result = self.report.result
        return reversed_result(result) if self.is_reversed(players) else result

    def score_for(self, players: dict[str, str]) -> Score | None:
        """Return the final score, or None. If `players` has the colours exchanged, 14:13 is returned as 13:14."""
        score = final_score(self.record, self.report.position) if self.kind == "played" else None
        return Score(score.black, score.white) if score and self.is_reversed(players) else score

    def command(self, name: str, *options: str) -> str:
        """Return a command line for this record, such as `abandekit repair round1.agn --game 3`."""
        return command_for(self.record, name, *options)
