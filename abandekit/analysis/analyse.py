"""Analysing a game or a position."""

from collections.abc import Callable
from dataclasses import replace

from abandekit.analysis.annotation import annotated
from abandekit.analysis.budget import Budget
from abandekit.analysis.engine import Engine
from abandekit.analysis.findings import Analysis, value_of
from abandekit.analysis.mistakes import BETTER_PLIES, mistakes_in
from abandekit.analysis.puzzles import puzzles_in
from abandekit.analysis.values import along_game, best_line, of_each_move
from abandekit.errors import AbandekitError
from abandekit.record import Ply, Record, record_from
from abandekit.rules.numbering import first_slot
from abandekit.rules.position import Position
from abandekit.rules.protocol import flaw, variant_in

# Shares of the budget. The rest is for the better lines, and for puzzles.
FOR_VALUES, FOR_VALUES_BEFORE_PUZZLES, FOR_LINES_BEFORE_PUZZLES = 0.95, 0.7, 0.15


def analyse(
    subject: Record | Position,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    puzzles: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Analysis:
    """Find White's lead under best play at each position of a game, up to its first illegal move, or for each move
    of a position. What cannot be proven within the budget is estimated.

    Args:
        seconds: The budget by the clock, 10 unless given.
        nodes: The budget in positions searched, with which the answer is the same on every machine.
        puzzles: Also look for the positions in which exactly one move is proven to win.
        progress: Is told how many hundredths of the budget are used, and 100.

    Raises:
        AbandekitError: For Libre and Abeo, a position that cannot arise in play, tags that give no start,
            or both budgets.
    """
    if not isinstance(subject, Record | Position):
        raise AbandekitError("analyse takes one record or one position; get them with read, parse or start")
    budget = Budget.of(seconds, nodes)
    record = record_from(subject)
    positions = [subject] if isinstance(subject, Position) else list(record.positions())
    if reason := flaw(positions[0]):
        raise AbandekitError(reason)
    engine = Engine(variant_in(positions[0]), budget, progress=progress)
    for_values = engine.share(FOR_VALUES_BEFORE_PUZZLES if puzzles else FOR_VALUES)
    if isinstance(subject, Position):
        found, after = of_each_move(engine, subject, for_values)
        findings, mistakes = [found], []
    else:
        findings, after = along_game(engine, positions, record.moves, for_values), {}
    for_lines = engine.share(FOR_LINES_BEFORE_PUZZLES if puzzles else 1)
    if isinstance(subject, Position):
        shown = replace(
            record, plies=tuple(map(Ply, best_line(engine, subject, findings[0], BETTER_PLIES, for_lines)))
        )
    else:
        shown, mistakes = (
            record,
            mistakes_in(engine, positions, record.moves, findings, first_slot(record.tags), for_lines),
        )
    values = [value_of(ply, position, findings[ply]) for ply, position in enumerate(positions)]
    moves = {move.text: value_of(1, positions[0].play(move), own) for move, own in after.items()}
    found_puzzles = puzzles_in(engine, record, positions, findings, engine.end) if puzzles else []
    return Analysis(
        values, annotated(shown, values, mistakes), engine.search.nodes, mistakes, moves, found_puzzles
    )
