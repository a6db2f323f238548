"""Makes the files of an archive site, which shows any number of games without ranking their players.

    index.html             the search, the lists of events, years and players, and the opening tree
    archive/game.html      the viewer, for all games: game.html?ADDRESS#ply-12
    archive/index.js       the list of all games, with the facts that the search needs
    archive/openings.js    the opening tree of each board
    archive/games-N.js     about fifty packed games (see packed_games.py)
    archive/board-N.js     the drawings that the games on one board share
    games.agn              all the games, to download

The data is in scripts, because a page that is opened from a local folder can load no other kind of file.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from abandekit.archive.counts import WHITES_POINTS, Results, legal_opening, why_not_counted
from abandekit.drawing.headings import game_title
from abandekit.drawing.scene import DiagramStyle, Scene, line_scenes, printed_move
from abandekit.drawing.themes import find_theme
from abandekit.formats.reading import parse
from abandekit.notation.dates import days_of
from abandekit.notation.results import typeset_result
from abandekit.pages.graph import Graph
from abandekit.pages.packed_games import GamePacker
from abandekit.pages.page import fill_template
from abandekit.pages.site import INDEX, short_digest
from abandekit.records.identity import LONGEST_OPENING, MIN_IDENTIFYING_PLIES, named_players
from abandekit.records.record import Ply, Record, Variation
from abandekit.rules.numbering import first_slot, numbered
from abandekit.rules.position import Variant
from abandekit.rules.variants import variant_of
from abandekit.storing.writing import dumps
from abandekit.support.errors import WriteError
from abandekit.support.names import normalise_name, similar_name_pairs
from abandekit.support.wording import Phrase
from abandekit.validation.report import Report, validate

VIEWER = "archive/game.html"
_GAMES_PER_FILE = 50
_OPENING_PLIES = 10


def _event_title(record: Record) -> str:
    """Return the game's Event tag, or '' if the tag is a placeholder such as `?`."""
    title = normalise_name(record.tags.get("Event", ""))
    return title if title.strip("?- ") else ""


def count_events(records: Iterable[Record]) -> int:
    """Return how many events the games name. Titles that look like two spellings of one title count once."""
    titles = {title: {title} for title in sorted(set(map(_event_title, records))) if title}
    for first, second in similar_name_pairs(titles):
        joined = titles[first] | titles[second]
        titles |= dict.fromkeys(joined, joined)
    return len({min(spellings) for spellings in titles.values()})


def _sortable_date(record: Record) -> str:
    """Return as much of a game's date as is known: `2026-01-10`, `2026-01`, `2026` or ''."""
    if not (days := days_of(record.tags.get("Date", ""))):
        return ""
    first, last = days
    if first == last:
        return first.isoformat()
    return f"{first:%Y-%m}" if first.month == last.month else str(first.year)


def game_address(record: Record) -> str:
    """Return a game's address: eight hex digits from its event, date, round and players, and eight from its moves.

    A correction usually changes only one half, so the viewer finds the game of an old link by the other half.
    """
    facts = _event_title(record), _sortable_date(record), record.tags.get("Round", ""), named_players(record)
    moves = [ply.move.text for ply in record.plies]
    return short_digest(facts) + short_digest(moves, facts if len(moves) < MIN_IDENTIFYING_PLIES else "")


def _script(name: str, data: object) -> tuple[str, str]:
    """Return the path and the text of the script that hands `data` to `load` in static/archive_data.js."""
    return f"archive/{name}.js", f"archiveData({json.dumps(name)},{_json(data)});\n"


def _json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False)


class _Opening(NamedTuple):
    """One game in the opening tree: its first moves, White's points, and its row in the index."""

    moves: tuple[str, ...]
    points: float
    row: int


