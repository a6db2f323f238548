"""Reads `event.yaml`, the file in which a director states the settings and the players of an event.

The content of that file is called the event's plan. Whatever the plan does not state is guessed from the games.

    title: Spring Open
    rounds: 5
    players:
      - Player A
      - {name: Player B, rating: 1620, absent: [3]}
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from abandekit.formats.documents.mapping import ParsedMapping
from abandekit.formats.documents.outline import Document, KeyPath
from abandekit.formats.folders import EVENT_FILE, is_event_file, is_event_name
from abandekit.formats.source import Source, load
from abandekit.notation.dates import parse_period
from abandekit.records.identity import is_a_name
from abandekit.records.origin import ReadOptions
from abandekit.records.record import Record
from abandekit.rules.variants import find_variant
from abandekit.support import limits
from abandekit.support.errors import AbandekitError, ReadError, choice
from abandekit.support.languages import ENGLISH, languages
from abandekit.support.names import nearest, normalise_name
from abandekit.support.notes import note
from abandekit.support.wording import abridged, listed, quoted

SYSTEMS = ("swiss", "round-robin", "double-round-robin")
TIEBREAK_NAMES = ("direct", "wins", "buchholz", "buchholz-cut1", "sonneborn-berger", "score-difference")
MOST_ROUNDS = 99
# The value of `Entrant.last` for a player who has not withdrawn.
NEVER = 10**9
# The keys of a player's entry in event.yaml whose attribute in `Entrant` has a different name.
ATTRIBUTE_OF_KEY = {
    "category": "categories",
    "also": "spellings",
    "from": "first",
    "until": "last",
    "half-point": "half_point",
}
_WORD_AS_COMMENT = re.compile(r"[ \t]+(#[^\s#]+)")
_ANCHOR_OR_TAG = re.compile(r"(?:^|[\s\[{,])([&!]\S*)[ \t]*$")
_BYE_POINTS = {"1": 1.0, "1.0": 1.0, "0.5": 0.5, ".5": 0.5, "1/2": 0.5, "½": 0.5, "0": 0.0, "0.0": 0.0}


class Entrant(NamedTuple):
    """A player who is entered in an event.

    Attributes:
        rating: The player's rating, or 0 for an unrated player.
        categories: The categories in which the player competes for prizes, such as `Junior`.
        spellings: Other spellings of the name that games may use. The key in event.yaml is `also`.
        first: The first round that the player plays. The key in event.yaml is `from`.
        last: The last round that the player plays, if `has_withdrawn` is true. The key in event.yaml is `until`.
        absent: The rounds that the player misses, and for which the player gets no point.
        half_point: The rounds that the player misses, and for which the player gets half a point.
        number: The pairing number, which is the player's place in the seeding.
        surname: The part of the name by which an alphabetical list is sorted, if event.yaml gives it.
        is_listed: False for a player who appears in games, but is missing from the event's list of players.
            Such a player is never paired.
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
    is_listed: bool = True

    @property
    def has_withdrawn(self) -> bool:
        return self.last != NEVER

    def is_away(self, round: int) -> bool:
        """Return whether the player is absent from this round, or has withdrawn before it."""
        return round > self.last or round in self.absent

    def is_expected(self, round: int) -> bool:
        """Return whether the player should be paired in this round."""
        misses_round = self.is_away(round) or round in self.half_point
        return self.is_listed and round >= self.first and not misses_round

    @property
    def attendance(self) -> str:
        """A text such as `from round 2, absent in 4`. It is empty for a player who plays every round."""
        parts = [f"from round {self.first}"] if self.first > 1 else []
        if self.has_withdrawn:
            parts.append(f"until round {self.last}" if self.last else "withdrawn")
        parts += [f"absent in {listed(map(str, self.absent))}"] if self.absent else []
        parts += [f"half-point bye in {listed(map(str, self.half_point))}"] if self.half_point else []
        return ", ".join(parts)


@dataclass(frozen=True)
class Plan:
    """The settings and the players of an event. A setting that event.yaml does not state has the default below."""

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
    # The points for the player who is left over when a Swiss round has an odd number of players.
    bye: float = 1.0
    withdrawals: str = "forfeit"
    players: tuple[Entrant, ...] = ()
    file: str = field(default="", repr=False, compare=False)

    @property
    def is_swiss(self) -> bool:
        return self.system == "swiss"

    @cached_property
    def _by_spelling(self) -> dict[str, Entrant]:
        return {name.casefold(): entry for entry in self.players for name in (entry.name, *entry.spellings)}

    def entrant(self, name: str) -> Entrant | None:
        """Return the player who has this name or this other spelling, or None. Letter case is ignored."""
        return self._by_spelling.get(normalise_name(name).casefold())

    def language_or(self, given: str | None) -> str:
        """Return the language `given`. If that is None, return the event's language, or else English."""
        return (self.language or ENGLISH) if given is None else parse_language(given)

    def listed_name(self, name: str) -> str:
        """Return a name as the list of players spells it. A name that is not on the list is only normalised."""
        return entrant.name if (entrant := self.entrant(name)) else normalise_name(name)


