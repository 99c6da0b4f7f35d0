"""Turn a point of the dual into a solution, but only if its duality gap proves it optimal."""

import math

import numpy as np

from svmdesk.model.errors import NotCertified
from svmdesk.model.kernel_solution import KernelSolution
from svmdesk.model.solver.certificate import GAP_LIMIT
from svmdesk.model.solver.kernel.dual import Dual


def certify(dual: Dual) -> KernelSolution:
    """The solution, from fresh scores on the true kernel. Raises NotCertified.

    It takes α as unique; whether it is depends on the kernel and on repeated rows.
    """
    y, cost, beta = dual.y, dual.cost, dual.beta
    alpha, rounding = np.abs(beta), dual.rounding()
    b = dual.base + dual.shift
    excess = -y * dual.pull  # y·f(x) − 1
    # Where f is the same at every point, w is orthogonal to all their differences, and so 0.
    is_flat = bool(np.ptp(dual.scores) <= min(dual.noise().min(), rounding.min()))
    norm_squared = 0.0 if is_flat else float(beta @ (dual.scores - dual.scores[alpha.argmax()]))
    # Where the descent stalled, the band is wider, but never beyond the rounding of doubles.
    band = 2 * np.maximum(rounding, np.minimum(dual.violations().max(), dual.noise()))
    on_margin = np.abs(excess) <= band
    slack = np.where(on_margin, 0.0, np.maximum(-excess, 0.0))
    slack[np.abs(slack - 1) <= band] = 1
    inside = slack > 0
    objective = norm_squared / 2 + float(cost[inside] @ slack[inside])
    total = float(alpha.sum())
    if not (objective > 0 and norm_squared >= 0 and abs(dual.imbalance) <= 1e-12 * total):
        raise NotCertified
    if (alpha[inside] != cost[inside]).any() or alpha[~inside & ~on_margin].any():
        raise NotCertified
    gap = (objective - (total - norm_squared / 2)) / objective
    # The margin points may truly miss it, by δ. That costs their slack, or else at most 3δ of the
    # primal, which is what dividing f by 1 − δ adds.
    missed = np.maximum(rounding - excess, 0.0)[on_margin]
    paid = float(cost[on_margin][missed > 0] @ missed[missed > 0]) / objective
    if not abs(gap) + min(paid, 3 * missed.max(initial=0.0)) <= GAP_LIMIT:
        raise NotCertified
    b_range = (b, b)
    if not dual.free.any() and not on_margin.any():
        room = float(np.abs(excess).min())  # b is in the middle
        b_range = (b - room, b + room)
    if is_flat:
        b, b_range = _whole(b), (_whole(b_range[0]), _whole(b_range[1]))
    return KernelSolution(
        b=b + 0.0,
        b_range=b_range,
        alpha=alpha,
        slack=slack,
        objective=objective,
        duality_gap=gap,
        on_margin=on_margin.nonzero()[0],
        alpha_is_unique=True,
        norm_squared=norm_squared,
        margins=np.where(inside | on_margin, 1 - slack, 1 + excess),
    )


def _whole(value: float) -> float:
    """With w = 0, b and the ends of its range are −1, 0 or 1."""
    return float(round(value)) if math.isclose(value, round(value), abs_tol=1e-9) else value
