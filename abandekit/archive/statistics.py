"""The function `stats`, which counts results by colour, board, player and opening, and measures game lengths."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from abandekit.archive.counts import (
    LENGTHS,
    WHITES_POINTS,
    BoardCounts,
    Results,
    legal_opening,
    why_not_counted,
)
from abandekit.archive.players import select_player, side_played_by
from abandekit.formats.spreadsheets.delimited import csv_lines
from abandekit.records.identity import named_players
from abandekit.records.record import Record, each_record
from abandekit.rules.position import Variant
from abandekit.rules.variants import variant_of
from abandekit.support.errors import AbandekitError
from abandekit.support.names import normalise_name
from abandekit.support.terminal import aligned, terminal_safe
from abandekit.support.wording import counted, listed
from abandekit.validation.claims import lacks_final_moves
from abandekit.validation.report import validate

DEFAULT_DEPTH, _MAX_DEPTH = 4, 12
_REASONS = {"invalid": "invalid", "unplayed": "not played", "no-result": "without a result"}
# The text report lists an opening only if it occurs at least twice, and in at least this fraction of a board's games.
_MIN_OPENING_FREQUENCY = 0.03
_HEADINGS = ["Games", "Won", "Drawn", "Lost", "Score", "95% range"]


def _results_by_side() -> dict[str, Results]:
    return {"all": Results(), "white": Results(), "black": Results()}


class Statistics:
    """The statistics of a collection of games, which `stats` returns.

    `str(statistics)` is the text that `abandekit stats` prints. `as_dict` and `as_csv` give the figures as data.

    Attributes:
        games: The number of games that were counted.
        left_out: The number of games that were not counted, for each of the reasons `invalid`, `unplayed` (a bye or
            a forfeit) and `no-result`.
    """

    def __init__(self, player: str = "") -> None:
        self._player = player
        self.games = 0
        self.left_out = dict.fromkeys(_REASONS, 0)
        self._boards: dict[Variant, BoardCounts] = defaultdict(BoardCounts)
        self._players: dict[str, dict[str, Results]] = defaultdict(_results_by_side)

    def _add(self, record: Record, depth: int) -> None:
        report = validate(record)
        if reason := why_not_counted(record, report):
            self.left_out[reason] += 1
            return
        whites_points = WHITES_POINTS[report.result]
        self.games += 1
        variant = variant_of(record.tags)
        board = self._boards[variant]
        board.games += 1
        points = {"White": whites_points, "Black": 1 - whites_points}
        players_side = side_played_by(record, self._player) if self._player else None
        for side in [players_side] if players_side else points:
            board.sides[side.lower()].add(points[side])
            if name := self._player or normalise_name(named_players(record).get(side, "")):
                self._players[name]["all"].add(points[side])
                self._players[name][side.lower()].add(points[side])
        # A game that starts from a set-up position has no opening, and its length is not comparable.
        if record.tags.get("Position"):
            return
        if not lacks_final_moves(record):
            board.lengths[len(record.plies)] += 1
        side = players_side or "White"
        board.openings[side.lower()].add(legal_opening(record, report, depth), points[side])

    def _commonest_boards(self) -> list[tuple[Variant, BoardCounts]]:
        return sorted(self._boards.items(), key=lambda item: (-item[1].games, str(item[0])))

    def _players_by_games(self) -> list[tuple[str, dict[str, Results]]]:
        return sorted(
            self._players.items(), key=lambda item: (-item[1]["all"].games, -item[1]["all"].score, item[0])
        )

    def as_dict(self) -> dict[str, Any]:
        """Return the data that `abandekit stats --format json` prints."""
        boards = [
            {"game": variant.rules.name, "board": variant.board_name}
            | {side: results.as_dict() for side, results in board.sides.items()}
            | {"plies": board.plies, "openings": board.openings["white"].as_list()}
            | ({"openings_as_black": board.openings["black"].as_list()} if self._player else {})
            for variant, board in self._commonest_boards()
        ]
        players = [
            {"player": name} | {side: results.as_dict() for side, results in sides.items()}
            for name, sides in self._players_by_games()
        ]
        return {"games": self.games, "left_out": dict(self.left_out), "boards": boards, "players": players}

    def as_csv(self) -> str:
        """Return the text that `abandekit stats --format csv` prints: a row for each board, opening and player, by side."""
        rows: list[list[object]] = [["kind", "game", "board", "name", "side", *Results().as_dict(), *LENGTHS]]
        no_lengths = [None] * len(LENGTHS)
        for variant, board in self._commonest_boards():
            names = [variant.rules.name, variant.board_name]
            lengths = board.plies.values() if board.plies else no_lengths
            for side, results in board.sides.items():
                rows.append(["board", *names, "", side, *results.as_dict().values(), *lengths])
            for side in board.sides:
                for line, results in board.openings[side].lines():
                    rows.append(
                        ["opening", *names, " ".join(line), side, *results.as_dict().values(), *no_lengths]
                    )
        for name, sides in self._players_by_games():
            for side, results in sides.items():
                rows.append(["player", "", "", name, side, *results.as_dict().values(), *no_lengths])
        return "".join(csv_lines(rows))

    def _tables(self) -> Iterator[tuple[list[str], list[list[str]]]]:
        """Yield the headings and the rows of each table in the text report."""
        boards = self._commonest_boards()
        rows = [
            [f"{variant}, {side.title()}", *_figures(results)]
            for variant, board in boards
            for side, results in board.sides.items()
            if results.games
        ]
        yield ["Results", *_HEADINGS], rows
        rows = [
            [str(variant), *(f"{value:g}" for value in board.plies.values())]
            for variant, board in boards
            if board.plies
        ]
        yield ["Plies", *map(str.title, LENGTHS)], rows
        for variant, board in boards:
            min_games = max(2, _MIN_OPENING_FREQUENCY * board.games)
            for side in board.sides:
                # A single player has few games, so that player's report shows every first move, however rare.
                rows = [
                    ["  " * (len(line) - 1) + line[-1], *_figures(results)]
                    for line, results in board.openings[side].lines()
                    if results.games >= min_games or (self._player and len(line) == 1)
                ]
                title = f"Openings of {variant}, {'as' if self._player else 'for'} {side.title()}"
                yield [title, *_HEADINGS], rows
        rows = [
            [
                name,
                *_figures(sides["all"]),
                _wins_draws_losses(sides["white"]),
                _wins_draws_losses(sides["black"]),
            ]
            for name, sides in self._players_by_games()
        ]
        yield ["Player", *_HEADINGS, "As White", "As Black"], rows

    def __str__(self) -> str:
        left_out = listed(f"{count:,} {_REASONS[reason]}" for reason, count in self.left_out.items() if count)
        summary = f"{counted(self.games, 'game')} counted" + (f"; left out: {left_out}" if left_out else "")
        summary = f"{terminal_safe(self._player)}: {summary}" if self._player else summary
        tables = (aligned([headings, *rows], to_the_left=(0,)) for headings, rows in self._tables() if rows)
        return "\n\n".join([summary, *("\n".join(map(terminal_safe, lines)) for lines in tables)])


def stats(
    records: Record | Iterable[Record], *, depth: int = DEFAULT_DEPTH, player: str | None = None
) -> Statistics:
    """Count the results, lengths, players and openings of some games, and return their Statistics.

    Invalid games, byes, forfeits and games without a result are left out. Openings that are rotations or mirror
    images of each other count as the same opening.

        print(abandekit.stats(abandekit.read("games"), player="Club A"))

    Args:
        depth: How many plies of each opening to count, from 0 to 12. A ply is one turn of one player.
        player: Count only this player's games, and count wins and losses for this player. Some words of the name
            are enough if they fit only one player.

    Raises:
        AbandekitError: If `depth` is out of range, or if `player` does not fit exactly one player.
    """
    if depth not in range(_MAX_DEPTH + 1):
        raise AbandekitError(f"the depth must be from 0 to {_MAX_DEPTH} plies")
    name, records = ("", records) if player is None else select_player(records, player)
    statistics = Statistics(name)
    for record in each_record(records):
        statistics._add(record, int(depth))  # noqa: SLF001 (the method is private so that it is not part of the public interface)
    return statistics


def _figures(results: Results) -> list[str]:
    """Return the cells for the columns in _HEADINGS."""
    low, high = results.interval
    counts = (results.games, results.wins, results.draws, results.losses)
    interval = f"{100 * low:.1f} to {100 * high:.1f}"
    return [*(f"{count:,}" for count in counts), f"{results.score:.1%}", interval]


def _wins_draws_losses(results: Results) -> str:
    return f"+{results.wins} ={results.draws} -{results.losses}"
