"""The list that a published site keeps of its own files, so that they are never taken for the user's."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

NAME = ".abandekit-pages"
# A line for each file: its SHA-256 and its path.
_LINE = re.compile(r"(?m)^([0-9a-f]{64})  ((?:games/|players/)?[a-z0-9-]+\.(?:html|agn|csv))\r?$")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def listed_in(folder: Path) -> dict[str, str]:
    """The digest of each file that the last publishing wrote into a folder, by its path there."""
    try:
        return listed((folder / NAME).read_bytes())
    except OSError:
        return {}


def listed(content: bytes) -> dict[str, str]:
    return {path: digest for digest, path in _LINE.findall(content.decode("ascii", errors="replace"))}


def text_of(digests: Mapping[str, str]) -> str:
    return "".join(f"{digest}  {path}\n" for path, digest in digests.items())
