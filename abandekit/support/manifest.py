"""The manifest: a hidden file in a published site that lists the files which `publish` wrote.

Publishing again may replace or delete only the listed files. Reading a folder skips them, so that the games which
the site offers for download are not counted twice.
"""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

NAME = ".abandekit-pages"
# The manifest has one line for each file, with the file's SHA-256 digest and its path.
_LINE = re.compile(r"(?m)^([0-9a-f]{64})  ((?:games/|players/|archive/)?[a-z0-9-]+\.(?:html|agn|csv|js))\r?$")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def listed_in(folder: Path) -> dict[str, str]:
    """Return the digests in a folder's manifest, keyed by path. A folder without a manifest gives an empty dict."""
    try:
        return listed((folder / NAME).read_bytes())
    except OSError:
        return {}


def listed(content: bytes) -> dict[str, str]:
    return {path: digest for digest, path in _LINE.findall(content.decode("ascii", errors="replace"))}


def text_of(digests: Mapping[str, str]) -> str:
    return "".join(f"{digest}  {path}\n" for path, digest in digests.items())
