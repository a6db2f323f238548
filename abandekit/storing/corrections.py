"""Corrects the tags of a record, and refuses a correction that would leave the record with a wrong tag."""

from collections.abc import Iterable, Mapping

from abandekit.notation.grammar import heading_name
from abandekit.records.problem import Problem
from abandekit.records.record import Record, game_name
from abandekit.support.errors import AbandekitError
from abandekit.support.names import normalise_name
from abandekit.support.wording import quoted
from abandekit.validation.claims import starting_position
from abandekit.validation.report import check_tags


def _tag_name(record: Record, name: str) -> str:
    """Return the name of the tag that the user means.

    `runde` means the standard tag `Round`, and `hall` means `Hall` if the record already has a tag of that name.
    """
    name = name.strip()
    if not name or heading_name(name) == "Moves":
        raise AbandekitError(f"{quoted(name)} cannot be the name of a tag")
    existing = (written for written in record.tags if written.lower() == name.lower())
    return name if name in record.tags else heading_name(name) or next(existing, name)


def game_specific_tags(names: Iterable[str]) -> list[str]:
    """Return the named tags that differ from game to game. Setting such a tag in many games would destroy data."""
    standard = (_tag_name(Record(), name) for name in names)
    return [name for name in standard if name in ("Result", "Score", "White", "Black")]


def _is_played_result(value: object) -> bool:
    """Return whether a value for the tag Result is a win or a draw over the board: true for `1-0`, false for `+/-`."""
    tags = Record().with_tags(Result=value).tags
    return tags.get("Result") in ("1-0", "0-1", "1/2-1/2") and tags.get("Termination") != "forfeit"


def _bad_tag_messages(record: Record) -> list[str]:
    start = starting_position(record)
    problems = [*check_tags(record), *([start] if isinstance(start, Problem) else [])]
    return [problem.message for problem in problems if problem.code == "bad-tag"]


def edit(
    record: Record,
    *,
    set: Mapping[str, object] | None = None,
    unset: Iterable[str] = (),
    rename: Mapping[str, str] | None = None,
) -> Record:
    """Return a copy of a record with corrected tags, as the command `abandekit edit` would correct them.

    No file is changed until you pass the copy to `save`:

        save(edit(record, set={"Round": 3}, rename={"Club Gruen": "Club Grün"}))

    Args:
        set: Tags and their new values. If the game was a forfeit, setting an ordinary Result such as `0-1` also
            removes the tag Termination, unless you set Termination too.
        unset: The names of tags to remove.
        rename: Players' old names, each mapped to the new name. If the record was read together with an
            event.yaml, `save` also renames the players in that file.

    Raises:
        AbandekitError: If the correction would give the record a new `bad-tag` problem, if a new name is empty,
            or if both players would have the same name.
    """
    new_names = {normalise_name(old): new for old, new in (rename or {}).items()}
    players = {side: normalise_name(record.tags[side]) for side in ("White", "Black") if side in record.tags}
    to_rename = {side: name for side, name in players.items() if name in new_names}
    tags: dict[str, object] = {side: new_names[name] for side, name in to_rename.items()}
    tags |= {_tag_name(record, name): None for name in ([unset] if isinstance(unset, str) else unset)}
    tags |= {_tag_name(record, name): value for name, value in (set or {}).items()}
    if record.tags.get("Termination") == "forfeit" and _is_played_result(tags.get("Result")):
        tags.setdefault("Termination", None)
    edited = record.with_tags(tags)

    names = {side: normalise_name(edited.tags.get(side, "")) for side in ("White", "Black")}
    if not all(names[side] for side in to_rename):
        raise AbandekitError(f"{game_name(record)}: a player's new name cannot be empty")
    if to_rename and names["White"] == names["Black"]:
        raise AbandekitError(f"{game_name(record)}: these two are opponents, and cannot be one player")
    earlier_problems = _bad_tag_messages(record)
    for message in _bad_tag_messages(edited):
        if message not in earlier_problems:
            raise AbandekitError(f"{game_name(record)}: {message}")

    renamed = [(name, normalise_name(new_names[name])) for name in to_rename.values()]
    edited.origin = record.origin._replace(renamed=(*record.origin.renamed, *renamed))
    return edited
