"""The two LAPACK routines that numpy lacks, borrowed from cvxopt."""

import numpy as np
from cvxopt import lapack, matrix

from svmdesk.model.arrays import Floats, Indices

DEPENDENT = 1e-11  # a column is, if no more of its length lies outside the others' span


def pivoted_qr(columns: Floats) -> tuple[Floats, Floats, Indices]:
    """Q, R and an order with columns[:, order] = QR. Only R's upper triangle is meaningful."""
    size = min(columns.shape)
    packed = matrix(columns)
    order = matrix(0, (columns.shape[1], 1))
    reflectors = matrix(0.0, (size, 1))
    lapack.geqp3(packed, order, reflectors)
    triangle = np.array(packed)[:size]
    lapack.orgqr(packed, reflectors, n=size)
    return np.asarray(packed)[:, :size], triangle, np.array(list(order), dtype=np.intp) - 1


def solve_upper(triangle: Floats, right: Floats) -> Floats:
    """R⁻¹·right as a matrix. Raises ArithmeticError if R is singular."""
    answer = matrix(right)
    lapack.trtrs(matrix(triangle), answer, uplo="U")
    return np.asarray(answer)


def column_space(columns: Floats) -> tuple[Floats, Indices]:
    """An orthonormal basis of well-scaled columns' span, and the columns that span it."""
    basis, triangle, order = pivoted_qr(columns)
    sizes = np.abs(triangle.diagonal())
    rank = np.count_nonzero(sizes > DEPENDENT * sizes[0])
    return basis[:, :rank], order[:rank]
