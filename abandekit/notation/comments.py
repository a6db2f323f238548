"""Reads and edits the annotations inside a comment.

A comment is the text in braces after a move. Besides ordinary text it can contain commands, most of which are
borrowed from PGN:

    [%cal Gd5d4]                  a green arrow from d5 to d4 (the colours are G, R, B and Y)
    [%csl Rd4]                    a red mark on the cell d4
    [%clk 0:14:03]                the time left on the player's clock
    [%emt 0:45]                   the time that the move took
    [%eval 2.5]                   White's lead: White's final score minus Black's, if both play best
    [%em a] [%strong a]           text in italics, and in bold
    [%heading The endgame]        a subheading
    [#]                           a request for a diagram

`analyse` follows each lead that it writes with `[%computed 1a2b3]` for an estimate, or with `[%proven 1a2b3]` for
an exact value. The five characters are a checksum of the position, so a lead can be recognised as out of date
after the moves have been corrected. A lead with neither command was typed by a person.
"""

import re
import zlib
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Self

from abandekit.notation.moves import cell_name
from abandekit.support.wording import Phrase, in_context, marked, with_decimal_sign

# The patterns are left as strings, which `re` compiles on first use. Checking a plain game needs none of them.
_COMMAND = r"\[%(\w+)([^\[\]]*)\]"
_SPACED_COMMAND = f" ?{_COMMAND}"
_LEAD_COMMAND = r"(?i) ?\[%(?:(?:eval|proven)\b[^\[\]]*|computed [0-9a-f]+)\]"
_COMPUTED_LEAD = r"(?i) ?(?:\[%eval\b[^\[\]]*\]\s*)?\[%(?:proven\b[^\[\]]*|computed [0-9a-f]+)\]"
_DIAGRAM = "[#]"
_CELL = r"([a-z][0-9]{1,2}|-?[0-9]{1,2},-?[0-9]{1,2})"
_SHAPES = {"csl": f"(?i)([GRBY]?){_CELL}", "cal": f"(?i)([GRBY]?){_CELL}(?:->|[-x]|){_CELL}"}
_CLOCK = r"[0-9]{1,3}(?::[0-9]{2}){1,2}(?:\.[0-9]{1,3})?"
# As in PGN, `3,20` is a lead of 3 at a search depth of 20. Nobody writes a lead of -0, so `-0,75` means -0.75.
_LEAD = r"(-0,[0-9]{1,9}|[-+]?[0-9]{1,3}(?:\.[0-9]{1,9})?)(?:, ?[0-9]+)?"
# Removing the command from `strong [%csl d4].` must not leave a space before the full stop.
_SPACE_BEFORE_PUNCTUATION = r"(?<!\s)\s++(?=(?:\[(?!%em\b|%strong\b)[%#][^\[\]]*+\]\s?){1,9}[,.;:!?)])"
_QUOTATION = r'(?<!\w)"(\S(?:[^"]*\S)?)"(?!\w)'

# A command whose value cannot be used is shown as text under this name, as in `(mark Rz9)`.
_COMMAND_NAMES = {
    "cal": marked("arrow"),
    "csl": marked("mark"),
    "clk": marked("clock"),
    "emt": marked("took"),
    "eval": marked("lead"),
}
# While a comment is being parsed, a control character switches each style on, and \x00 switches it off again.
_STYLES = {"text": "\x00", "em": "\x01", "strong": "\x02", "heading": "\x03"}
_STYLED = "([\x01-\x03])([^\x00]*)\x00"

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


def glyph_symbol(glyph: str) -> str:
    """Return the printed symbol for one of PGN's glyphs, such as `±` for `$16`, or the glyph if it has no symbol."""
    return _SYMBOLS.get(glyph, glyph)


def format_lead(lead: float) -> str:
    """Format a lead with a plus or a typographic minus sign (0 has none), and the current language's decimal sign."""
    return with_decimal_sign(f"{lead:+}".replace("-", "−") if lead else str(abs(lead)))


class Paragraph(str):
    """One paragraph of a comment, with the quotation marks and apostrophes of the current language.

    As a string, a paragraph is its plain text. `parts` contains the same text as pairs of a style and a piece of
    text, such as `[("text", "a "), ("em", "fine"), ("text", " move")]`. The other styles are `strong` and `heading`.
    """

    parts: list[tuple[str, str]]

    def __new__(cls, text: str) -> Self:
        text = re.sub(_QUOTATION, lambda quotation: Phrase('"{text}"', text=quotation[1]), text)
        text = re.sub(r"(?<=\w)'(?=\w)", in_context("apostrophe", "'"), text)
        first, *others = re.split(_STYLED, text)
        styles = {switch: style for style, switch in _STYLES.items()}
        parts = [("text", first)]
        for switch, styled, after in zip(others[::3], others[1::3], others[2::3], strict=True):
            parts += [(styles[switch], styled), ("text", after)]
        paragraph = super().__new__(cls, "".join(piece for _, piece in parts))
        paragraph.parts = [(style, piece) for style, piece in parts if piece]
        return paragraph

    @property
    def is_heading(self) -> bool:
        return self.parts[0][0] == "heading"


