"""Newton's method on dense rows, and the exact finish that makes its answer an active set.

Newton's method finds which variables are free, and nearly their β. A few of them whose rows span
the rest then fix the line exactly, while the rest keep their β. Tables of 0/1 columns put
thousands of variables on the margin, and this takes them all at once.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import NotCertified
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.dense.centring import ActiveSet, Centred, Line
from svmdesk.model.solver.dense.margin_system import MarginSystem, independent
from svmdesk.model.solver.dense.pivots import optimal_within
from svmdesk.model.solver.newton import LARGEST_MATRIX, Newton, System, step_scales
from svmdesk.model.solver.problem import Variables
from svmdesk.model.solver.row_system import RowSystem

_MOST_STEPS = 300
_MOST_TRIES = 8
_LAST_PIVOTS = 8
GROWTH = (16.0, 6.0, 4.0, 3.0)  # faster than for a rough fit, as σ has much further to go
FEW_FEATURES = 8  # with which a pivot costs no more than a Newton step
_OPERATIONS_AT_ONCE = 1 << 32
ZONE = 0.5  # free variables cost little here, and with more of them the steps are fewer


def is_wide(problem: Centred) -> bool:
    """Whether the matrix of the rows' products is the cheaper way to Newton steps."""
    return len(problem) < min(problem.X.shape[1], LARGEST_MATRIX)


def newton_system(problem: Centred) -> System:
    X, scales = problem.X, step_scales(problem)
    if not is_wide(problem):
        return RowSystem(X, scales, problem.trace)
    from svmdesk.model.solver.matrix_system import MatrixSystem  # SciPy is slow to import

    K, step = np.empty((len(X), len(X))), max(16, _OPERATIONS_AT_ONCE // X.size)
    for first in range(0, len(X), step):
        problem.trace()
        strip = X[first : first + step] @ X[first:].T
        K[first:, first : first + step], K[first : first + step, first:] = strip.T, strip
    return MatrixSystem(K, scales, problem.trace)


def started(problem: Centred, start: Line | None, zone: float) -> Newton:
    system = newton_system(problem)
    newton = Newton(system, problem, problem.trace)
    if start is not None and isinstance(system, RowSystem):
        newton.start_near(system.line(start.w, start.b), zone)
    else:
        newton.start_cold(zone)
    return newton


def newton_sets(problem: Centred, start: Line | None, zone: float = ZONE) -> Iterator[ActiveSet]:
    """Active sets that seem optimal, for the certificate to judge."""
    newton, tries, before = started(problem, start, zone), 0, None
    most_free = problem.X.shape[1] + 1  # in general position
    pivots_are_cheap = problem.X.shape[1] <= FEW_FEATURES and not is_wide(problem)
    for _ in newton.stages(_MOST_STEPS, GROWTH):
        here, free = newton.here, newton.is_free.nonzero()[0]
        if pivots_are_cheap and 0 < len(free) <= most_free + 2:
            yield from optimal_within(problem, Line(here.w, here.b, free), _LAST_PIVOTS)
        beta, residuals = snapped(problem, newton.beta), problem.targets - here.scores
        is_free = problem.is_free(beta)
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


def snapped(problem: Variables, beta: Floats) -> Floats:
    """β, exactly at a bound where it is very near."""
    down, up = beta - problem.low, problem.high - beta
    near = tolerances.NEAR_BOUND * np.minimum(down + up, np.abs(beta).max())
    return np.where(np.minimum(down, up) > near, beta, problem.bounds_for(down - up))


def _exact_set(problem: Centred, beta: Floats, residuals: Floats) -> ActiveSet | None:
    room = np.minimum(beta - problem.low, problem.high - beta)
    free = room.nonzero()[0]
    if not free.size:
        return _checked(problem, beta, np.array([np.abs(residuals).argmin()]))
    if 2 * len(problem) < problem.X.shape[1]:  # long rows are seldom dependent, and slow to test
        with suppress(NotCertified):
            return _checked(problem, beta, free, tolerances.DEPENDENT)
    return _checked(problem, beta, independent(problem, free, room[free]))


def _checked(
    problem: Centred, beta: Floats, margin: Indices, dependent: float = 0.0
) -> ActiveSet | None:
    """The exact solution for this margin, if it is nearly optimal."""
    active = MarginSystem(problem, margin, dependent).active_set(beta, problem.targets)
    noise = tolerances.TIED * (1 + np.abs(active.w) @ problem.extent)
    is_wrong = (problem.bounds_for(active.residuals) != beta) & (np.abs(active.residuals) > noise)
    solved, low, high = active.beta[margin], problem.low[margin], problem.high[margin]
    is_outside = np.maximum(low - solved, solved - high) > tolerances.TIED * (high - low)
    return None if is_wrong.any() or is_outside.any() else active
