"""Reads an entry list: a spreadsheet or a text file in which a club has listed one player in each row.

    Spring Open
    Name;Rating;Club
    Jo Müller;1620;North
    Al Re;;South
    Total: 2

Real lists also contain titles, remarks and waiting lists, so a row is entered only if it is clearly a player.
Every other row is returned as a doubtful row, with the reason. Here, the first and the last row are doubtful.
"""

import csv
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

from abandekit.formats.catalog import detect
from abandekit.formats.source import Source
from abandekit.formats.spreadsheets.cells import Cell, UnrecoverableValue, Worksheet, Worksheets
from abandekit.notation.grammar import which_word, words_in
from abandekit.notation.prose import mentioned_fact
from abandekit.notation.results import parse_result
from abandekit.records.identity import is_a_name
from abandekit.support import limits
from abandekit.support.errors import ReadError
from abandekit.support.languages import catalogue, languages
from abandekit.support.names import normalise_name
from abandekit.support.notes import collected_notes, note
from abandekit.support.wording import abridged, listed, quoted

_NAME_FIELDS = ("name", "first_name", "last_name")
_FIELDS = (*_NAME_FIELDS, "rating", "club", "category")
_ROWS_SEARCHED_FOR_HEADER = 20
_MOST_WORDS_IN_A_NAME = 4
# The text that stands for a cell whose value is missing from the workbook, such as an uncalculated formula.
_LOST_VALUE = "#"
# Matches 1620, 1.620, 1620.0, and 1620-23 as the German chess federation prints it. It does not match 1.84,
# which may be 1.840 after a spreadsheet has dropped the last digit.
_RATING = re.compile(r"([0-9]{3,4}|[0-9][.,'’ \u00a0\u202f][0-9]{3})(?:[.,]0{1,2})?(?: ?- ?[0-9]+)?")
_NUMERIC = re.compile(r"[0-9][0-9.,'’ -]*")
_NO_RATING = r"n/[ac]|n\.c\.|unr(?:ated|\.)?|none|keine|ohne|nessuno"
_UNRATED = re.compile(rf"[\W0]*|n[ac]|{_NO_RATING}", re.IGNORECASE)
# The running number or the bullet at the start of a row, such as `1.`, `2)` or `-`.
_NUMBERING = re.compile(r"[0-9]{1,3}(?:[.):]\s*|\s+|\Z)|[-*•]\s+")
# What separates the cells of a list that has no header. The comma in `Müller, Jo` does not separate cells.
_BETWEEN_CELLS = re.compile(
    r"[\t;]|,(?! +[^\W\d])|(?<=[0-9]),|\((?=[0-9]+\)$)|(?<=[0-9]{3})\)$" rf"|(?:, *|\()(?:{_NO_RATING})\)?$",
    re.IGNORECASE,
)
_LIKE_A_NAME = re.compile(r"[^\W\d_][^!?:\[\]{}]{0,60}(?<![,;])")


class _ListRow(NamedTuple):
    """A row of the file. `cells` maps the index of each non-empty column to its text.

    `doubt` is the reason why the row is not a player, if its formatting or its place shows that: `it is hidden`.
    """

    number: int
    cells: dict[int, str]
    doubt: str = ""

    @property
    def text(self) -> str:
        return ", ".join(self.cells.values())

    @property
    def first_cell(self) -> str:
        return next(iter(self.cells.values()))


class DoubtfulRow(NamedTuple):
    """A row that is not entered, because it may not be a player.

    `player` is the entry to make if the director says that the row is a player after all. It is empty if the row
    cannot be read as a player.
    """

    number: int
    text: str
    reason: str
    player: dict[str, Any]

    def __str__(self) -> str:
        return f"row {self.number}, {quoted(self.text, 60)}, is not entered: {self.reason}"


class PlayerList(NamedTuple):
    """The content of an entry list. Each player is a mapping with the keys of event.yaml, such as `rating`."""

    players: list[dict[str, Any]]
    doubtful: list[DoubtfulRow]


class _PossiblePlayer(NamedTuple):
    """A row whose cells have been assigned to a player's fields, but not yet checked."""

    row: _ListRow
    name: str
    rating: str = ""
    club: str = ""
    category: str = ""
    surname: str = ""
    is_numbered: bool = False

    @property
    def has_only_a_name(self) -> bool:
        return not (self.rating or self.club or self.category or self.is_numbered)


