"""The workbench's overview of its folder: the list of games, the standings, the warnings and the current round.

This module only arranges what the page shows. The rules about events are in the package `tournament`.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from abandekit.drawing.headings import summarise_result
from abandekit.formats.folders import is_event_name
from abandekit.pages.publishing import read_site_options
from abandekit.pages.site import event_stamp
from abandekit.records.bookmarks import version_of
from abandekit.records.identity import named_players
from abandekit.records.record import Record
from abandekit.rules.variants import find_variant
from abandekit.support.digests import digest_of
from abandekit.support.errors import ReadError
from abandekit.support.names import words
from abandekit.tournament.crosstable import row_texts, tie_footnotes, tiebreak_columns
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.left_out import LeftOut, find_left_out, why_not_counted
from abandekit.tournament.ranking import Ranking, rank
from abandekit.tournament.round_changes import last_round_to_take_back
from abandekit.tournament.second_sheets import find_second_sheets
from abandekit.tournament.state import state_of
from abandekit.tournament.table import Table
from abandekit.tournament.tiebreaks import TIEBREAKS
from abandekit.workbench.backups import BackupRow, backup_rows
from abandekit.workbench.entry import variant_tags
from abandekit.workbench.folder import SITE, Folder, FolderNotices
from abandekit.workbench.matching import first_moves, is_same_game
from abandekit.workbench.messages import FolderRequest
from abandekit.workbench.regions import region, sentence
from abandekit.workbench.view import status_of

# The page offers at most this many records as a game's second scoresheet.
MOST_SHEETS = 50
# The page lists at most this many backups at first, because each of them has to be read.
MOST_BACKUPS = 10


class GameRow(NamedTuple):
    """One record in the page's list of games.

    `section` is the heading under which the record is listed. `state` is `valid`, `doubtful` or `invalid`, and
    `remark` says what is wrong with the record.
    """

    source: EventRecord
    section: str
    outcome: str
    state: str
    remark: str

    @property
    def place(self) -> tuple[str, int]:
        """The record's file, and the record's number in that file."""
        return self.source.place

    @property
    def name(self) -> str:
        return _players_text(self.source.record)

    @property
    def detail(self) -> str:
        """The file, the number and the first moves of a game that lacks a player's name, and otherwise ''."""
        if self.source.names_two_players or self.source.kind == "bye":
            return ""
        return ": ".join(
            filter(None, [f"{self.place[0]}, game {self.place[1]}", first_moves(self.source.record)])
        )

    @property
    def search_text(self) -> str:
        """The section, file name, state and tag values, without letter case and accents, for the search box."""
        parts = [self.section, self.place[0], self.state, self.detail, *self.source.record.tags.values()]
        return "\n".join(" ".join(words(part)) for part in parts)


def version_of_table(table: Table) -> str:
    """Return a hash of a table. A form sends it back to say which table it is about, and that the table is unchanged."""
    return digest_of((table.round, table.players, [version_of(source.record) for source in table.sources]))


