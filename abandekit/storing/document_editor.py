"""Edits games in JSON and YAML files.

A game's value is the mapping that its JSON or YAML text stands for. The edit has two steps:

1. `_edited_value` changes the value as little as possible. Each key and each move keeps its spelling.
2. `patch_document` compares the old value with the new value, and changes the text only where they differ.

So the file keeps its layout, its quoting and its YAML comments. New values are written as JSON, which is valid
YAML too. This example renames White and adds a Site:

    tags:                           tags:
      White: Pena  # unsure    ->     White: Peña  # unsure
    moves: d4 d5                      Site: "Hall"
                                    moves: d4 d5

A game's moves are either a list, or one string of AGN. `agn_editor` edits such a string.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from abandekit.formats.documents.mapping import MappingPlace, json_text, line_value
from abandekit.formats.documents.outline import Document, OutlineNode
from abandekit.records.record import Ply, Record, errors_with_lost_text
from abandekit.records.tags import standard_name
from abandekit.storing.agn_editor import edit_text, ignored_words
from abandekit.storing.changes import (
    AbstractPlayGame,
    OtherContent,
    RecordChange,
    Splice,
    TextFile,
    align,
    apply_splices,
    unreadable_game,
)
from abandekit.support.errors import CannotEdit

# Matches text that needs no quotes in YAML, because no version of YAML reads it as a number, a boolean or null.
_UNQUOTED = re.compile(r"(?!(?:null|true|false|yes|no|on|off|y|n)\Z)[^\W\d_](?:[\w -]*\w)?", re.IGNORECASE)


class DocumentEditor(TextFile):
    """The `Editor` for JSON, JSON Lines and YAML files."""

    def _find_game(self, record: Record) -> tuple[MappingPlace, Document, int]:
        """Return the game's value, its text, and the offset at which that text begins in the file's text."""
        if problems := errors_with_lost_text(record):
            # The reader skipped some of the game's text, so an edit that starts from the value could destroy it.
            raise unreadable_game(record, problems[0])
        place = record.origin.place
        if not isinstance(place, MappingPlace) or not place.document or place.is_translated:
            raise AbstractPlayGame("Abstract Play's format cannot store comments or further tags")
        return place, place.document, self.offset(place.document.passage.line, place.document.passage.column)

    def other_content(self, games: list[Record]) -> Iterator[OtherContent]:
        spans = []
        for place, document, offset in map(self._find_game, games):
            # An edit may change all of a game's text, except YAML comments and words that the reader ignores.
            protected = sorted([*document.comments, *_ignored_letters(place, document)])
            edges = [(0, 0), *protected, (len(document.passage.text), 0)]
            spans += [(offset + start, offset + end) for (_, start), (end, _) in pairwise(edges)]
        return self.content_outside(spans)

    def with_changes(self, changes: list[RecordChange]) -> bytes:
        splices = []
        for change in changes:
            if change.old != change.new:
                place, document, offset = self._find_game(change.old)
                edits = patch_document(document, place.value, _edited_value(place, change))
                splices += [splice.shifted(offset) for splice in edits]
        return self.with_splices(splices)

    def _span_of(self, game: Record) -> tuple[int, int]:
        passage = _document_of(game).passage
        start = self.offset(passage.line, passage.column)
        return start, start + len(passage.text.rstrip())

    def with_game(self, game: Record, games: list[Record], position: int) -> bytes:
        if not games:
            raise CannotEdit("the file has no list of games any more")
        text = _document_of(game).passage.text.rstrip()
        start, end = self._span_of(games[min(position, len(games) - 1)])
        # The game is separated from its neighbour by a comma, YAML's `- ` or `---`, or a line end.
        before = self.text[:start]
        if before.rstrip().endswith(("[", ",")):
            separator = "," + before[len(before.rstrip()) :]
        elif (indent := before.rpartition("\n")[2]) or text.startswith("{"):
            separator = "\n" + indent
        else:
            separator = "\n---\n"
        is_last = position == len(games)
        return self.with_splices(
            [Splice(end, end, separator + text) if is_last else Splice(start, start, text + separator)]
        )

    def without_game(self, game: Record, remaining: list[Record]) -> bytes:
        start, end = self._span_of(game)
        # Also remove what separates the game from its neighbour: a comma, YAML's `- ` or `---`, or a line end.
        if comma := re.compile(r"\s*,\s*").match(self.text, end):
            end = comma.end()
        elif (before := self.text[:start].rstrip()).endswith(","):
            start = len(before) - 1
        else:
            start = len(self.text[:start].removesuffix("---\n").removesuffix("- ").rstrip(" "))
            end += 1 if self.text.startswith("\n", end) else 0
        return self.with_splices([Splice(start, end, "")])


def _document_of(game: Record) -> Document:
    """Return the text that a game was read from. Raise CannotEdit if the reader could not make out a game there."""
    place = game.origin.place
    if not isinstance(place, MappingPlace) or not place.document:
        raise unreadable_game(game, game.problems[0])
    return place.document


def _written_keys(game: dict[str, Any]) -> dict[str, str]:
    """Map the name of each of a game's fields to the key that the file uses for it, such as `tags` to `Tags`."""
    return {name: name for name in ("tags", "comment", "moves", "closing")} | {
        key.strip().lower(): key for key in game
    }


