"""Expands `*`, `?` and `~` in a command's paths on Windows, where the shell does not expand them."""

import glob
import re
from pathlib import Path, PurePath
from typing import Any

from abandekit.formats.folders import is_hidden, natural_sort_key
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import abridged

# The commands' parameters that name one file or folder to read.
_SINGLE_INPUTS = ("path", "against", "folder", "players")


def expand_paths(arguments: dict[str, Any]) -> dict[str, Any]:
    """Return a command's arguments with the paths expanded. Other arguments, such as the result `*`, stay as typed."""
    return {name: value and _expand(name, value) for name, value in arguments.items()}


def _expand(name: str, value: Any) -> Any:
    if name == "paths":
        return [match for pattern in value for match in _matches(pattern)]
    if name in _SINGLE_INPUTS:
        matches = _matches(value)
        if len(matches) > 1:
            raise AbandekitError(f"{value} matches {abridged(matches)}; name one of them")
        return matches[0]
    return _expand_home(value) if name == "out" else value


def _matches(pattern: str) -> list[str]:
    """Return the matching paths. If there is no match, return the pattern, which is then reported as a missing file."""
    pattern = _expand_home(pattern)
    if not re.search(r"[*?]", pattern):
        return [pattern]
    # Square brackets are not wildcards on Windows, and downloaded files often have brackets in their names.
    found = glob.glob(pattern.replace("[", "[[]"), recursive=True)  # noqa: PTH207 (the pattern may be absolute)
    if not is_hidden(PurePath(pattern).name):
        found = [name for name in found if not is_hidden(PurePath(name).name)]
    return sorted(found, key=natural_sort_key) or [pattern]


def _expand_home(path: str) -> str:
    return str(Path(path).expanduser()) if PurePath(path).parts[:1] == ("~",) else path
