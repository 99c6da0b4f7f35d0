"""A factor with few columns that stands in for K, to come near the optimum. It proves nothing."""

from contextlib import suppress

import numpy as np
from scipy.linalg import blas, lapack

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import NotCertified
from svmdesk.model.progress import Watch
from svmdesk.model.solver.augmented import Augmented
from svmdesk.model.solver.feature_space import FeatureSpace
from svmdesk.model.solver.kernel.dual import Dual
from svmdesk.model.solver.kernel.gram import Gram
from svmdesk.model.solver.kernel.meter import Meter
from svmdesk.model.solver.kernel.newton import Box, best_change
from svmdesk.model.solver.kernel.systems import Factored
from svmdesk.model.solver.kernel.working_sets import FEW_POINTS

_CANDIDATES = 96
_MOST_ENTRIES = 35_000_000
_WORTHWHILE_RANK = 200
_MANY_POINTS = 2000  # past this, what the factor leaves out adds up over ever more of them
_FULL_RANK = 3e-3  # as the last pivot of the first candidates, it foretells a rank of thousands
_CROWD = 100
_MOST_FACTORS = 5
_FACTORS_BEFORE_LEEWAY = 3
_LEEWAY = 4e-11
_FINER = 1e-3
_FINEST = 1e-13
_ENTRIES_AT_ONCE = 1 << 21
_LEFT_OUT = 1e-3  # what the factor may leave of a diagonal entry, times C
_COARSER = 20.0  # the first factor may be, as a few pivots mend that unless f is nearly constant
_MOST_STIFFNESS = 1e9  # C·K past which rounding exceeds what the factor may leave out
_ROUGH = 1e-3
_FIRST_GAP = 1e-5
_MOST_FIRST_STEPS = 100


def approach(dual: Dual, meter: Meter) -> None:
    """While many points are out of place, move all of them at once, if K's rank is low enough.

    Where f is nearly constant, crowds stay free until a finer factor tells them apart. If they
    still do after several, doubles cannot tell them apart, and the dual is given a leeway.
    """
    gram, count = dual.gram, len(dual.y)
    size = float(gram.lengths.min()) ** 2
    if count <= FEW_POINTS or float((dual.cost * gram.lengths**2).mean()) > _MOST_STIFFNESS:
        return
    stiffness = float(dual.cost.mean()) * size
    # Working sets take longer with a large C, and once K's rows no longer all fit in memory.
    worthwhile = _WORTHWHILE_RANK * max(stiffness, 1.0) ** 0.15 * max(count / 10_000, 0.5) ** 0.5
    left_out = _LEFT_OUT / max(stiffness * max(count / _MANY_POINTS, 1.0), 1.0)
    reach = min(1.0, stiffness * count**0.5)  # about how far the scores can differ
    tolerance, crowd = _ROUGH * reach, _CROWD + count // 50
    for factors in range(_MOST_FACTORS):
        is_free = dual.free
        misplaced = np.count_nonzero(~is_free & (dual.violations() > dual.rounding()))
        if np.count_nonzero(is_free) + misplaced // 3 <= crowd:
            return
        if factors >= _FACTORS_BEFORE_LEEWAY:
            dual.leeway = _LEEWAY * reach
            if dual.violations().max() <= dual.leeway / 2:
                return
        most = min(int(worthwhile), count // 2, int(gram.share * _MOST_ENTRIES) // count)
        allowed = max(left_out, _FINEST) * (1.0 if factors else _COARSER)
        factor = low_rank_factor(gram, allowed * size, most, meter)
        if factor is None:
            return
        crowd = max(2 * crowd, 3 * factor.shape[1])
        tolerance = min(tolerance, _ROUGH * float(dual.violations().max()))
        tolerance = max(tolerance, dual.leeway / 2.5)
        try:
            change = _change(dual, factor, tolerance, meter)
        except NotCertified:
            return
        del factor
        meter.begin((1 + 2 * meter.done) / 3)
        dual.move(np.arange(count), change)
        left_out, tolerance, worthwhile = left_out * _FINER, tolerance * _FINER, 1.5 * worthwhile


def _change(dual: Dual, factor: Floats, tolerance: float, watch: Watch) -> Floats:
    """Of every β. From nothing, the linear machine's Newton steps are fewer and cheaper."""
    if not dual.beta.any():
        C = float(dual.cost.mean())
        search = Augmented(FeatureSpace(factor, dual.cost / C, watch), dual.y, watch)
        with suppress(FloatingPointError, np.linalg.LinAlgError):
            if closed := search.close_gap(C, _FIRST_GAP, _MOST_FIRST_STEPS):
                return closed[0]
    low, high = dual.low - dual.beta, dual.high - dual.beta
    box = Box(Factored(factor, dual.gram.lengths, watch), dual.pull, low, high, -dual.imbalance)
    return best_change(box, dual.first_ridge(np.arange(len(low))), tolerance, watch, warm=False)


def low_rank_factor(gram: Gram, tolerance: float, most: int, watch: Watch) -> Floats | None:
    """Rows whose products are those of φ(x) − φ(x₀), by Cholesky's method with blocks of pivots.

    None as soon as it seems that `most` columns cannot bring every point within the tolerance.
    """
    count = len(gram.X)
    anchor = gram.rows(np.array([gram.lengths.argmin()]))[0]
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
