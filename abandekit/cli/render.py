"""abandekit render"""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from abandekit.cli import options
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import remark
from abandekit.cli.progress import progress
from abandekit.cli.saving import destination, is_stdout
from abandekit.cli.subject import Subject, check_source, game_subject, position_subject
from abandekit.drawing.diagram import SIZES, draw, parse_arrows, parse_marks
from abandekit.drawing.export import A4_PIXELS, export
from abandekit.drawing.game_sheet import draw_sheet, game_title
from abandekit.drawing.scene import Scene, Style, shared_layout, with_numbers
from abandekit.drawing.themes import find_theme
from abandekit.drawing.viewer import viewer_page
from abandekit.english import counted
from abandekit.errors import AbandekitError
from abandekit.files import is_same_file, make_folder, save

KINDS = ("svg", "png", "pdf", "html")


def render(
    path: options.OnePath = None,
    out: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="OUT", help="An .svg, .png, .pdf or .html file. Default: SVG to stdout."
        ),
    ] = None,
    game: options.Game = None,
    ply: options.Ply = None,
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
    from_: options.From = None,
    board: options.Board = None,
    rules: options.Rules = None,
    encoding: options.Encoding = None,
) -> int:
    """Draw a position, a whole game, or a viewer in HTML.

    Example: abandekit render records/rulebook-game.agn --ply 16 -o diagram.svg
    """
    kind = (
        "svg"
        if is_stdout(out)
        else options.choice("the output's extension", Path(out or "").suffix[1:], *KINDS)
    )
    check_source(path, position, game, ply)
    if (kind == "html") + bool(every) + each_ply > 1 or (kind == "html" and (numbers or size)):
        raise AbandekitError(
            "--every and --each-ply exclude each other; HTML takes neither, nor --numbers or --size"
        )
    if each_ply and is_stdout(out):
        raise AbandekitError("--each-ply needs a file name to number, as in -o plies/game.svg")
    style = Style(find_theme(theme), hands, turn, score, caption, placements, captures, bound)
    style = style._replace(marks=parse_marks(mark or []), arrows=parse_arrows(arrow or []))
    span = _span(numbers)
    if path is None:
        subject = position_subject(position or "", rules, board)
    else:
        last = span[1] if ply is None and span and numbers != "all" else ply
        subject = game_subject(Inputs([path], from_, encoding, rules, board), game, last)
    record, scenes, status = subject
    if each_ply:
        _save_each_ply(Path(out or ""), subject, span, title, style, size)
        return status
    if kind == "html":
        content = viewer_page(record, style, title or "", len(scenes) - 1 if ply else 0).encode()
    elif every:
        heading = title or game_title(record)
        pages = draw_sheet(record, len(scenes) - 1, every, heading, style, bool(span), paged=kind == "pdf")
        content = export(pages, kind, size, A4_PIXELS)
    else:
        content = export([draw(_scene(subject, len(scenes) - 1, span, title), style)], kind, size)
    with destination(out, is_input=bool(path and out and is_same_file(path, out))) as stream:
        stream.write(content)
    return status


def _span(numbers: str | None) -> tuple[int, int] | None:
    if numbers is None:
        return None
    match = re.fullmatch(r"([0-9]{1,6})-([0-9]{1,6})", "1-999999" if numbers == "all" else numbers)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise AbandekitError(f"--numbers is a range of plies such as 1-16, or all, not '{numbers}'")
    return int(match[1]), int(match[2])


def _scene(subject: Subject, ply: int, span: tuple[int, int] | None, title: str | None) -> Scene:
    scene = with_numbers(subject.record, subject.scenes[: ply + 1], *span) if span else subject.scenes[ply]
    return scene if title is None else replace(scene, caption=title)


def _save_each_ply(
    out: Path,
    subject: Subject,
    span: tuple[int, int] | None,
    title: str | None,
    style: Style,
    size: int | None,
) -> None:
    layout = shared_layout(subject.scenes, style)
    files = {}
    with progress(len(subject.scenes), "ply") as bar:
        for ply in range(len(subject.scenes)):
            picture = draw(_scene(subject, ply, span, title), style, layout)
            files[out.with_stem(f"{out.stem}-{ply:03}")] = export([picture], out.suffix[1:].lower(), size)
            bar.advance()
    make_folder(out.parent)
    for path, content in files.items():
        save(path, content)
    remark(f"wrote {counted(len(files), 'file')}, {min(files)} to {max(files)}")
