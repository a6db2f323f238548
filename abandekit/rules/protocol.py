"""What the other layers may ask of a position beyond its public interface. It is the same for every game."""

from collections.abc import Iterable, Iterator

from abandekit.notation.moves import Move
from abandekit.rules.position import Position, Replay, Variant


def variant_in(position: Position) -> Variant:
    """The position's game and board."""
    return position._variant


def advance(position: Position, moves: Iterable[Move]) -> Replay[Position]:
    """Play the moves up to the first that is illegal. This is far faster than playing them one by one."""
    return position._advance(moves)


def advance_in_variation(position: Position, moves: Iterable[Move]) -> Replay[Position]:
    """As `advance`, but a null move hands over the turn."""
    played = 0
    for move in moves:
        if move.kind == "null" and not position.over:
            position = position._after_null_move()
        else:
            position, _, fault = position._advance((move,))
            if fault:
                return Replay(position, played, fault)
        played += 1
    return Replay(position, played, "")


def positions_along(start: Position, moves: Iterable[Move]) -> Iterator[Position]:
    """The start, and the position after each move up to the first that is illegal. The line may be a variation."""
    position = start
    yield position
    for move in moves:
        position, _, fault = advance_in_variation(position, (move,))
        if fault:
            return
        yield position


def explain(position: Position, move: Move) -> str:
    """Why an illegal move cannot be played, as the rest of a sentence that begins with the move."""
    return position._explain(position._advance((move,)).fault, move)


def flaw(position: Position) -> str:
    """Why play cannot go on from a position that was set up, or '' if it can."""
    return position._flaw()
