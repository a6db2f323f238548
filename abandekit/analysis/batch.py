"""Analyses many games, on several cores, and decides what is written afterwards.

The command `abandekit analyse` and the function `review` are built on this module.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from abandekit.analysis.analyse import analyse
from abandekit.analysis.engine import Budget
from abandekit.analysis.findings import Analysis
from abandekit.formats.folders import file_on_disk
from abandekit.formats.plan import parse_language
from abandekit.formats.workers import in_processes
from abandekit.records.record import Record, record_from
from abandekit.rules.position import Position
from abandekit.support.errors import AbandekitError
from abandekit.support.files import is_same_file


class AnalysisOutcome(NamedTuple):
    """A game or position with its analysis. If it could not be analysed, `analysis` is None and `error` says why."""

    subject: Record | Position
    analysis: Analysis | None
    error: AbandekitError | None = None


@dataclass(frozen=True)
class AnalysisRequest:
    """What to analyse, and for how long.

    `game` is the number of the only game to analyse, `position` is a position string to analyse instead of games,
    and `player` asks for a review of that player's games. The other fields are arguments of `analyse`.
    """

    game: int | None = None
    ply: int | None = None
    move: str | None = None
    position: str | None = None
    player: str | None = None
    puzzles: bool = False
    seconds: float | None = None
    nodes: int | None = None
    language: str | None = None

    @property
    def names_a_ply(self) -> bool:
        return self.ply is not None or self.move is not None

    def check(self, paths: list[str]) -> None:
        """Raise AbandekitError if a field is invalid, or if the fields and the input `paths` do not go together."""
        Budget.of(self.seconds, self.nodes)
        if self.language is not None:
            parse_language(self.language)
        if bool(paths) == (self.position is not None):
            raise AbandekitError("exactly one input is needed", "give either files of games or {position}")
        picks_from_games = self.game is not None or self.names_a_ply
        if picks_from_games and not paths:
            raise AbandekitError("a position has no games or moves", "leave out {game}, {ply} and {move}")
        if self.player is not None and (picks_from_games or self.puzzles or not paths):
            advice = "do not combine {player} with {game}, {ply}, {move}, {position} or {puzzles}"
            raise AbandekitError("a review covers all the games of one player", advice)

    def saves_in_place(self, paths: list[str], out: str, format: str | None, is_among_inputs: bool) -> bool:
        """Return whether the output file `out` is the only input, so that its games can be edited in place.

        `is_among_inputs` says whether `out` is any of the input files. Raise AbandekitError if writing to an input
        file would lose something: that is, if the output is not whole games, or has another `format`. A single game
        can be saved in place, because the file's other games are then left as they are.
        """
        is_only_input = len(paths) == 1 and is_same_file(file_on_disk(paths[0]), file_on_disk(out))
        writes_whole_games = not (self.puzzles or self.names_a_ply or self.player is not None)
        keeps_other_games = self.game is None or is_only_input
        if (is_only_input or is_among_inputs) and (format or not writes_whole_games or not keeps_other_games):
            raise AbandekitError(
                f"{out} is an input file, and this output would delete games or moves from it or change its format",
                "name another file with {target}",
            )
        return is_only_input

    def analyse_all(
        self,
        subjects: Iterable[Record | Position],
        jobs: int,
        progress: Callable[[int, int | None], None] | None = None,
    ) -> Iterator[AnalysisOutcome]:
        """Yield the outcome for each game or position, in their order. Up to `jobs` processes do the work.

        A puzzle is left out if its position occurs in a puzzle from an earlier game. `progress` is called as for
        `analyse`. While several processes are at work their progress is not known, and the call is `progress(0, None)`.
        """
        subjects = iter(subjects)
        first = list(islice(subjects, jobs))
        subjects = chain(first, subjects)
        if len(first) > 1:
            while_waiting = partial(progress, 0, None) if progress else None
            outcomes = (pair[1] for pair in in_processes(self._analyse, subjects, len(first), while_waiting))
        else:
            outcomes = (self._analyse(subject, progress) for subject in subjects)
        seen: set[Position] = set()
        for subject, analysis, error in outcomes:
            if analysis:
                puzzles = [puzzle for puzzle in analysis.puzzles if next(puzzle.positions()) not in seen]
                seen.update(position for puzzle in puzzles for position in puzzle.positions())
                analysis = replace(analysis, puzzles=puzzles)
            yield AnalysisOutcome(subject, analysis, error)

    def _analyse(
        self, subject: Record | Position, progress: Callable[[int, int], None] | None = None
    ) -> AnalysisOutcome:
        search = partial(analyse, seconds=self.seconds, nodes=self.nodes, language=self.language)
        try:
            analysis = search(subject, puzzles=self.puzzles, ply=self.ply, move=self.move, progress=progress)
        except AbandekitError as error:
            return AnalysisOutcome(subject, None, error)
        return AnalysisOutcome(subject, analysis)

    def records_to_write(self, outcomes: Iterable[AnalysisOutcome], in_place: bool) -> Iterator[Record]:
        """Yield the records for the output file: the puzzles if they were asked for, and otherwise the games.

        A game that could not be analysed is copied unchanged, unless it is saved `in_place` and so is already in the
        file. Raise AbandekitError if puzzles were asked for and none was found.
        """
        if self.puzzles:
            puzzles = [puzzle for _, analysis, _ in outcomes if analysis for puzzle in analysis.puzzles]
            if not puzzles:
                raise AbandekitError("no puzzle was found, so no file is written")
            yield from puzzles
            return
        for subject, analysis, _ in outcomes:
            if analysis or not in_place:
                yield analysis.record if analysis else record_from(subject)
