"""The tie-breaks, and the cards from which they are counted: each player's rounds, played or not."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple

from abandekit.records.rounds import Round
from abandekit.support.wording import Phrase, marked
from abandekit.tournament.guessing import Group
from abandekit.tournament.table import Table


class Outing(NamedTuple):
    """One game of one player, or a round missed. `margin` is the player's score less the opponent's."""

    round: Round | None
    kind: Literal["played", "forfeit", "bye", "absent"]
    opponent: str | None = None
    side: str | None = None
    points: float = 0
    margin: int = 0
    table: Table | None = None


def outing_at(table: Table, side: str) -> Outing:
    white, black = table.score or (0, 0)
    margin = white - black if side == "White" else black - white
    points = table.points(side) if table.counts or table.is_coming else 0
    return Outing(table.round, table.kind, table.opponent(side), side, points, margin, table)


def in_order(outings: list[Outing]) -> list[Outing]:
    """The outings by round and by game of a match. Those without a round stay as they came, at the end."""
    dated = [outing for outing in outings if outing.round]
    dated.sort(
        key=lambda outing: (outing.round, outing.table.round_tag.game.zfill(9) if outing.table else "")
    )
    return dated + [outing for outing in outings if not outing.round]


def outings_by_player(group: Group, tables: list[Table]) -> dict[str, list[Outing]]:
    outings: dict[str, list[Outing]] = defaultdict(list, {name: [] for name in group.players})
    for table in tables:
        for side, name in table.players.items():
            outings[name].append(outing_at(table, side))
    return outings


def scorecards_of(group: Group, games: list[Table], is_swiss: bool) -> "Scorecards":
    """Each player's counted games in order, with the numbered rounds missed if all of them name their round."""
    counted = [game for game in games if game.counts]
    rounds = {game.round for game in counted if game.round and not game.round.name and group.has_true_rounds}
    outings = outings_by_player(group, counted)
    for own in outings.values():
        present = {outing.round for outing in own}
        if None not in present:
            own += [Outing(round, "absent") for round in rounds - present]
    return Scorecards({name: in_order(own) for name, own in outings.items()}, not is_swiss, len(rounds))


class Tiebreak(NamedTuple):
    """The codes of the phrases that name and explain a tie-break."""

    heading_code: str
    title_code: str
    meaning_code: str

    @property
    def heading(self) -> str:
        return Phrase(self.heading_code)

    @property
    def title(self) -> str:
        return Phrase(self.title_code)

    @property
    def meaning(self) -> str:
        return Phrase(self.meaning_code)


TIEBREAKS = {
    "direct": Tiebreak(
        marked("DE"), marked("Direct encounter"), marked("points against those who are tied with the player")
    ),
    "wins": Tiebreak(marked("Won"), marked("Wins"), marked("rounds won, played or not")),
    "buchholz": Tiebreak(marked("BH"), marked("Buchholz"), marked("the sum of the opponents' points")),
    "buchholz-cut1": Tiebreak(
        marked("BH-C1"),
        marked("Buchholz cut 1"),
        marked(
            "the sum of the opponents' points, without the lowest or, if the player missed a round, without that one"
        ),
    ),
    "sonneborn-berger": Tiebreak(
        marked("SB"),
        marked("Sonneborn-Berger"),
        marked("each opponent's points times the points won against them"),
    ),
    "score-difference": Tiebreak(
        marked("Diff"),
        marked("Score difference"),
        marked("own score less the opponent's, where a final score is known"),
    ),
}
_FORFEIT_NOTE = marked(
    "An unplayed round counts as against someone with the player's own points, but at most the opponent's."
)
_BYE_NOTE = marked(
    "An unplayed round counts as against someone with the player's own points, but at most half the rounds."
)


class Term(NamedTuple):
    """What one round adds to a tie-break. `note` is the code of a phrase that says why, where that is not plain."""

    outing: Outing
    value: float
    note: str = ""
    is_cut: bool = False


def total(terms: list[Term]) -> float:
    return sum(term.value for term in terms if not term.is_cut)


class Scorecards:
    """Every player's rounds. `rounds` is 0 for an event without true ones."""

    def __init__(self, outings: dict[str, list[Outing]], round_robin: bool, rounds: int) -> None:
        self.outings = outings
        self.round_robin = round_robin
        self.points = {name: sum((outing.points for outing in own), 0.0) for name, own in outings.items()}
        self.rounds = rounds or max(map(len, outings.values()), default=0)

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
        """Whether an outing counts as a game against the opponent. In a round robin, a forfeit does."""
        return outing.kind == "played" or (self.round_robin and outing.kind == "forfeit")


