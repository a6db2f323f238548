"""Shares work among several processes, and returns the results in the original order."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from abandekit.formats.source import Batch, NoRecord
from abandekit.notation.grammar import parser
from abandekit.records.record import Record
from abandekit.support.errors import AbandekitError, ReadError
from abandekit.support.limits import MIB

# For fewer bytes than this, starting the workers takes more time than the workers save.
WORTH_WORKERS = MIB
# Each worker has at most this many tasks waiting.
TASKS_AHEAD = 3
# Windows cannot wait for more processes than this.
MOST_JOBS = 61
WAITING_SECONDS = 0.5

Label = TypeVar("Label")
Task = TypeVar("Task")
Result = TypeVar("Result")


def _outcomes(batch: Batch, work: Callable[[Record], Result]) -> Iterator[Result | NoRecord | ReadError]:
    try:
        for entry in batch.read():
            yield work(entry) if isinstance(entry, Record) else entry
    except ReadError as error:
        yield error


def _all_outcomes(
    work: Callable[[Record], Result], labelled: tuple[Label, Batch]
) -> list[Result | NoRecord | ReadError]:
    return list(_outcomes(labelled[1], work))


def run(
    batches: Iterator[tuple[Label, Batch]], work: Callable[[Record], Result], jobs: int
) -> Iterator[tuple[Label, Batch, Iterable[Result | NoRecord | ReadError]]]:
    """Read the batches, and yield each batch with its label and its outcomes. Large inputs go to `jobs` workers.

    The outcome for a record is `work(record)`, and any other entry is its own outcome. If reading a batch fails,
    the error is that batch's last outcome.
    """
    first: list[tuple[Label, Batch]] = []
    size = 0
    while jobs > 1 and (size < WORTH_WORKERS or len(first) < 2) and (task := next(batches, None)):
        first.append(task)
        size += task[1].size
    if size < WORTH_WORKERS or len(first) < 2:
        return ((label, batch, _outcomes(batch, work)) for label, batch in chain(first, batches))
    # Load the parser now, so that forked workers inherit it and need not each load it.
    parser()
    done = in_processes(partial(_all_outcomes, work), chain(first, batches), jobs)
    return ((label, batch, outcomes) for (label, batch), outcomes in done)


def start_worker() -> None:
    """Set up a worker process. It ignores Ctrl-C, which the parent handles, and it exits when the parent is gone."""
    from multiprocessing import parent_process
    from threading import Thread

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=end_with_parent, daemon=True).start()


def usable_jobs(wanted: int | None) -> int:
    """Return the number of worker processes to use. The default is one for each processor core."""
    return min(MOST_JOBS, wanted or os.cpu_count() or 1)


def in_processes(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    jobs: int,
    while_waiting: Callable[[], None] | None = None,
) -> Iterator[tuple[Task, Result]]:
    """Yield each task with `work(task)`, in the order of the tasks, computed by `jobs` processes.

    Only a few tasks are started ahead, so memory does not grow with their number. `while_waiting` is called
    about twice a second while the next result is not ready.
    """
    from concurrent.futures import wait
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import active_children

    pool = ProcessPoolExecutor(jobs, initializer=start_worker)
    submitted = ((task, pool.submit(work, task)) for task in tasks)
    try:
        waiting = deque(islice(submitted, TASKS_AHEAD * jobs))
        while waiting:
            task, future = waiting.popleft()
            waiting.extend(islice(submitted, 1))
            while while_waiting and not wait([future], WAITING_SECONDS).done:
                while_waiting()
            yield task, future.result()
    except BrokenProcessPool:
        raise AbandekitError(
            "a worker process was killed", "to work without workers, set {jobs} to 1"
        ) from None
    except BaseException:
        for worker in active_children():
            worker.kill()
        raise
    finally:
        pool.shutdown()
