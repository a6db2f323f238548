"""The command `abandekit analyse`."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Annotated

from abandekit.analysis.batch import AnalysisOutcome, AnalysisRequest
from abandekit.analysis.findings import Analysis, game_lines, position_lines, puzzle_lines
from abandekit.archive.review import exercises_to_write, review
from abandekit.cli import options
from abandekit.cli.destination import save_records
from abandekit.cli.inputs import Inputs
from abandekit.cli.options import option
from abandekit.cli.output import FAILED, FINE, INVALID, ProgressBar, complain, say, with_options
from abandekit.cli.subjects import GameCheck
from abandekit.formats.workers import usable_jobs
from abandekit.kernel import is_compiled
from abandekit.records.computed import without_stale_analysis
from abandekit.records.record import Record, game_name, record_from
from abandekit.rules.position import Position
from abandekit.rules.variants import make_position
from abandekit.storing.saving import save_edits
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.notes import note
from abandekit.validation.report import validate

_what = partial(option, section="What to analyse")
_search = partial(option, section="How long to search")
_output = partial(option, section="Output")

_PLY_HELP = "Analyse only the position after N plies. A ply is one turn of one player."
_MOVE_HELP = (
    "Analyse only the position after this move: 12. is the first ply of move 12, and 12... is the second."
)
_POSITION_HELP = "Analyse this position instead of a file. Example: 'd4:B d5:W black'."
_PLAYER_HELP = "Review all the games of this player, and sum up the player's mistakes."
_PUZZLES_HELP = "Also look for puzzles: positions in which exactly one move wins."
_NODES_HELP = "Search this many positions instead of a fixed time. The result is then reproducible."
_JOBS_HELP = "Analyse this many games at once. Default: one for each processor core."
_OUT_HELP = "Write the annotated games, or the puzzles or exercises, to this file. Default: write no file."
_TO_HELP = "Format of the output file, such as agn or json. Default: the file's extension."
_LANGUAGE_HELP = "Language of the comments that are written. Default: the event's language, or English."


def analyse(
    paths: Annotated[list[str] | None, options.argument("PATH...", options.PATHS_HELP)] = None,
    game: Annotated[int | None, _what("N", "Analyse only the Nth game. Default: every game.")] = None,
    ply: Annotated[int | None, _what("N", _PLY_HELP)] = None,
    move: Annotated[str | None, _what("NUMBER", _MOVE_HELP)] = None,
    position: Annotated[str | None, _what("TEXT", _POSITION_HELP)] = None,
    player: Annotated[str | None, _what("NAME", _PLAYER_HELP)] = None,
    puzzles: Annotated[bool, _what(None, _PUZZLES_HELP, "--puzzles")] = False,
    seconds: Annotated[float | None, _search("S", "Seconds for each game or position. Default: 10.")] = None,
    nodes: Annotated[int | None, _search("N", _NODES_HELP)] = None,
    jobs: Annotated[int | None, _search("N", _JOBS_HELP, min=1)] = None,
    format: Annotated[str, _output("text|json", "Print the report as text or as JSON.")] = "text",
    out: Annotated[str | None, _output("OUT", _OUT_HELP, "--output", "-o")] = None,
    to: Annotated[str | None, _output("FORMAT", _TO_HELP)] = None,
    language: Annotated[str | None, _output("en|de|it", _LANGUAGE_HELP)] = None,
    *,
    reading: options.Reading,
) -> int:
    """Find the mistakes in games, or evaluate the moves of a position.

    For each game, prints up to five mistakes, each with a better line. For one position, prints the lead after each
    legal move. The lead is White's final score less Black's, if both sides play perfectly. It is proven near the end
    of a game, and estimated before that. Abande Libre and Abeo cannot be analysed.

    With -o, also writes the games with the analysis as comments and variations. If -o names the input file, that
    file is edited in place.

    With --puzzles, the output file gets the puzzles instead, and with --player it gets the player's worst mistakes
    as exercises. The output must then be a different file from the input.

    Example: abandekit analyse records/rulebook-game.agn --seconds 1
    """
    is_json = choice("--format", format, "text", "json") == "json"
    paths = paths or []
    request = AnalysisRequest(game, ply, move, position, player, puzzles, seconds, nodes, language)
    request.check(paths)
    if out == "-":
        raise AbandekitError("the report is printed on stdout, so -o must name a file")
    if to and not out:
        raise AbandekitError("--to can only be used together with -o")
    inputs = Inputs(paths, reading, out)
    in_place = request.saves_in_place(paths, out, to, inputs.reader.output_is_input) if out else False
    if not is_compiled():
        note("the search is not compiled, so it is far slower; install a C compiler and reinstall abandekit")
    if player is not None:
        return _review_player(request, inputs, usable_jobs(jobs), is_json, out, to)
    with ProgressBar("analysing game 1") as bar, closing(_ReportPrinter(request, is_json, bar)) as printer:
        subjects = _subjects(request, inputs)
        outcomes = map(printer.add, request.analyse_all(subjects, usable_jobs(jobs), bar.update))
        records = request.records_to_write(outcomes, in_place)
        if in_place:
            save_edits(list(records))
        elif out:
            save_records(_if_all_readable(records, inputs), out, to, inputs.reader.output_is_input)
        else:
            for _ in outcomes:
                pass
    return inputs.status or max(printer.status, printer.check.finish())


def _subjects(request: AnalysisRequest, inputs: Inputs) -> Iterable[Record | Position]:
    """Return the games or the position that the options name."""
    if request.position is None:
        is_one_game = request.game is not None or request.names_a_ply
        return [inputs.one_record(request.game)] if is_one_game else inputs.records()
    board, rules = inputs.reading.board, inputs.reading.rules
    position = make_position(board or "", rules or "", request.position)
    if not (board or rules):
        note("the position is assumed to be on the hex board", "name another board with {board}")
    return [position]


def _if_all_readable(records: Iterable[Record], inputs: Inputs) -> Iterator[Record]:
    """Yield the records. Then end the command if an input file was unreadable, so that no partial file is written."""
    yield from records
    inputs.require_readable()


def _review_player(
    request: AnalysisRequest, inputs: Inputs, jobs: int, is_json: bool, out: str | None, to: str | None
) -> int:
    """Print the review of one player's games, write its exercises to `out`, and return the exit status."""
    search = partial(review, seconds=request.seconds, nodes=request.nodes, language=request.language)
    with ProgressBar("analysing") as bar:
        summary = search(inputs.records(), request.player or "", jobs=jobs, progress=bar.update)
    say((json.dumps(summary.as_dict()) if is_json else str(summary)).split("\n"))
    for reason in summary.left_out:
        note(f"not analysed: {reason}")
    if out:
        save_records(_if_all_readable(exercises_to_write(summary), inputs), out, to, False)
    are_valid = all(validate(analysis.record).valid for analysis in summary.analyses)
    return inputs.status if are_valid else INVALID


