"""The games of an event: its rounds, its groups and its system."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from abandekit.records.record import Record, each_record
from abandekit.records.rounds import Round, name_key, number_rounds
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import listed
from abandekit.tournament.doubles import leave_out_doubles
from abandekit.tournament.game import Game, game_of

_GROUP_TAGS = ("Group", "Division", "Section")
# With more rounds than this, and most players missing from most of them, the rounds only number the games.
_MOST_SWISS_ROUNDS = 20
_LEAST_ATTENDANCE = 0.25


def opponents_in(games: list[Game]) -> dict[str, set[str]]:
    """Who was paired with whom, in games left out too."""
    opponents: dict[str, set[str]] = defaultdict(set)
    for game in games:
        for name in game.players.values():
            opponents[name].update(set(game.players.values()) - {name})
    return dict(opponents)


@dataclass(eq=False)
class Group:
    """Players who are ranked together, with their games. The only group of an event has no name."""

    name: str
    games: list[Game]

    @cached_property
    def opponents(self) -> dict[str, set[str]]:
        return opponents_in(self.games)

    @cached_property
    def numbered_rounds(self) -> list[Round]:
        return sorted(
            {game.round for game in self.games if game.round and not game.round.name and not game.left_out}
        )

    @cached_property
    def has_true_rounds(self) -> bool:
        """Whether the players all sit down once a round. In a ladder they do not, nor if every round is 1."""
        players, rounds = len(self.opponents), len(self.numbered_rounds)
        if rounds == 1 and all(game.round == self.numbered_rounds[0] for game in self.games):
            return 2 * sum(len(own) > 1 for own in self.opponents.values()) <= players
        return rounds <= _MOST_SWISS_ROUNDS or 2 * len(self.games) >= _LEAST_ATTENDANCE * players * rounds

    def is_round_robin(self) -> bool:
        """Whether all have met, or so nearly all that the rest is likelier lost than never paired."""
        players = len(self.opponents)
        unmet = (players * (players - 1) - sum(map(len, self.opponents.values()))) // 2
        rounds_needed = players if players % 2 else players - 1
        has_last_round = [round.number for round in self.numbered_rounds[-1:]] == [rounds_needed]
        return unmet == 0 or unmet < players // 2 or (unmet == players // 2 and has_last_round)

    def unmet(self) -> list[tuple[str, str]]:
        return [
            (first, other)
            for first, other in combinations(sorted(self.opponents), 2)
            if other not in self.opponents[first]
        ]


@dataclass
class Event:
    games: list[Game]
    groups: list[Group]

    @property
    def counted(self) -> list[Game]:
        return [game for game in self.games if not game.left_out]

    @property
    def left_out(self) -> list[Game]:
        return [game for game in self.games if game.left_out]

    @property
    def lacking(self) -> list[Game]:
        """What is left out, without spare records."""
        return [game for game in self.left_out if not game.is_spare]

    @property
    def has_true_rounds(self) -> bool:
        return any(group.has_true_rounds for group in self.groups)

    @property
    def names(self) -> list[str]:
        """The values of the Event tag, the commonest first."""
        names = Counter(game.record.tags.get("Event", "").strip() for game in self.games if not game.repeats)
        return [name for name, _ in names.most_common() if name]

    def find_round(self, wanted: int | str) -> Round:
        """The round of this number or name. Raises AbandekitError, naming the rounds, if there is none."""
        rounds = sorted({game.round for game in self.games if game.round})
        for round in rounds:
            if str(wanted).strip() == str(round.number) or (
                round.name and name_key(str(wanted)) == name_key(round.name)
            ):
                return round
        numbers = [round.number for round in rounds if not round.name]
        known = [f"{numbers[0]} to {numbers[-1]}"] if numbers else []
        known += [round.name for round in rounds if round.name]
        raise AbandekitError(f"there is no round {wanted}: the games name {listed(known) or 'no round'}")

    def up_to(self, last: Round) -> "Event":
        """The event as it stood after a round."""

        def played(games: list[Game]) -> list[Game]:
            return [game for game in games if game.round and game.round <= last]

        groups = [Group(group.name, played(group.games)) for group in self.groups]
        return Event(played(self.games), [group for group in groups if group.games])


def gather(records: Iterable[Record]) -> Event:
    games = [game_of(record) for record in each_record(records)]
    rounds = number_rounds(game.round_tag for game in games)
    for game in games:
        game.round = rounds[game.round_tag]
    leave_out_doubles(games)
    return Event(games, _groups(games))


def _groups(games: list[Game]) -> list[Group]:
    """The groups of an event. Named rounds that bring them together, such as a final, make one more."""
    finals = [game for game in games if game.is_in_named_round]
    others = [game for game in games if not game.is_in_named_round]
    group_of = _groups_by_tag(others) or _groups_by_pairings(others)
    if len(set(group_of.values())) < 2:
        return [Group("", games)]
    by_name: dict[str, list[Game]] = {name: [] for name in group_of.values()}
    for game in others:
        # A game without names has no group of its own, and is only listed.
        names = [group_of[player] for player in game.players.values()] or list(by_name)
        by_name[names[0]].append(game)
    return [Group(name, own) for name, own in by_name.items()] + ([Group("Finals", finals)] if finals else [])


def tagged_groups(games: list[Game]) -> Iterator[dict[str, set[str]]]:
    """For each tag that may name a group, the groups that it gives each player. Letter case does not count."""
    for tag in _GROUP_TAGS:
        groups: dict[str, set[str]] = defaultdict(set)
        spellings: dict[str, str] = {}
        for game in games:
            value = next(
                (value.strip() for name, value in game.record.tags.items() if name.title() == tag), ""
            )
            name = spellings.setdefault(
                name_key(value), f"{tag} {value.upper()}" if len(value) < 3 else value
            )
            for player in game.players.values():
                groups[player].update([name] if value else [])
        yield groups


def _groups_by_tag(games: list[Game]) -> dict[str, str]:
    """Each player's group, if a tag gives every player exactly one."""
    for groups in tagged_groups(games):
        if groups and all(len(own) == 1 for own in groups.values()):
            return dict(
                sorted(((player, own.pop()) for player, own in groups.items()), key=lambda entry: entry[1])
            )
    return {}


def _groups_by_pairings(games: list[Game]) -> dict[str, str]:
    """Each player's group, if the players fall into sets that never met.

    After one or two rounds a Swiss falls apart too, so each set must have played more than that.
    """
    opponents = opponents_in(games)
    group_of: dict[str, str] = {}
    count = 0
    for first in opponents:
        if first in group_of or not opponents[first]:
            continue
        count += 1
        members = [first]
        group_of[first] = f"Group {count}"
        for player in members:
            newcomers = opponents[player].difference(group_of)
            members += newcomers
            group_of |= dict.fromkeys(newcomers, group_of[first])
        most_opponents = max(len(opponents[player]) for player in members)
        if most_opponents < 3 and not all(
            len(opponents[player]) == len(members) - 1 > 1 for player in members
        ):
            return {}
    return group_of | {player: "Group 1" for player in opponents if player not in group_of}
