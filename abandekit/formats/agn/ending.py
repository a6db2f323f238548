"""What a closing result, in figures or in words, claims."""

from lark import Token

from abandekit.formats.agn.faults import Faults
from abandekit.formats.tags import heading_name, result_spelling
from abandekit.notation.grammar import parts
from abandekit.problem import quoted
from abandekit.record import RESULTS, Target

_TERMINATIONS = {
    "resignation": ("resign", "auf", "abbandon"),
    "time": ("time",),
    "forfeit": ("forfeit",),
    "agreement": ("agreement",),
}
_LOSER_IS_NAMED = ("resigns", "resigned", "gibt", "abbandona")


def read_ending(
    tokens: list[Token], tags: dict[str, str], faults: Faults, spots: dict[Target, Token]
) -> dict[str, str]:
    """Fill in the tags from the ending. Returns the claims that contradict a tag."""
    stated: dict[str, str] = {}
    closing = {}
    for name, value, token in _claims(tokens):
        spots.setdefault(name, token)
        if stated.setdefault(name, value) != value:
            code = "score-mismatch" if name == "Score" else "result-mismatch"
            faults.error(token, f"the game closes with both {stated[name]} and {value}", code)
        elif tags.get(name, "") in ("", "*"):
            tags[name] = value
        elif tags[name] != value and name == "Termination":
            faults.error(token, f"these words mean {value}, but the tag says {quoted(tags[name])}", "bad-tag")
        elif tags[name] != value:
            closing[name] = value
    return closing


def _claims(tokens: list[Token]) -> list[tuple[str, str, Token]]:
    """A tag name, its value and the token that says so, for everything that the ending states."""
    found = []
    winner = None
    for token in tokens:
        if token.type == "RESULT":
            result = token.rstrip("\n.")
            result = result if result in RESULTS else result_spelling(result)
            if result != "*":
                found.append(("Result", result, token))
        elif token.type == "VERDICT":
            words = token.lower()
            winner = next(map(heading_name, parts(token)), None)
            if winner and any(word in words for word in _LOSER_IS_NAMED):
                winner = "White" if winner == "Black" else "Black"
            found.append(("Result", {"White": "1-0", "Black": "0-1", None: "1/2-1/2"}[winner], token))
            for termination, stems in _TERMINATIONS.items():
                if any(stem in words for stem in stems):
                    found.append(("Termination", termination, token))
                    # A player can resign or lose on time while ahead.
                    winner = None
        elif token.type == "SCORE":
            points = [int(part) for part in parts(token)]
            if winner:
                points.sort(reverse=winner == "White")
            found.append(("Score", f"{points[0]}:{points[1]}", token))
    return found
