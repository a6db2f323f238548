"""An event as programs get it: a folder, with a method for everything that a director corrects."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from abandekit.formats.catalog import detect
from abandekit.formats.plan import Entrant, Plan, parse_system, parse_tiebreaks, plan_at, plan_for
from abandekit.formats.player_list import PlayerList, read_player_list
from abandekit.formats.source import Source, load
from abandekit.records.origin import Options
from abandekit.records.record import Record, each_record
from abandekit.support.errors import AbandekitError, ReadError
from abandekit.support.notes import collected_notes, note
from abandekit.support.wording import Message, abridged
from abandekit.tournament import player_changes, renaming, round_changes
from abandekit.tournament.change import EventChange
from abandekit.tournament.event_folder import EventFolder
from abandekit.tournament.plan_editing import Player
from abandekit.tournament.ranking import rank
from abandekit.tournament.standings import Standings
from abandekit.tournament.state import EventState, state_of
from abandekit.tournament.table import Table
from abandekit.tournament.warnings import warnings_about

Rounds = Mapping[str, int | Iterable[int]]
# `from` is a keyword of Python, and `half-point` is no name.
_KEYS = {
    "first": "from",
    "last": "until",
    "half_point": "half-point",
    "spellings": "also",
    "categories": "category",
}


class Event:
    """A tournament in a folder. `abandekit.event` gives it.

    Its attributes read the folder each time, so they are never out of date. Each method saves its change at once,
    whole or not at all, and returns sentences for the director, such as the warning that a change makes a rematch.
    A method raises AbandekitError for a change that cannot be made. `notes` are those of the call that gave the event.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.notes: list[str] = []

    def __repr__(self) -> str:
        return f"<Event {self.folder}>"

    def __fspath__(self) -> str:
        return os.fspath(self.folder)

    def _state(self) -> EventState:
        return EventFolder(self.folder).state()

    def _change(self, make: Callable[..., object], *arguments: Any) -> list[str]:
        with EventFolder(self.folder).changing() as change:
            make(change, *arguments)
        return [*change.notes, *change.warnings]

    @property
    def title(self) -> str:
        return self._state().title

    @property
    def system(self) -> str:
        return self._state().plan.system

    @property
    def players(self) -> list[Entrant]:
        """The players in the order of their pairing numbers."""
        return list(self._state().plan.players)

    @property
    def rounds(self) -> dict[int, list[Table]]:
        """The tables of each round, by the round's number."""
        event = self._state()
        return {round.number: event.of_round(round) for round in event.rounds}

    @property
    def warnings(self) -> list[str]:
        return warnings_about(self._state())

    def set_result(
        self,
        round: int | str,
        table: int | str,
        result: str,
        *,
        score: str | None = None,
        ruling: str | None = None,
    ) -> list[str]:
        """Enter or correct the result of a game, which is given by its table's number or by one player's name.

        Args:
            result: White first, as in `1-0`, `1/2-1/2`, or `+/-` for a forfeit. `*` takes the result back.
            ruling: The arbiter's reason. It is needed if a sheet's moves give another result.
        """

        def make(change: EventChange) -> None:
            round_changes.set_result(
                change, round_changes.find_game(change.before, round, table), result, score, ruling
            )

        return self._change(make)

    def add_player(self, name: str, **values: Any) -> list[str]:
        """Enter a player, with values such as `rating=1620`. After round 1 is paired, the player is a late entry."""
        return self._change(player_changes.add_player, {"name": name} | _as_keys(values))

    def change_player(self, name: str, **values: Any) -> list[str]:
        """Set attributes of a player, such as `rating=1700` or `absent=[3]`. None removes a value."""
        return self._change(player_changes.change_player, name, _as_keys(values))

    def rename_player(self, old: str, new: str) -> list[str]:
        """Correct a name in every game and on the list."""
        return self._change(renaming.rename_player, old, new)

    def merge_players(self, spelling: str, player: str) -> list[str]:
        """Make one player of two. The games under `spelling` go to `player`, who must be in the event."""
        if not self._state().plan.entrant(player):
            raise AbandekitError(Message("no player is called {name:quoted}", name=player))
        return self.rename_player(spelling, player)

    def remove_player(self, name: str) -> list[str]:
        """Take a player who has not been paired off the list."""
        return self._change(player_changes.remove_player, name)

    def withdraw(self, name: str) -> list[str]:
        """Pair a player no more. `change_player(name, last=None)` takes that back."""
        return self._change(player_changes.withdraw, name)

    def exchange_seats(self, round: int, name: str, other: str) -> list[str]:
        """Let two players change places in a round that they have not played yet. Two opponents change colours."""
        return self._change(round_changes.exchange_seats, round, name, other)

    def add_game(self, round: int, white: str, black: str) -> list[str]:
        """Pair two players who have no game in a paired round, such as a late entrant and the player with the bye."""
        return self._change(round_changes.add_game, round, white, black)

    def set_bye(self, round: int, name: str, kind: str) -> list[str]:
        """Give a player a bye that is `requested` (½), `granted` (1), `absent` (0) or `allotted`; or `none`."""
        return self._change(round_changes.set_bye, round, name, kind)

    def take_back_round(self) -> list[str]:
        """Remove the pairings of the last round, if it has no result yet."""
        return self._change(round_changes.take_back_round)


