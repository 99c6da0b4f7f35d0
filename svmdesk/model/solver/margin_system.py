"""The equality system that puts chosen points exactly on the margin.

With β = αy for the margin points, and the pull (p, q) = Σ cost·y·(x, 1) of the points with slack:

    w = p + Σβx,    0 = q + Σβ,    w·x + b = value at each margin point.

Subtracting the first point x₀ from the others, as rows of D, removes b and β₀. Then w is the
nearest point to h = p − q·x₀ that satisfies Dw = value − value₀, and Dᵀβ = w − h. A pivoted QR
of Dᵀ, with the largest features first, stays accurate however different the features' units are.
"""

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices
from svmdesk.model.solver.lapack import column_space, pivoted_qr, solve_upper
from svmdesk.model.solver.program import Program, Split


class MarginSystem:
    """Factored once for a set of affinely independent points, then solved for any pull."""

    def __init__(self, program: Program, margin: Indices) -> None:
        self._program = program
        points = program.X[margin]
        self._anchor = points[0]
        self._differences = points[1:] - points[0]
        count, features = self._differences.shape
        self._is_vertex = count == features
        self._basis = np.empty((features, count))
        self._inverse = np.empty((count, features))  # of Dᵀ, from the left
        if count:
            basis, triangle, order = pivoted_qr(self._differences.T[program.by_extent])
            self._basis[program.by_extent] = basis
            self._inverse[order] = solve_upper(triangle, self._basis.T)

    def solve(self, pull_w: Floats, pull_b: float, values: Floats) -> tuple[Floats, float, Floats]:
        """w, b and β."""
        wanted = pull_w - pull_b * self._anchor
        rises = values[1:] - values[0]
        w = rises @ self._inverse
        if not self._is_vertex:
            # The pull can dwarf w, so one projection leaves too much of it behind.
            free = wanted - self._basis @ (wanted @ self._basis)
            w += free - self._basis @ (free @ self._basis)
            w += (rises - self._differences @ w) @ self._inverse
        w += (rises - self._differences @ w) @ self._inverse
        beta = np.empty(len(values))
        beta[1:] = self._inverse @ (w - wanted)
        beta[1:] += self._inverse @ (w - wanted - beta[1:] @ self._differences)
        beta[0] = -pull_b - beta[1:].sum()
        return w, float(values[0] - self._anchor @ w), beta

    def spans(self, point: int) -> bool:
        """Whether the point is an affine combination of the margin points, so cannot join them."""
        offset = self._program.X[point] - self._anchor
        shares = self._inverse @ offset
        size = np.abs(offset) + np.abs(shares).max(initial=0) * np.abs(self._differences).sum(0)
        return bool((np.abs(offset - shares @ self._differences) <= 1e-13 * size).all())

    def negligible_alpha(self) -> Floats:
        """For each point, an α so small that without it the point's w·x + b moves by 1e-9.

        In large units that can be far less than the rounding of the other α.
        """
        if not len(self._inverse):
            return np.array([np.inf])  # a lone point holds only b
        rows = np.vstack([self._inverse.sum(axis=0), self._inverse])
        sizes: Floats = np.einsum("ij,ij->i", rows, rows)
        return 1e-9 * sizes

    def multiplier_noise(self, split: Split) -> Floats:
        """How far rounding can move each α."""
        points = np.concatenate([split.slack.nonzero()[0], split.margin])
        alpha = self._program.cost[points] * split.slack[points]
        alpha[-len(split.margin) :] = np.abs(split.margin_alpha)
        total = alpha.sum()
        terms = alpha @ np.abs(self._program.rows(points)) + total * np.abs(self._anchor)
        others = np.abs(self._inverse) @ terms
        noise: Floats = np.concatenate([[total + others.sum()], others])
        return 2 * EPSILON * noise


def lifted(program: Program, points: Indices) -> Floats:
    """The points as well-scaled columns y·(x, 1), for questions of rank."""
    rows = program.X[points]
    rows = rows - rows[0]
    columns = np.ones((rows.shape[1] + 1, len(points)))
    # A difference that is tiny beside its column's extent may be nothing but rounding.
    columns[:-1] = (rows / np.maximum(np.abs(rows).max(axis=0), 1e-3 * program.extent)).T
    return columns * program.y[points]


def independent(program: Program, points: Indices) -> Indices:
    """A largest affinely independent subset of the points."""
    if len(points) < 2:
        return points
    return points[column_space(lifted(program, points))[1]]
