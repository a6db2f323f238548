"""An event in FIDE's Tournament Report File, with which other programs can check or continue it.

Black moves first in Abande, so Black stands there as chess's White.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from abandekit.formats.plan import MOST_ROUNDS, Entrant
from abandekit.notation.dates import parse_period
from abandekit.records.rounds import Round
from abandekit.support.errors import WriteError
from abandekit.support.wording import Message
from abandekit.tournament.ranking import Ranking, placings
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table

_FIDE_NAMES = {
    "direct": "DE",
    "wins": "WIN",
    "buchholz": "BH",
    "buchholz-cut1": "BH/C1",
    "sonneborn-berger": "SB",
}
_SYSTEMS = {
    "swiss": ("Individual: Swiss-System", "FIDE_DUTCH"),
    "round-robin": ("Individual: Round-Robin", "BERGER_ROUNDROBIN"),
    "double-round-robin": ("Individual: Double Round-Robin", "FIDE_DOUBLEROUNDROBIN"),
}
# The signs for 0, ½ and 1 point.
_SIGNS = {"played": "0=1", "forfeit": "-D+", "bye": "ZHF"}
_NOT_PAIRED = "0000 - Z"
_NAME_WIDTH = 33
_HIGHEST_NUMBER = 9999


def check_rounds(event: EventState, allows_matches: bool = False) -> None:
    """Raises WriteError unless the event is one field, in which each player has one game in each numbered round."""
    if len(event.groups) > 1:
        raise WriteError("the event has several groups; give each a folder of its own")
    seats: dict[tuple[str, int], list[Table]] = defaultdict(list)
    for table in (table for table in event.tables if table.players):
        if not 0 < table.round_number <= MOST_ROUNDS:
            raise WriteError(
                f"{table.main.name} has no round from 1 to {MOST_ROUNDS}, which pairing and TRF need"
            )
        for name in table.players.values():
            seats[name, table.round_number].append(table)
    for (name, round), tables in seats.items():
        if len(tables) > 1 and not allows_matches:
            code = "{name} has several games in round {round}, where pairing and TRF allow one: {games:and}"
            raise WriteError(Message(code, name=name, round=round, games=[own.main.name for own in tables]))


def _ascii(text: str) -> str:
    """Programs disagree on the file's encoding, and read its columns by position."""
    from anyascii import anyascii

    return " ".join("".join(filter(str.isprintable, anyascii(text))).split())


def _allotted_points(event: EventState) -> float:
    """The points of the sign U. In a round robin, it stands for the rest round."""
    return event.plan.bye if event.plan.is_swiss else 0


def _sign(event: EventState, table: Table, side: str) -> str:
    if table.bye in ("allotted", "rest") and table.points(side) == _allotted_points(event):
        return "U"
    return _SIGNS[table.kind][int(2 * table.points(side))]


def _player_lines(
    event: EventState, players: list[Entrant], tiebreaks: list[str], last: int
) -> Iterator[str]:
    numbers = {entrant.name: number for number, entrant in enumerate(players, 1)}
    played = event.up_to(Round(last))
    ranked = {own.player: own for own in placings(played, played.groups[0], tiebreaks)}
    cells = {}
    # Other programs refuse opponents without a result, so a game that does not count stands as not paired.
    for table in played.counted:
        for side, name in table.players.items():
            opponent = table.opponent(side)
            against = f"{numbers[opponent]:4} {'w' if side == 'Black' else 'b'}" if opponent else "0000 -"
            cells[name, table.round_number] = f"{against} {_sign(event, table, side)}"
    for number, (name, rating, *_) in enumerate(players, 1):
        points, rank = (ranked[name].points, ranked[name].rank) if name in ranked else (0, len(ranked) + 1)
        rounds = "".join(f"  {cells.get((name, round), _NOT_PAIRED)}" for round in range(1, last + 1))
        who = f"{_ascii(name)[:_NAME_WIDTH]:{_NAME_WIDTH}} {rating or '':>4}"
        yield f"001 {number:4}{'':6}{who}{'':28}{points:4.1f} {rank:4}{rounds}"


