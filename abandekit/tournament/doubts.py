"""What about an event should worry its director."""

from collections import defaultdict
from collections.abc import Iterator

from abandekit.english import abridged, listed
from abandekit.names import look_alikes
from abandekit.record import game_name
from abandekit.tournament.event import Event, Group
from abandekit.tournament.game import Game
from abandekit.tournament.rounds import Round


def doubts(event: Event) -> Iterator[str]:
    if len(event.names) > 1:
        yield f"the games are of {len(event.names)} events: {listed(event.names)}"
    rounds_played: dict[str, set[Round]] = defaultdict(set)
    for group in event.groups:
        for (name, round), games in _games_by_round(group).items():
            rounds_played[name].add(round)
            if not _is_one_match(games):
                yield f"{name} plays {'twice' if len(games) == 2 else f'{len(games)} times'} in {_in_words(round)}"
    opponents = Group("", event.games).opponents
    for first, second in look_alikes(opponents):
        if second not in opponents[first] and not rounds_played[first] & rounds_played[second]:
            yield f"'{first}' and '{second}' may be one player spelled two ways"
    for game in event.counted:
        if game.kind == "bye" and game.report.result in ("1-0", "0-1") and not game.points(*game.players):
            yield f"{game_name(game.record)} is a bye whose result gives the point to the empty side"
        if any(problem.code == "unfinished" for problem in game.report.problems):
            yield f"{game_name(game.record)} counts, though it did not end and names no Termination"
    roundless = sum(game.round is None for game in event.counted)
    if 0 < roundless < len(event.counted):
        yield f"{roundless} of the games name no round"


def missing_games(group: Group) -> Iterator[str]:
    """For a group that was taken for a round robin."""
    if unmet := [f"{first} against {other}" for first, other in group.unmet()]:
        yield f"this looks like a round robin without a record of {abridged(unmet)}; if it is none, give --system swiss"


def _in_words(round: Round) -> str:
    return round.name or f"round {round.number}"


def _games_by_round(group: Group) -> dict[tuple[str, Round], list[Game]]:
    games: dict[tuple[str, Round], list[Game]] = defaultdict(list)
    for game in group.games if group.has_true_rounds else ():
        if game.round and not game.left_out:
            for name in game.players.values():
                games[name, game.round].append(game)
    return games


def _is_one_match(games: list[Game]) -> bool:
    """Games of one pair, told apart by their colours or by numbers such as 3.1 and 3.2."""
    pairs = {frozenset(game.players.values()) for game in games}
    distinct = {(game.players.get("White"), game.round_tag.game) for game in games}
    return len(games) == 1 or (len(pairs) == 1 and len(distinct) == len(games) and games[0].kind != "bye")
