"""Place labels where they cover neither a point nor another label, or not at all."""

import copy
import math
from collections.abc import Iterable, Iterator

import numpy as np

from svmdesk.drawing.occupancy import Area, Grid
from svmdesk.drawing.shapes import Box, Polygon, Shape, Text
from svmdesk.drawing.style import Style
from svmdesk.model.arrays import Floats, Indices

Place = tuple[float, float, float, float]
"""x, y, dx, dy: next to x, y in that direction."""

_CELL = 3  # pixels
_HALF_HEIGHT = 0.55  # font sizes
_PATCH_OPACITY = 0.85
_SHARES = (0.96, 0.04, 0.88, 0.12, 0.8, 0.2, 0.72, 0.28, 0.64, 0.36, 0.56, 0.44)
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
_COVERING_A_LINE = 0.5  # is better than covering one cell of a point
_DIAGONAL = 0.72
# In gaps: how far from a point's label the other points stay that it might belong to.
_CLEARANCE, _CLEARANCE_WITH_A_LEADER = 1.35, 1.7
_SHORTEST_LEADER = 1.2


class LabelPlacer:
    def __init__(self, box: Box, style: Style) -> None:
        self.shapes: list[Shape] = []
        self.grid = Grid(box, _CELL * style.zoom)
        self._box = box
        self._style = style
        self._lines: Area = 0  # may be covered, with a patch of paper under the text
        self._marks: Area = 0
        self._kept: Area = 0  # the marks and all else that is covered only by a label that insists
        self._labels: Area = 0

    def continued(self) -> "LabelPlacer":
        """For more labels among these, leaving these as they are."""
        more = copy.copy(self)
        more.shapes = []
        return more

    def avoid(self, pixels: Floats, radius: float, *, strictly: bool = True) -> None:
        """A label with no other place may cover what is not avoided `strictly`."""
        area = self.grid.grown(self.grid.spots(pixels), radius, radius)
        if strictly:
            self._marks |= area
        self.avoid_area(area, strictly=strictly)

    def avoid_line(self, ends: Floats, *, strictly: bool = False) -> None:
        """One segment or many, cut to near the box."""
        if len(ends):
            self.avoid_area(self.grid.strokes(ends.reshape(-1, 4)), strictly=strictly)

    def keep_line_clear(self, ends: Floats) -> None:
        """Even a label that insists stays off these segments."""
        if len(ends):
            self._labels |= self.grid.strokes(ends)

    def avoid_area(self, area: Area, *, strictly: bool) -> None:
        if strictly:
            self._kept |= area
        else:
            self._lines |= area

    def crowding(self, area: Area) -> int:
        """How much of it lies on marks or labels."""
        return (area & (self._marks | self._labels)).bit_count()

    def have_room(self, pixels: Floats, gap: float, sample: str) -> Indices:
        """Which of many places have a side where a text as long as the sample covers no point."""
        across, down = self._reach(sample)
        sides = np.array(around(0, 0, gap))
        centres = pixels[:, :, None] + (sides[:, :2] + sides[:, 2:] * (across, down)).T
        is_taken = self.grid.holds(self.grid.grown(self._kept, across, down), centres)
        return np.flatnonzero(~is_taken.all(axis=1))

    def beside(
        self,
        text: str,
        colour: str,
        places: Iterable[Place],
        *,
        insist: bool = False,
        on_lines: bool = True,
    ) -> tuple[float, float] | None:
        """Take the first of the places that covers least, and return its x, y.

        `insist` lets the text cover points, as `on_lines` does lines.
        """
        across, down = self._reach(text)
        best, least = None, math.inf if on_lines else _COVERING_A_LINE
        for place, area in self._areas(places, across, down):
            if area & self._labels or (not insist and area & self._kept):
                continue
            covered = (area & self._kept).bit_count() + (
                _COVERING_A_LINE if area & self._lines else 0
            )
            if covered < least:
                best, least = (place, area), covered
                if not covered:
                    break
        if best is None:
            return None
        (x, y, dx, dy), area = best
        self._labels |= area
        middle, height = x + dx * across, y + dy * down
        if least:
            self._patch(Box(middle - across, height - down, 2 * across, 2 * down).corners)
        self.shapes.append(Text(middle, height, text, colour, self._style.font))
        return x, y

    def of_point(
        self,
        text: str,
        colour: str,
        point: tuple[float, float],
        places: Iterable[Place],
        gap: float,
        peers: Area,
    ) -> tuple[float, float] | None:
        """As `beside`, but only where the text cannot be taken for that of one of the peers.

        They are kept farther from it than `gap`, and the way to it crosses no other mark.
        """
        (x, y), (across, down), grid = point, self._reach(text), self.grid
        peers &= ~grid.rectangle(x, y, 1, 1)
        taken = self._kept | self._labels

        def leader(to_x: float, to_y: float) -> Area:
            length = math.hypot(to_x - x, to_y - y)
            if length < _SHORTEST_LEADER * gap:
                return 0
            share = gap / length - 1
            return grid.stroke(to_x, to_y, share * (to_x - x), share * (to_y - y))

        def is_clear(place: Place, area: Area) -> bool:
            if area & taken:
                return False
            centre = place[0] + place[2] * across, place[1] + place[3] * down
            is_near = math.dist(point, place[:2]) < _SHORTEST_LEADER * gap
            clearance = gap * (_CLEARANCE if is_near else _CLEARANCE_WITH_A_LEADER)
            if peers & grid.rectangle(*centre, across + clearance, down + clearance):
                return False
            return not self.crowding(leader(place[0], place[1]))

        clear = (
            place for place, area in self._areas(places, across, down) if is_clear(place, area)
        )
        if anchor := self.beside(text, colour, clear):
            self._labels |= leader(*anchor)
        return anchor

    def along(self, text: str, colour: str, ends: Floats, outward: Floats) -> bool:
        """Write beside a line, on its `outward` side and near an end, if there is room."""
        (x, y), (to_x, to_y) = ends.tolist()
        length, (half, down), grid = math.hypot(to_x - x, to_y - y), self._reach(text), self.grid
        if length < 2 * half:
            return False
        dx, dy = (to_x - x) / length, (to_y - y) / length
        offset = math.copysign(self._style.font, outward[1] * dx - outward[0] * dy)
        reach = half * abs(dx) + down * abs(dy), half * abs(dy) + down * abs(dx)
        middle = self._box.left + self._box.width / 2, self._box.top + self._box.height / 2
        if not grid.fits(*middle, *reach):
            return False
        spine = half - down / 2
        body = grid.stroke(
            middle[0] - spine * dx, middle[1] - spine * dy, 2 * spine * dx, 2 * spine * dy
        )
        body = grid.grown(body, 0.7 * down, 0.7 * down)
        best, taken = None, self._kept | self._labels
        for side, share in ((side, share) for side in (offset, -offset) for share in _SHARES):
            way = half + share * (length - 2 * half)
            centre = x + way * dx - side * dy, y + way * dy + side * dx
            area = grid.moved(body, centre[0] - middle[0], centre[1] - middle[1])
            if not grid.fits(*centre, *reach) or area & taken:
                continue
            if not area & self._lines:
                best = centre, area
                break
            best = best or (centre, area)
        if best is None:
            return False
        centre, area = best
        self._labels |= area
        if area & self._lines:
            self._patch(
                centre + _CORNERS @ np.array([[half * dx, half * dy], [-down * dy, down * dx]])
            )
        angle = math.degrees(math.atan2(dy, dx))
        self.shapes.append(
            Text(*centre, text, colour, self._style.font, -90 if angle > 89.9 else angle)
        )
        return True

    def _reach(self, text: str) -> tuple[float, float]:
        """From its centre, across and down."""
        font = self._style.font
        return self._style.measure(text, font) / 2 + 1, font * _HALF_HEIGHT

    def _areas(
        self, places: Iterable[Place], across: float, down: float
    ) -> Iterator[tuple[Place, Area]]:
        for place in places:
            x, y = place[0] + place[2] * across, place[1] + place[3] * down
            if self.grid.fits(x, y, across, down):
                yield place, self.grid.rectangle(x, y, across, down - 1)

    def _patch(self, corners: Floats) -> None:
        self.shapes.append(Polygon(corners, self._style.palette.paper, _PATCH_OPACITY))


def around(x: float, y: float, gap: float) -> list[Place]:
    """Places for `LabelPlacer.beside` on every side of a point."""
    x, y, slant = float(x), float(y), _DIAGONAL * gap
    return [
        (x + dx * (slant if dy else gap), y + dy * (slant if dx else gap), dx, dy)
        for dx, dy in _SIDES
    ]
