"""The pictures of a game up to one ply: its diagram, a sheet, an animation, or a file for each ply."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from abandekit.drawing.diagram import draw
from abandekit.drawing.diagram_pages import draw_diagram_pages
from abandekit.drawing.export import A4_PIXELS, animate, export
from abandekit.drawing.headings import game_title
from abandekit.drawing.markup import Picture
from abandekit.drawing.scene import Scene, Style, shared_layout, with_numbers
from abandekit.records.record import Record


class GamePictures(NamedTuple):
    """`numbers` are the first and last ply whose pieces show their move number."""

    record: Record
    scenes: list[Scene]
    style: Style
    title: str | None
    numbers: tuple[int, int] | None

    def _scene(self, ply: int) -> Scene:
        scene = (
            with_numbers(self.record, self.scenes[: ply + 1], *self.numbers)
            if self.numbers
            else self.scenes[ply]
        )
        return scene if self.title is None else replace(scene, caption=self.title)

    def _each_ply(self) -> Iterator[Picture]:
        layout = shared_layout(self.scenes, self.style)
        return (draw(self._scene(ply), self.style, layout) for ply in range(len(self.scenes)))

    def content(self, format: str, every: int | None, size: int | None, dpi: int | None) -> bytes:
        last = len(self.scenes) - 1
        if format == "gif":
            return animate(list(self._each_ply()), size, self.style.theme.paper)
        if not every:
            return export([draw(self._scene(last), self.style)], format, size, dpi=dpi)
        heading = self.title or game_title(self.record)
        pages = draw_diagram_pages(
            self.record, last, every, heading, self.style, bool(self.numbers), paged=format == "pdf"
        )
        return export(pages, format, size, A4_PIXELS, dpi)

    def file_for_each_ply(
        self,
        path: Path,
        format: str,
        size: int | None,
        dpi: int | None,
        progress: Callable[[int, int], None] | None,
    ) -> dict[Path, bytes]:
        files = {}
        for ply, picture in enumerate(self._each_ply()):
            files[path.with_stem(f"{path.stem}-{ply:03}")] = export([picture], format, size, dpi=dpi)
            if progress:
                progress(ply + 1, len(self.scenes))
        return files
