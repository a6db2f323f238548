"""Reads the Round tag, and puts the rounds of an event in order.

A round has either a number (`3`, `Round 3`, `3. Runde`) or a name (`Semi-final`). If the same players play
several games in a round, the tag can also number the game, as in `3.2` or `Final 2`.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from abandekit.support.wording import Phrase

_FINAL = "final"
# A pattern for each stage of a knockout, in English, German and Italian, in the order in which they are played.
_STAGES = (
    r"round of \d|achtel|ottavi|1/(8|16|32)\W*final",
    r"quarter|viertel|quarti|1/4\W*final",
    r"semi|halb|1/2\W*final",
    r"(third|3rd).place|for (third|3rd)|platz 3|bronze|terzo",
    _FINAL,
    r"play.?off|tie.?break|stich|spareggio",
)
# Words that can follow a round's number and are not a game's number, as in `3rd round` and `Round 3 of 7`.
_FILLER = r"\A(?:st|nd|rd|th|[°ºª])|round|runde|turno|game|partie|partita|\b(?:of|von|di) [0-9]+"
# Players often write their table beside the round, as in `1 (Tisch 2)`.
_TABLE = r"(?i)\(?\b(?:table|tisch|tavolo|board|brett) ?[0-9]+\)?"


class RoundTag(NamedTuple):
    """The parts of a Round tag: the round's `number` or its `name`, and the number of the `game` within the round."""

    number: int | None = None
    name: str = ""
    game: str = ""


class Round(NamedTuple):
    """A round of an event. A named round, such as a final, also has a number, which follows the numbered rounds."""

    number: int
    name: str = ""

    def __str__(self) -> str:
        return self.name or Phrase("Round {number}", number=self.number)


def _stage(name: str) -> int | None:
    """Return the index in _STAGES of the knockout stage that a round's name refers to, or None."""
    return next((stage for stage, words in enumerate(_STAGES) if re.search(words, name, re.IGNORECASE)), None)


def is_final(round: Round) -> bool:
    return _stage(round.name) == _STAGES.index(_FINAL)


def parse_round(text: str) -> RoundTag:
    """Split the value of a Round tag into its parts. All parts are empty if the round is unknown, as in `?`.

    >>> parse_round("Round 3.2")
    RoundTag(number=3, name='', game='2')
    >>> parse_round("Final 2")
    RoundTag(number=None, name='Final', game='2')
    """
    text = " ".join(re.sub(_TABLE, "", text).split()).strip("?-–—, ")
    number = re.search(r"[0-9]{1,9}", text)
    if number and _stage(text) is None:
        rest = re.sub(_FILLER, "", text[number.end() :].casefold())
        return RoundTag(int(number[0]), game=rest.strip(" .,-/").lstrip("0"))
    game = re.search(r"(?<!of)(?<!platz)[ ,.-]{1,2}(?:game )?([0-9]{1,2})\Z", text, re.IGNORECASE)
    return RoundTag(name=text[: game.start()], game=game[1]) if game else RoundTag(name=text)


def name_key(name: str) -> str:
    """Reduce a name to its letters and digits in lower case, so that `Semi-final` and `semifinal` are equal."""
    return "".join(filter(str.isalnum, name.casefold()))


def number_rounds(tags: Iterable[RoundTag]) -> dict[RoundTag, Round | None]:
    """Return the Round for each of an event's Round tags, or None for a tag that gives no round.

    Named rounds are numbered after the highest numbered round. Names that are not a stage of a knockout come
    first, in the order in which they appear. The knockout stages follow in their order of play.
    """
    tags = list(dict.fromkeys(tags))
    spellings: dict[str, str] = {}
    for tag in tags:
        if tag.name:
            spellings.setdefault(name_key(tag.name), tag.name)
    names = sorted(spellings.values(), key=lambda name: -1 if (stage := _stage(name)) is None else stage)
    last = max((tag.number for tag in tags if tag.number is not None), default=0)
    named = {name_key(name): Round(number, name) for number, name in enumerate(names, last + 1)}
    return {tag: named.get(name_key(tag.name)) if tag.number is None else Round(tag.number) for tag in tags}
