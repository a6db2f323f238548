"""The folder at a glance."""

from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple

from abandekit.drawing.headings import outcome_of
from abandekit.formats.folders import is_event_name
from abandekit.pages.publishing import edition_in
from abandekit.pages.site import stamp_of
from abandekit.records.identity import identity_of
from abandekit.records.record import Record
from abandekit.rules.variants import find_variant
from abandekit.support.errors import ReadError
from abandekit.support.names import words
from abandekit.support.wording import Message
from abandekit.tournament.crosstable import figures, reasons, tiebreak_columns
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.left_out import LeftOut, left_out_of, why_not_counted
from abandekit.tournament.ranking import Ranking, rank
from abandekit.tournament.round_changes import last_round_to_take_back
from abandekit.tournament.state import state_of
from abandekit.tournament.table import Table
from abandekit.tournament.tiebreaks import TIEBREAKS
from abandekit.workbench.entry import variant_tags
from abandekit.workbench.folder import SITE, Folder, Remarks, digest_of, version_of
from abandekit.workbench.messages import Looking
from abandekit.workbench.regions import region, sentence
from abandekit.workbench.view import verdict_on

MOST_SHEETS = 50


class Row(NamedTuple):
    """A record in the list, with the table that it belongs to."""

    source: EventRecord
    table: Table
    section: str
    outcome: str
    state: str
    remark: str

    @property
    def place(self) -> tuple[str, int]:
        return self.source.record.origin.file, self.source.record.origin.index

    @property
    def name(self) -> str:
        tags = self.source.record.tags
        return f"{tags.get('White') or '?'} – {tags.get('Black') or '?'}"

    @property
    def text(self) -> str:
        """What a search looks through, without case or accents."""
        parts = [self.section, self.place[0], self.state, *self.source.record.tags.values()]
        return "\n".join(" ".join(words(part)) for part in parts)


def version_of_table(table: Table) -> str:
    """A digest by which a form names its table, and which changes with the table."""
    return digest_of((table.round, table.players, [version_of(source.record) for source in table.sources]))


