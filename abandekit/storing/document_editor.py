"""Editing games in JSON and YAML: first the game's value is changed as little as can be, then its text.

What is new is written as JSON, which is YAML too.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from abandekit.formats.documents.mapping import MappingPlace, json_text, line_value
from abandekit.formats.documents.outline import Document, Node
from abandekit.records.record import Ply, Record, lost_text
from abandekit.records.tags import standard_name
from abandekit.storing.agn_editor import edit_text, foreign_spans
from abandekit.storing.changes import (
    Change,
    ForeignRecord,
    Matter,
    Splice,
    TextFile,
    align,
    broken_game,
    spliced,
)

# Text that needs no quotes in YAML, and that no version of it takes for anything else.
_BARE = re.compile(r"(?!(?:null|true|false|yes|no|on|off|y|n)\Z)[^\W\d_](?:[\w -]*\w)?", re.IGNORECASE)


class DocumentEditor(TextFile):
    def _find(self, record: Record) -> tuple[MappingPlace, Document, int]:
        """A game's value and its text, and where that begins in the file's."""
        if faults := lost_text(record):
            # Its value does not hold all that its text says.
            raise broken_game(record, faults[0])
        place = record.origin.place
        if not isinstance(place, MappingPlace) or not place.document or place.is_translated:
            raise ForeignRecord("Abstract Play's records have no room for notes and tags")
        return place, place.document, self.offset(place.document.passage.line, place.document.passage.column)

    def others(self, games: list[Record]) -> Iterator[Matter]:
        spans = []
        for place, document, offset in map(self._find, games):
            foreign = sorted([*document.comments, *_words_in_moves(place, document)])
            edges = [(0, 0), *foreign, (len(document.passage.text), 0)]
            spans += [(offset + start, offset + end) for (_, start), (end, _) in pairwise(edges)]
        return self.outside(spans)

    def edited(self, changes: list[Change]) -> bytes:
        splices = []
        for change in changes:
            if change.old != change.new:
                place, document, offset = self._find(change.old)
                splices += [
                    splice.moved(offset) for splice in patches(document, place.value, _revised(place, change))
                ]
        return self.with_splices(splices)

    def without(self, game: Record, others: list[Record]) -> bytes:
        place = game.origin.place
        if not isinstance(place, MappingPlace) or not place.document:
            raise broken_game(game, game.problems[0])
        passage = place.document.passage
        start = self.offset(passage.line, passage.column)
        end = start + len(passage.text.rstrip())
        # What parts it from its neighbour goes too: a comma, YAML's dash or dashes, or a line end.
        if comma := re.compile(r"\s*,\s*").match(self.text, end):
            end = comma.end()
        elif (before := self.text[:start].rstrip()).endswith(","):
            start = len(before) - 1
        else:
            start = len(self.text[:start].removesuffix("---\n").removesuffix("- ").rstrip(" "))
            end += 1 if self.text.startswith("\n", end) else 0
        return self.with_splices([Splice(start, end, "")])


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
    for entry, group in groupby(align([ply.move for ply in old], [ply.move for ply in new]), entry_of):
        pairs = list(group)
        was = tuple(old[index] for index, _ in pairs if index is not None)
        now = tuple(new[index] for _, index in pairs if index is not None)
        revised += (
            [entries[entry]]
            if entry is not None and was == now and len(was) == sizes[entry]
            else line_value(now)
        )
    return revised


class SplicedText(NamedTuple):
    """A string that changes only in places, so that its line breaks in the file can stay."""

    old: str
    splices: list[Splice]


def patches(
    document: Document,
    old: Any,
    new: Any,
    write: Callable[[Any], str] = json_text,
    identify: Callable[[Any], str] = json_text,
) -> list[Splice]:
    """What turns the text of the `old` value into that of the `new`.

    `write` gives the text of what is added, and `identify` what a list's member is known by.
    """
    splices = _Patcher(document, write, identify).value(document.root, old, new)
    return [part for splice in splices for part in _round_comments(document, splice)]


def _round_comments(document: Document, splice: Splice) -> Iterator[Splice]:
    """The splice in parts that leave YAML's comments standing, each with the white space round it."""
    text, (start, end, new) = document.passage.text, splice
    for comment_start, comment_end in document.comments:
        if start <= comment_start < end:
            yield Splice(start, start + len(text[start:comment_start].rstrip()), new)
            start, new = end - len(text[comment_end:end].lstrip()), ""
    yield Splice(start, end, new)


