"""An article as Markdown, with a file for each diagram."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

# What is markup anywhere, what makes a link of an address, and what is markup at the start of a line.
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$@^]|:(?=//)|(?<=www)\.")
_LINE_START = re.compile(r"\A([0-9]*)((?<=[0-9])[.)](?!\S)|\A[-+=:])")


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _line(text: str) -> str:
    return _LINE_START.sub(r"\1\\\2", text)


def _paragraph(block: dict[str, Any]) -> str:
    pieces = []
    for kind, group in groupby(block["runs"], lambda run: run["kind"]):
        first, *others = group
        text = _escaped(first["text"] + "".join(run["space"] + run["text"] for run in others))
        emphasis = {"move": "**" if block["kind"] == "moves" else "*", "fault": "**"}.get(kind, "")
        pieces.append(f"{first['space']}{emphasis}{text}{emphasis}")
    return _line("".join(pieces))


class _Writer:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: dict[Path, str] = {}

    def block(self, block: dict[str, Any]) -> str:
        if block["kind"] == "variation":
            return "\n>\n".join(f"> {self.block(inner)}" for inner in block["blocks"])
        if block["kind"] != "diagram":
            return _paragraph(block)
        file = self.path.with_name(f"{self.path.stem}-diagram-{len(self.files) + 1:02}.svg")
        self.files[file] = block["svg"]
        return f"![{_escaped(block['label'])}]({quote(file.name, errors='surrogateescape')})"

    def section(self, section: dict[str, Any], level: str) -> Iterator[str]:
        if section["heading"]:
            yield f"{level} {_escaped(section['heading'])}"
        if section["details"]:
            yield "  \n".join(_line(_escaped(line)) for line in section["details"])
        yield from map(self.block, section["blocks"])


def markdown_files(article: dict[str, Any], path: Path) -> dict[Path, str]:
    """The diagrams, and last the text at `path`. `article` is as `plain_values` gives it."""
    writer = _Writer(path)
    parts = [*writer.section({"heading": article["title"], "details": article["details"], "blocks": []}, "#")]
    for section in article["sections"]:
        parts += writer.section(section, "##")
    if article["solutions"]:
        parts.append("## Solutions")
    for section in article["solutions"]:
        parts += writer.section(section, "###")
    return writer.files | {path: "\n\n".join(parts) + "\n"}
