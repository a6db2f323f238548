"""Long calls in a separate process: how they end, and how they are cancelled."""

import asyncio
import json
import multiprocessing
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from abandekit.workbench.jobs import job_lines


def in_a_loop(coroutine):
    """Run a coroutine in a new thread, because Playwright keeps an event loop running in the main thread."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, coroutine).result()


def die(progress):
    os._exit(1)


def write_when_told(progress, folder, has_more_to_report):
    progress(1, 2)
    while not (folder / "go").exists():
        time.sleep(0.01)
    if has_more_to_report:
        progress(2, 2)
    (folder / "written").touch()


def test_a_worker_that_dies_gives_an_error():
    async def lines():
        return [line async for line in job_lines(die)]

    assert json.loads(in_a_loop(lines())[-1]) == {"error": "the work ended unexpectedly"}


@pytest.mark.parametrize(
    ("writes", "has_more_to_report", "is_written"),
    [(True, False, True), (True, True, False), (False, False, False)],
)
def test_cancelling_stops_all_work_but_the_writing(writes, has_more_to_report, is_written, tmp_path):
    async def cancel_at_the_first_report():
        lines = job_lines(write_when_told, tmp_path, has_more_to_report, writes=writes)
        while "done" not in await anext(lines):
            pass
        (worker,) = multiprocessing.active_children()
        await lines.aclose()
        return worker

    worker = in_a_loop(cancel_at_the_first_report())
    (tmp_path / "go").touch()
    worker.join()
    assert ((tmp_path / "written").exists(), worker.exitcode == 0) == (is_written, writes)
