"""The function `review`, which analyses one player's games and sums up the player's mistakes.

The worst mistakes become *exercises*: records that start at the position before the mistake, and ask for the better
move.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from abandekit.analysis.analyse import analyse
from abandekit.analysis.batch import AnalysisRequest
from abandekit.analysis.engine import Budget, mover_sign
from abandekit.analysis.findings import SIGN_EXPLANATION, Analysis, Mistake
from abandekit.analysis.mistakes import MIN_IN_HAND_IN_THE_OPENING, importance_of_loss
from abandekit.analysis.values import pieces_in_hand
from abandekit.archive.players import select_player, side_played_by
from abandekit.archive.statistics import stats
from abandekit.formats.plan import language_for
from abandekit.records.excerpts import position_record
from abandekit.records.record import Ply, Record, Variation, game_name
from abandekit.rules.position import Position
from abandekit.support.errors import AbandekitError
from abandekit.support.languages import in_language
from abandekit.support.terminal import aligned, terminal_safe
from abandekit.support.wording import Phrase, counted

_MAX_EXERCISES = 6
# Each phase of a game lasts while the two players together have at least this many pieces in hand.
_PHASES = {"opening": MIN_IN_HAND_IN_THE_OPENING, "middle game": 13, "late game": 5, "endgame": 0}
_OPENING_PLIES = 2
# A move is as good as the better move if its estimated lead is at most this many points lower.
_TOLERANCE = 0.3
# The search for equally good moves in an exercise gets this fraction of the budget for one game.
_FOR_AN_EXERCISE = 0.25


def _phase(position: Position) -> str:
    return next(name for name, minimum in _PHASES.items() if pieces_in_hand(position) >= minimum)


def _file_and_index(record: Record) -> dict[str, Any]:
    return {"file": record.origin.file or None, "index": record.origin.index}


class _MistakeInGame(NamedTuple):
    """A mistake, with its game and the position in which it was made."""

    record: Record
    position: Position
    mistake: Mistake

    def points_lost(self) -> float:
        return abs(self.mistake.before.lead - self.mistake.after.lead)

    def seriousness(self) -> tuple[bool, float]:
        """Return a key for sorting. A mistake that changes the game's result is worse than any other mistake."""
        mistake = self.mistake
        return mistake.mark == "??", abs(importance_of_loss(mistake.before.lead, mistake.after.lead))

    def _equally_good_moves(self, analysis: Analysis) -> Iterator[Variation]:
        """Yield a variation for each other move that the position's `analysis` rates as highly as the better move."""
        better, played = self.mistake.better[0], self.record.moves[self.mistake.ply - 1]
        for move, value in analysis.moves.items():
            gain = mover_sign(self.position) * (value.lead - analysis.moves[better].lead)
            if gain >= (0 if value.exact else -_TOLERANCE) and move not in (better.text, played.text):
                comment = Phrase("This move is equally good.")
                yield Variation((Ply(self.position.parse_move(move), "!", comment),))

    def exercise(self, analysis: Analysis) -> Record:
        """Return the exercise for this mistake, given an `analysis` of the position before the mistake.

        The main line is the better line. The played move and any equally good moves are variations.
        """
        mistake, index = self.mistake, self.mistake.ply - 1
        if self.position.turn == "white":
            task = Phrase("White to move. Find the better move.")
        else:
            task = Phrase("Black to move. Find the better move.")
        comment = Phrase("This move was played in the game. Evaluation: {value}.", value=mistake.after)
        played = Variation((Ply(self.record.moves[index], mistake.mark, comment),))
        comment = Phrase("This is the better move. Evaluation: {value}.", value=mistake.before)
        first, *later = mistake.better
        plies = (Ply(first, "!", comment, (played, *self._equally_good_moves(analysis))), *map(Ply, later))
        exercise = replace(position_record(self.record, index, self.position, task), plies=plies)
        return exercise.with_tags(Puzzle="yes")


