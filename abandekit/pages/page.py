"""The frame of every HTML page: one file, with nothing to fetch."""

import pkgutil
from xml.etree.ElementTree import Element, tostring

from abandekit.drawing.markup import add
from abandekit.drawing.themes import THEMES, Theme

GENERATOR = '<meta name="generator" content="abandekit">'


def asset(name: str) -> str:
    return (pkgutil.get_data("abandekit.pages", name) or b"").decode()


def html_page(title: str, body: Element, style_sheet: str, theme: Theme) -> str:
    root = Element("html", {"lang": "en", "class": "dark" if theme is THEMES["dark"] else "light"})
    head = add(root, "head")
    add(head, "meta", charset="utf-8")
    add(head, "meta", name="generator", content="abandekit")
    add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    add(head, "title", title)
    # Without an icon, the browser asks the server for one.
    add(head, "link", rel="icon", href="data:,")
    add(head, "style", asset("page.css") + style_sheet)
    root.append(body)
    return f"<!doctype html>\n{tostring(root, encoding='unicode', method='html')}\n"
