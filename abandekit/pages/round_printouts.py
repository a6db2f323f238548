"""Makes the printouts for a round: the list of pairings that is put on the wall, and the scoresheets.

The public function `pair` is here, and not in `tournament/`, because it can also write the list for the wall.
"""

import os
from pathlib import Path

from markupsafe import Markup

from abandekit.drawing.blank_scoresheet import draw_blank_scoresheet
from abandekit.drawing.export import A4_PIXELS, export
from abandekit.drawing.themes import THEMES
from abandekit.formats.folders import natural_sort_key
from abandekit.formats.plan import Plan
from abandekit.pages.event_details import event_details, is_one_day, protect_inputs
from abandekit.pages.page import fill_template
from abandekit.pages.printout import PrintedTable, Printout, printout_file
from abandekit.pages.rendering import format_of
from abandekit.records.rounds import Round
from abandekit.rules.position import Variant
from abandekit.rules.variants import find_variant, variant_of
from abandekit.support.errors import AbandekitError
from abandekit.support.files import write_file
from abandekit.support.languages import in_language
from abandekit.support.names import words
from abandekit.support.notes import note
from abandekit.support.wording import Phrase, side_name
from abandekit.tournament.crosstable import figure
from abandekit.tournament.event import Event
from abandekit.tournament.event_folder import EventFolder
from abandekit.tournament.pairing import Pairings, games_and_byes, pair_rounds
from abandekit.tournament.round_files import free_path
from abandekit.tournament.state import EventState
from abandekit.tournament.warnings import warnings_about

_WALL_FONT_SIZE = 13
# Up to this number of players, the list by table and the list by name fit on one page together.
_MOST_ON_ONE_PAGE = 14


def _surname_order(event: EventState, name: str) -> list[tuple[int, str]]:
    """Return a key that sorts players by surname. If event.yaml gives no surname, the whole name is used."""
    entrant = event.plan.entrant(name)
    return natural_sort_key(" ".join(words(f"{entrant.surname if entrant else ''} {name}")))


def _pairings_by_table(event: EventState, round: Round) -> PrintedTable:
    """Return a round's games in the order of their tables, with each player's points before the round."""
    games, byes = games_and_byes(event.of_round(round))
    points = event.points_before(round)
    shows_points = any(points.values())

    def label(name: str) -> str:
        return f"{name} ({figure(points[name])})" if shows_points else name

    rows = [[game.number, label(game.players["White"]), label(game.players["Black"]), ""] for game in games]
    rows += [["", label(name), description, ""] for name, description in byes]
    columns = [Phrase("Table"), Phrase("White"), Phrase("Black"), Phrase("Result")]
    legend = [Phrase("Black moves first.")]
    legend += [Phrase("In brackets, the points before this round.")] if shows_points else []
    return PrintedTable(Phrase("By table"), columns, rows, text=(1, 2), strong=(0,), notes=legend)


def _pairings_by_name(event: EventState, round: Round) -> PrintedTable:
    """Return an alphabetical list of a round's players, with each player's table, colour and opponent."""
    games, byes = games_and_byes(event.of_round(round))
    rows = [[name, "", "", description] for name, description in byes]
    for game in games:
        for side, name in game.players.items():
            rows.append([name, game.number, side_name(side), game.opponent(side) or ""])
    seated = {row[0] for row in rows}
    for entrant in event.plan.players:
        if entrant.name not in seated and entrant.first <= round.number <= entrant.last:
            rows.append([entrant.name, "", "", Phrase("not paired")])
    rows.sort(key=lambda row: _surname_order(event, row[0]))
    columns = [Phrase("Player"), Phrase("Table"), Phrase("Colour"), Phrase("Opponent")]
    is_long = len(rows) > _MOST_ON_ONE_PAGE
    return PrintedTable(Phrase("By name"), columns, rows, text=(0, 3), strong=(0, 1), begins_page=is_long)


def wall_list_file(event: EventState, rounds: list[Round], format: str) -> bytes:
    """Return the pairings for the wall as a `pdf` or `html` file.

    A single round is listed twice, by table and by name. Several rounds form a schedule, and are listed only by table.
    """
    if len(rounds) == 1:
        subtitle = str(rounds[0])
        grids = [_pairings_by_table(event, rounds[0]), _pairings_by_name(event, rounds[0])]
    else:
        subtitle = Phrase("Schedule")
        grids = [_pairings_by_table(event, round)._replace(heading=str(round)) for round in rounds]
        # The legend is printed only once, below the last round.
        grids[:-1] = [grid._replace(notes=()) for grid in grids[:-1]]
    title = event.title or Phrase("Pairings")
    return printout_file(Printout(title, subtitle, event_details(event.plan), grids, _WALL_FONT_SIZE), format)


