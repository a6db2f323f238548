"""Measures abandekit's speed and memory use. Run it with `python -m tests.benchmarks.speed`.

Reading an archive is compared with two chess programs, python-chess and pgn-extract, which read chess games of the
same length. Each command runs as a separate process, so its time includes starting up. The commands take turns, so
that a change in the machine's load affects all of them. docs/benchmarks.md reports the results.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import chess
from playwright.sync_api import sync_playwright

import abandekit
from tests.conftest import QUIET
from tests.events import enter_results, swiss
from tests.hosting.hosted import Host, built
from tests.players import play_game, played_record
from tests.support import RECORDS
from tests.workbench.served import Served, game_of

ABANDEKIT = [str(Path(sys.executable).with_name("abandekit"))]
PGN_EXTRACT = shutil.which("pgn-extract", path=f"{os.environ['PATH']}:/usr/games") or "pgn-extract"
READ_PGN = """
import sys, chess.pgn
with open(sys.argv[1]) as stream:
    while game := chess.pgn.read_game(stream):
        assert not game.errors
"""
EMPTY_COMMAND = "import typer; app = typer.Typer(); app.command()(lambda: None); app()"
PLAYER = "Program 42"
COMMENTS = ["solid", "the only move", "threatens to cut the band", "better was the quiet reply"]


class Run(NamedTuple):
    cpu: float
    clock: float
    megabytes: float


def run(command):
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return Run(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss / 1000)


def medians(commands, repeats):
    """Run the commands in turn `repeats` times, and return a Run with the median figures for each command."""
    runs = [[run(command) for command in commands] for _ in range(repeats)]
    return [Run(*map(median, zip(*own, strict=True))) for own in zip(*runs, strict=True)]


def tags(seed, result):
    names = ("Event", "Site", "Date", "Round", "White", "Black", "Result")
    players = f"Program {seed % 97}", f"Program {100 + seed % 89}"
    values = ("Benchmark", "Computer-played", "2026.12.25", str(seed), *players, result)
    return dict(zip(names, values, strict=True))


def chess_moves(rng, plies):
    while True:
        board, moves = chess.Board(), []
        while len(moves) < plies and (legal := list(board.legal_moves)):
            moves.append(board.san_and_push(rng.choice(legal)))
        if len(moves) == plies:
            return moves


def pgn(seed, moves, comments):
    words = []
    for index, move in enumerate(moves):
        label = (
            f"{index // 2 + 1}. " if index % 2 == 0 else f"{index // 2 + 1}... " * bool(comments[index - 1])
        )
        words.append(label + move + f" {{{comments[index]}}}" * bool(comments[index]))
    lines = [" ".join(words[start : start + 12]) for start in range(0, len(words), 12)]
    return (
        "".join(f'[{name} "{value}"]\n' for name, value in tags(seed, "*").items())
        + "\n"
        + "\n".join(lines)
        + " *\n\n"
    )


def one_game(seed, with_chess):
    """Play a random game, and return a list of four texts followed by the game's number of plies.

    The first two texts are the game in AGN, without and with comments. The other two are a chess game of the same
    length in PGN, without and with comments. The chess game has no moves unless `with_chess` is true.
    """
    rng = random.Random(seed)
    moves, end = play_game(rng, greed=0)
    comments = [""] * len(moves)
    for pair in range(0, len(moves) - 1, 2):
        if rng.random() < 0.4:
            comments[pair + rng.randrange(2)] = rng.choice(COMMENTS)
    both = ([""] * len(moves), comments)
    lines = [
        tuple(abandekit.Ply(move, comment=text) for move, text in zip(moves, texts, strict=True))
        for texts in both
    ]
    games = [abandekit.dumps(abandekit.Record(tags(seed, end.result), plies)) + "\n" for plies in lines]
    rival = chess_moves(rng, len(moves)) if with_chess else []
    return [*games, *(pgn(seed, rival, texts) for texts in both), len(moves)]


def make_archives(folder, games, most):
    """Write the archives that the benchmarks read, unless the folder already has them.

    The large archive has `most` different games. The first `games` of them are also written to the archives for
    the comparison, each with a chess game of the same length.
    """
    if (folder / "plies").exists():
        return
    with ProcessPoolExecutor() as pool:
        made = list(pool.map(one_game, range(most), (seed < games for seed in range(most)), chunksize=200))
    for column, name in enumerate(("plain.agn", "commented.agn", "plain.pgn", "commented.pgn")):
        (folder / name).write_text("".join(game[column] for game in made[:games]))
    for name, count in (("one", 1), ("small", most // 10), ("large", most)):
        (folder / f"{name}.agn").write_text("".join(game[0] for game in made[:count]))
        abandekit.write(abandekit.read(folder / f"{name}.agn"), folder / f"{name}.jsonl")
    (folder / "plies").write_text(str(sum(game[-1] for game in made[:games])))


def compare(folder, repeats):
    """Compare the plies per second of abandekit, python-chess and pgn-extract, without and with comments."""
    plies = int((folder / "plies").read_text())
    for name in ("plain", "commented"):
        commands = {
            "abandekit": [*ABANDEKIT, "validate", "--jobs", "1", folder / f"{name}.agn"],
            "python-chess": [sys.executable, "-c", READ_PGN, folder / f"{name}.pgn"],
            "pgn-extract": [PGN_EXTRACT, "-r", "--quiet", folder / f"{name}.pgn"],
        }
        runs = dict(zip(commands, medians(commands.values(), repeats), strict=True))
        for program, own in runs.items():
            ratio = runs["python-chess"].cpu / own.cpu
            print(
                f"{name}, {program}: {plies / own.cpu:,.0f} plies a CPU-second, {ratio:.1f} times python-chess"
            )


def count_plies(path):
    return sum(len(record.plies) for record in abandekit.read(path))


def beside_pgn_extract(folder, repeats):
    """Compare with pgn-extract on the large archive. pgn-extract reads its file five times, to get as many games."""
    commands = [
        [*ABANDEKIT, "validate", "--jobs", "1", folder / "large.agn"],
        [PGN_EXTRACT, "-r", "--quiet", *[folder / "plain.pgn"] * 5],
    ]
    ours, theirs = medians(commands, 2 * repeats + 1)
    with ProcessPoolExecutor(1) as pool:
        plies = pool.submit(count_plies, folder / "large.agn").result()
    rates = plies / ours.cpu, 5 * int((folder / "plies").read_text()) / theirs.cpu
    print(
        f"large: {rates[0]:,.0f} plies a CPU-second, pgn-extract {rates[1]:,.0f}, {rates[0] / rates[1]:.2f} times"
    )


def find_by_player(folder, repeats):
    """Compare `find --player` with `pgn-extract -T`. The player has about 1% of the games in both archives."""
    commands = [
        [*ABANDEKIT, "find", "--player", PLAYER, folder / "large.agn"],
        [PGN_EXTRACT, "--quiet", f"-Tp{PLAYER}", *[folder / "plain.pgn"] * 5],
    ]
    ours, theirs = medians(commands, 2 * repeats + 1)
    print(
        f"find: {ours.cpu:.2f} s, pgn-extract {theirs.cpu:.2f} s, {theirs.cpu / ours.cpu:.2f} times as fast"
    )


def json_beside_agn(folder, repeats):
    """Compare the time for JSON Lines and for Abstract Play's JSON with the time for the same games in AGN."""
    for name, format in (("large", "jsonl"), ("commented", "jsonl"), ("plain", "abstractplay")):
        agn, other = folder / f"{name}.agn", folder / f"{name}.{format}"
        if not other.exists():
            run([*ABANDEKIT, "convert", agn, "--to", format, "-o", other])
        for command in (["validate", "--jobs", "1"], ["find", "--player", PLAYER]):
            first, second = medians([[*ABANDEKIT, *command, path] for path in (agn, other)], repeats)
            print(f"{command[0]} on {other.name}: {second.cpu:.2f} s, {second.cpu / first.cpu:.2f} times AGN")


