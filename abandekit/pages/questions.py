"""Prepares a puzzle for static/puzzle.js, which knows no rules: what is asked, and the answer to every try.

A question is a position in which the reader must find a move. static/puzzle.js describes its keys, as the type
Question.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from abandekit.drawing.lines import ReplayLine, ReplayStep
from abandekit.notation.moves import PASS
from abandekit.pages.move_choices import move_choices
from abandekit.records.origin import PlyPath
from abandekit.rules.position import Position
from abandekit.rules.replay import explain

_GOOD_MARKS = ("!", "!!")


def puzzle_questions(line: ReplayLine, nodes: dict[PlyPath, int], cells: list[str]) -> dict[int, Any]:
    """Return the questions of a puzzle, by the index of the node at which each is asked.

    A puzzle asks for its first move, and for each later move of the same side that is marked `!` or `!!`. `nodes`
    gives the node index of each ply, and `cells` are the cells that the page draws.
    """
    questions = {}
    scenes = [line.start, *(step.scene for step in line.steps)]
    for index, (scene, step) in enumerate(zip(scenes, line.steps, strict=False)):
        is_asked = index == 0 or (index % 2 == 0 and step.ply.mark in _GOOD_MARKS)
        if is_asked and scene and step.scene and not step.why_illegal:
            questions[nodes[(index - 1,)]] = _question(scene.position, step, nodes, cells)
    return questions


def _question(
    position: Position, solution: ReplayStep, nodes: dict[PlyPath, int], cells: list[str]
) -> dict[str, Any]:
    # Abeo's double move has two spellings, and the page reports the spelling of the list of legal moves.
    legal = {move: move.text for move in position.legal_moves()}
    recorded: dict[str, dict[str, Any]] = {}
    for step in [solution, *(variation.steps[0] for variation in solution.variations if variation.steps)]:
        if step.ply.move in legal:
            is_right = step is solution or step.ply.mark in _GOOD_MARKS
            recorded.setdefault(legal[step.ply.move], {"node": nodes[step.path], "is_right": is_right})
    choices = move_choices(position)
    refusals = _refusals(position, solution.slot, choices, cells)
    return {"choices": choices, "may_pass": PASS in legal, "recorded": recorded} | refusals


def _illegal_clicks(choices: dict[str, Any], cells: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield each first cell of an illegal try, with the second cells that make such a try.

    A try of one click has the same cell twice. A second click follows a click on a stack, or on a cell that
    begins several moves.
    """
    for first in cells:
        legal = choices["moves"].get(first, {})
        takes_two = first in choices["occupied"] or len(legal) > 1
        seconds = [cell for cell in cells if (cell != first) == takes_two and cell not in legal]
        if seconds:
            yield first, seconds


def _refusals(position: Position, slot: int, choices: dict[str, Any], cells: list[str]) -> dict[str, Any]:
    """Return the keys `sentences` and `refusals` of a question, which explain every illegal try.

    A position allows about a thousand tries, but their explanations differ mostly in the clicked cells. So each
    sentence is stored once, with `{1}` and `{2}` in place of these cells. Each first cell has the index of its most
    frequent sentence under the key `*`, and lists only the second cells that have another sentence.
    """
    sentences: dict[str, int] = {}
    refusals = {}
    for first, seconds in _illegal_clicks(choices, cells):
        indices = {}
        for second in seconds:
            move = position.parse_move(first if first == second else f"{first}->{second}")
            sentence = _with_placeholders(f"{explain(position, move, slot)}.", first, second)
            indices[second] = sentences.setdefault(sentence, len(sentences))
        ((usual, _),) = Counter(indices.values()).most_common(1)
        refusals[first] = {"*": usual} | {cell: index for cell, index in indices.items() if index != usual}
    return {"sentences": list(sentences), "refusals": refusals}


def _with_placeholders(sentence: str, first: str, second: str) -> str:
    """Replace the names of the clicked cells: `d4-e4 starts from d4` becomes `{1}-{2} starts from {1}`."""
    placeholders = {second: "{2}", first: "{1}"}
    return re.sub(r"[a-z][0-9]+|-?[0-9]+,-?[0-9]+", lambda cell: placeholders.get(cell[0], cell[0]), sentence)
