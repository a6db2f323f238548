"""Positions and openings to look for, under the symmetries of each board."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from abandekit.formats.reading import parse
from abandekit.notation.moves import PIECES_ENTERED, Move
from abandekit.records.record import Record
from abandekit.rules.boards import Board, GridPoint
from abandekit.rules.position import Variant
from abandekit.rules.protocol import advance, variant_in
from abandekit.rules.variants import (
    DEFAULT,
    GAMES,
    VARIANTS,
    named_side,
    parse_position,
    start_of,
    variant_of,
)
from abandekit.support.errors import AbandekitError


class _Stacks(NamedTuple):
    """A position on one board, from what is cheapest to compare to what is dearest."""

    pieces: int
    sorted_stacks: list[str]
    shape: Hashable


class WantedPosition:
    """Stacks to look for under every symmetry, and the side to move if the position string names one."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.turn = named_side(text)
        self.by_variant: dict[Variant, _Stacks | None] = {}
        if not any(map(self._on, VARIANTS.values())):
            # It fits no board; the default one raises the reason.
            parse_position(DEFAULT, text)

    def _on(self, variant: Variant) -> _Stacks | None:
        if variant not in self.by_variant:
            try:
                stacks = parse_position(variant, self.text).stacks
            except AbandekitError:
                self.by_variant[variant] = None
            else:
                pieces = sum(map(len, stacks.values()))
                self.by_variant[variant] = _Stacks(
                    pieces, sorted(stacks.values()), variant.board.shape(stacks)
                )
        return self.by_variant[variant]

    def is_reached_in(self, record: Record) -> bool:
        try:
            position = start_of(record.tags)
        except AbandekitError:
            return False
        variant, moves = variant_in(position), record.moves
        wanted = self._on(variant)
        if wanted is None:
            return False
        # Pieces never leave the board, so only a short stretch of a game has the right number of them.
        entered = (PIECES_ENTERED[move.kind] for move in moves)
        counts = accumulate(entered, initial=sum(map(len, position.stacks.values())))
        done = 0
        for ply in (ply for ply, count in enumerate(counts) if count == wanted.pieces):
            position, _, is_stopped = advance(position, moves[done:ply])
            if is_stopped:
                return False
            done, stacks = ply, position.stacks
            is_alike = self.turn in (None, position.turn) and sorted(stacks.values()) == wanted.sorted_stacks
            if is_alike and variant.board.shape(stacks) == wanted.shape:
                return True
        return False


class WantedOpening:
    """First moves. Each game's notation reads them in its way."""

    def __init__(self, text: str, symmetric: bool) -> None:
        self.symmetric = symmetric
        self.lines: dict[str, list[Move]] = {}
        for game in GAMES:
            records = parse(text, "agn", game=game)
            if len(records) == 1 and records[0].plies and not records[0].problems:
                self.lines[game] = records[0].moves
        if not self.lines:
            raise AbandekitError(f"an opening is moves such as 'd4 d5 e4', not '{text}'")

    def begins(self, record: Record) -> bool:
        variant = variant_of(record.tags)
        line = self.lines.get(variant.rules.name)
        if line is None:
            return False
        played = [ply.move for ply in islice(record.plies, len(line))]
        if played == line or not self.symmetric:
            return played == line
        shape = line_shape(variant.board, line)
        return shape is not None and shape == line_shape(variant.board, played)


def line_images(board: Board, moves: Sequence[Move]) -> Iterator[list[list[GridPoint]]]:
    """Under each symmetry of the board, the places that each move names."""
    for image in board.images([board.places[cell] for move in moves for cell in move.cells]):
        places = iter(image)
        yield [[next(places) for _ in move.cells] for move in moves]


def line_shape(board: Board, moves: Sequence[Move]) -> Hashable | None:
    """A value that is equal for two lines exactly if a symmetry maps one to the other. None off the board."""
    if not all(cell in board.places for move in moves for cell in move.cells):
        return None
    # A double's two cells have no order.
    return min(
        tuple(
            (move.kind, *(sorted(own) if move.kind == "double" else own))
            for move, own in zip(moves, image, strict=True)
        )
        for image in line_images(board, moves)
    )