class WrongValue(AbandekitError):
    """A key of event.yaml has a value that it does not allow.

    The message is `key` followed by `requirement`, so that a form can show the label of its field instead of the key.
    """

    def __init__(self, key: str, requirement: str) -> None:
        super().__init__(f"{key} {requirement}")
        # Python rebuilds a pickled exception from its args.
        self.args = self.key, self.requirement = key, requirement


class WrongEntry(ReadError):
    """An error in event.yaml. The message gives the file and the line, and `cause` is the error without them."""

    def __init__(self, file: str, line: int | None, cause: str | AbandekitError) -> None:
        self.cause = AbandekitError(cause) if isinstance(cause, str) else cause
        super().__init__(f"{file}, line {line}: {self.cause.message}")


def standard_key(written: str) -> str:
    """Return the standard spelling of a key: `rounds` for `Rounds`, and `tiebreaks` for `tie-breaks`."""
    return re.sub(r"[\s_-]", "", written).lower().replace("halfpoint", "half-point")


def _parse_text(key: str, value: Any) -> str:
    if not isinstance(value, str):
        raise WrongValue(key, "must be text; put it in quotes if it contains a colon or brackets")
    return normalise_name(value)


def _parse_number(key: str, value: Any, least: int = 1, most: int = MOST_ROUNDS) -> int:
    if not (re.fullmatch(r"[0-9]{1,9}", str(value).strip()) and least <= int(value) <= most):
        raise WrongValue(key, f"must be a whole number from {least} to {most}, not {quoted(str(value))}")
    return int(value)


def _parse_texts(key: str, value: Any) -> tuple[str, ...]:
    """Parse a list of texts. A single text counts as a list with one item."""
    return tuple(_parse_text(key, item) for item in (value if isinstance(value, list) else [value]) if item)


def _parse_items(key: str, value: Any) -> list[str]:
    """Parse a list that may be written without brackets, as in `absent: 1, 2`."""
    return [item.strip() for text in _parse_texts(key, value) for item in text.split(",") if item.strip()]


def _parse_rounds(key: str, value: Any) -> tuple[int, ...]:
    return tuple(_parse_number(key, item) for item in _parse_items(key, value))


def _parse_date(key: str, value: Any) -> str:
    """Check a day or a range of days, and return it as text. A range may be a list of its first and last day."""
    text = " – ".join(_parse_texts(key, value))
    parse_period(text)
    return text


def _parse_bye_points(key: str, value: Any) -> float:
    if (points := _BYE_POINTS.get(str(value).strip().replace(",", "."))) is None:
        raise WrongValue(key, f"must be 1, 0.5 or 0, not {quoted(str(value))}")
    return points


def _hyphenated(text: str) -> str:
    return re.sub(r"[\s_]+", "-", text.strip())


def parse_language(code: str) -> str:
    known = {language.lower().replace("-", "_"): language for language in languages()}
    return known[choice("the language", code.strip().replace("-", "_"), *known)]


def parse_system(name: str) -> str:
    return choice("the system", _hyphenated(name), *SYSTEMS)


def parse_tiebreaks(names: Iterable[str] | str) -> tuple[str, ...]:
    """Return the standard names of these tie-breaks, without repeats. A string is split at its commas."""
    hyphenated = map(_hyphenated, names.split(",") if isinstance(names, str) else names)
    return tuple(dict.fromkeys(choice("a tie-break", name, *TIEBREAK_NAMES) for name in hyphenated if name))


# For each key, the function that checks and converts the key's value. It is called with the key and the value.
_Parsers = dict[str, Callable[[str, Any], Any]]
_EVENT_KEYS: _Parsers = {
    "title": _parse_text,
    "system": lambda key, value: parse_system(_parse_text(key, value)),
    "rounds": _parse_number,
    "tiebreaks": lambda key, value: parse_tiebreaks(_parse_items(key, value)),
    "language": lambda key, value: parse_language(_parse_text(key, value)),
    "game": _parse_text,
    "board": _parse_text,
    "date": _parse_date,
    "place": _parse_text,
    "arbiter": _parse_text,
    "bye": _parse_bye_points,
    "withdrawals": lambda key, value: choice(key, _parse_text(key, value), "forfeit", "annul"),
    "players": lambda key, value: value,
}
_PLAYER_KEYS: _Parsers = {
    "name": _parse_text,
    "rating": lambda key, value: _parse_number(key, value, least=0, most=9999),
    "club": _parse_text,
    "category": _parse_texts,
    "also": _parse_texts,
    "from": _parse_number,
    "until": lambda key, value: _parse_number(key, value, least=0),
    "absent": _parse_rounds,
    "half-point": _parse_rounds,
    "number": lambda key, value: _parse_number(key, value, most=99_999),
    "surname": _parse_text,
}


