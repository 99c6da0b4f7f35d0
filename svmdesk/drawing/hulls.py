"""Convex hulls on the plane, and the shortest segment between two of them."""

import numpy as np

from svmdesk.model.arrays import Floats

_FLAT = 1e-7  # of the points' extent: a corner that stands out less is no corner
_TIE = 1e-9


def convex_hull(places: Floats) -> Floats:
    """The corners in turn, by Quickhull: one if all the points are equal, two if in line."""
    if not len(places):
        return places
    origin, extent = places[0], np.array([np.ptp(axis) for axis in places.T])
    unit = (places - origin) / np.where(extent > 0, extent, 1)
    x, y = unit[:, 0].copy(), unit[:, 1].copy()
    leftmost, rightmost = np.flatnonzero(x == x.min()), np.flatnonzero(x == x.max())
    first, last = leftmost[y[leftmost].argmin()], rightmost[y[rightmost].argmax()]
    if not extent.any():
        return places[:1]
    everyone, corners = np.arange(len(places)), []
    edges = [(last, first, everyone), (first, last, everyone)]
    while edges:
        start, end, near = edges.pop()
        dx, dy = unit[end] - unit[start]
        heights = (x[near] - x[start]) * dy - (y[near] - y[start]) * dx
        is_outside = heights > _FLAT * np.hypot(dx, dy)
        if is_outside.any():
            apex, near = near[heights.argmax()], near[is_outside]
            edges += [(apex, end, near), (start, apex, near)]
        else:
            corners.append(start)
    return places[corners]


def shortest_segment(first: Floats, second: Floats) -> Floats | None:
    """Its ends on two hulls, or None if they meet. Between parallel edges, the middle one."""
    origin = first[0]
    size = float(np.abs(np.concatenate([first, second]) - origin).max())
    if not size:
        return None
    first, second = (first - origin) / size, (second - origin) / size
    starts = np.concatenate([first, _nearest_on(first, second)])
    ends = np.concatenate([_nearest_on(second, first), second])
    lengths = np.hypot(*(ends - starts).T)
    shortest = lengths <= lengths.min() * (1 + _TIE)
    start, end = (
        (side[shortest].min(axis=0) + side[shortest].max(axis=0)) / 2 for side in (starts, ends)
    )
    # Hulls that cross have a nearest corner too, but it leaves no gap between them.
    gap = (second @ (end - start)).min() - (first @ (end - start)).max()
    if lengths.min() < _TIE or gap < lengths.min() ** 2 / 2:
        return None
    segment: Floats = np.array([start, end]) * size + origin
    return segment


def _nearest_on(hull: Floats, places: Floats) -> Floats:
    """For each place, the nearest point of the hull's rim."""
    edges = np.roll(hull, -1, axis=0) - hull
    squares = np.maximum((edges**2).sum(axis=1), np.finfo(np.float64).tiny)
    nearest = np.empty_like(places)
    for row, place in enumerate(places):
        shares = ((place - hull) * edges).sum(axis=1).clip(0, squares) / squares
        feet = hull + shares[:, None] * edges
        nearest[row] = feet[np.hypot(*(feet - place).T).argmin()]
    return nearest
