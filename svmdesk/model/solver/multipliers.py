"""When the margin points are affinely dependent: whether α is unique, and the α of least norm."""

from bisect import bisect_left

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.progress import Watch
from svmdesk.model.solver.hull import nearest_in_hull
from svmdesk.model.solver.lapack import column_space
from svmdesk.model.solver.margin_system import lifted
from svmdesk.model.solver.program import Program


def alpha_is_unique(program: Program, alpha: Floats, tied: Indices, watch: Watch) -> bool:
    """Whether no change of the tied points' α keeps both Σαy(x, 1) and the bounds."""
    at_zero, at_cost = alpha[tied] == 0, alpha[tied] == program.cost[tied]
    free = ~(at_zero | at_cost)
    if np.count_nonzero(free) > program.X.shape[1] + 1:
        return False
    columns = lifted(program, tied)
    # An α at a bound can only move inwards, and the free ones absorb whatever lies in their span.
    inwards = (columns * np.where(at_cost, -1, 1))[:, ~free]
    if free.any():
        span = column_space(columns[:, free])[0]
        if span.shape[1] < np.count_nonzero(free):
            return False
        inwards -= span @ (span.T @ inwards)
    if not inwards.size:
        return True
    lengths = np.linalg.norm(inwards, axis=0)
    if lengths.min() < 1e-10:
        return False
    direction = nearest_in_hull((inwards / lengths).T, watch).direction
    return direction is not None and bool(np.linalg.norm(direction) > 1e-9)


def least_norm_alpha(program: Program, alpha: Floats, tied: Indices) -> Floats | None:
    """The valid α of least norm, or None if it was not reached.

    With U an orthonormal basis for the constraints on the tied points, it is clip(Uλ, 0, cost)
    for the λ at which Uᵀα keeps its value. Newton's method finds λ in a few steps.
    """
    basis = column_space(lifted(program, tied).T)[0]
    unit = alpha[tied].max()
    cost = program.cost[tied] / unit
    wanted = (alpha[tied] / unit) @ basis
    unclipped = basis @ wanted
    for _ in range(100):
        trial = unclipped.clip(0, cost)
        missing = wanted - trial @ basis
        if np.abs(missing).max() <= 1e-14 * np.linalg.norm(wanted):
            trial[trial < 1e-12] = 0
            result = alpha.copy()
            result[tied] = np.where(trial > cost * (1 - 1e-12), program.cost[tied], trial * unit)
            return result
        inside = basis[(unclipped > 0) & (unclipped < cost)]
        step = np.linalg.solve(inside.T @ inside + 1e-9 * np.eye(len(wanted)), missing)
        change = basis @ step
        unclipped += _step_length(unclipped, change, cost, float(wanted @ step)) * change
    return None


def _step_length(start: Floats, change: Floats, cost: Floats, wanted: float) -> float:
    """The t in [0, 1] at which clip(start + t·change)·change, which never falls, is `wanted`."""

    def reached(length: float) -> float:
        return float((start + length * change).clip(0, cost) @ change)

    if reached(1.0) <= wanted:
        return 1.0
    with np.errstate(all="ignore"):
        kinks = np.concatenate([-start / change, (cost - start) / change])
    kinks = np.concatenate([[0.0], np.sort(kinks[(kinks > 0) & (kinks < 1)]), [1.0]])
    after = max(1, bisect_left(kinks, wanted, key=reached))
    low, high = kinks[after - 1 : after + 1]
    return float(np.interp(wanted, [reached(low), reached(high)], [low, high]))
