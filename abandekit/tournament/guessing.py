"""All that is guessed about an event because nothing states it.

`complete` turns what event.yaml states, which may be nothing, into a whole plan. Later code takes that plan as it is.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import PurePath
from typing import NamedTuple, get_args

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from abandekit.formats.plan import MOST_ROUNDS, Entrant, Plan
from abandekit.records.identity import TELLING_PLIES, named_players
from abandekit.records.record import Record
from abandekit.records.rounds import Round, name_key
from abandekit.support.names import look_alikes, nearest, words
from abandekit.support.wording import Message, Phrase, abridged, listed, marked
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.round_robin import rounds_for
from abandekit.tournament.table import ByeKind, Table, by_round, seated_by_round

_ALIKE_PERCENT = 75
# A record is compared with no more than the first few games of its players and round, which keeps the time linear.
_MOST_COMPARED = 8
_MOST_STRANGERS = 20
_GROUP_TAGS = {
    "Group": marked("Group {name}"),
    "Division": marked("Division {name}"),
    "Section": marked("Section {name}"),
}
# With more rounds than this, and most players missing from most of them, the rounds only number the games.
_MOST_SWISS_ROUNDS = 20
_LEAST_ATTENDANCE = 0.25


class Group(NamedTuple):
    """Players who are ranked together, in their order before the first game. An event's only group has no name."""

    name: str
    players: list[str]
    # Whether the players all sit down once a round. In a ladder they do not, nor if every game is in round 1.
    has_true_rounds: bool = True
    # Whether it holds the named rounds, such as a final, that bring the other groups together.
    are_finals: bool = False


class Guess(NamedTuple):
    """A plan with its system, and with every player in the order of the pairing numbers; and what goes with it."""

    plan: Plan
    groups: list[Group]
    # The event's name, or the several names that its games give it, the commonest first.
    titles: list[str]
    # The number of places in the Berger table that a round robin follows, or 0 if it follows none.
    berger_seats: int
    # Whether rounds are paired before they are played, so that a bye must wait for its round's first result.
    is_paired_ahead: bool
    warnings: list[str]


# Which records are games, and which are one game


def notes_among(records: list[Record]) -> set[str]:
    """The plain text files that are notes: they name no player and no result, and hold more words than moves."""

    def is_note(record: Record) -> bool:
        kinds = Counter(ply.move.kind == "unreadable" for ply in record.plies)
        return not named_players(record) and "Result" not in record.tags and kinds[False] <= kinds[True]

    texts = [record for record in records if PurePath(record.origin.file).suffix.lower() == ".txt"]
    return {own.origin.file for own in texts} - {own.origin.file for own in texts if not is_note(own)}


