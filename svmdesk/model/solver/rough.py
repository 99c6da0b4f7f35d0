"""Rough answers, which Newton's method gives without an exact finish."""

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.certificate import PrimalDual
from svmdesk.model.solver.newton import Function, Newton
from svmdesk.model.solver.problem import Variables

_W_SHARE = 100.0  # with a tiny C, w is a tiny part of the objective, but it alone ranks the rows
_LEAST_SHARE = 1e-5  # of the objective, as w may be 0


def close_gap(newton: Newton, gap: float, most_steps: int) -> PrimalDual | None:
    """Run stages until the relative gap is closed; None if that takes too many steps."""
    found = _within_gap(newton, gap) if newton.keeps_sides else None
    for _ in () if found else newton.stages(most_steps):
        if found := _within_gap(newton, gap):
            break
    return found


def _within_gap(newton: Newton, gap: float) -> PrimalDual | None:
    system, variables = newton.system, newton.variables

    def measure(here: Function) -> tuple[Floats, float, float, float]:
        residuals = variables.targets - here.scores
        loss = float(variables.bounds_for(residuals) @ residuals)
        norm_squared = max(0.0, system.norm_squared(here))
        primal = norm_squared / 2 + here.b * variables.total + loss
        size = min(abs(primal), max(_W_SHARE * norm_squared, _LEAST_SHARE * abs(primal)))
        return residuals, loss, primal, gap * size

    residuals, loss, primal, allowed = measure(newton.here)
    # Most of the gap is the lack of complementarity, which takes no product with K.
    if loss - float(newton.beta @ residuals) > 2 * allowed:
        return None
    beta = variables.with_total(newton.beta)
    dual_norm_squared = max(0.0, system.norm_squared(system.function(beta)))
    here = newton.here.raised(_best_shift(variables, residuals))
    residuals, _, primal, allowed = measure(here)
    if not abs(primal - float(beta @ variables.targets) + dual_norm_squared / 2) <= allowed:
        return None
    norm_squared = max(0.0, system.norm_squared(here))
    return PrimalDual(here.w, here.b, norm_squared, residuals, beta, dual_norm_squared, True)


def _best_shift(variables: Variables, residuals: Floats) -> float:
    """The change of b that minimises the primal; if a range does, its middle.

    Each residual that b passes adds the width of that variable's bounds to the primal's slope.
    """
    order, widths = residuals.argsort(), variables.high - variables.low
    slopes = widths[order].cumsum() + (variables.total - variables.high.sum())
    noise = tolerances.LEVEL_SLOPE * float(widths.min())
    ends = np.minimum(slopes.searchsorted([-noise, noise]), len(order) - 1)
    return float(residuals[order[ends]].sum()) / 2
