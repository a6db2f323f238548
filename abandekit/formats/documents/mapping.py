"""Converting between a record and the mapping that stores a game in JSON and YAML.

`read_mapping` makes a record from plain dicts, lists and strings, and `game_value` does the reverse.
`record.schema.json` describes the mapping. The readers of Abstract Play and Ludii also translate their games into
this mapping, and pass it to `read_mapping`.

Two kinds of path occur here. `keys` leads to a value in the mapping, as in `("moves", 3, "comment")`. `path` leads
to a ply in the record, and is described at `PlyPath`.
"""

import json
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from typing import Any

from abandekit.formats.agn.builder import ReadingContext
from abandekit.formats.agn.fast_path import clean_record, ply_cache_for
from abandekit.formats.agn.reader import TextPlace, read_moves
from abandekit.formats.agn.syntax import tag_given_twice, unreadable_move
from abandekit.formats.documents.outline import Document, KeyPath
from abandekit.notation.grammar import terminal
from abandekit.notation.moves import NULL, spells_null, unreadable
from abandekit.notation.results import RESULTS, parse_score
from abandekit.notation.tokens import unicode_escape
from abandekit.records.origin import Origin, PlyPath, Target
from abandekit.records.problem import MAX_READING_PROBLEMS, Location, Problem, in_file_order
from abandekit.records.record import MARKS, Ply, Record, Variation, broken_record
from abandekit.records.tags import Defaults, Pairs, standard_name, standardise
from abandekit.support import limits
from abandekit.support.wording import listed, quoted

VERSION = 1


class ParsedMapping(dict[str, Any]):
    """A dict made from the pairs in a file. It lists the keys that were repeated, so that they can be reported."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.duplicate_keys = []
        if len(self) < len(pairs):
            counts = Counter(key for key, _ in pairs)
            self.duplicate_keys = [key for key, count in counts.items() for _ in range(count - 1)]

    def __reduce__(self) -> tuple[Any, ...]:
        return ParsedMapping, (list(self.items()),)


@dataclass
class MappingPlace:
    """The mapping from which a record was read, kept so that a ply or a tag can be found in the file later.

    `value` is the mapping, and `locate_keys` returns the location of a value inside it. `document` is the game's
    JSON or YAML text, if it has any. If `is_translated` is true, the mapping was translated from another program's
    format, and `document` is the text in that format.
    """

    value: Any
    locate_keys: Callable[[KeyPath], Location]
    document: Document | None = None
    is_translated: bool = False
    # The move text, if `moves` is one string of AGN instead of a list.
    typed: TextPlace | None = None

    @cached_property
    def keys(self) -> dict[Target, KeyPath]:
        """The path to each ply and tag of a plain game. For any other game, `_MappingReader` sets this attribute."""
        keys: dict[Target, KeyPath] = {standard_name(name): ("tags", name) for name in self.value["tags"]}
        for index, entry in enumerate(self.value["moves"]):
            keys[index,] = ("moves", index, "move") if isinstance(entry, dict) else ("moves", index)
        return keys

    def locate(self, target: Target) -> Location:
        if self.typed and target not in self.keys and self.typed.span(target):
            return self.typed.locate(target)
        return self.locate_keys(self.keys.get(target, ()))


def read_mapping(place: MappingPlace, defaults: Defaults) -> Record:
    """Return the record for the mapping in `place`. Values that cannot be read become the record's problems."""
    value = place.value
    if _has_only_tags_and_moves(value) and (
        plain := read_plain_game(list(value["tags"].items()), value["moves"], defaults)
    ):
        return clean_record(*plain, Origin(place))
    place.keys = {}
    if not isinstance(value, dict):
        return broken_record("a game must be a mapping with tags and moves", place.locate(None))
    return _MappingReader(place, defaults).record()


def _has_only_tags_and_moves(value: Any) -> bool:
    """Return whether the value is a mapping with a mapping of tags and a list of moves, and with no repeated key."""
    return (
        isinstance(value, dict)
        and len(value) == 2
        and isinstance(value.get("moves"), list)
        and isinstance(value.get("tags"), dict)
        and not (getattr(value, "duplicate_keys", ()) or getattr(value["tags"], "duplicate_keys", ()))
    )


def read_plain_game(
    pairs: Pairs, moves: list[Any], defaults: Defaults
) -> tuple[dict[str, str], tuple[Ply, ...]] | None:
    """Return the tags and the plies of a plain game, or None for any other game. This is the fast path for mappings.

    In a *plain* game, each tag is given once and is undamaged text, and each move is a spelling that has been read
    before. A move with a comment counts only in the form that `_commented_ply` takes. Such a game has no problems,
    and `_MappingReader` would give the same tags and plies.
    """
    try:
        # This raises TypeError for a value that is not text, and ValueError for a damaged character.
        "".join(chain.from_iterable(pairs)).encode()
        tags, duplicates = standardise(pairs, defaults)
        ply_cache = ply_cache_for(tags)
        try:
            plies = ply_cache.look_up(moves)
        except KeyError:
            known = ply_cache.known
            plies = tuple(
                [_commented_ply(move, known) if type(move) is tuple else known[move] for move in moves]
            )
    except (TypeError, ValueError, KeyError):
        return None
    return None if duplicates else (tags, plies)