def _is_majority(votes: Iterable[object]) -> bool:
    """Return whether more than half of the values are true."""
    counts = Counter(map(bool, votes))
    return counts[True] > counts[False]


def _filled_rows(rows: Iterator[list[str]]) -> list[_ListRow]:
    filled = ({column: text.strip() for column, text in enumerate(row) if text.strip()} for row in rows)
    return [_ListRow(number, cells) for number, cells in enumerate(filled, 1) if cells]


def _text_rows(source: Source) -> list[_ListRow]:
    """Split a text file into rows and cells.

    Tabs, semicolons, commas and runs of spaces are each tried as the delimiter. The delimiter that gives the header
    with the most columns wins. If none gives a header with several columns, `_BETWEEN_CELLS` splits the lines.
    """
    lines = list(source.lines())
    try:
        tables = [_filled_rows(csv.reader(lines, delimiter=sign, skipinitialspace=True)) for sign in "\t;,"]
    except csv.Error as error:
        raise ReadError(f"it cannot be read as a list of players: {error}") from None
    spaced = _filled_rows(re.split(r" {2,}", line.strip()) for line in lines)
    rows = max([*tables, spaced], key=lambda table: len(found.cells) if (found := _header(table)) else 0)
    header = _header(rows)
    if not header or len(header.cells) == 1:
        split_lines = (_BETWEEN_CELLS.split(line.strip()) for line in lines)
        return _filled_rows([cell.strip(' "') for cell in cells] for cells in split_lines)
    for row in rows[rows.index(header) :]:
        if rows is spaced and len(row.cells) != len(header.cells):
            raise ReadError(
                f"it is unclear which column of row {row.number} is empty; separate the columns with semicolons"
            )
    return rows


def _worksheets(source: Source, format: str) -> Worksheets:
    # Imported here, so that reading a text file does not load the libraries for workbooks.
    if format == "xlsx":
        from abandekit.formats.spreadsheets import xlsx

        return xlsx.sheets_in(xlsx.open_workbook(source.data))
    from abandekit.formats.spreadsheets import ods

    return ods.sheets_in(ods.open_content(source.data))


def _rows_by_worksheet(source: Source) -> dict[str, list[_ListRow]]:
    """Return the rows of each non-empty worksheet, by the worksheet's name. A text file is one unnamed worksheet."""
    limits.PLAYER_LIST.check(len(source.data))
    format = detect(source).name
    if format not in ("xlsx", "ods"):
        return {"": _text_rows(source)}
    worksheets: dict[str, list[_ListRow]] = {}
    for worksheet, rows in _worksheets(source, format):
        # `hidden_rows` is complete only after all the rows of the worksheet have been read.
        if filled := list(filter(None, rows)):
            hidden = _numbers_within(worksheet.hidden_rows, sorted(row[0].row for row in filled))
            worksheets[worksheet.name] = [_list_row(worksheet, row, row[0].row in hidden) for row in filled]
    return worksheets or {"": []}


def _numbers_within(spans: list[range], numbers: list[int]) -> set[int]:
    """Return the members of the sorted list `numbers` that are in any span. A span may cover a million rows."""
    slices = (numbers[bisect_left(numbers, span.start) : bisect_left(numbers, span.stop)] for span in spans)
    return set().union(*slices)


def _list_row(worksheet: Worksheet, cells: list[Cell], is_hidden: bool) -> _ListRow:
    texts = {
        cell.column: _LOST_VALUE if isinstance(cell.value, UnrecoverableValue) else cell.text
        for cell in cells
    }
    row = _ListRow(cells[0].row, texts)
    if is_hidden:
        return row._replace(doubt="it is hidden")
    if any(cell.spot in worksheet.struck and not _NUMERIC.fullmatch(cell.text) for cell in cells):
        return row._replace(doubt="it is struck through")
    if len(cells) == 1 and cells[0].spot in worksheet.merged:
        return row._replace(doubt="it is a heading across several columns")
    return row


def _columns(headings: dict[int, str]) -> dict[str, int]:
    """Return the column of each field that the headings name. If two columns name a field, the first one counts."""
    named = ((which_word(text, *_FIELDS), column) for column, text in reversed(headings.items()))
    return {field: column for field, column in named if field}


