"""Measures how often repair finds the true game, and how often it is sure of a wrong game.

Run it with `python -m tests.benchmarks.repair`. The costs in abandekit/repair were tuned with --seed 0 and
--seed 1000000. The default seed gives different games, so the results are not measured on the tuning data.
"""

import argparse
import random
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import mean, median
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

import abandekit
from tests import slips
from tests.players import played_record
from tests.support import texts


class Sheet(NamedTuple):
    """A kind of faulty scoresheet. It has `drawn` slips chosen from slips.KINDS, and also the slip `fixed` if given."""

    drawn: int = 0
    fixed: object = None
    has_wrong_score: bool = False
    is_resigned: bool = False
    lacks_its_end: bool = False


SHEETS = {
    "One slip": Sheet(1),
    "Two slips": Sheet(2),
    "Three slips": Sheet(3),
    "A row skipped, with the printed numbers": Sheet(fixed=slips.numbered_row_skipped),
    "A row left out, and the numbers closed up": Sheet(fixed=slips.row_left_out),
    "One slip, a resignation and no score": Sheet(1, is_resigned=True),
    "Correct moves and a mistyped score": Sheet(has_wrong_score=True),
    "One slip and a mistyped score": Sheet(1, has_wrong_score=True),
    "Two slips, a resignation and no score": Sheet(2, is_resigned=True),
    "A wholly different cell": Sheet(fixed=slips.another_cell),
    "Two rows exchanged": Sheet(fixed=slips.rows_exchanged),
    "Two rows left out": Sheet(fixed=slips.two_rows_left_out),
    "The last plies unwritten": Sheet(lacks_its_end=True),
    "Two moves of one player exchanged": Sheet(fixed=slips.one_players_moves_exchanged),
}


class Trial(NamedTuple):
    first_slip: str
    # The rank of the true game among the candidates, from 1. It is None if the true game is not a candidate.
    rank: int | None
    is_found: bool
    is_wrongly_found: bool
    # The weight of the first candidate.
    weight: float
    seconds: float


def trial(kind, seed):
    """Repair one simulated scoresheet. Return None if the slips leave it valid, because nobody could then see them."""
    rng = random.Random(f"slips {seed}")
    record = played_record(seed, board=rng.choice(["hex", "square", "snub"]), greed=rng.choice([0, 0.5, 1]))
    true, tags = texts(record.moves), record.tags
    if kind.is_resigned:
        true = true[: rng.randrange(24, 45)]
        tags = {name: value for name, value in tags.items() if name != "Score"} | {
            "Termination": "resignation"
        }
    drawn = [
        slips.KINDS[seed % len(slips.KINDS)],
        *(rng.choice(slips.KINDS) for _ in range(max(1, kind.drawn - 1))),
    ]
    made = [*drawn[: kind.drawn], *filter(None, [kind.fixed])]
    written = true[: -rng.randrange(3, 9)] if kind.lacks_its_end else true
    for slip in made:
        written = slip(rng, written)
    faulty = slips.sheet(written, slips.mistyped_score(rng, tags) if kind.has_wrong_score else tags)
    if abandekit.validate(faulty).valid:
        return None
    started = time.process_time()
    repairs = abandekit.suggest_repairs(faulty)
    seconds = time.process_time() - started
    found = [texts(candidate.moves) for candidate in repairs]
    rank = found.index(true) + 1 if true in found else None
    is_found = repairs.status == "found"
    is_wrong = is_found and not corrects_all_visible_slips(found[0], true, texts(faulty.moves))
    weight = repairs[0].weight if repairs else 0
    return Trial(made[0].__name__ if made else "", rank, is_found, is_wrong, weight, seconds)


def corrects_all_visible_slips(found, true, written):
    """Return whether each edit that repair made leads towards the true game.

    Some slips may remain. That is not held against repair, because the game is valid with them, so they cannot be seen.
    """
    distance = Levenshtein.distance
    return found == true or (
        found != written and distance(written, found) + distance(found, true) == distance(written, true)
    )


def print_row(name, trials):
    shares = [
        mean(one.is_found for one in trials),
        mean(one.is_wrongly_found for one in trials),
        mean(one.rank == 1 for one in trials),
        mean(one.weight for one in trials),
        mean(one.rank in (1, 2, 3) for one in trials),
    ]
    times = [f"{1000 * of(one.seconds for one in trials):,.0f} ms" for of in (median, max)]
    print(
        "|",
        " | ".join([name, f"{len(trials):,}", *(f"{share:.1%}" for share in shares), *times]),
        "|",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=3_000_000)
    parser.add_argument(
        "--sheets",
        type=int,
        default=200,
        help="scoresheets of each kind; the kind with one slip gets ten times as many",
    )
    parser.add_argument(
        "--kinds", type=int, default=len(SHEETS), help="run only this many kinds, from the first"
    )
    arguments = parser.parse_args()
    print(
        "| The sheet has | Sheets | `found` | Wrong `found` "
        "| True game first | First weight | In the top three | Median | Longest |"
    )
    print("|---" * 9 + "|")
    with ProcessPoolExecutor() as workers:
        for number, (name, kind) in enumerate(list(SHEETS.items())[: arguments.kinds], 1):
            start, count = (
                arguments.seed + 100_000 * number,
                arguments.sheets * (10 if kind == Sheet(1) else 1),
            )
            trials = list(
                filter(None, workers.map(trial, [kind] * count, range(start, start + count), chunksize=5))
            )
            print_row(name, trials)
            for slip in slips.KINDS if kind == Sheet(1) else ():
                with_slip = [one for one in trials if one.first_slip == slip.__name__]
                print_row(f"… {slip.__name__.replace('_', ' ')}", with_slip)


if __name__ == "__main__":
    main()
