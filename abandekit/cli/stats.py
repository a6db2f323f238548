"""The command `abandekit stats`."""

from pathlib import Path
from typing import Annotated

from abandekit.archive import spellings, statistics
from abandekit.cli import options
from abandekit.cli.destination import destination, is_stdout
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, remark, say_as, stdout_is_for_excel
from abandekit.support.errors import AbandekitError, WriteError, choice
from abandekit.support.notes import note
from abandekit.support.wording import counted

_DEPTH_HELP = "Follow each opening for this many plies, from 0 to 12. A ply is one turn of one player."
_NAMES_HELP = "Instead of statistics, list the probable spellings of each player as CSV, for edit --renames."
_OUT_HELP = "With --names, the CSV file to write. Default: stdout."


def stats(
    paths: options.Paths,
    format: Annotated[str, options.option("text|json|csv", "Print the tables in this format.")] = "text",
    depth: Annotated[int, options.option("N", _DEPTH_HELP)] = statistics.DEFAULT_DEPTH,
    player: options.Player = None,
    *,
    names: Annotated[bool, options.option(None, _NAMES_HELP, "--names")] = False,
    out: Annotated[str | None, options.option("OUT", _OUT_HELP, "--output", "-o")] = None,
    reading: options.Reading,
) -> int:
    """Print statistics on results, game lengths, openings and players.

    Invalid games, byes, forfeits and games without a result are left out, and the report says how many there are.
    Openings that are rotations or mirror images of each other count as the same opening.

    Example: abandekit stats records/winter-cup
    """
    format = choice("--format", format, "text", "json", "csv")
    if names and (player is not None or format == "json"):
        raise AbandekitError("--names lists all the players as CSV, so leave out --player and --format")
    if out and not names:
        raise AbandekitError("-o is only for --names; the statistics are printed on stdout")
    inputs = Inputs(paths, reading, out)
    if names:
        _write_names(inputs, out)
        return FINE
    counts = statistics.stats(inputs.records(), depth=depth, player=player)
    say_as(format, counts)
    if invalid := counts.left_out["invalid"]:
        note(f"{counted(invalid, 'invalid game')} left out; run abandekit validate to see the errors")
    return inputs.status or (INVALID if invalid else FINE)


def _write_names(inputs: Inputs, out: str | None) -> None:
    path = Path(out) if out and not is_stdout(out) else None
    if path and path.suffix.lower() not in (".csv", ".txt", ""):
        raise AbandekitError("--names writes CSV, so give -o a name that ends in .csv")
    renames = spellings.suggest_renames(inputs.records())
    inputs.require_readable()
    text = spellings.renames_csv(renames)
    # Excel recognises UTF-8 only by a byte-order mark.
    has_mark = not text.isascii() and (path or stdout_is_for_excel())
    content = text.encode("utf-8-sig" if has_mark else "utf-8")
    if path and path.is_file() and path.read_bytes() != content:
        raise WriteError(f"{path} exists already, and may contain your corrections; choose a new file name")
    with destination(out) as stream:
        stream.write(content)
    remark(
        f"{counted(len(renames), 'other spelling')} of {counted(len(set(renames.values())), 'player')} found"
    )
