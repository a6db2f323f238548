"""The addresses of a site's pages. Each comes from what its page is about, so it lasts while others come and go."""

import hashlib
from collections import defaultdict

from abandekit.names import words
from abandekit.tournament.game import TELLING_PLIES, Game
from abandekit.tournament.rounds import name_key

_LONGEST_SLUG = 60


def _digest(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:8]


def _slug(*texts: str) -> str:
    """Only ASCII letters and digits of what a user typed reach a file's name."""
    readable = [word for text in texts for word in words(text) if word.isascii()]
    return "-".join(readable)[:_LONGEST_SLUG].strip("-")


def player_address(name: str) -> str:
    return "players/" + f"{_slug(name)}-{_digest(name)}".lstrip("-")


def moves_key(game: Game) -> str:
    """What finds a game again after its round or a player's name was corrected."""
    return _digest(*game.moves) if len(game.moves) >= TELLING_PLIES else ""


def _by_pairing(game: Game) -> str:
    """From the round and the players alone, so that mending a move, a result or the event's name changes nothing."""
    number, name, part = game.round_tag
    when = f"r{number}" if number is not None else name or game.record.tags.get("Date", "")
    players = [game.players.get(side, "") for side in ("White", "Black")]
    return "games/" + f"{_slug(when, part, *players)}-{_digest(name_key(when), part, *players)}".lstrip("-")


def game_addresses(games: list[Game]) -> dict[Game, str]:
    """Without an extension. Where one pairing has several games in a round, their contents tell them apart."""
    by_pairing: dict[str, list[Game]] = defaultdict(list)
    for game in games:
        if not game.repeats:
            by_pairing[_by_pairing(game)].append(game)

    def by_contents(game: Game) -> str:
        return _digest(*game.moves, game.report.result, game.record.tags.get("Event"))

    addresses: dict[Game, str] = {}
    for address, own in by_pairing.items():
        addresses |= {game: f"{address}-{by_contents(game)}" if len(own) > 1 else address for game in own}
    for game in games:
        if game.repeats:
            addresses[game] = f"{addresses[game.repeats]}-copy-{by_contents(game)}"
    return addresses
