"""The command `abandekit render`.

The fields of the option groups have the same names as the keyword arguments of the library's `render`.
"""

import re
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from abandekit.cli import options
from abandekit.cli.destination import destination, is_stdout
from abandekit.cli.inputs import Inputs
from abandekit.cli.options import option
from abandekit.cli.output import ProgressBar, remark
from abandekit.cli.subjects import check_games, check_source, chosen_game, chosen_position
from abandekit.pages import rendering
from abandekit.records.record import Record
from abandekit.rules.position import Position
from abandekit.support.errors import AbandekitError
from abandekit.support.files import is_same_file
from abandekit.support.wording import counted, quoted

_choosing = partial(option, section="Choosing the game and position")
_board = partial(option, section="What is shown with the board")
_diagram = partial(option, section="Diagrams (.svg, .png, .pdf)")
_series = partial(option, section="Several diagrams, and animations (.gif)")
_article = partial(option, section="Articles (.pdf, .html, .md)")
_viewer = partial(option, section="The viewer (.html)")

_GAME = (
    "Draw these games, counted from 1 through all the files: 3, or 1,3-5."
    " Default: every game in an article or the viewer, and otherwise the first game."
)
_PLY = "Draw the position after N plies. A ply is one turn of one player. Default: the last position."
_MOVE = (
    "Draw the position after this move: 12. is the first ply of move 12, and 12... is the second."
    " Add the move itself, such as '12... c4', to choose a move in a variation."
)
_POSITION = "Draw this position instead of a file. Example: 'd4:B d5:W black'."
_TITLE = "Caption of a diagram, or heading of a page. Default: the players' names, and in a diagram the move."
_BOUND = "Mark the stacks that cannot move, because the other stacks would then be disconnected."
_MARK = "Mark a cell, with an optional label: d4 or d4=A. May be repeated. Not for articles."
_ARROW = "Draw an arrow, such as d4-e4. May be repeated. Not for articles."
_SIZE = "Width of the image, in pixels or as printed: 400, 6cm, 60mm or 2.5in. Default: to suit the board."
_LEGEND = "Explain the Z of a sleeping stack and the padlock of a bound stack."
_COORDINATES = "Name the cells at the edge of the board, on all cells, or nowhere. Default: edge."
_CAPTURES = "Show each legal capture as an arrow. In Abeo, ring the tokens that can be converted."
_CAPTURES_FROM = "Show only the captures or conversions that start on this cell. May be repeated."
_BOTH_SIDES = "Show the captures of both sides, each in the colour of its pieces."
_SLEEPING = (
    "Mark the sleeping stacks in every position, or in none. Default: only in a game's final position."
)
_REMOVE_SLEEPING = "Take the sleeping stacks off the board, as players do before they score."
_DPI = "Resolution of a PNG, which decides how large it prints. Default: 300 with --size, and otherwise 288."
_NUMBERS = "Print move numbers on the pieces that were played in plies A to B, or on all pieces."
_EVERY = "Draw pages with a diagram after every N plies, and with the moves and comments."
_EACH_PLY = "Write a separate file for each ply: -o a.svg gives a-000.svg, a-001.svg and so on."
_ARTICLE = "Typeset whole games, with their comments, variations and diagrams."
_PUZZLE = "Show a position as a puzzle, and hide the moves that follow as its solution. Also for articles."


@dataclass
class _General:
    """The options for every kind of output."""

    title: Annotated[str | None, option("TEXT", _TITLE)] = None
    theme: options.ThemeOption = "colour"
    language: options.Language = None


@dataclass
class _Choice:
    """The options that choose what is drawn. The command itself uses `game` and `position` to read the input."""

    game: Annotated[str | None, _choosing("NUMBERS", _GAME)] = None
    ply: Annotated[int | None, _choosing("N", _PLY)] = None
    move: Annotated[str | None, _choosing("NUMBER", _MOVE)] = None
    position: Annotated[str | None, _choosing("TEXT", _POSITION)] = None


@dataclass
class _Board:
    """The options that say what is shown on and below the board."""

    hands: Annotated[bool, _board(None, "Show how many pieces each player has in hand.")] = True
    turn: Annotated[bool, _board(None, "Show who is to move, or the result.")] = True
    score: Annotated[bool, _board(None, "Show the score.")] = True
    caption: Annotated[bool, _board(None, "Show the caption.")] = True
    legend: Annotated[bool, _board(None, _LEGEND)] = True
    coordinates: Annotated[str | None, _board("edge|all|none", _COORDINATES)] = None
    placements: Annotated[bool, _board(None, "Show each legal placement as a dot.", "--placements")] = False
    captures: Annotated[bool, _board(None, _CAPTURES, "--captures")] = False
    captures_from: Annotated[list[str] | None, _board("CELL", _CAPTURES_FROM)] = None
    both_sides: Annotated[bool, _board(None, _BOTH_SIDES, "--both-sides")] = False
    bound: Annotated[bool, _board(None, _BOUND, "--bound")] = False
    sleeping: Annotated[bool | None, _board(None, _SLEEPING)] = None
    remove_sleeping: Annotated[bool, _board(None, _REMOVE_SLEEPING, "--remove-sleeping")] = False
    marks: Annotated[list[str] | None, _board("CELL[=A]", _MARK, "--mark")] = None
    arrows: Annotated[list[str] | None, _board("FROM-TO", _ARROW, "--arrow")] = None


