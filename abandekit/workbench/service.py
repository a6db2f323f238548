"""The service, which answers every request of the page.

A call has a name, takes a JSON request and returns a JSON answer. `CALLS` lists them all. The service knows
nothing of HTTP, threads or processes, so that it can run both in the local server and inside a browser.

Many answers have the key `feedback`, with a message for the user. An answer that has changed files also has the key
`change`, with the number by which the change can be undone.
"""

import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import zip_longest
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from abandekit.analysis.analyse import analyse
from abandekit.analysis.findings import game_lines
from abandekit.drawing.lines import replay_main_line
from abandekit.drawing.scene import DiagramStyle, Scene
from abandekit.formats.agn.writer import move_text
from abandekit.formats.catalog import FORMATS
from abandekit.formats.documents.mapping import game_value
from abandekit.formats.plan import load_plan
from abandekit.kernel import is_compiled
from abandekit.pages.board_frames import FrameBuilder
from abandekit.pages.publishing import options_for_republishing, publish_event
from abandekit.pages.rendering import Progress, render
from abandekit.pages.stepping import ply_id
from abandekit.records.excerpts import as_main_line
from abandekit.records.record import Record
from abandekit.repair.findings import Candidate, percent
from abandekit.repair.suggestions import find_differences, suggest_repairs
from abandekit.rules.numbering import first_slot, number_label
from abandekit.rules.variants import make_position
from abandekit.storing.writing import write_to
from abandekit.support.errors import AbandekitError, ReadError
from abandekit.support.languages import ENGLISH
from abandekit.support.notes import collected_notes
from abandekit.support.wording import counted, listed
from abandekit.tournament.pairing import CannotPair
from abandekit.tournament.state import state_of
from abandekit.workbench import directing, messages
from abandekit.workbench.calls import Answer, Call
from abandekit.workbench.capabilities import INSTALLED, Capabilities, explaining_missing_lxml
from abandekit.workbench.entry import EditorState, act, editor_of, editor_value
from abandekit.workbench.file_calls import FILE_CALLS
from abandekit.workbench.folder import Conflict, Folder, NotInFolder, SavedGame
from abandekit.workbench.messages import record_of
from abandekit.workbench.overview import Overview
from abandekit.workbench.photo_calls import PHOTO_CALLS
from abandekit.workbench.regions import download, region, sentence
from abandekit.workbench.unsaved_lines import unsaved_lines, with_line_kept
from abandekit.workbench.view import graph_region, problems_region, view_of

MOST_CANDIDATES = 5
BEST_MOVES_SHOWN = 3
# "Search longer" multiplies the number of positions by this factor, and can be chosen this often.
LONGER_SEARCH, MOST_REPEATS = 3, 5
# A row in a comparison of two games: its label, the text of each game, and whether the two texts differ.
_ComparisonRow = tuple[str, str, str, bool]