class ArchiveSite:
    """An archive site in the current language. `add` each game, and then get the `files`."""

    def __init__(self, title: str | None, theme: str) -> None:
        self.title = title or Phrase("Archive of games")
        self.packer = GamePacker(DiagramStyle(find_theme(theme)))
        self.invalid = 0
        # The number of games that repeat all the moves of an earlier game, and so are probably copies.
        self.repeated = 0
        self._main_lines: set[int] = set()
        self._rows: list[list[object]] = []
        # Names, dates and results recur. Each such text gets a number, and the index stores the numbers.
        self._texts: dict[str, int] = {}
        self._games: dict[str, str] = {}
        self._copies: Counter[str] = Counter()
        self._agn_texts: list[str] = []
        self._openings: dict[Variant, list[_Opening]] = defaultdict(list)

    def add(self, record: Record) -> None:
        report, address, agn = validate(record), game_address(record), ""
        self._copies[address] += 1
        if self._copies[address] > 1:
            address += f"-{self._copies[address]}"
        # A record that could not be read completely cannot be written, and is not offered for download.
        with suppress(WriteError):
            self._agn_texts.append(agn := dumps(record))
        self.invalid += not report.valid
        if len(record.plies) >= LONGEST_OPENING:
            main_line = hash(tuple(ply.move.text for ply in record.plies))
            self.repeated += main_line in self._main_lines
            self._main_lines.add(main_line)
        self._add_opening(record, report)
        players = named_players(record)
        texts = [
            *(normalise_name(players.get(side, "")) for side in ("White", "Black")),
            _event_title(record),
            _sortable_date(record),
            typeset_result(report.result),
            str(variant_of(record.tags)),
        ]
        numbers = [self._texts.setdefault(text, len(self._texts)) for text in texts]
        self._rows.append([address, *numbers, len(record.plies), int(report.valid)])
        self._games[address] = _json(self.packer.pack(record, report) | {"agn": agn})

    def _add_opening(self, record: Record, report: Report) -> None:
        """Add a game to the opening tree, if `stats` would count the game's opening."""
        if why_not_counted(record, report) or record.tags.get("Position"):
            return
        if line := legal_opening(record, report, _OPENING_PLIES):
            opening = _Opening(line, WHITES_POINTS[report.result], len(self._rows))
            self._openings[variant_of(record.tags)].append(opening)

    def _tree(self, variant: Variant, games: list[_Opening]) -> dict[str, Any]:
        """Return the opening tree of one board. A line is followed for as long as several games share it."""
        slot = first_slot({"Game": variant.rules.name, "Board": variant.board_name})
        # Each node with its scene and the stacks before its move. The nodes share one kit, which is a drawing of
        # the board and its pieces. The kit must fit every scene, so it is chosen after the tree is complete.
        drawn: list[tuple[dict[str, Any], Scene, dict[str, str]]] = []

        def grow(scene: Scene, before: dict[str, str], games: list[_Opening], depth: int) -> dict[str, Any]:
            results, ending, by_move = Results(), [], defaultdict(list)
            for game in games:
                results.add(game.points)
                if depth < len(game.moves) and (len(games) > 1 or not depth):
                    by_move[game.moves[depth]].append(game)
                else:
                    ending.append(game.row)
            node: dict[str, Any] = {"results": [results.wins, results.draws, results.losses], "games": ending}
            drawn.append((node, scene, before))
            node["next"] = []
            for text, group in sorted(by_move.items(), key=lambda item: (-len(item[1]), item[0])):
                move = scene.position.parse_move(text)
                after = line_scenes(scene.position, Variation((Ply(move),)), slot + depth)[-1]
                names = {"move": text, "label": numbered(slot + depth, printed_move(move))}
                node["next"].append(child := grow(after, scene.position.stacks, group, depth + 1))
                child |= names
            return node

        root = grow(Scene(variant.start), {}, games, 0)
        kit = self.packer.kit_for([scene for _, scene, _ in drawn])
        for node, scene, before in drawn:
            node["row"] = kit.row(scene, before, scene.position.stacks)
        name = f"{variant.rules.name.lower()}-{variant.board_name}"
        return {"name": name, "title": str(variant), "kit": kit.number, "root": root}

    def _game_files(self, count: int) -> Iterator[tuple[str, str]]:
        """Yield `count` files of games. The viewer works out a game's file from its address in the same way."""
        files: list[list[str]] = [[] for _ in range(count)]
        for address, game in self._games.items():
            # These digits come from both halves of the address, because many games may share one half.
            files[int(address[4:12], 16) % count].append(f'"{address}":{game}')
        for number, games in enumerate(files):
            yield f"archive/games-{number}.js", f'archiveData("games-{number}",{{{",".join(games)}}});\n'

    def files(self) -> dict[str, str]:
        """Return the text of each file, by its path within the site."""
        count = len(self._games) // _GAMES_PER_FILE + 1
        boards = sorted(self._openings.items(), key=lambda item: -len(item[1]))
        files = dict(
            [
                _script("openings", [self._tree(*board) for board in boards]),
                _script("index", {"texts": list(self._texts), "rows": self._rows}),
                *(_script(f"board-{kit.number}", kit.as_dict()) for kit in self.packer.kits.values()),
                *self._game_files(count),
            ]
        )
        # The pages ask for this edition of the data, so that a browser does not mix it with files from its cache.
        edition = short_digest(*map(short_digest, files.values()))
        values = {"title": self.title, "theme": self.packer.style.theme, "edition": edition}
        return files | {
            "games.agn": "\n".join(self._agn_texts),
            VIEWER: fill_template("archive_game.html", files=count, blank=Graph([0], "", []), **values),
            INDEX: fill_template("archive.html", **values),
        }


def forward_to_archive(old_files: dict[str, str]) -> dict[str, str]:
    """Return the pages that lead from the game pages of an event's site to the same games in an archive site."""
    pages = {path: text for path, text in old_files.items() if f"url=../{VIEWER}?" in text}
    for path, text in old_files.items():
        page = path.removesuffix(".agn") + ".html"
        for record in parse(text, "agn")[:1] if path.endswith(".agn") and page in old_files else ():
            address = f"../{VIEWER}?{game_address(record)}"
            pages[page] = fill_template("moved.html", address=address, key="", title=game_title(record))
    return pages
