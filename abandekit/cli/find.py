"""abandekit find"""

from collections.abc import Iterator
from typing import Annotated

import typer

from abandekit.cli import options
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, remark
from abandekit.cli.saving import is_stdout, save_records
from abandekit.english import counted
from abandekit.formats.dates import parse_date
from abandekit.notation.results import RESULTS, parse_result
from abandekit.record import Record, game_name
from abandekit.rules.variants import BOARDS
from abandekit.tournament.search import Query, WantedOpening, WantedPosition, fingerprint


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
    position: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A position reached in any order, turned or mirrored.")
    ] = None,
    unique: Annotated[
        bool, typer.Option("--unique", help="Drop repeats of one game, and name them.")
    ] = False,
    out: options.Out = None,
    to: options.To = None,
    from_: options.From = None,
    board: options.Board = None,
    rules: options.Rules = None,
    encoding: options.Encoding = None,
) -> int:
    """Write the games that meet all the conditions.

    Example: abandekit find records/winter-cup --player "Club A" --result 1-0
    """
    query = Query(
        players=player or [],
        event=event,
        result=result and options.choice("--result", parse_result(result) or result, *RESULTS),
        board=on_board and options.choice("--on-board", on_board, *BOARDS),
        since=None if since is None else parse_date(since)[0],
        until=None if until is None else parse_date(until)[1],
        opening=None if opening is None else WantedOpening(opening),
        position=None if position is None else WantedPosition(position),
    )
    inputs = Inputs(paths, from_, encoding, rules, board, out)
    search = _Search(inputs, query, unique)
    save_records(search.games(needs_every_file=not is_stdout(out)), out, to, inputs)
    if query.undated:
        remark(f"note: {counted(query.undated, 'game')} left out for a missing, vague or ambiguous date")
    if board and not on_board:
        remark("note: --board names the board of records that name none; --on-board picks games by board")
    remark(f"{search.found:,} of {counted(search.seen, 'game')} found")
    return inputs.status or (INVALID if inputs.unread else FINE)


class _Search:
    def __init__(self, inputs: Inputs, query: Query, unique: bool) -> None:
        self.inputs = inputs
        self.query = query
        self.first_seen: dict[bytes, tuple[str, int]] | None = {} if unique else None
        self.whole = self.found = 0

    @property
    def seen(self) -> int:
        return self.whole + self.inputs.unread

    def games(self, needs_every_file: bool) -> Iterator[Record]:
        for record in self.inputs.whole_records():
            self.whole += 1
            if self.query.matches(record) and not self._is_repeat(record):
                self.found += 1
                yield record
        if needs_every_file or not self.seen:
            self.inputs.require_readable()

    def _is_repeat(self, record: Record) -> bool:
        if self.first_seen is None:
            return False
        here = record.origin.file, record.origin.index
        first = self.first_seen.setdefault(fingerprint(record), here)
        if first is not here:
            self.inputs.progress.make_way()
            remark(f"dropped {game_name(record)}: it repeats {first[0]}, game {first[1]}")
        return first is not here