def _ignored_letters(place: MappingPlace, document: Document) -> Iterator[tuple[int, int]]:
    """Yield the span in the document of each letter or digit in a string of moves that the reader ignores.

    Punctuation is left out, because an edit may rightly change its spelling. For example, an apostrophe is doubled
    when the string is put into single quotes.
    """
    if place.typed:
        text = place.typed.text
        written = document.character_spans(document.node((_written_keys(place.value)["moves"],)), text)
        offsets = (at for start, end in ignored_words(place.typed) for at in range(start, end))
        yield from (written[at] for at in offsets if at in written and text[at].isalnum())


def _edited_value(place: MappingPlace, change: RecordChange) -> dict[str, Any]:
    """Return a copy of a game's value with the change made to it.

    The game's opening comment, its result and its tags can each be written either in a field of the mapping or inside
    a string of moves. Each is changed where it is written.
    """
    old, new = change
    game = dict(place.value)
    keys = _written_keys(game)
    written = game.get(keys["tags"]) or {}
    changed = change.changed_tags(
        [(name, value) for name, value in written.items() if isinstance(value, str)]
    )
    tags_to_add = {name: value for name, value in changed.items() if value is not None}
    comment_is_in_moves = place.typed is not None and not game.get(keys["comment"])
    if old.comment != new.comment and not comment_is_in_moves:
        game[keys["comment"]] = new.comment
    if place.typed:
        comment = new.comment if comment_is_in_moves or old.comment == new.comment else ""
        closing = old.closing if keys["closing"] in game else new.closing
        moves_change = RecordChange(old, Record(new.tags, new.plies, comment, closing))
        splices, tags_to_add = edit_text(place.typed, moves_change, changed)
        game[keys["moves"]] = _SplicedString(game[keys["moves"]], splices)
    elif old.plies != new.plies:
        game[keys["moves"]] = _edited_moves(place, game.get(keys["moves"]) or [], old.plies, new.plies)
    if old.closing != new.closing and (keys["closing"] in game or not place.typed):
        game[keys["closing"]] = new.closing
    tags = _edited_tags(written, changed, tags_to_add)
    if tags or written:
        game[keys["tags"]] = tags
    return game


def _edited_tags(
    written: dict[str, Any], changed: dict[str, str | None], to_add: dict[str, str]
) -> dict[str, Any]:
    """Return the `written` tags with their changed values, followed by the tags in `to_add` that are still missing."""
    tags = {}
    for key, value in written.items():
        if (name := standard_name(key)) not in changed:
            tags[key] = value
        elif changed[name] is not None:
            tags[key] = changed[name]
    names = set(map(standard_name, written))
    return tags | {name: value for name, value in to_add.items() if name not in names}


