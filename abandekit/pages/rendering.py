"""The public functions that draw a game or a position: `render`, `render_svg` and `show`.

`render` writes five kinds of output: a diagram, a page of diagrams, a GIF, the viewer and an article. The table at
the end of this module gives the function that draws each kind, and the options that it takes.
"""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple, Unpack, cast

from abandekit.drawing.diagram import draw_diagram
from abandekit.drawing.diagram_pages import draw_diagram_pages
from abandekit.drawing.export import A4_PIXELS, Width, animate, export
from abandekit.drawing.headings import game_title
from abandekit.drawing.markup import Picture
from abandekit.drawing.scene import DiagramStyle, Scene, game_scenes, shared_layout, with_move_numbers
from abandekit.drawing.terminal import scene_lines
from abandekit.formats.plan import language_for
from abandekit.notation.moves import Move, parse_move
from abandekit.pages import article, render_options
from abandekit.pages.render_options import DiagramOptions, RenderOptions
from abandekit.pages.viewer import viewer_page
from abandekit.records.computed import without_stale_analysis
from abandekit.records.excerpts import as_main_line, as_puzzle, chosen_path, with_puzzles
from abandekit.records.origin import PlyPath
from abandekit.records.record import Record, each_record, record_from
from abandekit.records.tree import START
from abandekit.rules.position import Position
from abandekit.rules.replay import variant_in
from abandekit.rules.variants import start_of
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.files import extension_of_open_file, make_folder, write_file, write_to_open_file
from abandekit.support.languages import in_language
from abandekit.support.wording import listed, quoted

FORMATS = ("svg", "png", "pdf", "html", "gif", "md")

# A function that is called with the number of finished steps, and the total number of steps.
Progress = Callable[[int, int], None]
PathOrFile = str | os.PathLike[str] | IO[bytes]
Files = dict[Path, bytes]


def render(
    subject: Record | Position | Iterable[Record],
    target: PathOrFile,
    *,
    format: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[RenderOptions],
) -> list[Path]:
    """Draw a position or a game, and write the result to a file, as the command `abandekit render` does.

        render(record, "diagram.svg", ply=16, theme="print")
        render(record, "game.html")
        render(records, "bulletin.pdf", article=True)

    The format decides what is drawn. `svg`, `png` and `pdf` give a diagram of one position. `gif` gives an animation
    of the game. `html` gives the viewer, a web page in which the reader steps through the moves. `md` gives an
    article in Markdown. PNG, PDF and GIF need the optional packages of abandekit[print].

    Args:
        subject: A position or a record. An article or a viewer can also be made from several records.
        target: The path of the file to write, or a file that is open for writing bytes.
        format: `svg`, `png`, `pdf`, `gif`, `html` or `md`. The default is the extension of `target`. For an open
            file without such an extension, the default is `svg`, or `html` for an article.
        progress: A function that is called with the number of finished items and their total. The items are the
            files of `each_ply`, or the games of an article or a viewer.

    Options that choose the position (by default the last position, but the viewer opens at the start):
        ply: Draw the position after this many plies. A ply is one turn of one player.
        move: Draw the position after this move. `12.` is the first ply of move 12, and `12...` is the second ply.
            Add the move itself, as in `12... c4`, to choose a move in a variation.

    Options that say what a diagram shows:
        title: The caption of a diagram, or the heading of a page. The default names the players.
        language: `en`, `de` or `it`. The default is the language of the records' event, or else English.
        theme: The colour scheme: `colour` (the default), `print` or `dark`.
        size: The width of an image. Give pixels, from 50 to 8000, or a printed width such as `"6cm"`, `"60mm"` or
            `"2.5in"`, which is the same on paper in SVG, PDF and PNG.
        hands, turn, score, caption, legend: Pass False to leave out the pieces in hand, the side to move, the
            score, the caption, or the lines that explain the Z and the padlock.
        coordinates: Where the cells are named: at the `edge` of the board (the default), on `all` cells, or `none`.
        placements, captures: Pass True to show the legal placements, or the legal captures or conversions.
        captures_from: Show only the captures or conversions that start on these cells, such as `["b5"]`.
        both_sides: Pass True to show the captures of both sides, each in the colour of its pieces.
        bound: Pass True to mark the stacks that cannot move because the other stacks would then be disconnected.
        sleeping: Pass True to mark the sleeping stacks in every position, or False to mark them in no position.
            By default they are marked in the final position of a game.
        remove_sleeping: Pass True to take the sleeping stacks off the board, as players do before they score.
        marks: Cells to mark, with an optional label of one or two characters, such as `["d4", "e4=A"]`.
        arrows: Arrows to draw, such as `["d4-e4"]`.

    Options for images:
        dpi: The resolution to store in a PNG. The default is 300 if `size` is given, and otherwise 288.
        numbers: Print move numbers on the pieces. Pass the first and last ply, such as `(1, 16)`, or True for all
            plies. Unless `ply` or `move` is given, the position after the last numbered ply is drawn.
        every: Draw pages with a diagram after every so many plies, together with the moves and comments.
        each_ply: Pass True to write a file for each ply. The target `a.svg` gives `a-000.svg`, `a-001.svg` and so on.

    Options for articles:
        article: Pass True to typeset whole games with their comments, as `pdf`, `html` or `md`.
        puzzle: Pass True to show a position and hide the following moves as its solution. The viewer takes this
            option too. The position is `ply` or `move`, or else the Position tag, or else the first `[#]`.
            A record from `analyse(puzzles=True)` is shown as a puzzle even without this option, and whole games
            beside such a record stay games.
        paper: The paper size: `a4` (the default), `a5` or `letter`.
        number_diagrams: Pass True to number the diagrams.

    Returns:
        The paths of the files that were written. The list is empty if `target` is an open file.

    Raises:
        AbandekitError: If an option has a wrong value or does not apply to the output, or if the record's tags
            give no valid starting position.
        WriteError: If a file cannot be written, or if abandekit[print] is needed but not installed.
    """
    render_options.check_keywords("render", options, RenderOptions)
    format = choice("the format", format, *FORMATS) if format else default_format(target, options)
    if not isinstance(target, str | os.PathLike):
        if options.get("each_ply") or format == "md":
            raise AbandekitError("this output consists of several files", "give a file name with {target}")
        write_to_open_file(target, _draw(subject, Path(), format, options, progress)[Path()])
        return []
    files = _draw(subject, Path(target), format, options, progress)
    for path, content in files.items():
        write_file(path, content)
    return list(files)


