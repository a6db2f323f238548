"""Reading and writing JSON and JSON Lines. A file is read one game at a time, so that little memory is needed."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from abandekit.formats.abstract_play import to_site_record
from abandekit.formats.agn.fast_path import clean_record
from abandekit.formats.documents.mapping import (
    VERSION,
    MappingPlace,
    ParsedMapping,
    game_value,
    json_text,
    read_plain_game,
)
from abandekit.formats.documents.outline import Document, NodeKind, OutlineToken
from abandekit.formats.documents.walk import Bookmark, BrokenDocument, entries
from abandekit.formats.source import BATCH_SIZE, Batch, ReadItem, Source, TagFilter, UnwantedGames
from abandekit.records.origin import Origin
from abandekit.records.problem import Passage
from abandekit.records.record import Record
from abandekit.records.tags import Defaults
from abandekit.support import limits

# Numbers are kept as text, because round 1.10 is not the same as round 1.1.
_decode = json.JSONDecoder(
    object_pairs_hook=ParsedMapping, parse_float=str, parse_int=str, parse_constant=str, strict=False
).raw_decode
# The fast path decodes each mapping as a tuple of pairs, which keeps repeated keys and runs no Python code.
_decode_as_pairs = json.JSONDecoder(object_pairs_hook=tuple, parse_float=str, parse_int=str).raw_decode
_SPACE = re.compile(r"[ \t\n\r\ufeff]*")
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s\ufeff,:"\[\]{}]+', re.DOTALL)
_OPENING: dict[str, NodeKind] = {"[": "list", "{": "mapping"}


class _JsonCursor:
    """A `DocumentCursor` for JSON.

    The cursor parses the outer lists and mappings itself, and has the `json` module decode each game. It keeps only
    a window of the file's text, `passage`, which it refills from `blocks`.
    """

    def __init__(self, passage: Passage, blocks: Iterator[str]) -> None:
        self.passage = passage
        self.at = passage.start
        # The number of characters before the window, which have been read and discarded.
        self.dropped = 0
        self.blocks = blocks
        self.has_more = True

    def _peek(self) -> str:
        """Skip white space, and return the next character, or "" at the end of the file.

        Refill the window so that it has room for a game of the largest allowed size after that character.
        """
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
        """Step over the next character and return it. Raise BrokenDocument if it is not one of `wanted`."""
        found = self._peek()
        if found not in wanted:
            raise self._broken(f"expecting {' or '.join(wanted)}", self.at)
        self.at += 1
        return found

    def _broken(self, reason: str, offset: int) -> BrokenDocument:
        return BrokenDocument(f"this is not valid JSON: {reason}", self.passage.locate(offset, 1))

    def next_document(self) -> bool:
        return bool(self._peek())

    def kind(self) -> NodeKind:
        return _OPENING.get(self._peek(), "scalar")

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
            # A game that is too large is cut off by the end of the window. Report its size, not a syntax error.
            limits.GAME.check((len(text) if error.msg.startswith("Unterminated") else error.pos + 9) - start)
            raise self._broken(error.msg.lower().removesuffix(" at"), error.pos) from None
        limits.check_game_text(text, start, self.at)
        return value

    def length_since(self, start: Bookmark) -> int:
        return self.dropped + self.at - start.offset

    def document(self, start: Bookmark) -> Document:
        return Document(start.passage.excerpt(self.length_since(start)), _outline_tokens)


def _outline_tokens(passage: Passage) -> Iterator[OutlineToken]:
    """Yield the brackets and scalars in the JSON text of one game."""
    for token in _TOKEN.finditer(passage.text):
        if token[0] in "[]{}":
            yield OutlineToken(_OPENING.get(token[0], "end"), *token.span())
        else:
            yield OutlineToken("scalar", *token.span(), str(_decode(token[0])[0]))


def _read_json(source: Source) -> Iterator[ReadItem]:
    return entries(_JsonCursor(Passage(""), source.blocks(2 * limits.GAME.most)), source.options.defaults)


def batches(source: Source) -> Iterator[Batch]:
    yield Batch(partial(_read_json, source), len(source.data))


def _read_plain_line(line: str, number: int, defaults: Defaults, wanted: TagFilter | None) -> ReadItem | None:
    """Read a line that contains only a plain game, as `read_plain_game` defines it. Return None for any other line."""
    # The limit counts bytes, and a character takes at most four bytes.
    if not line.startswith('{"tags"') or 4 * len(line) > limits.GAME.most:
        return None
    try:
        ((_, pairs), (second_key, moves)), end = _decode_as_pairs(line)
    except (ValueError, RecursionError):
        return None
    if end < len(line) or second_key != "moves" or type(pairs) is not tuple or type(moves) is not list:
        return None
    if not (plain := read_plain_game(pairs, moves, defaults)):
        return None
    if wanted and not wanted(plain[0]):
        return UnwantedGames()
    if line.count("{") > 2:
        moves = [dict(move) if type(move) is tuple else move for move in moves]
    document = Document(Passage(line, 0, number), _outline_tokens)
    place = MappingPlace({"tags": dict(pairs), "moves": moves}, document.locate, document)
    return clean_record(*plain, Origin(place))


def _read_lines(
    lines: list[str], first_line: int, defaults: Defaults, wanted: TagFilter | None = None
) -> Iterator[ReadItem]:
    for number, line in enumerate(lines, first_line):
        line = line.rstrip("\n")
        if entry := _read_plain_line(line, number, defaults, wanted):
            yield entry
        else:
            yield from entries(_JsonCursor(Passage(line, 0, number), iter(())), defaults, whole_file=False)


def jsonl_batches(source: Source) -> Iterator[Batch]:
    """Split a JSON Lines file into batches of whole lines."""
    lines: list[str] = []
    first_line, size, defaults = 1, 0, source.options.defaults
    for line in source.lines():
        lines.append(line)
        size += len(line)
        if size > BATCH_SIZE:
            yield Batch(partial(_read_lines, lines, first_line, defaults), size, takes_filter=True)
            lines, first_line, size = [], first_line + len(lines), 0
    yield Batch(partial(_read_lines, lines, first_line, defaults), size, takes_filter=True)


def json_list(games: Iterable[dict[str, Any]], indent: str = "") -> Iterator[str]:
    """Yield the text of a JSON list of games, with each field of a game on a separate line."""
    yield "["
    for index, game in enumerate(games):
        lines = (f"{indent}    {json_text(key)}: {json_text(value)}" for key, value in game.items())
        fields = ",\n".join(lines)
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
