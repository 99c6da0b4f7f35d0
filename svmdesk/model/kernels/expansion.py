"""The decision function of a kernel machine."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Matrix
from svmdesk.model.kernels.base import Kernel, KernelEvaluator, LiftedSum, rows_like, sums_to_zero

_LIFTED_BLOCK_ROWS = 1 << 13


@dataclass(frozen=True, eq=False)
class Expansion:
    """f(x) = Σ αy K(v, x) + b, summed over the support vectors v."""

    kernel: Kernel
    vectors: Any  # a Matrix; most readers know it to be dense
    coefficients: Floats  # αy
    b: float

    def scores(self, X: Matrix) -> Floats:
        """f for each row of X. A score within rounding error of 0 is returned as exactly 0."""
        values = np.full(X.shape[0], float(self.b))
        if not len(self.coefficients):
            return values
        with np.errstate(all="ignore"):
            for block in self._blocks(X.shape[0]):
                sums, magnitudes = self._sums(X[block])
                sums += self.b
                sums[np.abs(sums) <= 4 * EPSILON * (magnitudes + abs(self.b))] = 0
                overflowed = ~np.isfinite(magnitudes)
                if overflowed.any():
                    sums[overflowed] = self.kernel.overflowed_scores(
                        X[block][overflowed], self.vectors, self.coefficients
                    )
                values[block] = sums
        return values

    def _blocks(self, count: int) -> list[slice]:
        if self._lifted is None:
            return self._evaluator.blocks(count)
        starts = range(0, count, _LIFTED_BLOCK_ROWS)
        return [slice(first, first + _LIFTED_BLOCK_ROWS) for first in starts]

    def _sums(self, X: Matrix) -> tuple[Floats, Floats]:
        """Σ αy K for each row, and the sum of its terms' magnitudes, which scales its error."""
        if self._lifted is None:
            entries = np.empty((X.shape[0], len(self.coefficients)))
            self._evaluator.fill(rows_like(self.vectors, X), entries)
            weights, scales = self.coefficients, np.abs(self.coefficients)
        else:
            lift, weights, scales = self._lifted
            entries = lift(X)
        return entries @ weights, np.abs(entries, out=entries) @ scales

    @cached_property
    def _evaluator(self) -> KernelEvaluator:
        needs_constant = not sums_to_zero(self.coefficients)
        return self.kernel.evaluator(
            self.vectors, keep_constant=needs_constant, exact_diagonal=needs_constant
        )

    @cached_property
    def _lifted(self) -> LiftedSum | None:
        """Where the kernel offers it, w·φ(x) is faster and more accurate than Σ αy K."""
        return self.kernel.lifted_sum(self.vectors, self.coefficients)
