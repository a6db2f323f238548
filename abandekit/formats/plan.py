"""The plan of an event: what its file event.yaml states, so that it need not be guessed from the games."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from abandekit.formats.documents.outline import Document, Keys
from abandekit.formats.folders import EVENT_FILE, is_event_file, is_event_name
from abandekit.formats.source import Source, load
from abandekit.notation.dates import parse_period
from abandekit.records.identity import is_a_name
from abandekit.records.origin import Options
from abandekit.records.record import Record
from abandekit.rules.variants import find_variant
from abandekit.support import limits
from abandekit.support.errors import AbandekitError, ReadError, choice
from abandekit.support.languages import ENGLISH, languages
from abandekit.support.names import nearest, plain_name
from abandekit.support.notes import note
from abandekit.support.wording import Message, listed

SYSTEMS = ("swiss", "round-robin", "double-round-robin")
TIEBREAK_NAMES = ("direct", "wins", "buchholz", "buchholz-cut1", "sonneborn-berger", "score-difference")
WITHDRAWALS = ("forfeit", "annul")
MOST_ROUNDS = 99
# The last round of a player who has not withdrawn.
NEVER = 10**9
HIGHEST_RATING = 9999
_WORD_AS_COMMENT = re.compile(r"[ \t]+(#[^\s#]+)")
_ANCHOR_OR_TAG = re.compile(r"(?:^|[\s\[{,])([&!]\S*)[ \t]*$")
_BYE_POINTS = {"1": 1.0, "1.0": 1.0, "0.5": 0.5, ".5": 0.5, "1/2": 0.5, "½": 0.5, "0": 0.0, "0.0": 0.0}


class Entrant(NamedTuple):
    """A player on the list, who plays from the round `first` to the round `last`.

    The player is not paired in the rounds `absent`, nor in the rounds `half_point`, which give half a point each.
    `number` is the pairing number, and `surname` is what a list by name sorts by.
    """

    name: str
    rating: int = 0
    club: str = ""
    categories: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()
    first: int = 1
    last: int = NEVER
    absent: tuple[int, ...] = ()
    half_point: tuple[int, ...] = ()
    number: int = 0
    surname: str = ""
    # False for a name that has games, but that the event's list does not have. Such a player is never paired.
    is_listed: bool = True

    @property
    def has_withdrawn(self) -> bool:
        return self.last != NEVER

    def is_away(self, round: int) -> bool:
        """Whether the player is absent from this round, or has withdrawn before it."""
        return round > self.last or round in self.absent

    def is_expected(self, round: int) -> bool:
        """Whether the player is to be paired in this round."""
        return (
            self.is_listed
            and round >= self.first
            and not self.is_away(round)
            and round not in self.half_point
        )

    @property
    def attendance(self) -> str:
        """In words, or '' for a player who plays every round."""
        parts = [f"from round {self.first}"] if self.first > 1 else []
        parts += [f"until round {self.last}" if self.last else "withdrawn"] if self.has_withdrawn else []
        parts += [f"absent in {listed(map(str, self.absent))}"] if self.absent else []
        parts += [f"half-point bye in {listed(map(str, self.half_point))}"] if self.half_point else []
        return ", ".join(parts)


@dataclass(frozen=True)
class Plan:
    """The settings and players of an event. An empty value is one that is not stated."""

    title: str = ""
    system: str = ""
    rounds: int = 0
    tiebreaks: tuple[str, ...] | None = None
    language: str = ""
    game: str = ""
    board: str = ""
    date: str = ""
    place: str = ""
    arbiter: str = ""
    # The points for the bye that pairing allots in a Swiss.
    bye: float = 1.0
    withdrawals: str = "forfeit"
    players: tuple[Entrant, ...] = ()
    file: str = field(default="", repr=False, compare=False)

    @property
    def is_swiss(self) -> bool:
        return self.system == "swiss"

    @cached_property
    def _by_spelling(self) -> dict[str, Entrant]:
        return {name.casefold(): own for own in self.players for name in (own.name, *own.spellings)}

    def entrant(self, name: str) -> Entrant | None:
        """The player whom a name means, in any letter case or by another spelling."""
        return self._by_spelling.get(plain_name(name).casefold())

    def language_or(self, given: str | None) -> str:
        return (self.language or ENGLISH) if given is None else parse_language(given)

    def listed_name(self, name: str) -> str:
        return entrant.name if (entrant := self.entrant(name)) else plain_name(name)


class WrongEntry(ReadError):
    """A fault in event.yaml, with its line. `cause` is the message without the line."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(Message("{file}, line {line}: {cause}", file=file, line=line, cause=cause))
        self.file, self.cause = file, cause


