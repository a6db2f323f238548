"""The search for the legal games that best explain the sheets of one game.

It is a beam search. It keeps the likeliest beginnings of a game, extends each by every legal move, and again keeps the
likeliest. For each beginning and each sheet, it tracks how likely each node in the sheet's `Alignments` is. So a sheet
with a slip costs no room in the beam, and all the sheets add their evidence to the same moves.
"""

from math import exp
from typing import NamedTuple

import numpy as np

from abandekit.kernel.beam import Beam
from abandekit.notation.moves import Move
from abandekit.rules.position import Variant
from abandekit.rules.replay import bitboards_of
from abandekit.scanning.alignment import Alignments, miswritten_as, moves_of
from abandekit.scanning.answers import Answers
from abandekit.scanning.cache import Array

# The number of beginnings that are kept for a single sheet. Two sheets leave less doubt, and get half as many.
WIDTH = 2000
# A beginning or a whole game is dropped if the best is this many times likelier.
_MARGIN = exp(24)
# A node in a sheet is dropped if its probability is lower than this.
_FAINT = 1e-8
# The costs of a game ending without its last passes, and of a game ending at a given ply with pieces still in hand.
_WITHOUT_PASSES, _ENDED_EARLY = 1.0, 6.0
# The cost of the user confirming a move that is illegal. An earlier move is then probably misread.
_CONFIRMED_BUT_ILLEGAL = 3.0


class Games(NamedTuple):
    """The games that the search has found, with the likeliest first.

    `lines` has a row for each game, with indexes into `moves`. Each row is filled up with -1, and ends with -1.
    `weights` has each game's probability.
    """

    moves: list[Move]
    lines: Array
    weights: Array

    @property
    def best(self) -> list[Move]:
        """The moves of the likeliest game. The list is empty if no game was found."""
        return [self.moves[index] for index in self.lines[:1].flat if index >= 0]

    def moves_at(self, ply: int) -> dict[Move | None, float]:
        """Return the probability of each move at a ply, with the best game's move first. None stands for no move."""
        column = self.lines[:, ply - 1]
        weights = np.bincount(column + 1, self.weights)
        return {
            self.moves[index] if index >= 0 else None: float(weights[index + 1])
            for index in dict.fromkeys(column.tolist())
        }


class _Tracker:
    """Follows the games in the beam through one sheet. `at` has the probability of each of `nodes` for each game."""

    def __init__(self, sheet: Alignments) -> None:
        self.sheet, self.nodes, self.at = sheet, np.array([0]), np.ones((1, 1), np.float32)

    def prepare(self, confirmed: Array | None) -> Array:
        """Return a table of how well each move (columns) after each game (rows) fits the sheet.

        `confirmed` marks the move that the user has confirmed, if there is one. The boxes then show only how they
        line up, so all moves get the same weights.
        """
        steps = np.flatnonzero(np.isin(self.sheet.starts, self.nodes))
        self.ends, self.weights = self.sheet.ends[steps], self.sheet.weights[steps]
        if confirmed is not None:
            self.weights = np.broadcast_to(
                self.weights[:, confirmed].max(axis=1, keepdims=True), self.weights.shape
            )
        self.rows = np.searchsorted(self.nodes, self.sheet.starts[steps])
        from_node = (np.arange(len(self.nodes))[:, None] == self.rows).astype(np.float32)
        return np.asarray(self.at @ (from_node @ self.weights))

    def unwritten(self) -> Array:
        """Return, for each game, the probability that the sheet has no further writing."""
        return np.asarray(self.at @ np.isin(self.nodes, [len(self.sheet.fits), self.sheet.stopped]))

    def advance(self, games: Array, moves: Array) -> None:
        """Extend these games by these moves. Call `prepare` first."""
        nodes = np.unique(self.ends)
        through = self.at[games][:, self.rows] * np.ascontiguousarray(self.weights.T)[moves]
        at = through @ (self.ends[:, None] == nodes).astype(np.float32)
        at /= at.sum(axis=1, keepdims=True)
        at *= at > _FAINT
        is_used = at.any(axis=0)
        self.nodes, self.at = nodes[is_used], at[:, is_used]

    def ending(self) -> Array:
        """Return, for each game, how well the rest of the sheet fits if the game ends here."""
        return np.asarray(self.at @ self.sheet.endings[self.nodes])


