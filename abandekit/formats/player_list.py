"""Entry lists as clubs keep them: a spreadsheet or a text with a player in each row.

A row is entered only if it is plainly a player. Every other row is named as doubtful, with its number and the reason.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

from abandekit.formats.catalog import detect
from abandekit.formats.source import Source
from abandekit.formats.spreadsheets.cells import Cell, Lost, Worksheet, Worksheets
from abandekit.notation.grammar import which_word, words_in
from abandekit.notation.prose import hidden_fact
from abandekit.notation.results import parse_result
from abandekit.records.identity import is_a_name
from abandekit.support import limits
from abandekit.support.errors import ReadError
from abandekit.support.languages import catalogue, languages
from abandekit.support.names import plain_name
from abandekit.support.wording import Message, quoted

_FIELDS = ("name", "first_name", "last_name", "rating", "club", "category")
_ROWS_ABOVE_HEADER = 20
_MOST_WORDS_OF_A_NAME = 4
# Also 1.620, 1620.0, and 1620-23 as the German federation prints it. 1.84 may be 1.840 without its last digit.
_RATING = re.compile(r"([0-9]{3,4}|[0-9][.,'’ \u00a0\u202f][0-9]{3})(?:[.,]0{1,2})?(?: ?- ?[0-9]+)?")
_FIGURE = re.compile(r"[0-9][0-9.,'’ -]*")
_NO_RATING = r"n/[ac]|n\.c\.|unr(?:ated|\.)?|none|keine|ohne|nessuno"
_UNRATED = re.compile(rf"[\W0]*|n[ac]|{_NO_RATING}", re.IGNORECASE)
_NUMBERING = re.compile(r"[0-9]{1,3}(?:[.):]\s*|\s+|\Z)|[-*•]\s+")
# Without a header, a comma before a space and a letter is that of `Surname, Given name`.
_BETWEEN_CELLS = re.compile(
    r"[\t;]|,(?! +[^\W\d])|(?<=[0-9]),|\((?=[0-9]+\)$)|(?<=[0-9]{3})\)$" rf"|(?:, *|\()(?:{_NO_RATING})\)?$",
    re.IGNORECASE,
)
_LIKE_A_NAME = re.compile(r"[^\W\d_][^!?:\[\]{}]{0,60}(?<![,;])")


class Row(NamedTuple):
    """The filled cells of a row, by their column. `fault` says why it is no player, if its looks show that."""

    number: int
    cells: dict[int, str]
    fault: str = ""

    @property
    def text(self) -> str:
        return ", ".join(self.cells.values())


class DoubtfulRow(NamedTuple):
    """A row that is not entered. `player` is what it would be, for a director who knows that it is one."""

    number: int
    text: str
    reason: str
    player: dict[str, Any]

    def __str__(self) -> str:
        return f"row {self.number}, {quoted(self.text, 60)}, is not entered: {self.reason}"


class PlayerList(NamedTuple):
    """The players with the keys of event.yaml, the rows that are not entered, and notes on what else the file holds."""

    players: list[dict[str, Any]]
    doubtful: list[DoubtfulRow]
    notes: list[str]


class _Entry(NamedTuple):
    """A row's texts by their field."""

    row: Row
    name: str
    rating: str = ""
    club: str = ""
    category: str = ""
    surname: str = ""
    is_numbered: bool = False

    @property
    def has_only_a_name(self) -> bool:
        return not (self.rating or self.club or self.category or self.is_numbered)


def _numbered(rows: Iterator[list[str]]) -> list[Row]:
    filled = ({column: text.strip() for column, text in enumerate(row) if text.strip()} for row in rows)
    return [Row(number, cells) for number, cells in enumerate(filled, 1) if cells]


def _text_rows(source: Source) -> list[Row]:
    """The rows under the delimiter that gives the fullest header or, if none gives one, as a bare list."""
    lines = list(source.lines())
    try:
        tables = [_numbered(csv.reader(lines, delimiter=sign, skipinitialspace=True)) for sign in "\t;,"]
    except csv.Error as error:
        raise ReadError(Message("it is no list of players: {error}", error=error)) from None
    spaced = _numbered(re.split(r" {2,}", line.strip()) for line in lines)
    rows = max([*tables, spaced], key=lambda table: len(header.cells) if (header := _header(table)) else 0)
    header = _header(rows)
    if not header or len(header.cells) == 1:
        return _numbered([cell.strip(' "') for cell in _BETWEEN_CELLS.split(line.strip())] for line in lines)
    for row in rows[rows.index(header) :] if rows is spaced else ():
        if len(row.cells) != len(header.cells):
            code = "row {row} has an empty column, and spaces do not tell which; part the columns with semicolons"
            raise ReadError(Message(code, row=row.number))
    return rows


