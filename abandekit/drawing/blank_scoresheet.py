"""Draws the A4 scoresheet on which a player writes down a game.

`abandekit.scanning` reads photos of these sheets, including sheets that earlier releases printed. So the table of
moves and the fields must stay where they are.
"""

from collections.abc import Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from abandekit.drawing.board_view import BoardView
from abandekit.drawing.headings import date_text
from abandekit.drawing.markup import Picture, add, add_text, make_picture, text_width
from abandekit.drawing.scene import DiagramStyle, Scene
from abandekit.drawing.themes import THEMES
from abandekit.rules.numbering import column_sides, first_slot
from abandekit.rules.position import Variant
from abandekit.support.wording import Phrase, side_name

# An A4 page, at 4 units to the millimetre.
WIDTH, HEIGHT, MARGIN = 840, 1188, 48
INNER_WIDTH = WIDTH - 2 * MARGIN
GUTTER = 24
# The width of one of the two blocks of the table of moves. A block has the move numbers and two columns of moves.
BLOCK = (INNER_WIDTH - GUTTER) / 2
ROWS, ROW_HEIGHT, NUMBER_WIDTH = 20, 30, 40
# The left edges of the two blocks, and the width of a column of moves.
LEFT, RIGHT = MARGIN, MARGIN + BLOCK + GUTTER
COLUMN = (BLOCK - NUMBER_WIDTH) / 2
TABLE_TOP = 232
TABLE_BOTTOM = TABLE_TOP + (ROWS + 1) * ROW_HEIGHT
# Below the moves, the board is on the left, and the result and the signatures are on the right.
FOOT = TABLE_BOTTOM + 14
INK, RULE, SHADE, PAPER = "#000000", "#777777", "#e6e6e6", "#ffffff"


class Field(NamedTuple):
    """A line to write on. It starts at `x`, `y`."""

    x: float
    y: float
    width: float


PLAYER_FIELDS = Field(LEFT, 192, BLOCK), Field(RIGHT, 192, BLOCK)
_HALF = (BLOCK - GUTTER) / 2
SCORE_FIELD, RESULT_FIELD = Field(RIGHT, FOOT + 48, _HALF), Field(RIGHT + _HALF + GUTTER, FOOT + 48, _HALF)
EARLY_END_FIELD = Field(RIGHT, FOOT + 116, BLOCK)


def date_round_and_table_fields(has_table: bool) -> tuple[Field, Field, Field]:
    """Return the fields at the top right. A sheet without a table number lacks the last field.

    The fields for the round and the table are narrow, and the field for the date is twice as wide.
    """
    narrow = (BLOCK - 2 * GUTTER) / 4 if has_table else (BLOCK - GUTTER) / 3
    date, round = Field(RIGHT, 128, 2 * narrow), Field(RIGHT + 2 * narrow + GUTTER, 128, narrow)
    return date, round, Field(RIGHT + BLOCK - narrow, 128, narrow)


def _fitted_size(text: str, size: float, width: float) -> float:
    """Return the font size `size`, reduced if that is needed to fit the text into `width`."""
    return min(size, size * width / text_width(text, size))


def _add_centred(page: Element, text: str, x: float, y: float, size: float, **attributes: str) -> None:
    add_text(page, text, x, y, size, text_anchor="middle", **attributes)


def _add_field(page: Element, label: str, field: Field, value: str = "") -> None:
    """Draw a line to write on, with the label below the line and any known value above it."""
    x, y, width = field
    add(page, "path", d=f"M{x:g} {y:g}h{width:g}", stroke=INK, stroke_width=0.8)
    add_text(page, label, x, y + 10, _fitted_size(label, 13, 1.2 * width))
    if value:
        add_text(page, value, x + 2, y - 13, _fitted_size(value, 20, width))


