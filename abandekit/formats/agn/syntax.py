"""Parsing the tokens of one game with Lark.

The result is a `WrittenGame`, which describes the game as it is written. Unlike a record, it keeps every token with
its offsets in the text. `builder` makes the record from it, and the editors in `storing` use the offsets to change
a file in place.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

from lark import UnexpectedToken

from abandekit.notation.grammar import parser
from abandekit.notation.moves import misplaced_null, spells_null
from abandekit.notation.tokens import CLAIMS, COMMENTS, MOVES, PROSE, Token
from abandekit.records.problem import MAX_READING_PROBLEMS, Location, Problem, in_file_order
from abandekit.support import limits
from abandekit.support.wording import quoted


class Span(NamedTuple):
    """The part `text[start:end]` of a game's text."""

    start: int
    end: int


class WrittenTag(NamedTuple):
    """A tag as it is written, with the spans of the whole tag and of its value.

    `name` is in its standard spelling. `is_label` is true for the form `White: Player A`, and false for the form
    `[White "Player A"]`.
    """

    name: str
    value: str
    span: Span
    value_span: Span
    is_label: bool


@dataclass(slots=True)
class WrittenPly:
    """The tokens of one ply.

    `numbers` are the move numbers before the move, and `signs` are its marks and glyphs. `comments` also includes
    any comments that are written after the next move number or after the result.
    """

    numbers: list[Token]
    move: Token
    signs: list[Token] = field(default_factory=list)
    comments: list[Token] = field(default_factory=list)
    variations: list[WrittenLine] = field(default_factory=list)
    # The offset after the move and the marks, comments and variations that directly follow it.
    end: int = 0

    def add_comment(self, token: Token) -> None:
        """Attach a comment to the ply, or to its last variation if it has one. A clock time always goes to the ply."""
        if self.variations and token.type != "CLOCK":
            self.variations[-1].comments_after.append(token)
        else:
            self.comments.append(token)


@dataclass(slots=True)
class WrittenLine:
    """The tokens of the main line or of a variation.

    A variation's `span` includes its brackets. `comments` are the comments before the first move.
    """

    span: Span = field(default=Span(0, 0))
    comments: list[Token] = field(default_factory=list)
    plies: list[WrittenPly] = field(default_factory=list)
    # Move numbers at the end of the line, with no move after them.
    last_numbers: list[Token] = field(default_factory=list)
    # The comments between a variation's closing bracket and the next variation or move. They are outside `span`.
    comments_after: list[Token] = field(default_factory=list)

    def add_comment(self, token: Token) -> None:
        if self.plies:
            self.plies[-1].add_comment(token)
        else:
            self.comments.append(token)


@dataclass(slots=True)
class WrittenGame:
    """The tokens of one game.

    `head` has the tokens above the moves, such as tags and titles. `tail` has the tokens below the moves, such as
    the result. All comments are in `line`, wherever they are written.
    """

    head: list[Token] = field(default_factory=list)
    line: WrittenLine = field(default_factory=WrittenLine)
    tail: list[Token] = field(default_factory=list)


# A function that converts an offset and a length in a game's text to a location in the file.
LocateSpan = Callable[[int, int], Location]


class ProblemCollector:
    """Collects the problems of one game, each with the token or span where it occurs."""

    def __init__(self) -> None:
        self.found: list[tuple[Token | Span, Problem]] = []

    def add(self, where: Token | Span, problem: Problem) -> None:
        self.found.append((where, problem))

    def error(self, where: Token | Span, message: str, hint: str = "", code: str = "syntax") -> None:
        self.add(where, Problem(code, message, hint=hint))

    def warn(self, where: Token, code: str, message: str, hint: str = "", ply: int | None = None) -> None:
        self.add(where, Problem(code, message, severity="warning", ply=ply, hint=hint))

    def located(self, locate: LocateSpan) -> tuple[Problem, ...]:
        """Return the problems that are worth showing, in the order of the text, with their locations filled in.

        Only about `MAX_READING_PROBLEMS` errors and as many warnings are returned.
        """
        errors, numbers, others = [], [], []
        for where, problem in sorted(self.found, key=lambda entry: entry[0].start):
            if problem.severity == "error":
                errors.append((where, problem))
            elif problem.code == "move-number":
                numbers.append((where, problem))
            else:
                others.append((where, problem))
        # Unreadable text usually upsets the move numbers too, so wrong numbers are shown only if there is no error.
        shown = (errors or numbers)[:MAX_READING_PROBLEMS] + others[:MAX_READING_PROBLEMS]
        # An error without a move means that text was lost, and the writers refuse such a record. So one such
        # error is kept even beyond the limit.
        shown += [
            (where, problem) for where, problem in errors[MAX_READING_PROBLEMS:] if problem.move is None
        ][:1]
        located = (replace(problem, location=locate(at.start, at.end - at.start)) for at, problem in shown)
        return tuple(in_file_order(located))


def unreadable_move(text: str, ply: int | None) -> Problem:
    """Return the error for text that is in a move's place but is not a move. `ply` is None inside a variation."""
    message = f"cannot read {quoted(text)}"
    hint = "write a move like d4, d5-d4 or pass, and put a comment into {braces}"
    if not text.strip("?"):
        message = "a move is missing or could not be read here"
        hint = "type in the move, or use abandekit repair to find the moves that fit"
    elif spells_null(text):
        message = misplaced_null(quoted(text))
        hint = "write a pass as pass, and an unknown move as ?"
    elif text in ("(", ")"):
        message = "this bracket has no matching bracket, or no move before it"
        hint = "write a variation in brackets after the move that it replaces, as in 1. d5 (1. c3)"
    return Problem("syntax", message, ply=ply, move=text, hint=hint)


