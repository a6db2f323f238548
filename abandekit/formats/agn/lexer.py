"""A game's tokens, with those that only their surroundings can tell: lines of words, clock times, null moves."""

from collections.abc import Iterator
from itertools import takewhile

from abandekit.notation.grammar import terminal, words_in
from abandekit.notation.results import TERMINATIONS
from abandekit.notation.tokens import CLAIMS, COMMENTS, MOVES, Token, scanner, tokens_in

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
    depth = 0
    token = next_token(text, start, stop, breaks=1)
    while token:
        if token.begins_line or last in CLAIMS or token.type == "VERDICT":
            token = _line_of_words(text, token, stop, among_moves=last in _PLAY) or token
        elif has_clocks and last in _PLAY - {"NUMBER"}:
            token = _clock(text, token, stop) or token
        if token.type == "BROKEN_TAG" and last in _PLAY and not token.begins_line:
            token = token._replace(type="STRAY")
        if token.type == "HEADER":
            has_clocks = bool(words_in(token.text, "time_heading"))
        if token.type == "CLOCK" or token.type not in COMMENTS:
            last = token.type
        if token.type in ("OPEN", "CLOSE"):
            depth = max(0, depth + (1 if token.type == "OPEN" else -1))
        yield token
        null = _null_move(text, token.end, stop) if depth else None
        token = null or next_token(text, token.end, stop)


def _null_move(text: str, at: int, stop: int) -> Token | None:
    gap = terminal("GAP").match(text, at, stop)
    match = terminal("NULL").match(text, gap.end() if gap else at, stop)
    return match and Token("NULL", match[0], *match.span(), text.count("\n", at, match.start()))


def _clock(text: str, token: Token, stop: int) -> Token | None:
    match = terminal("CLOCK").match(text, token.start, stop)
    return Token("CLOCK", match[0], token.start, match.end(), token.breaks) if match else None


def _line_of_words(text: str, first: Token, stop: int, among_moves: bool) -> Token | None:
    """The line from `first` on as one WORDS token, if it is prose. It ends before a comment or a tag."""
    can_begin = (
        ("WORD", "STRAY", "VERDICT")
        if among_moves
        else ("WORD", "STRAY", "VERDICT", "NUMBER", "SMUDGE", "OPEN")
    )
    if first.type not in can_begin:
        return None
    judged = text[first.start : min(stop, first.start + _JUDGED)].partition("\n")[0].partition("{")[0]
    tokens = list(takewhile(lambda token: token.type != "TAG", tokens_in(judged)))
    if not _is_prose(tokens, among_moves) or not (
        line := terminal("REST_OF_WORDS").match(text, first.start, stop)
    ):
        return None
    words = line[0].rstrip()
    return Token("WORDS", words, first.start, first.start + len(words), first.breaks)


def _is_prose(line: list[Token], among_moves: bool) -> bool:
    kinds = [token.type for token in line]
    if kinds[:1] == ["VERDICT"]:
        return kinds[1:2] == ["WORD"] and _begins_another_sentence(*line[:2])
    words, moves = kinds.count("WORD"), sum(kind in MOVES or kind == "SMUDGE" for kind in kinds)
    if among_moves:
        return words > moves
    # Away from the moves, a line needs no words to be prose: it may be a telephone number or a date.
    is_figures = "STRAY" in kinds or (kinds == ["NUMBER"] * 3 and len(line[-1].text) > 3)
    return words >= moves if words else is_figures and not moves


def _begins_another_sentence(verdict: Token, word: Token) -> bool:
    """Whether a verdict only begins a sentence, as in `Draw offered` and `Weiß gewinnt nicht`."""
    is_bare_draw = verdict.text[-1].isalpha() and not words_in(verdict.text, "White", "Black", *TERMINATIONS)
    return is_bare_draw or bool(words_in(word.text, "not"))
