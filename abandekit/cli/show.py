"""The command `abandekit show`."""

from abandekit.cli import options
from abandekit.cli.output import say
from abandekit.cli.subjects import choose_subject
from abandekit.pages import rendering


def show(
    path: options.OnePath = None,
    game: options.Game = None,
    ply: options.Ply = None,
    move: options.MoveName = None,
    position: options.PositionText = None,
    *,
    reading: options.Reading,
) -> int:
    """Print a position as text in the terminal.

    By default, this prints the last position of the first game. Each stack lists its pieces from bottom to top,
    so BW is a white piece on a black piece. The last move is marked with square brackets.

    Example: abandekit show records/rulebook-game.agn --ply 16
    """
    subject, status = choose_subject(path, position, game, (ply, move) != (None, None), reading)
    say(rendering.show(subject, ply, move=move).split("\n"))
    return status
