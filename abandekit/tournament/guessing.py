"""Guesses the facts about an event that neither event.yaml nor the records state.

An event needs no event.yaml: any collection of games can be ranked. `complete_plan` then guesses the system, the
players, their absences and the groups from the games. The result has the same form as a stated plan, so other
modules need not know what was guessed. This module also guesses which records describe the same game, and the kind
of each bye.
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
from abandekit.records.identity import MIN_IDENTIFYING_PLIES, named_players
from abandekit.records.record import Record
from abandekit.records.rounds import Round, name_key
from abandekit.support.names import nearest, similar_name_pairs, words
from abandekit.support.wording import Phrase, abridged, listed, marked
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.round_robin import rounds_for
from abandekit.tournament.table import ByeKind, Table, players_by_round, sort_tables

# Two Event tags are taken for the same event if they are at least this similar.
_SIMILAR_TITLE_PERCENT = 75
# A record is compared with at most this many games of the same players and round, which keeps the time linear.
_MOST_COMPARED = 8
# At most this many names that are not on the list of players get a warning each. The rest share one warning.
_MOST_UNLISTED_WARNINGS = 20
# The tags that may name a game's group. A short value such as `A` is shown in the tag's phrase: `Group A`.
_GROUP_TAGS = {
    "Group": marked("Group {name}"),
    "Division": marked("Division {name}"),
    "Section": marked("Section {name}"),
}
# An event is taken for a ladder if it has more rounds than this, and a smaller share of its players plays in each.
_MOST_SWISS_ROUNDS = 20
_LEAST_ATTENDANCE = 0.25


class Group(NamedTuple):
    """Players who are ranked together, in their starting order. If an event has only one group, its name is empty."""

    name: str
    players: list[str]
    # True if the players have one game in each round. False if the Round tags are only labels: a ladder gives each
    # game a new number, and some collections put every game into round 1.
    has_real_rounds: bool = True
    # True for the extra group of the named rounds, such as `Final`, in which players from the other groups meet.
    is_finals: bool = False


class NameChange(NamedTuple):
    """A suggestion to rename a player."""

    old: str
    new: str


class Guess(NamedTuple):
    """The complete plan of an event, with the other facts that were guessed along with it."""

    plan: Plan
    groups: list[Group]
    # The stated title, or else the Event tags of the games, with the most common first.
    titles: list[str]
    # The number of seats in the Berger table that a round robin follows, or 0 if the event follows none.
    berger_seats: int
    # True if the event has a list of players or unplayed pairings. False if it is only a collection of finished games.
    is_paired_ahead: bool
    # What the director should check about the guesses.
    warnings: list[str]
    # For each of the `warnings` about a name that may be misspelled, the renamings that would correct the name.
    name_changes: dict[str, list[NameChange]]


# Guesses about records


def find_notes_files(records: list[Record]) -> set[str]:
    """Return the `.txt` files that contain somebody's notes instead of games.

    In such a file, no record has a player or a Result tag, and at least half of each record's words are not moves.
    """

    def is_game(record: Record) -> bool:
        unreadable = sum(ply.move.kind == "unreadable" for ply in record.plies)
        return bool(named_players(record)) or "Result" in record.tags or 2 * unreadable < len(record.plies)

    texts = [record for record in records if PurePath(record.origin.file).suffix.lower() == ".txt"]
    return {record.origin.file for record in texts} - {
        record.origin.file for record in filter(is_game, texts)
    }


def _agree_in_moves_and_event(first: EventRecord, second: EventRecord) -> bool:
    """Return whether two records agree well enough to be counted as one game.

    A scoresheet may stop early or have slips, so the longer record is cut to the length of the shorter, and up to
    half of those plies may differ. If there are too few plies to identify a game, the Event tags must be similar
    too, unless one of them is missing.
    """
    length = min(len(first.identity.moves), len(second.identity.moves))
    moves = first.identity.moves[:length], second.identity.moves[:length]
    if 2 * Levenshtein.distance(*moves, score_cutoff=length // 2) > length:
        return False
    titles = ["".join(words(source.record.tags.get("Event", ""))) for source in (first, second)]
    return (
        length >= MIN_IDENTIFYING_PLIES
        or not all(titles)
        or fuzz.partial_ratio(*titles) >= _SIMILAR_TITLE_PERCENT
    )


def _game_key(record: EventRecord) -> tuple[object, ...]:
    """Return a key that all the records of one game share.

    The key is the round and the players. For a record without a round, it is the players, moves, date and result.
    """
    if record.identity.round and record.kind == "bye":
        return record.identity.round, max(record.identity.players)
    if record.identity.round:
        return record.identity.pairing
    return record.identity, record.record.tags.get("Date"), record.report.result


def records_by_game(records: list[EventRecord]) -> list[list[EventRecord]]:
    """Sort records that have no pairing into games, and return the records of each game.

    The first record of each game is the one from which the players' names are taken. It is a record with a result
    and a round if possible, and among those the record whose spellings also appear in other records.
    """
    spellings = Counter(name for record in records for name in record.players.values())

    def best_first(record: EventRecord) -> tuple[bool, bool, int, int]:
        rare_names = sum(spellings[name] == 1 for name in record.players.values())
        return not record.gives_a_result, not record.identity.round, rare_names, -len(record.identity.moves)

    by_key: dict[tuple[object, ...], list[list[EventRecord]]] = defaultdict(list)
    # A record without a round joins a game with a round if their players and moves are exactly the same.
    with_round: dict[tuple[object, ...], list[EventRecord]] = {}
    for record in sorted(records, key=best_first):
        games, players_and_moves = by_key[_game_key(record)], record.identity._replace(round="")
        agreeing = (game for game in games[:_MOST_COMPARED] if _agree_in_moves_and_event(game[0], record))
        game = next(agreeing, None)
        if not record.identity.round and len(record.identity.moves) >= MIN_IDENTIFYING_PLIES:
            game = with_round.get(players_and_moves, game)
        if game is None:
            games.append(game := [])
        game.append(record)
        if record.identity.round:
            with_round.setdefault(players_and_moves, game)
    return [game for games in by_key.values() for game in games]


def find_bye_kinds(tables: list[Table], plan: Plan) -> dict[Table, ByeKind]:
    """Return the kind of each bye among the tables of one round.

    A `Bye` tag states the kind. If no bye of a Swiss round is tagged as allotted, the allotted bye is the last one
    that has the plan's points for a bye, is in a file with the round's pairings, and is not for a stated absence
    or half-point bye. The kind of every other bye follows from its points.
    """
    by_points: dict[float, ByeKind] = {
        1: "granted",
        0.5: "requested",
        0: "absent" if plan.is_swiss else "rest",
    }
    byes = [table for table in tables if table.state == "bye"]
    tags = {
        bye: {source.record.tags.get("Bye", "").strip().lower() for source in bye.sources} for bye in byes
    }
    kinds = {bye: kind for bye in byes for kind in get_args(ByeKind) if kind in tags[bye]}
    files = {table.pairing.record.origin.file for table in tables if table.pairing}

    def may_be_allotted(bye: Table) -> bool:
        entrant = plan.entrant(*bye.pair)
        is_with_pairings = not files or any(source.record.origin.file in files for source in bye.sources)
        is_excused = entrant and bye.round_number in (*entrant.absent, *entrant.half_point)
        return bye not in kinds and bye.bye_points == plan.bye and is_with_pairings and not is_excused

    needs_allotted = plan.is_swiss and len(byes) < len(tables) and "allotted" not in kinds.values()
    if needs_allotted and (candidates := list(filter(may_be_allotted, byes))):
        kinds[candidates[-1]] = "allotted"
    return {bye: kinds.get(bye) or by_points[bye.bye_points] for bye in byes}


# Guesses about the plan


def complete_plan(stated: Plan, all_tables: list[Table]) -> Guess:
    """Guess whatever the stated plan leaves out.

    The complete plan has a system, and lists every player with a pairing number. A player who has a table but is not
    on the stated list of players is added at the end, with `is_listed` set to False.
    """
    tables = [table for table in all_tables if table.state != "unpaired"]
    past = [table for table in tables if not table.is_coming]
    is_paired_ahead = bool(stated.players) or len(past) < len(tables)
    names = _player_names(sort_tables([table for table in past if table.kind != "bye"]) + tables)
    groups = _find_groups(past, stated)
    if len(groups) == 1 and is_paired_ahead:
        groups = [Group("", names)]
    plan = replace(stated, system=stated.system or _guess_system(groups, past, stated))
    event_tags = Counter(table.main.record.tags.get("Event", "").strip() for table in tables)
    titles = [title for title, _ in event_tags.most_common() if title]
    similar = list(_find_similar_names(groups, past))
    seats, warnings = 0, []
    if stated.players:
        players = _sort_for_pairing(plan, tables)
        if not plan.is_swiss and len(groups) == 1 and rounds_for(len(players), plan.system) <= MOST_ROUNDS:
            seats = _count_berger_seats(players, tables)
        players += [Entrant(name, is_listed=False) for name in names if not stated.entrant(name)]
        name_changes = _warn_of_unlisted_names(stated, all_tables)
        name_changes |= _warn_of_similar_names(pair for pair in similar if all(map(stated.entrant, pair)))
    else:
        players = _guess_entrants(names, groups, tables, plan.is_swiss, similar)
        name_changes = _warn_of_similar_names(similar)
        if len(titles) > 1:
            warnings.append(f"the games come from {len(titles)} different events: {listed(titles)}")
    players = [entrant._replace(number=number) for number, entrant in enumerate(players, 1)]
    plan = replace(plan, players=tuple(players))
    if len(groups) == 1 and is_paired_ahead:
        groups = [Group("", [entrant.name for entrant in players])]
    warnings += [*name_changes, *_warn_of_group_tags(past)]
    if not stated.system and not plan.is_swiss and len(past) == len(tables):
        warnings += _warn_of_missing_games(groups, past)
    titles = [stated.title] if stated.title else titles
    return Guess(plan, groups, titles, seats, is_paired_ahead, warnings, name_changes)


def _player_names(tables: list[Table]) -> list[str]:
    """Return each player's name once, in the order in which the tables mention the names."""
    return list(dict.fromkeys(name for table in tables for name in table.players.values()))


