"""Traces where something changes over the view: the class that wins, or a score's level."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from svmdesk.drawing.shapes import Box
from svmdesk.model.arrays import Codes, Floats, Indices, Mask

Zones = Callable[[Floats], Codes]
"""Gives each of some pixels the number of its zone."""

_BISECTIONS = 6
_LARGEST_SCORE = 1e150
_STRAIGHT_ENOUGH = 0.05  # pixels
_FRAME = 1.0
_THINNINGS = 4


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

        # Inside a frame of the lowest scores every level closes, and so encloses what is above it.
        framed = np.full((len(down) + 2, len(across) + 2), -_LARGEST_SCORE * 2)
        np.fmin(np.fmax(scores, -_LARGEST_SCORE), _LARGEST_SCORE, out=framed[1:-1, 1:-1])
        x, y = (np.concatenate([[a[0] - _FRAME], a, [a[-1] + _FRAME]]) for a in (across, down))
        self._box = Box(across[0], down[0], across[-1] - across[0], down[-1] - down[0])
        self._tracer = contour_generator(x, y, framed, line_type="Separate", corner_mask=False)
        self._rings: dict[float, list[Floats]] = {-math.inf: [self._box.corners], math.inf: []}

    def at(self, level: float) -> list[Floats]:
        return [piece for ring in self._around(level) for piece in self._off_the_frame(ring)]

    def between(self, low: float, high: float) -> list[Floats]:
        """The rings around where low < score ≤ high."""
        return self._around(low) + self._around(high)

    def _around(self, level: float) -> list[Floats]:
        if level not in self._rings:
            self._rings[level] = [np.asarray(ring) for ring in self._tracer.lines(level)]
        return self._rings[level]

    def _off_the_frame(self, ring: Floats) -> list[Floats]:
        box, (x, y), slip = self._box, ring.T, _FRAME / 1000
        is_inner = (x > box.left + slip) & (x < box.right - slip)
        is_inner &= (y > box.top + slip) & (y < box.bottom - slip)
        if is_inner.all():
            return [ring]
        is_drawn = np.concatenate([[False], is_inner[:-1] | is_inner[1:], [False]])
        changes = np.flatnonzero(is_drawn[:-1] != is_drawn[1:]).reshape(-1, 2).tolist()
        return [ring[first : last + 1] for first, last in changes]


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
        thinned = _thinned(np.split(crossings, np.cumsum(sizes)[:-1]))
        for owner, ring in zip(owners, thinned, strict=True):
            traced[owner].append(ring)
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


def _thinned(rings: list[Floats]) -> list[Floats]:
    """Without corners that lie on the straight line between their neighbours.

    A straight run keeps some of its corners, as each pass takes only every second one.
    """
    if not rings:
        return []
    # As complex numbers, one product gives both the part along a chord and the part across it.
    corners = np.concatenate(rings).view(np.complex128).ravel()
    lasts = np.cumsum([len(ring) for ring in rings]) - 1
    is_last = np.zeros(len(corners), np.bool_)
    is_last[lasts] = True
    for _ in range(_THINNINGS):
        before, corner, after = corners[:-2:2], corners[1:-1:2], corners[2::2]
        chord = after - before
        product, length = (corner - before) * chord.conj(), np.abs(chord)
        is_needed = np.abs(product.imag) > _STRAIGHT_ENOUGH * length
        is_needed |= (product.real <= 0) | (product.real >= length * length)
        kept = np.ones(len(corners), np.bool_)
        kept[1:-1:2] = is_needed | is_last[:-2:2] | is_last[1:-1:2]
        corners, is_last = corners[kept], is_last[kept]
    places, ends = corners.view(np.float64).reshape(-1, 2), (np.flatnonzero(is_last) + 1).tolist()
    return [places[first:end] for first, end in pairwise([0, *ends])]
