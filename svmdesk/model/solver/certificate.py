"""The certificate: the only way from a candidate to a `Solution`."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import NotCertified
from svmdesk.model.solution import Solution
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.problem import Variables


@dataclass(frozen=True, eq=False)
class PrimalDual:
    """A function f for the primal and a β for the dual, as their space has measured them."""

    w: Floats
    b: float
    norm_squared: float  # ‖w‖²
    residuals: Floats  # targets − f; exactly 0 where only rounding says otherwise
    beta: Floats
    dual_norm_squared: float  # βᵀKβ
    is_linear: bool
    is_unique: bool = True  # whether no other β is optimal
    hidden_gap: float = 0.0  # what the rounding of the residuals may hide of primal − dual
    b_offset: float = 0.0  # what centring the rows added to b


def certify(variables: Variables, candidate: PrimalDual, rough_gap: float = 0.0) -> Solution:
    """The solution, if β is feasible and its dual meets the primal. Raises NotCertified.

    An exact answer must also be complementary: β is exactly at the bound that each residual
    other than 0 calls for. An answer with a `rough_gap` need only come within that gap.
    """
    beta, residuals = candidate.beta, candidate.residuals
    total = gain = loss = 0.0
    has_loss, found = np.empty(len(beta), dtype=bool), []
    for block in variables.blocks():
        part, rest = beta[block], residuals[block]
        is_held = (rest > 0) & (part == variables.high[block])
        is_held |= (rest < 0) & (part == variables.low[block])
        found.append((~is_held).nonzero()[0] + block.start)
        np.not_equal(part, 0, out=has_loss[block])
        # Not by BLAS, which wakes its threads for a long product and waits if a core is busy.
        loss += float(np.einsum("i,i", part, rest))
        gain += float(np.einsum("i,i", part, variables.targets[block]))
        total += float(part.sum())
    tied = np.concatenate(found)  # the others are at the bounds that their residuals call for
    part, rest = beta[tied], residuals[tied]
    sizes = accumulate(float(np.abs(beta[block]).sum()) for block in variables.blocks())
    is_feasible = any(abs(total - variables.total) <= tolerances.TOTAL * size for size in sizes)
    is_feasible &= bool(((part >= variables.low[tied]) & (part <= variables.high[tied])).all())
    if not is_feasible or (rest.any() and not rough_gap):
        raise NotCertified
    wanted = variables.bounds_for(rest, tied)
    has_loss[tied] = wanted != 0
    norms, hidden = [candidate.norm_squared, candidate.dual_norm_squared], candidate.hidden_gap
    scale = 1.0
    if abs(gain) < tolerances.UNDERFLOW and np.abs(beta).max() < tolerances.UNDERFLOW:
        scale = 2.0**400  # a gap that underflows proves nothing, so its terms are magnified
        gain, loss = (float((scale * beta) @ each) for each in (variables.targets, residuals))
        hidden += any(norms) * math.ulp(0.0)
    loss += float((scale * (wanted - part)) @ rest) if rough_gap else 0.0
    primal = scale * norms[0] / 2 + scale * variables.total * candidate.b + loss
    gap = primal - (gain - scale * norms[1] / 2)
    allowed = (rough_gap or tolerances.GAP) * abs(primal) - scale * hidden
    if not (math.isfinite(primal) and -allowed <= gap <= allowed):
        raise NotCertified
    down = up = 0.0
    if rough_gap:
        tied = (np.abs(residuals) <= rough_gap).nonzero()[0]
    elif not variables.is_free(beta, tied).any():
        down, up = variables.bias_room(beta, residuals)
        if tied.size and math.isfinite(down + up):  # b is central, so the rest is rounding
            down = up = 0.0
    b, least, most = (candidate.b + move - candidate.b_offset + 0.0 for move in (0.0, -down, up))
    return Solution(
        w=candidate.w + 0.0,
        b=b,
        b_range=(least, most),
        beta=beta,
        residuals=residuals,
        has_loss=has_loss,
        on_margin=tied,
        norm_squared=candidate.norm_squared,
        objective=primal / scale,
        duality_gap=gap / abs(primal) if primal else 0.0,
        alpha_is_unique=candidate.is_unique,
        is_linear=candidate.is_linear,
    )


def hidden_gap(variables: Variables, found: PrimalDual, true: Floats, rounding: Floats) -> float:
    """A bound on what the residuals that were taken as 0 add to the gap, given their true values.

    It is the loss that they would have, or else the cost of removing that. If no β is negative,
    raising b by the largest miss δ costs δ·total. In a separation, dividing f by 1 − δ removes
    misses of a share δ and adds at most 3δ·primal. Otherwise the misses are taken as rounding of
    the targets: moving those by δ leaves the primal as it is, and changes the dual by β·δ.
    """
    tied = (found.residuals == 0).nonzero()[0]
    targets, low, high = variables.targets[tied], variables.low[tied], variables.high[tied]
    above = np.maximum(true[tied] + rounding[tied], 0.0) * (high > 0)
    below = np.maximum(rounding[tied] - true[tied], 0.0) * (low < 0)
    loss = float(high[above > 0] @ above[above > 0] - low[below > 0] @ below[below > 0])
    if loss <= tolerances.GAP * found.norm_squared / 8:  # so small that any bound will do
        return loss
    if not variables.low.any():
        return min(loss, variables.total * float(above.max(initial=0.0)))
    if variables.is_separation():
        primal = float(found.beta @ variables.targets) - found.norm_squared / 2
        share = (np.maximum(above, below) / np.abs(targets)).max(initial=0.0)
        return min(loss, 3 * abs(primal) * float(share))
    return min(loss, float(np.abs(found.beta[tied]) @ (np.abs(true[tied]) + rounding[tied])))


def first_certified(variables: Variables, candidates: Iterable[PrimalDual]) -> Solution:
    for candidate in candidates:
        with suppress(NotCertified):
            return certify(variables, candidate)
    raise NotCertified
