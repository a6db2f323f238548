"""Whatever is drawn of a game or a position: the choice among diagram, sheet and viewer."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import IO, NamedTuple

from abandekit.drawing.blank_sheet import draw_blank_sheet
from abandekit.drawing.diagram import check_size, draw, parse_arrows, parse_marks
from abandekit.drawing.export import A4_PIXELS, export
from abandekit.drawing.game_sheet import draw_sheet, game_title
from abandekit.drawing.scene import Scene, Style, game_scenes, shared_layout, with_numbers
from abandekit.drawing.terminal import scene_lines
from abandekit.drawing.themes import find_theme
from abandekit.errors import AbandekitError, choice
from abandekit.files import make_folder, write_file
from abandekit.pages.viewer import viewer_page
from abandekit.record import Record
from abandekit.rules.position import Position
from abandekit.rules.variants import find_variant

FORMATS = ("svg", "png", "pdf", "html")


class _Game(NamedTuple):
    """A record, and its scenes from the start to the ply that was asked for."""

    record: Record
    scenes: list[Scene]

    @classmethod
    def of(cls, subject: Record | Position, ply: int | None) -> "_Game":
        if isinstance(subject, Position):
            record = Record({"Game": subject.game, "Board": subject.board, "Position": str(subject)})
        else:
            record = subject
        if ply is not None and not 0 <= ply <= len(record.plies):
            raise AbandekitError(
                f"there is no ply {ply}: the game goes from 0, its start, to {len(record.plies)}"
            )
        scenes = [Scene(subject)] if isinstance(subject, Position) else game_scenes(record)
        return cls(record, scenes if ply is None else scenes[: ply + 1])

    @property
    def last_ply(self) -> int:
        return len(self.scenes) - 1

    def scene(self, ply: int, numbers: tuple[int, int] | None, title: str | None) -> Scene:
        scene = with_numbers(self.record, self.scenes[: ply + 1], *numbers) if numbers else self.scenes[ply]
        return scene if title is None else replace(scene, caption=title)


def format_of(path: str | os.PathLike[str], formats: Iterable[str] = FORMATS) -> str:
    return choice("the output's extension", Path(path).suffix[1:], *formats)


def render(
    subject: Record | Position,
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
    progress: Callable[[int, int], None] | None = None,
) -> list[Path]:
    """Draw a position, or a game up to `ply`, as `abandekit render` does with the options of the same names.

    Args:
        target: A path, whose extension gives the format, or a binary stream.
        format: `svg`, `png`, `pdf`, or `html` for the viewer. A stream gets SVG unless told.
        numbers: The first and last ply whose pieces show their move number, or True for all.
        progress: Is told how many files of `each_ply` are drawn, and of how many.

    Returns:
        The files that were written.

    Raises:
        AbandekitError: For options that do not exist or go together, or a record whose tags give no start.
        WriteError: If a file cannot be written, or the format needs the `print` extra.
    """
    path = Path(target) if isinstance(target, str | os.PathLike) else None
    format = choice("the format", format, *FORMATS) if format else format_of(path) if path else "svg"
    _check_choices(format, size, numbers, every, each_ply, is_file=path is not None)
    style = Style(find_theme(theme), hands, turn, score, caption, placements, captures, bound)
    style = style._replace(marks=parse_marks(marks), arrows=parse_arrows(arrows))
    if isinstance(numbers, tuple) and ply is None and isinstance(subject, Record):
        ply = numbers[1]
    game = _Game.of(subject, ply)
    span = (1, game.last_ply) if numbers is True else numbers or None
    if each_ply and path:
        return _save_each_ply(game, path, format, span, title, style, size, progress)
    if format == "html":
        content = viewer_page(game.record, style, title or "", game.last_ply if ply else 0).encode()
    elif every:
        heading = title or game_title(game.record)
        pages = draw_sheet(
            game.record, game.last_ply, every, heading, style, bool(span), paged=format == "pdf"
        )
        content = export(pages, format, size, A4_PIXELS)
    else:
        content = export([draw(game.scene(game.last_ply, span, title), style)], format, size)
    if isinstance(target, str | os.PathLike):
        write_file(Path(target), content)
        return [Path(target)]
    target.write(content)
    return []


def _check_choices(
    format: str,
    size: int | None,
    numbers: tuple[int, int] | bool,
    every: int | None,
    each_ply: bool,
    is_file: bool,
) -> None:
    check_size(size)
    if (every and each_ply) or (format == "html" and (every or each_ply or numbers or size)):
        raise AbandekitError(
            "--every and --each-ply exclude each other; HTML takes neither, nor --numbers or --size"
        )
    if each_ply and not is_file:
        raise AbandekitError("--each-ply needs a file name to number, as in -o plies/game.svg")
    if every is not None and every < 1:
        raise AbandekitError("--every is a number of plies, from 1")
    if isinstance(numbers, tuple) and not 1 <= numbers[0] <= numbers[1]:
        raise AbandekitError(
            f"--numbers is a range of plies such as 1-16, or all, not '{numbers[0]}-{numbers[1]}'"
        )


def _save_each_ply(
    game: _Game,
    path: Path,
    format: str,
    numbers: tuple[int, int] | None,
    title: str | None,
    style: Style,
    size: int | None,
    progress: Callable[[int, int], None] | None,
) -> list[Path]:
    layout = shared_layout(game.scenes, style)
    files = {}
    for ply in range(len(game.scenes)):
        picture = draw(game.scene(ply, numbers, title), style, layout)
        files[path.with_stem(f"{path.stem}-{ply:03}")] = export([picture], format, size)
        if progress:
            progress(ply + 1, len(game.scenes))
    make_folder(path.parent)
    for file, content in files.items():
        write_file(file, content)
    return list(files)


def show(subject: Record | Position, ply: int | None = None) -> str:
    """A position, or a game after `ply`, as lines of text for a terminal.

    Raises AbandekitError for a ply that the game does not have, or a record whose tags give no start.
    """
    return "\n".join(scene_lines(_Game.of(subject, ply).scenes[-1]))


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
        from abandekit.formats.sheets.form import blank_workbook

        write_file(Path(path), blank_workbook(variant, event))
    else:
        write_file(Path(path), export([draw_blank_sheet(variant, event)], format, None, A4_PIXELS))


def notebook_svg(subject: Record | Position) -> str | None:
    """What a notebook shows: the last position, or None for a record that has none."""
    try:
        return draw(_Game.of(subject, None).scenes[-1], Style()).svg()
    except AbandekitError:
        return None
