"""Making an event's file, and changing it in place: its comments and layout stay."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

from abandekit.formats.documents.mapping import json_text
from abandekit.formats.documents.outline import Document
from abandekit.formats.folders import EVENT_FILE
from abandekit.formats.plan import (
    Plan,
    WrongEntry,
    event_file_in,
    key_of,
    parsed,
    read_plan,
)
from abandekit.formats.source import Source
from abandekit.records.origin import Options
from abandekit.storing.changes import MissingCharacter, Splice, TextFile
from abandekit.storing.document_editor import patches
from abandekit.support.errors import AbandekitError, WriteError
from abandekit.support.files import Replacement
from abandekit.support.names import plain_name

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
        elif _as_read(mapping.get(written)) != _as_read(value):
            mapping[written] = value


class Revision:
    """Changes to one event file, which need not exist yet."""

    def __init__(self, folder: Path) -> None:
        found = event_file_in(folder)
        self.path = Path(found.name) if found else folder / EVENT_FILE
        self.old_bytes = found.data if found else None
        self.source = found or Source(str(self.path), b"", Options())
        self.old, self.document = parsed(self.source)
        self.new: dict[str, Any] = deepcopy(dict(self.old or {}))
        # Whether `replacement` had to convert the file, as its encoding lacks a new character.
        self.becomes_utf8 = False
        self._plan: Plan | None = None
        self._index_players()

    @property
    def is_changed(self) -> bool:
        return self.new != (self.old or {})

    def plan(self) -> Plan:
        """What the file states with the changes so far. Raises AbandekitError for a wrong value."""
        if self._plan is None:
            try:
                plan = read_plan(
                    Source(
                        str(self.path),
                        json_text(self.new).encode(errors="replace"),
                        Options(encoding="utf-8"),
                    )
                )
            except WrongEntry as error:
                raise AbandekitError(error.cause) from None
            self._plan = plan if self.old_bytes is not None or self.new else Plan()
        return self._plan

    def set(self, **values: Any) -> None:
        _set(self.new, values)
        self._plan = None

    def _index_players(self) -> None:
        entries = self.new.get(_written(self.new, "players")) or []
        self._indexes = {_name_in(entry): index for index, entry in enumerate(entries) if entry}

    def _entries(self) -> list[Any]:
        """The list of players, for a change."""
        written, self._plan = _written(self.new, "players"), None
        if not self.new.get(written):
            self.new[written] = _Block()
        entries: list[Any] = self.new[written]
        return entries

    def lists(self, name: str) -> bool:
        """Whether a player is listed under this very name."""
        return name in self._indexes

    def add_player(self, player: Player) -> None:
        entry: dict[str, Any] = {}
        _set(entry, player)
        self._indexes[_name_in(entry)] = len(self._entries())
        self._entries().append(entry["name"] if entry.keys() == {"name"} else entry or {"name": "?"})

    def change_player(self, name: str, values: Player) -> None:
        """Set some keys of the player who is listed under this very name."""
        entries, index = self._entries(), self._indexes[name]
        entry = entries[index] if isinstance(entries[index], dict) else {"name": entries[index]}
        # An entry that is left with only its name is written as that name, unless it was typed otherwise.
        keeps_braces = entry is entries[index] and len(entry) == 1
        _set(entry, values)
        entries[index] = entry["name"] if entry.keys() == {"name"} and not keeps_braces else entry

    def change_players(self, values_by_name: Mapping[str, Player]) -> None:
        """As `change_player`, for several players at once. Only this may change their names."""
        for name, values in values_by_name.items():
            self.change_player(name, values)
        self._index_players()

    def remove_player(self, name: str) -> None:
        del self._entries()[self._indexes[name]]
        self._index_players()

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
        wanted, file = self.plan(), TextFile(self.source)
        if self.old_bytes is None and os.path.lexists(self.path):
            raise WriteError(f"{self.path} holds games; give it another name first")
        splices = self._splices(file.text, self.document)
        try:
            data = file.with_splices(splices)
        except MissingCharacter:
            data, self.becomes_utf8 = TextFile(file.in_utf8()).with_splices(splices), True
        with suppress(WrongEntry):
            if read_plan(replace(self.source, data=data)) == wanted:
                return Replacement(self.path, self.old_bytes, data)
        raise WriteError(f"{self.path} cannot be changed in place; edit it by hand")
