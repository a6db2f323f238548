"""A simulated director makes random corrections, and the event is compared with a simple model after each one."""

import random
from collections import Counter
from contextlib import suppress

import pytest

import abandekit
from abandekit import AbandekitError, CannotPair, Record

POINTS = {"1-0": (1, 0), "0-1": (0, 1), "1/2-1/2": (0.5, 0.5), "*": (0, 0)}


class Director:
    """Changes a real event, and keeps a model of what the event should then contain.

    In the model, a player is a number. `games` maps (round, White, Black) to the result, and `byes` maps a round to
    the player who has the bye.
    """

    def __init__(self, folder, rng, system):
        self.rng, self.is_swiss, self.sheets = rng, system == "swiss", {}
        self.names = {player: f"Player {player}" for player in range(rng.randint(5, 8))}
        self.event = abandekit.event(folder, players=list(self.names.values()), system=system)
        self.games, self.byes = {}, {}

    def player(self, name):
        return next(player for player, current in self.names.items() if current == name)

    def pair(self):
        with suppress(CannotPair):
            pairings = abandekit.pair(self.event).as_dict()
            assert not self.is_swiss or "*" not in self.games.values()
            for game in pairings["games"]:
                self.games[pairings["round"], self.player(game["white"]), self.player(game["black"])] = "*"
            for name in pairings["byes"]:
                self.byes[pairings["round"]] = self.player(name)

    def take_back(self):
        last = max((game[0] for game in self.games), default=0)
        last_games = [game for game in self.games if game[0] == last]
        if not last_games or any(self.games[game] != "*" for game in last_games):
            with pytest.raises(AbandekitError):
                self.event.take_back_round()
            return
        self.event.take_back_round()
        self.games = {game: result for game, result in self.games.items() if game not in last_games}
        self.byes.pop(last, None)

    def some_game(self, is_played):
        games = [game for game, result in self.games.items() if (result != "*") == is_played]
        return self.rng.choice(games) if games else None

    def enter(self, is_correction=False):
        if game := self.some_game(is_correction):
            self.games[game] = self.rng.choice(
                [*POINTS][: 4 if is_correction and game not in self.sheets else 3]
            )
            self.event.set_result(game[0], self.names[self.rng.choice(game[1:])], self.games[game])

    def correct(self):
        self.enter(is_correction=True)

    def finish_round(self):
        for _ in range(4):
            self.enter()

    def add_sloppy_sheet(self):
        """Add a scoresheet with carelessly written tags. For an unplayed game, it supplies the result."""
        if not (game := self.some_game(self.rng.random() < 0.7)) or game in self.sheets:
            return
        round, *players = game
        result = self.games[game] = "1-0" if self.games[game] == "*" else self.games[game]
        if self.rng.random() < 0.5:
            players, result = players[::-1], result if "/" in result else result[::-1]
        white, black = (
            self.rng.choice([str.upper, str.lower, str])(self.names[player]) for player in players
        )
        tags = {"White": white, "Black": black, "Result": result, "Event": self.rng.choice(["Cup", "League"])}
        tags["Round"] = self.rng.choice(["{}", "Round {}", "{}.2", "{}/3", "{} (Tisch 2)"]).format(round)
        self.sheets[game] = self.event.folder / f"sheet-{len(self.sheets)}.agn"
        abandekit.write(Record(tags | ({"Table": "1"} if self.rng.random() < 0.3 else {})), self.sheets[game])

    def rename(self):
        player = self.rng.choice(list(self.names))
        # The new name may be one that a player had before.
        if (name := f"Player {self.rng.randrange(12)}") not in self.names.values():
            self.event.rename_player(self.names[player], name)
            self.names[player] = name

    def rate(self):
        numbers = [entrant.name for entrant in self.event.players]
        self.event.change_player(self.rng.choice(numbers), rating=self.rng.randint(1000, 2000))
        assert not self.games or [entrant.name for entrant in self.event.players] == numbers

    def exchange(self):
        if not (game := self.some_game(is_played=False)):
            return
        round = game[0]
        open_games = [other for other, result in self.games.items() if other[0] == round and result == "*"]
        seated = [player for other in open_games for player in other[1:]] + [self.byes.get(round, game[1])]
        first, second = self.rng.sample(sorted(set(seated)), 2)
        places = {first: second, second: first}
        self.event.exchange_seats(round, self.names[first], self.names[second])
        for other in open_games:
            del self.games[other]
        self.games |= {
            (round, *(places.get(player, player) for player in other[1:])): "*" for other in open_games
        }
        if round in self.byes:
            self.byes[round] = places.get(self.byes[round], self.byes[round])

    def check(self):
        points, played = Counter(), Counter()
        for (_, *players), result in self.games.items():
            for player, gained in zip(players, POINTS[result], strict=True):
                points[player] += gained
                played[player] += result != "*"
        begun = max((game[0] for game, result in self.games.items() if result != "*"), default=0)
        points.update(player for round, player in self.byes.items() if self.is_swiss and round <= begun)
        table = abandekit.standings(self.event).as_dict()
        rounds = {
            row["player"]: [game["round"] for game in row["rounds"] if game["kind"] == "played"]
            for row in table["standings"]
        }
        assert {row["player"]: (row["points"], len(rounds[row["player"]])) for row in table["standings"]} == {
            name: (points[player], played[player]) for player, name in self.names.items()
        }
        assert all(len(numbers) == len(set(numbers)) for numbers in rounds.values())
        waiting = {
            (game["round"], self.player(game["white"]), self.player(game["black"]))
            for game in table["to_be_played"]
        }
        assert waiting == {game for game, result in self.games.items() if result == "*"}


STEPS = ["pair"] * 3 + ["finish_round", "add_sloppy_sheet"] * 2
STEPS += ["enter", "correct", "rename", "rate", "exchange", "take_back"]


SYSTEMS = ["swiss", "round-robin", "double-round-robin"]
# The first case runs with the quick tests.
FIRST, *OTHERS = [(system, seed) for system in SYSTEMS for seed in range(4)]
SLOW = [pytest.param(*case, marks=pytest.mark.slow) for case in OTHERS]


@pytest.mark.parametrize(("system", "seed"), [FIRST, *SLOW])
def test_points_and_games_follow_every_correction(system, seed, tmp_path):
    rng = random.Random(f"{system} {seed}")
    director = Director(tmp_path, rng, system)
    for _ in range(40):
        getattr(director, rng.choice(STEPS))()
        director.check()
    assert set(director.games.values()) - {"*"}
