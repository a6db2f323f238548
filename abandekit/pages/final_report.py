"""An event's report: the standings, the best of each category, and the crosstable."""

import os
from collections.abc import Iterator, Sequence
from math import inf
from pathlib import Path

from abandekit.formats.plan import Entrant
from abandekit.formats.spreadsheets.delimited import csv_lines
from abandekit.pages.event_details import event_details, protect_inputs
from abandekit.pages.printout import Cell, Grid, Printout, printout_file
from abandekit.pages.rendering import format_of
from abandekit.support.errors import WriteError
from abandekit.support.files import write_file
from abandekit.support.languages import in_language
from abandekit.support.notes import note
from abandekit.support.wording import Phrase, translated, with_decimal_sign
from abandekit.tournament.crosstable import (
    MOST_COLUMNS,
    best_of_categories,
    crosstable,
    missing,
    reasons,
    state_of_play,
    system_name,
    tiebreak_columns,
    tiebreak_order,
)
from abandekit.tournament.event import Event, state_for
from abandekit.tournament.ranking import GroupRanking, Placing, Ranking, rank
from abandekit.tournament.standings import Standings, ranking_in
from abandekit.tournament.tiebreaks import TIEBREAKS
from abandekit.tournament.trf import trf_notes, trf_text

FORMATS = ("pdf", "xlsx", "csv", "trf", "html")


def _heading(what: str, ranked: GroupRanking) -> str:
    return Phrase("{what}, {group}", what=what, group=ranked.group.name) if ranked.group.name else what


def _details(ranking: Ranking, name: str) -> list[Cell]:
    """A player's club, category and rating."""
    entrant = ranking.event.plan.entrant(name) or Entrant(name)
    return [entrant.club, ", ".join(entrant.categories), entrant.rating or ""]


def _standings(ranking: Ranking, ranked: GroupRanking) -> Grid:
    details = [_details(ranking, placing.player) for placing in ranked.placings]
    stated = [index for index, cells in enumerate(zip(*details, strict=True)) if any(cells)]
    headings = [Phrase("Club"), Phrase("Category"), Phrase("Rating")]
    columns = [Phrase("Rank"), Phrase("Player"), *(headings[index] for index in stated)]
    results = [Phrase("Points"), Phrase("Won"), Phrase("Drawn"), Phrase("Lost")]
    names = tiebreak_columns(ranking)
    rows: list[list[Cell]] = [
        [own.rank, own.player, *(cells[index] for index in stated), own.points, *own.tally]
        for own, cells in zip(ranked.placings, details, strict=True)
    ]
    for row, placing in zip(rows, ranked.placings, strict=True):
        row += [placing.tiebreaks[name] for name in names]
    key = f"{system_name(ranking.system)}. {tiebreak_order(ranking)}"
    return Grid(
        _heading(Phrase("Standings"), ranked),
        [*columns, *results, *(TIEBREAKS[name].heading for name in names)],
        rows,
        text=[1, *(2 + place for place, index in enumerate(stated) if index < 2)],
        strong=[1, len(columns)],
        notes=[key, *(reason.text for reason in reasons(ranked) if not reason.is_plain), *missing(ranking)],
    )


def _results(ranking: Ranking, ranked: GroupRanking) -> tuple[list[str], list[list[str]], str]:
    """The crosstable's headings, its cells for each player, and its key."""
    grid = crosstable(ranked, ranking.system)
    return grid.headings, [grid.texts(index, "") for index in range(len(grid.rows))], grid.key()


