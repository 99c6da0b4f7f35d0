"""Newton steps for sparse rows, by conjugate gradients.

A few heavy columns, such as standardised numbers beside words, would slow those down. So their
weights and b are eliminated through their own normal equations, and only the rest is iterated on.
"""

import numpy as np
from scipy.linalg import blas

from svmdesk.model.arrays import Floats, Indices, Sparse
from svmdesk.model.solver import cholesky
from svmdesk.model.solver.problem import sums
from svmdesk.model.solver.row_system import RowSystem
from svmdesk.runtime.progress import Progress

_HEAVY = 0.005  # a column's mean square, over the sum for it and all lighter columns
_MOST_HEAVY = 200
_SCALED = 6.0  # a column's sum of squares, over the variance, down to which it is scaled
_ACCURACY = 0.03  # the relative residual of a step; the next step corrects it
_MOST_ITERATIONS = 1000


class SparseSystem(RowSystem):
    """See `newton.System`. The base class holds the heavy columns as dense ones."""

    def __init__(self, X: Sparse, scales: Floats, progress: Progress) -> None:
        squares = sums(X.indices, X.data**2, X.shape[1]) / X.shape[0]
        order = np.argsort(-squares)
        is_heavy = squares[order] > _HEAVY * squares[order[::-1]].cumsum()[::-1]
        most = min(_MOST_HEAVY, 1 + 2 * X.nnz // X.shape[0])  # so that they take no more memory
        self._heavy = order[:most][np.logical_and.accumulate(is_heavy[:most])]
        super().__init__(X[:, self._heavy].toarray(), scales, progress)
        squares[self._heavy] = 0
        self._rows, self.dimension, self._variance = X, X.shape[1], float(squares.sum()) or 1.0
        self._preconditioner = 1 / np.maximum(
            1.0, X.shape[0] * squares / (_SCALED * self._variance)
        )
        self._preconditioner[self._heavy] = 0

    def variance(self) -> float:
        return self._variance

    def _solve(self, free: Indices, sigma: float, right: Floats) -> Floats:
        rows, dense, sigmas = self._rows[free], self._X[free], sigma * self.scales[free]
        lower, columns = cholesky.factor(self._curvature(free, sigma), self._progress), rows.T
        line = cholesky.solve(lower, right[[*self._heavy, -1]])  # the heavy weights, and b
        rest = right[:-1] - columns @ (sigmas * (dense @ line[:-1] + line[-1]))
        w, direction = np.zeros(self.dimension), rest * self._preconditioner
        size = first_size = float(rest @ direction)
        for _ in range(_MOST_ITERATIONS):
            if size <= _ACCURACY**2 * first_size:
                break
            self._progress(None)
            pulls = sigmas * (rows @ direction)
            response = cholesky.solve(lower, np.append(pulls @ dense, pulls.sum()))
            pulls -= sigmas * (dense @ response[:-1] + response[-1])
            product = columns @ pulls
            product += direction
            length = size / float(direction @ product)
            w = blas.daxpy(direction, w, a=length)  # in place, as these vectors are long
            line -= length * response
            rest = blas.daxpy(product, rest, a=-length)
            scaled = np.multiply(rest, self._preconditioner, out=product)
            size, last_size = float(rest @ scaled), size
            direction = blas.daxpy(direction, scaled, a=size / last_size)
        w[self._heavy] = line[:-1]
        return np.append(w, line[-1])