def _worksheets(source: Source, format: str) -> Worksheets:
    # Only a workbook pays for loading its library.
    if format == "xlsx":
        from abandekit.formats.spreadsheets import xlsx

        return xlsx.sheets_in(xlsx.open_workbook(source.data))
    from abandekit.formats.spreadsheets import ods

    return ods.sheets_in(ods.open_content(source.data))


def _sheets(source: Source) -> dict[str, list[Row]]:
    """The rows of each filled sheet, by its name."""
    limits.PLAYER_LIST.check(len(source.data))
    format = detect(source).name
    if format not in ("xlsx", "ods"):
        return {"": _text_rows(source)}
    sheets: dict[str, list[Row]] = {}
    for sheet, rows in _worksheets(source, format):
        # A sheet's hidden rows are known only once all its rows are read.
        if filled := list(filter(None, rows)):
            sheets[sheet.name] = [_row_of(sheet, row) for row in filled]
    return sheets or {"": []}


def _row_of(sheet: Worksheet, cells: list[Cell]) -> Row:
    number, first = cells[0].row, cells[0].spot
    faults = {
        "it is hidden": any(number in rows for rows in sheet.hidden_rows),
        "it is struck through": any(
            cell.spot in sheet.struck and not _FIGURE.fullmatch(cell.text) for cell in cells
        ),
        "it is a heading across several columns": len(cells) == 1 and first in sheet.merged,
    }
    texts = {cell.column: "#" if isinstance(cell.value, Lost) else cell.text for cell in cells}
    return Row(number, texts, next((fault for fault, holds in faults.items() if holds), ""))


def _columns(header: Row) -> dict[str, int]:
    """The column of each field. Of two that hold the same, the first counts."""
    named = ((which_word(text, *_FIELDS), column) for column, text in reversed(header.cells.items()))
    return {field: column for field, column in named if field}


def _header(rows: list[Row]) -> Row | None:
    """The fullest of the first rows that has a heading for names. A title such as `Players` has one too."""
    headers = [row for row in rows[:_ROWS_ABOVE_HEADER] if _columns(row).keys() & set(_FIELDS[:3])]
    return max(headers, key=lambda row: (len(_columns(row)), len(row.cells)), default=None)


def _first(row: Row) -> str:
    return next(iter(row.cells.values()))


def _player(entry: _Entry) -> dict[str, Any]:
    row, name, rating = entry.row, entry.name, entry.rating
    if not re.search(r"[^\W_]", name) or not is_a_name(name):
        raise ReadError(Message("row {row} has no name: {text:quoted}", row=row.number, text=row.text))
    if "\n" in name and re.search(r"[;,\t]", name):
        raise ReadError(Message("the name in row {row} holds further rows; close its quote", row=row.number))
    player: dict[str, Any] = {"name": plain_name(name)}
    if entry.surname and entry.surname != name:
        player["surname"] = plain_name(entry.surname)
    if rating == "#" or not _UNRATED.fullmatch(rating):
        if not (number := _RATING.fullmatch(rating)):
            code = (
                "row {row} has {rating:quoted} for a rating, which is a whole number such as 1840, or nothing"
            )
            raise ReadError(Message(code, row=row.number, rating=rating))
        player["rating"] = int(re.sub(r"\D", "", number[1]))
    if entry.club.strip("-–— "):
        player["club"] = plain_name(entry.club)
    if categories := [plain_name(part) for part in re.split(r"[,;]", entry.category) if part.strip("-–— ")]:
        player["category"] = categories[0] if len(categories) == 1 else categories
    return player


def _is_remark(entry: _Entry) -> bool:
    """Whether a row is such as `Total: 12`, `# checked` or `Average rating`. `Player Schnitt` is a player."""
    if (
        entry.name.startswith("#")
        or re.search(r":(?: |$)", entry.name)
        or which_word(_first(entry.row), "total")
    ):
        return True
    kinds = [which_word(word, "remark", "total", "rating") for word in re.findall(r"[^\W\d]+", entry.name)]
    return bool({"remark", "total"} & set(kinds)) and all(kinds)


def _traits(name: str) -> dict[str, object]:
    """What sets a heading or a remark apart from a name, with the words for each."""
    return {
        "has a number in it": re.search(r"[0-9]", name),
        "is one word": len(name.split()) == 1,
        "is a whole sentence": len(name.split()) > _MOST_WORDS_OF_A_NAME,
        "looks like a title": words_in(name, "list_title"),
    }


