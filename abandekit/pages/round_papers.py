"""The papers of a round: its list for the wall, and its scoresheets."""

import os
from pathlib import Path

from markupsafe import Markup

from abandekit.drawing.blank_scoresheet import draw_blank_scoresheet
from abandekit.drawing.export import A4_PIXELS, export
from abandekit.drawing.themes import THEMES
from abandekit.formats.folders import natural
from abandekit.formats.plan import Plan
from abandekit.pages.event_details import event_details, is_one_day, protect_inputs
from abandekit.pages.page import fill_template
from abandekit.pages.printout import Cell, Grid, Printout, printout_file
from abandekit.pages.rendering import format_of
from abandekit.records.rounds import Round
from abandekit.rules.position import Variant
from abandekit.rules.variants import find_variant, variant_of
from abandekit.support.errors import AbandekitError
from abandekit.support.files import write_file
from abandekit.support.languages import in_language
from abandekit.support.names import words
from abandekit.support.notes import note
from abandekit.support.wording import Message, Phrase
from abandekit.tournament.crosstable import figure
from abandekit.tournament.event import Event
from abandekit.tournament.event_folder import EventFolder
from abandekit.tournament.pairing import Pairings, games_and_byes, pair_rounds
from abandekit.tournament.round_files import free_path
from abandekit.tournament.state import EventState
from abandekit.tournament.warnings import warnings_about

_WALL_SIZE = 13
# With no more players than this, both lists fit on one page.
_MOST_ON_ONE_PAGE = 14


def _by_surname(event: EventState, name: str) -> list[tuple[int, str]]:
    entrant = event.plan.entrant(name)
    return natural(" ".join(words(f"{entrant.surname if entrant else ''} {name}")))


