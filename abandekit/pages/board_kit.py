"""The board as static/board.js shows it. Every shape is drawn here, and the script only puts them together."""

from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element, tostring

from abandekit.drawing import shapes
from abandekit.drawing.board_view import BoardView
from abandekit.drawing.markup import FONTS, number
from abandekit.drawing.scene import Scene, Style, shared_layout
from abandekit.pages.page import PAGE_THEME
from abandekit.support.wording import Phrase


def _markup(draw: Callable[[Element], None]) -> str:
    group = Element("g")
    draw(group)
    return "".join([tostring(child, encoding="unicode") for child in group])


class BoardKit:
    """One view of a board for several scenes. A frame names its shapes by their index, as most of them recur."""

    def __init__(self, scenes: list[Scene], style: Style) -> None:
        style = style._replace(theme=PAGE_THEME)
        self.view = BoardView(shared_layout(scenes, style), scenes[0], style)
        self.shapes: dict[str, int] = {}
        self.stack_shapes: dict[tuple[str, str], int] = {}

    def _index(self, markup: str) -> int:
        return self.shapes.setdefault(markup, len(self.shapes))

    def _stack_index(self, stack: str, label: str) -> int:
        if (stack, label) not in self.stack_shapes:
            markup = _markup(
                lambda group: shapes.draw_stack(group, (0, 0), stack, self.view.shape, PAGE_THEME, label)
            )
            self.stack_shapes[stack, label] = self._index(markup)
        return self.stack_shapes[stack, label]

    def frame(self, scene: Scene) -> dict[str, Any]:
        """What changes from one scene to the next. Stacks are `cell:pieces:shape`, from the back to the front."""
        view, position = self.view.showing(scene), scene.position
        stacks = [
            f"{cell}:{stack}:{self._stack_index(stack, label)}"
            for cell, stack, label in view.labelled_stacks()
        ]
        return {
            "under": self._index(_markup(view.draw_under_stacks)),
            "stacks": " ".join(stacks),
            "over": self._index(_markup(view.draw_over_stacks)),
            "turn": None if position.over else position.turn,
            "score": position.score,
            "hands": position.hands and [Phrase("{count} in hand", count=count) for count in position.hands],
        } | ({"clocks": scene.clocks} if scene.clocks else {})

    def as_dict(self) -> dict[str, Any]:
        """What all frames share. Call it after the last of them."""
        return {
            "box": f"0 0 {self.view.width} {self.view.height}",
            "font": FONTS,
            "empty": Phrase("The empty board"),
            "grid": _markup(self.view.draw_grid),
            "cells": {cell: f"{number(x)} {number(y)}" for cell, (x, y) in self.view.at.items()},
            "shapes": list(self.shapes),
        }

    def still(self, scene: Scene) -> str:
        """The whole board, for a reader without scripts."""
        return _markup(self.view.showing(scene).draw)
