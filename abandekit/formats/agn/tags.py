"""Reading a game's tags from its tokens.

A record's tags have three sources in the text:

- tags in brackets, such as `[White "Player A"]`
- *labels*, such as `White: Player A`, of which a line may have several
- *claims*, which are the results and scores below the moves, such as `White wins 14:13`
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from abandekit.formats.agn.syntax import ProblemCollector, Span, WrittenGame, WrittenTag, tag_given_twice
from abandekit.notation.grammar import heading_name, terminal
from abandekit.notation.prose import is_name_of_a_cell, mentioned_move
from abandekit.notation.results import claims_in
from abandekit.notation.tokens import CLAIMS, Token, unescape
from abandekit.records.tags import Defaults, Pairs, standard_name, standardise
from abandekit.support.wording import quoted

# The punctuation between two labels on one line, as in `White: A - Black: B`.
_SEPARATOR = re.compile(r"(?:[,;|/]|\s[-–—]|\svs\.?)\Z")


def tags_in(token: Token) -> Iterator[WrittenTag]:
    """Yield the tag in a TAG token, or each label in a LABELS token. Labels without a value are skipped."""

    def span(start: int, end: int) -> Span:
        return Span(token.start + start, token.start + end)

    if token.type == "TAG" and (tag := terminal("TAG").fullmatch(token.text)):
        # The pattern has one group for a strictly quoted value and another for a loosely quoted value. The last group
        # that matched is the value.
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
                name = str(heading_name(label[0]))
                yield WrittenTag(name, text, span(label.start(), end), span(start, end), is_label=True)


def head_tags(game: WrittenGame) -> list[WrittenTag]:
    """Return the tags and labels that are written above the moves."""
    return [tag for token in game.head for tag in tags_in(token)]


def ending_claims(game: WrittenGame) -> list[WrittenTag]:
    """Return the claims and labels below the moves as tags. `White wins 14:13` gives a Result and a Score."""
    tokens = [token for token in game.tail if token.type in CLAIMS]
    claims = []
    for index, name, value in claims_in([(token.type, token.text) for token in tokens]):
        span = Span(tokens[index].start, tokens[index].end)
        claims.append(WrittenTag(name, value, span, span, False))
    for label in (tag for token in game.tail for tag in tags_in(token)):
        standard, _ = standardise([(label.name, label.value)], Defaults())
        claims += [label._replace(name=name, value=value) for name, value in standard.items()]
    return claims


def read_tags(
    game: WrittenGame, given: Pairs, defaults: Defaults, problems: ProblemCollector
) -> tuple[dict[str, str], dict[str, str]]:
    """Return the values for the record's `tags` and `closing`.

    The tags are those `given` from outside the text, then those above the moves, then those that the claims add.
    `closing` has any Result or Score below the moves that contradicts its tag, which validation reports later.
    """
    for token in game.head:
        if token.type == "BROKEN_TAG":
            hint = 'write a tag like [White "Player A"]'
            problems.error(token, f"cannot read the tag {quoted(token.text)}", hint)
    written, claims = head_tags(game), ending_claims(game)
    for tag in [*written, *claims]:
        if not tag.is_label or tag.name in ("Position", "Ruling") or is_name_of_a_cell(tag.value):
            continue
        # A label takes the rest of its line, so it would swallow any moves that are written there.
        if move := mentioned_move(tag.value, is_title=True):
            message = f"the value of {tag.name} contains the move {move}"
            problems.error(tag.value_span, message, hint="begin the moves on a new line")
    tags, duplicates = standardise([*given, *((tag.name, tag.value) for tag in written)], defaults)
    spans = {tag.name: tag.span for tag in written}
    for name in duplicates:
        problems.add(spans.get(name, Span(0, 1)), tag_given_twice(name))
    return tags, _add_claims(tags, claims, problems)


def _add_claims(tags: dict[str, str], claims: list[WrittenTag], problems: ProblemCollector) -> dict[str, str]:
    """Add the claims to `tags`. Return the Result and Score claims that contradict an existing tag.

    Any other contradiction is reported as an error.
    """
    stated: dict[str, str] = {}
    closing = {}
    for name, value, span, _, is_label in claims:
        if stated.setdefault(name, value) != value:
            code = "score-mismatch" if name == "Score" else "result-mismatch"
            message = f"the game ends with both {stated[name]} and {value}; delete the wrong one"
            problems.error(span, message, code=code)
        elif tags.get(name, "") in ("", "*", value):
            tags[name] = value
        elif name in ("Result", "Score") and not is_label:
            closing[name] = value
        else:
            message = f"this gives the {name} as {value}, but the tag says {quoted(tags[name])}"
            problems.error(span, message, "correct the wrong one", code="bad-tag")
    return closing
