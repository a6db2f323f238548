"""Builds computer-played events for the tests, with the mishaps that occur at real events."""

import random
from dataclasses import replace

import abandekit
from abandekit import Record
from tests.players import played_record

KINDS = ["Spielgemeinschaft", "Circolo", "Club", "Brettspielfreunde"]
PLACES = ["North Harbour", "Grünwald", "Old Mill", "Peña", "Lakeside", "Hill", "Riverbank", "East Gate"]
NAMES = [f"{kind} {place}" for place in PLACES for kind in KINDS]


def swiss(players=31, rounds=7):
    """Return the records of a Swiss that is paired at random, without rematches. An odd field has a bye in each round."""
    rng, met, records = random.Random(players), set(), []
    for number in range(1, rounds + 1):
        while True:
            seats = rng.sample(NAMES[:players], players)
            pairs = list(zip(seats[::2], seats[1::2], strict=False))
            if not met & set(map(frozenset, pairs)):
                break
        met.update(map(frozenset, pairs))
        tags = {"Event": "Spring Open (computer-played)", "Round": str(number)}
        records += [
            played_record(len(records) + seed, greed=0, **tags, White=white, Black=black)
            for seed, (white, black) in enumerate(pairs)
        ]
        if players % 2:
            records.append(Record(tags | {"White": seats[-1], "Black": "BYE"}))
    return records


def with_mishaps(records):
    """Return the records with six mishaps.

    The first five games get an illegal move, an illegal move with a ruling, moves that stop early, a result without
    moves, and a forfeit. The sixth game gets a second scoresheet.
    """
    illegal, ruled, stops, bare, forfeit, *others = records
    return [
        illegal.with_move(9, illegal.moves[0]),
        ruled.with_move(9, ruled.moves[0]).with_tags(Ruling="Noticed after the game; the result stands"),
        replace(stops, plies=stops.plies[:30]).with_tags(Termination="unrecorded"),
        replace(bare, plies=()),
        replace(forfeit, plies=()).with_tags(Termination="forfeit", Score=None, Result="0-1"),
        *others,
        others[0].with_tags(Event=None),
    ]


def round_robin(players):
    """Return the records of a round robin, with random results and no moves."""
    rng = random.Random(players)
    results = ["1-0", "0-1", "1/2-1/2"]
    return [
        Record(
            {
                "White": NAMES[white],
                "Black": NAMES[black],
                "Round": str((white + black) % players + 1),
                "Result": rng.choice(results),
            }
        )
        for white in range(players)
        for black in range(white)
    ]


def enter_results(folder, rng, round, scores=True):
    """Give each unplayed game of a round a random result, either in the round's file or in a new file. Some are forfeits."""
    in_place, apart = [], []
    for record in abandekit.read(folder):
        if record.tags.get("Round") == str(round) and record.tags["Result"] == "*":
            white, black = rng.randint(10, 16), rng.randint(10, 16)
            tags = {"Result": "1-0" if white > black else "0-1" if black > white else "1/2-1/2"}
            tags |= {"Score": f"{white}:{black}"} if scores else {}
            if rng.random() < 0.08:
                tags = {"Result": rng.choice(["1-0", "0-1", "1-0", "0-1", "0-0"]), "Termination": "forfeit"}
            rng.choice([in_place, apart]).append(record.with_tags(tags))
    abandekit.save(in_place)
    if apart:
        abandekit.write([record.with_tags(Table=None) for record in apart], folder / f"results-{round}.agn")


def run_event(folder, seed, system, size, rounds=None, names=None):
    """Run a whole event in a folder. It has an absence and a withdrawal, and a Swiss also has late entries."""
    rng = random.Random(seed)
    names = names or [f"Player {number}" for number in range(1, size + 1)]
    players = [
        {
            "name": name,
            "rating": rng.choice([None, *range(1200, 2200, 50)]),
            "club": rng.choice(PLACES),
            "category": rng.choice([None, None, "Junior", "Senior"]),
        }
        for name in names[:size]
    ]
    late = players[-2:] if system == "swiss" else []
    title = "Simulated Open"
    abandekit.event(folder, players=players[: size - len(late)], title=title, system=system, rounds=rounds)
    cycle = size - 1 + size % 2
    for number in range(1, (rounds or cycle * (1 + ("double" in system))) + 1):
        if number in (2, 3) and late:
            abandekit.event(folder, players=[late.pop()])
        if number == 3:
            away, gone, resting = rng.sample(names[: size - 2], 3)
            abandekit.event(folder, players=[{"name": away, "absent": [3]}, {"name": gone, "until": 3}])
            if system == "swiss":
                half = Record({"Round": "3", "White": resting, "Black": "bye", "Result": "1/2-1/2"})
                abandekit.write(half, folder / "asked-for.agn")
        assert abandekit.pair(folder).round == number
        enter_results(folder, rng, number)
