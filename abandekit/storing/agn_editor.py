"""Edits games that are written in AGN.

`edit_text` edits the text of one game. It changes the tags and the ending, and leaves the moves to `line_editor`.
The editors of JSON, YAML and spreadsheets call it too, because their move text is AGN. `AgnEditor` edits a whole file.

A game's ending is the result and score that are written after its moves. A label is a tag that is written without
brackets, such as `White: Player A`. An edit keeps the spelling and layout of everything that does not change:

    Before                     After setting White and Result
    [white  “Pena”]            [white  “Peña”]
    D4 1.d5! e4 *              D4 1.d5! e4 1-0
"""

import re
from collections.abc import Iterator

from abandekit.formats.agn.reader import TextPlace
from abandekit.formats.agn.syntax import Span, WrittenGame, WrittenLine, WrittenTag
from abandekit.formats.agn.tags import ending_claims, head_tags, tags_in
from abandekit.formats.agn.writer import ending_text, tag_text
from abandekit.notation.tokens import CLAIMS, escape_value
from abandekit.records.record import Record
from abandekit.storing.changes import SEPARATORS, OtherContent, RecordChange, Splice, TextFile
from abandekit.storing.line_editor import LineEditor, deletion


class AgnEditor(TextFile):
    """The `Editor` for a file of AGN, including tables of moves that were pasted as text."""

    def _find_game(self, record: Record) -> tuple[TextPlace, int]:
        """Return the game's text, and the offset at which that text begins in the file's text."""
        place = record.origin.place
        assert isinstance(place, TextPlace)
        start = place.locate_span(0, 0)
        return place, self.offset(start.line or 1, start.column or 1)

    def other_content(self, games: list[Record]) -> Iterator[OtherContent]:
        spans = []
        for place, offset in map(self._find_game, games):
            # A game's first tags are inserted at its top, and its first moves at its end. Empty spans split the
            # other content at these two points.
            ends = [(at, at) for at in (_first_line_start(place.text), len(place.text.rstrip()))]
            spans += [(offset + start, offset + end) for start, end in [*ends, *_record_spans(place.written)]]
        return self.content_outside(spans)

    def with_changes(self, changes: list[RecordChange]) -> bytes:
        splices = []
        for change in changes:
            if change.old != change.new:
                place, offset = self._find_game(change.old)
                edits, new_tags = edit_text(place, change, change.changed_tags())
                splices += [splice.shifted(offset) for splice in [*_add_tags(place, new_tags, edits), *edits]]
        return self.with_splices(splices)

    def without_game(self, game: Record, remaining: list[Record]) -> bytes:
        place, start = self._find_game(game)
        return self.with_splices([Splice(start, start + len(place.text), "")])

    def with_game(self, game: Record, games: list[Record], position: int) -> bytes:
        assert isinstance(game.origin.place, TextPlace)
        text = game.origin.place.text.strip("\n") + "\n"
        if position < len(games):
            place, start = self._find_game(games[position])
            start += _first_line_start(place.text)
            return self.with_splices([Splice(start, start, text + "\n")])
        end = len(self.text.rstrip("\n"))
        return self.with_splices([Splice(end, len(self.text), "\n\n" + text)])


def _written_tags(game: WrittenGame) -> list[WrittenTag]:
    """Return the tags above a game's moves, followed by the labels below its moves."""
    return [*head_tags(game), *(tag for token in game.tail for tag in tags_in(token))]


def _record_spans(game: WrittenGame) -> list[Span]:
    """Return the spans of everything that goes into the game's record: its tags, its ending and its moves."""
    ending = [Span(token.start, token.end) for token in game.tail if token.type in CLAIMS]
    return [*(tag.span for tag in _written_tags(game)), *ending, *_line_spans(game.line)]


def _line_spans(line: WrittenLine) -> Iterator[Span]:
    """Yield the spans of a line's move numbers, moves, marks, comments and variations."""
    tokens = [*line.comments, *line.last_numbers, *line.comments_after]
    for ply in line.plies:
        tokens += [*ply.numbers, ply.move, *ply.signs, *ply.comments]
        for variation in ply.variations:
            yield from (variation.span, *_line_spans(variation))
    yield from (Span(token.start, token.end) for token in tokens)


