"""The solver's entry point for a search: rough answers along a rising list of C."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmdesk.model.errors import NotCertified
from svmdesk.model.solution import Solution
from svmdesk.model.solver.certificate import certify
from svmdesk.model.solver.newton import Newton
from svmdesk.model.solver.problem import Problem, Reduction, Start
from svmdesk.model.solver.rough import close_gap
from svmdesk.model.solver.solve import Units, solve
from svmdesk.model.solver.trace import FALLBACK, Trace
from svmdesk.runtime.blas_threads import one_thread
from svmdesk.runtime.progress import Progress, no_progress

_MOST_STEPS = 150  # for one C
_LONGEST_LEAP = 1e4  # of C, which magnifies the rounding of the residuals


def solve_path(
    problem: Problem, factors: Sequence[float], gap: float, progress: Progress = no_progress
) -> Iterator[Solution | None]:
    """For each factor on the problem's finite bounds, an answer within the gap, or None.

    The factors are positive and rising. An answer that serves several is the same object.
    """
    done, last = 0, None

    def report(_: float | None) -> None:
        progress(done / len(factors))

    units, trace = Units.of(problem), Trace(report)
    standard = units.problem(problem)
    with one_thread():
        reduction = problem.space.reduction(standard, trace)
    if reduction:
        for last in _Path(standard, reduction, units, gap, trace).solutions(factors):
            done += 1
            yield last
    # The exact solver takes the remaining factors. It copes with any size and with bad scaling.
    # If K cannot be badly scaled, a rough fit fails only when C is hopelessly large.
    is_hopeless = reduction is not None and not problem.space.has_units
    before = () if reduction is None else (*trace.route, FALLBACK)
    del reduction  # its matrix may be large
    for factor in factors[done:]:
        found, start = None, None if last is None else Start(last.w, last.b, last.beta)
        if not is_hopeless:
            with suppress(NotCertified):
                found = solve(problem.scaled(factor), start, report)
                last = found = replace(found, route=tuple(dict.fromkeys(before + found.route)))
        is_hopeless = found is None  # a larger C only magnifies the rounding
        done += 1
        yield found


class _Path:
    def __init__(
        self, problem: Problem, reduction: Reduction, units: Units, gap: float, trace: Trace
    ) -> None:
        self._problem, self._reduction, self._units = problem, reduction, units
        self._gap, self._trace = gap, trace
        self._newton = Newton(reduction.system, reduction.variables, trace)

    def solutions(self, factors: Sequence[float]) -> Iterator[Solution]:
        """Ends at the first factor whose gap is not closed."""
        is_unbounded = False
        for done, factor in enumerate(factors):
            if is_unbounded and factors[-1] <= _LONGEST_LEAP * factor:
                # The answer for the last factor serves any smaller one whose bounds it respects.
                last = self._rough_solution(factors[-1])
                if last is not None and self._is_clear_of_bounds(last, factor):
                    yield from [last] * (len(factors) - done)
                    return
                self._newton = Newton(self._newton.system, self._newton.variables, self._trace)
            if (solution := self._rough_solution(factor)) is None:
                return
            is_unbounded = self._is_clear_of_bounds(solution, factor)
            yield solution

    def _is_clear_of_bounds(self, solution: Solution, factor: float) -> bool:
        """Whether no β reaches a bound other than 0."""
        if solution.total_slack:
            return False
        beta = solution.beta
        limits = self._units.scale * factor * np.abs(self._problem.bounds_for(beta))
        return bool(((np.abs(beta) < limits) | (beta == 0)).all())

    def _rough_solution(self, factor: float) -> Solution | None:
        self._trace.steps = 0
        with one_thread(), suppress(ArithmeticError), np.errstate(all="raise", under="ignore"):
            self._newton.change_bounds(self._reduction.variables.scaled(factor))
            if candidate := close_gap(self._newton, self._gap, _MOST_STEPS):
                candidate = self._reduction.restore(candidate, factor)
                solution = certify(self._problem.scaled(factor), candidate, self._gap)
                return self._units.solution(solution, self._trace)
        return None