class Overview:
    """The contents of the folder, read once and treated as an event.

    The overview is out of date when the folder's stamp differs from `stamp`. The records' file names are relative
    to the folder.
    """

    def __init__(self, folder: Folder) -> None:
        self.folder, self.stamp, self.remarks = folder, folder.stamp(), FolderNotices()
        self.records, self.stated = folder.contents(self.remarks)
        for record in self.records:
            record.origin = record.origin._replace(file=folder.relative(record.origin.file))
        self.event = state_of(self.records, self.stated)
        for file in self.event.files_without_games:
            self.remarks.notices.append((file, "no game found"))
        self.ranking = rank(self.event)
        left_out = {id(item.record): item for item in find_left_out(self.event)}
        self.rows = [
            _make_row(source, table, left_out.get(id(source.record)), self.event.has_real_rounds)
            for source, table in self.event.entered_records.items()
        ]

    @property
    def title(self) -> str:
        return " · ".join(self.event.titles[:3]) or self.folder.root.name

    def require_plan(self) -> None:
        """Raise ReadError if the folder's event.yaml could not be read."""
        for file, error in self.remarks.notices:
            if is_event_name(file) and isinstance(error, ReadError):
                raise error

    def ranking_after(self, round: str) -> Ranking:
        """Return the ranking after the round with this number or name, or the current ranking if `round` is empty."""
        return rank(self.event, round=round) if round else self.ranking

    def place_of(self, source: EventRecord) -> dict[str, Any]:
        """Return what the page needs to open a record: its file, its number in the file, and a hash of it."""
        file, index = source.place
        return {"file": file, "index": index, "version": version_of(source.record)}

    @cached_property
    def _event_stamp(self) -> str:
        return event_stamp(self.event)

    @cached_property
    def _newest_backups(self) -> list[BackupRow]:
        """The backups that the page lists, and one more if there are more."""
        return list(islice(backup_rows(self.folder, self.records), MOST_BACKUPS + 1))

    def second_sheets_in(self, file: str) -> Iterator[tuple[EventRecord, EventRecord]]:
        """Yield each scoresheet in a file whose game also has a scoresheet in another file, with that scoresheet."""
        table_of = self.event.entered_records
        sheets = [source for source in table_of if source.record.plies]
        added = {source: None for source in sheets if self._file_of(source.record) == file}
        others = [source for source in sheets if source not in added]
        for new in added:
            # The event cannot tell which game a scoresheet without names belongs to, but the moves can.
            unnamed = (old for old in others if not (new.names_two_players and old.names_two_players))
            matches = [old for old in table_of[new].sources if old.record.plies and old not in added]
            if matches := matches or [old for old in unnamed if is_same_game(new.identity, old.identity)]:
                yield new, matches[0]

    def _file_of(self, record: Record) -> str:
        return self.folder.relative(record.origin.disk_file.path)

    def view(self, wanted: FolderRequest) -> dict[str, Any]:
        """Return the `FolderView` that static/types.d.ts describes. `wanted` has the user's search and chosen round."""
        folder, event, stated = self.folder, self.event, self.stated
        remarks = [
            (folder.relative(file), folder.relative(sentence(text))) for file, text in self.remarks.notices
        ]
        warnings = [(text, event.guess.name_changes.get(text, [])) for text in self.ranking.warnings]
        played = sorted({table.round for table in event.past_tables if table.round})
        rounds = [str(round.name or round.number) for round in played]
        after, site = wanted.after if wanted.after in rounds else "", read_site_options(folder.root / SITE)
        states = Counter(row.state for row in self.rows)
        names = sorted(entrant.name for entrant in event.plan.players)
        entrants = [entrant for entrant in event.plan.players if stated.entrant(entrant.name)]
        games_by_file = Counter(map(self._file_of, self.records))
        files = {name: games_by_file[name] for name in map(folder.relative, folder.files())}
        editable = set(filter(folder.has_editable_text, {file for file, _ in remarks if file}))
        backups, changes = self._newest_backups, folder.history.changes[::-1]
        parts = {
            "standings": self.rows,
            "entrants": entrants,
            "files": files,
            "backups": backups,
            "changes": changes,
        }
        return {
            "title": self.title,
            "is_empty": not (self.rows or event.tables or names),
            "has_site": bool(site),
            "new_tags": self._tags_for_new_game(),
            "regions": {
                "tally": region("tally", states=states, plan=stated, pending=len(event.pending)),
                "site-state": region("site_state", is_stale=site and site.stamp != self._event_stamp),
                "remarks": region("remarks", remarks=remarks, warnings=warnings, editable=editable),
                "shortcuts": region("shortcuts", parts=parts),
                "attention": region("attention", rows=[row for row in self.rows if row.state != "valid"]),
                "round": self._round_region() if stated.players or event.pending else "",
                "games": region("games", rows=self._search(wanted), has_any=self.rows),
                "standings-choice": region("standings_choice", rounds=rounds, after=after),
                "standings": region("standings", tables=_standings_tables(self.ranking_after(after))),
                "entrants": region("entrants", players=entrants),
                "players": region("options", names=[*names, "bye"]),
                "events": region("options", names=event.titles),
                "files": region("files", files=files),
                "backups": region("backups", rows=backups[:MOST_BACKUPS], has_more=backups[MOST_BACKUPS:]),
                "changes": region("changes", changes=changes),
            },
        }

    def _round_region(self) -> str:
        """Return the panel with each round's tables, and the buttons that pair a round or take one back."""
        rounds = {"next_round": self.event.next_round, "take_back": last_round_to_take_back(self.event)}
        return region("round", ranking=self.ranking, version_of=version_of_table, **rounds)

    def _search(self, wanted: FolderRequest) -> list[GameRow]:
        """Return the rows that contain the search text. If no row does, return those that contain each of its words."""
        rows = [row for row in self.rows if not wanted.only_faulty or row.state != "valid"]
        if not (search := " ".join(words(wanted.search))):
            return rows
        texts = [(row, row.search_text) for row in rows]
        exact = [row for row, text in texts if search in text]
        return exact or [row for row, text in texts if all(word in text for word in search.split())]

    def _tags_for_new_game(self) -> dict[str, str]:
        """Return the tags to suggest for a new game: the latest Event, Date and Round, and the usual Game and Board."""
        event = self.event
        records = [table.main.record for table in event.past_tables + event.pending[:1]]
        latest = next((record.tags for record in reversed(records) if record.tags.get("Round")), {})
        tags: dict[str, str | None] = {"Event": next(iter(event.titles), "")}
        tags |= {name: latest[name] for name in ("Event", "Date", "Round") if name in latest}
        positions = [row.source.report.position for row in self.rows]
        positions.append(find_variant(event.plan.game, event.plan.board).start)
        (game, board), _ = Counter((position.game, position.board) for position in positions).most_common()[0]
        tags |= variant_tags({}, game, board)
        return {name: value for name, value in tags.items() if value}

    def about(self, record: Record, place: tuple[str, int]) -> dict[str, Any]:
        """Return what the page shows beside an open game: its possible second scoresheets, and why it does not count."""
        sheets = []
        for source, is_confirmed in find_second_sheets(self.event, record, place)[:MOST_SHEETS]:
            file, index = source.place
            name = f"{_players_text(source.record)} ({file}, game {index})"
            sheets.append({"name": name, "stored": self.place_of(source), "is_same_pairing": is_confirmed})
        table = self.event.find_table(place)
        why = why_not_counted(table) if table else ""
        # The page already lists an invalid game's errors, so they are not repeated here.
        return {"sheets": sheets, "uncounted": "it is invalid" if table and table.state == "invalid" else why}


