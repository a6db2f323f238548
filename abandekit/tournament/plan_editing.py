"""Creates event.yaml, or edits it in place so that the user's comments and layout are kept.

Only the text of the changed values is replaced. A round-trip library such as ruamel.yaml would write the whole
file again, and so change its indentation, spacing and line ends.
"""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

from abandekit.formats.documents.mapping import json_text
from abandekit.formats.folders import EVENT_FILE
from abandekit.formats.plan import Plan, WrongEntry, event_file_in, parse_event_yaml, read_plan, standard_key
from abandekit.formats.source import Source
from abandekit.records.origin import ReadOptions
from abandekit.storing.changes import MissingCharacter, Splice, TextFile
from abandekit.storing.document_editor import patch_document
from abandekit.support.errors import WriteError
from abandekit.support.files import Replacement
from abandekit.support.names import normalise_name

# Keys and values of one player in event.yaml, such as {"name": "Player A", "rating": 1620}.
PlayerEntry = Mapping[str, Any]
# Text that every version of YAML reads as a string without quotes, even inside brackets.
_BARE = re.compile(r"(?!(?:null|true|false|yes|no|on|off|y|n)\Z)[^\W\d_][\w .'()/&-]*(?<! )", re.IGNORECASE)


class _BlockList(list[Any]):
    """A list that is written with one line for each item, instead of in brackets."""


def _to_yaml(value: Any) -> str:
    if isinstance(value, _BlockList):
        return "".join(f"\n  - {_to_yaml(item)}" for item in value)
    if isinstance(value, list):
        return f"[{', '.join(map(_to_yaml, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_to_yaml(item)}' for key, item in value.items())}}}"
    return value if isinstance(value, str) and _BARE.fullmatch(value) else json_text(value)


def _player_name(entry: Any) -> str:
    """Return the name in a player's entry, which is either just the name or a mapping."""
    return normalise_name(
        str(entry.get(_written_key(entry, "name"), "") if isinstance(entry, dict) else entry)
    )


def _as_text(value: Any) -> Any:
    """Return a value as the YAML reader would return it, with numbers as strings."""
    return [*map(str, value)] if isinstance(value, list) else str(value)


def _written_key(mapping: dict[str, Any], key: str) -> str:
    """Return a key as the file spells it, such as `Rounds` for `rounds`. A new key keeps the standard spelling."""
    return next((written for written in mapping if standard_key(written) == key), key)


def _update(mapping: dict[str, Any], values: Mapping[str, Any]) -> None:
    """Copy the values that differ into the mapping. An empty value removes its key."""
    for key, value in values.items():
        written = _written_key(mapping, key)
        if value in (None, "", []):
            mapping.pop(written, None)
        elif _as_text(mapping.get(written)) != _as_text(value):
            mapping[written] = value


