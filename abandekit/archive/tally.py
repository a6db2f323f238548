"""Wins, draws and losses, and how sure the score is that they give."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

# So many standard deviations hold 95%.
_Z = 1.96


@dataclass(slots=True)
class Results:
    """From one side's point of view."""

    wins: int = 0
    draws: int = 0
    losses: int = 0

    def add(self, points: float) -> None:
        if points == 1:
            self.wins += 1
        elif points:
            self.draws += 1
        else:
            self.losses += 1

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        """The share of the points, for one game or more."""
        return (self.wins + self.draws / 2) / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the score. With draws it is a little wider than it need be."""
        games, score = self.games, self.score
        centre = score + _Z**2 / (2 * games)
        spread = _Z * sqrt(score * (1 - score) / games + _Z**2 / (4 * games**2))
        scale = 1 + _Z**2 / games
        return max(0, (centre - spread) / scale), min(1, (centre + spread) / scale)

    def as_dict(self) -> dict[str, Any]:
        counts = {"games": self.games, "wins": self.wins, "draws": self.draws, "losses": self.losses}
        shares = [round(share, 4) for share in (self.score, *self.interval)] if self.games else [None] * 3
        return counts | dict(zip(("score", "low", "high"), shares, strict=True))
