"""What all tasks share when they call the solver.

Importing this loads cvxopt, so code that runs while the window starts imports it late.
"""

import math

import numpy as np

from svmdesk.model.arrays import Matrix
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.solution import Solution
from svmdesk.model.solver.dense.space import DenseRows
from svmdesk.model.solver.problem import Problem, Space

LITTLE_WORK = 1e8  # operations in a dense Newton step; so small a sparse table is made dense


def space_of(X: Matrix, kernel: Kernel | None, share: float = 1.0) -> Space:
    """The rows as the solver takes them. `share` is the fraction of its memory limit to use."""
    if kernel is None and isinstance(X, np.ndarray):
        return DenseRows(X)
    from scipy.sparse import csr_array  # SciPy is slow to import

    from svmdesk.model.solver.kernel.space import KernelRows
    from svmdesk.model.solver.sparse.space import SparseRows

    _check_finite(X)
    if isinstance(X, np.ndarray):
        assert kernel is not None
        return KernelRows(kernel, X.astype(np.float64, copy=False), share)
    X = csr_array(X).astype(np.float64, copy=False)
    if not (X.has_canonical_format and X.data.all()):  # equal rows must have equal entries
        X = X.copy()
        X.sum_duplicates()
        X.eliminate_zeros()
    cells = X.shape[0] * X.shape[1]
    if kernel is None and (cells <= 4 * X.nnz or cells * max(100, min(X.shape)) <= LITTLE_WORK):
        return DenseRows(X.toarray())
    return SparseRows(X) if kernel is None else KernelRows(kernel, X, share)


def _check_finite(X: Matrix) -> None:
    if not np.isfinite(X if isinstance(X, np.ndarray) else X.tocsr().data).all():
        raise ValueError("X must hold finite numbers only.")


def solution_at_zero_cost(problem: Problem, X: Matrix, is_linear: bool) -> Solution:
    """The optimum at C = 0, given the problem at C = 1. Slack is free, so w = 0 with any b.

    For classes b is 0. Otherwise it is the targets' median, the constant with the least loss.
    """
    _check_finite(X)
    b = 0.0 if problem.is_separation() else float(np.median(problem.targets))
    residuals = problem.targets - b
    return Solution(
        w=np.zeros(X.shape[1 if is_linear else 0]),
        b=b,
        b_range=(-math.inf, math.inf),
        beta=np.zeros(len(problem)),
        residuals=residuals,
        has_loss=problem.bounds_for(residuals) != 0,
        on_margin=np.empty(0, dtype=np.intp),
        norm_squared=0.0,
        objective=0.0,
        duality_gap=0.0,
        alpha_is_unique=True,
        is_linear=is_linear,
    )
