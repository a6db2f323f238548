"""What the other layers may ask of a position beyond its public interface. It is the same for every game."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from abandekit.notation.moves import Move
from abandekit.rules.bitboards import Replayed, replayer_of
from abandekit.rules.numbering import ply_name
from abandekit.rules.position import Position, Variant

# Text that is no move can be of any length.
LONGEST_NAME = 40


class Replay(NamedTuple):
    """How far a line could be played: the `position` after `played` moves, and whether an illegal one comes next."""

    position: Position
    played: int
    is_stopped: bool


def variant_in(position: Position) -> Variant:
    """The position's game and board."""
    return position._variant


def advance(start: Position, moves: list[Move]) -> Replay:
    """Play a main line up to its first illegal move, in the kernel where that can be. The list must not change."""
    if replayer := replayer_of(start._variant):
        end = Replayed(replayer, start, moves)  # type: ignore[arg-type]
        return Replay(end, end._played, end._played < len(moves))
    for played, move in enumerate(moves):
        if start._broken_rule(move):
            return Replay(start, played, True)
        start = start._after(move)
    return Replay(start, len(moves), False)


def end_of_plain_game(start: Position, plies: Sequence[object]) -> Position | None:
    """The end of a game, by the kernel. None leaves it to the rules: it has a fault, or a variation, or no kernel."""
    replayer = replayer_of(start._variant)
    end = replayer and Replayed(replayer, start, plies)  # type: ignore[arg-type]
    return end if end and end._played == len(plies) else None


def advance_in_variation(start: Position, moves: list[Move]) -> Replay:
    """Play a line in which a null move hands over the turn, up to its first illegal move."""
    *before, end = positions_along(start, moves)
    return Replay(end, len(before), len(before) < len(moves))


def positions_along(start: Position, moves: Iterable[Move]) -> Iterator[Position]:
    """The start, and the position after each move up to the first that is illegal. The line may be a variation."""
    position = start
    yield position
    for move in moves:
        if move.kind == "null" and not position.over:
            position = position._after_null_move()
        elif position._broken_rule(move):
            return
        else:
            position = position._after(move)
        yield position


def broken_rule(position: Position, move: Move) -> str:
    """The code of the first rule that a move breaks, or '' if it is legal."""
    return position._broken_rule(move)


def explain(position: Position, move: Move, slot: int) -> str:
    """The sentence that says why a move at `slot` cannot be played: `White's 7. d4 touches no other piece`."""
    return position._explain(move, ply_name(position.turn, slot, move.text[:LONGEST_NAME]))


def flaw(position: Position) -> str:
    """Why play cannot go on from a position that was set up, or '' if it can."""
    return position._flaw()
