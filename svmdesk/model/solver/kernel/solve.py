"""The kernel solver's door: choose a way, find the optimum, and certify it."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import NotCertified
from svmdesk.model.kernel import FEW_MONOMIALS, Kernel
from svmdesk.model.kernel_solution import KernelSolution
from svmdesk.model.progress import Watch, unwatched
from svmdesk.model.solver.kernel.certificate import certify, refuse_drift
from svmdesk.model.solver.kernel.dependence import refuse_overlap, with_least_norm
from svmdesk.model.solver.kernel.descent import Descent
from svmdesk.model.solver.kernel.dual import Dual
from svmdesk.model.solver.kernel.gram import Gram
from svmdesk.model.solver.kernel.lift import solve_lifted
from svmdesk.model.solver.kernel.low_rank import approach
from svmdesk.model.solver.kernel.meter import Meter
from svmdesk.model.solver.kernel.places import Places, find_places
from svmdesk.model.solver.kernel.starts import balanced, rescaled
from svmdesk.model.solver.program import NO_POINTS
from svmdesk.model.solver.threads import one_thread

_FIRST_SCORES_DONE = 0.5  # from a good start, summing them is much of the work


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
    return KernelProblem(X, y, kernel, weights).solve(C, start, watch)


class KernelProblem:
    """Points and a kernel, to be solved for several C without computing K again.

    It serves one thread at a time. Rows of K and a working set's matrices each take up to `share`
    of 0.8 GB.
    """

    def __init__(
        self,
        X: Floats,
        y: Floats,
        kernel: Kernel,
        weights: Floats | None = None,
        share: float = 1.0,
    ) -> None:
        if not np.isfinite(X).all():
            raise ValueError("X must hold finite numbers only.")
        self._X, self._y = np.asarray(X, dtype=np.float64), np.asarray(y, dtype=np.float64)
        self._kernel, self._share = kernel, share
        self._weights = np.ones(len(y)) if weights is None else weights
        self._meter = Meter()

    def solve(
        self, C: float, start: Floats | None = None, watch: Watch = unwatched
    ) -> KernelSolution:
        """As `solve_kernel`."""
        if C == 0:
            return _free_slack(len(self._y))
        self._meter.restart(watch)
        ways = [self._through_dual]
        if (
            self._kernel.name == "poly"
            and self._kernel.dimension(self._X.shape[1]) <= FEW_MONOMIALS
        ):
            ways.insert(0, self._through_lift)
        for way in ways:
            # A start must never cost the answer.
            for alpha in [None] if start is None else [start, None]:
                with (
                    one_thread(),
                    suppress(ArithmeticError, np.linalg.LinAlgError),
                    np.errstate(over="raise", invalid="raise", divide="raise", under="ignore"),
                ):
                    solution = way(C, alpha)
                    refuse_drift(solution, self._kernel, self._X, self._y, self._meter)
                    return solution
        raise NotCertified

    @cached_property
    def _places(self) -> Places:
        return find_places(self._X, self._y)

    @cached_property
    def _gram(self) -> Gram:
        return Gram(self._kernel, self._X[self._places.firsts], self._meter, self._share)

    def _through_lift(self, C: float, start: Floats | None) -> KernelSolution:
        return solve_lifted(self._X, self._y, C, self._kernel, self._weights, start, self._meter)

    def _through_dual(self, C: float, start: Floats | None) -> KernelSolution:
        places, cost = self._places, C * self._weights
        if math.isinf(C):
            places.refuse_clash()
        alpha = np.zeros(len(cost)) if start is None else rescaled(start, self._y, cost)
        merged = self._solve_merged(places.totals(cost), places.totals(alpha))
        solution = _shared_out(merged, places, cost)
        if self._kernel.name == "rbf":
            return solution
        return with_least_norm(solution, self._kernel, self._X, self._y, cost, self._meter)

    def _solve_merged(self, cost: Floats, alpha: Floats) -> KernelSolution:
        meter, rows = self._meter, self._places.firsts
        y = self._y[rows]
        meter.begin(_FIRST_SCORES_DONE)
        dual = Dual(self._gram, y, cost, balanced(alpha, y, cost), meter)
        approach(dual, meter)
        descent = Descent(dual, meter)
        try:
            descent.run()
        except NotCertified:
            if np.isinf(cost).all() and self._kernel.name == "poly":
                refuse_overlap(self._kernel, self._X, self._y, rows[descent.latest], meter)
            raise
        return certify(dual)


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