def _sort_for_pairing(plan: Plan, tables: list[Table]) -> list[Entrant]:
    """Return the listed players in the order of their pairing numbers.

    Until a round is paired, the order is by rating. After that, players with a stored number keep their order.
    A player without a number is inserted by rating in a Swiss, and is added at the end in a round robin.
    """
    is_paired = any(len(table.players) == 2 for table in tables)
    numbered = [entrant for entrant in plan.players if entrant.number and is_paired]
    numbered.sort(key=lambda entrant: entrant.number)
    others = [entrant for entrant in plan.players if not (entrant.number and is_paired)]
    others.sort(key=lambda entrant: -entrant.rating)
    if not plan.is_swiss:
        if numbered:
            # These players were added after round 1 was paired, so they are late entrants.
            others = [entrant._replace(first=max(entrant.first, 2)) for entrant in others]
        return numbered + sorted(others, key=lambda entrant: entrant.first)
    ratings = sorted(-entrant.rating for entrant in numbered)
    # Inserting the lowest rating first leaves the positions for the higher ratings unchanged.
    for entrant in reversed(others):
        numbered.insert(bisect_right(ratings, -entrant.rating), entrant)
    return numbered


def _count_berger_seats(players: list[Entrant], tables: list[Table]) -> int:
    """Return the number of players that the event had when round 1 was paired, rounded up to an even number."""
    in_round_1 = {name for table in tables if table.round_number == 1 for name in table.pair}
    size = 0
    for number, entrant in enumerate(players, 1):
        if not in_round_1 or entrant.name in in_round_1 or entrant.first == 1:
            size = number
    return max(2, size + size % 2)


