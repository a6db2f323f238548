"""abandekit show"""

from abandekit.cli import options
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import say
from abandekit.cli.subject import check_source, game_subject, position_subject
from abandekit.drawing.terminal import board_lines
from abandekit.notation.moves import landing_cells


def show(
    path: options.OnePath = None,
    game: options.Game = None,
    ply: options.Ply = None,
    position: options.PositionText = None,
    from_: options.From = None,
    board: options.Board = None,
    rules: options.Rules = None,
    encoding: options.Encoding = None,
) -> int:
    """Print a position. Stacks read from bottom to top, and the last move is in brackets.

    Example: abandekit show records/rulebook-game.agn --ply 16
    """
    check_source(path, position, game, ply)
    if path is None:
        subject = position_subject(position or "", rules, board)
    else:
        subject = game_subject(Inputs([path], from_, encoding, rules, board), game, ply)
    scene = subject.scenes[-1]
    shown = scene.position
    say([*board_lines(shown, landing_cells(scene.last_move) if scene.last_move else ()), ""])
    hands = shown.hands and f"In hand: White {shown.hands.white}, Black {shown.hands.black}."
    asleep = f"Asleep: {' '.join(shown.sleeping())}." if scene.is_final and shown.sleeping() else ""
    state = " ".join(filter(None, [f"{scene.state}.", f"Score {shown.score}.", hands, asleep]))
    say(filter(None, [scene.caption.replace("\u00a0", " "), state, scene.reason, f"Position: {shown}"]))
    return subject.status
