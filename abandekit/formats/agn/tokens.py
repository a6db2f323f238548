"""Small questions about tokens that several steps of reading ask."""

import re
from collections.abc import Iterable, Iterator

from lark import Token

from abandekit.formats.agn.escapes import unescape
from abandekit.notation.grammar import terminal

TAG_TOKENS = frozenset({"TAG", "TAGS", "BROKEN_TAG"})
ENDING_TOKENS = frozenset({"RESULT", "VERDICT", "SCORE"})
COMMENT_TOKENS = frozenset({"COMMENT", "LINE_COMMENT"})
_PLAIN_TAG = re.compile(r'\[(\w+) "([^"]*)"')


def offset(token: Token) -> int:
    return token.start_pos or 0


def extent(token: Token) -> tuple[int, int]:
    """The offset and length of the token without the white space that it took along."""
    return offset(token) + len(token) - len(token.lstrip()), len(token.strip())


def breaks_between(text: str, first: Token, second: Token) -> int:
    """How many line ends part two tokens: 0 on one line, 2 or more across a blank line."""
    return text.count("\n", offset(first) + len(first.rstrip()), offset(second))


def tag_pairs(token: Token) -> list[tuple[str, str]]:
    if token.type == "BROKEN_TAG":
        return []
    if token.type == "TAGS":
        return _PLAIN_TAG.findall(token)
    pairs = [(name, value or loose) for name, value, loose in terminal("TAG").findall(token)]
    return [(unescape(name), unescape(value)) for name, value in pairs] if "\\" in token else pairs


def number_of(token: str) -> int | None:
    """The move number with which a NUMBER or RUN begins."""
    match = re.match(r"[0-9]+(?![0-9,])", token)
    return int(match[0]) if match else None


def one_by_one(tokens: Iterable[Token]) -> Iterator[Token]:
    """The tokens with each RUN taken apart. Its moves all come as PLACE, which reads any move."""
    for token in tokens:
        if token.type != "RUN":
            yield token
            continue
        for word in re.finditer(r"\{.*?\}|\S+", token):
            kind = {".": "NUMBER", "}": "COMMENT"}.get(word[0][-1], "PLACE")
            yield Token(kind, word[0], offset(token) + word.start())


def comment_text(token: Token) -> str:
    return unescape(token[1:-1].strip()) if token.type == "COMMENT" else token[1:].strip()