def _guess_entrants(
    names: list[str], groups: list[Group], tables: list[Table], is_swiss: bool, similar: list[tuple[str, str]]
) -> list[Entrant]:
    """Return the players of an event that has no list of players, each with a first round and absences.

    A player is taken to be absent from each round in which the player has no table. There is one exception. If two
    or more active players of a Swiss have no table in the same round, a scoresheet is probably lost. Those players
    are not marked as absent, so that `warnings` reports the missing record.
    """
    present = players_by_round(tables)
    numbers = sorted(number for number in present if number)
    last = max((table.round_number for table in tables if table.kind != "bye"), default=0)
    first_round = {name: number for number in reversed(numbers) for name in present[number]}
    latest_round = {name: number for number in numbers for name in present[number]}
    spellings: dict[str, set[str]] = defaultdict(set)
    for first, second in similar:
        spellings[first].add(second)
        spellings[second].add(first)
    absences: dict[str, list[int]] = defaultdict(list)
    for group in (group for group in groups if group.has_real_rounds and not group.is_finals):
        for number in (number for number in numbers if number <= last):
            missing = set(group.players) - present[number] - present[0]
            # A player who never plays again has withdrawn. In the last two rounds it is too early to say so.
            active = {name for name in missing if latest_round.get(name, 0) >= min(number + 1, last - 1)}
            # A player may have played the round under a similar name.
            active = {name for name in active if not spellings[name] & present[number]}
            # A single missing player may have had a bye.
            with_lost_sheet = active if is_swiss and len(active) > 1 else set()
            for name in with_lost_sheet:
                first_round[name] = min(first_round[name], number)
            for name in missing - with_lost_sheet:
                absences[name].append(number)
    return [Entrant(name, first=first_round.get(name, 1), absent=tuple(absences[name])) for name in names]


