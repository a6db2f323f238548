"""A game's tags: those above its moves, and those that its ending states."""

import re
from collections.abc import Iterator
from itertools import pairwise

from abandekit.formats.agn.syntax import Faults, Span, WrittenGame, WrittenTag, tag_given_twice
from abandekit.notation.grammar import heading_name, terminal
from abandekit.notation.prose import hidden_move, is_name_of_a_cell
from abandekit.notation.results import claims_in
from abandekit.notation.tokens import CLAIMS, Token, unescape
from abandekit.records.tags import Defaults, Pairs, standard_name, standardise
from abandekit.support.wording import Message

# What may stand between two labels on a line.
_SEPARATOR = re.compile(r"(?:[,;|/]|\s[-–—]|\svs\.?)\Z")


def tags_in(token: Token) -> Iterator[WrittenTag]:
    """The tag that a TAG token is, or those in a line of LABELS. A label without a value says nothing."""

    def span(start: int, end: int) -> Span:
        return Span(token.start + start, token.start + end)

    if token.type == "TAG" and (tag := terminal("TAG").fullmatch(token.text)):
        # The value is the last group: that of strict quotes, or that of loose ones.
        value = tag.lastindex or 0
        name = standard_name(unescape(tag[1]))
        yield WrittenTag(name, unescape(tag[value]), span(*tag.span()), span(*tag.span(value)), False)
    elif token.type == "LABELS":
        for label, following in pairwise([*terminal("LABEL").finditer(token.text), None]):
            assert label
            rest = token.text[label.end() : following.start() if following else None]
            if text := (_SEPARATOR.sub("", rest.rstrip()) if following else rest).strip():
                start = label.end() + rest.index(text)
                end = start + len(text)
                yield WrittenTag(
                    str(heading_name(label[0])), text, span(label.start(), end), span(start, end), True
                )


def head_tags(game: WrittenGame) -> list[WrittenTag]:
    return [tag for token in game.head for tag in tags_in(token)]


def ending_claims(game: WrittenGame) -> list[WrittenTag]:
    """What stands below the moves, as tags: `White wins 14:13` states a Result and a Score."""
    tokens = [token for token in game.tail if token.type in CLAIMS]
    claims = []
    for index, name, value in claims_in([(token.type, token.text) for token in tokens]):
        span = Span(tokens[index].start, tokens[index].end)
        claims.append(WrittenTag(name, value, span, span, False))
    for label in (tag for token in game.tail for tag in tags_in(token)):
        settled, _ = standardise([(label.name, label.value)], Defaults())
        claims += [label._replace(name=name, value=value) for name, value in settled.items()]
    return claims


def read_tags(
    game: WrittenGame, given: Pairs, defaults: Defaults, faults: Faults
) -> tuple[dict[str, str], dict[str, str]]:
    """The record's tags, beginning with those `given` outside the text, and the claims that contradict them."""
    for token in game.head:
        if token.type == "BROKEN_TAG":
            code = "cannot read the tag {text:quoted}"
            faults.error(token, Message(code, text=token.text), hint='a tag is [Name "value"]')
    written, claims = head_tags(game), ending_claims(game)
    for tag in [*written, *claims]:
        is_free_text = (
            tag.is_label and tag.name not in ("Position", "Ruling") and not is_name_of_a_cell(tag.value)
        )
        if is_free_text and (move := hidden_move(tag.value, is_title=True)):
            message = Message("this {name} holds the move {move}", name=tag.name, move=move)
            faults.error(tag.value_span, message, hint="begin the moves on a new line")
    tags, twice = standardise([*given, *((tag.name, tag.value) for tag in written)], defaults)
    spans = {tag.name: tag.span for tag in written}
    for name in twice:
        faults.add(spans.get(name, Span(0, 1)), tag_given_twice(name))
    return tags, _add_claims(tags, claims, faults)


def _add_claims(tags: dict[str, str], claims: list[WrittenTag], faults: Faults) -> dict[str, str]:
    stated: dict[str, str] = {}
    closing = {}
    for name, value, span, _, is_label in claims:
        if stated.setdefault(name, value) != value:
            code = "score-mismatch" if name == "Score" else "result-mismatch"
            message = Message(
                "the game closes with both {first} and {value}", first=stated[name], value=value
            )
            faults.error(span, message, code)
        elif tags.get(name, "") in ("", "*", value):
            tags[name] = value
        elif name in ("Result", "Score") and not is_label:
            closing[name] = value
        else:
            code = "this means {name} {value}, but the tag says {written:quoted}"
            faults.error(span, Message(code, name=name, value=value, written=tags[name]), "bad-tag")
    return closing