def _edited_moves(
    place: MappingPlace, entries: list[Any], old: tuple[Ply, ...], new: tuple[Ply, ...]
) -> list[Any]:
    """Return the new entries of a list of moves.

    One entry can contain several plies, such as `"1. d5 e4"`. An entry stays as it is written unless one of its plies
    changes. In that case, it is replaced by one entry for each ply.
    """
    # The index of the entry that contains each old ply. An added ply has no old index, and so no entry.
    entry_of: dict[int | None, int] = {index: int(place.keys[index,][1]) for index in range(len(old))}
    edited, sizes = [], Counter(entry_of.values())
    alignment = align([ply.move for ply in old], [ply.move for ply in new])
    for entry, group in groupby(alignment, lambda pair: entry_of.get(pair[0])):
        pairs = list(group)
        was = tuple(old[index] for index, _ in pairs if index is not None)
        now = tuple(new[index] for _, index in pairs if index is not None)
        if entry is not None and was == now and len(was) == sizes[entry]:
            edited.append(entries[entry])
        else:
            edited += line_value(now)
    return edited


class _SplicedString(NamedTuple):
    """A new string, given as the old string and splices. Only the spliced parts are rewritten, so line breaks stay."""

    old: str
    splices: list[Splice]


def patch_document(
    document: Document,
    old: Any,
    new: Any,
    write: Callable[[Any], str] = json_text,
    identify: Callable[[Any], str] = json_text,
) -> list[Splice]:
    """Return the splices that turn the document's text, whose value is `old`, into a text whose value is `new`.

    Args:
        write: Returns the text for a value that is added or replaced.
        identify: Returns a key for an item of a list. Items with equal keys are matched between the old and new list.
    """
    splices = _Patcher(document, write, identify).patch(document.root, old, new)
    return [part for splice in splices for part in _split_at_comments(document, splice)]


def _split_at_comments(document: Document, splice: Splice) -> Iterator[Splice]:
    """Split a splice so that it spares the YAML comments in its range, and the white space around each comment."""
    text, (start, end, new) = document.passage.text, splice
    for comment_start, comment_end in document.comments:
        if start <= comment_start < end:
            yield Splice(start, start + len(text[start:comment_start].rstrip()), new)
            start, new = end - len(text[comment_end:end].lstrip()), ""
    yield Splice(start, end, new)


