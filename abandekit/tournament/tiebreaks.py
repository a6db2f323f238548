"""Tie-breaks, with unplayed rounds counted as in FIDE's regulations of March 2026."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from statistics import fmean

from abandekit.tournament.event import Outing


class Scorecards:
    """Every player's rounds."""

    def __init__(self, outings: dict[str, list[Outing]], round_robin: bool) -> None:
        self.outings = outings
        self.round_robin = round_robin
        self.points = {name: sum(outing.points for outing in own) for name, own in outings.items()}
        self.rounds = len({outing.round for own in outings.values() for outing in own} - {None}) or max(
            map(len, outings.values()), default=0
        )

    @cached_property
    def worth(self) -> dict[str, float]:
        """A player's points as they count for opponents. In a Swiss, rounds after a withdrawal are draws."""
        worth = {}
        for name, own in self.outings.items():
            last = max((index for index, outing in enumerate(own) if not _stayed_away(outing)), default=-1)
            gone = [] if self.round_robin else [outing for outing in own[last + 1 :] if not outing.opponent]
            worth[name] = self.points[name] + sum(0.5 - outing.points for outing in gone)
        return worth

    def is_encounter(self, outing: Outing) -> bool:
        """With pairings fixed in advance, a forfeit counts as a game."""
        return outing.kind == "played" or (self.round_robin and outing.kind == "forfeit")

    def opposition(self, name: str) -> list[tuple[Outing, float]]:
        """Each round with its opponent's worth. In a Swiss, an unplayed one is against a dummy."""
        rounds = []
        for outing in self.outings[name]:
            if outing.opponent and self.is_encounter(outing):
                rounds.append((outing, self.worth[outing.opponent]))
            elif not self.round_robin:
                most = self.worth[outing.opponent] if outing.opponent else self.rounds / 2
                rounds.append((outing, min(self.points[name], most)))
        return rounds


def _stayed_away(outing: Outing) -> bool:
    return outing.kind != "played" and outing.points < 1


def _buchholz(table: Scorecards, name: str) -> float:
    return sum(worth for _, worth in table.opposition(name))


def _buchholz_cut1(table: Scorecards, name: str) -> float:
    """A round that the player stayed away from is cut before any other."""
    rounds = table.opposition(name)
    away = [worth for outing, worth in rounds if _stayed_away(outing) and not table.is_encounter(outing)]
    return _buchholz(table, name) - min(away or [worth for _, worth in rounds], default=0)


# Direct encounter is missing here because it depends on who else is tied.
BY_PLAYER: dict[str, Callable[[Scorecards, str], float]] = {
    "wins": lambda table, name: sum(outing.points == 1 for outing in table.outings[name]),
    "buchholz": _buchholz,
    "buchholz-cut1": _buchholz_cut1,
    "sonneborn-berger": lambda table, name: sum(
        outing.points * worth for outing, worth in table.opposition(name)
    ),
    "score-difference": lambda table, name: sum(outing.lead for outing in table.outings[name]),
}


def grouped(names: list[str], values: dict[str, float]) -> list[list[str]]:
    """Players with equal values together, the highest first."""
    groups: dict[float, list[str]] = defaultdict(list)
    for name in names:
        groups[values[name]].append(name)
    return [groups[value] for value in sorted(groups, reverse=True)]


def among(table: Scorecards, tied: list[str]) -> dict[str, list[float]]:
    """Each tied player's result against each of the others that they met, averaged if they met again."""
    members = set(tied)
    results = {}
    for name in tied:
        by_opponent: dict[str, list[float]] = defaultdict(list)
        for outing in table.outings[name]:
            if outing.opponent in members and outing.opponent and table.is_encounter(outing):
                by_opponent[outing.opponent].append(outing.points)
        results[name] = [fmean(points) for points in by_opponent.values()]
    return results


def by_direct_encounter(table: Scorecards, tied: list[str]) -> list[list[str]]:
    """Rank by the games among the tied, again and again among those still tied."""
    results = among(table, tied)
    scored = {name: sum(results[name]) for name in tied}
    unmet = {name: len(tied) - 1 - len(results[name]) for name in tied}
    if table.round_robin or not any(unmet.values()):
        groups = grouped(tied, scored)
    else:
        # Without all the games, a player is ranked only if no result of the missing ones could change it.
        rest = sorted(tied, key=lambda name: -scored[name])
        groups = []
        while rest[1:] and scored[rest[0]] > max(scored[name] + unmet[name] for name in rest[1:]):
            groups.append([rest.pop(0)])
        groups.append(rest)
    if len(groups) == 1:
        return [tied]
    return [part for group in groups for part in by_direct_encounter(table, group)]
