"""Measure the site of an archive: python -m tests.benchmarks.archive_site FILE

FILE is an archive of at least 10,000 games, such as the small.agn that `tests.benchmarks.speed --keep` leaves.
The CPU time includes reading the games. The targets are 8 kB and 5 ms a game, 1 MB for the first page, and 100 ms
for a search.
"""

import argparse
import shutil
import tempfile
import time
from itertools import islice
from pathlib import Path

from playwright.sync_api import sync_playwright

import abandekit

# Types each text into the search, and returns the longest time until the list of games is laid out.
SEARCH = """() => Math.max(...["p", "program 1", "Program 12", "nobody", ""].map((text) => {
    const [field, start] = [document.querySelector("[name=player]"), performance.now()];
    field.value = text;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    document.body.getBoundingClientRect();
    return performance.now() - start;
}))"""


def in_a_browser(site):
    """Return the bytes that the first page loads, and the milliseconds of the slowest search."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        loaded = []
        page.on("request", lambda request: loaded.append(request.url.removeprefix(site.as_uri() + "/")))
        page.goto((site / "index.html").as_uri())
        page.wait_for_selector("#games li")
        return sum((site / name.partition("?")[0]).stat().st_size for name in loaded), page.evaluate(SEARCH)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--games", type=int, nargs="+", default=[1_000, 10_000])
    arguments = parser.parse_args()
    for wanted in arguments.games:
        with tempfile.TemporaryDirectory() as folder:
            site, start = Path(folder), time.process_time()
            records = list(islice(abandekit.read(arguments.file), wanted))
            abandekit.publish(records, site, archive=True)
            seconds, games = time.process_time() - start, len(records)
            size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
            first_page, search = in_a_browser(site)
        print(
            f"{games:,} games: {size / games / 1000:.1f} kB and {1000 * seconds / games:.1f} ms a game, "
            f"first page {first_page / 1000:.0f} kB, search {search:.0f} ms"
        )


if __name__ == "__main__":
    main()
