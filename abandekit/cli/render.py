"""abandekit render"""

import re
from contextlib import nullcontext
from typing import Annotated

import typer

from abandekit.cli import options
from abandekit.cli.destination import destination, is_stdout
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import ProgressBar, remark
from abandekit.cli.subjects import check_games, choose_subject
from abandekit.drawing.diagram import SIZES
from abandekit.pages import rendering
from abandekit.records.record import Record
from abandekit.rules.position import Position
from abandekit.support.errors import AbandekitError
from abandekit.support.files import is_same_file
from abandekit.support.wording import counted


def render(
    path: options.OnePath = None,
    out: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="An .svg, .png, .pdf, .gif, .html or .md file. Default: SVG to stdout.",
        ),
    ] = None,
    game: options.Game = None,
    ply: options.Ply = None,
    move: options.MoveName = None,
    position: options.PositionText = None,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The caption. Default: players and move.")
    ] = None,
    theme: options.ThemeName = "colour",
    size: Annotated[
        int | None,
        typer.Option(metavar="PIXELS", min=SIZES[0], max=SIZES[-1], help="The width; 227 is 6 cm."),
    ] = None,
    hands: Annotated[bool, typer.Option(help="Show the pieces in hand.")] = True,
    turn: Annotated[bool, typer.Option(help="Show the side to move, or the result.")] = True,
    score: Annotated[bool, typer.Option(help="Show the score.")] = True,
    caption: Annotated[bool, typer.Option(help="Show the caption.")] = True,
    placements: Annotated[bool, typer.Option("--placements", help="Mark the legal placements.")] = False,
    captures: Annotated[bool, typer.Option("--captures", help="Draw the legal captures.")] = False,
    bound: Annotated[
        bool, typer.Option("--bound", help="Mark the stacks that the band holds in place.")
    ] = False,
    mark: Annotated[
        list[str] | None, typer.Option(metavar="CELL[=A]", help="Mark a cell. Repeatable.")
    ] = None,
    arrow: Annotated[
        list[str] | None, typer.Option(metavar="FROM-TO", help="Draw an arrow. Repeatable.")
    ] = None,
    numbers: Annotated[
        str | None, typer.Option(metavar="A-B|all", help="Put move numbers on the pieces of plies A to B.")
    ] = None,
    every: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="A sheet of the game, with a diagram every N plies."),
    ] = None,
    each_ply: Annotated[
        bool, typer.Option("--each-ply", help="A file for each ply: OUT-000.svg, OUT-001.svg and so on.")
    ] = False,
    article: Annotated[
        bool, typer.Option("--article", help="Typeset the games with their notes, as .pdf, .html or .md.")
    ] = False,
    puzzle: Annotated[
        bool, typer.Option("--puzzle", help="Hide the moves as a solution, in an article or the viewer.")
    ] = False,
    paper: Annotated[
        str | None, typer.Option(metavar="a4|a5|letter", help="An article's paper. Default: a4.")
    ] = None,
    number_diagrams: Annotated[
        bool, typer.Option("--number-diagrams", help="Number an article's diagrams.")
    ] = False,
    dpi: Annotated[int | None, typer.Option(metavar="N", help="A PNG's resolution.")] = None,
    language: options.Language = None,
    *,
    reading: options.Reading,
) -> int:
    """Draw a position or a game: as a diagram, an animation, an article or a viewer.

    Example: abandekit render records/rulebook-game.agn --ply 16 -o diagram.svg
    """
    file = None if is_stdout(out) else out
    format = rendering.format_of(file) if file else "html" if article else "svg"
    span = _numbered_plies(numbers)
    drawn: Record | Position | list[Record]
    if path and (article or format == "md") and (position, game, ply, move) == (None, None, None, None):
        drawn = Inputs([path], reading).all_records()
        status = check_games(drawn)
    else:
        drawn, status = choose_subject(path, position, game, (ply, move) != (None, None), reading)
    is_input = bool(path and file and is_same_file(path, file))
    output = nullcontext(file) if file and not is_input else destination(out, is_input)
    with output as target, ProgressBar("drawing") as bar:
        files = rendering.render(
            drawn,
            target,
            format=format,
            ply=ply,
            title=title,
            theme=theme,
            size=size,
            hands=hands,
            turn=turn,
            score=score,
            caption=caption,
            placements=placements,
            captures=captures,
            bound=bound,
            marks=mark or [],
            arrows=arrow or [],
            numbers=span,
            every=every,
            each_ply=each_ply,
            progress=bar.update,
            move=move,
            article=article,
            puzzle=puzzle,
            paper=paper,
            dpi=dpi,
            language=language,
            number_diagrams=number_diagrams,
        )
    if each_ply:
        remark(f"wrote {counted(len(files), 'file')}, {files[0]} to {files[-1]}")
    elif len(files) > 1:
        remark(f"wrote {files[-1]} with {counted(len(files) - 1, 'diagram')} beside it")
    return status


def _numbered_plies(numbers: str | None) -> tuple[int, int] | bool:
    if numbers in (None, "all"):
        return numbers == "all"
    match = re.fullmatch(r"([0-9]{1,6})-([0-9]{1,6})", numbers or "")
    if not match:
        raise AbandekitError(f"--numbers is a range of plies such as 1-16, or all, not '{numbers}'")
    return int(match[1]), int(match[2])
