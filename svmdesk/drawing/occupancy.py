"""Which parts of a picture are taken, on a grid of small cells."""

import math
from functools import lru_cache

import numpy as np

from svmdesk.drawing.shapes import Box
from svmdesk.model.arrays import Floats, Indices, Mask

Area = int
"""A set of cells, with a bit for each, row by row: `&` is their overlap and `|` their union.

Placing labels takes hundreds of such tests, which cost several times as much on arrays.
"""

_SPARE_COLUMNS = 24  # so that an area that grows does not run into the next row


class Grid:
    def __init__(self, box: Box, cell: float) -> None:
        self._box, self._cell = box, cell
        self._columns = int(box.width / cell) + 1 + _SPARE_COLUMNS
        self._count = self._columns * (int(box.height / cell) + 1)

    def fits(self, x: float, y: float, across: float, down: float) -> bool:
        """Whether a rectangle that reaches so far from its centre lies within the box."""
        box = self._box
        return across <= x - box.left <= box.width - across and (
            down <= y - box.top <= box.height - down
        )

    def rectangle(self, x: float, y: float, across: float, down: float) -> Area:
        """It reaches so far from its centre, which is in the box."""
        x, y, cell = x - self._box.left, y - self._box.top, self._cell
        left, top = max(0, int((x - across) / cell)), max(0, int((y - down) / cell))
        width, height = int((x + across) / cell) + 1 - left, int((y + down) / cell) + 1 - top
        return _block(width, height, self._columns) << (top * self._columns + left)

    def stroke(self, x: float, y: float, dx: float, dy: float) -> Area:
        """A short one, from x, y and within the box."""
        cell, count = self._cell, 1 + int(math.hypot(dx, dy) / self._cell)
        x, y = (x - self._box.left) / cell, (y - self._box.top) / cell
        dx, dy = dx / cell / count, dy / cell / count
        cells = {int(y + k * dy) * self._columns + int(x + k * dx) for k in range(count + 1)}
        first = min(cells)
        return sum(1 << (each - first) for each in cells) << max(0, first)

    def strokes(self, ends: Floats) -> Area:
        """Rows of x₁, y₁, x₂, y₂, cut to near the box."""
        steps = ends[:, 2:] - ends[:, :2]
        count = 1 + int(np.abs(steps).max(initial=0) / self._cell)
        shares = np.arange(count + 1) / count
        return self.spots(ends[:, :2, None] + steps[:, :, None] * shares)

    def spots(self, pixels: Floats) -> Area:
        """The second axis holds x and y."""
        taken = np.zeros(self._count + 1, np.bool_)
        taken[self._cells(pixels)] = True
        return int.from_bytes(np.packbits(taken[:-1], bitorder="little").tobytes(), "little")

    def holds(self, area: Area, pixels: Floats) -> Mask:
        """The second axis holds x and y. What is outside the box counts as held."""
        area = area & ((1 << self._count) - 1) | (1 << self._count)
        packed = np.frombuffer(area.to_bytes(self._count // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, bitorder="little").view(np.bool_)[self._cells(pixels)]

    def grown(self, area: Area, across: float, down: float) -> Area:
        """By so many pixels on either side."""
        for pixels, unit in ((across, 1), (down, self._columns)):
            reach, wanted = 0, min(round(pixels / self._cell), _SPARE_COLUMNS)
            while reach < wanted:
                step = min(reach + 1, wanted - reach)
                area |= area << step * unit | area >> step * unit
                reach += step
        return area

    def moved(self, area: Area, dx: float, dy: float) -> Area:
        shift = round(dy / self._cell) * self._columns + round(dx / self._cell)
        return area << shift if shift >= 0 else area >> -shift

    def _cells(self, pixels: Floats) -> Indices:
        """All that is outside the box shares one cell past the last."""
        box = self._box
        x, y = pixels[:, 0] - box.left, pixels[:, 1] - box.top
        is_inside = (x >= 0) & (x <= box.width) & (y >= 0) & (y <= box.height)
        cells = np.floor(y / self._cell) * self._columns + np.floor(x / self._cell)
        return np.where(is_inside, cells, self._count).astype(np.intp)


@lru_cache(maxsize=512)
def _block(width: int, height: int, columns: int) -> Area:
    row = (1 << min(width, columns)) - 1
    return sum(row << (down * columns) for down in range(height))
