"""Iterative refinement, which removes the rounding that large bounds and large units magnify."""

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.double_double import weighted_sum
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.dense.centring import ActiveSet, Centred
from svmdesk.model.solver.dense.margin_system import MarginSystem


def stationarity_error(problem: Centred, beta: Floats, w: Floats) -> Floats:
    """Σβx − w, free of cancellation."""
    support = beta.nonzero()[0]
    rows = np.concatenate([problem.rows(support), w[None]])
    return weighted_sum(np.append(beta[support], -1.0), rows, problem.trace)


def correction(
    problem: Centred, system: MarginSystem, active: ActiveSet, targets: Floats
) -> tuple[Floats, float, Floats]:
    """What must be added to w, b and the margin's β for them to solve the system exactly."""
    margin = active.margin
    terms = np.vstack([problem.X[margin].T, np.ones(len(margin)), targets[margin]])
    misses = weighted_sum(np.append(-active.w, [-active.b, 1.0]), terms, problem.trace)
    error = stationarity_error(problem, active.beta, active.w)
    return system.solve(error, problem.exact_surplus(active.beta), misses)


def polished(problem: Centred, active: ActiveSet) -> ActiveSet:
    """The same active set with w, b and β correct to their last digits."""
    system, margin, beta = MarginSystem(problem, active.margin), active.margin, active.beta.copy()
    for _ in range(3):
        step_w, step_b, step_beta = correction(problem, system, active, problem.targets)
        w, before = active.w + step_w, active.w
        beta[margin] += step_beta
        active = ActiveSet(w, active.b + step_b, margin, beta, active.residuals)
        if (w == before).all():
            break
    terms = np.abs(w) * problem.extent
    w[terms < tolerances.ZERO_WEIGHT * terms.max()] = 0
    return ActiveSet(w, active.b, margin, beta, problem.residuals(w, active.b))


def best_rounding(problem: Centred, beta: Floats, w: Floats, free: Indices) -> Floats:
    """β with the last digits of its free entries chosen to bring Σβx nearest to w.

    A large β has a coarse last digit, and times a timestamp that alone can spoil the dual.
    Trading whole units of it between three variables can cancel the error in the largest column.
    """
    error = stationarity_error(problem, beta, w)
    column = np.abs(error).argmax()
    trio = free[problem.X[free, column].argsort()][[0, len(free) // 2, -1]]
    unit = np.spacing(np.abs(beta[trio]).max())
    near_step, far_step = unit * (problem.X[trio[1:]] - problem.X[trio[0]])
    if far_step[column] == 0:
        return beta
    tries = 1 + (1 << 18) // len(w)
    near_units = np.arange(-tries, tries + 1.0)
    errors = error + np.outer(near_units, near_step)
    far_units = np.rint(-errors[:, column] / far_step[column])
    errors += np.outer(far_units, far_step)
    best = np.einsum("ij,ij->i", errors, errors).argmin()
    traded, near, far = beta.copy(), near_units[best], far_units[best]
    traded[trio] += unit * np.array([-near - far, near, far])
    return traded if problem.is_free(traded, trio).all() else beta
