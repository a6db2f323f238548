"""The languages of what is printed and published. Each but English has a gettext catalogue in locale/."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

ENGLISH = "en"
_CATALOGUES = Path(__file__).parent.parent / "locale"
_current = ContextVar("language", default=ENGLISH)


@cache
def languages() -> tuple[str, ...]:
    return ENGLISH, *sorted(path.stem for path in _CATALOGUES.glob("*.po"))


@cache
def catalogue(language: str) -> NullTranslations:
    if language == ENGLISH:
        return NullTranslations()
    # It is compiled here, so that adding a language is adding one file. English does not pay for that.
    import polib

    return GNUTranslations(io.BytesIO(polib.pofile(str(_CATALOGUES / f"{language}.po")).to_binary()))


def current_language() -> str:
    return _current.get()


@contextmanager
def in_language(language: str) -> Iterator[None]:
    """Have phrases put into one of the `languages` while the block lasts."""
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)
