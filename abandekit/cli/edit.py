"""abandekit edit"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from abandekit.cli import options
from abandekit.cli.inputs import Inputs, no_such_game
from abandekit.cli.output import FINE, remark, say
from abandekit.cli.problems import problem_lines
from abandekit.formats.plan import Plan
from abandekit.records.record import Record, game_name
from abandekit.storing import corrections
from abandekit.support.errors import AbandekitError
from abandekit.support.notes import note
from abandekit.support.wording import counted, listed, quoted
from abandekit.tournament.renaming import names_as_written, save_renamed
from abandekit.validation.report import validate


def edit(
    paths: options.Paths,
    game: options.Game = None,
    all_: Annotated[
        bool, typer.Option("--all", help="Allow Result, Score, White or Black to change in every game.")
    ] = False,
    set_: Annotated[
        list[str] | None, typer.Option("--set", metavar="TAG=VALUE", help="Set a tag. Repeatable.")
    ] = None,
    unset: Annotated[list[str] | None, typer.Option(metavar="TAG", help="Remove a tag. Repeatable.")] = None,
    rename: Annotated[
        list[str] | None, typer.Option(metavar="OLD=NEW", help="Rename a player. Repeatable.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would change, and write nothing.")
    ] = False,
    *,
    reading: options.Reading,
) -> int:
    """Set and remove tags, and rename players, in place. Nothing else in the files changes.

    Example: abandekit edit records/winter-cup --rename "Club A=Club Z"
    """
    if not (set_ or unset or rename):
        raise AbandekitError("say what to change: --set TAG=VALUE, --unset TAG or --rename OLD=NEW")
    if all_ and game is not None:
        raise AbandekitError("give either --game N or --all")
    tags, names = _pairs("--set", "TAG=VALUE", set_), _pairs("--rename", "OLD=NEW", rename)
    inputs = Inputs(paths, reading)
    # Renaming a player in all games reaches the event's list too, if its file is among the input.
    records, plan = inputs.records_and_plan() if names and game is None else (list(inputs.records()), Plan())
    inputs.require_readable()
    plan = plan if inputs.reader.event_files else Plan()
    if game is not None and not 1 <= game <= len(records):
        raise no_such_game(game, len(records))
    chosen = list(_readable(records if game is None else [records[game - 1]]))
    if len(chosen) > 1 and not all_ and (own := corrections.tags_of_one_game([*tags, *(unset or [])])):
        raise AbandekitError(
            f"this would overwrite {listed(own)} in all {len(chosen):,} games, so nothing was changed;"
            " choose one game with --game N, or add --all if you mean every game"
        )
    written = names_as_written(names, chosen, plan)
    edits = [(old, corrections.edit(old, set=tags, unset=unset or [], rename=written)) for old in chosen]
    edits = [(old, new) for old, new in edits if old != new]
    save_renamed([new for _, new in edits], names, plan.file, dry_run)
    if listing := Path(plan.file).is_file() and any(map(plan.entrant, names)):
        say(f"{plan.file}: the list of players is updated too")
    for old, new in edits:
        say(f"{game_name(old)}: {'; '.join(_differences(old, new))}")
        known = {problem.message for problem in validate(old).problems}
        remark(
            problem_lines(
                new, [problem for problem in validate(new).problems if problem.message not in known]
            )
        )
    files = counted(len({old.origin.file for old, _ in edits}), "file")
    say(
        f"{counted(len(edits), 'game')} in {files} {'would change' if dry_run else 'changed'}"
        if edits or listing
        else "nothing to change"
    )
    return FINE


def _pairs(option: str, form: str, texts: list[str] | None) -> dict[str, str]:
    pairs = {}
    for text in texts or []:
        name, sign, value = text.partition("=")
        if not sign or not name.strip() or (option == "--rename" and not value.strip()):
            raise AbandekitError(f"{option} takes {form}, not {quoted(text)}")
        pairs[name.strip()] = value.strip()
    return pairs


def _readable(records: list[Record]) -> Iterator[Record]:
    for record in records:
        if record.reading_errors and not (record.tags or record.plies):
            note(f"{game_name(record)} is left as it is, as nothing of it could be read")
        else:
            yield record


def _differences(old: Record, new: Record) -> Iterator[str]:
    for name in old.tags | new.tags | old.closing:
        was, now = old.closing.get(name) or old.tags.get(name), new.closing.get(name) or new.tags.get(name)
        if was is None:
            yield f"{name} set to '{now}'"
        elif now is None:
            yield f"{name} '{was}' removed"
        elif was != now:
            yield f"{name} '{was}' is now '{now}'"
