"""Affine dependence in a polynomial lift too large to write out: ties of α, and hulls that meet.

Under RBF distinct points are independent, so there only repeated rows cause either.
"""

from dataclasses import replace

import numpy as np
from scipy.linalg import lapack

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import NotCertified, NotSeparable
from svmdesk.model.kernel import Columns, Kernel
from svmdesk.model.kernel_solution import KernelSolution
from svmdesk.model.progress import Watch
from svmdesk.model.solver.kernel.gram import Gram
from svmdesk.model.solver.multipliers import alpha_is_unique, least_norm_alpha
from svmdesk.model.solver.program import centred
from svmdesk.model.solver.separability import separator

_NO_LENGTH = 1e-13  # a squared distance from the others' span, over the point's own
_MOST_POINTS = 1500
_PROBES = 64


def with_least_norm(
    solution: KernelSolution, kernel: Kernel, X: Floats, y: Floats, cost: Floats, watch: Watch
) -> KernelSolution:
    """The solution with the truth about α's uniqueness, and the α of least norm if they are few."""
    tied = solution.on_margin
    if len(tied) > _MOST_POINTS:
        is_free = (solution.alpha > 0) & (solution.alpha < cost)
        crowded = np.count_nonzero(is_free) > kernel.dimension(X.shape[1]) + 1
        return replace(solution, alpha_is_unique=solution.alpha_is_unique and not crowded)
    if len(tied) < 2:
        return solution
    coordinates = _coordinates(kernel, X[tied], watch)
    if coordinates.shape[1] >= len(tied) - 1:
        return solution
    program, among = centred(coordinates, y[tied], cost[tied]), np.arange(len(tied))
    if alpha_is_unique(program, solution.alpha[tied], among, watch):
        return replace(solution, alpha_is_unique=True)
    alpha = solution.alpha.copy()
    spread = least_norm_alpha(program, alpha[tied], among)
    if spread is not None and _vanishes(kernel, X[tied], spread, alpha[tied], y[tied]):
        alpha[tied] = spread
    return replace(solution, alpha=alpha, alpha_is_unique=False)


def refuse_overlap(kernel: Kernel, X: Floats, y: Floats, points: Indices, watch: Watch) -> None:
    """Raise NotSeparable if the hulls of these points are proved to meet."""
    points = points[:: 1 + len(points) // (2 * _MOST_POINTS)]
    if not np.ptp(y[points]):
        return
    coordinates = _coordinates(kernel, X[points], watch)
    if coordinates.shape[1] >= min(len(points) - 1, _MOST_POINTS):
        return
    try:
        separator(centred(coordinates, y[points], np.ones(len(points))), None, watch)
    except NotSeparable as proof:
        rows = points[proof.points]
        if not _vanishes(kernel, X[rows], proof.weights, np.zeros(len(rows)), y[rows]):
            raise NotCertified from proof
        order = rows.argsort()
        raise NotSeparable(rows[order], proof.weights[order]) from None


def _coordinates(kernel: Kernel, X: Floats, watch: Watch) -> Floats:
    """φ(x) − φ(x₀) in a basis of the space that they span."""
    gram = Gram(kernel, X, watch)
    square, anchor = gram.rows(np.arange(len(X))), int(gram.lengths.argmin())
    column = square[anchor] - square[anchor, anchor] / 2
    square = (square - column - column[:, None]) / np.outer(gram.lengths, gram.lengths)
    factor, order, rank, _ = lapack.dpstrf(square, _NO_LENGTH, lower=1)
    coordinates = np.zeros((len(X), max(rank, 1)))
    coordinates[order - 1, :rank] = np.tril(factor[:, :rank])
    return coordinates * gram.lengths[:, None]


def _vanishes(kernel: Kernel, X: Floats, first: Floats, second: Floats, y: Floats) -> bool:
    """Whether two α give one w, to rounding.

    ‖Δw‖² would hide half the digits, so Δw·φ(z), a polynomial in z, is tried at random z.
    """
    extent = np.abs(X).max(axis=0)
    probes = np.random.default_rng(0).normal(size=(_PROBES, X.shape[1]))
    probes /= kernel.gamma * np.where(extent > 0, extent, 1.0) / (kernel.coef0 or 1.0)
    entries = Columns(kernel, X).fill(probes, np.empty((_PROBES, len(X))))
    difference = entries @ ((first - second) * y)
    return bool((np.abs(difference) <= 1e-11 * (np.abs(entries) @ (first + second))).all())
