"""The languages of diagrams, printouts and sites. Each language except English has a gettext catalogue in locale/."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

ENGLISH = "en"
_CATALOGUES = Path(__file__).parent.parent / "locale"
# The formats that may follow an argument's name, as in `{names:and}`. wording.py explains them.
LIST_FORMATS = ("and", "or", "some", "commas")
TEXT_FORMATS = ("quoted", "lower", "the")
_NUMBER_FORMAT = re.compile(r"(0[0-9])?,?")
_ARGUMENT = re.compile(r"\{(\w+)(?::([^{}]*))?\}")
_current = ContextVar("language", default=ENGLISH)


@cache
def languages() -> tuple[str, ...]:
    return ENGLISH, *sorted(path.stem for path in _CATALOGUES.glob("*.po"))


@cache
def catalogue(language: str) -> NullTranslations:
    if language == ENGLISH:
        return NullTranslations()
    # The .po file is compiled here, so that adding a language needs no build step. English does not need polib.
    import polib

    # Imported here, because the module errors imports this module indirectly.
    from abandekit.support.errors import AbandekitError

    path = _CATALOGUES / f"{language}.po"
    try:
        entries = polib.pofile(str(path))
        _check_header(entries.metadata)
        for entry in entries.translated_entries():
            _check(
                entry.msgid_plural or entry.msgid,
                entry.msgstr_plural.values() if entry.msgid_plural else [entry.msgstr],
            )
        return GNUTranslations(io.BytesIO(entries.to_binary()))
    except (OSError, ValueError) as error:
        raise AbandekitError(f"the catalogue {path} is faulty: {error}") from None


def _check_header(header: Mapping[str, str]) -> None:
    """Raise ValueError unless the catalogue names its encoding, and any line about plural forms is complete."""
    try:
        codecs.lookup(header.get("Content-Type", "").partition("charset=")[2])
    except LookupError:
        raise ValueError('its header needs the line "Content-Type: text/plain; charset=UTF-8"') from None
    if "Plural-Forms" in header and not re.fullmatch(r"nplurals=[^;]+; *plural=.+", header["Plural-Forms"]):
        raise ValueError('its header needs a line such as "Plural-Forms: nplurals=2; plural=(n != 1);"')


def _check(template: str, translations: Iterable[str]) -> None:
    """Raise ValueError unless each translation has the English text's arguments in braces, with suitable formats.

    A translation may leave out `{count}`, because a singular such as "one game" does not need the number.
    """
    english = dict(_ARGUMENT.findall(template))
    for text in translations:
        arguments = _ARGUMENT.findall(text)
        has_stray_brace = {"{", "}"} & set(_ARGUMENT.sub("", text))
        if has_stray_brace or not english.keys() - {"count"} <= dict(arguments).keys() <= english.keys():
            raise ValueError(f'"{text}" must have the same names in braces as "{template}"')
        for name, format in arguments:
            if not _suits(format, name, english[name]):
                raise ValueError(f'"{text}" has a wrong format after {name}; write it as in "{template}"')


def _suits(format: str, name: str, english: str) -> bool:
    """Return whether a translation may use `format` for the argument `name`, whose format in English is `english`."""
    if english in LIST_FORMATS:
        return format in LIST_FORMATS
    is_number = name == "count" or english not in ("", *TEXT_FORMATS)
    return format in ("", english, *TEXT_FORMATS) or bool(is_number and _NUMBER_FORMAT.fullmatch(format))


def current_language() -> str:
    return _current.get()


@contextmanager
def in_language(language: str) -> Iterator[None]:
    """Translate the phrases that are made inside the block into `language`."""
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)
