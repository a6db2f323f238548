"""The static evaluation: an estimate, without any search, of the final lead of the side to move.

The estimate is a weighted sum of features, which are things that can be counted in a position, such as the
number of sleeping stacks. `python -m tests.benchmarks.tune` fits the weights.
"""

from collections.abc import Sequence

from abandekit.kernel import bits
from abandekit.kernel.bits import zeros
from abandekit.kernel.moves import State

# The features that `_describe` counts, first for the side to move and then for the opponent. "An enemy's three"
# is an opposing stack of height 3. One more feature at the end is always 1, so that its weight is a constant term.
FEATURES = (
    "points",
    "pieces in hand",
    "stacks of one",
    "stacks of two",
    "stacks of three",
    "stacks of three asleep",
    "stacks of two asleep",
    "points beside an enemy's three, which never leaves",
    "stacks of three whose enemies may all leave",
    "stacks of one that an enemy's one can take",
    "stacks of one that an enemy's two can take",
    "stacks of two that can be taken",
    "stacks that can capture",
    "stacks of two beside a free cell",
    "stacks of three beside a free cell",
    "whether the enemy can make a stack of three",
)
WIDTH = _WIDTH = 2 * len(FEATURES) + 1
_OF_A_SIDE = len(FEATURES)
# Each phase of the game has different weights. PHASES[n] is the phase when the two hands contain n pieces in total.
PHASES = [0, 1, 1, 2, 2, 3, 3, 3, 4, 4, 4, 4, 4, *[5] * 8, *[6] * 16]


class Evaluation:
    """Estimates the final lead in a position. `weights` has one row for each phase, with a weight for each feature."""

    def __init__(self, weights: Sequence[Sequence[int]]) -> None:
        self.weights = [weight for phase in PHASES for weight in weights[phase]]
        self.features = zeros(_WIDTH)
        self.features[_WIDTH - 1] = 1

    def _attackers(self, state: State) -> int:
        """Return the stacks of both sides that seem able to capture.

        Such a stack is lower than three, touches an opposing stack that is lower than three, and can move
        without breaking the band.
        """
        geometry = state.geometry
        own, other, band = state.own & ~state.full, state.other & ~state.full, state.own | state.other
        return geometry.loose(band, own & geometry.spread(other) | other & geometry.spread(own))

    def _describe(self, state: State, side: int, hand: int, attackers: int, at: int) -> None:
        """Count the features of the player who owns the cells `side`, and store them in `features` from index `at`."""
        geometry = state.geometry
        band = state.own | state.other
        enemy = band ^ side
        ones, twos, threes = side & ~state.tall, side & state.tall & ~state.full, side & state.full
        awake = geometry.spread(enemy)
        beside_three = geometry.spread(enemy & state.full)
        beside_free = geometry.spread(geometry.cells & ~band)
        hit_by_one = geometry.spread(enemy & attackers & ~state.tall)
        hit_by_two = geometry.spread(enemy & attackers & state.tall)
        self.features[at] = state.height(side & awake)
        self.features[at + 1] = hand
        self.features[at + 2] = bits.count(ones)
        self.features[at + 3] = bits.count(twos)
        self.features[at + 4] = bits.count(threes)
        self.features[at + 5] = bits.count(threes & ~awake)
        self.features[at + 6] = bits.count(twos & ~awake)
        self.features[at + 7] = state.height(side & beside_three)
        self.features[at + 8] = bits.count(threes & awake & ~geometry.spread(enemy & ~attackers))
        self.features[at + 9] = bits.count(ones & hit_by_one)
        self.features[at + 10] = bits.count(ones & hit_by_two)
        self.features[at + 11] = bits.count(twos & hit_by_one)
        self.features[at + 12] = bits.count(side & attackers)
        self.features[at + 13] = bits.count(twos & beside_free)
        self.features[at + 14] = bits.count(threes & beside_free)
        self.features[at + 15] = 1 if ones & hit_by_two or twos & hit_by_one else 0

    def of(self, state: State) -> int:
        """Return the estimated final lead of the side to move. Afterwards `features` contains the position's counts."""
        attackers = self._attackers(state)
        self._describe(state, state.own, state.hand, attackers, 0)
        self._describe(state, state.other, state.other_hand, attackers, _OF_A_SIDE)
        row = _WIDTH * (state.hand + state.other_hand)
        value = 0
        for feature in range(_WIDTH):
            value += self.weights[row + feature] * self.features[feature]
        return value
