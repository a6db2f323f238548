"""What a comment holds for a reader: paragraphs, and the commands of PGN. And the symbols for glyphs."""

import re
import zlib
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Self

from abandekit.notation.moves import cell_name
from abandekit.support.wording import Phrase, in_context, marked, with_decimal_sign

_COMMAND = re.compile(r"\[%(\w+)([^\[\]]*)\]")
_SPACED_COMMAND = re.compile(f" ?{_COMMAND.pattern}")
_LEAD_COMMAND = re.compile(r" ?\[%(?:(?:eval|proven)\b[^\[\]]*|computed [0-9a-f]+)\]", re.IGNORECASE)
# An analysis follows each lead with a checksum of its position. A lead without one was typed by the author.
_COMPUTED_LEAD = re.compile(
    r" ?(?:\[%eval\b[^\[\]]*\]\s*)?\[%(?:proven\b[^\[\]]*|computed [0-9a-f]+)\]", re.IGNORECASE
)
_DIAGRAM = "[#]"
_CELL = r"([a-z][0-9]{1,2}|-?[0-9]{1,2},-?[0-9]{1,2})"
_SHAPES = {
    "csl": re.compile(rf"([GRBY]?){_CELL}", re.IGNORECASE),
    "cal": re.compile(rf"([GRBY]?){_CELL}(?:->|[-x]|){_CELL}", re.IGNORECASE),
}
_CLOCK = re.compile(r"[0-9]{1,3}(?::[0-9]{2}){1,2}(?:\.[0-9]{1,3})?")
# After a comma comes the depth of the search, as in PGN. But -0 is no value, so in -0,75 the comma is a decimal one.
_LEAD = re.compile(r"(-0,[0-9]{1,9}|[-+]?[0-9]{1,3}(?:\.[0-9]{1,9})?)(?:, ?[0-9]+)?")
# A command that leaves no words must not leave its space before a full stop either.
_SPACE_BEFORE_PUNCTUATION = re.compile(
    r"(?<!\s)\s++(?=(?:\[(?!%em\b|%strong\b)[%#][^\[\]]*+\]\s?){1,9}[,.;:!?)])"
)
_COMMAND_WORDS = {
    "cal": marked("arrow"),
    "csl": marked("mark"),
    "clk": marked("clock"),
    "emt": marked("took"),
    "eval": marked("lead"),
}
# While a comment is taken apart, styled words stand between their style's sign and the first of these.
_STYLES = {"text": "\x00", "em": "\x01", "strong": "\x02", "heading": "\x03"}
_STYLED = re.compile("([\x01-\x03])([^\x00]*)\x00")
_QUOTATION = re.compile(r'(?<!\w)"(\S(?:[^"]*\S)?)"(?!\w)')

_GLYPHS_BY_SYMBOL = {
    "!": "$1",
    "?": "$2",
    "!!": "$3",
    "??": "$4",
    "!?": "$5",
    "?!": "$6",
    "□": "$7 $8",
    "=": "$10 $11 $12",
    "∞": "$13",
    "⩲": "$14 +=",
    "⩱": "$15 =+",
    "±": "$16",
    "∓": "$17",
    "+−": "$18 $20 +-",
    "−+": "$19 $21 -+",
    "⨀": "$22 $23",
    "⟳": "$32 $33",
    "↑": "$36 $37",
    "→": "$40 $41",
    "=∞": "$44 $45",
    "⇆": "$132 $133",
    "⨁": "$138 $139",
    "∆": "$140",
    "N": "$146",
    "": "$0",
}
_SYMBOLS = {glyph: symbol for symbol, glyphs in _GLYPHS_BY_SYMBOL.items() for glyph in glyphs.split()}


def symbol_of(glyph: str) -> str:
    """One that has no symbol stays as it is."""
    return _SYMBOLS.get(glyph, glyph)


def signed(lead: float) -> str:
    """A lead as text, with a plus or a true minus sign unless it is 0."""
    return with_decimal_sign(f"{lead:+}".replace("-", "−") if lead else str(abs(lead)))


