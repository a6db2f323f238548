"""Running long calls, such as an analysis, in a separate process.

The server can then still answer moves at once, and the user can cancel the work.
"""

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
# The server notices a closed page only when it sends something. So it sends `{}` after this many idle polls.
_POLLS_PER_HEARTBEAT = 10


@cache
def _processes() -> Any:
    """Return the multiprocessing context. A server with threads cannot safely fork, so a fork server is preferred."""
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

    # The pipe breaks if the user has cancelled the work or closed the page.
    with suppress(BrokenPipeError):
        try:
            connection.send({"result": task(report, *arguments)})
        except AbandekitError as error:
            connection.send({"error": str(error)})


async def job_lines(
    task: Callable[..., object], *arguments: object, writes: bool = False
) -> AsyncIterator[str]:
    """Run `task(report, *arguments)` in a new process, and yield its messages as lines of JSON.

    The task calls `report(done, total)` to report its progress. The last line has the key `result` or `error`.
    The process is killed when the caller stops reading the lines.

    A task that `writes` files is never killed, not even when the server ends. It stops at its next call of
    `report` instead, so it must make its last report before it begins to write.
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
    for _ in range(_POLLS_PER_HEARTBEAT):
        try:
            if receiving.poll():
                message: dict[str, object] = receiving.recv()
                return message
        except (EOFError, BrokenPipeError):
            # The process has died. On Windows `poll` raises the error, and elsewhere `recv` does.
            return {"error": "the work ended unexpectedly"}
        await asyncio.sleep(_POLL_SECONDS)
    return {}
