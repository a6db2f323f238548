"""The final report of an event: the standings, the best players of each category, and the crosstable.

For PDF, HTML and XLSX, the report is a `Printout` with one grid for each of these parts. For CSV, all the parts are
combined into one table. For TRF, see `tournament/trf.py`.
"""

import os
from collections.abc import Iterator, Sequence
from math import inf
from pathlib import Path

from abandekit.formats.plan import Entrant
from abandekit.formats.spreadsheets.delimited import csv_lines
from abandekit.pages.event_details import event_details, protect_inputs
from abandekit.pages.printout import CellValue, PrintedTable, Printout, printout_file
from abandekit.pages.rendering import format_of
from abandekit.support.errors import WriteError
from abandekit.support.files import write_file
from abandekit.support.languages import in_language
from abandekit.support.wording import Phrase, translated, with_decimal_sign
from abandekit.tournament import crosstable
from abandekit.tournament.event import Event, state_for
from abandekit.tournament.ranking import GroupRanking, Ranking, RankingRow, rank
from abandekit.tournament.standings import Standings, ranking_behind
from abandekit.tournament.tiebreaks import TIEBREAKS
from abandekit.tournament.trf import trf_text

FORMATS = ("pdf", "xlsx", "csv", "trf", "html")


def _with_group_name(title: str, ranked: GroupRanking) -> str:
    return Phrase("{what}, {group}", what=title, group=ranked.group.name) if ranked.group.name else title


def _player_details(ranking: Ranking, name: str) -> list[CellValue]:
    """Return the cells for a player's club, categories and rating."""
    entrant = ranking.event.plan.entrant(name) or Entrant(name)
    return [entrant.club, ", ".join(entrant.categories), entrant.rating or ""]


def _standings_grid(ranking: Ranking, ranked: GroupRanking) -> PrintedTable:
    """Return one group's standings. The club, the category and the rating each get a column if any player has one."""
    details = [_player_details(ranking, row.player) for row in ranked.rows]
    used = [index for index, cells in enumerate(zip(*details, strict=True)) if any(cells)]
    detail_headings = [Phrase("Club"), Phrase("Category"), Phrase("Rating")]
    headings = [Phrase("Rank"), Phrase("Player"), *(detail_headings[index] for index in used)]
    results = [Phrase("Points"), Phrase("Won"), Phrase("Drawn"), Phrase("Lost")]
    rows: list[list[CellValue]] = [
        [row.rank, row.player, *(cells[index] for index in used), *crosstable.row_values(ranking, row)]
        for row, cells in zip(ranked.rows, details, strict=True)
    ]
    legend = f"{crosstable.system_name(ranking.system)}. {crosstable.describe_tiebreaks(ranking)}"
    return PrintedTable(
        _with_group_name(Phrase("Standings"), ranked),
        [*headings, *results, *(TIEBREAKS[name].heading for name in crosstable.tiebreak_columns(ranking))],
        rows,
        # The name, the club and the category are text. The name and the points are bold.
        text=[1, *(column for column, index in enumerate(used, 2) if index < 2)],
        strong=[1, len(headings)],
        notes=[legend, *crosstable.tie_footnotes(ranked), *crosstable.describe_missing_results(ranking)],
    )


def _group_grids(ranking: Ranking, ranked: GroupRanking, most_columns: float) -> Iterator[PrintedTable]:
    """Yield one group's standings, its best players by category, and its crosstable unless that is too wide."""
    yield _standings_grid(ranking, ranked)
    rows: list[list[CellValue]] = [
        [category, place, row.player, row.points, row.rank]
        for category, best in crosstable.best_of_categories(ranking, ranked).items()
        for place, row in best
    ]
    if rows:
        title = _with_group_name(Phrase("Best of each category"), ranked)
        columns = [Phrase("Category"), Phrase("Place"), Phrase("Player"), Phrase("Points"), Phrase("Rank")]
        yield PrintedTable(title, columns, rows, text=(0, 2), strong=(2,))
    results = crosstable.make_crosstable(ranked, ranking.system)
    if ranked.tables and len(results.headings) <= most_columns:
        title = _with_group_name(Phrase("Crosstable"), ranked)
        headings = [Phrase("No."), Phrase("Player"), *results.headings, Phrase("Points")]
        rows = [
            [index + 1, row.player, *results.texts(index, ""), row.points]
            for index, row in enumerate(ranked.rows)
        ]
        yield PrintedTable(
            title, headings, rows, text=[1], strong=[1, len(headings) - 1], notes=[results.legend()]
        )