class Paragraph(str):
    """A paragraph of a comment. As a string it is its plain words, and its `parts` have each with their style.

    Its quotation marks and apostrophes are those of the current language.
    """

    parts: list[tuple[str, str]]

    def __new__(cls, text: str) -> Self:
        text = _QUOTATION.sub(lambda quotation: Phrase('"{text}"', text=quotation[1]), text)
        text = re.sub(r"(?<=\w)'(?=\w)", in_context("apostrophe", "'"), text)
        first, *others = _STYLED.split(text)
        styles = {sign: style for style, sign in _STYLES.items()}
        parts = [("text", first)]
        for sign, styled, after in zip(others[::3], others[1::3], others[2::3], strict=True):
            parts += [(styles[sign], styled), ("text", after)]
        paragraph = super().__new__(cls, "".join(words for _, words in parts))
        paragraph.parts = [(style, words) for style, words in parts if words]
        return paragraph

    @property
    def is_heading(self) -> bool:
        return self.parts[0][0] == "heading"


@dataclass
class Notes:
    """What a comment holds. A colour is G, R, B or Y. A diagram is wanted after `diagram_at` paragraphs."""

    paragraphs: list[Paragraph] = field(default_factory=list)
    diagram_at: int | None = None
    arrows: dict[tuple[str, str], str] = field(default_factory=dict)
    marks: dict[str, str] = field(default_factory=dict)
    clock: str = ""
    # The time that the move took.
    elapsed: str = ""
    lead: float | None = None
    has_proof: bool = False
    # That of the position for which the lead was computed, if it is given.
    checksum: str = ""

    @property
    def is_proven(self) -> bool:
        return self.lead is not None and self.has_proof

    @property
    def cells(self) -> list[str]:
        return [*self.marks, *(cell for ends in self.arrows for cell in ends)]

    @property
    def figures(self) -> str:
        """The lead and the times, as they follow a move."""
        lead = "" if self.lead is None else signed(self.lead)
        return ("; " if "," in with_decimal_sign("0.5") else ", ").join(
            filter(None, [lead, self.clock, self.elapsed and Phrase("took {time}", time=self.elapsed)])
        )


def notes_in(comment: str, cells: Container[str], position: object = None) -> Notes:
    """A command that is unknown, or names what is not among the board's `cells`, stays in the text as words.

    A lead that was computed for another `position` is dropped, as the moves have changed since.
    """
    notes = Notes()
    if not comment:
        return notes

    def take(command: re.Match[str]) -> str:
        name = command[1].lower()
        value = command[2].strip()
        if name in ("em", "strong", "heading"):
            return value and f"{_STYLES[name]}{value}{_STYLES['text']}"
        if name in _SHAPES:
            value = _SHAPES[name].sub(lambda shape: _take_shape(notes, shape, cells), value).strip(", ")
        is_taken = not value if name in _SHAPES else _take_figure(notes, name, value)
        word = Phrase(_COMMAND_WORDS[name]) if name in _COMMAND_WORDS else name
        return "" if is_taken else f" ({word} {value}".rstrip() + ")"

    text = re.sub("[\x00-\x03]", "\ufffd", "\n".join(comment.splitlines()))
    # Line breaks inside a command mean nothing. Editors and mail programs put them there.
    text = _COMMAND.sub(lambda command: " ".join(command[0].split()), text)
    # A subheading is a paragraph of its own.
    text = re.sub(r"(?i)\[%heading\b[^\[\]]*\]", "\n\n\\g<0>\n\n", text)
    for paragraph in re.split(r"\n\s*\n|\u2029", text):
        paragraph = _SPACE_BEFORE_PUNCTUATION.sub("", paragraph)
        before, diagram, after = _COMMAND.sub(take, paragraph).partition(_DIAGRAM)
        if diagram and notes.diagram_at is None:
            notes.diagram_at = len(notes.paragraphs) + (1 if before.strip() else 0)
        if text := re.sub(r"[ \t\n]+", " ", before + after.replace(_DIAGRAM, "")).strip():
            notes.paragraphs.append(Paragraph(text))
    if notes.checksum and notes.checksum != checksum_of(position):
        notes.lead = None
    return notes


