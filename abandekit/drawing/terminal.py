"""A scene for the terminal: its board, and the lines below it."""

from abandekit.drawing.scene import Scene
from abandekit.drawing.text_board import board_lines
from abandekit.notation.moves import landing_cells
from abandekit.terminal_text import inert


def scene_lines(scene: Scene) -> list[str]:
    position = scene.position
    state = [f"{scene.state}.", f"Score {position.score}."]
    if hands := position.hands:
        state.append(f"In hand: White {hands.white}, Black {hands.black}.")
    if scene.is_final and position.sleeping():
        state.append(f"Asleep: {' '.join(position.sleeping())}.")
    below = [scene.caption.replace("\u00a0", " "), " ".join(state), scene.reason, f"Position: {position}"]
    board = board_lines(position, landing_cells(scene.last_move) if scene.last_move else ())
    return [*board, "", *(inert(line) for line in below if line)]