def _add_block(page: Element, x: float, slot: int, sides: tuple[str, str]) -> None:
    """Draw one block of the table of moves. `slot` gives the number of its first ply (see rules/numbering.py)."""
    add(page, "rect", x=x, y=TABLE_TOP, width=BLOCK, height=ROW_HEIGHT, fill=SHADE)
    for index, side in enumerate(sides):
        middle = x + NUMBER_WIDTH + (index + 0.5) * COLUMN
        _add_centred(page, side_name(side), middle, TABLE_TOP + ROW_HEIGHT / 2, 17, font_weight="bold")
    # If the game begins in the second column, the box in the first column is shaded out.
    if slot % 2:
        top, middle = TABLE_TOP + ROW_HEIGHT, x + NUMBER_WIDTH + COLUMN / 2
        add(page, "rect", x=x, y=top, width=NUMBER_WIDTH + COLUMN, height=ROW_HEIGHT, fill=SHADE)
        _add_centred(page, Phrase("Black begins"), middle, top + ROW_HEIGHT / 2, 14, font_style="italic")
    for row in range(ROWS):
        y = TABLE_TOP + (row + 1) * ROW_HEIGHT
        add(page, "path", d=f"M{x:g} {y}h{BLOCK:g}", stroke=RULE, stroke_width=0.8)
        if number := slot // 2 + row:
            add_text(page, f"{number}.", x + NUMBER_WIDTH - 7, y + ROW_HEIGHT / 2, 16, text_anchor="end")
    height = TABLE_BOTTOM - TABLE_TOP
    for left in (x + NUMBER_WIDTH, x + NUMBER_WIDTH + COLUMN):
        add(page, "path", d=f"M{left:g} {TABLE_TOP}v{height}", stroke=RULE, stroke_width=0.8)
    add(page, "rect", x=x, y=TABLE_TOP, width=BLOCK, height=height, fill="none", stroke=INK, stroke_width=1.2)


def _board_with_cell_names(variant: Variant) -> Picture:
    """Draw the empty board with each cell's name on it, to help the players write their moves."""
    near_setup = sorted(variant.board.around(move.text for move in variant.setup))
    layout = variant.board.layout(near_setup)._replace(labels=[])
    view = BoardView(layout, Scene(variant.start), DiagramStyle(THEMES["print"]))
    content = Element("g")
    view.draw(content)
    for cell, (x, y) in view.at.items():
        add(content, "circle", cx=x, cy=y, r=21, fill=PAPER)
        _add_centred(content, cell.replace("-", "−"), x, y, 26 if len(cell) < 3 else 20)
    title, description = Phrase("The board"), Phrase("The name of each cell.")
    return make_picture(content, view.width, view.height, title, description, PAPER)


def draw_blank_scoresheet(variant: Variant, filled: Mapping[str, str], details: str = "") -> Picture:
    """Draw a scoresheet without moves.

    `filled` contains the tags that are known before the game, such as White and Round, which are printed in
    their fields. `details` is a line of text below the title, for the event's date, place and arbiter.
    """
    page = Element("g")
    title = Phrase("{game} scoresheet", game=variant.rules.name)
    add_text(page, title, MARGIN, MARGIN + 12, 32, font_weight="bold")
    add_text(page, variant.board_title, WIDTH - MARGIN, MARGIN + 16, 18, text_anchor="end")
    if details:
        add_text(page, details, MARGIN, MARGIN + 41, _fitted_size(details, 13, INNER_WIDTH))
    _add_field(page, Phrase("Event"), Field(LEFT, 128, BLOCK), filled.get("Event", ""))
    table = filled.get("Table")
    date_field, round_field, table_field = date_round_and_table_fields(bool(table))
    _add_field(page, Phrase("Date"), date_field, date_text(filled.get("Date", "")))
    _add_field(page, Phrase("Round"), round_field, filled.get("Round", ""))
    if table:
        _add_field(page, Phrase("Table"), table_field, table)
    tags = {"Game": variant.rules.name, "Board": variant.board_name}
    slot, sides = first_slot(tags), column_sides(tags)
    for index, (field, side) in enumerate(zip(PLAYER_FIELDS, sides, strict=True)):
        _add_field(page, side_name(side), field, filled.get(side, ""))
        _add_block(page, field.x, 2 * (slot // 2 + ROWS) if index else slot, sides)
    board = _board_with_cell_names(variant)
    width = min(BLOCK, (HEIGHT - MARGIN + 14 - FOOT) * board.width / board.height)
    board.put_on(page, LEFT + (BLOCK - width) / 2, FOOT, width)
    _add_field(page, Phrase("Score, White : Black"), SCORE_FIELD)
    _add_field(page, Phrase("Result: 1-0, 0-1 or ½-½"), RESULT_FIELD)
    _add_field(page, Phrase("If it ended early: resignation, time, agreement, forfeit"), EARLY_END_FIELD)
    for index, side in enumerate(sides):
        signature = Phrase("{side}'s signature", side=side_name(side))
        _add_field(page, signature, Field(RIGHT, FOOT + 184 + 64 * index, BLOCK))
    description = Phrase("A blank form for one game of {variant}.", variant=variant)
    return make_picture(page, WIDTH, HEIGHT, title, description, PAPER)