class Service:
    """The workbench for one folder. During a long call, `progress` is called with the steps done and their total."""

    def __init__(
        self, root: Path, progress: Progress | None = None, capabilities: Capabilities = INSTALLED
    ) -> None:
        self.folder = Folder(root, capabilities)
        self.progress = progress
        self.capabilities = capabilities
        self.calls = dict(CALLS)
        self._overview: Overview | None = None

    def answer(self, name: str, request: str | bytes) -> Answer | None:
        """Run the call with this name on a request in JSON. Raise AbandekitError if the request is refused."""
        try:
            checked = self.calls[name].request.model_validate_json(request)
        except ValidationError as error:
            first = error.errors()[0]
            raise AbandekitError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
        with explaining_missing_lxml():
            return self.calls[name].method(self, checked)

    def refusal(self, error: AbandekitError) -> str:
        """Return the text that the page shows for an error."""
        lines = [error.message, *(error.obstacles if isinstance(error, CannotPair) else ())]
        return self.folder.relative(".\n".join(map(sentence, lines)))

    def overview(self) -> Overview:
        """Return the folder's games and standings. The folder is read again only if a file has changed."""
        if not self._overview or self._overview.stamp != self.folder.stamp():
            self._overview = Overview(self.folder)
        return self._overview

    def _language(self) -> str | None:
        """Return the event's language, which is used for downloads and for the notes of an analysis."""
        # The folder's page already shows any error in event.yaml.
        with suppress(ReadError):
            return load_plan(self.folder.root).language or None
        return None

    def look(self, request: messages.FolderRequest) -> Answer | None:
        """Return the folder's page, or None if no file has changed since the page last asked."""
        overview = self.overview()
        if overview.stamp == request.stamp:
            return None
        return {"stamp": overview.stamp} | overview.view(request)

    def watch(self, request: messages.GameRequest) -> Answer | None:
        """Return a saved game, with its other scoresheets and the reason why it does not count, if there is one.

        Return None if no file has changed since the page last asked.
        """
        overview = self.overview()
        if overview.stamp == request.stamp:
            return None
        try:
            saved = self.folder.find(request.stored)
        except (NotInFolder, ReadError) as error:
            return {"stamp": overview.stamp, "gone": self.refusal(error)}
        about = overview.about(saved.record, (saved.stored.file, saved.stored.index))
        return (
            {"stamp": overview.stamp, "game": game_value(saved.record)}
            | about
            | _file_status(self.folder, saved)
        )

    def act(self, request: messages.ActionRequest) -> Answer:
        """Apply an action to the game that is being edited. No file is read or written."""
        before = editor_of(request.entry)
        after = act(before, request.action)
        is_changed = after.record != before.record
        return {
            "entry": editor_value(after),
            "view": view_of(after),
            "is_changed": is_changed,
            "rest": after.rest,
        }

    def save(self, request: messages.SaveRequest) -> Answer:
        """Save a game. After a conflict, return instead a comparison with the game that is in the file."""
        try:
            with collected_notes() as notes:
                saved = self.folder.save(request)
        except Conflict as conflict:
            theirs = conflict.theirs
            rows = _differing_rows(record_of(request.game), theirs.record) if theirs else []
            version = theirs and {"game": game_value(theirs.record), "stored": theirs.stored.model_dump()}
            return {"conflict": region("conflict", reason=str(conflict), rows=rows), "theirs": version}
        return {"notes": [self.folder.relative(note.text) for note in notes]} | _file_status(
            self.folder, saved
        )

    def download(self, request: messages.DownloadRequest) -> Answer:
        """Return a file: the record in some format, its viewer, animation or article, or the diagram shown."""
        editor, what, format = editor_of(request.entry), request.what, request.format
        if format == "pdf" and not self.capabilities.can_typeset:
            printable = request.model_copy(update={"format": "svg" if what == "diagram" else "html"})
            return self.download(printable) | {"is_to_print": True}
        if format in ("png", "gif") and not self.capabilities.can_typeset:
            raise AbandekitError(
                "only the installed program can make PNG and GIF files; choose SVG or the viewer"
            )
        # A download has what the page shows, so the unsaved lines become ordinary variations in it.
        record = reduce(with_line_kept, unsaved_lines(editor.record), editor.record)
        stream, lost = io.BytesIO(), []
        words = [record.tags.get(name, "") for name in ("White", "Black")]
        words += [f"round {record.tags['Round']}"] if record.tags.get("Round") else []
        extension, language = format, self._language()
        if what == "record":
            lost = write_to(stream, record, format)
            extension = (FORMATS[format].extensions or (".json",))[0][1:]
            words += [format] if format != extension else []
        elif what == "diagram":
            is_the_end = editor.shown == (len(record.plies) - 1,)
            played = record if is_the_end else as_main_line(record, editor.shown)
            render(played, stream, format=format, language=language)
            words += [ply_id(editor.shown)]
        else:
            render(record, stream, format=format, article=what == "article", language=language)
            words += [what] if what == "article" else []
        feedback = f"This format cannot store everything. The download lacks {listed(lost)}." if lost else ""
        return download(words, extension, stream.getvalue()) | {"feedback": feedback}

    def printout(self, request: messages.PrintoutRequest) -> Answer:
        """Return a pairing list, the scoresheets of a round, or the event's report."""
        if request.format == "pdf" and not self.capabilities.can_typeset:
            return self.printout(request.model_copy(update={"format": "html"})) | {"is_to_print": True}
        return directing.printout(self.overview(), request)

    def repair(self, request: messages.RepairRequest) -> Answer:
        """Search for the slip in a game. Return the best candidates, and for each the action that applies it."""
        record = record_of(request.game)
        other = self.folder.find(request.against).record if request.against else None
        repairs = suggest_repairs(record, other)
        candidates = repairs[:MOST_CANDIDATES]
        shown = [
            region(
                "candidate",
                candidate=candidate,
                percent=percent(candidate.weight),
                index=index,
                is_sure=repairs.status == "found" and not index,
            )
            for index, candidate in enumerate(candidates)
        ]
        markup = region(
            "candidates", candidates=shown, notes=repairs.notes, rows=other and _side_by_side(record, other)
        )
        return {"actions": [*map(_action_for, candidates)], "markup": markup, "first": "".join(shown[:1])}

    def analyse(self, request: messages.GameAnalysisRequest) -> Answer:
        """Analyse a game. Return its graph, its mistakes, the action that adds them to the notes, and `again`.

        `again` is the request for a longer search. That search keeps the proofs which this search has found.
        """
        record, language = record_of(request.game), self._language() or ENGLISH
        nodes = _nodes_for_a_game() * LONGER_SEARCH**request.repeats
        analysis = analyse(record, nodes=nodes, progress=self.progress, language=language)
        lines = zip_longest(game_lines(analysis), [mistake.ply for mistake in analysis.mistakes])
        key = EditorState(record).analysis_key
        findings = messages.Findings(
            key=key, language=language, positions=analysis.positions, mistakes=analysis.mistakes
        )
        can_go_on = request.repeats < MOST_REPEATS and not all(value.exact for value in analysis.positions)
        return {
            "key": key,
            "graph": graph_region(replay_main_line(analysis.record)),
            "mistakes": region("mistakes", lines=lines),
            "action": {"do": "annotate", "findings": findings.model_dump(mode="json")},
            "again": {"game": game_value(analysis.record), "repeats": request.repeats + 1}
            if can_go_on
            else None,
        }

    def evaluate(self, request: messages.PositionRequest) -> Answer:
        """Return the value and the best moves of a position, as text and as a drawing for the board."""
        position = make_position(request.board, "abande", request.position)
        analysis = analyse(position, nodes=_nodes_for_a_game() // 10, progress=self.progress)
        best = list(analysis.moves.items())[:BEST_MOVES_SHOWN]
        points = FrameBuilder([Scene(position)], DiagramStyle()).view.at
        cells_of_moves = [position.parse_move(move).cells for move, _ in best]
        # A pass is not drawn. None takes its place, so that the later moves keep their numbers.
        lines = [(points[cells[0]], points[cells[-1]]) if cells else None for cells in cells_of_moves]
        return {
            "best": best[0][0] if best else "",
            "markup": region("best_moves", value=analysis.positions[0], moves=best),
            "drawing": region("best_on_board", moves=lines),
        }

    def publish(self, request: messages.Payload) -> Answer:
        """Publish the event's site."""
        overview, site = self.overview(), self.folder.site()
        overview.remarks.require_readable()
        options = options_for_republishing(site, overview.stated)
        event = state_of(overview.records, overview.stated, options.system)
        publish_event(event, site, options, None, self.progress)
        feedback = self.capabilities.where_the_site_is
        if event.tables_with_problems:
            feedback += f" The site marks {counted(len(event.tables_with_problems), 'game')} as not counted."
        return {"feedback": feedback}


def _nodes_for_a_game() -> int:
    """Return how many positions to search in a game. That takes about ten seconds, but longer on a slow device."""
    return 40_000_000 if is_compiled() else 200_000


def _on_the_event(function: Callable[[Overview, Any], Answer]) -> Callable[[Service, Any], Answer]:
    """Turn a function of directing.py into a method of the service."""
    return lambda service, request: function(service.overview(), request)


CALLS = (
    FILE_CALLS
    | PHOTO_CALLS
    | {
        "look": Call(Service.look, messages.FolderRequest),
        "watch": Call(Service.watch, messages.GameRequest),
        "act": Call(Service.act, messages.ActionRequest),
        "download": Call(Service.download, messages.DownloadRequest),
        "save": Call(Service.save, messages.SaveRequest, writes=True),
        "rename": Call(_on_the_event(directing.rename), messages.Renaming, writes=True),
        "form": Call(_on_the_event(directing.form), messages.FormRequest),
        "printout": Call(Service.printout, messages.PrintoutRequest),
        "set_event": Call(_on_the_event(directing.set_event), messages.EventForm, writes=True),
        "set_player": Call(_on_the_event(directing.set_player), messages.PlayerForm, writes=True),
        "set_result": Call(_on_the_event(directing.set_result), messages.ResultForm, writes=True),
        "exchange": Call(_on_the_event(directing.exchange), messages.Exchange, writes=True),
        "pair": Call(_on_the_event(directing.pair), messages.PairRequest, writes=True),
        "take_back_round": Call(_on_the_event(directing.take_back_round), messages.RoundForm, writes=True),
        "add_game": Call(_on_the_event(directing.add_game), messages.NewGame, writes=True),
        "set_bye": Call(_on_the_event(directing.set_bye), messages.ByeForm, writes=True),
        "repair": Call(Service.repair, messages.RepairRequest, is_long=True),
        "analyse": Call(Service.analyse, messages.GameAnalysisRequest, is_long=True),
        "evaluate": Call(Service.evaluate, messages.PositionRequest, is_long=True),
        "publish": Call(Service.publish, messages.Payload, writes=True, is_long=True),
    }
)


def _file_status(folder: Folder, saved: SavedGame) -> Answer:
    """Return where a game is saved, and the problems in its file's text, such as an unclosed bracket.

    The page gets the game without that text, so validating the page's game cannot find these problems.
    It does find unreadable moves, which are therefore left out here. So is text outside the game.
    """
    problems = [
        problem
        for problem in saved.record.problems
        if problem.move is None and problem.code != "ignored-text"
    ]
    return {
        "stored": saved.stored.model_dump(),
        "problems": problems_region(problems),
        "has_editable_text": folder.has_editable_text(saved.stored.file),
        "is_broken": any(problem.severity == "error" for problem in problems),
    }


def _action_for(candidate: Candidate) -> Answer:
    """Return the action that replaces the game by a candidate, and selects the first corrected move."""
    ply = min([len(candidate.record.plies), *(edit.ply for edit in candidate.edits)])
    return {"do": "take", "game": game_value(candidate.record), "value": f"ply-{ply}"}


def _side_by_side(ours: Record, theirs: Record) -> list[_ComparisonRow]:
    """Return the main lines of two games as rows. A row has one move of each game, or one stretch that differs."""
    our_moves, their_moves = ours.moves, theirs.moves
    remaining = find_differences(our_moves, their_moves)
    rows, here, there = [], 0, 0
    while here < len(our_moves) or there < len(their_moves):
        differs = bool(remaining) and (remaining[0].at, remaining[0].other_at) == (here, there)
        if differs:
            left, right = remaining.pop(0)[2:]
        else:
            left, right = tuple(our_moves[here : here + 1]), tuple(their_moves[there : there + 1])
        number = number_label(first_slot(ours.tags) + here, resuming=True)
        rows.append((number, " ".join(map(str, left)), " ".join(map(str, right)), differs))
        here, there = here + len(left), there + len(right)
    return rows


def _differing_rows(ours: Record, theirs: Record) -> list[_ComparisonRow]:
    """Return the tags and moves in which two versions of a game differ. If the moves agree, compare the notes."""
    rows = []
    for name in ours.tags | theirs.tags:
        left, right = ours.tags.get(name, ""), theirs.tags.get(name, "")
        rows.append((name, left, right, left != right))
    rows += _side_by_side(ours, theirs)
    if ours.moves == theirs.moves and replace(ours, tags=theirs.tags) != theirs:
        rows.append(("Notes", move_text(ours), move_text(theirs), True))
    return [row for row in rows if row[3]]