def _absence_lines(event: EventState, players: list[Entrant], round: int) -> Iterator[str]:
    """Who is not to be paired in the next round of a Swiss: in record 240, and for older programs in XXZ."""
    byes = {
        name: (table, side)
        for table in event.of_round(round)
        if table.bye
        for side, name in table.players.items()
    }
    by_sign: dict[str, list[int]] = defaultdict(list)
    for number, entrant in enumerate(players, 1):
        if entrant.name in byes and byes[entrant.name][0].bye != "allotted":
            by_sign[_sign(event, *byes[entrant.name])].append(number)
        elif not entrant.is_expected(round):
            by_sign["Z"].append(number)
    for sign, numbers in sorted(by_sign.items()):
        yield f"240 {sign} {round:03}" + "".join(f" {number:04}" for number in numbers)
    if by_sign:
        yield "XXZ " + " ".join(
            map(str, sorted(number for numbers in by_sign.values() for number in numbers))
        )


def _text(event: EventState, tiebreaks: list[str], last: int, states_absences: bool) -> str:
    plan, members = event.plan, set(event.groups[0].players)
    players = [entrant for entrant in plan.players if entrant.name in members]
    if len(players) > _HIGHEST_NUMBER:
        raise WriteError(f"TRF holds at most {_HIGHEST_NUMBER:,} players")
    # A Swiss pairs its last round by other rules. If the number of rounds is not stated, the next is not the last.
    rounds = max(event.planned_rounds, last) if event.planned_rounds or not plan.is_swiss else last + 2
    first_day, last_day = (f"{day:%Y/%m/%d}" for day in parse_period(plan.date)) if plan.date else ("", "")
    kind, code = _SYSTEMS[plan.system]
    allotted = _allotted_points(event)
    header = {
        "012": _ascii(event.title) or "Tournament",
        "022": _ascii(plan.place),
        "042": first_day,
        "052": last_day,
        "062": str(len(players)),
        "092": kind,
        "102": _ascii(plan.arbiter),
        "142": str(rounds),
        "152": "W",
        "162": "" if allotted == 1 else f" W 1.0    D 0.5    L 0.0    A 0.0    P {allotted:.1f}",
        "192": code,
        "212": ",".join(["PTS", *(_FIDE_NAMES[name] for name in tiebreaks)]),
        "###": "Abande: w is Black, who moves first. The ranks use only the tie-breaks of line 212.",
        "XXR": str(rounds),
    }
    lines = [f"{key} {value}" for key, value in header.items() if value]
    lines += _player_lines(event, players, tiebreaks, last)
    lines += (
        _absence_lines(event, players, last + 1)
        if states_absences and plan.is_swiss and last < rounds
        else []
    )
    return "".join(f"{line}\n" for line in lines)


def _last_round_in_trf(event: EventState) -> int:
    """The last round with a game that was played. A Swiss leaves out a round whose results are still coming in."""
    begun = max(
        (table.round_number for table in event.games if table.kind != "bye" and table.records), default=0
    )
    is_open = event.plan.is_swiss and any(table.round_number == begun for table in event.pending)
    return begun - 1 if is_open else begun


def trf_notes(ranking: Ranking) -> Iterator[str]:
    """What the file lacks."""
    event, last = ranking.event, _last_round_in_trf(ranking.event)
    if any(table.round_number > last and table.kind != "bye" for table in event.games):
        yield f"the TRF ends with round {last}, as round {last + 1} still lacks results"
    if lacking := sum(not table.counts for table in event.tables if 0 < table.round_number <= last):
        one = "1 game has no result that counts, so the TRF shows its players as not paired"
        yield Message(
            one,
            "{count} games have no result that counts, so the TRF shows their players as not paired",
            count=lacking,
        )


def trf_text(ranking: Ranking) -> str:
    """The ranks are by the tie-breaks up to the first that FIDE does not have."""
    check_rounds(ranking.event)
    tiebreaks = list(takewhile(_FIDE_NAMES.__contains__, ranking.tiebreaks))
    return _text(ranking.event, tiebreaks, _last_round_in_trf(ranking.event), states_absences=True)


def trf_for_pairing(event: EventState) -> str:
    """What the pairing engine is given. It is told apart from this who is present."""
    return _text(event, [], event.last_round, states_absences=False)