class Review:
    """The summary of one player's games, which `review` returns.

    `str(review)` is the text that `abandekit analyse --player` prints. It shows the points that the player's mistakes
    lost in each phase of the game, the worst mistakes, and the player's results by opening.

    Attributes:
        player: The player's full name.
        analyses: The Analysis of each of the player's games.
        exercises: A record for each of the six worst mistakes, worst first. The record starts at the position before
            the mistake, and its main line shows the better move.
        left_out: A message for each game that could not be analysed, which names the game and gives the reason.
    """

    def __init__(
        self,
        player: str,
        games: list[Record],
        analyses: list[Analysis],
        left_out: list[str],
        analyse_position: Callable[[Position], Analysis],
    ) -> None:
        self.player, self.analyses, self.left_out = player, analyses, left_out
        self._statistics = stats(games, depth=_OPENING_PLIES, player=player)
        self._moves_by_phase = dict.fromkeys(_PHASES, 0)
        self._mistakes: list[_MistakeInGame] = []
        for analysis in analyses:
            self._add(analysis)
        # A game that is recorded twice has each mistake twice, so only the worst mistake in each position is kept.
        by_position = {
            entry.position: entry for entry in sorted(self._mistakes, key=_MistakeInGame.seriousness)
        }
        self._worst = sorted(by_position.values(), key=_MistakeInGame.seriousness, reverse=True)[
            :_MAX_EXERCISES
        ]
        self.exercises = [entry.exercise(analyse_position(entry.position)) for entry in self._worst]

    def _add(self, analysis: Analysis) -> None:
        """Count the player's moves in one game, and collect the player's mistakes."""
        record, side = analysis.record, side_played_by(analysis.record, self.player)
        mistakes = {mistake.ply: mistake for mistake in analysis.mistakes}
        for ply, position in enumerate(list(record.positions())[:-1], 1):
            if position.turn.title() == side:
                self._moves_by_phase[_phase(position)] += 1
                if ply in mistakes:
                    self._mistakes.append(_MistakeInGame(record, position, mistakes[ply]))

    def _phases(self) -> Iterator[dict[str, Any]]:
        for phase, moves in self._moves_by_phase.items():
            lost = [entry.points_lost() for entry in self._mistakes if _phase(entry.position) == phase]
            yield {
                "phase": phase,
                "moves": moves,
                "mistakes": len(lost),
                "points": round(float(sum(lost)), 1),
            }

    def as_dict(self) -> dict[str, Any]:
        """Return the data that `abandekit analyse --player NAME --format json` prints."""
        return {
            "player": self.player,
            "games": [_file_and_index(analysis.record) | analysis.as_dict() for analysis in self.analyses],
            "phases": list(self._phases()),
            "worst": [
                _file_and_index(record) | {"position": str(position)} | mistake.as_dict()
                for record, position, mistake in self._worst
            ],
            "results": self._statistics.as_dict(),
        }

    def __str__(self) -> str:
        found = f"{counted(len(self._mistakes), 'mistake')} in {counted(len(self.analyses), 'analysed game')}"
        rows = [["Phase", "Moves", "Mistakes", "Points lost"]]
        rows += [list(map(str, phase.values())) for phase in self._phases()]
        lines = [f"{self.player}: {found}", "", *aligned(rows, to_the_left=(0,)), ""]
        if self._worst:
            lines.append("The worst mistakes")
            for number, (record, _, mistake) in enumerate(self._worst, 1):
                lines += [f"{number}. {game_name(record)}", f"   {mistake.explanation}"]
            lines.append(SIGN_EXPLANATION)
        else:
            lines.append("No mistake was found. A longer search may find some.")
        return "\n".join([*map(terminal_safe, lines), "", str(self._statistics)])


def exercises_to_write(summary: Review) -> list[Record]:
    """Return the review's exercises. Raise AbandekitError if it has none, so that no empty file is written."""
    if not summary.exercises:
        raise AbandekitError("no mistake was found, so there are no exercises to write")
    return summary.exercises


def review(
    records: Record | Iterable[Record],
    player: str,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    jobs: int = 1,
    language: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Analyse one player's games, and return a Review of the player's mistakes and results.

        summary = abandekit.review(abandekit.read("games"), "Club B", seconds=2)
        print(summary)
        abandekit.write(summary.exercises, "exercises.agn")

    Args:
        player: The player's name. Some words of the name are enough if they fit only one player.
        seconds, nodes: How long to search each game, as for `analyse`.
        jobs: How many games to analyse at once, each in a separate process.
        language: The language of the comments in the analysed games and the exercises, as for `analyse`.
        progress: Called after each game as `progress(games_done, games_in_all)`.

    Raises:
        AbandekitError: If `player` does not fit exactly one player, or if both `seconds` and `nodes` are given.
    """
    budget = Budget.of(seconds, nodes)
    name, games = select_player(records, player)
    played, analyses, left_out = [game for game in games if game.plies], [], list[str]()
    language = language_for(games[:1], language)
    outcomes = AnalysisRequest(seconds=seconds, nodes=nodes, language=language).analyse_all(played, jobs)
    for game, (_, analysis, error) in zip(played, outcomes, strict=True):
        if analysis:
            analyses.append(analysis)
        else:
            left_out.append(f"{game_name(game)}: {error}")
        if progress:
            progress(len(analyses) + len(left_out), len(played))
    if nodes:
        analyse_position = partial(analyse, nodes=max(1, int(_FOR_AN_EXERCISE * nodes)))
    else:
        analyse_position = partial(analyse, seconds=_FOR_AN_EXERCISE * budget.seconds)
    with in_language(language):
        return Review(name, games, analyses, left_out, analyse_position)
