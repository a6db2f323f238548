"""Analysing many games, on several cores."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice

from abandekit.analysis.findings import Analysis
from abandekit.errors import AbandekitError
from abandekit.formats.workers import in_processes
from abandekit.record import Record
from abandekit.rules.position import Position

Subject = Record | Position


def _attempt(work: Callable[..., Analysis], subject: Subject) -> Analysis | str:
    try:
        return work(subject)
    except AbandekitError as error:
        return str(error)


def each_analysis(
    subjects: Iterable[Subject],
    work: Callable[..., Analysis],
    jobs: int,
    progress: Callable[[int, int], None],
) -> Iterator[tuple[Subject, Analysis | str]]:
    """Each subject with its analysis, or with the reason why it has none.

    `work` is `analyse` with its budget. It tells `progress` how far it is, unless other processes do the work.
    """
    subjects = iter(subjects)
    first = list(islice(subjects, jobs))
    if len(first) > 1:
        return in_processes(partial(_attempt, work), chain(first, subjects), len(first))
    return (
        (subject, _attempt(partial(work, progress=progress), subject)) for subject in chain(first, subjects)
    )
