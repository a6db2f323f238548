"""Computer-played events with all that goes wrong at real ones."""

import random
from dataclasses import replace

from abandekit import Record
from tests.players import played_record

KINDS = ["Spielgemeinschaft", "Circolo", "Club", "Brettspielfreunde"]
PLACES = ["North Harbour", "Grünwald", "Old Mill", "Peña", "Lakeside", "Hill", "Riverbank", "East Gate"]
NAMES = [f"{kind} {place}" for place in PLACES for kind in KINDS]


def swiss(players=31, rounds=7):
    """Paired at random without rematches. It has a bye a round if the number of players is odd."""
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
    """An illegal move, one with a ruling, a sheet that stops, a result alone, a forfeit and a second sheet."""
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
    """Results alone."""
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
