"""An event as each player had it."""

from typing import Literal, NamedTuple

from abandekit.records.rounds import Round
from abandekit.tournament.event import Group
from abandekit.tournament.game import Game


class Outing(NamedTuple):
    """One game of one player, or a round missed. `lead` is the player's score less the opponent's."""

    round: Round | None
    kind: Literal["played", "forfeit", "bye", "absent"]
    opponent: str | None = None
    side: str | None = None
    points: float = 0
    lead: int = 0
    game: Game | None = None


def outing_in(game: Game, side: str) -> Outing:
    white, black = game.score or (0, 0)
    lead = white - black if side == "White" else black - white
    return Outing(game.round, game.kind, game.opponent(side), side, game.points(side), lead, game)


def in_order(outings: list[Outing]) -> list[Outing]:
    """By round and by game of a match. Those without a round stay as they came, at the end."""
    dated = [outing for outing in outings if outing.round]
    dated.sort(key=lambda outing: (outing.round, outing.game.round_tag.game.zfill(9) if outing.game else ""))
    return dated + [outing for outing in outings if not outing.round]


def outings_in(group: Group) -> dict[str, list[Outing]]:
    """Each player's counted games in order, with the numbered rounds missed if all of them name their round."""
    outings: dict[str, list[Outing]] = {name: [] for name in group.opponents}
    for game in group.games:
        if not game.left_out:
            for side, name in game.players.items():
                outings[name].append(outing_in(game, side))
    for own in outings.values():
        present = {outing.round for outing in own}
        if group.has_true_rounds and None not in present:
            own += [Outing(round, "absent") for round in group.numbered_rounds if round not in present]
    return {name: in_order(own) for name, own in outings.items()}


def uncounted_in(group: Group) -> dict[str, list[Outing]]:
    """Each player's games that do not count, without further records of a game that is listed already."""
    outings: dict[str, list[Outing]] = {name: [] for name in group.opponents}
    for game in group.games:
        if game.left_out and not game.repeats:
            for side, name in game.players.items():
                outings[name].append(Outing(game.round, game.kind, game.opponent(side), side, game=game))
    return outings
