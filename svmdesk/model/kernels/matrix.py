"""A kernel that is given as its matrix on the training rows. Only the estimators offer it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigvalsh, lapack

from svmdesk.model.arrays import EPSILON, Floats, Indices, Matrix, dense
from svmdesk.model.double_double import DoubleDouble
from svmdesk.model.kernels.base import Kernel, KernelEvaluator
from svmdesk.runtime.progress import Progress

# Relative to the matrix's norm. Kernel matrices are often computed in single precision.
_ROUNDING = 4 * float(np.finfo(np.float32).eps)
_DOUBLE_ROUNDING = 16 * EPSILON


@dataclass(frozen=True, eq=False)
class MatrixKernel(Kernel):
    """K(i, j) = values[i, j]. A point has one feature, which is its index in the matrix."""

    name = "precomputed"
    title = "Precomputed"
    is_strictly_definite = False
    is_bounded = False

    values: Floats
    shift: float = 0.0  # what was added to the given matrix's diagonal

    # `Kernel` compares by γ, which says nothing here.
    __eq__, __hash__ = object.__eq__, object.__hash__

    @staticmethod
    def of(matrix: Floats) -> "tuple[MatrixKernel, Floats]":
        """The kernel of a square matrix, and each row's point. Equal rows get the same point.

        Raises ValueError unless the matrix is symmetric and positive semidefinite. A negative
        eigenvalue that rounding can explain is removed, by adding its size to the diagonal.
        """
        size = float(np.linalg.norm(matrix))
        if np.abs(matrix - matrix.T).max() > _ROUNDING * size:
            raise ValueError("The kernel matrix of the training rows is not symmetric.")
        firsts: dict[bytes, int] = {}
        first_equal = [firsts.setdefault(row.tobytes(), index) for index, row in enumerate(matrix)]
        distinct, points = np.unique(first_equal, return_inverse=True)
        del firsts
        values = matrix[np.ix_(distinct, distinct)]
        values = (values + values.T) / 2
        if (lowest := _negative_eigenvalue(values, _DOUBLE_ROUNDING * size)) < -_ROUNDING * size:
            raise ValueError(
                "The kernel matrix is not positive semidefinite: it has the eigenvalue "
                f"{lowest:.3g}. Training is then not convex, so no optimum can be proved. "
                "If it holds distances, turn them into similarities, such as exp(−γ·distance²)."
            )
        values[np.diag_indices_from(values)] -= lowest
        return MatrixKernel(1.0, values, -lowest), points[:, None].astype(np.float64)

    @classmethod
    def default_gamma(cls, X: Matrix) -> float:
        return 1.0

    def formula(self, number: Callable[[float], str]) -> str:
        return "the given matrix"

    def feature_terms(self, x: Floats, z: Floats) -> Floats:
        return self.values[x.astype(np.intp), z.astype(np.intp)]

    def from_term_sums(self, sums: Floats) -> Floats:
        return sums

    def _dense_evaluator(
        self, points: Floats, keep_constant: bool, exact_diagonal: bool
    ) -> KernelEvaluator:
        return _MatrixEvaluator(self.values, points)

    def probes(self, X: Matrix, count: int) -> Floats:
        """K is known only at its own points, so these are spread evenly over X."""
        return np.asarray(dense(X)[np.arange(count) * X.shape[0] // count])

    def largest_value(self, X: Matrix) -> float:
        return float(self.evaluator(X).diagonal().max())


def _negative_eigenvalue(values: Floats, tolerance: float) -> float:
    """The lowest eigenvalue, or 0 if none is below −tolerance, which Cholesky shows sooner."""
    lifted = values.copy()
    lifted[np.diag_indices_from(lifted)] += tolerance
    if not lapack.dpotrf(lifted.T, clean=0, overwrite_a=1)[1]:
        return 0.0
    return min(0.0, float(eigvalsh(values, subset_by_index=(0, 0))[0]))


class _MatrixEvaluator(KernelEvaluator):
    def __init__(self, values: Floats, points: Floats) -> None:
        super().__init__(points, 0.0)
        self._values = values

    def fill(self, A: Matrix, out: Floats, min_exponent: float | None = None) -> Floats:
        out[...] = self._values[np.ix_(point_indices(A), point_indices(self.points))]
        return out

    def precise(self, A: Matrix, progress: Progress) -> DoubleDouble:
        """The given entries are the kernel, so they have no further digits."""
        entries = self.fill(A, np.empty((A.shape[0], self.points.shape[0])))
        return entries, np.zeros_like(entries)

    def diagonal(self) -> Floats:
        return self._values.diagonal()[point_indices(self.points)]

    def lengths(self) -> Floats:
        diagonal = self.diagonal()
        return np.sqrt(np.maximum(diagonal, float(np.median(diagonal)) or diagonal.max() or 1.0))


def point_indices(points: Matrix) -> Indices:
    return dense(points)[:, 0].astype(np.intp)
