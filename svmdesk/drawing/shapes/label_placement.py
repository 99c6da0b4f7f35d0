"""Places labels clear of markers and other labels, and omits those that do not fit."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from svmdesk.drawing.shapes.occupancy import CellSet, OccupancyGrid
from svmdesk.drawing.shapes.primitives import Box, Curve, Pen, Polygon, Segments, Shape, Text, path
from svmdesk.drawing.shapes.style import Style
from svmdesk.model.arrays import Floats, Indices

Anchor = tuple[float, float, float, float]
"""A label position (x, y, dx, dy): the label touches the pixel (x, y) and extends from it in
direction (dx, dy). With dx = dy = 0 it is centred there.
"""

_CELL_SIZE = 3  # side of a cell of the occupancy grid, in pixels
_HALF_HEIGHT = 0.55  # of a label, in font sizes
_BACKGROUND_OPACITY = 0.85  # of the background behind a label that covers something
# Positions to try along a line, as fractions of its length, best first.
_LINE_POSITIONS = (0.96, 0.04, 0.88, 0.12, 0.8, 0.2, 0.72, 0.28, 0.64, 0.36, 0.56, 0.44)
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
_COST_OF_COVERING_A_LINE = 0.5  # less than the cost, 1, of covering one cell of a marker
_DIAGONAL = 0.72  # about 1/√2
# The minimum distance from a point's label to other points that it could be taken to describe, in
# multiples of the gap between a point and its label.
_CLEARANCE, _CLEARANCE_WITH_A_LEADER = 1.35, 1.7
_MIN_LEADER = 1.2  # in gaps; a label nearer to its point needs no leader line


class LabelPlacer:
    """Tracks which pixels are occupied, and collects the labels placed so far in `shapes`."""

    def __init__(self, box: Box, style: Style) -> None:
        self.shapes: list[Shape] = []
        self.grid = OccupancyGrid(box, _CELL_SIZE * style.zoom)
        self._box = box
        self._style = style
        self._lines: CellSet = 0  # a label may cover these, on a patch of background colour
        self._markers: CellSet = 0
        self._obstacles: CellSet = 0  # markers and other obstacles, which only `insist` may cover
        self._labels: CellSet = 0  # never covered
        self._boundary: CellSet = 0  # with some room; never covered by a point's label

    def continued(self) -> "LabelPlacer":
        """A copy with the same obstacles and no shapes, to which more labels can be added."""
        placer = object.__new__(LabelPlacer)  # ten times faster than `copy`, twice in each frame
        vars(placer).update(vars(self), shapes=[])
        return placer

    def avoid(self, pixels: Floats, radius: float, *, strictly: bool = True) -> None:
        """Keep labels `radius` pixels away from these pixels.

        Unless `strictly` is set, a label with no better position may still cover them.
        """
        cells = self.grid.dilated(self.grid.cells_at(pixels), radius, radius)
        if strictly:
            self._markers |= cells
        self.avoid_cells(cells, strictly=strictly)

    def avoid_line(self, ends: Floats, *, strictly: bool = False) -> None:
        """Keep labels off one or more segments, which must already be clipped to near the box."""
        if len(ends):
            self.avoid_cells(self.grid.segments(ends.reshape(-1, 4)), strictly=strictly)

    def keep_line_clear(self, ends: Floats) -> None:
        """Keep all labels off these segments, even those placed with `insist`."""
        if len(ends):
            self._labels |= self.grid.segments(ends)

    def keep_point_labels_off(self, strokes: Iterable[Shape], pen: Pen) -> None:
        """Keep the labels of points clear of those lines and curves that have this pen."""
        for stroke in strokes:
            if isinstance(stroke, Segments) and stroke.pen == pen:
                self._boundary |= self.grid.segments(stroke.ends)
            elif isinstance(stroke, Curve) and stroke.pen == pen:
                self._boundary |= self.grid.segments(path(stroke.pixels, pen).ends)
        room = _CELL_SIZE * self._style.zoom
        self._boundary = self.grid.dilated(self._boundary, room, room)

    def avoid_cells(self, cells: CellSet, *, strictly: bool) -> None:
        if strictly:
            self._obstacles |= cells
        else:
            self._lines |= cells

    def count_occupied(self, cells: CellSet) -> int:
        """The number of these cells that markers or labels occupy."""
        return (cells & (self._markers | self._labels)).bit_count()

    def with_free_side(self, pixels: Floats, gap: float, sample: str) -> Indices:
        """Indices of the pixels beside which a label as wide as `sample` would cover no marker."""
        half_w, half_h = self._half_size(sample)
        sides = np.array(around(0, 0, gap))
        centres = pixels[:, :, None] + (sides[:, :2] + sides[:, 2:] * (half_w, half_h)).T
        is_taken = self.grid.contains(self.grid.dilated(self._obstacles, half_w, half_h), centres)
        return np.flatnonzero(~is_taken.all(axis=1))

    def beside(
        self,
        text: str,
        colour: str,
        anchors: Iterable[Anchor],
        *,
        insist: bool = False,
        on_lines: bool = True,
    ) -> tuple[float, float] | None:
        """Put a label at the first of the anchors where it covers least.

        Return that anchor's (x, y), or None if the label fits nowhere. `insist` allows the label to
        cover markers, and `on_lines` allows it to cover lines.
        """
        half_w, half_h = self._half_size(text)
        best, best_cost = None, math.inf if on_lines else _COST_OF_COVERING_A_LINE
        for anchor, cells in self._fitting_anchors(anchors, half_w, half_h):
            if cells & self._labels or (not insist and cells & self._obstacles):
                continue
            cost = (cells & self._obstacles).bit_count() + (
                _COST_OF_COVERING_A_LINE if cells & self._lines else 0
            )
            if cost < best_cost:
                best, best_cost = (anchor, cells), cost
                if not cost:
                    break
        if best is None:
            return None
        (x, y, dx, dy), cells = best
        self._labels |= cells
        centre_x, centre_y = x + dx * half_w, y + dy * half_h
        if best_cost:
            self._add_background(
                Box(centre_x - half_w, centre_y - half_h, 2 * half_w, 2 * half_h).corners
            )
        self.shapes.append(Text(centre_x, centre_y, text, colour, self._style.font))
        return x, y

    def label_point(
        self,
        text: str,
        colour: str,
        point: tuple[float, float],
        anchors: Iterable[Anchor],
        gap: float,
        other_points: CellSet,
    ) -> tuple[float, float] | None:
        """Like `beside`, but only where the label clearly belongs to `point`.

        The label stays more than `gap` away from `other_points`, and its leader line crosses no
        marker or label.
        """
        (x, y), (half_w, half_h), grid = point, self._half_size(text), self.grid
        other_points &= ~grid.rectangle(x, y, 1, 1)
        taken = self._obstacles | self._labels | self._boundary

        def leader(to_x: float, to_y: float) -> CellSet:
            length = math.hypot(to_x - x, to_y - y)
            if length < _MIN_LEADER * gap:
                return 0
            t = gap / length - 1
            return grid.segment(to_x, to_y, t * (to_x - x), t * (to_y - y))

        def is_clear(anchor: Anchor, cells: CellSet) -> bool:
            if cells & taken:
                return False
            centre = anchor[0] + anchor[2] * half_w, anchor[1] + anchor[3] * half_h
            is_near = math.dist(point, anchor[:2]) < _MIN_LEADER * gap
            clearance = gap * (_CLEARANCE if is_near else _CLEARANCE_WITH_A_LEADER)
            if other_points & grid.rectangle(*centre, half_w + clearance, half_h + clearance):
                return False
            return not self.count_occupied(leader(anchor[0], anchor[1]))

        clear = (
            anchor
            for anchor, cells in self._fitting_anchors(anchors, half_w, half_h)
            if is_clear(anchor, cells)
        )
        if chosen := self.beside(text, colour, clear):
            self._labels |= leader(*chosen)
        return chosen

    def along(self, text: str, colour: str, ends: Floats, outward: Floats) -> bool:
        """Put a label parallel to a line, preferably near an end and on its `outward` side.

        Return whether the label was placed.
        """
        (x, y), (to_x, to_y) = ends.tolist()
        length, (half_w, half_h), grid = (
            math.hypot(to_x - x, to_y - y),
            self._half_size(text),
            self.grid,
        )
        if length < 2 * half_w:
            return False
        dx, dy = (to_x - x) / length, (to_y - y) / length
        offset = math.copysign(self._style.font, outward[1] * dx - outward[0] * dy)
        half_extent = half_w * abs(dx) + half_h * abs(dy), half_w * abs(dy) + half_h * abs(dx)
        middle = self._box.left + self._box.width / 2, self._box.top + self._box.height / 2
        if not grid.fits(*middle, *half_extent):
            return False
        spine = half_w - half_h / 2
        body = grid.segment(
            middle[0] - spine * dx, middle[1] - spine * dy, 2 * spine * dx, 2 * spine * dy
        )
        body = grid.dilated(body, 0.7 * half_h, 0.7 * half_h)
        best, taken = None, self._obstacles | self._labels
        for side, t in ((side, t) for side in (offset, -offset) for t in _LINE_POSITIONS):
            distance = half_w + t * (length - 2 * half_w)
            centre = x + distance * dx - side * dy, y + distance * dy + side * dx
            cells = grid.shifted(body, centre[0] - middle[0], centre[1] - middle[1])
            if not grid.fits(*centre, *half_extent) or cells & taken:
                continue
            if not cells & self._lines:
                best = centre, cells
                break
            best = best or (centre, cells)
        if best is None:
            return False
        centre, cells = best
        self._labels |= cells
        if cells & self._lines:
            self._add_background(
                centre
                + _CORNERS @ np.array([[half_w * dx, half_w * dy], [-half_h * dy, half_h * dx]])
            )
        angle = math.degrees(math.atan2(dy, dx))
        self.shapes.append(
            Text(*centre, text, colour, self._style.font, -90 if angle > 89.9 else angle)
        )
        return True

    def _half_size(self, text: str) -> tuple[float, float]:
        """Half the label's width and half its height, in pixels."""
        font = self._style.font
        return self._style.measure(text, font) / 2 + 1, font * _HALF_HEIGHT

    def _fitting_anchors(
        self, anchors: Iterable[Anchor], half_w: float, half_h: float
    ) -> Iterator[tuple[Anchor, CellSet]]:
        """The anchors at which the label fits in the box, each with the cells that it covers."""
        for anchor in anchors:
            x, y = anchor[0] + anchor[2] * half_w, anchor[1] + anchor[3] * half_h
            if self.grid.fits(x, y, half_w, half_h):
                yield anchor, self.grid.rectangle(x, y, half_w, half_h - 1)

    def _add_background(self, corners: Floats) -> None:
        self.shapes.append(Polygon(corners, self._style.palette.paper, _BACKGROUND_OPACITY))


def around(x: float, y: float, gap: float) -> list[Anchor]:
    """Eight label anchors around the pixel (x, y), at a distance of `gap`."""
    x, y, slant = float(x), float(y), _DIAGONAL * gap
    return [
        (x + dx * (slant if dy else gap), y + dy * (slant if dx else gap), dx, dy)
        for dx, dy in _SIDES
    ]
