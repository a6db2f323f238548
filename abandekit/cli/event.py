"""The command `abandekit event`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

from abandekit.cli import options
from abandekit.cli.output import FINE, say, warn
from abandekit.support.errors import AbandekitError
from abandekit.support.terminal import aligned
from abandekit.support.wording import counted, quoted
from abandekit.tournament.event import PlayerUpdates, update_event
from abandekit.tournament.state import EventState
from abandekit.tournament.warnings import warnings_about

_entry = partial(options.option, section="Entering players")
_change = partial(options.option, "NAME", section="Changing the list of players (each can be repeated)")
_absence = partial(options.option, "NAME=ROUND", section="Absences (each can be repeated)")
_setting = partial(options.option, section="Settings (an empty text removes a setting)")
_Text = str | None
_Texts = list[str] | None

_PLAYERS_HELP = (
    "Enter the players of an entry list, which is a spreadsheet or a text file with one player in each row."
    " If LIST is a folder of games, enter everyone who plays in them. Nobody is removed."
)
_SYSTEM_HELP = f"{options.SYSTEM_HELP} Default: guessed from the games. The pair command assumes swiss."
_TIEBREAKS_HELP = f"{options.TIEBREAKS_HELP} Default: the usual tie-breaks for the system."
_BYE_HELP = "Points for the player who is left over when a Swiss round is paired. Default: 1."
_WITHDRAWALS_HELP = (
    "What happens when a player leaves a round robin. With forfeit, the player loses the remaining games. With annul,"
    " the player's results are dropped if the player has played fewer than half of the games. Default: forfeit."
)


@dataclass(frozen=True)
class _PlayerOptions:
    players: Annotated[_Text, _entry("LIST", _PLAYERS_HELP)] = None
    encoding: Annotated[_Text, _entry("NAME", "Text encoding of the entry list. Default: detected.")] = None
    add: Annotated[_Texts, _change("Enter one player.")] = None
    remove: Annotated[_Texts, _change("Remove a player who has not been paired yet.")] = None
    withdraw: Annotated[_Texts, _change("Withdraw a player from the rest of the event.")] = None
    reinstate: Annotated[_Texts, _change("Cancel a player's withdrawal.")] = None
    absent: Annotated[_Texts, _absence("The player misses this round, and gets no point.")] = None
    half_point: Annotated[_Texts, _absence("The player misses this round, and gets half a point.")] = None
    present: Annotated[_Texts, _absence("The player plays this round after all.")] = None

    def as_updates(self) -> PlayerUpdates:
        names = (self.add or [], self.remove or [], self.withdraw or [], self.reinstate or [])
        absent = _rounds_by_name("--absent", self.absent)
        half_point = _rounds_by_name("--half-point", self.half_point)
        present = _rounds_by_name("--present", self.present)
        return PlayerUpdates(self.players, self.encoding, *names, absent, half_point, present)


@dataclass(frozen=True)
class _Settings:
    """The options that set keys of event.yaml. Each field has the name of its key."""

    title: Annotated[_Text, _setting("TEXT", "The event's name. Default: the games' Event tag.")] = None
    system: Annotated[_Text, _setting("NAME", _SYSTEM_HELP)] = None
    rounds: Annotated[_Text, _setting("N", "The number of rounds. Optional in a round robin.")] = None
    tiebreaks: Annotated[_Text, _setting("NAME,...", _TIEBREAKS_HELP)] = None
    language: Annotated[_Text, _setting("en|de|it", "Language of printouts and site. Default: en.")] = None
    game: Annotated[_Text, _setting("GAME", "The game: abande or abeo. Default: abande.", "--rules")] = None
    board: Annotated[_Text, _setting("NAME", "The board that the event is played on. Default: hex.")] = None
    date: Annotated[_Text, _setting("DAY", "A day, or a range such as '2027-03-06 to 2027-03-07'.")] = None
    place: Annotated[_Text, _setting("TEXT", "Where the event is played.")] = None
    arbiter: Annotated[_Text, _setting("NAME", "The arbiter's name.")] = None
    bye: Annotated[_Text, _setting("1|0.5|0", _BYE_HELP)] = None
    withdrawals: Annotated[_Text, _setting("forfeit|annul", _WITHDRAWALS_HELP)] = None


def event(folder: options.EventFolder, players: _PlayerOptions, settings: _Settings) -> int:
    """Set up a tournament, or change its settings and players.

    The settings and the players are stored in the file event.yaml in FOLDER. The folder and the file are created if
    necessary, and a setting that you do not give keeps its value. The command then prints the players in the order
    of their pairing numbers. Without options, it only prints them.

    Example: abandekit event open --players records/autumn-open/entries.csv --system swiss --rounds 4
    """
    state = update_event(Path(folder), vars(settings), players.as_updates())
    say(_summary_lines(folder, state))
    warn(warnings_about(state))
    return FINE


def _rounds_by_name(option: str, texts: list[str] | None) -> dict[str, list[int]]:
    """Parse the values of an option such as `--absent`: `Player A=3,4` becomes `{"Player A": [3, 4]}`."""
    rounds: dict[str, list[int]] = defaultdict(list)
    for text in texts or []:
        name, _, numbers = text.rpartition("=")
        parts = [part.strip() for part in numbers.split(",")]
        if not name.strip() or not all(part.isdecimal() and len(part) < 10 for part in parts):
            raise AbandekitError(f"{option} takes NAME=ROUND, as in 'Player A=3', not {quoted(text)}")
        rounds[name] += map(int, parts)
    return rounds


def _summary_lines(folder: str, event: EventState) -> Iterator[str]:
    """Yield a line with the event's main settings, and then a line for each player."""
    plan, rows = event.plan, []
    for player in plan.players:
        if player.is_listed:
            details = [str(player.rating or ""), player.club, ", ".join(player.categories), player.attendance]
            rows.append([str(player.number), player.name, *details])
    # Before the first game, a guessed system would mean nothing, so it is not shown.
    system = plan.system if event.tables or plan.is_swiss or event.schedule else ""
    rounds = counted(event.planned_rounds, "round") if event.planned_rounds else ""
    facts = [event.title, system, rounds, counted(len(rows), "player"), plan.date, plan.place, plan.arbiter]
    yield f"{plan.file or folder}: {', '.join(filter(None, facts))}"
    yield from aligned(rows, to_the_left=(1, 3, 4, 5))