def in_parallel(folder, repeats):
    """Measure how much faster `validate` is with two processes than with one."""
    for name, times in (("plain", 5 * repeats), ("commented", 3 * repeats), ("large", repeats)):
        commands = [[*ABANDEKIT, "validate", "--jobs", jobs, folder / f"{name}.agn"] for jobs in "12"]
        one, two = (own.clock for own in medians(commands, times))
        print(f"{name}: --jobs 1 {one:.2f} s, --jobs 2 {two:.2f} s, {one / two:.2f} times")


def start_up(folder, repeats):
    """Compare the time to validate one game with the time to start a command that does nothing."""
    validate = [*ABANDEKIT, "validate", folder / "one.agn"]
    commands = {
        "an empty typer command": [sys.executable, "-c", EMPTY_COMMAND],
        "one game": validate,
    }
    runs = medians(commands.values(), 10 * repeats)
    for name, own in zip(commands, runs, strict=True):
        print(f"{name}: {own.cpu:.3f} s, {own.cpu / runs[0].cpu:.2f} times")


def growth(folder, repeats):
    """Measure how time and memory grow when an archive has ten times as many games.

    Each command runs only once, which is enough to show whether the growth is worse than linear.
    """
    position = "c4:B d4:W d5:B e4:W"
    for extension in ("agn", "jsonl"):
        other = folder / f"out.{'jsonl' if extension == 'agn' else 'agn'}"
        for command in (
            ["validate", "--jobs", "1"],
            ["convert", "-o", other],
            ["stats"],
            ["find", "--unique", "--position", position],
        ):
            paths = [folder / f"{name}.{extension}" for name in ("small", "large")]
            small, large = medians([[*ABANDEKIT, *command, path] for path in paths], 1)
            allowed = 100 + 4 * paths[1].stat().st_size / 1e6
            print(
                f"{command[0]} on {extension}: {small.cpu:.1f} s, and {large.cpu:.1f} s on ten times the games;"
                f" peak {large.megabytes:.0f} MB of {allowed:.0f} allowed"
            )


