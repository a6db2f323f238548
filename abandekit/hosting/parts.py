"""Collecting the third-party parts of a bundle: Pyodide, the Python libraries, and their licences."""

import base64
import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from collections.abc import Iterator
from importlib import metadata, resources
from pathlib import Path, PurePosixPath

from abandekit.support.errors import AbandekitError
from abandekit.support.wording import listed

PYODIDE = "314.0.8"
_PYODIDE_SHA512 = "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
_PYODIDE_PLATFORM = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]
# Pyodide's files, with their names in a bundle. Many web servers do not serve .mjs as JavaScript.
_PYODIDE_FILES = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "pyodide-lock.json",
    "python_stdlib.zip": "python_stdlib.zip",
}
# These libraries work without compiled code, so they and their dependencies are copied from this installation.
_LIBRARIES = [
    *("anyascii", "charset-normalizer", "gacrux", "jinja2", "lark", "openpyxl"),
    *("polib", "pydantic", "pyyaml", "rapidfuzz"),
]
# These libraries are downloaded as wheels that Pyodide can run. Each value is the end of the wheel's file name.
_WHEELS = {"pydantic_core": "2026_0_wasm32.whl"}
# Matches the files that a browser does not need: scripts outside a package, caches, tests, code compiled for
# this machine, sources for compilers, metadata, and the texts that licences.txt includes.
_NOT_NEEDED = re.compile(
    r"(^|/)(\.\.|__pycache__|tests?|hosting/notices)/|(?<!emscripten)\.(so|pyd|dll|dylib|pyi|pxd|pyx|h|c)$|-info/"
)
_LICENCE = re.compile(r"-info/(.*/)?(LICEN[CS]E|COPYING|NOTICE)[^/]*$", re.IGNORECASE)
_PYODIDE_NOTICE = f"""\
Pyodide {PYODIDE}, by the Pyodide contributors and Mozilla, is under the Mozilla Public License 2.0, of which a copy is at
https://mozilla.org/MPL/2.0/. Its source is at https://github.com/pyodide/pyodide, with that of the parts built into it,
whose licences follow."""

# The contents of files, by their relative paths.
Files = dict[str, bytes]


def run(command: list[str], failure: str) -> None:
    """Run a program. If it fails, raise AbandekitError with `failure` and the last two lines of its error output."""
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise AbandekitError(" ".join([failure, *done.stderr.strip().splitlines()[-2:]]))


def pyodide_files(folder: Path | None, scratch: Path) -> Files:
    """Return Pyodide's files. They are read from `folder` or, if that is None, downloaded with npm into `scratch`."""
    found = _from_folder(folder) if folder else _through_npm(scratch)
    return {name: found[original] for original, name in _PYODIDE_FILES.items()}


def _from_folder(folder: Path) -> Files:
    if not folder.is_dir():
        raise AbandekitError(f"{folder} is not a folder")
    if missing := [name for name in (*_PYODIDE_FILES, "package.json") if not (folder / name).is_file()]:
        raise AbandekitError(
            f"{folder} lacks {listed(missing)}; it must contain the unpacked files of Pyodide {PYODIDE}"
        )
    if json.dumps(PYODIDE).encode() not in (folder / "package.json").read_bytes():
        raise AbandekitError(f"{folder} contains the wrong version of Pyodide; version {PYODIDE} is needed")
    return {name: (folder / name).read_bytes() for name in _PYODIDE_FILES}


def _through_npm(scratch: Path) -> Files:
    if not (npm := shutil.which("npm")):
        advice = f"install Node.js, or name a folder that contains Pyodide {PYODIDE} with {{pyodide}}"
        raise AbandekitError("npm is not installed", advice)
    command = [npm, "pack", f"pyodide@{PYODIDE}", "--loglevel=error", "--pack-destination", str(scratch)]
    run(command, f"npm could not get Pyodide {PYODIDE}:")
    content = (scratch / f"pyodide-{PYODIDE}.tgz").read_bytes()
    if hashlib.sha512(content).digest() != base64.b64decode(_PYODIDE_SHA512):
        raise AbandekitError(f"the file that npm downloaded does not have the checksum of Pyodide {PYODIDE}")
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        streams = {PurePosixPath(member.name).name: archive.extractfile(member) for member in archive}
        return {name: stream.read() for name, stream in streams.items() if stream}


def wheel_files(folder: Path | None, scratch: Path) -> Files:
    """Return the files inside the wheels that _WHEELS names. A wheel that is not in `folder` is downloaded with pip."""
    found: Files = {}
    for name, ending in _WHEELS.items():
        with zipfile.ZipFile(_find_wheel(name, ending, folder, scratch)) as wheel:
            found |= {member: wheel.read(member) for member in wheel.namelist()}
    return found


def _find_wheel(name: str, ending: str, folder: Path | None, scratch: Path) -> Path:
    version = metadata.version(name)
    pattern = f"{name}-{version}-*{ending}"
    if folder and (wheel := next(folder.glob(pattern), None)):
        return wheel
    options = ["--quiet", "--no-deps", "--only-binary=:all:", *_PYODIDE_PLATFORM, "--dest", str(scratch)]
    run(
        [sys.executable, "-m", "pip", "download", *options, f"{name}=={version}"],
        f"pip could not get {pattern}. Upgrade pydantic, or put that wheel into Pyodide's folder:",
    )
    return next(scratch.glob(pattern))


def _with_requirements(names: list[str]) -> Iterator[metadata.Distribution]:
    """Yield these installed libraries and all their unconditional dependencies, except those in _WHEELS."""
    for name in names:
        if name.replace("-", "_") not in _WHEELS:
            yield (library := metadata.distribution(name))
            always = [line for line in library.requires or [] if ";" not in line]
            yield from _with_requirements([re.split(r"[^\w.-]", line)[0] for line in always])


def library_files() -> Files:
    paths = (path for library in _with_requirements(_LIBRARIES) for path in library.files or [])
    return {
        path.as_posix(): path.read_binary()
        for path in paths
        if _LICENCE.search(str(path)) or is_needed(str(path))
    }


def is_needed(name: str) -> bool:
    """Return whether a browser needs the file with this path, such as `lark/lexer.py`."""
    return not _NOT_NEEDED.search(name)


def licences(packages: Files) -> bytes:
    """Return the text of licences.txt: the licences of Pyodide, of Python, of the packages, and of their parts."""
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = next((text for place in places for text in place.glob("LICENSE*.txt")), None)
    notices = resources.files("abandekit.hosting") / "notices"
    texts = {
        "Pyodide": _PYODIDE_NOTICE.encode(),
        "Python": python.read_bytes() if python else b"See https://docs.python.org/3/license.html",
        "Compiled into Pyodide": (notices / "pyodide.txt").read_bytes(),
        "Compiled into pydantic-core": (notices / "pydantic-core.txt").read_bytes(),
    }
    texts |= {name: packages[name] for name in sorted(packages, key=str.lower) if _LICENCE.search(name)}
    return b"\n\n".join(f"{'=' * 20} {name}\n\n".encode() + text for name, text in texts.items())
