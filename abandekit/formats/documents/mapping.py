"""A record as plain lists, mappings and strings, and back: the GAME of JSON and YAML. See record.schema.json."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from abandekit.formats.agn.builder import Context
from abandekit.formats.agn.reader import TextPlace, read_moves
from abandekit.formats.agn.shortcut import plain_plies
from abandekit.formats.agn.syntax import tag_given_twice, unreadable_move
from abandekit.formats.documents.outline import Document, Keys
from abandekit.notation.grammar import terminal
from abandekit.notation.moves import NULL, spells_null, unreadable
from abandekit.notation.results import RESULTS, parse_score
from abandekit.notation.tokens import by_code
from abandekit.records.origin import Origin, PlyPath, Target
from abandekit.records.problem import MOST_OF_A_KIND, Location, Problem, in_file_order
from abandekit.records.record import MARKS, Ply, Record, Variation, broken_record
from abandekit.records.tags import Defaults, Pairs, standard_name, standardise
from abandekit.support import limits
from abandekit.support.wording import Message

VERSION = 1


class Fields(dict[str, Any]):
    """A mapping that remembers the keys that it was given twice."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        seen: set[str] = set()
        self.twice = []
        for key, _ in pairs if len(self) < len(pairs) else ():
            if key in seen:
                self.twice.append(key)
            seen.add(key)

    def __reduce__(self) -> tuple[Any, ...]:
        return Fields, (list(self.items()),)


@dataclass
class MappingPlace:
    """A GAME as it was given. If it `is_translated` from another program's, `document` is that one's."""

    value: Any
    locate_keys: Callable[[Keys], Location]
    document: Document | None = None
    is_translated: bool = False
    keys: dict[Target, Keys] = field(default_factory=dict)
    # The moves, if they are one string of AGN.
    typed: TextPlace | None = None

    def locate(self, target: Target) -> Location:
        if self.typed and target not in self.keys and self.typed.span(target):
            return self.typed.locate(target)
        return self.locate_keys(self.keys.get(target, ()))


def read_mapping(place: MappingPlace, defaults: Defaults) -> Record:
    if not isinstance(place.value, dict):
        return broken_record("a game must be a mapping with tags and moves", place.locate(None))
    return _Reader(place, defaults).record()


