"""The command `abandekit scan`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from abandekit.cli import options
from abandekit.cli.destination import is_stdout, save_records
from abandekit.cli.options import argument, option
from abandekit.cli.output import FAILED, FINE, INVALID, ProgressBar, complain, remark, say
from abandekit.formats.catalog import by_extension
from abandekit.records.doubts import DOUBTS, FOR_READING_AGAIN
from abandekit.repair.findings import percent
from abandekit.scanning import scan as scanning
from abandekit.scanning.findings import ScannedGame
from abandekit.storing.writing import dumps
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.terminal import command_line
from abandekit.support.wording import counted, listed
from abandekit.validation.report import first_error, validate

MOST_SHOWN = 8
_PHOTOS_HELP = "Photos of scoresheets, as JPEG, PNG or PDF. For one page of a PDF, write FILE.pdf#page=2."
_CONFIRM_HELP = (
    "Answer a doubt, such as 12=d4, or 45=end if the game has no ply 45. Repeat the option for each answer."
)
_INTO_HELP = "The folder of an event. Each sheet goes to its pairing, and is saved there with its game."
_EVENT = "Saving the games in an event"


def scan(
    paths: Annotated[list[str], argument("PHOTO...", _PHOTOS_HELP)],
    against: Annotated[str | None, option("PHOTO", "The opponent's sheet of the same game.")] = None,
    score: Annotated[
        str | None, option("W:B", "The final score, such as 14:13. Default: read from the sheet.")
    ] = None,
    confirm: Annotated[list[str] | None, option("PLY=MOVE", _CONFIRM_HELP)] = None,
    board: Annotated[
        str | None, option("NAME", "hex, square or snub. Default: the board on the sheet.")
    ] = None,
    format: options.TextOrJson = "text",
    out: Annotated[
        str | None, option("OUT", "Write the games to this file, such as game.agn.", "--output", "-o")
    ] = None,
    folder: Annotated[str | None, option("FOLDER", _INTO_HELP, "--into", section=_EVENT)] = None,
    round: Annotated[
        str | None, option("N", "The round, if the sheets do not show their pairing.", section=_EVENT)
    ] = None,
    table: Annotated[
        str | None, option("N", "With --round, the table's number or a player's name.", section=_EVENT)
    ] = None,
) -> int:
    """Read handwritten games from photos of scoresheets.

    The sheets must be those that abandekit scoresheet prints. Give both players' sheets if you can. The command lists
    the moves that it is not sure of, called doubts. Look each doubt up on the sheet, and run the command again with
    --confirm. A record gives no result to the standings while it has doubts.

    This command needs the optional packages of abandekit[scan].

    Example: abandekit scan records/photos/white.jpg --against records/photos/black.jpg
    """
    as_json = choice("--format", format, "text", "json") == "json"
    if out and (folder or (as_json and is_stdout(out))):
        raise AbandekitError("-o cannot be used with --into, and -o - cannot be used with --format json")
    if out and not is_stdout(out) and not by_extension(out):
        raise AbandekitError(f"{out} needs the extension of a format for games, such as .agn")
    with ProgressBar("reading the photos") as bar:
        games = scanning.scan(
            paths,
            against=against,
            score=score,
            confirm=confirm or (),
            board=board,
            into=folder,
            round=round,
            table=table,
            progress=bar.update,
        )
    for error in games.refused:
        complain(error)
    if out and games.refused:
        complain(f"{out} is not written, because a game would be missing from it")
    elif out:
        # The file may have been corrected by hand since an earlier scan wrote it, so a backup of it is kept.
        save_records([game.record for game in games], out, None, is_input=Path(out).is_file())
    if as_json:
        print(json.dumps({"games": [game.as_dict() for game in games]}, indent=1))
    else:
        given = {"--score": score, "--board": board, "-o": out if len(games) == 1 else None}
        flags = [word for flag, value in given.items() if value for word in (flag, value)]
        flags += [word for answer in confirm or () for word in ("--confirm", answer)]
        lines = [
            line for game in games for line in ("", *_describe(game), *_suggest_command(game, folder, flags))
        ]
        (remark if out == "-" else say)(lines[1:])
    if games.refused:
        return FAILED
    return FINE if all(validate(game.record).valid for game in games) else INVALID


def _describe(game: ScannedGame) -> Iterator[str]:
    """Yield the report's lines for one game: its photos, its record, its notes and its doubts."""
    record, doubts = game.record, game.doubts
    yield listed(game.files) + (f", saved in {game.saved_in}" if game.saved_in else "")
    text = dumps(record.with_tags(dict.fromkeys([DOUBTS, *FOR_READING_AGAIN])))
    yield from (f"  {line}" for line in text.splitlines() if line)
    if not (report := validate(record)).valid:
        yield f"  error[{first_error(report).code}]: {first_error(report).message}"
    yield from (f"  {note}" for note in game.notes)
    if doubts:
        yield f"  {counted(len(doubts), 'doubt')}:"
    else:
        yield "  No doubts." if report.valid else "  The game is invalid. abandekit repair may find the slip."
    for doubt in doubts[:MOST_SHOWN]:
        weighted = zip(doubt.moves, map(percent, doubt.weights), strict=True)
        moves = listed([f"{move} ({weight})" for move, weight in weighted], "or")
        yield f"    ply {doubt.ply}, {doubt.label}: {moves}. {doubt.why}"
    if doubts[MOST_SHOWN:]:
        yield "    (--format json lists them all. Answering the first doubts often settles the others.)"


def _suggest_command(game: ScannedGame, folder: str | None, flags: list[str]) -> Iterator[str]:
    """Yield the command line that answers a game's first doubt. `flags` are the options that the user must repeat."""
    if game.doubts:
        first, *others = game.files
        against = ["--against", *others] if others else []
        words = [first, "--into", folder] if folder else [first, *against, *flags]
        yield f"  To answer the first: {command_line('scan', *words, '--confirm', f'{game.doubts[0].ply}=MOVE')}"
