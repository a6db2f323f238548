"""How often repair finds the true game, on simulated slips: python -m tests.benchmarks.repair

The costs in abandekit/repair were tuned with --seed 0. The default seed gives other games.
"""

import argparse
import random
import time
from collections import defaultdict
from statistics import median

import abandekit
from abandekit import suggest_repairs
from tests.players import played_record
from tests.slips import KINDS, sheet


def trial(seed, slips):
    """The kinds of slip, the true game's rank or None, the seconds, and the status. None if no slip shows."""
    rng = random.Random(f"slips {seed}")
    record = played_record(seed, board=rng.choice(["hex", "square", "snub"]), greed=rng.choice([0, 0.5, 1]))
    written = true = [str(move) for move in record.moves]
    kinds = [KINDS[seed % len(KINDS)], rng.choice(KINDS)][:slips]
    for kind in kinds:
        written = kind(rng, written)
    faulty = sheet(written, record.tags)
    if abandekit.validate(faulty).valid:
        return None
    started = time.process_time()
    repair = suggest_repairs(faulty)
    seconds = time.process_time() - started
    found = [[str(move) for move in candidate.moves] for candidate in repair]
    return kinds, found.index(true) + 1 if true in found else None, seconds, repair.status


def line(name, trials):
    first, top_three, listed = (
        sum(rank is not None and rank <= most for _, rank, _, _ in trials) / len(trials)
        for most in (1, 3, 10)
    )
    seconds = [seconds for _, _, seconds, _ in trials]
    print(
        f"{name:18} {len(trials):5} slips: first {first:.1%}, top three {top_three:.1%}, listed {listed:.1%},"
        f" median {1000 * median(seconds):.0f} ms, longest {1000 * max(seconds):.0f} ms"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1_000_000)
    parser.add_argument("--singles", type=int, default=2000)
    parser.add_argument("--doubles", type=int, default=600)
    arguments = parser.parse_args()
    for slips, count in ((1, arguments.singles), (2, arguments.doubles)):
        start = arguments.seed + 100_000 * slips
        trials = list(filter(None, (trial(seed, slips) for seed in range(start, start + count))))
        if not trials:
            continue
        line("single" if slips == 1 else "double", trials)
        groups = defaultdict(list)
        for one in trials:
            groups[one[0][0].__name__ if slips == 1 else ""].append(one)
        for status in ("found", "ambiguous", "gave-up", "not-found"):
            groups[f"said {status}"] = [one for one in trials if one[3] == status]
        for name, group in groups.items():
            if name and group:
                line(f"  {name}", group)


if __name__ == "__main__":
    main()
