"""Fills the Jinja templates of HTML pages.

Styles and scripts are copied into each page, so a page is a single file that works offline.
"""

import json
import pkgutil
import re
from functools import cache
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from abandekit.drawing.markup import xml_safe
from abandekit.drawing.themes import THEMES, PieceColours, Theme
from abandekit.support.languages import current_language
from abandekit.support.wording import Phrase, plural, side_name, translated

if TYPE_CHECKING:
    from jinja2 import Environment

# Every page has this element, by which `publish` recognises the pages that abandekit wrote.
GENERATOR = '<meta name="generator" content="abandekit">'


def _css_variable(*names: str) -> str:
    return f"--board-{'-'.join(names)}"


def _css_colours(theme: Theme) -> str:
    """Return the CSS that sets a variable for each colour of a theme, such as `--board-ink:#000000;`."""
    css = ""
    for name, value in theme._asdict().items():
        if isinstance(value, PieceColours):
            css += "".join(
                f"{_css_variable(name, part)}:{colour};" for part, colour in value._asdict().items()
            )
        else:
            css += f"{_css_variable(name)}:{value};"
    return css


def _theme_of_variables() -> Theme:
    colours: dict[str, Any] = {name: f"var({_css_variable(name)})" for name in Theme._fields}
    for side in ("white", "black"):
        colours[side] = PieceColours(*(f"var({_css_variable(side, part)})" for part in PieceColours._fields))
    return Theme(**colours)


# The theme for boards inside web pages. Its colours are CSS variables, such as var(--board-ink), so that the
# style sheet can switch them when the reader uses dark mode.
PAGE_THEME = _theme_of_variables()


def theme_style(theme: Theme) -> Markup:
    """Return the CSS that sets a page's colours, for both light and dark mode.

    The dark colours are used on a screen if the reader prefers dark mode, or if the theme is `dark`. A printed
    page always has light colours.
    """
    is_dark = theme is THEMES["dark"]
    light, dark = _css_colours(THEMES["colour"] if is_dark else theme), _css_colours(THEMES["dark"])
    when_dark = "screen" if is_dark else "screen and (prefers-color-scheme: dark)"
    return Markup(f":root{{{light}}}\n@media {when_dark}{{:root{{{dark}}}\n{static('dark.css')}}}")


@cache
def static(name: str) -> Markup:
    """Return the text of a file in static/, to be included in a page without escaping."""
    return Markup((pkgutil.get_data("abandekit.pages", f"static/{name}") or b"").decode())


def template_text(name: str) -> str:
    """Return the text of a file in templates/."""
    return (pkgutil.get_data("abandekit.pages", f"templates/{name}") or b"").decode()


@cache
def _join_scripts(*names: str) -> Markup:
    """Join JavaScript modules from static/ into one script, and remove the lines in which they import each other."""
    return Markup("\n".join(re.sub(r"(?m)^import .*\n", "", static(name)) for name in names))


def _script_data(value: object) -> Markup:
    """Return a value as JSON for a <script> element. Each `<` is escaped, so that no text can end the element."""
    return Markup(json.dumps(value, separators=(",", ":")).replace("<", "\\u003c"))


def _printable(value: object) -> object:
    """Prepare a value that a template prints: translate a phrase, and replace control characters in text."""
    return xml_safe(translated(value)) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _environment(package: str) -> "Environment":
    """Return the Jinja environment that looks for templates first in `package`, and then in abandekit.pages."""
    # Jinja is imported here, so that commands which write no HTML do not spend time on loading it.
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
        modules=_join_scripts,
        script_data=_script_data,
        theme_style=theme_style,
        _=Phrase,
        ngettext=plural,
        side_name=side_name,
        language=current_language,
    )
    return environment


def fill_template(template: str, package: str = "abandekit.pages", /, **values: object) -> str:
    """Return the page that a template of `package` makes from `values`.

    It may extend the templates of abandekit.pages.
    """
    return _environment(package).get_template(template).render(values) + "\n"


def macros_of(template: str, package: str) -> Any:
    """Return an object whose attributes are the macros of a template. Each macro is a function that returns HTML."""
    return _environment(package).get_template(template).module
