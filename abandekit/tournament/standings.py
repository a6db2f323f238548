"""The standings of an event, as programs get them."""

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from abandekit.formats.plan import Plan, plan_at, plan_for
from abandekit.formats.spreadsheets.delimited import csv_lines
from abandekit.records.record import Record, each_record
from abandekit.support.errors import public
from abandekit.support.wording import Message
from abandekit.tournament.game import Game
from abandekit.tournament.ranking import Placing, Ranking, rank
from abandekit.tournament.tables import ranking_text
from abandekit.tournament.tiebreaks import Outing


@dataclass(frozen=True)
class Standing:
    """One player's row. `rank` is within the `group`, which is None for an event that has only one."""

    rank: int
    player: str
    points: float
    wins: int
    draws: int
    losses: int
    tiebreaks: dict[str, float]
    group: str | None


@dataclass(frozen=True)
class LeftOut:
    """A record that does not count. `message` says why, and how to make it count."""

    record: Record
    reason: str
    message: str


class Standings:
    """An event's ranking. `rows` are in order, group by group. `warnings` are sentences for the director."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking
        self.system = ranking.system
        self.tiebreaks = ranking.tiebreaks
        self.warnings = ranking.warnings
        self.rows = [
            _standing(placing, table.group.name) for table in ranking.tables for placing in table.placings
        ]
        self.left_out = [
            LeftOut(
                game.record, str(game.left_out), Message("{why}. {advice}", why=game.why, advice=game.advice)
            )
            for game in ranking.event.left_out
        ]

    def __str__(self) -> str:
        """The ranking and the crosstable, as `abandekit standings` prints them."""
        return ranking_text(self._ranking)

    def as_csv(self) -> str:
        """The ranking, with a last column for the group if there are several."""
        lines: list[list[object]] = [
            ["rank", "player", "points", "won", "drawn", "lost", *self.tiebreaks, "group"]
        ]
        for row in self.rows:
            results = row.points, row.wins, row.draws, row.losses
            lines.append([row.rank, row.player, *results, *row.tiebreaks.values(), row.group])
        has_groups = any(row.group for row in self.rows)
        return "".join(csv_lines(line if has_groups else line[:-1] for line in lines))

    def as_dict(self) -> dict[str, Any]:
        """What `abandekit standings --format json` prints for this."""
        placings = [placing for table in self._ranking.tables for placing in table.placings]
        rows = [
            asdict(row) | {"rounds": [*map(_round_as_dict, placing.outings)]}
            for row, placing in zip(self.rows, placings, strict=True)
        ]
        left_out = [
            {
                "file": game.record.origin.file,
                "index": game.record.origin.index,
                "reason": game.reason,
                "message": str(game.message),
            }
            for game in self.left_out
        ]
        return {
            "system": self.system,
            "tiebreaks": self.tiebreaks,
            "standings": rows,
            "left_out": left_out,
            "warnings": [*map(str, self.warnings)],
            "to_be_played": [
                {"round": game.round and game.round.number} | game_as_dict(game)
                for game in self._ranking.event.pending
            ],
        }


def game_as_dict(game: Game) -> dict[str, Any]:
    table = int(game.table) if game.table.isdecimal() and len(game.table) < 10 else game.table or None
    return {"table": table, "white": game.players.get("White"), "black": game.players.get("Black")}


def ranking_in(standings: Standings) -> Ranking:
    return standings._ranking  # noqa: SLF001


def _standing(placing: Placing, group: str) -> Standing:
    wins, draws, losses = placing.tally
    return Standing(
        placing.rank, placing.player, placing.points, wins, draws, losses, placing.tiebreaks, group or None
    )


def _round_as_dict(outing: Outing) -> dict[str, Any]:
    fields = {
        "round": outing.round.number if outing.round else None,
        "kind": outing.kind,
        "opponent": outing.opponent,
        "colour": outing.side and outing.side.lower(),
        "points": outing.points,
    }
    return fields | {"name": outing.round.name} if outing.round and outing.round.name else fields


@public
def standings(
    records: Iterable[Record],
    *,
    tiebreaks: Iterable[str] | str | None = None,
    system: str | None = None,
    round: int | str | None = None,
    event: str | os.PathLike[str] | None = None,
) -> Standings:
    """Rank the players of an event. Records that cannot count are listed in the result's `left_out`.

    What is not given here is taken from the event's file, and what that does not state is guessed.

    Args:
        tiebreaks: Their names in order, such as `["direct", "wins"]`. By default those usual for the system.
        system: `swiss`, `round-robin` or `double-round-robin`. By default it is told from the pairings.
        round: The number or name of the last round that counts.
        event: An event.yaml, or its folder. By default the one that was read with the records, or lies beside them.

    Raises:
        AbandekitError: For a tie-break, system or round that does not exist, or a wrong entry in event.yaml.
    """
    return Standings(rank(*with_plan(records, event), tiebreaks, system, round))


def with_plan(records: Iterable[Record], event: str | os.PathLike[str] | None) -> tuple[list[Record], Plan]:
    all_records = list(each_record(records))
    return all_records, plan_at(event) if event else plan_for(all_records)
