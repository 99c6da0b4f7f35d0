"""The polynomial and RBF kernels, and the score that is a sum over support vectors."""

import copy
import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Literal

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices

_BLOCK = 1 << 16  # entries whose temporaries stay in the processor's cache
_FEWEST_ROWS = 32  # with fewer, a product of matrices is slow
_NEAR_CENTRE = 8.0  # a γ‖x‖² at which ‖x‖² + ‖z‖² − 2x·z still loses only a digit


@dataclass(frozen=True)
class Kernel:
    """(γ x·z + coef0)^degree, or exp(−γ‖x − z‖²)."""

    name: Literal["poly", "rbf"]
    gamma: float
    degree: int = 2
    coef0: float = 1.0

    def matrix(self, A: Floats, B: Floats) -> Floats:
        """K(a, b) with a row for each row of A, and a column for each row of B."""
        values = np.empty((len(A), len(B)))
        if not values.size:
            return values
        with np.errstate(all="ignore"):
            columns = Columns(self, B, may_lower=False)
            for block in columns.blocks(len(A)):
                columns.fill(A[block], values[block])
        return values

    def monomials(self, features: int) -> list[tuple[tuple[int, ...], float]]:
        """Each monomial's exponents, and the square of its factor in the lift, by rising degree."""
        found = []
        for order in range(0 if self.coef0 else self.degree, self.degree + 1):
            scale = self.gamma**order * self.coef0 ** (self.degree - order)
            for chosen in combinations_with_replacement(range(features), order):
                exponents = tuple(chosen.count(feature) for feature in range(features))
                found.append((exponents, self.multiplicity(exponents) * scale))
        return found

    def multiplicity(self, exponents: tuple[int, ...]) -> int:
        """How often a monomial occurs when the polynomial kernel is multiplied out."""
        orderings = math.perm(self.degree, sum(exponents))
        return orderings // math.prod(map(math.factorial, exponents))

    def dimension(self, features: int) -> int:
        """How many monomials there are, without listing them."""
        variables = features + 1 if self.coef0 else features
        return math.comb(variables + self.degree - 1, self.degree)


def default_gamma(X: Floats) -> float:
    """1/(sum of the columns' variances), or 1 if every column is constant."""
    with np.errstate(all="ignore"):
        # Taken from a row, so that a constant column has no variance from rounding.
        total = float((X - X[0]).var(axis=0).sum())
    if total == 0:
        return 1.0
    limits = np.finfo(np.float64)
    return min(1 / total, float(limits.max)) if math.isfinite(total) else float(limits.tiny)


