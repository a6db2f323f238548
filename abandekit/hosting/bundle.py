"""Writing the workbench as static files.

All but `index.html` and `offline.js` is the app: a folder named by its contents, so no browser mixes two bundles.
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
from abandekit.hosting.parts import Files
from abandekit.support.errors import WriteError
from abandekit.support.files import make_folder, write_file
from abandekit.workbench.regions import whole_page

_INDEX, _SERVICE_WORKER = "index.html", "offline.js"
# How each of those two names its folder.
_APP = re.compile(r'(?:<script type="module" src="|^const BUNDLE = {"name": ")(abandekit-[0-9a-f]{12})')
_SCRIPT = re.compile(r"abandekit/(\w+/static/\w+\.(?:js|css))")


class Bundle(NamedTuple):
    """The size in bytes, and whether Node.js was there to compile the sources."""

    size: int
    is_compiled: bool


def write_bundle(folder: Path, pyodide: Path | None = None) -> Bundle:
    """Write a bundle in the place of an earlier one. Other files in the folder stay."""
    earlier = _earlier_apps(folder)
    with tempfile.TemporaryDirectory() as scratch:
        app = _gathered(pyodide, Path(scratch))
        if node := shutil.which("node"):
            app = _precompiled(app, node, Path(scratch, "app"))
    service_worker = app.pop(f"hosting/static/{_SERVICE_WORKER}")
    sizes = {file: len(content) for file, content in app.items() if file.endswith((".zip", ".wasm", ".json"))}
    app["sizes.json"] = json.dumps(sizes).encode()
    digests = {file: f"sha256-{b64encode(sha256(app[file]).digest()).decode()}" for file in sorted(app)}
    name = f"abandekit-{sha256(ascii(digests).encode()).hexdigest()[:12]}"
    offline = f"const BUNDLE = {json.dumps({'name': name, 'files': digests})};\n".encode()
    # Until the last of them is written, the folder holds the earlier bundle whole.
    written = {f"{name}/{file}": content for file, content in app.items()} | {
        _SERVICE_WORKER: offline + service_worker,
        _INDEX: whole_page("hosted.html", base=f"{name}/", download=sum(sizes.values())).encode(),
    }
    _write(folder, written)
    for old in earlier - {name}:
        shutil.rmtree(folder / old, ignore_errors=True)
    return Bundle(sum(map(len, written.values())), bool(node))


def _earlier_apps(folder: Path) -> set[str]:
    """The folders of an earlier bundle there. Raises WriteError if one of our files' names is taken by another."""
    names = set()
    for path in (folder / _INDEX, folder / _SERVICE_WORKER):
        if path.is_file():
            if not (own := _APP.search(path.read_text(encoding="utf-8", errors="replace"))):
                raise WriteError(
                    f"{path} is not of a bundle, and would be replaced; name a folder of its own"
                )
            names.add(own[1])
    return names


def _gathered(pyodide: Path | None, scratch: Path) -> Files:
    runtime = parts.pyodide_files(pyodide, scratch)
    wheels, libraries = parts.wheel_files(pyodide, scratch), parts.library_files()
    own = _files_of("abandekit") | _files_of("abandekit_grammar") | _files_of("abandekit_example")
    return {
        **runtime,
        **{script[1]: content for name, content in own.items() if (script := _SCRIPT.fullmatch(name))},
        "workbench/static/api.js": b'export { service } from "../../hosting/static/service.js";\n',
        # The first is unpacked at each start, as it has files that must be opened by their paths.
        "program.zip": _zipped(own | wheels),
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
            # Without dates, the same contents give the same bundle.
            archive.writestr(zipfile.ZipInfo(name), members[name], zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def _precompiled(app: Files, node: str, scratch: Path) -> Files:
    _write(scratch, app | {"package.json": b'{"type": "module"}'})
    script = str(scratch / "hosting" / "static" / "precompile.js")
    parts.run(
        [node, script], "the bundle does not start under Node.js, which must be of version 18 or later:"
    )
    return {name: (scratch / name).read_bytes() for name in app}


def _write(folder: Path, contents: Files) -> None:
    for name, content in contents.items():
        make_folder((folder / name).parent)
        write_file(folder / name, content)
