"""Draws boards as lines of plain text, for `abandekit show` and for the problems that `validate` prints."""

from collections.abc import Collection

from abandekit.drawing.scene import Scene
from abandekit.notation.moves import landing_cells
from abandekit.rules.position import Position
from abandekit.rules.replay import variant_in
from abandekit.rules.variants import DEFAULT
from abandekit.support.terminal import terminal_safe


def board_lines(position: Position, marked: Collection[str] = (), links: bool = True) -> list[str]:
    """Return the lines of a board drawn in text.

    An empty cell is a dot, and a stack lists its pieces from bottom to top, such as `BW`. The `marked` cells
    are put in square brackets. If `links` is false, the lines between the cells are left out, which makes the
    board smaller.
    """
    stacks = position.stacks
    layout = variant_in(position).board.layout([*stacks, *marked])
    # If links are drawn, they need an extra column and an extra row between the cells.
    column_step, row_step = (4, 2) if links else (3, 1)
    at = {cell: (x * column_step, y * row_step) for cell, (x, y) in layout.grid.items()}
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
        start = x + 4 * right
        write(label.text, start - len(label.text) + 1 if right < 0 else start, y + down)
    columns = range(min(x for x, _ in canvas), max(x for x, _ in canvas) + 1)
    rows = range(min(y for _, y in canvas), max(y for _, y in canvas) + 1)
    return ["".join(canvas.get((x, y), " ") for x in columns).rstrip() for y in rows]


def scene_lines(scene: Scene) -> list[str]:
    """Return the lines that `abandekit show` prints: the board, the caption, the state of the game and the position."""
    position = scene.position
    state = [f"{scene.state}.", f"Score {position.score}."]
    if hands := position.hands:
        state.append(f"In hand: White {hands.white}, Black {hands.black}.")
    if scene.is_final and position.sleeping():
        state.append(f"Asleep: {' '.join(position.sleeping())}.")
    below = [scene.caption.replace("\u00a0", " "), " ".join(state), scene.reason, f"Position: {position}"]
    # The text after `Position:` does not name the board, so any board other than the default is named here.
    below += [] if variant_in(position) is DEFAULT else [f"Board: {position.board}"]
    board = board_lines(position, landing_cells(scene.last_move) if scene.last_move else ())
    return [*board, "", *(terminal_safe(line) for line in below if line)]
