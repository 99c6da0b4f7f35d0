"""Whether the origin lies in the convex hull of some vectors aᵢ, with a proof either way.

Non-negative least squares brings Σλᵢ(aᵢ, 1) as near as it can to e = (0, 1). If it arrives, λ
holds the weights, on at most (dimension + 1) vectors. If not, the residual gives a direction with
a positive product with every aᵢ. The residual is read off a QR factorisation instead of being
found by subtraction, which is what lets a gap of 1e-12 be told from none.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.dense.qr import solve_upper, span_of
from svmdesk.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class HullAnswer:
    points: Indices  # the vectors that make up the hull's nearest point to the origin
    weights: Floats
    direction: Floats | None  # None if that point is the origin


def nearest_in_hull(vectors: Floats, progress: Progress) -> HullAnswer:
    """The vectors are rows, of length near 1 or less."""
    from scipy.linalg import qr_delete, qr_insert  # SciPy is slow to import

    if vectors.shape[1] > len(vectors):  # their span has fewer dimensions
        span, coordinates = span_of(vectors, progress)
        answer = nearest_in_hull(coordinates, progress)
        direction = None if answer.direction is None else span @ answer.direction
        return HullAnswer(answer.points, answer.weights, direction)
    columns = np.column_stack([vectors, np.ones(len(vectors))])
    axes: Any = np.eye(columns.shape[1], order="F")  # the chosen columns are axes @ triangle
    triangle: Any = np.empty((columns.shape[1], 0))
    points, weights, residual = np.empty(0, dtype=np.intp), np.empty(0), axes[-1].copy()
    for _ in range(200 + 50 * columns.shape[1]):
        progress(None)
        size = float(np.linalg.norm(residual))
        if size <= tolerances.TOUCHING:
            return HullAnswer(points, weights / weights.sum(), None)
        gains = columns @ residual
        gains[points] = 0
        best = int(gains.argmax())
        # Every product with the direction is size² − gain, so this leaves them all positive.
        if gains[best] <= max(size * size / 2, 4 * EPSILON * size):
            break
        axes, triangle = qr_insert(axes, triangle, columns[best], len(points), "col")
        points, weights = np.append(points, best), np.append(weights, 0.0)
        while True:
            count = len(points)
            wanted = solve_upper(triangle[:count], axes[-1, :count, None], progress)[:, 0]
            if wanted.min() > 0:
                break
            falling = (wanted <= 0).nonzero()[0]
            times = weights[falling] / np.maximum(weights[falling] - wanted[falling], 1e-300)
            leaving = int(falling[times.argmin()])
            weights = np.delete(weights + times.min() * (wanted - weights), leaving)
            points = np.delete(points, leaving)
            axes, triangle = qr_delete(axes, triangle, leaving, which="col")
        weights, residual = wanted, axes[:, count:] @ axes[-1, count:]
    return HullAnswer(points, weights / weights.sum(), -residual[:-1])
