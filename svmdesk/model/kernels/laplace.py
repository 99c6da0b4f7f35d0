"""The Laplace kernel. It decays with the Manhattan distance, so it allows sharp bends."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmdesk.model import double_double as dd
from svmdesk.model.arrays import Floats, Matrix
from svmdesk.model.kernels.base import Kernel, KernelEvaluator, reciprocal_spread
from svmdesk.runtime.progress import Progress


@dataclass(frozen=True)
class LaplaceKernel(Kernel):
    """K(x, z) = exp(−γ Σ|xⱼ − zⱼ|)."""

    name = "laplace"
    title = "Laplace"
    description = "exp(−γ Σ|xⱼ − zⱼ|)"
    default_gamma_text = "1/(mean distance)"
    python_source = "math.exp(-GAMMA * sum(abs(a - b) for a, b in zip(u, v)))"
    libsvm_type = None
    is_strictly_definite = True
    is_bounded = True
    distance_power = 1

    @classmethod
    def default_gamma(cls, X: Matrix) -> float:
        """1/(the mean distance over all pairs of rows)."""
        if not isinstance(X, np.ndarray):
            from svmdesk.model.kernels.sparse import mean_distance  # SciPy is slow to import

            return reciprocal_spread(mean_distance(X))
        count = len(X)
        below = np.arange(1.0, count)
        # The step between two neighbours in a sorted column lies between this share of the pairs.
        shares = below * (count - below) / max(1, math.comb(count, 2))
        with np.errstate(all="ignore"):
            return reciprocal_spread(float((shares @ np.diff(np.sort(X, axis=0), axis=0)).sum()))

    def formula(self, number: Callable[[float], str]) -> str:
        factor = "" if self.gamma == 1 else f"{number(self.gamma)} "
        return f"exp(−{factor}‖x − z‖₁)"

    def feature_terms(self, x: Floats, z: Floats) -> Floats:
        return np.abs(x - z)

    def from_term_sums(self, sums: Floats) -> Floats:
        return np.exp(-self.gamma * sums)

    def _dense_evaluator(
        self, points: Floats, keep_constant: bool, exact_diagonal: bool
    ) -> KernelEvaluator:
        return _LaplaceEvaluator(self.gamma, points, keep_constant)


class _LaplaceEvaluator(KernelEvaluator):
    """The offset is 1 if K is near 1 between all the points, and otherwise 0."""

    def __init__(self, gamma: float, points: Floats, keep_constant: bool) -> None:
        self._gamma = gamma
        self._max_exponent = gamma * float(np.ptp(points, axis=0).sum())
        offset = 1.0 if not keep_constant and self._max_exponent < 1 else 0.0
        super().__init__(np.ascontiguousarray(points), offset)

    def fill(self, A: Floats, out: Floats, min_exponent: float | None = None) -> Floats:
        from scipy.spatial.distance import cdist  # late, as SciPy is slow to import

        np.multiply(cdist(np.ascontiguousarray(A), self.points, "cityblock"), -self._gamma, out=out)
        if min_exponent is not None and self._max_exponent > -min_exponent:
            np.maximum(out, min_exponent, out=out)
        return np.expm1(out, out=out) if self.offset else np.exp(out, out=out)

    def precise(self, A: Floats, progress: Progress) -> dd.DoubleDouble:
        total = dd.constant(0.0)
        # K is negligible beyond this difference, and clipping to it prevents overflow.
        farthest = 2 * dd.LARGEST_EXPONENT / self._gamma
        for x, z in zip(A.T[:, :, None], np.ascontiguousarray(self.points.T), strict=True):
            progress(None)
            high, low = dd.exact_sum(x, -z)
            low[np.abs(high) > farthest] = 0
            total = dd.plus(total, (np.abs(high).clip(max=farthest), low * np.sign(high)))
        return dd.decay(dd.times(total, dd.constant(self._gamma)), self.offset)

    def diagonal(self) -> Floats:
        return np.full(len(self.points), 1 - self.offset)

    def lengths(self) -> Floats:
        return np.full(len(self.points), math.sqrt(min(1.0, self._max_exponent) or 1.0))
