"""A record as plain lists, mappings and strings: the GAME of JSON and YAML. See record.schema.json."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from abandekit import limits
from abandekit.formats.agn.faults import MOST_OF_A_KIND, tag_given_twice, unreadable_move
from abandekit.formats.agn.plies import plain_plies
from abandekit.formats.agn.reader import read_moves
from abandekit.formats.source import Defaults
from abandekit.formats.tags import Pairs, settle, standard_name
from abandekit.notation.moves import unreadable
from abandekit.problem import Location, Passage, Problem, quoted
from abandekit.record import MARKS, RESULTS, Origin, Path, Ply, Record, Target, Variation
from abandekit.rules.variants import variant_of

VERSION = 1

# The way to a value, by keys and list indexes.
Keys = tuple[str | int, ...]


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


class Item(NamedTuple):
    """A value from a file, and how to find the offset and length of any value inside it."""

    value: Any
    passage: Passage
    extent: Callable[[Keys], tuple[int, int]]

    def locate(self, keys: Keys = ()) -> Location:
        return self.passage.locate(*self.extent(keys))


def broken_record(message: str, location: Location, hint: str = "") -> Record:
    """What stands for a game of which nothing could be read."""
    problem = Problem("syntax", message, location, hint=hint)
    return Record(problems=(problem,), origin=Origin(partial(_always, location)))


def _always(location: Location, target: Target) -> Location:
    return location


def to_plain(record: Record) -> dict[str, Any]:
    game = {"tags": record.tags, "comment": record.comment, "moves": _plain_line(record.plies)}
    if not record.comment:
        del game["comment"]
    return game | ({"closing": record.closing} if record.closing else {})


def _plain_line(plies: tuple[Ply, ...]) -> list[Any]:
    return [_plain_ply(ply) if ply.mark or ply.comment or ply.variations else ply.move.text for ply in plies]


def _plain_ply(ply: Ply) -> dict[str, Any]:
    variations = [
        {"comment": line.comment, "moves": _plain_line(line.plies)}
        if line.comment
        else _plain_line(line.plies)
        for line in ply.variations
    ]
    fields = {"move": ply.move.text, "mark": ply.mark, "comment": ply.comment, "variations": variations}
    return {key: value for key, value in fields.items() if value}


def from_plain(item: Item, defaults: Defaults) -> Record:
    if not isinstance(item.value, dict):
        return broken_record("a game must be a mapping with tags and moves", item.locate())
    return _Reader(item, defaults).record()


class _Reader:
    def __init__(self, item: Item, defaults: Defaults) -> None:
        self.item = item
        self.defaults = defaults
        self.problems: list[Problem] = []
        self.keys: dict[Target, Keys] = {}
        self.tags: dict[str, str] = {}

    def _error(self, keys: Keys, message: str, hint: str = "") -> None:
        if len(self.problems) < MOST_OF_A_KIND:
            self.problems.append(Problem("syntax", message, self.item.locate(keys), hint=hint))

    def _text(self, value: object, keys: Keys) -> str:
        if value is None or isinstance(value, bool):
            return {None: "", True: "true", False: "false"}[value]
        if not isinstance(value, str):
            self._error(keys, "text must stand here, not a list or a mapping")
        elif not value.isascii() and re.search(r"[\ud800-\udfff]", value):
            self._error(keys, "this text holds half of a Unicode character")
        else:
            return str(value)
        return ""

    def _fields(self, value: dict[str, Any], keys: Keys, *names: str) -> list[tuple[Any, Keys]]:
        """The value and keys of each named field, in any letter case. Other fields are errors."""
        found: dict[str, tuple[Any, Keys]] = {}
        for key in [*value, *getattr(value, "twice", ())]:
            name = key.strip().lower()
            if name not in names:
                self._error(
                    (*keys, key), f"there is no field {quoted(key)}", f"the fields are {', '.join(names)}"
                )
            elif name in found:
                self._error((*keys, key), f"{quoted(key)} is given twice")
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
            self.keys.setdefault(standard_name(name), (*keys, key))
            pairs.append((name, self._text(value[key], (*keys, key))))
        return pairs

    def record(self) -> Record:
        tags, comment, moves, closing = self._fields(
            self.item.value, (), "tags", "comment", "moves", "closing"
        )
        self.tags, twice = settle(self._pairs(*tags), self.defaults)
        for name in twice[:MOST_OF_A_KIND]:
            self.problems.append(tag_given_twice(name, self.item.locate(self.keys[name])))
        if isinstance(moves[0], str):
            record = self._typed(self._text(*moves), moves[1])
        else:
            record = Record(self.tags, self._line(*moves, ()))
        record.comment = " ".join(filter(None, [self._text(*comment), record.comment]))
        self._closing(record, *closing)
        record.problems = (*self.problems, *record.problems)
        record.origin = Origin(partial(self._find, record.origin))
        return record

    def _find(self, typed: Origin, target: Target) -> Location:
        if target not in self.keys and target is not None and (inside := typed.locate(target)).line:
            return inside
        return self.item.locate(self.keys.get(target, ()))

    def _closing(self, record: Record, value: object, keys: Keys) -> None:
        for name, claim in settle(self._pairs(value, keys), Defaults())[0].items():
            is_score = name == "Score" and re.fullmatch(r"[0-9]{1,2}:[0-9]{1,2}", claim)
            if not is_score and not (name == "Result" and claim in RESULTS[:-1]):
                self._error(keys, "closing holds a Result such as 1-0, a Score such as 14:13, or both")
            elif record.tags.get(name, "") in ("", "*"):
                record.tags[name] = claim
            elif record.tags[name] != claim:
                record.closing[name] = claim

    def _typed(self, text: str, keys: Keys) -> Record:
        return read_moves(text, list(self.tags.items()), partial(self._inside, text, keys), Defaults())

    def _inside(self, text: str, keys: Keys, offset: int, length: int) -> Location:
        """Quoting and folding shift offsets, so a word of the string is found again by counting its like."""
        start, size = self.item.extent(keys)
        word = text[offset : offset + length]
        *before, after = self.item.passage.text[start : start + size].split(
            word or "\0", text.count(word, 0, offset) + 1
        )
        if not before:
            return self.item.locate(keys)
        return self.item.passage.locate(start + size - len(after) - length, length)

    def _line(self, value: object, keys: Keys, path: Path) -> tuple[Ply, ...]:
        limits.DEPTH.check(len(path) // 2)
        if not isinstance(value, list):
            if value is not None:
                self._error(keys, "moves must stand in a list")
            return ()
        known = plain_plies(variant_of(self.tags).rules._dialect)
        plies: list[Ply] = []
        for position, entry in enumerate(value):
            here = (*keys, position)
            if isinstance(entry, dict):
                found = [self._annotated(entry, here, (*path, len(plies)))]
            elif isinstance(entry, str) and entry in known:
                found = [known[entry]]
            else:
                found = self._spelled(self._text(entry, here), here, (*path, len(plies)))
            for ply in found:
                self.keys.setdefault((*path, len(plies)), here)
                plies.append(ply)
        return tuple(plies)

    def _spelled(self, text: str, keys: Keys, path: Path) -> list[Ply]:
        """One move as a rule, but an entry typed by hand may be a whole row, such as `1. d5 e4!`."""
        ply = plain_plies(variant_of(self.tags).rules._dialect).read(text)
        if ply.move.kind != "unreadable":
            return [ply]
        row = read_moves(text, list(self.tags.items()), lambda offset, length: Location(), Defaults())
        if row.plies and not (row.reading_errors or row.comment or row.closing) and row.tags == self.tags:
            return list(row.plies)
        if len(self.problems) < MOST_OF_A_KIND:
            ply_number = None if path[1:] else path[0] + 1
            self.problems.append(unreadable_move(text or "?", self.item.locate(keys), ply_number))
        return [Ply(unreadable(text or "?"))]

    def _annotated(self, value: dict[str, Any], keys: Keys, path: Path) -> Ply:
        move, mark, comment, variations = self._fields(value, keys, "move", "mark", "comment", "variations")
        self.keys[path] = move[1]
        ply, *more = self._spelled(self._text(*move), move[1], path)
        if more:
            self._error(move[1], "only one move can stand here")
        if self._text(*mark) not in ("", *MARKS):
            self._error(mark[1], f"a mark is one of {' '.join(MARKS)}")
        lines = variations[0] or []
        if not isinstance(lines, list):
            self._error(variations[1], "variations must stand in a list")
            lines = []
        return replace(
            ply,
            mark=self._text(*mark) or ply.mark,
            comment=" ".join(filter(None, [ply.comment, self._text(*comment)])),
            variations=ply.variations
            + tuple(
                self._variation(line, (*variations[1], at), (*path, at)) for at, line in enumerate(lines)
            ),
        )

    def _variation(self, value: object, keys: Keys, path: Path) -> Variation:
        if not isinstance(value, dict):
            return Variation(self._line(value, keys, path))
        comment, moves = self._fields(value, keys, "comment", "moves")
        return Variation(self._line(*moves, path), self._text(*comment))
