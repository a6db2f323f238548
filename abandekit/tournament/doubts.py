"""What about an event should worry its director."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from abandekit.formats.plan import Plan
from abandekit.records.record import game_name
from abandekit.records.rounds import Round, is_final
from abandekit.support.names import look_alikes, nearest
from abandekit.support.wording import Message, listed
from abandekit.tournament.doubles import possible_doubles
from abandekit.tournament.event import Event, Group, opponents_in, tagged_groups
from abandekit.tournament.game import Game

_MOST_STRANGERS = 20


class Gap(NamedTuple):
    """Players who should have a record in a round, and have none."""

    round: int
    names: list[str]


def doubts(event: Event) -> Iterator[str]:
    # With a list of players, a game of another event shows by its names.
    if len(event.names) > 1 and not event.plan.players:
        code = "the games are of {count} events: {names:and}"
        yield Message(code, count=len(event.names), names=event.names)
    yield from _doubts_about_players(event)
    yield from _doubts_about_the_list(event)
    yield from _doubts_about_pairings(event)
    yield from _doubts_about_groups(event)
    yield from _doubts_about_games(event)


def strangers(event: Event) -> list[str]:
    """The names in the games that are not on the list of players."""
    return [name for name in event.everyone if not event.plan.entrant(name)] if event.plan.players else []


def _doubts_about_the_list(event: Event) -> Iterator[str]:
    plan, unknown = event.plan, strangers(event)
    for name in unknown[:_MOST_STRANGERS]:
        code = "'{spelling}' is not on the list of players; the nearest is '{listed}'"
        yield Message(code, spelling=name, listed=nearest(name, (entrant.name for entrant in plan.players)))
    if others := unknown[_MOST_STRANGERS:]:
        yield Message("nor are {names:some} on the list", names=others)
    for game in event.counted + event.pending:
        number = game.round_tag.number or 0
        for entrant in filter(None, map(plan.entrant, game.players.values())):
            if number and game.kind == "played" and not entrant.is_expected(number):
                code = "{name} has a game in round {round}, but is listed as not playing then"
                yield Message(code, name=entrant.name, round=number)
    if 0 < plan.rounds < event.last_round:
        code = "there are games of round {round}, but the event has {rounds} rounds"
        yield Message(code, round=event.last_round, rounds=plan.rounds)


def _doubts_about_pairings(event: Event) -> Iterator[str]:
    for pairing in event.reversed_pairings:
        code = "{game} was played with the colours the other way round; check that its result is the right way round"
        yield Message(code, game=game_name(pairing.record))
    seats = Counter(
        (name, game.identity.round)
        for game in (event.games + event.coming if event.pending else ())
        if not game.repeats
        for name in game.players.values()
    )
    for pairing in event.pending:
        if busy := [name for name in pairing.players.values() if seats[name, pairing.identity.round] > 1]:
            code = "{game} is still to be played, but that round has another record of {names:and}"
            yield Message(code, game=game_name(pairing.record), names=busy)


def gaps(event: Event, is_swiss: bool) -> Iterator[Gap]:
    """Where a sheet seems to be lost. Without a list of players, one alone may have had a bye or stayed away."""
    plan, last = event.plan, event.last_round
    seated: dict[int | None, set[str]] = defaultdict(set)
    for game in event.games + event.coming:
        seated[game.round and game.round.number].update(game.players.values())
    # A player who may be there under another spelling has a warning of their own.
    alikes: dict[str, set[str]] = defaultdict(set)
    for first, second in _possible_spellings(event):
        alikes[first].add(second)
        alikes[second].add(first)
    latest = {name: number for number in sorted(filter(None, seated)) for name in seated[number]}
    for group in event.groups:
        if not (group.has_true_rounds and (is_swiss or plan.players)) or group.are_finals:
            continue
        has_free_rounds = not plan.players or (not is_swiss and len(group.opponents) % 2)
        for number in sorted(number for number in seated if number and number <= last):
            if plan.players:
                due = {entrant.name for entrant in plan.players if entrant.is_expected(number)}
            else:
                # Someone who never plays again has withdrawn, unless there is no later round to tell.
                due = {name for name in latest if latest[name] >= min(number + 1, last - 1)}
            due -= seated[number] | seated.get(None, set())
            names = [name for name in group.opponents if name in due]
            names = [name for name in names if not alikes[name] & seated[number]]
            if len(names) > (1 if has_free_rounds else 0):
                yield Gap(number, names)


def gap_warning(gap: Gap, plan: Plan) -> str:
    one, several = (
        "{names:some} has no record in round {round}, so a sheet may be missing",
        "{names:some} have no record in round {round}, so a sheet may be missing",
    )
    warning = Message(one, several, names=gap.names, round=gap.round, count=len(gap.names))
    code = "{warning}; if none is, state the absence with from, until or absent"
    return Message(code, warning=warning) if plan.players else warning


def breaches_of_swiss(group: Group) -> Iterator[str]:
    """In a Swiss nobody meets an opponent twice, or gets a second bye."""
    rounds: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for game in group.games if group.has_true_rounds else ():
        is_full_bye = game.kind == "bye" and not game.left_out and game.points(*game.players) == 1
        if game.round_tag.number and not game.left_out and (game.kind == "played" or is_full_bye):
            rounds[tuple(sorted(game.players.values()))].add(game.round_tag.number)
    for names, numbers in rounds.items():
        if len(numbers) > 1:
            code = (
                "{names:and} meet in rounds {rounds:and}, but a Swiss has no rematch"
                if len(names) == 2
                else "{names:and} has a bye in rounds {rounds:and}, but a Swiss gives nobody a second bye"
            )
            yield Message(code, names=names, rounds=sorted(numbers))


def _doubts_about_players(event: Event) -> Iterator[str]:
    for group in event.groups:
        for (name, round), games in _games_by_round(group).items():
            if not _is_one_match(games):
                code = (
                    "{name} plays twice in {round}"
                    if len(games) == 2
                    else "{name} plays {count} times in {round}"
                )
                yield Message(code, name=name, count=len(games), round=round.name or f"round {round.number}")
    for first, second in _possible_spellings(event):
        code = "'{spelling}' and '{other_spelling}' may be one player spelled two ways"
        yield Message(code, spelling=first, other_spelling=second)


def _possible_spellings(event: Event) -> Iterator[tuple[str, str]]:
    """The names that may be one player's, where no list says who plays."""
    opponents = opponents_in([] if event.plan.players else event.games)
    alike = look_alikes(opponents)
    met: dict[str, dict[Round, set[str]]] = defaultdict(dict)
    for group in event.groups if alike else ():
        for (name, round), games in _games_by_round(group).items():
            met[name][round] = {player for game in games for player in game.players.values()} - {name}
    for first, second in alike:
        # Those who met each other, or different opponents in one round, are two players.
        rounds = met[first].keys() & met[second].keys()
        if second not in opponents[first] and all(met[first][round] & met[second][round] for round in rounds):
            yield first, second


