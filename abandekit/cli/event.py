"""abandekit event"""

from collections.abc import Iterator
from typing import Annotated

import typer

from abandekit.cli import options
from abandekit.cli.output import FINE, logged_as_notes, note, say
from abandekit.formats.plan import Plan, plan_at
from abandekit.support.terminal import aligned
from abandekit.support.wording import counted
from abandekit.tournament import plan_editing


def event(
    folder: options.EventFolder,
    players: Annotated[
        str | None,
        typer.Option(
            metavar="LIST",
            help="An entry list: a spreadsheet or text with a name a row, or a folder of games.",
        ),
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The event's name.")] = None,
    system: options.System = None,
    rounds: Annotated[int | None, typer.Option(metavar="N", help="The number of rounds.")] = None,
    tiebreaks: options.Tiebreaks = None,
    language: options.Language = None,
    board: Annotated[str | None, typer.Option(metavar="NAME", help="The board that it is played on.")] = None,
    rules: Annotated[str | None, typer.Option(metavar="GAME", help="The game that is played.")] = None,
) -> int:
    """State an event in its folder's event.yaml, or change what is stated there.

    Example: abandekit event open --players records/autumn-open/entries.csv --system swiss --rounds 4
    """
    stated = {"title": title, "system": system, "tiebreaks": tiebreaks, "language": language, "board": board}
    with logged_as_notes():
        notes = plan_editing.event(folder, players=players, rounds=rounds, game=rules, **stated)
    say(_lines(plan_at(folder)))
    note(notes)
    return FINE


def _lines(plan: Plan) -> Iterator[str]:
    facts = [
        plan.title,
        plan.system,
        plan.rounds and counted(plan.rounds, "round"),
        counted(len(plan.players), "player"),
    ]
    yield f"{plan.file}: {', '.join(str(fact) for fact in facts if fact)}"
    rows = [
        [str(number), own.name, str(own.rating or ""), own.club, ", ".join(own.categories), own.attendance]
        for number, own in enumerate(plan.seeded, 1)
    ]
    yield from aligned(rows, to_the_left=(1, 3, 4, 5))
