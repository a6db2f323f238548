"""Expanding `*`, `?` and `~` in a command's paths, which Windows' shells leave to the program."""

import glob
import re
from pathlib import Path, PurePath
from typing import Any

from abandekit.formats.folders import is_hidden, natural
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import abridged

# The commands' parameters that name one file or folder. Those to read may have wildcards.
_READ = ("path", "against", "folder")
_WRITTEN = "out"


def expanded(arguments: dict[str, Any]) -> dict[str, Any]:
    """A command's arguments with its paths expanded. All others stay as they were typed."""
    return {name: value and _expanded(name, value) for name, value in arguments.items()}


def _expanded(name: str, value: Any) -> Any:
    if name == "paths":
        return [match for pattern in value for match in _matches(pattern)]
    if name in _READ:
        matches = _matches(value)
        if len(matches) > 1:
            raise AbandekitError(f"{value} matches {abridged(matches)}; name one of them")
        return matches[0]
    return _from_home(value) if name == _WRITTEN else value


def _matches(pattern: str) -> list[str]:
    """A pattern that matches nothing stays, so that reading it reports that."""
    pattern = _from_home(pattern)
    if not re.search(r"[*?]", pattern):
        return [pattern]
    # Brackets are no wildcards on Windows, and downloads often have them in their names.
    found = glob.glob(pattern.replace("[", "[[]"), recursive=True)  # noqa: PTH207 (the pattern may be absolute)
    if not is_hidden(PurePath(pattern).name):
        found = [name for name in found if not is_hidden(PurePath(name).name)]
    return sorted(found, key=natural) or [pattern]


def _from_home(path: str) -> str:
    return str(Path(path).expanduser()) if PurePath(path).parts[:1] == ("~",) else path
