"""The standings of an event, as programs get them."""

from dataclasses import asdict, dataclass
from typing import Any

from abandekit.formats.spreadsheets.delimited import csv_lines
from abandekit.tournament.crosstable import ranking_text
from abandekit.tournament.left_out import left_out_of
from abandekit.tournament.ranking import Placing, Ranking
from abandekit.tournament.table import Table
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


class Standings:
    """An event's ranking. `rows` are in order, group by group. `warnings` are sentences for the director."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking
        self.system = ranking.system
        self.tiebreaks = ranking.tiebreaks
        self.warnings = ranking.warnings
        self.rows = [_standing(placing, own.group.name) for own in ranking.groups for placing in own.placings]
        self.left_out = list(left_out_of(ranking.event))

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
        placings = [placing for own in self._ranking.groups for placing in own.placings]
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
                {"round": game.round and game.round.number} | table_as_dict(game)
                for game in self._ranking.event.pending
            ],
        }


def table_as_dict(table: Table) -> dict[str, Any]:
    number = (
        int(table.number) if table.number.isdecimal() and len(table.number) < 10 else table.number or None
    )
    return {"table": number, "white": table.players.get("White"), "black": table.players.get("Black")}


def ranking_in(standings: Standings) -> Ranking:
    return standings._ranking  # noqa: SLF001


def _standing(placing: Placing, group: str) -> Standing:
    wins, draws, losses = placing.tally
    return Standing(
        placing.rank,
        placing.player,
        placing.points,
        wins,
        draws,
        losses,
        placing.tiebreaks,
        str(group) or None,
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
