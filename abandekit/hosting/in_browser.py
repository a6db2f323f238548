"""The workbench's service as it runs inside a browser, under Pyodide.

The service works on a folder in Pyodide's in-memory file system. Before a call, the page copies new and changed
files into that folder with `put`. After the call, the page fetches the service's `changes` and stores them.
"""

import io
import json
import os
import re
import zipfile
from importlib.resources import files
from pathlib import Path

from abandekit.pages.rendering import Progress
from abandekit.support import limits
from abandekit.support.errors import AbandekitError
from abandekit.workbench import file_calls
from abandekit.workbench.calls import Answer, Call
from abandekit.workbench.capabilities import Capabilities
from abandekit.workbench.event_zip import OUR_ZIP
from abandekit.workbench.messages import Payload, Upload
from abandekit.workbench.regions import download
from abandekit.workbench.service import Service

_UPLOAD = limits.Limit(64 * limits.MIB, "64 MiB for a file that is added on the page")
# A bundle lacks the compiled packages typst, Pillow and lxml, and those of the extra `scan`.
IN_A_BROWSER = Capabilities(
    can_typeset=False,
    can_edit_workbooks=False,
    can_read_photos=False,
    where_the_site_is=(
        'The site is published. To put it on a web server, choose Download all as a zip, and copy the folder "site".'
    ),
)


class BrowserService(Service):
    """The service with the calls that only a bundle needs."""

    def __init__(self, root: Path, progress: Progress | None = None) -> None:
        super().__init__(root, progress, IN_A_BROWSER)
        self.calls |= {
            "add": Call(BrowserService.add, Upload, writes=True),
            "archive": Call(BrowserService.archive, Payload),
            "example": Call(BrowserService.example, Payload, writes=True),
        }
        # The state of each file when it was last exchanged with the page.
        self._stamps: dict[str, object] = {}

    def reply(self, name: str, request: str) -> str:
        """Run a call, and return JSON with either the key `answer` or the key `error`."""
        try:
            return json.dumps({"answer": self.answer(name, request)})
        except AbandekitError as error:
            return json.dumps({"error": self.refusal(error)})

    def _paths(self) -> dict[str, Path]:
        root = self.folder.root
        return {path.relative_to(root).as_posix(): path for path in sorted(root.rglob("*")) if path.is_file()}

    def archive(self, request: Payload) -> Answer:
        """Return the whole folder as a zip to download, with its backups and its published site."""
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.comment = OUR_ZIP
            for name, path in self._paths().items():
                archive.write(path, name)
        return download([self.overview().title], "zip", stream.getvalue())

    def add(self, upload: Upload) -> Answer:
        _UPLOAD.check(len(upload.content))
        return file_calls.add(self.folder, upload)

    def example(self, request: Payload) -> None:
        """Copy the example event into the folder, if the folder is empty."""
        if not self._paths():
            for file in files("abandekit_example").iterdir():
                self.folder.root.joinpath(file.name).write_bytes(file.read_bytes())

    def put(self, name: str, content: bytes | None, milliseconds: float = 0) -> None:
        """Write a file that the page has sent, or delete the file if `content` is None.

        `milliseconds` is the time at which the browser stored the file, if known. The list of backups shows it.
        """
        path = self.folder.root / name
        if content is None:
            path.unlink(missing_ok=True)
            self._stamps.pop(name, None)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            if milliseconds:
                os.utime(path, (milliseconds / 1000, milliseconds / 1000))
            self._stamps[name] = _stamp(path)

    def changes(self) -> list[tuple[str, bytes | None]]:
        """Return the names and contents of the files that have changed since they were last exchanged with the page.

        Deleted files come last, with None as their content.
        """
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
    """Return a service with a new, empty folder for the event with this name. static/worker.js calls this."""
    root = Path("/events", re.sub(r"^\.|[/\0]", "_", event[:60]))
    root.mkdir(parents=True)
    return BrowserService(root, progress)
