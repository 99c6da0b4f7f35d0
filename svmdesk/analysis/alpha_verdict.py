"""Multipliers that the user proposes: whether they are optimal, or which condition they break."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.kernel import Expansion
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.machine import Machine

AlphaVerdict = Literal["out_of_range", "unbalanced", "optimal", "suboptimal"]

_NOISE = 1e-9
_CARRIED = 0.005  # of an α: what rounding on the way to it may have moved it
_MOST_ROUNDING = 0.1  # of the largest optimal α; a coarser answer says too little
_PLAIN_MISS = 0.02  # in y·f(x): a smaller miss may be no more than rounding
_NO_POINTS: Indices = np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class TypedAlpha:
    values: Floats
    rounding: Floats  # how far each may be from the number that it stands for


@dataclass(frozen=True, eq=False)
class Conditions:
    """Where an α puts the points. Each asks for y·f(x) ≥ 1, or ≤ 1, or both."""

    b: float
    b_from: int | None  # the point that gave b; None if no α is strictly between its bounds
    margins: Floats
    sides: Indices  # +1 where α = 0, −1 where α = C, and 0 in between
    failing: Indices  # worst first


@dataclass(frozen=True, eq=False)
class AlphaJudgement:
    verdict: AlphaVerdict
    typed: TypedAlpha
    failing: Indices  # the points that are out of range, or that miss their condition
    conditions: Conditions | None = None  # of a suboptimal α


def judge_alpha(machine: Machine, typed: TypedAlpha) -> AlphaJudgement:
    alpha, rounding = typed.values, _rounding(machine, typed)
    is_outside = (alpha < -_NOISE * np.abs(alpha).max()) | (alpha > machine.costs + rounding)
    if is_outside.any():
        return AlphaJudgement("out_of_range", typed, np.flatnonzero(is_outside))
    if is_optimal(machine, typed):
        return AlphaJudgement("optimal", typed, _NO_POINTS)
    # A sum that only the most extreme rounding of every α could explain is a mistake.
    excusable = (1 - _NOISE) * typed.rounding[alpha > 0].sum()
    if abs(alpha @ machine.points.y) <= max(excusable, _NOISE * alpha.sum()):
        conditions = _conditions(machine, alpha, rounding)
        if conditions.failing.size:
            return AlphaJudgement("suboptimal", typed, conditions.failing, conditions)
        if abs(alpha @ machine.points.y) <= _NOISE * alpha.sum():
            return AlphaJudgement("optimal", typed, _NO_POINTS)
    return AlphaJudgement("unbalanced", typed, _NO_POINTS)


def is_optimal(machine: Machine, typed: TypedAlpha) -> bool:
    """Whether some optimal α rounds to this one."""
    solution = machine.solution
    allowance = _rounding(machine, typed) + _CARRIED * np.abs(typed.values) * (typed.rounding > 0)
    low = np.maximum(typed.values - allowance, 0) - solution.alpha
    high = np.minimum(typed.values + allowance, machine.costs) - solution.alpha
    missed = np.flatnonzero((low > 0) | (high < 0))
    if not missed.size:
        return True
    tied = solution.on_margin  # all optima agree on the other points
    if solution.alpha_is_unique or not np.isin(missed, tied).all() or (low > high).any():
        return False
    size = solution.alpha.max()
    return _can_shift(machine, low[tied] / size, high[tied] / size)


def _rounding(machine: Machine, typed: TypedAlpha) -> Floats:
    largest = machine.solution.alpha.max()
    rounding: Floats = np.minimum(typed.rounding, _MOST_ROUNDING * largest) + _NOISE * largest
    return rounding


def _can_shift(machine: Machine, low: Floats, high: Floats) -> bool:
    """Whether α can move so far on the margin's points, and leave w and Σαy as they are."""
    from scipy.linalg import orth
    from scipy.optimize import linprog

    tied = machine.solution.on_margin
    X = machine.encoder.standardise(machine.points.X[tied])
    lifted = machine.kernel.matrix(X, X) if isinstance(machine, KernelMachine) else X
    lifted = lifted - lifted[0]  # Σαy stays, so only differences count
    sizes = np.abs(lifted).max(axis=0)
    columns = np.column_stack([lifted[:, sizes > 0] / sizes[sizes > 0], np.ones(len(tied))])
    kept = orth(columns * machine.points.y[tied, None], rcond=_NOISE).T
    bounds = list(zip(low.tolist(), high.tolist(), strict=True))
    found = linprog(np.zeros(len(tied)), A_eq=kept, b_eq=np.zeros(len(kept)), bounds=bounds)
    return bool(found.success)


def _conditions(machine: Machine, alpha: Floats, rounding: Floats) -> Conditions:
    y, scores = machine.points.y, _scores_without_b(machine, alpha)
    sides = np.where(alpha <= 0, 1, np.where(alpha >= machine.costs - rounding, -1, 0))
    wishes, free = y - scores, np.flatnonzero(sides == 0)  # the b that puts each on its margin
    if free.size:  # that of the middle one, so that a single wrong α does not fail all the rest
        b_from = int(free[np.argsort(wishes[free], kind="stable")[(len(free) - 1) // 2]])
        b = float(wishes[b_from])
    else:
        floors, ceilings = wishes[sides * y > 0], wishes[sides * y < 0]
        ends = [floors.max()] if floors.size else []
        ends += [ceilings.min()] if ceilings.size else []
        b_from, b = None, float(np.mean(ends))
    margins = y * (scores + b)
    misses = np.where(sides == 0, np.abs(margins - 1), sides * (1 - margins))
    failing = np.flatnonzero(misses > np.clip(misses.max() / 2, _NOISE, _PLAIN_MISS))
    order = np.argsort(-misses[failing], kind="stable")
    return Conditions(b, b_from, margins, sides, failing[order])


def _scores_without_b(machine: Machine, alpha: Floats) -> Floats:
    X, signed = machine.encoder.standardise(machine.points.X), alpha * machine.points.y
    if not isinstance(machine, KernelMachine) or not alpha.any():
        return X @ (signed @ X)
    return Expansion(machine.kernel, X[alpha > 0], signed[alpha > 0], 0.0).scores(X)