@dataclass
class _Output:
    """The options that apply only to some kinds of output."""

    size: Annotated[str | None, _diagram("WIDTH", _SIZE)] = None
    dpi: Annotated[int | None, _diagram("N", _DPI)] = None
    numbers: Annotated[str | None, _diagram("A-B|all", _NUMBERS)] = None
    every: Annotated[int | None, _series("N", _EVERY)] = None
    each_ply: Annotated[bool, _series(None, _EACH_PLY, "--each-ply")] = False
    article: Annotated[bool, _article(None, _ARTICLE, "--article")] = False
    paper: Annotated[str | None, _article("a4|a5|letter", "Paper size. Default: a4.")] = None
    number_diagrams: Annotated[bool, _article(None, "Number the diagrams.", "--number-diagrams")] = False
    puzzle: Annotated[bool, _viewer(None, _PUZZLE, "--puzzle")] = False


def render(
    paths: Annotated[list[str] | None, options.argument("PATH...", options.PATHS_HELP)] = None,
    out: options.Out = None,
    *,
    general: _General,
    choice: _Choice,
    board: _Board,
    output: _Output,
    reading: options.Reading,
) -> int:
    """Draw a position or a game as a diagram, animation, article or web page.

    The extension of the output file decides what is drawn:

    \b
      .svg .png .pdf  a diagram of one position
      .gif            an animation of the game, up to --ply or --move
      .html           the viewer: a web page for stepping through games and solving puzzles
      .md             an article in Markdown, with its diagrams as SVG files

    With --article, a .pdf or .html file is an article too. Without -o, the command writes SVG to stdout, or HTML
    with --article. PNG, PDF and GIF need the optional packages of abandekit[print].

    Example: abandekit render records/rulebook-game.agn --ply 16 -o diagram.svg
    """
    given = vars(general) | vars(board) | vars(output) | {"ply": choice.ply, "move": choice.move}
    given["numbers"] = _parse_numbers(output.numbers)
    keywords: Any = {name: value for name, value in given.items() if value is not None}
    file = None if is_stdout(out) else out
    format = rendering.default_format(file, keywords)
    subject, status = _subject(paths or [], choice, reading, rendering.takes_several_games(format, keywords))
    # The library writes a named file itself. `destination` handles stdout, and backs up an input that is overwritten.
    is_input = bool(file and any(is_same_file(path, file) for path in paths or []))
    opened = nullcontext(file) if file and not is_input else destination(out, is_input)
    with opened as target, ProgressBar("drawing") as bar:
        files = rendering.render(subject, target, format=format, progress=bar.update, **keywords)
    if output.each_ply:
        remark(f"wrote {counted(len(files), 'file')}, {files[0]} to {files[-1]}")
    elif len(files) > 1:
        remark(f"wrote {files[-1]} with {counted(len(files) - 1, 'diagram')} beside it")
    return status


def _subject(
    paths: list[str], choice: _Choice, reading: options.Reading, takes_several: bool
) -> tuple[Record | Position | list[Record], int]:
    """Read what is to be drawn, and print its problems. Return it with the exit status."""
    check_source(bool(paths), choice.position, (choice.game, choice.ply, choice.move) != (None, None, None))
    if choice.position is not None:
        return chosen_position(choice.position, reading)
    inputs = Inputs(paths, reading)
    if choice.game is not None:
        records = inputs.numbered_records(_parse_games(choice.game))
    else:
        records = inputs.all_records() if takes_several else [inputs.one_record(None)]
    return chosen_game(records[0]) if len(records) == 1 else (records, check_games(records))


def _parse_games(text: str) -> list[range]:
    """Convert the value of --game to ranges of numbers: `1,3-5` gives range(1, 2) and range(3, 6)."""
    spans = []
    for part in text.split(","):
        match = re.fullmatch(r" *([0-9]{1,9}) *(?:[-–] *([0-9]{1,9}) *)?", part)
        if not match:
            raise AbandekitError(
                f"--game must be a number such as 3, or a list such as 1,3-5, not {quoted(text)}"
            )
        first, last = int(match[1]), int(match[2] or match[1])
        if first > last:
            raise AbandekitError(f"a range of games starts with its lower number: write {last}-{first}")
        spans.append(range(first, last + 1))
    return spans


def _parse_numbers(text: str | None) -> tuple[int, int] | bool:
    """Convert the value of --numbers to the library's argument: `1-16` gives (1, 16), and `all` gives True."""
    if text is None or text == "all":
        return text == "all"
    match = re.fullmatch(r"([0-9]{1,6})-([0-9]{1,6})", text)
    if not match:
        raise AbandekitError(f"--numbers must be a range of plies such as 1-16, or all, not '{text}'")
    return int(match[1]), int(match[2])