@dataclass
class Annotations:
    """The annotations in one comment, ready to be shown."""

    paragraphs: list[Paragraph] = field(default_factory=list)
    # The number of paragraphs before the diagram, or None if the comment asks for no diagram.
    diagram_at: int | None = None
    # The colour (G, R, B or Y) of each arrow, by its start and end, and of each marked cell.
    arrows: dict[tuple[str, str], str] = field(default_factory=dict)
    marks: dict[str, str] = field(default_factory=dict)
    # The time left on the clock, and the time that the move took, as they were written.
    clock: str = ""
    elapsed: str = ""
    lead: float | None = None
    has_proof: bool = False
    # The checksum of the position for which `analyse` computed the lead. It is empty for a typed lead.
    checksum: str = ""

    @property
    def is_proven(self) -> bool:
        return self.lead is not None and self.has_proof

    @property
    def cells(self) -> list[str]:
        """The cells that are marked, or at which an arrow starts or ends."""
        return [*self.marks, *(cell for ends in self.arrows for cell in ends)]

    @property
    def figures(self) -> str:
        """The lead and the times as they are printed after a move, such as `+2.5, 0:14:03, took 0:45`."""
        lead = "" if self.lead is None else format_lead(self.lead)
        elapsed = self.elapsed and Phrase("took {time}", time=self.elapsed)
        separator = "; " if "," in with_decimal_sign("0.5") else ", "
        return separator.join(filter(None, [lead, self.clock, elapsed]))


def parse_annotations(comment: str, cells: Container[str], position: object = None) -> Annotations:
    """Parse a comment into its annotations.

    `cells` contains the names of the board's cells. A command that is unknown, or that names a cell which is not
    on the board, stays in the text in round brackets.

    `position` is the position that the comment refers to. If `analyse` computed the comment's lead for a different
    position, the moves have changed since then, and the lead is left out.

    >>> annotations = parse_annotations("A strong move [%csl Rd4,Gz9] [%eval 2.5]", {"d4", "d5"})
    >>> annotations.paragraphs, annotations.marks, annotations.lead
    (['A strong move (mark Gz9)'], {'d4': 'R'}, 2.5)
    """
    annotations = Annotations()
    if not comment:
        return annotations

    def read_command(command: re.Match[str]) -> str:
        """Store the command in `annotations`, and return the text that replaces it in the paragraph."""
        name, value = command[1].lower(), command[2].strip()
        if name in ("em", "strong", "heading"):
            return value and f"{_STYLES[name]}{value}{_STYLES['text']}"
        if name in _SHAPES:
            value = _read_shapes(annotations, name, value, cells)
            if not value:
                return ""
        elif _read_value(annotations, name, value):
            return ""
        shown_name = Phrase(_COMMAND_NAMES[name]) if name in _COMMAND_NAMES else name
        return f" ({shown_name} {value}".rstrip() + ")"

    text = re.sub("[\x00-\x03]", "\ufffd", "\n".join(comment.splitlines()))
    # Editors and mail programs may wrap a line in the middle of a command.
    text = re.sub(_COMMAND, lambda command: " ".join(command[0].split()), text)
    # A subheading is always a separate paragraph.
    text = re.sub(r"(?i)\[%heading\b[^\[\]]*\]", "\n\n\\g<0>\n\n", text)
    for paragraph in re.split(r"\n\s*\n|\u2029", text):
        paragraph = re.sub(_SPACE_BEFORE_PUNCTUATION, "", paragraph)
        before, diagram, after = re.sub(_COMMAND, read_command, paragraph).partition(_DIAGRAM)
        if diagram and annotations.diagram_at is None:
            annotations.diagram_at = len(annotations.paragraphs) + (1 if before.strip() else 0)
        if text := re.sub(r"[ \t\n]+", " ", before + after.replace(_DIAGRAM, "")).strip():
            annotations.paragraphs.append(Paragraph(text))
    if annotations.checksum and annotations.checksum != position_checksum(position):
        annotations.lead = None
    return annotations


def _read_value(annotations: Annotations, name: str, value: str) -> bool:
    """Store a time, a lead or a checksum. Return False if the command is unknown or its value is malformed."""
    if name == "clk" and re.fullmatch(_CLOCK, value):
        annotations.clock = value
    elif name == "emt" and re.fullmatch(_CLOCK, value):
        annotations.elapsed = value
    elif name == "eval" and (lead := re.fullmatch(_LEAD, value)):
        number = lead[1].replace(",", ".")
        # An estimate is printed as 3.0 and an exact value as 3, so the two must keep their types.
        annotations.lead = float(number) if "." in number else int(number)
    elif name == "proven":
        annotations.has_proof, annotations.checksum = True, value
    elif name == "computed":
        # In the heading of a better line, as in `[%computed ?]`, the value is a move's mark and not a checksum.
        annotations.checksum = value if value.isalnum() else annotations.checksum
    else:
        return False
    return True


