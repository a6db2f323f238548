"""Messages, which stay a code with arguments until they are shown, and small pieces of English for them."""

from collections.abc import Callable, Iterable
from string import Formatter
from typing import Any, Self

LANGUAGES = {"en": "English", "de": "Deutsch", "it": "Italiano"}


class Message(str):
    """A whole sentence. As a string it is English, and `shown` puts it into words again.

    Its `code` is the English sentence with its arguments in braces, as gettext would have it; a sentence without
    arguments is its own code, and needs no Message. After a colon, an argument may be `quoted`, listed with
    `and`, `or` or `commas`, or abridged to `some`. A sentence with a `plural` is chosen by its argument `count`.
    `{@nodes}` names the library's argument `nodes`, for which a command shows its option.
    """

    code: str
    plural: str
    arguments: dict[str, Any]

    def __new__(cls, code: str, plural: str = "", /, **arguments: Any) -> Self:
        message = super().__new__(cls, _Wording(str).sentence(code, plural, arguments))
        message.code, message.plural, message.arguments = code, plural, arguments
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str, str], dict[str, Any]]:
        return (self.code, self.plural), self.arguments


def shown(text: str | Exception, name: Callable[[str], str]) -> str:
    """Put a message into words for one audience. `name` gives its word for an argument, such as a command's option."""
    return _Wording(name).format_field(text, "")


class _Wording(Formatter):
    def __init__(self, name: Callable[[str], str]) -> None:
        self.name = name

    def sentence(self, code: str, plural: str, arguments: dict[str, Any]) -> str:
        return self.vformat(plural if plural and arguments["count"] != 1 else code, (), arguments)

    def get_value(self, key: int | str, args: Any, kwargs: Any) -> Any:
        return self.name(str(key)[1:]) if str(key).startswith("@") else kwargs[key]

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec in ("and", "or", "some", "commas"):
            items = [self.format_field(item, "") for item in value]
            if format_spec == "commas":
                return ", ".join(items)
            return abridged(items) if format_spec == "some" else listed(items, format_spec)
        if isinstance(value, Exception) and len(value.args) == 1:
            value = value.args[0]
        if isinstance(value, Message):
            value = self.sentence(value.code, value.plural, value.arguments)
        return quoted(value) if format_spec == "quoted" else format(value, format_spec)


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    """Names as a phrase: `a, b and c`."""
    names = list(names)
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}"


def abridged(names: list[str], most: int = 5) -> str:
    """The first few names as a phrase: `a, b and 7 more`."""
    if len(names) <= most:
        return listed(names)
    return listed([*names[:most], f"{len(names) - most:,} more"])


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun: `1 game`, `1,200 games`."""
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def quoted(text: str, most: int = 40) -> str:
    """A user's text, short enough for a message."""
    return f"'{text if len(text) <= most else text[: most - 3] + '...'}'"
