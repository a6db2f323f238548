"""The layout with one game a row."""

import re
from collections.abc import Iterable, Iterator

from abandekit.formats.sheets.cells import Cell, Row
from abandekit.formats.sheets.game_cells import GameCells, Piece, unaccounted
from abandekit.formats.sheets.scoresheet import tags_in
from abandekit.notation.results import parse_forfeit, parse_result
from abandekit.notation.words import STANDARD_TAGS, heading_name, which_word
from abandekit.record import Record, broken_record
from abandekit.tags import Defaults

_FACTS = ("White", "Black", "Result", "Termination")
_SHARED = ("Event", "Site", "Date", "Round", "Game", "Board")
_PLAYERS = ("White", "Black")


def could_head_a_list(row: Row) -> bool:
    headings = [cell.heading for cell in row if cell.heading]
    # In a row of tags, every other cell is a value.
    has_results = {"White", "Black", "Result"} <= set(headings) and 2 * len(headings) > len(row)
    return "Moves" in headings or has_results


def read_game_list(
    above: list[Row], header: Row, below: Iterable[Row], defaults: Defaults
) -> Iterator[Record]:
    """Rows above the header are titles or tags that all games share, unless they hold moves or a result."""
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
    for row in below:
        if [cell.text for cell in row] == columns.headings:
            continue
        if tags := _tags_between_games(row, columns.shared):
            columns.shared |= tags
        elif could_head_a_list(row) and set(_PLAYERS) <= {cell.heading for cell in row}:
            yield from columns.unused_headings()
            columns = _Columns(row, columns.shared)
        else:
            yield from columns.read(row, defaults)
    yield from columns.unused_headings()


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
        self.headings = [cell.text for cell in header]
        self.shared = shared
        self.names = {cell.column: cell.heading or cell.text for cell in header}
        self.used: set[int] = set()

    def game(self, row: Row) -> GameCells:
        game = GameCells(row[0], self.header, is_scoresheet=False)
        last = self.header[-1]
        for cell in row:
            # Moves may run on into the columns beyond the header.
            runs_on = cell.column > last.column and self.names[last.column] == "Moves"
            name = "Moves" if runs_on else self.names.get(cell.column) or f"Column{cell.column_name}"
            if name == "Moves":
                game.pieces.append(Piece(cell.text, cell))
            else:
                game.tags.append((name, cell))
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
        is_total = which_word(row[0].text, "total") and not _states_a_result(game)
        is_game = has_moves or (len(facts) > 1 and not is_total)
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
        for problem in unaccounted(unused, "in the header"):
            yield broken_record(problem.message, problem.location)


def _holds_rows(cell: Cell) -> bool:
    return "\n" in cell.text and len(re.findall("[,;\t]", cell.text)) > 2 and bool(cell.hidden_fact())


def _misplaced(row: GameCells, has_players: bool) -> Record | None:
    """The error for a row that has moves or a result, but not a game's where the header expects them."""
    for name, cell in row.tags:
        is_lone_result = name == "Result" and parse_result(cell.text) not in (None, "*", "1/2-1/2")
        fact = (
            f"the result {cell.text}"
            if is_lone_result
            else cell.hidden_fact(has_players and name in _PLAYERS)
        )
        if fact:
            hint = "each value needs a cell of its own under its heading; a row may have another delimiter"
            return broken_record(
                f"this row holds {fact}, but is no game under this header", cell.locate(), hint
            )
    return None
