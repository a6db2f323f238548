"""The layout with one game a row: reading it, and writing it."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from abandekit.formats.agn.writer import move_text, tag_text
from abandekit.formats.spreadsheets.cells import CELL_SIZE, Cell, Row
from abandekit.formats.spreadsheets.game_cells import GameCells, Piece, stray_facts
from abandekit.formats.spreadsheets.scoresheet import IN_THE_HEADER, tags_in
from abandekit.notation.grammar import STANDARD_TAGS, heading_name, which_word
from abandekit.notation.results import parse_forfeit, parse_result
from abandekit.records.record import Record, broken_record
from abandekit.records.tags import Defaults
from abandekit.support import limits
from abandekit.support.wording import Message

_FACTS = ("White", "Black", "Result", "Termination")
_SHARED = ("Event", "Site", "Date", "Round", "Game", "Board")
_PLAYERS = ("White", "Black")
# Without a bound, games with tags of their own would make a table that grows with their square.
MOST_COLUMNS = 100
# What a terminal acts on, a spreadsheet changes, or XML cannot hold.
NOT_IN_A_CELL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def could_head_a_list(row: Row) -> bool:
    headings = [cell.heading for cell in row if cell.heading]
    # In a row of tags, every other cell is a value.
    has_results = {"White", "Black", "Result"} <= set(headings) and 2 * len(headings) > len(row)
    return "Moves" in headings or has_results


def read_game_list(
    above: list[Row], header: Row, below: Iterable[Row], defaults: Defaults
) -> Iterator[Record]:
    """The games of a list. Rows above the header are titles or shared tags, unless they hold a game."""
    columns = _Columns(header, {})
    early_games = []
    for row in above:
        if _states_a_result(columns.game(row)) or any(cell.hidden_fact() for cell in row):
            early_games.append(row)
        else:
            columns.shared |= {
                name: cell for name, cell in tags_in(row) if name in STANDARD_TAGS and cell.text
            }
    for row in early_games:
        yield from columns.read(row, defaults)
    merged = _MergedCells()
    for row in below:
        whole_row = merged.completed(row)
        if tags := _tags_between_games(row, columns.shared):
            columns.shared |= tags
        elif _is_further_header(row, header):
            yield from columns.unused_headings()
            columns = _Columns(row, columns.shared)
        else:
            yield from columns.read(whole_row, defaults)
    yield from columns.unused_headings()


def _is_further_header(row: Row, first_header: Row) -> bool:
    names_players = set(_PLAYERS) <= {cell.heading for cell in row}
    return (names_players or row[0].text == first_header[0].text) and could_head_a_list(row)


class _MergedCells:
    """Hands the value of a cell that is merged over several rows down to each of them."""

    def __init__(self) -> None:
        self.reaching: list[Cell] = []
        self.size = 0

    def completed(self, row: Row) -> Row:
        merged, number = row[0].sheet.merged, row[0].row
        if not merged:
            return row
        own_columns = {cell.column for cell in row}
        self.reaching = [cell for cell in self.reaching if number in merged[cell.spot].rows]
        from_above = [cell for cell in self.reaching if cell.column not in own_columns]
        self.size += sum(CELL_SIZE + len(cell.text) for cell in self.reaching)
        limits.WORKBOOK.check(self.size)
        self.reaching += [cell for cell in row if cell.spot in merged and len(merged[cell.spot].rows) > 1]
        return sorted(row + from_above, key=lambda cell: cell.column)


def _tags_between_games(row: Row, shared: dict[str, Cell]) -> dict[str, Cell]:
    """A row such as `Round: 4` holds for the games below it. So does `Round 4`, if it follows on such a row."""
    if not (row[0].heading or ":" in row[0].text):
        name, _, number = row[0].text.partition(" ")
        is_next_round = (
            len(row) == 1 and number.isdecimal() and "Round" in shared and heading_name(name) == "Round"
        )
        return {"Round": row[0]._replace(value=number, label=f"{name} ")} if is_next_round else {}
    tags = dict(tags_in(row))
    is_only_tags = all(name in _SHARED and cell.text and not cell.heading for name, cell in tags.items())
    return tags if is_only_tags and not any(cell.hidden_fact() for cell in row) else {}


def _states_a_result(game: GameCells) -> bool:
    results = (cell.text for name, cell in game.tags if name == "Result")
    return any(parse_result(text) or parse_forfeit(text) for text in results)


class _Columns:
    """A header, and the tags above it."""

    def __init__(self, header: Row, shared: dict[str, Cell]) -> None:
        self.header = header
        self.shared = shared
        self.names = {cell.column: cell.heading or cell.text for cell in header}
        self.used: set[int] = set()
        # Moves may run on into the columns without a heading that follow theirs.
        ends = pairwise([*self.names, sys.maxsize])
        self.moves = [range(column, end) for column, end in ends if self.names[column] == "Moves"]

    def game(self, row: Row) -> GameCells:
        # A merged cell may come from a row above.
        game = GameCells(max(row, key=lambda cell: cell.row), self.header, is_scoresheet=False)
        for cell in row:
            if any(cell.column in columns for columns in self.moves):
                game.pieces.append(Piece(cell.text, cell))
            else:
                game.tags.append((self.names.get(cell.column) or f"Column{cell.column_name}", cell))
        return game

    def read(self, row: Row, defaults: Defaults) -> Iterator[Record]:
        """A game, an error, or nothing for a subtitle or a total."""
        game = self.game(row)
        facts = {
            name
            for name, cell in game.tags
            if name in _FACTS and (not cell.is_blank or parse_forfeit(cell.text))
        }
        has_moves = any(not piece.cell.is_blank for piece in game.pieces)
        is_remark = which_word(row[0].text, "total") or row[0].text.startswith("# ")
        is_game = has_moves or (len(facts) > 1 and (not is_remark or _states_a_result(game)))
        if not has_moves and not (is_game and "Result" in facts) and (misplaced := _misplaced(game, is_game)):
            yield misplaced
        elif merged := next(
            (cell for name, cell in game.tags if name in _PLAYERS and _holds_rows(cell)), None
        ):
            hint = "a quote before a name may not be closed"
            yield broken_record("this name holds further rows of the list", merged.locate(), hint)
        elif is_game:
            self.used.update(cell.column for cell in row)
            own = {name for name, _ in game.tags}
            game.tags[:0] = [(name, cell) for name, cell in self.shared.items() if name not in own]
            yield game.record(defaults)

    def unused_headings(self) -> Iterator[Record]:
        unused = (cell for cell in self.header if cell.column not in self.used and not cell.heading)
        for problem in stray_facts(unused, IN_THE_HEADER):
            yield broken_record(problem.message, problem.location)


def _holds_rows(cell: Cell) -> bool:
    return "\n" in cell.text and len(re.findall("[,;\t]", cell.text)) > 2 and bool(cell.hidden_fact())


def _misplaced(row: GameCells, has_players: bool) -> Record | None:
    """The error for a row that has moves or a result, but not a game's where the header expects them."""
    for name, cell in row.tags:
        is_lone_result = name == "Result" and parse_result(cell.text) not in (None, "*", "1/2-1/2")
        fact = (
            Message("the result {text}", text=cell.text)
            if is_lone_result
            else cell.hidden_fact(has_players and name in _PLAYERS)
        )
        if fact:
            hint = "each value needs a cell of its own under its heading; a row may have another delimiter"
            code = "this row holds {fact}, but is no game under this header"
            return broken_record(Message(code, fact=fact), cell.locate(), hint)
    return None


def game_table(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[list[str]]:
    """A header, then a row for each game. A tag that fits into no cell stands before the moves, as in AGN."""
    columns: dict[str, int] = {}
    rows = []
    for record in records:
        cells, with_moves = {}, []
        for name, value in record.tags.items():
            has_column = name in columns or name in STANDARD_TAGS or len(columns) < MOST_COLUMNS
            if not name.strip() or name == "Moves" or heading_name(name) not in (None, name):
                lose(f"the tag '{name}', whose name cannot head a column")
            elif not has_column or NOT_IN_A_CELL.search(name + value):
                with_moves.append(tag_text(name, value))
                continue
            elif value.strip():
                cells[columns.setdefault(name, len(columns))] = value
            if value != value.strip() or not value or name != name.strip():
                lose("empty tags, and white space round tags")
        if list(cells) != sorted(cells) or with_moves:
            lose("the order of tags")
        rows.append((cells, " ".join([*with_moves, move_text(record) or "*"])))
    yield [*columns, "Moves"]
    for cells, moves in rows:
        yield [*(cells.get(column, "") for column in range(len(columns))), moves]
