"""Finding where each value of a game is written in its JSON or YAML text.

The parsers return values without their positions. When a position is needed, to report a problem or to edit a file,
`Document` scans the game's text again and builds a tree of offsets. A *scalar* is any value other than a list or a
mapping.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from abandekit.records.problem import Location, Passage

# The path to a value, made of mapping keys and list indexes, such as `("moves", 3, "comment")`.
KeyPath = tuple[str | int, ...]
NodeKind = Literal["list", "mapping", "scalar"]

# For each kind of quote, a pattern that matches one character of a scalar, which may be written as an escape. The
# escapes of YAML include those of JSON.
_CHARACTER = {
    '"': re.compile(r"\\u[dD][89abAB]..\\u....|\\u....|\\x..|\\U........|\\.|.", re.DOTALL),
    "'": re.compile(r"''|.", re.DOTALL),
    "": re.compile(r".", re.DOTALL),
}
_COMMENT = re.compile(r"(?<!\S)#.*")
_ESCAPED_SPACE = re.compile(r"\\[\sntrfv_NLP]")


class OutlineToken(NamedTuple):
    """A scalar, or the start or end of a list or a mapping, with its offsets. Only a scalar has a `text`."""

    kind: NodeKind | Literal["end"]
    start: int
    end: int
    text: str = ""


@dataclass
class OutlineNode:
    """The offsets of one value in the text, and the nodes of the values inside it.

    `key_start` is the offset of the value's key. An item of a list has no key, so its `key_start` equals `start`.
    """

    kind: NodeKind
    start: int
    end: int
    key_start: int
    children: dict[str | int, OutlineNode] = field(default_factory=dict)


@dataclass
class Document:
    """The JSON or YAML text of one game or of an event file. `tokenise` is the function that scans its format."""

    passage: Passage
    tokenise: Callable[[Passage], Iterable[OutlineToken]]

    @cached_property
    def root(self) -> OutlineNode:
        """The node of the outermost value."""
        top = OutlineNode("list", 0, 0, 0)
        open_nodes = [top]
        key: OutlineToken | None = None
        for token in self.tokenise(self.passage):
            parent = open_nodes[-1]
            if token.kind == "end":
                # An indented YAML block has no closing bracket, so it ends where its last value ends.
                last_end = max((child.end for child in parent.children.values()), default=parent.end)
                open_nodes.pop().end = token.end if token.end > token.start else last_end
            elif parent.kind == "mapping" and key is None:
                key = token
            else:
                node = OutlineNode(token.kind, token.start, token.end, key.start if key else token.start)
                parent.children.setdefault(key.text if key else len(parent.children), node)
                key = None
                if token.kind != "scalar":
                    open_nodes.append(node)
        return top.children.get(0, top)

    @cached_property
    def comments(self) -> list[tuple[int, int]]:
        """The start and end offsets of each YAML comment.

        A comment can be between two scalars, or on the line of the `|` or `>` that begins a multi-line scalar.
        """
        text, spans, done = self.passage.text, [], 0
        tokens = self.tokenise(self.passage)
        scalars = [(token.start, token.end) for token in tokens if token.kind == "scalar"]
        for start, end in [*scalars, (len(text), len(text))]:
            if text.startswith(("|", ">"), start):
                start += len(text[start:end].partition("\n")[0])
            spans += [comment.span() for comment in _COMMENT.finditer(text, done, start)]
            done = end
        return spans

    def node(self, keys: KeyPath) -> OutlineNode:
        """Return the node at `keys`. If the text has no such value, return the last node that exists on the path."""
        node = self.root
        for key in keys:
            if key not in node.children:
                break
            node = node.children[key]
        return node

    def quote(self, node: OutlineNode) -> str:
        """Return the quotation mark that encloses a scalar, or "" if the scalar is not quoted."""
        first = self.passage.text[node.start : node.start + 1]
        return first if first in ("'", '"') else ""

    def locate(self, keys: KeyPath = ()) -> Location:
        """Return the location of the value at `keys`: a scalar without its quotes, or the start of a list or
        mapping.
        """
        node = self.node(keys)
        if node.kind != "scalar":
            return self.passage.locate(node.start, 1)
        quote = len(self.quote(node))
        return self.passage.locate(node.start + quote, node.end - node.start - 2 * quote)

    def character_spans(self, node: OutlineNode, value: str) -> dict[int, tuple[int, int]]:
        """Map each offset in a scalar's decoded `value` to the span of that character in the text.

        White space is left out, because YAML changes it when it joins the lines of a scalar.
        """
        text, quote = self.passage.text, self.quote(node)
        start = node.start + len(quote)
        if text.startswith(("|", ">"), node.start):
            start = text.find("\n", node.start) + 1
        written = _CHARACTER[quote].finditer(text, start, node.end - len(quote))
        spans = (match.span() for match in written if not _is_space(match[0]))
        offsets = (offset for offset, character in enumerate(value) if not character.isspace())
        return dict(zip(offsets, spans, strict=False))

    def locate_inside(self, keys: KeyPath, value: str, offset: int, length: int) -> Location:
        """Return the location of `value[offset : offset + length]`, where `value` is the decoded string at `keys`."""
        spans = self.character_spans(self.node(keys), value)
        if offset not in spans:
            return self.locate(keys)
        start, end = spans[offset][0], spans.get(offset + length - 1, spans[offset])[1]
        return self.passage.locate(start, end - start)


def _is_space(written: str) -> bool:
    """Return whether one character, as it is written in a scalar, is white space or an escape for white space."""
    if re.fullmatch(r"\\[xu][0-9a-fA-F]{2,4}", written):
        return chr(int(written[2:], 16)).isspace()
    return written.isspace() or bool(_ESCAPED_SPACE.fullmatch(written))
