"""The parts from which a ranking is shown: the crosstable, each player's figures, and the sentences around them.

The site, the final report and the workbench arrange these parts in their own layouts. `format_ranking` arranges
them as plain text.

A crosstable has a row for each player, in the order of the ranking. In a round robin it is *square*, with a column
for each opponent. Otherwise it has a column for each round, and `12w 1` means a win as White against player no. 12.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from abandekit.records.record import players_title
from abandekit.records.rounds import Round
from abandekit.support.terminal import aligned, terminal_safe
from abandekit.support.wording import Phrase, in_context, plural, with_decimal_sign
from abandekit.tournament.ranking import GroupRanking, Ranking, RankingRow, TiebreakDecision
from abandekit.tournament.tiebreaks import TIEBREAKS, ScorecardEntry, sort_entries

# With more players than this, a square crosstable is too large to read, so a round robin is shown by rounds.
LARGEST_SQUARE = 40
# The site and the printed report leave out a crosstable that has more columns than this, as a ladder's may have.
MOST_COLUMNS = 40
NOT_COUNTED = "?"
PLACES_IN_A_CATEGORY = 3


class CrosstableResult(NamedTuple):
    """One result in a crosstable.

    `against` is the opponent's number and the player's colour, such as `12w`. It is empty in a square crosstable.
    """

    against: str
    entry: ScorecardEntry

    @property
    def sign(self) -> str:
        """`1`, `½` or `0`. A forfeit is `+` or `-`, and a game that does not count is `?`."""
        if self.entry.table and self.entry.table.needs_correction:
            return NOT_COUNTED
        if self.entry.points == 0.5:
            return "½"
        if self.entry.kind == "forfeit":
            return "+" if self.entry.points else "-"
        return "1" if self.entry.points else "0"

    def __str__(self) -> str:
        return f"{self.against} {self.sign}".strip()


class Crosstable(NamedTuple):
    is_square: bool
    headings: list[str]
    # `rows[player][column]` is the list of results in one cell. A ladder's row ends with the player's last game.
    rows: list[list[list[CrosstableResult]]]

    @property
    def has_matches(self) -> bool:
        """Whether any cell contains several results."""
        return any(len(results) > 1 for row in self.rows for results in row)

    def texts(self, row: int, blank: str) -> list[str]:
        """Return the text of each cell in one row. `blank` is the text for a cell that has no result."""
        texts = [", ".join(map(str, results)) or blank for results in self.rows[row]]
        if self.is_square:
            texts[row] = "x"
        return texts + [""] * (len(self.headings) - len(texts))

    def legend(self) -> str:
        """Return the sentence that explains the crosstable's signs."""
        signs = Phrase("+ and - are forfeits")
        if any(result.sign == NOT_COUNTED for row in self.rows for results in row for result in results):
            signs = Phrase("+ and - are forfeits, and ? is a game that does not count")
        if self.is_square:
            return f"{signs}."
        return Phrase(
            "A round shows the opponent's number, the player's colour and the result; {signs}.", signs=signs
        )


def make_crosstable(ranked: GroupRanking, system: str) -> Crosstable:
    """Return the crosstable of one group. If the group has no real rounds, column N shows each player's Nth game."""
    numbers = {row.player: number for number, row in enumerate(ranked.rows, 1)}
    is_square = system != "swiss" and len(numbers) <= LARGEST_SQUARE
    colours = {"White": in_context("short for White", "w"), "Black": in_context("short for Black", "b")}

    def against(entry: ScorecardEntry) -> str:
        if is_square:
            return ""
        if entry.opponent and entry.side:
            return f"{numbers[entry.opponent]}{colours[entry.side]}"
        return in_context("in a crosstable", "bye") if entry.kind == "bye" else ""

    cards = [sort_entries(row.scorecard + row.uncounted) for row in ranked.rows]
    results = [[CrosstableResult(against(entry), entry) for entry in card if entry.side] for card in cards]
    headings: list[str]
    if is_square:
        headings = [str(number) for number in numbers.values()]
        rows = [_sort_into_columns(row, "opponent", numbers) for row in results]
    elif ranked.group.has_real_rounds:
        played = {result.entry.round for row in results for result in row}
        rounds = sorted(played, key=lambda round: (round is None, round))
        headings = [_round_heading(round) for round in rounds]
        rows = [_sort_into_columns(row, "round", rounds) for row in results]
    else:
        most_games = max(map(len, results), default=0)
        headings = [Phrase("G{number}", number=number) for number in range(1, most_games + 1)]
        rows = [[[result] for result in row] for row in results]
    return Crosstable(is_square, headings, rows)