def events(folder, repeats):
    """Time publishing a site, drawing a GIF, and ranking an event of 1,000 games."""
    abandekit.write([game for game in swiss(31, 7) if game.plies][:100], folder / "event.agn")
    rng = random.Random(1)
    pairs = ([f"Program {number}" for number in rng.sample(range(200), 2)] for _ in range(1000))
    ladder = [
        abandekit.Record({"Round": str(n), "White": w, "Black": b, "Result": "1-0"})
        for n, (w, b) in enumerate(pairs, 1)
    ]
    abandekit.write(ladder, folder / "ladder.agn")
    commands = {
        "publishing 100 games": [*ABANDEKIT, "publish", folder / "event.agn", "-o", folder / "site"],
        "a GIF of the rulebook's game": [
            *ABANDEKIT,
            "render",
            RECORDS / "rulebook-game.agn",
            "-o",
            folder / "a.gif",
        ],
        "standings of a ladder of 1,000 games": [*ABANDEKIT, "standings", folder / "ladder.agn"],
    }
    for name, own in zip(commands, medians(commands.values(), repeats), strict=True):
        print(f"{name}: {own.cpu:.1f} CPU-seconds, {own.megabytes:.0f} MB")


def pairing(folder, repeats):
    """Time `abandekit pair` for each round of a Swiss with 100 players, and of a Swiss with 500 players."""
    for players in (100, 500):
        shutil.rmtree(event := folder / f"swiss-{players}", ignore_errors=True)
        rng, seconds = random.Random(players), []
        entries = [{"name": f"Player {n}", "rating": rng.randint(1200, 2200)} for n in range(players)]
        abandekit.event(event, players=entries, system="swiss", rounds=9)
        for number in range(1, 10):
            seconds.append(medians([[*ABANDEKIT, "pair", event]], 1)[0].clock)
            enter_results(event, rng, number)
        print(f"pairing {players} players: median {median(seconds):.1f} s, longest {max(seconds):.1f} s")


