"""The few shapes that every picture is made of, in pixels with y growing downward."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Floats

Form = Literal[
    "circle",
    "square",
    "diamond",
    "triangle",
    "wedge",
    "left",
    "right",
    "pentagon",
    "hexagon",
    "star",
    "plus",
    "hourglass",
]
Measure = Callable[[str, float], float]
"""The width of a text at a font size."""


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def corners(self) -> Floats:
        left, top, right, bottom = self.left, self.top, self.right, self.bottom
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])


@dataclass(frozen=True)
class Pen:
    colour: str
    width: float = 1.0
    dash: tuple[float, ...] = ()  # in pen widths
    opacity: float = 1.0


@dataclass(frozen=True)
class Symbol:
    form: Form
    size: float
    fill: str | None
    edge: Pen
    inner: Literal["dot", "cross"] | None = None
    ink: str = "#000000"  # of the dot or the cross


@dataclass(frozen=True, eq=False)
class Polygon:
    corners: Floats
    colour: str
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Segments:
    ends: Floats  # rows of x₁, y₁, x₂, y₂
    pen: Pen


@dataclass(frozen=True, eq=False)
class Region:
    """All that lies within an odd number of the rings."""

    rings: list[Floats]
    colour: str
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Curve:
    """Its dashes run on from one piece to the next."""

    places: Floats
    pen: Pen


@dataclass(frozen=True, eq=False)
class Marks:
    places: Floats
    symbol: Symbol


@dataclass(frozen=True)
class Text:
    """Always plain text, centred on its place."""

    x: float
    y: float
    text: str
    colour: str
    size: float
    angle: float = 0.0  # degrees, clockwise


@dataclass(frozen=True, eq=False)
class Shading:
    """One colour, at an opacity of 0 to 255 for each cell of a grid."""

    opacity: NDArray[np.uint8]
    colour: str
    box: Box


@dataclass(frozen=True, eq=False)
class Clipped:
    box: Box
    shapes: "list[Shape]"


Shape = Polygon | Region | Segments | Curve | Marks | Text | Shading | Clipped


def _around(count: int, radii: Sequence[float], turn: float = 0.0) -> Floats:
    angles = 2 * np.pi * (np.arange(count) / count + turn)
    corners: Floats = np.column_stack([np.sin(angles), -np.cos(angles)])
    return corners * np.resize(np.array(radii, np.float64), (count, 1))


_ARM = np.array([[-0.42, -0.42], [-0.42, -1.05], [0.42, -1.05]])
_QUARTER_TURN = np.array([[0, 1], [-1, 0]])
CORNERS: dict[Form, Floats] = {
    "square": np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]]),
    "diamond": _around(4, [1]),
    "triangle": _around(3, [1.3]),
    "wedge": _around(3, [1.3], 0.5),
    "left": _around(3, [1.3], -0.25),
    "right": _around(3, [1.3], 0.25),
    "pentagon": _around(5, [1.1]),
    "hexagon": _around(6, [1.05], 0.25),
    "star": _around(10, [1.35, 0.68]),
    "plus": np.vstack([_ARM @ np.linalg.matrix_power(_QUARTER_TURN, turns) for turns in range(4)]),
    "hourglass": np.array([[-1, -1], [1, -1], [0.35, 0], [1, 1], [-1, 1], [-0.35, 0]]),
}
"""Of each form but the circle, for a mark of radius 1."""
MARK_REACH = 1.35  # in radii: the farthest that any corner lies across or up


def path(places: Floats, pen: Pen) -> Segments:
    return Segments(np.concatenate([places[:-1], places[1:]], axis=1), pen)


def outline(corners: Floats, pen: Pen) -> Segments:
    return path(np.vstack([corners, corners[:1]]), pen)


def arrow(tail: Floats, tip: Floats, pen: Pen, head: float) -> list[Shape]:
    (x, y), (tip_x, tip_y) = tail.tolist(), tip.tolist()
    length = math.hypot(tip_x - x, tip_y - y)
    if length < 1:
        return []
    dx, dy = ((to - start) / length * min(head, length) for start, to in ((x, tip_x), (y, tip_y)))
    barbs = [(tip_x - dx - side * dy, tip_y - dy + side * dx) for side in (0.38, -0.38)]
    return [
        Segments(np.array([[x, y, tip_x - 0.8 * dx, tip_y - 0.8 * dy]]), pen),
        Polygon(np.array([(tip_x, tip_y), *barbs]), pen.colour),
    ]
