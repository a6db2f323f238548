"""Phrases that can be translated, and small helpers for writing English messages.

Text for players and readers, such as a diagram's caption, is a `Phrase`. Errors and notes for the person who runs
the program are plain English strings.
"""

from collections.abc import Iterable
from string import Formatter
from typing import Any, Self

from abandekit.support.languages import ENGLISH, LIST_FORMATS, TEXT_FORMATS, catalogue, current_language

# gettext's separator between a phrase's context and its text.
_CONTEXT = "\x04"
_MOST_LISTED = 5
_LONGEST_QUOTATION = 40


class Phrase(str):
    """A string in the current language that remembers its English template, so that it can be translated later.

    >>> Phrase("{names:and} share a rank", names=["Club A", "Club B"])
    'Club A and Club B share a rank'

    After the colon, `quoted` puts an argument in quotation marks. `and`, `or` and `commas` join a list, and `some`
    joins only its first five items. A number takes Python's usual formats. Two formats change only an argument that
    is a Phrase itself, and never a user's text: `lower` makes its first letter a small letter, and `the` adds the
    article to a numbered round, as in the Italian `dopo il turno 3`.

    Write the template literally in the call, or pass it through `marked`. Otherwise the tool that collects the
    phrases for the catalogues does not find it.
    """

    template: str
    plural: str
    arguments: dict[str, Any]

    def __new__(cls, template: str, plural: str = "", /, **arguments: Any) -> Self:
        phrase = super().__new__(cls, _Translator(current_language()).fill(template, plural, arguments))
        phrase.template, phrase.plural, phrase.arguments = template, plural, arguments
        return phrase

    def __getnewargs_ex__(self) -> tuple[tuple[str, str], dict[str, Any]]:
        return (self.template, self.plural), self.arguments


def plural(one: str, several: str, /, *, count: int, **arguments: Any) -> Phrase:
    """Return a phrase with the template `one` if `count` is 1, and otherwise with the template `several`."""
    return Phrase(one, several, count=count, **arguments)


def in_context(context: str, template: str, /, **arguments: Any) -> Phrase:
    """Return a phrase whose English text has several meanings. `context` tells the translator which is meant."""
    with_context = context + _CONTEXT + template
    return Phrase(with_context, **arguments)


def marked(template: str) -> str:
    """Return the template unchanged. The call marks it for the catalogues, so that it can become a Phrase later."""
    return template


def translated(text: str) -> str:
    """Return a Phrase in the language that is current now. Any other string is returned unchanged."""
    return Phrase(text.template, text.plural, **text.arguments) if isinstance(text, Phrase) else text


def side_name(side: str) -> Phrase:
    return Phrase("White") if side.lower() == "white" else Phrase("Black")


def with_decimal_sign(number: str) -> str:
    """Replace a number's decimal point by the current language's sign: `1.5` becomes `1,5` in German."""
    return _Translator(current_language()).with_decimal_sign(number)


_WITH_ARTICLE = {"Round {number}": marked("the round {number}")}


class _Translator(Formatter):
    """Looks up templates in the catalogue of one language, and fills in their arguments."""

    def __init__(self, language: str) -> None:
        self.catalogue = catalogue(language)

    def fill(self, template: str, plural: str, arguments: dict[str, Any]) -> str:
        context, _, template = template.rpartition(_CONTEXT)
        if plural:
            template = self.catalogue.ngettext(template, plural, arguments["count"])
        elif context:
            template = self.catalogue.pgettext(context, template)
        else:
            template = self.catalogue.gettext(template)
        return self.vformat(template, (), arguments)

    def with_decimal_sign(self, number: str) -> str:
        return number.replace(".", self.catalogue.pgettext("decimal sign", "."))

    def join(self, items: list[str], kind: str) -> str:
        if kind == "some" and len(items) > _MOST_LISTED:
            more = self.fill(marked("{count:,} more"), "", {"count": len(items) - _MOST_LISTED})
            items = [*items[:_MOST_LISTED], more]
        if kind == "commas" or len(items) < 2:
            return ", ".join(items)
        template = marked("{others} or {last}") if kind == "or" else marked("{others} and {last}")
        return self.fill(template, "", {"others": ", ".join(items[:-1]), "last": items[-1]})

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec in LIST_FORMATS:
            return self.join([self.format_field(item, "") for item in value], format_spec)
        if format_spec == "quoted":
            return self.fill(marked("'{text}'"), "", {"text": _shortened(self.format_field(value, ""))})
        number_format = "" if format_spec in TEXT_FORMATS else format_spec
        if isinstance(value, float):
            return self.with_decimal_sign(format(value, number_format))
        # For some objects, such as a round, `str` returns a Phrase, which must be translated too.
        value = value if isinstance(value, str | int) else str(value)
        if not isinstance(value, Phrase):
            return format(value, number_format)
        template = (
            _WITH_ARTICLE.get(value.template, value.template) if format_spec == "the" else value.template
        )
        text = self.fill(template, value.plural, value.arguments)
        return text[:1].lower() + text[1:] if format_spec == "lower" else text


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    """Join names as in `a, b and c`. The conjunction may also be `or`."""
    return _Translator(ENGLISH).join(list(names), conjunction)


def abridged(names: list[str], most: int = _MOST_LISTED) -> str:
    """Join the first `most` names and count the rest, as in `a, b and 7 more`."""
    if len(names) <= most:
        return listed(names)
    return listed([*names[:most], f"{len(names) - most:,} more"])


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun, such as `1 game` or `1,200 games`."""
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def _shortened(text: str, most: int = _LONGEST_QUOTATION) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def quoted(text: str, most: int = _LONGEST_QUOTATION) -> str:
    """Put a user's text in quotation marks for a message, and cut it off after `most` characters."""
    return f"'{_shortened(text, most)}'"
