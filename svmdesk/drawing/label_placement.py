"""Place labels where they cover neither a point nor another label, or not at all."""

import math
from collections.abc import Iterable

import numpy as np

from svmdesk.drawing.shapes import Box, Polygon, Shape, Text
from svmdesk.drawing.style import Style
from svmdesk.model.arrays import Floats, Indices

_CELL = 4  # pixels
_LINE, _POINT, _LABEL = 1, 2, 4
_SHARES = np.array([0.94, 0.06, 0.84, 0.16, 0.72, 0.28, 0.6, 0.4])
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


class LabelPlacer:
    def __init__(self, box: Box, style: Style) -> None:
        self.shapes: list[Shape] = []
        self._box = box
        self._style = style
        self._taken = np.zeros((int(box.height / _CELL) + 1, int(box.width / _CELL) + 1), np.uint8)

    def continued(self) -> "LabelPlacer":
        """For more labels among these, leaving these as they are."""
        more = LabelPlacer(self._box, self._style)
        more._taken[:] = self._taken
        return more

    def avoid(self, pixels: Floats, radius: float, *, strictly: bool = True) -> None:
        """A label with no other place may cover what is not avoided `strictly`."""
        self._take(pixels, radius, _POINT if strictly else _LINE)

    def _take(self, pixels: Floats, radius: float, kind: int) -> None:
        reach = np.arange(-round(radius / _CELL), round(radius / _CELL) + 1)
        rows, columns = self._taken.shape
        across, down = self._cells(pixels).T
        down = np.minimum(np.maximum(down[:, None] + reach, 0), rows - 1)
        across = np.minimum(np.maximum(across[:, None] + reach, 0), columns - 1)
        self._taken.reshape(-1)[(down * columns)[:, :, None] + across[:, None, :]] |= np.uint8(kind)

    def avoid_line(self, ends: Floats, *, strictly: bool = False) -> None:
        shares = np.linspace(0, 1, 2 + min(int(math.dist(*ends) / _CELL), 600))
        self.avoid(ends[0] + np.outer(shares, ends[1] - ends[0]), 0, strictly=strictly)

    def have_room(self, pixels: Floats, gap: float, sample: str) -> Indices:
        """Which of many places have a side where a text as long as the sample covers no point."""
        size = self._style.font
        half = np.array([self._style.measure(sample, size) / 2, size * 0.55])
        sides = np.array(around(0, 0, gap))
        # A text is about as high as a mark, so a few probes along it find any that is in the way.
        probes = np.outer(np.linspace(-1, 1, 5), (half[0], 0))
        offsets = (sides[:, :2] + sides[:, 2:] * half)[:, None] + probes
        columns = self._taken.shape[1]
        cells = self._cells(pixels)
        steps = (offsets / _CELL).round().astype(np.intp) @ (1, columns)
        covered = self._taken.take((cells @ (1, columns))[:, None, None] + steps, mode="clip")
        return np.flatnonzero((covered < _POINT).all(axis=2).any(axis=1))

    def beside(
        self,
        text: str,
        colour: str,
        places: Iterable[tuple[float, float, float, float]],
        *,
        insist: bool = False,
    ) -> tuple[float, float] | None:
        """Try each (x, y, dx, dy): next to x, y in that direction. Returns the x, y that it took.

        `insist` lets the text cover points.
        """
        size = self._style.font
        width, height = self._style.measure(text, size) / 2 + 1, size * 0.55
        best, least = None, _LABEL if insist else _POINT
        for x, y, dx, dy in places:
            centre = x + dx * width, y + dy * height
            area = self._area(*centre, width, height)
            if area is not None and (covered := self._taken[area].max()) < least:
                best, least = ((x, y), centre, area), covered
                if not covered:
                    break
        if best is None:
            return None
        anchor, (x, y), area = best
        self._taken[area] = _LABEL
        if least:
            patch = Box(x - width, y - height, 2 * width, 2 * height)
            self.shapes.append(Polygon(patch.corners, self._style.palette.paper, 0.8))
        self.shapes.append(Text(x, y, text, colour, size))
        return anchor

    def along(self, text: str, colour: str, ends: Floats, outward: Floats, *, insist: bool) -> None:
        """Write beside a line, on its `outward` side and near an end if there is room."""
        size = self._style.font
        length, half = math.dist(*ends), self._style.measure(text, size) / 2
        along = (ends[1] - ends[0]) / length
        across = np.array([-along[1], along[0]])
        across *= math.copysign(size, across @ outward)
        feet = ends[0] + np.outer(half + _SHARES * (length - 2 * half), along)
        centres = np.concatenate([feet + across, feet - across])
        steps = np.outer(np.linspace(-half, half, 2 + int(half / _CELL)), along)
        body = np.concatenate([steps - across * 0.35, steps + across * 0.35])
        cells = self._cells(centres[:, None] + body)
        inside = ((cells > 0) & (cells < np.array(self._taken.shape[::-1]) - 1)).all(axis=(1, 2))
        covered = self._taken[cells[inside, :, 1], cells[inside, :, 0]]
        crowding = (covered >= _POINT).sum(axis=1) + covered.any(axis=1) / 2
        crowding[covered.max(axis=1) >= (_LABEL if insist else _LINE)] = np.inf
        if length < 2 * half or not np.isfinite(crowding).any():
            return
        centre = centres[inside][crowding.argmin()]
        self._take(centre + body, _CELL, _LABEL)
        if crowding.min() >= 1:
            patch = centre + _CORNERS @ np.array([along * (half + 1), across * 0.55])
            self.shapes.append(Polygon(patch, self._style.palette.paper, 0.8))
        angle = math.degrees(math.atan2(along[1], along[0]))
        self.shapes.append(
            Text(centre[0], centre[1], text, colour, size, -90 if angle > 89.9 else angle)
        )

    def _cells(self, pixels: Floats) -> Indices:
        return ((pixels - (self._box.left, self._box.top)) / _CELL).astype(np.intp)

    def _area(self, x: float, y: float, width: float, height: float) -> tuple[slice, slice] | None:
        x, y = x - self._box.left, y - self._box.top
        if not (width <= x <= self._box.width - width and height <= y <= self._box.height - height):
            return None
        rows = slice(int((y - height) / _CELL), int((y + height) / _CELL) + 1)
        return rows, slice(int((x - width) / _CELL), int((x + width) / _CELL) + 1)


def around(x: float, y: float, gap: float) -> list[tuple[float, float, float, float]]:
    """Places for `LabelPlacer.beside` on every side of a point."""
    sides = ((1, 0), (-1, 0), (0, -1), (0, 1))
    places = [(x + dx * gap, y + dy * gap, dx, dy) for dx, dy in sides]
    corners = ((1, -1), (-1, -1), (1, 1), (-1, 1))
    return [*places, *((x + dx * gap * 0.7, y + dy * gap * 0.8, dx, dy) for dx, dy in corners)]
