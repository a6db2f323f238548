"""Draws the A4 scoresheet on which a player writes down a game."""

from collections.abc import Mapping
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
TABLE_TOP = 232
INK, RULE, SHADE, PAPER = "#000000", "#777777", "#e6e6e6", "#ffffff"


def _fitted_size(text: str, size: float, width: float) -> float:
    """Return the font size `size`, reduced if that is needed to fit the text into `width`."""
    return min(size, size * width / text_width(text, size))


def _add_centred(page: Element, text: str, x: float, y: float, size: float, **attributes: str) -> None:
    add_text(page, text, x, y, size, text_anchor="middle", **attributes)


def _add_field(page: Element, label: str, x: float, y: float, width: float, value: str = "") -> None:
    """Draw a line to write on, with the label below the line and any known value above it."""
    add(page, "path", d=f"M{x:g} {y:g}h{width:g}", stroke=INK, stroke_width=0.8)
    add_text(page, label, x, y + 10, _fitted_size(label, 13, 1.2 * width))
    if value:
        add_text(page, value, x + 2, y - 13, _fitted_size(value, 20, width))


def _add_block(page: Element, x: float, slot: int, sides: tuple[str, str]) -> None:
    """Draw one block of the table of moves. `slot` gives the number of its first ply (see rules/numbering.py)."""
    column = (BLOCK - NUMBER_WIDTH) / 2
    add(page, "rect", x=x, y=TABLE_TOP, width=BLOCK, height=ROW_HEIGHT, fill=SHADE)
    for index, side in enumerate(sides):
        middle = x + NUMBER_WIDTH + (index + 0.5) * column
        _add_centred(page, side_name(side), middle, TABLE_TOP + ROW_HEIGHT / 2, 17, font_weight="bold")
    # If the game begins in the second column, the box in the first column is shaded out.
    if slot % 2:
        top, middle = TABLE_TOP + ROW_HEIGHT, x + NUMBER_WIDTH + column / 2
        add(page, "rect", x=x, y=top, width=NUMBER_WIDTH + column, height=ROW_HEIGHT, fill=SHADE)
        _add_centred(page, Phrase("Black begins"), middle, top + ROW_HEIGHT / 2, 14, font_style="italic")
    for row in range(ROWS):
        y = TABLE_TOP + (row + 1) * ROW_HEIGHT
        add(page, "path", d=f"M{x:g} {y}h{BLOCK:g}", stroke=RULE, stroke_width=0.8)
        if number := slot // 2 + row:
            add_text(page, f"{number}.", x + NUMBER_WIDTH - 7, y + ROW_HEIGHT / 2, 16, text_anchor="end")
    height = (ROWS + 1) * ROW_HEIGHT
    for left in (x + NUMBER_WIDTH, x + NUMBER_WIDTH + column):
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
    right = MARGIN + BLOCK + GUTTER
    _add_field(page, Phrase("Event"), MARGIN, 128, BLOCK, filled.get("Event", ""))
    table = filled.get("Table")
    # The fields for the round and the table are narrow, and the field for the date is twice as wide.
    narrow = (BLOCK - 2 * GUTTER) / 4 if table else (BLOCK - GUTTER) / 3
    _add_field(page, Phrase("Date"), right, 128, 2 * narrow, date_text(filled.get("Date", "")))
    _add_field(page, Phrase("Round"), right + 2 * narrow + GUTTER, 128, narrow, filled.get("Round", ""))
    if table:
        _add_field(page, Phrase("Table"), right + BLOCK - narrow, 128, narrow, table)
    tags = {"Game": variant.rules.name, "Board": variant.board_name}
    slot, sides = first_slot(tags), column_sides(tags)
    for index, (x, side) in enumerate(zip((MARGIN, right), sides, strict=True)):
        _add_field(page, side_name(side), x, 192, BLOCK, filled.get(side, ""))
        _add_block(page, x, 2 * (slot // 2 + ROWS) if index else slot, sides)
    # Below the moves, the board is on the left, and the result and the signatures are on the right.
    top = TABLE_TOP + (ROWS + 1) * ROW_HEIGHT + 14
    board = _board_with_cell_names(variant)
    width = min(BLOCK, (HEIGHT - MARGIN + 14 - top) * board.width / board.height)
    board.put_on(page, MARGIN + (BLOCK - width) / 2, top, width)
    half = (BLOCK - GUTTER) / 2
    _add_field(page, Phrase("Score, White : Black"), right, top + 48, half)
    _add_field(page, Phrase("Result: 1-0, 0-1 or ½-½"), right + half + GUTTER, top + 48, half)
    early_end = Phrase("If it ended early: resignation, time, agreement, forfeit")
    _add_field(page, early_end, right, top + 116, BLOCK)
    for index, side in enumerate(sides):
        signature = Phrase("{side}'s signature", side=side_name(side))
        _add_field(page, signature, right, top + 184 + 64 * index, BLOCK)
    description = Phrase("A blank form for one game of {variant}.", variant=variant)
    return make_picture(page, WIDTH, HEIGHT, title, description, PAPER)