def _find_opponents(tables: list[Table]) -> dict[str, set[str]]:
    """Return each player's opponents at these tables, including the tables that do not count."""
    opponents: dict[str, set[str]] = defaultdict(set)
    for table in tables:
        for name in table.players.values():
            opponents[name].update(table.pair - {name})
    return dict(opponents)


def _guess_system(groups: list[Group], tables: list[Table], stated: Plan) -> str:
    """Return `round-robin` if, in every group, all or nearly all pairs of players have met. Otherwise return `swiss`.

    "Nearly all" allows for lost scoresheets: less than one round's worth of games may be missing. Exactly one round's
    worth may be missing if the event has reached the last round of a round robin. The finals are ignored.
    """
    for group in (group for group in groups if not group.is_finals):
        group_tables = tables_of_group(group, groups, tables)
        players = len({*group.players, *(entrant.name for entrant in stated.players if len(groups) == 1)})
        missing = (players * (players - 1) - sum(map(len, _find_opponents(group_tables).values()))) // 2
        last = max((table.round_number for table in group_tables if table.counts), default=0)
        has_last_round = last == rounds_for(players, "round-robin")
        if missing and (missing > players // 2 or (missing == players // 2 and not has_last_round)):
            return "swiss"
    return "round-robin"


# Guesses about groups


def tables_of_group(group: Group, groups: list[Group], tables: list[Table]) -> list[Table]:
    """Return the tables that belong to `group`, which is one of `groups`.

    The tables of named rounds belong to the finals. Any other table belongs to the group of its first player, or to
    the first group if the table names no player.
    """
    if len(groups) == 1:
        return tables
    members = set(group.players)

    def belongs(table: Table) -> bool:
        if bool(table.round_tag.name) != group.is_finals:
            return False
        if table.players:
            return next(iter(table.players.values())) in members
        return group.is_finals or group is groups[0]

    return list(filter(belongs, tables))


def _find_groups(tables: list[Table], stated: Plan) -> list[Group]:
    """Return the event's groups. If there are several, the named rounds, such as a final, form one more group."""
    finals = [table for table in tables if table.round_tag.name]
    others = [table for table in tables if not table.round_tag.name]
    # Only tags can split a stated list of players, because its players may simply not have met yet.
    group_of = _group_by_tag(others) or ({} if stated.players else _group_by_opponents(others))
    if len(set(group_of.values())) < 2:
        return [_make_group("", tables)]
    by_name: dict[str, list[Table]] = {name: [] for name in group_of.values()}
    for table in (table for table in others if table.players):
        by_name[group_of[next(iter(table.players.values()))]].append(table)
    groups = [_make_group(name, group_tables) for name, group_tables in by_name.items()]
    return groups + ([_make_group(Phrase("Finals"), finals)._replace(is_finals=True)] if finals else [])


def _make_group(name: str, tables: list[Table]) -> Group:
    """Return the group of the players at these tables, and guess whether its rounds are real."""
    opponents = _find_opponents(tables)
    rounds = {table.round for table in tables if table.round and not table.round_tag.name and table.counts}
    if len(rounds) == 1 and all(table.round in rounds for table in tables):
        # A single round is only a label if most players have several opponents in it.
        has_real_rounds = 2 * sum(len(names) > 1 for names in opponents.values()) <= len(opponents)
    else:
        attendance = 2 * len(tables) / max(1, len(opponents) * len(rounds))
        has_real_rounds = len(rounds) <= _MOST_SWISS_ROUNDS or attendance >= _LEAST_ATTENDANCE
    return Group(name, sorted(opponents), has_real_rounds)


def _read_group_tags(tables: list[Table]) -> Iterator[dict[str, set[str]]]:
    """For each of the tags Group, Division and Section, yield the group names that each player's records have.

    Values that differ only in letter case or punctuation name the same group.
    """
    for tag, phrase in _GROUP_TAGS.items():
        groups: dict[str, set[str]] = defaultdict(set)
        spellings: dict[str, str] = {}
        for table in tables:
            tags = (pair for source in table.sources for pair in source.record.tags.items())
            value = next((value.strip() for name, value in tags if name.title() == tag), "")
            if value and name_key(value) not in spellings:
                spellings[name_key(value)] = Phrase(phrase, name=value.upper()) if len(value) < 3 else value
            for player in table.players.values():
                groups[player].update([spellings[name_key(value)]] if value else [])
        yield groups


def _group_by_tag(tables: list[Table]) -> dict[str, str]:
    """Return each player's group name, sorted by group, if some tag puts every player into exactly one group."""
    for groups in _read_group_tags(tables):
        if groups and all(len(names) == 1 for names in groups.values()):
            group_of = {player: name for player, (name,) in groups.items()}
            return dict(sorted(group_of.items(), key=lambda item: item[1]))
    return {}


def _group_by_opponents(tables: list[Table]) -> dict[str, str]:
    """Split the players into sets with no games between the sets, and return each player's group name.

    A Swiss also splits in this way after one or two rounds. So each set must have a player with at least three
    opponents, or must be three players who have all met. If a set fails that test, return an empty dict.
    """
    opponents = _find_opponents(tables)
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
        opponent_counts = [len(opponents[player]) for player in members]
        if max(opponent_counts) < 3 and opponent_counts != [2, 2, 2]:
            return {}
    # A player who has had only byes goes into the first group.
    return group_of | {
        player: Phrase("Group {name}", name=1) for player in opponents if player not in group_of
    }


# Warnings about the guesses


def _warn_of_unlisted_names(stated: Plan, tables: list[Table]) -> dict[str, list[NameChange]]:
    """Return a warning for each name that is not on the list of players, with the renaming that may correct it."""
    unlisted = [name for name in _player_names(tables) if not stated.entrant(name)]
    warnings = {}
    for name in unlisted[:_MOST_UNLISTED_WARNINGS]:
        match = nearest(name, (entrant.name for entrant in stated.players)) or ""
        warnings[f"'{name}' is not on the list of players; the nearest is '{match}'"] = [
            NameChange(name, match)
        ]
    if others := unlisted[_MOST_UNLISTED_WARNINGS:]:
        warnings[f"more names are not on the list of players: {abridged(others)}"] = []
    return warnings


def _warn_of_similar_names(similar: Iterable[tuple[str, str]]) -> dict[str, list[NameChange]]:
    """Return a warning for each pair of similar names, with the two renamings that would merge the names."""
    warnings = {}
    for first, second in similar:
        text = f"'{first}' and '{second}' may be one player spelled two ways"
        warnings[text] = [NameChange(second, first), NameChange(first, second)]
    return warnings


def _find_similar_names(groups: list[Group], tables: list[Table]) -> Iterator[tuple[str, str]]:
    """Yield each pair of names that may be two spellings of one player's name."""
    opponents = _find_opponents(tables)
    similar = similar_name_pairs(opponents)
    met: dict[str, dict[Round, set[str]]] = defaultdict(lambda: defaultdict(set))
    for group in (group for group in groups if similar and group.has_real_rounds):
        for table in tables_of_group(group, groups, tables):
            for name in table.pair:
                if table.round:
                    met[name][table.round] |= table.pair - {name}
    for first, second in similar:
        # The names are two people if they played each other, or if they had different opponents in the same round.
        rounds = met[first].keys() & met[second].keys()
        if second not in opponents[first] and all(met[first][round] & met[second][round] for round in rounds):
            yield first, second


def _warn_of_group_tags(tables: list[Table]) -> Iterator[str]:
    """Yield a warning for each tag that puts a player into more than one group."""
    for groups in _read_group_tags([table for table in tables if not table.round_tag.name]):
        if players := [
            f"{name} ({listed(sorted(names))})" for name, names in groups.items() if len(names) > 1
        ]:
            yield f"a group tag is ignored, because it puts players into several groups: {abridged(players)}"


def _warn_of_missing_games(groups: list[Group], tables: list[Table]) -> Iterator[str]:
    """Yield a warning for each group that was guessed to be a round robin although some players have not met."""
    for group in (group for group in groups if not group.is_finals):
        opponents = _find_opponents(tables_of_group(group, groups, tables))
        pairs = combinations(sorted(group.players), 2)
        if games := [f"{one} against {other}" for one, other in pairs if other not in opponents.get(one, ())]:
            yield (
                f"the event looks like a round robin, but there is no record of {abridged(games)};"
                " if the event is a Swiss, set its system to swiss"
            )