def _round_heading(round: Round | None) -> str:
    return (round.name or Phrase("R{number}", number=round.number)) if round else Phrase("Games")


def _sort_into_columns(
    results: list[CrosstableResult], attribute: str, columns: Iterable[Hashable]
) -> list[list[CrosstableResult]]:
    """Return the results for each column. `attribute` is the field of a scorecard entry that gives its column."""
    by_column = defaultdict(list)
    for result in results:
        by_column[getattr(result.entry, attribute)].append(result)
    return [by_column[column] for column in columns]


def figure(value: float) -> str:
    """Format a number with at most two decimals and the current language's decimal sign: `3`, `2.5` or `2,5`."""
    return with_decimal_sign(f"{value:.2f}".rstrip("0").rstrip("."))


def tiebreak_columns(ranking: Ranking) -> list[str]:
    """Return the tie-breaks that need a column in the standings. `wins` needs none, because Won is always shown."""
    return [name for name in ranking.tiebreaks if name != "wins"]


def row_values(ranking: Ranking, row: RankingRow) -> list[float]:
    """Return a player's points, wins, draws and losses, followed by the values of the `tiebreak_columns`."""
    tiebreaks = row.tiebreaks
    return [row.points, *row.tally, *(tiebreaks[name] for name in tiebreak_columns(ranking))]


def row_texts(ranking: Ranking, row: RankingRow) -> list[str]:
    """Return a player's line in the standings: the rank, the name and the formatted `row_values`."""
    return [str(row.rank), row.player, *map(figure, row_values(ranking, row))]


class TieExplanation(NamedTuple):
    """A sentence that explains the order of two players who have equal points and are next to each other.

    `is_obvious` is true if a reader can see the reason in the standings, because the first tie-break column in which
    the players differ is the one that decided, or because they differ in no column and share a rank.
    """

    players: tuple[str, str]
    text: str
    is_obvious: bool


def explain_ties(ranked: GroupRanking) -> Iterator[TieExplanation]:
    """Yield an explanation for each two consecutive rows that have equal points."""
    for upper, lower in pairwise(ranked.rows):
        if upper.points != lower.points:
            continue
        differing = (name for name, value in upper.tiebreaks.items() if value != lower.tiebreaks[name])
        first_differing, decision = next(differing, None), lower.decision
        deciding, is_repeated = (decision.tiebreak, decision.is_repeated) if decision else (None, False)
        text = _describe_decision(upper.player, lower.player, decision)
        if first_differing == "direct" and deciding != "direct":
            text = Phrase(
                "{reason} Direct encounter does not separate them, because not all the tied players have met.",
                reason=text,
            )
        yield TieExplanation(
            (upper.player, lower.player), text, first_differing == deciding and not is_repeated
        )


def tie_footnotes(ranked: GroupRanking) -> list[str]:
    """Return the explanations to print below the standings, for the ties whose order is not obvious."""
    return [explanation.text for explanation in explain_ties(ranked) if not explanation.is_obvious]


def _describe_decision(upper: str, lower: str, decision: TiebreakDecision | None) -> str:
    values = {"upper": upper, "lower": lower}
    if not decision:
        return Phrase("{upper} and {lower} share a rank, because no tie-break separates them.", **values)
    values |= {"more": figure(decision.values[upper]), "less": figure(decision.values[lower])}
    if decision.is_repeated:
        return Phrase(
            "{upper} is above {lower} by direct encounter, applied again to {tied:and} alone: {more} to {less}.",
            tied=list(decision.values),
            **values,
        )
    title = TIEBREAKS[decision.tiebreak].title
    return Phrase("{upper} is above {lower} by {tiebreak}: {more} to {less}.", tiebreak=title, **values)


