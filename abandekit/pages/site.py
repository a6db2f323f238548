"""The pages of a tournament's site, which links only to its own files and so works from a folder."""

from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from abandekit.drawing.markup import add
from abandekit.drawing.scene import Style
from abandekit.pages.page import asset, html_page
from abandekit.pages.viewer import viewer_page
from abandekit.problem import Problem
from abandekit.tournament.event import Event, Game
from abandekit.tournament.standings import Standings, figure
from abandekit.validation.claims import ended_early, starting_position

INDEX = "index.html"


def pages(event: Event, standings: Standings, title: str, style: Style) -> Iterator[tuple[str, str]]:
    """Each page's path and HTML. File names are numbers, so nothing that a user typed reaches them."""
    games = sorted(event.games, key=lambda game: (game.round is None, game.round or 0))
    paths = {}
    for number, game in enumerate(games, 1):
        if game.record.plies and not isinstance(starting_position(game.record), Problem):
            paths[id(game)] = path = f"games/{number:03}.html"
            yield path, viewer_page(game.record, style, home=f"../{INDEX}")
    body = Element("body")
    header = add(body, "header")
    add(header, "h1", title)
    links = add(header, "nav", class_="sections")
    main = add(body, "main")
    sections = {}
    for name in ("Standings", "Crosstable", "Rounds"):
        add(links, "a", name, href=f"#{name.lower()}")
        sections[name] = add(main, "section", id=name.lower())
        add(sections[name], "h2", name)
    _add_ranking(sections["Standings"], standings, len(event.left_out))
    _add_crosstable(sections["Crosstable"], standings, paths)
    _add_rounds(add(sections["Rounds"], "div", class_="rounds"), games, paths)
    yield INDEX, html_page(title, body, asset("site.css"), style.theme)


def _add_table(parent: Element, name: str, headings: list[str], names_at: tuple[int, ...] = (1,)) -> Element:
    """A table that scrolls sideways by itself on a narrow screen. Returns its body."""
    table = add(add(parent, "div", class_="scrolls", role="region", aria_label=name, tabindex="0"), "table")
    row = add(add(table, "thead"), "tr")
    for column, heading in enumerate(headings):
        add(row, "th", heading, scope="col", class_="name" if column in names_at else "")
    return add(table, "tbody")


def _add_player_row(body: Element, number: str, player: str) -> Element:
    row = add(body, "tr")
    add(row, "td", number)
    add(row, "th", player, scope="row", class_="name")
    return row


def _add_ranking(section: Element, standings: Standings, left_out: int) -> None:
    headings, *rows = standings.ranking()
    body = _add_table(section, "Standings", headings)
    for place, player, points, *rest in rows:
        row = _add_player_row(body, place, player)
        add(row, "td", points, class_="points")
        for value in rest:
            add(row, "td", value)
    add(section, "p", standings.tiebreak_key(), class_="key")
    if left_out:
        add(
            section,
            "p",
            f"Games that are not counted: {left_out}. They are marked under Rounds.",
            class_="problem",
        )


def _add_crosstable(section: Element, standings: Standings, paths: dict[int, str]) -> None:
    headings, cells = standings.crosstable()
    body = _add_table(section, "Crosstable", ["No.", "Player", *headings, "Points"])
    for index, (standing, columns) in enumerate(zip(standings.rows, cells, strict=True)):
        row = _add_player_row(body, str(index + 1), standing.player)
        for column, results in enumerate(columns):
            cell = add(row, "td", class_="self" if standings.is_square and column == index else "")
            for text, outing in results:
                _add_link(cell, text, paths.get(id(outing.game))).tail = " "
        add(row, "td", figure(standing.points), class_="points")
    add(section, "p", f"Each result leads to its game. {standings.crosstable_key()}", class_="key")


def _add_link(parent: Element, text: str, path: str | None) -> Element:
    return add(parent, "a", text, href=path) if path else add(parent, "span", text)


def _add_rounds(parent: Element, games: list[Game], paths: dict[int, str]) -> None:
    for number, played in groupby(games, lambda game: game.round):
        name = "Without a round" if number is None else f"Round {number}"
        part = add(parent, "div")
        add(part, "h3", name)
        body = _add_table(part, name, ["White", "Black", "Result", "Score"], names_at=(0, 1))
        for game in played:
            row = add(body, "tr")
            for side in ("White", "Black"):
                add(row, "td", game.players.get(side, "–"), class_="name")
            result = game.report.result.replace("1/2", "½").replace("-", "–")
            _add_link(add(row, "td"), result, paths.get(id(game)))
            ending = game.record.tags["Termination"] if ended_early(game.record) else ""
            note = ending or (str(game.report.score) if game.record.plies else "")
            add(
                row,
                "td",
                f"not counted: {game.left_out}" if game.left_out else note,
                class_="out" if game.left_out else "",
            )
