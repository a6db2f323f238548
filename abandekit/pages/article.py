"""Games as a magazine prints them, in PDF, HTML or Markdown. Several make a bulletin."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count, groupby
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from abandekit.drawing.diagram import draw
from abandekit.drawing.export import note_missing_fonts, typeset
from abandekit.drawing.headings import game_title, occasion, outcome_of
from abandekit.drawing.lettering import lettered
from abandekit.drawing.lines import main_line
from abandekit.drawing.markup import legible
from abandekit.drawing.prose import Block, Run, RunKind, game_blocks
from abandekit.drawing.scene import Style
from abandekit.notation.comments import Notes
from abandekit.pages.page import PAGE_THEME, fill_template, template_text
from abandekit.records.problem import for_readers
from abandekit.records.record import Record
from abandekit.rules.variants import DEFAULT, variant_of
from abandekit.support.wording import Phrase, side_name
from abandekit.validation.report import validate

PAPERS = {"a4": "a4", "a5": "a5", "letter": "us-letter"}
# What is markup anywhere, what makes a link of an address, and what is markup at the start of a line.
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$@^]|:(?=//)|(?<=www)\.")
_LINE_START = re.compile(r"\A([0-9]*)((?<=[0-9])[.)](?!\S)|\A[-+=:])")


class Section(NamedTuple):
    """A game, a puzzle or a solution."""

    heading: str
    details: list[str]
    blocks: list[Block]


class Article(NamedTuple):
    title: str
    details: list[str]
    sections: list[Section]
    solutions: list[Section]


def _paragraph(kind: RunKind, text: str) -> Block:
    return Block("moves" if kind == "move" else "text", [Run(kind, text, "")])


def _details(record: Record, without_event: bool) -> list[str]:
    """The lines below a game's heading."""
    tags, variant = record.tags, variant_of(record.tags)
    players = [f"{side_name(side)}: {tags[side]}" for side in ("White", "Black") if tags.get(side)]
    where = occasion(record.with_tags(Event=None) if without_event else record, with_result=False)
    rules = variant.title or str(variant)
    lines = [" · ".join(players), where, rules if variant is not DEFAULT and players else ""]
    return [line[:1].upper() + line[1:] for line in lines if line]


def _ending(record: Record) -> list[Block]:
    """The result, a ruling, and the errors that the moves do not show."""
    report = validate(record)
    outcome, ruling = str(outcome_of(record, report)), record.tags.get("Ruling", "").strip()
    blocks = [_paragraph("move", outcome)] if outcome else []
    if ruling:
        blocks.append(_paragraph("text", Phrase("Ruling:") + f" {ruling}"))
    errors = [problem for problem in report.problems if problem.severity == "error" and not problem.move]
    return blocks + [
        _paragraph("fault", Phrase("Error: {problem}", problem=for_readers(problem)) + ".")
        for problem in errors
    ]


def _game(record: Record, without_event: bool) -> Section:
    line = main_line(record)
    blocks = game_blocks(line, shows_start=bool(record.tags.get("Position"))) + _ending(record)
    if any(step.notes.is_proven for step in line.steps):
        key = Phrase(
            "In square brackets, White's lead under best play: a whole number is proven, and any other an estimate."
        )
        blocks.append(_paragraph("text", key))
    return Section(game_title(record), _details(record, without_event), blocks)


def _puzzle(record: Record, number: int, without_event: bool) -> tuple[Section, Section]:
    """The position with the opening comment, and apart from it the moves."""
    line, heading = main_line(record), Phrase("Puzzle {number}", number=number)
    # The lead would give the answer away.
    start = line.start and replace(line.start, notes=replace(line.notes, lead=None))
    question = game_blocks(line._replace(start=start, steps=[]), shows_start=True)
    answer = game_blocks(line._replace(notes=Notes()), shows_start=False) + _ending(record)
    return (
        Section(heading, _details(record, without_event), question),
        Section(heading, [], answer),
    )


