"""The equations that put chosen variables exactly on the margin.

With p = Σβx and q = Σβ − total over the other variables, which are held:

    w = p + Σβx,    0 = q + Σβ,    w·x + b = target on the margin.

Subtracting the first row x₀ from the others, as rows of D, removes b and β₀. Then w is the
nearest point to h = p − q·x₀ that satisfies Dw = target − target₀, and Dᵀβ = w − h. A pivoted QR
of Dᵀ, with the largest features first, stays accurate however different the features' units are.
"""

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices
from svmdesk.model.errors import NotCertified
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.dense.centring import ActiveSet, Centred
from svmdesk.model.solver.dense.qr import column_space, solve_upper
from svmdesk.model.solver.trace import chunks

_CELLS_AT_ONCE = 1 << 20


class MarginSystem:
    """Factored once for a set of affinely independent rows, then solved for any held β."""

    def __init__(self, problem: Centred, margin: Indices) -> None:
        """Raises NotCertified if the rows are exactly dependent."""
        self._problem, self._margin = problem, margin
        self._anchor, self._differences = problem.X[margin[0]], problem.X[margin[1:]]
        problem.trace()
        self._differences -= self._anchor
        count, features = self._differences.shape
        self._is_vertex = count == features
        self._basis = np.empty((features, count))
        self._inverse = np.empty((count, features))  # of Dᵀ, from the left
        if count:
            problem.trace()
            columns = self._differences.take(problem.by_extent, axis=1).T
            basis, triangle, order = column_space(columns, problem.trace, 0.0)
            if len(order) < count:
                raise NotCertified
            problem.trace()
            self._basis = basis.T.take(problem.by_extent.argsort(), axis=1).T
            self._inverse[order] = solve_upper(triangle, self._basis.T, problem.trace)

    def active_set(self, held: Floats, targets: Floats) -> ActiveSet:
        """The solution with every variable off the margin at its value in `held`."""
        problem, margin, beta = self._problem, self._margin, held.copy()
        beta[margin] = 0
        surplus = float(beta.sum()) - problem.total
        w, b, beta[margin] = self.solve(beta @ problem.X, surplus, targets[margin])
        return ActiveSet(w, b, margin, beta, problem.residuals(w, b, targets))

    def solve(self, p: Floats, q: float, targets: Floats) -> tuple[Floats, float, Floats]:
        """w, b and the margin's β."""
        self._problem.trace()
        wanted = p - q * self._anchor
        rises = targets[1:] - targets[0]
        w = rises @ self._inverse
        if not self._is_vertex:
            # p can dwarf w, so one projection leaves too much of it behind.
            free = wanted - self._basis @ (wanted @ self._basis)
            w += free - self._basis @ (free @ self._basis)
            w += (rises - self._differences @ w) @ self._inverse
        w += (rises - self._differences @ w) @ self._inverse
        beta = np.empty(len(targets))
        beta[1:] = self._inverse @ (w - wanted)
        beta[1:] += self._inverse @ (w - wanted - beta[1:] @ self._differences)
        beta[0] = -q - beta[1:].sum()
        return w, float(targets[0] - self._anchor @ w), beta

    def spans(self, variable: int) -> bool:
        """Whether its row is an affine combination of the margin's, so that it cannot join them."""
        offset = self._problem.X[variable] - self._anchor
        shares = self._inverse @ offset
        size = np.abs(offset) + np.abs(shares).max(initial=0) * np.abs(self._differences).sum(0)
        missed = np.abs(offset - shares @ self._differences)
        return bool((missed <= tolerances.SPANNED * size).all())

    def negligible_beta(self) -> Floats:
        """For each margin variable, a β too small to matter to its score.

        In large units that can be far less than the rounding of the other β.
        """
        if not len(self._inverse):
            return np.array([np.inf])  # a lone variable fixes only b
        rows = np.vstack([self._inverse.sum(axis=0), self._inverse])
        sizes: Floats = np.einsum("ij,ij->i", rows, rows)
        return tolerances.NEGLIGIBLE_SCORE * sizes

    def beta_noise(self, beta: Floats) -> Floats:
        """How far rounding can move each β of the margin."""
        support = beta.nonzero()[0]
        sizes = np.abs(beta[support])
        terms = sizes @ np.abs(self._problem.rows(support)) + sizes.sum() * np.abs(self._anchor)
        others = np.abs(self._inverse) @ terms
        noise: Floats = np.concatenate([[sizes.sum() + others.sum()], others])
        return 2 * EPSILON * noise


def affine_columns(problem: Centred, chosen: Indices) -> Floats:
    """The chosen rows as well-scaled columns (x, 1), for questions of rank."""
    columns = np.ones((len(chosen), len(problem.extent) + 1))
    scales, step = 1e-3 * problem.extent, 1 + _CELLS_AT_ONCE // len(problem.extent)
    for run in chunks(len(chosen), step, problem.trace):
        part = np.subtract(problem.X[chosen[run]], problem.X[chosen[0]], out=columns[run, :-1])
        # A difference that is tiny beside its column's extent may be nothing but rounding.
        scales = np.maximum(scales, np.abs(part).max(axis=0))
    columns[:, :-1] /= scales
    return columns.T


def independent(problem: Centred, chosen: Indices, priority: Floats | None = None) -> Indices:
    """A largest subset whose rows are affinely independent, favouring a high priority."""
    if len(chosen) < 2:
        return chosen
    if priority is None:
        return chosen[column_space(affine_columns(problem, chosen), problem.trace)[2]]
    order = np.argsort(-priority, kind="stable")
    columns = affine_columns(problem, chosen[order])
    columns *= np.maximum(priority[order] / priority.max(), 1e-3)
    return chosen[order[column_space(columns, problem.trace)[2]]]
