"""Boards and users' text for the terminal."""

import re
from collections.abc import Collection

from abandekit.rules.position import Position

# Controls, and the marks that reorder text.
_ACTIVE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Text that cannot steer the terminal, one character for each of the original's."""
    return _ACTIVE.sub("\ufffd", text.replace("\t", " "))


def board_lines(position: Position, marked: Collection[str] = (), links: bool = True) -> list[str]:
    """Stacks from bottom to top, and the `marked` cells in brackets."""
    stacks = position.stacks
    layout = position._variant.board.layout([*stacks, *marked])
    at = {cell: (x * (3 + links), y * (1 + links)) for cell, (x, y) in layout.grid.items()}
    canvas: dict[tuple[int, int], str] = {}

    def write(text: str, x: int, y: int) -> None:
        canvas.update({(x + index, y): char for index, char in enumerate(text)})

    for first, second in layout.links if links else ():
        (left, top), (right, bottom) = sorted((at[first], at[second]))
        middle = ((left + right) // 2, (top + bottom) // 2)
        stroke = "-" if top == bottom else "|" if left == right else "\\" if top < bottom else "/"
        if stroke == "-":
            write("---", middle[0] - 1, top)
        else:
            canvas[middle] = "X" if middle in canvas else stroke
    for cell, (x, y) in at.items():
        text = stacks.get(cell, ".")
        text = f"[{text}]" if cell in marked else text
        write(text, x - (len(text) - 1) // 2, y)
    for label in layout.labels:
        (x, y), (right, down) = at[label.cell], label.direction
        write(label.text, x + 4 * right - (len(label.text) - 1) * (right < 0), y + down)
    columns = range(min(x for x, _ in canvas), max(x for x, _ in canvas) + 1)
    rows = range(min(y for _, y in canvas), max(y for _, y in canvas) + 1)
    return ["".join(canvas.get((x, y), " ") for x in columns).rstrip() for y in rows]
