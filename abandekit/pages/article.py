"""Typesets annotated games in the manner of a magazine, as PDF, HTML or Markdown.

`compose_article` arranges one or more records as an Article, and `article_files` turns the Article into files.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count, groupby
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from abandekit.drawing.article_text import ArticleBlock, TextKind, TextRun, game_blocks
from abandekit.drawing.diagram import draw_diagram
from abandekit.drawing.export import note_missing_fonts, typeset
from abandekit.drawing.font_fallback import split_off_unusual_text
from abandekit.drawing.headings import (
    collection_title,
    describe_occasion,
    game_title,
    shared_event,
    summarise_result,
)
from abandekit.drawing.lines import replay_main_line
from abandekit.drawing.markup import xml_safe
from abandekit.drawing.scene import DiagramStyle
from abandekit.notation.comments import Annotations
from abandekit.pages.page import PAGE_THEME, fill_template, template_text
from abandekit.records.excerpts import is_puzzle
from abandekit.records.problem import translated_message
from abandekit.records.record import Record
from abandekit.rules.variants import DEFAULT, variant_of
from abandekit.support.wording import Phrase, marked, side_name
from abandekit.validation.report import validate

# Typst's name for each paper size.
PAPERS = {"a4": "a4", "a5": "a5", "letter": "us-letter"}
# Characters that Markdown treats as syntax anywhere, and the `:` or `.` that would turn a web address into a link.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>&#|~$@^]|:(?=//)|(?<=www)\.")
# Characters that Markdown treats as syntax only at the start of a line, such as the `.` of `1. d5`.
_LINE_START_SYNTAX = re.compile(r"\A([0-9]*)((?<=[0-9])[.)](?!\S)|\A[-+=:])")


class Section(NamedTuple):
    """The part of an article for one game, puzzle or solution. `details` are the lines below the heading.

    A section that `stays_together` is printed in one column, as a puzzle's diagram and question must be.
    """

    heading: str
    details: list[str]
    blocks: list[ArticleBlock]
    stays_together: bool = False


class Article(NamedTuple):
    """The content of an article. `details` are the lines below the title. Only puzzles have `solutions`."""

    title: str
    details: list[str]
    sections: list[Section]
    solutions: list[Section]


def _paragraph(kind: TextKind, text: str) -> ArticleBlock:
    return ArticleBlock("moves" if kind == "move" else "text", [TextRun(kind, text, "")])


def _details(record: Record, without_event: bool) -> list[str]:
    """Return the lines below a game's heading: the players, the occasion, and the rules unless they are the default."""
    tags, variant = record.tags, variant_of(record.tags)
    players = [f"{side_name(side)}: {tags[side]}" for side in ("White", "Black") if tags.get(side)]
    where = describe_occasion(record.with_tags(Event=None) if without_event else record, with_result=False)
    rules = variant.title or str(variant)
    lines = [" · ".join(players), where, rules if variant is not DEFAULT and players else ""]
    return [line[:1].upper() + line[1:] for line in lines if line]


def _ending(record: Record) -> list[ArticleBlock]:
    """Return the paragraphs after the moves: the result, any ruling, and the errors that concern no particular move."""
    report = validate(record)
    outcome, ruling = str(summarise_result(record, report)), record.tags.get("Ruling", "").strip()
    blocks = [_paragraph("move", outcome)] if outcome else []
    if ruling:
        blocks.append(_paragraph("text", Phrase("Ruling:") + f" {ruling}"))
    for problem in report.problems:
        if problem.severity == "error" and not problem.move:
            blocks.append(
                _paragraph("error", Phrase("Error: {problem}", problem=translated_message(problem)) + ".")
            )
    return blocks


def _game_section(record: Record, without_event: bool) -> Section:
    line = replay_main_line(record)
    blocks = game_blocks(line, shows_start=bool(record.tags.get("Position"))) + _ending(record)
    if any(step.notes.is_proven for step in line.steps):
        key = Phrase(
            "The numbers in square brackets are White's lead with best play. Whole numbers are proven; others are estimates."
        )
        blocks.append(_paragraph("text", key))
    return Section(game_title(record), _details(record, without_event), blocks)


