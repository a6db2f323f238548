"""How long a search may take: in seconds, or in positions, which gives the same answer on every machine."""

import math
from time import monotonic
from typing import NamedTuple

from abandekit.errors import AbandekitError

USUAL_SECONDS = 10
MOST_NODES = 10**15


class Budget(NamedTuple):
    """One of the two has no limit."""

    seconds: float
    nodes: int

    @classmethod
    def of(cls, seconds: float | None, nodes: int | None) -> "Budget":
        if seconds is not None and nodes is not None:
            raise AbandekitError("give --seconds or --nodes, not both")
        if nodes is not None:
            if isinstance(nodes, str) or not 1 <= nodes <= MOST_NODES:
                raise AbandekitError(f"--nodes is a number of positions, from 1 to {MOST_NODES:,}")
            return cls(math.inf, int(nodes))
        if seconds is not None and (isinstance(seconds, str) or not 0 < seconds < math.inf):
            raise AbandekitError("--seconds is a number above 0")
        return cls(seconds or USUAL_SECONDS, MOST_NODES)


class Limit(NamedTuple):
    """A time by the clock and a count of the search's positions, at the first of which it stops."""

    time: float
    node: int

    def share(self, fraction: float, nodes_now: int) -> "Limit":
        """The limit for a part of the work that may use this fraction of what is left."""
        now = monotonic()
        return Limit(now + fraction * (self.time - now), nodes_now + int(fraction * (self.node - nodes_now)))
