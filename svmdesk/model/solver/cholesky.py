"""Cholesky's method, in pieces short enough for the work to be cancelled."""

import numpy as np
from scipy.linalg import blas, lapack

from svmdesk.model.arrays import Floats
from svmdesk.model.solver.trace import chunks
from svmdesk.runtime.progress import Progress

_FACTORED_AT_ONCE = 900  # past this order, LAPACK would keep other threads waiting too long
_WIDEST_PANEL = 128
_OPERATIONS_AT_ONCE = 1 << 30


def factor(square: Floats, progress: Progress) -> Floats:
    """L with L·Lᵀ = square, in the matrix's own memory and precision.

    Only the matrix's upper triangle is read, and only L's lower one is meaningful. Raises
    LinAlgError if the matrix is not positive definite.
    """
    lower = square.T  # the same matrix, in LAPACK's order
    if len(lower) <= _FACTORED_AT_ONCE:
        return _factor_at_once(lower)
    divide = blas.dtrsm if square.dtype == np.float64 else blas.strsm
    width = max(64, min(_WIDEST_PANEL, 2 * _OPERATIONS_AT_ONCE // len(lower) ** 2))
    for run in chunks(len(lower), width, progress):
        first = run.start
        panel = (square[:first, run].T @ square[:first, first:]).T
        np.subtract(lower[first:, run], panel, out=panel)
        corner = _factor_at_once(np.array(panel[:width], order="F"))
        lower[first:, run] = divide(1.0, corner, panel, side=1, lower=1, trans_a=1)
    return lower


def _factor_at_once(square: Floats) -> Floats:
    routine = lapack.dpotrf if square.dtype == np.float64 else lapack.spotrf
    lower, failed = routine(square, lower=1, clean=0, overwrite_a=1)
    if failed:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    return np.asarray(lower)


def solve(lower: Floats, right: Floats) -> Floats:
    """(L·Lᵀ)⁻¹·right."""
    routine = blas.dtrsv if lower.dtype == np.float64 else blas.strsv
    answer = routine(lower, routine(lower, right, lower=1), lower=1, trans=1)
    return np.asarray(answer, dtype=np.float64)
