"""Maps plane coordinates to pixels, and clips lines and polygons to the visible area."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from svmdesk.drawing.shapes.primitives import Box
from svmdesk.model.arrays import EPSILON, Floats, Mask
from svmdesk.model.magnitudes import LARGEST
from svmdesk.phrasing.notation import number

Ranges = tuple[float, float, float, float]  # left, right, bottom, top

_MAX_SPAN_RATIO = 5  # largest ratio of the axes' spans that still suits equal scales
_MAX_PIXELS = 1e100
_CLIP_MARGIN = 9.5  # clipped segments may extend this many pixels outside the box
_MIN_SPAN = 1e-200  # with a smaller span, the pixels per unit would overflow
_EMPTY_PLANE: Ranges = (-0.7, 8.7, -0.7, 6.7)


@dataclass(frozen=True)
class Viewport:
    """Shows the plane coordinates within `ranges` in the pixel rectangle `box`."""

    ranges: Ranges
    box: Box

    @cached_property
    def scale(self) -> Floats:
        """Pixels per unit along x and y. The second is negative, as pixel y grows downward."""
        left, right, bottom, top = self.ranges
        return np.array([self.box.width / (right - left), -self.box.height / (top - bottom)])

    @cached_property
    def _top_left(self) -> tuple[Floats, Floats]:
        """The top left corner, in plane coordinates and in pixels."""
        return np.array([self.ranges[0], self.ranges[3]]), np.array([self.box.left, self.box.top])

    def pixels(self, coords: Floats) -> Floats:
        """Convert plane coordinates to pixels."""
        return (coords - self._top_left[0]) * self.scale + self._top_left[1]

    def coordinates(self, pixels: Floats) -> Floats:
        """Convert pixels to plane coordinates."""
        return (pixels - self._top_left[1]) / self.scale + self._top_left[0]

    def contains(self, coords: Floats) -> Mask:
        """Whether each point, given in plane coordinates, is visible."""
        left, right, bottom, top = self.ranges
        x, y = coords.T
        inside: Mask = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
        return inside

    def to_margin(self, w: Floats) -> Floats:
        """The vector in pixels from the boundary to the line w·x + b = 1.

        That is w/‖w‖² on the plane, computed without ‖w‖², which may underflow.
        """
        norm = math.hypot(*w)
        direction = w / norm * self.scale
        return direction * min(1 / norm, _MAX_PIXELS / math.hypot(*direction))

    def band(self, w: Floats, b: float, low: float, high: float) -> Floats:
        """The visible polygon, in pixels, where low ≤ w·x + b ≤ high."""
        polygon = self._corner_values(w, b)
        if low > -math.inf:
            polygon = _clip_polygon(polygon, 1, low)
        if high < math.inf:
            polygon = _clip_polygon(polygon, -1, high)
        return np.array(polygon).reshape(-1, 3)[:, :2]

    def line(self, w: Floats, b: float, level: float = 0.0) -> Floats | None:
        """The ends, in pixels, of the visible part of w·x + b = level; None if there is none."""
        polygon = self._corner_values(w, b)
        if all(abs(value - level) <= 16 * EPSILON * abs(level) for _, _, value in polygon):
            return None  # w·x is lost in the rounding of b, so the line could be anywhere
        ends = [c[:2] for c in _clip_polygon(polygon, 1, level) if c[2] == level]
        return np.array([min(ends), max(ends)]) if len(set(ends)) > 1 else None

    def clipped(self, ends: Floats) -> Floats:
        """Clip segments to just outside the box, and drop those that miss it.

        Distant ends are slow to paint, and their coordinates are too large for TeX.
        """
        start, step = ends[:, :2], ends[:, 2:] - ends[:, :2]
        with np.errstate(divide="ignore", invalid="ignore"):
            times = (
                self.box.corners[[0, 2], None] + [[[-_CLIP_MARGIN]], [[_CLIP_MARGIN]]] - start
            ) / step
        enter = times.min(axis=0).max(axis=1, initial=0)
        leave = times.max(axis=0).min(axis=1, initial=1)
        visible = enter <= leave
        return np.hstack(
            [start[visible] + t[visible, None] * step[visible] for t in (enter, leave)]
        )

    def limited_ends(self, starts: Floats, steps: Floats) -> Floats:
        """The ends `starts + steps`, with each step shortened to about the size of the box.

        The starts are pixels in the box, so a shortened step still ends outside it.
        """
        longest = np.maximum(np.abs(steps[:, 0]), np.abs(steps[:, 1]))
        max_length = max(self.box.width, self.box.height) + _CLIP_MARGIN
        return starts + steps * (max_length / np.maximum(longest, max_length))[:, None]

    def clip_polygon(self, corners: Floats) -> Floats:
        """Clip a convex polygon, given in pixels, to the box."""
        box, polygon = self.box, [(x, y, 0.0) for x, y in corners.tolist()]
        sides = (0, 1, box.left), (0, -1, box.right), (1, 1, box.top), (1, -1, box.bottom)
        for axis, side, level in sides:
            polygon = _clip_polygon([(c[0], c[1], c[axis]) for c in polygon], side, level)
        return np.array(polygon).reshape(-1, 3)[:, :2]

    def grid_steps(self, spacing: float) -> tuple[float, float]:
        """Round tick intervals for x and y that put ticks at least `spacing` pixels apart."""
        x_step, y_step = (round_step(spacing / abs(scale)) for scale in self.scale)
        widest = max(len(text) for _, text in ticks(*self.ranges[:2], x_step))
        return round_step(spacing * max(1, widest / 2.8) / self.scale[0]), y_step

    @cached_property
    def _corners(self) -> list[list[float]]:
        """Each corner of the box as (pixel x, pixel y, plane x, plane y)."""
        corners: list[list[float]] = np.hstack(
            [self.box.corners, self.coordinates(self.box.corners)]
        ).tolist()
        return corners

    def _corner_values(self, w: Floats, b: float) -> list[tuple[float, float, float]]:
        """Each corner of the box as (pixel x, pixel y, w·x + b)."""
        (w1, w2), b = w.tolist(), float(b)
        return [(x, y, x1 * w1 + x2 * w2 + b) for x, y, x1, x2 in self._corners]


def _clip_polygon(
    polygon: list[tuple[float, float, float]], side: int, level: float
) -> list[tuple[float, float, float]]:
    """Clip a convex polygon of (x, y, value) vertices to side·(value − level) ≥ 0."""
    kept = []
    for (x, y, value), (next_x, next_y, next_value) in zip(
        polygon, polygon[1:] + polygon[:1], strict=True
    ):
        if side * (value - level) >= 0:
            kept.append((x, y, value))
        if min(value, next_value) < level < max(value, next_value):
            t = (level - value) / (next_value - value)
            kept.append((x + t * (next_x - x), y + t * (next_y - y), level))
    return kept


def round_step(minimum: float) -> float:
    """The smallest step of 1, 2 or 5 times a power of ten that reaches `minimum`."""
    power = math.floor(math.log10(minimum))
    return next(s for digit in (1, 2, 5, 10) if (s := float(f"{digit}e{power}")) >= minimum * 0.999)


def on_grid(value: float, step: float) -> float:
    """The multiple of `step` nearest to `value`, rounded to a short decimal."""
    return round(round(value / step) * step, 1 - math.floor(math.log10(step))) + 0.0


@lru_cache(maxsize=16)
def ticks(low: float, high: float, step: float) -> list[tuple[float, str]]:
    """The multiples of `step` from `low` to `high`, as (value, label) pairs."""
    multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [(value := on_grid(k * step, step), number(value, 15)) for k in multiples]


def fit_ranges(coords: Floats) -> tuple[Ranges, bool]:
    """Axis ranges that contain the points, and whether their spans suit equal scales."""
    if len(coords) and max(coords.max(), -coords.min()) >= LARGEST:
        coords = coords[(np.abs(coords) < LARGEST).all(axis=1)]
    if not len(coords):
        return _EMPTY_PLANE, True
    low, high = (np.array([extreme(axis) for axis in coords.T]) for extreme in (np.min, np.max))
    spans = high - low
    spans = np.where(spans > 1e-12 * np.abs(high), spans, spans.max() or 4 + 1e-6 * abs(high))
    spans = np.maximum(spans, np.maximum(1e-12 * np.abs(high), _MIN_SPAN))
    (left, bottom), (right, top) = ((low + high) / 2 + side * 0.6 * spans for side in (-1, 1))
    ranges = float(left), float(right), float(bottom), float(top)
    return ranges, bool(spans.max() <= _MAX_SPAN_RATIO * spans.min())


def with_equal_scales(ranges: Ranges, box: Box) -> Ranges:
    """The ranges, with one of them widened so that both axes have the same scale."""
    left, right, bottom, top = ranges
    unit = max((right - left) / box.width, (top - bottom) / box.height) / 2
    x, y = (left + right) / 2, (bottom + top) / 2
    return x - unit * box.width, x + unit * box.width, y - unit * box.height, y + unit * box.height
