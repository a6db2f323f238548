"""Stepping through a game, as the viewer and the workbench both do it: the ids of plies, and where each key leads."""

from collections.abc import Iterator
from itertools import pairwise

from abandekit.drawing.lines import Line, Step
from abandekit.records.origin import PlyPath
from abandekit.records.tree import START, before

STEPS = ("first", "back", "forward", "last", "enter", "leave")


def ply_id(path: PlyPath) -> str:
    """A ply's id in a page: `ply-5`, or `ply-5-v1-6` for ply 6 in the first variation to that."""
    ply = path[0] + 1
    name = f"ply-{ply}"
    for variation, index in zip(path[1::2], path[2::2], strict=True):
        ply += index
        name += f"-v{variation + 1}-{ply}"
    return name


def step_targets(main_line: Line, *, past_faults: bool) -> dict[PlyPath, dict[str, PlyPath]]:
    """For the start and each ply that can be shown, the ply to which each of the STEPS leads.

    `enter` leads to the next alternative to the move or, if it has none, to the first one to the move that follows.
    `leave` leads to the move that the variation stands in for.
    """

    def shown(line: Line) -> list[Step]:
        return [step for step in line.steps if past_faults or step.scene]

    def alternatives(step: Step) -> Iterator[PlyPath]:
        for own in filter(None, map(shown, step.variations)):
            yield own[0].path
            yield from alternatives(own[0])

    targets: dict[PlyPath, dict[str, PlyPath]] = {}
    next_alternatives: dict[PlyPath, PlyPath] = {}

    def add(path: PlyPath, later: list[Step], last: PlyPath) -> None:
        branch = next(alternatives(later[0]), path) if later else path
        ends = (START, before(path), later[0].path if later else path, last)
        targets[path] = dict(
            zip(STEPS, (*ends, next_alternatives.get(path, branch), path[:-2] or path), strict=True)
        )

    def add_line(steps: list[Step]) -> None:
        for index, step in enumerate(steps):
            choices = [step.path, *alternatives(step)]
            next_alternatives.update(pairwise(choices))
            add(step.path, steps[index + 1 : index + 2], steps[-1].path)
            for variation in step.variations:
                add_line(shown(variation))

    steps = shown(main_line)
    add(START, steps[:1], steps[-1].path if steps else START)
    add_line(steps)
    return targets
