"""A game's tokens, with those that only their surroundings can tell: lines of words, and clock times."""

from collections.abc import Iterator
from itertools import takewhile

from abandekit.notation.grammar import terminal
from abandekit.notation.tokens import CLAIMS, COMMENTS, MOVES, Token, scanner, tokens_in
from abandekit.notation.words import words_in

# A line is judged by this many characters, so that a very long one is not read again for each of its games.
_JUDGED = 200
_PLAY = MOVES | {"NUMBER", "SMUDGE", "MARK", "GLYPH", "OPEN", "CLOSE"}


def lex(text: str, start: int = 0, stop: int | None = None) -> Iterator[Token]:
    """The tokens from `start`, which is taken for the beginning of a line."""
    stop = len(text) if stop is None else stop
    next_token = scanner().next_token
    # The type of the last token that was no comment.
    last = ""
    has_clocks = False
    token = next_token(text, start, stop, breaks=1)
    while token:
        if token.begins_line or last in CLAIMS:
            token = _line_of_words(text, token, stop, among_moves=last in _PLAY) or token
        elif has_clocks and last in _PLAY - {"NUMBER"}:
            token = _clock(text, token, stop) or token
        if token.type == "BROKEN_TAG" and last in _PLAY and not token.begins_line:
            token = token._replace(type="STRAY")
        if token.type == "HEADER":
            has_clocks = bool(words_in(token.text, "time_heading"))
        if token.type == "CLOCK" or token.type not in COMMENTS:
            last = token.type
        yield token
        token = next_token(text, token.end, stop)


def _clock(text: str, token: Token, stop: int) -> Token | None:
    match = terminal("CLOCK").match(text, token.start, stop)
    return Token("CLOCK", match[0], token.start, match.end(), token.breaks) if match else None


def _line_of_words(text: str, first: Token, stop: int, among_moves: bool) -> Token | None:
    """The line from `first` on as one WORDS token, if it is prose. It ends before a comment or a tag."""
    if first.type not in (
        ("WORD", "STRAY") if among_moves else ("WORD", "STRAY", "NUMBER", "SMUDGE", "OPEN")
    ):
        return None
    judged = text[first.start : min(stop, first.start + _JUDGED)].partition("\n")[0].partition("{")[0]
    tokens = list(takewhile(lambda token: token.type != "TAG", tokens_in(judged)))
    kinds = [token.type for token in tokens]
    # Away from the moves, A1 and U16 may be names. If they are not, the words are refused for holding them.
    cells = [token for token in tokens if token.type in MOVES or token.type == "SMUDGE"]
    moves = sum(among_moves or "WORD" not in kinds or not token.text[0].isupper() for token in cells)
    # Away from the moves, a line needs no words to be prose: it may be a date or a telephone number.
    is_aside = not among_moves and not moves and "STRAY" in kinds
    is_prose = kinds.count("WORD") > moves or is_aside
    if not is_prose or not (prose := terminal("PROSE").match(text, first.start, stop)):
        return None
    words = prose[0].rstrip()
    return Token("WORDS", words, first.start, first.start + len(words), first.breaks)
