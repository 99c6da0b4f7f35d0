"""Newton steps for explicit rows, through normal equations of order features + 1."""

from typing import Any

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.newton import Function
from svmdesk.model.solver.problem import Variables
from svmdesk.model.solver.trace import chunks
from svmdesk.runtime.progress import Progress

_SAMPLE_ROWS = 500
_CELLS_AT_ONCE = 1 << 17
_SOLVED_AT_ONCE = 1000  # the order past which one call would delay cancelling


class RowSystem:
    """See `newton.System`. Here w has a weight for each feature."""

    def __init__(self, X: Floats, scales: Floats, progress: Progress) -> None:
        self._X, self.scales, self._progress = X, scales, progress
        self.largest_lu = _SOLVED_AT_ONCE  # larger systems are solved by Cholesky's method
        self._rows: Any = X  # all the columns; a subclass may keep them sparse, and few in `_X`
        self.dimension = X.shape[1]

    def variance(self) -> float:
        return float(self._X[:: 1 + len(self._X) // _SAMPLE_ROWS].var(axis=0).sum())

    def function(self, beta: Floats) -> Function:
        return self.line(self._rows.T @ beta, 0.0)

    def line(self, w: Floats, b: float) -> Function:
        return Function(w, b, self._rows @ w + b)

    def norm_squared(self, function: Function) -> float:
        return float(function.w @ function.w)

    def slope(self, here: Function, step: Function, beta: Floats, total: float) -> float:
        return float(here.w @ step.w - beta @ step.scores) + step.b * total

    def noise(self, beta: Floats, here: Function, step: Function) -> None:
        return None

    def step(
        self, here: Function, variables: Variables, beta: Floats, free: Indices, sigma: float
    ) -> tuple[Function, Floats]:
        if not free.size:
            return self.line(self._rows.T @ beta - here.w, 0.0), beta
        sigmas = sigma * self.scales[free]
        beta[free] += sigmas * (variables.targets[free] - here.scores[free])
        right = np.empty(self.dimension + 1)
        right[:-1], right[-1] = self._rows.T @ beta - here.w, beta.sum() - variables.total
        line = self._solve(free, sigma, right)
        step = self.line(line[:-1], float(line[-1]))
        beta[free] -= sigmas * step.scores[free]
        return step, beta

    def _solve(self, free: Indices, sigma: float, right: Floats) -> Floats:
        """The change of w and b that the normal equations give for this right side."""
        return solve_definite(self._curvature(free, sigma), right, self._progress, self.largest_lu)

    def _curvature(self, free: Indices, sigma: float) -> Floats:
        curvature = sigma * moments(self._X, free, self.scales, self._progress)
        diagonal = curvature.reshape(-1)[:: len(curvature) + 1]
        diagonal *= 1 + tolerances.NORMAL_RIDGE
        diagonal[:-1] += 1
        return curvature


def moments(X: Floats, chosen: Indices, weights: Floats, progress: Progress) -> Floats:
    """Σ weight·(x, 1)(x, 1)ᵀ over the chosen rows."""
    order = X.shape[1] + 1
    total, step = np.zeros((order, order)), max(256, _CELLS_AT_ONCE // order)
    for chunk in chunks(len(chosen), step, progress):
        run = chosen[chunk]
        rows = np.empty((len(run), order))
        rows[:, :-1], rows[:, -1] = X[run], 1.0
        rows *= np.sqrt(weights[run])[:, None]
        total += rows.T @ rows
    return total


def solve_definite(
    square: Floats, right: Floats, progress: Progress, largest_lu: int = _SOLVED_AT_ONCE
) -> Floats:
    if len(square) <= largest_lu:
        return np.linalg.solve(square, right).astype(np.float64, copy=False)
    from svmdesk.model.solver import cholesky  # it loads SciPy, which takes 0.2 s

    return cholesky.solve(cholesky.factor(square.copy(), progress), right)
