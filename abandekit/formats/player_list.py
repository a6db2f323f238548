"""Entry lists as clubs keep them: a spreadsheet or a text with a player in each row."""

import csv
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from abandekit.formats.catalog import detect
from abandekit.formats.source import Source
from abandekit.formats.spreadsheets.cells import Lost, Worksheets
from abandekit.notation.grammar import which_word, words_in
from abandekit.notation.prose import hidden_fact
from abandekit.notation.results import parse_result
from abandekit.records.identity import is_a_name
from abandekit.support import limits
from abandekit.support.errors import ReadError
from abandekit.support.languages import catalogue, languages
from abandekit.support.names import plain_name
from abandekit.support.wording import Message

_FIELDS = ("name", "first_name", "last_name", "rating", "club", "category")
_ROWS_ABOVE_HEADER = 20
# Also 1.620, and 1620-23 as the German federation prints it.
_RATING = re.compile(r"([0-9][.,' ]?[0-9]{0,3})(?: ?- ?[0-9]+)?")
_UNRATED = re.compile(r"[\W0]*|n/?[ac]|n\.c\.|unr(?:ated|\.)?|none|keine|ohne|nessuno", re.IGNORECASE)
_NUMBERING = re.compile(r"[0-9]{1,3}(?:[.):]\s*|\s+|\Z)|[-*•]\s+")
# Without a header, a comma before a space and a letter is that of `Surname, Given name`.
_BETWEEN_CELLS = re.compile(r"[\t;]|,(?! +[^\W\d])|(?<=[0-9]),|\((?=[0-9]+\)$)|(?<=[0-9]{3})\)$")
_LIKE_A_NAME = re.compile(r"[^\W\d_][^!?:\[\]{}]{0,60}(?<![,;])")


class Row(NamedTuple):
    """The filled cells of a row, by their column."""

    number: int
    cells: dict[int, str]


class PlayerList(NamedTuple):
    """The players with the keys of event.yaml, and notes on what else the file holds."""

    players: list[dict[str, Any]]
    notes: list[str]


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
        for row in filter(None, rows):
            cells = {cell.column: "#" if isinstance(cell.value, Lost) else cell.text for cell in row}
            sheets.setdefault(sheet.name, []).append(Row(row[0].row, cells))
    return sheets or {"": []}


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


def _player(row: Row, name: str, rating: str = "", club: str = "", category: str = "") -> dict[str, Any]:
    if not re.search(r"[^\W_]", name) or not is_a_name(name):
        raise ReadError(Message("row {row} has no name", row=row.number))
    if "\n" in name and re.search(r"[;,\t]", name):
        raise ReadError(Message("the name in row {row} holds further rows; close its quote", row=row.number))
    player: dict[str, Any] = {"name": plain_name(name)}
    if rating == "#" or not _UNRATED.fullmatch(rating):
        if not (number := _RATING.fullmatch(rating)):
            code = "row {row} has {rating:quoted} for a rating, which is a whole number or nothing"
            raise ReadError(Message(code, row=row.number, rating=rating))
        player["rating"] = int(re.sub(r"\D", "", number[1]))
    if club.strip("-–— "):
        player["club"] = plain_name(club)
    if categories := [plain_name(part) for part in re.split(r"[,;]", category) if part.strip("-–— ")]:
        player["category"] = categories[0] if len(categories) == 1 else categories
    return player


def _is_remark(row: Row, name: str) -> bool:
    return name.startswith("#") or bool(
        re.search(r":(?: |$)", name) or words_in(name, "remark") or which_word(_first(row), "total")
    )


