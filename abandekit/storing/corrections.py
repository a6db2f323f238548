"""Correcting a record's tags, with the checks that a director needs before a file is changed."""

from collections.abc import Iterable, Mapping

from abandekit.notation.grammar import heading_name
from abandekit.records.problem import Problem
from abandekit.records.record import Record, game_name
from abandekit.support.errors import AbandekitError
from abandekit.support.names import plain_name
from abandekit.support.wording import quoted
from abandekit.validation.claims import starting_position
from abandekit.validation.report import check_tags


def _tag_name(record: Record, name: str) -> str:
    """The standard tag that a name means, or else the record's own spelling of it."""
    name = name.strip()
    if not name or heading_name(name) == "Moves":
        raise AbandekitError(f"{quoted(name)} cannot be the name of a tag")
    own = (written for written in record.tags if written.lower() == name.lower())
    return name if name in record.tags else heading_name(name) or next(own, name)


def tags_of_one_game(names: Iterable[str]) -> list[str]:
    """Those of the named tags whose value belongs to one game, so that setting it in many games destroys data."""
    standard = (_tag_name(Record(), name) for name in names)
    return [name for name in standard if name in ("Result", "Score", "White", "Black")]


def _is_played_result(value: object) -> bool:
    """Whether a value for Result gives a winner or a draw, and says nothing of a forfeit, as `+/-` does."""
    said = Record().with_tags(Result=value).tags
    return said.get("Result") in ("1-0", "0-1", "1/2-1/2") and said.get("Termination") != "forfeit"


def _bad_tags(record: Record) -> list[str]:
    start = starting_position(record)
    problems = [*check_tags(record), *([start] if isinstance(start, Problem) else [])]
    return [problem.message for problem in problems if problem.code == "bad-tag"]


def _check_renaming(record: Record, edited: Record, sides: list[str]) -> None:
    names = {side: plain_name(edited.tags.get(side, "")) for side in ("White", "Black")}
    if not all(names[side] for side in sides):
        raise AbandekitError(f"{game_name(record)}: a player's new name cannot be empty")
    if sides and names["White"] == names["Black"]:
        raise AbandekitError(f"{game_name(record)}: these two met, so they cannot be one player")


def edit(
    record: Record,
    *,
    set: Mapping[str, object] | None = None,
    unset: Iterable[str] = (),
    rename: Mapping[str, str] | None = None,
) -> Record:
    """The record with its tags corrected, as `abandekit edit` does it. `save` puts it into its file.

    Args:
        set: Tags and their new values. A played Result such as `0-1` removes the Termination `forfeit`,
            unless `set` has a Termination too.
        unset: Tags to remove.
        rename: Players' old names and their new ones. If the record was read together with an event.yaml,
            `save` renames them on its list too.

    Raises:
        AbandekitError: If the record would get a `bad-tag` problem that it does not have, or if
            renaming would leave it without two players.
    """
    new_names = {plain_name(old): new for old, new in (rename or {}).items()}
    players = {side: plain_name(record.tags[side]) for side in ("White", "Black") if side in record.tags}
    tags: dict[str, object] = {side: new_names[name] for side, name in players.items() if name in new_names}
    tags |= {_tag_name(record, name): None for name in ([unset] if isinstance(unset, str) else unset)}
    tags |= {_tag_name(record, name): value for name, value in (set or {}).items()}
    if record.tags.get("Termination") == "forfeit" and _is_played_result(tags.get("Result")):
        tags.setdefault("Termination", None)
    edited = record.with_tags(tags)
    _check_renaming(record, edited, [side for side, name in players.items() if name in new_names])
    renamed = [(name, plain_name(new_names[name])) for name in players.values() if name in new_names]
    edited.origin = record.origin._replace(renamed=(*record.origin.renamed, *renamed))
    known = _bad_tags(record)
    for message in _bad_tags(edited):
        if message not in known:
            raise AbandekitError(f"{game_name(record)}: {message}")
    return edited
