"""A point cloud on the drawing plane: visibility, hit testing and density images."""

from functools import cached_property

import numpy as np

from svmdesk.drawing.shapes.convex_hull import convex_hull
from svmdesk.drawing.shapes.primitives import Box, Shading, Shape
from svmdesk.drawing.shapes.style import Style
from svmdesk.drawing.shapes.viewport import Viewport, fit_ranges
from svmdesk.model.arrays import Codes, Floats, Indices
from svmdesk.model.magnitudes import LARGEST

_CELL_SIZE = 3  # side of a cell of the density image, in pixels
_BLOCK_SIZE = 1 << 15  # points binned at a time


class Cloud:
    """The plane coordinates of some points, with each point's class index.

    The visible points and the density image of the last viewport are cached, because the viewport
    does not change while the user drags C.
    """

    def __init__(self, coords: Floats, membership: Codes) -> None:
        if len(coords) and max(coords.max(), -coords.min()) > LARGEST:
            # Clipped points are still outside every viewport, but cannot cause an overflow.
            coords = coords.clip(-LARGEST, LARGEST)
        self.coordinates = coords
        self.membership = membership
        self.ranges, self.has_like_ranges = fit_ranges(coords)
        self._visible: tuple[Viewport, Indices] | None = None
        self._visible_classes: tuple[Viewport, list[int]] | None = None
        self._density_images: tuple[tuple[Viewport, Style], list[Shape]] | None = None

    @cached_property
    def minority_points(self) -> Indices:
        """Indices of the points in the smallest class."""
        return np.flatnonzero(self.membership == np.bincount(self.membership, minlength=2).argmin())

    @cached_property
    def centres(self) -> Floats:
        """The median coordinates of each class, one row per class."""
        class_indices = range(self.membership.max(initial=-1) + 1)
        return np.array(
            [np.median(self.coordinates[self.membership == k], axis=0) for k in class_indices]
        )

    @cached_property
    def hulls(self) -> list[Floats]:
        """The vertices of the convex hulls of classes 0 and 1."""
        return [
            convex_hull(self.coordinates[self.membership == class_index]) for class_index in (0, 1)
        ]

    def visible(self, viewport: Viewport) -> Indices:
        """Indices of the points inside the viewport."""
        cached = self._visible
        if cached is None or cached[0] != viewport:
            cached = self._visible = viewport, viewport.contains(self.coordinates).nonzero()[0]
        return cached[1]

    def visible_classes(self, viewport: Viewport) -> list[int]:
        """The class indices of the points inside the viewport, in ascending order."""
        cached = self._visible_classes
        if cached is None or cached[0] != viewport:
            counts = np.bincount(self.membership[self.visible(viewport)])
            cached = self._visible_classes = viewport, np.flatnonzero(counts).tolist()
        return cached[1]

    def nearest(self, viewport: Viewport, pixel: Floats, radius: float) -> int | None:
        """Index of the point nearest to `pixel`, or None if none is within `radius` pixels."""
        first, second = viewport.coordinates(np.array([pixel - radius, pixel + radius]))
        candidates = self.within(first, second)
        distances = np.hypot(*(viewport.pixels(self.coordinates[candidates]) - pixel).T)
        return int(candidates[distances.argmin()]) if (distances <= radius).any() else None

    def within(self, corner: Floats, opposite: Floats) -> Indices:
        """Indices of the points in the rectangle with these corners, in plane coordinates."""
        low, high = np.minimum(corner, opposite), np.maximum(corner, opposite)
        x, y = self.coordinates.T
        strip: Indices = ((x >= low[0]) & (x <= high[0])).nonzero()[0]
        return strip.compress((y[strip] >= low[1]) & (y[strip] <= high[1]))

    def density_images(self, viewport: Viewport, style: Style) -> list[Shape]:
        """One density image per class. Even a cell with a single point is visible."""
        cached = self._density_images
        if cached is None or cached[0] != (viewport, style):
            cached = self._density_images = (
                (viewport, style),
                self._make_density_images(viewport, style),
            )
        return cached[1]

    def _make_density_images(self, viewport: Viewport, style: Style) -> list[Shape]:
        box = viewport.box
        columns, rows = int(box.width // _CELL_SIZE) + 1, int(box.height // _CELL_SIZE) + 1
        cells = np.empty(len(self.coordinates), dtype=np.intp)
        origin = viewport.ranges[0], viewport.ranges[3]
        for first in range(0, len(cells), _BLOCK_SIZE):
            block = slice(first, first + _BLOCK_SIZE)
            # Points outside the viewport fall into a border of extra cells, dropped below.
            column, row = (
                ((axis - start) * (scale / _CELL_SIZE) + 1).clip(0, count + 1).astype(np.intp)
                for axis, start, scale, count in zip(
                    self.coordinates[block].T, origin, viewport.scale, (columns, rows), strict=True
                )
            )
            layer = self.membership[block].astype(np.intp)
            cells[block] = (layer * (rows + 2) + row) * (columns + 2) + column
        layers = len(style.looks)
        counts = np.bincount(cells, minlength=layers * (rows + 2) * (columns + 2))
        counts = counts.reshape(layers, rows + 2, columns + 2)[:, 1:-1, 1:-1]
        totals = counts.sum(axis=0)
        total_opacity = 0.5 + 0.45 * np.log1p(totals, dtype=np.float32) / np.log1p(
            max(totals.max(), 2)
        )
        # Choose each layer's opacity so that the stacked layers have the cell's total opacity, and
        # each class contributes in proportion to its count in the cell.
        area, shapes = (
            Box(box.left, box.top, columns * _CELL_SIZE, rows * _CELL_SIZE),
            list[Shape](),
        )
        per_point, above = total_opacity / np.maximum(totals, 1), np.zeros(totals.shape)
        for class_index in reversed(range(layers)):
            share = per_point * counts[class_index]
            opacity = (255 * share / (1 - above)).astype(np.uint8)
            shapes.insert(0, Shading(opacity, style.class_colour(class_index), area))
            above += share
        return shapes
