"""What stands above the moves: tags, comments, and a table's title and header."""

import re

from lark import Token

from abandekit.formats.agn.columns import is_table
from abandekit.formats.agn.escapes import unescape
from abandekit.formats.agn.faults import MOST_OF_A_KIND, Faults, tag_given_twice
from abandekit.formats.agn.tokens import (
    COMMENT_TOKENS,
    TAG_TOKENS,
    breaks_between,
    comment_text,
    extent,
    number_of,
    offset,
    one_by_one,
    tag_pairs,
)
from abandekit.formats.source import Defaults
from abandekit.formats.tags import Pairs, heading_name, settle, standard_name
from abandekit.notation.grammar import MOVE_TOKENS, parts, terminal
from abandekit.problem import quoted


def read_head(
    text: str, tokens: list[Token], length: int, given: Pairs, defaults: Defaults, faults: Faults
) -> tuple[dict[str, str], list[str]]:
    """The tags and comments among the first `length` of a game's tokens."""
    pairs = given.copy()
    comments, titles, header = [], [], None
    for token in tokens[:length]:
        if token.type == "BROKEN_TAG":
            faults.error(token, f"cannot read the tag {quoted(token)}", hint='a tag is [Name "value"]')
        elif token.type in TAG_TOKENS:
            pairs += tag_pairs(token)
        elif token.type in COMMENT_TOKENS:
            comments.append(comment_text(token))
        elif token.type == "PROSE":
            titles.append(token)
        else:
            header = token
    tags, twice = settle(pairs, defaults)
    for name in twice[:MOST_OF_A_KIND]:
        faults.errors.append(tag_given_twice(name, faults.locate(*tag_extent(tokens, name))))
    if titles:
        _check_titles(titles, is_table(text, tokens), faults)
    if header and "Position" not in tags:
        _check_header(text, header, tokens[length:], faults)
    return tags, comments


def tag_extent(tokens: list[Token], name: str | None) -> tuple[int, int]:
    """Where the last tag called `name` stands, or else the start of the game."""
    found = extent(tokens[0])[0], 1
    for token in tokens:
        if token.type in TAG_TOKENS:
            for tag in terminal("TAG").finditer(token):
                if standard_name(unescape(tag[1])) == name:
                    found = offset(token) + tag.start(), len(tag[0])
    return found


def _check_titles(titles: list[Token], above_table: bool, faults: Faults) -> None:
    """Words above a table are its title, unless they look like a tag that would be lost."""
    for token in titles:
        label, value = re.split(r"[:\t]|$", token.strip(), maxsplit=1)
        message = f"cannot read {quoted(token.strip())}"
        if value.strip() and (name := heading_name(label)):
            faults.error(token, message, hint=f'write it as [{name} "{value.strip()}"]')
        elif not above_table:
            faults.error(token, message, hint="a comment stands in {braces} or after ;")


def _check_header(text: str, header: Token, below: list[Token], faults: Faults) -> None:
    """Refuse the two tables whose moves could go to the wrong players unnoticed."""
    cells = [token for token in one_by_one(below) if token.type in MOVE_TOKENS or token.type == "NUMBER"]
    first_row = [token for token in cells[:3] if not breaks_between(text, cells[0], token)]
    numbers = [token for token in cells if token.type == "NUMBER"]
    sides = [name for name in map(heading_name, re.findall(r"\w+", header)) if name]
    if len(sides) > 2 and len(first_row) > 1 and not numbers:
        faults.error(header, "blocks of columns side by side need move numbers")
    elif heading_name(parts(header)[0]) == "White" and _is_whole_first_move(first_row):
        hint = "give Black's first move a row of its own, or put Black first in the header"
        faults.error(first_row[1], "the header gives this move to White, but Black moves first", hint=hint)


def _is_whole_first_move(row: list[Token]) -> bool:
    return [token.type == "NUMBER" for token in row] == [True, False, False] and number_of(row[0]) == 1