def best_of_categories(ranking: Ranking, ranked: GroupRanking) -> dict[str, list[tuple[int, RankingRow]]]:
    """Return the players in the first three places of each category, such as Junior, with their places in it.

    Category names that differ only in letter case are one category. Before the first result, the dict is empty.
    """
    members: dict[str, list[RankingRow]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for row in ranked.rows if ranking.event.counted else ():
        entrant = ranking.event.plan.entrant(row.player)
        for category in entrant.categories if entrant else ():
            members[spellings.setdefault(category.casefold(), category)].append(row)
    best = {}
    for category, rows in sorted(members.items()):
        ranks = [row.rank for row in rows]
        places = [(bisect_left(ranks, row.rank) + 1, row) for row in rows]
        best[category] = [(place, row) for place, row in places if place <= PLACES_IN_A_CATEGORY]
    return best


def system_name(system: str) -> str:
    """Return the name of a tournament system in the current language."""
    names = {"swiss": Phrase("Swiss"), "round-robin": Phrase("Round robin")}
    return names.get(system) or Phrase("Double round robin")


def describe_tiebreaks(ranking: Ranking) -> str:
    """Return the sentence that lists the ranking's tie-breaks with their column headings."""
    if names := [f"{TIEBREAKS[name].title} ({TIEBREAKS[name].heading})" for name in ranking.tiebreaks]:
        return Phrase("Tie-breaks in order: {names:commas}.", names=names)
    return Phrase("Tie-breaks in order: none.")


def standings_heading(ranking: Ranking) -> str:
    """Return a heading that says how far the event has got, such as `Standings after Round 3`."""
    event = ranking.event
    if ranking.is_final:
        return Phrase("Final standings")
    if not (tables := event.counted):
        return Phrase("Before the first result")
    if not event.plan.is_swiss:
        # A player who withdraws from a round robin forfeits games in rounds that may still be far ahead.
        tables = [table for table in tables if table.state == "played"] or tables
    last = max((table.round for table in tables if table.round), default=None)
    if not last or not event.has_real_rounds:
        return Phrase("Standings")
    if any(game.round == last for game in event.pending):
        return Phrase("Standings during {round}", round=last)
    return Phrase("Standings after {round}", round=last)


def describe_missing_results(ranking: Ranking) -> Iterator[str]:
    """Yield sentences that tell a reader which results the standings lack. Rounds that have not begun are ignored."""
    event = ranking.event
    begun = {table.round for table in event.past_tables if table.kind == "played" or event.plan.is_swiss}
    for round, count in Counter(game.round for game in event.pending if game.round in begun).items():
        yield plural(
            "{round} still lacks one result.",
            "{round} still lacks {count} results.",
            round=round,
            count=count,
        )
    for number, names in ranking.missing_records:
        yield Phrase("{round} has no result for {names:some}.", round=Round(number), names=names)
    if count := len(event.tables_with_problems):
        yield plural("{count} record does not count.", "{count} records do not count.", count=count)
    if names := [entrant.name for entrant in event.plan.players if entrant.name in event.annulled_players]:
        yield Phrase("The games of {names:and} are annulled after an early withdrawal.", names=names)


def _format_group(ranking: Ranking, ranked: GroupRanking) -> list[str]:
    """Return the lines of text for one group: its name, its standings, and its crosstable if it has any results."""
    headings = [TIEBREAKS[name].heading for name in tiebreak_columns(ranking)]
    standings = [["Rank", "Player", "Points", "Won", "Drawn", "Lost", *headings]]
    standings += [row_texts(ranking, row) for row in ranked.rows]
    names = ", ".join(f"{name} ({TIEBREAKS[name].heading})" for name in ranking.tiebreaks)
    legend = f"{ranking.system.capitalize()}. Tie-breaks in order: {names or 'none'}."
    lines = [ranked.group.name] if ranked.group.name else []
    lines += [*aligned(standings, to_the_left=(1,)), legend, *tie_footnotes(ranked)]
    for category, best in best_of_categories(ranking, ranked).items():
        lines.append(f"{category}: {', '.join(f'{place}. {row.player}' for place, row in best)}")
    if ranked.tables:
        crosstable = make_crosstable(ranked, ranking.system)
        cells = [["No.", "Player", *crosstable.headings]]
        cells += [
            [str(index + 1), row.player, *crosstable.texts(index, ".")]
            for index, row in enumerate(ranked.rows)
        ]
        lines += ["", *aligned(cells, to_the_left=(1,)), crosstable.legend()]
    return lines


def format_ranking(ranking: Ranking) -> str:
    """Return the text that `abandekit standings` prints: a title, each group, and the games still to be played."""
    event = ranking.event
    title_parts = [event.title] if len(event.titles) == 1 else []
    title_parts += [f"after {ranking.after}"] if ranking.after else []
    blocks = [[", ".join(title_parts)]] if title_parts else []
    blocks += [_format_group(ranking, ranked) for ranked in ranking.groups]
    if event.pending:
        blocks.append(["Still to be played"])
    for game in event.pending:
        table = f", table {game.number}" if game.number else ""
        blocks[-1].append(f"{game.round}{table}: {players_title(game.shown)}")
    return "\n\n".join("\n".join(map(terminal_safe, block)) for block in blocks)
