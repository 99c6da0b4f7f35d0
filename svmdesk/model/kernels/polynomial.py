"""The polynomial kernel, and its explicit feature map (its lift) of monomials."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from svmdesk.model import double_double as dd
from svmdesk.model.arrays import Floats, Matrix, Sparse, dense
from svmdesk.model.kernels.base import (
    Kernel,
    KernelEvaluator,
    LiftedSum,
    inverse_total_variance,
    sums_to_zero,
)
from svmdesk.runtime.progress import Progress

_MAX_SHORT_LIFT = 70  # monomials; enough for every degree in two features
_RELATIVE_ROUNDING_ERROR = 1e-13


@dataclass(frozen=True)
class PolynomialKernel(Kernel):
    """K(x, z) = (γ x·z + coef0)^degree."""

    name = "poly"
    title = "Polynomial"
    description = "(γ x·z + c₀) to a power"
    default_gamma_text = "1"
    python_source = "(GAMMA * sum(a * b for a, b in zip(u, v)) + COEF0) ** DEGREE"
    libsvm_type = "polynomial"
    is_strictly_definite = False
    is_bounded = False

    degree: int = 2
    coef0: float = 1.0

    @classmethod
    def default_gamma(cls, X: Matrix) -> float:
        """1, as in textbooks."""
        return 1.0

    @classmethod
    def typical_gamma(cls, X: Matrix) -> float:
        """1/(the mean of ‖x‖²), so that γ x·z is about 1."""
        return 1 / (1 / inverse_total_variance(X) + float(np.square(X.mean(axis=0)).sum()))

    def formula(self, number: Callable[[float], str]) -> str:
        factor = "" if self.gamma == 1 else f"{number(self.gamma)} "
        constant = f" + {number(self.coef0)}" if self.coef0 else ""
        base = f"{factor}x·z{constant}"
        return base if self.degree == 1 else f"({base})^{self.degree}"

    def feature_terms(self, x: Floats, z: Floats) -> Floats:
        return x * z

    def from_term_sums(self, sums: Floats) -> Floats:
        return (self.gamma * sums + self.coef0) ** self.degree

    def _dense_evaluator(
        self, points: Floats, keep_constant: bool, exact_diagonal: bool
    ) -> KernelEvaluator:
        return _PolynomialEvaluator(self, points, keep_constant)

    def _sparse_evaluator(self, points: Sparse, keep_constant: bool) -> KernelEvaluator:
        return _SparsePolynomialEvaluator(self, points, keep_constant)

    def largest_value(self, X: Matrix) -> float:
        return float(self.from_term_sums(_squared_norms(X).max()))

    def brief(self, number: Callable[[float], str]) -> str:
        return f"degree {self.degree}"

    def short_lift(self, X: Matrix, *, keep_constant: bool) -> Floats | None:
        if not self.has_short_lift(X.shape[1]):
            return None
        return self.lift(X)[:, 0 if keep_constant or not self.coef0 else 1 :]

    def lifted_sum(self, vectors: Matrix, coefficients: Floats) -> LiftedSum | None:
        if not self.has_short_lift(vectors.shape[1]):
            return None
        w, error_scales = lifted_weights(self.lift(vectors), coefficients)
        if self.coef0 and sums_to_zero(coefficients):
            w[0] = error_scales[0] = 0  # the constant monomial
        return LiftedSum(self.lift, w, error_scales)

    def monomial_terms(
        self, vectors: Floats, coefficients: Floats, max_terms: int
    ) -> list[tuple[tuple[int, ...], float]] | None:
        """Coefficients that are no larger than their rounding error become 0."""
        features = vectors.shape[1]
        if self.dimension(features) > max_terms:
            return None
        weights, error_scales = lifted_weights(self.lift(vectors), coefficients)
        weights[np.abs(weights) <= _RELATIVE_ROUNDING_ERROR * error_scales] = 0
        terms = zip(self.monomials(features), weights.tolist(), strict=True)
        return [(powers, weight * square**0.5) for (powers, square), weight in terms if any(powers)]

    def dimension(self, features: int) -> int:
        """The number of monomials in the lift."""
        variables = features + 1 if self.coef0 else features
        return math.comb(variables + self.degree - 1, self.degree)

    def has_short_lift(self, features: int) -> bool:
        """Whether there are so few monomials that computing with `lift` beats computing with K."""
        return self.dimension(features) <= _MAX_SHORT_LIFT

    def lift(self, X: Matrix) -> Floats:
        """The feature map φ(x) of each row, with its columns in the order of `monomials`."""
        scaled = np.asfortranarray(dense(X) * math.sqrt(self.gamma))
        monomials = self._factors(X.shape[1])
        lifted = np.ones((len(scaled), len(monomials)), order="F")
        for column, factors in zip(lifted.T, monomials, strict=True):
            for feature in factors:
                column *= scaled[:, feature]
            times = self.multiplicity(tuple(map(factors.count, set(factors))))
            column *= math.sqrt(math.prod([self.coef0] * (self.degree - len(factors)), start=times))
        return lifted

    def monomials(self, features: int) -> list[tuple[tuple[int, ...], float]]:
        """(exponents, weight) of each monomial m in K = Σ weight·m(x)·m(z), by rising degree."""
        found = []
        for factors in self._factors(features):
            exponents = tuple(factors.count(feature) for feature in range(features))
            scales = [self.gamma] * len(factors) + [self.coef0] * (self.degree - len(factors))
            found.append((exponents, self.multiplicity(exponents) * float(math.prod(scales))))
        return found

    def multiplicity(self, exponents: tuple[int, ...]) -> int:
        """The multinomial coefficient of a monomial in the expansion of K."""
        orderings = math.perm(self.degree, sum(exponents))
        return orderings // math.prod(map(math.factorial, exponents))

    def probes(self, X: Matrix, count: int) -> Floats:
        """They are scaled so that the monomials of every degree have a similar size."""
        extent, points = _largest(X, 0), super().probes(X, count)
        return points / (self.gamma * np.where(extent > 0, extent, 1.0) / (self.coef0 or 1.0))

    def overflowed_scores(self, X: Matrix, vectors: Matrix, coefficients: Floats) -> Floats:
        """±∞ for rows whose score overflows, with the sign of the terms of highest degree."""
        scaled: Any = vectors / _largest(vectors, 1).max()
        products = dense((X * (1 / _largest(X, 1))[:, None]) @ scaled.T)
        return np.where(products**self.degree @ coefficients < 0, -np.inf, np.inf)

    def _factors(self, features: int) -> list[tuple[int, ...]]:
        """Each monomial as the indices of its factors: x₀²x₂ is (0, 0, 2)."""
        return [
            factors
            for order in range(0 if self.coef0 else self.degree, self.degree + 1)
            for factors in combinations_with_replacement(range(features), order)
        ]


def lifted_weights(lifted: Floats, coefficients: Floats) -> tuple[Floats, Floats]:
    """w = Σ αy φ(v), and a scale for each entry: rounding α changes the entry by about ε·scale."""
    w = dd.weighted_sum(coefficients, lifted)
    return w, np.abs(w) + np.hypot.reduce(lifted * coefficients[:, None], initial=0.0)


def _squared_norms(X: Matrix) -> Floats:
    sums = np.einsum("ij,ij->i", X, X) if isinstance(X, np.ndarray) else X.power(2).sum(axis=1)
    return np.asarray(sums)


def _largest(X: Any, axis: int) -> Floats:
    return dense(abs(X).max(axis=axis)).ravel()


class _PolynomialEvaluator(KernelEvaluator):
    """The offset is K's constant term, coef0^degree."""

    def __init__(self, kernel: PolynomialKernel, points: Matrix, keep_constant: bool) -> None:
        offset = 0.0 if keep_constant else float(np.float64(kernel.coef0) ** kernel.degree)
        super().__init__(points, offset)
        self._kernel = kernel

    def fill(self, A: Floats, out: Floats, min_exponent: float | None = None) -> Floats:
        np.matmul(A * self._kernel.gamma, self.points.T, out=out)
        return self._raise_to_degree(out)

    def precise(self, A: Floats, progress: Progress) -> dd.DoubleDouble:
        kernel, total = self._kernel, dd.constant(0.0)
        for x, z in zip(A.T[:, :, None], np.ascontiguousarray(self.points.T), strict=True):
            progress(None)
            total = dd.plus(total, dd.exact_product(x, z))
        total, coef0 = dd.times(total, dd.constant(kernel.gamma)), dd.constant(kernel.coef0)
        base, result, term = dd.plus(total, coef0), total, total
        for _ in range(1, kernel.degree):  # the recurrence of `_raise_to_degree`
            term = dd.times(term, coef0)
            result = dd.plus(dd.times(result, base), term)
        return result

    def diagonal(self) -> Floats:
        products = self._kernel.gamma * _squared_norms(self.points)
        return self._raise_to_degree(products)

    def lengths(self) -> Floats:
        diagonal = self.diagonal()
        return np.sqrt(np.maximum(diagonal, float(np.median(diagonal)) or diagonal.max() or 1.0))

    def _raise_to_degree(self, products: Floats) -> Floats:
        """Turn p = γ x·z into K − offset, in place."""
        coef0 = np.float64(self._kernel.coef0)
        base = products + coef0
        if not self.offset:
            products[...] = base
            for _ in range(1, self._kernel.degree):
                products *= base
            return products
        # rₙ = (p + c)ⁿ − cⁿ obeys rₙ₊₁ = rₙ(p + c) + p·cⁿ, which avoids subtracting cⁿ.
        term = products.copy()
        for _ in range(1, self._kernel.degree):
            term *= coef0
            products *= base
            products += term
        return products


class _SparsePolynomialEvaluator(_PolynomialEvaluator):
    def fill(self, A: Any, out: Floats, min_exponent: float | None = None) -> Floats:
        np.multiply(dense(self.points @ A.T).T, self._kernel.gamma, out=out)
        return self._raise_to_degree(out)

    def precise(self, A: Any, progress: Progress) -> dd.DoubleDouble:
        from svmdesk.model.kernels.sparse import precise_values  # SciPy is slow to import

        return precise_values(self._kernel, A, self.points, self.offset, progress)
