"""The kernel matrix, a few rows at a time, with as many kept as a fixed memory allows."""

from functools import cached_property

import numpy as np

from svmdesk.model import double_double as dd
from svmdesk.model.arrays import Floats, Indices, Matrix, dense
from svmdesk.model.kernels.base import Kernel, KernelEvaluator
from svmdesk.model.solver.kernel.series import Series, terms_needed
from svmdesk.model.solver.trace import chunks
from svmdesk.runtime.progress import Progress

_CACHE_BYTES = 800_000_000
_LEAST_EXPONENT = -100.0  # far below any rounding, and arithmetic near underflow is slow
_FEW_POINTS = 500
_ENTRIES_AT_ONCE = 1 << 16
_PRECISE_AT_ONCE = 1 << 13


class Gram:
    """K − offset (see `KernelEvaluator`) between distinct points. Callers may set `progress`."""

    def __init__(self, kernel: Kernel, X: Matrix, progress: Progress, share: float = 1.0) -> None:
        self.share = share  # of the usual memory, for the cache and for all that is built on it
        self.X, self.count = X, X.shape[0]
        self._gamma, self.progress = kernel.gamma, progress
        with np.errstate(over="ignore", invalid="ignore"):
            self.columns = kernel.evaluator(X)
        self.offset = self.columns.offset
        self.lengths = self.columns.lengths()  # no entry exceeds the product of its two lengths
        room = int(share * _CACHE_BYTES)  # the copies of X come out of it, but never all of it
        self._capacity = min(self.count, max(room // 16, room - 24 * X.size) // (8 * self.count))
        self._slots = np.full(self.count, -1)  # each point's row in the cache, or −1
        self._next_slot = 0
        is_gaussian = kernel.distance_power == 2 and not self.offset
        has_series = is_gaussian and X.shape[1] <= 2 and self.count > _FEW_POINTS
        self._terms = terms_needed(dense(X), kernel.gamma) if has_series else 0

    @cached_property
    def _series(self) -> Series:
        return Series(dense(self.X), self._gamma, self._terms)

    @cached_property
    def _cache(self) -> Floats:
        return np.empty((self._capacity, self.count))  # untouched pages cost nothing

    def rows(self, points: Indices) -> Floats:
        """Whole rows, computed afresh."""
        return self._filled(self.columns, points, np.empty((len(points), self.count)))

    def block(self, points: Indices) -> Floats:
        """The square matrix of these points."""
        return self._filled(self.columns.restricted(points), points, np.empty((len(points),) * 2))

    def times(self, points: Indices, values: Floats) -> Floats:
        """K[:, points] @ values, for distinct points."""
        new_rows = np.count_nonzero(self._slots[points] < 0)
        if self._terms and new_rows > 4 + self._terms ** self.X.shape[1] / 160:
            self.progress(None)
            return self._series.times(points, values)
        self._store(points)
        slots = self._slots[points]
        kept, total = (slots >= 0).nonzero()[0], np.zeros(self.count)
        for run in chunks(len(kept), max(8, _ENTRIES_AT_ONCE // self.count), self.progress):
            total += values[kept[run]] @ self._cache[slots[kept[run]]]
        points, values = points[slots < 0], values[slots < 0]
        for block in self.columns.blocks(len(points)):
            self.progress(block.start / len(points))
            total += values[block] @ self.rows(points[block])
        return total

    def precise_times(
        self, wanted: Indices, points: Indices, values: dd.DoubleDouble
    ) -> dd.DoubleDouble:
        """K[wanted, points] @ values with six more digits, for when a large C magnifies K's."""
        columns, step = self.columns.restricted(points), 1 + _PRECISE_AT_ONCE // (1 + len(points))
        high, low = np.zeros((2, len(wanted)))
        for run in chunks(len(wanted), step, self.progress):
            entries = columns.precise(self.X[wanted[run]], self.progress)
            high[run], low[run] = dd.row_sums(dd.times(entries, values))
        return dd.exact_sum(high, low)

    def _store(self, points: Indices) -> None:
        """Cache these rows if they fit. Once the cache is full, they replace the oldest."""
        new = points[self._slots[points] < 0]
        if not new.size or len(points) > self._capacity:
            return
        first = self._next_slot if self._next_slot + len(new) <= self._capacity else 0
        end = first + len(new)
        self._slots[(self._slots >= first) & (self._slots < end)] = -1
        self._filled(self.columns, new, self._cache[first:end], is_reported=True)
        self._slots[new], self._next_slot = np.arange(first, end), end

    def _filled(
        self, columns: KernelEvaluator, points: Indices, out: Floats, *, is_reported: bool = False
    ) -> Floats:
        """Fill `out` with these rows. If `is_reported`, the fraction done goes to `progress`."""
        for block in columns.blocks(len(points)):
            self.progress(block.start / len(points) if is_reported else None)
            with np.errstate(over="ignore", invalid="ignore"):  # a vast distance only makes K 0
                columns.fill(self.X[points[block]], out[block], _LEAST_EXPONENT)
        return out
