"""The part of the plane that is shown, and the geometry of lines within it."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from svmdesk.drawing.shapes import Box
from svmdesk.model.arrays import EPSILON, Floats, Mask
from svmdesk.model.magnitudes import LARGEST
from svmdesk.phrasing.notation import number

Ranges = tuple[float, float, float, float]  # left, right, bottom, top

_MOST_UNEQUAL = 5
_FAR_PIXELS = 1e100
_RIM = 9.5  # pixels outside the box
_LEAST_SPAN = 1e-200  # or the pixels to a unit would overflow
_EMPTY_PLANE: Ranges = (-0.7, 8.7, -0.7, 6.7)


@dataclass(frozen=True)
class Viewport:
    ranges: Ranges
    box: Box

    @cached_property
    def scale(self) -> Floats:
        """Pixels per unit, across and up."""
        left, right, bottom, top = self.ranges
        return np.array([self.box.width / (right - left), -self.box.height / (top - bottom)])

    @cached_property
    def _corner(self) -> tuple[Floats, Floats]:
        return np.array([self.ranges[0], self.ranges[3]]), np.array([self.box.left, self.box.top])

    def pixels(self, places: Floats) -> Floats:
        return (places - self._corner[0]) * self.scale + self._corner[1]

    def places(self, pixels: Floats) -> Floats:
        return (pixels - self._corner[1]) / self.scale + self._corner[0]

    def holds(self, places: Floats) -> Mask:
        left, right, bottom, top = self.ranges
        x, y = places.T
        inside: Mask = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
        return inside

    def to_margin(self, w: Floats) -> Floats:
        """The step in pixels from the boundary to w·x + b = 1. ‖w‖² itself may underflow."""
        norm = math.hypot(*w)
        direction = w / norm * self.scale
        return direction * min(1 / norm, _FAR_PIXELS / math.hypot(*direction))

    def band(self, w: Floats, b: float, low: float, high: float) -> Floats:
        """The visible polygon, in pixels, where low ≤ w·x + b ≤ high."""
        ring = self._corner_values(w, b)
        if low > -math.inf:
            ring = _cut(ring, 1, low)
        if high < math.inf:
            ring = _cut(ring, -1, high)
        return np.array(ring).reshape(-1, 3)[:, :2]

    def line(self, w: Floats, b: float, level: float = 0.0) -> Floats | None:
        """The two ends, in pixels, of the visible part of w·x + b = level."""
        ring = self._corner_values(w, b)
        if all(abs(value - level) <= 16 * EPSILON * abs(level) for _, _, value in ring):
            return None  # w·x is lost in the rounding of b, so the line could be anywhere
        ends = [c[:2] for c in _cut(ring, 1, level) if c[2] == level]
        return np.array([min(ends), max(ends)]) if len(set(ends)) > 1 else None

    def clipped(self, ends: Floats) -> Floats:
        """Segments cut to near the box: far ends are slow to paint, and too large for TeX."""
        start, step = ends[:, :2], ends[:, 2:] - ends[:, :2]
        with np.errstate(divide="ignore", invalid="ignore"):
            times = (self.box.corners[[0, 2], None] + [[[-_RIM]], [[_RIM]]] - start) / step
        enter = times.min(axis=0).max(axis=1, initial=0)
        leave = times.max(axis=0).min(axis=1, initial=1)
        seen = enter <= leave
        return np.hstack([start[seen] + t[seen, None] * step[seen] for t in (enter, leave)])

    def cut_short(self, starts: Floats, steps: Floats) -> Floats:
        """Where steps from pixels in the box end, if they stop soon after they leave it."""
        longest = np.maximum(np.abs(steps[:, 0]), np.abs(steps[:, 1]))
        reach = max(self.box.width, self.box.height) + _RIM
        return starts + steps * (reach / np.maximum(longest, reach))[:, None]

    def inside(self, corners: Floats) -> Floats:
        """The part of a convex polygon of pixels that lies in the box."""
        box, ring = self.box, [(x, y, 0.0) for x, y in corners.tolist()]
        sides = (0, 1, box.left), (0, -1, box.right), (1, 1, box.top), (1, -1, box.bottom)
        for axis, side, level in sides:
            ring = _cut([(c[0], c[1], c[axis]) for c in ring], side, level)
        return np.array(ring).reshape(-1, 3)[:, :2]

    def grid_steps(self, spacing: float) -> tuple[float, float]:
        """Round steps, at least so many pixels apart."""
        across, up = (_round_step(spacing / abs(scale)) for scale in self.scale)
        widest = max(len(text) for _, text in ticks(*self.ranges[:2], across))
        return _round_step(spacing * max(1, widest / 2.8) / self.scale[0]), up

    @cached_property
    def _corners(self) -> list[list[float]]:
        """Each as its pixel and its place."""
        corners: list[list[float]] = np.hstack(
            [self.box.corners, self.places(self.box.corners)]
        ).tolist()
        return corners

    def _corner_values(self, w: Floats, b: float) -> list[tuple[float, float, float]]:
        (across, up), b = w.tolist(), float(b)
        return [(x, y, x1 * across + x2 * up + b) for x, y, x1, x2 in self._corners]


def _cut(
    ring: list[tuple[float, float, float]], side: int, level: float
) -> list[tuple[float, float, float]]:
    """The part of a convex polygon of (x, y, value) on one side of a level."""
    kept = []
    for (x, y, value), (next_x, next_y, next_value) in zip(ring, ring[1:] + ring[:1], strict=True):
        if side * (value - level) >= 0:
            kept.append((x, y, value))
        if min(value, next_value) < level < max(value, next_value):
            share = (level - value) / (next_value - value)
            kept.append((x + share * (next_x - x), y + share * (next_y - y), level))
    return kept


def _round_step(least: float) -> float:
    power = math.floor(math.log10(least))
    return next(s for digit in (1, 2, 5, 10) if (s := float(f"{digit}e{power}")) >= least * 0.999)


def on_grid(value: float, step: float) -> float:
    """The nearest multiple of the step, as the short decimal that it is meant to be."""
    return round(round(value / step) * step, 1 - math.floor(math.log10(step))) + 0.0


@lru_cache(maxsize=16)
def ticks(low: float, high: float, step: float) -> list[tuple[float, str]]:
    places = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [(value := on_grid(place * step, step), number(value, 15)) for place in places]


def fitted(places: Floats) -> tuple[Ranges, bool]:
    """Ranges that hold the places, and whether they are alike enough for equal scales."""
    if len(places) and max(places.max(), -places.min()) >= LARGEST:
        places = places[(np.abs(places) < LARGEST).all(axis=1)]
    if not len(places):
        return _EMPTY_PLANE, True
    low, high = (np.array([extreme(axis) for axis in places.T]) for extreme in (np.min, np.max))
    spans = high - low
    spans = np.where(spans > 1e-12 * np.abs(high), spans, spans.max() or 4 + 1e-6 * abs(high))
    spans = np.maximum(spans, np.maximum(1e-12 * np.abs(high), _LEAST_SPAN))
    (left, bottom), (right, top) = ((low + high) / 2 + side * 0.6 * spans for side in (-1, 1))
    ranges = float(left), float(right), float(bottom), float(top)
    return ranges, bool(spans.max() <= _MOST_UNEQUAL * spans.min())


def equalised(ranges: Ranges, box: Box) -> Ranges:
    """The ranges, with one of them widened so that both axes have the same scale."""
    left, right, bottom, top = ranges
    unit = max((right - left) / box.width, (top - bottom) / box.height) / 2
    x, y = (left + right) / 2, (bottom + top) / 2
    return x - unit * box.width, x + unit * box.width, y - unit * box.height, y + unit * box.height
