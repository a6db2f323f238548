"""Editing games in JSON and YAML: first the game's value is changed as little as can be, then its text."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import Any

from abandekit.formats.agn.editor import edit_text, foreign_spans
from abandekit.formats.changes import Change, ForeignRecord, Matter, TextFile, broken_game, paired
from abandekit.formats.documents.mapping import MappingPlace
from abandekit.formats.documents.outline import Document
from abandekit.formats.documents.patches import SplicedText, patches
from abandekit.formats.documents.values import line_value
from abandekit.record import Ply, Record
from abandekit.tags import standard_name


class DocumentEditor(TextFile):
    def _find(self, record: Record) -> tuple[MappingPlace, Document, int]:
        """A game's value and its text, and where that begins in the file's."""
        for fault in record.reading_errors:
            if fault.move is None:
                # Its value does not hold all that its text says.
                raise broken_game(record, fault)
        place = record.origin.place
        if not isinstance(place, MappingPlace) or not place.document:
            raise ForeignRecord("Abstract Play's records have no room for notes and tags")
        return place, place.document, self.offset(place.document.passage.line, place.document.passage.column)

    def others(self, games: list[Record]) -> Iterator[Matter]:
        spans = []
        for place, document, offset in map(self._find, games):
            foreign = sorted([*document.comments, *_words_in_moves(place, document)])
            edges = [(0, 0), *foreign, (len(document.passage.text), 0)]
            spans += [(offset + start, offset + end) for (_, start), (end, _) in pairwise(edges)]
        return self.outside(spans)

    def edited(self, changes: list[Change], note: Callable[[str], None]) -> bytes:
        splices = []
        for change in changes:
            if change.old != change.new:
                place, document, offset = self._find(change.old)
                splices += [
                    splice.moved(offset) for splice in patches(document, place.value, _revised(place, change))
                ]
        return self.with_splices(splices)


def _keys(game: dict[str, Any]) -> dict[str, str]:
    """A game's fields, as its file spells them."""
    return {name: name for name in ("tags", "comment", "moves", "closing")} | {
        key.strip().lower(): key for key in game
    }


def _words_in_moves(place: MappingPlace, document: Document) -> Iterator[tuple[int, int]]:
    """Where a string of moves has letters that are no part of the game. Other signs may come to be escaped."""
    if place.typed:
        text = place.typed.text
        written = document.character_spans(document.node((_keys(place.value)["moves"],)), text)
        offsets = (at for start, end in foreign_spans(place.typed) for at in range(start, end))
        yield from (written[at] for at in offsets if at in written and text[at].isalnum())


def _revised(place: MappingPlace, change: Change) -> dict[str, Any]:
    old, new = change
    game = dict(place.value)
    keys = _keys(game)
    written = game.get(keys["tags"]) or {}
    changed = change.tags([(name, value) for name, value in written.items() if isinstance(value, str)])
    tags_to_add = {name: value for name, value in changed.items() if value is not None}
    comment_is_typed = place.typed is not None and not game.get(keys["comment"])
    if old.comment != new.comment and not comment_is_typed:
        game[keys["comment"]] = new.comment
    if place.typed:
        comment = new.comment if comment_is_typed or old.comment == new.comment else ""
        closing = old.closing if keys["closing"] in game else new.closing
        typed_change = Change(old, Record(new.tags, new.plies, comment, closing))
        splices, tags_to_add = edit_text(place.typed, typed_change, changed)
        game[keys["moves"]] = SplicedText(game[keys["moves"]], splices)
    elif old.plies != new.plies:
        game[keys["moves"]] = _revised_moves(place, game.get(keys["moves"]) or [], old.plies, new.plies)
    if old.closing != new.closing and (keys["closing"] in game or not place.typed):
        game[keys["closing"]] = new.closing
    tags = _revised_tags(written, changed, tags_to_add)
    if tags or written:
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
