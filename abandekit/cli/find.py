"""abandekit find"""

from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from abandekit.archive import query
from abandekit.cli import options
from abandekit.cli.destination import is_stdout, save_records
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, remark
from abandekit.records.record import Record, game_name
from abandekit.support.notes import note
from abandekit.support.wording import counted


def find(
    paths: options.Paths,
    player: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Words of a player's name. Twice for a pairing.")
    ] = None,
    event: Annotated[str | None, typer.Option(metavar="NAME", help="Words of the event's name.")] = None,
    result: Annotated[str | None, typer.Option(metavar="R", help="1-0, 0-1, 1/2-1/2, 0-0 or *.")] = None,
    on_board: Annotated[str | None, typer.Option(metavar="NAME", help="Only games on this board.")] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="From this day, month or year on.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Up to this day, month or year.")] = None,
    opening: Annotated[
        str | None, typer.Option(metavar="MOVES", help="The first moves, such as 'd4 d5'.")
    ] = None,
    symmetric: Annotated[
        bool, typer.Option("--symmetric", help="Take the opening turned or mirrored too.")
    ] = False,
    position: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A position reached in any order, turned or mirrored.")
    ] = None,
    unique: Annotated[
        bool, typer.Option("--unique", help="Keep the fullest record of each game; name the rest.")
    ] = False,
    out: options.Out = None,
    to: options.To = None,
    *,
    reading: options.Reading,
) -> int:
    """Write the games that meet all the conditions.

    Example: abandekit find records/winter-cup --player "Club A" --result 1-0
    """
    inputs = Inputs(paths, reading, out)
    tally = _Tally(inputs)
    games = query.find(
        inputs.whole_records(),
        player=player or [],
        event=event,
        result=result,
        board=on_board,
        since=since,
        until=until,
        opening=opening,
        symmetric=symmetric,
        position=position,
        unique=unique,
        on_repeat=tally.repeat,
        on_undated=tally.undated_game,
    )
    save_records(
        tally.counting(games, needs_every_file=not is_stdout(out)), out, to, inputs.reader.output_is_input
    )
    if tally.undated:
        note(f"{counted(tally.undated, 'game')} left out for a missing, vague or ambiguous date")
    if reading.board and not on_board:
        note("--board names the board of records that name none; --on-board picks games by board")
    remark(f"{tally.found:,} of {counted(inputs.reader.games, 'game')} found")
    return inputs.status or (INVALID if inputs.unread else FINE)


class _Tally:
    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.found = self.undated = 0

    def counting(self, games: Iterable[Record], needs_every_file: bool) -> Iterator[Record]:
        for record in games:
            self.found += 1
            yield record
        if needs_every_file or not self.inputs.reader.games:
            self.inputs.require_readable()

    def undated_game(self, record: Record) -> None:
        self.undated += 1

    def repeat(self, dropped: Record, kept: Record) -> None:
        remark(f"dropped {game_name(dropped)}: it repeats {kept.origin.file}, game {kept.origin.index}")