def _likeliest(weights: Array, most: int) -> Array:
    """Return the indexes of the greatest weights, but no more than `most`."""
    indexes = np.flatnonzero(weights > weights.max(initial=0) / _MARGIN)
    return indexes[np.argpartition(-weights[indexes], most)[:most]] if len(indexes) > most else indexes


def _next_moves(
    beam: Beam, trackers: list[_Tracker], variant: Variant, confirmed: Move | None
) -> tuple[Array, Array, Array]:
    """Return three arrays that list the ways to extend the beam: the game, the move, and the weight of the move."""
    legal = np.frombuffer(beam.legal_moves(), bool).reshape(-1, len(moves_of(variant)))
    games, moves = np.divmod(np.flatnonzero(legal), legal.shape[1])

    def weights(columns: Array | None) -> Array:
        fits = np.prod([tracker.prepare(columns)[games, moves] for tracker in trackers], axis=0, dtype=float)
        # All the legal moves of a position are taken to be equally likely.
        return np.asarray(fits / np.bincount(games)[games])

    if not confirmed:
        # A game cannot go on where all the sheets have ended.
        have_ended = np.prod([tracker.unwritten() for tracker in trackers], axis=0).clip(0, 1)
        return games, moves, weights(None) * (1 - have_ended[games])
    is_confirmed = np.array([move == confirmed for move in moves_of(variant)])
    # A confirmed move that is not on the board, such as h9, says nothing about how the boxes line up.
    columns = is_confirmed if is_confirmed.any() else ~is_confirmed
    # Where the confirmed move is illegal, the search goes on with a move that may have been meant.
    is_illegal = np.asarray(~legal[:, is_confirmed].any(axis=1))
    instead = exp(-_CONFIRMED_BUT_ILLEGAL) * miswritten_as(confirmed.text, variant)
    return games, moves, weights(columns) * np.where(is_illegal[games], instead[moves], is_confirmed[moves])


def search(sheets: list[Alignments], variant: Variant, score_fits: Array, answers: Answers) -> Games:
    """Return the likeliest legal games. There are none if no game fits the sheets and the answers at all.

    `score_fits[white, black]` says how well each final score fits the written score.
    """
    bitboards = bitboards_of(variant)
    assert bitboards
    beam, trackers = Beam(bitboards.geometry(), list(bitboards.moves)), [*map(_Tracker, sheets)]
    weights, lines = np.ones(1), np.zeros((1, 0), np.int16)
    # The weights of whole games, and their moves.
    ended: list[tuple[Array, Array]] = []
    best_ended, shortest = 0.0, answers.length or max(answers.moves, default=1)
    while lines.shape[1] != answers.length:
        ply = lines.shape[1] + 1
        games, moves, factors = _next_moves(beam, trackers, variant, answers.moves.get(ply))
        weights = weights[games] * factors
        if weights.max(initial=0) <= best_ended / _MARGIN:
            break
        kept = _likeliest(weights, WIDTH // len(sheets))
        games, moves, weights = games[kept], moves[kept], weights[kept]
        lines = np.column_stack([lines[games], moves.astype(np.int16)])
        facts = np.frombuffer(beam.play(games.tolist(), moves.tolist()), np.uint8)
        white, black, in_hand, passes = facts.reshape(-1, 4).T
        for tracker in trackers:
            tracker.advance(games, moves)
        if ply >= shortest:
            cost = np.where(passes == 2, 0, np.where(in_hand, _ENDED_EARLY, _WITHOUT_PASSES))
            rest_of_sheets = np.prod([tracker.ending() for tracker in trackers], axis=0)
            whole = weights * np.exp(-cost) * score_fits[white, black] * rest_of_sheets
            best_ended = max(best_ended, whole.max())
            ended.append((whole[whole > 0], lines[whole > 0]))
    if not best_ended:
        return Games([], np.zeros((0, 0), int), np.zeros(0))
    weights = np.concatenate([weights for weights, _ in ended])
    columns = lines.shape[1] + 1
    lines = np.concatenate(
        [np.pad(some, ((0, 0), (0, columns - some.shape[1])), constant_values=-1) for _, some in ended]
    )
    order = sorted(_likeliest(weights, WIDTH), key=lambda index: -weights[index])
    return Games(moves_of(variant), lines[order], weights[order] / weights[order].sum())
