"""Pairing an event's next round. gacrux does it: by FIDE's Dutch rules, or by Berger's tables."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from abandekit.formats.plan import Entrant, Plan
from abandekit.formats.spreadsheets.delimited import csv_lines
from abandekit.records.record import Record, game_name
from abandekit.rules.variants import DEFAULT, find_variant
from abandekit.support.errors import AbandekitError
from abandekit.support.files import Replacement, replace_all
from abandekit.support.terminal import aligned, inert
from abandekit.support.wording import Message, Phrase
from abandekit.tournament.doubts import gap_warning, strangers
from abandekit.tournament.event import Event, gather
from abandekit.tournament.game import Game
from abandekit.tournament.ranking import Ranking, rank
from abandekit.tournament.standings import game_as_dict
from abandekit.tournament.trf import check_rounds, in_starting_order, trf_text

MOST_PLAYERS = 500
# Who moves first, and so is Black, and who second. A bye has no second.
Pair = tuple[Entrant, Entrant | None]


class CannotPair(AbandekitError):
    """The next round cannot be paired yet, or not at all. Each of its arguments is a line that says what is in the way."""

    def __str__(self) -> str:
        return "\n".join(self.args)


@dataclass
class Pairings:
    """One round of an event. `records` has its games by table, and then its byes.

    `file` is where the round was written, or None if nothing was. `warnings` are sentences for the director.
    """

    round: int
    records: list[Record]
    warnings: list[str]
    file: Path | None
    _event: Event

    def as_dict(self) -> dict[str, Any]:
        """What `abandekit pair --format json` prints for this."""
        games, byes = games_and_byes(self._event, self.round)
        return {"round": self.round, "games": [*map(game_as_dict, games)], "byes": [name for name, _ in byes]}

    def __str__(self) -> str:
        games, byes = games_and_byes(self._event, self.round)
        rows = [["Table", "White", "Black"], *([game.table, *game.players.values()] for game in games)]
        rows += [["", name, what] for name, what in byes]
        title = ", ".join(filter(None, [self._event.title, f"Round {self.round}"]))
        return "\n".join(map(inert, [title, "", *aligned(rows, to_the_left=(1, 2))]))


def pairings_of(event: Event, number: int, warnings: list[str]) -> Pairings:
    return Pairings(number, [game.record for game in event.of_round(number)], warnings, None, event)


def event_of(pairings: Pairings) -> Event:
    return pairings._event  # noqa: SLF001


def games_and_byes(event: Event, number: int) -> tuple[list[Game], list[tuple[str, str]]]:
    """A round's games, and the players who have none, each with what they have instead."""
    games, byes = [], list[tuple[str, str]]()
    for game in event.of_round(number):
        if game.kind == "bye":
            points = {1: Phrase("bye, 1 point"), 0.5: Phrase("bye, ½ point"), 0: Phrase("bye")}
            byes += [(name, points[game.points(side)]) for side, name in game.players.items()]
        elif game.kind == "forfeit" and not game.table:
            winners = [side for side in game.players if game.points(side)]
            byes += [
                (game.players[side], Phrase("wins by forfeit: {name} is away", name=game.opponent(side)))
                for side in winners
            ]
        elif len(game.players) == 2:
            games.append(game)
    return games, byes


def _obstacles(ranking: Ranking) -> Iterator[str]:
    """The results that are missing. Those of earlier rounds do not change the pairings of a round robin."""
    event = ranking.event
    first = 1 if ranking.is_swiss else event.last_round
    for game in event.pending + event.lacking:
        if game.is_pairing and (game.round_tag.number or first) >= first:
            code = (
                "table {table} of round {round} has no result: {game}"
                if game.table
                else "{game} has no result"
            )
            yield Message(code, table=game.table, round=game.round_tag.number, game=game_name(game.record))
        elif (game.round_tag.number or first) >= first:
            yield Message("{game} does not count: {why}", game=game_name(game.record), why=game.why)
    unknown = set(strangers(event))
    for gap in ranking.gaps:
        # One player alone is no lost game, unless that round has a name which may be theirs.
        has_stranger = any(unknown.intersection(game.players.values()) for game in event.of_round(gap.round))
        if gap.round >= first and (len(gap.names) > 1 or has_stranger):
            yield gap_warning(gap, event.plan)
    for number in range(max(first, 1), event.last_round):
        if not event.of_round(number):
            yield Message("there is no record of round {round}", round=number)


