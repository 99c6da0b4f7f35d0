"""The Gaussian radial basis function (RBF) kernel."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from svmdesk.model import double_double as dd
from svmdesk.model.arrays import Floats, Indices, Matrix
from svmdesk.model.kernels.base import (
    BLOCK_ENTRIES,
    Kernel,
    KernelEvaluator,
    inverse_total_variance,
)
from svmdesk.runtime.progress import Progress

_SAFE_SQUARED_NORM = 8.0  # up to this γ‖x‖², ‖x‖² + ‖z‖² − 2x·z loses at most a digit


@dataclass(frozen=True)
class RBFKernel(Kernel):
    """K(x, z) = exp(−γ‖x − z‖²)."""

    name = "rbf"
    title = "RBF"
    description = "exp(−γ‖x − z‖²)"
    default_gamma_text = "1/(total variance)"
    python_source = "math.exp(-GAMMA * math.dist(u, v) ** 2)"
    libsvm_type = "rbf"
    is_strictly_definite = True
    is_bounded = True
    distance_power = 2

    @classmethod
    def default_gamma(cls, X: Matrix) -> float:
        return inverse_total_variance(X)

    def formula(self, number: Callable[[float], str]) -> str:
        factor = "" if self.gamma == 1 else f"{number(self.gamma)} "
        return f"exp(−{factor}‖x − z‖²)"

    def feature_terms(self, x: Floats, z: Floats) -> Floats:
        return np.square(x - z)

    def from_term_sums(self, sums: Floats) -> Floats:
        return np.exp(-self.gamma * sums)

    def _dense_evaluator(
        self, points: Floats, keep_constant: bool, exact_diagonal: bool
    ) -> KernelEvaluator:
        return _RBFEvaluator(self.gamma, points, keep_constant, exact_diagonal)


class _RBFEvaluator(KernelEvaluator):
    """Gets all exponents from one matrix product, as −‖x − z‖² = 2x·z − ‖x‖² − ‖z‖².

    The offset is 1 if K is near 1 between all the points, and otherwise 0.
    """

    def __init__(
        self, gamma: float, points: Floats, keep_constant: bool, exact_diagonal: bool
    ) -> None:
        self._gamma = gamma
        self._exact_diagonal = exact_diagonal
        sample = np.sort(points[:: 1 + len(points) // 64], axis=0)
        self._centre = sample[len(sample) // 2]  # the columns' medians, roughly
        self._factors, squared_norms = self._augmented(points)
        self._factors[:, :-2] *= 2  # each row becomes (2z, −1, −‖z‖²)
        self._factors[:, -2], self._factors[:, -1] = -1, -squared_norms
        self._max_exponent = 4 * float(squared_norms.max())  # bounds γ‖zᵢ − zⱼ‖²
        super().__init__(points, 1.0 if not keep_constant and self._max_exponent < 1 else 0.0)

    def fill(self, A: Floats, out: Floats, min_exponent: float | None = None) -> Floats:
        self._fill_exponents(A, out)
        if min_exponent is not None and self._max_exponent > -min_exponent:
            np.maximum(out, min_exponent, out=out)
        return np.expm1(out, out=out) if self.offset else np.exp(out, out=out)

    def precise(self, A: Floats, progress: Progress) -> dd.DoubleDouble:
        total = dd.constant(0.0)
        # K is negligible beyond this difference, and clipping to it prevents overflow.
        farthest = 2 * np.sqrt(dd.LARGEST_EXPONENT) / np.sqrt(self._gamma)
        for x, z in zip(A.T[:, :, None], np.ascontiguousarray(self.points.T), strict=True):
            progress(None)
            high, low = dd.exact_sum(x, -z)
            low[np.abs(high) > farthest] = 0
            difference = high.clip(-farthest, farthest), low
            total = dd.plus(total, dd.times(difference, difference))
        return dd.decay(dd.times(total, dd.constant(self._gamma)), self.offset)

    def diagonal(self) -> Floats:
        return np.full(len(self.points), 1 - self.offset)

    def lengths(self) -> Floats:
        return np.full(len(self.points), math.sqrt(min(1.0, self._max_exponent) or 1.0))

    def restricted(self, chosen: Indices | slice) -> Self:
        subset = super().restricted(chosen)
        subset._factors = self._factors[chosen]
        return subset

    def _augmented(self, A: Floats) -> tuple[Floats, Floats]:
        """The rows (x, ‖x‖², 1) and their ‖x‖², where x is a row of A, centred and times √γ."""
        rows = np.ones((len(A), A.shape[1] + 2))
        scaled = np.subtract(A, self._centre, out=rows[:, :-2])
        scaled *= math.sqrt(self._gamma)
        rows[:, -2] = squared_norms = np.einsum("ij,ij->i", scaled, scaled)
        return rows, squared_norms

    def _fill_exponents(self, A: Floats, out: Floats) -> None:
        """Write −γ‖x − z‖². Entries spoilt by cancellation are recomputed from x − z."""
        augmented, squared_norms = self._augmented(A)
        np.matmul(augmented, self._factors.T, out=out)
        # An exponent's error is about ε‖x‖², so K's is εK‖x‖². That matters only where x is far
        # from the centre and close to z.
        is_far = ~(squared_norms <= _SAFE_SQUARED_NORM)
        checked = np.arange(len(A)) if self._exact_diagonal else is_far.nonzero()[0]
        if not checked.size:
            return
        squared_norms = squared_norms[checked]
        limits = (
            np.log(np.maximum(squared_norms / _SAFE_SQUARED_NORM, 1.0))
            + is_far[checked]
            + 1e-10 * squared_norms
        )
        is_accurate = (out if len(checked) == len(A) else out[checked]) < -limits[:, None]
        inaccurate = np.flatnonzero(np.logical_not(is_accurate, out=is_accurate))
        batch = 1 + BLOCK_ENTRIES // A.shape[1]
        for first in range(0, len(inaccurate), batch):
            rows, columns = np.divmod(inaccurate[first : first + batch], out.shape[1])
            rows = checked[rows]
            differences = A.take(rows, axis=0) - self.points.take(columns, axis=0)
            differences *= math.sqrt(self._gamma)
            out[rows, columns] = -np.einsum("ij,ij->i", differences, differences)
