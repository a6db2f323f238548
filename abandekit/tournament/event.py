"""The library's interface to an event: the class `Event`, and the functions `event` and `standings`."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from abandekit.formats.plan import ATTRIBUTE_OF_KEY, Entrant, Plan, find_plan, load_plan
from abandekit.formats.player_list import read_player_list
from abandekit.formats.source import load
from abandekit.records.origin import ReadOptions
from abandekit.records.record import Record, each_record
from abandekit.support.errors import AbandekitError, ReadError
from abandekit.support.notes import collected_notes, note
from abandekit.support.wording import abridged, quoted
from abandekit.tournament import player_changes, renaming, round_changes
from abandekit.tournament.change import EventChange
from abandekit.tournament.event_folder import EventFolder, note_skipped_files
from abandekit.tournament.plan_editing import PlayerEntry
from abandekit.tournament.ranking import rank
from abandekit.tournament.standings import Standings
from abandekit.tournament.state import EventState, state_of
from abandekit.tournament.table import Table
from abandekit.tournament.warnings import warnings_about

Names = str | Iterable[str]
Players = str | os.PathLike[str] | Iterable[str | PlayerEntry]
RoundsByName = Mapping[str, int | Iterable[int]]


class Event:
    """A tournament that is stored in a folder. Get an Event from `abandekit.event`.

        event = abandekit.event("open", players=["Player A", "Player B"], rounds=3)
        abandekit.pair(event)
        event.set_result(1, "Player A", "1-0")

    The properties read the folder each time, so they are never out of date.

    Each method saves its change immediately. It returns a list of strings for the director: first any notes, and
    then the warnings that the change has caused, such as a warning about a rematch. If a change cannot be made, the
    method raises AbandekitError and changes no file.

    Attributes:
        folder: The folder's path.
        notes: The notes from the call of `abandekit.event` that returned this object. For example, they name the
            rows of an entry list that were not entered.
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

    def _save(self, make_change: Callable[..., object], *arguments: Any) -> list[str]:
        """Call `make_change(change, *arguments)`, save the change, and return its notes and warnings."""
        with collected_notes() as notes, EventFolder(self.folder).changing() as change:
            make_change(change, *arguments)
        return [*map(str, notes), *change.warnings]

    @property
    def title(self) -> str:
        return self._state().title

    @property
    def system(self) -> str:
        """The tournament system: `swiss`, `round-robin` or `double-round-robin`."""
        return self._state().plan.system

    @property
    def players(self) -> list[Entrant]:
        """The players, in the order of their pairing numbers."""
        return list(self._state().plan.players)

    @property
    def rounds(self) -> dict[int, list[Table]]:
        """A mapping from each round's number to the round's games and byes."""
        event = self._state()
        return {round.number: event.of_round(round) for round in event.rounds}

    @property
    def warnings(self) -> list[str]:
        """Everything that the director should check, such as a rematch or a name that is spelled in two ways."""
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
        """Enter or correct the result of a game.

        Args:
            round: The round's number or name.
            table: The table's number, or the name of one of the two players.
            result: The result with White first, such as `1-0` or `1/2-1/2`, or `+/-` if White wins by forfeit.
                `*` removes the result.
            score: The final score with White first, such as `14:13`.
            ruling: The arbiter's reason for overruling a scoresheet whose moves give a different result.
        """

        def make_change(change: EventChange) -> None:
            game = round_changes.find_game(change.before, round, table)
            round_changes.set_result(change, game, result, score, ruling)

        return self._save(make_change)

    def add_player(self, name: str, **values: Any) -> list[str]:
        """Enter a player. `values` are attributes of `Entrant`, such as `rating=1620`.

        If a round has already been paired, the player becomes a late entrant, who starts in the next round.
        """
        return self._save(player_changes.add_player, {"name": name} | _as_entry(values))

    def change_player(self, name: str, **values: Any) -> list[str]:
        """Set attributes of a player's `Entrant`, such as `rating=1700` or `absent=[3]`. None removes a value."""
        return self._save(player_changes.change_player, name, _as_entry(values))

    def rename_player(self, old: str, new: str) -> list[str]:
        """Change a player's name in every game and in event.yaml, which keeps the old name as another spelling."""
        return self._save(renaming.rename_player, old, new)

    def merge_players(self, spelling: str, player: str) -> list[str]:
        """Merge two names that belong to one person. The games of `spelling` go to the existing player `player`."""
        if not self._state().plan.entrant(player):
            raise AbandekitError(f"no player is called {quoted(player)}")
        return self.rename_player(spelling, player)

    def remove_player(self, name: str) -> list[str]:
        """Remove a player from the list of players. A player who has already been paired can only be withdrawn."""
        return self._save(player_changes.remove_player, name)

    def withdraw(self, name: str) -> list[str]:
        """Withdraw a player from the rest of the event. To undo this, call `change_player(name, last=None)`."""
        return self._save(player_changes.withdraw, name)

    def exchange_seats(self, round: int, name: str, other: str) -> list[str]:
        """Swap two players in the pairings of a round that neither has played yet. Two opponents swap colours."""
        return self._save(round_changes.exchange_seats, round, name, other)

    def add_game(self, round: int, white: str, black: str) -> list[str]:
        """Add a game to a round that is already paired.

        Neither player may have a game in that round. A typical pair is a late entrant and the player who has the bye.
        """
        return self._save(round_changes.add_game, round, white, black)

    def set_bye(self, round: int, name: str, kind: str) -> list[str]:
        """Give a player a bye in a round, or remove the player's bye.

        Args:
            kind: `requested` gives half a point, `granted` one point, and `absent` no point. `allotted` is the bye
                of the player who is left over in the pairing, and gives the points that event.yaml sets with `bye`.
                `none` removes the bye.
        """
        return self._save(round_changes.set_bye, round, name, kind)

    def take_back_round(self) -> list[str]:
        """Delete the pairings of the last paired round. The round must not have any results or scoresheets yet."""
        return self._save(round_changes.take_back_round)


