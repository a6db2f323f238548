"""A blank scoresheet to print, on A4."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from abandekit.drawing.board_view import BoardView
from abandekit.drawing.headings import date_text
from abandekit.drawing.markup import Picture, add, add_text, picture, text_width
from abandekit.drawing.scene import Scene, Style
from abandekit.drawing.themes import THEMES
from abandekit.rules.numbering import column_sides, first_slot
from abandekit.rules.position import Variant
from abandekit.support.wording import Phrase, side_name

WIDTH, HEIGHT, MARGIN = 840, 1188, 48
INNER = WIDTH - 2 * MARGIN
GUTTER = 24
BLOCK = (INNER - GUTTER) / 2
ROWS, ROW_HEIGHT, NUMBER_WIDTH = 20, 30, 40
TABLE_TOP = 232
INK, RULE, SHADE = "#000000", "#777777", "#e6e6e6"


def _add_field(page: Element, label: str, x: float, y: float, width: float, value: str = "") -> None:
    add(page, "path", d=f"M{x:g} {y:g}h{width:g}", stroke=INK, stroke_width=0.8)
    add_text(page, label, x, y + 10, min(13, 13 * 1.2 * width / text_width(label, 13)))
    if value:
        add_text(page, value, x + 2, y - 13, min(20, 20 * width / text_width(value, 20)))


def _add_block(page: Element, x: float, slot: int, sides: tuple[str, str]) -> None:
    """Draw one block of columns for moves, whose first row holds `slot`."""
    column = (BLOCK - NUMBER_WIDTH) / 2
    add(page, "rect", x=x, y=TABLE_TOP, width=BLOCK, height=ROW_HEIGHT, fill=SHADE)
    for index, side in enumerate(sides):
        middle = x + NUMBER_WIDTH + (index + 0.5) * column
        add_text(
            page,
            side_name(side),
            middle,
            TABLE_TOP + ROW_HEIGHT / 2,
            17,
            text_anchor="middle",
            font_weight="bold",
        )
    if slot % 2:
        top, middle = TABLE_TOP + ROW_HEIGHT, x + NUMBER_WIDTH + column / 2
        add(page, "rect", x=x, y=top, width=NUMBER_WIDTH + column, height=ROW_HEIGHT, fill=SHADE)
        add_text(
            page,
            Phrase("Black begins"),
            middle,
            top + ROW_HEIGHT / 2,
            14,
            text_anchor="middle",
            font_style="italic",
        )
    for row in range(ROWS):
        y = TABLE_TOP + (row + 1) * ROW_HEIGHT
        add(page, "path", d=f"M{x:g} {y}h{BLOCK:g}", stroke=RULE, stroke_width=0.8)
        if number := slot // 2 + row:
            add_text(page, f"{number}.", x + NUMBER_WIDTH - 7, y + ROW_HEIGHT / 2, 16, text_anchor="end")
    height = (ROWS + 1) * ROW_HEIGHT
    for left in (x + NUMBER_WIDTH, x + NUMBER_WIDTH + column):
        add(page, "path", d=f"M{left:g} {TABLE_TOP}v{height}", stroke=RULE, stroke_width=0.8)
    add(page, "rect", x=x, y=TABLE_TOP, width=BLOCK, height=height, fill="none", stroke=INK, stroke_width=1.2)


def _key_board(variant: Variant) -> Picture:
    """The empty board with each cell's name on it."""
    near_setup = sorted(variant.board.around(move.text for move in variant.setup))
    layout = variant.board.layout(near_setup)._replace(labels=[])
    view = BoardView(layout, Scene(variant.start), Style(THEMES["print"]))
    content = Element("g")
    view.draw(content)
    for cell, (x, y) in view.at.items():
        add(content, "circle", cx=x, cy=y, r=21, fill="#ffffff")
        add_text(content, cell.replace("-", "−"), x, y, 26 if len(cell) < 3 else 20, text_anchor="middle")
    return picture(
        content, view.width, view.height, Phrase("The board"), Phrase("The name of each cell."), "#ffffff"
    )


def draw_blank_scoresheet(variant: Variant, filled: Mapping[str, str], details: str = "") -> Picture:
    """`filled` has the tags that are known before the game. `details` are the event's date, place and arbiter."""
    page = Element("g")
    title = Phrase("{game} scoresheet", game=variant.rules.name)
    add_text(page, title, MARGIN, MARGIN + 12, 32, font_weight="bold")
    add_text(page, variant.board_title, WIDTH - MARGIN, MARGIN + 16, 18, text_anchor="end")
    if details:
        add_text(page, details, MARGIN, MARGIN + 41, min(13, 13 * INNER / text_width(details, 13)))
    right, third = MARGIN + BLOCK + GUTTER, (BLOCK - GUTTER) / 3
    _add_field(page, Phrase("Event"), MARGIN, 128, BLOCK, filled.get("Event", ""))
    if table := filled.get("Table"):
        narrow = (BLOCK - 2 * GUTTER) / 4
        _add_field(page, Phrase("Date"), right, 128, 2 * narrow, date_text(filled.get("Date", "")))
        _add_field(page, Phrase("Round"), right + 2 * narrow + GUTTER, 128, narrow, filled["Round"])
        _add_field(page, Phrase("Table"), right + BLOCK - narrow, 128, narrow, table)
    else:
        _add_field(page, Phrase("Date"), right, 128, 2 * third, date_text(filled.get("Date", "")))
        _add_field(page, Phrase("Round"), right + 2 * third + GUTTER, 128, third, filled.get("Round", ""))
    tags = {"Game": variant.rules.name, "Board": variant.board_name}
    slot, sides = first_slot(tags), column_sides(tags)
    for index, (x, side) in enumerate(zip((MARGIN, right), sides, strict=True)):
        _add_field(page, side_name(side), x, 192, BLOCK, filled.get(side, ""))
        _add_block(page, x, 2 * (slot // 2 + ROWS) if index else slot, sides)
    top = TABLE_TOP + (ROWS + 1) * ROW_HEIGHT + 14
    key = _key_board(variant)
    width = min(BLOCK, (HEIGHT - MARGIN + 14 - top) * key.width / key.height)
    key.put_on(page, MARGIN + (BLOCK - width) / 2, top, width)
    half = (BLOCK - GUTTER) / 2
    _add_field(page, Phrase("Score, White : Black"), right, top + 48, half)
    _add_field(page, Phrase("Result: 1-0, 0-1 or ½-½"), right + half + GUTTER, top + 48, half)
    _add_field(
        page, Phrase("If it ended early: resignation, time, agreement, forfeit"), right, top + 116, BLOCK
    )
    for index, side in enumerate(sides):
        _add_field(
            page, Phrase("{side}'s signature", side=side_name(side)), right, top + 184 + 64 * index, BLOCK
        )
    return picture(
        page,
        WIDTH,
        HEIGHT,
        title,
        Phrase("A blank form for one game of {variant}.", variant=variant),
        "#ffffff",
    )
