"""Newton steps through the matrix K of the variables. Here w holds a coefficient for each."""

from typing import Any

import numpy as np
from scipy.linalg import blas

from svmdesk.model.arrays import EPSILON, Floats, Indices
from svmdesk.model.solver import cholesky
from svmdesk.model.solver.newton import Function
from svmdesk.model.solver.problem import Variables, sums
from svmdesk.model.solver.row_system import moments
from svmdesk.model.solver.trace import chunks
from svmdesk.runtime.progress import Progress

_SAMPLE_ROWS = 30
_ENTRIES_AT_ONCE = 1 << 16
_STRIP_ROWS = 96
_SMALL = 150  # variables, for which a whole product with K costs less than finding the changed ones
_WORTH_SINGLES = 200  # free variables
_LEAST_SINGLE_RIDGE = 1e-4  # of K's diagonal
_MOST_REFINEMENTS = 6
_REFINED = 1e-5  # the relative error at which refinement stops


class MatrixSystem:
    """See `newton.System`. K need be positive semidefinite only where Σβ = 0.

    With `lengths` l, for which |Kᵢⱼ| ≤ lᵢlⱼ, the steps are as exact as doubles allow.
    Without, they may be taken in single precision, and each step corrects the one before.
    """

    def __init__(
        self, K: Floats, scales: Floats, progress: Progress, lengths: Floats | None = None
    ) -> None:
        self._K, self.scales, self._progress, self._lengths = K, scales, progress, lengths
        self.dimension, self._largest_entry = len(K), float(K.diagonal().max())
        self._last = Function(np.zeros(len(K)), 0.0, np.zeros(len(K)))  # the latest product

    def variance(self) -> float:
        K = self._K
        return max(0.0, float(K.diagonal().mean() - K[:: 1 + len(K) // _SAMPLE_ROWS].mean()))

    def function(self, beta: Floats) -> Function:
        K, last = self._K, self._last
        is_whole = self._lengths is not None or len(K) <= _SMALL
        if is_whole or 5 * len(changed := (beta != last.w).nonzero()[0]) > len(K):
            scores = blas.dsymv(1.0, K.T, beta)  # it reads only half of K
        else:
            scores, step = last.scores, max(16, _ENTRIES_AT_ONCE // len(K))
            for first in range(0, len(changed), step):
                run = changed[first : first + step]
                scores = scores + (beta[run] - last.w[run]) @ K.take(run, axis=0)
        self._last = Function(beta, 0.0, scores)
        return self._last

    def norm_squared(self, function: Function) -> float:
        return float(function.w @ (function.scores - function.b))

    def slope(self, here: Function, step: Function, beta: Floats, total: float) -> float:
        return float((here.w - beta) @ step.scores + step.b * (total - here.w.sum()))

    def noise(self, beta: Floats, here: Function, step: Function) -> tuple[Floats, Floats] | None:
        if (lengths := self._lengths) is None:
            return None
        terms = EPSILON * float(np.abs(beta) @ lengths)
        sizes = np.abs(here.scores + step.scores) + abs(here.b + step.b)
        return 2 * terms / lengths, terms * lengths + EPSILON * sizes

    def step(
        self, here: Function, variables: Variables, beta: Floats, free: Indices, sigma: float
    ) -> tuple[Function, Floats]:
        w, b, centre = beta, here.b, beta[free]
        if self._lengths is None:  # so that few entries differ from the latest product's
            w[free] = self._last.w[free]
        scores = self.function(w).scores
        if free.size:
            ridge, targets = 1 / (sigma * self.scales[free]), variables.targets[free]
            right = targets - scores[free] - ridge * (w[free] - centre)
            w = w.copy()
            w[free] += self._solve(free, ridge, right, variables.total - float(w.sum()))
            scores = self.function(w).scores
            at = int(ridge.argmin())
            b = float(targets[at] - scores[free[at]] - ridge[at] * (w[free[at]] - centre[at]))
        return Function(w - here.w, b - here.b, scores + b - here.scores), w

    def _solve(self, free: Indices, ridge: Floats, right: Floats, total: float) -> Floats:
        """The x with (K + ridge)·x + b = right on the free variables, and Σx = total.

        Subtracting one variable's row, the anchor, from the others removes b and Σx from the
        equations, and leaves a positive definite matrix.
        """
        in_singles = self._lengths is None and len(free) > _WORTH_SINGLES
        in_singles = in_singles and ridge.min() > _LEAST_SINGLE_RIDGE * self._largest_entry
        square: Any = self._square(free, np.float32 if in_singles else np.float64)
        anchor = int(ridge.argmin())
        halves = np.concatenate([square[:anchor, anchor], square[anchor, anchor:]], dtype=float)
        halves[anchor] += ridge[anchor]
        halves -= halves[anchor] / 2
        subtract = blas.ssyr2 if in_singles else blas.dsyr2  # each row's half and each column's
        square = subtract(-1.0, halves, np.ones(len(free)), lower=1, a=square.T, overwrite_a=1).T
        square.reshape(-1)[:: len(free) + 1] += ridge
        square[anchor], square[:, anchor], square[anchor, anchor] = 0, 0, 1
        right = right - total * halves
        x = cholesky.solve(cholesky.factor(square, self._progress), right - right[anchor])
        x[anchor] = total - x.sum()
        return x

    def _square(self, free: Indices, precision: type) -> Any:
        """K on these variables. Of a large one, only the upper triangle is filled."""
        if len(free) <= 2 * _STRIP_ROWS:
            return self._entries(free, free)
        square: Any = np.zeros((len(free), len(free)), precision)
        for run in chunks(len(free), _STRIP_ROWS):
            if len(free) ** 2 > 4 * _ENTRIES_AT_ONCE:
                self._progress(None)
            square[run, run.start :] = self._entries(free[run], free[run.start :])
        return square

    def _entries(self, rows: Indices, columns: Indices) -> Floats:
        if 4 * len(columns) > len(self._K):  # "clip" skips the check of each index
            return self._K.take(rows, axis=0).take(columns, axis=1, mode="clip")
        return self._K.take(rows[:, None] * len(self._K) + columns, mode="clip")


class SharedRowsSystem(MatrixSystem):
    """For variables that share rows. K has one row for each of those."""

    def __init__(self, K: Floats, rows: Indices, scales: Floats, progress: Progress) -> None:
        super().__init__(K, scales, progress)
        self._by_row, self._rows = MatrixSystem(K, scales, progress), rows
        self.dimension = len(rows)
        self.function(np.zeros(len(rows)))

    def function(self, beta: Floats) -> Function:
        scores = self._by_row.function(sums(self._rows, beta)).scores
        self._last = Function(beta, 0.0, scores[self._rows])
        return self._last

    def _entries(self, rows: Indices, columns: Indices) -> Floats:
        return super()._entries(self._rows[rows], self._rows[columns])


class FactorSystem(MatrixSystem):
    """K = L·Lᵀ, given as the matrix L with few columns. It needs `lengths`.

    Unlike a `RowSystem` it solves for β itself, which stays accurate when σ is vast.
    """

    def function(self, beta: Floats) -> Function:
        self._progress(None)
        return Function(beta, 0.0, self._K @ (beta @ self._K))

    def _entries(self, rows: Indices, columns: Indices) -> Floats:
        return self._K[rows] @ self._K[columns].T

    def _solve(self, free: Indices, ridge: Floats, right: Floats, total: float) -> Floats:
        if len(free) <= 1.5 * self._K.shape[1]:
            return super()._solve(free, ridge, right, total)
        # With w = Lᵀx the unknowns are w and b, and x = (right − Lw − b)/ridge.
        rows, x, rest = self._K[free], np.zeros(len(free)), right
        normal = moments(rows, np.arange(len(free)), 1 / ridge, self._progress)
        normal.reshape(-1)[: -1 : len(normal) + 1] += 1
        lower = cholesky.factor(normal, self._progress)
        for _ in range(_MOST_REFINEMENTS):  # that difference cancels, and the ridge magnifies it
            self._progress(None)
            rest = rest / ridge
            line = cholesky.solve(lower, np.append(rest @ rows, rest.sum() + x.sum() - total))
            x += rest - (rows @ line[:-1] + line[-1]) / ridge
            rest = right - rows @ (x @ rows) - ridge * x
            rest -= rest.mean()
            if np.abs(rest).max() <= _REFINED * float(ridge.min() * np.abs(x).max()):
                break
        return x + (total - float(x.sum())) / len(free)
