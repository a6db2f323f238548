"""All that the page can ask for, as plain calls from JSON to JSON. How they reach it is no concern of this."""

import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from pydantic import ValidationError

from abandekit.analysis.analyse import analyse
from abandekit.analysis.findings import game_lines
from abandekit.drawing.lines import main_line
from abandekit.drawing.scene import Scene, Style
from abandekit.formats.agn.writer import move_text
from abandekit.formats.catalog import FORMATS
from abandekit.formats.plan import plan_at
from abandekit.formats.reading import read
from abandekit.pages.board_kit import BoardKit
from abandekit.pages.publishing import edition_in, publish_event
from abandekit.pages.rendering import Progress, render
from abandekit.pages.site import Edition
from abandekit.pages.stepping import ply_id
from abandekit.records.excerpts import as_main_line
from abandekit.records.record import Record, pairing
from abandekit.repair.findings import percent
from abandekit.repair.suggestions import differences, suggest_repairs
from abandekit.rules.numbering import first_slot, number_label
from abandekit.rules.variants import start
from abandekit.storing.writing import write_to
from abandekit.support.errors import AbandekitError, ReadError
from abandekit.support.wording import Message, counted
from abandekit.tournament.pairing import CannotPair
from abandekit.tournament.state import state_of
from abandekit.workbench import directing, messages
from abandekit.workbench.entry import act, entry_message, entry_of
from abandekit.workbench.folder import Conflict, Folder, Found, NotInFolder
from abandekit.workbench.messages import game_message, record_of
from abandekit.workbench.overview import Overview
from abandekit.workbench.regions import download, region, sentence
from abandekit.workbench.view import graph_region, problems_region, view_of

MOST_CANDIDATES = 5
BEST_MOVES_SHOWN = 3
Answer = dict[str, Any] | None


