"""Reading and writing YAML.

The reader works on the events of PyYAML's parser instead of using a loader. Scalars therefore stay text, so that
`14:13`, `1.10` and `No` remain what was typed.
"""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import yaml

from abandekit.formats.documents.mapping import VERSION, ParsedMapping, game_value
from abandekit.formats.documents.outline import Document, NodeKind, OutlineToken
from abandekit.formats.documents.walk import Bookmark, BrokenDocument, entries
from abandekit.formats.source import Batch, ReadItem, Source
from abandekit.records.problem import Passage
from abandekit.records.record import Record
from abandekit.support import limits

# PyYAML has its C classes only where it was built with libyaml.
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_Dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)

# Each level of variations adds at most four levels of nesting in YAML.
_DEEPEST = 4 * limits.DEPTH.most + 8

_NULLS = ("", "~", "null", "Null", "NULL")
_LAST_COMMENT = re.compile(r"(?<!\n)[ \t]+#.*")
_ANCHOR_AND_TAG = re.compile(r"(?:[&!]\S*\s*)*")


class _YamlCursor:
    """A `DocumentCursor` for YAML.

    An alias (`*name`) repeats the value of an anchor (`&name`), so a small file can stand for a huge value. The
    cursor therefore applies the size limits to the text as it would be with all aliases expanded.
    """

    def __init__(self, text: str) -> None:
        self.passage = Passage(text)
        self.events = yaml.parse(text, Loader=_Loader)
        self.event: Any = None
        # The value of each anchor, and the length of its text with the aliases in it expanded.
        self.anchors: dict[str, tuple[Any, int]] = {}
        # The number of characters that aliases have added so far, and the expanded offset of the current game.
        self.expansion = self.game_start = 0
        # The offset after the last scalar or bracket. The event that ends an indented block is of no use for this,
        # because PyYAML places it at the start of whatever follows the block.
        self.passed = 0

    def _step(self) -> Any:
        """Advance to the next event, and return the previous event."""
        previous: Any = self.event
        if previous:
            start, end = previous.start_mark.index, previous.end_mark.index
            if end > start or not isinstance(previous, yaml.CollectionEndEvent):
                self.passed = end
        try:
            self.event = next(self.events)
        except yaml.MarkedYAMLError as error:
            if "nesting depth" in str(error.problem):
                raise limits.DEPTH.refusal() from None
            mark = error.problem_mark
            raise self._broken(str(error.problem), mark.index if mark else 0) from None
        except yaml.reader.ReaderError as error:
            offset = self.passage.text.find(chr(error.character)) if isinstance(error.character, int) else 0
            raise self._broken("it contains an invisible control character", max(0, offset)) from None
        return previous

    def _broken(self, reason: str, offset: int) -> BrokenDocument:
        location = Passage(self.passage.text).locate(offset, 1)
        return BrokenDocument(f"this is not valid YAML: {reason}", location)

    @property
    def _expanded_offset(self) -> int:
        return int(self.event.start_mark.index) + self.expansion

    def next_document(self) -> bool:
        while not isinstance(self.event, yaml.NodeEvent | yaml.StreamEndEvent):
            self._step()
        return isinstance(self.event, yaml.NodeEvent)

    def kind(self) -> NodeKind:
        return _kind(self.event)

    def here(self) -> Bookmark:
        self.passage = self.passage.moved_to(max(self.passage.start, self.event.start_mark.index))
        return Bookmark(self.passage, self.passage.start)

    def members(self) -> Iterator[str]:
        keyed = isinstance(self._step(), yaml.MappingStartEvent)
        while not isinstance(self.event, yaml.CollectionEndEvent):
            if keyed and not isinstance(self.event, yaml.ScalarEvent):
                raise self._broken("a key must be text", self.event.start_mark.index)
            yield self._step().value if keyed else ""
        self._step()

    def take(self) -> Any:
        self.game_start = self._expanded_offset
        return self._value(0)

    def _value(self, depth: int) -> Any:
        if depth > _DEEPEST:
            raise limits.DEPTH.refusal()
        event, start = self.event, self._expanded_offset
        value: Any
        if isinstance(event, yaml.AliasEvent):
            value = self._alias()
        elif isinstance(event, yaml.ScalarEvent):
            value = self._scalar()
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(depth + 1) for _ in self.members()]
        else:
            value = _merged([(key, self._value(depth + 1)) for key in self.members()])
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self.anchors[event.anchor] = value, self._expanded_offset - start
        limits.YAML.check(self._expanded_offset)
        limits.GAME.check(self._expanded_offset - self.game_start)
        return value

    def _alias(self) -> Any:
        event = self._step()
        if event.anchor not in self.anchors:
            reason = f"*{event.anchor} refers to an anchor &{event.anchor}, which must be complete before this place"
            raise self._broken(reason, event.start_mark.index)
        value, size = self.anchors[event.anchor]
        self.expansion += size
        return value

    def _scalar(self) -> str | None:
        event = self._step()
        is_null = event.value in _NULLS and not event.style and not str(event.tag).endswith(":str")
        return None if is_null else str(event.value)

    def length_since(self, start: Bookmark) -> int:
        return self.passed - start.offset

    def document(self, start: Bookmark) -> Document:
        # Include any comment at the end of the game's last line.
        comment = _LAST_COMMENT.match(self.passage.text, self.passed)
        length = self.length_since(start) + len(comment[0] if comment else "")
        return Document(start.passage.excerpt(length), _outline_tokens)