def _puzzle_sections(record: Record, number: int, without_event: bool) -> tuple[Section, Section]:
    """Return the section with a puzzle's position and question, and the section with its solution."""
    line, heading = replay_main_line(record), Phrase("Puzzle {number}", number=number)
    # The diagram must not show White's lead, because that would be a hint.
    start = line.start and replace(line.start, notes=replace(line.notes, lead=None))
    question = game_blocks(line._replace(start=start, steps=[]), shows_start=True)
    answer = game_blocks(line._replace(notes=Annotations()), shows_start=False) + _ending(record)
    puzzle = Section(heading, _details(record, without_event), question, stays_together=True)
    return puzzle, Section(heading, [], answer)


def compose_article(records: list[Record], title: str | None) -> Article:
    """Arrange games and puzzles as an article, in their order. The solutions of the puzzles come at the end.

    If no title is given and several records all name the same event, the event becomes the title, and is not
    repeated below each heading. An article of one game has the game's heading as its title.
    """
    without_event = bool(shared_event(records)) and not title
    sections: list[Section] = []
    solutions: list[Section] = []
    for record in records:
        if is_puzzle(record):
            section, solution = _puzzle_sections(record, len(solutions) + 1, without_event)
            solutions.append(solution)
        else:
            section = _game_section(record, without_event)
        sections.append(section)
    if solutions or len(sections) > 1:
        return Article(title or collection_title(records), [], sections, solutions)
    (game,) = sections
    return Article(title or game.heading, game.details, [Section("", [], game.blocks)], [])


def article_files(
    article: Article,
    path: Path,
    format: str,
    style: DiagramStyle,
    paper: str,
    number_diagrams: bool,
    progress: Callable[[int, int], None] | None,
) -> dict[Path, bytes]:
    """Return the content of each file of an article in the format `pdf`, `html` or `md`.

    PDF and HTML are one file at `path`. Markdown also has an SVG file for each diagram, and `path` comes last.
    `progress` is called after each section, with the number of finished sections and their total.
    """
    theme = style.theme
    style = style._replace(theme=PAGE_THEME) if format == "html" else style
    values = _plain_values(article, style, number_diagrams, progress)
    if format == "html":
        return {
            path: fill_template("article.html", theme=theme, paper=paper, trusted=Markup, **values).encode()
        }
    if format == "md":
        return _MarkdownWriter(path).write_article(values)
    content = json.dumps(_prepared_for_typst(values), ensure_ascii=False)
    note_missing_fonts(content, "pdf")
    page = {"paper": PAPERS[paper], "fill": theme.paper, "ink": theme.ink, "wrong": theme.wrong}
    return {path: typeset(template_text("article.typ"), {"article": content, **page}, "pdf")[0]}


def _one_line(text: str) -> str:
    return xml_safe(" ".join(text.split()))


def _plain_values(
    article: Article, style: DiagramStyle, number_diagrams: bool, progress: Callable[[int, int], None] | None
) -> dict[str, Any]:
    """Draw the diagrams, and return the article as dicts, lists and strings, from which every format is written.

    The keys are the field names of Article, Section, ArticleBlock and TextRun. In place of its scene, a diagram has
    the keys `svg` and `label`. The label is the text for readers who cannot see the diagram.
    """
    numbers = count(1)

    def block_values(block: ArticleBlock) -> dict[str, Any]:
        runs = [run._replace(text=xml_safe(run.text.replace("\n", " ")))._asdict() for run in block.runs]
        values = {"kind": block.kind, "runs": runs, "blocks": [*map(block_values, block.blocks)]}
        if not (scene := block.scene):
            return values
        if number_diagrams:
            code = (
                marked("Diagram {number}: {caption:lower}") if scene.caption else marked("Diagram {number}")
            )
            scene = replace(scene, caption=Phrase(code, number=next(numbers), caption=scene.caption))
        label = _one_line(scene.caption or scene.reason or scene.state)
        return values | {"svg": draw_diagram(scene, style).svg(), "label": label}

    sections, finished = article.sections + article.solutions, []
    for section in sections:
        details, blocks = [*map(_one_line, section.details)], [*map(block_values, section.blocks)]
        heading = _one_line(section.heading)
        finished.append(section._asdict() | {"heading": heading, "details": details, "blocks": blocks})
        if progress:
            progress(len(finished), len(sections))
    return {
        "title": _one_line(article.title),
        "details": [*map(_one_line, article.details)],
        "sections": finished[: len(article.sections)],
        "solutions_heading": Phrase("Solutions"),
        "solutions": finished[len(article.sections) :],
    }


