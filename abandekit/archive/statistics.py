"""What an archive says of colours, boards, lengths, players and openings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from abandekit.archive.counts import LENGTHS, BoardCounts, Results, standard_line
from abandekit.archive.players import games_of, side_of
from abandekit.formats.spreadsheets.delimited import csv_lines
from abandekit.records.identity import is_bye, named_players
from abandekit.records.record import Record, each_record
from abandekit.rules.position import Variant
from abandekit.rules.variants import variant_of
from abandekit.support.errors import AbandekitError
from abandekit.support.names import plain_name
from abandekit.support.terminal import aligned, inert
from abandekit.support.wording import counted, listed
from abandekit.validation.claims import ends_off_the_sheet
from abandekit.validation.report import validate

USUAL_DEPTH, MOST_DEPTH = 4, 12
_WHITES_POINTS = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}
_REASONS = {"invalid": "invalid", "unplayed": "not played", "no-result": "without a result"}
# Openings are left out if they are rarer than this share of a board's games, or were played once.
RARE = 0.03
_HEADINGS = ["Games", "Won", "Drawn", "Lost", "Score", "95% range"]


def _sides() -> dict[str, Results]:
    return {"all": Results(), "white": Results(), "black": Results()}


class Statistics:
    """What `stats` gives. `games` were counted, and `left_out` has the number of the others by reason.

    `str()` gives the text of `abandekit stats`.
    """

    def __init__(self, player: str = "") -> None:
        self._player = player
        self.games = 0
        self.left_out = dict.fromkeys(_REASONS, 0)
        self._boards: dict[Variant, BoardCounts] = defaultdict(BoardCounts)
        self._players: dict[str, dict[str, Results]] = defaultdict(_sides)

    def _add(self, record: Record, depth: int) -> None:
        report = validate(record)
        is_unplayed = is_bye(record) or record.tags.get("Termination") == "forfeit"
        points = _WHITES_POINTS.get(report.result)
        if not report.valid or is_unplayed or points is None:
            self.left_out["invalid" if not report.valid else "unplayed" if is_unplayed else "no-result"] += 1
            return
        self.games += 1
        variant = variant_of(record.tags)
        board = self._boards[variant]
        board.games += 1
        earned = {"White": points, "Black": 1 - points}
        own_side = side_of(record, self._player) if self._player else None
        for side in [own_side] if own_side else earned:
            board.sides[side.lower()].add(earned[side])
            for name in filter(None, [self._player or plain_name(named_players(record).get(side, ""))]):
                self._players[name]["all"].add(earned[side])
                self._players[name][side.lower()].add(earned[side])
        if record.tags.get("Position"):
            return
        if not ends_off_the_sheet(record):
            board.lengths[len(record.plies)] += 1
        # Under a ruling, a valid game may hold an illegal move.
        plies = min(depth, sum(1 for _ in record.positions()) - 1) if report.problems else depth
        line, side = (
            standard_line(variant, tuple(ply.move for ply in record.plies[:plies])),
            own_side or "White",
        )
        board.openings[side.lower()].add(line, earned[side])

    def _commonest_boards(self) -> list[tuple[Variant, BoardCounts]]:
        return sorted(self._boards.items(), key=lambda item: (-item[1].games, str(item[0])))

    def _busiest_players(self) -> list[tuple[str, dict[str, Results]]]:
        return sorted(
            self._players.items(), key=lambda item: (-item[1]["all"].games, -item[1]["all"].score, item[0])
        )

    def as_dict(self) -> dict[str, Any]:
        """What `abandekit stats --format json` prints for this."""
        boards = [
            {"game": variant.rules.name, "board": variant.board_name}
            | {side: results.as_dict() for side, results in board.sides.items()}
            | {"plies": board.plies, "openings": board.openings["white"].as_list()}
            | ({"openings_as_black": board.openings["black"].as_list()} if self._player else {})
            for variant, board in self._commonest_boards()
        ]
        players = [
            {"player": name} | {side: results.as_dict() for side, results in sides.items()}
            for name, sides in self._busiest_players()
        ]
        return {"games": self.games, "left_out": dict(self.left_out), "boards": boards, "players": players}

    def as_csv(self) -> str:
        """What `abandekit stats --format csv` prints for this."""
        rows: list[list[object]] = [["kind", "game", "board", "name", "side", *Results().as_dict(), *LENGTHS]]
        no_lengths = [None] * len(LENGTHS)
        for variant, board in self._commonest_boards():
            names, lengths = (
                [variant.rules.name, variant.board_name],
                board.plies.values() if board.plies else no_lengths,
            )
            rows += [
                ["board", *names, "", side, *own.as_dict().values(), *lengths]
                for side, own in board.sides.items()
            ]
            rows += [
                ["opening", *names, " ".join(line), side, *results.as_dict().values(), *no_lengths]
                for side in board.sides
                for line, results in board.openings[side].lines()
            ]
        for name, sides in self._busiest_players():
            rows += [
                ["player", "", "", name, side, *own.as_dict().values(), *no_lengths]
                for side, own in sides.items()
            ]
        return "".join(csv_lines(rows))

    def __str__(self) -> str:
        left_out = listed(f"{count:,} {_REASONS[reason]}" for reason, count in self.left_out.items() if count)
        summary = f"{counted(self.games, 'game')} counted" + (f"; left out: {left_out}" if left_out else "")
        summary = f"{inert(self._player)}: {summary}" if self._player else summary
        return "\n\n".join(
            [summary, *tables(self._commonest_boards(), self._busiest_players(), self._player)]
        )


def stats(
    records: Record | Iterable[Record], *, depth: int = USUAL_DEPTH, player: str | None = None
) -> Statistics:
    """Count results, lengths, players and openings in one pass. Invalid, unplayed and undecided games are left out.

    Args:
        depth: The plies of the opening tree, from 0 to 12. Raises AbandekitError for any other.
        player: Count only this player's games, from their side. Raises AbandekitError if it names no one player.
    """
    if depth not in range(MOST_DEPTH + 1):
        raise AbandekitError(f"the depth must be from 0 to {MOST_DEPTH} plies")
    name, records = ("", records) if player is None else games_of(records, player)
    statistics = Statistics(name)
    for record in each_record(records):
        statistics._add(record, int(depth))  # noqa: SLF001 (it is not for the library's users)
    return statistics


Boards = list[tuple[Variant, BoardCounts]]
Players = list[tuple[str, dict[str, Results]]]


def _figures(results: Results) -> list[str]:
    low, high = results.interval
    counts = (results.games, results.wins, results.draws, results.losses)
    return [
        *(f"{count:,}" for count in counts),
        f"{results.score:.1%}",
        f"{100 * low:.1f} to {100 * high:.1f}",
    ]


def _briefly(results: Results) -> str:
    return f"+{results.wins} ={results.draws} -{results.losses}"


def _rows(boards: Boards, players: Players, player: str) -> Iterator[list[list[str]]]:
    yield [["Results", *_HEADINGS]] + [
        [f"{variant}, {side.title()}", *_figures(results)]
        for variant, board in boards
        for side, results in board.sides.items()
        if results.games
    ]
    yield [["Plies", *map(str.title, LENGTHS)]] + [
        [str(variant), *(f"{value:g}" for value in board.plies.values())]
        for variant, board in boards
        if board.plies
    ]
    yield [["Player", *_HEADINGS, "As White", "As Black"]] + [
        [name, *_figures(sides["all"]), *(_briefly(sides[side]) for side in ("white", "black"))]
        for name, sides in players
    ]
    for variant, board in boards:
        for side in board.sides:
            # One player has few games, so each first move is shown.
            yield [[f"Openings of {variant}, {'as' if player else 'for'} {side.title()}", *_HEADINGS]] + [
                ["  " * (len(line) - 1) + line[-1], *_figures(results)]
                for line, results in board.openings[side].lines()
                if results.games >= max(2, RARE * board.games) or (player and len(line) == 1)
            ]


def tables(boards: Boards, players: Players, player: str) -> list[str]:
    filled = (rows for rows in _rows(boards, players, player) if len(rows) > 1)
    return ["\n".join(map(inert, aligned(rows, to_the_left=(0,)))) for rows in filled]
