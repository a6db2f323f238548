"""Imports all public names. `abandekit/__init__.py` loads this module when a public name is first used."""

from abandekit.analysis.analyse import analyse as analyse
from abandekit.analysis.findings import Analysis as Analysis
from abandekit.analysis.findings import Mistake as Mistake
from abandekit.analysis.findings import Value as Value
from abandekit.archive.query import find as find
from abandekit.archive.review import Review as Review
from abandekit.archive.review import review as review
from abandekit.archive.statistics import Statistics as Statistics
from abandekit.archive.statistics import stats as stats
from abandekit.formats.plan import Entrant as Entrant
from abandekit.formats.reading import parse as parse
from abandekit.formats.reading import read as read
from abandekit.notation.moves import Move as Move
from abandekit.notation.results import Score as Score
from abandekit.pages.final_report import final_report as final_report
from abandekit.pages.publishing import publish as publish
from abandekit.pages.rendering import notebook_svg
from abandekit.pages.rendering import render as render
from abandekit.pages.rendering import render_svg as render_svg
from abandekit.pages.rendering import show as show
from abandekit.pages.round_printouts import pair as pair
from abandekit.pages.round_printouts import scoresheet as scoresheet
from abandekit.records.problem import Problem as Problem
from abandekit.records.record import Ply as Ply
from abandekit.records.record import Record as Record
from abandekit.records.record import Variation as Variation
from abandekit.repair.findings import Candidate as Candidate
from abandekit.repair.findings import Repairs as Repairs
from abandekit.repair.suggestions import match_sheets as match_sheets
from abandekit.repair.suggestions import suggest_repairs as suggest_repairs
from abandekit.rules.position import Position as Position
from abandekit.rules.variants import start as start
from abandekit.storing.corrections import edit as edit
from abandekit.storing.writing import dumps as dumps
from abandekit.storing.writing import write as write
from abandekit.support.errors import AbandekitError as AbandekitError
from abandekit.support.errors import IllegalMove as IllegalMove
from abandekit.support.errors import ReadError as ReadError
from abandekit.support.errors import WriteError as WriteError
from abandekit.tournament.event import Event as Event
from abandekit.tournament.event import event as event
from abandekit.tournament.event import standings as standings
from abandekit.tournament.left_out import LeftOut as LeftOut
from abandekit.tournament.pairing import CannotPair as CannotPair
from abandekit.tournament.pairing import Pairings as Pairings
from abandekit.tournament.renaming import save as save
from abandekit.tournament.standings import Standing as Standing
from abandekit.tournament.standings import Standings as Standings
from abandekit.tournament.table import Table as Table
from abandekit.validation.report import Report as Report
from abandekit.validation.report import validate as validate
from abandekit.workbench.server import serve as serve

# Jupyter draws any object that has this method. It is set here, because the lower layers must not import the drawing code.
Position._repr_svg_ = notebook_svg  # type: ignore[attr-defined]
Record._repr_svg_ = notebook_svg  # type: ignore[attr-defined]
