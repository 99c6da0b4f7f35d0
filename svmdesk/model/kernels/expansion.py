"""The decision function of a kernel machine."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats
from svmdesk.model.kernels.base import Kernel, KernelEvaluator
from svmdesk.model.kernels.polynomial import PolynomialKernel, lifted_weights

_LIFTED_BLOCK_ROWS = 1 << 13


class _Lifted(NamedTuple):
    """The sum over the support vectors in the form w·φ(x)."""

    kernel: PolynomialKernel
    w: Floats
    error_scales: Floats


@dataclass(frozen=True, eq=False)
class Expansion:
    """f(x) = Σ αy K(v, x) + b, summed over the support vectors v."""

    kernel: Kernel
    vectors: Floats
    coefficients: Floats  # αy
    b: float

    def scores(self, X: Floats) -> Floats:
        """f for each row of X. A score within rounding error of 0 is returned as exactly 0."""
        values = np.full(len(X), float(self.b))
        if not len(self.vectors):
            return values
        with np.errstate(all="ignore"):
            for block in self._blocks(len(X)):
                sums, magnitudes = self._sums(X[block])
                sums += self.b
                sums[np.abs(sums) <= 4 * EPSILON * (magnitudes + abs(self.b))] = 0
                overflowed = ~np.isfinite(magnitudes)
                if overflowed.any() and isinstance(self.kernel, PolynomialKernel):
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

    def _sums(self, X: Floats) -> tuple[Floats, Floats]:
        """Σ αy K for each row, and the sum of its terms' magnitudes, which scales its error."""
        if self._lifted is None:
            entries = self._evaluator.fill(X, np.empty((len(X), len(self.vectors))))
            weights, scales = self.coefficients, np.abs(self.coefficients)
        else:
            kernel, weights, scales = self._lifted
            entries = kernel.lift(X)
        return entries @ weights, np.abs(entries, out=entries) @ scales

    @cached_property
    def _sums_to_zero(self) -> bool:
        """Whether Σαy = 0 up to rounding. If so, a constant in K can be dropped."""
        imbalance = abs(math.fsum(self.coefficients.tolist()))
        return imbalance <= 1e-12 * float(np.abs(self.coefficients).sum())

    @cached_property
    def _evaluator(self) -> KernelEvaluator:
        needs_constant = not self._sums_to_zero
        return self.kernel.evaluator(
            self.vectors, keep_constant=needs_constant, exact_diagonal=needs_constant
        )

    @cached_property
    def _lifted(self) -> _Lifted | None:
        """For a polynomial with few monomials, w·φ(x) is faster and more accurate than Σ αy K."""
        kernel, features = self.kernel, self.vectors.shape[1]
        if not (isinstance(kernel, PolynomialKernel) and kernel.has_short_lift(features)):
            return None
        w, error_scales = lifted_weights(kernel.lift(self.vectors), self.coefficients)
        if kernel.coef0 and self._sums_to_zero:
            w[0] = error_scales[0] = 0  # the constant monomial
        return _Lifted(kernel, w, error_scales)
