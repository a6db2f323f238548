"""What about an event should worry its director."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from abandekit.records.record import game_name
from abandekit.records.rounds import Round, is_final
from abandekit.support.names import look_alikes
from abandekit.support.wording import Message, listed
from abandekit.tournament.doubles import possible_doubles
from abandekit.tournament.event import Event, Group, opponents_in, tagged_groups
from abandekit.tournament.game import Game


def doubts(event: Event) -> Iterator[str]:
    if len(event.names) > 1:
        code = "the games are of {count} events: {names:and}"
        yield Message(code, count=len(event.names), names=event.names)
    yield from _doubts_about_players(event)
    yield from _doubts_about_groups(event)
    yield from _doubts_about_games(event)


def _doubts_about_players(event: Event) -> Iterator[str]:
    met: dict[str, dict[Round, set[str]]] = defaultdict(dict)
    for group in event.groups:
        for (name, round), games in _games_by_round(group).items():
            met[name][round] = {player for game in games for player in game.players.values()} - {name}
            if not _is_one_match(games):
                code = (
                    "{name} plays twice in {round}"
                    if len(games) == 2
                    else "{name} plays {count} times in {round}"
                )
                yield Message(code, name=name, count=len(games), round=round.name or f"round {round.number}")
    opponents = opponents_in(event.games)
    for first, second in look_alikes(opponents):
        # Those who met each other, or different opponents in one round, are two players.
        rounds = met[first].keys() & met[second].keys()
        if second not in opponents[first] and all(met[first][round] & met[second][round] for round in rounds):
            code = "'{spelling}' and '{other_spelling}' may be one player spelled two ways"
            yield Message(code, spelling=first, other_spelling=second)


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
