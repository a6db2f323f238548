"""Analysing a game or a position, or many games on several cores."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from abandekit.analysis.annotation import annotated
from abandekit.analysis.engine import Budget, Engine, Finding
from abandekit.analysis.findings import Analysis, MoveValues, value_of
from abandekit.analysis.mistakes import mistakes_in
from abandekit.analysis.puzzles import puzzles_in
from abandekit.analysis.values import along_game, best_line, of_each_move
from abandekit.formats.plan import language_for
from abandekit.formats.workers import in_processes
from abandekit.records.computed import BETTER_PLIES, stored_better_line, stored_proofs, without_stale_notes
from abandekit.records.excerpts import position_record, up_to
from abandekit.records.record import Ply, Record, record_from
from abandekit.rules.position import Position
from abandekit.rules.replay import flaw, variant_in
from abandekit.support.errors import AbandekitError
from abandekit.support.languages import in_language


class _Shares(NamedTuple):
    """How a budget is shared: so much for the values, most of the rest for mistakes or lines, and the last for puzzles."""

    values: float
    lines: float


_OF_A_GAME = _Shares(0.7, 1)
_OF_A_POSITION = _Shares(0.97, 1)
_BEFORE_PUZZLES = _Shares(0.6, 0.35)


def analyse(
    subject: Record | Position,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    puzzles: bool = False,
    progress: Callable[[int, int], None] | None = None,
    ply: int | None = None,
    move: str | None = None,
    language: str | None = None,
) -> Analysis:
    """Find White's lead under best play at each position of a game, up to its first illegal move, or for each move
    of a position. What cannot be proven within the budget is estimated.

    Args:
        seconds: The budget by the clock, 10 unless given.
        nodes: The budget in positions searched, with which the answer is the same on every machine.
        puzzles: Also look for the positions in which exactly one move is proven to win.
        progress: Is told now and then how much of the budget is used, and of how much.
        ply, move: Analyse only the record's position after this ply, or after a move such as `12...`.
        language: That of the notes which it writes. By default that of the record's event, or else English.

    Raises:
        AbandekitError: For Libre and Abeo, a position from which play cannot go on, tags that give no start,
            or both budgets.
    """
    if not isinstance(subject, Record | Position):
        raise AbandekitError("analyse takes one record or one position; get them with read, parse or start")
    budget = Budget.of(seconds, nodes)
    record = without_stale_notes(record_from(subject))
    language = language_for([record], language)
    if ply is not None or move is not None:
        line = up_to(record, ply, move)
        *_, subject = line.positions()
        record = position_record(record, len(line.plies), subject, "")
    start = subject if isinstance(subject, Position) else next(subject.positions())
    if reason := flaw(start):
        raise AbandekitError(reason)
    engine = Engine(variant_in(start), budget, progress=progress)
    with in_language(language):
        if isinstance(subject, Position):
            return _of_position(engine, record, _BEFORE_PUZZLES if puzzles else _OF_A_POSITION, puzzles)
        return _of_game(engine, record, _BEFORE_PUZZLES if puzzles else _OF_A_GAME, puzzles)


def _known(record: Record, positions: list[Position]) -> dict[int, Finding]:
    """The proofs that the record has, each with its best move if the record tells it."""
    known = {}
    for ply, lead in stored_proofs(record, positions).items():
        better = stored_better_line(record.plies[ply], positions[ply]) if ply < len(record.plies) else []
        move = better[0] if better else None
        known[ply] = Finding(lead if positions[ply].turn == "white" else -lead, move, True)
    return known


def _of_game(engine: Engine, record: Record, shares: _Shares, wants_puzzles: bool) -> Analysis:
    positions = list(record.positions())
    findings = along_game(
        engine, positions, record.moves, _known(record, positions), engine.share(shares.values)
    )
    mistakes = mistakes_in(engine, record, positions, findings, engine.share(shares.lines))
    puzzles = puzzles_in(engine, record, positions, findings, engine.end) if wants_puzzles else []
    values = [value_of(ply, position, findings[ply]) for ply, position in enumerate(positions)]
    return Analysis(
        values, annotated(record, values, mistakes), engine.search.nodes, mistakes, puzzles=puzzles
    )


def _of_position(engine: Engine, record: Record, shares: _Shares, wants_puzzle: bool) -> Analysis:
    position = next(record.positions())
    found, after = of_each_move(engine, position, engine.share(shares.values))
    line = best_line(engine, position, found, BETTER_PLIES, engine.share(shares.lines))
    puzzles = puzzles_in(engine, record, [position], [found], engine.end) if wants_puzzle else []
    values = [value_of(0, position, found)]
    moves = {move.text: value_of(1, position.play(move), own) for move, own in after.items()}
    shown = annotated(replace(record, plies=tuple(map(Ply, line))), values, [])
    return Analysis(values, shown, engine.search.nodes, moves=MoveValues(moves), puzzles=puzzles)


Subject = Record | Position


class Attempt(NamedTuple):
    """The outcome of analysing one subject: an analysis, or else the reason why there is none."""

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
    """Analyse each subject with `work`. `tell` hears what percentage of a budget is used, or None if unknown."""
    subjects = iter(subjects)
    first = list(islice(subjects, jobs))
    if len(first) > 1:
        done = in_processes(partial(_attempt, work), chain(first, subjects), len(first), partial(tell, None))
        return (attempt for _, attempt in done)
    work = partial(work, progress=lambda used, _: tell(used))
    return (_attempt(work, subject) for subject in chain(first, subjects))
