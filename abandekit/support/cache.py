"""The folder for results that are slow to compute, and that may be deleted at any time."""

import os
from pathlib import Path


def cache_folder() -> Path | None:
    """Return the user's private cache folder, `~/.cache/abandekit`, or None if the folder cannot be made."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "abandekit")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder
