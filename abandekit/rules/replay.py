"""Playing lines of moves for the layers above: in the kernel where that can be, and else by the rules."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from abandekit.kernel import is_compiled
from abandekit.kernel.moves import PASS, Geometry, State, move_number
from abandekit.kernel.replay import Replayer
from abandekit.notation import moves as notation
from abandekit.notation.moves import Move
from abandekit.notation.results import Score
from abandekit.rules.abande import Abande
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


class Bitboards:
    """One board for the kernel. `moves` has each move that can ever be legal there, by its number."""

    def __init__(self, variant: Variant) -> None:
        board = variant.board
        left, top = (min(values) for values in zip(*board.places.values(), strict=True))
        self.numbers = {cell: 8 * (y - top) + (x - left) for cell, (x, y) in board.places.items()}
        self.links = board.links(board.places)
        self.moves: dict[int, Move] = {PASS: notation.PASS}
        for cell, number in self.numbers.items():
            self.moves[move_number(number, number)] = notation.place(cell)
            for target in board.neighbours[cell]:
                self.moves[move_number(number, self.numbers[target])] = notation.capture(cell, target)
        self.move_numbers = {move.text: number for number, move in self.moves.items()}

    def geometry(self) -> Geometry:
        """The board's neighbours as the kernel wants them. Each call makes a new one, as it serves one thread."""
        return Geometry(self.numbers, self.links)

    @cached_property
    def shared_geometry(self) -> Geometry:
        """For short calls into the compiled kernel, during which no other thread runs."""
        return self.geometry()


def load(position: Position, state: State) -> State:
    """Put a position of Abande into the kernel's `state`."""
    assert isinstance(position, Abande)
    state.load(
        position._stacks, position._turn == "black", position._hand, position._other_hand, position._passes
    )
    return state


@cache
def bitboards_of(variant: Variant) -> Bitboards | None:
    """The kernel's view of a variant. None for Abeo, whose rules it lacks, and for Libre, which has no edge."""
    return Bitboards(variant) if variant.position_class is Abande else None


@cache
def replayer_of(variant: Variant) -> Replayer | None:
    """The kernel's replay for a variant. None if it is not compiled, as it is then no faster than the rules."""
    if not is_compiled() or not (bitboards := bitboards_of(variant)):
        return None
    return Replayer(bitboards.shared_geometry, bitboards.move_numbers)


def _in_the_kernel(position: Position) -> tuple[Bitboards, State] | None:
    """A position as the compiled kernel holds it, or None where the rules must do the work."""
    bitboards = bitboards_of(position._variant) if replayer_of(position._variant) else None
    return (bitboards, load(position, State(bitboards.shared_geometry))) if bitboards else None


def sorted_legal_moves(position: Position) -> list[Move]:
    """The legal moves in the order of their text. This is quicker than `position.legal_moves()`."""
    if in_kernel := _in_the_kernel(position):
        bitboards, state = in_kernel
        count = state.list_moves()
        moves = [bitboards.moves[number] for number in state.moves[:count]]
    else:
        moves = position._legal_moves()
    return sorted(moves, key=attrgetter("text"))


def leads_after(position: Position, moves: Iterable[Move]) -> Iterator[int]:
    """For each of these legal moves, the points by which its player leads after it."""
    if in_kernel := _in_the_kernel(position):
        bitboards, state = in_kernel
        after = State(state.geometry)
        for move in moves:
            after.follow(state, bitboards.move_numbers[move.text])
            yield -after.lead()
    else:
        for move in moves:
            white, black = position._after(move).score
            yield white - black if position.turn == "white" else black - white


class Replayed(Abande):
    """Where the kernel's replay of a line of moves or plies ends, after `_played` moves.

    The kernel gives the turn, the hands and the score. The stacks, which few callers read, are worked out
    by the rules when they are first needed.
    """

    score = Score(0, 0)

    def __init__(self, replayer: Replayer, start: Abande, line: Sequence[Any]) -> None:
        self._variant, self._start, self._line = start._variant, start, line
        self._played, is_black, self._hand, self._other_hand, self._passes, white, black = replayer.play(
            line, start._stacks, start._turn == "black", start._hand, start._other_hand, start._passes
        )
        self._turn = "black" if is_black else "white"
        self.score = Score(white, black)

    @cached_property
    def _by_the_rules(self) -> Abande:
        position = self._start
        for step in self._line[: self._played]:
            position = position._after(getattr(step, "move", step))
        return position

    @cached_property
    def _stacks(self) -> dict[str, str]:  # type: ignore[override]
        return self._by_the_rules._stacks

    def _after(self, move: Move) -> Any:
        return self._by_the_rules._after(move)