def _prepared_for_typst(part: dict[str, Any]) -> dict[str, Any]:
    """Return the values of an article, section or block, with `split_off_unusual_text` applied to each diagram."""
    if "svg" in part:
        return part | split_off_unusual_text(part["svg"])
    inner = part.keys() & {"sections", "solutions", "blocks"}
    return part | {key: [*map(_prepared_for_typst, part[key])] for key in inner}


def _escape(text: str) -> str:
    """Put a backslash before each character that Markdown would treat as syntax inside a line."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text)


def _escape_line_start(line: str) -> str:
    """Add a backslash if Markdown would take the start of the line for a list item or a heading's underline."""
    return _LINE_START_SYNTAX.sub(r"\1\\\2", line)


def _markdown_paragraph(block: dict[str, Any]) -> str:
    """Return a paragraph as Markdown. Moves are bold in the main line, and italic in a variation."""
    emphases = {"move": "**" if block["kind"] == "moves" else "*", "error": "**", "em": "*", "strong": "**"}
    parts = []
    for kind, (first, *others) in groupby(block["runs"], lambda run: run["kind"]):
        text = _escape(first["text"] + "".join(run["space"] + run["text"] for run in others))
        emphasis = emphases.get(kind, "")
        parts.append(f"{first['space']}{emphasis}{text}{emphasis}")
    return _escape_line_start("".join(parts))


class _MarkdownWriter:
    """Turns the result of `_plain_values` into a Markdown file for `path`, and an SVG file for each diagram."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.diagrams: dict[Path, bytes] = {}

    def write_article(self, article: dict[str, Any]) -> dict[Path, bytes]:
        """Return the content of each file. The Markdown file comes last."""
        parts = [
            *self._section({"heading": article["title"], "details": article["details"], "blocks": []}, "#")
        ]
        for section in article["sections"]:
            parts += self._section(section, "##")
        if article["solutions"]:
            parts.append(f"## {article['solutions_heading']}")
        for section in article["solutions"]:
            parts += self._section(section, "###")
        return self.diagrams | {self.path: ("\n\n".join(parts) + "\n").encode()}

    def _section(self, section: dict[str, Any], level: str) -> Iterator[str]:
        """Yield the paragraphs of a section. `level` is the prefix of its heading, such as `##`."""
        if section["heading"]:
            yield f"{level} {_escape(section['heading'])}"
        if section["details"]:
            yield "  \n".join(_escape_line_start(_escape(line)) for line in section["details"])
        yield from map(self._block, section["blocks"])

    def _block(self, block: dict[str, Any]) -> str:
        if block["kind"] == "variation":
            return "\n>\n".join(f"> {self._block(inner)}" for inner in block["blocks"])
        if block["kind"] == "heading":
            return f"### {_escape(block['runs'][0]['text'])}"
        if block["kind"] != "diagram":
            return _markdown_paragraph(block)
        file = self.path.with_name(f"{self.path.stem}-diagram-{len(self.diagrams) + 1:02}.svg")
        self.diagrams[file] = block["svg"].encode()
        return f"![{_escape(block['label'])}]({quote(file.name, errors='surrogateescape')})"
