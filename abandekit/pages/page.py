"""Filling the templates. A page is one file, with nothing to fetch."""

import json
import pkgutil
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from abandekit.drawing.markup import legible
from abandekit.drawing.themes import THEMES, PieceColours, Theme
from abandekit.support.languages import current_language
from abandekit.support.wording import Phrase, plural, side_name, translated

if TYPE_CHECKING:
    from jinja2 import Environment

GENERATOR = '<meta name="generator" content="abandekit">'


def _variable(*names: str) -> str:
    return f"--board-{'-'.join(names)}"


def _colours(theme: Theme) -> Iterator[tuple[str, str]]:
    for name, value in theme._asdict().items():
        if isinstance(value, PieceColours):
            yield from ((_variable(name, part), colour) for part, colour in value._asdict().items())
        else:
            yield _variable(name), value


def _theme_of_variables() -> Theme:
    colours: dict[str, Any] = {name: f"var({_variable(name)})" for name in Theme._fields}
    for side in ("white", "black"):
        colours[side] = PieceColours(*(f"var({_variable(side, part)})" for part in PieceColours._fields))
    return Theme(**colours)


# A page's board takes its colours from the style sheet, so that it can follow the reader's dark mode.
PAGE_THEME = _theme_of_variables()


def theme_style(theme: Theme) -> Markup:
    """The board's colours on paper and on a light screen, and those on a dark one."""
    light, dark = (
        "".join(f"{name}:{colour};" for name, colour in _colours(shown))
        for shown in (THEMES["colour"] if theme is THEMES["dark"] else theme, THEMES["dark"])
    )
    when_dark = "screen" if theme is THEMES["dark"] else "screen and (prefers-color-scheme: dark)"
    return Markup(f":root{{{light}}}\n@media {when_dark}{{:root{{{dark}}}\n{static('dark.css')}}}")


@cache
def static(name: str) -> Markup:
    return Markup((pkgutil.get_data("abandekit.pages", f"static/{name}") or b"").decode())


def template_text(name: str) -> str:
    return (pkgutil.get_data("abandekit.pages", f"templates/{name}") or b"").decode()


@cache
def _modules(*names: str) -> Markup:
    """Modules as one script, which needs no imports among them."""
    return Markup("\n".join(re.sub(r"(?m)^import .*\n", "", static(name)) for name in names))


def _script_data(value: object) -> Markup:
    """A value as JSON for a script element. Nothing is escaped in there, so it may hold no <."""
    return Markup(json.dumps(value, separators=(",", ":")).replace("<", "\\u003c"))


def _printable(value: object) -> object:
    return legible(translated(value)) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _environment(package: str) -> "Environment":
    # Only a page pays for loading the template engine.
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("abandekit.pages")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    environment.globals.update(
        static=static,
        modules=_modules,
        script_data=_script_data,
        theme_style=theme_style,
        _=Phrase,
        ngettext=plural,
        side_name=side_name,
        language=current_language,
    )
    return environment


def fill_template(template: str, package: str = "abandekit.pages", /, **values: object) -> str:
    """A template of `package`, which may build on those here."""
    return _environment(package).get_template(template).render(values) + "\n"


def macros_of(template: str, package: str) -> Any:
    """The macros of a template, as functions that return a part of a page."""
    return _environment(package).get_template(template).module
