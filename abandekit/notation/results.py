"""Results, scores, and the reasons why a game ended."""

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
    """A count for each side, White first."""

    white: int
    black: int

    def __str__(self) -> str:
        return f"{self.white}:{self.black}"


def cause_name(cause: str) -> Phrase:
    """The word for one of the TERMINATIONS, or for a `ruling`."""
    return Phrase("ruling") if cause == "ruling" else Phrase(cause)


def result_of(score: Score) -> str:
    if score.white == score.black:
        return "1/2-1/2"
    return "1-0" if score.white > score.black else "0-1"


def reversed_result(result: str) -> str:
    """The result with White and Black exchanged."""
    return {"1-0": "0-1", "0-1": "1-0"}.get(result, result)


def typeset_result(result: str) -> str:
    """A result as in print, with a half sign and a dash. Nothing for `*`."""
    return result.strip("*").replace("1/2", "½").replace("-", "–")


def parse_score(text: str) -> Score | None:
    """The score that the whole text spells, such as `14:13` or `14 - 13`."""
    match = terminal("POINTS").fullmatch(" ".join(text.split()))
    return Score(int(match[1]), int(match[2])) if match else None


def parse_result(text: str) -> str | None:
    """The result that the whole text spells in figures, such as `½-½`, `1:0` or `0,5`."""
    plain = _without_typography(text).replace(":", "-")
    for half in ("½", "0.5", "0,5"):
        plain = plain.replace(half, "1/2")
    if plain == "1/2":
        return "1/2-1/2"
    return plain if plain in RESULTS else None


def parse_forfeit(text: str) -> str | None:
    """The result that the whole text spells as a forfeit, such as `+/-` or `1F-0F`."""
    plain = _without_typography(text).upper()
    if figures := re.fullmatch(r"([01])F?[-:]([01])F?", plain):
        return parse_result("-".join(figures.groups())) if "F" in plain else None
    return _FORFEITS.get(plain.replace(":", "/"))


def _without_typography(text: str) -> str:
    return "".join(text.split()).translate(_PLAIN_DASHES)


def named_cause(text: str) -> str | None:
    """The termination that a word or a sentence names, unless it names several or denies one."""
    causes = set(words_in(text, *TERMINATIONS, "resigns", "not"))
    if "resigns" in causes:
        causes = causes - {"resigns"} | {"resignation"}
    if causes == {"time", "forfeit"}:
        return "time"
    return causes.pop() if len(causes) == 1 and "not" not in causes else None


def claims_in(ending: list[tuple[str, str]]) -> list[tuple[int, str, str]]:
    """What an ending states. It is given as the type and text of each RESULT, VERDICT and SCORE token.

    Each claim is the index of its token, a tag's name, and its value.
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
            # A player can resign or lose on time while ahead.
            leader = None if cause else winner
        elif kind == "SCORE" and len(ending) == 1 and text.rstrip(".") in ("1:0", "0:1"):
            # That is how German writes a result.
            claims.append((index, "Result", text[:3].replace(":", "-")))
        elif kind == "SCORE" and (match := terminal("POINTS").search(text)):
            points = [int(part) for part in parts(match)]
            if leader:
                points.sort(reverse=leader == "White")
            claims.append((index, "Score", str(Score(*points))))
    return claims


def _winner(verdict: str) -> str | None:
    sides = words_in(verdict, "White", "Black")
    if not sides:
        return None
    if words_in(verdict, "resigns"):
        return "Black" if sides[0] == "White" else "White"
    return sides[0]
