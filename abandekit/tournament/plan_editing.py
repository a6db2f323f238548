"""Making an event's file, and changing it in place: its comments and layout stay."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

from abandekit.formats.catalog import detect
from abandekit.formats.documents.mapping import json_text
from abandekit.formats.documents.outline import Document
from abandekit.formats.folders import EVENT_FILE
from abandekit.formats.plan import (
    Plan,
    WrongEntry,
    event_file_in,
    key_of,
    parse_system,
    parse_tiebreaks,
    parsed,
    read_plan,
)
from abandekit.formats.player_list import read_player_list
from abandekit.formats.source import Source, load
from abandekit.records.origin import Options
from abandekit.storing.changes import MissingCharacter, Splice, TextFile
from abandekit.storing.document_editor import patches
from abandekit.support.errors import AbandekitError, ReadError, WriteError, public
from abandekit.support.files import Replacement, locked, make_folder, replace_all
from abandekit.support.names import look_alikes, plain_name
from abandekit.support.wording import Message
from abandekit.tournament.event import Event, gather, read_folder

Player = Mapping[str, Any]
# Text that needs no quotes, even between brackets, and that no version of YAML takes for anything else.
_BARE = re.compile(r"(?!(?:null|true|false|yes|no|on|off|y|n)\Z)[^\W\d_][\w .'()/&-]*(?<! )", re.IGNORECASE)


class _Block(list[Any]):
    """A list that is written with a line for each member."""


def _yaml(value: Any) -> str:
    if isinstance(value, _Block):
        return "".join(f"\n  - {_yaml(member)}" for member in value)
    if isinstance(value, list):
        return f"[{', '.join(map(_yaml, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_yaml(member)}' for key, member in value.items())}}}"
    return value if isinstance(value, str) and _BARE.fullmatch(value) else json_text(value)


def _name_in(entry: Any) -> str:
    return plain_name(str(entry.get(_written(entry, "name"), "") if isinstance(entry, dict) else entry))


def _as_read(value: Any) -> Any:
    return [*map(str, value)] if isinstance(value, list) else str(value)


def _written(mapping: dict[str, Any], key: str) -> str:
    """A key as the file spells it."""
    return next((written for written in mapping if key_of(written) == key), key)


def _set(mapping: dict[str, Any], values: Mapping[str, Any]) -> None:
    """An empty value removes its key."""
    for key, value in values.items():
        written = _written(mapping, key)
        if value in (None, "", []):
            mapping.pop(written, None)
        elif mapping.get(written) != _as_read(value):
            mapping[written] = value


class Revision:
    """Changes to one event file, which need not exist yet."""

    def __init__(self, folder: Path) -> None:
        found = event_file_in(folder)
        self.path = Path(found.name) if found else folder / EVENT_FILE
        if not found and os.path.lexists(self.path):
            raise WriteError(Message("{file} holds games; give it another name first", file=str(self.path)))
        self.old_bytes = found.data if found else None
        self.source = found or Source(str(self.path), b"", Options())
        self.old, self.document = parsed(self.source)
        if not isinstance(self.old or {}, dict):
            self._refuse_old_faults()
        self.new: dict[str, Any] = deepcopy(dict(self.old or {}))

    def _refuse_old_faults(self) -> None:
        """Raise for a wrong entry that the file has already, which is then named with its line."""
        read_plan(self.source)

    def set(self, **values: Any) -> None:
        _set(self.new, values)

    def _entries(self) -> list[Any]:
        written = _written(self.new, "players")
        if not self.new.get(written):
            self.new[written] = _Block()
        if not isinstance(self.new[written], list):
            self._refuse_old_faults()
        entries: list[Any] = self.new[written]
        return entries

    def _index(self, name: str) -> int:
        return [*map(_name_in, self._entries())].index(name)

    def add_player(self, player: Player) -> None:
        entry: dict[str, Any] = {}
        _set(entry, player)
        self._entries().append(entry["name"] if entry.keys() == {"name"} else entry)

    def change_player(self, name: str, values: Player) -> None:
        """Set some keys of the player who is listed under this very name."""
        entries, index = self._entries(), self._index(name)
        was_bare = not isinstance(entries[index], dict)
        entry = {"name": entries[index]} if was_bare else entries[index]
        _set(entry, values)
        entries[index] = entry["name"] if was_bare and entry.keys() == {"name"} else entry

    def remove_player(self, name: str) -> None:
        del self._entries()[self._index(name)]

    def _splices(self, text: str, document: Document) -> list[Splice]:
        if self.old and self.old.keys() & self.new.keys():
            splices = patches(document, self.old, self.new, _yaml, _name_in)
        else:
            lines = "".join(f"{key}: {_yaml(value)}\n" for key, value in self.new.items())
            if self.old is not None:
                splices = [Splice(document.root.start, document.root.end, lines.rstrip("\n"))]
            else:
                splices = [Splice(len(text), len(text), ("\n" if text[-1:].strip() else "") + lines)]
        return [splice._replace(text=splice.text.replace(" \n", "\n")) for splice in splices]

    def replacement(self) -> Replacement:
        """The file before and after. Raises AbandekitError if it would then have a wrong entry."""
        file = TextFile(self.source)
        splices = self._splices(file.text, self.document)
        try:
            data = file.with_splices(splices)
        except MissingCharacter:
            data = TextFile(file.in_utf8()).with_splices(splices)
        try:
            result = read_plan(replace(self.source, data=data))
        except WrongEntry as error:
            self._refuse_old_faults()
            raise AbandekitError(error.cause) from None
        if result != read_plan(replace(self.source, data=json_text(self.new).encode())):
            raise WriteError(
                Message("{file} cannot be changed in place; edit it by hand", file=str(self.path))
            )
        return Replacement(self.path, self.old_bytes, data)

    def save(self) -> None:
        replacement = self.replacement()
        make_folder(self.path.parent)
        if replacement.new != replacement.old:
            with locked([self.path]):
                replace_all([replacement])


def enter_players(revision: Revision, players: list[Player], so_far: Event) -> list[str]:
    """Add those who are new, and update the others. Returns notes. Who comes after a round is a late entry."""
    plan, late, seen = so_far.plan, [], set()
    seated = {name.casefold() for game in so_far.games + so_far.coming for name in game.players.values()}
    for player in players:
        name = plan.listed_name(str(player.get("name") or ""))
        if name.casefold() in seen:
            raise AbandekitError(
                Message("the list has {name:quoted} twice; make the names differ", name=name)
            )
        seen.add(name.casefold())
        if plan.entrant(name):
            revision.change_player(name, {key: value for key, value in player.items() if key != "name"})
        elif so_far.last_round and name.casefold() not in seated and "from" not in player:
            revision.add_player({**player, "from": so_far.last_round + 1})
            late.append(name)
        else:
            revision.add_player(player)
    code = "entered late, from round {round}: {names:some}"
    notes: list[str] = [Message(code, round=so_far.last_round + 1, names=late)] if late else []
    names = {plan.listed_name(str(player["name"])) for player in players if player.get("name")}
    listed = {entrant.name for entrant in plan.players}
    for pair in look_alikes(names | listed):
        if len(listed.intersection(pair)) == 1 and not names.issuperset(pair):
            code = (
                "{name:quoted} and {other:quoted} are now two players; if they are one, remove the new entry"
            )
            notes.append(Message(code, name=pair[0], other=pair[1]))
    return notes


def players_in(source: Source, note: Callable[[str], None]) -> list[Player]:
    """The players of an entry list. Raises ReadError."""
    try:
        players, notes = read_player_list(source)
    except ReadError as error:
        raise ReadError(Message("{file}: {error}", file=source.name, error=error)) from None
    if detect(source).is_text and (encoding := source.encoding_note()):
        note(encoding.text)
    for remark in notes:
        note(Message("{file}: {remark}", file=source.name, remark=remark))
    return list(players)


def _listed_at(path: str, note: Callable[[str], None]) -> list[Player]:
    if Path(path).is_dir():
        return [{"name": name} for name in gather(read_folder(path)[0], Plan()).everyone]
    try:
        source = load(path, Options())
    except ReadError as error:
        raise ReadError(Message("{file}: {error}", file=path, error=error)) from None
    return players_in(source, note)


@public
def event(
    folder: str | os.PathLike[str],
    *,
    players: str | os.PathLike[str] | Iterable[str | Mapping[str, Any]] | None = None,
    title: str | None = None,
    system: str | None = None,
    rounds: int | None = None,
    tiebreaks: Iterable[str] | str | None = None,
    language: str | None = None,
    board: str | None = None,
    game: str | None = None,
) -> list[str]:
    """Write a folder's event.yaml, or change what is given in it. Returns notes for the director.

    Args:
        players: An entry list's file; a folder, for those who play in its games; or names, and mappings with a
            player's keys. New players are added, the others updated, and none is removed.

    Raises:
        AbandekitError: With nothing written, for a value or an entry list that cannot be used.
    """
    revision, notes = Revision(Path(folder)), list[str]()
    order = None if tiebreaks is None else list(parse_tiebreaks(tiebreaks))
    given = {"title": title, "system": system and parse_system(system), "rounds": rounds, "tiebreaks": order}
    given |= {"language": language, "game": game, "board": board}
    revision.set(**{key: value for key, value in given.items() if value is not None})
    if players is not None:
        so_far = gather(*read_folder(folder)) if Path(folder).is_dir() else gather([], Plan())
        if isinstance(players, str | os.PathLike):
            entered = _listed_at(os.fspath(players), notes.append)
            names = {so_far.plan.listed_name(player["name"]) for player in entered}
            kept = [own.name for own in so_far.plan.players if own.name not in names]
            # A list of the newcomers alone is not meant to leave anyone out.
            if 0 < len(kept) < len(so_far.plan.players):
                code = "not on this list, but still in the event: {names:some}; in {file}, until: withdraws a player"
                notes.append(Message(code, names=kept, file=EVENT_FILE))
        else:
            entered = [{"name": player} if isinstance(player, str) else player for player in players]
        notes += enter_players(revision, entered, so_far)
    revision.save()
    return notes


def renaming(plan: Plan, names: Mapping[str, str]) -> list[Replacement]:
    """How the event's file follows a renaming, if it does. A name that joins another on the list leaves it."""
    if not Path(plan.file).is_file():
        return []
    revision = Revision(Path(plan.file).parent)
    for old, new in names.items():
        entrant = plan.entrant(old)
        if entrant and entrant.name == plain_name(old) and plan.entrant(new) in (None, entrant):
            revision.change_player(entrant.name, {"name": plain_name(new)})
    return [revision.replacement()] if revision.new != (revision.old or {}) else []
