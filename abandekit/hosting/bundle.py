"""Writing a bundle.

A bundle consists of `index.html`, the service worker `offline.js`, and a folder with everything else, which this
module calls the app. The app's name contains a digest of its files, as in `abandekit-3f2a9c01d4e7`. A browser
therefore never mixes cached files of two different bundles.
"""

import io
import json
import re
import shutil
import tempfile
import zipfile
from base64 import b64encode
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from abandekit.hosting import parts
from abandekit.hosting.in_browser import IN_A_BROWSER
from abandekit.hosting.parts import Files
from abandekit.support.digests import digest_of
from abandekit.support.errors import WriteError
from abandekit.support.files import make_folder, write_file
from abandekit.workbench.regions import whole_page

_INDEX, _SERVICE_WORKER = "index.html", "offline.js"
# Finds the app's name in index.html or in offline.js.
_APP = re.compile(r'(?:<script type="module" src="|^const BUNDLE = {"name": ")(abandekit-[0-9a-f]{12})')
_SCRIPT = re.compile(r"abandekit/(\w+/static/\w+\.(?:js|css))")
_TEXT_FILES = (".css", ".js", ".json", ".txt")


class Bundle(NamedTuple):
    """A written bundle's size in bytes, and whether its Python sources were compiled, which needs Node.js."""

    size: int
    is_compiled: bool


def write_bundle(folder: Path, pyodide: Path | None = None) -> Bundle:
    """Write a bundle into `folder`. An earlier bundle there is replaced, and other files stay.

    `pyodide` is a folder with Pyodide's unpacked files. By default, Pyodide is downloaded with npm.
    """
    earlier = _earlier_apps(folder)
    with tempfile.TemporaryDirectory() as scratch:
        app = _app_files(pyodide, Path(scratch))
        if node := shutil.which("node"):
            app = _precompiled(app, node, Path(scratch, "app"))
    app |= {file: app[file].replace(b"\r\n", b"\n") for file in app if file.endswith(_TEXT_FILES)}
    service_worker = app.pop(f"hosting/static/{_SERVICE_WORKER}")
    frame_script = app.pop("hosting/static/site_frame.js")
    sizes = {file: len(content) for file, content in app.items() if file.endswith((".zip", ".wasm", ".json"))}
    app["sizes.json"] = json.dumps(sizes).encode()
    digests = {file: _integrity(file, app[file]) for file in sorted(app)}
    name = f"abandekit-{digest_of(digests)[:12]}"
    offline = f"const BUNDLE = {json.dumps({'name': name, 'files': digests})};\n".encode()
    page = whole_page(
        "hosted.html",
        base=f"{name}/",
        download=sum(sizes.values()),
        capabilities=IN_A_BROWSER,
        frame_script=frame_script.decode(),
        frame_digest=_digest(frame_script),
    )
    # index.html is written last, so that it never refers to an app that is incomplete.
    written = {f"{name}/{file}": content for file, content in app.items()} | {
        _SERVICE_WORKER: offline + service_worker,
        _INDEX: page.encode(),
    }
    _write(folder, written)
    for old in earlier - {name}:
        shutil.rmtree(folder / old, ignore_errors=True)
    return Bundle(sum(map(len, written.values())), bool(node))


def _digest(content: bytes) -> str:
    return f"sha256-{b64encode(sha256(content).digest()).decode()}"


def _integrity(file: str, content: bytes) -> str:
    """Return the digests that the service worker accepts for a file, separated by spaces.

    A text file is also accepted with Windows' line ends, because Git and FTP programs may convert line ends.
    """
    forms = [content, content.replace(b"\n", b"\r\n")] if file.endswith(_TEXT_FILES) else [content]
    return " ".join(map(_digest, forms))


def _earlier_apps(folder: Path) -> set[str]:
    """Return the names of the apps that an earlier bundle in this folder uses.

    Raise WriteError if the folder has an index.html or an offline.js that does not belong to a bundle.
    """
    names = set()
    for path in (folder / _INDEX, folder / _SERVICE_WORKER):
        if path.is_file():
            match = _APP.search(path.read_text(encoding="utf-8", errors="replace"))
            if not match:
                raise WriteError(
                    f"{path} is not part of a bundle, and would be replaced; choose another folder"
                )
            names.add(match[1])
    return names


def _app_files(pyodide: Path | None, scratch: Path) -> Files:
    runtime = parts.pyodide_files(pyodide, scratch)
    wheels, libraries = parts.wheel_files(pyodide, scratch), parts.library_files()
    ours = _files_of("abandekit") | _files_of("abandekit_grammar") | _files_of("abandekit_example")
    return {
        **runtime,
        **{script[1]: content for name, content in ours.items() if (script := _SCRIPT.fullmatch(name))},
        "workbench/static/api.js": b'export { service } from "../../hosting/static/service.js";\n',
        # program.zip is unpacked at each start, because some of its files must be opened by their paths.
        # Python imports directly from libraries.zip.
        "program.zip": _zipped(ours | wheels),
        "libraries.zip": _zipped(libraries),
        "licences.txt": parts.licences(wheels | libraries),
    }


def _files_of(package: str) -> Files:
    folder = Path(next(iter(import_module(package).__path__)))
    paths = {f"{package}/{path.relative_to(folder).as_posix()}": path for path in folder.rglob("*")}
    return {
        name: path.read_bytes() for name, path in paths.items() if path.is_file() and parts.is_needed(name)
    }


def _zipped(members: Files) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name in sorted(filter(parts.is_needed, members)):
            # The members get no dates, so that the same contents always give the same bundle.
            archive.writestr(zipfile.ZipInfo(name), members[name], zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def _precompiled(app: Files, node: str, scratch: Path) -> Files:
    """Return the app with bytecode in place of its Python sources. See precompile.py."""
    _write(scratch, app | {"package.json": b'{"type": "module"}'})
    script = str(scratch / "hosting" / "static" / "precompile.js")
    parts.run([node, script], "Node.js could not compile the bundle (it must be version 18 or later):")
    return {name: (scratch / name).read_bytes() for name in app}


def _write(folder: Path, contents: Files) -> None:
    for name, content in contents.items():
        make_folder((folder / name).parent)
        write_file(folder / name, content)