def ignored_words(place: TextPlace) -> Iterator[Span]:
    """Yield the span of each word in a game's text that does not go into its record, such as a greeting."""
    word, done = re.compile(f"[^{SEPARATORS}]+"), 0
    for start, end in [*sorted(_record_spans(place.written)), (len(place.text), 0)]:
        yield from (Span(*match.span()) for match in word.finditer(place.text, done, start))
        done = max(done, end)


def edit_text(
    place: TextPlace, change: RecordChange, tags: dict[str, str | None], in_cells: bool = False
) -> tuple[list[Splice], dict[str, str]]:
    """Work out how to change the AGN text of one game.

    Args:
        place: The game's text as it was read.
        tags: The new values of the tags that change. None removes a tag.
        in_cells: Whether the text was put together from the cells of a scoresheet, with one cell for each ply.

    Returns:
        The splices for the game's text, and the tags that must be set but do not appear in that text. The caller
        adds those tags wherever its format keeps tags.
    """
    game, new = place.written, change.new
    written = _written_tags(game)
    tags = tags | change.changed_tags([(tag.name, tag.value) for tag in written])
    splices = LineEditor(place.text, in_cells).edit_main_line(game, change.old, new)
    in_ending = {claim.name for claim in ending_claims(game) if not claim.is_label}
    done = set()
    ending = [token for token in game.tail if token.type in CLAIMS]
    if ending and (change.old.closing != new.closing or tags.keys() & (in_ending | {"Result"})):
        # An ending such as `White wins 14:13` is replaced by a plain result such as `0-1`. Whatever else the old
        # ending stated, in this case the Score, must then be written as a tag.
        splices += [Splice(ending[0].start, ending[0].end, ending_text(new))]
        splices += [deletion(place.text, token) for token in ending[1:]]
        tags = {name: new.tags.get(name) for name in in_ending} | tags
        if ending_text(new) == new.tags.get("Result") != "*":
            done.add("Result")
    for tag in written:
        if tag.name in tags:
            done.add(tag.name)
            if tags[tag.name] != tag.value:
                splices.append(_change_tag(place.text, tag, tags[tag.name]))
    return splices, {name: value for name, value in tags.items() if value is not None and name not in done}


def _first_line_start(text: str) -> int:
    """Return the offset at which the first line that is not blank begins."""
    return text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1


def _change_tag(text: str, tag: WrittenTag, value: str | None) -> Splice:
    """Return the splice that gives a tag a new value, or that deletes the tag if `value` is None."""
    if value is None:
        return deletion(text, tag.span)
    if tag.is_label or escape_value(value) == value:
        return Splice(*tag.value_span, value)
    # The old quotes may be curly. They are replaced too, because backslash escapes need straight quotes.
    return Splice(tag.value_span.start - 1, tag.value_span.end + 1, f'"{escape_value(value)}"')


def _add_tags(place: TextPlace, tags: dict[str, str], edits: list[Splice]) -> list[Splice]:
    """Return the splices that add new tags to a game. `edits` are the game's other splices, which may delete tags.

    The new tags go after the last tag that remains above the moves. If no tag remains, they take the place of the
    deleted tags. If the game never had tags, they go at its top, followed by a blank line.
    """
    if not tags:
        return []
    lines = [tag_text(name, value) for name, value in tags.items()]
    written = [token for token in place.written.head if token.type in ("TAG", "LABELS")]
    if not written:
        start = _first_line_start(place.text)
        return [Splice(start, start, "\n".join(lines) + "\n\n")]
    for tag in reversed(written):
        if not any(edit.start <= tag.start and tag.end <= edit.end for edit in edits):
            has_its_own_line = tag.begins_line and place.text[tag.end : tag.end + 1] in ("\n", "")
            gap = "\n" if has_its_own_line else " "
            return [Splice(tag.end, tag.end, gap + gap.join(lines))]
    return [Splice(written[0].start, written[0].start, "\n".join(lines) + "\n")]
