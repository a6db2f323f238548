"""Finding the games that were handed in twice."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from abandekit.records.identity import LONGEST_OPENING
from abandekit.records.record import game_name
from abandekit.repair.suggestions import differences
from abandekit.support.names import words
from abandekit.support.wording import Message, Phrase
from abandekit.tournament.game import TELLING_PLIES, Game

_ALIKE_PERCENT = 75
# A game is compared with no more than the first few of its pairing and round, which keeps the time linear.
_MOST_COMPARED = 8


def _same_game(first: Game, other: Game) -> bool:
    """Whether two records of one pairing are one game. They may differ by slips, and one may stop early."""
    ours, theirs = first.identity.moves, other.identity.moves
    shared = min(len(ours), len(theirs))
    slips = Levenshtein.distance(ours[:shared], theirs[:shared], score_cutoff=shared // 2)
    if 2 * slips > shared:
        return False
    events = ["".join(words(game.record.tags.get("Event", ""))) for game in (first, other)]
    return shared >= TELLING_PLIES or not all(events) or fuzz.partial_ratio(*events) >= _ALIKE_PERCENT


def _occasion(game: Game) -> tuple[object, ...]:
    """What the records of one game have in common: their pairing or, without a round, all but their notes."""
    if game.identity.round:
        return game.identity.pairing
    return game.identity, game.record.tags.get("Date"), game.report.result


def _link_repeats(games: list[Game]) -> None:
    """Point each further record of a game at its best one."""
    spellings = Counter(name for game in games for name in game.players.values())

    def best_first(game: Game) -> tuple[bool, bool, int, int]:
        rare_spellings = sum(spellings[name] == 1 for name in game.players.values())
        return game.left_out is not None, game.round is None, rare_spellings, -len(game.identity.moves)

    by_occasion: dict[tuple[object, ...], list[Game]] = defaultdict(list)
    with_round: dict[tuple[object, ...], Game] = {}
    for game in sorted(games, key=best_first):
        others = by_occasion[_occasion(game)]
        game.repeats = next((other for other in others[:_MOST_COMPARED] if _same_game(other, game)), None)
        sheet = game.identity._replace(round="")
        if game.round:
            with_round.setdefault(sheet, game.repeats or game)
        elif len(game.identity.moves) >= TELLING_PLIES and sheet in with_round:
            game.repeats = with_round[sheet]
        if game.repeats:
            # Its own spelling of the names must not add players to the event.
            game.players = game.repeats.players
        else:
            others.append(game)


def _advice_on_repeat(game: Game, counted: Game) -> str:
    result, score = game.record.tags.get("Result", "*"), game.record.tags.get("Score")
    if result not in ("*", counted.report.result):
        code = "The game counts by {game}, but this record gives the result {result}, not {other}; check both"
        return Message(code, game=game_name(counted.record), result=result, other=counted.report.result)
    if score and counted.score and score != str(counted.score):
        code = "The game counts by {game}, but this record gives the score {score}, not {other}; check both"
        return Message(code, game=game_name(counted.record), score=score, other=counted.score)
    if game.left_out:
        code = "The game counts already, by {game}; this record can be deleted"
        return Message(code, game=game_name(counted.record))
    if game.record.plies and (differing := differences(game.record.moves, counted.record.moves)):
        code = "The game counts by {game}, but the two sheets differ at ply {ply}; compare them: {command}"
        command = game.command("repair", "--against", counted.record.origin.file)
        return Message(code, game=game_name(counted.record), ply=differing[0].ply, command=command)
    round = counted.round.name or counted.round.number if counted.round else 1
    numbering = game.command("edit", "--set", f"Round={round}.2")
    code = "A second sheet needs nothing done. To make it count as another game, number it: {numbering}"
    return Message(code, numbering=numbering)


def leave_out_doubles(games: list[Game]) -> None:
    """The fullest sound record of a game counts, unless another sound one gives a different result."""
    _link_repeats(games)
    sound_copies: dict[Game, list[Game]] = defaultdict(list)
    for game in games:
        if game.repeats and not game.left_out:
            sound_copies[game.repeats].append(game)
    for best, others in sound_copies.items():
        if any(game.report.result != best.report.result for game in others):
            for game in (best, *others):
                correcting = game.command("edit", "--set", "Result=RESULT")
                code = "To make it count, delete the wrong record, or correct it: {correcting}"
                advice = Message(code, correcting=correcting)
                game.leave_out("doubled", Phrase("the records of this game differ in their result"), advice)
    for game in games:
        if game.repeats and not game.repeats.left_out:
            why = game.why or Message("it repeats {game}, which counts", game=game_name(game.repeats.record))
            game.leave_out(game.left_out or "doubled", why, _advice_on_repeat(game, game.repeats))


def possible_doubles(counted: list[Game]) -> Iterator[tuple[Game, Game]]:
    """Games of one player that begin alike, as they do if a second sheet has a wrong round, name or colour."""
    by_opening: dict[tuple[str, tuple[str, ...]], Game] = {}
    for game in counted:
        if len(game.identity.moves) >= TELLING_PLIES:
            opening = game.identity.moves[:LONGEST_OPENING]
            firsts = [by_opening.setdefault((name, opening), game) for name in game.players.values()]
            if twin := next((first for first in firsts if first is not game), None):
                yield twin, game
