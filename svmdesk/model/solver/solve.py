"""The solver's entry point for exact answers."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmdesk.model.errors import NotCertified
from svmdesk.model.solution import Solution
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.merging import Merger
from svmdesk.model.solver.problem import Problem, Start
from svmdesk.model.solver.trace import FAILURES, Trace
from svmdesk.runtime.progress import Progress, no_progress


def solve(
    problem: Problem, start: Start | None = None, progress: Progress = no_progress
) -> Solution:
    """The certified optimum. A start changes only the time taken. Any thread may call this.

    Raises NotSeparable if infinite bounds are proved to leave the problem without an optimum, and
    NotCertified if double precision does not suffice.
    """
    problem = _without_rounded_overlap(problem)
    trace, units = Trace(progress), Units.of(problem)
    try:
        with np.errstate(all="raise", under="ignore"):
            solution = _solve(units.problem(problem), units.start(start), trace)
    except FAILURES as error:
        raise NotCertified from error
    return units.solution(solution, trace)


def _without_rounded_overlap(problem: Problem) -> Problem:
    """A tube that holds every label but for the rounding of its edges is made to hold them."""
    if problem.rows is None:
        return problem
    targets, is_floor = problem.targets, problem.high > 0
    floor, ceiling = targets[is_floor].max(), targets[problem.low < 0].min(initial=math.inf)
    if not 0 < floor - ceiling <= tolerances.ROW_ROUNDING * np.abs(targets).max() / 4:
        return problem
    return replace(problem, targets=np.where(is_floor, np.minimum(targets, ceiling), targets))


def _solve(problem: Problem, start: Start | None, trace: Trace) -> Solution:
    """A row's variables are solved as one if they have one target, as in a tube of width 0.

    Only their sum then matters, so the ways to split it must not count as other optima.
    """
    if problem.rows is not None:
        members = np.unique(problem.rows, return_index=True)[1]
        if np.array_equal(problem.targets[members][problem.rows], problem.targets):
            merger = Merger.of(problem, members, problem.rows)
            if start is not None and start.beta is not None:
                start = replace(start, beta=problem.of_rows(start.beta, len(members)))
            few = merger.merged
            by_row = Problem(few.targets, few.low, few.high, few.total, problem.space)
            found = problem.space.solve(by_row, start, trace)
            residuals = found.residuals[problem.rows]
            return replace(
                found,
                beta=merger.share(found.beta, problem),
                residuals=residuals,
                has_loss=problem.bounds_for(residuals) != 0,
                on_margin=(residuals == 0).nonzero()[0],
            )
    return problem.space.solve(problem, start, trace)


@dataclass(frozen=True)
class Units:
    """A change of origin and scale that makes the targets span about −1 to 1.

    The scale is a power of 2, and the origin moves only if all targets are close to it, so
    neither rounds anything.
    """

    origin: float
    scale: float
    total: float

    @classmethod
    def of(cls, problem: Problem) -> "Units":
        least, most = float(problem.targets.min()), float(problem.targets.max())
        origin = least if abs(least) > 2 * (most - least) else 0.0
        size = (most - least) / 2 or abs(problem.total) or 1.0
        return cls(origin, 2.0 ** round(math.log2(size)), problem.total)

    @property
    def _is_identity(self) -> bool:
        return not self.origin and self.scale == 1

    def problem(self, problem: Problem) -> Problem:
        if self._is_identity:
            return problem
        targets, total = (problem.targets - self.origin) / self.scale, self.total / self.scale
        return replace(problem, targets=targets, total=total).scaled(1 / self.scale)

    def start(self, start: Start | None) -> Start | None:
        if start is None or self._is_identity:
            return start
        w, beta = (None if part is None else part / self.scale for part in (start.w, start.beta))
        return Start(w, (start.b - self.origin) / self.scale, beta)

    def solution(self, found: Solution, trace: Trace) -> Solution:
        """The answer in the caller's units, with its route and steps."""
        found = replace(found, route=tuple(trace.route), steps=trace.steps)
        if self._is_identity:
            return found
        scale = self.scale
        b, least, most = (scale * value + self.origin for value in (found.b, *found.b_range))
        return replace(
            found,
            w=scale * found.w,
            b=b,
            b_range=(least, most),
            beta=scale * found.beta,
            residuals=scale * found.residuals,
            norm_squared=scale**2 * found.norm_squared,
            objective=scale**2 * found.objective + self.origin * self.total,
        )