def render_svg(
    position: Position, *, last_move: Move | str | None = None, **options: Unpack[DiagramOptions]
) -> str:
    """Return a diagram of a position as the text of an SVG file.

        svg = render_svg(start().play("d4"), last_move="d4", title="The first move", size=300)

    `last_move` is a move to highlight. The other options, such as `title`, `size` and `marks`, are those that
    `render` lists under "Options that say what a diagram shows".

    Raises AbandekitError if an option has a wrong value, such as a cell that is not on the board.
    """
    render_options.check_keywords("render_svg", options, DiagramOptions)
    variant = variant_in(position)
    move = parse_move(last_move, variant.rules.dialect) if isinstance(last_move, str) else last_move
    cells_on_board = variant.board.places.keys() & move.cells if move else ()
    if move and (move.kind == "unreadable" or len(cells_on_board) < len(move.cells)):
        raise AbandekitError(f"{quoted(move.text)} is not a move of {variant}")
    return _draw(position, Path(), "svg", cast(RenderOptions, options), last_move=move)[Path()].decode()


def show(subject: Record | Position, ply: int | None = None, *, move: str | None = None) -> str:
    """Return a position as plain text for a terminal, as the command `abandekit show` prints it.

        print(show(record, move="12..."))

    For a record, the text shows the last position, unless `ply` or `move` chooses another position as in `render`.
    Each stack lists its pieces from bottom to top, such as `BW`. The last move is marked with square brackets.

    Raises AbandekitError if the game has no such ply or move, or if its tags give no valid starting position.
    """
    _, scenes = _replay_to(subject, chosen_path(record_from(subject), ply, move))
    return "\n".join(scene_lines(scenes[-1]))


def notebook_svg(subject: Record | Position) -> str | None:
    """Return the diagram that a Jupyter notebook displays, or None for a record without a valid starting position."""
    try:
        _, scenes = _replay_to(subject, None)
    except AbandekitError:
        return None
    return draw_diagram(scenes[-1], DiagramStyle()).svg()


def format_of(path: str | os.PathLike[str], formats: Iterable[str] = FORMATS) -> str:
    """Return a path's extension in lower case. Raise AbandekitError if the extension is not one of `formats`."""
    return choice("the output's extension", Path(path).suffix[1:], *formats)