def _swiss(ranking: Ranking, number: int, present: set[str]) -> list[Pair]:
    # Only pairing pays for loading the engine and its graph library.
    from gacrux.gacruxexeptions import GacruxError, GacruxNoLegalPairing
    from gacrux.pairingdutch import pairing_dutch
    from gacrux.trf2json import trf2json

    players, reader = in_starting_order(ranking), trf2json()
    reader.parse_file(trf_text(ranking), False)
    tournament = reader.get_tournament(1)
    for competitor in tournament["competitors"]:
        competitor["present"] = players[competitor["cid"] - 1].name in present
    try:
        brackets = pairing_dutch(tournament, number, {"experimental": [], "verbose": 0}).compute_pairing(
            False
        )
    except GacruxNoLegalPairing:
        code = (
            "there is no legal pairing for round {round}: any would have a rematch, a second bye, or one colour too"
            " often. End the event, or type this round's pairings yourself"
        )
        raise CannotPair(Message(code, round=number)) from None
    except GacruxError as error:
        raise CannotPair(Message("the pairing engine has failed: {error}", error=error)) from error
    pairs = sorted(
        (pair for bracket in brackets for pair in bracket["pairs"]), key=lambda pair: pair["board"]
    )
    return [(players[pair["w"] - 1], players[pair["b"] - 1] if pair["b"] else None) for pair in pairs]


def _round_robin(ranking: Ranking, number: int) -> list[Pair]:
    from gacrux.berger import bergertables

    event = ranking.event
    players = [entrant for entrant in in_starting_order(ranking) if event.plan.entrant(entrant.name)]
    seats: list[Entrant | None] = [*players, None]
    table = bergertables(len(players))["pairing"]
    cycle, index = divmod(number - 1, len(table))
    if cycle >= (2 if ranking.system == "double-round-robin" else 1):
        raise CannotPair(Message("all have met, so there is no round {round}", round=number))

    def pairs_of(round: int) -> Iterator[Pair]:
        for board in table[round].values():
            both = [seats[board[side] - 1] for side in (("black", "white") if cycle else ("white", "black"))]
            first, *second = filter(None, both)
            yield first, second[0] if second else None

    earlier = (game for round in range(number - index, number) for game in event.of_round(round))
    met = {frozenset(game.players.values()) for game in earlier}
    # A rematch in any later round shows now, while the cause can still be taken back.
    for first, second in (pair for round in range(index + 1, len(table) + 1) for pair in pairs_of(round)):
        if second and frozenset([first.name, second.name]) in met:
            code = (
                "there is no legal pairing for round {round}: by Berger's table {first} is yet to play {second}, but they"
                " have met. The players or their seeding have changed, or an earlier round did not follow the table"
            )
            raise CannotPair(Message(code, round=number, first=first.name, second=second.name))
    return list(pairs_of(index + 1))


def _records(ranking: Ranking, number: int, pairs: list[Pair], present: set[str]) -> list[Record]:
    """A round's records. In a round robin a bye has no point, and one who is away loses by forfeit."""
    plan, tables = ranking.event.plan, count(1)
    variant = find_variant(plan.game, plan.board)
    shared = {"Event": plan.title or next(iter(ranking.event.names), ""), "Round": str(number)}
    shared |= {} if variant is DEFAULT else {"Game": variant.rules.name, "Board": variant.board_name}
    games, others = [], []
    for black, white in pairs:
        if white and {black.name, white.name} <= present:
            games.append(
                {"Table": str(next(tables)), "White": white.name, "Black": black.name, "Result": "*"}
            )
        elif white:
            result = "1-0" if white.name in present else "0-1" if black.name in present else "0-0"
            others.append(
                {"White": white.name, "Black": black.name, "Result": result, "Termination": "forfeit"}
            )
        else:
            # A bye is written as White's game, whichever seat the engine gave it.
            others.append(
                {"White": black.name, "Black": "BYE", "Result": "1-0" if ranking.is_swiss else "0-0"}
            )
    return [
        Record({name: value for name, value in (shared | tags).items() if value}) for tags in games + others
    ]


