"""Which method solves a dense problem with finite bounds.

A warm start tries pivots. Otherwise cvxopt starts the pivots of a small problem, and Newton's
method takes the rest, after merging repeated rows or pinning those far from the margin. The one
fallback is cvxopt at full accuracy, followed by pivots.
"""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from svmdesk.model.solution import Solution
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.dense.candidates import certified
from svmdesk.model.solver.dense.centring import NONE, ActiveSet, Centred, Line
from svmdesk.model.solver.dense.finish import (
    DENSE_GROWTH,
    DENSE_ZONE,
    FEW_FEATURES,
    newton_sets,
    start_newton,
)
from svmdesk.model.solver.dense.interior import interior_line
from svmdesk.model.solver.dense.margin_system import MarginSystem
from svmdesk.model.solver.dense.pinning import sample, solve_near
from svmdesk.model.solver.dense.pivots import optimal_within, pivot
from svmdesk.model.solver.merging import Merger, distinct_rows, row_hashes
from svmdesk.model.solver.trace import FAILURES, FALLBACK

SMALL = 100  # variables, below which cvxopt gives the start
_WORTH_PINNING = 6000  # variables
_MOST_ROUGH_STEPS = 100
_BAND_ZONE = 0.1  # the residuals of a band are small, so its first zone is too
_ROUGH_GAP = 0.03  # from which a pivot or two replace cvxopt's last iterations
_TINY_SCORE = 1e-3
_SAMPLE_ROWS = 2000
_FEW_VALUES = 4  # in a column of codes
_WORTH_MERGING = 0.9  # distinct rows over all rows, in a sample


def optimum(problem: Centred, start: Line | None) -> Solution:
    """Raises NotCertified, or one of the FAILURES."""
    with suppress(*FAILURES):
        for active in _active_sets(problem, start):
            with suppress(*FAILURES):
                return certified(problem, active)
    problem.trace.enter(FALLBACK)
    return certified(problem, _by_cvxopt(problem))