def _as_entry(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Turn attributes of `Entrant` into keys and values for event.yaml: `first=2` becomes `from: 2`."""
    keys = {attribute: key for key, attribute in ATTRIBUTE_OF_KEY.items()}
    return {
        keys.get(name, name): list(value) if isinstance(value, tuple) else value
        for name, value in attributes.items()
    }


class PlayerUpdates(NamedTuple):
    """Changes to an event's list of players. Each field is explained under the function `event` below."""

    players: Players | None = None
    encoding: str | None = None
    add: Names = ()
    remove: Names = ()
    withdraw: Names = ()
    reinstate: Names = ()
    absent: RoundsByName | None = None
    half_point: RoundsByName | None = None
    present: RoundsByName | None = None

    @property
    def is_empty(self) -> bool:
        # An encoding changes nothing by itself.
        return self.players is None and not any(self._replace(encoding=None))


def _enter_from_path(change: EventChange, path: str, encoding: str | None) -> None:
    """Enter the players of an entry list. If `path` is a folder, enter everyone who plays in its games."""
    if Path(path).is_dir():
        records, _ = EventFolder(Path(path)).read()
        players = [{"name": entrant.name} for entrant in state_of(records, Plan()).plan.players]
    else:
        try:
            source = load(path, ReadOptions(encoding=encoding))
        except ReadError as error:
            raise error.in_file(path) from None
        players, doubtful = read_player_list(source)
        for row in doubtful:
            note(f"{path}: {row}")
    plan = change.editor.plan()
    names = {plan.listed_name(player["name"]) for player in players}
    missing = [entrant.name for entrant in plan.players if entrant.name not in names]
    # A list that has only new players is an addition, so the director does not expect anyone to be dropped.
    if 0 < len(missing) < len(plan.players):
        advice = "to withdraw a player, use {withdraw}"
        note(f"these players are not on the new list, but stay in the event: {abridged(missing)}", advice)
    player_changes.enter_players(change, players)


def _each_name(names: Names) -> Iterable[str]:
    return [names] if isinstance(names, str) else names


def _update_players(change: EventChange, updates: PlayerUpdates) -> None:
    if isinstance(updates.players, str | os.PathLike):
        _enter_from_path(change, os.fspath(updates.players), updates.encoding)
    elif updates.players is not None:
        entries = [{"name": player} if isinstance(player, str) else player for player in updates.players]
        player_changes.enter_players(change, entries)
    for name in _each_name(updates.remove):
        player_changes.remove_player(change, name)
    for name in _each_name(updates.add):
        player_changes.add_player(change, {"name": name})
    for name in _each_name(updates.reinstate):
        player_changes.change_player(change, name, {"until": None})
    for name in _each_name(updates.withdraw):
        player_changes.withdraw(change, name)
    attendance = {None: updates.present, "absent": updates.absent, "half-point": updates.half_point}
    for key, rounds_by_name in attendance.items():
        for name, rounds in (rounds_by_name or {}).items():
            for round in [rounds] if isinstance(rounds, int) else rounds:
                player_changes.set_attendance(change, name, round, key)


def update_event(folder: Path, settings: Mapping[str, Any], updates: PlayerUpdates) -> EventState:
    """Save new settings and changes to the players in one step, and return the event as it is afterwards.

    `settings` has the keys of event.yaml. A setting whose value is None is left as it is. If there is nothing to
    change, the event is only read.
    """
    settings = {key: value for key, value in settings.items() if value is not None}
    if not settings and updates.is_empty:
        if not folder.exists():
            advice = "to create an event, give at least one setting, such as {title}, or the {players}"
            raise ReadError(f"there is no folder {folder}", advice)
        return EventFolder(folder).state()
    with EventFolder(folder).changing() as change:
        player_changes.change_settings(change, settings)
        _update_players(change, updates)
    return note_skipped_files(change.after)


def event(
    folder: str | os.PathLike[str],
    *,
    players: Players | None = None,
    title: str | None = None,
    system: str | None = None,
    rounds: int | None = None,
    tiebreaks: Names | None = None,
    language: str | None = None,
    board: str | None = None,
    game: str | None = None,
    date: str | None = None,
    place: str | None = None,
    arbiter: str | None = None,
    bye: float | str | None = None,
    withdrawals: str | None = None,
    encoding: str | None = None,
    add: Names = (),
    remove: Names = (),
    withdraw: Names = (),
    reinstate: Names = (),
    absent: RoundsByName | None = None,
    half_point: RoundsByName | None = None,
    present: RoundsByName | None = None,
) -> Event:
    """Open, create or change the event in a folder, and return it.

    Any arguments besides `folder` are saved in the folder's event.yaml, all in one step. The folder and the file are
    created if necessary.

        event("open", players="entries.csv", system="swiss", rounds=5)
        event("open", withdraw="Player A", half_point={"Player B": 3})

    The arguments from `title` to `withdrawals` set the keys of event.yaml that have the same names. An empty string
    removes a key.

    Args:
        players: The players to enter. Give the path of an entry list, the path of a folder of games whose players
            are to be entered, or a list. Each item of the list is a name, or a mapping such as
            `{"name": "Player A", "rating": 1620}`. New players are added, existing players are updated, and
            nobody is removed.
        encoding: The text encoding of the entry list. By default it is detected.
        add: One name or several names to enter.
        remove: Players to remove from the list. They must not have been paired yet.
        withdraw: Players who leave the event.
        reinstate: Players whose withdrawal is cancelled.
        absent: A mapping from a player's name to the round or rounds that the player misses, for no point.
        half_point: Like `absent`, but the player gets half a point for each of the rounds.
        present: Like `absent`, but for rounds that the player will play after all.

    Raises:
        AbandekitError: If a value or the entry list cannot be used. Nothing is written then.
    """
    settings = {"title": title, "system": system, "rounds": rounds, "tiebreaks": tiebreaks}
    settings |= {"language": language, "game": game, "board": board, "date": date and str(date)}
    others = {"place": place, "arbiter": arbiter, "bye": bye, "withdrawals": withdrawals}
    updates = PlayerUpdates(players, encoding, add, remove, withdraw, reinstate, absent, half_point, present)
    opened = Event(folder)
    with collected_notes() as notes:
        update_event(opened.folder, settings | others, updates)
    opened.notes = [*map(str, dict.fromkeys(notes))]
    return opened


def state_for(
    subject: Event | Iterable[Record], event: str | os.PathLike[str] | None, system: str | None
) -> EventState:
    """Return the state of an Event, or of the event that some records form.

    `event` is the path of the event.yaml to use. By default `find_plan` finds the file that belongs to the records.
    `system` overrides the tournament system that the file states.
    """
    if not isinstance(subject, Event):
        records = list(each_record(subject))
    elif event is None:
        return EventFolder(subject.folder).state(system)
    else:
        records, _ = EventFolder(subject.folder).read()
    return state_of(records, load_plan(event) if event else find_plan(records), system)


def standings(
    records: Event | Iterable[Record],
    *,
    tiebreaks: Names | None = None,
    system: str | None = None,
    round: int | str | None = None,
    event: str | os.PathLike[str] | None = None,
) -> Standings:
    """Rank the players of an Event, or the players of some records.

        table = standings(read("records/winter-cup"), tiebreaks=["direct", "wins"])
        winner = table.rows[0].player

    A setting that you do not give is taken from event.yaml. If event.yaml does not state it either, it is guessed
    from the games. Records that cannot be counted are listed in the result's `left_out`.

    Args:
        tiebreaks: The names of the tie-breaks, in the order in which they apply. By default the usual tie-breaks
            for the system are used.
        system: `swiss`, `round-robin` or `double-round-robin`.
        round: The number or the name of the last round to count. By default all rounds count.
        event: The path of an event.yaml, or of its folder. The default is the event.yaml that was read together
            with the records, or else the one in the records' folder.

    Raises:
        AbandekitError: If a tie-break, the system or the round does not exist, or if event.yaml has an error.
    """
    return Standings(rank(state_for(records, event, system), tiebreaks, round))