def _grids_of_round(event: EventState, round: Round) -> list[Grid]:
    """A round's pairings by table, with each player's points before it, and again by name."""
    games, byes = games_and_byes(event.of_round(round))
    points = event.points_before(round)

    def named(name: str) -> str:
        return f"{name} ({figure(points[name])})" if any(points.values()) else name

    by_table: list[list[Cell]] = [
        [game.number, named(game.players["White"]), named(game.players["Black"]), ""] for game in games
    ]
    by_table += [["", named(name), what, ""] for name, what in byes]
    colours = {"White": Phrase("White"), "Black": Phrase("Black")}
    by_name = [
        [name, game.number, colours[side], game.opponent(side) or ""]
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
    by_name.sort(key=lambda row: _by_surname(event, row[0]))
    table, key = Phrase("Table"), [Phrase("Black moves first.")]
    key += [Phrase("In brackets, the points before this round.")] if any(points.values()) else []
    return [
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


def wall_list_file(event: EventState, rounds: list[Round], format: str) -> bytes:
    """The list of one round by table and by name; or the schedule of several rounds, each by table."""
    if len(rounds) == 1:
        subtitle, grids = str(rounds[0]), _grids_of_round(event, rounds[0])
    else:
        subtitle = Phrase("Schedule")
        grids = [_grids_of_round(event, round)[0]._replace(heading=str(round)) for round in rounds]
        grids[:-1] = [grid._replace(notes=()) for grid in grids[:-1]]
    title = event.title or Phrase("Pairings")
    return printout_file(Printout(title, subtitle, event_details(event.plan), grids, _WALL_SIZE), format)


def pair(
    folder: str | os.PathLike[str],
    *,
    dry_run: bool = False,
    round: int | None = None,
    wall_list: str | os.PathLike[str] | None = None,
    language: str | None = None,
    all: bool = False,
) -> Pairings:
    """Pair the next round of an Event or a folder, and write the round into the folder as a list for its results.

    Args:
        dry_run: Leave the folder as it is.
        round: Pair nothing, and give this round as it stands.
        wall_list: A .pdf or .html file for the round's list, by table and by name.
        language: The language of that list. By default the event's, or else English.
        all: Pair every round that a round robin has left.

    Raises:
        CannotPair: With nothing written, while a Swiss lacks a result, or if there is no legal pairing.
        AbandekitError: If a file cannot be read, or the event is of a kind that is not paired.
    """

    def write_wall_list(event: EventState, numbers: list[int]) -> None:
        with in_language(event.plan.language_or(language)):
            if wall_list is not None:
                rounds, format = [*map(event.find_round, numbers)], format_of(wall_list, ("pdf", "html"))
                write_file(Path(wall_list), wall_list_file(event, rounds, format))

    if all and round is not None:
        raise AbandekitError("a round cannot be shown and paired at once", "give either {round} or {all}")
    files, notes, file = EventFolder(Path(folder)), [], None
    if round is not None or not files.path.is_dir():
        event = files.state()
        numbers = [event.find_round(round or 1).number]
        write_wall_list(event, numbers)
    else:
        with files.changing(dry_run) as change:
            numbers = pair_rounds(change, all)
            write_wall_list(event := change.state(), numbers)
            file = None if dry_run else free_path(files.path, numbers[0])
        # Read again, the records know their files, so that they can be edited and saved.
        event, notes = event if dry_run else files.state(), change.notes
    return Pairings(numbers, notes + warnings_about(event), file, event)


def scoresheets(variant: Variant, games: list[dict[str, str]], format: str, details: str = "") -> bytes:
    """A scoresheet for each game, which is given by the tags that are filled in."""
    if format == "xlsx":
        # Only a workbook pays for loading openpyxl.
        from abandekit.formats.spreadsheets.xlsx_writer import blank_workbook

        return blank_workbook(variant, games)
    pages = [draw_blank_scoresheet(variant, tags, details) for tags in games]
    if format == "html":
        return fill_template("scoresheets.html", theme=THEMES["print"], pages=pages, trusted=Markup).encode()
    if len(pages) > 1 and format != "pdf":
        raise AbandekitError(Message("a picture holds one sheet; for {count}, use PDF", count=len(pages)))
    return export(pages, format, None, A4_PIXELS)


def round_scoresheets(
    event: EventState, round: Round, format: str, variant: Variant | None = None, title: str = ""
) -> bytes:
    games, _ = games_and_byes(event.of_round(round))
    if not games:
        raise AbandekitError(Message("{round} has no games", round=round))
    shared = {"Event": title or event.title, "Round": round.name or str(round.number)}
    plan = event.plan
    shared |= {name: value for name, value in (("Site", plan.place), ("Arbiter", plan.arbiter)) if value}
    # Of several days, the players write down their own.
    day = plan.date if is_one_day(plan) or format == "xlsx" else ""
    filled = [
        shared | game.players | {"Table": game.number, "Date": game.main.record.tags.get("Date") or day}
        for game in games
    ]
    return scoresheets(variant or variant_of(games[0].main.record.tags), filled, format, event_details(plan))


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
    """Write a blank scoresheet: an .xlsx workbook to type into, or an .svg, .pdf, .png or .html page to print.

    Args:
        event: The event's name. An Event here means the same as its folder in `folder`.
        board, game: By default Abande on the hex board, or what the folder's event is played on.
        folder: An Event or its folder. Each game of a round then gets a sheet with its names filled in.
        round: By default the first round that is paired but has not begun, or else the last.
        language: By default the event's, or else English.

    Raises:
        AbandekitError: For an extension, board, game or round that does not exist.
        WriteError: If the file cannot be written, or holds games of the event.
    """
    format = format_of(path, ("xlsx", "svg", "pdf", "png", "html"))
    variant = find_variant(game, board)
    if isinstance(event, Event):
        folder, event = event.folder, ""
    if folder is None and round is not None:
        raise AbandekitError(
            "a blank scoresheet has no round", "name the event's folder, or leave out {round}"
        )
    if folder is None:
        with in_language(Plan().language_or(language)):
            write_file(Path(path), scoresheets(variant, [{"Event": event}], format))
        return
    files = EventFolder(Path(folder))
    whole = files.state()
    for warning in warnings_about(whole):
        note(warning)
    protect_inputs(whole, path)
    begun = {game.round_number for game in whole.games if game.kind == "played"}
    ahead = [game.round_number for game in whole.pending if game.round_number not in begun]
    chosen = whole.find_round(min(ahead, default=whole.last_round or 1) if round is None else round)
    with in_language(whole.plan.language_or(language)):
        write_file(
            Path(path), round_scoresheets(whole, chosen, format, variant if board or game else None, event)
        )
