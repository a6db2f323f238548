"""Editing a game's tags in its AGN text, and whole files of AGN."""

from abandekit.formats.agn.escapes import escape_value
from abandekit.formats.agn.head import ending_claims, head_tags
from abandekit.formats.agn.line_editor import LineEditor, removal
from abandekit.formats.agn.reader import TextPlace
from abandekit.formats.agn.writer import ending_text, tag_text
from abandekit.formats.agn.written import WrittenTag
from abandekit.formats.changes import Change, Manner, Splice, TextFile
from abandekit.formats.source import Source
from abandekit.notation.tokens import CLAIMS
from abandekit.rules.numbering import first_slot


def edit(source: Source, changes: list[Change], manner: Manner) -> bytes:
    file = TextFile(source)
    splices = []
    for change in changes:
        place = change.old.origin.place
        assert isinstance(place, TextPlace)
        own, other_tags = edit_text(place, change, manner)
        start = place.locate_span(0, 0)
        offset = file.offset(start.line or 1, start.column or 1)
        splices += [splice.moved(offset) for splice in [*_new_tags(place, other_tags, own), *own]]
    return file.edited(splices)


def edit_text(place: TextPlace, change: Change, manner: Manner) -> tuple[list[Splice], dict[str, str]]:
    """The splices in a game's text, and the tags to set that have no place in that text."""
    game, old, new = place.written, change.old, change.new
    changed = change.tags()
    editor = LineEditor(place.text, manner)
    editor.edit_main_line(game, old, new, first_slot(new.tags))
    splices = editor.splices
    claims = ending_claims(game)
    stated = {claim.name for claim in claims if not claim.is_label}
    held = set()
    tokens = [token for token in game.tail if token.type in CLAIMS]
    if tokens and (old.closing != new.closing or changed.keys() & (stated | {"Result"})):
        # Words such as `White wins 14:13` give way to a plain result, and what else they said becomes tags.
        splices += [Splice(tokens[0].start, tokens[0].end, ending_text(new))]
        splices += [removal(place.text, token) for token in tokens[1:]]
        changed = {name: new.tags.get(name) for name in stated} | changed
        held = {"Result"} if ending_text(new) == new.tags.get("Result") != "*" else set()
    for tag in [*head_tags(game), *(claim for claim in claims if claim.is_label)]:
        if tag.name in changed:
            held.add(tag.name)
            if changed[tag.name] != tag.value:
                splices.append(_tag_splice(place.text, tag, changed[tag.name]))
    return splices, {name: value for name, value in changed.items() if value is not None and name not in held}


def _tag_splice(text: str, tag: WrittenTag, value: str | None) -> Splice:
    if value is None:
        return removal(text, tag.span)
    if tag.is_label or escape_value(value) == value:
        return Splice(*tag.value_span, value)
    # Escapes need plain quotes round them.
    return Splice(tag.value_span.start - 1, tag.value_span.end + 1, f'"{escape_value(value)}"')


def _new_tags(place: TextPlace, tags: dict[str, str], others: list[Splice]) -> list[Splice]:
    """They go below the last tag that the `others` leave, or else on top."""
    if not tags:
        return []
    lines = [tag_text(name, value) for name, value in tags.items()]
    written = [token for token in place.written.head if token.type in ("TAG", "LABELS")]
    if not written:
        start = place.text.rfind("\n", 0, len(place.text) - len(place.text.lstrip())) + 1
        return [Splice(start, start, "\n".join(lines) + "\n\n")]
    kept = [
        tag for tag in written if not any(start <= tag.start and tag.end <= end for start, end, _ in others)
    ]
    if not kept:
        return [Splice(written[0].start, written[0].start, "\n".join(lines) + "\n")]
    last = kept[-1]
    gap = "\n" if last.begins_line and place.text[last.end : last.end + 1] in ("\n", "") else " "
    return [Splice(last.end, last.end, "".join(gap + line for line in lines))]