def _reasons_for_doubt(entries: list[_Entry]) -> Iterator[str]:
    """For each row, why it is not plainly a player, or ''."""
    # The names beside a rating, a club or a number are surely names. The other names are compared with them.
    fuller = [entry for entry in entries if entry.name and not entry.has_only_a_name]
    names = [entry.name for entry in fuller or entries]
    counts = Counter(trait for name in names for trait, holds in _traits(name).items() if holds)
    most_are_numbered = 2 * sum(entry.is_numbered for entry in entries) > len(entries)
    # A footer stands below the last fuller row, after an empty row.
    pairs = pairwise(
        entry.row.number for entry in entries if fuller and entry.row.number >= fuller[-1].row.number
    )
    footer = next((later for earlier, later in pairs if later > earlier + 1), inf)
    heading = ""
    for entry in entries:
        first_words = " ".join(re.split(r"[(:]", _first(entry.row))[0].split())
        if len(entry.row.cells) == 1 and which_word(first_words, "waiting_list"):
            heading = first_words
        reasons = {
            entry.row.fault: entry.row.fault,
            f"it belongs to the part {quoted(heading)}": heading,
            "it is a remark": _is_remark(entry) or (not entry.name and entry.has_only_a_name),
        }
        if entry.has_only_a_name and not entry.surname:
            reasons["it lacks the number that the players have"] = most_are_numbered
            for trait, holds in _traits(entry.name).items():
                reasons[f"it {trait}, unlike the other names"] = bool(holds) and 2 * counts[trait] < len(
                    names
                )
            reasons["it stands apart, below the players"] = entry.row.number >= footer
        yield next((reason for reason, holds in reasons.items() if holds), "")


def _sorted_out(entries: list[_Entry]) -> tuple[list[dict[str, Any]], list[DoubtfulRow]]:
    """The players and the doubtful rows. Raises ReadError for a player's row that cannot be used."""
    players, doubtful, rows_by_name = [], [], dict[str, int]()
    for entry, reason in zip(entries, _reasons_for_doubt(entries), strict=True):
        row = entry.row
        if reason:
            try:
                doubtful.append(DoubtfulRow(row.number, row.text, reason, _player(entry)))
            except ReadError:
                doubtful.append(DoubtfulRow(row.number, row.text, reason, {}))
            continue
        players.append(player := _player(entry))
        if (earlier := rows_by_name.setdefault(player["name"].casefold(), row.number)) != row.number:
            code = "the list has {name:quoted} twice, in rows {first} and {second}; make the names differ"
            raise ReadError(Message(code, name=player["name"], first=earlier, second=row.number))
    return players, doubtful


def _is_numbered(rows: list[Row]) -> bool:
    return 2 * sum(bool(_NUMBERING.match(_first(row))) for row in rows) > len(rows)


def _name_in(cell: dict[str, str]) -> str:
    """`Name` is the surname beside a first name, and beside a surname the first name, unless it has both."""
    first, last = cell["first_name"], cell["last_name"]
    if first:
        return f"{first} {last or cell['name']}".strip()
    return (
        cell["name"]
        if f" {last} " in f" {cell['name']} " and " " in cell["name"]
        else f"{cell['name']} {last}".strip()
    )


def _below_header(rows: list[Row], header: Row) -> PlayerList:
    # A column of numbers under `Player` counts the players, and another column names them.
    counting = {
        column
        for column, text in header.cells.items()
        if not which_word(text, "rating", "club", "category")
        and 2 * sum(bool(_NUMBERING.fullmatch(row.cells.get(column, ""))) for row in rows) > len(rows)
    }
    headings = {column: text for column, text in header.cells.items() if column not in counting}
    columns, entries = _columns(header._replace(cells=headings)), []
    name_heading = headings.get(columns.get("name", -1), "").casefold()
    if sum(text.casefold() == name_heading for text in headings.values()) > 1:
        raise ReadError(f"row {header.number} heads two lists side by side; put one below the other")
    ratings = [column for column, text in headings.items() if which_word(text, "rating")]
    for row in rows:
        cell = {field: row.cells.get(columns.get(field, -1), "") for field in _FIELDS}
        rated = [text for column in ratings if (text := row.cells.get(column))]
        rating = next(
            (text for text in rated if text == "#" or not _UNRATED.fullmatch(text)), "".join(rated[:1])
        )
        if len(row.cells) == 1 and _NUMBERING.fullmatch(_first(row)) and not rating:
            continue
        if max(row.cells) > max(header.cells):
            code = "row {row} has more cells than the header; put a name that has a comma in quotes"
            raise ReadError(Message(code, row=row.number))
        surname = cell["last_name"] or (cell["name"] if cell["first_name"] else "")
        has_two_parts = surname and (cell["first_name"] or cell["name"])
        entries.append(
            _Entry(
                row._replace(fault="it repeats the header") if row.cells == header.cells else row,
                _name_in(cell),
                rating,
                cell["club"],
                cell["category"],
                surname if has_two_parts else "",
                any(_NUMBERING.fullmatch(row.cells.get(column, "")) for column in counting),
            )
        )
    unused = [text for column, text in header.cells.items() if column not in (*columns.values(), *ratings)]
    notes: list[str] = [Message("these columns are not used: {names:and}", names=unused)] if unused else []
    return PlayerList(*_sorted_out(entries), notes)