class _Patcher:
    def __init__(
        self, document: Document, write: Callable[[Any], str], identify: Callable[[Any], str]
    ) -> None:
        self.document = document
        self.write, self.identify = write, identify
        self.text = document.passage.text

    def value(self, node: Node, old: Any, new: Any) -> Iterator[Splice]:
        if isinstance(new, SplicedText):
            yield from self._inside_string(node, new)
        elif old == new:
            return
        elif node.kind == "mapping" and isinstance(new, dict) and node.children.keys() & new.keys():
            yield from self._mapping(node, old, new)
        elif node.kind == "list" and isinstance(new, list) and new and old:
            yield from self._list(node, old, new)
        else:
            was_bare = (
                node.kind == "scalar"
                and isinstance(old, str)
                and _BARE.fullmatch(self.text[node.start : node.end])
            )
            is_bare = was_bare and isinstance(new, str) and _BARE.fullmatch(new)
            # An empty YAML value ends right behind its colon, and a block list may be no deeper than its key.
            is_block_list = node.kind == "list" and not self._is_flow(node)
            gap = " " if node.start == node.end or is_block_list else ""
            yield Splice(node.start, node.end, gap + (new if is_bare else self.write(new)))

    def _mapping(self, node: Node, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Splice]:
        written = {str(key): child for key, child in node.children.items()}
        gone = {index for index, key in enumerate(written) if key in old and key not in new}
        yield from self._removals(node, gone)
        last = [child for index, child in enumerate(written.values()) if index not in gone][-1]
        for key, value in new.items():
            if key in written:
                yield from self.value(written[key], old[key], value)
            elif key not in old or value != old[key]:
                is_bare = _BARE.fullmatch(key) and self.text[last.key_start] != '"'
                yield self._addition(node, last, f"{key if is_bare else json_text(key)}: {self.write(value)}")

    def _list(self, node: Node, old: list[Any], new: list[Any]) -> Iterator[Splice]:
        pairs = list(align([*map(self.identify, old)], [*map(self.identify, new)]))
        yield from self._removals(
            node, {index for index, new_index in pairs if index is not None and new_index is None}
        )
        previous = None
        for index, new_index in pairs:
            if new_index is None:
                continue
            if index is not None:
                previous = node.children[index]
                yield from self.value(previous, old[index], new[new_index])
            elif previous:
                yield self._addition(node, previous, self.write(new[new_index]))
            else:
                first = node.children[0]
                yield Splice(
                    first.start, first.start, self.write(new[new_index]) + self._separator(node, first)
                )

    def _is_flow(self, node: Node) -> bool:
        """Whether it has brackets, as all of JSON does, or is one of YAML's indented blocks."""
        return self.text[node.start] in "[{"

    def _before(self, child: Node) -> str:
        """What stands before a member in its line."""
        line_start = self.text.rfind("\n", 0, child.key_start) + 1
        indent = "" if line_start else " " * (self.document.passage.column - 1)
        return indent + self.text[line_start : child.key_start]

    def _line_end(self, child: Node) -> int:
        end = self.text.find("\n", child.end)
        return len(self.text) if end < 0 else end

    def _separator(self, node: Node, neighbour: Node) -> str:
        before = self._before(neighbour)
        if self._is_flow(node):
            return ", " if before.strip() else f",\n{before}"
        if node.kind == "list":
            return f"\n{' ' * (len(before.rstrip()) - 1)}- "
        return f"\n{' ' * len(before)}"

    def _addition(self, node: Node, previous: Node, text: str) -> Splice:
        """The splice that adds a member. In a block it goes below the previous one's line, and its comment."""
        at = previous.end if self._is_flow(node) else self._line_end(previous)
        return Splice(at, at, self._separator(node, previous) + text)

    def _removals(self, node: Node, gone: set[int]) -> Iterator[Splice]:
        children = list(node.children.values())
        last_kept = max(set(range(len(children))) - gone, default=-1)
        for index in sorted(gone):
            child = children[index]
            line_start = self.text.rfind("\n", 0, child.key_start)
            begins_line = self._before(child).strip() == ("-" if node.kind == "list" else "")
            if not self._is_flow(node) and line_start >= 0 and begins_line:
                # A comment on the line keeps a line of its own.
                rest = self.text[child.end : self._line_end(child)]
                indent = len(self._before(child)) - len(self._before(child).lstrip())
                if rest.strip():
                    yield Splice(line_start + 1 + indent, self._line_end(child) - len(rest.lstrip()), "")
                else:
                    yield Splice(line_start, self._line_end(child), "")
            elif index < last_kept:
                yield Splice(child.key_start, children[index + 1].key_start, "")
            else:
                yield Splice(children[index - 1].end, child.end, "")

    def _inside_string(self, node: Node, new: SplicedText) -> Iterator[Splice]:
        if not new.splices:
            return
        quote = self.document.quote(node)
        is_block = self.text.startswith(("|", ">"), node.start)
        spans = self.document.character_spans(node, new.old)
        breaks_line = quote != '"' and not is_block and any("\n" in splice.text for splice in new.splices)
        if breaks_line or not spans or self.text.startswith("*", node.start):
            yield Splice(node.start, node.end, json_text(spliced(*new)))
            return
        # Text without quotes gets them, as a note may hold a colon.
        gains_quotes = (
            not quote
            and not is_block
            and not all(re.fullmatch(r"[\w .!?-]*", text) for *_, text in new.splices)
        )
        if gains_quotes:
            quote = "'"
            yield Splice(node.start, node.start, quote)
        for start, end, text in new.splices:
            escaped = {'"': json_text(text)[1:-1], "'": text.replace("'", "''"), "": text}[quote]
            escaped = self._in_block(node, escaped) if is_block else escaped
            yield Splice(*self._written_span(spans, start, end), escaped)
        if gains_quotes:
            kept = (span for at, span in spans.items() if new.old[at] == "'")
            yield from (Splice(start, start, quote) for start, _ in kept)
            yield Splice(node.end, node.end, quote)

    def _in_block(self, node: Node, text: str) -> str:
        """Text for a block, indented like its first line. In a folded one, a line end takes a blank line."""
        first_line = self.text[node.start : node.end].partition("\n")[2].lstrip("\n")
        indent = first_line[: len(first_line) - len(first_line.lstrip(" "))]
        fold = "\n" if self.text[node.start] == ">" else ""
        return re.sub(r"\n+", lambda ends: fold + ends[0] + indent, text)

    def _written_span(self, spans: dict[int, tuple[int, int]], start: int, end: int) -> tuple[int, int]:
        """Where a stretch of the value stands in the file. Of the white space at its ends, a plain space counts."""
        inside = [spans[at] for at in range(start, end) if at in spans]
        if inside:
            first, last = inside[0][0], inside[-1][1]
            takes_space = (
                start not in spans and self.text[first - 2 : first].strip() and self.text[first - 1] == " "
            )
            return first - (1 if takes_space else 0), last
        if start in spans and start - 1 not in spans:
            return spans[start][0], spans[start][0]
        before = next(
            (spans[at][1] for at in range(start - 1, -1, -1) if at in spans), min(spans.values())[0]
        )
        return before, before