def _is_one_game(first: EventRecord, other: EventRecord) -> bool:
    """Whether two records with the same players and round are one game. They may differ by slips, or stop early."""
    ours, theirs = first.identity.moves, other.identity.moves
    shared = min(len(ours), len(theirs))
    slips = Levenshtein.distance(ours[:shared], theirs[:shared], score_cutoff=shared // 2)
    if 2 * slips > shared:
        return False
    events = ["".join(words(own.record.tags.get("Event", ""))) for own in (first, other)]
    return shared >= TELLING_PLIES or not all(events) or fuzz.partial_ratio(*events) >= _ALIKE_PERCENT


def _occasion(record: EventRecord) -> tuple[object, ...]:
    """What the records of one game have in common: players and round or, without a round, all but their notes."""
    if record.identity.round and record.kind == "bye":
        return record.identity.round, max(record.identity.players)
    if record.identity.round:
        return record.identity.pairing
    return record.identity, record.record.tags.get("Date"), record.report.result


def records_by_game(records: list[EventRecord]) -> list[list[EventRecord]]:
    """The records of each game that no pairing accounts for. The first of each has the likeliest spellings."""
    spellings = Counter(name for record in records for name in record.players.values())

    def best_first(record: EventRecord) -> tuple[bool, bool, int, int]:
        rare_spellings = sum(spellings[name] == 1 for name in record.players.values())
        return (
            not record.gives_a_result,
            not record.identity.round,
            rare_spellings,
            -len(record.identity.moves),
        )

    by_occasion: dict[tuple[object, ...], list[list[EventRecord]]] = defaultdict(list)
    with_round: dict[tuple[object, ...], list[EventRecord]] = {}
    for record in sorted(records, key=best_first):
        games, sheet = by_occasion[_occasion(record)], record.identity._replace(round="")
        game = next((game for game in games[:_MOST_COMPARED] if _is_one_game(game[0], record)), None)
        if not record.identity.round and len(record.identity.moves) >= TELLING_PLIES:
            game = with_round.get(sheet, game)
        if game is None:
            games.append(game := [])
        game.append(record)
        if record.identity.round:
            with_round.setdefault(sheet, game)
    return [game for games in by_occasion.values() for game in games]


def bye_kinds(tables: list[Table], plan: Plan) -> Iterator[tuple[Table, ByeKind]]:
    """The kind of each bye in one round. A tag `Bye` states it; otherwise the points and the file tell."""
    by_points: dict[float, ByeKind] = {
        1: "granted",
        0.5: "requested",
        0: "absent" if plan.is_swiss else "rest",
    }
    byes = [table for table in tables if table.state == "bye"]
    tags = {bye: {own.record.tags.get("Bye", "").strip().lower() for own in bye.sources} for bye in byes}
    stated = {bye: kind for bye in byes for kind in get_args(ByeKind) if kind in tags[bye]}
    lists = {table.pairing.record.origin.file for table in tables if table.pairing}

    def may_be_allotted(bye: Table) -> bool:
        entrant = plan.entrant(*bye.pair)
        is_listed = not lists or any(own.record.origin.file in lists for own in bye.sources)
        is_excused = entrant and bye.round_number in (*entrant.absent, *entrant.half_point)
        return bye not in stated and bye.points(*bye.players) == plan.bye and is_listed and not is_excused

    if plan.is_swiss and len(byes) < len(tables) and "allotted" not in stated.values():
        stated |= dict.fromkeys([*filter(may_be_allotted, byes)][-1:], "allotted")
    return ((bye, stated.get(bye) or by_points[bye.points(*bye.players)]) for bye in byes)


# The plan


def complete(stated: Plan, all_tables: list[Table]) -> Guess:
    tables = [table for table in all_tables if table.state != "unpaired"]
    games = [table for table in tables if not table.is_coming]
    is_paired_ahead = bool(stated.players) or len(games) < len(tables)
    names = list(
        dict.fromkeys(
            name
            for table in by_round([own for own in games if own.kind != "bye"]) + tables
            for name in table.players.values()
        )
    )
    groups = _groups(games, stated)
    if len(groups) == 1 and is_paired_ahead:
        groups = [Group("", names)]
    system = stated.system or _system(groups, games, stated)
    tags = Counter(table.main.record.tags.get("Event", "").strip() for table in tables)
    titles = [title for title, _ in tags.most_common() if title]
    plan, seats, alike = replace(stated, system=system), 0, list(_possible_spellings(groups, games))
    if stated.players:
        strangers = [name for name in names if not stated.entrant(name)]
        players = _in_pairing_order(plan, tables) + [Entrant(name, is_listed=False) for name in strangers]
        warnings = [
            *_about_strangers(stated, all_tables),
            *_about_spellings(own for own in alike if all(map(stated.entrant, own))),
        ]
        if not plan.is_swiss and len(groups) == 1 and rounds_for(len(stated.players), system) <= MOST_ROUNDS:
            seats = _berger_seats(players[: len(stated.players)], tables)
    else:
        players = _as_they_attend(names, groups, tables, plan.is_swiss, alike)
        warnings = [*_about_titles(titles), *_about_spellings(alike)]
    plan = replace(plan, players=tuple(own._replace(number=number) for number, own in enumerate(players, 1)))
    if len(groups) == 1 and is_paired_ahead:
        groups = [Group("", [own.name for own in plan.players])]
    warnings += _about_group_tags(games)
    if not stated.system and not plan.is_swiss and len(games) == len(tables):
        warnings += _about_missing_games(groups, games)
    return Guess(plan, groups, [stated.title] if stated.title else titles, seats, is_paired_ahead, warnings)


def _in_pairing_order(plan: Plan, tables: list[Table]) -> list[Entrant]:
    """The listed players by their stored numbers, which hold once a round is paired. The others go by rating."""
    is_paired = any(len(table.players) == 2 for table in tables)
    numbered = sorted((own for own in plan.players if own.number and is_paired), key=lambda own: own.number)
    others = sorted(
        (own for own in plan.players if not (own.number and is_paired)), key=lambda own: -own.rating
    )
    if not plan.is_swiss:
        # A player who was added to a numbered list has entered late, and leaves the other numbers alone.
        others = [own._replace(first=max(own.first, 2)) if numbered else own for own in others]
        return numbered + sorted(others, key=lambda own: own.first)
    ratings = sorted(-own.rating for own in numbered)
    places = [(index, 1, own) for index, own in enumerate(numbered)]
    places += [(bisect_right(ratings, -own.rating), 0, own) for own in others]
    return [own for *_, own in sorted(places, key=lambda place: place[:2])]


def _berger_seats(players: list[Entrant], tables: list[Table]) -> int:
    """The size of the field when round 1 was paired, with a free seat if it was odd."""
    seated = {name for table in tables if table.round_number == 1 for name in table.pair}
    in_the_field = [not seated or own.name in seated or own.first == 1 for own in players]
    size = max((number for number, is_in in enumerate(in_the_field, 1) if is_in), default=0)
    return max(2, size + size % 2)


def _as_they_attend(
    names: list[str], groups: list[Group], tables: list[Table], is_swiss: bool, alike: list[tuple[str, str]]
) -> list[Entrant]:
    """The players of a pile of games. They were absent where they lack a game, unless a sheet seems to be lost."""
    seated = seated_by_round(tables)
    last = max((table.round_number for table in tables if table.kind != "bye"), default=0)
    firsts = {
        name: number for number in sorted(filter(None, seated), reverse=True) for name in seated[number]
    }
    latest = {name: number for number in sorted(filter(None, seated)) for name in seated[number]}
    spellings: dict[str, set[str]] = defaultdict(set)
    for first, second in alike:
        spellings[first].add(second)
        spellings[second].add(first)
    absences: dict[str, list[int]] = defaultdict(list)
    for group in (group for group in groups if group.has_true_rounds and not group.are_finals):
        for number in sorted(number for number in seated if 0 < number <= last):
            lacking = [name for name in group.players if name not in seated[number] and name not in seated[0]]
            # A player who never plays again has withdrawn, unless there is no later round to tell.
            due = [name for name in lacking if latest.get(name, 0) >= min(number + 1, last - 1)]
            due = [name for name in due if not spellings[name] & seated[number]]
            # One player alone may have had a bye. Two or more are a lost sheet.
            lost = set(due) if is_swiss and len(due) > 1 else set()
            for name in lacking:
                if name in lost:
                    firsts[name] = min(firsts[name], number)
                else:
                    absences[name].append(number)
    return [Entrant(name, first=firsts.get(name, 1), absent=tuple(absences[name])) for name in names]


def _opponents(games: list[Table]) -> dict[str, set[str]]:
    """Who was paired with whom, also in games that do not count."""
    opponents: dict[str, set[str]] = defaultdict(set)
    for game in games:
        for name in game.players.values():
            opponents[name].update(game.pair - {name})
    return dict(opponents)


def games_of(group: Group, groups: list[Group], games: list[Table]) -> list[Table]:
    """A group's games. A game without names has no group of its own, and is listed in the first."""
    if len(groups) == 1:
        return games
    members = set(group.players)
    return [
        game
        for game in games
        if game.is_in_named_round == group.are_finals
        and (
            next(iter(game.players.values())) in members
            if game.players
            else group is groups[0] or group.are_finals
        )
    ]


def _system(groups: list[Group], games: list[Table], stated: Plan) -> str:
    """A round robin if all have met, or so nearly all that the other games are likelier lost than never paired."""
    # A final among the groups' winners has no say in this.
    for group in [group for group in groups if not group.are_finals]:
        own = games_of(group, groups, games)
        players = len({*group.players, *(entrant.name for entrant in stated.players if len(groups) == 1)})
        unmet = (players * (players - 1) - sum(map(len, _opponents(own).values()))) // 2
        last = max((game.round_number for game in own if game.counts), default=0)
        has_last_round = last == rounds_for(players, "round-robin")
        if unmet and (unmet > players // 2 or (unmet == players // 2 and not has_last_round)):
            return "swiss"
    return "round-robin"


# Groups


def _groups(games: list[Table], stated: Plan) -> list[Group]:
    """The groups of an event. Named rounds that bring them together, such as a final, make one more."""
    finals = [game for game in games if game.is_in_named_round]
    others = [game for game in games if not game.is_in_named_round]
    # Those on one list are one field, even if they have not all met yet.
    group_of = _groups_by_tag(others) or ({} if stated.players else _groups_by_pairings(others))
    if len(set(group_of.values())) < 2:
        return [_group("", games)]
    by_name: dict[str, list[Table]] = {name: [] for name in group_of.values()}
    for game in (game for game in others if game.players):
        by_name[group_of[next(iter(game.players.values()))]].append(game)
    groups = [_group(name, own) for name, own in by_name.items()]
    return groups + ([_group(Phrase("Finals"), finals)._replace(are_finals=True)] if finals else [])


def _group(name: str, games: list[Table]) -> Group:
    opponents = _opponents(games)
    rounds = {game.round for game in games if game.round and not game.is_in_named_round and game.counts}
    if len(rounds) == 1 and all(game.round in rounds for game in games):
        has_true_rounds = 2 * sum(len(own) > 1 for own in opponents.values()) <= len(opponents)
    else:
        attendance = 2 * len(games) / max(1, len(opponents) * len(rounds))
        has_true_rounds = len(rounds) <= _MOST_SWISS_ROUNDS or attendance >= _LEAST_ATTENDANCE
    return Group(name, sorted(opponents), has_true_rounds)


def _tagged_groups(games: list[Table]) -> Iterator[dict[str, set[str]]]:
    """For each tag that may name a group, the groups that it gives each player. Letter case does not count."""
    for tag, code in _GROUP_TAGS.items():
        groups: dict[str, set[str]] = defaultdict(set)
        spellings: dict[str, str] = {}
        for game in games:
            tags = (pair for source in game.sources for pair in source.record.tags.items())
            value = next((value.strip() for name, value in tags if name.title() == tag), "")
            if value and name_key(value) not in spellings:
                spellings[name_key(value)] = Phrase(code, name=value.upper()) if len(value) < 3 else value
            for player in game.players.values():
                groups[player].update([spellings[name_key(value)]] if value else [])
        yield groups


def _groups_by_tag(games: list[Table]) -> dict[str, str]:
    """Each player's group, if a tag gives every player exactly one."""
    for groups in _tagged_groups(games):
        if groups and all(len(own) == 1 for own in groups.values()):
            return dict(
                sorted(((player, own.pop()) for player, own in groups.items()), key=lambda entry: entry[1])
            )
    return {}


def _groups_by_pairings(games: list[Table]) -> dict[str, str]:
    """Each player's group, if the players fall into sets that never met.

    After one or two rounds a Swiss falls apart too, so each set must have played more than that.
    """
    opponents = _opponents(games)
    group_of: dict[str, str] = {}
    count = 0
    for first in opponents:
        if first in group_of or not opponents[first]:
            continue
        count += 1
        members = [first]
        group_of[first] = Phrase("Group {name}", name=count)
        for player in members:
            newcomers = opponents[player].difference(group_of)
            members += newcomers
            group_of |= dict.fromkeys(newcomers, group_of[first])
        have_all_met = all(len(opponents[player]) == len(members) - 1 > 1 for player in members)
        if max(len(opponents[player]) for player in members) < 3 and not have_all_met:
            return {}
    return group_of | {
        player: Phrase("Group {name}", name=1) for player in opponents if player not in group_of
    }


# Warnings about the guesses


def _about_strangers(stated: Plan, tables: list[Table]) -> Iterator[str]:
    names = dict.fromkeys(name for table in tables for name in table.players.values())
    strangers = [name for name in names if not stated.entrant(name)]
    for name in strangers[:_MOST_STRANGERS]:
        code = "'{spelling}' is not on the list of players; the nearest is '{listed}'"
        yield Message(code, spelling=name, listed=nearest(name, (entrant.name for entrant in stated.players)))
    if others := strangers[_MOST_STRANGERS:]:
        yield Message("nor are {names:some} on the list", names=others)


def _about_titles(titles: list[str]) -> Iterator[str]:
    if len(titles) > 1:
        yield Message("the games are of {count} events: {names:and}", count=len(titles), names=titles)


def _about_spellings(alike: Iterable[tuple[str, str]]) -> Iterator[str]:
    for first, second in alike:
        code = "'{spelling}' and '{other_spelling}' may be one player spelled two ways"
        yield Message(code, spelling=first, other_spelling=second)


def _possible_spellings(groups: list[Group], games: list[Table]) -> Iterator[tuple[str, str]]:
    """The pairs of names that may be one player's."""
    opponents = _opponents(games)
    alike = look_alikes(opponents)
    met: dict[str, dict[Round, set[str]]] = defaultdict(lambda: defaultdict(set))
    for group in (group for group in groups if alike and group.has_true_rounds):
        for game in games_of(group, groups, games):
            for name in game.pair:
                if game.round:
                    met[name][game.round] |= game.pair - {name}
    for first, second in alike:
        # Those who met each other, or different opponents in one round, are two players.
        rounds = met[first].keys() & met[second].keys()
        if second not in opponents[first] and all(met[first][round] & met[second][round] for round in rounds):
            yield first, second


def _about_group_tags(games: list[Table]) -> Iterator[str]:
    for groups in _tagged_groups([game for game in games if not game.is_in_named_round]):
        if torn := [f"{name} ({listed(sorted(own))})" for name, own in groups.items() if len(own) > 1]:
            yield Message("the tags do not part the groups, as they give several to {torn:some}", torn=torn)


def _about_missing_games(groups: list[Group], games: list[Table]) -> Iterator[str]:
    for group in (group for group in groups if not group.are_finals):
        opponents = _opponents(games_of(group, groups, games))
        pairs = combinations(sorted(group.players), 2)
        if unmet := [
            f"{first} against {other}" for first, other in pairs if other not in opponents.get(first, ())
        ]:
            yield (
                f"this looks like a round robin that lacks a record of {abridged(unmet)};"
                " if it is a Swiss, set the system to swiss"
            )
