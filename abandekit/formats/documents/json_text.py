"""JSON and JSON Lines, read one game at a time."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Literal

from abandekit.formats.abstract_play import to_site_record
from abandekit.formats.documents.mapping import VERSION, Fields, game_value, json_text
from abandekit.formats.documents.outline import Document, Landmark, NodeKind
from abandekit.formats.documents.walk import Bookmark, BrokenDocument, entries
from abandekit.formats.source import BATCH_SIZE, Batch, Entry, Source
from abandekit.records.problem import Passage
from abandekit.records.record import Record
from abandekit.records.tags import Defaults
from abandekit.support import limits
from abandekit.support.wording import Message

# Numbers stay as written: round 1.10 is not round 1.1.
_decode = json.JSONDecoder(
    object_pairs_hook=Fields, parse_float=str, parse_int=str, parse_constant=str, strict=False
).raw_decode
_SPACE = re.compile(r"[ \t\n\r\ufeff]*")
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s\ufeff,:"\[\]{}]+', re.DOTALL)
_BRACKETS: dict[str, NodeKind | Literal["end"]] = {"[": "list", "{": "mapping", "]": "end", "}": "end"}


class _Cursor:
    """Steps through the outer lists and mappings, and leaves each game to the json module."""

    def __init__(self, passage: Passage, blocks: Iterator[str]) -> None:
        self.passage = passage
        self.at = passage.start
        # How much text has been read and let go, before the passage.
        self.dropped = 0
        self.blocks = blocks
        self.has_more = True

    def _peek(self) -> str:
        """The next character but white space, with at least a whole game's worth of text behind it."""
        while True:
            space = _SPACE.match(self.passage.text, self.at)
            self.at = space.end() if space else self.at
            if not self.has_more or len(self.passage.text) - self.at > limits.GAME.most:
                return self.passage.text[self.at : self.at + 1]
            block = next(self.blocks, "")
            self.has_more = bool(block)
            if block:
                text, _, line, column = self.here().passage
                self.dropped += self.at
                self.passage, self.at = Passage(text[self.at :] + block, 0, line, column), 0

    def _step_over(self, *wanted: str) -> str:
        found = self._peek()
        if found not in wanted:
            raise self._broken(f"expecting {' or '.join(wanted)}", self.at)
        self.at += 1
        return found

    def _broken(self, reason: str, offset: int) -> BrokenDocument:
        code = "this is not valid JSON: {reason}"
        return BrokenDocument(Message(code, reason=reason), self.passage.locate(offset, 1))

    def next_document(self) -> bool:
        return bool(self._peek())

    def kind(self) -> NodeKind:
        return "list" if self._peek() == "[" else "mapping" if self._peek() == "{" else "scalar"

    def here(self) -> Bookmark:
        self.passage = self.passage.moved_to(self.at)
        return Bookmark(self.passage, self.dropped + self.at)

    def members(self) -> Iterator[str]:
        closing = {"[": "]", "{": "}"}[self._step_over("[", "{")]
        while self._peek() != closing:
            key = ""
            if closing == "}":
                if self._peek() != '"':
                    raise self._broken("expecting a name in double quotes", self.at)
                key = self.take()
                self._step_over(":")
                self._peek()
            yield key
            if self._step_over(",", closing) == closing:
                return
        self._step_over(closing)

    def take(self) -> Any:
        self._peek()
        text, start = self.passage.text, self.at
        try:
            value, self.at = _decode(text, start)
        except RecursionError:
            raise limits.DEPTH.refusal() from None
        except json.JSONDecodeError as error:
            limits.GAME.check((len(text) if error.msg.startswith("Unterminated") else error.pos + 9) - start)
            raise self._broken(error.msg.lower().removesuffix(" at"), error.pos) from None
        limits.check_game_text(text, start, self.at)
        return value

    def length_since(self, start: Bookmark) -> int:
        return self.dropped + self.at - start.offset

    def document(self, start: Bookmark) -> Document:
        return Document(start.passage.excerpt(self.length_since(start)), _landmarks)


def _landmarks(passage: Passage) -> Iterator[Landmark]:
    for token in _TOKEN.finditer(passage.text):
        if token[0] in _BRACKETS:
            yield Landmark(_BRACKETS[token[0]], *token.span())
        else:
            yield Landmark("scalar", *token.span(), str(_decode(token[0])[0]))


def _read_json(source: Source) -> Iterator[Entry]:
    return entries(_Cursor(Passage(""), source.blocks(2 * limits.GAME.most)), source.options.defaults)


def batches(source: Source) -> Iterator[Batch]:
    yield Batch(partial(_read_json, source), len(source.data))


def _read_lines(lines: list[str], first_line: int, defaults: Defaults) -> Iterator[Entry]:
    for number, line in enumerate(lines, first_line):
        yield from entries(
            _Cursor(Passage(line.rstrip("\n"), 0, number), iter(())), defaults, whole_file=False
        )


def jsonl_batches(source: Source) -> Iterator[Batch]:
    lines: list[str] = []
    first_line, size = 1, 0
    for line in source.lines():
        lines.append(line)
        size += len(line)
        if size > BATCH_SIZE:
            yield Batch(partial(_read_lines, lines, first_line, source.options.defaults), size)
            lines, first_line, size = [], first_line + len(lines), 0
    yield Batch(partial(_read_lines, lines, first_line, source.options.defaults), size)


def json_list(games: Iterable[dict[str, Any]], indent: str = "") -> Iterator[str]:
    """A JSON list with each field of each game on a line."""
    yield "["
    for index, game in enumerate(games):
        fields = ",\n".join(
            f"{indent}    {json_text(key)}: {json_text(value)}" for key, value in game.items()
        )
        yield f"{',' if index else ''}\n{indent}  {{\n{fields}\n{indent}  }}"
    yield f"\n{indent}]\n"


def write_json(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[str]:
    yield f'{{\n  "version": {VERSION},\n  "games": '
    yield from json_list(map(game_value, records), "  ")
    yield "}\n"


def write_jsonl(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[str]:
    return (json_text(game_value(record)) + "\n" for record in records)


def write_abstract_play(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[str]:
    return json_list(to_site_record(record, lose) for record in records)
