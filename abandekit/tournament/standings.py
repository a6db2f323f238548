"""The public classes `Standings` and `Standing`, which present a `Ranking` to programs, and as JSON and CSV."""

from dataclasses import asdict, dataclass
from typing import Any

from abandekit.formats.spreadsheets.delimited import csv_lines
from abandekit.tournament.crosstable import format_ranking
from abandekit.tournament.left_out import find_left_out
from abandekit.tournament.ranking import Ranking
from abandekit.tournament.table import Table
from abandekit.tournament.tiebreaks import ScorecardEntry


@dataclass(frozen=True)
class Standing:
    """One player's row in the standings.

    Attributes:
        rank: The player's place in the group, counted from 1. Players whom no tie-break separates share a rank.
        player: The player's name.
        points: 1 for each win and ½ for each draw, including forfeits and byes.
        wins, draws, losses: The numbers of these results. A bye counts as a win if it gives 1 point, and as a draw
            if it gives ½ point. A round without an opponent is never a loss.
        tiebreaks: The player's value in each tie-break, such as `{"buchholz": 7.5}`.
        group: The name of the player's group, or None if the event has only one group.
    """

    rank: int
    player: str
    points: float
    wins: int
    draws: int
    losses: int
    tiebreaks: dict[str, float]
    group: str | None


class Standings:
    """The ranking of an event. `abandekit.standings` and `abandekit.publish` return it.

    Attributes:
        rows: A `Standing` for each player, the best first. If there are several groups, they follow each other.
        system: `swiss`, `round-robin` or `double-round-robin`.
        tiebreaks: The names of the tie-breaks, in the order in which they were applied.
        left_out: A `LeftOut` for each record that was not counted.
        warnings: Sentences about things that the director should check, such as a missing scoresheet.

    Example:
        standings = abandekit.standings(abandekit.read("records/winter-cup"))
        for row in standings.rows:
            print(row.rank, row.player, row.points)
    """

    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking
        self.system = ranking.system
        self.tiebreaks = ranking.tiebreaks
        self.warnings = ranking.warnings
        self.rows = [
            Standing(row.rank, row.player, row.points, *row.tally, row.tiebreaks, str(group.name) or None)
            for group, _, rows in ranking.groups
            for row in rows
        ]
        self.left_out = list(find_left_out(ranking.event))

    def __str__(self) -> str:
        """Return the ranking and the crosstable as the text that `abandekit standings` prints."""
        return format_ranking(self._ranking)

    def as_csv(self) -> str:
        """Return the rows as CSV text. If the event has several groups, a last column names each player's group."""
        headings = ["rank", "player", "points", "won", "drawn", "lost", *self.tiebreaks, "group"]
        lines: list[list[Any]] = [headings]
        for row in self.rows:
            results = row.points, row.wins, row.draws, row.losses
            lines.append([row.rank, row.player, *results, *row.tiebreaks.values(), row.group])
        has_groups = any(row.group for row in self.rows)
        return "".join(csv_lines(line if has_groups else line[:-1] for line in lines))

    def as_dict(self) -> dict[str, Any]:
        """Return the data that `abandekit standings --format json` prints. It includes each player's rounds."""
        scorecards = [row.scorecard for ranked in self._ranking.groups for row in ranked.rows]
        rows = [
            asdict(row) | {"rounds": [_entry_as_dict(entry) for entry in scorecard]}
            for row, scorecard in zip(self.rows, scorecards, strict=True)
        ]
        left_out = []
        for item in self.left_out:
            file, index = item.record.origin.file, item.record.origin.index
            left_out.append({"file": file, "index": index, "reason": item.reason, "message": item.message})
        return {
            "system": self.system,
            "tiebreaks": self.tiebreaks,
            "standings": rows,
            "left_out": left_out,
            "warnings": list(self.warnings),
            "to_be_played": [
                {"round": game.round and game.round.number} | table_as_dict(game)
                for game in self._ranking.event.pending
            ],
        }


def table_as_dict(table: Table) -> dict[str, Any]:
    """Return a table's number and players for JSON. The number is an integer if possible, and else text or None."""
    is_integer = table.number.isdecimal() and len(table.number) < 10
    number = int(table.number) if is_integer else table.number or None
    return {"table": number, "white": table.players.get("White"), "black": table.players.get("Black")}


def ranking_behind(standings: Standings) -> Ranking:
    """Return the detailed ranking from which the standings were made. It is not part of the public interface."""
    return standings._ranking  # noqa: SLF001


def _entry_as_dict(entry: ScorecardEntry) -> dict[str, Any]:
    fields = {
        "round": entry.round.number if entry.round else None,
        "kind": entry.kind,
        "opponent": entry.opponent,
        "colour": entry.side and entry.side.lower(),
        "points": entry.points,
    }
    return fields | {"name": entry.round.name} if entry.round and entry.round.name else fields
