"""Long work in another process, so that moves are still answered at once, and so that it can be cancelled."""

import asyncio
import json
import multiprocessing
import os
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import cache
from multiprocessing.connection import Connection
from typing import Any

from abandekit.formats.workers import start_worker
from abandekit.support.errors import AbandekitError

_POLL_SECONDS = 0.02
# Only by sending something does the server learn that the page has gone.
_POLLS_TO_A_SIGN_OF_LIFE = 10


@cache
def _processes() -> Any:
    """The way to start processes. A server has threads and must not fork; a fork server is as quick."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["abandekit.workbench.app"])
    return context


def _work(connection: Connection, task: Callable[..., object], arguments: tuple[object, ...]) -> None:
    start_worker()
    if hasattr(os, "nice"):
        os.nice(10)

    def report(done: int, total: int) -> None:
        connection.send({"done": done, "total": total})

    # The pipe breaks when the page has gone.
    with suppress(BrokenPipeError):
        try:
            connection.send({"result": task(report, *arguments)})
        except AbandekitError as error:
            connection.send({"error": str(error)})


async def job_lines(
    task: Callable[..., object], *arguments: object, writes: bool = False
) -> AsyncIterator[str]:
    """Lines of JSON: progress, and last a result or an error. The work stops when nobody reads them any more.

    A task that `writes` is never killed, not even as the server ends. It stops at its next report of progress,
    so it must make the last one before it writes.
    """
    receiving, sending = _processes().Pipe(duplex=False)
    process = _processes().Process(target=_work, args=(sending, task, arguments), daemon=not writes)
    try:
        await asyncio.to_thread(process.start)
        sending.close()
        message: dict[str, object] = {}
        while not message.keys() & {"result", "error"}:
            message = await _next_message(receiving)
            yield json.dumps(message) + "\n"
    finally:
        if process.is_alive() and not writes:
            process.terminate()
        receiving.close()


async def _next_message(receiving: Connection) -> dict[str, object]:
    for _ in range(_POLLS_TO_A_SIGN_OF_LIFE):
        try:
            if receiving.poll():
                message: dict[str, object] = receiving.recv()
                return message
        except (EOFError, BrokenPipeError):
            # On Windows it is already `poll` that fails.
            return {"error": "the work ended unexpectedly"}
        await asyncio.sleep(_POLL_SECONDS)
    return {}
