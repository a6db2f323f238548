"""Navigation through a game, for the viewer and the workbench: the HTML id of each ply, and where each key leads."""

from collections.abc import Iterator
from itertools import pairwise

from abandekit.drawing.lines import ReplayLine, ReplayStep
from abandekit.records.origin import PlyPath
from abandekit.records.tree import START, before

# The navigation actions. static/board.js gives the key for each action.
NAVIGATION_ACTIONS = ("first", "back", "forward", "last", "enter", "leave")


def ply_id(path: PlyPath) -> str:
    """Return the id of a ply in a web page.

    `ply-5` is the fifth ply of the main line. `ply-5-v1-6` is the sixth ply of the game in the first variation
    that replaces ply 5.
    """
    ply = path[0] + 1
    name = f"ply-{ply}"
    for variation, index in zip(path[1::2], path[2::2], strict=True):
        ply += index
        name += f"-v{variation + 1}-{ply}"
    return name


def navigation_targets(main_line: ReplayLine, *, include_unplayed: bool) -> dict[PlyPath, dict[str, PlyPath]]:
    """Return, for the start and for each ply, the ply to which each navigation action leads.

    `first` leads to the start of the game, and `last` to the end of the current line. `back` and `forward` move
    by one ply. `enter` leads to the next alternative to the current move. If there is none, it leads to the
    first alternative to the following move. `leave` leads from a variation to the move that the variation
    replaces. An action that has nowhere to go leads to the current ply.

    The plies after an illegal move are included only if `include_unplayed` is true.
    """

    def shown(line: ReplayLine) -> list[ReplayStep]:
        return [step for step in line.steps if include_unplayed or step.scene]

    def alternatives(step: ReplayStep) -> Iterator[PlyPath]:
        """Yield the first ply of each variation that replaces this step, including nested variations."""
        for steps in filter(None, map(shown, step.variations)):
            yield steps[0].path
            yield from alternatives(steps[0])

    targets: dict[PlyPath, dict[str, PlyPath]] = {}
    next_alternatives: dict[PlyPath, PlyPath] = {}

    def add(path: PlyPath, following: list[ReplayStep], last: PlyPath) -> None:
        """Store the targets of one ply. `following` contains the next step of the line, if there is a next step."""
        branch = next(alternatives(following[0]), path) if following else path
        targets[path] = {
            "first": START,
            "back": before(path),
            "forward": following[0].path if following else path,
            "last": last,
            "enter": next_alternatives.get(path, branch),
            "leave": path[:-2] or path,
        }

    def add_line(steps: list[ReplayStep]) -> None:
        for index, step in enumerate(steps):
            next_alternatives.update(pairwise([step.path, *alternatives(step)]))
            add(step.path, steps[index + 1 : index + 2], steps[-1].path)
            for variation in step.variations:
                add_line(shown(variation))

    steps = shown(main_line)
    add(START, steps[:1], steps[-1].path if steps else START)
    add_line(steps)
    return targets