def _header(rows: list[_ListRow]) -> _ListRow | None:
    """Return the header, which is a row near the top that has a heading for the players' names, or None.

    A title such as `Players` also looks like a header, so the row with the most known headings is chosen.
    """
    headers = [row for row in rows[:_ROWS_SEARCHED_FOR_HEADER] if _columns(row.cells).keys() & _NAME_FIELDS]
    return max(headers, key=lambda row: (len(_columns(row.cells)), len(row.cells)), default=None)


def _has_rating(text: str) -> bool:
    """Return whether a rating cell contains anything other than a sign for an unrated player, such as `-`."""
    return text == _LOST_VALUE or not _UNRATED.fullmatch(text)


def _player(entry: _PossiblePlayer) -> dict[str, Any]:
    """Return a row as a player's entry for event.yaml. Raise ReadError if its name or rating cannot be used."""
    row, name = entry.row, entry.name
    if not re.search(r"[^\W_]", name) or not is_a_name(name):
        raise ReadError(f"row {row.number} has no name: {quoted(row.text)}")
    if "\n" in name and re.search(r"[;,\t]", name):
        raise ReadError(f"the name in row {row.number} runs on into the next rows; add its closing quote")
    player: dict[str, Any] = {"name": normalise_name(name)}
    if entry.surname and entry.surname != name:
        player["surname"] = normalise_name(entry.surname)
    if _has_rating(entry.rating):
        if not (number := _RATING.fullmatch(entry.rating)):
            advice = "write a whole number such as 1840, or leave the cell empty"
            raise ReadError(f"row {row.number} has {quoted(entry.rating)} for a rating; {advice}")
        player["rating"] = int(re.sub(r"\D", "", number[1]))
    if entry.club.strip("-–— "):
        player["club"] = normalise_name(entry.club)
    if categories := [
        normalise_name(part) for part in re.split(r"[,;]", entry.category) if part.strip("-–— ")
    ]:
        player["category"] = categories[0] if len(categories) == 1 else categories
    return player


def _is_remark(entry: _PossiblePlayer) -> bool:
    """Return whether a row is a remark, such as `Total: 12`, `# checked` or `Average rating`.

    A name in which only some words are typical of remarks, such as `Jo Total`, is not a remark.
    """
    if re.search(r"^#|:(?: |$)", entry.name) or which_word(entry.row.first_cell, "total"):
        return True
    kinds = [which_word(word, "remark", "total", "rating") for word in re.findall(r"[^\W\d]+", entry.name)]
    return ("remark" in kinds or "total" in kinds) and all(kinds)


def _oddities(name: str) -> list[str]:
    """Return the features of a name that are more typical of a heading or a remark, worded for a message."""
    features = {
        "has a number in it": re.search(r"[0-9]", name),
        "is one word": len(name.split()) == 1,
        "is a whole sentence": len(name.split()) > _MOST_WORDS_IN_A_NAME,
        "looks like a title": words_in(name, "list_title"),
    }
    return [feature for feature, applies in features.items() if applies]


def _reasons_for_doubt(entries: list[_PossiblePlayer]) -> Iterator[str]:
    """Yield for each row the reason why it may not be a player, or '' if it is clearly a player."""
    # A name with a rating, a club, a category or a running number beside it is surely a player's name.
    # These rows show what names look like in this list, and the other rows are compared with them.
    sure = [entry for entry in entries if entry.name and not entry.has_only_a_name]
    names = [entry.name for entry in sure or entries]
    counts = Counter(oddity for name in names for oddity in _oddities(name))
    most_are_numbered = _is_majority(entry.is_numbered for entry in entries)
    # The footer begins after the first empty row below the last sure player.
    tail = [entry.row.number for entry in entries if sure and entry.row.number >= sure[-1].row.number]
    footer_start = next((later for earlier, later in pairwise(tail) if later > earlier + 1), inf)
    waiting_list = ""
    for entry in entries:
        first_words = " ".join(re.split(r"[(:]", entry.row.first_cell)[0].split())
        if len(entry.row.cells) == 1 and which_word(first_words, "waiting_list"):
            waiting_list = first_words
        if entry.row.doubt:
            yield entry.row.doubt
        elif waiting_list:
            yield f"it is in the section {quoted(waiting_list)}"
        elif _is_remark(entry) or (not entry.name and entry.has_only_a_name):
            yield "it is a remark"
        elif entry.surname or not entry.has_only_a_name:
            yield ""
        elif most_are_numbered:
            yield "it has no running number, unlike the other rows"
        elif rare := [oddity for oddity in _oddities(entry.name) if 2 * counts[oddity] < len(names)]:
            yield f"it {rare[0]}, unlike the other names"
        else:
            yield "an empty row separates it from the players" if entry.row.number >= footer_start else ""


