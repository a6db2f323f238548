"""Paths and helpers that the tests share."""

import io
import json
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

import abandekit
from abandekit.cli.app import build_app
from abandekit.scanning.scan import can_scan

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
RECORDS = ROOT / "records"
PROGRAM = [sys.executable, "-m", "abandekit"]


needs_scan = pytest.mark.skipif(not can_scan(), reason='scanning needs the extra: pip install ".[scan]"')


def conformance(name):
    """Return the entries of a JSON Lines file in tests/data/conformance."""
    return [
        json.loads(line) for line in (DATA / "conformance" / name).read_text(encoding="utf-8").splitlines()
    ]


# The moves of the sample game in the Abande rulebook.
RULEBOOK = conformance("games-hex.jsonl")[0]["moves"]


def run(*arguments, stdin=None):
    """Run an abandekit command in this process, and return a result with `exit_code`, `stdout` and `stderr`."""
    words = [str(argument) for argument in arguments]
    return CliRunner().invoke(build_app(words[:1]), words, input=stdin, catch_exceptions=False)


def run_json(*arguments, stdin=None):
    """Run a command with `--format json`, and return its exit status and its parsed output."""
    result = run(*arguments, "--format", "json", stdin=stdin)
    return result.exit_code, json.loads(result.stdout)


def one(text, format=None, **options):
    """Parse a text that contains exactly one game, and return the game's record."""
    (record,) = abandekit.parse(text, format, **options)
    return record


def texts(moves):
    return [str(move) for move in moves]


def codes(record):
    """Validate a record, and return the codes of its problems."""
    return [problem.code for problem in abandekit.validate(record).problems]


def after(moves, **start):
    """Return the position after some moves, such as `d4 d5`. Keyword arguments go to `abandekit.start`."""
    position = abandekit.start(**start)
    for move in moves.split() if isinstance(moves, str) else moves:
        position = position.play(move)
    return position


def refusal(position, move):
    """Return the IllegalMove that playing the move raises. Fail the test if the move is legal."""
    with pytest.raises(abandekit.IllegalMove) as caught:
        position.play(move)
    return caught.value


def outside(name):
    """Return the path of another project's file, which we may not distribute. Skip the test if the file is missing."""
    path = ROOT.parent / "shared" / "outside" / name
    if not path.exists():
        pytest.skip(f"{name} belongs to another project, and is not beside this checkout")
    return path


def copy_without_compiled_kernel(folder):
    """Copy the package into `folder` without compiled modules, so that Python started there interprets the kernel."""
    shutil.copytree(ROOT / "abandekit", folder / "abandekit", ignore=shutil.ignore_patterns("*.so", "*.pyd"))


def paths_in(folder):
    """Return the sorted relative paths of all the files in a folder and its subfolders."""
    folder = Path(folder)
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def zipped(files):
    """Return the bytes of a zip file. `files` maps each file's name to its content."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def ods(rows):
    """Return the bytes of an .ods file with one worksheet. `rows` is the XML of the worksheet's rows."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    table = f'<table:table table:name="One">{rows}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    content = f"<office:document-content {spaces}>{body}</office:document-content>"
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})