def tag_given_twice(name: str) -> Problem:
    return Problem("bad-tag", f"the tag {quoted(name)} is given twice", hint="delete one of the two")


class _ParseTree(Protocol):
    """A node of Lark's parse tree. Lark's class `Tree` is not used, because its type hints exclude our tokens."""

    data: str
    children: list[Any]


def parse_game(tokens: list[Token], problems: ProblemCollector) -> WrittenGame:
    """Parse the tokens of one game, which must be in playing order. Syntax errors are added to `problems`."""
    game = WrittenGame()
    for child in _parse(_with_interruptions_marked(tokens), problems).children:
        if isinstance(child, Token):
            _add_token(game.line, game.tail, child)
        elif child.data == "line":
            _add_line(game.line, child)
        else:
            for token in child.children:
                _add_token(game.line, game.head, token)
    return game


def _with_interruptions_marked(tokens: list[Token]) -> list[Token]:
    """Return the tokens with the changes that the grammar needs for text in the middle of the moves.

    Prose and labels between the moves become unreadable moves (STRAY). A table's header that is repeated there, as
    on a second page, is dropped.
    """
    indexes = [index for index, token in enumerate(tokens) if token.type in MOVES or token.type == "NUMBER"]
    if not indexes:
        return tokens
    first, last = indexes[0], indexes[-1]
    result = next((index for index in range(last, len(tokens)) if tokens[index].type in CLAIMS), last)
    marked = tokens[:first]
    for index, token in enumerate(tokens[first:], first):
        is_inside = (token.type in PROSE and index < result) or (token.type == "LABELS" and index < last)
        if token.type != "HEADER":
            marked.append(token._replace(type="STRAY") if is_inside else token)
    return marked


def _parse(tokens: list[Token], problems: ProblemCollector) -> _ParseTree:
    """Feed the tokens to Lark's parser, and return the tree.

    The parser recovers from a token that it does not expect, so that one slip causes only one problem. If it cannot
    recover, it reports the token and ignores the rest of the game.
    """
    feed: Callable[..., Any] = parser().parse_interactive(start="game").parser_state.feed_token
    opened: list[Token] = []
    has_ended = False

    def close_variations(at: int) -> None:
        while opened:
            problems.error(opened.pop(), "this variation is never closed", "end the variation with )")
            feed(Token("CLOSE", "", at, at, 0))

    for token in tokens:
        if token.type in CLAIMS or token.type in PROSE or token.type == "LABELS":
            close_variations(token.start)
        if token.type == "CLOSE" and not opened:
            token = token._replace(type="STRAY")
        try:
            feed(token)
        except UnexpectedToken:
            if has_ended or not _recover(token, feed, problems):
                ending = "the result" if has_ended else "the end of the game"
                problems.error(token, f"{quoted(token.text)} comes after {ending}", "move it or delete it")
                break
        has_ended = has_ended or token.type in CLAIMS
        if token.type == "OPEN":
            opened.append(token)
            limits.DEPTH.check(len(opened))
        elif token.type == "CLOSE":
            opened.pop()
    close_variations(tokens[-1].end if tokens else 0)
    tree: _ParseTree = feed(Token("$END", "", 0, 0, 0), True)
    return tree


def _recover(token: Token, feed: Callable[[Token], object], problems: ProblemCollector) -> bool:
    """Treat an unexpected token as an unreadable move. Return False if a move is not allowed there either.

    An unexpected `(` gets a placeholder move in front of it instead, so that the variation can still be parsed.
    """
    try:
        if token.type == "OPEN":
            feed(token._replace(type="MISSING"))
            feed(token)
            problems.error(token, "a variation must come after the move that it replaces")
        else:
            feed(token._replace(type="STRAY"))
    except UnexpectedToken:
        return False
    return True


def _add_token(part: WrittenLine | WrittenPly, others: list[Token], token: Token) -> None:
    """Attach the token to `part` if it is a comment, and append it to `others` if it is not."""
    if token.type in COMMENTS:
        part.add_comment(token)
    else:
        others.append(token)


def _add_line(line: WrittenLine, tree: _ParseTree) -> None:
    numbers: list[Token] = []
    for child in tree.children:
        if child.data == "number":
            for token in child.children:
                _add_token(line, numbers, token)
        elif child.children[0].type != "MISSING":
            line.plies.append(_ply(numbers, *child.children))
            numbers = []
    line.last_numbers = numbers


def _ply(numbers: list[Token], move: Token, *notes: Token | _ParseTree) -> WrittenPly:
    ply = WrittenPly(numbers, move, end=move.end)
    for note in notes:
        if isinstance(note, Token):
            _add_token(ply, ply.signs, note)
            ply.end = note.end
        else:
            ply.variations.append(_variation(note))
            ply.end = ply.variations[-1].span.end
    return ply


def _variation(tree: _ParseTree) -> WrittenLine:
    opening, *inside, closing = tree.children
    line = WrittenLine(Span(opening.start, closing.end))
    for child in inside:
        if isinstance(child, Token):
            line.add_comment(child)
        else:
            _add_line(line, child)
    return line
