"""The workbench's service under Pyodide. Its folder lies in memory, and the page keeps it in step with the storage."""

import base64
import io
import json
import re
import sys
import zipfile
from importlib.abc import MetaPathFinder
from importlib.resources import files
from pathlib import Path
from typing import Any

from abandekit.formats.zips import unpacked_size, unpacking
from abandekit.pages.rendering import Progress
from abandekit.support import limits
from abandekit.support.errors import AbandekitError, ReadError
from abandekit.support.wording import Message
from abandekit.workbench.regions import download
from abandekit.workbench.service import CALLS, Answer, Service

# The comment by which a zip is known as a whole event, to be unpacked.
_OUR_ZIP = b"An event of abandekit"
_UPLOAD = limits.Limit(64 * limits.MIB, "64 MiB for a file that is added on the page")
_EVENT = limits.Limit(256 * limits.MIB, "256 MiB for an event in a browser")
# The compiled packages that Pyodide lacks, and what they are needed for.
_LACKING = {
    "lxml": "an .ods file, or a mail in HTML alone, needs the installed program; save it as .xlsx or as text",
    "typst": "PNG and GIF need the installed program; SVG and the viewer work here",
    "PIL": "PNG and GIF need the installed program; SVG and the viewer work here",
}
_NO_EDITING = (
    "editing a workbook needs the installed program; correct it in your spreadsheet program, "
    "and use Replace under Files, best with a CSV file"
)


class NeedsInstall(ReadError, ImportError):
    """A refusal for the user, which a library that can do without the package takes for a failed import."""


class _Lacking(MetaPathFinder):
    def find_spec(self, name: str, *_: object) -> None:
        if name in _LACKING:
            raise NeedsInstall(_LACKING[name])


class BrowserService(Service):
    # The search runs interpreted.
    seconds_to_ponder = 3
    where_the_site_is = (
        'The site is published. For a web server, download all as a zip, and take its folder "site".'
    )

    def __init__(self, root: Path, progress: Progress | None = None) -> None:
        super().__init__(root, progress)
        self._stamps: dict[str, object] = {}

    def reply(self, name: str, message: str) -> str:
        """An answer or a refusal, in JSON."""
        try:
            return json.dumps({"answer": self._answer_here(name, json.loads(message))})
        except AbandekitError as error:
            return json.dumps({"error": self.refusal(error)})

    def _answer_here(self, name: str, message: dict[str, Any]) -> Answer:
        if name == "archive":
            return self._archive()
        if name == "example":
            return self._example()
        if name == "add" and (answer := self._unpack(base64.b64decode(message["content"]))):
            return answer
        if message.get("format") == "pdf":
            # The browser's print dialog makes the PDF.
            page = message | {"format": "svg" if message["what"] == "diagram" else "html"}
            return (self.answer(name, json.dumps(page)) or {}) | {"is_to_print": True}
        try:
            return self.answer(name, json.dumps(message))
        except NeedsInstall:
            if CALLS[name].writes and name != "add":
                raise AbandekitError(_NO_EDITING) from None
            raise

    def _paths(self) -> dict[str, Path]:
        root = self.folder.root
        return {path.relative_to(root).as_posix(): path for path in sorted(root.rglob("*")) if path.is_file()}

    def _archive(self) -> Answer:
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.comment = _OUR_ZIP
            for name, path in self._paths().items():
                archive.write(path, name)
        return download([self.overview().title], "zip", stream.getvalue())

    def _unpack(self, content: bytes) -> Answer:
        """Make a downloaded event that of an empty folder. None for any other file."""
        _UPLOAD.check(len(content))
        if not content.endswith(_OUR_ZIP):
            return None
        if self.folder.files():
            raise ReadError("it is a whole event; begin a new one under Other events, and drop it there")
        with unpacking("zip"), zipfile.ZipFile(io.BytesIO(content)) as archive:
            _EVENT.check(unpacked_size(content))
            if archive.testzip() or self._paths().keys() & set(archive.namelist()):
                raise ReadError("it is damaged, or would replace backups here; try it in a new event")
            archive.extractall(self.folder.root)
        return {"said": Message("The event is unpacked."), "change": 0, "namesake": "", "address": ""}

    def _example(self) -> Answer:
        if not self._paths():
            for file in files("abandekit_example").iterdir():
                self.folder.root.joinpath(file.name).write_bytes(file.read_bytes())
        return None

    def put(self, name: str, content: bytes | None) -> None:
        """Take over a file as the page has it. None is for one that has gone."""
        path = self.folder.root / name
        if content is None:
            path.unlink(missing_ok=True)
            self._stamps.pop(name, None)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            self._stamps[name] = _stamp(path)

    def changes(self) -> list[tuple[str, bytes | None]]:
        """The files that differ from what the page has: first the written ones, and then those that have gone."""
        paths, before = self._paths(), self._stamps
        self._stamps = {name: _stamp(path) for name, path in paths.items()}
        written = [
            (name, paths[name].read_bytes()) for name in paths if before.get(name) != self._stamps[name]
        ]
        return [*written, *((name, None) for name in before if name not in paths)]


def _stamp(path: Path) -> object:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


def start(event: str, progress: Progress | None = None) -> BrowserService:
    """The service of a worker, for the event of this name."""
    sys.meta_path.insert(0, _Lacking())
    root = Path("/events", re.sub(r"^\.|[/\0]", "_", event[:60]))
    root.mkdir(parents=True)
    return BrowserService(root, progress)