def _as_keys(values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        _KEYS.get(name, name): list(value) if isinstance(value, tuple) else value
        for name, value in values.items()
    }


def entry_list(source: Source) -> PlayerList:
    """An entry list, with its file named in errors and notes. Raises ReadError."""
    try:
        players, doubtful, notes = read_player_list(source)
    except ReadError as error:
        raise error.in_file(source.name) from None
    if encoding := detect(source).is_text and source.encoding_note():
        note(*encoding)
    return PlayerList(players, doubtful, [f"{source.name}: {text}" for text in notes])


def _enter_from_file(change: EventChange, path: str, encoding: str | None) -> None:
    players: list[dict[str, Any]]
    if Path(path).is_dir():
        players = [
            {"name": own.name} for own in state_of(EventFolder(Path(path)).read()[0], Plan()).plan.players
        ]
    else:
        try:
            source = load(path, Options(encoding=encoding))
        except ReadError as error:
            raise error.in_file(path) from None
        players, doubtful, notes = entry_list(source)
        change.notes += [*notes, *(f"{path}: {row}" for row in doubtful)]
    plan = change.revision.plan()
    names = {plan.listed_name(player["name"]) for player in players}
    kept = [own.name for own in plan.players if own.name not in names]
    # A list of the newcomers alone is not meant to leave anyone out.
    if 0 < len(kept) < len(plan.players):
        note(
            f"not on this list, but still in the event: {abridged(kept)}",
            "to withdraw a player, use {withdraw}",
        )
    player_changes.enter_players(change, players)


