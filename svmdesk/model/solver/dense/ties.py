"""When the margin's rows are affinely dependent: whether β is unique, and the β of least norm."""

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.dense.centring import Centred
from svmdesk.model.solver.dense.hull import nearest_in_hull
from svmdesk.model.solver.dense.margin_system import affine_columns
from svmdesk.model.solver.dense.qr import column_space
from svmdesk.model.solver.line_search import step_length
from svmdesk.model.solver.row_system import solve_definite


def is_unique(problem: Centred, beta: Floats, tied: Indices) -> bool:
    """Whether no change of the tied variables keeps both Σβ(x, 1) and the bounds."""
    is_free = problem.is_free(beta, tied)
    if np.count_nonzero(is_free) > problem.X.shape[1] + 1:
        return False
    columns = affine_columns(problem, tied)
    # A β at a bound can only move inwards, and the free ones absorb whatever lies in their span.
    inwards = (columns * np.where(beta[tied] == problem.high[tied], -1, 1))[:, ~is_free]
    if is_free.any():
        span = column_space(columns[:, is_free], problem.trace)[0]
        if span.shape[1] < np.count_nonzero(is_free):
            return False
        inwards -= span @ (span.T @ inwards)
    if not inwards.size:
        return True
    lengths = np.linalg.norm(inwards, axis=0)
    if lengths.min() < 10 * tolerances.DEPENDENT:
        return False
    direction = nearest_in_hull((inwards / lengths).T, problem.trace).direction
    return direction is not None and bool(np.linalg.norm(direction) > 100 * tolerances.DEPENDENT)


def least_norm(problem: Centred, beta: Floats, tied: Indices) -> Floats | None:
    """The optimal β of least norm, or None if it was not reached.

    With U an orthonormal basis for the constraints on the tied variables, it is Uλ clipped to the
    bounds, for the λ at which Uᵀβ keeps its value.
    """
    basis = column_space(affine_columns(problem, tied).T, problem.trace)[0]
    unit = np.abs(beta[tied]).max() or 1.0
    low, high = problem.low[tied] / unit, problem.high[tied] / unit
    wanted = (beta[tied] / unit) @ basis
    unclipped = basis @ wanted
    for _ in range(100):
        problem.trace()
        trial = unclipped.clip(low, high)
        missing = wanted - trial @ basis
        if np.abs(missing).max() <= tolerances.LEAST_NORM * np.linalg.norm(wanted):
            trial[np.abs(trial) < tolerances.TIED] = 0
            bounds, result = problem.bounds_for(trial, tied), beta.copy()
            is_full = np.abs(trial) * unit > np.abs(bounds) * (1 - tolerances.TIED)
            result[tied] = np.where(is_full, bounds, trial * unit)
            return result
        inside = basis[(unclipped > low) & (unclipped < high)]
        curvature = inside.T @ inside + 1e-9 * np.eye(len(wanted))
        step = solve_definite(curvature, missing, problem.trace)
        change, slope = basis @ step, -float(missing @ step)
        unclipped += change * step_length(
            low - unclipped, high - unclipped, change, -change, slope, 0
        )
    return None