def _stayed_away(outing: Outing) -> bool:
    is_allotted = outing.table is not None and outing.table.bye == "allotted"
    return outing.kind != "played" and outing.points < 1 and not is_allotted


def _buchholz(cards: Scorecards, name: str) -> list[Term]:
    """Each round with its opponent's worth. In a Swiss, an unplayed one is against a dummy."""
    terms = []
    for outing in cards.outings[name]:
        opponent = outing.opponent
        if opponent and cards.is_encounter(outing):
            has_withdrawn = cards.worth[opponent] != cards.points[opponent]
            note = (
                marked("The rounds after this opponent's last game count as draws.") if has_withdrawn else ""
            )
            terms.append(Term(outing, cards.worth[opponent], note))
        elif not cards.round_robin:
            most, note = (cards.worth[opponent], _FORFEIT_NOTE) if opponent else (cards.rounds / 2, _BYE_NOTE)
            terms.append(Term(outing, min(cards.points[name], most), note))
    return terms


def _buchholz_cut1(cards: Scorecards, name: str) -> list[Term]:
    """A round that the player stayed away from is cut before any other."""
    terms = _buchholz(cards, name)
    away = [term for term in terms if _stayed_away(term.outing) and not cards.is_encounter(term.outing)]
    cut = min(away or terms, key=lambda term: term.value, default=None)
    return [term._replace(is_cut=True) if term is cut else term for term in terms]


def _sonneborn_berger(cards: Scorecards, name: str) -> list[Term]:
    return [term._replace(value=term.outing.points * term.value) for term in _buchholz(cards, name)]


def _wins(cards: Scorecards, name: str) -> list[Term]:
    return [Term(outing, 1 if outing.points == 1 else 0) for outing in cards.outings[name]]


def _score_difference(cards: Scorecards, name: str) -> list[Term]:
    return [
        Term(outing, outing.margin) for outing in cards.outings[name] if outing.table and outing.table.score
    ]


# Direct encounter is missing here because it depends on who else is tied.
TERMS: dict[str, Callable[[Scorecards, str], list[Term]]] = {
    "wins": _wins,
    "buchholz": _buchholz,
    "buchholz-cut1": _buchholz_cut1,
    "sonneborn-berger": _sonneborn_berger,
    "score-difference": _score_difference,
}


def grouped(names: list[str], values: dict[str, float]) -> list[list[str]]:
    """Players with equal values together, the highest first."""
    groups: dict[float, list[str]] = defaultdict(list)
    for name in names:
        groups[round(values[name], 9)].append(name)
    return [groups[value] for value in sorted(groups, reverse=True)]


def direct_terms(cards: Scorecards, tied: list[str]) -> dict[str, list[Term]]:
    """Each tied player's results against the others. Several games against one of them count as their average."""
    members = set(tied)
    terms = {}
    for name in tied:
        encounters = [
            outing
            for outing in cards.outings[name]
            if outing.opponent in members and cards.is_encounter(outing)
        ]
        meetings = Counter(outing.opponent for outing in encounters)
        note = marked("Several games against one opponent count as their average.")
        terms[name] = [
            Term(
                outing,
                outing.points / meetings[outing.opponent],
                note if meetings[outing.opponent] > 1 else "",
            )
            for outing in encounters
        ]
    return terms


def by_direct_encounter(cards: Scorecards, terms: dict[str, list[Term]]) -> list[list[str]]:
    """The tied players in order, as far as their `direct_terms` part them."""
    tied, scored = list(terms), {name: total(own) for name, own in terms.items()}
    unmet = {name: len(tied) - 1 - len({term.outing.opponent for term in terms[name]}) for name in tied}
    if cards.round_robin or not any(unmet.values()):
        return grouped(tied, scored)
    # Without all the games, a player is ranked only if no result of the missing ones could change it.
    rest = sorted(tied, key=lambda name: -scored[name])
    groups = []
    while rest[1:] and scored[rest[0]] > max(scored[name] + unmet[name] for name in rest[1:]):
        groups.append([rest.pop(0)])
    return [*groups, [name for name in tied if name in rest]]
