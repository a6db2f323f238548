"""The command `abandekit find`."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from abandekit.archive import query
from abandekit.cli import options
from abandekit.cli.destination import is_stdout, save_records
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, remark
from abandekit.records.record import Record
from abandekit.support.notes import note
from abandekit.support.wording import counted

_condition = partial(options.option, section="Which games to find")

_PLAYER_HELP = "A player's name contains these words. Give the option twice for games between two players."
_RESULT_HELP = "The game has this result: 1-0, 0-1, 1/2-1/2, 0-0 or *."
_SINCE_HELP = "The game was played in or after this day, month or year, such as 2026-07."
_UNTIL_HELP = "The game was played in or before this day, month or year."
_OPENING_HELP = "The game starts with these moves, such as 'd4 d5'."
_SYMMETRIC_HELP = "With --opening, also accept the same moves rotated or mirrored."
_POSITION_HELP = "The game reaches this position, or a rotated or mirrored form of it. Example: 'd4:B d5:W'."
_UNIQUE_HELP = "If a game is recorded more than once, keep only the record with the most annotations."


def find(
    paths: options.Paths,
    player: Annotated[list[str] | None, _condition("NAME", _PLAYER_HELP)] = None,
    event: Annotated[str | None, _condition("NAME", "The event's name contains these words.")] = None,
    result: Annotated[str | None, _condition("R", _RESULT_HELP)] = None,
    on_board: Annotated[str | None, _condition("NAME", "The game is on this board, such as square.")] = None,
    since: Annotated[str | None, _condition("DATE", _SINCE_HELP)] = None,
    until: Annotated[str | None, _condition("DATE", _UNTIL_HELP)] = None,
    opening: Annotated[str | None, _condition("MOVES", _OPENING_HELP)] = None,
    symmetric: Annotated[bool, _condition(None, _SYMMETRIC_HELP, "--symmetric")] = False,
    position: Annotated[str | None, _condition("TEXT", _POSITION_HELP)] = None,
    unique: Annotated[bool, _condition(None, _UNIQUE_HELP, "--unique")] = False,
    out: options.Out = None,
    to: options.To = None,
    *,
    reading: options.Reading,
) -> int:
    """Search for games by player, event, date, opening or position.

    Writes the games that meet all the given conditions to stdout, or to the file that -o names. Without a
    condition, every game is written. A game with a syntax error is reported and left out.

    Example: abandekit find records/winter-cup --player "Club A" --result 1-0
    """
    inputs = Inputs(paths, reading, out)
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
    )
    found = 0

    def counted_games() -> Iterator[Record]:
        nonlocal found
        for record in games:
            found += 1
            yield record
        # If an input file is unreadable, the games of the other files go to stdout, but no file is written.
        if not is_stdout(out) or not inputs.reader.games:
            inputs.require_readable()

    save_records(counted_games(), out, to, inputs.reader.output_is_input)
    if reading.board and not on_board:
        note("--board is only the board to assume for records without a Board tag; to search, use --on-board")
    remark(f"{found:,} of {counted(inputs.reader.games, 'game')} found")
    return inputs.status or (INVALID if inputs.unread else FINE)
