"""The function `analyse`, which analyses one game or one position."""

from collections.abc import Callable
from dataclasses import replace

from abandekit.analysis.annotation import annotate
from abandekit.analysis.engine import Budget, Engine, SearchResult, mover_sign
from abandekit.analysis.findings import Analysis, MoveValues, value_of
from abandekit.analysis.mistakes import find_mistakes
from abandekit.analysis.puzzles import find_puzzles
from abandekit.analysis.values import best_line, search_each_move, search_game
from abandekit.formats.plan import language_for
from abandekit.records.computed import BETTER_PLIES, stored_better_line, stored_proofs, without_stale_analysis
from abandekit.records.excerpts import position_record, up_to
from abandekit.records.record import Ply, Record, record_from
from abandekit.rules.position import Position
from abandekit.rules.replay import flaw, variant_in
from abandekit.support.errors import AbandekitError
from abandekit.support.languages import in_language

# An analysis first finds the values, then the mistakes or the best line, and last the puzzles. Each pair gives the
# fractions of the remaining budget that the first two steps may use.
_FRACTIONS_FOR_A_GAME = (0.7, 1.0)
_FRACTIONS_FOR_A_POSITION = (0.97, 1.0)
_FRACTIONS_WITH_PUZZLES = (0.6, 0.35)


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
    """Analyse a game or a position, and return an Analysis.

    The analysis finds the *lead*: White's final score less Black's, if both sides play perfectly. Near the end of a
    game the lead can be proven. Elsewhere it is estimated.

    For a game, the analysis has the lead in each position up to the first illegal move, and the worst mistakes. For
    a position, it has the lead after each legal move.

        analysis = abandekit.analyse(record, seconds=2)
        for mistake in analysis.mistakes:
            print(mistake.explanation)
        abandekit.write(analysis.record, "annotated.agn")

    Args:
        subject: The game or the position.
        seconds: How long to search. The default is 10 seconds.
        nodes: Search this many positions instead of a fixed time. The result is then the same on every machine.
        puzzles: Also look for puzzles, which are positions in which exactly one move is proven to win.
        progress: Called from time to time as `progress(used, total)`, to say how much of the search is done.
        ply: Analyse only the game's position after this many plies. A ply is one turn of one player.
        move: Analyse only the game's position after this move. `12.` is White's 12th move, and `12...` is Black's.
        language: The language of the comments that are written into the record and the puzzles. The default is
            the language of the record's event, or English.

    Raises:
        AbandekitError: If the game is Abande Libre or Abeo, if its tags give no valid starting position, if play
            cannot continue from the position, or if both `seconds` and `nodes` are given.
    """
    budget = Budget.of(seconds, nodes)
    record = without_stale_analysis(record_from(subject))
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
            return _analyse_position(engine, record, puzzles)
        return _analyse_game(engine, record, puzzles)


def _stored_results(record: Record, positions: list[Position]) -> dict[int, SearchResult]:
    """Return the proofs that an earlier analysis wrote into the record, by ply.

    The record gives the best move only where it has a better line for a mistake.
    """
    results = {}
    for ply, lead in stored_proofs(record, positions).items():
        better = stored_better_line(record.plies[ply], positions[ply]) if ply < len(record.plies) else []
        results[ply] = SearchResult(mover_sign(positions[ply]) * lead, better[0] if better else None, True)
    return results


def _analyse_game(engine: Engine, record: Record, wants_puzzles: bool) -> Analysis:
    for_values, for_mistakes = _FRACTIONS_WITH_PUZZLES if wants_puzzles else _FRACTIONS_FOR_A_GAME
    positions = list(record.positions())
    stored = _stored_results(record, positions)
    results = search_game(engine, positions, record.moves, stored, engine.share(for_values))
    mistakes = find_mistakes(engine, record, positions, results, engine.share(for_mistakes))
    puzzles = find_puzzles(engine, record, positions, results) if wants_puzzles else []
    values = [value_of(ply, position, results[ply]) for ply, position in enumerate(positions)]
    annotated = annotate(record, values, mistakes)
    return Analysis(values, annotated, engine.search.nodes, mistakes, puzzles=puzzles)


def _analyse_position(engine: Engine, record: Record, wants_puzzles: bool) -> Analysis:
    for_values, for_line = _FRACTIONS_WITH_PUZZLES if wants_puzzles else _FRACTIONS_FOR_A_POSITION
    position = next(record.positions())
    result, after = search_each_move(engine, position, engine.share(for_values))
    line = best_line(engine, position, result, BETTER_PLIES, engine.share(for_line))
    puzzles = find_puzzles(engine, record, [position], [result]) if wants_puzzles else []
    values = [value_of(0, position, result)]
    moves = {move.text: value_of(1, position.play(move), reply) for move, reply in after.items()}
    annotated = annotate(replace(record, plies=tuple(map(Ply, line))), values, [])
    return Analysis(values, annotated, engine.search.nodes, moves=MoveValues(moves), puzzles=puzzles)
