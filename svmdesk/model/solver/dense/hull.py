"""Whether the origin lies in the convex hull of some vectors aᵢ, with a proof either way.

Non-negative least squares brings Σλᵢ(aᵢ, 1) as near as it can to e = (0, 1). If it arrives, λ
holds the weights, on at most (dimension + 1) vectors. If not, the residual gives a direction with
a positive product with every aᵢ. The residual is read off a QR factorisation instead of being
found by subtraction, which is what lets a gap of 1e-12 be told from none.
"""

from dataclasses import dataclass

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
    if vectors.shape[1] > len(vectors):  # their span has fewer dimensions
        span, coordinates = span_of(vectors, progress)
        answer = nearest_in_hull(coordinates, progress)
        direction = None if answer.direction is None else span @ answer.direction
        return HullAnswer(answer.points, answer.weights, direction)
    columns = np.column_stack([vectors, np.ones(len(vectors))])
    factors = _Factors(columns.shape[1])
    points = np.empty(0, dtype=np.intp)
    weights = np.empty(0)
    residual = factors.residual()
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
        factors.append(columns[best])
        points, weights = np.append(points, best), np.append(weights, 0.0)
        while (wanted := factors.weights(progress)).min() <= 0:
            falling = (wanted <= 0).nonzero()[0]
            times = weights[falling] / np.maximum(weights[falling] - wanted[falling], 1e-300)
            leaving = int(falling[times.argmin()])
            weights = np.delete(weights + times.min() * (wanted - weights), leaving)
            points = np.delete(points, leaving)
            factors.remove(leaving)
        weights, residual = wanted, factors.residual()
    return HullAnswer(points, weights / weights.sum(), -residual[:-1])


class _Factors:
    """A full QR factorisation of the chosen columns, updated in O(dimension²)."""

    def __init__(self, dimension: int) -> None:
        self._axes = np.eye(dimension)  # Qᵀ
        self._triangle = np.zeros((dimension, dimension))
        self._count = 0

    def append(self, column: Floats) -> None:
        count = self._count
        rotated = self._axes @ column
        mirror = rotated[count:].copy()
        length = np.copysign(np.linalg.norm(mirror), mirror[0])
        mirror[0] += length
        self._axes[count:] -= np.outer(mirror / (length * mirror[0]), mirror @ self._axes[count:])
        rotated[count], rotated[count + 1 :] = -length, 0
        self._triangle[:, count] = rotated
        self._count += 1

    def remove(self, index: int) -> None:
        self._count -= 1
        triangle = self._triangle
        triangle[:, index : self._count] = triangle[:, index + 1 : self._count + 1]
        for row in range(index, self._count):
            upper, lower = triangle[row : row + 2, row]
            rotation = np.array([[upper, lower], [-lower, upper]]) / np.hypot(upper, lower)
            triangle[row : row + 2, row:] = rotation @ triangle[row : row + 2, row:]
            self._axes[row : row + 2] = rotation @ self._axes[row : row + 2]

    def weights(self, progress: Progress) -> Floats:
        count = self._count
        return solve_upper(self._triangle[:count, :count], self._axes[:count, -1:], progress)[:, 0]

    def residual(self) -> Floats:
        unused = self._axes[self._count :]
        return unused[:, -1] @ unused
