"""The kernel matrix, a few rows at a time, with as many kept as a fixed memory allows."""

from functools import cached_property

import numpy as np

from svmdesk.model import double_double as dd
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.kernels.base import Kernel, KernelEvaluator
from svmdesk.model.kernels.rbf import RBFKernel
from svmdesk.model.solver.kernel.series import Series, terms_needed
from svmdesk.runtime.progress import Progress

_CACHE_BYTES = 800_000_000
_LEAST_CACHE_BYTES = 50_000_000
_LEAST_EXPONENT = -100.0  # far below any rounding, and arithmetic near underflow is slow
_FEW_POINTS = 500
_ENTRIES_AT_ONCE = 1 << 18
_PRECISE_AT_ONCE = 1 << 13


class Gram:
    """K − offset (see `KernelEvaluator`) between distinct points. Callers may set `progress`."""

    def __init__(self, kernel: Kernel, X: Floats, progress: Progress, share: float = 1.0) -> None:
        self.kernel = kernel
        self.share = share  # of the usual memory, for the cache and for all that is built on it
        self.X = X
        self.progress = progress
        with np.errstate(over="ignore", invalid="ignore"):
            self.columns = kernel.evaluator(X)
        self.offset = self.columns.offset
        self.lengths = self.columns.lengths()  # no entry exceeds the product of its two lengths
        room = max(_LEAST_CACHE_BYTES, int(share * _CACHE_BYTES) - 3 * X.nbytes) // (8 * len(X))
        self._capacity = min(len(X), room)
        self._cache = np.empty((0, len(X)))
        self._slots = np.full(len(X), -1)
        self._used = 0
        self._owners = np.zeros(self._capacity, dtype=np.intp)
        self._last_uses = np.zeros(self._capacity, dtype=np.intp)
        self._clock = 0
        has_series = isinstance(kernel, RBFKernel) and len(X) > _FEW_POINTS and not self.offset
        self._terms = terms_needed(X, kernel.gamma) if has_series else None

    @cached_property
    def _series(self) -> Series:
        assert self._terms
        return Series(self.X, self.kernel.gamma, self._terms)

    def diagonal(self) -> Floats:
        return self.columns.diagonal()

    def rows(self, points: Indices) -> Floats:
        """Whole rows, computed afresh."""
        return self._filled(self.columns, points, np.empty((len(points), len(self.X))))

    def block(self, points: Indices) -> Floats:
        """The square matrix of these points."""
        slots = self._slots[points]
        is_small = len(points) <= min(self._capacity, _ENTRIES_AT_ONCE // len(self.X))
        if is_small and 2 * (slots < 0).sum() < len(points):
            self._store(np.unique(points))
            rows: Floats = self._cache[self._slots[points]]
            return rows.take(points, axis=1)
        square = np.empty((len(points), len(points)))
        return self._filled(self.columns.restricted(points), points, square)

    def times(self, points: Indices, values: Floats) -> Floats:
        """K[:, points] @ values, for distinct points."""
        new_rows = np.count_nonzero(self._slots[points] < 0)
        if self._terms and new_rows > 4 + self._terms ** self.X.shape[1] / 160:
            self.progress(None)
            return self._series.times(points, values)
        self._store(points)
        slots = self._slots[points]
        kept = slots >= 0
        total = self._times_kept(slots[kept], values[kept])
        points, values = points[~kept], values[~kept]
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
        for first in range(0, len(wanted), step):
            run = slice(first, first + step)
            entries = columns.precise(self.X[wanted[run]], self.progress)
            high[run], low[run] = dd.row_sums(dd.times(entries, values))
        return dd.exact_sum(high, low)

    def _times_kept(self, slots: Indices, values: Floats) -> Floats:
        total = np.zeros(len(self.X))
        step = max(8, _ENTRIES_AT_ONCE // len(self.X))
        if 3 * len(slots) < self._used:
            for first in range(0, len(slots), step):
                self.progress(None)
                total += values[first : first + step] @ self._cache[slots[first : first + step]]
            return total
        spread = np.zeros(self._used)  # reading every row in place beats copying many
        spread[slots] = values
        for first in range(0, self._used, 4 * step):
            self.progress(None)
            run = slice(first, min(first + 4 * step, self._used))
            total += spread[run] @ self._cache[run]
        return total

    def _store(self, points: Indices) -> None:
        """Keep these rows in place of those longest unused, unless they are too many."""
        slots = self._slots[points]
        self._clock += 1
        self._last_uses[slots[slots >= 0]] = self._clock
        new = points[slots < 0]
        if not new.size or len(points) > self._capacity:
            return
        if not self._used:
            self._cache = np.empty((self._capacity, len(self.X)))  # untouched pages cost nothing
        first, end = self._used, min(self._used + len(new), self._capacity)
        self._filled(self.columns, new[: end - first], self._cache[first:end], is_part=True)
        slots, self._used = np.arange(first, end), end
        if late := new[end - first :].tolist():
            reused = self._last_uses[:first].argsort(kind="stable")[: len(late)]
            self._slots[self._owners[reused]] = -1
            for block in self.columns.blocks(len(late)):
                self._cache[reused[block]] = self.rows(np.array(late[block]))
            slots = np.concatenate([slots, reused])
        self._slots[new], self._owners[slots], self._last_uses[slots] = slots, new, self._clock

    def _filled(
        self, columns: KernelEvaluator, points: Indices, out: Floats, *, is_part: bool = False
    ) -> Floats:
        """`progress` is told the fraction done if this is the whole of a part of the work."""
        for block in columns.blocks(len(points)):
            self.progress(block.start / len(points) if is_part else None)
            with np.errstate(over="ignore", invalid="ignore"):  # a vast distance only makes K 0
                columns.fill(self.X[points[block]], out[block], _LEAST_EXPONENT)
        return out