def _bare_list(rows: list[Row]) -> PlayerList:
    """A list without a header, whose rows may have a number before the name and a rating after it."""
    is_numbered, entries = _is_numbered(rows), []
    for row in rows:
        first, *others = row.cells.values()
        numbering = _NUMBERING.match(first) if is_numbered else None
        texts = [text for text in (first[numbering.end() if numbering else 0 :], *others) if text]
        entry = _Entry(row, "".join(texts[:1]), "".join(texts[1:2]), is_numbered=bool(numbering))
        is_rating = _FIGURE.fullmatch(entry.rating) or _UNRATED.fullmatch(entry.rating)
        if (len(texts) > 2 or not is_rating or first.count(", ") > 1) and not _is_remark(entry):
            code = "row {row} has several parts; give each player a row, below a header such as Name, Rating, Club"
            raise ReadError(Message(code, row=row.number))
        entries += [entry] if texts else []
    players, doubtful = _sorted_out(entries)
    notes: list[str] = []
    if numbered := [player["name"] for player in players if re.search(r" [0-9]{4}$", player["name"])]:
        code = "the number is part of the name in {names:some}; a rating needs a semicolon before it"
        notes.append(Message(code, names=numbered))
    if len(rows) > 2 and rows[1].number - rows[0].number > 1 and rows[2].number - rows[1].number == 1:
        is_entered = not doubtful or doubtful[0].number != rows[0].number
        code = "row {row}, {text:quoted}, stands apart like a title, but is entered as a player"
        notes += [Message(code, row=rows[0].number, text=rows[0].text)] if is_entered else []
    return PlayerList(players, doubtful, notes)


def read_player_list(source: Source) -> PlayerList:
    """The players of the first sheet that has a header, or else of the first. Raises ReadError."""
    sheets = _sheets(source)
    name = next((name for name, rows in sheets.items() if _header(rows)), next(iter(sheets)))
    rows = sheets.pop(name)
    if _holds_results(rows):
        raise ReadError("it holds results, and is no list of players")
    header = _header(rows)
    above, below = (rows[: rows.index(header)], rows[rows.index(header) + 1 :]) if header else ([], rows)
    players, doubtful, notes = (
        _below_header(below, header) if header and len(header.cells) > 1 else _bare_list(below)
    )
    if not players:
        raise ReadError("it lists no player" + (f"; {doubtful[0]}" if doubtful else ""))
    if sheets:
        notes.append(
            Message("only the sheet {name} was read, and not {others:and}", name=name, others=[*sheets])
        )
    titles = [DoubtfulRow(row.number, row.text, "it stands above the header", {}) for row in above]
    return PlayerList(players, titles + doubtful, notes)


def _holds_results(rows: list[Row]) -> bool:
    return any(parse_result(text) in ("1-0", "0-1") for row in rows for text in row.cells.values())


def _is_report(rows: list[Row]) -> bool:
    """Whether it has the headings of our own report, in any language that has a catalogue."""
    first_rows = [{text.lower() for text in row.cells.values()} for row in rows[:_ROWS_ABOVE_HEADER]]
    return any(
        {catalogue(language).gettext(heading).lower() for heading in headings} <= row
        for headings in (("Rank", "Player", "Points"), ("rank", "player", "points"))
        for language in languages()
        for row in first_rows
    )


def is_entry_list(source: Source) -> bool:
    """Whether a file lists players, and has no column for their points."""
    if not lists_players(source) or any(map(_is_report, _sheets(source).values())):
        return False
    headers = filter(None, map(_header, _sheets(source).values()))
    return not any(which_word(text, "points_word") for header in headers for text in header.cells.values())


def lists_players(source: Source) -> bool:
    """Whether a file without games plainly is a list of players, as an entry list and our own report are."""
    try:
        sheets = _sheets(source).values()
        if any(map(_holds_results, sheets)):
            return False
        if any(map(_header, sheets)) or any(map(_is_report, sheets)):
            return True
        names = [player["name"] for player in read_player_list(source).players]
    except ReadError:
        return False
    return len(names) > 2 and all(
        _LIKE_A_NAME.fullmatch(name) and not name.islower() and not hidden_fact(name, is_title=True)
        for name in names
    )
