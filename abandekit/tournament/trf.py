"""Writes an event as a TRF, FIDE's Tournament Report File, so that chess programs can check or continue the event.

The pairing engine gacrux is given the event in this format too. Each line of a TRF starts with a code of three
characters: `001` is a player with all of the player's results, and the other codes are settings.

In chess, White moves first, and in Abande, Black does. The colour `w` in the file therefore means Abande's Black.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, takewhile

from abandekit.formats.plan import MOST_ROUNDS, Entrant
from abandekit.notation.dates import parse_period
from abandekit.records.rounds import Round
from abandekit.support.errors import WriteError
from abandekit.support.notes import note
from abandekit.support.wording import counted, listed
from abandekit.tournament.ranking import Ranking, rank_group
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table

_FIDE_TIEBREAKS = {
    "direct": "DE",
    "wins": "WIN",
    "buchholz": "BH",
    "buchholz-cut1": "BH/C1",
    "sonneborn-berger": "SB",
}
# Each system's description for line 092, and its code for line 192.
_SYSTEMS = {
    "swiss": ("Individual: Swiss-System", "FIDE_DUTCH"),
    "round-robin": ("Individual: Round-Robin", "BERGER_ROUNDROBIN"),
    "double-round-robin": ("Individual: Double Round-Robin", "FIDE_DOUBLEROUNDROBIN"),
}
# For each kind of table, the result codes for 0 points, ½ point and 1 point.
_RESULT_CODES = {"played": "0=1", "forfeit": "-D+", "bye": "ZHF"}
_NOT_PAIRED = "0000 - Z"
_NAME_WIDTH = 33
_MOST_PLAYERS = 9999


def require_trf_compatible(event: EventState, allows_matches: bool = False) -> None:
    """Raise WriteError if a TRF cannot represent the event.

    The event must have one group, and every table must be in a numbered round. A player may have only one table in
    a round, unless `allows_matches` is true.
    """
    if len(event.groups) > 1:
        raise WriteError(
            "the event has several groups, but pairing and TRF need one; put each group in its own folder"
        )
    games: dict[tuple[str, int], list[str]] = defaultdict(list)
    for table in (table for table in event.tables if table.players):
        if not 0 < table.round_number <= MOST_ROUNDS:
            raise WriteError(
                f"{table.main.name} has no round number from 1 to {MOST_ROUNDS}, which pairing and TRF need"
            )
        for name in table.players.values():
            games[name, table.round_number].append(table.main.name)
    for (name, round), names in games.items():
        if len(names) > 1 and not allows_matches:
            raise WriteError(
                f"{name} has several games in round {round}, but pairing and TRF allow only one: {listed(names)}"
            )


def _to_ascii(text: str) -> str:
    """Return text as one line of ASCII. Programs disagree about a TRF's encoding, and find its columns by position."""
    from anyascii import anyascii

    return " ".join("".join(filter(str.isprintable, anyascii(text))).split())


def _allotted_points(event: EventState) -> float:
    """Return the points for the result code `U`: an allotted bye in a Swiss, or a rest round in a round robin."""
    return event.plan.bye if event.plan.is_swiss else 0


def _result_code(event: EventState, table: Table, side: str) -> str:
    if table.bye in ("allotted", "rest") and table.points(side) == _allotted_points(event):
        return "U"
    return _RESULT_CODES[table.kind][int(2 * table.points(side))]


def _player_lines(
    event: EventState, players: list[Entrant], tiebreaks: list[str], last: int
) -> Iterator[str]:
    """Yield a `001` line for each player, with the results of the rounds from 1 to `last`."""
    numbers = {entrant.name: number for number, entrant in enumerate(players, 1)}
    played = event.up_to(Round(last))
    rows = {row.player: row for row in rank_group(played, played.groups[0], tiebreaks).rows}
    cells = {}
    # Other programs reject a game without a result, so a game that does not count is written as "not paired".
    for table in played.counted:
        for side, name in table.players.items():
            opponent = table.opponent(side)
            against = f"{numbers[opponent]:4} {'w' if side == 'Black' else 'b'}" if opponent else "0000 -"
            cells[name, table.round_number] = f"{against} {_result_code(event, table, side)}"
    for number, (name, rating, *_) in enumerate(players, 1):
        points, rank = (rows[name].points, rows[name].rank) if name in rows else (0, len(rows) + 1)
        rounds = "".join(f"  {cells.get((name, round), _NOT_PAIRED)}" for round in range(1, last + 1))
        who = f"{_to_ascii(name)[:_NAME_WIDTH]:{_NAME_WIDTH}} {rating or '':>4}"
        yield f"001 {number:4}{'':6}{who}{'':28}{points:4.1f} {rank:4}{rounds}"