class Service:
    """The workbench of one folder. Calls that `write` must come one at a time. `progress` hears of long work."""

    seconds_to_ponder = 1
    where_the_site_is = 'The site is in the folder "site", ready to be copied to any web server.'

    def __init__(self, root: Path, progress: Progress | None = None) -> None:
        self.folder, self.progress = Folder(root), progress
        self._overview: Overview | None = None

    def answer(self, name: str, message: str | bytes) -> Answer:
        """The answer to one of the CALLS. Raises AbandekitError, which `refusal` puts into words."""
        try:
            checked = CALLS[name].message.model_validate_json(message)
        except ValidationError as error:
            first = error.errors()[0]
            raise AbandekitError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
        return CALLS[name].method(self, checked)

    def refusal(self, error: AbandekitError) -> str:
        lines = [error.message, *(error.obstacles if isinstance(error, CannotPair) else ())]
        return self.folder.relative(".\n".join(map(sentence, lines)))

    def overview(self) -> Overview:
        """The folder as it is now. It is read again only if a file has changed."""
        if not self._overview or self._overview.stamp != self.folder.stamp():
            self._overview = Overview(self.folder)
        return self._overview

    def _language(self) -> str | None:
        """The event's, for what leaves the page. A wrong event file has its remark on the folder's page."""
        with suppress(ReadError):
            return plan_at(self.folder.root).language or None
        return None

    def look(self, message: messages.Looking) -> Answer:
        """The folder's page, or None if nothing has changed."""
        overview = self.overview()
        if overview.stamp == message.stamp:
            return None
        return {"stamp": overview.stamp} | overview.view(message)

    def watch(self, message: messages.Watching) -> Answer:
        """A game from its file with what the folder says of it, or None if nothing has changed."""
        overview = self.overview()
        if overview.stamp == message.stamp:
            return None
        try:
            found = self.folder.find(message.stored)
        except (NotInFolder, ReadError) as error:
            return {"stamp": overview.stamp, "gone": self.refusal(error)}
        about = overview.about(found.record, (found.stored.file, found.stored.index))
        return {"stamp": overview.stamp, "game": game_message(found.record)} | about | _in_its_file(found)

    def act(self, message: messages.Acting) -> Answer:
        before = entry_of(message.entry)
        entry = act(before, message.action)
        answer = {
            "entry": entry_message(entry),
            "view": view_of(entry),
            "is_changed": entry.record != before.record,
        }
        return answer | {"said": entry.said, "rest": entry.rest}

    def save(self, message: messages.Saving) -> Answer:
        try:
            saved, notes = self.folder.save(message)
        except Conflict as conflict:
            theirs = conflict.theirs
            rows = _what_differs(record_of(message.game), theirs.record) if theirs else []
            version = theirs and {"game": game_message(theirs.record), "stored": theirs.stored.model_dump()}
            return {"conflict": region("conflict", reason=str(conflict), rows=rows), "theirs": version}
        return {"notes": notes} | _in_its_file(saved)

    def download(self, message: messages.Download) -> Answer:
        """The record in one of its formats, a drawing of the whole game, or the diagram that is shown."""
        entry, what, format = entry_of(message.entry), message.what, message.format
        record, stream, lost = entry.record, io.BytesIO(), []
        words = [record.tags.get(name, "") for name in ("White", "Black")]
        words += [f"round {record.tags['Round']}"] if record.tags.get("Round") else []
        extension, language = format, self._language()
        if what == "record":
            lost = write_to(stream, record, format)
            extension = (FORMATS[format].extensions or (".json",))[0][1:]
            words += [format] if format != extension else []
        elif what == "diagram":
            is_the_end = entry.shown == (len(record.plies) - 1,)
            render(
                record if is_the_end else as_main_line(record, entry.shown),
                stream,
                format=format,
                language=language,
            )
            words += [ply_id(entry.shown)]
        else:
            render(record, stream, format=format, article=what == "article", language=language)
            words += [what] if what == "article" else []
        said = lost and Message("The download lacks what its format cannot hold: {lost:and}.", lost=lost)
        return download(words, extension, stream.getvalue()) | {"said": said or ""}

    def add(self, message: messages.Upload) -> Answer:
        file, games, change, namesake = self.folder.add_file(message)
        if message.instead_of:
            self.folder.history.reverse(message.instead_of)
        code = "{old} is replaced: {file} has {games}." if message.replaces else "Added {games} as {file}."
        code = code if games else "{file} now states the event."
        said = Message(code, old=message.replaces, games=counted(len(games), "game"), file=file)
        place = next(read(self.folder.root / file)).origin.file if len(games) == 1 and games[0].plies else ""
        address = place and urlencode({"file": self.folder.relative(place), "game": 1})
        return {"said": said, "change": change, "namesake": namesake, "address": address}

    def remove_game(self, stored: messages.Stored) -> Answer:
        change, record = self.folder.remove_game(stored)
        said = Message("{game} is out of the event.", game=pairing(record) or "The game")
        return {"said": said, "change": change}

    def remove_file(self, message: messages.FileName) -> Answer:
        said = Message("{file} is out of the event, and kept as a backup.", file=message.file)
        return {"said": said, "change": self.folder.remove_file(message.file)}

    def reverse(self, message: messages.ChangeNumber) -> Answer:
        change = self.folder.history.reverse(message.number)
        return {
            "said": Message(
                "Undone: {change}." if change.is_undone else "Done again: {change}.", change=change.text
            )
        }

    def text(self, message: messages.FileName) -> Answer:
        text, version = self.folder.text(message.file)
        return {"file": message.file, "text": text, "version": version}

    def save_text(self, message: messages.FileText) -> Answer:
        change = self.folder.save_text(message.file, message.version, message.text)
        return {"said": Message("{file} is saved.", file=message.file), "change": change}

    def repair(self, message: messages.Mending) -> Answer:
        record = record_of(message.game)
        other = self.folder.find(message.against).record if message.against else None
        repairs = suggest_repairs(record, other)
        candidates = repairs[:MOST_CANDIDATES]
        # The page has buttons for what a note would have the user type.
        notes = [note for note in repairs.notes if "command" not in getattr(note, "arguments", ())]
        rows = other and _side_by_side(record, other)
        return {
            "takings": [
                {
                    "do": "take",
                    "game": game_message(each.record),
                    "value": f"ply-{min([len(each.record.plies), *(edit.ply for edit in each.edits)])}",
                }
                for each in candidates
            ],
            "markup": region(
                "candidates",
                candidates=[(each, percent(each.weight)) for each in candidates],
                is_sure=repairs.status == "found",
                notes=notes,
                rows=rows,
            ),
        }

    def analyse(self, game: messages.GameMessage) -> Answer:
        analysis = analyse(record_of(game), progress=self.progress, language=self._language())
        lines = zip_longest(game_lines(analysis), [mistake.ply for mistake in analysis.mistakes])
        return {
            "graph": graph_region(main_line(analysis.record)),
            "mistakes": region("mistakes", lines=lines),
            "game": game_message(analysis.record),
        }

    def ponder(self, message: messages.Pondering) -> Answer:
        """The value and the best moves of a position, in words and on the board."""
        position = start(message.board, position=message.position)
        analysis = analyse(position, seconds=self.seconds_to_ponder, progress=self.progress)
        best, at = (
            list(analysis.moves.items())[:BEST_MOVES_SHOWN],
            BoardKit([Scene(position)], Style()).view.at,
        )
        cells = [position.parse_move(move).cells for move, _ in best]
        # A pass has no place on the board, but keeps its number.
        places = [(at[own[0]], at[own[-1]]) if own else None for own in cells]
        return {
            "best": best[0][0] if best else "",
            "markup": region("best_moves", value=analysis.positions[0], moves=best),
            "drawing": region("best_on_board", moves=places),
        }

    def publish(self, message: messages.Message) -> Answer:
        overview, site = self.overview(), self.folder.site()
        overview.remarks.require_readable()
        plan, last = overview.stated, edition_in(site) or Edition()
        # What the event does not state stays as it was last published.
        edition = last._replace(
            title=None if plan.title else last.title,
            tiebreaks=None if plan.tiebreaks is not None else last.tiebreaks,
            system=None if plan.system else last.system,
            language=None if plan.language else last.language,
        )
        event = state_of(overview.records, plan, edition.system)
        publish_event(event, site, edition, None, self.progress)
        said = self.where_the_site_is
        uncounted = Message("It marks {records} as not counted.", records=counted(len(event.faulty), "game"))
        return {"said": f"{said} {uncounted}" if event.faulty else said}


