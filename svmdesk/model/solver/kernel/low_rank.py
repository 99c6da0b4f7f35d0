"""A factor with few columns that stands in for K, and the first guess that it gives cheaply."""

import numpy as np
from scipy.linalg import blas, lapack

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import NotCertified
from svmdesk.model.progress import Watch
from svmdesk.model.solver.kernel.gram import Gram
from svmdesk.model.solver.kernel.newton import Box, best_change
from svmdesk.model.solver.kernel.systems import Factored

_CANDIDATES = 96
_MOST_ENTRIES = 35_000_000
_WORTHWHILE_RANK = 200
_MANY_POINTS = 2000  # past this, what the factor leaves out adds up over ever more of them
_FULL_RANK = 3e-3  # as the last pivot of the first candidates, it foretells a rank of thousands
_FINEST = 1e-13
_ENTRIES_AT_ONCE = 1 << 21
_LEFT_OUT = 1e-3  # what the factor may leave of a diagonal entry, times C
_MOST_STIFFNESS = 1e9  # C·K past which rounding exceeds what the factor may leave out
_ROUGH = 1e-3


def low_rank_guess(gram: Gram, y: Floats, cost: Floats, watch: Watch) -> Floats | None:
    """An α near the optimum, or None if K's rank is too high. Nothing rests on it."""
    size = float(gram.lengths.min()) ** 2
    stiffness = float(cost.mean()) * size
    if float((cost * gram.lengths**2).mean()) > _MOST_STIFFNESS:
        return None
    # Working sets take longer with a large C, and once K's rows no longer all fit in memory.
    worthwhile = _WORTHWHILE_RANK * max(stiffness, 1.0) ** 0.15 * max(len(y) / 10_000, 1.0) ** 0.5
    most = min(int(worthwhile), len(y) // 2, _MOST_ENTRIES // len(y))
    pull = max(stiffness * max(len(y) / _MANY_POINTS, 1.0), 1.0)
    factor = low_rank_factor(gram, max(_LEFT_OUT / pull, _FINEST) * size, most, watch)
    if factor is None:
        return None
    low, high = np.where(y > 0, 0.0, -cost), np.where(y > 0, cost, 0.0)
    box = Box(Factored(factor, gram.lengths, watch), y, low, high, 0.0)
    tolerance = _ROUGH * min(1.0, stiffness * len(y) ** 0.5)
    try:
        return np.abs(best_change(box, 1.0, tolerance, watch, warm=False))
    except NotCertified:
        return None


def low_rank_factor(gram: Gram, tolerance: float, most: int, watch: Watch) -> Floats | None:
    """Rows whose products are those of φ(x) − φ(x₀), by Cholesky's method with blocks of pivots.

    None as soon as it seems that `most` columns cannot bring every point within the tolerance.
    """
    count = len(gram.X)
    anchor = gram.rows(gram.lengths.argmin(keepdims=True))[0]
    anchor -= anchor[gram.lengths.argmin()] / 2
    left = gram.diagonal() - 2 * anchor
    columns = np.empty((most + _CANDIDATES, count))
    random, rank = np.random.default_rng(0), 0
    first_total = float(left.sum())
    batch = min(_CANDIDATES, count, _ENTRIES_AT_ONCE // count)
    while (largest := float(left.max())) > tolerance:
        if rank >= most or _is_hopeless(left, first_total, tolerance, rank / most):
            return None
        # Drawn in proportion to what is left of them, the candidates are seldom alike.
        chances = left / random.exponential(size=count)
        chances[left.argmax()] = np.inf
        candidates = chances.argpartition(-batch)[-batch:]
        known = columns[:rank, candidates]
        square = gram.block(candidates) - anchor[candidates] - anchor[candidates, None]
        square -= known.T @ known
        corner, order, taken, _ = lapack.dpstrf(square, max(tolerance / 2, largest / 1e4), lower=1)
        if not taken:
            break
        if not rank and taken == _CANDIDATES and corner[-1, -1] ** 2 > _FULL_RANK * largest:
            return None
        order = order[:taken] - 1
        new = gram.rows(candidates[order]) - anchor - anchor[candidates[order], None]
        watch(None)
        new -= known[:, order].T @ columns[:rank]
        new = blas.dtrsm(1.0, corner[:taken, :taken], new.T, 1, 1, 1, overwrite_b=1).T
        columns[rank : rank + taken] = new
        left -= np.einsum("ij,ij->j", new, new)
        rank += taken
    return np.ascontiguousarray(columns[:rank].T) if rank else None


def _is_hopeless(left: Floats, first_total: float, tolerance: float, spent: float) -> bool:
    """RBF's digits come about as the root of the rank in two features, and slower in more."""
    gained = np.log(first_total / max(float(left.sum()), tolerance))
    return bool(gained < np.log(first_total / (len(left) * tolerance)) * spent**0.7)
