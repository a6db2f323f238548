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
from abandekit.tournament.game import Game, by_round
from abandekit.tournament.ranking import Ranking, rank
from abandekit.tournament.tables import figures, reasons, tiebreak_columns
from abandekit.tournament.tiebreaks import TIEBREAKS
from abandekit.workbench.entry import variant_tags
from abandekit.workbench.folder import SITE, Folder, Remarks, version_of
from abandekit.workbench.messages import Looking
from abandekit.workbench.regions import region, sentence
from abandekit.workbench.view import state_of

MOST_SHEETS = 50


class Row(NamedTuple):
    """A game in the list."""

    game: Game
    section: str
    outcome: str
    state: str
    remark: str

    @property
    def place(self) -> tuple[str, int]:
        return self.game.record.origin.file, self.game.record.origin.index

    @property
    def name(self) -> str:
        tags = self.game.record.tags
        return f"{tags.get('White') or '?'} – {tags.get('Black') or '?'}"

    @property
    def text(self) -> str:
        """What a search looks through, without case or accents."""
        parts = [self.section, self.place[0], self.state, *self.game.record.tags.values()]
        return "\n".join(" ".join(words(part)) for part in parts)


class Overview:
    """The folder as it was when it had this `stamp`."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.stamp, self.remarks = folder, folder.stamp(), Remarks()
        self.records, plan = folder.contents(self.remarks)
        self.ranking = rank(self.records, plan)
        event = self.ranking.event
        listed = event.games + [game for game in event.coming if not game.is_pairing]
        self.rows = [_row(game, event.has_true_rounds) for game in by_round(listed)]

    @property
    def title(self) -> str:
        event = self.ranking.event
        return event.plan.title or " · ".join(event.names[:3]) or self.folder.root.name

    def require_plan(self) -> None:
        """Raises ReadError if the event's file has a wrong entry."""
        for file, error in self.remarks.said:
            if is_event_name(file) and isinstance(error, ReadError):
                raise error

    def ranking_after(self, round: str) -> Ranking:
        return rank(self.records, self.ranking.event.plan, round=round) if round else self.ranking

    def place_of(self, game: Game) -> dict[str, Any]:
        origin = game.record.origin
        return {"file": origin.file, "index": origin.index, "version": version_of(game.record)}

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
            "is_empty": not (self.rows or event.coming or event.plan.players),
            "has_site": bool(site),
            "new_tags": self._new_tags(),
            "regions": {
                "tally": region("tally", states=states, plan=event.plan, pending=len(event.pending)),
                "site-state": region("site_state", is_stale=site and site.stamp != self._event_stamp),
                "remarks": region("remarks", remarks=remarks, warnings=warnings),
                "round": region("round", ranking=ranking, place_of=self.place_of),
                "games": region(
                    "games", rows=self._found(wanted.search, wanted.only_faulty), has_any=self.rows
                ),
                "standings-choice": region("standings_choice", rounds=rounds, after=after),
                "standings": region("standings", tables=_standings(self.ranking_after(after))),
                "entrants": region("entrants", players=event.plan.seeded),
                "players": region("options", names=[*sorted(event.everyone), "bye"]),
                "events": region("options", names=event.names),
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
        records = [game.record for game in by_round(event.games + event.pending)]
        latest = next((record.tags for record in reversed(records) if record.tags.get("Round")), {})
        tags: dict[str, str | None] = {"Event": next(iter(event.names), event.plan.title)}
        tags |= {name: latest[name] for name in ("Event", "Date", "Round") if name in latest}
        ends = (row.game.report.position for row in self.rows)
        stated = find_variant(event.plan.game, event.plan.board).start
        ((game, board), _), *_ = Counter((end.game, end.board) for end in (*ends, stated)).most_common()
        tags |= variant_tags({}, game, board)
        return {name: value for name, value in tags.items() if value}

    def about(self, record: Record, place: tuple[str, int]) -> dict[str, Any]:
        """What the folder says of one of its games: why it does not count, and which may be its second sheets."""
        own = identity_of(record)
        game = next((row.game for row in self.rows if row.place == place), None)
        others = [row for row in self.rows if row.place != place]
        same = [row for row in others if row.game.identity.players == own.players]
        near = [
            row
            for row in others
            if row.game.identity.round == own.round
            and row.game.identity.players != own.players
            and {"", *own.players} & set(row.game.identity.players)
        ]
        same.sort(key=lambda row: row.game.identity.round != own.round)
        sheets = [
            {
                "name": f"{row.name} ({row.place[0]}, game {row.place[1]})",
                "stored": self.place_of(row.game),
                "is_twin": row.game.identity.pairing == own.pairing and any(own.players),
            }
            for row in (same + near)[:MOST_SHEETS]
        ]
        # Its errors are listed beside this.
        why = "it is invalid" if game and game.left_out == "invalid" else game.why if game else ""
        return {"sheets": sheets, "uncounted": why}


def _row(game: Game, has_rounds: bool) -> Row:
    record, report = game.record, game.report
    state = state_of(record, report)
    doubt = next((problem.message for problem in report.problems), "") if state != "valid" else ""
    return Row(
        game,
        (str(game.round) if game.round else "Without a round") if has_rounds else "Games",
        str(outcome_of(record, report)),
        "doubtful" if state == "valid" and game.left_out else state,
        Message("Not counted: {why}", why=game.why) if game.left_out else doubt,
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
            "group": table.group.name,
            "notes": [reason.text for reason in reasons(table) if not reason.is_plain],
            "headings": [("Pts", "Points"), ("W", "Won"), ("D", "Drawn"), ("L", "Lost")]
            + [(tiebreak.heading, tiebreak.title) for tiebreak in headings],
            "rows": [
                [str(placing.rank), placing.player, *figures(ranking, placing)] for placing in table.placings
            ],
        }
        for table in ranking.tables
    ]
