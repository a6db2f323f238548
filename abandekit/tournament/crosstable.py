"""A ranking as tables: each player's figures, and the crosstable of results. Both also as plain text."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from abandekit.records.record import pairing
from abandekit.records.rounds import Round
from abandekit.support.terminal import aligned, inert
from abandekit.support.wording import Phrase, in_context, plural, with_decimal_sign
from abandekit.tournament.ranking import GroupRanking, Parting, Placing, Ranking
from abandekit.tournament.tiebreaks import TIEBREAKS, Outing, in_order

# Beyond this, a square of all against all is too large to read, and the table goes by rounds.
LARGEST_SQUARE = 40
# A ladder's crosstable has a column for each game of its busiest player. Beyond this, a page leaves it out.
MOST_COLUMNS = 40
NOT_COUNTED = "?"
PLACES_IN_A_CATEGORY = 3


class Result(NamedTuple):
    """One result in a crosstable. By rounds, `against` is the opponent's number and the colour, as in `12w`."""

    against: str
    sign: str
    outing: Outing

    def __str__(self) -> str:
        return f"{self.against} {self.sign}".strip()


class Crosstable(NamedTuple):
    is_square: bool
    headings: list[str]
    # For each player, the results in each column up to the player's last.
    rows: list[list[list[Result]]]

    @property
    def has_matches(self) -> bool:
        """Whether some cell holds several results."""
        return any(len(results) > 1 for row in self.rows for results in row)

    def texts(self, row: int, blank: str) -> list[str]:
        """The cells of one player, with `blank` where there is no result."""
        texts = [", ".join(map(str, results)) or blank for results in self.rows[row]]
        if self.is_square:
            texts[row] = "x"
        return texts + [""] * (len(self.headings) - len(texts))

    def key(self) -> str:
        signs = Phrase("+ and - are forfeits")
        if any(result.sign == NOT_COUNTED for row in self.rows for results in row for result in results):
            signs = Phrase("+ and - are forfeits, and ? is a game that does not count")
        if self.is_square:
            return f"{signs}."
        return Phrase(
            "A round shows the opponent's number, the player's colour and the result; {signs}.", signs=signs
        )


def result_sign(outing: Outing) -> str:
    if outing.table and outing.table.needs_mending:
        return NOT_COUNTED
    if outing.points == 0.5:
        return "½"
    if outing.kind == "forfeit":
        return "+" if outing.points else "-"
    return "1" if outing.points else "0"


def crosstable(ranked: GroupRanking, system: str) -> Crosstable:
    numbers = {placing.player: number for number, placing in enumerate(ranked.placings, 1)}
    games = [
        [outing for outing in in_order(placing.outings + placing.uncounted) if outing.side]
        for placing in ranked.placings
    ]
    if system != "swiss" and len(numbers) <= LARGEST_SQUARE:
        by_opponent = [
            [(outing.opponent, Result("", result_sign(outing), outing)) for outing in own] for own in games
        ]
        return Crosstable(
            True, [*map(str, numbers.values())], [_in_columns(own, list(numbers)) for own in by_opponent]
        )

    def result(outing: Outing) -> Result:
        colour = (
            in_context("short for White", "w")
            if outing.side == "White"
            else in_context("short for Black", "b")
        )
        against = (
            f"{numbers[outing.opponent]}{colour}" if outing.opponent else in_context("in a crosstable", "bye")
        )
        return Result(against if outing.opponent or outing.kind == "bye" else "", result_sign(outing), outing)

    if not ranked.group.has_true_rounds:
        headings: list[str] = [
            Phrase("G{number}", number=number) for number in range(1, max(map(len, games), default=0) + 1)
        ]
        return Crosstable(False, headings, [[[result(outing)] for outing in own] for own in games])
    played = {outing.round for own in games for outing in own}
    rounds = [*sorted(filter(None, played)), *([None] if None in played else [])]
    headings = [
        (round.name or Phrase("R{number}", number=round.number)) if round else Phrase("Games")
        for round in rounds
    ]
    return Crosstable(
        False,
        headings,
        [_in_columns([(outing.round, result(outing)) for outing in own], rounds) for own in games],
    )


def _in_columns(
    results: Iterable[tuple[Hashable, Result]], columns: Iterable[Hashable]
) -> list[list[Result]]:
    by_column = defaultdict(list)
    for column, result in results:
        by_column[column].append(result)
    return [by_column[column] for column in columns]


def figure(value: float) -> str:
    return with_decimal_sign(f"{value:.2f}".rstrip("0").rstrip("."))


def tiebreak_columns(ranking: Ranking) -> list[str]:
    """The tie-breaks that need a column of their own. The wins have theirs already."""
    return [name for name in ranking.tiebreaks if name != "wins"]


def figures(ranking: Ranking, placing: Placing) -> list[str]:
    """Points, wins, draws, losses, and the tie-breaks' columns."""
    tiebreaks = placing.tiebreaks
    return [
        figure(value)
        for value in (
            placing.points,
            *placing.tally,
            *(tiebreaks[name] for name in tiebreak_columns(ranking)),
        )
    ]


class Reason(NamedTuple):
    """Why two neighbours with equal points stand as they do. It `is_plain` if their printed figures say so."""

    players: tuple[str, str]
    text: str
    is_plain: bool


def reasons(ranked: GroupRanking) -> Iterator[Reason]:
    for upper, lower in pairwise(ranked.placings):
        if upper.points == lower.points:
            differing = (name for name, value in upper.tiebreaks.items() if value != lower.tiebreaks[name])
            first, parting = next(differing, None), lower.parting
            text = _parted(upper.player, lower.player, parting)
            is_plain = first == (parting and parting.tiebreak) and not (parting and parting.is_repeated)
            if first == "direct" and not (parting and parting.tiebreak == first):
                text = Phrase(
                    "{reason} Direct encounter does not part them, as not all the tied have met.", reason=text
                )
            yield Reason((upper.player, lower.player), text, is_plain)


