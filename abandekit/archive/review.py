"""One player's games, analysed and summed up: where the points go, and the worst moments as exercises."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from abandekit.analysis.analyse import analyse, attempts
from abandekit.analysis.engine import Budget
from abandekit.analysis.findings import Analysis, Mistake
from abandekit.analysis.mistakes import IN_HAND_IN_THE_OPENING, weight_of
from abandekit.analysis.values import in_hand
from abandekit.archive.players import games_of, side_of
from abandekit.archive.statistics import stats
from abandekit.formats.plan import language_for
from abandekit.records.excerpts import position_record
from abandekit.records.record import Ply, Record, Variation, game_name
from abandekit.rules.position import Position
from abandekit.support.languages import in_language
from abandekit.support.terminal import aligned, inert
from abandekit.support.wording import Message, Phrase, counted

MOST_EXERCISES = 6
# Each phase of a game, with the fewest pieces that the two hands then hold.
_PHASES = {"opening": IN_HAND_IN_THE_OPENING, "middle game": 13, "late game": 5, "endgame": 0}
_OPENING_PLIES = 2
# Estimates that differ by no more than this are taken for equal.
_AS_GOOD = 0.3
# An exercise gets this share of a game's budget.
_FOR_AN_EXERCISE = 0.25


def _phase(position: Position) -> str:
    return next(name for name, least in _PHASES.items() if in_hand(position) >= least)


class _Moment(NamedTuple):
    """A mistake of the player, with its game and the position in which it was made."""

    record: Record
    position: Position
    mistake: Mistake

    @property
    def points(self) -> float:
        return abs(self.mistake.before.lead - self.mistake.after.lead)

    @property
    def gravity(self) -> tuple[bool, float]:
        return self.mistake.mark == "??", abs(weight_of(self.mistake.before.lead, self.mistake.after.lead))

    def _equals(self, work: Callable[[Position], Analysis]) -> Iterator[Variation]:
        """The other moves that are as good as the better one."""
        values, better = work(self.position).moves, self.mistake.better[0]
        sign, played = 1 if self.position.turn == "white" else -1, self.record.moves[self.mistake.ply - 1]
        for move, value in values.items():
            is_as_good = sign * (value.lead - values[better].lead) >= (0 if value.exact else -_AS_GOOD)
            if is_as_good and move not in (better.text, played.text):
                yield Variation((Ply(self.position.parse_move(move), "!", Phrase("This is as good.")),))

    def exercise(self, work: Callable[[Position], Analysis]) -> Record:
        """The position with the better line. The move that was played, and those as good, are variations."""
        mistake, index = self.mistake, self.mistake.ply - 1
        is_white = self.position.turn == "white"
        task = (
            Phrase("White to move. Find the better move.")
            if is_white
            else Phrase("Black to move. Find the better move.")
        )
        note = Phrase("The game went this way. That leaves {value}.", value=mistake.after)
        played = Variation((Ply(self.record.moves[index], mistake.mark, note),))
        first, *later = mistake.better
        plies = (
            Ply(
                first, "!", Phrase("This keeps {value}.", value=mistake.before), (played, *self._equals(work))
            ),
            *map(Ply, later),
        )
        return replace(position_record(self.record, index, self.position, task), plies=plies)


class Review:
    """What `review` gives. `analyses` are those of the `player`'s games, and `exercises` the worst moments, worst first.

    `left_out` has a sentence for each game that could not be analysed. `str()` gives the text of `analyse --player`.
    """

    def __init__(
        self,
        player: str,
        games: list[Record],
        analyses: list[Analysis],
        left_out: list[str],
        work: Callable[[Position], Analysis],
    ) -> None:
        self.player, self.analyses, self.left_out = player, analyses, left_out
        self._statistics = stats(games, depth=_OPENING_PLIES, player=player)
        self._moves = dict.fromkeys(_PHASES, 0)
        self._moments: list[_Moment] = []
        for analysis in analyses:
            record, positions = analysis.record, list(analysis.record.positions())
            own = {
                ply: at
                for ply, at in enumerate(positions[:-1], 1)
                if at.turn.title() == side_of(record, player)
            }
            for position in own.values():
                self._moves[_phase(position)] += 1
            self._moments += [
                _Moment(record, own[each.ply], each) for each in analysis.mistakes if each.ply in own
            ]
        # A second sheet of a game has the same moments.
        distinct = {moment.position: moment for moment in sorted(self._moments, key=lambda own: own.gravity)}
        self._worst = sorted(distinct.values(), key=lambda own: own.gravity, reverse=True)[:MOST_EXERCISES]
        self.exercises = [moment.exercise(work) for moment in self._worst]

    def _phases(self) -> list[dict[str, Any]]:
        lost = {
            name: [own.points for own in self._moments if _phase(own.position) == name] for name in _PHASES
        }
        return [
            {
                "phase": name,
                "moves": moves,
                "mistakes": len(lost[name]),
                "points": round(float(sum(lost[name])), 1),
            }
            for name, moves in self._moves.items()
        ]

    def as_dict(self) -> dict[str, Any]:
        """What `abandekit analyse --player --format json` prints for this."""

        def place(record: Record) -> dict[str, Any]:
            return {"file": record.origin.file or None, "index": record.origin.index}

        return {
            "player": self.player,
            "games": [place(own.record) | own.as_dict() for own in self.analyses],
            "phases": self._phases(),
            "worst": [
                place(own.record) | {"position": str(own.position)} | own.mistake.as_dict()
                for own in self._worst
            ],
            "results": self._statistics.as_dict(),
        }

    def __str__(self) -> str:
        found = f"{counted(len(self._moments), 'mistake')} in {counted(len(self.analyses), 'analysed game')}"
        rows = [
            ["Phase", "Moves", "Mistakes", "Points lost"],
            *([*map(str, own.values())] for own in self._phases()),
        ]
        lines = [f"{self.player}: {found}", "", *aligned(rows, to_the_left=(0,))]
        lines += [
            "",
            "The worst moments" if self._worst else "A larger budget may find mistakes that this one cannot.",
        ]
        for number, moment in enumerate(self._worst, 1):
            lines += [f"{number}. {game_name(moment.record)}", f"   {moment.mistake.explanation}"]
        return "\n".join([*map(inert, lines), "", str(self._statistics)])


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
    """Analyse one player's games, and sum up their mistakes and their results by opening.

    Args:
        player: The name, or a part of it that only one player has.
        seconds, nodes, language: As for `analyse`. The budget is that of each game.
        jobs: How many games are analysed at a time, each in a process of its own.
        progress: Is told how many games are done, and of how many.

    Raises:
        AbandekitError: If no one player is meant, or for both budgets.
    """
    budget = Budget.of(seconds, nodes)
    name, games = games_of(records, player)
    played, analyses, left_out = [game for game in games if game.plies], [], list[str]()
    language = language_for(games[:1], language)
    work = partial(analyse, seconds=seconds, nodes=nodes, language=language)
    for game, attempt in zip(played, attempts(played, work, jobs, lambda percent: None), strict=True):
        if attempt.analysis:
            analyses.append(attempt.analysis)
        else:
            left_out.append(Message("{game}: {reason}", game=game_name(game), reason=attempt.refusal))
        if progress:
            progress(len(analyses) + len(left_out), len(played))
    if nodes:
        brief = partial(analyse, nodes=max(1, int(_FOR_AN_EXERCISE * nodes)))
    else:
        brief = partial(analyse, seconds=_FOR_AN_EXERCISE * budget.seconds)
    with in_language(language):
        return Review(name, games, analyses, left_out, brief)