def _read_shapes(annotations: Annotations, name: str, value: str, cells: Container[str]) -> str:
    """Store the arrows or marks of a `cal` or `csl` command, and return the part of `value` that is unusable."""

    def read_shape(shape: re.Match[str]) -> str:
        colour = shape[1].upper() or "G"
        start, end = cell_name(shape[2]), cell_name(shape.groups()[-1])
        if start not in cells or end not in cells:
            return shape[0]
        if start == end:
            annotations.marks[start] = colour
        else:
            annotations.arrows[start, end] = colour
        return ""

    return re.sub(_SHAPES[name], read_shape, value).strip(", \t\r\n")


def _is_data(command: re.Match[str]) -> bool:
    """Return whether a command gives an arrow, a mark, a time or a lead, and so is not part of the text."""
    return command[1].lower() in _COMMAND_NAMES or bool(re.fullmatch(_LEAD_COMMAND, command[0]))


def editable_text(comment: str) -> str:
    """Return the text of a comment for a person to edit, without its arrows, marks, times and lead.

    >>> editable_text("A [%em fine] move [%csl Rd4] [%clk 0:14:03]")
    'A [%em fine] move'
    """
    return re.sub(_SPACED_COMMAND, lambda command: "" if _is_data(command) else command[0], comment).strip()


def with_editable_text(comment: str, words: str) -> str:
    """Return the comment with `words` as its text. Its arrows, marks, times and lead are kept.

    >>> with_editable_text("Solid [%csl Rd4]", "Too slow")
    'Too slow [%csl Rd4]'
    """
    if words.strip() == editable_text(comment):
        return comment
    commands = [command[0] for command in re.finditer(_COMMAND, comment) if _is_data(command)]
    return " ".join([words.strip(), *commands]).strip()


def with_shape(comment: str, start: str, end: str, colour: str, cells: Container[str]) -> str:
    """Return the comment with an arrow from `start` to `end`, or with a mark if both are the same cell.

    If the comment already has this arrow or mark in the same colour, it is removed instead.

    >>> with_shape("Solid [%csl Rd4]", "d5", "d4", "G", {"d4", "d5"})
    'Solid [%csl Rd4] [%cal Gd5d4]'
    >>> with_shape("Solid [%csl Rd4]", "d4", "d4", "R", {"d4", "d5"})
    'Solid'
    """
    annotations = Annotations()

    def remove_shapes(command: re.Match[str]) -> str:
        name = command[1].lower()
        if name not in _SHAPES:
            return command[0]
        unusable = _read_shapes(annotations, name, command[2], cells)
        return unusable and f" [%{name} {unusable}]"

    text = re.sub(_SPACED_COMMAND, remove_shapes, comment).strip()
    shapes = {(cell, cell): letter for cell, letter in annotations.marks.items()} | annotations.arrows
    if shapes.pop((start, end), "") != colour:
        shapes[start, end] = colour
    # Libre's cells, such as `1,-1`, would run together without a separator between them.
    link = "->" if "," in start else ""
    marks = ",".join(letter + tail for (tail, head), letter in shapes.items() if tail == head)
    arrows = ",".join(letter + tail + link + head for (tail, head), letter in shapes.items() if tail != head)
    return " ".join(filter(None, [text, marks and f"[%csl {marks}]", arrows and f"[%cal {arrows}]"]))


def position_checksum(position: object) -> str:
    """Return the five hexadecimal digits by which a stored lead identifies its position."""
    return f"{zlib.crc32(str(position).encode()):08x}"[:5]


def without_lead(comment: str) -> str:
    """Return the comment without any lead, whether typed or computed."""
    return re.sub(_LEAD_COMMAND, "", comment).strip() if "[%" in comment else comment


def without_computed_lead(comment: str) -> str:
    """Return the comment without the lead that `analyse` wrote. A lead that a person typed is kept."""
    return re.sub(_COMPUTED_LEAD, "", comment).strip() if "[%" in comment else comment


def has_typed_lead(comment: str) -> bool:
    """Return whether the comment contains a lead that a person typed."""
    return "[%eval" in without_computed_lead(comment).lower()


def with_lead(comment: str, lead: float, position: object, is_proven: bool) -> str:
    """Append a computed lead and the checksum of its position, as in `Solid [%eval 2] [%proven 1a2b3]`."""
    kind = "proven" if is_proven else "computed"
    return f"{comment.strip()} [%eval {lead}] [%{kind} {position_checksum(position)}]".lstrip()