def _hint_for_unknown_key(written: str, value: Any, known: _Parsers) -> str:
    """Return advice on how to correct an unknown key.

    Inside braces, a stray comma or a missing space makes YAML see a key without a value. For example,
    `{name: Doe, Jo}` has the key `Jo`, and `{name: A, rating:5}` has the key `rating:5`.
    """
    if ":" in written:
        return "a colon needs a space after it"
    if value is None and written.isdecimal():
        return "several rounds need brackets, as in absent: [1, 2]"
    if value is None:
        return "if it is part of a name, put the name in quotes"
    return f"the nearest is {nearest(standard_key(written), known)}, and the keys are {listed(known)}"


class _PlanReader:
    """Turns the parsed YAML of event.yaml into a `Plan`, and raises WrongEntry for the first error.

    The parameter `at` says where a value is in the document. For example, `("players", 0, "rating")` is the
    rating of the first player.
    """

    def __init__(self, file: str, document: Document) -> None:
        self.file, self.document, self.text = file, document, document.passage.text
        # For each name and other spelling read so far: the player who has it, and where that player's entry is.
        self.owners: dict[str, tuple[str, KeyPath]] = {}

    def error(self, at: KeyPath, cause: str | AbandekitError) -> WrongEntry:
        line = self.document.passage.locate(self.document.node(at).key_start, 1).line
        return WrongEntry(self.file, line, cause)

    def check_nothing_is_dropped(self, at: KeyPath) -> None:
        """Refuse unquoted text that YAML would silently shorten, such as `Open #3`, `&Co` or `!Bang`."""
        node = self.document.node(at)
        if node.kind == "list":
            for index in node.children:
                self.check_nothing_is_dropped((*at, index))
        if node.kind != "scalar" or self.text.startswith(('"', "'"), node.start):
            return
        if word := _WORD_AS_COMMENT.match(self.text, node.end):
            advice = "put the whole text in quotes, or add a space after the # if you mean a comment"
            raise self.error(at, f"YAML would read {word[1]} as a comment; {advice}")
        line_start = self.text.rfind("\n", 0, node.start) + 1
        if word := _ANCHOR_OR_TAG.search(self.text[line_start : node.start][-200:]):
            raise self.error(at, f"YAML would drop {word[1]}; put the whole text in quotes")

    def entrants(self, entries: list[Any], key: str) -> Iterator[Entrant]:
        for index, entry in enumerate(entries):
            at, node = (key, index), self.document.node((key, index))
            if not isinstance(entry, dict):
                self.check_nothing_is_dropped(at)
            if entry:
                yield self.entrant(entry, at)
            elif (word := self.text[node.start : node.end]).isalpha():
                raise self.error(at, f"YAML reads {word} as no value; if it is a name, put it in quotes")

    def attributes(self, mapping: dict[str, Any], at: KeyPath, known: _Parsers) -> dict[str, Any]:
        """Check the keys and values of a mapping, and return them as the arguments for `Plan` or `Entrant`."""
        attributes: dict[str, Any] = {}
        # The YAML reader keeps only one value of a repeated key, and lists such keys separately.
        seen = set(map(standard_key, mapping.duplicate_keys if isinstance(mapping, ParsedMapping) else ()))
        for written, value in mapping.items():
            key, key_at = standard_key(written), (*at, written)
            if key not in known:
                hint = _hint_for_unknown_key(written, value, known)
                raise self.error(key_at, f"there is no key {quoted(written)}; {hint}")
            if key in seen:
                raise self.error(key_at, f"{key} is given more than once")
            seen.add(key)
            if known[key] in (_parse_text, _parse_texts):
                self.check_nothing_is_dropped(key_at)
            try:
                if value is not None:
                    attributes[ATTRIBUTE_OF_KEY.get(key, key)] = known[key](key, value)
            except AbandekitError as error:
                raise self.error(key_at, error) from None
        return attributes

    def entrant(self, value: Any, at: KeyPath) -> Entrant:
        attributes = self.attributes(value if isinstance(value, dict) else {"name": value}, at, _PLAYER_KEYS)
        if not is_a_name(attributes.get("name", "")):
            raise self.error(at, "a player needs a name, which cannot be a dash or a word such as 'bye'")
        node = self.document.node(at)
        if node.kind == "scalar" and "\n" in self.text[node.start : node.end]:
            raise self.error(at, "this name runs on into the next line; indent every player's line equally")
        entrant = Entrant(**attributes)
        if 0 < entrant.last < entrant.first:
            rounds = f"plays from round {entrant.first}, but withdraws after round {entrant.last}"
            raise self.error(at, f"{entrant.name} {rounds}")
        for name in (entrant.name, *entrant.spellings):
            owner, owner_at = self.owners.setdefault(name.casefold(), (entrant.name, at))
            if owner_at != at:
                raise self.error(at, f"{quoted(name)} is on the list already, as a name of {owner}")
        return entrant

    def plan(self, value: Any) -> Plan:
        if not isinstance(value, dict):
            raise self.error((), "each line must have a key, a colon, a space and a value, as in rounds: 5")
        attributes = self.attributes(value, (), _EVENT_KEYS)
        written = {standard_key(key): key for key in value}
        if not isinstance(entries := attributes.get("players", []), list):
            raise self.error((written["players"],), "players must be a list of lines such as - Player A")
        attributes["players"] = tuple(self.entrants(entries, written.get("players", "")))
        try:
            find_variant(attributes.get("game"), attributes.get("board"))
        except AbandekitError as error:
            raise self.error((written.get("board") or written["game"],), error) from None
        return Plan(**attributes, file=self.file)