def merged(problem: Centred) -> tuple[Centred, Merger | None]:
    """With repeated rows merged, if a sample shows that they are many."""
    hashes = np.sort(row_hashes(problem.X[:: 1 + len(problem) // _SAMPLE_ROWS], problem.trace))
    if 1 + np.count_nonzero(hashes[1:] != hashes[:-1]) > _WORTH_MERGING * len(hashes):
        return problem, None
    merger = Merger.of(problem, *distinct_rows(problem.X, problem.trace, problem.targets))
    if len(merger.members) == len(problem):
        return problem, None
    problem.trace.enter("merging")
    few = merger.merged
    return problem.on_rows(problem.rows(merger.members), few.targets, few.low, few.high), merger


def _active_sets(problem: Centred, start: Line | None) -> Iterator[ActiveSet]:
    count, features = problem.X.shape
    is_tiny = 0 < problem.largest_score < _TINY_SCORE and problem.extent.max() > 1e-100
    if is_tiny and problem.is_separation():
        # While |w·x| < 1, β is proportional to C. So it is found where w·x is not lost beside b.
        factor = 2.0 ** -math.ceil(math.log2(16 * problem.largest_score))
        for raised in _active_sets(problem.scaled(factor), None):
            system = MarginSystem(problem, raised.margin)
            yield system.active_set(raised.beta / factor, problem.targets)
    band = 2 * _narrow_band(problem) + count // 400
    if start is not None and 2 * band >= count:
        yield from _by_pivots(problem, start)
    is_flat = start is not None and not start.w.any()  # which puts a whole class on the margin
    may_pin = count > min(2 * band, _WORTH_PINNING) and not (is_flat or has_codes(problem))
    if may_pin and start is not None and 2 * band < count:
        yield from filter(None, [solve_near(problem, start, band, _by_newton, may_give_up=True)])
    if count < SMALL:
        if features <= FEW_FEATURES:
            yield from _by_pivots(problem, interior_line(problem, _ROUGH_GAP))
        yield _by_cvxopt(problem)
        return
    few, merger = merged(problem)
    if may_pin and merger is None and count > _WORTH_PINNING and (active := _pinned(problem)):
        yield active
    for active in newton_sets(few, None):
        yield active if merger is None else _shared_out(active, problem, merger)


def has_codes(problem: Centred) -> bool:
    """Whether most columns have few values. Such rows crowd the margin, which defeats pinning."""
    few = np.sort(problem.X[:: 1 + len(problem) // 100], axis=0)
    values = 1 + (few[1:] != few[:-1]).sum(axis=0)
    return bool(2 * np.count_nonzero(values <= _FEW_VALUES) >= len(values))


def _pinned(problem: Centred) -> ActiveSet | None:
    """The optimum through the variables near a sample's margin; None if they are too many."""
    count, features = problem.X.shape
    narrow = _narrow_band(problem)
    # With many features, Newton steps on all the rows cost less than a wide band.
    is_refined = features > FEW_FEATURES
    size = max(narrow if is_refined else 3 * narrow, count // 30)
    # The line's error falls with the root of the sample's size, and the band narrows with it.
    band = narrow + int(count * (0.01 if is_refined else 3 * ((features + 1) / size) ** 0.5))
    if 2 * band >= count:
        return None
    few = sample(problem, size)
    first = _rough_line(sample(few, narrow), None, narrow // 3) if size > 16 * narrow else None
    line = _rough_line(few, first, size // 6)
    has_loss = few.bounds_for(few.residuals(line.w, line.b)) != 0
    if is_refined and np.count_nonzero(has_loss) > features:  # not a hard margin
        line = _rough_line(problem, line, 4 * band)
    return solve_near(problem, line, band, _by_newton, may_give_up=False)


def _rough_line(
    problem: Centred, start: Line | None, most_free: int, zone: float = DENSE_ZONE
) -> Line:
    """Newton's line, as soon as few variables are free and all of those are near the margin."""
    newton = start_newton(problem, start, zone)
    for _ in newton.stages(_MOST_ROUGH_STEPS, DENSE_GROWTH):
        residuals = np.abs((problem.targets - newton.here.scores)[newton.is_free])
        worst = residuals.max(initial=0.0)
        if worst < tolerances.SETTLED or (len(residuals) <= most_free and worst < zone / 3):
            break
    return Line(newton.here.w, newton.here.b, NONE)


def _by_newton(problem: Centred, start: Line) -> ActiveSet:
    """The optimum of a band of a larger problem. A wide band is narrowed first."""
    with suppress(*FAILURES):
        if start.margin is None:
            for active in _by_pivots(problem, start):
                return active
        narrow = _narrow_band(problem)
        if len(problem) > max(_WORTH_PINNING, 4 * narrow):
            start = _rough_line(problem, start, 2 * narrow, _BAND_ZONE)
            if near := solve_near(problem, start, 2 * narrow, _by_newton, may_give_up=True):
                return near
        for active in newton_sets(problem, start, _BAND_ZONE):
            return active
    problem.trace.enter(FALLBACK)
    return _by_cvxopt(problem)


def _narrow_band(problem: Centred) -> int:
    """The number of variables below which pinning saves nothing."""
    return 400 + 16 * len(problem.extent)


def _by_pivots(problem: Centred, start: Line) -> list[ActiveSet]:
    """The optimum, if pivots reach it before they have cost as much as a fresh start."""
    features = len(start.w)
    is_near = start.margin is None  # it is an earlier optimum
    is_small_or_tall = len(problem) < SMALL or features < len(problem)
    if features > FEW_FEATURES and not (is_near and is_small_or_tall):
        return []
    return optimal_within(problem, start, min(40, 4 + 400 // features))


def _by_cvxopt(problem: Centred) -> ActiveSet:
    return pivot(problem, interior_line(problem), 1000 + 100 * problem.X.shape[1])[0]


def _shared_out(active: ActiveSet, problem: Centred, merger: Merger) -> ActiveSet:
    """The active set of all the variables, from that of the merged ones."""
    beta = merger.share(merger.merged.snapped(active.beta, tolerances.NEAR_BOUND), problem)
    margin = merger.members[active.margin]
    return ActiveSet(active.w, active.b, margin, beta, active.residuals[merger.groups])