class Call(NamedTuple):
    """One thing to ask for. A `long` one needs nothing of earlier calls, so it can be given to another service."""

    method: Callable[[Service, Any], Answer]
    message: type[messages.Message]
    writes: bool = False
    is_long: bool = False


def _on_the_event(function: Callable[[Overview, Any], Answer]) -> Callable[[Service, Any], Answer]:
    return lambda service, message: function(service.overview(), message)


CALLS = {
    "look": Call(Service.look, messages.Looking),
    "watch": Call(Service.watch, messages.Watching),
    "act": Call(Service.act, messages.Acting),
    "download": Call(Service.download, messages.Download),
    "text": Call(Service.text, messages.FileName),
    "save": Call(Service.save, messages.Saving, writes=True),
    "add": Call(Service.add, messages.Upload, writes=True),
    "remove_game": Call(Service.remove_game, messages.Stored, writes=True),
    "remove_file": Call(Service.remove_file, messages.FileName, writes=True),
    "rename": Call(_on_the_event(directing.rename), messages.Renaming, writes=True),
    "form": Call(_on_the_event(directing.form), messages.FormName),
    "paper": Call(_on_the_event(directing.paper), messages.Paper),
    "set_event": Call(_on_the_event(directing.set_event), messages.EventForm, writes=True),
    "set_player": Call(_on_the_event(directing.set_player), messages.PlayerForm, writes=True),
    "set_result": Call(_on_the_event(directing.set_result), messages.ResultForm, writes=True),
    "exchange": Call(_on_the_event(directing.exchange), messages.Exchange, writes=True),
    "pair": Call(_on_the_event(directing.pair), messages.Pairing, writes=True),
    "take_back_round": Call(_on_the_event(directing.take_back_round), messages.RoundForm, writes=True),
    "add_game": Call(_on_the_event(directing.add_game), messages.NewGame, writes=True),
    "set_bye": Call(_on_the_event(directing.set_bye), messages.ByeForm, writes=True),
    "reverse": Call(Service.reverse, messages.ChangeNumber, writes=True),
    "save_text": Call(Service.save_text, messages.FileText, writes=True),
    "repair": Call(Service.repair, messages.Mending, is_long=True),
    "analyse": Call(Service.analyse, messages.GameMessage, is_long=True),
    "ponder": Call(Service.ponder, messages.Pondering, is_long=True),
    "publish": Call(Service.publish, messages.Message, writes=True, is_long=True),
}


def _in_its_file(found: Found) -> dict[str, Any]:
    """A game's place, and the faults of its file's text. Its own view finds unreadable moves again, but not these."""
    problems = [problem for problem in found.record.problems if problem.move is None]
    is_broken = any(problem.severity == "error" for problem in problems)
    return {"stored": found.stored.model_dump(), "faults": problems_region(problems), "is_broken": is_broken}


def _side_by_side(ours: Record, theirs: Record) -> list[tuple[str, str, str, bool]]:
    """Two main lines in rows: the move's number, the moves of each, and whether they differ."""
    own, other = ours.moves, theirs.moves
    waiting = differences(own, other)
    rows, here, there = [], 0, 0
    while here < len(own) or there < len(other):
        differs = bool(waiting) and (waiting[0].at, waiting[0].other_at) == (here, there)
        mine, yours = waiting.pop(0)[2:] if differs else (own[here : here + 1], other[there : there + 1])
        number = number_label(first_slot(ours.tags) + here, resuming=True)
        rows.append((number, " ".join(map(str, mine)), " ".join(map(str, yours)), differs))
        here, there = here + len(mine), there + len(yours)
    return rows


def _what_differs(mine: Record, theirs: Record) -> list[tuple[str, str, str, bool]]:
    """The tags and moves in which two versions of a game differ or, if their moves are the same, their notes."""
    tags = [
        (name, mine.tags.get(name, ""), theirs.tags.get(name, ""), True) for name in mine.tags | theirs.tags
    ]
    rows = [row for row in tags if row[1] != row[2]] + [row for row in _side_by_side(mine, theirs) if row[3]]
    if mine.moves == theirs.moves and replace(mine, tags=theirs.tags) != theirs:
        rows.append(("Notes", move_text(mine), move_text(theirs), True))
    return rows
