"""A factor with few columns that stands in for K, to come near the optimum. It proves nothing."""

import numpy as np
from scipy.linalg import blas, lapack

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import NotCertified
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.kernel.change import best_change
from svmdesk.model.solver.kernel.dual import Dual
from svmdesk.model.solver.kernel.gram import Gram
from svmdesk.model.solver.kernel.working_sets import SMALL_SET
from svmdesk.model.solver.matrix_system import FactorSystem
from svmdesk.model.solver.newton import Newton, step_scales
from svmdesk.model.solver.rough import close_gap
from svmdesk.model.solver.row_system import RowSystem
from svmdesk.model.solver.trace import FALLBACK, Trace
from svmdesk.runtime.progress import Progress

_CANDIDATES = 96
_MOST_ENTRIES = 35_000_000
_WORTHWHILE_RANK = 200
_MANY_POINTS = 2000  # past this, what the factor leaves out adds up over ever more of them
_CROWD = 100
_MOST_FACTORS = 5
_FACTORS_BEFORE_LEEWAY = 3
_FINER = 1e-3
_ENTRIES_AT_ONCE = 1 << 21
_LEFT_OUT = 1e-3  # what the factor may leave of a diagonal entry, times C
_COARSER = 20.0  # by how much the first factor may exceed that, as a few pivots usually mend it
_MOST_STIFFNESS = 1e9  # C·K past which rounding exceeds what the factor may leave out
_ROUGH = 1e-3
_FIRST_GAP = 1e-5
_MOST_FIRST_STEPS = 100


def start_from_low_rank(dual: Dual, trace: Trace) -> None:
    """While many variables are misplaced, move all of them at once, if K's rank is low enough.

    Where f is nearly constant, very many variables stay free until the factor is fine enough to
    tell their scores apart. If several factors fail to, the dual is given a leeway.
    """
    gram, count = dual.gram, len(dual.beta)
    widths, size = dual.variables.high - dual.variables.low, float(dual.lengths.min()) ** 2
    if gram.count <= SMALL_SET or float((widths * dual.lengths**2).mean()) > _MOST_STIFFNESS:
        return
    stiffness = float(widths.mean()) * size
    # Working sets take longer with a large C, and once K's rows no longer all fit in memory.
    worthwhile = _WORTHWHILE_RANK * max(stiffness, 1.0) ** 0.15 * max(count / 10_000, 0.5) ** 0.5
    left_out = _LEFT_OUT / max(stiffness * max(count / _MANY_POINTS, 1.0), 1.0)
    reach = min(1.0, stiffness * count**0.5)  # about how far the scores can differ
    tolerance = _ROUGH * reach
    crowd = first_crowd = _CROWD + count // 50
    for factors in range(_MOST_FACTORS):
        is_free = dual.is_free
        misplaced = np.count_nonzero(~is_free & (dual.violations() > dual.rounding()))
        if np.count_nonzero(is_free) + misplaced // 3 <= crowd:
            return
        if factors >= _FACTORS_BEFORE_LEEWAY:
            dual.leeway = tolerances.LEEWAY * reach
            if dual.violations().max() <= dual.leeway / 2:
                return
        most = min(int(worthwhile), gram.count // 2, int(gram.share * _MOST_ENTRIES) // count)
        allowed = max(left_out, tolerances.SPANNED) * (1.0 if factors else _COARSER)
        if (factor := _factor(gram, allowed * size, most, trace)) is None:
            return
        trace.enter("low rank")
        factor, crowd = factor[dual.rows], max(2 * first_crowd, 3 * factor.shape[1])
        tolerance = min(tolerance, _ROUGH * float(dual.violations().max()))
        tolerance = max(tolerance, dual.leeway / 5)
        try:
            change = _change(dual, factor, tolerance, trace)
        except NotCertified:
            trace.enter(FALLBACK)
            return
        del factor
        trace.begin((1 + 2 * trace.done) / 3)
        dual.move(np.arange(count), change)
        left_out, tolerance, worthwhile = left_out * _FINER, tolerance * _FINER, 1.5 * worthwhile


def _change(dual: Dual, factor: Floats, tolerance: float, trace: Trace) -> Floats:
    """The change of every β that is best if the factor is taken for K."""
    all_points = np.arange(len(factor))
    room = dual.room(all_points)
    if not dual.beta.any():  # from nothing, a rough fit takes fewer steps
        rows = RowSystem(factor, step_scales(room), trace)
        rows.largest_lu = 0  # Cholesky's method is quicker, and SciPy is loaded already
        newton = Newton(rows, room, trace)
        newton.start_cold()
        with trace.attempt():
            if found := close_gap(newton, _FIRST_GAP, _MOST_FIRST_STEPS):
                return found.beta
    system = FactorSystem(factor, dual.lengths**-2, trace, dual.lengths)
    return best_change(system, room, dual.first_sigma(all_points), tolerance, trace, is_warm=False)


def _factor(gram: Gram, tolerance: float, most: int, progress: Progress) -> Floats | None:
    """Rows whose products are those of φ(x) − φ(x₀), by Cholesky's method with blocks of pivots.

    None as soon as it seems that `most` columns cannot bring every point within the tolerance.
    """
    count = gram.count
    anchor = gram.rows(np.array([gram.lengths.argmin()]))[0]
    anchor -= anchor[gram.lengths.argmin()] / 2
    left = gram.columns.diagonal() - 2 * anchor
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
        order = order[:taken] - 1
        new = gram.rows(candidates[order]) - anchor - anchor[candidates[order], None]
        progress(None)
        new -= known[:, order].T @ columns[:rank]
        new = blas.dtrsm(1.0, corner[:taken, :taken], new.T, 1, 1, 1, overwrite_b=1).T
        columns[rank : rank + taken] = new
        left -= np.einsum("ij,ij->j", new, new)
        rank += taken
    return np.ascontiguousarray(columns[:rank].T) if rank else None


def _is_hopeless(left: Floats, first_total: float, tolerance: float, spent: float) -> bool:
    """At best, the factor's correct digits grow about as the square root of its rank."""
    gained = np.log(first_total / max(float(left.sum()), tolerance))
    return bool(gained < np.log(first_total / (len(left) * tolerance)) * spent**0.7)
