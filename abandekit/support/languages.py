"""The languages of diagrams, printouts and sites. Each language except English has a gettext catalogue in locale/."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

ENGLISH = "en"
_CATALOGUES = Path(__file__).parent.parent / "locale"
_ARGUMENT = re.compile(r"\{(\w+)(?::[^{}]*)?\}")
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
        for entry in entries.translated_entries():
            _check(
                entry.msgid_plural or entry.msgid,
                entry.msgstr_plural.values() if entry.msgid_plural else [entry.msgstr],
            )
        return GNUTranslations(io.BytesIO(entries.to_binary()))
    except (OSError, ValueError) as error:
        raise AbandekitError(f"the catalogue {path} is faulty: {error}") from None


def _check(template: str, translations: Iterable[str]) -> None:
    """Raise ValueError unless each translation has the same arguments in braces as the English text.

    A translation may leave out `{count}`, because a singular such as "one game" does not need the number.
    """
    wanted = set(_ARGUMENT.findall(template)) - {"count"}
    for text in translations:
        has_stray_brace = {"{", "}"} & set(_ARGUMENT.sub("", text))
        if has_stray_brace or not wanted <= set(_ARGUMENT.findall(text)) <= set(_ARGUMENT.findall(template)):
            raise ValueError(f'"{text}" must have the same names in braces as "{template}"')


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
