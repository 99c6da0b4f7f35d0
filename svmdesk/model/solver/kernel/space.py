"""A kernel on rows as a `Space`."""

from dataclasses import replace
from functools import partial

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices, Matrix
from svmdesk.model.errors import NotCertified
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.solution import Solution
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.certificate import PrimalDual, first_certified
from svmdesk.model.solver.kernel.dependence import refuse_overlap, with_least_norm
from svmdesk.model.solver.kernel.dual import Dual
from svmdesk.model.solver.kernel.gram import Gram
from svmdesk.model.solver.kernel.lift import solve_lifted
from svmdesk.model.solver.kernel.low_rank import start_from_low_rank
from svmdesk.model.solver.kernel.working_sets import Descent
from svmdesk.model.solver.matrix_system import MatrixSystem, SharedRowsSystem
from svmdesk.model.solver.merging import Merger, distinct_rows, refuse_clash
from svmdesk.model.solver.newton import LARGEST_MATRIX, step_scales
from svmdesk.model.solver.problem import Problem, Reduction, Start, Variables, sums
from svmdesk.model.solver.trace import Trace, chunks
from svmdesk.runtime.blas_threads import one_thread

_FIRST_SCORES_DONE = 0.5  # from a good start, summing them is much of the work
_LARGEST_RISE = 200.0  # of C, past which the old β is nearer the new than its multiple is
_ENTRIES_AT_ONCE = 1 << 22


class KernelRows:
    """A solution's w has a coefficient for each row: f(x) = Σ w K(row, x) + b.

    The space keeps the rows of K that it has computed for its next problem, so it serves one
    thread at a time. They and a working set's matrices each take up to `share` of 0.8 GB.
    """

    def __init__(self, kernel: Kernel, X: Matrix, share: float = 1.0) -> None:
        self._kernel, self._X, self._share = kernel, X, share
        self.has_units = not kernel.is_bounded
        self._distinct: tuple[Gram, Indices] | None = None  # with each row's index in it

    def solve(self, problem: Problem, start: Start | None, trace: Trace) -> Solution:
        methods = [partial(self._solve_dual, None)]
        if start is not None and start.beta is not None:
            methods.insert(0, partial(self._solve_dual, start.beta))
        with np.errstate(all="ignore"):  # with a total of 0, b makes up for a constant in φ
            lifted = self._kernel.short_lift(self._X, keep_constant=bool(problem.total))
        if lifted is not None:
            methods.insert(0, partial(solve_lifted, lifted))
        for method in methods:  # the cold start comes last, so that a start never costs the answer
            with one_thread(), trace.attempt():
                solution = method(problem, trace)
                self._refuse_drift(problem, solution, trace)
                return solution
        raise NotCertified

    def reduction(self, problem: Problem, trace: Trace) -> Reduction | None:
        if self._X.shape[0] > LARGEST_MATRIX:
            return None
        K = self._kernel.square(self._X, trace)
        if not K.diagonal().max() < 1e100:
            return None

        def restore(found: PrimalDual, _: float) -> PrimalDual:
            return replace(found, w=problem.of_rows(found.w, self._X.shape[0]), is_linear=False)

        scales = step_scales(problem)
        if problem.rows is None:
            return Reduction(MatrixSystem(K, scales, trace), problem, restore)
        return Reduction(SharedRowsSystem(K, problem.rows, scales, trace), problem, restore)

    def _solve_dual(self, earlier: Floats | None, problem: Problem, trace: Trace) -> Solution:
        kernel = self._kernel
        if self._distinct is None:  # repeated rows would make K singular
            members, groups = distinct_rows(self._X, trace)
            self._distinct = Gram(kernel, self._X[members], trace, self._share), groups
        gram, rows = self._distinct
        gram.progress, rows = trace, problem.of_variables(rows)
        refuse_clash(problem, rows)
        merger = Merger.by_rows(problem, rows, trace)
        merged = merger.merged
        beta = np.zeros(len(problem)) if earlier is None else _rescaled(earlier, problem)
        trace.begin(_FIRST_SCORES_DONE)
        beta = merged.with_total(merged.clip(sums(merger.groups, beta)))
        if problem.total:  # if it takes every β at its bound, rounding must not leave one free
            beta = merged.snapped(beta, tolerances.AT_BOUND)
        dual = Dual(gram, rows[merger.members], merged, beta)
        start_from_low_rank(dual, trace)
        descent, X = Descent(dual, trace), problem.of_variables(self._X)
        try:
            descent.run()
        except NotCertified:
            is_hard = np.isinf(problem.high - problem.low).all() and problem.is_separation()
            if is_hard and not kernel.is_strictly_definite:
                refuse_overlap(kernel, X, problem, merger.members[descent.latest], trace)
            raise

        def restored(found: PrimalDual) -> PrimalDual:
            found = merger.restore(found, problem)
            if not kernel.is_strictly_definite:
                found = with_least_norm(found, kernel, X, problem, trace)
            w = problem.of_rows(found.beta, self._X.shape[0])
            return replace(found, w=w if found.norm_squared else 0 * w)

        return first_certified(problem, map(restored, dual.candidates()))

    def _refuse_drift(self, problem: Problem, solution: Solution, trace: Trace) -> None:
        """The model's scores must be the proved ones, though the proof may use more digits."""
        w, X = solution.w, self._X
        terms = float(np.abs(w).sum()) * self._kernel.largest_value(X) if w.any() else 0.0
        if 16 * EPSILON * terms < tolerances.MODEL_DRIFT:
            return
        model = Expansion(self._kernel, X[w != 0], w[w != 0], solution.b)
        X, proved = problem.of_variables(X), problem.targets - solution.residuals
        for run in chunks(len(proved), 1 + _ENTRIES_AT_ONCE // len(model.coefficients), trace):
            allowed = tolerances.MODEL_DRIFT * np.maximum(1.0, np.abs(proved[run]))
            if not (np.abs(model.scores(X[run]) - proved[run]) <= allowed).all():
                raise NotCertified


def _rescaled(earlier: Floats, variables: Variables) -> Floats:
    """An earlier β, scaled to the new bounds.

    If the largest ratio of β to its bound occurs twice, it is taken for the old C over the new.
    Each sign has its own ratio, as balancing two classes changes their bounds differently.
    """
    beta = np.where(np.isfinite(earlier), earlier, 0.0)
    bounds = variables.bounds_for(beta)
    with np.errstate(all="ignore"):
        ratios = np.where(bounds != 0, beta / bounds, 0.0)
        top = ratios.max()
        if np.count_nonzero(ratios >= top * (1 - tolerances.TIED)) < 2:
            return variables.clip(beta)
        for side in (beta > 0, beta < 0):
            own = ratios[side].max(initial=0.0)
            is_repeated = np.count_nonzero(ratios[side] >= own * (1 - tolerances.TIED)) > 1
            ratio = own if is_repeated else top
            if 1 / _LARGEST_RISE < ratio < np.inf:
                was_held = ratios >= ratio * (1 - tolerances.TIED)
                beta = np.where(side, np.where(was_held, bounds, beta / ratio), beta)
    return variables.clip(beta)