def _names(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def event(
    folder: str | os.PathLike[str],
    *,
    players: str | os.PathLike[str] | Iterable[str | Player] | None = None,
    title: str | None = None,
    system: str | None = None,
    rounds: int | None = None,
    tiebreaks: Iterable[str] | str | None = None,
    language: str | None = None,
    board: str | None = None,
    game: str | None = None,
    date: str | None = None,
    place: str | None = None,
    arbiter: str | None = None,
    bye: float | str | None = None,
    withdrawals: str | None = None,
    encoding: str | None = None,
    add: str | Iterable[str] = (),
    remove: str | Iterable[str] = (),
    withdraw: str | Iterable[str] = (),
    reinstate: str | Iterable[str] = (),
    absent: Rounds | None = None,
    half_point: Rounds | None = None,
    present: Rounds | None = None,
) -> Event:
    """The event in a folder. Whatever else is given is first written into its event.yaml, all in one save.

    The settings from `title` to `withdrawals` are keys of that file, and an empty text removes one.

    Args:
        players: An entry list's file; a folder, for those who play in its games; or names, and mappings with a
            player's keys. New players are added, the others updated, and none is removed.
        encoding: That of the entry list, if it is text and not UTF-8.
        add, remove: Players to enter, and players who have not been paired to take off the list.
        withdraw, reinstate: Players who leave the event, and players who do not leave after all.
        absent, half_point: For a name, the rounds that the player misses: without a point, or with half a point.
        present: For a name, the rounds that the player does not miss after all.

    Raises:
        AbandekitError: With nothing written, for a value or an entry list that cannot be used.
    """
    order = None if tiebreaks is None else list(parse_tiebreaks(tiebreaks))
    given = {"title": title, "system": system and parse_system(system), "rounds": rounds, "tiebreaks": order}
    given |= {"language": language, "game": game, "board": board, "date": date and str(date), "place": place}
    settings = given | {"arbiter": arbiter, "bye": bye, "withdrawals": withdrawals}
    settings = {key: value for key, value in settings.items() if value is not None}
    steps: list[tuple[Any, ...]] = [(player_changes.change_settings, settings)] if settings else []
    if isinstance(players, str | os.PathLike):
        steps.append((_enter_from_file, os.fspath(players), encoding))
    elif players is not None:
        steps.append(
            (
                player_changes.enter_players,
                [{"name": own} if isinstance(own, str) else own for own in players],
            )
        )
    steps += [(player_changes.remove_player, name) for name in _names(remove)]
    steps += [(player_changes.add_player, {"name": name}) for name in _names(add)]
    steps += [(player_changes.change_player, name, {"until": None}) for name in _names(reinstate)]
    steps += [(player_changes.withdraw, name) for name in _names(withdraw)]
    for key, by_name in ((None, present), ("absent", absent), ("half-point", half_point)):
        for name, numbers in (by_name or {}).items():
            numbers = [numbers] if isinstance(numbers, int) else numbers
            steps += [(player_changes.set_attendance, name, number, key) for number in numbers]
    files, result = EventFolder(Path(folder)), Event(folder)
    with collected_notes() as notes:
        if steps:
            with files.changing() as change:
                for make, *arguments in steps:
                    make(change, *arguments)
            result.notes = change.notes
        else:
            files.state()
    result.notes += map(str, dict.fromkeys(notes))
    return result


def state_for(
    subject: Event | Iterable[Record], event: str | os.PathLike[str] | None, system: str | None
) -> EventState:
    """The state of an Event, or of records with the event.yaml that is given, was read with them or lies beside them."""
    if isinstance(subject, Event) and event is None:
        return EventFolder(subject.folder).state(system)
    records = (
        EventFolder(subject.folder).read()[0] if isinstance(subject, Event) else list(each_record(subject))
    )
    return state_of(records, plan_at(event) if event else plan_for(records), system)


def standings(
    records: Event | Iterable[Record],
    *,
    tiebreaks: Iterable[str] | str | None = None,
    system: str | None = None,
    round: int | str | None = None,
    event: str | os.PathLike[str] | None = None,
) -> Standings:
    """Rank the players of an Event, or of some records. Records that cannot count are listed in `left_out`.

    What is not given here is taken from the event's file, and what that does not state is guessed.

    Args:
        tiebreaks: Their names in order, such as `["direct", "wins"]`. By default those usual for the system.
        system: `swiss`, `round-robin` or `double-round-robin`. By default it is told from the pairings.
        round: The number or name of the last round that counts.
        event: An event.yaml, or its folder. By default the one that was read with the records, or lies beside them.

    Raises:
        AbandekitError: For a tie-break, system or round that does not exist, or a wrong entry in event.yaml.
    """
    return Standings(rank(state_for(records, event, system), tiebreaks, round))