class _Patcher:
    """Compares an old and a new value, and yields the splices for the document's text.

    A node is a value together with its position in the text. A member is an item of a list or an entry of a mapping.
    As in YAML's specification, a list or mapping with brackets is in flow style, and an indented one is a block.
    """

    def __init__(
        self, document: Document, write: Callable[[Any], str], identify: Callable[[Any], str]
    ) -> None:
        self.document = document
        self.write, self.identify = write, identify
        self.text = document.passage.text

    def patch(self, node: OutlineNode, old: Any, new: Any) -> Iterator[Splice]:
        """Yield the splices for one node. Change only some members if possible, and otherwise replace the node."""
        if isinstance(new, _SplicedString):
            yield from self._patch_string(node, new)
        elif old == new:
            return
        elif node.kind == "mapping" and isinstance(new, dict) and node.children.keys() & new.keys():
            yield from self._patch_mapping(node, old, new)
        elif node.kind == "list" and isinstance(new, list) and new and old:
            yield from self._patch_list(node, old, new)
        else:
            yield self._replacement(node, old, new)

    def _replacement(self, node: OutlineNode, old: Any, new: Any) -> Splice:
        """Return the splice that replaces a whole node. A string without quotes stays so, if the new string allows it."""
        was_unquoted = isinstance(old, str) and _UNQUOTED.fullmatch(self.text[node.start : node.end])
        is_unquoted = was_unquoted and isinstance(new, str) and _UNQUOTED.fullmatch(new)
        # Two cases need an extra space. An empty YAML value starts right after its colon. A block list may be
        # indented no further than its key, but the value that replaces the list must be.
        is_block_list = node.kind == "list" and not self._is_flow(node)
        gap = " " if node.start == node.end or is_block_list else ""
        return Splice(node.start, node.end, gap + (new if is_unquoted else self.write(new)))

    def _patch_mapping(self, node: OutlineNode, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Splice]:
        written = {str(key): child for key, child in node.children.items()}
        removed = {index for index, key in enumerate(written) if key in old and key not in new}
        yield from self._removals(node, removed)
        last = [child for index, child in enumerate(written.values()) if index not in removed][-1]
        for key, value in new.items():
            if key in written:
                yield from self.patch(written[key], old[key], value)
            elif key not in old or value != old[key]:
                # A new key follows the style of the key before it, so it always has quotes in JSON.
                has_quotes = self.text[last.key_start] == '"' or not _UNQUOTED.fullmatch(key)
                yield self._addition(
                    node, last, f"{json_text(key) if has_quotes else key}: {self.write(value)}"
                )

    def _patch_list(self, node: OutlineNode, old: list[Any], new: list[Any]) -> Iterator[Splice]:
        pairs = list(align([*map(self.identify, old)], [*map(self.identify, new)]))
        removed = {index for index, new_index in pairs if index is not None and new_index is None}
        yield from self._removals(node, removed)
        previous = None
        for index, new_index in pairs:
            if new_index is None:
                continue
            if index is not None:
                previous = node.children[index]
                yield from self.patch(previous, old[index], new[new_index])
            elif previous:
                yield self._addition(node, previous, self.write(new[new_index]))
            else:
                first = node.children[0]
                text = self.write(new[new_index]) + self._separator(node, first)
                yield Splice(first.start, first.start, text)

    def _is_flow(self, node: OutlineNode) -> bool:
        """Return whether a list or mapping is written with brackets, as it always is in JSON."""
        return self.text[node.start] in "[{"

    def _line_prefix(self, child: OutlineNode) -> str:
        """Return the text that precedes a member on its line, such as the indentation and a dash."""
        line_start = self.text.rfind("\n", 0, child.key_start) + 1
        indent = "" if line_start else " " * (self.document.passage.column - 1)
        return indent + self.text[line_start : child.key_start]

    def _line_end(self, child: OutlineNode) -> int:
        """Return the offset of the end of the line on which a member ends."""
        end = self.text.find("\n", child.end)
        return len(self.text) if end < 0 else end

    def _separator(self, node: OutlineNode, neighbour: OutlineNode) -> str:
        """Return the text that separates a new member of `node` from the member `neighbour`, in the same layout.

        In flow style this is a comma. In a block it is a line end and the indentation, with a dash in a list.
        """
        before = self._line_prefix(neighbour)
        if self._is_flow(node):
            return ", " if before.strip() else f",\n{before}"
        if node.kind == "list":
            return f"\n{' ' * (len(before.rstrip()) - 1)}- "
        return f"\n{' ' * len(before)}"

    def _addition(self, node: OutlineNode, previous: OutlineNode, text: str) -> Splice:
        """Return the splice that adds a member after `previous`. In a block, a comment on that line stays in place."""
        at = previous.end if self._is_flow(node) else self._line_end(previous)
        return Splice(at, at, self._separator(node, previous) + text)

    def _removals(self, node: OutlineNode, removed: set[int]) -> Iterator[Splice]:
        """Yield the splices that remove the members with these indexes, each with its comma or its whole line."""
        children = list(node.children.values())
        last_kept = max(set(range(len(children))) - removed, default=-1)
        for index in sorted(removed):
            child = children[index]
            line_start = self.text.rfind("\n", 0, child.key_start)
            prefix, line_end = self._line_prefix(child), self._line_end(child)
            begins_line = prefix.strip() == ("-" if node.kind == "list" else "")
            if not self._is_flow(node) and line_start >= 0 and begins_line:
                if comment := self.text[child.end : line_end].lstrip():
                    # The comment after the member stays, alone on the line.
                    indent = len(prefix) - len(prefix.lstrip())
                    yield Splice(line_start + 1 + indent, line_end - len(comment), "")
                else:
                    yield Splice(line_start, line_end, "")
            elif index < last_kept:
                yield Splice(child.key_start, children[index + 1].key_start, "")
            else:
                yield Splice(children[index - 1].end, child.end, "")

    def _patch_string(self, node: OutlineNode, new: _SplicedString) -> Iterator[Splice]:
        """Yield the splices that edit a string from the inside, escaped to suit the way the string is quoted.

        A YAML string without quotes gets quotes if the new text has punctuation that could confuse YAML:

            moves: d4 d5    ->    moves: 'd4 d5 {note: slow}'

        The whole string is rewritten as JSON if it is blank, if it is a YAML alias, or if it gets a line break that its
        style of quoting would fold into a space.
        """
        if not new.splices:
            return
        quote = self.document.quote(node)
        is_block = self.text.startswith(("|", ">"), node.start)
        spans = self.document.character_spans(node, new.old)
        breaks_line = quote != '"' and not is_block and any("\n" in splice.text for splice in new.splices)
        if breaks_line or not spans or self.text.startswith("*", node.start):
            yield Splice(node.start, node.end, json_text(apply_splices(*new)))
            return
        has_punctuation = not all(re.fullmatch(r"[\w .!?-]*", splice.text) for splice in new.splices)
        gains_quotes = has_punctuation and not quote and not is_block
        if gains_quotes:
            quote = "'"
            yield Splice(node.start, node.start, quote)
        for start, end, text in new.splices:
            escaped = {'"': json_text(text)[1:-1], "'": text.replace("'", "''"), "": text}[quote]
            escaped = self._indent_for_block(node, escaped) if is_block else escaped
            yield Splice(*self._written_span(spans, start, end), escaped)
        if gains_quotes:
            # Inside single quotes, each apostrophe that the string already has must be doubled.
            yield from (Splice(start, start, quote) for at, (start, _) in spans.items() if new.old[at] == "'")
            yield Splice(node.end, node.end, quote)

    def _indent_for_block(self, node: OutlineNode, text: str) -> str:
        """Return text with its line breaks indented to match a YAML block string, which starts with `|` or `>`.

        A `>` block folds a single line break into a space, so there each line break needs an extra blank line.
        """
        first_line = self.text[node.start : node.end].partition("\n")[2].lstrip("\n")
        indent = first_line[: len(first_line) - len(first_line.lstrip(" "))]
        fold = "\n" if self.text[node.start] == ">" else ""
        return re.sub(r"\n+", lambda ends: fold + ends[0] + indent, text)

    def _written_span(self, spans: dict[int, tuple[int, int]], start: int, end: int) -> tuple[int, int]:
        """Convert the range from `start` to `end` in a string's value to a range in the document's text.

        The two differ because of escapes, indentation and folded lines. `spans` gives the position in the text of each
        character of the value, except for white space. If the range begins with white space, the result includes one
        space between two words, but never a line break or indentation.
        """
        inside = [spans[at] for at in range(start, end) if at in spans]
        if inside:
            first, last = inside[0][0], inside[-1][1]
            follows_one_space = self.text[first - 2 : first].strip() and self.text[first - 1] == " "
            return first - 1 if start not in spans and follows_one_space else first, last
        # The range has no visible character, so the splice is an insertion. It goes at the start of the word that
        # begins here, or otherwise just after the previous visible character.
        if start in spans and start - 1 not in spans:
            return spans[start][0], spans[start][0]
        earlier_ends = (spans[at][1] for at in reversed(range(start)) if at in spans)
        offset = next(earlier_ends, min(spans.values())[0])
        return offset, offset
