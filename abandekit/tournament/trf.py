"""An event in FIDE's Tournament Report File, with which other programs can check or continue it.

Black moves first in Abande, so Black stands there as chess's White.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from abandekit.formats.plan import MOST_ROUNDS, Entrant
from abandekit.records.record import game_name
from abandekit.support.errors import WriteError
from abandekit.support.wording import Message
from abandekit.tournament.game import Game
from abandekit.tournament.ranking import Ranking, placings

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
    "double-round-robin": ("Individual: Double Round-Robin", "BERGER_DOUBLEROUNDROBIN"),
}
# The signs for 0, ½ and 1 point.
_SIGNS = {"played": "0=1", "forfeit": "-D+", "bye": "ZHU"}
_NOT_PAIRED = "0000 - Z"
# In a round robin the bye that the tables allot has no point, and so one with a point is of another kind.
_FREE_ROUNDS = {"0000 - Z": "0000 - U", "0000 - U": "0000 - F"}
_NAME_WIDTH = 33
_HIGHEST_NUMBER = 9999


def in_starting_order(ranking: Ranking) -> list[Entrant]:
    """The players by their pairing numbers. In a round robin, a late entry leaves those of the others alone."""
    plan = ranking.event.plan
    players = [plan.entrant(name) or Entrant(name) for name in ranking.event.everyone]
    return players if ranking.is_swiss else sorted(players, key=lambda entrant: entrant.first)


def check_rounds(ranking: Ranking) -> None:
    """Raises WriteError unless the event is one field, in which each has one game in each numbered round."""
    if len(ranking.event.groups) > 1:
        raise WriteError("the event has several groups; give each a folder of its own")
    seats: dict[tuple[str, int], list[Game]] = defaultdict(list)
    for game in ranking.event.games + ranking.event.coming:
        if game.repeats or not game.players:
            continue
        if not 0 < (game.round_tag.number or 0) <= MOST_ROUNDS:
            code = "{game} has no round from 1 to {most}, which pairing and TRF need"
            raise WriteError(Message(code, game=game_name(game.record), most=MOST_ROUNDS))
        for name in game.players.values():
            seats[name, game.round_tag.number or 0].append(game)
    for (name, round), games in seats.items():
        if len(games) > 1:
            code = "{name} has several games in round {round}, where pairing and TRF allow one: {games:and}"
            raise WriteError(
                Message(code, name=name, round=round, games=[game_name(own.record) for own in games])
            )


def _ascii(text: str) -> str:
    """Programs disagree on the file's encoding, and read its columns by position."""
    from anyascii import anyascii

    return " ".join("".join(filter(str.isprintable, anyascii(text))).split())


def _cell(game: Game, side: str, numbers: dict[str, int]) -> str:
    """A game that does not count has its opponent and colour, but no result."""
    sign = " " if game.left_out else _SIGNS[game.kind][int(2 * game.points(side))]
    if opponent := game.opponent(side):
        return f"{numbers[opponent]:4} {'w' if side == 'Black' else 'b'} {sign}"
    return _NOT_PAIRED if game.left_out else f"0000 - {sign}"


def _player_lines(ranking: Ranking, tiebreaks: list[str], last: int) -> Iterator[str]:
    players = in_starting_order(ranking)
    numbers = {entrant.name: number for number, entrant in enumerate(players, 1)}
    ranked = {
        own.player: own
        for table in ranking.tables
        for own in placings(table.group, tiebreaks, ranking.is_swiss)
    }
    cells = {
        (name, number): _cell(game, side, numbers)
        for number in range(1, last + 1)
        for game in ranking.event.of_round(number)
        for side, name in game.players.items()
    }
    if not ranking.is_swiss:
        cells = {seat: _FREE_ROUNDS.get(cell, cell) for seat, cell in cells.items()}
    for number, (name, rating, *_) in enumerate(players, 1):
        points, rank = (ranked[name].points, ranked[name].rank) if name in ranked else (0, len(ranked) + 1)
        rounds = "".join(f"  {cells.get((name, round), _NOT_PAIRED)}" for round in range(1, last + 1))
        who = f"{_ascii(name)[:_NAME_WIDTH]:{_NAME_WIDTH}} {rating or '':>4}"
        yield f"001 {number:4}{'':6}{who}{'':28}{points:4.1f} {rank:4}{rounds}"


def trf_text(ranking: Ranking) -> str:
    """The rounds that have begun. The ranks are by the tie-breaks up to the first that FIDE does not have."""
    check_rounds(ranking)
    event, players = ranking.event, in_starting_order(ranking)
    if len(players) > _HIGHEST_NUMBER:
        raise WriteError(Message("TRF holds at most {most:,} players", most=_HIGHEST_NUMBER))
    last = max((game.round_tag.number or 0 for game in event.games), default=0)
    # If the number of rounds is not stated, no round was paired as the last.
    rounds = max(ranking.rounds, last) if ranking.rounds or not ranking.is_swiss else last + 1
    tiebreaks = list(takewhile(_FIDE_NAMES.__contains__, ranking.tiebreaks))
    following = {
        name for game in event.of_round(last + 1) if game.kind == "bye" for name in game.players.values()
    }
    away = [
        str(number)
        for number, entrant in enumerate(players, 1)
        if not entrant.is_expected(last + 1)
        or (entrant.name in following and not event.pending)
        or (event.plan.players and not event.plan.entrant(entrant.name))
    ]
    kind, code = _SYSTEMS[ranking.system]
    lines = [
        f"012 {_ascii(event.title) or 'Tournament'}",
        f"062 {len(players)}",
        f"092 {kind}",
        f"142 {rounds}",
        "152 W",
        *([] if ranking.is_swiss else ["162  W 1.0    D 0.5    L 0.0    A 0.0    P 0.0"]),
        f"192 {code}",
        f"212 {','.join(['PTS', *(_FIDE_NAMES[name] for name in tiebreaks)])}",
        "### Abande: w is Black, who moves first. The ranks use only the tie-breaks of line 212.",
        f"XXR {rounds}",
        *([f"XXZ {' '.join(away)}"] if away and last < rounds else []),
        *_player_lines(ranking, tiebreaks, last),
    ]
    return "".join(f"{line}\n" for line in lines)
