"""Newton's method on dense rows, and the exact finish that makes its answer an active set.

Newton's method finds which variables are free, and nearly their β. A few of them whose rows span
the rest then fix the line exactly, while the rest keep their β. Tables of 0/1 columns put
thousands of variables on the margin, and this takes them all at once.
"""

from collections.abc import Iterator

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.dense.centring import ActiveSet, Centred, Line
from svmdesk.model.solver.dense.margin_system import MarginSystem, independent
from svmdesk.model.solver.dense.pivots import optimal_within
from svmdesk.model.solver.newton import LARGEST_MATRIX, Newton, System, step_scales
from svmdesk.model.solver.row_system import RowSystem
from svmdesk.model.solver.trace import chunks

_MOST_STEPS = 300
_MOST_TRIES = 8
_LAST_PIVOTS = 8
DENSE_GROWTH = (16.0, 6.0, 4.0, 3.0)  # faster than for a rough fit, as σ has much further to go
FEW_FEATURES = 8  # with which a pivot costs no more than a Newton step
_OPERATIONS_AT_ONCE = 1 << 32
DENSE_ZONE = 0.5  # free variables cost little here, and with more of them the steps are fewer


def is_wide(problem: Centred) -> bool:
    """Whether the matrix of the rows' products is the cheaper way to Newton steps."""
    return len(problem) < min(problem.X.shape[1], LARGEST_MATRIX)


def newton_system(problem: Centred) -> System:
    X, scales = problem.X, step_scales(problem)
    if not is_wide(problem):
        return RowSystem(X, scales, problem.trace)
    from svmdesk.model.solver.matrix_system import MatrixSystem  # SciPy is slow to import

    K, step = np.empty((len(X), len(X))), max(16, _OPERATIONS_AT_ONCE // X.size)
    for run in chunks(len(X), step, problem.trace):
        strip = X[run] @ X[run.start :].T
        K[run.start :, run], K[run, run.start :] = strip.T, strip
    return MatrixSystem(K, scales, problem.trace)


def start_newton(problem: Centred, start: Line | None, zone: float) -> Newton:
    system = newton_system(problem)
    newton = Newton(system, problem, problem.trace)
    if start is not None and isinstance(system, RowSystem):
        newton.start_near(system.line(start.w, start.b), zone)
    else:
        newton.start_cold(zone)
    return newton


def newton_sets(
    problem: Centred, start: Line | None, zone: float = DENSE_ZONE
) -> Iterator[ActiveSet]:
    """Active sets that seem optimal. They are not yet certified."""
    newton, tries, before = start_newton(problem, start, zone), 0, None
    most_free = problem.X.shape[1] + 1  # in general position
    for _ in newton.stages(_MOST_STEPS, DENSE_GROWTH):
        here, free = newton.here, newton.is_free.nonzero()[0]
        # With many features pivots are dear, so they wait until a near tie has defeated the stages.
        may_pivot = (tries or problem.X.shape[1] <= FEW_FEATURES) and not is_wide(problem)
        if may_pivot and 0 < len(free) <= most_free + 2:
            yield from optimal_within(problem, Line(here.w, here.b, free), _LAST_PIVOTS)
        beta = problem.snapped(newton.beta, tolerances.NEAR_BOUND)
        is_free, residuals = problem.is_free(beta), problem.targets - here.scores
        settled = tolerances.SETTLED * max(1.0, abs(here.b))
        is_settled = np.abs(residuals[is_free]).max(initial=0.0) <= settled
        # Free rows that are independent fix the line whatever their β, so they need not settle.
        is_steady = before is not None and newton.is_exact and bool((is_free == before).all())
        before = is_free
        if is_settled or (is_steady and len(free) <= most_free):
            if exact := _exact_set(problem, beta, residuals):
                yield exact
            tries += bool(is_settled)
            if tries == _MOST_TRIES:
                return


def _exact_set(problem: Centred, beta: Floats, residuals: Floats) -> ActiveSet | None:
    """The exact solution whose margin spans the free variables, if it is nearly optimal."""
    room = np.minimum(beta - problem.low, problem.high - beta)
    if (free := room.nonzero()[0]).size:
        margin = independent(problem, free, room[free])
    else:
        margin = np.array([np.abs(residuals).argmin()])
    active = MarginSystem(problem, margin).active_set(beta, problem.targets)
    noise = tolerances.TIED * (1 + np.abs(active.w) @ problem.extent)
    is_wrong = (problem.bounds_for(active.residuals) != beta) & (np.abs(active.residuals) > noise)
    solved, low, high = active.beta[margin], problem.low[margin], problem.high[margin]
    is_outside = np.maximum(low - solved, solved - high) > tolerances.TIED * (high - low)
    return None if is_wrong.any() or is_outside.any() else active
