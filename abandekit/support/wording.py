"""Sentences that stay a code with arguments until they are shown, and small pieces of language for them."""

from collections.abc import Iterable
from string import Formatter
from typing import Any, Self

from abandekit.support.languages import ENGLISH, catalogue, current_language

# What parts a context from its message in a catalogue.
_CONTEXT = "\x04"
_MOST_LISTED = 5
_LONGEST_QUOTATION = 40


class Message(str):
    """A whole sentence for whoever runs the program. As a string it is English, and `shown` puts it into words again.

    Its `code` is the English sentence with its arguments in braces, as gettext would have it; a sentence without
    arguments is its own code, and needs no Message. After a colon, an argument may be `quoted`, listed with
    `and`, `or` or `commas`, or abridged to `some`. A sentence with a `plural` is chosen by its argument `count`.
    `{@nodes}` names the library's argument `nodes`, for which a command shows its option.
    """

    is_translated = False
    code: str
    plural: str
    arguments: dict[str, Any]

    def __new__(cls, code: str, plural: str = "", /, **arguments: Any) -> Self:
        wording = _Wording(current_language() if cls.is_translated else ENGLISH)
        message = super().__new__(cls, wording.sentence(code, plural, arguments))
        message.code, message.plural, message.arguments = code, plural, arguments
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str, str], dict[str, Any]]:
        return (self.code, self.plural), self.arguments


class Phrase(Message):
    """Words for a player or a reader, which the catalogues translate. As a string it is in the current language.

    Its code must be written out in the call, or be `marked` elsewhere, so that the catalogues' tools find it.
    """

    is_translated = True


def plural(one: str, several: str, /, *, count: int, **arguments: Any) -> Phrase:
    return Phrase(one, several, count=count, **arguments)


def in_context(context: str, code: str, /, **arguments: Any) -> Phrase:
    """A phrase whose English stands for different words elsewhere."""
    with_context = context + _CONTEXT + code
    return Phrase(with_context, **arguments)


def marked(code: str) -> str:
    """The code of a phrase that is made later, as one in a table is."""
    return code


def translated(text: str) -> str:
    """A phrase in the current language, whatever that was when it was made. Other text stays as it is."""
    return Phrase(text.code, text.plural, **text.arguments) if isinstance(text, Phrase) else text


def side_name(side: str) -> Phrase:
    return Phrase("White") if side.lower() == "white" else Phrase("Black")


def with_decimal_sign(number: str) -> str:
    """A number that is written with a point, as the current language writes it."""
    return _Wording(current_language()).with_decimal_sign(number)


class _Wording(Formatter):
    """Puts codes and their arguments into one language. By default, an argument such as `{@nodes}` is its own name."""

    def __init__(self, language: str) -> None:
        self.catalogue = catalogue(language)

    def sentence(self, code: str, plural: str, arguments: dict[str, Any], is_translated: bool = True) -> str:
        context, _, code = code.rpartition(_CONTEXT)
        words = self.catalogue if is_translated else catalogue(ENGLISH)
        if plural:
            code = words.ngettext(code, plural, arguments["count"])
        else:
            code = words.pgettext(context, code) if context else words.gettext(code)
        return self.vformat(code, (), arguments)

    def with_decimal_sign(self, number: str) -> str:
        return number.replace(".", self.catalogue.pgettext("decimal sign", "."))

    def listing(self, items: list[str], kind: str) -> str:
        if kind == "some" and len(items) > _MOST_LISTED:
            more = self.sentence(marked("{count:,} more"), "", {"count": len(items) - _MOST_LISTED})
            items = [*items[:_MOST_LISTED], more]
        if kind == "commas" or len(items) < 2:
            return ", ".join(items)
        code = marked("{others} or {last}") if kind == "or" else marked("{others} and {last}")
        return self.sentence(code, "", {"others": ", ".join(items[:-1]), "last": items[-1]})

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec in ("and", "or", "some", "commas"):
            return self.listing([self.format_field(item, "") for item in value], format_spec)
        if isinstance(value, Exception) and len(value.args) == 1:
            value = value.args[0]
        if isinstance(value, float):
            return self.with_decimal_sign(format(value, format_spec))
        # A round, a variant or a value gives a phrase as its text.
        value = value if isinstance(value, str | int) else str(value)
        if isinstance(value, Message):
            value = self.sentence(value.code, value.plural, value.arguments, value.is_translated)
        if format_spec == "quoted":
            return self.sentence(marked("'{text}'"), "", {"text": _shortened(value)})
        return format(value, format_spec)


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    """Names as English: `a, b and c`."""
    return _Wording(ENGLISH).listing(list(names), conjunction)


def abridged(names: list[str], most: int = _MOST_LISTED) -> str:
    """The first few names as English: `a, b and 7 more`."""
    if len(names) <= most:
        return listed(names)
    return listed([*names[:most], f"{len(names) - most:,} more"])


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun: `1 game`, `1,200 games`."""
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def _shortened(text: str, most: int = _LONGEST_QUOTATION) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def quoted(text: str, most: int = _LONGEST_QUOTATION) -> str:
    """A user's text, short enough for a message."""
    return f"'{_shortened(text, most)}'"
