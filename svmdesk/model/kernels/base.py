"""The interface that every kernel implements."""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Matrix, Sparse, dense
from svmdesk.model.double_double import DoubleDouble
from svmdesk.runtime.progress import Progress

BLOCK_ENTRIES = 1 << 16  # temporary arrays of this size stay in the processor's cache

_MIN_BLOCK_ROWS = 32  # a matrix product with fewer rows is inefficient
_STRIP_ROWS = 64
_MIN_EXPONENT = -36.0  # exp of this is about the rounding error of 1


class KernelEvaluator(ABC):
    """Computes K(x, z) − `offset` for any rows x and a fixed set of points z.

    Adding a constant to K changes no score, because Σαy = 0. With a small γ, K is nearly constant,
    and its variation would be lost to rounding. So an evaluator may subtract a constant, `offset`,
    analytically. Callers choose how overflow is reported, with `np.errstate`. The rows
    must be dense if the points are.
    """

    def __init__(self, points: Any, offset: float) -> None:
        self.points, self.count = points, int(points.shape[0])
        self.offset = offset

    @abstractmethod
    def fill(self, A: Any, out: Floats, min_exponent: float | None = None) -> Floats:
        """Write K − offset into `out`, with a row for each row of A, and return `out`.

        An exponential kernel may clip its exponent at `min_exponent`, because arithmetic near
        underflow is slow.
        """

    @abstractmethod
    def precise(self, A: Any, progress: Progress) -> DoubleDouble:
        """The values of `fill`, to about 22 digits. Never called with `keep_constant`."""

    @abstractmethod
    def diagonal(self) -> Floats:
        """K(z, z) − offset for each point."""

    @abstractmethod
    def lengths(self) -> Floats:
        """A positive number l for each point, such that |K(zᵢ, zⱼ) − offset| ≤ lᵢ·lⱼ."""

    def restricted(self, chosen: Indices | slice) -> Self:
        """An evaluator for a subset of the points, with the same offset."""
        subset = copy.copy(self)
        subset.points = self.points[chosen]
        subset.count = subset.points.shape[0]
        return subset

    def blocks(self, count: int) -> list[slice]:
        """Split `count` rows into slices of an efficient size for `fill`."""
        rows = max(
            _MIN_BLOCK_ROWS, BLOCK_ENTRIES // max(self.count, self.points.size // self.count)
        )
        return [slice(first, min(first + rows, count)) for first in range(0, count, rows)]


class LiftedSum(NamedTuple):
    """A weighted sum of kernel values in the form w·φ(x)."""

    lift: Callable[[Matrix], Floats]  # φ
    w: Floats
    error_scales: Floats  # rounding the weights changes an entry of w by about ε times this


