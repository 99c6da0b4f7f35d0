"""The polynomial and RBF kernels, and the score that is a sum over support vectors."""

import copy
import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Literal

import numpy as np

from svmdesk.model import double_double as dd
from svmdesk.model.arrays import EPSILON, Floats, Indices
from svmdesk.runtime.progress import Progress

_BLOCK = 1 << 16  # entries whose temporaries stay in the processor's cache
_LIFTED_ROWS = 1 << 13
_FEWEST_ROWS = 32  # with fewer, a product of matrices is slow
_STRIP_ROWS = 64
_LEAST_EXPONENT = -36.0  # below the rounding of 1, and arithmetic near underflow is slow
FEW_MONOMIALS = 70  # enough for every degree in two features
_NEAR_CENTRE = 8.0  # a γ‖x‖² at which ‖x‖² + ‖z‖² − 2x·z still loses only a digit


@dataclass(frozen=True)
class Kernel:
    """(γ x·z + coef0)^degree, or exp(−γ‖x − z‖²)."""

    name: Literal["poly", "rbf"]
    gamma: float
    degree: int = 2
    coef0: float = 1.0

    @property
    def is_strictly_definite(self) -> bool:
        """Whether distinct points always have linearly independent lifts."""
        return self.name == "rbf"

    @property
    def is_bounded(self) -> bool:
        """Whether K is at most 1, whatever the units of the features."""
        return self.name == "rbf"

    @property
    def has_gaussian_series(self) -> bool:
        """Whether sums of K in few features can go through the Taylor series of exp(2γ x·z)."""
        return self.name == "rbf"

    def has_short_lift(self, features: int) -> bool:
        """Whether φ(x) has so few entries that `lift` should write it out."""
        return self.name == "poly" and self.dimension(features) <= FEW_MONOMIALS

    def largest_value(self, X: Floats) -> float:
        """A bound on |K| between any two of these rows."""
        if self.name == "rbf":
            return 1.0
        return float((self.gamma * np.einsum("ij,ij->i", X, X).max() + self.coef0) ** self.degree)

    def probes(self, X: Floats, count: int) -> Floats:
        """Random points at which every monomial of K(·, x) matters, for the rows x of X.

        A sum of such functions that is 0 at these points is 0 everywhere. Only a kernel that is
        not strictly definite needs this.
        """
        extent = np.abs(X).max(axis=0)
        points = np.random.default_rng(0).normal(size=(count, X.shape[1]))
        return points / (self.gamma * np.where(extent > 0, extent, 1.0) / (self.coef0 or 1.0))

    def matrix(self, A: Floats, B: Floats) -> Floats:
        """K(a, b) with a row for each row of A, and a column for each row of B."""
        values = np.empty((len(A), len(B)))
        if not values.size:
            return values
        with np.errstate(all="ignore"):
            columns = Columns(self, B, whole=True)
            for block in columns.blocks(len(A)):
                columns.fill(A[block], values[block])
        return values

    def square(self, X: Floats, progress: Progress) -> Floats:
        """K between all the rows to within a few ε, with each pair worked out once."""
        values = np.empty((len(X), len(X)))
        with np.errstate(all="ignore"):
            columns = Columns(self, X, whole=True, exact_ones=False)
            for first in range(0, len(X), _STRIP_ROWS):
                progress(None)
                run = slice(first, first + _STRIP_ROWS)
                rest = columns.restricted(slice(first, None))
                rows = rest.fill(X[run], np.empty((len(X[run]), len(X) - first)), _LEAST_EXPONENT)
                values[first:, run], values[run, first:] = rows.T, rows
        return values

    def monomials(self, features: int) -> list[tuple[tuple[int, ...], float]]:
        """Each monomial's exponents, and the square of its factor in the lift, by rising degree."""
        found = []
        for factors in self._factors(features):
            exponents = tuple(factors.count(feature) for feature in range(features))
            scales = [self.gamma] * len(factors) + [self.coef0] * (self.degree - len(factors))
            found.append((exponents, self.multiplicity(exponents) * float(math.prod(scales))))
        return found

    def lift(self, X: Floats) -> Floats:
        """φ(x) for each row, with a column for each of the polynomial's monomials in turn."""
        scaled = np.asfortranarray(X * math.sqrt(self.gamma))
        monomials = self._factors(X.shape[1])
        lifted = np.ones((len(X), len(monomials)), order="F")
        for column, factors in zip(lifted.T, monomials, strict=True):
            for feature in factors:
                column *= scaled[:, feature]
            times = self.multiplicity(tuple(map(factors.count, set(factors))))
            column *= math.sqrt(math.prod([self.coef0] * (self.degree - len(factors)), start=times))
        return lifted

    def _factors(self, features: int) -> list[tuple[int, ...]]:
        """Each monomial as the features that it multiplies."""
        return [
            factors
            for order in range(0 if self.coef0 else self.degree, self.degree + 1)
            for factors in combinations_with_replacement(range(features), order)
        ]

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

    def __init__(
        self, kernel: Kernel, points: Floats, *, whole: bool = False, exact_ones: bool = True
    ) -> None:
        """If K is wanted `whole`, the offset is 0, and RBF can be exactly 1 at equal points."""
        self._has_exact_ones = whole and exact_ones
        self.kernel = kernel
        self.points = points
        self.offset = 0.0
        if kernel.name == "poly":
            if not whole:
                self.offset = float(np.float64(kernel.coef0) ** kernel.degree)
            return
        few = np.sort(points[:: 1 + len(points) // 64], axis=0)
        self._centre = few[len(few) // 2]
        self._terms, reach = self._expanded(points)
        self._terms[:, :-2] *= 2
        self._terms[:, -2], self._terms[:, -1] = -1, -reach
        self.largest_exponent = 4 * float(reach.max())  # among the points themselves
        if not whole and self.largest_exponent < 1:
            self.offset = 1.0

    def restricted(self, chosen: Indices | slice) -> "Columns":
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

    def diagonal(self) -> Floats:
        """K(x, x) − offset for each of the points."""
        if self.kernel.name == "rbf":
            return np.full(len(self.points), 1 - self.offset)
        products = self.kernel.gamma * np.einsum("ij,ij->i", self.points, self.points)
        return self.raise_to_degree(products)

    def lengths(self) -> Floats:
        """A positive length for each point, such that |K − offset| is at most their product."""
        if self.kernel.name == "rbf":
            return np.full(len(self.points), math.sqrt(min(1.0, self.largest_exponent) or 1.0))
        diagonal = self.diagonal()
        return np.sqrt(np.maximum(diagonal, float(np.median(diagonal)) or diagonal.max() or 1.0))

    def precise(self, A: Floats, progress: Progress) -> dd.DoubleDouble:
        """What `fill` writes, with six more digits. The columns must not be `whole`."""
        kernel, total = self.kernel, dd.constant(0.0)
        farthest = 2 * np.sqrt(dd.LARGEST_EXPONENT) / np.sqrt(kernel.gamma)
        for mine, theirs in zip(A.T[:, :, None], np.ascontiguousarray(self.points.T), strict=True):
            progress(None)
            if kernel.name == "poly":
                total = dd.plus(total, dd.exact_product(mine, theirs))
            else:
                high, low = dd.exact_sum(mine, -theirs)
                low[np.abs(high) > farthest] = 0
                difference = high.clip(-farthest, farthest), low
                total = dd.plus(total, dd.times(difference, difference))
        total = dd.times(total, dd.constant(kernel.gamma))
        if kernel.name == "rbf":
            return dd.decay(total, self.offset)
        coef0 = dd.constant(kernel.coef0)
        base, result, term = dd.plus(total, coef0), total, total
        for _ in range(1, kernel.degree):
            term = dd.times(term, coef0)
            result = dd.plus(dd.times(result, base), term)
        return result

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
        is_far = ~(reach <= _NEAR_CENTRE)
        suspects = np.arange(len(A)) if self._has_exact_ones else is_far.nonzero()[0]
        if not suspects.size:
            return
        reach = reach[suspects]
        limits = np.log(np.maximum(reach / _NEAR_CENTRE, 1.0)) + is_far[suspects] + 1e-10 * reach
        trusted = (out if len(suspects) == len(A) else out[suspects]) < -limits[:, None]
        doubtful = np.flatnonzero(np.logical_not(trusted, out=trusted))
        batch = 1 + _BLOCK // A.shape[1]
        for first in range(0, len(doubtful), batch):
            rows, columns = np.divmod(doubtful[first : first + batch], out.shape[1])
            rows = suspects[rows]
            differences = A.take(rows, axis=0) - self.points.take(columns, axis=0)
            differences *= math.sqrt(self.kernel.gamma)
            out[rows, columns] = -np.einsum("ij,ij->i", differences, differences)


def lifted_weights(lifted: Floats, coefficients: Floats) -> tuple[Floats, Floats]:
    """w = Σ αy φ(v), and the sizes to which the last digits of α leave each entry uncertain."""
    w = dd.weighted_sum(coefficients, lifted)
    return w, np.abs(w) + np.hypot.reduce(lifted * coefficients[:, None], initial=0.0)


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
            for block in self._blocks(len(X)):
                sums, terms = self._sums(X[block])
                sums += self.b
                sums[np.abs(sums) <= 4 * EPSILON * (terms + abs(self.b))] = 0
                overflowed = ~np.isfinite(terms)
                if overflowed.any():
                    sums[overflowed] = self._limits(X[block][overflowed])
                values[block] = sums
        return values

    def _blocks(self, count: int) -> list[slice]:
        if self._lifted is None:
            return self._columns.blocks(count)
        return [slice(first, first + _LIFTED_ROWS) for first in range(0, count, _LIFTED_ROWS)]

    def _sums(self, X: Floats) -> tuple[Floats, Floats]:
        """Σ αy K for each row, and the size of its terms."""
        if self._lifted is None:
            entries = self._columns.fill(X, np.empty((len(X), len(self.vectors))))
            weights, sizes = self.coefficients, np.abs(self.coefficients)
        else:
            entries = self.kernel.lift(X)
            weights, sizes = self._lifted
        return entries @ weights, np.abs(entries, out=entries) @ sizes

    @cached_property
    def _is_balanced(self) -> bool:
        """Whether Σαy is 0 but for rounding, so that a constant in K is to have no effect."""
        imbalance = abs(math.fsum(self.coefficients.tolist()))
        return imbalance <= 1e-12 * float(np.abs(self.coefficients).sum())

    @cached_property
    def _columns(self) -> Columns:
        return Columns(self.kernel, self.vectors, whole=not self._is_balanced)

    @cached_property
    def _lifted(self) -> tuple[Floats, Floats] | None:
        """A short polynomial written out, which is quicker and loses fewer digits."""
        kernel = self.kernel
        if not kernel.has_short_lift(self.vectors.shape[1]):
            return None
        w, sizes = lifted_weights(kernel.lift(self.vectors), self.coefficients)
        if kernel.coef0 and self._is_balanced:
            w[0] = sizes[0] = 0
        return w, sizes

    def _limits(self, X: Floats) -> Floats:
        """Where a polynomial overflows, its terms of highest degree decide the sign."""
        directions = X / np.abs(X).max(axis=1, keepdims=True)
        products = directions @ (self.vectors / np.abs(self.vectors).max()).T
        return np.where(products**self.kernel.degree @ self.coefficients < 0, -np.inf, np.inf)