def next_round(records: list[Record], plan: Plan) -> Pairings:
    """Raises CannotPair, and AbandekitError for an event of a kind that is not paired."""
    notes = []
    if not plan.players:
        plan = replace(plan, players=tuple(map(Entrant, gather(records, plan).everyone)))
        notes.append("the event has no list of players, so all who have played are paired, unrated")
    if not 2 <= len(plan.players) <= MOST_PLAYERS:
        code = "pairing is for 2 to {most} players, and the event lists {count}; abandekit event enters them"
        raise AbandekitError(Message(code, most=MOST_PLAYERS, count=len(plan.players)))
    ranking = rank(records, plan, system=plan.system or "swiss")
    number = ranking.event.last_round + 1
    if obstacles := list(_obstacles(ranking)):
        hints = [warning for warning in ranking.warnings if warning not in obstacles]
        raise CannotPair(Message("round {round} cannot be paired yet", round=number), *obstacles, *hints)
    if 0 < ranking.rounds < number:
        raise CannotPair(
            Message("all {rounds} rounds have been played", rounds=ranking.rounds), *ranking.warnings
        )
    check_rounds(ranking)
    # Who has asked for a bye has a record in the round already.
    excused = {name for game in ranking.event.of_round(number) for name in game.players.values()}
    if excused and not ranking.is_swiss:
        code = "round {round} has a bye of {names:and} already; in a round robin, state an absence instead"
        raise CannotPair(Message(code, round=number, names=sorted(excused)))
    present = {entrant.name for entrant in plan.players if entrant.is_expected(number)} - excused
    if len(present) < 2:
        raise CannotPair(Message("fewer than two players are there for round {round}", round=number))
    pairs = _swiss(ranking, number, present) if ranking.is_swiss else _round_robin(ranking, number)
    new = _records(ranking, number, pairs, present)
    return pairings_of(gather(records + new, plan), number, notes + ranking.warnings)


def save_round(pairings: Pairings, folder: Path) -> Path:
    """Write a new round as a list into which its results can be typed. The caller holds the folder `locked`."""
    records = [record for record in pairings.records if not record.origin.file]
    used = {name for record in records for name in record.tags}
    columns: list[str] = [name for name in ("Event", "Game", "Board") if name in used]
    columns += ["Round", "Table", "White", "Black", "Result", "Score", "Termination", "Moves"]
    text = "".join(
        csv_lines([columns, *([record.tags.get(name, "") for name in columns] for record in records)])
    )
    name = f"round-{pairings.round}"
    paths = (folder / f"{name}{f'-{number}' if number > 1 else ''}.csv" for number in count(1))
    path = next(path for path in paths if not os.path.lexists(path))
    # Without the mark, Excel takes UTF-8 for another encoding.
    replace_all([Replacement(path, None, text.encode("ascii" if text.isascii() else "utf-8-sig"))])
    return path


def unseated(event: Event, number: int) -> list[str]:
    """Those on the list who should play a round, and have no record in it."""
    seated = {name for game in event.of_round(number) for name in game.players.values()}
    return [own.name for own in event.plan.players if own.is_expected(number) and own.name not in seated]


def exchange(event: Event, number: int, name: str, other: str) -> list[Record]:
    """The records of a round in which two players have changed places, before either has played."""
    places = {name: other, other: name}
    open_games = [game for game in event.of_round(number) if game.is_pairing or game.kind == "bye"]
    seats = {
        game: {side: places[own] for side, own in game.players.items() if own in places}
        for game in open_games
    }
    if name == other or sum(map(len, seats.values())) + (other in unseated(event, number)) != 2:
        raise AbandekitError("only two players who have not played this round yet can change places")
    return [game.record.with_tags(tags) for game, tags in seats.items() if tags]
