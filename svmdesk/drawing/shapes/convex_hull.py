"""Convex hulls on the plane, and the shortest segment between two of them."""

import numpy as np

from svmdesk.model.arrays import Floats

_COLLINEAR_TOLERANCE = (
    1e-7  # a vertex must stand out from an edge by this fraction of the points' extent
)
_TIE_TOLERANCE = 1e-9  # relative tolerance for equal lengths


def convex_hull(points: Floats) -> Floats:
    """The hull's vertices in order, found by Quickhull.

    Equal points give one vertex, and collinear points give two.
    """
    if not len(points):
        return points
    origin, extent = points[0], np.array([np.ptp(axis) for axis in points.T])
    unit = (points - origin) / np.where(extent > 0, extent, 1)
    x, y = unit[:, 0].copy(), unit[:, 1].copy()
    leftmost, rightmost = np.flatnonzero(x == x.min()), np.flatnonzero(x == x.max())
    first, last = leftmost[y[leftmost].argmin()], rightmost[y[rightmost].argmax()]
    if not extent.any():
        return points[:1]
    indices, vertices = np.arange(len(points)), []
    edges = [(last, first, indices), (first, last, indices)]
    while edges:
        start, end, candidates = edges.pop()
        dx, dy = unit[end] - unit[start]
        heights = (x[candidates] - x[start]) * dy - (y[candidates] - y[start]) * dx
        is_outside = heights > _COLLINEAR_TOLERANCE * np.hypot(dx, dy)
        if is_outside.any():
            apex, candidates = candidates[heights.argmax()], candidates[is_outside]
            edges += [(apex, end, candidates), (start, apex, candidates)]
        else:
            vertices.append(start)
    return points[vertices]


def shortest_segment(first: Floats, second: Floats) -> Floats | None:
    """The ends of the shortest segment between two hulls, or None if the hulls meet.

    If parallel edges give many shortest segments, the middle one is returned.
    """
    origin = first[0]
    size = float(np.abs(np.concatenate([first, second]) - origin).max())
    if not size:
        return None
    first, second = (first - origin) / size, (second - origin) / size
    starts = np.concatenate([first, _nearest_on(first, second)])
    ends = np.concatenate([_nearest_on(second, first), second])
    lengths = np.hypot(*(ends - starts).T)
    shortest = lengths <= lengths.min() * (1 + _TIE_TOLERANCE)
    start, end = (
        (side[shortest].min(axis=0) + side[shortest].max(axis=0)) / 2 for side in (starts, ends)
    )
    # Overlapping hulls also have a nearest vertex, but no gap along that direction.
    gap = (second @ (end - start)).min() - (first @ (end - start)).max()
    if lengths.min() < _TIE_TOLERANCE or gap < lengths.min() ** 2 / 2:
        return None
    segment: Floats = np.array([start, end]) * size + origin
    return segment


def _nearest_on(hull: Floats, points: Floats) -> Floats:
    """For each point, the nearest point on the hull's outline."""
    edges = np.roll(hull, -1, axis=0) - hull
    squares = np.maximum((edges**2).sum(axis=1), np.finfo(np.float64).tiny)
    nearest = np.empty_like(points)
    for row, point in enumerate(points):
        t = ((point - hull) * edges).sum(axis=1).clip(0, squares) / squares
        projections = hull + t[:, None] * edges
        nearest[row] = projections[np.hypot(*(projections - point).T).argmin()]
    return nearest