class Columns:
    """Points prepared for the evaluation of K − offset against any others.

    As Σαy = 0, a constant in K has no effect on a score. With a small γ it would swamp all that
    matters, so it is left out. The caller decides what overflow does, with `np.errstate`.
    """

    def __init__(self, kernel: Kernel, points: Floats, *, may_lower: bool = True) -> None:
        self.kernel = kernel
        self.points = points
        self.offset = 0.0
        if kernel.name == "poly":
            if may_lower:
                self.offset = float(np.float64(kernel.coef0) ** kernel.degree)
            return
        few = np.sort(points[:: 1 + len(points) // 64], axis=0)
        self._centre = few[len(few) // 2]
        self._terms, reach = self._expanded(points)
        self._terms[:, :-2] *= 2
        self._terms[:, -2], self._terms[:, -1] = -1, -reach
        self.largest_exponent = 4 * float(reach.max())  # among the points themselves
        if may_lower and self.largest_exponent < 1:
            self.offset = 1.0

    def restricted(self, chosen: Indices) -> "Columns":
        """Some of the points, with the same offset."""
        part = copy.copy(self)
        part.points = self.points[chosen]
        if self.kernel.name == "rbf":
            part._terms = self._terms[chosen]
        return part

    def blocks(self, count: int) -> list[slice]:
        """Runs of rows to fill at a time."""
        rows = max(_FEWEST_ROWS, _BLOCK // max(self.points.shape))
        return [slice(first, min(first + rows, count)) for first in range(0, count, rows)]

    def fill(self, A: Floats, out: Floats, least_exponent: float | None = None) -> Floats:
        """Write a row of `out` for each row of A. RBF's exponent can be kept from underflow."""
        if self.kernel.name == "poly":
            np.matmul(A * self.kernel.gamma, self.points.T, out=out)
            return self.raise_to_degree(out)
        self._fill_exponents(A, out)
        if least_exponent is not None and self.largest_exponent > -least_exponent:
            np.maximum(out, least_exponent, out=out)
        return np.expm1(out, out=out) if self.offset else np.exp(out, out=out)

    def nearness(self, row: Floats) -> Floats:
        """Rises with K(row, ·), but does not underflow."""
        if self.kernel.name == "poly":
            return self.points @ row[0]
        with np.errstate(all="ignore"):
            return np.fmax(self._terms @ self._expanded(row)[0][0], np.finfo(np.float64).min)

    def raise_to_degree(self, products: Floats) -> Floats:
        """Turn γ x·z into the polynomial kernel less the offset, in place."""
        coef0 = np.float64(self.kernel.coef0)
        base = products + coef0
        if not self.offset:
            products[...] = base
            for _ in range(1, self.kernel.degree):
                products *= base
            return products
        term = products.copy()
        for _ in range(1, self.kernel.degree):
            term *= coef0
            products *= base
            products += term
        return products

    def _expanded(self, A: Floats) -> tuple[Floats, Floats]:
        """Rows (x, ‖x‖², 1) of the points centred and times √γ, and that ‖x‖²."""
        terms = np.ones((len(A), A.shape[1] + 2))
        scaled = np.subtract(A, self._centre, out=terms[:, :-2])
        scaled *= math.sqrt(self.kernel.gamma)
        terms[:, -2] = reach = np.einsum("ij,ij->i", scaled, scaled)
        return terms, reach

    def _fill_exponents(self, A: Floats, out: Floats) -> None:
        """−γ‖x − z‖² by one product, then from differences wherever that cancels too much."""
        terms, reach = self._expanded(A)
        np.matmul(terms, self._terms.T, out=out)
        # The product errs by ε·reach, which matters to K only where K·reach is large.
        far = np.log(np.maximum(reach, _NEAR_CENTRE) / _NEAR_CENTRE) + (reach > _NEAR_CENTRE)
        trusted = out < -(far + 1e-10 * reach)[:, None]
        doubtful = np.flatnonzero(np.logical_not(trusted, out=trusted))
        batch = 1 + _BLOCK // A.shape[1]
        for first in range(0, len(doubtful), batch):
            rows, columns = np.divmod(doubtful[first : first + batch], out.shape[1])
            differences = A.take(rows, axis=0) - self.points.take(columns, axis=0)
            differences *= math.sqrt(self.kernel.gamma)
            out[rows, columns] = -np.einsum("ij,ij->i", differences, differences)


@dataclass(frozen=True, eq=False)
class Expansion:
    """f(x) = Σ αy K(v, x) + b over the support vectors v."""

    kernel: Kernel
    vectors: Floats
    coefficients: Floats  # αy
    b: float

    def scores(self, X: Floats) -> Floats:
        """f for each row of X, exactly 0 where it is within rounding of 0."""
        values = np.full(len(X), float(self.b))
        if not len(self.vectors):
            return values
        with np.errstate(all="ignore"):
            for block in self._columns.blocks(len(X)):
                values[block] = self._block_scores(X[block])
        return values

    @cached_property
    def _columns(self) -> Columns:
        imbalance = abs(math.fsum(self.coefficients.tolist()))
        balanced = imbalance <= 1e-12 * float(np.abs(self.coefficients).sum())
        return Columns(self.kernel, self.vectors, may_lower=balanced)

    def _block_scores(self, X: Floats) -> Floats:
        entries = self._columns.fill(X, np.empty((len(X), len(self.vectors))))
        values: Floats = entries @ self.coefficients + self.b
        terms = np.abs(entries, out=entries) @ np.abs(self.coefficients) + abs(self.b)
        values[np.abs(values) <= 4 * EPSILON * terms] = 0
        overflowed = ~np.isfinite(terms)
        if overflowed.any():
            values[overflowed] = self._limits(X[overflowed])
        return values

    def _limits(self, X: Floats) -> Floats:
        """Where a polynomial overflows, its terms of highest degree decide the sign."""
        directions = X / np.abs(X).max(axis=1, keepdims=True)
        products = directions @ (self.vectors / np.abs(self.vectors).max()).T
        return np.where(products**self.kernel.degree @ self.coefficients < 0, -np.inf, np.inf)