def _kind(event: yaml.Event) -> NodeKind:
    if isinstance(event, yaml.SequenceStartEvent):
        return "list"
    return "mapping" if isinstance(event, yaml.MappingStartEvent) else "scalar"


def _outline_tokens(passage: Passage) -> Iterator[OutlineToken]:
    """Yield the scalars, and the starts and ends of the lists and mappings, in the YAML text of one game."""
    # The passage may start in the middle of a line. Indent its first line again so that it is valid YAML.
    indent = passage.column - 1
    text = " " * indent + passage.text
    events: Iterator[Any] = yaml.parse(text, Loader=_Loader)
    for event in events:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.CollectionEndEvent):
            yield OutlineToken("end", start - indent, end - indent)
        elif isinstance(event, yaml.NodeEvent):
            if prefix := _ANCHOR_AND_TAG.match(text, start):
                is_collection = isinstance(event, yaml.CollectionStartEvent)
                start = prefix.end() if is_collection else min(end, prefix.end())
            end = start + len(text[start:end].rstrip())
            yield OutlineToken(_kind(event), start - indent, end - indent, getattr(event, "value", ""))


def _merged(pairs: list[tuple[str, Any]]) -> ParsedMapping:
    """Return the mapping for these pairs, including the keys that it inherits through `<<: *anchor`."""
    written, inherited = [], {}
    for key, value in pairs:
        if key == "<<" and isinstance(value, dict):
            inherited.update(value)
        else:
            written.append((key, value))
    for key, _ in written:
        inherited.pop(key, None)
    return ParsedMapping([*inherited.items(), *written])


def whole_document(text: str) -> tuple[Any, Document]:
    """Parse a text that has one YAML document, such as `event.yaml`, and return its value and its `Document`.

    The value is None if the text is empty. Raise BrokenDocument if the text is not valid YAML or has several
    documents.
    """
    cursor = _YamlCursor(text)
    value = cursor.take() if cursor.next_document() else None
    if cursor.next_document():
        raise BrokenDocument("a second document begins here; remove the line ---", cursor.here().locate())
    return value, Document(Passage(text), _outline_tokens)


def _read(source: Source) -> Iterator[ReadItem]:
    return entries(_YamlCursor(source.text()), source.options.defaults)


def batches(source: Source) -> Iterator[Batch]:
    limits.YAML.check(len(source.data))
    yield Batch(partial(_read, source), len(source.data))


def _node(value: Any, bare: bool = False) -> yaml.Node:
    """Return the PyYAML node with which to write a value.

    Text is quoted, so that no YAML reader takes it for a number or a date. `bare` allows text without quotes if it
    begins with a letter, and is used for keys and moves.
    """
    if isinstance(value, dict):
        pairs = [(_node(key, bare=True), _node(inner, bare=key == "move")) for key, inner in value.items()]
        return yaml.MappingNode("tag:yaml.org,2002:map", pairs, flow_style=False)
    if isinstance(value, list):
        flat = all(isinstance(inner, str) for inner in value)
        items = [_node(inner, bare=True) for inner in value]
        return yaml.SequenceNode("tag:yaml.org,2002:seq", items, flow_style=flat)
    bare = bare and value[:1].isalpha() and value.isprintable()
    return yaml.ScalarNode("tag:yaml.org,2002:str", value, style=None if bare else '"')


def write(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[str]:
    head = f"version: {VERSION}\ngames:"
    yield head
    size = 0
    for record in records:
        game = yaml.serialize(_node([game_value(record)]), Dumper=_Dumper, allow_unicode=True, width=100)
        game = ("" if size else "\n") + textwrap.indent(game, "  ")
        size += len(game.encode(errors="replace"))
        limits.YAML.check_output(size + len(head))
        yield game
    yield "" if size else " []\n"