class _Reader:
    def __init__(self, place: MappingPlace, defaults: Defaults) -> None:
        self.place = place
        self.defaults = defaults
        self.problems: list[Problem] = []
        self.tags: dict[str, str] = {}

    def _add(self, keys: Keys, problem: Problem) -> None:
        # An unreadable move is kept in the record. A fault that loses text is always named.
        if len(self.problems) < MOST_OF_A_KIND or (problem.move is None and self.problems[-1].move):
            self.problems.append(replace(problem, location=self.place.locate_keys(keys)))

    def _error(self, keys: Keys, message: str, hint: str = "") -> None:
        self._add(keys, Problem("syntax", message, hint=hint))

    def _text(self, value: object, keys: Keys) -> str:
        if value is None or isinstance(value, bool):
            return {None: "", True: "true", False: "false"}[value]
        if not isinstance(value, str):
            self._error(keys, "text must stand here, not a list or a mapping")
        elif not value.isascii() and re.search(r"[\ud800-\udfff]", value):
            self._error(keys, "this text holds half of a Unicode character")
        else:
            return value
        return ""

    def _list(self, value: object, keys: Keys, what: str) -> list[Any]:
        if isinstance(value, list):
            return value
        if value is not None:
            self._error(keys, Message("{what} must stand in a list", what=what))
        return []

    def _fields(self, value: dict[str, Any], keys: Keys, *names: str) -> list[tuple[Any, Keys]]:
        """The value and keys of each named field, in any letter case. Other fields are errors."""
        found: dict[str, tuple[Any, Keys]] = {}
        for key in [*value, *getattr(value, "twice", ())]:
            name = key.strip().lower()
            if name not in names:
                self._error(
                    (*keys, key),
                    Message("there is no field {key:quoted}", key=key),
                    Message("the fields are {names}", names=", ".join(names)),
                )
            elif name in found:
                self._error((*keys, key), Message("{key:quoted} is given twice", key=key))
            found[name] = value[key], (*keys, key)
        return [found.get(name, (None, keys)) for name in names]

    def _pairs(self, value: object, keys: Keys) -> Pairs:
        if not isinstance(value, dict):
            if value:
                self._error(keys, "tags must be a mapping of names to values")
            return []
        pairs = []
        for key in [*value, *getattr(value, "twice", ())]:
            name = self._text(key, (*keys, key))
            self.place.keys.setdefault(standard_name(name), (*keys, key))
            pairs.append((name, self._text(value[key], (*keys, key))))
        return pairs

    def record(self) -> Record:
        tags, comment, moves, closing = self._fields(
            self.place.value, (), "tags", "comment", "moves", "closing"
        )
        self.tags, twice = standardise(self._pairs(*tags), self.defaults)
        for name in twice:
            self._add(self.place.keys[name], tag_given_twice(name))
        if isinstance(moves[0], str):
            record = self._typed(self._text(*moves), moves[1])
        else:
            record = Record(self.tags, self._line(*moves, ()))
        record.comment = " ".join(filter(None, [self._text(*comment), record.comment]))
        self._closing(record, *closing)
        record.problems = tuple(in_file_order([*self.problems, *record.problems]))
        record.origin = Origin(self.place)
        return record

    def _closing(self, record: Record, value: object, keys: Keys) -> None:
        pairs = self._pairs(value, keys)
        claims, twice = standardise(pairs, Defaults()) if pairs else ({}, [])
        for name, claim in claims.items():
            is_claim = parse_score(claim) if name == "Score" else name == "Result" and claim in RESULTS[:-1]
            if not is_claim or name in twice:
                self._error(keys, "closing holds a Result such as 1-0, a Score such as 14:13, or both")
            elif record.tags.get(name, "") in ("", "*"):
                record.tags[name] = claim
            elif record.tags[name] != claim:
                record.closing[name] = claim

    def _typed(self, text: str, keys: Keys) -> Record:
        assert self.place.document, "other programs' moves come as lists"
        locate = partial(self.place.document.locate_inside, keys, text)
        record, self.place.typed = read_moves(text, Context(Defaults(), list(self.tags.items())), locate)
        return record

    def _line(self, value: object, keys: Keys, path: PlyPath) -> tuple[Ply, ...]:
        limits.DEPTH.check(len(path) // 2)
        known = plain_plies(self.tags).known
        plies: list[Ply] = []
        for position, entry in enumerate(self._list(value, keys, "moves")):
            here = (*keys, position)
            if entry == {"": None}:
                # That is what YAML makes of a bare question mark.
                entry = "?"
            if isinstance(entry, dict):
                found = [self._annotated(entry, here, (*path, len(plies)))]
            elif isinstance(entry, str) and not path and entry in known:
                found = [known[entry]]
            else:
                found = self._spelled(self._text(entry, here), here, (*path, len(plies)))
            for ply in found:
                self.place.keys.setdefault((*path, len(plies)), here)
                plies.append(ply)
        return tuple(plies)

    def _spelled(self, text: str, keys: Keys, path: PlyPath) -> list[Ply]:
        """One move as a rule, but an entry typed by hand may be a whole row, such as `1. d5 e4!`."""
        ply = Ply(NULL) if path[1:] and spells_null(text) else plain_plies(self.tags).read(text)
        if ply.move.kind != "unreadable":
            return [ply]
        # The variant's tags alone, as a copy of all for each entry would be too much work.
        tags = {name: self.tags[name] for name in ("Game", "Board") if name in self.tags}
        context = Context(Defaults(), list(tags.items()), allows_words=False)
        row, _ = read_moves(text, context, lambda offset, length: Location())
        has_no_news = all(self.tags.get(name) == value for name, value in row.tags.items())
        if row.plies and has_no_news and not (row.reading_errors or row.comment or row.closing):
            return list(row.plies)
        self._add(keys, unreadable_move(text or "?", None if path[1:] else path[0] + 1))
        return [Ply(unreadable(text or "?"))]

    def _annotated(self, value: dict[str, Any], keys: Keys, path: PlyPath) -> Ply:
        names = ("move", "mark", "glyphs", "comment", "variations")
        move, mark, glyphs, comment, variations = self._fields(value, keys, *names)
        self.place.keys[path] = move[1]
        ply, *more = self._spelled(self._text(*move), move[1], path)
        if more:
            self._error(move[1], "only one move can stand here")
        if (written_mark := self._text(*mark)) not in ("", *MARKS):
            self._error(mark[1], Message("a mark is one of {names}", names=" ".join(MARKS)))
        signs = tuple(self._text(glyph, glyphs[1]) for glyph in self._list(*glyphs, "glyphs"))
        if not all(map(terminal("GLYPH").fullmatch, signs)):
            self._error(glyphs[1], "a glyph is $0 to $255, or a sign such as ± or +=")
        lines = [
            self._variation(line, (*variations[1], index), (*path, index))
            for index, line in enumerate(self._list(*variations, "variations"))
        ]
        return Ply(
            ply.move,
            written_mark if written_mark in MARKS else ply.mark,
            " ".join(filter(None, [ply.comment, self._text(*comment)])),
            (*ply.variations, *lines),
            ply.glyphs + signs,
        )

    def _variation(self, value: object, keys: Keys, path: PlyPath) -> Variation:
        if not isinstance(value, dict):
            return Variation(self._line(value, keys, path))
        comment, moves, after = self._fields(value, keys, "comment", "moves", "comment_after")
        return Variation(self._line(*moves, path), self._text(*comment), self._text(*after))


_encode = json.JSONEncoder(ensure_ascii=False).encode


def json_text(value: object) -> str:
    """The value on one line. It is YAML too."""
    # The json module lets these through, though a terminal or a line splitter would act on them.
    return re.sub(r"[\x7f-\x9f\u2028\u2029]", by_code, _encode(value))


def game_value(record: Record) -> dict[str, Any]:
    game: dict[str, Any] = {"tags": record.tags}
    if record.comment:
        game["comment"] = record.comment
    game["moves"] = line_value(record.plies)
    if record.closing:
        game["closing"] = record.closing
    return game


def line_value(plies: tuple[Ply, ...]) -> list[Any]:
    return [
        _annotated_value(ply) if ply.mark or ply.comment or ply.variations or ply.glyphs else ply.move.text
        for ply in plies
    ]


def _annotated_value(ply: Ply) -> dict[str, Any]:
    fields = {
        "move": ply.move.text,
        "mark": ply.mark,
        "glyphs": list(ply.glyphs),
        "comment": ply.comment,
        "variations": [_variation_value(line) for line in ply.variations],
    }
    return {key: value for key, value in fields.items() if value}


def _variation_value(line: Variation) -> list[Any] | dict[str, Any]:
    moves = line_value(line.plies)
    if not (line.comment or line.comment_after):
        return moves
    fields = {"comment": line.comment, "moves": moves, "comment_after": line.comment_after}
    return {key: value for key, value in fields.items() if value != ""}