def _entered(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows above a waiting list, and the others."""
    waiting = (
        index
        for index, row in enumerate(rows)
        if len(row.cells) == 1 and which_word(_first(row), "waiting_list")
    )
    end = next(waiting, len(rows))
    return rows[:end], rows[end:]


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
    columns, players, passed_over = _columns(header), [], rows[: rows.index(header)]
    below, waiting = _entered(rows[len(passed_over) + 1 :])
    ratings = [column for column, text in header.cells.items() if which_word(text, "rating")]
    for row in below:
        cell = {field: row.cells.get(columns.get(field, -1), "") for field in _FIELDS}
        rated = (
            text
            for column in ratings
            if not _UNRATED.fullmatch(text := row.cells.get(column, "")) or text == "#"
        )
        name, rating, is_alone = _name_in(cell), next(rated, ""), len(row.cells) == 1
        if is_alone and not name and _NUMBERING.fullmatch(_first(row)):
            continue
        if row.cells == header.cells or (is_alone and not (name or rating)) or _is_remark(row, name):
            passed_over.append(row)
        elif max(row.cells) > max(header.cells):
            code = "row {row} has more cells than the header; put a name that has a comma in quotes"
            raise ReadError(Message(code, row=row.number))
        else:
            players.append(_player(row, name, rating, cell["club"], cell["category"]))
    unused = [text for column, text in header.cells.items() if column not in (*columns.values(), *ratings)]
    notes: list[str] = [Message("these columns are not used: {names:and}", names=unused)] if unused else []
    return PlayerList(players, notes + _passed_over(passed_over + waiting))


def _has_a_title(rows: list[Row]) -> bool:
    """Whether the first row differs from the others: it stands apart, lacks their number, or alone has a year."""
    if len(rows) < 3:
        return False
    stands_apart = rows[1].number > rows[0].number + 1 and rows[2].number == rows[1].number + 1
    has_year = [bool(re.search(r"\b20[0-9]{2}\b", _first(row))) for row in rows]
    has_other_figures = any(re.search(r"[0-9]{4}", _first(row)) for row in rows[1:])
    return (
        stands_apart
        or (_is_numbered(rows) and not _NUMBERING.match(_first(rows[0])))
        or (has_year[0] and not has_other_figures)
    )


def _bare_list(all_rows: list[Row]) -> PlayerList:
    """A list without a header, whose rows may have a number before the name and a rating after it."""
    rows, waiting = _entered(all_rows)
    is_numbered, title = _is_numbered(rows), rows[0] if _has_a_title(rows) else None
    players, passed_over = [], []
    for row in rows:
        first, *others = row.cells.values()
        numbering = _NUMBERING.match(first) if is_numbered else None
        texts = [text for text in (first[numbering.end() if numbering else 0 :], *others) if text]
        are_ratings = all(_RATING.fullmatch(text) or _UNRATED.fullmatch(text) for text in texts[1:])
        if row is title or _is_remark(row, "".join(texts[:1])):
            passed_over.append(row)
        elif len(texts) > 2 or not are_ratings or first.count(", ") > 1:
            code = "row {row} has several parts; give each player a row, below a header such as Name, Rating, Club"
            raise ReadError(Message(code, row=row.number))
        elif texts:
            players.append(_player(row, *texts))
    notes = _passed_over(passed_over + waiting)
    if numbered := [player["name"] for player in players if re.search(r" [0-9]{4}$", player["name"])]:
        notes.append(
            Message(
                "the number is part of the name in {names:some}; a rating needs a semicolon before it",
                names=numbered,
            )
        )
    return PlayerList(players, notes)


def _passed_over(rows: list[Row]) -> list[str]:
    texts = [Message("{text:quoted}", text=_first(row)) for row in rows]
    return [Message("not taken for players: {texts:some}", texts=texts)] if rows else []


def read_player_list(source: Source) -> PlayerList:
    """The players of the first sheet that has a header, or else of the first. Raises ReadError."""
    sheets = _sheets(source)
    name = next((name for name, rows in sheets.items() if _header(rows)), next(iter(sheets)))
    rows = sheets.pop(name)
    if _holds_results(rows):
        raise ReadError("it holds results, and is no list of players")
    header = _header(rows)
    if header and len(header.cells) > 1:
        players, notes = _below_header(rows, header)
    else:
        players, notes = _bare_list(rows[rows.index(header) + 1 :] if header else rows)
        notes += _passed_over(rows[: rows.index(header)] if header else [])
    if not players:
        raise ReadError("it lists no player")
    if sheets:
        notes.append(
            Message("only the sheet {name} was read, and not {others:and}", name=name, others=[*sheets])
        )
    return PlayerList(players, notes)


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