class Overview:
    """The folder as it was when it had this `stamp`. Its records are named by their paths in the folder."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.stamp, self.remarks = folder, folder.stamp(), Remarks()
        self.records, self.stated = folder.contents(self.remarks)
        for record in self.records:
            record.origin = record.origin._replace(file=folder.relative(record.origin.file))
        self.event = state_of(self.records, self.stated)
        for file in self.event.notes_files:
            self.remarks.said.append((file, "no game found"))
        self.ranking = rank(self.event)
        left_out = {id(own.record): own for own in left_out_of(self.event)}
        self.rows = [
            _row(source, table, left_out.get(id(source.record)), self.event.has_true_rounds)
            for table in self.event.all_tables
            for source in table.sources
            if not table.is_implied
            and not (table.bye and table.state == "annulled")
            and not (source.is_blank and table.pairing)
        ]

    @property
    def title(self) -> str:
        return " · ".join(self.event.titles[:3]) or self.folder.root.name

    @property
    def next_round(self) -> int:
        """The number of the round that is to be paired next, or 0 if there is none."""
        event = self.event
        if self.stated.system not in ("", "swiss") and self.stated.players:
            return min((own.round for own in event.schedule), default=0)
        return 0 if 0 < self.stated.rounds <= event.last_round else event.last_round + 1

    def require_plan(self) -> None:
        """Raises ReadError if the event's file has a wrong entry."""
        for file, error in self.remarks.said:
            if is_event_name(file) and isinstance(error, ReadError):
                raise error

    def ranking_after(self, round: str) -> Ranking:
        return rank(self.event, round=round) if round else self.ranking

    def place_of(self, source: EventRecord) -> dict[str, Any]:
        origin = source.record.origin
        return {"file": origin.file, "index": origin.index, "version": version_of(source.record)}

    @cached_property
    def _event_stamp(self) -> str:
        return stamp_of(self.ranking.event)

    def view(self, wanted: Looking) -> dict[str, Any]:
        """The `FolderView` of static/types.d.ts."""
        folder, ranking, event = self.folder, self.ranking, self.ranking.event
        remarks = [
            (folder.relative(file), folder.relative(sentence(text))) for file, text in self.remarks.said
        ]
        warnings = [(warning, _renamings(warning)) for warning in ranking.warnings]
        rounds = [
            str(round.name or round.number)
            for round in sorted({game.round for game in event.games if game.round})
        ]
        after, site = wanted.after if wanted.after in rounds else "", edition_in(folder.root / SITE)
        states = Counter(row.state for row in self.rows)
        return {
            "title": self.title,
            "is_empty": not (self.rows or event.tables or event.plan.players),
            "has_site": bool(site),
            "new_tags": self._new_tags(),
            "regions": {
                "tally": region("tally", states=states, plan=self.stated, pending=len(event.pending)),
                "site-state": region("site_state", is_stale=site and site.stamp != self._event_stamp),
                "remarks": region("remarks", remarks=remarks, warnings=warnings),
                "round": region(
                    "round",
                    ranking=ranking,
                    next_round=self.next_round,
                    take_back=last_round_to_take_back(event),
                    version_of=version_of_table,
                )
                if self.stated.players or event.pending
                else "",
                "games": region(
                    "games", rows=self._found(wanted.search, wanted.only_faulty), has_any=self.rows
                ),
                "standings-choice": region("standings_choice", rounds=rounds, after=after),
                "standings": region("standings", tables=_standings(self.ranking_after(after))),
                "entrants": region(
                    "entrants", players=[own for own in event.plan.players if self.stated.entrant(own.name)]
                ),
                "players": region("options", names=[*sorted(own.name for own in event.plan.players), "bye"]),
                "events": region("options", names=event.titles),
                "files": region("files", names=[folder.relative(name) for name in folder.files()]),
                "changes": region("changes", changes=folder.history.changes[::-1]),
            },
        }

    def _found(self, search: str, only_faulty: bool) -> list[Row]:
        """The rows that a search finds. Words that stand together, as in a name, come before scattered ones."""
        rows = [row for row in self.rows if not only_faulty or row.state != "valid"]
        if not (wanted := " ".join(words(search))):
            return rows
        texts = [row.text for row in rows]
        together = [row for row, text in zip(rows, texts, strict=True) if wanted in text]
        return together or [
            row for row, text in zip(rows, texts, strict=True) if all(word in text for word in wanted.split())
        ]

    def _new_tags(self) -> dict[str, str]:
        """The tags with which a new game begins: it is likely of the latest round, and on the usual board."""
        event = self.ranking.event
        records = [table.main.record for table in event.games + event.pending[:1]]
        latest = next((record.tags for record in reversed(records) if record.tags.get("Round")), {})
        tags: dict[str, str | None] = {"Event": next(iter(event.titles), "")}
        tags |= {name: latest[name] for name in ("Event", "Date", "Round") if name in latest}
        ends = (row.source.report.position for row in self.rows)
        stated = find_variant(event.plan.game, event.plan.board).start
        ((game, board), _), *_ = Counter((end.game, end.board) for end in (*ends, stated)).most_common()
        tags |= variant_tags({}, game, board)
        return {name: value for name, value in tags.items() if value}

    def about(self, record: Record, place: tuple[str, int]) -> dict[str, Any]:
        """What the folder says of one of its games: why it does not count, and which may be its second sheets."""
        own = identity_of(record)
        table = next((row.table for row in self.rows if row.place == place), None)
        others = [row for row in self.rows if row.place != place]
        same = [row for row in others if row.table is table or row.source.identity.players == own.players]
        near = [
            row
            for row in others
            if row.source.identity.round == own.round
            and row.table is not table
            and row.source.identity.players != own.players
            and {"", *own.players} & set(row.source.identity.players)
        ]
        same.sort(
            key=lambda row: (
                row.table is not table,
                not row.source.record.plies,
                row.source.identity.round != own.round,
            )
        )
        sheets = [
            {
                "name": f"{row.name} ({row.place[0]}, game {row.place[1]})",
                "stored": self.place_of(row.source),
                "is_twin": any(own.players)
                and (row.table is table or row.source.identity.pairing == own.pairing),
            }
            for row in (same + near)[:MOST_SHEETS]
        ]
        is_uncounted = table and not (table.counts or table.is_coming)
        why = why_not_counted(table) if table and is_uncounted else ""
        # Its errors are listed beside this.
        return {"sheets": sheets, "uncounted": "it is invalid" if table and table.state == "invalid" else why}


def _row(source: EventRecord, table: Table, left_out: LeftOut | None, has_rounds: bool) -> Row:
    record, report = source.record, source.report
    state = verdict_on(record, report)
    remark = next((problem.message for problem in report.problems), "") if state != "valid" else ""
    if left_out:
        remark = left_out.why if table.counts else f"Not counted: {left_out.why}"
    return Row(
        source,
        table,
        (str(table.round) if table.round else "Without a round") if has_rounds else "Games",
        str(outcome_of(record, report)),
        "doubtful" if state == "valid" and left_out and left_out.needs_attention else state,
        remark,
    )


def _renamings(warning: str) -> list[tuple[str, str]]:
    """The old and new names that would settle a warning about a player's spelling."""
    names = warning.arguments if isinstance(warning, Message) else {}
    if "other_spelling" in names:
        return [(names["other_spelling"], names["spelling"]), (names["spelling"], names["other_spelling"])]
    return [(names["spelling"], names["listed"])] if "listed" in names else []


def _standings(ranking: Ranking) -> list[dict[str, Any]]:
    headings = [TIEBREAKS[name] for name in tiebreak_columns(ranking)]
    return [
        {
            "group": ranked.group.name,
            "notes": [reason.text for reason in reasons(ranked) if not reason.is_plain],
            "headings": [("Pts", "Points"), ("W", "Won"), ("D", "Drawn"), ("L", "Lost")]
            + [(tiebreak.heading, tiebreak.title) for tiebreak in headings],
            "rows": [
                [str(placing.rank), placing.player, *figures(ranking, placing)] for placing in ranked.placings
            ],
        }
        for ranked in ranking.groups
    ]
