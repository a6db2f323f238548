"""Plays lines of moves for the other layers, using the fast kernel where that is possible.

A line is a sequence of moves: a game's main line, or a variation. There are two implementations of the rules.
The `Position` classes cover every game and can explain an illegal move. The kernel, `abandekit.kernel`, is
much faster when it is compiled, but it covers only Abande on the hex, square and snub boards. The functions
here choose between the two, and give the same answers either way.

This module is also how other layers reach the private methods of `Position`.
"""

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

# An unreadable move can be any length, so a message quotes only this many characters of it.
_MAX_QUOTED = 40


class Replay(NamedTuple):
    """How far a line could be played.

    `played` is the number of legal moves at the start of the line, and `position` is the position after them.
    `is_stopped` is true if an illegal move follows.
    """

    position: Position
    played: int
    is_stopped: bool


def variant_in(position: Position) -> Variant:
    """Return the variant (the game and the board) that a position belongs to."""
    return position._variant


def advance(start: Position, moves: list[Move]) -> Replay:
    """Play the moves of a main line from `start`, and stop before the first illegal move.

    Do not change `moves` afterwards, because the returned position may read the list later to find its
    stacks.
    """
    if replayer := replayer_of(start._variant):
        end = Replayed(replayer, start, moves)  # type: ignore[arg-type]
        return Replay(end, end._played, end._played < len(moves))
    for played, move in enumerate(moves):
        if start._broken_rule(move):
            return Replay(start, played, True)
        start = start._after(move)
    return Replay(start, len(moves), False)


def end_of_plain_game(start: Position, plies: Sequence[object]) -> Position | None:
    """Return the final position of a legal game without variations. This is the fast path of `validate`.

    Return None if a move is illegal, if a ply has variations, or if the compiled kernel cannot be used. The
    caller must then replay the game in the ordinary way.
    """
    replayer = replayer_of(start._variant)
    end = replayer and Replayed(replayer, start, plies)  # type: ignore[arg-type]
    return end if end and end._played == len(plies) else None


def advance_in_variation(start: Position, moves: list[Move]) -> Replay:
    """Play the moves of a variation, and stop before the first illegal move. Unlike `advance`, allow null moves."""
    *before, end = positions_along(start, moves)
    return Replay(end, len(before), len(before) < len(moves))


def positions_along(start: Position, moves: Iterable[Move]) -> Iterator[Position]:
    """Yield `start` and then the position after each move. Stop before the first illegal move.

    Null moves are allowed, so the line may be a variation.
    """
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
    """Return the code of the first rule that a move breaks, such as `occupied`, or '' if the move is legal."""
    return position._broken_rule(move)


def explain(position: Position, move: Move, slot: int) -> str:
    """Return the message that says why a move is illegal, such as `White's 7. g1 touches no other piece; ...`.

    `slot` gives the move's number, as `numbering.py` describes.
    """
    return position._explain(move, ply_name(position.turn, slot, move.text[:_MAX_QUOTED]))


def flaw(position: Position) -> str:
    """Return the reason why a set-up position cannot arise in play, such as a broken band, or '' if none is found."""
    return position._flaw()


class Bitboards:
    """Translates between one board's cells and moves and the numbers that the kernel uses for them.

    `numbers` maps each cell's name to its bit. `moves` maps the kernel's number for a move to the Move, for
    every move that can ever be legal on this board. `move_numbers` maps a move's text to that number.
    """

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
        """Return a new Geometry for this board. A Geometry contains a cache, so two threads must not use it at once."""
        return Geometry(self.numbers, self.links)

    @cached_property
    def shared_geometry(self) -> Geometry:
        """A Geometry that all threads share.

        Use it only for short calls into the compiled kernel, during which no other thread can run.
        """
        return self.geometry()


def load(position: Position, state: State) -> State:
    """Copy a position of Abande into the kernel's `state`, and return `state`."""
    assert isinstance(position, Abande)
    is_black = position._turn == "black"
    state.load(position._stacks, is_black, position._hand, position._other_hand, position._passes)
    return state


@cache
def bitboards_of(variant: Variant) -> Bitboards | None:
    """Return the Bitboards of a variant, or None for Abeo and Libre, which the kernel does not cover."""
    return Bitboards(variant) if variant.position_class is Abande else None


@cache
def replayer_of(variant: Variant) -> Replayer | None:
    """Return the kernel's Replayer for a variant, or None if the kernel does not cover the variant.

    Also return None if the kernel is not compiled, because it is then no faster than the `Position` classes.
    """
    if not is_compiled() or not (bitboards := bitboards_of(variant)):
        return None
    return Replayer(bitboards.shared_geometry, bitboards.move_numbers)


def _in_the_kernel(position: Position) -> tuple[Bitboards, State] | None:
    """Convert a position for the compiled kernel. Return None if the compiled kernel cannot be used for it."""
    bitboards = bitboards_of(position._variant) if replayer_of(position._variant) else None
    return (bitboards, load(position, State(bitboards.shared_geometry))) if bitboards else None


def sorted_legal_moves(position: Position) -> list[Move]:
    """Return the legal moves, sorted by their text. With the kernel, this is faster than `position.legal_moves()`."""
    if in_kernel := _in_the_kernel(position):
        bitboards, state = in_kernel
        count = state.list_moves()
        moves = [bitboards.moves[number] for number in state.moves[:count]]
    else:
        moves = position._legal_moves()
    return sorted(moves, key=attrgetter("text"))


def leads_after(position: Position, moves: Iterable[Move]) -> Iterator[int]:
    """Yield, for each of these legal moves, the mover's points minus the opponent's points just after the move."""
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
    """The position that the kernel reaches by playing a line of moves or plies up to its first illegal move.

    `_played` is the number of moves that were played. The kernel reports the turn, the hands and the score,
    but not the stacks. Few callers need the stacks, so they are computed on first use, by playing the line
    again without the kernel.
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
    def _without_kernel(self) -> Abande:
        position = self._start
        for step in self._line[: self._played]:
            position = position._after(getattr(step, "move", step))
        return position

    @cached_property
    def _stacks(self) -> dict[str, str]:  # type: ignore[override]
        return self._without_kernel._stacks

    def _after(self, move: Move) -> Any:
        return self._without_kernel._after(move)
