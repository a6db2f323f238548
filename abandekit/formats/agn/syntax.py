"""Lark's parse of one game's tokens."""

from collections.abc import Callable
from typing import Any, Protocol

from lark import UnexpectedToken

from abandekit import limits
from abandekit.english import quoted
from abandekit.formats.agn.faults import Faults
from abandekit.formats.agn.written import Span, WrittenGame, WrittenLine, WrittenPly
from abandekit.notation.grammar import parser
from abandekit.notation.tokens import CLAIMS, COMMENTS, MOVES, PROSE, Token


class _Tree(Protocol):
    """What Lark makes of a rule. Its own type does not allow for our tokens."""

    data: str
    children: list[Any]


def parse_game(tokens: list[Token], faults: Faults) -> WrittenGame:
    game = WrittenGame()
    for child in _parse(_with_inside_marked(tokens), faults).children:
        if isinstance(child, Token):
            _add_token(game.line, game.tail, child)
        elif child.data == "line":
            _add_line(game.line, child)
        else:
            for token in child.children:
                _add_token(game.line, game.head, token)
    return game


def _with_inside_marked(tokens: list[Token]) -> list[Token]:
    """Words and labels among the moves are unreadable. A header there only begins another page."""
    play = [index for index, token in enumerate(tokens) if token.type in MOVES or token.type == "NUMBER"]
    if not play:
        return tokens
    first, last = play[0], play[-1]
    result = next((index for index in range(last, len(tokens)) if tokens[index].type in CLAIMS), last)
    marked = tokens[:first]
    for index, token in enumerate(tokens[first:], first):
        is_inside = (token.type in PROSE and index < result) or (token.type == "LABELS" and index < last)
        if token.type != "HEADER":
            marked.append(token._replace(type="STRAY") if is_inside else token)
    return marked


def _parse(tokens: list[Token], faults: Faults) -> _Tree:
    """Feed the parser, and recover from what it cannot take, so that one fault is one problem."""
    feed: Callable[..., Any] = parser().parse_interactive(start="game").parser_state.feed_token
    opened: list[Token] = []
    has_ended = False

    def close_variations(at: int) -> None:
        while opened:
            faults.error(opened.pop(), "this variation is never closed", hint="end it with )")
            feed(Token("CLOSE", "", at, at, 0))

    for token in tokens:
        if token.type in CLAIMS or token.type in PROSE or token.type == "LABELS":
            close_variations(token.start)
        if token.type == "CLOSE" and not opened:
            token = token._replace(type="STRAY")
        try:
            feed(token)
        except UnexpectedToken:
            if has_ended or not _recover(token, feed, faults):
                where = "the result" if has_ended else "the end of the game"
                faults.error(token, f"{quoted(token.text)} comes after {where}")
                break
        has_ended = has_ended or token.type in CLAIMS
        if token.type == "OPEN":
            opened.append(token)
            limits.DEPTH.check(len(opened))
        elif token.type == "CLOSE":
            opened.pop()
    close_variations(tokens[-1].end if tokens else 0)
    tree: _Tree = feed(Token("$END", "", 0, 0, 0), True)
    return tree


def _recover(token: Token, feed: Callable[[Token], object], faults: Faults) -> bool:
    """Let a token that is out of place stand for a move. False if no move can stand there either."""
    try:
        if token.type == "OPEN":
            feed(token._replace(type="MISSING"))
            feed(token)
            faults.error(token, "a variation must follow the move that it stands in for")
        else:
            feed(token._replace(type="STRAY"))
    except UnexpectedToken:
        return False
    return True


def _add_token(part: WrittenLine | WrittenPly, others: list[Token], token: Token) -> None:
    if token.type in COMMENTS:
        part.add_comment(token)
    else:
        others.append(token)


def _add_line(line: WrittenLine, tree: _Tree) -> None:
    numbers: list[Token] = []
    for child in tree.children:
        if child.data == "number":
            for token in child.children:
                _add_token(line, numbers, token)
        elif child.children[0].type != "MISSING":
            line.plies.append(_ply(numbers, *child.children))
            numbers = []
    line.last_numbers = numbers


def _ply(numbers: list[Token], move: Token, *notes: Token | _Tree) -> WrittenPly:
    ply = WrittenPly(numbers, move, end=move.end)
    for note in notes:
        if isinstance(note, Token):
            _add_token(ply, ply.signs, note)
            ply.end = note.end
        else:
            ply.variations.append(_variation(note))
            ply.end = ply.variations[-1].span.end
    return ply


def _variation(tree: _Tree) -> WrittenLine:
    opening, *inside, closing = tree.children
    line = WrittenLine(Span(opening.start, closing.end))
    for child in inside:
        if isinstance(child, Token):
            line.add_comment(child)
        else:
            _add_line(line, child)
    return line
