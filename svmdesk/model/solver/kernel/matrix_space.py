"""Newton's steps through a kernel matrix that is written out. w holds a weight for each row."""

import numpy as np
from scipy.linalg import blas

from svmdesk.model.arrays import Floats, Indices, Mask
from svmdesk.model.progress import Watch
from svmdesk.model.solver.augmented import Score
from svmdesk.model.solver.kernel.cholesky import factor, solved

_SAMPLE_ROWS = 30
_ENTRIES_AT_ONCE = 1 << 16
_STRIP_ROWS = 96
_CRUMB = 1e-7  # of the largest weight
_WORTH_SINGLES = 200  # free points
_LEAST_SINGLE_RIDGE = 1e-4  # of K's diagonal; the next step mends what singles get wrong


class MatrixSpace:
    def __init__(self, K: Floats, weights: Floats, watch: Watch) -> None:
        self._K, self.weights, self._watch = K, weights, watch
        self.dimension = len(K)
        self._size = float(K.diagonal().max())
        self.spread = max(0.0, float(K.diagonal().mean() - K[:: 1 + len(K) // _SAMPLE_ROWS].mean()))
        self._rows_at_once = max(16, _ENTRIES_AT_ONCE // len(K))
        self._last: Floats = np.zeros(len(K))  # a w that differs from the next at few points
        self._last_values: Floats = np.zeros(len(K))

    def product(self, first: Score, second: Score) -> float:
        return float(first.w @ (second.values - second.b))

    def norm_squared(self, beta: Floats) -> float:
        return float(beta @ self._times(beta))

    def tidied(self, here: Score, beta: Floats) -> Score:
        sizes = np.abs(here.w)
        is_crumb = (beta == 0) & (sizes > 0) & (sizes < _CRUMB * sizes.max())
        if not is_crumb.any():
            return here
        w = np.where(is_crumb, 0.0, here.w)
        return Score(w, here.b, self._times(w) + here.b)

    def step(self, here: Score, beta: Floats, is_free: Mask, sigma: float) -> Score:
        w, b = np.where(is_free, self._last, beta), here.b
        values = self._times(w)
        free = is_free.nonzero()[0]
        if free.size:
            ridge = 1 / (sigma * self.weights[free])
            right = np.empty((2, len(free)))  # for b as it is, and for a unit rise of b
            right[0], right[1] = (beta - w)[free] * ridge + (here.values - values)[free] - b, 1.0
            first, second = solved(factor(self._square(free, ridge), self._watch), right)
            rise = float((first.sum() + w.sum()) / second.sum())
            w, b = w.copy(), b + rise
            w[free] += first - rise * second
            values = self._times(w)
        return Score(w - here.w, b - here.b, values + b - here.values)

    def _square(self, free: Indices, ridge: Floats) -> Floats:
        in_singles = len(free) > _WORTH_SINGLES and ridge.min() > _LEAST_SINGLE_RIDGE * self._size
        square = np.zeros((len(free), len(free)), np.float32 if in_singles else np.float64)
        starts = free[:, None] * len(self._K)
        for first in range(0, len(free), _STRIP_ROWS):
            run = slice(first, first + _STRIP_ROWS)
            # The factorisation reads one triangle only.
            square[run, first:] = self._K.take(starts[run] + free[first:], mode="clip")
        square.reshape(-1)[:: len(free) + 1] += ridge
        return square

    def _times(self, w: Floats) -> Floats:
        points = (w != self._last).nonzero()[0]
        if 5 * len(points) > len(w):
            values: Floats = blas.dsymv(1.0, self._K.T, w)  # it reads only half of K
        else:
            values, change = self._last_values, w - self._last
            for first in range(0, len(points), self._rows_at_once):
                run = points[first : first + self._rows_at_once]
                values = values + change[run] @ self._K.take(run, axis=0)
        self._last, self._last_values = w, values
        return values
