"""A progress bar that appears only on a terminal, and only once the work has taken a while."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

QUIET_SECONDS = 1


class Progress:
    def __init__(self, bar: Any = None) -> None:
        self.bar = bar

    def advance(self, amount: int = 1) -> None:
        if self.bar is not None:
            self.bar.update(min(amount, self.bar.total - self.bar.n) if self.bar.total else amount)

    def report(self, done: int, total: int) -> None:
        if self.bar is not None:
            self.bar.total = total
            self.bar.update(done - self.bar.n)

    def describe(self, text: str) -> None:
        if self.bar is not None:
            self.bar.set_description_str(text, refresh=False)
            self.bar.update(0)

    def make_way(self) -> None:
        """Wipe the bar before a line is printed. It returns with the next advance."""
        if self.bar is not None and self.bar.format_dict["elapsed"] >= QUIET_SECONDS:
            self.bar.clear()


@contextmanager
def progress(total: int | None, unit: str, long: bool = True, **layout: Any) -> Iterator[Progress]:
    """`long` is false for work that cannot take long, which spares it the loading of tqdm."""
    if not (long and sys.stderr.isatty()):
        yield Progress()
        return
    from tqdm import tqdm

    # Its monitor is a thread, and threads do not mix with forked workers.
    tqdm.monitor_interval = 0
    with tqdm(
        total=total, unit=unit, unit_scale=unit == "B", delay=QUIET_SECONDS, leave=False, **layout
    ) as bar:
        yield Progress(bar)


def status_line() -> AbstractContextManager[Progress]:
    """In place of a bar, the time taken and what `describe` says."""
    return progress(None, "", bar_format="{desc} [{elapsed}]", miniters=0)
