"""Turn a point of the dual into a solution, but only if its duality gap proves it optimal."""

from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats
from svmdesk.model.errors import NotCertified
from svmdesk.model.kernel import Expansion, Kernel
from svmdesk.model.kernel_solution import KernelSolution
from svmdesk.model.progress import Watch
from svmdesk.model.solver.certificate import GAP_LIMIT
from svmdesk.model.solver.kernel.dual import Dual

_MOST_DRIFT = 1e-6  # of the margin, or of a larger score
_ENTRIES_AT_ONCE = 1 << 22


@dataclass(frozen=True, eq=False)
class _Primal:
    b: float
    norm_squared: float
    excess: Floats  # y·f(x) − 1
    rounding: Floats  # how far that may be from the truth
    band: Floats  # within this, ξ is exactly 0 or 1


def certify(dual: Dual) -> KernelSolution:
    """The solution, from fresh scores on the true kernel. Raises NotCertified.

    It takes α as unique; whether it is depends on the kernel and on repeated rows.
    """
    dual.sharpen_objective()
    alpha, rounding, noise = np.abs(dual.beta), dual.rounding(), dual.noise()
    if not (alpha <= dual.cost).all() or not abs(dual.imbalance) <= 1e-12 * alpha.sum():
        raise NotCertified
    b = dual.base + dual.shift
    # As Σβ = 0, a constant may be taken from the scores, and then less of the sum cancels.
    norm_squared = max(0.0, float(dual.beta @ (dual.scores - dual.scores[alpha.argmax()])))
    # Where the descent stalled, the band is wider, but never beyond the rounding of doubles.
    band = 2 * np.maximum(rounding, np.minimum(dual.violations().max(), noise))
    primals = [_Primal(b, norm_squared, -dual.y * dual.pull, rounding, band)]
    whole = float(round(b))
    if np.ptp(dual.scores) <= 2 * noise.min() and abs(b - whole) <= band.min() + 4 * noise.min():
        # Σ αy K is 0 at every point, so w = 0. Then b is −1, 1, or the middle of that range.
        none = np.zeros(len(alpha))
        primals.insert(0, _Primal(whole, 0.0, dual.y * whole - 1, none, none))
    for primal in primals:
        if solution := _prove(dual, primal, float(alpha.sum()) - norm_squared / 2):
            return solution
    raise NotCertified


def refuse_drift(
    solution: KernelSolution, kernel: Kernel, X: Floats, y: Floats, watch: Watch
) -> None:
    """The proof may use more digits than the model has. Its own scores must be the proved ones."""
    if not solution.norm_squared:
        return  # the score is b itself
    largest = 1.0  # of K
    if kernel.name == "poly":
        largest = (kernel.gamma * np.einsum("ij,ij->i", X, X).max() + kernel.coef0) ** kernel.degree
    if 16 * EPSILON * solution.alpha.sum() * largest < _MOST_DRIFT:
        return
    support = solution.alpha.nonzero()[0]
    model = Expansion(kernel, X[support], (solution.alpha * y)[support], solution.b)
    step = 1 + _ENTRIES_AT_ONCE // len(support)
    for first in range(0, len(y), step):
        watch(None)
        run = slice(first, first + step)
        drift = np.abs(y[run] * model.scores(X[run]) - solution.margins[run])
        if not (drift <= _MOST_DRIFT * np.maximum(1.0, np.abs(solution.margins[run]))).all():
            raise NotCertified


def _prove(dual: Dual, primal: _Primal, lower_bound: float) -> KernelSolution | None:
    alpha, cost, excess = np.abs(dual.beta), dual.cost, primal.excess
    on_margin = np.abs(excess) <= primal.band
    slack = np.where(on_margin, 0.0, np.maximum(-excess, 0.0))
    slack[np.abs(slack - 1) <= primal.band] = 1
    inside = slack > 0
    if (alpha[inside] != cost[inside]).any() or alpha[~inside & ~on_margin].any():
        return None
    objective = primal.norm_squared / 2 + float(cost[inside] @ slack[inside])
    if not objective > 0:
        return None
    gap = (objective - lower_bound) / objective
    # The margin points may truly miss it, by δ. That costs their slack, or else at most 3δ of the
    # primal, which is what dividing f by 1 − δ adds.
    short = on_margin & (excess < primal.rounding)
    missed = (primal.rounding - excess)[short]
    allowance = min(float(cost[short] @ missed) / objective, 3 * missed.max(initial=0.0))
    if not abs(gap) + allowance <= GAP_LIMIT:
        return None
    room = 0.0 if on_margin.any() else float(np.abs(excess).min())  # b is in the middle
    return KernelSolution(
        b=primal.b + 0.0,
        b_range=(primal.b - room + 0.0, primal.b + room + 0.0),
        alpha=alpha,
        slack=slack,
        objective=objective,
        duality_gap=gap,
        on_margin=on_margin.nonzero()[0],
        alpha_is_unique=True,
        norm_squared=primal.norm_squared,
        margins=np.where(inside | on_margin, 1 - slack, 1 + excess),
    )
