"""What is counted of the games on one board."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import median

from abandekit.archive.openings import Opening
from abandekit.archive.tally import Results

LENGTHS = ("shortest", "median", "mean", "longest")


@dataclass(slots=True)
class BoardCounts:
    white: Results = field(default_factory=Results)
    lengths: Counter[int] = field(default_factory=Counter)
    openings: Opening = field(default_factory=Opening)

    @property
    def sides(self) -> dict[str, Results]:
        return {"white": self.white, "black": Results(self.white.losses, self.white.draws, self.white.wins)}

    @property
    def plies(self) -> dict[str, float] | None:
        lengths = self.lengths
        if not lengths:
            return None
        mean = sum(length * games for length, games in lengths.items()) / lengths.total()
        return dict(
            zip(
                LENGTHS,
                (min(lengths), median(lengths.elements()), round(mean, 1), max(lengths)),
                strict=True,
            )
        )
