"""Words that stand round a game, such as a title or a greeting, and whether they hide part of one."""

import re

from abandekit.notation.grammar import heading_name, which_word, words_in
from abandekit.notation.tokens import MOVES, Token, tokens_in
from abandekit.support.wording import Message

# Dates and times of day look like scores.
_DATE_OR_TIME = re.compile(
    r"""(?<![0-9]) (?:
        [0-9]{1,2} [-–] [0-9]{1,2} \.? [ ] \w{1,12} ,? [ ] [0-9]{4}                 # 12-13 December 2026
      | [0-9]{4} [-/.] [0-9]{1,2} [-/.] [0-9]{1,2} (?: [ T] [0-9]{1,2} : [0-9:]+ )?  # 2026-12-13 14:13
      | [0-9]{4} ,? [ ] (?: \w{2,4} [ ] )? [0-9]{1,2} : [0-9:]+                      # 2026 at 14:13
      | [0-9]{1,2} : [0-9]{2} (?: : [0-9]{2} | [ ]? (?: am | pm | uhr | h ) \b )     # 14:13:00, 2:13 pm
    )""",
    re.VERBOSE | re.IGNORECASE,
)
# All that parts words, but not the signs inside 0.5, 14:13 and 1,-1.
_PUNCTUATION = re.compile(r"""[;"'“”„«»()\[\]{}<*]|[.,:!?](?![-0-9])|(?<![0-9])[.,:]|,(?=[01]-[01]\b)""")
# Two numbers are taken for a score if they add up to that of a finished game of Abande or Abeo.
_LIKELY_TOTALS = {*range(10, 37), 61}


def is_title(text: str) -> bool:
    """Whether a line above a table can be its title: it is no sentence, and no fact that would be lost."""
    first, *others = re.split(r"\t| {2}", text)
    looks_like_a_tag = (others and heading_name(first)) or which_word(
        first.partition(" ")[0], "White", "Black"
    )
    return not (text.endswith((".", ",", ":", "!", "?")) or looks_like_a_tag or words_in(text, "outcome"))


def is_name_of_a_cell(text: str) -> bool:
    """Whether a text is like `A1` or `B2`, as players and groups are sometimes called."""
    return re.fullmatch("[A-Z][0-9]", text) is not None


def _tokens(text: str) -> list[tuple[Token, Token | None]]:
    """Each token of the words, with the one after it."""
    tokens = list(tokens_in(_PUNCTUATION.sub(" ", _DATE_OR_TIME.sub(" ", text))))
    return list(zip(tokens, [*tokens[1:], None], strict=False))


def hidden_move(text: str, is_title: bool = False) -> str | None:
    """The first move among the words. `pass` before another word is a verb."""
    tokens = _tokens(text)
    moves = [
        token
        for token, following in tokens
        if token.type in MOVES and not (token.type == "PASS" and _is_word(following))
    ]
    if len(moves) == 1 and _is_name_or_number(moves[0], is_title and len(tokens) > 1):
        return None
    return moves[0].text if moves else None


def hidden_fact(text: str, is_title: bool = False, scores: bool = True) -> str | None:
    """The move, result or score that the words hold, named as in `the move c3`. None if they hold none."""
    if move := hidden_move(text, is_title):
        return Message("the move {move}", move=move)
    for token, following in _tokens(text):
        if _is_result(token, following):
            return Message("the result {text}", text=token.text)
        if scores and token.type == "SCORE" and _is_likely_score(token.text):
            return Message("the score {text}", text=token.text)
    return "a result" if words_in(text, "White", "Black") and words_in(text, "outcome") else None


def _is_word(token: Token | None) -> bool:
    return token is not None and token.type == "WORD"


def _is_name_or_number(move: Token, in_title: bool) -> bool:
    """One alone, `3,5` is a decimal number, and in a title `A1` is a group or a room."""
    return move.type == "PLACE" and ("," in move.text or (in_title and is_name_of_a_cell(move.text)))


def _is_result(token: Token, following: Token | None) -> bool:
    """Whether a token among words is a result. `1/2` is a fraction, and `draw` before a word a verb."""
    if token.type == "VERDICT":
        return bool(words_in(token.text, "White", "Black")) or not _is_word(following)
    return token.type == "RESULT" and token.text not in ("1/2", "½")


def _is_likely_score(text: str) -> bool:
    numbers = re.findall(r"[0-9]+", text)
    has_leading_zero = any(number != str(int(number)) for number in numbers)
    return sum(map(int, numbers)) in _LIKELY_TOTALS and not has_leading_zero
