"""From an active set to candidates for the certificate."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices
from svmdesk.model.errors import NotCertified
from svmdesk.model.solution import Solution
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.certificate import PrimalDual, first_certified
from svmdesk.model.solver.dense import ties
from svmdesk.model.solver.dense.centring import ActiveSet, Centred
from svmdesk.model.solver.dense.margin_system import MarginSystem
from svmdesk.model.solver.dense.polish import best_rounding, polished, stationarity_error

_ALWAYS_POLISHED = 200  # variables; it makes a textbook's 0.5 come out as 0.5
_MOST_LEAST_NORM_TIES = 2000


def certified(problem: Centred, active: ActiveSet) -> Solution:
    """The solution in the caller's coordinates. Raises NotCertified."""
    if not active.margin.size:
        raise NotCertified
    if len(problem) > _ALWAYS_POLISHED:
        with suppress(NotCertified):
            quick = first_certified(problem, _candidates(problem, active, is_careful=False))
            if _needs_no_polish(problem, active, quick):
                return quick
    active = polished(problem, active)
    return first_certified(problem, _candidates(problem, active, is_careful=True))


def _needs_no_polish(problem: Centred, active: ActiveSet, found: Solution) -> bool:
    """Whether plain sums leave so little rounding that the dual, w and the ties can be trusted."""
    # The objective is about Σ|β|, so this is about the rounding of Σβx.
    extent, size = problem.extent.max(), abs(found.objective)
    noise, is_vertex = EPSILON * size * extent, len(active.margin) > len(active.w)
    if noise**2 >= tolerances.UNPOLISHED_DUAL * size:
        return False
    if abs(found.duality_gap) >= tolerances.UNPOLISHED_GAP:
        return False
    if noise * extent >= tolerances.UNPOLISHED_SCORE and not is_vertex:
        return False
    tied = len(found.on_margin)  # in a crowd, a residual that is nearly 0 may be a missed tie
    if tied <= len(active.margin):
        return True
    return tied == int(np.count_nonzero(np.abs(found.residuals) < tolerances.TIED))


def _candidates(problem: Centred, active: ActiveSet, *, is_careful: bool) -> Iterator[PrimalDual]:
    """The preferred ones first: w = 0 if it may be, and the β of least norm."""
    snapped = _with_snapped_beta(problem, active)
    for each in [*_with_zero_w(problem, snapped), snapped]:
        active = _with_central_b(problem, each)
        w, options, is_unique = active.w, [active.beta], True
        tied = _snap_residuals(problem, active)
        if len(tied) > len(active.margin):
            is_unique = ties.is_unique(problem, active.beta, tied)
            if not is_unique and len(tied) <= _MOST_LEAST_NORM_TIES:
                spread = ties.least_norm(problem, active.beta, tied)
                options = options if spread is None else [spread, *options]
        for option in options:
            if is_careful:
                beta, dual_w = _refined_dual(problem, option, w, tied)
            else:
                beta, dual_w = option, option @ problem.X
            yield PrimalDual(
                w=w,
                b=active.b,
                norm_squared=float(w @ w),
                residuals=active.residuals,
                beta=beta,
                dual_norm_squared=float(dual_w @ dual_w),
                is_linear=True,
                is_unique=is_unique,
                b_offset=math.fsum((w * problem.centre).tolist()),
            )


def _with_snapped_beta(problem: Centred, active: ActiveSet) -> ActiveSet:
    """With the margin's β exactly at a bound where only rounding keeps it away."""
    margin = active.margin
    beta, low, high = active.beta[margin], problem.low[margin], problem.high[margin]
    room = np.minimum(beta - low, high - beta)
    if room.min() > tolerances.NEAR_BOUND * (high - low).max():
        return active
    is_at_bound = room <= tolerances.AT_BOUND * np.abs(active.beta).max()
    if (room[is_at_bound] > 0).any():
        system = MarginSystem(problem, margin)
        is_at_bound &= room <= np.minimum(system.beta_noise(active.beta), system.negligible_beta())
    snapped = active.beta.copy()
    snapped[margin] = np.where(is_at_bound, np.where(2 * beta < low + high, low, high), beta)
    return replace(active, beta=snapped)


def _with_zero_w(problem: Centred, active: ActiveSet) -> Iterator[ActiveSet]:
    """The same with w = 0, if w is only what rounding left of a sum Σβx that is 0."""
    targets = problem.targets[active.margin]
    b = float(targets[0])
    if abs(active.b - b) <= 1e-3 and (targets == b).all():
        sizes = np.abs(active.beta).sum() * (problem.extent + np.abs(problem.centre))
        if (np.abs(active.w) <= tolerances.ROW_ROUNDING * sizes).all():
            yield replace(active, w=np.zeros_like(active.w), b=b, residuals=problem.targets - b)


def _with_central_b(problem: Centred, active: ActiveSet) -> ActiveSet:
    """With every β at a bound, b has a range, and goes to its middle."""
    margin, beta = active.margin, active.beta
    if problem.is_free(beta, margin).any() or problem.is_free(beta).any():
        return active
    residuals = active.residuals.copy()
    residuals[margin] = 0
    noise = problem.rounding(active.w, active.b, margin, margin).max()
    if sum(problem.bias_room(beta, residuals)) <= noise:
        return active
    b = active.b + problem.central_shift(beta, residuals)
    return replace(active, b=b, residuals=problem.residuals(active.w, b))


def _snap_residuals(problem: Centred, active: ActiveSet) -> Indices:
    """Make a residual or a score that is within rounding of 0 exactly 0. Returns the margin."""
    w, b, residuals = active.w, active.b, active.residuals
    terms = float(np.abs(w) @ problem.extent) + abs(b) + 1
    widest, found = 4 * tolerances.ROW_ROUNDING * terms + 2 * problem.inherited(w), []
    for block in problem.blocks():
        scores = problem.targets[block] - residuals[block]
        is_near = np.abs(scores, out=scores) <= widest
        is_near |= np.abs(residuals[block], out=scores) <= widest
        found.append(is_near.nonzero()[0] + block.start)
    near = np.concatenate(found)
    values, targets = residuals[near], problem.targets[near]
    exact = np.where(np.abs(values - targets) < np.abs(values), targets, 0.0)
    is_exact = np.abs(values - exact) <= 2 * problem.rounding(w, b, near, active.margin)
    residuals[near[is_exact]] = exact[is_exact]
    return near.compress(is_exact & (exact == 0))


def _refined_dual(
    problem: Centred, beta: Floats, w: Floats, tied: Indices
) -> tuple[Floats, Floats]:
    """β with better last digits, and its Σβx free of cancellation."""
    free = tied[problem.is_free(beta, tied)]
    if free.size:  # only with Σβ exactly right is the dual the same wherever the rows are centred
        surplus, beta = problem.exact_surplus(beta), beta.copy()
        finest = free[np.abs(beta[free]).argmin()]
        room = min(beta[finest] - problem.low[finest], problem.high[finest] - beta[finest])
        if abs(surplus) < tolerances.CLEAR_OF_BOUND * room:
            beta[finest] -= surplus
    error = stationarity_error(problem, beta, w)
    if len(free) >= 3 and error @ error > tolerances.UNPOLISHED_GAP * np.abs(beta).sum():
        traded = best_rounding(problem, beta, w, free)
        if (less := stationarity_error(problem, traded, w)) @ less < error @ error:
            beta, error = traded, less
    return beta, w + error
