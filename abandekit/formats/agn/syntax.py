"""Lark's parse of one game's tokens."""

from collections.abc import Callable, Sequence

from lark import Token, Tree, UnexpectedToken

from abandekit.formats.agn.faults import Faults
from abandekit.formats.agn.tokens import ENDING_TOKENS
from abandekit.notation.grammar import parser
from abandekit.problem import quoted

Node = Token | Tree[Token]

MOST_SHAPES = 1000
LONGEST_SHAPE = 20
# The parse depends on the kinds of token alone, and clean games come in few shapes. For each shape
# without variations or faults, this holds the indexes at which the parser began the line and the ending.
_shapes: dict[tuple[str, ...], tuple[int, int]] = {}


def parse_game(tokens: list[Token], faults: Faults) -> tuple[int, Sequence[Node], list[Token]]:
    """How many tokens the head has, the line, and the ending."""
    shape = tuple([token.type for token in tokens])
    if shape in _shapes:
        line, ending = _shapes[shape]
        return line, tokens[line:ending], tokens[ending:]
    sections: dict[str, list[Node]] = {"head": [], "line": [], "ending": []}
    for section in _parse(tokens, faults).children:
        assert isinstance(section, Tree)
        sections[section.data] = section.children
    head, items, closing = sections.values()
    is_flat = head + items + closing == tokens
    if is_flat and len(shape) <= LONGEST_SHAPE and len(_shapes) < MOST_SHAPES:
        _shapes[shape] = len(head), len(head) + len(items)
    return len(head), items, [token for token in closing if isinstance(token, Token)]


def _parse(tokens: list[Token], faults: Faults) -> Tree[Token]:
    """Feed the parser, and recover from what it cannot take, so that one fault is one problem."""
    feed = parser().parse_interactive(start="game").parser_state.feed_token
    opened: list[Token] = []
    ended = False
    for token in tokens:
        if token.type == "CLOSE" and not opened:
            token = token.update("UNREADABLE")
        kind = token.type
        if kind in ENDING_TOKENS:
            _close(opened, feed, faults)
            ended = True
        try:
            feed(token)
        except UnexpectedToken:
            if ended:
                faults.error(token, f"{quoted(token.strip())} comes after the result")
                break
            feed(token.update("UNREADABLE"))
            continue
        if kind == "OPEN":
            opened.append(token)
        elif kind == "CLOSE":
            opened.pop()
    _close(opened, feed, faults)
    tree: Tree[Token] = feed(Token("$END", ""), True)
    return tree


def _close(opened: list[Token], feed: Callable[[Token], object], faults: Faults) -> None:
    while opened:
        faults.error(opened[-1], "this variation is never closed", hint="end it with )")
        feed(opened.pop().update("CLOSE"))
