"""The folder at a glance."""

from collections import Counter
from typing import Any

from abandekit.drawing.headings import outcome_of
from abandekit.pages.site import INDEX
from abandekit.tournament.game import Game, by_round
from abandekit.tournament.ranking import Ranking, rank
from abandekit.tournament.tables import figures, tiebreak_columns
from abandekit.tournament.tiebreaks import TIEBREAKS
from abandekit.workbench.folder import SITE, Folder, Remarks, version_of
from abandekit.workbench.judging import state_of


def overview(folder: Folder) -> dict[str, Any]:
    stamp, remarks = folder.stamp(), Remarks()
    ranking = rank(folder.records(remarks), None, None, None)
    event = ranking.event
    has_rounds = event.has_true_rounds
    games = by_round(event.games)
    variants = Counter((game.report.position.game, game.report.position.board) for game in games)
    return {
        "stamp": stamp,
        "title": " · ".join(event.names[:3]) or folder.root.name,
        "games": [_game(game, has_rounds) for game in games],
        "players": sorted({name for game in games for name in game.players.values()}),
        "events": event.names,
        "variant": next(iter(variants.most_common(1)), [None])[0],
        "standings": _standings(ranking),
        "warnings": ranking.warnings,
        "remarks": [
            {"file": folder.relative(file), "text": folder.relative(text)} for file, text in remarks.said
        ],
        "has_site": (folder.root / SITE / INDEX).is_file(),
    }


def _game(game: Game, has_rounds: bool) -> dict[str, Any]:
    record, report = game.record, game.report
    state = state_of(record, report)
    doubt = next((problem.message for problem in report.problems), "") if state != "valid" else ""
    return {
        "file": record.origin.file,
        "index": record.origin.index,
        "version": version_of(record),
        "section": (str(game.round) if game.round else "Without a round") if has_rounds else "Games",
        "tags": record.tags,
        "pairing_key": game.identity.pairing,
        "outcome": str(outcome_of(record, report)),
        "state": "doubtful" if state == "valid" and game.left_out else state,
        "remark": f"Not counted: {game.why}" if game.left_out else doubt,
    }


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
