"""QR factorisation with column pivoting, in pieces short enough for the work to be cancelled.

NumPy lacks the LAPACK routines, and SciPy is slow to import, so they are borrowed from cvxopt.
"""

import numpy as np
from cvxopt import lapack, matrix

from svmdesk.model.arrays import EPSILON, Floats, Indices
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.trace import chunks
from svmdesk.runtime.progress import Progress

_OPERATIONS_AT_ONCE = 1 << 27
_WIDEST_PANEL = 500
_NARROWEST_PANEL = 64


def column_space(
    columns: Floats, progress: Progress, dependent: float = tolerances.DEPENDENT
) -> tuple[Floats, Floats, Indices]:
    """Q, R and the columns that span the rest, with columns[:, spanning] = QR.

    A column counts as spanned once what is left of it is `dependent` times the longest one. Only
    R's upper triangle is meaningful. Large matrices are pivoted within panels of columns.
    """
    height, count = columns.shape
    width = max(_NARROWEST_PANEL, min(_WIDEST_PANEL, int((_OPERATIONS_AT_ONCE / height) ** 0.5)))
    if count <= width:
        return _pivoted(columns, dependent, None)
    most, rank = min(height, count), 0
    axes, triangle = np.empty((most, height)), np.zeros((most, most))
    spanning = np.empty(most, np.intp)
    progress(None)
    lengths = np.sqrt(np.einsum("ij,ij->j", columns, columns))
    least = dependent * float(lengths.max())
    for run in chunks(count, width):
        chosen = np.arange(run.start, run.stop)
        panel, shares = columns[:, chosen], np.zeros((rank, len(chosen)))
        for _ in range(2):  # the second projection removes the rounding of the first
            progress(None)
            part = axes[:rank] @ panel
            progress(None)
            panel, shares = panel - axes[:rank].T @ part, shares + part
            left = np.sqrt(np.einsum("ij,ij->j", panel, panel))
            if not ((left > least) & (2 * left < lengths[chosen])).any():
                break
        if rank < most and left.max() > least:
            progress(None)
            basis, corner, order = _pivoted(panel, dependent, least)
            new = slice(rank, min(most, rank + len(order)))
            taken = new.stop - rank
            axes[new], spanning[new] = basis.T[:taken], chosen[order[:taken]]
            triangle[:rank, new] = shares[:, order[:taken]]
            triangle[new, new] = corner[:taken, :taken]
            rank = new.stop
    return axes[:rank].T, triangle[:rank, :rank], spanning[:rank]


def span_of(rows: Floats, progress: Progress) -> tuple[Floats, Floats]:
    """An orthonormal basis that spans the rows, and their coordinates in it."""
    basis = column_space(rows.T, progress, EPSILON)[0] if rows.any() else np.eye(rows.shape[1], 1)
    coordinates = np.empty((len(rows), basis.shape[1]))
    for run in chunks(len(rows), _NARROWEST_PANEL, progress):
        coordinates[run] = rows[run] @ basis
    return basis, coordinates


def _pivoted(
    columns: Floats, dependent: float, least: float | None
) -> tuple[Floats, Floats, Indices]:
    size = min(columns.shape)
    packed, order = matrix(columns), matrix(0, (columns.shape[1], 1))
    reflectors = matrix(0.0, (size, 1))
    lapack.geqp3(packed, order, reflectors)
    triangle = np.array(np.asarray(packed)[:size, :size])
    lapack.orgqr(packed, reflectors, n=size)
    sizes = np.abs(triangle.diagonal())
    rank = np.count_nonzero(sizes > (dependent * sizes[0] if least is None else least))
    spanning = np.asarray(order, dtype=np.intp)[:rank, 0] - 1
    return np.asarray(packed)[:, :rank], triangle[:rank, :rank], spanning


def solve_upper(triangle: Floats, right: Floats, progress: Progress) -> Floats:
    """R⁻¹·right for a matrix of right sides. Raises ArithmeticError if R is singular."""
    packed, answer = matrix(triangle), np.empty(right.shape)
    step = max(_NARROWEST_PANEL, 8 * _OPERATIONS_AT_ONCE // triangle.size)
    for run in chunks(right.shape[1], step, progress):
        part = matrix(np.array(right[:, run], order="F"))
        lapack.trtrs(packed, part, uplo="U")
        answer[:, run] = part
    return answer
