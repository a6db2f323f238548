"""The command `abandekit edit`."""

from collections.abc import Iterator
from typing import Annotated

from abandekit.archive.spellings import read_renames
from abandekit.cli import options
from abandekit.cli.inputs import Inputs
from abandekit.cli.options import option
from abandekit.cli.output import FINE, remark, say
from abandekit.cli.problems import problem_lines
from abandekit.records.record import Record, game_name
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import counted, quoted
from abandekit.tournament.renaming import edit_games
from abandekit.validation.report import validate

_ALL_HELP = "Confirm that you want to set or remove Result, Score, White or Black in every game."
_RENAME_HELP = "Rename a player, also in the event.yaml of a folder that you name. Can be repeated."
_RENAMES_HELP = "Rename players by a CSV file with rows of old,new, such as stats --names writes."
_DATES_HELP = "Write every Date in the form 2026.12.25."


def edit(
    paths: Annotated[list[str], options.argument("PATH...", "The files or folders of games to change.")],
    *,
    set_: Annotated[list[str] | None, option("TAG=VALUE", "Set a tag. Can be repeated.", "--set")] = None,
    unset: Annotated[list[str] | None, option("TAG", "Remove a tag. Can be repeated.")] = None,
    rename: Annotated[list[str] | None, option("OLD=NEW", _RENAME_HELP)] = None,
    renames: Annotated[str | None, option("FILE", _RENAMES_HELP)] = None,
    standard_dates: Annotated[bool, option(None, _DATES_HELP, "--standard-dates")] = False,
    game: options.Game = None,
    all_: Annotated[bool, option(None, _ALL_HELP, "--all")] = False,
    dry_run: Annotated[bool, option(None, "Show what would change, but write nothing.", "--dry-run")] = False,
    reading: options.Reading,
) -> int:
    """Set or remove tags, or rename players, in the original files.

    Tags are the facts about a game, such as Round, Date or White. Every game of the input is edited, unless you
    choose one with --game. The files keep their layout and comments, and each change is printed.

    Example: abandekit edit records/winter-cup --rename "Club A=Club Z"
    """
    if not (set_ or unset or rename or renames or standard_dates):
        raise AbandekitError(
            "say what to change: --set TAG=VALUE, --unset TAG, --rename OLD=NEW, --renames FILE or --standard-dates"
        )
    if rename and renames:
        raise AbandekitError("give either --rename or --renames, but not both")
    if all_ and game is not None:
        raise AbandekitError("give either --game N or --all, but not both")
    tags, names = _assignments("--set", "TAG=VALUE", set_), _assignments("--rename", "OLD=NEW", rename)
    if renames:
        names = read_renames(renames, encoding=reading.encoding)
    # The file of renames may be in the folder of the games, and must not be read as a game.
    inputs = Inputs(paths, reading, renames)
    # A player can be renamed in an event that has no games yet, so for a renaming the input is read as an event.
    records = inputs.records_and_plan()[0] if names and game is None else list(inputs.records())
    inputs.require_readable()
    event_files = inputs.reader.event_files
    changes, event_file = edit_games(
        records,
        event_files,
        game=game,
        all=all_,
        set=tags,
        unset=unset or [],
        rename=names,
        skip_unknown_names=bool(renames),
        standard_dates=standard_dates,
        dry_run=dry_run,
    )
    if event_file:
        say(f"{event_file}: the list of players is updated too")
    for old, new in changes:
        say(f"{game_name(old)}: {'; '.join(_differences(old, new))}")
        known = {problem.message for problem in validate(old).problems}
        new_problems = [problem for problem in validate(new).problems if problem.message not in known]
        remark(problem_lines(new, new_problems))
    files = counted(len({old.origin.file for old, _ in changes}), "file")
    summary = f"{counted(len(changes), 'game')} in {files} {'would change' if dry_run else 'changed'}"
    say(summary if changes or event_file else "nothing to change")
    return FINE


def _assignments(flag: str, form: str, texts: list[str] | None) -> dict[str, str]:
    """Parse the values of the option `flag`, such as `Round=3`. An error shows `form` as the expected form."""
    assignments = {}
    for text in texts or []:
        name, sign, value = text.partition("=")
        if not sign or not name.strip() or (flag == "--rename" and not value.strip()):
            raise AbandekitError(f"{flag} takes {form}, not {quoted(text)}")
        assignments[name.strip()] = value.strip()
    return assignments


def _differences(old: Record, new: Record) -> Iterator[str]:
    """Yield a description of each tag that has changed. A result that is written after the moves counts as a tag."""
    for name in old.tags | new.tags | old.closing:
        was, now = old.closing.get(name) or old.tags.get(name), new.closing.get(name) or new.tags.get(name)
        if was is None:
            yield f"{name} set to '{now}'"
        elif now is None:
            yield f"{name} '{was}' removed"
        elif was != now:
            yield f"{name} '{was}' is now '{now}'"
