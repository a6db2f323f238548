"""Whatever is drawn of a game or a position: the choice among diagram, sheet, animation, viewer and article."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO

from abandekit.drawing.blank_scoresheet import draw_blank_scoresheet
from abandekit.drawing.diagram import check_size, draw, parse_arrows, parse_marks
from abandekit.drawing.excerpts import as_main_line, as_puzzle, find_move
from abandekit.drawing.export import A4_PIXELS, export
from abandekit.drawing.game_pictures import GamePictures
from abandekit.drawing.scene import Scene, Style, game_scenes
from abandekit.drawing.terminal import scene_lines
from abandekit.drawing.themes import find_theme
from abandekit.pages.article import (
    PAPERS,
    Article,
    article_page,
    article_pdf,
    compose,
    markdown_files,
    plain_values,
)
from abandekit.pages.viewer import START, viewer_page
from abandekit.records.origin import PlyPath
from abandekit.records.record import Record, each_record, record_from
from abandekit.rules.position import Position
from abandekit.rules.variants import find_variant, start_of
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.files import make_folder, write_file
from abandekit.support.wording import listed

FORMATS = ("svg", "png", "pdf", "html", "gif", "md")


Progress = Callable[[int, int], None]
DPIS = range(10, 2401)

# The options that each kind of output has no use for.
_UNUSED = {
    "an article": ("--every", "--each-ply", "--numbers", "--size", "--mark", "--arrow"),
    "the viewer": ("--every", "--each-ply", "--numbers", "--size", "--paper"),
    "a GIF": ("--every", "--each-ply", "--puzzle", "--paper"),
    "a sheet": ("--each-ply", "--puzzle", "--paper"),
    "a diagram": ("--puzzle", "--paper"),
}


def _chosen_path(record: Record, ply: int | None, move: str | None) -> PlyPath | None:
    """None if none is chosen. The start is (-1,)."""
    if ply is not None and move is not None:
        raise AbandekitError("give --ply or --move, not both")
    if ply is not None and not 0 <= ply <= len(record.plies):
        raise AbandekitError(
            f"there is no ply {ply}: the game goes from 0, its start, to {len(record.plies)}"
        )
    if move is not None:
        return find_move(record, str(move))
    return None if ply is None else (ply - 1,)


def _puzzle(record: Record, at: PlyPath | None) -> Record:
    if at and len(at) > 1:
        raise AbandekitError("a puzzle begins in the main line, not in a variation")
    return as_puzzle(record, at[0] + 1 if at else None)


def _shown(subject: Record | Position, at: PlyPath | None) -> tuple[Record, list[Scene]]:
    """The record whose main line leads to the ply that was asked for, and its scenes up to there."""
    if isinstance(subject, Position):
        return record_from(subject), [Scene(subject)]
    if at and len(at) > 1:
        subject, at = as_main_line(subject, at), None
    scenes = game_scenes(subject)
    return subject, scenes[: at[0] + 2] if at else scenes


def format_of(path: str | os.PathLike[str], formats: Iterable[str] = FORMATS) -> str:
    return choice("the output's extension", Path(path).suffix[1:], *formats)


def render(
    subject: Record | Position | Iterable[Record],
    target: str | os.PathLike[str] | IO[bytes],
    *,
    format: str | None = None,
    ply: int | None = None,
    title: str | None = None,
    theme: str = "colour",
    size: int | None = None,
    hands: bool = True,
    turn: bool = True,
    score: bool = True,
    caption: bool = True,
    placements: bool = False,
    captures: bool = False,
    bound: bool = False,
    marks: Iterable[str] = (),
    arrows: Iterable[str] = (),
    numbers: tuple[int, int] | bool = False,
    every: int | None = None,
    each_ply: bool = False,
    progress: Progress | None = None,
    move: str | None = None,
    article: bool = False,
    puzzle: bool = False,
    paper: str | None = None,
    dpi: int | None = None,
) -> list[Path]:
    """Draw a position, or a game up to `ply`, as `abandekit render` does with the options of the same names.

    Args:
        subject: Only an article takes several records.
        target: A path, whose extension gives the format, or a binary stream.
        format: `svg`, `png`, `pdf`, `gif`, `html` or `md`. A stream gets SVG, or an article as HTML, unless told.
        numbers: The first and last ply whose pieces show their move number, or True for all.
        progress: Is told how many files of `each_ply` or games of an article are drawn, and of how many.
        move: In place of `ply`: `12.`, `12...`, or `12... c4` for a move of any line.

    Returns:
        The files that were written.

    Raises:
        AbandekitError: For options that do not exist or go together, or a record whose tags give no start.
        WriteError: If a file cannot be written, or the format needs the `print` extra.
    """
    path = Path(target) if isinstance(target, str | os.PathLike) else None
    usual_format = "html" if article else "svg"
    format = choice("the format", format, *FORMATS) if format else format_of(path) if path else usual_format
    kind = _kind_of_output(format, article, every)
    style = Style(find_theme(theme), hands, turn, score, caption, placements, captures, bound)
    style = style._replace(marks=parse_marks(marks), arrows=parse_arrows(arrows))
    given: dict[str, object] = {
        "--every": every,
        "--each-ply": each_ply,
        "--numbers": numbers,
        "--size": size,
        "--puzzle": puzzle,
        "--paper": paper,
        "--mark": style.marks,
        "--arrow": style.arrows,
    }
    if unused := [option for option in _UNUSED[kind] if given[option]]:
        advice = "; that is for an --article" if unused[0] in ("--puzzle", "--paper") else ""
        raise AbandekitError(f"{kind} takes no {listed(unused, 'or')}{advice}")
    _check_values(format, size, dpi, numbers, every)
    if not path and (each_ply or format == "md"):
        raise AbandekitError(
            "--each-ply and Markdown write several files, and so need a file's name, as -o gives it"
        )
    records = _records(subject, several=kind == "an article" and ply is None and move is None)
    if isinstance(numbers, tuple) and ply is None and move is None and not isinstance(subject, Position):
        ply = numbers[1]
    at = _chosen_path(records[0], ply, move)
    if puzzle:
        records, at = [_puzzle(record, at) for record in records], None
    output = path or Path()
    if kind == "an article":
        if at:
            raise AbandekitError("an article has the whole game; put [#] into a comment to choose a diagram")
        files = _article_files(compose(records, title, puzzle), output, format, style, paper, progress)
    elif kind == "the viewer":
        # It raises if the tags give no start.
        start_of(records[0].tags)
        files = {output: viewer_page(records[0], style, title or "", at or START, puzzle).encode()}
    else:
        record, scenes = _shown(subject if isinstance(subject, Position) else records[0], at)
        drawing = GamePictures(
            record, scenes, style, title, (1, len(scenes) - 1) if numbers is True else numbers or None
        )
        if each_ply:
            files = drawing.file_for_each_ply(output, format, size, dpi, progress)
            make_folder(output.parent)
        else:
            files = {output: drawing.content(format, every, size, dpi)}
    if not isinstance(target, str | os.PathLike):
        target.write(files[output])
        return []
    for file, content in files.items():
        write_file(file, content)
    return list(files)


def _kind_of_output(format: str, article: bool, every: int | None) -> str:
    if article or format == "md":
        choice("an article's format", format, "pdf", "html", "md")
        return "an article"
    return {"html": "the viewer", "gif": "a GIF"}.get(format, "a sheet" if every else "a diagram")


def _records(subject: Record | Position | Iterable[Record], several: bool) -> list[Record]:
    records = [record_from(subject)] if isinstance(subject, Position) else list(each_record(subject))
    if not records or (len(records) > 1 and not several):
        raise AbandekitError(f"this drawing is of one game, not of {len(records)}")
    return records


def _check_values(
    format: str, size: int | None, dpi: int | None, numbers: tuple[int, int] | bool, every: int | None
) -> None:
    check_size(size)
    if dpi is not None and (format != "png" or dpi not in DPIS):
        raise AbandekitError(f"--dpi is for PNG, and from {DPIS[0]} to {DPIS[-1]}")
    if every is not None and every < 1:
        raise AbandekitError("--every is a number of plies, from 1")
    if (numbers and not isinstance(numbers, bool | tuple)) or (
        isinstance(numbers, tuple) and not 1 <= numbers[0] <= numbers[1]
    ):
        written = "-".join(map(str, numbers)) if isinstance(numbers, tuple) else numbers
        raise AbandekitError(f"--numbers is a range of plies such as 1-16, or all, not '{written}'")


def _article_files(
    article: Article, path: Path, format: str, style: Style, paper: str | None, progress: Progress | None
) -> dict[Path, bytes]:
    paper = choice("the paper", paper or "a4", *PAPERS)
    if format == "html":
        return {path: article_page(article, style, paper, progress).encode()}
    values = plain_values(article, style, progress)
    if format == "pdf":
        return {path: article_pdf(values, style, paper)}
    return {file: text.encode() for file, text in markdown_files(values, path).items()}


def show(subject: Record | Position, ply: int | None = None, *, move: str | None = None) -> str:
    """A position, or a game after `ply` or a `move` such as `12...`, as lines of text for a terminal.

    Raises AbandekitError for a ply that the game does not have, or a record whose tags give no start.
    """
    at = _chosen_path(record_from(subject), ply, move)
    return "\n".join(scene_lines(_shown(subject, at)[1][-1]))


def scoresheet(
    path: str | os.PathLike[str], *, event: str = "", board: str = "hex", game: str = "abande"
) -> None:
    """Write a blank scoresheet: an .xlsx workbook to type into, or an .svg, .pdf or .png page to print.

    Raises AbandekitError for an extension, board or game that does not exist, and WriteError.
    """
    format = format_of(path, ("xlsx", "svg", "pdf", "png"))
    variant = find_variant(game, board)
    if format == "xlsx":
        # Only a workbook pays for loading openpyxl.
        from abandekit.formats.spreadsheets.xlsx_writer import blank_workbook

        write_file(Path(path), blank_workbook(variant, event))
    else:
        write_file(Path(path), export([draw_blank_scoresheet(variant, event)], format, None, A4_PIXELS))


def notebook_svg(subject: Record | Position) -> str | None:
    """What a notebook shows: the last position, or None for a record that has none."""
    try:
        return draw(_shown(subject, None)[1][-1], Style()).svg()
    except AbandekitError:
        return None
