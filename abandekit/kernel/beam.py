"""Plays one move in each of many games at once. The search for the game on a photographed scoresheet uses it."""

from abandekit.kernel.bits import zeros
from abandekit.kernel.moves import Geometry, State

# A position, as the attributes own, other, tall, full, hand, other_hand, passes and is_black of a State.
Packed = tuple[int, int, int, int, int, int, int, bool]


class Beam:
    """A list of games that all have the same number of plies. At first it has one game, without moves.

    `numbers` lists the kernel's number for each move of the board. The methods name a move by its index in that list.
    """

    def __init__(self, geometry: Geometry, numbers: list[int]) -> None:
        self.state = State(geometry)
        self.numbers = numbers
        self.indexes = zeros(4096)
        for index, number in enumerate(numbers):
            self.indexes[number] = index
        self.games = [self._packed()]

    def _packed(self) -> Packed:
        now = self.state
        return now.own, now.other, now.tall, now.full, now.hand, now.other_hand, now.passes, now.is_black

    def _unpack(self, game: Packed) -> State:
        now = self.state
        now.own, now.other, now.tall, now.full, now.hand, now.other_hand, now.passes, now.is_black = game
        return now

    def legal_moves(self) -> bytearray:
        """Return a table with a row for each game and a column for each move, in which the legal moves are 1."""
        columns, row = len(self.numbers), 0
        table = bytearray(len(self.games) * columns)
        for game in self.games:
            state = self._unpack(game)
            for found in range(state.list_moves()):
                table[row + self.indexes[state.moves[found]]] = 1
            row += columns
        return table

    def play(self, games: list[int], moves: list[int]) -> bytearray:
        """Replace the list by new games. New game i is the old game `games[i]` followed by the move `moves[i]`.

        Return four numbers for each new game: White's points, Black's points, the pieces in both hands together,
        and the number of passes that the game ends with.
        """
        before, self.games, facts = self.games, [], bytearray()
        for index in range(len(games)):
            state = self._unpack(before[games[index]])
            state.follow(state, self.numbers[moves[index]])
            self.games.append(self._packed())
            own, other = state.points(state.own, state.other), state.points(state.other, state.own)
            facts.append(other if state.is_black else own)
            facts.append(own if state.is_black else other)
            facts.append(state.hand + state.other_hand)
            facts.append(state.passes)
        return facts
