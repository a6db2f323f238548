"""abandekit show"""

from abandekit.cli import options
from abandekit.cli.inputs import Inputs, check_source, game_subject, position_subject
from abandekit.cli.output import say
from abandekit.pages import rendering


def show(
    path: options.OnePath = None,
    game: options.Game = None,
    ply: options.Ply = None,
    move: options.MoveName = None,
    position: options.PositionText = None,
    from_: options.From = None,
    board: options.Board = None,
    rules: options.Rules = None,
    encoding: options.Encoding = None,
) -> int:
    """Print a position. Stacks read from bottom to top, and the last move is in brackets.

    Example: abandekit show records/rulebook-game.agn --ply 16
    """
    check_source(path, position, game, ply, move)
    if path is None:
        subject = position_subject(position or "", rules, board)
    else:
        subject = game_subject(Inputs([path], from_, encoding, rules, board), game)
    say(rendering.show(subject.drawn, ply, move=move).split("\n"))
    return subject.status