def workbench(folder, repeats):
    """Time the workbench's answer to a move, and the opening of a folder with 1,000 games.

    Each move is sent over a new HTTP connection. The folder is opened in Chromium.
    """
    games = list(islice(abandekit.read(folder / "plain.agn"), 1000))
    (event := folder / "workbench").mkdir(exist_ok=True)
    for number, game in enumerate(games):
        abandekit.write(game.with_tags(Round=number // 90 + 1), event / f"game-{number}.agn")
    abeo = [move.text for move in played_record(1, "Abeo").moves]
    hard = {"game": game_of([*abeo[:20], *"????", *abeo[24:]], Game="Abeo")}
    with Served(event) as served:

        def answer_times():
            for moves in (game.moves[: ply + 1] for game in games[:4] for ply in range(len(game.plies))):
                started = time.perf_counter()
                entry = {"game": game_of(map(str, moves[:-1])), "at": [len(moves) - 2]}
                answer = served.ask(
                    "api/act", {"entry": entry, "action": {"do": "type", "value": f"{moves[-1]} "}}
                )
                assert answer[1]["is_changed"]
                yield 1000 * (time.perf_counter() - started)

        print(f"a move: {quantiles(answer_times(), n=20)[-1]:.0f} ms at the 95th percentile")
        with served.open("api/repair", hard) as repair:
            repair.readline()
            print(
                f"a move during a repair: {quantiles(answer_times(), n=20)[-1]:.0f} ms at the 95th percentile"
            )
            assert repair.readline() == b"{}\n"
        with sync_playwright() as playwright:
            browser, times = (
                playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET),
                [],
            )
            for page in (browser.new_page() for _ in range(repeats)):
                started = time.perf_counter()
                page.goto(served.address)
                page.locator(".game").first.wait_for()
                times.append(time.perf_counter() - started)
                page.close()
        print(f"a folder of 1,000 files, a game in each: {median(times):.1f} s")


def in_a_browser(folder, repeats):
    """Measure a bundle's size, and its start-up time and time for a move in Chromium.

    A move is timed from the key press until the page has drawn the answer. The game is being saved meanwhile.
    """
    host = Host(built(folder / "host"))
    print(f"{sum(path.stat().st_size for path in host.files.rglob('*') if path.is_file()) / 1e6:.1f} MB")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        for visit in range(1 + repeats):
            started = time.perf_counter()
            page.goto(host.address)
            text = time.perf_counter() - started
            page.locator("#empty").wait_for()
            print(
                f"visit {visit + 1}: text after {text:.1f} s, ready after {time.perf_counter() - started:.1f} s"
            )
            page.evaluate("navigator.serviceWorker.ready")
        times = []
        for game in islice(abandekit.read(folder / "plain.agn"), 4):
            page.goto(host.address + "#new")
            page.wait_for_function("() => location.hash.includes('draft')")
            page.locator('#board[aria-busy="false"]').wait_for()
            for move in game.moves:
                times.append(page.evaluate(TIME_OF_A_MOVE, move.text))
                page.wait_for_timeout(500)
    host.stop()
    print(f"a move: {median(times):.0f} ms, and {quantiles(times, n=20)[-1]:.0f} ms at the 95th percentile")


TIME_OF_A_MOVE = """async (move) => {
  const [box, board, started] = [document.querySelector("#move"), document.querySelector("#board"), performance.now()];
  box.value = `${move} `;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  while (board.ariaBusy === "true") await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - started;
}"""


def main():
    every = (
        compare,
        beside_pgn_extract,
        find_by_player,
        json_beside_agn,
        in_parallel,
        start_up,
        growth,
        events,
        pairing,
        workbench,
        in_a_browser,
    )
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder in which the archives stay for the next run")
    parser.add_argument("--only", nargs="*", choices=parts, default=parts)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        # A child process's peak memory includes its parent's memory. So another process makes the archives.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(make_archives, folder, arguments.games, 5 * arguments.games).result()
        for name in arguments.only:
            parts[name](folder, arguments.repeats)


if __name__ == "__main__":
    main()