def pair(
    folder: str | os.PathLike[str],
    *,
    dry_run: bool = False,
    round: int | None = None,
    wall_list: str | os.PathLike[str] | None = None,
    language: str | None = None,
    all: bool = False,
) -> Pairings:
    """Pair the next round of an event, save the pairings in its folder as `round-N.csv`, and return them.

        pairings = pair("open", wall_list="wall.pdf")
        print(pairings)

    Args:
        folder: An Event, or the path of an event's folder.
        dry_run: Return the pairings without saving them. `wall_list` is still written.
        round: Return the existing pairings of this round, and pair nothing.
        wall_list: The path of a .pdf or .html file to write. It lists the pairings by table and by name, for printing.
        language: The language of `wall_list`. The default is the event's language, or English.
        all: Pair all the remaining rounds of a round robin.

    Raises:
        CannotPair: If a Swiss still lacks a result, if no legal pairing exists, or if all the rounds are paired.
            Nothing is written then.
        AbandekitError: If a file cannot be read, or if the event is of a kind that cannot be paired, such as an
            event with several groups.
    """

    def write_wall_list(event: EventState, numbers: list[int]) -> None:
        with in_language(event.plan.language_or(language)):
            if wall_list is not None:
                rounds, format = [*map(event.find_round, numbers)], format_of(wall_list, ("pdf", "html"))
                write_file(Path(wall_list), wall_list_file(event, rounds, format))

    if all and round is not None:
        raise AbandekitError("a round cannot be shown and paired at once", "give either {round} or {all}")
    event_folder, file = EventFolder(Path(folder)), None
    # `changing` would take a missing folder for a new event, whereas `state` reports it.
    if round is not None or not event_folder.path.is_dir():
        event = event_folder.state()
        numbers = [event.find_round(round or 1).number]
        write_wall_list(event, numbers)
    else:
        with event_folder.changing(dry_run) as change:
            numbers = pair_rounds(change, all)
            # The list is written first, so that the round is not saved if the list cannot be written.
            write_wall_list(change.state(), numbers)
            file = None if dry_run else free_path(event_folder.path, numbers[0])
        # The folder is read again so that the new records know their files. The caller can then edit and save them.
        event = change.after if dry_run else event_folder.state()
    return Pairings(numbers, warnings_about(event), file, event)


def _scoresheets_file(variant: Variant, games: list[dict[str, str]], format: str, details: str = "") -> bytes:
    """Return a file with one scoresheet for each game. A game is given as the tags to fill in, such as White.

    `details` is the line with the event's date, place and arbiter.
    """
    if format == "xlsx":
        # Imported here, so that the other formats do not load openpyxl.
        from abandekit.formats.spreadsheets.xlsx_writer import blank_workbook

        return blank_workbook(variant, games)
    pages = [draw_blank_scoresheet(variant, tags, details) for tags in games]
    if format == "html":
        return fill_template("scoresheets.html", theme=THEMES["print"], pages=pages, trusted=Markup).encode()
    if len(pages) > 1 and format != "pdf":
        raise AbandekitError(f"an image can show only one scoresheet, but there are {len(pages)}; use PDF")
    return export(pages, format, None, A4_PIXELS)


def round_scoresheets(
    event: EventState, round: Round, format: str, variant: Variant | None = None, title: str = ""
) -> bytes:
    """Return a file with a filled-in scoresheet for each game of a round.

    `variant` and `title` override the board and the title of the event.
    """
    plan, (games, _) = event.plan, games_and_byes(event.of_round(round))
    if not games:
        raise AbandekitError(f"{round} has no games")
    shared = {"Event": title or event.title, "Round": round.name or str(round.number)}
    shared |= {name: value for name, value in (("Site", plan.place), ("Arbiter", plan.arbiter)) if value}
    # If the event lasts several days, a printed scoresheet leaves the date for the players to fill in.
    day = plan.date if is_one_day(plan) or format == "xlsx" else ""
    tags = [
        shared | game.players | {"Table": game.number, "Date": game.main.record.tags.get("Date") or day}
        for game in games
    ]
    variant = variant or variant_of(games[0].main.record.tags)
    return _scoresheets_file(variant, tags, format, event_details(plan))


def scoresheet(
    path: str | os.PathLike[str],
    *,
    event: str | Event = "",
    board: str | None = None,
    game: str | None = None,
    folder: str | os.PathLike[str] | None = None,
    round: int | str | None = None,
    language: str | None = None,
) -> None:
    """Write a blank scoresheet, or a scoresheet for each game of a round with the players' names filled in.

        scoresheet("blank.pdf", event="Winter Cup")
        scoresheet("round-2.pdf", folder="open", round=2)

    Args:
        path: The file to write. An .xlsx workbook is for typing the moves into. An .svg, .pdf, .png or .html file is
            for printing.
        event: The event's name, to be filled in. Passing an Event here is the same as passing it as `folder`.
        board: The board. The default is the board that the round is played on, or `hex` for a blank scoresheet.
        game: The game. The default is the game that the round plays, or `abande` for a blank scoresheet.
        folder: An Event, or the path of an event's folder. Without it, one blank scoresheet is written.
        round: The round's number or name. The default is the first paired round in which no game has been played.
            If there is no such round, it is the last round.
        language: The language of the scoresheets. The default is the event's language, or English.

    Raises:
        AbandekitError: If the file's extension, the board, the game or the round is unknown.
        WriteError: If the file cannot be written, or if it already contains games of the event or an entry list.
    """
    format = format_of(path, ("xlsx", "svg", "pdf", "png", "html"))
    variant = find_variant(game, board)
    if isinstance(event, Event):
        folder, event = event.folder, ""
    if folder is None and round is not None:
        advice = "name the event's folder, or leave out {round}"
        raise AbandekitError("a blank scoresheet has no round", advice)
    if folder is None:
        with in_language(Plan().language_or(language)):
            write_file(Path(path), _scoresheets_file(variant, [{"Event": event}], format))
        return
    state = EventFolder(Path(folder)).state()
    for warning in warnings_about(state):
        note(warning)
    protect_inputs(state, path)
    begun = {table.round_number for table in state.games if table.kind == "played"}
    not_begun = {table.round_number for table in state.pending} - begun
    chosen = state.find_round(min(not_begun, default=state.last_round or 1) if round is None else round)
    with in_language(state.plan.language_or(language)):
        content = round_scoresheets(state, chosen, format, variant if board or game else None, event)
        write_file(Path(path), content)
