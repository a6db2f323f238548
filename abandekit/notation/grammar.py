"""The grammar in grammar/agn.lark, as a lexer and a parser."""

import pkgutil
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from lark import Lark, Token, UnexpectedInput
from platformdirs import user_cache_path

from abandekit.notation import moves
from abandekit.notation.moves import Move

MOVE_TOKENS = frozenset({"PLACE", "PAIR", "DOUBLE", "PASS", "UNREADABLE"})


class Dialect(NamedTuple):
    """What a game makes of the notation's two-cell moves."""

    pair: Callable[[str, str], Move]
    has_doubles: bool


@cache
def parser() -> Lark:
    source = pkgutil.get_data("abandekit_grammar", "agn.lark") or b""
    # Building the tables costs more than checking a game. Lark checks its cache against the grammar.
    tables: str | bool = False
    with suppress(OSError, RuntimeError):
        tables = str(user_cache_path("abandekit", ensure_exists=True) / "grammar.cache")
    return Lark(
        source.decode(),
        parser="lalr",
        lexer="basic",
        start=["game", "move"],
        maybe_placeholders=False,
        cache=tables,
    )


@cache
def terminal(name: str) -> re.Pattern[str]:
    """The grammar's pattern for a terminal, whose groups are the token's parts."""
    return re.compile(parser().get_terminal(name).pattern.to_regexp())


def parts(token: Token) -> list[str]:
    match = terminal(token.type).match(token)
    return [part for part in match.groups() if part is not None] if match else []


def tokenize(text: str) -> Iterator[Token]:
    # Lark.lex would build its lexer anew on every call.
    lex: Callable[[None], Iterator[Token]] = parser().parse_interactive(text, "game").lexer_thread.lex
    return lex(None)


def parse_move(text: str, dialect: Dialect) -> Move:
    """The one move that `text` spells, or an unreadable move that holds the text."""
    text = text.strip()
    try:
        token = parser().parse(text, "move")
    except UnexpectedInput:
        return moves.unreadable(text)
    assert isinstance(token, Token)
    if token.type == "PASS":
        return moves.PASS
    if token.type == "UNREADABLE" or (token.type == "DOUBLE" and not dialect.has_doubles):
        return moves.unreadable(text)
    cells = [cell_name(part) for part in parts(token)]
    if token.type == "PLACE":
        return moves.place(*cells)
    return (dialect.pair if token.type == "PAIR" else moves.double)(*cells)


def cell_name(spelling: str) -> str:
    """`D4` as `d4`, and axial coordinates with plain signs and no leading zeros."""
    if "," not in spelling:
        return spelling.lower()
    plain = spelling.replace("−", "-").replace("–", "-")
    return re.sub(r"-?[0-9]{1,4}", lambda number: str(int(number[0])), plain)
