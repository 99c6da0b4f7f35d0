"""The drawing primitives. All coordinates are pixels, with y growing downward."""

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
"""A function that returns the width in pixels of a text at a font size."""


@dataclass(frozen=True)
class Box:
    """An axis-aligned rectangle."""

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
    dash: tuple[float, ...] = ()  # lengths of dash and gap, in pen widths
    opacity: float = 1.0


@dataclass(frozen=True)
class Symbol:
    """The appearance of a marker. `size` is its diameter, and a `fill` of None is transparent."""

    form: Form
    size: float
    fill: str | None
    edge: Pen
    inner: Literal["dot", "cross"] | None = None
    ink: str = "#000000"  # colour of the inner dot or cross


@dataclass(frozen=True, eq=False)
class Polygon:
    """A filled polygon with no outline."""

    corners: Floats
    colour: str
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Segments:
    ends: Floats  # rows of x₁, y₁, x₂, y₂
    pen: Pen


@dataclass(frozen=True, eq=False)
class Region:
    """An area filled by the even-odd rule: all that is inside an odd number of the rings."""

    rings: list[Floats]
    colour: str
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Curve:
    """A polyline. Unlike in Segments, the dash pattern continues across its vertices."""

    pixels: Floats
    pen: Pen


@dataclass(frozen=True, eq=False)
class Markers:
    """The same marker at each of several pixels."""

    pixels: Floats
    symbol: Symbol


@dataclass(frozen=True)
class Text:
    """Plain text, never read as markup, centred on (x, y)."""

    x: float
    y: float
    text: str
    colour: str
    size: float
    angle: float = 0.0  # degrees, clockwise


@dataclass(frozen=True, eq=False)
class Shading:
    """An image of one colour that fills `box`, with an opacity from 0 to 255 for each cell."""

    opacity: NDArray[np.uint8]
    colour: str
    box: Box


@dataclass(frozen=True, eq=False)
class Clipped:
    """Shapes of which only the parts inside `box` are painted."""

    box: Box
    shapes: "list[Shape]"


Shape = Polygon | Region | Segments | Curve | Markers | Text | Shading | Clipped


def _radial_polygon(count: int, radii: Sequence[float], rotation: float = 0.0) -> Floats:
    """`count` vertices at equal angles, cycling through `radii`. `rotation` is in full turns."""
    angles = 2 * np.pi * (np.arange(count) / count + rotation)
    corners: Floats = np.column_stack([np.sin(angles), -np.cos(angles)])
    return corners * np.resize(np.array(radii, np.float64), (count, 1))


_ARM = np.array([[-0.42, -0.42], [-0.42, -1.05], [0.42, -1.05]])
_QUARTER_TURN = np.array([[0, 1], [-1, 0]])
CORNERS: dict[Form, Floats] = {
    "square": np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]]),
    "diamond": _radial_polygon(4, [1]),
    "triangle": _radial_polygon(3, [1.3]),
    "wedge": _radial_polygon(3, [1.3], 0.5),
    "left": _radial_polygon(3, [1.3], -0.25),
    "right": _radial_polygon(3, [1.3], 0.25),
    "pentagon": _radial_polygon(5, [1.1]),
    "hexagon": _radial_polygon(6, [1.05], 0.25),
    "star": _radial_polygon(10, [1.35, 0.68]),
    "plus": np.vstack([_ARM @ np.linalg.matrix_power(_QUARTER_TURN, turns) for turns in range(4)]),
    "hourglass": np.array([[-1, -1], [1, -1], [0.35, 0], [1, 1], [-1, 1], [-0.35, 0]]),
}
"""The vertices of each marker shape except the circle, for a marker of radius 1."""
MARKER_EXTENT = 1.35  # the largest |x| or |y| of any of those vertices


def path(pixels: Floats, pen: Pen) -> Segments:
    """The segments that join these pixels in order."""
    return Segments(np.concatenate([pixels[:-1], pixels[1:]], axis=1), pen)


def outline(corners: Floats, pen: Pen) -> Segments:
    """The edges of a closed polygon."""
    return path(np.vstack([corners, corners[:1]]), pen)


def arrow(tail: Floats, tip: Floats, pen: Pen, head: float) -> list[Shape]:
    """An arrow whose head is `head` pixels long; nothing if it is shorter than a pixel."""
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
