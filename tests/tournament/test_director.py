"""A director who makes mistakes and corrects them in any order, against a simple model of the event."""

import random
from collections import Counter
from contextlib import suppress

import pytest

import abandekit
from abandekit import AbandekitError, CannotPair, Record

POINTS = {"1-0": (1, 0), "0-1": (0, 1), "1/2-1/2": (0.5, 0.5), "*": (0, 0)}


class Director:
    """Players are numbers. `games` maps a round, White and Black to the result, and `byes` a round to a player."""

    def __init__(self, folder, rng, system):
        self.rng, self.is_swiss, self.sheets = rng, system == "swiss", {}
        self.names = {player: f"Player {player}" for player in range(rng.randint(5, 8))}
        self.event = abandekit.event(folder, players=list(self.names.values()), system=system)
        self.games, self.byes = {}, {}

    def player(self, name):
        return next(player for player, own in self.names.items() if own == name)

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
        own = [game for game in self.games if game[0] == last]
        if not own or any(self.games[game] != "*" for game in own):
            with pytest.raises(AbandekitError):
                self.event.take_back_round()
            return
        self.event.take_back_round()
        self.games = {game: result for game, result in self.games.items() if game not in own}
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
        """A second sheet or, for a postponed game, the first."""
        if not (game := self.some_game(self.rng.random() < 0.7)) or game in self.sheets:
            return
        round, *players = game
        result = self.games[game] = "1-0" if self.games[game] == "*" else self.games[game]
        if self.rng.random() < 0.5:
            players, result = players[::-1], result if "/" in result else result[::-1]
        white, black = (self.rng.choice([str.upper, str.lower, str])(self.names[own]) for own in players)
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
        numbers = [own.name for own in self.event.players]
        self.event.change_player(self.rng.choice(numbers), rating=self.rng.randint(1000, 2000))
        assert not self.games or [own.name for own in self.event.players] == numbers

    def exchange(self):
        if not (game := self.some_game(is_played=False)):
            return
        round = game[0]
        open_games = [own for own, result in self.games.items() if own[0] == round and result == "*"]
        seated = [player for own in open_games for player in own[1:]] + [self.byes.get(round, game[1])]
        first, second = self.rng.sample(sorted(set(seated)), 2)
        places = {first: second, second: first}
        self.event.exchange_seats(round, self.names[first], self.names[second])
        for own in open_games:
            del self.games[own]
        self.games |= {
            (round, *(places.get(player, player) for player in own[1:])): "*" for own in open_games
        }
        if round in self.byes:
            self.byes[round] = places.get(self.byes[round], self.byes[round])

    def check(self):
        points, played = Counter(), Counter()
        for (_, *players), result in self.games.items():
            for player, own in zip(players, POINTS[result], strict=True):
                points[player] += own
                played[player] += result != "*"
        begun = max((game[0] for game, result in self.games.items() if result != "*"), default=0)
        points.update(player for round, player in self.byes.items() if self.is_swiss and round <= begun)
        table = abandekit.standings(self.event).as_dict()
        rounds = {
            row["player"]: [own["round"] for own in row["rounds"] if own["kind"] == "played"]
            for row in table["standings"]
        }
        assert {row["player"]: (row["points"], len(rounds[row["player"]])) for row in table["standings"]} == {
            name: (points[player], played[player]) for player, name in self.names.items()
        }
        assert all(len(own) == len(set(own)) for own in rounds.values())
        waiting = {
            (own["round"], self.player(own["white"]), self.player(own["black"]))
            for own in table["to_be_played"]
        }
        assert waiting == {game for game, result in self.games.items() if result == "*"}


STEPS = ["pair"] * 3 + ["finish_round", "add_sloppy_sheet"] * 2
STEPS += ["enter", "correct", "rename", "rate", "exchange", "take_back"]


@pytest.mark.parametrize("system", ["swiss", "round-robin", "double-round-robin"])
@pytest.mark.parametrize("seed", range(4))
def test_points_and_games_follow_every_correction(system, seed, tmp_path):
    rng = random.Random(f"{system} {seed}")
    director = Director(tmp_path, rng, system)
    for _ in range(40):
        getattr(director, rng.choice(STEPS))()
        director.check()
    assert set(director.games.values()) - {"*"}