def key_of(written: str) -> str:
    """The key that is meant by `Rounds` or `tie-breaks`."""
    return re.sub(r"[\s_-]", "", written).lower().replace("halfpoint", "half-point")


def _text(key: str, value: Any) -> str:
    if not isinstance(value, str):
        raise AbandekitError(
            Message("{key} is a text; put it in quotes if it has a colon or brackets", key=key)
        )
    return plain_name(value)


def _number(key: str, value: Any, least: int = 1, most: int = MOST_ROUNDS) -> int:
    if not (re.fullmatch(r"[0-9]{1,9}", str(value).strip()) and least <= int(value) <= most):
        code = "{key} is a whole number from {least} to {most}, not {value:quoted}"
        raise AbandekitError(Message(code, key=key, least=least, most=most, value=str(value)))
    return int(value)


def _texts(key: str, value: Any) -> tuple[str, ...]:
    """One text, or a list of them."""
    return tuple(_text(key, item) for item in (value if isinstance(value, list) else [value]) if item)


def _items(key: str, value: Any) -> list[str]:
    """A list, whose brackets may be missing."""
    return [item.strip() for text in _texts(key, value) for item in text.split(",") if item.strip()]


def _rounds(key: str, value: Any) -> tuple[int, ...]:
    return tuple(_number(key, item) for item in _items(key, value))


def _period(key: str, value: Any) -> str:
    """A day, or a range of days, which may be given as a list of its two ends."""
    text = " – ".join(_texts(key, value))
    parse_period(text)
    return text


def _bye_points(key: str, value: Any) -> float:
    if (points := _BYE_POINTS.get(str(value).strip().replace(",", "."))) is None:
        raise AbandekitError(Message("{key} is 1, 0.5 or 0, not {value:quoted}", key=key, value=str(value)))
    return points


def _dashed(text: str) -> str:
    return re.sub(r"[\s_]+", "-", text.strip())


def parse_language(code: str) -> str:
    known = {own.lower().replace("-", "_"): own for own in languages()}
    return known[choice("the language", code.strip().replace("-", "_"), *known)]


def parse_system(name: str) -> str:
    return choice("the system", _dashed(name), *SYSTEMS)


def parse_tiebreaks(names: Iterable[str] | str) -> tuple[str, ...]:
    dashed = map(_dashed, names.split(",") if isinstance(names, str) else names)
    return tuple(dict.fromkeys(choice("a tie-break", name, *TIEBREAK_NAMES) for name in dashed if name))


Parser = Callable[[str, Any], Any]
# For each key, the field that it fills and the reader of its value.
_EVENT_KEYS: dict[str, tuple[str, Parser]] = {
    "title": ("title", _text),
    "system": ("system", lambda key, value: parse_system(_text(key, value))),
    "rounds": ("rounds", _number),
    "tiebreaks": ("tiebreaks", lambda key, value: parse_tiebreaks(_items(key, value))),
    "language": ("language", lambda key, value: parse_language(_text(key, value))),
    "game": ("game", _text),
    "board": ("board", _text),
    "date": ("date", _period),
    "place": ("place", _text),
    "arbiter": ("arbiter", _text),
    "bye": ("bye", _bye_points),
    "withdrawals": ("withdrawals", lambda key, value: choice(key, _text(key, value), *WITHDRAWALS)),
    "players": ("players", lambda key, value: value),
}
_PLAYER_KEYS: dict[str, tuple[str, Parser]] = {
    "name": ("name", _text),
    "rating": ("rating", lambda key, value: _number(key, value, 0, HIGHEST_RATING)),
    "club": ("club", _text),
    "category": ("categories", _texts),
    "also": ("spellings", _texts),
    "from": ("first", _number),
    "until": ("last", lambda key, value: _number(key, value, 0)),
    "absent": ("absent", _rounds),
    "half-point": ("half_point", _rounds),
    "number": ("number", lambda key, value: _number(key, value, 1, 99_999)),
    "surname": ("surname", _text),
}


