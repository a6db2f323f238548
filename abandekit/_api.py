"""The names that the package offers, loaded together."""

from abandekit.drawing.diagram import render_svg as render_svg
from abandekit.errors import AbandekitError as AbandekitError
from abandekit.errors import IllegalMove as IllegalMove
from abandekit.errors import ReadError as ReadError
from abandekit.errors import WriteError as WriteError
from abandekit.formats.reading import parse as parse
from abandekit.formats.reading import read as read
from abandekit.notation.moves import Move as Move
from abandekit.notation.results import Score as Score
from abandekit.problem import Problem as Problem
from abandekit.record import Ply as Ply
from abandekit.record import Record as Record
from abandekit.record import Variation as Variation
from abandekit.rules.position import Position as Position
from abandekit.rules.variants import start as start
from abandekit.saving import dumps as dumps
from abandekit.saving import write as write
from abandekit.validation.report import Report as Report
from abandekit.validation.report import validate as validate

# Notebooks draw what has this method. It is set here, as the rules do not import the drawing.
Position._repr_svg_ = render_svg  # type: ignore[attr-defined]