class _ReportPrinter:
    """Prints the report on each game as soon as the game is analysed, and works out the exit status."""

    def __init__(self, request: AnalysisRequest, is_json: bool, bar: ProgressBar) -> None:
        self.request, self.is_json, self.bar = request, is_json, bar
        self.status = FINE
        self.check = GameCheck()
        self.games = 0
        self.is_sign_explained = False

    def add(self, outcome: AnalysisOutcome) -> AnalysisOutcome:
        """Print a game's problems and its analysis, and return the outcome unchanged."""
        subject, analysis, error = outcome
        record = record_from(subject)
        is_valid = self.request.names_a_ply or self.check.add(without_stale_analysis(record))
        reason = with_options(error.as_note()) if error else ""
        if error:
            complain(f"{game_name(subject)}: {reason}" if isinstance(subject, Record) else reason)
            # For an invalid game, `check` already has the exit status.
            self.status = FAILED if is_valid else self.status
        if self.is_json:
            fields = analysis.as_dict() if analysis else {"positions": [], "error": reason}
            entry = {"file": record.origin.file or None, "index": record.origin.index or 1} | fields
            print("," if self.games else '{"games": [', json.dumps(entry), sep="\n ", end="")
        elif analysis:
            self._print_text(subject, analysis)
        sys.stdout.flush()
        self.games += 1
        self.bar.label = f"analysing game {self.games + 1}"
        return outcome

    def _print_text(self, subject: Record | Position, analysis: Analysis) -> None:
        puzzles = puzzle_lines(analysis.puzzles) if self.request.puzzles else ()
        if isinstance(subject, Position) or self.request.names_a_ply:
            say([*position_lines(analysis), *puzzles])
            return
        lines = [*game_lines(analysis, explain_sign=not self.is_sign_explained), *puzzles]
        say([game_name(subject), *(f"  {line}" for line in lines)])
        self.is_sign_explained |= bool(analysis.mistakes)

    def close(self) -> None:
        """Finish the JSON document, so that it is valid even if the command stops early."""
        if self.is_json:
            print("\n]}" if self.games else '{"games": []}')
