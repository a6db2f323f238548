"""Finding the games that were handed in twice."""

from collections import defaultdict

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from abandekit.names import words
from abandekit.record import game_name
from abandekit.tournament.game import Game

# Sheets that share this many plies are of one game, whatever their Event tags say.
_TELLING_PLIES = 8
_ALIKE_PERCENT = 75
# A game is compared with no more than the first few of its pairing and round, which keeps the time linear.
_MOST_COMPARED = 8


def _moves(game: Game) -> tuple[str, ...]:
    return tuple(ply.move.text for ply in game.record.plies)


def _same_game(first: Game, other: Game) -> bool:
    """Two sheets of one game may differ by slips, and one of them may stop early or have no moves."""
    moves, other_moves = _moves(first), _moves(other)
    shared = min(len(moves), len(other_moves))
    if 2 * Levenshtein.distance(moves[:shared], other_moves[:shared], score_cutoff=shared // 2) > shared:
        return False
    events = ["".join(words(game.record.tags.get("Event", ""))) for game in (first, other)]
    return shared >= _TELLING_PLIES or not all(events) or fuzz.partial_ratio(*events) >= _ALIKE_PERCENT


def _link_repeats(games: list[Game]) -> None:
    """Look among the records of one pairing in one round. Without a round, the moves must agree exactly."""
    firsts: dict[tuple[object, ...], list[Game]] = defaultdict(list)
    by_moves: dict[tuple[object, ...], Game] = {}
    for game in sorted(games, key=lambda game: (game.left_out is not None, game.round is None)):
        sides, moves = tuple(game.players.items()), _moves(game)
        when = (
            (game.round, game.round_tag.game)
            if game.round
            else (game.record.tags.get("Date"), moves, game.report.result)
        )
        earlier = firsts[sides, when]
        game.repeats = next((first for first in earlier[:_MOST_COMPARED] if _same_game(first, game)), None)
        if len(moves) >= _TELLING_PLIES:
            twin = by_moves.setdefault((sides, moves), game.repeats or game)
            if twin.round and not game.round:
                game.repeats = twin
        if not game.repeats:
            earlier.append(game)


def leave_out_doubles(games: list[Game]) -> None:
    """The first sound record of a game counts, unless another gives a different result."""
    _link_repeats(games)
    copies: dict[Game, list[Game]] = defaultdict(list)
    for game in games:
        if game.repeats and not game.left_out:
            copies[game.repeats].append(game)
        elif game.repeats and not game.repeats.left_out:
            game.advice = (
                f"The game counts already, by {game_name(game.repeats.record)}; this record can be deleted"
            )
    for first, others in copies.items():
        if all(game.report.result == first.report.result for game in others):
            for game in others:
                another = game.command("edit", "--set Round=ROUND")
                advice = f"To make it count as another game, give it a round such as 3.2: {another}"
                game.leave_out("doubled", f"it repeats {game_name(first.record)}, which counts", advice)
            continue
        for game in (first, *others):
            correcting = game.command("edit", "--set Result=RESULT")
            advice = f"To make it count, delete the wrong record, or correct it: {correcting}"
            game.leave_out("doubled", "the records of this game differ in their result", advice)
