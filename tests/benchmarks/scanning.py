"""Measures how well `scan` reads photos that are composed from real handwriting.

Run it with `python -m tests.benchmarks.scanning`. It needs the handwriting that `hands.py` describes, and the font of
tests/scanning/composing.py. The constants in abandekit/scanning were tuned with `--part tune`. The default part has
other writers and other games.

A simulated director answers the first question with the true move, again and again, until no question is left.
"""

import argparse
import os
import random
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import abandekit
from abandekit.rules.replay import advance
from tests import slips
from tests.benchmarks.hands import hand_of, pages_in
from tests.players import played_record
from tests.scanning.composing import FONT, blank_sheet, filled_sheet, photo_of
from tests.support import ROOT, texts

SLIPS = [
    *slips.KINDS,
    slips.row_left_out,
    slips.row_doubled,
    slips.row_left_empty,
    slips.crossed_out,
    slips.row_crossed_out,
]
# Each kind of trial, and its sheets.
TRIALS = {
    "Both sheets": ("first", "second"),
    "One sheet": ("first",),
    "Both sheets, one with a slip": ("first", "slip"),
    "One sheet with a slip": ("slip",),
    "The same illegal move on both": ("illegal", "also-illegal"),
}
cached_pages = cache(pages_in)


class Outcome(NamedTuple):
    """How one game was read. `seconds` is the CPU time of the first reading, and `waits` the time after each answer."""

    hands: str
    plies: int
    right_unaided: int
    is_right: bool
    is_raised: bool
    seconds: float
    waits: list[float]
    is_refused: bool = False


def with_illegal_move(rng, board, moves):
    """Miswrite one move so that this very move is illegal. Return the written moves, and the ply of the illegal move."""
    while True:
        written = rng.choice([slips.wrong_character] * 3 + [slips.reversed_capture, slips.target_alone])(
            rng, moves
        )
        _, played, is_stopped = advance(abandekit.start(board), abandekit.Record.from_moves(written).moves)
        if is_stopped and written[played] != moves[played]:
            return written, played + 1


def compose(options, seed):
    """Write the photos of one game. Return its moves, the source of its handwriting, and the ply of the illegal move."""
    rng, pages = random.Random(f"{options.part} {seed}"), cached_pages(options.handwriting, options.part)
    board, language = rng.choice(["hex", "hex", "square", "snub"]), rng.choice(["en", "de", "it"])
    record = played_record(rng.getrandbits(32), board=board, greed=rng.choice([0, 0.5, 1]))
    true, fields = (
        texts(record.moves),
        {"score": record.tags["Score"], "result": record.tags["Result"].replace("1/2-", "")},
    )
    if seed % 8 == 7:
        true, fields = true[: rng.randrange(24, 45)], {"result": "1-0", "early_end": "resignation"}
    source, first = pages[seed * 17 % len(pages)]
    alike = [page for other, page in pages if other == source]
    second = rng.choice([page for page in alike if page is not first])
    illegal, ply = with_illegal_move(rng, board, true)
    sheets = {
        "first": (first, true),
        "second": (second, true),
        "slip": (second, SLIPS[seed % len(SLIPS)](rng, true)),
    }
    for name, (page, boxes) in (
        sheets | {"illegal": (first, illegal), "also-illegal": (second, illegal)}
    ).items():
        if not (path := options.keep / f"{options.part}-{seed}-{name}.jpg").exists():
            rng = random.Random(path.name)
            sheet = filled_sheet(
                blank_sheet(board, language), boxes[:79], rng, hand_of(page, alike), **fields
            )
            path.write_bytes(photo_of(sheet, rng))
    return true, source, ply


def trial(photos, true, source, illegal_ply):
    def read():
        return abandekit.scan(photos[0], against=photos[1] if photos[1:] else None, confirm=answers)

    answers, waits, start = {}, [], time.process_time()
    games = read()
    seconds = time.process_time() - start
    if not games:
        return Outcome(source, len(true), 0, False, False, seconds, waits, is_refused=True)
    (game,) = games
    right = sum(map(str.__eq__, texts(game.record.moves), true))
    is_raised = illegal_ply in [doubt.ply for doubt in game.doubts]
    while game.doubts:
        ply = min(game.doubts[0].ply, len(true) + 1)
        answers[ply], start = [*true, "end"][ply - 1], time.perf_counter()
        (game,) = read() or [None]
        waits.append(time.perf_counter() - start)
        if not game:
            break
    return Outcome(
        source, len(true), right, bool(game) and texts(game.record.moves) == true, is_raised, seconds, waits
    )


def trials(options, seed):
    facts = compose(options, seed)
    chosen = {name: sheets for name, sheets in TRIALS.items() if name.startswith(options.only)}
    return {
        name: trial([options.keep / f"{options.part}-{seed}-{sheet}.jpg" for sheet in sheets], *facts)
        for name, sheets in chosen.items()
    }


def row(name, outcomes):
    moves = sum(outcome.right_unaided for outcome in outcomes) / sum(outcome.plies for outcome in outcomes)
    right, refused = (
        sum(outcome.is_right for outcome in outcomes),
        sum(outcome.is_refused for outcome in outcomes),
    )
    questions = mean(len(outcome.waits) for outcome in outcomes)
    return f"| {name} | {moves:.1%} | {right} of {len(outcomes)} | {questions:.1f} | {refused} |"


def report(results):
    print("| Sheets | Moves right unaided | Games wholly right after the questions | Questions | Refused |")
    for name, outcomes in results.items():
        print(row(name, outcomes))
        for hands in ("hcs", "epfl"):
            print(row(f"... {hands}", [outcome for outcome in outcomes if outcome.hands == hands]))
    if illegal := results.get("The same illegal move on both"):
        print(
            f"The illegal move is a doubt in {sum(outcome.is_raised for outcome in illegal)} of {len(illegal)} games"
        )
    if both := results.get("Both sheets"):
        seconds, waits = (
            [outcome.seconds for outcome in both],
            [wait for outcome in both for wait in outcome.waits],
        )
        print(f"CPU-seconds for both sheets: mean {mean(seconds):.1f}, most {max(seconds):.1f}")
        print(f"Seconds until the next question: mean {mean(waits):.2f}, most {max(waits):.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--handwriting", type=Path, default=ROOT.parent / "shared" / "outside" / "handwriting"
    )
    parser.add_argument("--part", choices=["measure", "tune"], default="measure")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--only", default="", help="run only the trials whose names begin with this text")
    parser.add_argument(
        "--keep", type=Path, help="keep the photos and their readings here; the times are then too low"
    )
    options = parser.parse_args()
    for needed in (options.handwriting / "hands.jsonl", FONT):
        if not needed.exists():
            sys.exit(
                print(
                    f"Skipped: {needed} is missing. It is other people's work, and not part of this project."
                )
            )
    with TemporaryDirectory() as scratch:
        options.keep = options.keep or Path(scratch)
        options.keep.mkdir(exist_ok=True)
        os.environ["XDG_CACHE_HOME"] = str(options.keep)
        results = defaultdict(list)
        with ProcessPoolExecutor() as pool:
            for outcomes in pool.map(partial(trials, options), range(options.games)):
                for name, outcome in outcomes.items():
                    results[name].append(outcome)
    report(results)


if __name__ == "__main__":
    main()
