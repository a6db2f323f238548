"""Analysing many games, on several cores."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from abandekit.analysis.findings import Analysis
from abandekit.errors import AbandekitError
from abandekit.formats.workers import in_processes
from abandekit.record import Record
from abandekit.rules.position import Position

Subject = Record | Position


class Attempt(NamedTuple):
    """It has an analysis, or else the reason why not."""

    subject: Subject
    analysis: Analysis | None
    refusal: str = ""


def _attempt(work: Callable[..., Analysis], subject: Subject) -> Attempt:
    try:
        return Attempt(subject, work(subject))
    except AbandekitError as error:
        return Attempt(subject, None, str(error))


def attempts(
    subjects: Iterable[Subject], work: Callable[..., Analysis], jobs: int, tell: Callable[[int | None], None]
) -> Iterator[Attempt]:
    """`work` is `analyse` with its budget. `tell` often hears the hundredths of it that are used, or else None."""
    subjects = iter(subjects)
    first = list(islice(subjects, jobs))
    if len(first) > 1:
        done = in_processes(partial(_attempt, work), chain(first, subjects), len(first), partial(tell, None))
        return (attempt for _, attempt in done)
    work = partial(work, progress=lambda used, _: tell(used))
    return (_attempt(work, subject) for subject in chain(first, subjects))