def default_format(target: PathOrFile | None, options: RenderOptions) -> str:
    """Return the format that `render` writes if no format is named. `target` is None for standard output."""
    if isinstance(target, str | os.PathLike):
        return format_of(target)
    if (extension := extension_of_open_file(target)) in FORMATS:
        return extension
    return "html" if options.get("article") else "svg"


def takes_several_games(format: str, options: RenderOptions) -> bool:
    """Return whether the output can contain several games. An article or viewer can, unless a ply is chosen."""
    names_a_ply = options.get("ply") is not None or options.get("move") is not None
    return _kind_of_output(format, options) in (_ARTICLE, _VIEWER) and not names_a_ply


@dataclass
class _Request:
    """The checked arguments of one call of `render`, which the function for each kind of output receives."""

    records: list[Record]
    # The position that was given, or else the first record.
    subject: Record | Position
    # The path of the ply that was chosen, if any.
    at: PlyPath | None
    path: Path
    format: str
    style: DiagramStyle
    options: RenderOptions
    progress: Progress | None
    last_move: Move | None

    @property
    def width(self) -> Width | None:
        return render_options.parse_size(self.options.get("size"))

    def scenes(self) -> list[Scene]:
        """Return the scene of each position up to the chosen ply, with the user's move numbers, title and last move."""
        record, scenes = _replay_to(self.subject, self.at)
        if numbers := self.options.get("numbers"):
            first, last = (1, len(scenes) - 1) if numbers is True else numbers
            scenes = [with_move_numbers(record, scenes[: ply + 1], first, last) for ply in range(len(scenes))]
        if self.last_move:
            scenes[-1] = replace(scenes[-1], last_move=self.last_move)
        title = self.options.get("title")
        return scenes if title is None else [replace(scene, caption=title) for scene in scenes]

    def diagrams(self) -> list[Picture]:
        """Draw each of the `scenes`, with the board in the same place in every diagram."""
        scenes = self.scenes()
        layout = shared_layout(scenes, self.style)
        return [draw_diagram(scene, self.style, layout) for scene in scenes]

    def export(self, pages: list[Picture], natural_width: float = 0) -> bytes:
        """Convert pictures to the format, size and resolution that were asked for."""
        return export(pages, self.format, self.width, natural_width, self.options.get("dpi"))


class _OutputKind(NamedTuple):
    """A kind of output: its name in messages, the function that draws it, and its special options (see the table)."""

    name: str
    draw: Callable[[_Request], Files]
    options: set[str]


def _draw(
    subject: Record | Position | Iterable[Record],
    path: Path,
    format: str,
    options: RenderOptions,
    progress: Progress | None = None,
    last_move: Move | None = None,
) -> Files:
    """Check the options, draw the output, and return the content of each file without writing it."""
    kind, style = _kind_of_output(format, options), render_options.diagram_style(options)
    _check_options_apply(kind, options)
    render_options.check_values(options, format)
    given = each_record(record_from(subject) if isinstance(subject, Position) else subject)
    records = [without_stale_analysis(record) for record in given]
    _check_number_of_games(len(records), kind, takes_several_games(format, options))
    ply, move, numbers = options.get("ply"), options.get("move"), options.get("numbers")
    if isinstance(numbers, tuple) and (ply, move) == (None, None) and not isinstance(subject, Position):
        ply = numbers[1]
    at = chosen_path(records[0], ply, move)
    if at and options.get("puzzle"):
        if len(at) > 1:
            raise AbandekitError("a puzzle must begin in the main line, not in a variation")
        records, at = [as_puzzle(records[0], at[0] + 1)], None
    elif "puzzle" in kind.options and not at:
        records = with_puzzles(records, bool(options.get("puzzle")))
    first = subject if isinstance(subject, Position) else records[0]
    with in_language(language_for(records, options.get("language"))):
        return kind.draw(_Request(records, first, at, path, format, style, options, progress, last_move))


def _kind_of_output(format: str, options: RenderOptions) -> _OutputKind:
    """Return the kind of output to draw. Raise AbandekitError if an article is asked for in an image format."""
    if options.get("article") or format == "md":
        choice("an article's format", format, "pdf", "html", "md")
        return _ARTICLE
    if format == "html":
        return _VIEWER
    if format == "gif":
        return _ANIMATION
    return _PAGES if options.get("every") else _DIAGRAM