def _players_text(record: Record) -> str:
    if not named_players(record):
        return "Unnamed game"
    return f"{record.tags.get('White') or '?'} – {record.tags.get('Black') or '?'}"


def _make_row(source: EventRecord, table: Table, left_out: LeftOut | None, has_rounds: bool) -> GameRow:
    record, report = source.record, source.report
    state = status_of(record, report)
    reasons = (problem.message for problem in report.problems if problem.code != "ignored-text")
    remark = next(reasons, "") if state != "valid" else ""
    if left_out:
        remark = left_out.why if table.counts else f"Not counted: {left_out.why}"
        if state == "valid" and left_out.needs_attention:
            state = "doubtful"
    section = str(table.round or "Without a round") if has_rounds else "Games"
    return GameRow(source, section, str(summarise_result(record, report)), state, remark)


def _standings_tables(ranking: Ranking) -> list[dict[str, Any]]:
    """Return each group's standings for the macro `standings`. Each heading is a short text and its tooltip."""
    headings = [("Pts", "Points"), ("W", "Won"), ("D", "Drawn"), ("L", "Lost")]
    headings += [(TIEBREAKS[name].heading, TIEBREAKS[name].title) for name in tiebreak_columns(ranking)]
    return [
        {
            "group": ranked.group.name,
            "notes": tie_footnotes(ranked),
            "headings": headings,
            "rows": [row_texts(ranking, row) for row in ranked.rows],
        }
        for ranked in ranking.groups
    ]
