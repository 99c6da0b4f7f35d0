"""Newton's steps for a linear machine, through a matrix of order features + 1."""

from typing import TYPE_CHECKING

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Mask
from svmdesk.model.progress import Watch
from svmdesk.model.solver.augmented import Score

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SAMPLE_ROWS = 500
_CELLS_AT_ONCE = 1 << 17
_SPARSE = 0.25  # the share of cells that are not 0
_WORTH_COMPRESSING = 1_500_000  # cells
_RIDGE = 1e-13  # keeps repeated and collinear columns from making the matrix singular


def is_sparse(X: Floats) -> bool:
    sample = X[:: 1 + len(X) // _SAMPLE_ROWS]
    return bool(np.count_nonzero(sample) < _SPARSE * sample.size)


def _compressed(X: Floats) -> "csr_array[np.float64]":
    from scipy.sparse import csr_array  # only here, as it takes longer than a small fit

    places = np.flatnonzero(X != 0)
    starts = places.searchsorted(np.arange(0, X.size + 1, X.shape[1]))
    return csr_array((X.take(places), places % X.shape[1], starts), shape=X.shape)


class FeatureSpace:
    def __init__(self, X: Floats, weights: Floats, watch: Watch) -> None:
        self._rows, self.weights, self._watch = X, weights, watch
        self._X = _compressed(X) if X.size > _WORTH_COMPRESSING and is_sparse(X) else X
        self._transposed = self._X.T
        self.dimension = X.shape[1]
        self.spread = float(X[:: 1 + len(X) // _SAMPLE_ROWS].var(axis=0).sum())
        self._was_free: Mask = np.zeros(len(X), dtype=bool)
        self._moments = self._summed(np.arange(0))  # Σ weight·(x, 1)(x, 1)ᵀ over those points

    def product(self, first: Score, second: Score) -> float:
        return float(first.w @ second.w)

    def norm_squared(self, beta: Floats) -> float:
        w = self._sum(beta)
        return float(w @ w)

    def tidied(self, here: Score, beta: Floats) -> Score:
        return here

    def step(self, here: Score, beta: Floats, is_free: Mask, sigma: float) -> Score:
        pull = self._sum(beta) - here.w
        if not is_free.any():
            return Score(pull, 0.0, np.asarray(self._X @ pull))
        self._follow(is_free)
        curvature = sigma * self._moments
        diagonal = curvature.reshape(-1)[:: len(curvature) + 1]
        diagonal *= 1 + _RIDGE
        diagonal[:-1] += 1
        line = np.linalg.solve(curvature, np.append(pull, beta.sum())).astype(np.float64)
        return Score(line[:-1], float(line[-1]), np.asarray(self._X @ line[:-1]) + line[-1])

    def _sum(self, beta: Floats) -> Floats:
        return np.asarray(self._transposed @ beta)

    def _follow(self, is_free: Mask) -> None:
        changed = (is_free ^ self._was_free).nonzero()[0]
        if 2 * len(changed) >= np.count_nonzero(is_free):
            self._moments = self._summed(is_free.nonzero()[0])
        elif changed.size:
            come = is_free[changed]
            self._moments += self._summed(changed[come]) - self._summed(changed[~come])
        self._was_free = is_free

    def _summed(self, points: Indices) -> Floats:
        order = self.dimension + 1
        total, step = np.zeros((order, order)), max(256, _CELLS_AT_ONCE // order)
        for first in range(0, len(points), step):
            self._watch(None)
            run = points[first : first + step]
            rows = np.empty((len(run), order))
            rows[:, :-1], rows[:, -1] = self._rows[run], 1.0
            rows *= np.sqrt(self.weights[run])[:, None]
            total += rows.T @ rows
        return total