def _absence_lines(event: EventState, players: list[Entrant], round: int) -> Iterator[str]:
    """Yield the lines that list who must not be paired in a Swiss round: `240`, and `XXZ` for older programs."""
    byes = {
        name: _result_code(event, table, side)
        for table in event.of_round(round)
        if table.bye and table.bye != "allotted"
        for side, name in table.players.items()
    }
    by_code: dict[str, list[int]] = defaultdict(list)
    for number, entrant in enumerate(players, 1):
        if entrant.name in byes or not entrant.is_expected(round):
            by_code[byes.get(entrant.name, "Z")].append(number)
    for code, numbers in sorted(by_code.items()):
        yield f"240 {code} {round:03}" + "".join(f" {number:04}" for number in numbers)
    if by_code:
        yield "XXZ " + " ".join(map(str, sorted(chain(*by_code.values()))))


def _format_trf(event: EventState, tiebreaks: list[str], last: int, with_absences: bool) -> str:
    """Return the TRF of the rounds from 1 to `last`. `with_absences` adds who will miss the next round of a Swiss."""
    plan, members = event.plan, set(event.groups[0].players)
    players = [entrant for entrant in plan.players if entrant.name in members]
    if len(players) > _MOST_PLAYERS:
        raise WriteError(f"a TRF can contain at most {_MOST_PLAYERS:,} players")
    # The last round of a Swiss is paired by special rules. If the number of rounds is not stated, we write a number
    # that is large enough for the next round not to be the last.
    rounds = max(event.planned_rounds, last) if event.planned_rounds or not plan.is_swiss else last + 2
    first_day, last_day = (f"{day:%Y/%m/%d}" for day in parse_period(plan.date)) if plan.date else ("", "")
    system_description, system_code = _SYSTEMS[plan.system]
    allotted = _allotted_points(event)
    header = {
        "012": _to_ascii(event.title) or "Tournament",
        "022": _to_ascii(plan.place),
        "042": first_day,
        "052": last_day,
        "062": str(len(players)),
        "092": system_description,
        "102": _to_ascii(plan.arbiter),
        "142": str(rounds),
        # The first player's colour in round 1.
        "152": "W",
        # The points for each result. They are needed only if the allotted bye (P) is not worth 1 point.
        "162": "" if allotted == 1 else f" W 1.0    D 0.5    L 0.0    A 0.0    P {allotted:.1f}",
        "192": system_code,
        "212": ",".join(["PTS", *(_FIDE_TIEBREAKS[name] for name in tiebreaks)]),
        "###": "Abande: w is Black, who moves first. The ranks use only the tie-breaks of line 212.",
        # The number of rounds again, for older programs.
        "XXR": str(rounds),
    }
    lines = [f"{code} {value}" for code, value in header.items() if value]
    lines += _player_lines(event, players, tiebreaks, last)
    if with_absences and plan.is_swiss and last < rounds:
        lines += _absence_lines(event, players, last + 1)
    return "".join(f"{line}\n" for line in lines)


def _last_round_in_trf(event: EventState) -> int:
    """Return the last round that has a result. In a Swiss, return the round before it if some results are missing."""
    begun = max((game.round_number for game in event.games if game.records), default=0)
    is_incomplete = event.plan.is_swiss and any(game.round_number == begun for game in event.pending)
    return begun - 1 if is_incomplete else begun


def trf_text(ranking: Ranking) -> str:
    """Return the TRF of a ranked event, with a note on anything left out.

    Raise WriteError if a TRF cannot represent the event at all.

    FIDE has no tie-break like `score-difference`. The ranks in the file use only the tie-breaks that come before it.
    """
    event, last = ranking.event, _last_round_in_trf(ranking.event)
    require_trf_compatible(event)
    if any(game.round_number > last for game in event.games):
        note(f"the TRF ends with round {last}, because round {last + 1} still lacks results")
    if count := sum(not table.counts for table in event.tables if 0 < table.round_number <= last):
        games = counted(count, "game")
        note(f"the TRF shows the players of {games} as not paired, because no result counts for them")
    tiebreaks = list(takewhile(lambda name: name in _FIDE_TIEBREAKS, ranking.tiebreaks))
    return _format_trf(event, tiebreaks, last, with_absences=True)


def trf_for_pairing(event: EventState) -> str:
    """Return the TRF for the pairing engine. It lists no absences, because the caller tells the engine who plays."""
    return _format_trf(event, [], event.last_round, with_absences=False)
