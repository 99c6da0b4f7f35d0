"""Traces where something changes over the view: the class that wins, or a score's level."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from svmdesk.drawing.shapes import Box
from svmdesk.model.arrays import Codes, Floats, Indices, Mask

Zones = Callable[[Floats], Codes]
"""Gives each of some pixels the number of its zone."""

_BISECTIONS = 6
_LARGEST_SCORE = 1e150
_STRAIGHT_ENOUGH = 0.05  # pixels


def grid_over(box: Box, step: float) -> tuple[Floats, Floats]:
    """Lines across and down, the outermost of which lie out of sight."""
    across, down = (
        start + step * np.arange(-1.0, math.ceil(size / step) + 2)
        for start, size in ((box.left, box.width), (box.top, box.height))
    )
    return across, down


def nodes_of(across: Floats, down: Floats) -> Floats:
    """Row by row."""
    return np.column_stack([np.tile(across, len(down)), np.repeat(down, len(across))])


class Contours:
    """Of a score that is known at the nodes of a grid, and smooth between them."""

    def __init__(self, across: Floats, down: Floats, scores: Floats) -> None:
        from contourpy import contour_generator  # a straight line does without it

        scores = np.nan_to_num(scores).clip(-_LARGEST_SCORE, _LARGEST_SCORE)
        self._tracer = contour_generator(
            across, down, scores, line_type="Separate", fill_type="OuterOffset"
        )

    def at(self, level: float) -> list[Floats]:
        return [_thinned(np.asarray(curve)) for curve in self._tracer.lines(level)]

    def between(self, low: float, high: float) -> list[Floats]:
        """The rings around where low < score ≤ high."""
        outlines, offsets = self._tracer.filled(low, high)[:2]
        return [
            _thinned(ring)
            for corners, starts in zip(outlines, offsets, strict=True)
            for ring in np.split(np.asarray(corners), np.asarray(starts)[1:-1])
        ]


def trace(
    across: Floats, down: Floats, grid: Codes, zones: Zones, areas: Sequence[Mask]
) -> list[list[Floats]]:
    """The rings around each area, which is given as a mask over the zones' numbers.

    `grid` has the zone at each node. Marching squares find the edges that a ring crosses, and
    bisection finds where.
    """
    from contourpy import LineType, contour_generator  # a straight line does without it

    rings: list[Floats] = []
    owners: list[int] = []
    for number, area in enumerate(areas):
        inside = np.pad(area[grid], 1)  # so that every ring closes
        if inside.any():
            tracer = contour_generator(z=inside, line_type=LineType.Separate)
            found = [np.asarray(ring) - 1 for ring in tracer.lines(0.5)]
            rings += found
            owners += [number] * len(found)
    traced: list[list[Floats]] = [[] for _ in areas]
    if rings:
        sizes = [len(ring) for ring in rings]
        crossings = _bisect(
            across,
            down,
            grid,
            zones,
            np.concatenate(rings),
            np.array(areas),
            np.repeat(owners, sizes),
        )
        for owner, ring in zip(owners, np.split(crossings, np.cumsum(sizes)[:-1]), strict=True):
            traced[owner].append(_thinned(ring))
    return traced


def _bisect(
    across: Floats,
    down: Floats,
    grid: Codes,
    zones: Zones,
    middles: Floats,
    areas: Mask,
    owners: Indices,
) -> Floats:
    """`middles` lie halfway along edges of the grid, of which one end is in the owner's area."""
    last = len(across) - 1, len(down) - 1
    first, second = (side(middles).astype(np.intp).clip(0, last) for side in (np.floor, np.ceil))
    is_first_inside = areas[owners, grid[first[:, 1], first[:, 0]]][:, None]
    inner, outer = (
        np.column_stack([across[nodes[:, 0]], down[nodes[:, 1]]])
        for nodes in (
            np.where(is_first_inside, first, second),
            np.where(is_first_inside, second, first),
        )
    )
    crossings = inner.copy()
    moving = np.flatnonzero((first != second).any(axis=1))  # the others are on the grid's rim
    inner, outer, owners = inner[moving], outer[moving], owners[moving]
    for _ in range(_BISECTIONS):
        middle = (inner + outer) / 2
        is_inside = areas[owners, zones(middle)][:, None]
        inner, outer = np.where(is_inside, middle, inner), np.where(is_inside, outer, middle)
    crossings[moving] = (inner + outer) / 2
    return crossings


def _thinned(ring: Floats) -> Floats:
    """Without corners that lie on the straight line between their neighbours."""
    for _ in range(5):
        if len(ring) < 12:
            break
        before, corner, after = ring[:-2:2], ring[1:-1:2], ring[2::2]
        (dx, dy), (ex, ey) = (after - before).T, (corner - before).T
        is_between = (ex * (dx - ex) + ey * (dy - ey)) >= 0
        is_straight = np.abs(dx * ey - dy * ex) <= _STRAIGHT_ENOUGH * np.hypot(dx, dy)
        ring = np.delete(ring, 1 + 2 * np.flatnonzero(is_straight & is_between), axis=0)
    return ring
