"""The few shapes that every picture is made of, in pixels with y growing downward."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Floats

Form = Literal["circle", "square", "diamond"]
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


Shape = Polygon | Segments | Marks | Text | Shading | Clipped


def path(places: Floats, pen: Pen) -> Segments:
    return Segments(np.hstack([places[:-1], places[1:]]), pen)


def outline(corners: Floats, pen: Pen) -> Segments:
    return path(np.vstack([corners, corners[:1]]), pen)


def arrow(tail: Floats, tip: Floats, pen: Pen, head: float) -> list[Shape]:
    length = float(np.hypot(*(tip - tail)))
    if length < 1:
        return []
    along = (tip - tail) / length * min(head, length)
    across = np.array([-along[1], along[0]]) * 0.38
    return [
        path(np.array([tail, tip - along * 0.8]), pen),
        Polygon(np.array([tip, tip - along + across, tip - along - across]), pen.colour),
    ]
