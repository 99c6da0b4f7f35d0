"""Dense rows as a `Space`, and the treatment of bounds that are infinite or nearly so."""

import math
from contextlib import nullcontext
from dataclasses import dataclass, replace

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError, NotCertified, NotSeparable, Remedy
from svmdesk.model.solution import Solution
from svmdesk.model.solver.certificate import PrimalDual
from svmdesk.model.solver.dense.centring import Centred, Line, centred
from svmdesk.model.solver.dense.finish import is_wide, newton_system
from svmdesk.model.solver.dense.routes import SMALL, has_codes, merged, optimum
from svmdesk.model.solver.dense.separability import separator
from svmdesk.model.solver.problem import Problem, Reduction, Start
from svmdesk.model.solver.trace import Trace
from svmdesk.runtime.blas_threads import one_thread

_LARGEST_FEATURE = 1e100
_HUGE_SCORE = 1e12  # past this, finite bounds may well be as good as infinite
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
                with trace.attempt():  # a start must never cost the answer
                    return _solve(rows, Line(start.w, start.b + float(start.w @ rows.centre)))
            return _solve(rows, None)

    def reduction(self, problem: Problem, trace: Trace) -> Reduction | None:
        whole = centred(problem.of_variables(self.X), problem, trace)
        rows, merger = merged(whole)
        is_large = len(rows) > _MANY_ROWS and not has_codes(rows)
        if is_large or rows.extent.max() > _LARGEST_FEATURE:
            return None

        def restore(found: PrimalDual, factor: float) -> PrimalDual:
            w = found.w @ rows.X if is_wide(rows) else found.w
            found = replace(found, w=w, b_offset=float(w @ rows.centre))
            return found if merger is None else merger.restore(found, problem, factor)

        return Reduction(newton_system(rows), rows, restore)


def _solve(problem: Centred, start: Line | None) -> Solution:
    """Infinite bounds are possible only in a separation, where they can be capped."""
    if problem.largest_score <= _HUGE_SCORE:
        return optimum(problem, start)
    widths = problem.high - problem.low
    if problem.is_separation():
        try:
            line = separator(problem, start)
        except (NotSeparable, NotCertified):
            if math.isinf(widths.min()):
                raise
        else:
            # Σβ·target = ‖w‖² at the optimum, so any line without loss bounds every β.
            cap = 2 * float(line.w @ line.w) / float(np.abs(problem.targets).min())
            if cap <= widths.min():
                low, high = np.maximum(problem.low, -cap), np.minimum(problem.high, cap)
                solution = optimum(replace(problem, low=low, high=high), line)
                if solution.total_slack:  # a cap holds some β back
                    raise NotCertified
                return solution
    if math.isinf(widths.max()):
        raise NotCertified
    return optimum(problem, start)
