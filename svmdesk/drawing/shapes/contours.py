"""Traces contours on a grid of pixels: the level sets of a score, or the borders of classes."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from svmdesk.drawing.shapes.primitives import Box
from svmdesk.model.arrays import Codes, Floats, Indices, Mask

ZoneFunction = Callable[[Floats], Codes]
"""A function that maps pixels to the index of the zone, such as the class, that each is in."""

_BISECTIONS = 6
_MAX_SCORE = 1e150
_SIMPLIFY_TOLERANCE = 0.05  # pixels; a vertex this close to its neighbours' chord is dropped
_PADDING = 1.0  # width of the padding around a grid of scores
_SIMPLIFY_PASSES = 4


def grid_over(box: Box, step: float) -> tuple[Floats, Floats]:
    """The x and y pixels of a grid that covers the box. Its outermost lines are outside the box."""
    xs, ys = (
        start + step * np.arange(-1.0, math.ceil(size / step) + 2)
        for start, size in ((box.left, box.width), (box.top, box.height))
    )
    return xs, ys


def grid_nodes(xs: Floats, ys: Floats) -> Floats:
    """The (x, y) of every node of the grid, row by row."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


class Contours:
    """The contours of a smooth score, given its values at the nodes of a grid."""

    def __init__(self, xs: Floats, ys: Floats, scores: Floats) -> None:
        from contourpy import contour_generator  # lazy: linear pictures do not need it

        # Pad the grid with a very low score. Every contour is then a closed ring around the region
        # above its level.
        padded = np.full((len(ys) + 2, len(xs) + 2), -_MAX_SCORE * 2)
        np.fmin(np.fmax(scores, -_MAX_SCORE), _MAX_SCORE, out=padded[1:-1, 1:-1])
        x, y = (np.concatenate([[a[0] - _PADDING], a, [a[-1] + _PADDING]]) for a in (xs, ys))
        self._box = Box(xs[0], ys[0], xs[-1] - xs[0], ys[-1] - ys[0])
        self._tracer = contour_generator(x, y, padded, line_type="Separate", corner_mask=False)
        self._rings: dict[float, list[Floats]] = {-math.inf: [self._box.corners], math.inf: []}

    def at(self, level: float) -> list[Floats]:
        """The polylines on which the score equals `level`."""
        return [piece for ring in self._rings_at(level) for piece in self._without_padding(ring)]

    def between(self, low: float, high: float) -> list[Floats]:
        """Closed rings that enclose, by the even-odd rule, the region low < score ≤ high."""
        return self._rings_at(low) + self._rings_at(high)

    def _rings_at(self, level: float) -> list[Floats]:
        if level not in self._rings:
            self._rings[level] = [np.asarray(ring) for ring in self._tracer.lines(level)]
        return self._rings[level]

    def _without_padding(self, ring: Floats) -> list[Floats]:
        """Split a ring into the pieces that do not run along the padding."""
        box, (x, y), tolerance = self._box, ring.T, _PADDING / 1000
        is_inner = (x > box.left + tolerance) & (x < box.right - tolerance)
        is_inner &= (y > box.top + tolerance) & (y < box.bottom - tolerance)
        if is_inner.all():
            return [ring]
        is_drawn = np.concatenate([[False], is_inner[:-1] | is_inner[1:], [False]])
        changes = np.flatnonzero(is_drawn[:-1] != is_drawn[1:]).reshape(-1, 2).tolist()
        return [ring[first : last + 1] for first, last in changes]


def trace_regions(
    xs: Floats, ys: Floats, grid: Codes, zone_of: ZoneFunction, regions: Sequence[Mask]
) -> list[list[Floats]]:
    """For each region, the closed rings that outline it, in pixels.

    A region is a set of zones, given as a mask over the zone indices. `grid` holds the zone of each
    node. Marching squares finds the grid edges that a ring crosses, and bisection with `zone_of`
    locates each crossing.
    """
    from contourpy import LineType, contour_generator  # lazy: linear pictures do not need it

    rings: list[Floats] = []
    owners: list[int] = []
    for index, region in enumerate(regions):
        inside = np.pad(region[grid], 1)  # so that every ring closes
        if inside.any():
            tracer = contour_generator(z=inside, line_type=LineType.Separate)
            found = [np.asarray(ring) - 1 for ring in tracer.lines(0.5)]
            rings += found
            owners += [index] * len(found)
    traced: list[list[Floats]] = [[] for _ in regions]
    if rings:
        sizes = [len(ring) for ring in rings]
        crossings = _bisect(
            xs,
            ys,
            grid,
            zone_of,
            np.concatenate(rings),
            np.array(regions),
            np.repeat(owners, sizes),
        )
        simplified = _simplified(np.split(crossings, np.cumsum(sizes)[:-1]))
        for owner, ring in zip(owners, simplified, strict=True):
            traced[owner].append(ring)
    return traced


def _bisect(
    xs: Floats,
    ys: Floats,
    grid: Codes,
    zone_of: ZoneFunction,
    midpoints: Floats,
    regions: Mask,
    owners: Indices,
) -> Floats:
    """Locate the pixel at which each grid edge leaves its region.

    `midpoints` are the edges' centres in grid indices. Exactly one end of edge i lies in
    `regions[owners[i]]`.
    """
    last = len(xs) - 1, len(ys) - 1
    first, second = (side(midpoints).astype(np.intp).clip(0, last) for side in (np.floor, np.ceil))
    is_first_inside = regions[owners, grid[first[:, 1], first[:, 0]]][:, None]
    inner, outer = (
        np.column_stack([xs[nodes[:, 0]], ys[nodes[:, 1]]])
        for nodes in (
            np.where(is_first_inside, first, second),
            np.where(is_first_inside, second, first),
        )
    )
    crossings = inner.copy()
    moving = np.flatnonzero((first != second).any(axis=1))  # the others are on the grid's border
    inner, outer, owners = inner[moving], outer[moving], owners[moving]
    for _ in range(_BISECTIONS):
        middle = (inner + outer) / 2
        is_inside = regions[owners, zone_of(middle)][:, None]
        inner, outer = np.where(is_inside, middle, inner), np.where(is_inside, outer, middle)
    crossings[moving] = (inner + outer) / 2
    return crossings


def _simplified(rings: list[Floats]) -> list[Floats]:
    """Simplify rings by dropping vertices that lie on the chord between their neighbours.

    A long straight run keeps some vertices, because each pass tests only every second one.
    """
    if not rings:
        return []
    # With complex numbers, one product gives the components along and across a chord.
    vertices = np.concatenate(rings).view(np.complex128).ravel()
    lasts = np.cumsum([len(ring) for ring in rings]) - 1
    is_last = np.zeros(len(vertices), np.bool_)
    is_last[lasts] = True
    for _ in range(_SIMPLIFY_PASSES):
        before, vertex, after = vertices[:-2:2], vertices[1:-1:2], vertices[2::2]
        chord = after - before
        product, length = (vertex - before) * chord.conj(), np.abs(chord)
        is_needed = np.abs(product.imag) > _SIMPLIFY_TOLERANCE * length
        is_needed |= (product.real <= 0) | (product.real >= length * length)
        kept = np.ones(len(vertices), np.bool_)
        kept[1:-1:2] = is_needed | is_last[:-2:2] | is_last[1:-1:2]
        vertices, is_last = vertices[kept], is_last[kept]
    pixels, ends = vertices.view(np.float64).reshape(-1, 2), (np.flatnonzero(is_last) + 1).tolist()
    return [pixels[first:end] for first, end in pairwise([0, *ends])]
