"""A grid of shaded cells, each showing its number if there is room."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmdesk.drawing.shapes.primitives import Pen, Polygon, Shape, Text, outline
from svmdesk.drawing.shapes.style import Style
from svmdesk.drawing.shapes.viewport import Viewport

_CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
_DEEPEST = 0.55  # the greatest opacity of a cell, so that its text stays readable
_SMALLEST_FONT = 7


class Cell(NamedTuple):
    across: int
    up: int
    colour: str
    depth: float  # of the shading, from 0 to 1
    text: str


def cell_shapes(cells: Sequence[Cell], view: Viewport, style: Style) -> list[Shape]:
    width, height = np.abs(view.scale).tolist()
    shades: list[Shape] = []
    figures: list[Shape] = []
    for across, up, colour, depth, text in cells:
        centre = view.pixels(np.array([across, up]))
        if depth:
            shades.append(
                Polygon(centre + _CORNERS * (width - 1, height - 1), colour, _DEEPEST * depth)
            )
        if not text:
            continue
        size = min(style.font + 1, height - 2)
        size = min(size, size * 0.86 * width / style.measure(text, size)) // 1 if size > 1 else 0
        if size >= _SMALLEST_FONT:
            figures.append(Text(float(centre[0]), float(centre[1]), text, style.palette.ink, size))
    return shades + figures


def outlined(cell: tuple[float, float], view: Viewport, pen: Pen) -> Shape:
    return outline(view.pixels(_CORNERS + cell), pen)
