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

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
RECORDS = ROOT / "records"
PROGRAM = [sys.executable, "-m", "abandekit"]


def conformance(name):
    return [
        json.loads(line) for line in (DATA / "conformance" / name).read_text(encoding="utf-8").splitlines()
    ]


RULEBOOK = conformance("games-hex.jsonl")[0]["moves"]


def run(*arguments, stdin=None):
    words = [str(argument) for argument in arguments]
    return CliRunner().invoke(build_app(words[:1]), words, input=stdin, catch_exceptions=False)


def run_json(*arguments, stdin=None):
    result = run(*arguments, "--format", "json", stdin=stdin)
    return result.exit_code, json.loads(result.stdout)


def one(text, format=None, **options):
    (record,) = abandekit.parse(text, format, **options)
    return record


def texts(moves):
    return [str(move) for move in moves]


def codes(record):
    return [problem.code for problem in abandekit.validate(record).problems]


def after(moves, **start):
    position = abandekit.start(**start)
    for move in moves.split() if isinstance(moves, str) else moves:
        position = position.play(move)
    return position


def refusal(position, move):
    with pytest.raises(abandekit.IllegalMove) as caught:
        position.play(move)
    return caught.value


def outside(name):
    """Someone else's file, which is not ours to ship."""
    path = ROOT.parent / "shared" / "outside" / name
    if not path.exists():
        pytest.skip(f"{name} belongs to another project, and is not beside this checkout")
    return path


def copy_without_compiled_kernel(folder):
    """Python started in this folder runs the kernel's source."""
    shutil.copytree(ROOT / "abandekit", folder / "abandekit", ignore=shutil.ignore_patterns("*.so", "*.pyd"))


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def ods(rows):
    """An OpenDocument spreadsheet with this XML as the rows of its one sheet."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    table = f'<table:table table:name="One">{rows}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    content = f"<office:document-content {spaces}>{body}</office:document-content>"
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})
