"""Editing a game's tags in its AGN text, and whole files of AGN."""

import re
from collections.abc import Iterator

from abandekit.formats.agn.reader import TextPlace
from abandekit.formats.agn.syntax import Span, WrittenGame, WrittenLine, WrittenTag
from abandekit.formats.agn.tags import ending_claims, head_tags, tags_in
from abandekit.formats.agn.writer import ending_text, tag_text
from abandekit.notation.tokens import CLAIMS, escape_value
from abandekit.records.record import Record
from abandekit.rules.numbering import first_slot
from abandekit.storing.changes import SEPARATORS, Change, Matter, Splice, TextFile
from abandekit.storing.line_editor import LineEditor, removal


class AgnEditor(TextFile):
    def _find(self, record: Record) -> tuple[TextPlace, int]:
        """A game's text, and where it begins in the file's."""
        place = record.origin.place
        assert isinstance(place, TextPlace)
        start = place.locate_span(0, 0)
        return place, self.offset(start.line or 1, start.column or 1)

    def others(self, games: list[Record]) -> Iterator[Matter]:
        spans = []
        for place, offset in map(self._find, games):
            # What the game lacks so far is added at its top or its end.
            ends = [(at, at) for at in (_top(place.text), len(place.text.rstrip()))]
            spans += [(offset + start, offset + end) for start, end in [*ends, *_own_spans(place.written)]]
        return self.outside(spans)

    def edited(self, changes: list[Change]) -> bytes:
        splices = []
        for change in changes:
            if change.old != change.new:
                place, offset = self._find(change.old)
                own, other_tags = edit_text(place, change, change.tags())
                splices += [splice.moved(offset) for splice in [*_new_tags(place, other_tags, own), *own]]
        return self.with_splices(splices)

    def without(self, game: Record, others: list[Record]) -> bytes:
        place, start = self._find(game)
        return self.with_splices([Splice(start, start + len(place.text), "")])


def _written_tags(game: WrittenGame) -> list[WrittenTag]:
    """A game's tags above the moves, and its labels below them."""
    return [*head_tags(game), *(tag for token in game.tail for tag in tags_in(token))]


def _own_spans(game: WrittenGame) -> list[Span]:
    """All of a game's text that its record holds."""
    claims = [Span(token.start, token.end) for token in game.tail if token.type in CLAIMS]
    return [*(tag.span for tag in _written_tags(game)), *claims, *_line_spans(game.line)]


def _line_spans(line: WrittenLine) -> Iterator[Span]:
    tokens = [*line.comments, *line.last_numbers, *line.comments_after]
    for ply in line.plies:
        tokens += [*ply.numbers, ply.move, *ply.signs, *ply.comments]
        for variation in ply.variations:
            yield from (variation.span, *_line_spans(variation))
    yield from (Span(token.start, token.end) for token in tokens)


def foreign_spans(place: TextPlace) -> Iterator[Span]:
    """The words in a game's text that its record does not hold, such as a greeting."""
    word, done = re.compile(f"[^{SEPARATORS}]+"), 0
    for start, end in [*sorted(_own_spans(place.written)), (len(place.text), 0)]:
        yield from (Span(*match.span()) for match in word.finditer(place.text, done, start))
        done = max(done, end)


def edit_text(
    place: TextPlace, change: Change, tags: dict[str, str | None], in_cells: bool = False
) -> tuple[list[Splice], dict[str, str]]:
    """The splices in a game's text, and those of the `tags` to set that have no place in that text."""
    game, old, new = place.written, change.old, change.new
    written = _written_tags(game)
    tags = tags | change.tags([(tag.name, tag.value) for tag in written])
    editor = LineEditor(place.text, in_cells)
    editor.edit_main_line(game, old, new, first_slot(new.tags))
    splices = editor.splices
    stated = {claim.name for claim in ending_claims(game) if not claim.is_label}
    held = set()
    tokens = [token for token in game.tail if token.type in CLAIMS]
    if tokens and (old.closing != new.closing or tags.keys() & (stated | {"Result"})):
        # Words such as `White wins 14:13` give way to a plain result, and what else they said becomes tags.
        splices += [Splice(tokens[0].start, tokens[0].end, ending_text(new))]
        splices += [removal(place.text, token) for token in tokens[1:]]
        tags = {name: new.tags.get(name) for name in stated} | tags
        held = {"Result"} if ending_text(new) == new.tags.get("Result") != "*" else set()
    for tag in written:
        if tag.name in tags:
            held.add(tag.name)
            if tags[tag.name] != tag.value:
                splices.append(_tag_splice(place.text, tag, tags[tag.name]))
    return splices, {name: value for name, value in tags.items() if value is not None and name not in held}


def _top(text: str) -> int:
    """Where the first line that is not blank begins."""
    return text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1


def _tag_splice(text: str, tag: WrittenTag, value: str | None) -> Splice:
    if value is None:
        return removal(text, tag.span)
    if tag.is_label or escape_value(value) == value:
        return Splice(*tag.value_span, value)
    # Escapes need plain quotes round them.
    return Splice(tag.value_span.start - 1, tag.value_span.end + 1, f'"{escape_value(value)}"')


def _new_tags(place: TextPlace, tags: dict[str, str], others: list[Splice]) -> list[Splice]:
    """The splices that add tags: below the last one that the `others` leave, or else on top."""
    if not tags:
        return []
    lines = [tag_text(name, value) for name, value in tags.items()]
    written = [token for token in place.written.head if token.type in ("TAG", "LABELS")]
    if not written:
        start = _top(place.text)
        return [Splice(start, start, "\n".join(lines) + "\n\n")]
    kept = [
        tag for tag in written if not any(start <= tag.start and tag.end <= end for start, end, _ in others)
    ]
    if not kept:
        return [Splice(written[0].start, written[0].start, "\n".join(lines) + "\n")]
    last = kept[-1]
    gap = "\n" if last.begins_line and place.text[last.end : last.end + 1] in ("\n", "") else " "
    return [Splice(last.end, last.end, "".join(gap + line for line in lines))]
