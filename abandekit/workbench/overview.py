"""The folder at a glance."""

from collections import Counter
from typing import Any, NamedTuple

from abandekit.drawing.headings import outcome_of
from abandekit.pages.site import INDEX
from abandekit.records.identity import identity_of
from abandekit.records.record import Record
from abandekit.support.names import words
from abandekit.support.wording import Message
from abandekit.tournament.game import Game, by_round
from abandekit.tournament.ranking import Ranking, rank
from abandekit.tournament.tables import figures, tiebreak_columns
from abandekit.tournament.tiebreaks import TIEBREAKS
from abandekit.workbench.entry import variant_tags
from abandekit.workbench.folder import SITE, Folder, Remarks, version_of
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
        self.ranking = rank(folder.records(self.remarks), None, None, None)
        event = self.ranking.event
        self.rows = [_row(game, event.has_true_rounds) for game in by_round(event.games)]

    def view(self, search: str, only_faulty: bool) -> dict[str, Any]:
        """The `FolderView` of static/types.d.ts."""
        folder, names = self.folder, self.ranking.event.names
        players = sorted({name for row in self.rows for name in row.game.players.values()})
        remarks = [
            (folder.relative(file), folder.relative(sentence(text))) for file, text in self.remarks.said
        ]
        warnings = [(warning, _spellings(warning)) for warning in self.ranking.warnings]
        return {
            "title": " · ".join(names[:3]) or folder.root.name,
            "games": len(self.rows),
            "has_site": (folder.root / SITE / INDEX).is_file(),
            "new_tags": self._new_tags(),
            "regions": {
                "tally": region("tally", states=Counter(row.state for row in self.rows)),
                "remarks": region("remarks", remarks=remarks, warnings=warnings),
                "games": region("games", rows=self._found(search, only_faulty)),
                "standings": region("standings", tables=_standings(self.ranking)),
                "players": region("options", names=[*players, "bye"]),
                "events": region("options", names=names),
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
        records = [row.game.record for row in self.rows]
        latest = next((record.tags for record in reversed(records) if record.tags.get("Round")), {})
        tags: dict[str, str | None] = {"Event": next(iter(self.ranking.event.names), None)}
        tags |= {name: latest[name] for name in ("Event", "Date", "Round") if name in latest}
        ends = (row.game.report.position for row in self.rows)
        for (game, board), _ in Counter((end.game, end.board) for end in ends).most_common(1):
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
                "stored": {
                    "file": row.place[0],
                    "index": row.place[1],
                    "version": version_of(row.game.record),
                },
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


def _spellings(warning: str) -> list[str]:
    """The two names, if this is the warning about a player who is spelled two ways."""
    names = warning.arguments if isinstance(warning, Message) else {}
    return [names[key] for key in ("spelling", "other_spelling") if key in names]


def _standings(ranking: Ranking) -> list[dict[str, Any]]:
    headings = [TIEBREAKS[name] for name in tiebreak_columns(ranking)]
    return [
        {
            "group": table.group.name,
            "headings": [("Pts", "Points"), ("W", "Won"), ("D", "Drawn"), ("L", "Lost")]
            + [(tiebreak.heading, tiebreak.title) for tiebreak in headings],
            "rows": [
                [str(placing.rank), placing.player, *figures(ranking, placing)] for placing in table.placings
            ],
        }
        for table in ranking.tables
    ]