def _parted(upper: str, lower: str, parting: Parting | None) -> str:
    if not parting:
        return Phrase(
            "{upper} and {lower} share a rank, as no tie-break parts them.", upper=upper, lower=lower
        )
    values = {
        "upper": upper,
        "lower": lower,
        "more": figure(parting.values[upper]),
        "less": figure(parting.values[lower]),
    }
    if parting.is_repeated:
        return Phrase(
            "{upper} is above {lower} by direct encounter, applied again to {tied:and} alone: {more} to {less}.",
            tied=list(parting.values),
            **values,
        )
    title = TIEBREAKS[parting.tiebreak].title
    return Phrase("{upper} is above {lower} by {tiebreak}: {more} to {less}.", tiebreak=title, **values)


def best_of_categories(ranking: Ranking, ranked: GroupRanking) -> dict[str, list[tuple[int, Placing]]]:
    """For each category, its first three with their places in it. Letter case does not part categories."""
    members: dict[str, list[Placing]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for placing in ranked.placings if ranking.event.counted else ():
        entrant = ranking.event.plan.entrant(placing.player)
        for category in entrant.categories if entrant else ():
            members[spellings.setdefault(category.casefold(), category)].append(placing)
    best = {}
    for category, own in sorted(members.items()):
        ranks = [placing.rank for placing in own]
        places = [(bisect_left(ranks, placing.rank) + 1, placing) for placing in own]
        best[category] = [(place, placing) for place, placing in places if place <= PLACES_IN_A_CATEGORY]
    return best


def system_name(system: str) -> str:
    names = {"swiss": Phrase("Swiss"), "round-robin": Phrase("Round robin")}
    return names.get(system) or Phrase("Double round robin")


def tiebreak_order(ranking: Ranking) -> str:
    names = [f"{TIEBREAKS[name].title} ({TIEBREAKS[name].heading})" for name in ranking.tiebreaks]
    return (
        Phrase("Tie-breaks in order: {names:commas}.", names=names)
        if names
        else Phrase("Tie-breaks in order: none.")
    )


def state_of_play(ranking: Ranking) -> str:
    """How far the event is."""
    event = ranking.event
    # In a round robin, the forfeits of a player who has withdrawn may lie far ahead.
    played = [game for game in event.counted if game.state == "played"] or event.counted
    last = max(
        (game.round for game in (event.counted if event.plan.is_swiss else played) if game.round),
        default=None,
    )
    if ranking.is_final:
        return Phrase("Final standings")
    if not event.counted:
        return Phrase("Before the first result")
    if not last or not event.has_true_rounds:
        return Phrase("Standings")
    if any(game.round == last for game in event.pending):
        return Phrase("Standings during {round}", round=last)
    return Phrase("Standings after {round}", round=last)


def missing(ranking: Ranking) -> Iterator[str]:
    """What the standings lack, in words for anyone. The games of a round that has not begun are not missed."""
    event = ranking.event
    begun = {game.round for game in event.games if game.kind == "played" or event.plan.is_swiss}
    for round, count in Counter(game.round for game in event.pending if game.round in begun).items():
        yield plural(
            "{round} still lacks one result.",
            "{round} still lacks {count} results.",
            round=round,
            count=count,
        )
    for gap in ranking.gaps:
        yield Phrase("{round} has no result for {names:some}.", round=Round(gap.round), names=gap.names)
    if count := len(event.faulty):
        yield plural("{count} record does not count.", "{count} records do not count.", count=count)
    if gone := [own.name for own in event.plan.players if own.name in event.annulled_players]:
        yield Phrase("The games of {names:and} are annulled after an early withdrawal.", names=gone)


def _group_lines(ranking: Ranking, ranked: GroupRanking) -> list[str]:
    headings = [TIEBREAKS[name].heading for name in tiebreak_columns(ranking)]
    ranks = [["Rank", "Player", "Points", "Won", "Drawn", "Lost", *headings]]
    ranks += [[str(placing.rank), placing.player, *figures(ranking, placing)] for placing in ranked.placings]
    grid = crosstable(ranked, ranking.system)
    results = [["No.", "Player", *grid.headings]]
    results += [[str(row + 1), own.player, *grid.texts(row, ".")] for row, own in enumerate(ranked.placings)]
    names = ", ".join(f"{name} ({TIEBREAKS[name].heading})" for name in ranking.tiebreaks)
    key = f"{ranking.system.capitalize()}. Tie-breaks in order: {names or 'none'}."
    lines = [*aligned(ranks, to_the_left=(1,)), key]
    lines += [reason.text for reason in reasons(ranked) if not reason.is_plain]
    for category, best in best_of_categories(ranking, ranked).items():
        lines.append(f"{category}: {', '.join(f'{place}. {placing.player}' for place, placing in best)}")
    return [*lines, "", *aligned(results, to_the_left=(1,)), grid.key()] if ranked.games else lines


def ranking_text(ranking: Ranking) -> str:
    names = ranking.event.titles
    title = ", ".join(
        filter(None, [names[0] if len(names) == 1 else "", ranking.after and f"after {ranking.after}"])
    )
    blocks = [[title]] if title else []
    for ranked in ranking.groups:
        blocks.append([*filter(None, [ranked.group.name]), *_group_lines(ranking, ranked)])
    if pending := ranking.event.pending:
        games = (
            f"{game.round}{f', table {game.number}' if game.number else ''}: {pairing(game.shown)}"
            for game in pending
        )
        blocks.append(["Still to be played", *games])
    return "\n\n".join("\n".join(map(inert, block)) for block in blocks)
