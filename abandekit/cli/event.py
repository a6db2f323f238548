"""abandekit event"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from abandekit.cli import options
from abandekit.cli.output import FINE, say, warn
from abandekit.support.errors import AbandekitError
from abandekit.support.notes import note
from abandekit.support.terminal import aligned
from abandekit.support.wording import counted, quoted
from abandekit.tournament import event as library
from abandekit.tournament.event_folder import EventFolder
from abandekit.tournament.state import EventState
from abandekit.tournament.warnings import warnings_about


def _setting(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="Settings")


def _players(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="Players")


def event(
    folder: options.EventFolder,
    players: Annotated[
        str | None,
        _players("LIST", "An entry list: a spreadsheet or text with a name a row, or a folder of games."),
    ] = None,
    encoding: Annotated[str | None, _players("NAME", "The text encoding of the entry list.")] = None,
    add: Annotated[
        list[str] | None, _players("NAME", "Enter one player. Repeatable, like those below.")
    ] = None,
    remove: Annotated[
        list[str] | None, _players("NAME", "Take a player who has not been paired off the list.")
    ] = None,
    withdraw: Annotated[list[str] | None, _players("NAME", "Pair this player no more.")] = None,
    reinstate: Annotated[list[str] | None, _players("NAME", "Take back a withdrawal.")] = None,
    absent: Annotated[
        list[str] | None, _players("NAME=ROUND", "The player misses this round, for no point.")
    ] = None,
    half_point: Annotated[
        list[str] | None, _players("NAME=ROUND", "The player misses this round, for half a point.")
    ] = None,
    present: Annotated[
        list[str] | None, _players("NAME=ROUND", "The player plays this round after all.")
    ] = None,
    title: Annotated[str | None, _setting("TEXT", "The event's name.")] = None,
    system: Annotated[str | None, _setting("NAME", "swiss, round-robin or double-round-robin.")] = None,
    rounds: Annotated[int | None, _setting("N", "The number of rounds.")] = None,
    date: Annotated[
        str | None, _setting("DAY", "A day, or a range such as '2027-03-06 to 2027-03-07'.")
    ] = None,
    place: Annotated[str | None, _setting("TEXT", "Where the event is played.")] = None,
    arbiter: Annotated[str | None, _setting("NAME", "The arbiter's name.")] = None,
    bye: Annotated[
        str | None, _setting("1|0.5|0", "Points for the bye that pairing allots in a Swiss.")
    ] = None,
    withdrawals: Annotated[
        str | None,
        _setting(
            "forfeit|annul",
            "In a round robin, annul drops the results of a player who leaves before half-way.",
        ),
    ] = None,
    tiebreaks: Annotated[str | None, _setting("NAME,...", options.TIEBREAKS_HELP)] = None,
    language: Annotated[
        str | None, _setting("en|de|it", "The language of the event's papers and site.")
    ] = None,
    board: Annotated[str | None, _setting("NAME", "The board that the event is played on.")] = None,
    rules: Annotated[str | None, _setting("GAME", "The game that is played: abande or abeo.")] = None,
) -> int:
    """Set up an event in its folder's event.yaml, or change its settings and players. Without options, show it.

    Example: abandekit event open --players records/autumn-open/entries.csv --system swiss --rounds 4
    """
    changed = library.event(
        folder,
        players=players,
        encoding=encoding,
        add=add or (),
        remove=remove or (),
        withdraw=withdraw or (),
        reinstate=reinstate or (),
        absent=_rounds_by_name("--absent", absent),
        half_point=_rounds_by_name("--half-point", half_point),
        present=_rounds_by_name("--present", present),
        title=title,
        system=system,
        rounds=rounds,
        date=date,
        place=place,
        arbiter=arbiter,
        bye=bye,
        withdrawals=withdrawals,
        tiebreaks=tiebreaks,
        language=language,
        board=board,
        game=rules,
    )
    state = EventFolder(Path(folder)).state()
    say(_lines(folder, state))
    for text in changed.notes:
        note(text)
    warn(warnings_about(state))
    return FINE


def _rounds_by_name(option: str, texts: list[str] | None) -> dict[str, list[int]]:
    rounds: dict[str, list[int]] = defaultdict(list)
    for text in texts or []:
        name, _, numbers = text.rpartition("=")
        parts = [part.strip() for part in numbers.split(",")]
        if not name.strip() or not all(part.isdecimal() and len(part) < 10 for part in parts):
            raise AbandekitError(f"{option} takes NAME=ROUND, as in 'Player A=3', not {quoted(text)}")
        rounds[name] += map(int, parts)
    return rounds


def _lines(folder: str, event: EventState) -> Iterator[str]:
    plan, players = event.plan, [own for own in event.plan.players if own.is_listed]
    rounds = event.planned_rounds and counted(event.planned_rounds, "round")
    facts = [
        event.title,
        # Before the first game, a system that is not stated cannot be told.
        plan.system if event.tables or plan.system == "swiss" or event.schedule else "",
        rounds,
        counted(len(players), "player"),
        plan.date,
        plan.place,
        plan.arbiter,
    ]
    yield f"{plan.file or folder}: {', '.join(str(fact) for fact in facts if fact)}"
    rows = [
        [
            str(own.number),
            own.name,
            str(own.rating or ""),
            own.club,
            ", ".join(own.categories),
            own.attendance,
        ]
        for own in players
    ]
    yield from aligned(rows, to_the_left=(1, 3, 4, 5))
