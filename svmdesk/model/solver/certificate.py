"""The certificate: the only way from a candidate to a `Solution`."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import NotCertified
from svmdesk.model.solution import Solution
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.problem import ALL, Variables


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
    total = size = gain = loss = 0.0
    is_feasible = is_complementary = True
    on_margin, has_loss = [], np.empty(len(beta), dtype=bool)
    for block in variables.blocks():
        part, low, high = beta[block], variables.low[block], variables.high[block]
        zeros = (residuals[block] == 0).nonzero()[0]
        wanted = variables.bounds_for(residuals[block], block)
        np.not_equal(wanted, 0, out=has_loss[block])
        wanted[zeros] = part[zeros]
        is_complementary &= bool((part == wanted).all())
        unsure = zeros if is_complementary else ALL  # the others are at their bounds
        is_feasible &= bool(((part[unsure] >= low[unsure]) & (part[unsure] <= high[unsure])).all())
        loss += float(wanted @ residuals[block])
        gain += float(part @ variables.targets[block])
        total += float(part.sum())
        size += float(np.abs(part, out=wanted).sum())
        on_margin.append(zeros + block.start)
    is_feasible &= abs(total - variables.total) <= tolerances.TOTAL * size
    if not (is_feasible and (is_complementary or rough_gap)):
        raise NotCertified
    primal = candidate.norm_squared / 2 + candidate.b * variables.total + loss
    gap = primal - (gain - candidate.dual_norm_squared / 2)
    allowed = (rough_gap or tolerances.GAP) * abs(primal) - candidate.hidden_gap
    if not (math.isfinite(primal) and -allowed <= gap <= allowed):
        raise NotCertified
    if size and not tolerances.GAP * primal:  # the gap underflows, so its 0 proves nothing
        raise NotCertified
    tied = np.concatenate(on_margin)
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
        objective=primal,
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