def _no_such_key(written: str, value: Any, known: Iterable[str]) -> str:
    """Between braces, a key without a value is what a stray comma or a missing space has made."""
    if ":" in written:
        code = "there is no key {key:quoted}; a colon needs a space after it"
    elif value is None and written.isdecimal():
        code = "there is no key {key:quoted}; several rounds need brackets, as in absent: [1, 2]"
    elif value is None:
        code = "there is no key {key:quoted}; if it is part of a name, put the name in quotes"
    else:
        code = "there is no key {key:quoted}; the nearest is {nearest}, of {keys:and}"
    return Message(code, key=written, nearest=nearest(key_of(written), known), keys=list(known))


class _Reader:
    def __init__(self, file: str, document: Document) -> None:
        self.file, self.document = file, document
        self.owners: dict[str, tuple[str, Keys]] = {}

    def line(self, at: Keys) -> int | None:
        return self.document.passage.locate(self.document.node(at).key_start, 1).line

    def wrong(self, at: Keys, cause: str) -> WrongEntry:
        return WrongEntry(self.file, self.line(at), cause)

    def check_is_whole(self, at: Keys) -> None:
        """Refuse a text of which YAML would drop a part: `Open #3`, `&Co` or `!Bang`."""
        text, node = self.document.passage.text, self.document.node(at)
        if node.kind == "list":
            for index in node.children:
                self.check_is_whole((*at, index))
        if node.kind != "scalar" or text.startswith(('"', "'"), node.start):
            return
        if word := _WORD_AS_COMMENT.match(text, node.end):
            code = "{word} would be a comment; put the whole text in quotes, or a space after the #"
            raise self.wrong(at, Message(code, word=word[1]))
        if word := _ANCHOR_OR_TAG.search(text[text.rfind("\n", 0, node.start) + 1 : node.start][-200:]):
            raise self.wrong(
                at, Message("YAML would drop {word}; put the whole text in quotes", word=word[1])
            )

    def entrants(self, entries: list[Any], key: str) -> Iterator[Entrant]:
        for index, entry in enumerate(entries):
            if not isinstance(entry, dict):
                self.check_is_whole((key, index))
            node = self.document.node((key, index))
            if entry:
                yield self.entrant(entry, (key, index))
            elif (word := self.document.passage.text[node.start : node.end]).isalpha():
                code = "{word} means nothing in YAML; if it is a name, put it in quotes"
                raise self.wrong((key, index), Message(code, word=word))

    def fields(
        self, mapping: dict[str, Any], at: Keys, known: dict[str, tuple[str, Parser]]
    ) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        seen = set(map(key_of, getattr(mapping, "twice", ())))
        for written, value in mapping.items():
            key = key_of(written)
            if key not in known:
                raise self.wrong((*at, written), _no_such_key(written, value, known))
            if key in seen:
                raise self.wrong((*at, written), Message("{key} is given here and once more", key=key))
            seen.add(key)
            name, parse = known[key]
            if parse in (_text, _texts):
                self.check_is_whole((*at, written))
            try:
                fields |= {} if value is None else {name: parse(key, value)}
            except AbandekitError as error:
                raise self.wrong((*at, written), error.args[0]) from None
        return fields

    def entrant(self, value: Any, at: Keys) -> Entrant:
        fields = self.fields(value if isinstance(value, dict) else {"name": value}, at, _PLAYER_KEYS)
        if not is_a_name(fields.get("name", "")):
            raise self.wrong(at, "a player needs a name, and it cannot be a dash or a word for a bye")
        node = self.document.node(at)
        if node.kind == "scalar" and "\n" in self.document.passage.text[node.start : node.end]:
            raise self.wrong(
                at, "this name runs on into the next line; begin each player's line with the same spaces"
            )
        entrant = Entrant(**fields)
        if 0 < entrant.last < entrant.first:
            code = "{name} plays from round {first}, but withdraws after round {last}"
            raise self.wrong(at, Message(code, name=entrant.name, first=entrant.first, last=entrant.last))
        for name in (entrant.name, *entrant.spellings):
            owner, place = self.owners.setdefault(name.casefold(), (entrant.name, at))
            if place != at:
                code = "{name:quoted} is on the list already, for {owner}; each name means one player"
                raise self.wrong(at, Message(code, name=name, owner=owner))
        return entrant

    def plan(self, value: Any) -> Plan:
        if not isinstance(value or {}, dict):
            raise self.wrong((), "each line is a key, a colon, a space and a value, such as rounds: 5")
        fields = self.fields(value or {}, (), _EVENT_KEYS)
        written = {key_of(key): key for key in value or {}}
        if not isinstance(entries := fields.get("players", []), list):
            raise self.wrong(
                (written["players"],), "players is a list, with a line such as - Player A for each"
            )
        fields["players"] = tuple(self.entrants(entries, written.get("players", "")))
        try:
            find_variant(fields.get("game"), fields.get("board"))
        except AbandekitError as error:
            raise self.wrong((written.get("board") or written["game"],), error.args[0]) from None
        return Plan(**fields, file=self.file)