def _take_figure(notes: Notes, name: str, value: str) -> bool:
    if name == "clk" and _CLOCK.fullmatch(value):
        notes.clock = value
    elif name == "emt" and _CLOCK.fullmatch(value):
        notes.elapsed = value
    elif name == "eval" and (lead := _LEAD.fullmatch(value)):
        figure = lead[1].replace(",", ".")
        # An estimate of 3.0 must not come to look like a count of 3.
        notes.lead = float(figure) if "." in figure else int(figure)
    elif name == "proven":
        notes.has_proof, notes.checksum = True, value
    elif name == "computed":
        # Before a better line, it has a mark in place of a checksum.
        notes.checksum = value if value.isalnum() else notes.checksum
    else:
        return False
    return True


def _take_shape(notes: Notes, shape: re.Match[str], cells: Container[str]) -> str:
    """Note an arrow or a mark. Returns the text that is left: all of it, if the shape is not on the board."""
    colour = shape[1].upper() or "G"
    start, end = cell_name(shape[2]), cell_name(shape.groups()[-1])
    if start not in cells or end not in cells:
        return shape[0]
    if start == end:
        notes.marks[start] = colour
    else:
        notes.arrows[start, end] = colour
    return ""


def _is_figure_or_shape(command: re.Match[str]) -> bool:
    return command[1].lower() in _COMMAND_WORDS or bool(_LEAD_COMMAND.fullmatch(command[0]))


def words_of(comment: str) -> str:
    """A comment without the commands that show on the board, in the graph or beside the move."""
    return _SPACED_COMMAND.sub(
        lambda command: "" if _is_figure_or_shape(command) else command[0], comment
    ).strip()


def with_words(comment: str, words: str) -> str:
    """The comment with other words, and still with the commands that `words_of` leaves out."""
    if words.strip() == words_of(comment):
        return comment
    commands = [command[0] for command in _COMMAND.finditer(comment) if _is_figure_or_shape(command)]
    return " ".join([words.strip(), *commands]).strip()


def with_shape(comment: str, start: str, end: str, colour: str, cells: Container[str]) -> str:
    """The comment with an arrow, or with a mark if the two cells are one. Drawn a second time, it goes."""
    notes = Notes()

    def take(command: re.Match[str]) -> str:
        name = command[1].lower()
        if name not in _SHAPES:
            return command[0]
        rest = _SHAPES[name].sub(lambda shape: _take_shape(notes, shape, cells), command[2]).strip(", \t\r\n")
        return rest and f" [%{name} {rest}]"

    words = _SPACED_COMMAND.sub(take, comment).strip()
    shapes = {(cell, cell): own for cell, own in notes.marks.items()} | notes.arrows
    if shapes.pop((start, end), "") != colour:
        shapes[start, end] = colour
    link = "->" if "," in start else ""
    marks = ",".join(own + first for (first, second), own in shapes.items() if first == second)
    arrows = ",".join(
        own + first + link + second for (first, second), own in shapes.items() if first != second
    )
    return " ".join(filter(None, [words, marks and f"[%csl {marks}]", arrows and f"[%cal {arrows}]"]))


def checksum_of(position: object) -> str:
    return f"{zlib.crc32(str(position).encode()):08x}"[:5]


def without_lead(comment: str) -> str:
    return _LEAD_COMMAND.sub("", comment).strip() if "[%" in comment else comment


def without_computed_lead(comment: str) -> str:
    return _COMPUTED_LEAD.sub("", comment).strip() if "[%" in comment else comment


def has_typed_lead(comment: str) -> bool:
    return "[%eval" in without_computed_lead(comment).lower()


def with_lead(comment: str, lead: float, position: object, is_proven: bool) -> str:
    """The comment with a computed lead at its end. The lead names its position by a checksum."""
    kind = "proven" if is_proven else "computed"
    return f"{comment.strip()} [%eval {lead}] [%{kind} {checksum_of(position)}]".lstrip()
