"""What a Round tag says, and the order of an event's rounds."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from abandekit.support.wording import Phrase

_FINAL = "final"
# The stages of a knockout in their order, in English, German and Italian.
_STAGES = (
    r"round of \d|achtel|ottavi|1/(8|16|32)\W*final",
    r"quarter|viertel|quarti|1/4\W*final",
    r"semi|halb|1/2\W*final",
    r"(third|3rd).place|for (third|3rd)|platz 3|bronze|terzo",
    _FINAL,
    r"play.?off|tie.?break|stich|spareggio",
)
# What may follow a round's number without numbering a game in it, as in `3rd round` and `Round 3 of 7`.
_FILLER = re.compile(r"\A(?:st|nd|rd|th|[°ºª])|round|runde|turno|game|partie|partita|\b(?:of|von|di) [0-9]+")
# Players often note their table beside the round, as in `1 (Tisch 2)`.
_TABLE = re.compile(r"\(?\b(?:table|tisch|tavolo|board|brett) ?[0-9]+\)?", re.IGNORECASE)


class RoundTag(NamedTuple):
    """What a Round tag says. `3.2` is game 2 of round 3, and `Final 2` game 2 of the round named `Final`."""

    number: int | None = None
    name: str = ""
    game: str = ""


class Round(NamedTuple):
    """A round of an event. Named ones are numbered on from the last numbered one."""

    number: int
    name: str = ""

    def __str__(self) -> str:
        return self.name or Phrase("Round {number}", number=self.number)


def _stage(name: str) -> int | None:
    return next((stage for stage, words in enumerate(_STAGES) if re.search(words, name, re.IGNORECASE)), None)


def is_final(round: Round) -> bool:
    return _stage(round.name) == _STAGES.index(_FINAL)


def parse_round(text: str) -> RoundTag:
    """What the text of a Round tag says."""
    text = " ".join(_TABLE.sub("", text).split()).strip("?-–—, ")
    number = re.search(r"[0-9]{1,9}", text)
    if number and _stage(text) is None:
        rest = _FILLER.sub("", text[number.end() :].casefold())
        return RoundTag(int(number[0]), game=rest.strip(" .,-/").lstrip("0"))
    game = re.search(r"(?<!of)(?<!platz)[ ,.-]{1,2}(?:game )?([0-9]{1,2})\Z", text, re.IGNORECASE)
    return RoundTag(name=text[: game.start()], game=game[1]) if game else RoundTag(name=text)


def name_key(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def number_rounds(tags: Iterable[RoundTag]) -> dict[RoundTag, Round | None]:
    """The round of each tag. Names that are no stage of a knockout keep the order in which they come."""
    tags = list(dict.fromkeys(tags))
    spellings: dict[str, str] = {}
    for tag in tags:
        if tag.name:
            spellings.setdefault(name_key(tag.name), tag.name)
    names = sorted(spellings.values(), key=lambda name: -1 if (stage := _stage(name)) is None else stage)
    last = max((tag.number for tag in tags if tag.number is not None), default=0)
    named = {name_key(name): Round(number, name) for number, name in enumerate(names, last + 1)}
    return {tag: named.get(name_key(tag.name)) if tag.number is None else Round(tag.number) for tag in tags}