def parsed(source: Source) -> tuple[Any, Document]:
    """The file's value with every scalar as text, and its outline. Raises ReadError."""
    # Only an event that has the file pays for loading YAML.
    from abandekit.formats.documents.walk import BrokenDocument
    from abandekit.formats.documents.yaml_text import whole_document

    try:
        limits.EVENT_FILE.check(len(source.data))
        return whole_document(source.text())
    except BrokenDocument as error:
        cause, location = error.args
        cause = (
            "a line begins with a tab, and YAML takes only spaces"
            if location.excerpt.startswith("\t")
            else cause
        )
        raise WrongEntry(source.name, location.line, cause) from None
    except ReadError as error:
        raise ReadError(Message("{file}: {error}", file=source.name, error=error)) from None


def read_plan(source: Source) -> Plan:
    """Raises ReadError, which names the line and the cause of a wrong entry."""
    value, document = parsed(source)
    return _Reader(source.name, document).plan(value)


def event_file_in(folder: Path) -> Source | None:
    """A folder's event file, if it has one."""
    # The letter case of its name is free, as on Windows.
    files = sorted(path for path in folder.glob("[eE]*") if is_event_name(path.name) and path.is_file())
    return next(filter(is_event_file, (load(str(path), Options()) for path in files)), None)


def plan_at(path: str | os.PathLike[str]) -> Plan:
    """The plan in this file, or in this folder's. Raises ReadError."""
    if Path(path).is_file():
        return read_plan(load(os.fspath(path), Options()))
    if not (source := event_file_in(Path(path))):
        raise ReadError(Message("there is no {name} at {path}", name=EVENT_FILE, path=os.fspath(path)))
    return read_plan(source)


def plan_for(records: Sequence[Record], event_files: Iterable[Source] = ()) -> Plan:
    """The plan that was read with these records or, if their files share one folder, that folder's."""
    met = [*event_files, *(source for record in records for source in record.origin.event_files)]
    sources = {os.path.realpath(name): source for name, source in {own.name: own for own in met}.items()}
    if len(sources) > 1:
        code = "{files:some} each state an event; name the folder of one"
        raise ReadError(Message(code, files=[source.name for source in sources.values()]))
    folders = {
        Path(file.name).parent for file in {record.origin.disk_file for record in records} if file.name
    }
    source = next(iter(sources.values()), None) or (event_file_in(*folders) if len(folders) == 1 else None)
    return read_plan(source) if source else Plan()


def language_for(records: Sequence[Record], given: str | None) -> str:
    """The language that is given, or else that of the records' event. A wrong event file is only noted here."""
    if given is not None:
        return parse_language(given)
    try:
        return plan_for(records).language or ENGLISH
    except ReadError as error:
        note(*error.as_note())
        return ENGLISH
