"""Read, check, convert and draw records of Abande. The names in `__all__` are the public interface."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from abandekit.drawing.diagram import render_svg
    from abandekit.errors import AbandekitError, IllegalMove, ReadError, WriteError
    from abandekit.formats.reading import parse, read
    from abandekit.formats.writing import dumps, write
    from abandekit.notation.moves import Move
    from abandekit.problem import Problem
    from abandekit.record import Ply, Record, Variation
    from abandekit.rules.position import Position, Score
    from abandekit.rules.variants import start
    from abandekit.validation.report import Report, validate

__all__ = [
    "AbandekitError",
    "IllegalMove",
    "Move",
    "Ply",
    "Position",
    "Problem",
    "ReadError",
    "Record",
    "Report",
    "Score",
    "Variation",
    "WriteError",
    "dumps",
    "parse",
    "read",
    "render_svg",
    "start",
    "validate",
    "write",
]

_MODULES = (
    *("errors", "notation.moves", "rules.position", "rules.variants", "problem", "record"),
    *("formats.reading", "formats.writing", "validation.report", "drawing.diagram"),
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Load the interface on first use, so that each command starts with only the modules that it needs."""
        if name not in __all__:
            raise AttributeError(f"module 'abandekit' has no attribute '{name}'")
        loaded = {}
        for module in _MODULES:
            loaded |= vars(import_module(f"abandekit.{module}"))
        globals().update({public: loaded[public] for public in __all__})
        # Notebooks draw what has this method. It is set here, as the rules do not import the drawing.
        loaded["Position"]._repr_svg_ = loaded["render_svg"]
        return loaded[name]

    def __dir__() -> list[str]:
        return __all__
