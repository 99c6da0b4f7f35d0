"""Kernel values between sparse rows, at a cost that follows their entries."""

import math
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from svmdesk.model.arrays import Floats, Indices, Matrix, Sparse, dense
from svmdesk.model.double_double import DoubleDouble
from svmdesk.model.kernels.base import BLOCK_ENTRIES, Kernel, KernelEvaluator
from svmdesk.runtime.progress import Progress

_COMMON = 0.25  # the share of the points with an entry, from which a column is kept dense
_CANCELLED = 8.0  # a distance this many times smaller than its terms is computed again
_PRECISE_AT_ONCE = 1024  # points


class SparseDistanceEvaluator(KernelEvaluator):
    """For K = exp(−γ Σ|xⱼ − zⱼ|^p), with an offset of 1 if K is near 1 between all the points.

    Over the columns that are mostly 0, the sum is that of x and of z alone, less a correction for
    each column in which both have an entry.
    """

    def __init__(self, kernel: Kernel, points: Sparse, keep_constant: bool) -> None:
        assert kernel.distance_power
        self._kernel, self._power = kernel, kernel.distance_power
        counts = np.bincount(points.indices, minlength=points.shape[1])
        self._is_common = counts > _COMMON * points.shape[0]
        self._take(points)
        widest = (
            np.ptp(self._common, axis=0) ** self._power
        ).sum() + 2**self._power * self._sizes.max()
        self._max_exponent = kernel.gamma * float(widest)
        super().__init__(points, 1.0 if not keep_constant and self._max_exponent < 1 else 0.0)

    def fill(self, A: Matrix, out: Floats, min_exponent: float | None = None) -> Floats:
        common, rare, sizes = self._split(csr_array(A))
        terms = sizes[:, None] + self._sizes
        np.subtract(terms, 2 * self._shared(rare), out=out)
        if common.size:
            out += cdist(common, self._common, "cityblock" if self._power == 1 else "sqeuclidean")
        spoilt = np.flatnonzero(~(out >= terms / _CANCELLED))
        batch = 1 + BLOCK_ENTRIES * self.count // (1 + self.points.size)
        for first in range(0, len(spoilt), batch):
            rows, columns = np.divmod(spoilt[first : first + batch], self.count)
            out[rows, columns] = self._row_sizes(csr_array(A[rows]) - self.points[columns])
        out *= -self._kernel.gamma
        if min_exponent is not None:
            np.maximum(out, min_exponent, out=out)
        return np.expm1(out, out=out) if self.offset else np.exp(out, out=out)

    def precise(self, A: Matrix, progress: Progress) -> DoubleDouble:
        return precise_values(self._kernel, csr_array(A), self.points, self.offset, progress)

    def diagonal(self) -> Floats:
        return np.full(self.count, 1 - self.offset)

    def lengths(self) -> Floats:
        return np.full(self.count, math.sqrt(min(1.0, self._max_exponent) or 1.0))

    def restricted(self, chosen: Indices | slice) -> Self:
        subset = super().restricted(chosen)
        subset._take(subset.points)
        return subset

    def _take(self, points: Sparse) -> None:
        self._common, rare, self._sizes = self._split(points)
        self._columns = rare.T.tocsr()

    def _split(self, A: Sparse) -> tuple[Floats, Sparse, Floats]:
        """The common columns, the rest, and each row's Σ|x|^p over the rest."""
        rare = A.copy()
        rare.data[self._is_common[rare.indices]] = 0
        rare.eliminate_zeros()
        return dense(A[:, self._is_common.nonzero()[0]]), rare, self._row_sizes(rare)

    def _row_sizes(self, A: Sparse) -> Floats:
        return np.asarray(abs(A).power(self._power).sum(axis=1))

    def _shared(self, A: Sparse) -> Floats:
        """Half the correction: x·z, or for p = 1 the sum of min(|x|, |z|) where the signs agree."""
        if self._power == 2:
            return dense(A @ self._columns)
        met = self._columns[A.indices]  # for each entry of A, the points' entries in its column
        x, z = A.data.repeat(np.diff(met.indptr)), met.data
        firsts = (np.arange(A.shape[0]) * self.count).repeat(np.diff(met.indptr[A.indptr]))
        terms = np.abs(x.clip(np.minimum(z, 0), np.maximum(z, 0)))
        sums = np.bincount(firsts + met.indices, terms, A.shape[0] * self.count)
        return np.asarray(sums, dtype=np.float64).reshape(-1, self.count)


def precise_values(
    kernel: Kernel, A: Sparse, points: Sparse, offset: float, progress: Progress
) -> DoubleDouble:
    """`KernelEvaluator.precise`, through short dense rows that have the same K.

    K does not depend on the order of the features. So for each x, a point's entries in x's
    columns come first, and its other entries follow without gaps.
    """
    high, low = np.empty((2, A.shape[0], points.shape[0]))
    for first in range(0, points.shape[0], _PRECISE_AT_ONCE):
        run = slice(first, first + _PRECISE_AT_ONCE)
        part = points[run]
        counts = np.diff(part.indptr)
        is_entry = np.arange(1 + counts.max()) < counts[:, None]
        others = np.zeros(is_entry.shape)
        for row in range(A.shape[0]):
            x = A[row : row + 1]
            others[is_entry] = np.where(np.isin(part.indices, x.indices), 0.0, part.data)
            evaluator = kernel.evaluator(np.hstack([dense(part[:, x.indices]), others]))
            evaluator.offset = offset
            packed = np.append(x.data, np.zeros(len(others[0])))
            high[row, run], low[row, run] = evaluator.precise(packed[None], progress)
    return high, low


def total_variance(X: Sparse) -> float:
    """The sum of the columns' variances."""
    count, entries = X.shape[0], np.bincount(X.indices, minlength=X.shape[1])
    # Subtracting a row makes the variance of a constant column exactly 0.
    first = dense(X[:1]).ravel()
    shifted = X.data - first[X.indices]
    means = (np.bincount(X.indices, shifted, X.shape[1]) - (count - entries) * first) / count
    squares = np.square(shifted - means[X.indices]).sum() + (count - entries) @ (first + means) ** 2
    return float(squares) / count


def mean_distance(X: Sparse) -> float:
    """The mean of Σ|xⱼ − zⱼ| over all pairs of rows."""
    count, order = X.shape[0], np.lexsort((X.data, X.indices))
    columns, values = X.indices[order], X.data[order]
    entries = np.bincount(columns)
    # An entry counts once for each row below it in its column, and against each row above it.
    ranks = np.arange(len(values)) - (entries.cumsum() - entries)[columns]
    ranks += (count - entries)[columns] * (values > 0)
    return math.fsum((values * (2 * ranks + 1 - count)).tolist()) / max(1, math.comb(count, 2))
