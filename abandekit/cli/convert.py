"""The command `abandekit convert`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from abandekit.archive.merging import merge as merge_games
from abandekit.cli import options
from abandekit.cli.destination import save_records
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, complain
from abandekit.records.record import Record
from abandekit.support.wording import counted

_STRIP_HELP = "Leave out comments, variations or marks (such as !?). Example: --strip comments,marks"
_MERGE_HELP = "Write one game: the first game is its main line, and the other games are its variations."


def convert(
    paths: options.Paths,
    out: options.Out = None,
    to: options.To = None,
    strip: Annotated[str | None, options.option("KIND,...", _STRIP_HELP)] = None,
    *,
    merge: Annotated[bool, options.option(None, _MERGE_HELP, "--merge")] = False,
    reading: options.Reading,
) -> int:
    """Convert games to another file format.

    Illegal moves are converted like any others. If a game has a syntax error, nothing is written. A note tells
    you if the new format cannot store something, such as comments.

    Example: abandekit convert records/rulebook-game.agn -o game.yaml
    """
    inputs = Inputs(paths, reading, out)
    records = _all_or_nothing(inputs)
    if strip is not None:
        records = (record.without(*map(str.strip, strip.split(","))) for record in records)
    save_records([merge_games(records)] if merge else records, out, to, inputs.reader.output_is_input)
    return FINE


def _all_or_nothing(inputs: Inputs) -> Iterator[Record]:
    """Yield the records. After any error in reading, end the command, which discards the unfinished output."""
    yield from (record for record in inputs.whole_records() if not inputs.unread)
    inputs.require_readable()
    if inputs.unread:
        complain(f"{counted(inputs.unread, 'game')} could not be read completely, so nothing was written")
        raise typer.Exit(INVALID)
