"""Prepares the board for the viewer and the workbench, where static/board.js displays it.

All drawing is done here, and the script only assembles pieces of SVG. It receives two kinds of data. The kit
has the parts that all positions share: the empty board, the place of each cell, and a list of shapes. A frame
describes one position, and refers to shapes by their index in that list. Most shapes occur many times, so this
keeps the page small.
"""

from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element, tostring

from abandekit.drawing import shapes
from abandekit.drawing.board_view import BoardView
from abandekit.drawing.markup import FONTS, svg_number
from abandekit.drawing.scene import DiagramStyle, Scene, shared_layout
from abandekit.pages.page import PAGE_THEME
from abandekit.support.wording import Phrase


def _elements_of(draw: Callable[[Element], None]) -> list[str]:
    """Call `draw` with an empty group, and return the SVG text of each element that it adds."""
    group = Element("g")
    draw(group)
    return [tostring(child, encoding="unicode") for child in group]


def _svg_of(draw: Callable[[Element], None]) -> str:
    return "".join(_elements_of(draw))


class FrameBuilder:
    """Makes the frames for a list of scenes, and the kit that those frames share."""

    def __init__(self, scenes: list[Scene], style: DiagramStyle) -> None:
        style = style._replace(theme=PAGE_THEME)
        self.view = BoardView(shared_layout(scenes, style), scenes[0], style)
        self.shapes: dict[str, int] = {}
        self.stack_shapes: dict[tuple[str, str], int] = {}

    def _index(self, markup: str) -> int:
        """Return the index of a piece of SVG in the list of shapes, and add it to the list if it is new."""
        return self.shapes.setdefault(markup, len(self.shapes))

    def _stack_index(self, stack: str, label: str) -> int:
        """Return the index of the shape of a stack with this label. Each such stack is drawn only once."""
        if (stack, label) not in self.stack_shapes:
            shape = self.view.shape
            markup = _svg_of(lambda group: shapes.draw_stack(group, (0, 0), stack, shape, PAGE_THEME, label))
            self.stack_shapes[stack, label] = self._index(markup)
        return self.stack_shapes[stack, label]

    def layer_shapes(self, scene: Scene) -> list[list[int]]:
        """Return the index of each single shape under a scene's stacks, and of each shape over them."""
        self.view.set_scene(scene)
        layers = self.view.draw_under_stacks, self.view.draw_over_stacks
        return [[*map(self._index, _elements_of(layer))] for layer in layers]

    def frame(self, scene: Scene) -> dict[str, Any]:
        """Return the frame of a scene. static/board.js describes the keys, as the type Frame."""
        view, position = self.view, scene.position
        view.set_scene(scene)
        stacks = [
            f"{cell}:{stack}:{self._stack_index(stack, label)}"
            for cell, stack, label in view.labelled_stacks()
        ]
        return {
            "under": self._index(_svg_of(view.draw_under_stacks)),
            "stacks": " ".join(stacks),
            "over": self._index(_svg_of(view.draw_over_stacks)),
            "turn": None if position.over else position.turn,
            "score": position.score,
            "hands": position.hands and [Phrase("{count} in hand", count=count) for count in position.hands],
        } | ({"clocks": scene.clocks} if scene.clocks else {})

    def as_dict(self) -> dict[str, Any]:
        """Return the kit. Call this after making all the frames, because each frame can add shapes."""
        return {
            "box": f"0 0 {self.view.width} {self.view.height}",
            "font": FONTS,
            "empty": Phrase("The empty board"),
            "grid": _svg_of(self.view.draw_grid),
            "cells": {cell: f"{svg_number(x)} {svg_number(y)}" for cell, (x, y) in self.view.at.items()},
            "shapes": list(self.shapes),
        }

    def whole_board(self, scene: Scene) -> str:
        """Return the SVG elements of the whole board for one scene. They are shown if JavaScript is turned off."""
        self.view.set_scene(scene)
        return _svg_of(self.view.draw)
