"""The papers of a round: its list for the wall, and its scoresheets."""

import logging
import os
from pathlib import Path

from markupsafe import Markup

from abandekit.drawing.blank_scoresheet import draw_blank_scoresheet
from abandekit.drawing.export import A4_PIXELS, export
from abandekit.drawing.themes import THEMES
from abandekit.formats.folders import natural
from abandekit.formats.plan import Plan
from abandekit.pages.page import fill_template
from abandekit.pages.printout import Cell, Grid, Printout, printout_file
from abandekit.pages.rendering import format_of
from abandekit.records.rounds import Round
from abandekit.rules.position import Variant
from abandekit.rules.variants import find_variant, variant_of
from abandekit.support.errors import AbandekitError, public
from abandekit.support.files import locked, write_file
from abandekit.support.languages import in_language
from abandekit.support.names import words
from abandekit.support.wording import Message, Phrase
from abandekit.tournament.event import Event, read_folder
from abandekit.tournament.pairing import (
    Pairings,
    event_of,
    games_and_byes,
    next_round,
    pairings_of,
    save_round,
)
from abandekit.tournament.ranking import rank
from abandekit.tournament.tables import figure

_WALL_SIZE = 13
# With no more players than this, both lists fit on one page.
_MOST_ON_ONE_PAGE = 14


def wall_list_file(event: Event, round: Round, format: str) -> bytes:
    """A round's pairings by table, with each player's points before it, and again by name."""
    games, byes = games_and_byes(event, round.number)
    points = dict.fromkeys(event.everyone, 0.0)
    for game in event.counted:
        for side, name in game.players.items():
            points[name] += game.points(side) if game.round and game.round < round else 0

    def named(name: str) -> str:
        return f"{name} ({figure(points[name])})" if any(points.values()) else name

    by_table: list[list[Cell]] = [
        [game.table, named(game.players["White"]), named(game.players["Black"]), ""] for game in games
    ]
    by_table += [["", named(name), what, ""] for name, what in byes]
    colours = {"White": Phrase("White"), "Black": Phrase("Black")}
    by_name = [
        [name, game.table, colours[side], game.opponent(side) or ""]
        for game in games
        for side, name in game.players.items()
    ]
    by_name += [[name, "", "", what] for name, what in byes]
    seated = {row[0] for row in by_name}
    away = [
        own.name
        for own in event.plan.players
        if own.name not in seated and own.first <= round.number <= own.last
    ]
    by_name += [[name, "", "", Phrase("not paired")] for name in away]
    by_name.sort(key=lambda row: natural(" ".join(words(row[0]))))
    table, key = Phrase("Table"), [Phrase("Black moves first.")]
    key += [Phrase("In brackets, the points before this round.")] if any(points.values()) else []
    grids = [
        Grid(Phrase("By table"), [table, *colours.values(), Phrase("Result")], by_table, (1, 2), (0,), key),
        Grid(
            Phrase("By name"),
            [Phrase("Player"), table, Phrase("Colour"), Phrase("Opponent")],
            by_name,
            text=(0, 3),
            strong=(0, 1),
            begins_page=len(by_name) > _MOST_ON_ONE_PAGE,
        ),
    ]
    return printout_file(Printout(event.title or Phrase("Pairings"), str(round), grids, _WALL_SIZE), format)


def _write_wall_list(pairings: Pairings, path: str | os.PathLike[str] | None) -> None:
    if path is not None:
        event = event_of(pairings)
        write_file(
            Path(path),
            wall_list_file(event, event.find_round(pairings.round), format_of(path, ("pdf", "html"))),
        )


@public
def pair(
    folder: str | os.PathLike[str],
    *,
    dry_run: bool = False,
    round: int | None = None,
    wall_list: str | os.PathLike[str] | None = None,
    language: str | None = None,
) -> Pairings:
    """Pair an event's next round, and write it into the folder as a list for its results.

    Args:
        dry_run: Leave the folder as it is.
        round: Pair nothing, and give this round as it stands.
        wall_list: A .pdf or .html file for the round's list, by table and by name.
        language: That of the list. By default the event's, or else English.

    Raises:
        AbandekitError: With nothing written, while a result is missing, if there is no legal pairing, or if a
            file cannot be read.
    """
    with locked([Path(folder)]):
        records, plan = read_folder(folder)
        if round is None:
            pairings = next_round(records, plan)
        else:
            ranking = rank(records, plan)
            pairings = pairings_of(ranking.event, ranking.event.find_round(round).number, ranking.warnings)
        with in_language(plan.language_or(language)):
            _write_wall_list(pairings, wall_list)
        if round is None and not dry_run:
            pairings.file = save_round(pairings, Path(folder))
    return pairings


def scoresheets(variant: Variant, games: list[dict[str, str]], format: str) -> bytes:
    """A scoresheet for each game, which is given by the tags that are filled in."""
    if format == "xlsx":
        # Only a workbook pays for loading openpyxl.
        from abandekit.formats.spreadsheets.xlsx_writer import blank_workbook

        return blank_workbook(variant, games)
    pages = [draw_blank_scoresheet(variant, tags) for tags in games]
    if format == "html":
        return fill_template("scoresheets.html", theme=THEMES["print"], pages=pages, trusted=Markup).encode()
    if len(pages) > 1 and format != "pdf":
        raise AbandekitError(Message("a picture holds one sheet; for {count}, use PDF", count=len(pages)))
    return export(pages, format, None, A4_PIXELS)


def round_scoresheets(
    event: Event, round: Round, format: str, variant: Variant | None = None, title: str = ""
) -> bytes:
    games, _ = games_and_byes(event, round.number)
    if not games:
        raise AbandekitError(Message("{round} has no games", round=round))
    shared = {"Event": title or event.title, "Round": round.name or str(round.number)}
    filled = [
        shared | game.players | {"Table": game.table, "Date": game.record.tags.get("Date", "")}
        for game in games
    ]
    return scoresheets(variant or variant_of(games[0].record.tags), filled, format)


@public
def scoresheet(
    path: str | os.PathLike[str],
    *,
    event: str = "",
    board: str | None = None,
    game: str | None = None,
    folder: str | os.PathLike[str] | None = None,
    round: int | str | None = None,
    language: str | None = None,
) -> None:
    """Write a blank scoresheet: an .xlsx workbook to type into, or an .svg, .pdf, .png or .html page to print.

    Args:
        event: The event's name.
        board, game: By default Abande on the hex board, or what the folder's event is played on.
        folder: An event. Each game of a round then gets a sheet with its names filled in.
        round: By default the last that is paired.
        language: By default the event's, or else English.

    Raises:
        AbandekitError: For an extension, board, game or round that does not exist.
        WriteError: If the file cannot be written, or holds games of the event.
    """
    format = format_of(path, ("xlsx", "svg", "pdf", "png", "html"))
    variant = find_variant(game, board)
    if folder is None and round is not None:
        raise AbandekitError(Message("{@round} needs the event's folder"))
    if folder is None:
        with in_language(Plan().language_or(language)):
            write_file(Path(path), scoresheets(variant, [{"Event": event}], format))
        return
    ranking = rank(*read_folder(folder))
    whole = ranking.event
    for warning in ranking.warnings:
        logging.getLogger("abandekit").warning("%s", warning)
    whole.protect(path)
    chosen = whole.find_round(whole.last_round or 1 if round is None else round)
    with in_language(whole.plan.language_or(language)):
        write_file(
            Path(path), round_scoresheets(whole, chosen, format, variant if board or game else None, event)
        )
