"""The command `abandekit find`."""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Annotated

from abandekit.archive import query
from abandekit.archive.splitting import split as split_games
from abandekit.cli import options
from abandekit.cli.destination import is_stdout, save_records
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, remark
from abandekit.records.origin import Origin
from abandekit.records.record import Record
from abandekit.support.errors import AbandekitError
from abandekit.support.notes import note
from abandekit.support.wording import counted, quoted

_by_tags = partial(options.option, section="Find games by their tags")
_by_moves = partial(options.option, section="Find games by their moves")
_arranging = partial(options.option, section="What to do with the games")

_PLAYER_HELP = "A player's name contains these words. Give the option twice for games between two players."
_RESULT_HELP = "The game has this result: 1-0, 0-1, 1/2-1/2, 0-0 or *."
_SINCE_HELP = "The game was played in or after this day, month or year, such as 2026-07."
_UNTIL_HELP = "The game was played in or before this day, month or year."
_OPENING_HELP = "The game starts with these moves, such as 'd4 d5'."
_SYMMETRIC_HELP = "With --opening, also accept the same moves rotated or mirrored."
_POSITION_HELP = "The game reaches this position, or a rotated or mirrored form of it. Example: 'd4:B d5:W'."
_EXACT_HELP = "Compare the whole names of players and events, instead of some of their words."
_TAG_HELP = "The tag has this whole value. NAME= finds the games without the tag. Can be repeated."
_INVERT_HELP = "Take the games that the conditions would leave out."
_UNIQUE_HELP = "Combine the copies of a game into one record, with all their tags and annotations."
_SIMILAR_HELP = "Like --unique, but the tags may differ by a spelling, a missing value or the event's title."
_SORT_HELP = "Sort by these tags, such as Date,Round. -Date puts the latest game first."
_STRIP_HELP = "Leave out comments, variations or marks."
_SPLIT_HELP = (
    "Write one file for each value of a tag, each year or each player, into the folder that -o names."
)


def find(
    paths: options.Paths,
    *,
    player: Annotated[list[str] | None, _by_tags("NAME", _PLAYER_HELP)] = None,
    white: Annotated[str | None, _by_tags("NAME", "White's name contains these words.")] = None,
    black: Annotated[str | None, _by_tags("NAME", "Black's name contains these words.")] = None,
    event: Annotated[str | None, _by_tags("NAME", "The event's name contains these words.")] = None,
    exact: Annotated[bool, _by_tags(None, _EXACT_HELP, "--exact")] = False,
    tag: Annotated[list[str] | None, _by_tags("NAME=VALUE", _TAG_HELP)] = None,
    result: Annotated[str | None, _by_tags("R", _RESULT_HELP)] = None,
    on_board: Annotated[str | None, _by_tags("NAME", "The game is on this board, such as square.")] = None,
    since: Annotated[str | None, _by_tags("DATE", _SINCE_HELP)] = None,
    until: Annotated[str | None, _by_tags("DATE", _UNTIL_HELP)] = None,
    opening: Annotated[str | None, _by_moves("MOVES", _OPENING_HELP)] = None,
    symmetric: Annotated[bool, _by_moves(None, _SYMMETRIC_HELP, "--symmetric")] = False,
    position: Annotated[str | None, _by_moves("TEXT", _POSITION_HELP)] = None,
    min_plies: Annotated[int | None, _by_moves("N", "The game has at least N plies.")] = None,
    max_plies: Annotated[int | None, _by_moves("N", "The game has at most N plies.")] = None,
    valid: Annotated[bool, _by_moves(None, "The game has no error.", "--valid")] = False,
    invalid: Annotated[bool, _by_moves(None, "The game has an error.", "--invalid")] = False,
    invert: Annotated[bool, _arranging(None, _INVERT_HELP, "--invert")] = False,
    unique: Annotated[bool, _arranging(None, _UNIQUE_HELP, "--unique")] = False,
    similar: Annotated[bool, _arranging(None, _SIMILAR_HELP, "--similar")] = False,
    sort: Annotated[list[str] | None, _arranging("TAG,...", _SORT_HELP)] = None,
    limit: Annotated[int | None, _arranging("N", "Write only the first N games.")] = None,
    strip: Annotated[list[str] | None, _arranging("KIND,...", _STRIP_HELP)] = None,
    split: Annotated[str | None, _arranging("TAG|year|player", _SPLIT_HELP)] = None,
    out: options.Out = None,
    to: options.To = None,
    reading: options.Reading,
) -> int:
    """Search for games, combine their copies, and sort or split them.

    Writes the games that meet all the given conditions to stdout, or to the file that -o names. Without a
    condition, every game is written. A game with a syntax error is reported and left out.

    Example: abandekit find records/winter-cup --player "Club A" --result 1-0
    """
    if valid and invalid:
        raise AbandekitError("give either --valid or --invalid, but not both")
    if split is not None and is_stdout(out):
        raise AbandekitError("--split writes several files, so name their folder with -o")
    tags = _wanted_tags(tag or [])
    inputs = Inputs(paths, reading, out)
    wanted = None if invert else query.tag_filter(player or [], white, black, event, exact, tags)
    records = inputs.whole_records(wanted)
    if unique or similar or sort or split:
        records = map(_compacted, records)
    games = query.find(
        records,
        player=player or [],
        white=white,
        black=black,
        event=event,
        exact=exact,
        tags=tags,
        result=result,
        board=on_board,
        since=since,
        until=until,
        opening=opening,
        symmetric=symmetric,
        position=position,
        min_plies=min_plies,
        max_plies=max_plies,
        valid=valid if valid or invalid else None,
        invert=invert,
        unique=unique,
        similar=similar,
        sort=sort or [],
        limit=limit,
        strip=strip or [],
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

    if out and split is not None:
        files = split_games(counted_games(), split, out, to or "agn")
        remark(f"{counted(len(files), 'file')} in {out}")
    else:
        save_records(counted_games(), out, to, inputs.reader.output_is_input)
    if reading.board and not on_board:
        note("--board is only the board to assume for records without a Board tag; to search, use --on-board")
    if found == limit:
        remark(f"{counted(found, 'game')} found, which is the limit")
    else:
        remark(f"{found:,} of {counted(inputs.reader.games, 'game')} found")
    return inputs.status or (INVALID if inputs.unread else FINE)


def _wanted_tags(texts: list[str]) -> dict[str, list[str]]:
    """Parse the values of `--tag`. A tag that is named several times gets several values to choose from."""
    tags: dict[str, list[str]] = {}
    for text in texts:
        name, sign, value = text.partition("=")
        if not sign or not name.strip():
            raise AbandekitError(f"--tag takes NAME=VALUE, not {quoted(text)}")
        tags.setdefault(name.strip().lower(), []).append(value)
    return tags


def _compacted(record: Record) -> Record:
    """Make a record smaller, for when all the games are kept in memory.

    The record shares its tags' texts with the other records, and loses what only editing in place needs.
    """
    record.tags = {sys.intern(name): sys.intern(value) for name, value in record.tags.items()}
    record.origin = Origin(file=record.origin.file, index=record.origin.index)
    return record
