"""Reads and formats the three facts about the end of a game.

- The result says who won: `1-0` (White), `0-1` (Black), `1/2-1/2` (a draw), `0-0` (both lose) or `*` (no
  result).
- The score gives the points on the board, with White's points first: `14:13`.
- The termination says why the game ended, such as `resignation`.
"""

import re
from typing import NamedTuple

from abandekit.notation.grammar import parts, terminal, words_in
from abandekit.notation.tokens import DASHES
from abandekit.support.wording import Phrase, marked

RESULTS = ("1-0", "0-1", "1/2-1/2", "0-0", "*")
RESULT_WORDS = {
    "1-0": marked("White wins"),
    "0-1": marked("Black wins"),
    "1/2-1/2": marked("Draw"),
    "0-0": marked("Both lose"),
}
# Every termination after the first means that the written moves stop before the end of the game.
TERMINATIONS = (
    marked("normal"),
    marked("resignation"),
    marked("time"),
    marked("agreement"),
    marked("adjudication"),
    marked("abandoned"),
    marked("forfeit"),
    marked("bye"),
    marked("unrecorded"),
)

_FORFEITS = {"+/-": "1-0", "-/+": "0-1", "-/-": "0-0"}
_PLAIN_DASHES = dict.fromkeys(map(ord, DASHES), "-")


class Score(NamedTuple):
    """A number for White and a number for Black: their points, or in `Position.hands` their pieces in hand.

    >>> score = Score(14, 13)
    >>> str(score), score.white, score == (14, 13)
    ('14:13', 14, True)
    """

    white: int
    black: int

    def __str__(self) -> str:
        return f"{self.white}:{self.black}"


def cause_name(cause: str) -> Phrase:
    """Translate one of the TERMINATIONS, or the word `ruling`, into the current language."""
    return Phrase("ruling") if cause == "ruling" else Phrase(cause)


def result_of(score: Score) -> str:
    """Return the result of a game that ends with this score."""
    if score.white == score.black:
        return "1/2-1/2"
    return "1-0" if score.white > score.black else "0-1"


def reversed_result(result: str) -> str:
    """Return the result with White and Black exchanged, such as `0-1` for `1-0`."""
    return {"1-0": "0-1", "0-1": "1-0"}.get(result, result)


def typeset_result(result: str) -> str:
    """Format a result for print, with an en dash and with `½` for `1/2`. The result `*` gives an empty string."""
    return result.strip("*").replace("1/2", "½").replace("-", "–")


def parse_score(text: str) -> Score | None:
    """Parse a score such as `14:13` or `14 - 13`. Return None if the text is anything else."""
    match = terminal("POINTS").fullmatch(" ".join(text.split()))
    return Score(int(match[1]), int(match[2])) if match else None


def parse_result(text: str) -> str | None:
    """Return the standard spelling of a result that is written in figures, or None if the text is anything else.

    >>> parse_result("1:0"), parse_result("½-½"), parse_result("0,5"), parse_result("2-0")
    ('1-0', '1/2-1/2', '1/2-1/2', None)
    """
    plain = _without_typography(text).replace(":", "-")
    for half in ("½", "0.5", "0,5"):
        plain = plain.replace(half, "1/2")
    if plain == "1/2":
        return "1/2-1/2"
    return plain if plain in RESULTS else None


def parse_forfeit(text: str) -> str | None:
    """Return the result of a forfeit, such as `1-0` for `+/-` or `1F-0F`, or None if the text is anything else."""
    plain = _without_typography(text).upper()
    if figures := re.fullmatch(r"([01])F?[-:]([01])F?", plain):
        return parse_result("-".join(figures.groups())) if "F" in plain else None
    return _FORFEITS.get(plain.replace(":", "/"))


def _without_typography(text: str) -> str:
    return "".join(text.split()).translate(_PLAIN_DASHES)


def named_cause(text: str) -> str | None:
    """Return the termination that a word or a sentence names.

    Return None if the text names no termination, names several, or contains a negation such as `not`.

    >>> named_cause("Black resigned"), named_cause("kampflos"), named_cause("not by default")
    ('resignation', 'forfeit', None)
    """
    causes = set(words_in(text, *TERMINATIONS, "resigns", "not"))
    if "resigns" in causes:
        causes = causes - {"resigns"} | {"resignation"}
    if causes == {"time", "forfeit"}:
        return "time"
    return causes.pop() if len(causes) == 1 and "not" not in causes else None


def claims_in(ending: list[tuple[str, str]]) -> list[tuple[int, str, str]]:
    """Turn the tokens that follow a game's moves into the tags Result, Score and Termination.

    `ending` lists the type and the text of each RESULT, VERDICT and SCORE token. A VERDICT is a result in
    words. Each item returned is the index of a token, the name of a tag that the token gives, and the tag's
    value.

    A score normally gives White's points first. After a phrase such as `Black wins`, the winner gets the
    higher number:

    >>> claims_in([("VERDICT", "Black wins"), ("SCORE", "14:13")])
    [(0, 'Result', '0-1'), (1, 'Score', '13:14')]
    """
    claims = []
    leader = None
    for index, (kind, text) in enumerate(ending):
        if kind == "RESULT" and (result := parse_result(text.rstrip("."))) not in (None, "*"):
            claims.append((index, "Result", str(result)))
        elif kind == "RESULT" and (result := parse_forfeit(text.rstrip("."))):
            claims += [(index, "Result", result), (index, "Termination", "forfeit")]
        elif kind == "VERDICT":
            winner, cause = _winner(text), named_cause(text)
            claims.append((index, "Result", {"White": "1-0", "Black": "0-1", None: "1/2-1/2"}[winner]))
            if cause:
                claims.append((index, "Termination", cause))
            # After a resignation or a loss on time, the winner need not have the higher score.
            leader = None if cause else winner
        elif kind == "SCORE" and len(ending) == 1 and text.rstrip(".") in ("1:0", "0:1"):
            # In German, 1:0 is the usual way to write the result 1-0.
            claims.append((index, "Result", text[:3].replace(":", "-")))
        elif kind == "SCORE" and (match := terminal("POINTS").search(text)):
            points = [int(part) for part in parts(match)]
            if leader:
                points.sort(reverse=leader == "White")
            claims.append((index, "Score", str(Score(*points))))
    return claims


def _winner(verdict: str) -> str | None:
    """Return the winner in a phrase such as `White wins` or `Black resigns`, or None for a draw."""
    sides = words_in(verdict, "White", "Black")
    if not sides:
        return None
    if words_in(verdict, "resigns"):
        return "Black" if sides[0] == "White" else "White"
    return sides[0]
