"""Read, check, convert, draw, repair and analyse records of the board game Abande.

>>> import abandekit
>>> (record,) = abandekit.parse("d4 1. d5 e4 2. c3")
>>> abandekit.validate(record).valid
True

The names in `__all__` are the public interface, and docs/library.md shows how to use them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.6.0"

# ruff: noqa: F403, F405
__all__ = [
    "AbandekitError",
    "Analysis",
    "Candidate",
    "CannotPair",
    "Doubt",
    "Entrant",
    "Event",
    "IllegalMove",
    "LeftOut",
    "Mistake",
    "Move",
    "Pairings",
    "Ply",
    "Position",
    "Problem",
    "ReadError",
    "Record",
    "Repairs",
    "Report",
    "Review",
    "Scan",
    "ScannedGame",
    "Score",
    "Standing",
    "Standings",
    "Statistics",
    "Table",
    "Value",
    "Variation",
    "WriteError",
    "analyse",
    "dumps",
    "edit",
    "event",
    "final_report",
    "find",
    "match_sheets",
    "merge",
    "pair",
    "parse",
    "publish",
    "read",
    "read_renames",
    "render",
    "render_svg",
    "review",
    "save",
    "scan",
    "scoresheet",
    "serve",
    "show",
    "split",
    "standardise_date",
    "standings",
    "start",
    "stats",
    "suggest_renames",
    "suggest_repairs",
    "validate",
    "write",
]

if TYPE_CHECKING:
    from abandekit._api import *
else:
    # The public names are imported on first use, so that a command imports only the modules that it needs.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'abandekit' has no attribute '{name}'")
        return getattr(import_module("abandekit._api"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
