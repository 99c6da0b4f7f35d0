"""An occupancy grid: records which small cells of a picture are covered."""

import math
from functools import lru_cache

import numpy as np

from svmdesk.drawing.shapes.primitives import Box
from svmdesk.model.arrays import Floats, Indices, Mask

CellSet = int
"""A set of cells as a bit mask, row by row: `&` is intersection and `|` is union.

Placing labels takes hundreds of overlap tests, which are several times slower on arrays.
"""

_SPARE_COLUMNS = 24  # padding, so that dilation does not wrap into the next row


class OccupancyGrid:
    """Divides a box into square cells, and converts shapes in pixels to sets of cells."""

    def __init__(self, box: Box, cell: float) -> None:
        self._box, self._cell = box, cell
        self._columns = int(box.width / cell) + 1 + _SPARE_COLUMNS
        self._count = self._columns * (int(box.height / cell) + 1)
        self._last_segments = b"", 0  # the boundary's are asked for twice in a row

    def fits(self, x: float, y: float, half_w: float, half_h: float) -> bool:
        """Whether the rectangle with centre (x, y) and this half-size lies within the box."""
        box = self._box
        return half_w <= x - box.left <= box.width - half_w and (
            half_h <= y - box.top <= box.height - half_h
        )

    def rectangle(self, x: float, y: float, half_w: float, half_h: float) -> CellSet:
        """The cells of a rectangle with this half-size. Its centre (x, y) must be in the box."""
        x, y, cell = x - self._box.left, y - self._box.top, self._cell
        left, top = max(0, int((x - half_w) / cell)), max(0, int((y - half_h) / cell))
        width, height = int((x + half_w) / cell) + 1 - left, int((y + half_h) / cell) + 1 - top
        return _block(width, height, self._columns) << (top * self._columns + left)

    def segment(self, x: float, y: float, dx: float, dy: float) -> CellSet:
        """The cells of a short segment from (x, y) to (x + dx, y + dy), within the box."""
        cell, count = self._cell, 1 + int(math.hypot(dx, dy) / self._cell)
        x, y = (x - self._box.left) / cell, (y - self._box.top) / cell
        dx, dy = dx / cell / count, dy / cell / count
        indices = {int(y + k * dy) * self._columns + int(x + k * dx) for k in range(count + 1)}
        first = min(indices)
        return sum(1 << (each - first) for each in indices) << max(0, first)

    def segments(self, ends: Floats) -> CellSet:
        """The cells of segments, given as rows of x₁, y₁, x₂, y₂ clipped to near the box."""
        if (key := ends.tobytes()) != self._last_segments[0]:
            steps = ends[:, 2:] - ends[:, :2]
            count = 1 + int(np.abs(steps).max(initial=0) / self._cell)
            pixels = ends[:, :2, None] + steps[:, :, None] * _fractions(count)
            self._last_segments = key, self.cells_at(pixels)
        return self._last_segments[1]

    def cells_at(self, pixels: Floats) -> CellSet:
        """The cells that contain these pixels. Axis 1 of `pixels` holds x and y."""
        taken = np.zeros(self._count + 1, np.bool_)
        taken[self._indices(pixels)] = True
        return int.from_bytes(np.packbits(taken[:-1], bitorder="little").tobytes(), "little")

    def contains(self, cells: CellSet, pixels: Floats) -> Mask:
        """Whether each pixel is in one of the cells, or is outside the box.

        Axis 1 of `pixels` holds x and y.
        """
        cells = cells & ((1 << self._count) - 1) | (1 << self._count)
        packed = np.frombuffer(cells.to_bytes(self._count // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, bitorder="little").view(np.bool_)[self._indices(pixels)]

    def dilated(self, cells: CellSet, dx: float, dy: float) -> CellSet:
        """The cells, expanded by `dx` pixels to the left and right and by `dy` up and down."""
        for pixels, unit in ((dx, 1), (dy, self._columns)):
            done, wanted = 0, min(round(pixels / self._cell), _SPARE_COLUMNS)
            while done < wanted:
                step = min(done + 1, wanted - done)
                cells |= cells << step * unit | cells >> step * unit
                done += step
        return cells

    def shifted(self, cells: CellSet, dx: float, dy: float) -> CellSet:
        shift = round(dy / self._cell) * self._columns + round(dx / self._cell)
        return cells << shift if shift >= 0 else cells >> -shift

    def _indices(self, pixels: Floats) -> Indices:
        """Each pixel's cell index. All pixels outside the box get the index after the last."""
        box = self._box
        x, y = pixels[:, 0] - box.left, pixels[:, 1] - box.top
        is_inside = (x >= 0) & (x <= box.width) & (y >= 0) & (y <= box.height)
        indices = np.floor(y / self._cell) * self._columns + np.floor(x / self._cell)
        return np.where(is_inside, indices, self._count).astype(np.intp)


@lru_cache(maxsize=512)
def _fractions(count: int) -> Floats:
    """From 0 to 1 in this many steps."""
    return np.arange(count + 1) / count


@lru_cache(maxsize=512)
def _block(width: int, height: int, columns: int) -> CellSet:
    """The cells of a rectangle at the grid's origin, with its size given in cells."""
    row = (1 << min(width, columns)) - 1
    return sum(row << (k * columns) for k in range(height))