def _grids(ranking: Ranking, ranked: GroupRanking, most_columns: float) -> Iterator[Grid]:
    yield _standings(ranking, ranked)
    rows: list[list[Cell]] = [
        [category, place, placing.player, placing.points, placing.rank]
        for category, best in best_of_categories(ranking, ranked).items()
        for place, placing in best
    ]
    if rows:
        columns = [
            Phrase("Category"),
            Phrase("Place"),
            Phrase("Player"),
            Phrase("Points"),
            Phrase("Rank"),
        ]
        yield Grid(_heading(Phrase("Best of each category"), ranked), columns, rows, text=(0, 2), strong=(2,))
    headings, cells, key = _results(ranking, ranked)
    if ranked.games and len(headings) <= most_columns:
        placings = enumerate(zip(ranked.placings, cells, strict=True), 1)
        rows = [[number, own.player, *results, own.points] for number, (own, results) in placings]
        names = [Phrase("No."), Phrase("Player"), *headings, Phrase("Points")]
        yield Grid(_heading(Phrase("Crosstable"), ranked), names, rows, [1], [1, len(names) - 1], [key])


def _csv_row(ranking: Ranking, placing: Placing) -> dict[str, Cell]:
    results = [
        Phrase("rank"),
        Phrase("player"),
        Phrase("points"),
        Phrase("won"),
        Phrase("drawn"),
        Phrase("lost"),
    ]
    names = [*results, *ranking.tiebreaks, Phrase("club"), Phrase("category"), Phrase("rating")]
    figures = [placing.points, *placing.tally, *placing.tiebreaks.values()]
    cells = [placing.rank, placing.player, *figures, *_details(ranking, placing.player)]
    return dict(zip(names, cells, strict=True))


def _csv_text(ranking: Ranking) -> str:
    """All of the report in one table, which begins with the columns of `standings --format csv`."""
    rows = []
    for ranked in ranking.groups:
        headings, cells, _ = _results(ranking, ranked)
        best = best_of_categories(ranking, ranked)
        for number, (placing, results) in enumerate(zip(ranked.placings, cells, strict=True), 1):
            firsts = [category for category, own in best.items() if (1, placing) in own]
            row = _csv_row(ranking, placing) | {Phrase("best of"): ", ".join(firsts)}
            row |= {Phrase("group"): translated(ranked.group.name)} if ranked.group.name else {}
            rows.append(row | {Phrase("no."): number} | dict(zip(headings, results, strict=True)))
    columns = list(dict.fromkeys(name for row in rows for name in row))
    lines: list[Sequence[Cell]] = [columns, *([row.get(name, "") for name in columns] for row in rows)]
    # Where a comma is the decimal sign, spreadsheets part their cells by semicolons.
    return "".join(csv_lines(lines, ";" if "," in with_decimal_sign("0.5") else ",", with_decimal_sign))


def report_file(ranking: Ranking, format: str) -> bytes:
    """The report in one of the FORMATS. Raises WriteError."""
    if format == "trf":
        return trf_text(ranking).encode()
    if format == "csv":
        return _csv_text(ranking).encode("utf-8-sig", errors="replace")
    if not ranking.groups:
        raise WriteError("there are no players to report")
    most_columns = inf if format == "xlsx" else MOST_COLUMNS
    grids = [grid for ranked in ranking.groups for grid in _grids(ranking, ranked, most_columns)]
    return printout_file(
        Printout(
            ranking.event.title or Phrase("Tournament"),
            state_of_play(ranking),
            event_details(ranking.event.plan),
            grids,
        ),
        format,
    )


def final_report(
    standings: Standings | Event, path: str | os.PathLike[str], *, language: str | None = None
) -> None:
    """Write the report of an Event or of its standings: the ranking, the best of each category, and the crosstable.

    The path's extension gives the format: .pdf, .html, .xlsx, .csv, or FIDE's .trf.

    Args:
        language: By default the event's, or else English.

    Raises:
        WriteError: If the file cannot be written or holds games of the event, or if TRF cannot hold the event.
    """
    ranking = (
        rank(state_for(standings, None, None)) if isinstance(standings, Event) else ranking_in(standings)
    )
    format = format_of(path, FORMATS)
    protect_inputs(ranking.event, path)
    for text in trf_notes(ranking) if format == "trf" else ():
        note(text)
    with in_language(ranking.event.plan.language_or(language)):
        write_file(Path(path), report_file(ranking, format))