def _doubts_about_groups(event: Event) -> Iterator[str]:
    for groups in tagged_groups([game for game in event.games if not game.is_in_named_round]):
        if torn := [f"{name} ({listed(sorted(own))})" for name, own in groups.items() if len(own) > 1]:
            yield Message("the tags do not part the groups, as they give several to {torn:some}", torn=torn)
    if event.has_true_rounds:
        numbers = {game.round.number for game in event.games if game.round and not game.is_in_named_round}
        for earlier, later in pairwise(sorted(numbers)):
            if later > earlier + 1:
                code = "round {later} follows round {earlier}: sheets are missing, or a Round tag is mistyped"
                yield Message(code, later=later, earlier=earlier)


def _doubts_about_games(event: Event) -> Iterator[str]:
    for first, other in possible_doubles(event.counted):
        names = f"{game_name(first.record)} and {game_name(other.record)}"
        yield Message(
            "{names} both count, but begin with the same moves; if they are one game, correct its tags",
            names=names,
        )
    for game in event.counted:
        if game.kind == "bye" and game.report.result in ("1-0", "0-1") and not game.points(*game.players):
            yield Message(
                "{game} is a bye whose result gives the point to the empty side", game=game_name(game.record)
            )
        if any(problem.code == "unfinished" for problem in game.report.problems):
            code = "{game} counts, though it did not end and names no Termination"
            yield Message(code, game=game_name(game.record))
    roundless = sum(game.round is None for game in event.counted)
    if 0 < roundless < len(event.counted):
        yield Message("{roundless} of the games name no round", roundless=roundless)


def missing_games(group: Group) -> Iterator[str]:
    """A warning about the games that a group lacks, if it was taken for a round robin."""
    if unmet := [f"{first} against {other}" for first, other in group.unmet()]:
        code = "this looks like a round robin without a record of {unmet:some}; if it is none, give {@system} swiss"
        yield Message(code, unmet=unmet)


def upset_by_final(group: Group, leaders: list[str]) -> Iterator[str]:
    """A table adds up points, which need not put the winner of a final first."""
    points: dict[str, float] = defaultdict(float)
    for game in group.games:
        if game.round and is_final(game.round) and not game.left_out:
            for side, name in game.players.items():
                points[name] += game.points(side)
    most = max(points.values(), default=0)
    winners = [name for name in points if points[name] == most]
    if len(winners) == 1 and winners != leaders:
        yield Message(
            "{winner} won the final but does not lead the table, which adds up the points of all its rounds",
            winner=winners[0],
        )


def _games_by_round(group: Group) -> dict[tuple[str, Round], list[Game]]:
    games: dict[tuple[str, Round], list[Game]] = defaultdict(list)
    for game in group.games:
        if group.has_true_rounds and game.round and not game.left_out:
            for name in game.players.values():
                games[name, game.round].append(game)
    return games


def _is_one_match(games: list[Game]) -> bool:
    """Whether these are games of one pair, told apart by their colours or by numbers such as 3.1 and 3.2."""
    pairs = {frozenset(game.players.values()) for game in games}
    distinct = {(game.players.get("White"), game.round_tag.game) for game in games}
    return len(games) == 1 or (len(pairs) == 1 and len(distinct) == len(games) and games[0].kind != "bye")