@dataclass(frozen=True)
class Kernel(ABC):
    """A positive semidefinite kernel K(x, z).

    Its fields are its parameters, and are named like the fields of `Settings` that set them.
    """

    name: ClassVar[str]  # in options and saved files
    title: ClassVar[str]  # in the window and in reports
    description: ClassVar[str]  # the general formula, for a tool tip
    default_gamma_text: ClassVar[str]  # for --help
    python_source: ClassVar[str]  # K(u, v) with the parameters in capitals; may use `math`
    libsvm_type: ClassVar[str | None]  # None if LIBSVM lacks this kernel
    is_strictly_definite: ClassVar[bool]  # if so, distinct points are always separable
    is_bounded: ClassVar[bool]  # whether |K| ≤ 1, whatever the units of the features
    distance_power: ClassVar[int | None] = None  # p, if K = exp(−γ Σ|xⱼ − zⱼ|^p)

    gamma: float

    @classmethod
    def parameter_names(cls) -> tuple[str, ...]:
        return tuple(field.name for field in fields(cls))

    @property
    def parameters(self) -> dict[str, float]:
        return asdict(self)

    @classmethod
    @abstractmethod
    def default_gamma(cls, X: Matrix) -> float:
        """The γ for training on X when the user gives none."""

    @classmethod
    def typical_gamma(cls, X: Matrix) -> float:
        """The γ at the centre of a grid search on X."""
        return cls.default_gamma(X)

    @abstractmethod
    def formula(self, number: Callable[[float], str]) -> str:
        """K(x, z) with its parameters formatted by `number`. A power may be written as ^3."""

    @abstractmethod
    def feature_terms(self, x: Floats, z: Floats) -> Floats:
        """Each feature's term of the sum that K depends on, such as xⱼzⱼ. x and z broadcast."""

    @abstractmethod
    def from_term_sums(self, sums: Floats) -> Floats:
        """K, given sums of `feature_terms` over the features."""

    def evaluator(
        self, points: Matrix, *, keep_constant: bool = False, exact_diagonal: bool = False
    ) -> KernelEvaluator:
        """Prepare to evaluate K against these points.

        With `keep_constant`, the evaluator's offset is 0. With `exact_diagonal`, a kernel of
        distances takes the time to make the distance between equal points exactly 0.
        """
        if isinstance(points, np.ndarray):
            return self._dense_evaluator(points, keep_constant, exact_diagonal)
        return self._sparse_evaluator(points, keep_constant)

    @abstractmethod
    def _dense_evaluator(
        self, points: Floats, keep_constant: bool, exact_diagonal: bool
    ) -> KernelEvaluator: ...

    def _sparse_evaluator(self, points: Sparse, keep_constant: bool) -> KernelEvaluator:
        """A kernel without a `distance_power` overrides this."""
        from svmdesk.model.kernels.sparse import SparseDistanceEvaluator  # SciPy is slow to import

        return SparseDistanceEvaluator(self, points, keep_constant)

    def largest_value(self, X: Matrix) -> float:
        """An upper bound on |K| between any two rows of X. An unbounded kernel overrides this."""
        return 1.0

    def brief(self, number: Callable[[float], str]) -> str:
        """A few words that tell this kernel from others in a legend."""
        return f"{self.title}, γ = {number(self.gamma)}"

    def dimension(self, features: int) -> float:
        """The length of the lift φ(x)."""
        return math.inf

    def short_lift(self, X: Matrix, *, keep_constant: bool) -> Floats | None:
        """The rows φ(x), if computing with them beats computing with K."""
        return None

    def probes(self, X: Matrix, count: int) -> Floats:
        """Points at which to test whether a sum of K(·, x) over rows x of X is always 0."""
        return np.random.default_rng(0).normal(size=(count, X.shape[1]))

    def lifted_sum(self, vectors: Matrix, coefficients: Floats) -> LiftedSum | None:
        """Σ coefficient·K(vector, x) as w·φ(x), if the kernel has a feature map φ that is short."""
        return None

    def overflowed_scores(self, X: Matrix, vectors: Matrix, coefficients: Floats) -> Floats:
        """The scores of rows for which that sum is not finite. An unbounded kernel gives ±∞."""
        return np.full(X.shape[0], np.nan)

    def monomial_terms(
        self, vectors: Floats, coefficients: Floats, max_terms: int
    ) -> list[tuple[tuple[int, ...], float]] | None:
        """That sum's (exponents, coefficient) pairs, if it is a polynomial of so few terms.

        The constant term is left out.
        """
        return None

    def matrix(self, A: Matrix, B: Matrix) -> Floats:
        """K(a, b), with a row for each row of A and a column for each row of B."""
        values = np.empty((A.shape[0], B.shape[0]))
        if not values.size:
            return values
        with np.errstate(all="ignore"):
            evaluator = self.evaluator(B, keep_constant=True, exact_diagonal=True)
            for block in evaluator.blocks(A.shape[0]):
                evaluator.fill(rows_like(B, A[block]), values[block])
        return values

    def square(self, X: Matrix, progress: Progress) -> Floats:
        """`matrix(X, X)` to within a few rounding errors, computing only one triangle."""
        values = np.empty((X.shape[0], X.shape[0]))
        with np.errstate(all="ignore"):
            evaluator = self.evaluator(X, keep_constant=True)
            for first in range(0, X.shape[0], _STRIP_ROWS):
                progress(None)
                strip = slice(first, first + _STRIP_ROWS)
                rest = evaluator.restricted(slice(first, None))
                part = X[strip]
                rows = rest.fill(part, np.empty((part.shape[0], rest.count)), _MIN_EXPONENT)
                values[first:, strip], values[strip, first:] = rows.T, rows
        return values


def rows_like(points: Matrix, A: Matrix) -> Matrix:
    """A block of rows in a form that the evaluator of these points takes."""
    return dense(A) if isinstance(points, np.ndarray) else A


def sums_to_zero(coefficients: Floats) -> bool:
    """Whether Σαy = 0 up to rounding. If so, a constant in K can be dropped."""
    return abs(math.fsum(coefficients.tolist())) <= 1e-12 * float(np.abs(coefficients).sum())


def inverse_total_variance(X: Matrix) -> float:
    """1/(sum of the columns' variances), or 1 if every column is constant."""
    with np.errstate(all="ignore"):
        if not isinstance(X, np.ndarray):
            from svmdesk.model.kernels.sparse import total_variance  # SciPy is slow to import

            return reciprocal_spread(total_variance(X))
        # Subtracting a row makes the variance of a constant column exactly 0.
        return reciprocal_spread(float((X - X[0]).var(axis=0).sum()))


def reciprocal_spread(total: float) -> float:
    """1/total as a positive, finite γ. It is 1 if the rows have no spread."""
    if total == 0:
        return 1.0
    limits = np.finfo(np.float64)
    return min(1 / total, float(limits.max)) if math.isfinite(total) else float(limits.tiny)
