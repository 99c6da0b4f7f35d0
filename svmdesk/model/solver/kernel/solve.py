"""The kernel solver's door: choose a way, find the optimum, and certify it."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import NotCertified
from svmdesk.model.kernel import FEW_MONOMIALS, Kernel
from svmdesk.model.kernel_solution import KernelSolution
from svmdesk.model.progress import Watch, unwatched
from svmdesk.model.solver.kernel.certificate import certify
from svmdesk.model.solver.kernel.dependence import refuse_overlap, with_least_norm
from svmdesk.model.solver.kernel.descent import Descent
from svmdesk.model.solver.kernel.dual import Dual
from svmdesk.model.solver.kernel.gram import Gram
from svmdesk.model.solver.kernel.lift import solve_lifted
from svmdesk.model.solver.kernel.low_rank import low_rank_guess
from svmdesk.model.solver.kernel.meter import Meter
from svmdesk.model.solver.kernel.places import Places, find_places
from svmdesk.model.solver.kernel.starts import balanced, rescaled
from svmdesk.model.solver.kernel.working_sets import FEW_POINTS
from svmdesk.model.solver.program import NO_POINTS

_FIRST_SCORES_DONE = 0.7  # from a good start, summing them is most of the work


def solve_kernel(
    X: Floats,
    y: Floats,
    C: float,
    kernel: Kernel,
    weights: Floats | None = None,
    start: Floats | None = None,
    watch: Watch = unwatched,
) -> KernelSolution:
    """The certified optimum where point i costs C·weights[i]; C = inf is the hard margin.

    Both classes must be present, and weights positive. `start` is any earlier α, and changes only
    the time taken. Raises NotSeparable or NotCertified. Any thread may call it.
    """
    if not np.isfinite(X).all():
        raise ValueError("X must hold finite numbers only.")
    if C == 0:
        return _free_slack(len(y))
    X, y = np.asarray(X, dtype=np.float64), np.asarray(y, dtype=np.float64)
    problem = _Problem(X, y, C, kernel, np.ones(len(y)) if weights is None else weights, watch)
    failure: Exception | None = None
    for way in problem.ways():
        # A start must never cost the answer.
        for alpha in [None] if start is None else [start, None]:
            try:
                with np.errstate(over="raise", invalid="raise", divide="raise", under="ignore"):
                    return way(alpha)
            except (ArithmeticError, np.linalg.LinAlgError) as error:
                failure = error.with_traceback(None)  # or it would keep the matrices alive
    raise NotCertified from failure


def _free_slack(count: int) -> KernelSolution:
    return KernelSolution(
        b=0.0,
        b_range=(-math.inf, math.inf),
        alpha=np.zeros(count),
        slack=np.ones(count),
        objective=0.0,
        duality_gap=0.0,
        on_margin=NO_POINTS,
        alpha_is_unique=True,
        norm_squared=0.0,
        margins=np.zeros(count),
    )


class _Problem:
    def __init__(
        self, X: Floats, y: Floats, C: float, kernel: Kernel, weights: Floats, watch: Watch
    ) -> None:
        self._X, self._y, self._C = X, y, C
        self._kernel, self._weights, self._watch = kernel, weights, Meter(watch)

    def ways(self) -> list[Callable[[Floats | None], KernelSolution]]:
        kernel = self._kernel
        if kernel.name == "poly" and kernel.dimension(self._X.shape[1]) <= FEW_MONOMIALS:
            return [self._through_lift, self._through_dual]
        return [self._through_dual]

    def _through_lift(self, start: Floats | None) -> KernelSolution:
        return solve_lifted(
            self._X, self._y, self._C, self._kernel, self._weights, start, self._watch
        )

    def _through_dual(self, start: Floats | None) -> KernelSolution:
        places, cost = find_places(self._X, self._y), self._C * self._weights
        if math.isinf(self._C):
            places.refuse_clash()
        if start is not None:
            start = places.totals(rescaled(start, self._y, cost))
        solution = _shared_out(self._solve_merged(places, places.totals(cost), start), places, cost)
        if self._kernel.name == "rbf":
            return solution
        return with_least_norm(solution, self._kernel, self._X, self._y, cost, self._watch)

    def _solve_merged(self, places: Places, cost: Floats, alpha: Floats | None) -> KernelSolution:
        watch, y = self._watch, self._y[places.firsts]
        gram = Gram(self._kernel, self._X[places.firsts], watch)
        if alpha is None and len(y) > FEW_POINTS:
            alpha = low_rank_guess(gram, y, cost, watch)
        watch.begin(0.0 if alpha is None else _FIRST_SCORES_DONE)
        alpha = np.zeros(len(y)) if alpha is None else balanced(alpha, y, cost)
        descent = Descent(dual := Dual(gram, y, cost, alpha, watch), watch)
        try:
            descent.run()
        except NotCertified:
            if math.isinf(self._C) and self._kernel.name == "poly":
                suspects = places.firsts[descent.latest]
                refuse_overlap(self._kernel, self._X, self._y, suspects, watch)
            raise
        return certify(dual)


def _shared_out(merged: KernelSolution, places: Places, cost: Floats) -> KernelSolution:
    """The solution for every row, from that for one row of each group."""
    on_margin = np.zeros(len(merged.alpha), dtype=bool)
    on_margin[merged.on_margin] = True
    is_free = (merged.alpha > 0) & (merged.alpha < places.totals(cost))
    return replace(
        merged,
        alpha=places.shares(merged.alpha, cost),
        slack=merged.slack[places.groups],
        margins=merged.margins[places.groups],
        on_margin=on_margin[places.groups].nonzero()[0],
        alpha_is_unique=not (np.bincount(places.groups)[is_free] > 1).any(),
    )