def parse_event_yaml(source: Source) -> tuple[Any, Document]:
    """Parse event.yaml without checking its keys. Raise ReadError if it is too large or is not valid YAML.

    Return the file's value, in which numbers and dates are still text, and a `Document` that knows where in the
    text each value is written.
    """
    # Imported here, so that reading a folder without an event.yaml does not load the YAML library.
    from abandekit.formats.documents.walk import BrokenDocument
    from abandekit.formats.documents.yaml_text import whole_document

    try:
        limits.EVENT_FILE.check(len(source.data))
        return whole_document(source.text())
    except BrokenDocument as error:
        cause, location = error.args
        if location.excerpt.startswith("\t"):
            cause = "the line begins with a tab, but YAML must be indented with spaces"
        raise WrongEntry(source.name, location.line, cause) from None
    except ReadError as error:
        raise error.in_file(source.name) from None


def read_plan(source: Source) -> Plan:
    """Read an event.yaml. If it has an error, raise a ReadError that gives the line and the cause."""
    value, document = parse_event_yaml(source)
    return _PlanReader(source.name, document).plan(value or {})


def event_file_in(folder: Path) -> Source | None:
    """Return a folder's event.yaml, or None. As on Windows, the letter case of the file's name does not matter."""
    files = sorted(path for path in folder.glob("[eE]*") if is_event_name(path.name) and path.is_file())
    return next(filter(is_event_file, (load(str(path), ReadOptions()) for path in files)), None)


def load_plan(path: str | os.PathLike[str]) -> Plan:
    """Read the plan from an event.yaml, or from a folder that has one. Raise ReadError if it is missing or wrong."""
    if Path(path).is_file():
        return read_plan(load(os.fspath(path), ReadOptions()))
    if not (source := event_file_in(Path(path))):
        raise ReadError(f"there is no {EVENT_FILE} at {os.fspath(path)}")
    return read_plan(source)


def find_plan(records: Sequence[Record], event_files: Iterable[Source] = ()) -> Plan:
    """Return the plan of the event that these records belong to, or an empty plan if there is no event.yaml.

    The event.yaml is the one in `event_files`, or the one that was read together with the records. If there is
    no such file, and all the records come from one folder, that folder's event.yaml is used. Raise ReadError if
    the file has an error, or if the input has several such files.
    """
    found = [*event_files, *(source for record in records for source in record.origin.event_files)]
    # Every record repeats the same files, so the repeats are dropped before the slow call of realpath.
    by_name = {source.name: source for source in found}
    sources = list({os.path.realpath(name): source for name, source in by_name.items()}.values())
    if len(sources) > 1:
        names = abridged([source.name for source in sources])
        raise ReadError(f"{names} each describe an event; name the folder of only one event")
    if sources:
        return read_plan(sources[0])
    files = {record.origin.disk_file for record in records}
    folders = {Path(file.name).parent for file in files if file.name}
    source = event_file_in(*folders) if len(folders) == 1 else None
    return read_plan(source) if source else Plan()


def language_for(records: Sequence[Record], given: str | None) -> str:
    """Return the language `given`. If that is None, return the language of the records' event, or else English.

    An error in event.yaml causes only a note, because the caller needs nothing else from the file.
    """
    if given is not None:
        return parse_language(given)
    try:
        return find_plan(records).language or ENGLISH
    except ReadError as error:
        note(*error.as_note())
        return ENGLISH