def _sort_out(entries: list[_PossiblePlayer]) -> PlayerList:
    """Separate the players from the doubtful rows. Raise ReadError if a player's row is wrong or repeats a name."""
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
            rows = f"rows {earlier} and {row.number}"
            raise ReadError(f"the list has {quoted(player['name'])} twice, in {rows}; make the names differ")
    return PlayerList(players, doubtful)


def _full_name(name: str, first_name: str, last_name: str) -> str:
    """Combine the cells under the headings `Name`, `First name` and `Surname`, any of which may be missing.

    Beside a first name, `Name` is the surname. Beside a surname, `Name` is the first name, unless it already
    contains the full name.
    """
    if first_name:
        return f"{first_name} {last_name or name}".strip()
    is_full_name = " " in name and f" {last_name} " in f" {name} "
    return name if is_full_name else f"{name} {last_name}".strip()


def _read_with_header(rows: list[_ListRow], header: _ListRow) -> PlayerList:
    # A column of running numbers is not a column of names, even if its heading is `Player`.
    numbering_columns = {
        column
        for column, text in header.cells.items()
        if not which_word(text, "rating", "club", "category")
        and _is_majority(_NUMBERING.fullmatch(row.cells.get(column, "")) for row in rows)
    }
    headings = {column: text for column, text in header.cells.items() if column not in numbering_columns}
    columns, entries = _columns(headings), []
    name_heading = headings.get(columns.get("name", -1), "").casefold()
    if sum(text.casefold() == name_heading for text in headings.values()) > 1:
        raise ReadError(f"row {header.number} has the headers of two lists side by side; make them one list")
    rating_columns = [column for column, text in headings.items() if which_word(text, "rating")]
    for row in rows:
        name, first, last, _, club, category = (row.cells.get(columns.get(key, -1), "") for key in _FIELDS)
        ratings = [text for column in rating_columns if (text := row.cells.get(column))]
        rating = next(filter(_has_rating, ratings), ratings[0] if ratings else "")
        if len(row.cells) == 1 and _NUMBERING.fullmatch(row.first_cell) and not rating:
            continue
        if max(row.cells) > max(header.cells):
            raise ReadError(
                f"row {row.number} has more cells than the header; put a name that has a comma in quotes"
            )
        if row.cells == header.cells:
            row = row._replace(doubt="it repeats the header")
        # The surname is known only if the name is spread over two cells.
        surname = (last or name) if first else (last if name else "")
        is_numbered = any(_NUMBERING.fullmatch(row.cells.get(column, "")) for column in numbering_columns)
        full_name = _full_name(name, first, last)
        entries.append(_PossiblePlayer(row, full_name, rating, club, category, surname, is_numbered))
    used = {*columns.values(), *rating_columns}
    if unused := [text for column, text in header.cells.items() if column not in used]:
        note(f"these columns are not used: {listed(unused)}")
    return _sort_out(entries)