def _commented_ply(pairs: Pairs, known: dict[str, Ply]) -> Ply:
    """Return the ply for pairs such as `(("move", "d5"), ("comment", "solid"))`. Raise an error for other pairs."""
    (first_key, move), (second_key, comment) = pairs
    if (first_key, second_key) != ("move", "comment"):
        raise KeyError(second_key)
    return Ply(known[move].move, "", str.encode(comment).decode())


class _MappingReader:
    """Builds the record for one mapping. A method that meets a wrong value reports it, and continues without it."""

    def __init__(self, place: MappingPlace, defaults: Defaults) -> None:
        self.place = place
        self.defaults = defaults
        self.problems: list[Problem] = []
        self.tags: dict[str, str] = {}

    def _add(self, keys: KeyPath, problem: Problem) -> None:
        # An error without a move means that text was lost, and the writers refuse such a record. So one such error is
        # kept even beyond the limit.
        if len(self.problems) < MAX_READING_PROBLEMS or (problem.move is None and self.problems[-1].move):
            self.problems.append(replace(problem, location=self.place.locate_keys(keys)))

    def _error(self, keys: KeyPath, message: str, hint: str = "") -> None:
        self._add(keys, Problem("syntax", message, hint=hint))

    def _text(self, value: object, keys: KeyPath) -> str:
        """Return a scalar as text, with "" for null. Report a list or a mapping, and return "" for it."""
        if value is None or isinstance(value, bool):
            return {None: "", True: "true", False: "false"}[value]
        if not isinstance(value, str):
            self._error(keys, "this value must be text, not a list or a mapping; put it into quotes")
        elif not value.isascii() and re.search(r"[\ud800-\udfff]", value):
            self._error(keys, "this text contains a damaged Unicode character; type the character again")
        else:
            return value
        return ""

    def _list(self, value: object, keys: KeyPath, what: str) -> list[Any]:
        if isinstance(value, list):
            return value
        if value is not None:
            self._error(keys, f"{what} must be a list; put the items into [square brackets]")
        return []

    def _fields(self, value: dict[str, Any], keys: KeyPath, *names: str) -> list[tuple[Any, KeyPath]]:
        """Return a pair of the value and its keys for each of the named fields. A missing field has the value None.

        Field names may be in any letter case. Unknown and repeated fields are reported as errors.
        """
        found: dict[str, tuple[Any, KeyPath]] = {}
        for key in [*value, *getattr(value, "duplicate_keys", ())]:
            name = key.strip().lower()
            if name not in names:
                self._error((*keys, key), f"there is no field {quoted(key)}", f"use {listed(names, 'or')}")
            elif name in found:
                self._error((*keys, key), f"{quoted(key)} is given twice", "delete one of the two")
            found[name] = value[key], (*keys, key)
        return [found.get(name, (None, keys)) for name in names]

    def _tag_pairs(self, value: object, keys: KeyPath) -> Pairs:
        """Return the names and values in a mapping of tags, and remember where each tag is written."""
        if not isinstance(value, dict):
            if value:
                self._error(keys, "tags must be a mapping of names to values", 'write {"White": "Player A"}')
            return []
        pairs = []
        for key in [*value, *getattr(value, "duplicate_keys", ())]:
            name = self._text(key, (*keys, key))
            self.place.keys.setdefault(standard_name(name), (*keys, key))
            pairs.append((name, self._text(value[key], (*keys, key))))
        return pairs

    def record(self) -> Record:
        names = ("tags", "comment", "moves", "closing")
        tags, comment, moves, closing = self._fields(self.place.value, (), *names)
        self.tags, duplicates = standardise(self._tag_pairs(*tags), self.defaults)
        for name in duplicates:
            self._add(self.place.keys[name], tag_given_twice(name))
        if isinstance(moves[0], str):
            record = self._read_move_text(self._text(*moves), moves[1])
        else:
            record = Record(self.tags, self._line(*moves, ()))
        record.comment = " ".join(filter(None, [self._text(*comment), record.comment]))
        self._read_closing(record, *closing)
        record.problems = tuple(in_file_order([*self.problems, *record.problems]))
        record.origin = Origin(self.place)
        return record

    def _read_closing(self, record: Record, value: object, keys: KeyPath) -> None:
        """Read the field `closing`. Its Result or Score goes into `record.closing` only if it contradicts the tag."""
        pairs = self._tag_pairs(value, keys)
        claims, duplicates = standardise(pairs, Defaults()) if pairs else ({}, [])
        for name, claim in claims.items():
            is_claim = parse_score(claim) if name == "Score" else name == "Result" and claim in RESULTS[:-1]
            if not is_claim or name in duplicates:
                self._error(keys, "closing may contain only a Result such as 1-0 and a Score such as 14:13")
            elif record.tags.get(name, "") in ("", "*"):
                record.tags[name] = claim
            elif record.tags[name] != claim:
                record.closing[name] = claim

    def _read_move_text(self, text: str, keys: KeyPath) -> Record:
        """Return the record for a game whose moves are one string of AGN."""
        assert self.place.document, "only JSON and YAML can have their moves in one string"
        locate = partial(self.place.document.locate_inside, keys, text)
        record, self.place.typed = read_moves(
            text, ReadingContext(Defaults(), list(self.tags.items())), locate
        )
        return record

    def _line(self, value: object, keys: KeyPath, path: PlyPath) -> tuple[Ply, ...]:
        """Return the plies in a list of moves. `path` is empty for the main line."""
        limits.DEPTH.check(len(path) // 2)
        known = ply_cache_for(self.tags).known
        plies: list[Ply] = []
        for position, entry in enumerate(self._list(value, keys, "moves")):
            here = (*keys, position)
            if entry == {"": None}:
                # YAML reads an unquoted question mark as a mapping with an empty key.
                entry = "?"
            if isinstance(entry, dict):
                found = [self._annotated_ply(entry, here, (*path, len(plies)))]
            elif isinstance(entry, str) and not path and entry in known:
                found = [known[entry]]
            else:
                found = self._plies_in_string(self._text(entry, here), here, (*path, len(plies)))
            for ply in found:
                self.place.keys.setdefault((*path, len(plies)), here)
                plies.append(ply)
        return tuple(plies)

    def _plies_in_string(self, text: str, keys: KeyPath, path: PlyPath) -> list[Ply]:
        """Return the plies for one string in a list of moves.

        The string is usually one move, but people also type a whole row such as `1. d5 e4!`. A string that cannot
        be read is reported, and gives one unreadable move.
        """
        ply = Ply(NULL) if path[1:] and spells_null(text) else ply_cache_for(self.tags).read(text)
        if ply.move.kind != "unreadable":
            return [ply]
        # Pass only the tags that determine the variant, because copying all tags for each string would be slow.
        tags = {name: self.tags[name] for name in ("Game", "Board") if name in self.tags}
        context = ReadingContext(Defaults(), list(tags.items()), allows_prose=False)
        row, _ = read_moves(text, context, lambda offset, length: Location())
        adds_no_tags = all(self.tags.get(name) == value for name, value in row.tags.items())
        if row.plies and adds_no_tags and not (row.reading_errors or row.comment or row.closing):
            return list(row.plies)
        self._add(keys, unreadable_move(text or "?", None if path[1:] else path[0] + 1))
        return [Ply(unreadable(text or "?"))]

    def _annotated_ply(self, value: dict[str, Any], keys: KeyPath, path: PlyPath) -> Ply:
        """Return the ply for a mapping such as `{"move": "d5", "mark": "!", "comment": "solid"}`."""
        names = ("move", "mark", "glyphs", "comment", "variations")
        move, mark, glyphs, comment, variations = self._fields(value, keys, *names)
        self.place.keys[path] = move[1]
        ply, *more = self._plies_in_string(self._text(*move), move[1], path)
        if more:
            self._error(move[1], "this field has several moves; give each move a separate entry")
        if (written_mark := self._text(*mark)) not in ("", *MARKS):
            self._error(mark[1], f"a mark must be one of {' '.join(MARKS)}")
        signs = tuple(self._text(glyph, glyphs[1]) for glyph in self._list(*glyphs, "glyphs"))
        if not all(map(terminal("GLYPH").fullmatch, signs)):
            self._error(glyphs[1], "a glyph must be one of $0 to $255, or a sign such as ± or +=")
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

    def _variation(self, value: object, keys: KeyPath, path: PlyPath) -> Variation:
        """Return a variation, which is written as a list of moves, or as a mapping if it has comments around it."""
        if not isinstance(value, dict):
            return Variation(self._line(value, keys, path))
        comment, moves, after = self._fields(value, keys, "comment", "moves", "comment_after")
        return Variation(self._line(*moves, path), self._text(*comment), self._text(*after))


_encode = json.JSONEncoder(ensure_ascii=False).encode


def json_text(value: object) -> str:
    """Return the value as one line of JSON, which is also valid YAML."""
    # The json module does not escape these control characters, but terminals and `splitlines` act on them.
    return re.sub(r"[\x7f-\x9f\u2028\u2029]", unicode_escape, _encode(value))


def game_value(record: Record) -> dict[str, Any]:
    """Return the mapping that stores a record in JSON and YAML."""
    game: dict[str, Any] = {"tags": record.tags}
    if record.comment:
        game["comment"] = record.comment
    game["moves"] = line_value(record.plies)
    if record.closing:
        game["closing"] = record.closing
    return game


def line_value(plies: tuple[Ply, ...]) -> list[Any]:
    """Return the list that stores these plies.

    A ply without annotations is stored as a string, and any other ply as a mapping.
    """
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
