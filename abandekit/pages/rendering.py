"""Whatever is drawn of a game or a position: the choice among diagram, pages of diagrams, animation, viewer and article."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from inspect import signature
from pathlib import Path
from typing import IO

from abandekit.drawing.diagram import check_size, draw, parse_arrows, parse_marks
from abandekit.drawing.diagram_pages import draw_diagram_pages
from abandekit.drawing.export import A4_PIXELS, animate, export
from abandekit.drawing.headings import game_title
from abandekit.drawing.markup import Picture
from abandekit.drawing.scene import Scene, Style, game_scenes, shared_layout, with_numbers
from abandekit.drawing.terminal import scene_lines
from abandekit.drawing.themes import find_theme
from abandekit.formats.plan import language_for
from abandekit.pages.article import (
    PAPERS,
    article_page,
    article_pdf,
    compose,
    markdown_files,
    plain_values,
    with_numbered_diagrams,
)
from abandekit.pages.viewer import viewer_page
from abandekit.records.computed import without_stale_notes
from abandekit.records.excerpts import as_main_line, as_puzzle, chosen_path
from abandekit.records.origin import PlyPath
from abandekit.records.record import Record, each_record, record_from
from abandekit.records.tree import START
from abandekit.rules.position import Position
from abandekit.rules.variants import start_of
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.files import extension_of_open_file, make_folder, write_file, write_to_open_file
from abandekit.support.languages import in_language
from abandekit.support.wording import listed

FORMATS = ("svg", "png", "pdf", "html", "gif", "md")


Progress = Callable[[int, int], None]
Numbers = tuple[int, int] | bool
Files = dict[Path, bytes]
DPIS = range(10, 2401)


@dataclass
class _Job:
    """What every kind of output is given. `at` is the ply that was asked for, if any."""

    records: list[Record]
    position: Position | None
    at: PlyPath | None
    path: Path
    format: str
    style: Style
    title: str | None
    dpi: int | None
    progress: Progress | None

    def scenes(self, numbers: Numbers = False) -> list[Scene]:
        """The diagram of each ply up to the one asked for."""
        record, scenes = _shown(self.position or self.records[0], self.at)
        if numbers:
            span = numbers if isinstance(numbers, tuple) else (1, len(scenes) - 1)
            scenes = [with_numbers(record, scenes[: ply + 1], *span) for ply in range(len(scenes))]
        return scenes if self.title is None else [replace(scene, caption=self.title) for scene in scenes]

    def pictures(self, numbers: Numbers) -> list[Picture]:
        scenes = self.scenes(numbers)
        layout = shared_layout(scenes, self.style)
        return [draw(scene, self.style, layout) for scene in scenes]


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
    language: str | None = None,
    number_diagrams: bool = False,
) -> list[Path]:
    """Draw a position, or a game up to `ply`, as `abandekit render` does with the options of the same names.

    Args:
        subject: Only an article takes several records.
        target: A path, whose extension gives the format, or a binary stream.
        format: `svg`, `png`, `pdf`, `gif`, `html` or `md`. By default the extension, or else SVG, and HTML for an article.
        numbers: The first and last ply whose pieces show their move number, or True for all.
        progress: Is told how many files of `each_ply` or games of an article are drawn, and of how many.
        move: In place of `ply`: `12.`, `12...`, or `12... c4` for a move of any line.
        language: `en`, `de` or `it`. By default that of the records' event, or else English.

    Returns:
        The files that were written.

    Raises:
        AbandekitError: For options that do not exist or go together, or a record whose tags give no start.
        WriteError: If a file cannot be written, or the format needs the `print` extra.
    """
    path = Path(target) if isinstance(target, str | os.PathLike) else None
    if format:
        format = choice("the format", format, *FORMATS)
    elif path or extension_of_open_file(target) in FORMATS:
        format = format_of(path) if path else extension_of_open_file(target)
    else:
        format = "html" if article else "svg"
    kind, draw_files = _kind_of_output(format, article, every)
    style = Style(find_theme(theme), hands, turn, score, caption, placements, captures, bound)
    style = style._replace(marks=parse_marks(marks), arrows=parse_arrows(arrows))
    options = {
        "every": every,
        "each_ply": each_ply,
        "numbers": numbers,
        "size": size,
        "puzzle": puzzle,
        "paper": paper,
        "number_diagrams": number_diagrams,
    }
    given = {name: value for name, value in options.items() if value}
    # Each kind of output takes just the options that it has a use for.
    _refuse(kind, [name for name in given if name not in signature(draw_files).parameters])
    _check_values(format, size, dpi, numbers, every)
    if not path and (each_ply or format == "md"):
        raise AbandekitError("this output consists of several files", "give a file name with {target}")
    position = subject if isinstance(subject, Position) else None
    given_records = each_record(record_from(subject) if isinstance(subject, Position) else subject)
    records = [without_stale_notes(record) for record in given_records]
    if not records or (len(records) > 1 and not (draw_files is _article and ply is None and move is None)):
        raise AbandekitError(f"this drawing is of one game, not of {len(records)}")
    if isinstance(numbers, tuple) and ply is None and move is None and not position:
        ply = numbers[1]
    at = chosen_path(records[0], ply, move)
    if puzzle:
        records, at = [_puzzle(record, at) for record in records], None
    with in_language(language_for(records, language)):
        files = draw_files(
            _Job(records, position, at, path or Path(), format, style, title, dpi, progress), **given
        )
    if not isinstance(target, str | os.PathLike):
        write_to_open_file(target, files[Path()])
        return []
    for file, content in files.items():
        write_file(file, content)
    return list(files)


def _kind_of_output(format: str, article: bool, every: int | None) -> tuple[str, Callable[..., Files]]:
    """What the output is called, and the function that draws it."""
    if article or format == "md":
        choice("an article's format", format, "pdf", "html", "md")
        return "an article", _article
    if format == "html":
        return "the viewer", _viewer
    if format == "gif":
        return "a GIF", _animation
    return ("a page of diagrams", _diagram_pages) if every else ("a diagram", _diagram)


def _refuse(kind: str, options: list[str]) -> None:
    if options:
        names = listed([f"{{{option}}}" for option in options])
        is_for_article = options[0] in ("puzzle", "paper", "number_diagrams")
        advice = f"leave out {names}" + (", or add {article}" if is_for_article else "")
        raise AbandekitError(f"an option does not apply to {kind}", advice)


def _check_values(
    format: str, size: int | None, dpi: int | None, numbers: Numbers, every: int | None
) -> None:
    check_size(size)
    if dpi is not None and (format != "png" or dpi not in DPIS):
        raise AbandekitError(f"dpi applies only to PNG, and must be from {DPIS[0]} to {DPIS[-1]}")
    if every is not None and every < 1:
        raise AbandekitError("there must be at least 1 ply between diagrams")
    is_range = isinstance(numbers, tuple) and len(numbers) == 2 and 1 <= numbers[0] <= numbers[1]
    if numbers and numbers is not True and not is_range:
        written = "-".join(map(str, numbers)) if isinstance(numbers, tuple) else numbers
        raise AbandekitError(f"the numbered plies must be a range such as 1-16, or all, not '{written}'")


def _diagram(job: _Job, numbers: Numbers = False, size: int | None = None, each_ply: bool = False) -> Files:
    if not each_ply:
        return {job.path: export([draw(job.scenes(numbers)[-1], job.style)], job.format, size, dpi=job.dpi)}
    files, pictures = {}, job.pictures(numbers)
    for ply, picture in enumerate(pictures):
        files[job.path.with_stem(f"{job.path.stem}-{ply:03}")] = export(
            [picture], job.format, size, dpi=job.dpi
        )
        if job.progress:
            job.progress(ply + 1, len(pictures))
    make_folder(job.path.parent)
    return files


def _diagram_pages(job: _Job, every: int, numbers: Numbers = False, size: int | None = None) -> Files:
    record, scenes = _shown(job.position or job.records[0], job.at)
    heading, is_paged = job.title or game_title(record), job.format == "pdf"
    pages = draw_diagram_pages(record, len(scenes) - 1, every, heading, job.style, bool(numbers), is_paged)
    return {job.path: export(pages, job.format, size, A4_PIXELS, job.dpi)}


def _animation(job: _Job, numbers: Numbers = False, size: int | None = None) -> Files:
    return {job.path: animate(job.pictures(numbers), size, job.style.theme.paper)}


def _viewer(job: _Job, puzzle: bool = False) -> Files:
    # It raises if the tags give no start.
    start_of(job.records[0].tags)
    return {
        job.path: viewer_page(job.records[0], job.style, job.title or "", job.at or START, puzzle).encode()
    }


def _article(job: _Job, puzzle: bool = False, paper: str = "a4", number_diagrams: bool = False) -> Files:
    _refuse("an article", [name for name in ("marks", "arrows") if getattr(job.style, name)])
    if job.at:
        raise AbandekitError("an article has the whole game; put [#] into a comment to choose a diagram")
    article, paper = compose(job.records, job.title, puzzle), choice("the paper", paper, *PAPERS)
    article = with_numbered_diagrams(article) if number_diagrams else article
    if job.format == "html":
        return {job.path: article_page(article, job.style, paper, job.progress).encode()}
    values = plain_values(article, job.style, job.progress)
    if job.format == "pdf":
        return {job.path: article_pdf(values, job.style, paper)}
    return {file: text.encode() for file, text in markdown_files(values, job.path).items()}


def show(subject: Record | Position, ply: int | None = None, *, move: str | None = None) -> str:
    """A position, or a game after `ply` or a `move` such as `12...`, as lines of text for a terminal.

    Raises AbandekitError for a ply that the game does not have, or a record whose tags give no start.
    """
    at = chosen_path(record_from(subject), ply, move)
    return "\n".join(scene_lines(_shown(subject, at)[1][-1]))


def notebook_svg(subject: Record | Position) -> str | None:
    """What a notebook shows: the last position, or None for a record that has none."""
    try:
        return draw(_shown(subject, None)[1][-1], Style()).svg()
    except AbandekitError:
        return None
