"""Checks whether the user's multipliers α are optimal, and if not, which KKT condition fails."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Sparse, column_ranges, dense
from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.machine import Machine

AlphaVerdict = Literal["out_of_range", "unbalanced", "optimal", "suboptimal"]

_NOISE = 1e-9
_INTERMEDIATE_ROUNDING = 0.005  # the relative error in α from rounding intermediate results
_MAX_ROUNDING = 0.1  # relative to the largest optimal α; a wider tolerance would accept anything
_CLEAR_VIOLATION = 0.02  # in y·f(x); a smaller violation may be due to rounding
_NO_POINTS: Indices = np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class TypedAlpha:
    values: Floats
    rounding: Floats  # the largest rounding error of each value, given its typed digits


@dataclass(frozen=True, eq=False)
class KktConditions:
    """The KKT conditions under the user's α. Each point needs y·f(x) ≥ 1, ≤ 1, or = 1."""

    b: float
    b_from: int | None  # the point that gave b; None if no α is strictly between its bounds
    margins: Floats  # y·f(x) at each point
    sides: Indices  # +1 where α = 0, −1 where α = C, and 0 in between
    failing: Indices  # the points that violate their condition, worst first


@dataclass(frozen=True, eq=False)
class AlphaCheck:
    verdict: AlphaVerdict
    typed: TypedAlpha
    failing: Indices  # the points whose α is out of range, or whose condition fails
    conditions: KktConditions | None = None  # set only if the verdict is "suboptimal"


def check_alpha(machine: Machine, typed: TypedAlpha) -> AlphaCheck:
    alpha, rounding = typed.values, _rounding(machine, typed)
    is_outside = (alpha < -_NOISE * np.abs(alpha).max()) | (alpha > machine.costs + rounding)
    if is_outside.any():
        return AlphaCheck("out_of_range", typed, np.flatnonzero(is_outside))
    if is_optimal(machine, typed):
        return AlphaCheck("optimal", typed, _NO_POINTS)
    # Σαy counts as 0 only if it is less than the worst case, with every α rounded the same way.
    tolerance = (1 - _NOISE) * typed.rounding[alpha > 0].sum()
    if abs(alpha @ machine.points.classification.y) <= max(tolerance, _NOISE * alpha.sum()):
        conditions = _conditions(machine, alpha, rounding)
        if conditions.failing.size:
            return AlphaCheck("suboptimal", typed, conditions.failing, conditions)
        if abs(alpha @ machine.points.classification.y) <= _NOISE * alpha.sum():
            return AlphaCheck("optimal", typed, _NO_POINTS)
    return AlphaCheck("unbalanced", typed, _NO_POINTS)


def is_optimal(machine: Machine, typed: TypedAlpha) -> bool:
    """Whether some optimal α rounds to this one."""
    solution = machine.solution
    allowance = _rounding(machine, typed) + _INTERMEDIATE_ROUNDING * np.abs(typed.values) * (
        typed.rounding > 0
    )
    low = np.maximum(typed.values - allowance, 0) - solution.alpha
    high = np.minimum(typed.values + allowance, machine.costs) - solution.alpha
    missed = np.flatnonzero((low > 0) | (high < 0))
    if not missed.size:
        return True
    tied = solution.on_margin  # only these α can differ between optima
    if solution.alpha_is_unique or not np.isin(missed, tied).all() or (low > high).any():
        return False
    size = solution.alpha.max()
    return _has_other_optimum_within(machine, low[tied] / size, high[tied] / size)


def are_signed_products(machine: Machine, typed: TypedAlpha) -> bool:
    """Whether the numbers are αy, or −αy, for an optimal α."""
    signed = typed.values * machine.points.classification.y
    return any(is_optimal(machine, TypedAlpha(sign * signed, typed.rounding)) for sign in (1, -1))


def scale_of(machine: Machine, typed: TypedAlpha) -> float | None:
    """The positive factor by which this α is a multiple of an optimal one, if it is."""
    alpha, total = typed.values, machine.solution.alpha.sum()
    if (alpha < 0).any() or not (alpha.any() and total):
        return None
    factor = float(alpha.sum() / total)
    is_multiple = is_optimal(machine, TypedAlpha(alpha / factor, typed.rounding / factor))
    return factor if is_multiple else None


def _rounding(machine: Machine, typed: TypedAlpha) -> Floats:
    largest = machine.solution.alpha.max()
    rounding: Floats = np.minimum(typed.rounding, _MAX_ROUNDING * largest) + _NOISE * largest
    return rounding


def _has_other_optimum_within(machine: Machine, low: Floats, high: Floats) -> bool:
    """Whether the margin points' α can change by between `low` and `high`, keeping w and Σαy."""
    from scipy.linalg import orth
    from scipy.optimize import linprog

    tied = machine.solution.on_margin
    X = machine.encoder.standardise(machine.points.X[tied])
    if isinstance(machine, KernelMachine):
        lifted = machine.kernel.matrix(X, X)
    else:
        lifted = X if isinstance(X, np.ndarray) else _fewest_columns(X)
    lifted = lifted - lifted[0]  # Σαy is fixed, so only differences between points matter
    sizes = np.abs(lifted).max(axis=0)
    columns = np.column_stack([lifted[:, sizes > 0] / sizes[sizes > 0], np.ones(len(tied))])
    constraints = orth(columns * machine.points.classification.y[tied, None], rcond=_NOISE).T
    bounds = list(zip(low.tolist(), high.tolist(), strict=True))
    found = linprog(
        np.zeros(len(tied)), A_eq=constraints, b_eq=np.zeros(len(constraints)), bounds=bounds
    )
    return bool(found.success)


def _fewest_columns(X: Sparse) -> Floats:
    """Dense columns that span the same space as these, and are no more than the rows."""
    used = X[:, np.unique(X.indices)]
    used.data /= np.abs(column_ranges(used)).max(axis=1)[used.indices]  # or products lose digits
    return dense(used if used.shape[1] <= used.shape[0] else used @ used.T)


def _conditions(machine: Machine, alpha: Floats, rounding: Floats) -> KktConditions:
    y, scores = machine.points.classification.y, _scores_without_b(machine, alpha)
    sides = np.where(alpha <= 0, 1, np.where(alpha >= machine.costs - rounding, -1, 0))
    # For each point, the b that would put it on its margin.
    intercepts, free = y - scores, np.flatnonzero(sides == 0)
    if free.size:  # take the median, so that one wrong α does not make all other points fail
        b_from = int(free[np.argsort(intercepts[free], kind="stable")[(len(free) - 1) // 2]])
        b = float(intercepts[b_from])
    else:
        floors, ceilings = intercepts[sides * y > 0], intercepts[sides * y < 0]
        ends = [floors.max()] if floors.size else []
        ends += [ceilings.min()] if ceilings.size else []
        b_from, b = None, float(np.mean(ends))
    margins = y * (scores + b)
    violations = np.where(sides == 0, np.abs(margins - 1), sides * (1 - margins))
    failing = np.flatnonzero(violations > np.clip(violations.max() / 2, _NOISE, _CLEAR_VIOLATION))
    order = np.argsort(-violations[failing], kind="stable")
    return KktConditions(b, b_from, margins, sides, failing[order])


def _scores_without_b(machine: Machine, alpha: Floats) -> Floats:
    X, signed = (
        machine.encoder.standardise(machine.points.X),
        alpha * machine.points.classification.y,
    )
    if not isinstance(machine, KernelMachine) or not alpha.any():
        return np.asarray(X @ np.asarray(signed @ X))
    return Expansion(machine.kernel, X[alpha > 0], signed[alpha > 0], 0.0).scores(X)
