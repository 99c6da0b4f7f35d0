"""Many places on the plane: which are in view, and how densely they lie."""

from functools import cached_property

import numpy as np

from svmdesk.drawing.hulls import convex_hull
from svmdesk.drawing.shapes import Box, Shading, Shape
from svmdesk.drawing.style import Style
from svmdesk.drawing.viewport import Viewport, fitted
from svmdesk.model.arrays import Codes, Floats, Indices
from svmdesk.model.magnitudes import LARGEST

_CELL = 3  # pixels
_BLOCK = 1 << 15


class Cloud:
    """Remembers its last answers, as the view stays put while C moves."""

    def __init__(self, places: Floats, membership: Codes) -> None:
        if len(places) and max(places.max(), -places.min()) > LARGEST:
            places = places.clip(-LARGEST, LARGEST)  # out of every view, but safe to compute with
        self.places = places
        self.membership = membership
        self.ranges, self.has_like_ranges = fitted(places)
        self._visible: tuple[Viewport, Indices] | None = None
        self._shading: tuple[tuple[Viewport, Style], list[Shape]] | None = None

    @cached_property
    def rare(self) -> Indices:
        """The points of the smallest class."""
        return np.flatnonzero(self.membership == np.bincount(self.membership, minlength=2).argmin())

    @cached_property
    def centres(self) -> Floats:
        """Each class's median place."""
        places = range(self.membership.max(initial=-1) + 1)
        return np.array([np.median(self.places[self.membership == k], axis=0) for k in places])

    @cached_property
    def hulls(self) -> list[Floats]:
        """The corners for each of two classes."""
        return [convex_hull(self.places[self.membership == place]) for place in (0, 1)]

    def visible(self, viewport: Viewport) -> Indices:
        known = self._visible
        if known is None or known[0] != viewport:
            known = self._visible = viewport, viewport.holds(self.places).nonzero()[0]
        return known[1]

    def nearest(self, viewport: Viewport, pixel: Floats, reach: float) -> int | None:
        """The point within so many pixels that is nearest."""
        first, second = viewport.places(np.array([pixel - reach, pixel + reach]))
        near = self.within(first, second)
        distances = np.hypot(*(viewport.pixels(self.places[near]) - pixel).T)
        return int(near[distances.argmin()]) if (distances <= reach).any() else None

    def within(self, corner: Floats, opposite: Floats) -> Indices:
        low, high = np.minimum(corner, opposite), np.maximum(corner, opposite)
        x, y = self.places.T
        strip: Indices = ((x >= low[0]) & (x <= high[0])).nonzero()[0]
        return strip.compress((y[strip] >= low[1]) & (y[strip] <= high[1]))

    def shading(self, viewport: Viewport, style: Style) -> list[Shape]:
        """A density image for each class, in which even a lone point shows."""
        known = self._shading
        if known is None or known[0] != (viewport, style):
            known = self._shading = (viewport, style), self._shade(viewport, style)
        return known[1]

    def _shade(self, viewport: Viewport, style: Style) -> list[Shape]:
        box = viewport.box
        columns, rows = int(box.width // _CELL) + 1, int(box.height // _CELL) + 1
        cells = np.empty(len(self.places), dtype=np.intp)
        corners = viewport.ranges[0], viewport.ranges[3]
        for first in range(0, len(cells), _BLOCK):
            block = slice(first, first + _BLOCK)
            # A rim of cells, dropped below, catches all that is out of view.
            across, down = (
                ((axis - corner) * (scale / _CELL) + 1).clip(0, count + 1).astype(np.intp)
                for axis, corner, scale, count in zip(
                    self.places[block].T, corners, viewport.scale, (columns, rows), strict=True
                )
            )
            layer = self.membership[block].astype(np.intp)
            cells[block] = (layer * (rows + 2) + down) * (columns + 2) + across
        layers = len(style.looks)
        counts = np.bincount(cells, minlength=layers * (rows + 2) * (columns + 2))
        counts = counts.reshape(layers, rows + 2, columns + 2)[:, 1:-1, 1:-1]
        totals = counts.sum(axis=0)
        levels = 0.5 + 0.45 * np.log1p(totals, dtype=np.float32) / np.log1p(max(totals.max(), 2))
        # The layers add up to that opacity, and their mix is the classes' shares of the cell.
        area, shapes = Box(box.left, box.top, columns * _CELL, rows * _CELL), list[Shape]()
        unit, above = levels / np.maximum(totals, 1), np.zeros(totals.shape)
        for place in reversed(range(layers)):
            share = unit * counts[place]
            opacity = (255 * share / (1 - above)).astype(np.uint8)
            shapes.insert(0, Shading(opacity, style.class_colour(place), area))
            above += share
        return shapes
