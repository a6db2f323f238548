"""Finds the probable spellings of each player's name, and reads and writes them as a file of renames.

A file of renames is a CSV table with the columns `old` and `new`. `stats --names` writes such a file, the archivist
corrects it, and `edit --renames` applies it.
"""

import csv
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from abandekit.formats.catalog import detect
from abandekit.formats.source import Source, load
from abandekit.formats.spreadsheets.delimited import as_typed, csv_lines
from abandekit.records.identity import named_players
from abandekit.records.origin import ReadOptions
from abandekit.records.record import Record, each_record
from abandekit.support.errors import ReadError
from abandekit.support.names import is_abbreviation, normalise_name, similar_name_pairs
from abandekit.support.notes import note
from abandekit.support.wording import abridged, quoted

_HEADER = ["old", "new"]


def suggest_renames(records: Record | Iterable[Record]) -> dict[str, str]:
    """Return the probable other spellings of each player's name, each mapped to the player's commonest spelling.

        renames = abandekit.suggest_renames(abandekit.read("games"))    # {"Club Gruen": "Club Grün"}

    Spellings may differ in letter case, accents, the order of the words, one letter of a word, or an initial in place
    of a word. Two names that have played each other are never one player. A name that fits several players is left
    out, and a note names it. Of two equally common spellings, the spelling that is read first is kept.
    """
    games: Counter[str] = Counter()
    opponents: dict[str, set[str]] = defaultdict(set)
    for record in each_record(records):
        names = [normalise_name(name) for name in named_players(record).values()]
        games.update(names)
        for name in names:
            opponents[name].update(names)
    alike: dict[str, list[str]] = defaultdict(list)
    for one, other in similar_name_pairs(games):
        alike[one].append(other)
        alike[other].append(one)
    # The other spellings of each player, under the player's commonest spelling.
    players: dict[str, list[str]] = {}
    for name, _ in games.most_common():
        fitting = [
            player
            for player in alike[name]
            if player in players
            and opponents[name].isdisjoint([player, *players[player]])
            and not _abbreviates_another(player, name, players[player])
        ]
        if len(fitting) == 1:
            players[fitting[0]].append(name)
        elif fitting:
            note(f"{quoted(name)} is not listed, because it fits several players: {abridged(fitting)}")
        else:
            players[name] = []
    return {old: new for new in sorted(players, key=str.casefold) for old in players[new]}


def _abbreviates_another(player: str, name: str, spellings: list[str]) -> bool:
    """Return whether `player` is short for both `name` and a different name, as `Club N` is for North and Nord."""
    return is_abbreviation(player, name) and any(
        is_abbreviation(player, other) and not similar_name_pairs([name, other]) for other in spellings
    )


def renames_csv(renames: Mapping[str, str]) -> str:
    return "".join(csv_lines([_HEADER, *renames.items()]))


def _is_unicode(source: Source) -> bool:
    with suppress(ReadError):
        return source.encoding.startswith("utf")
    return False


def _is_header(row: list[str]) -> bool:
    return set(_HEADER) <= {cell.lower() for cell in row}


def _table(source: Source) -> list[list[str]]:
    """Return the cells of each row. The delimiter is the one that gives a header, or else splits the first row."""
    if not detect(source).is_text:
        raise ReadError("a file of renames cannot be a workbook; save it as CSV")
    tables = []
    # The comma is tried last, because names such as `North, Club` contain commas.
    for delimiter in "\t;,":
        with suppress(csv.Error):
            rows = csv.reader(source.lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
            tables.append([[as_typed(normalise_name(cell)) for cell in row] for row in rows])
    if not tables:
        raise ReadError("a quotation mark is not closed, or has text directly after it")
    return max(tables, key=lambda table: (any(map(_is_header, table)), len(next(filter(any, table), [])) > 1))


def _renames_in(table: list[list[str]]) -> Iterator[tuple[int, str, str]]:
    """Yield the number, the old name and the new name of each row. Below a header, only its two columns are read."""
    has_header, header = any(map(_is_header, table)), list[str]()
    for number, row in enumerate(table, 1):
        if _is_header(row):
            header = [cell.lower() for cell in row]
            continue
        if header and any(row[len(header) :]):
            raise ReadError(f"row {number} has more cells than the header; put a name with a comma in quotes")
        by_heading = dict(zip(header, row, strict=False))
        names = list(filter(None, map(by_heading.get, _HEADER) if header else row))
        is_title = has_header and not header and len(names) == 1
        if len(names) == len(_HEADER):
            yield number, names[0], names[1]
        elif names and not is_title:
            raise ReadError(
                f"row {number} must have an old and a new name, but has {quoted(', '.join(names))}"
            )


def _final_names(renames: dict[str, str]) -> dict[str, str]:
    """Follow each chain of renames to its end, so that applying the renames a second time changes nothing."""
    final: dict[str, str] = {}
    for start in renames:
        chain, name = dict[str, None](), start
        while name in renames and name not in final:
            if name in chain:
                raise ReadError(
                    f"the renames of {abridged(list(chain))} go round in a circle; delete one row"
                )
            chain[name], name = None, renames[name]
        final |= dict.fromkeys(chain, final.get(name, name))
    return final


def read_renames(path: str | os.PathLike[str], *, encoding: str | None = None) -> dict[str, str]:
    """Read a CSV file with rows of `old,new`, and return the renames in the form that `edit` takes.

    The header is optional, empty rows are skipped, and the cells may be separated by commas, semicolons or tabs.
    If the file renames A to B and B to C, then both A and B become C. `encoding` is used only if the file is neither
    UTF-8 nor UTF-16, so that the encoding of the games does not garble a file that `stats --names` wrote.

    Raises:
        ReadError: If the file cannot be read, if a row does not have two names, if a name gets two different new
            names, or if the renames go round in a circle.
    """
    renames: dict[str, str] = {}
    try:
        source = load(os.fspath(path), ReadOptions())
        if not _is_unicode(source):
            source = replace(source, options=ReadOptions(encoding=encoding))
        for number, old, new in _renames_in(_table(source)):
            if renames.setdefault(old, new) != new:
                raise ReadError(f"row {number} gives {quoted(old)} a second new name; delete one of the rows")
        if encoding_note := source.encoding_note():
            note(*encoding_note)
        return _final_names({old: new for old, new in renames.items() if old != new})
    except ReadError as error:
        raise error.in_file(os.fspath(path)) from None
