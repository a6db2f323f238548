"""The games of an event: its rounds, its groups and its system."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path

from abandekit.formats.plan import Plan, plan_for
from abandekit.formats.player_list import is_entry_list
from abandekit.formats.reading import FileReader, Listener
from abandekit.formats.source import load
from abandekit.records.origin import Options
from abandekit.records.record import Record
from abandekit.records.rounds import Round, name_key, number_rounds
from abandekit.support.errors import AbandekitError, ReadError, WriteError
from abandekit.support.files import is_same_file
from abandekit.support.wording import Message, Phrase, listed, marked
from abandekit.tournament.doubles import leave_out_doubles
from abandekit.tournament.game import Game, by_round, game_of

_GROUP_TAGS = {
    "Group": marked("Group {name}"),
    "Division": marked("Division {name}"),
    "Section": marked("Section {name}"),
}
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
    # Its players, as far as they are known without their games.
    entrants: list[str] = field(default_factory=list)

    @cached_property
    def opponents(self) -> dict[str, set[str]]:
        return {name: set() for name in self.entrants} | opponents_in(self.games)

    @cached_property
    def numbered_rounds(self) -> list[Round]:
        return sorted(
            {game.round for game in self.games if game.round and not game.round.name and not game.left_out}
        )

    @cached_property
    def has_true_rounds(self) -> bool:
        """Whether the players all sit down once a round. In a ladder they do not, nor if every round is 1."""
        players, rounds = len(self.opponents), len(self.numbered_rounds)
        if self.entrants:
            return True
        if rounds == 1 and all(game.round == self.numbered_rounds[0] for game in self.games):
            return 2 * sum(len(own) > 1 for own in self.opponents.values()) <= players
        return rounds <= _MOST_SWISS_ROUNDS or 2 * len(self.games) >= _LEAST_ATTENDANCE * players * rounds

    @property
    def are_finals(self) -> bool:
        return bool(self.games) and all(game.is_in_named_round for game in self.games)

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
    """`coming` has the pairings that are still to be played, and the byes of a round that has not begun."""

    games: list[Game]
    groups: list[Group]
    coming: list[Game]
    plan: Plan
    # Pairings whose game was played with the colours the other way round.
    reversed_pairings: list[Game]
    files: set[str]

    @property
    def pending(self) -> list[Game]:
        return [game for game in self.coming if game.is_pairing]

    @property
    def everyone(self) -> list[str]:
        """The names on the list in their seeding, and then the others as they appear."""
        others = (name for game in by_round(self.games) + self.coming for name in game.players.values())
        return list(dict.fromkeys([*(entrant.name for entrant in self.plan.seeded), *others]))

    @property
    def last_round(self) -> int:
        """The number of the last numbered round that is paired, or 0."""
        games = (game for game in self.games + self.pending if game.kind != "bye")
        return max((game.round_tag.number or 0 for game in games), default=0)

    @property
    def title(self) -> str:
        return self.plan.title or " · ".join(self.names)

    def protect(self, output: str | os.PathLike[str]) -> None:
        """Raises WriteError if writing this file would destroy games of the event, or an entry list."""
        if any(is_same_file(file, os.fspath(output)) for file in self.files):
            raise WriteError(
                Message("{file} holds games of the event; name another file", file=os.fspath(output))
            )
        if (
            Path(output).suffix.lower() in (".csv", ".xlsx")
            and Path(output).is_file()
            and is_entry_list(load(os.fspath(output), Options()))
        ):
            raise WriteError(Message("{file} is an entry list; name another file", file=os.fspath(output)))

    def of_round(self, number: int) -> list[Game]:
        """Each game, pairing and bye of a round once, by table."""
        games = (game for game in self.games + self.coming if game.round and game.round.number == number)
        return by_round([game for game in games if not game.repeats])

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
        games = self.games + self.coming
        names = Counter(game.record.tags.get("Event", "").strip() for game in games if not game.repeats)
        return [name for name, _ in names.most_common() if name]

    def find_round(self, wanted: int | str) -> Round:
        """The round of this number or name. Raises AbandekitError, naming the rounds, if there is none."""
        rounds = sorted({game.round for game in self.games + self.coming if game.round})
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

        def has_entered(name: str) -> bool:
            entrant = self.plan.entrant(name)
            return entrant is not None and entrant.first <= last.number

        groups = [
            Group(group.name, played(group.games), list(filter(has_entered, group.entrants)))
            for group in self.groups
        ]
        groups = [group for group in groups if group.opponents]
        return replace(self, games=played(self.games), groups=groups, coming=played(self.coming))


class _Strict(Listener):
    """It also stops at a file without games, which may be one whose games were lost."""

    def empty(self, file: str, reason: str) -> None:
        if not Path(file).is_dir():
            self.refused(file, ReadError(reason))


def read_folder(folder: str | os.PathLike[str]) -> tuple[list[Record], Plan]:
    """The records and the plan of an event. Raises ReadError unless all of its files can be read."""
    if not Path(folder).is_dir():
        raise ReadError(Message("{path} is not a folder", path=os.fspath(folder)))
    reader = FileReader([os.fspath(folder)], Options(), _Strict())
    records = list(reader.records())
    return records, plan_for(records, reader.event_files)


def gather(records: Iterable[Record], plan: Plan) -> Event:
    everything = [game_of(record, plan) for record in records]
    rounds = number_rounds(game.round_tag for game in everything)
    for game in everything:
        game.round = rounds[game.round_tag]
    games = [game for game in everything if not game.is_pairing]
    pending, reversed_pairings = _unfulfilled([game for game in everything if game.is_pairing], games)
    leave_out_doubles(games)
    # A bye's point comes with the first result of its round.
    begun = max((game.round for game in games if game.round and game.kind != "bye"), default=Round(0))
    byes = [game for game in games if game.kind == "bye" and game.round and not game.left_out]
    early = [game for game in byes if game.round and game.round > begun] if pending or plan.players else []
    games = [game for game in games if game not in early]
    files = {game.record.origin.disk_file.path for game in everything} - {""}
    event = Event(games, _groups(games, plan), by_round(pending + early), plan, reversed_pairings, files)
    if len(event.groups) == 1 and (plan.players or pending):
        event.groups[0].entrants = event.everyone
    return event


def _unfulfilled(pairings: list[Game], games: list[Game]) -> tuple[list[Game], list[Game]]:
    """The pairings that no game fulfils, and those that one fulfils with the other colours."""

    def occasion(game: Game) -> tuple[frozenset[str], str]:
        return frozenset(game.identity.players), game.identity.round

    open_pairings = {occasion(pairing): pairing for pairing in reversed(pairings)}
    fulfilled: dict[Game, bool] = {}
    for game in games if pairings else ():
        if pairing := open_pairings.get(occasion(game)):
            game.table = game.table or pairing.table
            fulfilled[pairing] = fulfilled.get(pairing) or game.identity.players == pairing.identity.players
    pending = [pairing for pairing in reversed(open_pairings.values()) if pairing not in fulfilled]
    return pending, [pairing for pairing, has_its_colours in fulfilled.items() if not has_its_colours]


def _groups(games: list[Game], plan: Plan) -> list[Group]:
    """The groups of an event. Named rounds that bring them together, such as a final, make one more."""
    finals = [game for game in games if game.is_in_named_round]
    others = [game for game in games if not game.is_in_named_round]
    # Those on one list are one field, even if they have not all met yet.
    group_of = _groups_by_tag(others) or ({} if plan.players else _groups_by_pairings(others))
    if len(set(group_of.values())) < 2:
        return [Group("", games)]
    by_name: dict[str, list[Game]] = {name: [] for name in group_of.values()}
    for game in others:
        # A game without names has no group of its own, and is only listed.
        names = [group_of[player] for player in game.players.values()] or list(by_name)
        by_name[names[0]].append(game)
    return [Group(name, own) for name, own in by_name.items()] + (
        [Group(Phrase("Finals"), finals)] if finals else []
    )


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
                name_key(value), Phrase(_GROUP_TAGS[tag], name=value.upper()) if len(value) < 3 else value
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
        group_of[first] = Phrase("Group {name}", name=count)
        for player in members:
            newcomers = opponents[player].difference(group_of)
            members += newcomers
            group_of |= dict.fromkeys(newcomers, group_of[first])
        most_opponents = max(len(opponents[player]) for player in members)
        if most_opponents < 3 and not all(
            len(opponents[player]) == len(members) - 1 > 1 for player in members
        ):
            return {}
    return group_of | {
        player: Phrase("Group {name}", name=1) for player in opponents if player not in group_of
    }
