"""The console examples in the manual. `python -m tests.manual` rewrites their output and the gallery."""

import contextlib
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GALLERY = Path("docs", "gallery")
# A command, and the output shown up to the next command or the end of the block.
_EXAMPLE = re.compile(r"(?m)^\$ (.*)\n((?:(?!\$ |```).*\n)*)")


def _with_output(example):
    program, *arguments = shlex.split(example[1])
    if program == "cp":
        shutil.copytree(*arguments[1:])
        return example[0]
    if program == "cat":
        return f"$ {example[1]}\n{Path(*arguments).read_text(encoding='utf-8')}"
    result = run(*arguments)
    assert program == "abandekit" and result.exit_code < 2, result.output
    # A page may leave out output that is shown elsewhere, or all but its last lines.
    kept = example[2].count("\n") - 1
    lines = result.output.splitlines(keepends=True)
    shown = ["...\n", *lines[len(lines) - kept :]] if example[2].startswith("...\n") else lines
    return f"$ {example[1]}\n{''.join(shown)}"


def refreshed(page):
    """The page with today's output, from running its commands in the working folder."""
    GALLERY.mkdir(parents=True, exist_ok=True)
    return _EXAMPLE.sub(_with_output, page.read_text(encoding="utf-8"))


def main():
    for page in PAGES:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            shutil.copytree(ROOT / "records", "records")
            page.write_text(refreshed(page), encoding="utf-8")
            if page.name == "gallery.md":
                subprocess.run(
                    ["pdftoppm", "-png", "-r", "100", "-singlefile", "article.pdf", GALLERY / "article"],
                    check=True,
                )
            shutil.copytree(GALLERY, ROOT / GALLERY, dirs_exist_ok=True)


if __name__ == "__main__":
    main()
