"""Editing games in JSON and YAML: first the game's value is changed as little as can be, then its text."""

from collections import Counter
from itertools import groupby
from typing import Any

from abandekit.formats.agn.editor import edit_text
from abandekit.formats.changes import CannotEdit, Change, Manner, TextFile, paired
from abandekit.formats.documents.mapping import MappingPlace
from abandekit.formats.documents.patches import SplicedText, patches
from abandekit.formats.documents.values import line_value
from abandekit.formats.source import Source
from abandekit.record import Ply, Record
from abandekit.tags import standard_name


def edit(source: Source, changes: list[Change], manner: Manner) -> bytes:
    file = TextFile(source)
    splices = []
    for change in changes:
        place = change.old.origin.place
        if not isinstance(place, MappingPlace) or not place.document:
            raise CannotEdit("another program's records have no room for notes and tags")
        passage = place.document.passage
        offset = file.offset(passage.line, passage.column)
        own = patches(place.document, place.value, _revised(place, change, manner))
        splices += [splice.moved(offset) for splice in own]
    return file.edited(splices)


def _revised(place: MappingPlace, change: Change, manner: Manner) -> dict[str, Any]:
    old, new = change
    game = dict(place.value)
    # The keys as the file spells them.
    keys = {name: name for name in ("tags", "comment", "moves", "closing")} | {
        key.strip().lower(): key for key in game
    }
    tags_to_add = change.tags_set()
    comment_is_typed = place.typed is not None and not game.get(keys["comment"])
    if old.comment != new.comment and not comment_is_typed:
        game[keys["comment"]] = new.comment
    if place.typed:
        comment = new.comment if comment_is_typed or old.comment == new.comment else ""
        closing = old.closing if keys["closing"] in game else new.closing
        typed_change = Change(old, Record(new.tags, new.plies, comment, closing))
        splices, tags_to_add = edit_text(place.typed, typed_change, manner)
        game[keys["moves"]] = SplicedText(game[keys["moves"]], splices)
    elif old.plies != new.plies:
        game[keys["moves"]] = _revised_moves(place, game.get(keys["moves"]) or [], old.plies, new.plies)
    if old.closing != new.closing and (keys["closing"] in game or not place.typed):
        game[keys["closing"]] = new.closing
    tags = _revised_tags(game.get(keys["tags"]) or {}, change.tags(), tags_to_add)
    if tags or game.get(keys["tags"]):
        game[keys["tags"]] = tags
    return game


def _revised_tags(
    written: dict[str, Any], changed: dict[str, str | None], to_add: dict[str, str]
) -> dict[str, Any]:
    tags = {}
    for key, value in written.items():
        if standard_name(key) not in changed:
            tags[key] = value
        elif changed[standard_name(key)] is not None:
            tags[key] = changed[standard_name(key)]
    names = set(map(standard_name, written))
    return tags | {name: value for name, value in to_add.items() if name not in names}


def _revised_moves(
    place: MappingPlace, entries: list[Any], old: tuple[Ply, ...], new: tuple[Ply, ...]
) -> list[Any]:
    """An entry, which may hold a whole row of moves, stays as it is written unless one of them changes."""

    def entry_of(pair: tuple[int | None, int | None]) -> int | None:
        return None if pair[0] is None else int(place.keys[pair[0],][1])

    revised = []
    sizes = Counter(entry_of((index, None)) for index in range(len(old)))
    for entry, group in groupby(paired([ply.move for ply in old], [ply.move for ply in new]), entry_of):
        pairs = list(group)
        was = tuple(old[index] for index, _ in pairs if index is not None)
        now = tuple(new[index] for _, index in pairs if index is not None)
        revised += (
            [entries[entry]]
            if entry is not None and was == now and len(was) == sizes[entry]
            else line_value(now)
        )
    return revised