def _read_without_header(rows: list[_ListRow]) -> PlayerList:
    """Read rows that consist of a name, which may have a running number before it and a rating after it."""
    is_numbered, entries = _is_majority(_NUMBERING.match(row.first_cell) for row in rows), []
    for row in rows:
        first, *others = row.cells.values()
        numbering = _NUMBERING.match(first) if is_numbered else None
        texts = [text for text in (first[numbering.end() if numbering else 0 :], *others) if text]
        name, rating, *_ = [*texts, "", ""]
        entry = _PossiblePlayer(row, name, rating, is_numbered=bool(numbering))
        is_rating = _NUMERIC.fullmatch(rating) or _UNRATED.fullmatch(rating)
        if (len(texts) > 2 or not is_rating or first.count(", ") > 1) and not _is_remark(entry):
            advice = "put one player in each row, below a header such as Name, Rating, Club"
            raise ReadError(f"row {row.number} has more than a name and a rating; {advice}")
        entries += [entry] if texts else []
    players, doubtful = _sort_out(entries)
    if names := [player["name"] for player in players if re.search(r" [0-9]{4}$", player["name"])]:
        advice = "if the number is a rating, put a semicolon before it"
        note(f"the number was read as part of the name in {abridged(names)}; {advice}")
    if len(rows) > 2 and not (doubtful and doubtful[0].number == rows[0].number):
        top, second, third = rows[:3]
        if second.number > top.number + 1 and third.number == second.number + 1:
            note(f"row {top.number}, {quoted(top.text)}, is entered as a player, but may be a title")
    return PlayerList(players, doubtful)


def _read_worksheets(worksheets: dict[str, list[_ListRow]]) -> PlayerList:
    """Read the first worksheet that has a header. If no worksheet has a header, read the first worksheet."""
    name = next((name for name, rows in worksheets.items() if _header(rows)), next(iter(worksheets)))
    rows = worksheets[name]
    if _has_results(rows):
        raise ReadError("it contains results of games, so it is not a list of players")
    header = _header(rows)
    above, below = (rows[: rows.index(header)], rows[rows.index(header) + 1 :]) if header else ([], rows)
    if header and len(header.cells) > 1:
        players, doubtful = _read_with_header(below, header)
    else:
        players, doubtful = _read_without_header(below)
    if not players:
        raise ReadError("it lists no player" + (f"; {doubtful[0]}" if doubtful else ""))
    if others := [other for other in worksheets if other != name]:
        note(f"only the worksheet {name} was read, and not {listed(others)}")
    titles = [DoubtfulRow(row.number, row.text, "it is above the header", {}) for row in above]
    return PlayerList(players, titles + doubtful)


def read_player_list(source: Source) -> PlayerList:
    """Read an entry list. Raise ReadError if it cannot be used. Errors and notes begin with the file's name."""
    try:
        with collected_notes() as notes:
            player_list = _read_worksheets(_rows_by_worksheet(source))
    except ReadError as error:
        raise error.in_file(source.name) from None
    if detect(source).is_text and (encoding_note := source.encoding_note()):
        note(*encoding_note)
    for text, advice in notes:
        note(f"{source.name}: {text}", advice)
    return player_list


def _has_results(rows: list[_ListRow]) -> bool:
    return any(parse_result(text) in ("1-0", "0-1") for row in rows for text in row.cells.values())


def _is_report(rows: list[_ListRow]) -> bool:
    """Return whether the rows have the headings of the standings that abandekit writes, in any of its languages."""
    first_rows = [{text.lower() for text in row.cells.values()} for row in rows[:_ROWS_SEARCHED_FOR_HEADER]]
    return any(
        {catalogue(language).gettext(heading).lower() for heading in headings} <= row
        for headings in (("Rank", "Player", "Points"), ("rank", "player", "points"))
        for language in languages()
        for row in first_rows
    )


def is_entry_list(source: Source) -> bool:
    """Return whether a file is an entry list. Standings also list players, but they have a column for points."""
    if not lists_players(source):
        return False
    worksheets = _rows_by_worksheet(source).values()
    headings = [text for header in filter(None, map(_header, worksheets)) for text in header.cells.values()]
    return not (any(map(_is_report, worksheets)) or any(which_word(text, "points_word") for text in headings))


def lists_players(source: Source) -> bool:
    """Return whether a file that has no games is clearly a list of players, such as an entry list or standings."""
    try:
        worksheets = _rows_by_worksheet(source)
        if any(map(_has_results, worksheets.values())):
            return False
        if any(_header(rows) or _is_report(rows) for rows in worksheets.values()):
            return True
        # Nobody is being entered, so the notes about the list are of no use to the user.
        with collected_notes():
            names = [player["name"] for player in _read_worksheets(worksheets).players]
    except ReadError:
        return False
    return len(names) > 2 and all(
        _LIKE_A_NAME.fullmatch(name) and not name.islower() and not mentioned_fact(name, is_title=True)
        for name in names
    )
