"""Affine dependence in a lift too long to write out: ties of β, and convex hulls that meet.

Under a strictly definite kernel such as RBF, only repeated rows cause either.
"""

from dataclasses import replace

import numpy as np
from scipy.linalg import lapack

from svmdesk.model.arrays import Floats, Indices, Matrix
from svmdesk.model.errors import NotCertified, NotSeparable
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.certificate import PrimalDual
from svmdesk.model.solver.dense import ties
from svmdesk.model.solver.dense.centring import Centred, centred
from svmdesk.model.solver.dense.separability import separator
from svmdesk.model.solver.kernel.gram import Gram
from svmdesk.model.solver.problem import Variables
from svmdesk.model.solver.trace import Trace

_MOST_POINTS = 1500
_PROBES = 64


def with_least_norm(
    found: PrimalDual, kernel: Kernel, X: Matrix, variables: Variables, trace: Trace
) -> PrimalDual:
    """The candidate with `is_unique` decided, and with the β of least norm if ties are few.

    X has a row for each variable.
    """
    tied = (found.residuals == 0).nonzero()[0]
    if len(tied) > _MOST_POINTS:
        are_few = int(variables.is_free(found.beta).sum()) <= kernel.dimension(X.shape[1]) + 1
        return replace(found, is_unique=found.is_unique and are_few)
    if len(tied) < 2:
        return found
    rows, among = _explicit_rows(kernel, X, variables, tied, trace), np.arange(len(tied))
    if rows.X.shape[1] >= len(tied) - 1:
        return found
    if ties.is_unique(rows, found.beta[tied], among):
        return replace(found, is_unique=True)
    beta = found.beta.copy()
    spread = ties.least_norm(rows, beta[tied], among)
    if spread is not None and _have_same_w(kernel, X[tied], spread, beta[tied]):
        beta[tied] = spread
    return replace(found, beta=beta, is_unique=False)


def refuse_overlap(
    kernel: Kernel, X: Matrix, variables: Variables, chosen: Indices, trace: Trace
) -> None:
    """Raise NotSeparable if the hulls of the chosen variables' rows are proved to meet."""
    chosen = chosen[:: 1 + len(chosen) // (2 * _MOST_POINTS)]
    if not chosen.size or not np.ptp(np.sign(variables.targets[chosen])):
        return
    rows = _explicit_rows(kernel, X, variables, chosen, trace)
    if rows.X.shape[1] >= min(len(chosen) - 1, _MOST_POINTS):
        return
    try:
        separator(rows, None)
    except NotSeparable as proof:
        points = chosen[proof.points]
        signed = proof.weights * np.sign(variables.targets[points])
        if not _have_same_w(kernel, X[points], signed, 0 * signed):
            raise NotCertified from proof
        raise proof.among(chosen) from None


def _explicit_rows(
    kernel: Kernel, X: Matrix, variables: Variables, chosen: Indices, trace: Trace
) -> Centred:
    """The chosen variables with rows φ(x) − φ(x₀), in a basis of the space that those span."""
    gram = Gram(kernel, X[chosen], trace)
    square, anchor = gram.rows(np.arange(len(chosen))), int(gram.lengths.argmin())
    column = square[anchor] - square[anchor, anchor] / 2
    square = (square - column - column[:, None]) / np.outer(gram.lengths, gram.lengths)
    factor, order, rank, _ = lapack.dpstrf(square, tolerances.SPANNED, lower=1)
    rows = np.zeros((len(chosen), max(rank, 1)))
    rows[order - 1, :rank] = np.tril(factor[:, :rank])
    return centred(rows * gram.lengths[:, None], variables.part(chosen), trace)


def _have_same_w(kernel: Kernel, X: Matrix, first: Floats, second: Floats) -> bool:
    """Whether two β give the same w, to rounding.

    ‖Δw‖² would hide half the digits, so Δw·φ(z) is tried at random z.
    """
    entries = kernel.evaluator(X).fill(kernel.probes(X, _PROBES), np.empty((_PROBES, len(first))))
    terms = np.abs(entries) @ (np.abs(first) + np.abs(second))
    return bool((np.abs(entries @ (first - second)) <= tolerances.DEPENDENT * terms).all())
