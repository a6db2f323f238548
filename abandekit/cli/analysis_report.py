"""What abandekit analyse prints."""

import json
import sys

from abandekit.analysis.findings import Analysis
from abandekit.analysis.many import Attempt, Subject
from abandekit.analysis.text import game_lines, position_lines, puzzle_lines
from abandekit.cli.output import FAILED, FINE, complain, say
from abandekit.cli.progress import Progress
from abandekit.cli.subject import check_game
from abandekit.record import Record, game_name, record_from


class AnalysisReport:
    """It prints each game as it comes, and keeps the exit status."""

    def __init__(self, is_json: bool, has_puzzles: bool, bar: Progress) -> None:
        self.is_json = is_json
        self.has_puzzles = has_puzzles
        self.bar = bar
        self.status = FINE
        self.games = 0

    def show_progress(self, percent: int | None) -> None:
        self.bar.describe(f"analysing game {self.games + 1}" + ("" if percent is None else f": {percent}%"))

    def add(self, attempt: Attempt) -> Attempt:
        subject, analysis, refusal = attempt
        record = record_from(subject)
        self.bar.make_way()
        status = check_game(record)
        if refusal:
            complain(f"{game_name(subject)}: {refusal}" if isinstance(subject, Record) else refusal)
        self.status = max(self.status, FAILED if refusal and status == FINE else status)
        if self.is_json:
            fields = analysis.as_dict() if analysis else {"positions": [], "error": refusal}
            entry = {"file": record.origin.file or None, "index": record.origin.index or 1} | fields
            print("," if self.games else '{"games": [', json.dumps(entry), sep="\n ", end="")
        elif analysis:
            say(self._lines(subject, analysis))
        self.games += 1
        sys.stdout.flush()
        return attempt

    def _lines(self, subject: Subject, analysis: Analysis) -> list[str]:
        puzzles = puzzle_lines(analysis.puzzles) if self.has_puzzles else []
        if isinstance(subject, Record):
            return [game_name(subject), *(f"  {line}" for line in [*game_lines(analysis), *puzzles])]
        return position_lines(analysis) + puzzles

    def close(self) -> None:
        if self.is_json:
            print("\n]}" if self.games else '{"games": []}')