def compose(records: list[Record], title: str | None, as_puzzles: bool) -> Article:
    events = {record.tags.get("Event", "") for record in records}
    event = events.pop() if len(events) == 1 and len(records) > 1 and not title else ""
    if as_puzzles:
        pairs = [_puzzle(record, number, bool(event)) for number, record in enumerate(records, 1)]
        return Article(
            title or event or Phrase("Puzzles"), [], [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        )
    games = [_game(record, bool(event)) for record in records]
    if len(games) > 1:
        return Article(title or event or Phrase("Games"), [], games, [])
    return Article(
        title or games[0].heading, games[0].details, [games[0]._replace(heading="", details=[])], []
    )


def with_numbered_diagrams(article: Article) -> Article:
    numbers = count(1)

    def numbered(block: Block) -> Block:
        if not (scene := block.scene):
            return replace(block, blocks=[*map(numbered, block.blocks)])
        name = Phrase("Diagram {number}", number=next(numbers))
        return replace(
            block, scene=replace(scene, caption=f"{name}: {scene.caption}" if scene.caption else name)
        )

    sections, solutions = (
        [section._replace(blocks=[*map(numbered, section.blocks)]) for section in part]
        for part in (article.sections, article.solutions)
    )
    return article._replace(sections=sections, solutions=solutions)


def plain_values(
    article: Article, style: Style, progress: Callable[[int, int], None] | None
) -> dict[str, Any]:
    """The article as lists and text, with each diagram as SVG, for whatever writes it out.

    It has the fields of Article, Section, Block and Run. In place of its scene, a diagram has `svg` and `label`.
    """
    sections = article.sections + article.solutions

    def line(text: str) -> str:
        return legible(" ".join(text.split()))

    def block_values(block: Block) -> dict[str, Any]:
        values: dict[str, Any] = {
            "kind": block.kind,
            "runs": [run._replace(text=legible(run.text.replace("\n", " ")))._asdict() for run in block.runs],
            "blocks": [block_values(inner) for inner in block.blocks],
        }
        if scene := block.scene:
            picture = draw(scene, style)
            values |= {"svg": picture.svg(), "label": line(scene.caption or scene.reason or scene.state)}
        return values

    written = []
    for section in sections:
        blocks = [block_values(block) for block in section.blocks]
        written.append(
            {"heading": line(section.heading), "details": [*map(line, section.details)], "blocks": blocks}
        )
        if progress:
            progress(len(written), len(sections))
    return {
        "title": line(article.title),
        "details": [*map(line, article.details)],
        "sections": written[: len(article.sections)],
        "solutions_heading": Phrase("Solutions"),
        "solutions": written[len(article.sections) :],
    }


def _with_lettering(part: dict[str, Any]) -> dict[str, Any]:
    """An article, section or block, with each diagram in it as Typst's `lettered` takes it."""
    if "svg" in part:
        return part | lettered(part["svg"])
    inner = part.keys() & {"sections", "solutions", "blocks"}
    return part | {key: [*map(_with_lettering, part[key])] for key in inner}


def article_pdf(values: dict[str, Any], style: Style, paper: str) -> bytes:
    page = {
        "paper": PAPERS[paper],
        "fill": style.theme.paper,
        "ink": style.theme.ink,
        "wrong": style.theme.wrong,
    }
    article = json.dumps(_with_lettering(values), ensure_ascii=False)
    note_missing_fonts(article, "pdf")
    return typeset(template_text("article.typ"), {"article": article, **page}, "pdf")[0]


def article_page(
    article: Article, style: Style, paper: str, progress: Callable[[int, int], None] | None
) -> str:
    values = plain_values(article, style._replace(theme=PAGE_THEME), progress)
    return fill_template("article.html", theme=style.theme, paper=paper, trusted=Markup, **values)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _line(text: str) -> str:
    return _LINE_START.sub(r"\1\\\2", text)


def _markdown_paragraph(block: dict[str, Any]) -> str:
    pieces = []
    for kind, group in groupby(block["runs"], lambda run: run["kind"]):
        first, *others = group
        text = _escaped(first["text"] + "".join(run["space"] + run["text"] for run in others))
        emphasis = {
            "move": "**" if block["kind"] == "moves" else "*",
            "fault": "**",
            "em": "*",
            "strong": "**",
        }.get(kind, "")
        pieces.append(f"{first['space']}{emphasis}{text}{emphasis}")
    return _line("".join(pieces))


class _Writer:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: dict[Path, str] = {}

    def block(self, block: dict[str, Any]) -> str:
        if block["kind"] == "variation":
            return "\n>\n".join(f"> {self.block(inner)}" for inner in block["blocks"])
        if block["kind"] == "heading":
            return f"### {_escaped(block['runs'][0]['text'])}"
        if block["kind"] != "diagram":
            return _markdown_paragraph(block)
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
        parts.append(f"## {article['solutions_heading']}")
    for section in article["solutions"]:
        parts += writer.section(section, "###")
    return writer.files | {path: "\n\n".join(parts) + "\n"}
