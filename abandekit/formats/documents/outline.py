"""Where each value of one game stands in its JSON or YAML text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from abandekit.records.problem import Location, Passage

# The way to a value, by keys and list indexes.
Keys = tuple[str | int, ...]
NodeKind = Literal["list", "mapping", "scalar"]

# What stands for one character in a scalar, by its quote. YAML's escapes include JSON's.
_CHARACTER = {
    '"': re.compile(r"\\u[dD][89abAB]..\\u....|\\u....|\\x..|\\U........|\\.|.", re.DOTALL),
    "'": re.compile(r"''|.", re.DOTALL),
    "": re.compile(r".", re.DOTALL),
}
_COMMENT = re.compile(r"(?<!\S)#.*")
_ESCAPED_SPACE = re.compile(r"\\[\sntrfv_NLP]")


class Landmark(NamedTuple):
    """A scalar with its text, the start of a list or mapping, or the end of one."""

    kind: NodeKind | Literal["end"]
    start: int
    end: int
    text: str = ""


@dataclass
class Node:
    """A value. `key_start` is where its key begins, or in a list the value itself."""

    kind: NodeKind
    start: int
    end: int
    key_start: int
    children: dict[str | int, Node] = field(default_factory=dict)


@dataclass
class Document:
    """One game's text. `landmarks` is its format's way of listing what the text holds."""

    passage: Passage
    landmarks: Callable[[Passage], Iterable[Landmark]]

    @cached_property
    def root(self) -> Node:
        top = Node("list", 0, 0, 0)
        open_nodes = [top]
        key: Landmark | None = None
        for landmark in self.landmarks(self.passage):
            parent = open_nodes[-1]
            if landmark.kind == "end":
                # YAML's blocks have no closing bracket, and end with their last value.
                last_ends = [child.end for child in parent.children.values()]
                open_nodes.pop().end = (
                    landmark.end if landmark.end > landmark.start else max(last_ends, default=parent.end)
                )
            elif parent.kind == "mapping" and key is None:
                key = landmark
            else:
                node = Node(landmark.kind, landmark.start, landmark.end, key.start if key else landmark.start)
                parent.children.setdefault(key.text if key else len(parent.children), node)
                key = None
                if landmark.kind != "scalar":
                    open_nodes.append(node)
        return top.children.get(0, top)

    @cached_property
    def comments(self) -> list[tuple[int, int]]:
        """Where YAML's comments stand: between the scalars, and on the first line of a block of text."""
        text, spans, done = self.passage.text, [], 0
        scalars = [(mark.start, mark.end) for mark in self.landmarks(self.passage) if mark.kind == "scalar"]
        for start, end in [*scalars, (len(text), len(text))]:
            if text.startswith(("|", ">"), start):
                start += len(text[start:end].partition("\n")[0])
            spans += [comment.span() for comment in _COMMENT.finditer(text, done, start)]
            done = end
        return spans

    def node(self, keys: Keys) -> Node:
        """The value at `keys`, or as near to it as the text goes."""
        node = self.root
        for key in keys:
            if key not in node.children:
                break
            node = node.children[key]
        return node

    def quote(self, node: Node) -> str:
        first = self.passage.text[node.start : node.start + 1]
        return first if first in ("'", '"') else ""

    def locate(self, keys: Keys = ()) -> Location:
        node = self.node(keys)
        if node.kind != "scalar":
            return self.passage.locate(node.start, 1)
        quote = len(self.quote(node))
        return self.passage.locate(node.start + quote, node.end - node.start - 2 * quote)

    def character_spans(self, node: Node, value: str) -> dict[int, tuple[int, int]]:
        """Where each character of a scalar's value is written, white space apart: folding changes only that."""
        text, quote = self.passage.text, self.quote(node)
        start = node.start + len(quote)
        if text.startswith(("|", ">"), node.start):
            start = text.find("\n", node.start) + 1
        written = _CHARACTER[quote].finditer(text, start, node.end - len(quote))
        spans = (match.span() for match in written if not _is_space(match[0]))
        offsets = (offset for offset, character in enumerate(value) if not character.isspace())
        return dict(zip(offsets, spans, strict=False))

    def locate_inside(self, keys: Keys, value: str, offset: int, length: int) -> Location:
        """The place of a stretch of the string `value`, which stands at `keys`."""
        spans = self.character_spans(self.node(keys), value)
        if offset not in spans:
            return self.locate(keys)
        start, end = spans[offset][0], spans.get(offset + length - 1, spans[offset])[1]
        return self.passage.locate(start, end - start)


def _is_space(written: str) -> bool:
    if re.fullmatch(r"\\[xu][0-9a-fA-F]{2,4}", written):
        return chr(int(written[2:], 16)).isspace()
    return written.isspace() or bool(_ESCAPED_SPACE.fullmatch(written))
