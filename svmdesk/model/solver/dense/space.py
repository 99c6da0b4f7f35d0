"""Dense rows as a `Space`, and the treatment of bounds that are infinite or nearly so."""

import math
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError, NotCertified, NotSeparable, Remedy
from svmdesk.model.solution import Solution
from svmdesk.model.solver.certificate import Candidate
from svmdesk.model.solver.dense.centring import Centred, Line, centred
from svmdesk.model.solver.dense.finish import is_wide, newton_system
from svmdesk.model.solver.dense.routes import FAILURES, SMALL, merged, optimum
from svmdesk.model.solver.dense.separability import separator
from svmdesk.model.solver.problem import Problem, Reduction, Start
from svmdesk.model.solver.row_system import is_sparse
from svmdesk.model.solver.trace import FALLBACK, Trace
from svmdesk.runtime.blas_threads import one_thread

_LARGEST_FEATURE = 1e100
_HUGE_REACH = 1e12  # past this, finite bounds may well be as good as infinite
_MANY_ROWS = 20_000  # past this the exact solver is quicker than a rough one, as it pins rows


@dataclass(frozen=True, eq=False)
class DenseRows:
    """K(x, z) = x·z. A solution's w has a weight for each feature."""

    X: Floats
    has_units = True

    def solve(self, problem: Problem, start: Start | None, trace: Trace) -> Solution:
        rows = centred(problem.of_variables(self.X), problem, trace)
        if rows.extent.max() > _LARGEST_FEATURE:
            raise InputError(
                "The features reach beyond 1e100. Use larger units, or standardise them.",
                Remedy("standardize"),
            )
        with one_thread() if is_wide(rows) and len(rows) >= SMALL else nullcontext():
            if start is not None and start.w is not None:
                with suppress(*FAILURES):
                    return _solve(rows, Line(start.w, start.b + float(start.w @ rows.centre)))
                trace.enter(FALLBACK)  # a start must never cost the answer
            return _solve(rows, None)

    def reduction(self, problem: Problem, trace: Trace) -> Reduction | None:
        whole = centred(problem.of_variables(self.X), problem, trace)
        rows, merger = merged(whole)
        is_large = len(rows) > _MANY_ROWS and not is_sparse(rows.X)
        if is_large or rows.extent.max() > _LARGEST_FEATURE:
            return None

        def restore(found: Candidate, factor: float) -> Candidate:
            w = found.w @ rows.X if is_wide(rows) else found.w
            found = replace(found, w=w, b_offset=float(w @ rows.centre))
            return found if merger is None else merger.restore(found, problem, factor)

        return Reduction(newton_system(rows), rows, restore)


def _solve(problem: Centred, start: Line | None) -> Solution:
    if problem.reach > _HUGE_REACH and problem.is_separation():
        try:
            line = separator(problem, start)
        except (NotSeparable, NotCertified):
            if math.isinf(float((problem.high - problem.low).min())):
                raise
        else:
            # Σβ·target = ‖w‖² at the optimum, so any line without loss bounds every β.
            cap = 2 * float(line.w @ line.w) / float(np.abs(problem.targets).min())
            if cap <= (problem.high - problem.low).min():
                if solution := _solve_capped(problem, line, cap, 0.0):
                    return solution
                raise NotCertified
    if math.isfinite(problem.reach) or np.isfinite(problem.high - problem.low).all():
        return optimum(problem, start)
    for power in range(3, 16, 3):
        cap = 10.0**power / float(problem.extent @ problem.extent) + 2 * abs(problem.total)
        if solution := _solve_capped(problem, start, cap, math.inf):
            return solution
    raise NotCertified


def _solve_capped(problem: Centred, start: Line | None, cap: float, past: float) -> Solution | None:
    """The optimum with `cap` for each bound of at least `past`; None if a cap holds β back."""
    low = np.where((problem.low < 0) & (problem.low <= -past), -cap, problem.low)
    high = np.where((problem.high > 0) & (problem.high >= past), cap, problem.high)
    solution = optimum(replace(problem, low=low, high=high), start)
    is_held_back = (problem.bounds_for(solution.residuals) != solution.beta) & (
        solution.residuals != 0
    )
    return None if is_held_back.any() else solution
