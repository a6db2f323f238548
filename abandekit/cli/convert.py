"""abandekit convert"""

from collections.abc import Iterator
from typing import Annotated

import typer

from abandekit.cli import options
from abandekit.cli.destination import save_records
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, complain
from abandekit.records.record import Record
from abandekit.support.wording import counted


def convert(
    paths: options.Paths,
    out: options.Out = None,
    to: options.To = None,
    strip: Annotated[
        str | None, typer.Option(metavar="KIND,...", help="Leave out comments, variations or marks.")
    ] = None,
    *,
    reading: options.Reading,
) -> int:
    """Write records in another format. Illegal moves are kept; after a syntax error nothing is written.

    Example: abandekit convert records/rulebook-game.agn -o game.yaml
    """
    inputs = Inputs(paths, reading, out)
    records = _all_or_nothing(inputs)
    if strip is not None:
        records = (record.without(*map(str.strip, strip.split(","))) for record in records)
    save_records(records, out, to, inputs.reader.output_is_input)
    return FINE


def _all_or_nothing(inputs: Inputs) -> Iterator[Record]:
    yield from (record for record in inputs.whole_records() if not inputs.unread)
    inputs.require_readable()
    if inputs.unread:
        complain(f"{counted(inputs.unread, 'game')} could not be read whole, so nothing was written")
        raise typer.Exit(INVALID)
