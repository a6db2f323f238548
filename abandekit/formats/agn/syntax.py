"""Lark's parse of one game's tokens: the game as it is written, each part with its span, and the faults found."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

from lark import UnexpectedToken

from abandekit.notation.grammar import parser
from abandekit.notation.moves import misplaced_null, spells_null
from abandekit.notation.tokens import CLAIMS, COMMENTS, MOVES, PROSE, Token
from abandekit.records.problem import MOST_OF_A_KIND, Location, Problem, in_file_order
from abandekit.support import limits
from abandekit.support.wording import Message, quoted


class Span(NamedTuple):
    start: int
    end: int


class WrittenTag(NamedTuple):
    """A tag with its spans, and its name in standard spelling. A label is one in the form `White: Player A`."""

    name: str
    value: str
    span: Span
    value_span: Span
    is_label: bool


@dataclass(slots=True)
class WrittenPly:
    """A ply's tokens. Comments after the next number, or after the result, are among them."""

    numbers: list[Token]
    move: Token
    signs: list[Token] = field(default_factory=list)
    comments: list[Token] = field(default_factory=list)
    variations: list[WrittenLine] = field(default_factory=list)
    # The offset after the last note that follows the move directly.
    end: int = 0

    def add_comment(self, token: Token) -> None:
        """Take a comment. After a variation it stays there, unless it is the move's time from a table."""
        if self.variations and token.type != "CLOCK":
            self.variations[-1].comments_after.append(token)
        else:
            self.comments.append(token)


@dataclass(slots=True)
class WrittenLine:
    """The main line, or a variation with its brackets."""

    span: Span = field(default=Span(0, 0))
    comments: list[Token] = field(default_factory=list)
    plies: list[WrittenPly] = field(default_factory=list)
    # Numbers that no move follows.
    last_numbers: list[Token] = field(default_factory=list)
    # Those behind a variation's closing bracket, and so outside `span`, up to the next variation or move.
    comments_after: list[Token] = field(default_factory=list)

    def add_comment(self, token: Token) -> None:
        if self.plies:
            self.plies[-1].add_comment(token)
        else:
            self.comments.append(token)


@dataclass(slots=True)
class WrittenGame:
    """A game's tokens. `head` is all above the moves but comments, and `tail` the same below them."""

    head: list[Token] = field(default_factory=list)
    line: WrittenLine = field(default_factory=WrittenLine)
    tail: list[Token] = field(default_factory=list)


# A place in the file for an offset and a length in the text.
Locate = Callable[[int, int], Location]


class Faults:
    """Gathers one game's problems. Only the few that are reported get their line and column worked out."""

    def __init__(self) -> None:
        self.found: list[tuple[Token | Span, Problem]] = []

    def add(self, where: Token | Span, problem: Problem) -> None:
        self.found.append((where, problem))

    def error(self, where: Token | Span, message: str, code: str = "syntax", hint: str = "") -> None:
        self.add(where, Problem(code, message, hint=hint))

    def warn(self, where: Token, code: str, message: str, hint: str = "", ply: int | None = None) -> None:
        self.add(where, Problem(code, message, severity="warning", ply=ply, hint=hint))

    def problems(self, locate: Locate) -> tuple[Problem, ...]:
        found = sorted(self.found, key=lambda fault: fault[0].start)
        errors = [fault for fault in found if fault[1].severity == "error"]
        numbers = [fault for fault in found if fault[1].code == "move-number"]
        others = [fault for fault in found if fault[1].severity != "error" and fault[1].code != "move-number"]
        # Round an unreadable token, the numbers are bound to be out of step.
        shown = (errors or numbers)[:MOST_OF_A_KIND] + others[:MOST_OF_A_KIND]
        # An unreadable move is kept in the record. A fault that loses text is always named.
        shown += [fault for fault in errors[MOST_OF_A_KIND:] if fault[1].move is None][:1]
        located = (
            replace(problem, location=locate(where.start, where.end - where.start))
            for where, problem in shown
        )
        return tuple(in_file_order(located))


def unreadable_move(text: str, ply: int | None) -> Problem:
    message: str = Message("cannot read {text:quoted}", text=text)
    hint = "a move looks like d4, d5-d4 or pass; a comment stands in {braces}"
    if not text.strip("?"):
        message, hint = "a move is missing or could not be read here", ""
    elif spells_null(text):
        message, hint = (
            misplaced_null(quoted(text)),
            "write a pass as pass, and a move that is not known as ?",
        )
    elif text in ("(", ")"):
        message, hint = "this bracket has no partner, or no move before it", ""
    return Problem("syntax", message, ply=ply, move=text, hint=hint)


def tag_given_twice(name: str) -> Problem:
    return Problem("bad-tag", Message("the tag {name:quoted} is given twice", name=name))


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
    """The tokens, with words and labels among the moves marked unreadable, and headers there dropped."""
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
                code = (
                    "{text:quoted} comes after the result"
                    if has_ended
                    else "{text:quoted} comes after the end of the game"
                )
                faults.error(token, Message(code, text=token.text))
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
