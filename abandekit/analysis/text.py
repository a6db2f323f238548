"""An analysis in a player's words."""

from abandekit.analysis.findings import Analysis
from abandekit.english import counted
from abandekit.rules.numbering import first_slot, numbered
from abandekit.terminal_text import aligned


def _extent_of_proof(analysis: Analysis) -> str:
    record = analysis.record
    first = next((value for value in analysis.positions if value.exact), None)
    if not first:
        return f"Nothing is proven. At the end it is {analysis.positions[-1]}."
    if not first.ply:
        return f"From the start it is {first}."
    move = numbered(first_slot(record.tags) + first.ply - 1, record.moves[first.ply - 1])
    return f"After {move} it is {first}. Earlier values are estimates."


def game_lines(analysis: Analysis) -> list[str]:
    lines = [mistake.explanation for mistake in analysis.mistakes] or [
        "No single move was found to have decided it."
    ]
    lines.append(_extent_of_proof(analysis))
    if (reached := len(analysis.positions) - 1) < len(analysis.record.plies):
        lines.append(f"It is analysed only up to its fault, after {counted(reached, 'ply', 'plies')}.")
    return lines


def position_lines(analysis: Analysis) -> list[str]:
    (value,) = analysis.positions
    if not value.best:
        return [f"The game is over: {value}."]
    rows = [[move, str(own)] for move, own in analysis.moves.items()]
    return [f"It is {value}. The best move is {value.best}.", *aligned(rows, to_the_left=(0, 1))]
