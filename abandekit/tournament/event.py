"""Which records of a tournament count, and what about them should worry its director."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from abandekit.english import listed
from abandekit.names import look_alikes
from abandekit.record import Record, game_name
from abandekit.validation.claims import named_players
from abandekit.validation.report import Report, validate

_POINTS = {"1-0": (1.0, 0.0), "0-1": (0.0, 1.0), "1/2-1/2": (0.5, 0.5), "0-0": (0.0, 0.0)}
Reason = Literal["invalid", "unfinished", "doubled", "unnamed"]


@dataclass
class Game:
    record: Record
    report: Report
    # By side: a bye has one.
    players: dict[str, str]
    round: int | None
    left_out: Reason | None = None
    why: str = ""

    @property
    def kind(self) -> str:
        termination = self.record.tags.get("Termination")
        return termination if termination in ("bye", "forfeit") else "played"

    def points(self, side: str) -> float:
        """A bye without a result is a full point."""
        return _POINTS.get(self.report.result, (1.0, 1.0))[side == "Black"]


class Outing(NamedTuple):
    """One round as one player had it. `kind` is played, forfeit, bye or absent."""

    round: int | None
    kind: str
    opponent: str | None = None
    side: str | None = None
    points: float = 0
    lead: int = 0
    game: Game | None = None


@dataclass
class Event:
    games: list[Game]
    warnings: list[str] = field(default_factory=list)

    @property
    def counted(self) -> list[Game]:
        return [game for game in self.games if not game.left_out]

    @property
    def left_out(self) -> list[Game]:
        return [game for game in self.games if game.left_out]

    @property
    def names(self) -> list[str]:
        """The values of the Event tag."""
        return list(
            dict.fromkeys(filter(None, (game.record.tags.get("Event", "").strip() for game in self.games)))
        )

    @property
    def rounds(self) -> list[int]:
        return sorted({game.round for game in self.counted if game.round is not None})

    @property
    def pairings(self) -> set[frozenset[str]]:
        """Who was paired with whom, in games left out too."""
        return {frozenset(game.players.values()) for game in self.games}

    def outings(self) -> dict[str, list[Outing]]:
        """Each player's rounds in order, with those missed if the player's games all name their round."""
        outings: dict[str, list[Outing]] = defaultdict(list)
        for game in self.counted:
            for side, name in game.players.items():
                opponent = next((other for other in game.players.values() if other != name), None)
                white, black = game.report.score if game.kind == "played" else (0, 0)
                lead = white - black if side == "White" else black - white
                outings[name].append(
                    Outing(game.round, game.kind, opponent, side, game.points(side), lead, game)
                )
        rounds = self.rounds
        for own in outings.values():
            present = {outing.round for outing in own}
            if None not in present:
                own += [Outing(number, "absent") for number in rounds if number not in present]
                own.sort(key=lambda outing: outing.round or 0)
        return dict(outings)

    def all_have_met(self) -> bool:
        players = {name for game in self.counted for name in game.players.values()}
        met = sum(len(pair) == 2 and pair <= players for pair in self.pairings)
        return met == len(players) * (len(players) - 1) // 2


def _game(record: Record) -> Game:
    report = validate(record)
    players = {side: unicodedata.normalize("NFC", name) for side, name in named_players(record).items()}
    number = re.search(r"[0-9]{1,9}", record.tags.get("Round", ""))
    game = Game(record, report, players, int(number[0]) if number else None)
    if not report.valid:
        game.left_out = "invalid"
        game.why = next(problem.message for problem in report.problems if problem.severity == "error")
    elif game.kind != "bye" and len(set(players.values())) < 2:
        game.left_out, game.why = "unnamed", "it does not name two players"
    elif game.kind != "bye" and report.result == "*":
        game.left_out, game.why = "unfinished", "it has no result"
    return game


def _same_game(first: Game, other: Game) -> bool:
    """Two sheets of one game may differ by slips, and one of them may have no moves."""
    moves, other_moves = ([ply.move.text for ply in game.record.plies] for game in (first, other))
    shared = min(len(moves), len(other_moves))
    return 2 * Levenshtein.distance(moves[:shared], other_moves[:shared]) <= shared


def _leave_out_doubles(games: list[Game]) -> None:
    """Look among the records of one pairing in one round. Without a round, date and moves must agree."""
    pairings: dict[tuple[object, ...], list[Game]] = defaultdict(list)
    for game in games:
        tags = game.record.tags
        when = (
            tags["Round"].strip()
            if game.round is not None
            else (tags.get("Date"), *game.record.moves, game.report.result)
        )
        if not game.left_out:
            pairings[tags.get("Event", "").strip(), when, *game.players.items()].append(game)
    for first, *others in pairings.values():
        copies = [game for game in others if _same_game(first, game)]
        for game in copies:
            game.left_out, game.why = "doubled", f"it repeats {game_name(first.record)}"
        if any(game.report.result != first.report.result for game in copies):
            for game in (first, *copies):
                game.left_out, game.why = "doubled", "the records of this game differ in their result"


def _warnings(event: Event) -> Iterator[str]:
    if len(event.names) > 1:
        yield f"the games are of {len(event.names)} events: {listed(event.names)}"
    appearances = Counter((name, game.round) for game in event.counted for name in game.players.values())
    rounds = defaultdict(set)
    for (name, number), count in appearances.items():
        if number is not None:
            rounds[name].add(number)
            if count > 1:
                yield f"{name} plays {'twice' if count == 2 else f'{count} times'} in round {number}"
    met = event.pairings
    for first, second in look_alikes({name for game in event.games for name in game.players.values()}):
        if frozenset((first, second)) not in met and not rounds[first] & rounds[second]:
            yield f"'{first}' and '{second}' may be one player spelled two ways"
    for game in event.counted:
        if game.kind == "bye" and game.report.result in ("1-0", "0-1") and not game.points(*game.players):
            yield f"{game_name(game.record)} is a bye whose result gives the point to the empty side"
        if game.record.plies and any(problem.code == "unfinished" for problem in game.report.problems):
            yield f"{game_name(game.record)} counts, though it did not end and names no Termination"
    undated = sum(game.round is None for game in event.counted)
    if undated and event.rounds:
        yield f"{undated} of the games name no round"


def gather(records: Iterable[Record]) -> Event:
    event = Event([_game(record) for record in records])
    _leave_out_doubles(event.games)
    event.warnings += _warnings(event)
    return event