def _check_options_apply(kind: _OutputKind, options: RenderOptions) -> None:
    """Raise AbandekitError if a special option is given that this kind of output does not take."""
    refused = [name for name, value in options.items() if value and name in _SPECIAL_OPTIONS - kind.options]
    if refused:
        advice = "leave out " + listed(f"{{{name}}}" for name in refused)
        if _ARTICLE.options.issuperset(refused):
            advice += ", or write a .pdf, .html or .md file with {article}"
        raise AbandekitError(
            f"the output is {kind.name}, which cannot use every option that was given", advice
        )


def _check_number_of_games(count: int, kind: _OutputKind, takes_several: bool) -> None:
    """Raise AbandekitError if there is no game, or if there are several games and the output can show only one."""
    if not count:
        raise AbandekitError(f"{kind.name} needs a game, but no game was given")
    if count > 1 and not takes_several:
        if kind in (_ARTICLE, _VIEWER):
            problem = f"a position can be chosen in only one game, but {count} games were given"
            raise AbandekitError(problem, "choose one game, or leave out {ply} and {move}")
        advice = "choose one game, or write an .html file, or a .pdf file with {article}"
        raise AbandekitError(f"{kind.name} shows only one game, but {count} games were given", advice)


def _replay_to(subject: Record | Position, at: PlyPath | None) -> tuple[Record, list[Scene]]:
    """Return a record whose main line leads to the ply `at`, and the scenes up to that ply.

    If `at` is in a variation, that variation is the main line of the returned record.
    """
    if isinstance(subject, Position):
        return record_from(subject), [Scene(subject)]
    if at and len(at) > 1:
        subject, at = as_main_line(subject, at), None
    scenes = game_scenes(subject)
    return subject, scenes[: at[0] + 2] if at else scenes


def _diagram_files(request: _Request) -> Files:
    if not request.options.get("each_ply"):
        return {request.path: request.export([draw_diagram(request.scenes()[-1], request.style)])}
    files, diagrams = {}, request.diagrams()
    for ply, diagram in enumerate(diagrams):
        files[request.path.with_stem(f"{request.path.stem}-{ply:03}")] = request.export([diagram])
        if request.progress:
            request.progress(ply + 1, len(diagrams))
    make_folder(request.path.parent)
    return files


def _pages_file(request: _Request) -> Files:
    record, scenes = _replay_to(request.subject, request.at)
    every, title = request.options["every"] or 1, request.options.get("title") or game_title(record)
    numbered, paged = bool(request.options.get("numbers")), request.format == "pdf"
    pages = draw_diagram_pages(record, len(scenes) - 1, every, title, request.style, numbered, paged)
    return {request.path: request.export(pages, A4_PIXELS)}


def _animation_file(request: _Request) -> Files:
    return {request.path: animate(request.diagrams(), request.width, request.style.theme.paper)}


def _viewer_file(request: _Request) -> Files:
    records, title = request.records, request.options.get("title") or ""
    if len(records) == 1:
        # Called only for its check: it raises an error if the tags give no valid starting position.
        start_of(records[0].tags)
    page = viewer_page(records, request.style, title, request.at or START, request.progress)
    return {request.path: page.encode()}


def _article_files(request: _Request) -> Files:
    options, format, path = request.options, request.format, request.path
    if request.at:
        raise AbandekitError("an article shows the whole game; to get a diagram, put [#] into a comment")
    if format == "md" and options.get("paper"):
        raise AbandekitError("a Markdown file has no paper size", "leave out {paper}")
    paper = choice("the paper", options.get("paper") or "a4", *article.PAPERS)
    content = article.compose_article(request.records, options.get("title"))
    numbered = bool(options.get("number_diagrams"))
    return article.article_files(content, path, format, request.style, paper, numbered, request.progress)


# A special option is an option that only some kinds of output take. This table says which kind takes which of them.
# All other options are accepted for every kind of output.
_DIAGRAM = _OutputKind("a diagram", _diagram_files, {"marks", "arrows", "size", "numbers", "each_ply"})
_PAGES = _OutputKind("a page of diagrams", _pages_file, {"marks", "arrows", "size", "numbers", "every"})
_ANIMATION = _OutputKind("a GIF", _animation_file, {"marks", "arrows", "size", "numbers"})
_VIEWER = _OutputKind("the viewer", _viewer_file, {"marks", "arrows", "puzzle"})
_ARTICLE = _OutputKind("an article", _article_files, {"puzzle", "paper", "number_diagrams"})
_SPECIAL_OPTIONS = _DIAGRAM.options | _PAGES.options | _ARTICLE.options