class PlanEditor:
    """Collects edits to a folder's event.yaml, which does not have to exist yet.

    `old` is the file's content as parsed YAML, and `new` is a copy to which the edits are applied. `replacement`
    turns the differences into the new text of the file. The methods take a player's name exactly as it is listed.
    """

    def __init__(self, folder: Path) -> None:
        found = event_file_in(folder)
        self.path = Path(found.name) if found else folder / EVENT_FILE
        self.old_bytes = found.data if found else None
        self.source = found or Source(str(self.path), b"", ReadOptions())
        self.old, self.document = parse_event_yaml(self.source)
        self.new: dict[str, Any] = deepcopy(dict(self.old or {}))
        # `replacement` sets this if the file's encoding cannot represent a new character.
        self.becomes_utf8 = False
        self._plan: Plan | None = None
        self._index_players()

    @property
    def is_changed(self) -> bool:
        return self.new != (self.old or {})

    def plan(self) -> Plan:
        """Return the plan with the edits that have been made so far. Raise AbandekitError if a value is wrong."""
        if self._plan is None:
            # JSON is valid YAML, so the reader of event.yaml can check the new values.
            data = json_text(self.new).encode(errors="replace")
            try:
                plan = read_plan(Source(str(self.path), data, ReadOptions(encoding="utf-8")))
            except WrongEntry as error:
                raise error.cause from None
            self._plan = plan if self.old_bytes is not None or self.new else Plan()
        return self._plan

    def set(self, key: str, value: Any) -> None:
        """Set a top-level key, such as `rounds`. An empty value removes the key."""
        _update(self.new, {key: value})
        self._plan = None

    def _index_players(self) -> None:
        entries = self.new.get(_written_key(self.new, "players")) or []
        self._indexes = {_player_name(entry): index for index, entry in enumerate(entries) if entry}

    def _entries_to_edit(self) -> list[Any]:
        """Return the list of players, which is created if necessary, and discard the cached plan."""
        written, self._plan = _written_key(self.new, "players"), None
        entries: list[Any] = self.new.get(written) or _BlockList()
        self.new[written] = entries
        return entries

    def lists(self, name: str) -> bool:
        """Return whether a player is listed under exactly this name."""
        return name in self._indexes

    def add_player(self, player: PlayerEntry) -> None:
        entry: dict[str, Any] = {}
        _update(entry, player)
        entries = self._entries_to_edit()
        self._indexes[_player_name(entry)] = len(entries)
        # The reader would skip an empty entry. With the name `?`, it reports that the player has no name.
        entries.append(entry["name"] if entry.keys() == {"name"} else entry or {"name": "?"})

    def change_player(self, name: str, values: PlayerEntry) -> None:
        """Set keys of a player's entry. An empty value removes its key. To change a name, use `rename_players`."""
        entries, index = self._entries_to_edit(), self._indexes[name]
        entry = entries[index] if isinstance(entries[index], dict) else {"name": entries[index]}
        # An entry that has only a name is written as `- A`, unless the user wrote it as `- {name: A}`.
        keeps_braces = entry is entries[index] and len(entry) == 1
        _update(entry, values)
        entries[index] = entry["name"] if entry.keys() == {"name"} and not keeps_braces else entry

    def rename_players(self, values_by_name: Mapping[str, PlayerEntry]) -> None:
        """Change several players' entries, including their names. This is one step, so two players can swap names."""
        for name, values in values_by_name.items():
            self.change_player(name, values)
        self._index_players()

    def remove_player(self, name: str) -> None:
        del self._entries_to_edit()[self._indexes[name]]
        self._index_players()

    def _splices(self, text: str) -> list[Splice]:
        """Return the edits that turn the file's text into a text for `new`."""
        if self.old and self.old.keys() & self.new.keys():
            splices = patch_document(self.document, self.old, self.new, _to_yaml, _player_name)
        else:
            # No old key remains, so all the keys are written from scratch.
            lines = "".join(f"{key}: {_to_yaml(value)}\n" for key, value in self.new.items())
            if self.old is not None:
                splices = [Splice(self.document.root.start, self.document.root.end, lines.rstrip("\n"))]
            else:
                splices = [Splice(len(text), len(text), ("\n" if text[-1:].strip() else "") + lines)]
        return [splice._replace(text=splice.text.replace(" \n", "\n")) for splice in splices]

    def replacement(self) -> Replacement:
        """Return the file's old and new content.

        Raise AbandekitError if a value is wrong, and WriteError if the new text does not read back as the edited plan.
        """
        wanted, file = self.plan(), TextFile(self.source)
        if self.old_bytes is None and os.path.lexists(self.path):
            raise WriteError(f"{self.path} contains games instead of settings; rename that file first")
        splices = self._splices(file.text)
        try:
            data = file.with_splices(splices)
        except MissingCharacter:
            data, self.becomes_utf8 = TextFile(file.in_utf8()).with_splices(splices), True
        with suppress(WrongEntry):
            if read_plan(replace(self.source, data=data)) == wanted:
                return Replacement(self.path, self.old_bytes, data)
        raise WriteError(f"{self.path} cannot be changed in place; edit it by hand")