def _csv_cells(ranking: Ranking, row: RankingRow) -> dict[str, CellValue]:
    """Return a player's standing and details for the CSV report, by column heading."""
    headings: list[str] = [Phrase("rank"), Phrase("player"), Phrase("points")]
    headings += [Phrase("won"), Phrase("drawn"), Phrase("lost"), *ranking.tiebreaks]
    headings += [Phrase("club"), Phrase("category"), Phrase("rating")]
    cells: list[CellValue] = [row.rank, row.player, row.points, *row.tally, *row.tiebreaks.values()]
    return dict(zip(headings, cells + _player_details(ranking, row.player), strict=True))


def _csv_text(ranking: Ranking) -> str:
    """Return the whole report as one table. Its first columns are the same as those of `standings --format csv`."""
    players = []
    for ranked in ranking.groups:
        results = crosstable.make_crosstable(ranked, ranking.system)
        best = crosstable.best_of_categories(ranking, ranked)
        for index, row in enumerate(ranked.rows):
            cells = _csv_cells(ranking, row)
            cells[Phrase("best of")] = ", ".join(category for category in best if (1, row) in best[category])
            if ranked.group.name:
                cells[Phrase("group")] = translated(ranked.group.name)
            cells[Phrase("no.")] = index + 1
            players.append(cells | dict(zip(results.headings, results.texts(index, ""), strict=True)))
    headings = list(dict.fromkeys(heading for cells in players for heading in cells))
    lines: list[Sequence[CellValue]] = [
        headings,
        *([cells.get(name, "") for name in headings] for cells in players),
    ]
    # In languages whose decimal sign is a comma, spreadsheet programs expect semicolons between the cells.
    return "".join(csv_lines(lines, ";" if "," in with_decimal_sign("0.5") else ",", with_decimal_sign))


def report_file(ranking: Ranking, format: str) -> bytes:
    """Return the report in one of the `FORMATS`, in the current language. Raise WriteError if it cannot be made."""
    if format == "trf":
        return trf_text(ranking).encode()
    if format == "csv":
        return _csv_text(ranking).encode("utf-8-sig", errors="replace")
    if not ranking.groups:
        raise WriteError("there are no players to report")
    most_columns = inf if format == "xlsx" else crosstable.MOST_COLUMNS
    grids = [grid for ranked in ranking.groups for grid in _group_grids(ranking, ranked, most_columns)]
    title, subtitle = ranking.event.title or Phrase("Tournament"), crosstable.standings_heading(ranking)
    return printout_file(Printout(title, subtitle, event_details(ranking.event.plan), grids), format)


def final_report(
    standings: Standings | Event, path: str | os.PathLike[str], *, language: str | None = None
) -> None:
    """Write the report of an event: the standings, the best players of each category, and the crosstable.

    Args:
        standings: An `Event`, or the `Standings` that `abandekit.standings` returned. Pass the standings if you
            want other tie-breaks or an earlier round.
        path: The file to write. Its extension gives the format: .pdf, .html, .xlsx, .csv, or .trf for FIDE's
            Tournament Report File.
        language: `en`, `de` or `it`. The default is the event's language, or else English.

    Raises:
        WriteError: If the file cannot be written, if it would replace games of the event or an entry list, or if
            a TRF cannot represent the event.

    Example:
        abandekit.final_report(abandekit.event("autumn"), "report.pdf", language="de")
    """
    ranking = (
        rank(state_for(standings, None, None)) if isinstance(standings, Event) else ranking_behind(standings)
    )
    format = format_of(path, FORMATS)
    protect_inputs(ranking.event, path)
    with in_language(ranking.event.plan.language_or(language)):
        write_file(Path(path), report_file(ranking, format))
