"""A polynomial kernel with few monomials is the linear machine on those monomials.

That machine keeps w beside α and copes with columns of any size, so it proves answers for data in
units that would drown K in rounding.
"""

import itertools

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats
from svmdesk.model.double_double import weighted_sum
from svmdesk.model.errors import InputError, NotCertified
from svmdesk.model.kernel import Kernel
from svmdesk.model.kernel_solution import KernelSolution
from svmdesk.model.progress import Watch
from svmdesk.model.solution import Solution
from svmdesk.model.solver.kernel.starts import rescaled
from svmdesk.model.solver.margin_system import MarginSystem, independent
from svmdesk.model.solver.program import centred
from svmdesk.model.solver.solve import Line, solve

_MOST_DRIFT = 1e-10
_MOST_STEPS = 1500


def solve_lifted(
    X: Floats,
    y: Floats,
    C: float,
    kernel: Kernel,
    weights: Floats,
    start: Floats | None,
    watch: Watch,
) -> KernelSolution:
    lifted = kernel.lift(X)
    if kernel.coef0:
        lifted = lifted[:, 1:]  # b makes up for the constant monomial
    if not np.isfinite(lifted).all():
        raise NotCertified
    line = None if start is None else _line(lifted, y, C * weights, start)
    try:
        solution = solve(lifted, y, C, weights, line, _limited(watch, _MOST_STEPS + len(y) // 20))
    except InputError as error:  # the monomials are too large
        raise NotCertified from error
    scores = lifted @ solution.w + solution.b
    _check_multipliers(lifted, y, solution)
    margins = np.where(solution.slack > 0, 1 - solution.slack, np.maximum(y * scores, 1.0))
    margins[solution.on_margin] = 1
    return KernelSolution(
        b=solution.b,
        b_range=solution.b_range,
        alpha=solution.alpha,
        slack=solution.slack,
        objective=solution.objective,
        duality_gap=solution.duality_gap,
        on_margin=solution.on_margin,
        alpha_is_unique=solution.alpha_is_unique,
        norm_squared=float(solution.w @ solution.w),
        margins=margins,
    )


def _limited(watch: Watch, steps: int) -> Watch:
    """Vast monomials can keep the linear solver pivoting in rounding noise; this ends that."""
    calls = itertools.count()

    def limited(fraction: float | None) -> None:
        watch(fraction)
        if next(calls) > steps:
            raise NotCertified

    return limited


def _check_multipliers(lifted: Floats, y: Floats, solution: Solution) -> None:
    """The model is handed on as α, so Σ αy φ must be the proved w as nearly as rounding allows."""
    support = solution.alpha.nonzero()[0]
    w = weighted_sum((solution.alpha * y)[support], lifted[support])
    magnitudes = np.abs(lifted)
    noise = EPSILON * (magnitudes @ (solution.alpha @ magnitudes))
    if (np.abs(lifted @ (w - solution.w)) > _MOST_DRIFT + 64 * noise).any():
        raise NotCertified


def _line(lifted: Floats, y: Floats, cost: Floats, start: Floats) -> Line | None:
    """The line that an earlier α's points imply if they keep their sides."""
    alpha = rescaled(start, y, cost)
    program = centred(lifted, y, cost)
    free = ((alpha > 0) & (alpha < cost)).nonzero()[0]
    if not free.size or len(free) > 10 * lifted.shape[1]:
        return None
    try:
        margin = independent(program, free)
        pull = alpha * y
        pull[margin] = 0
        w, b, _ = MarginSystem(program, margin).solve(pull @ program.X, pull.sum(), y[margin])
        return w, b - float(w @ program.centre)
    except ArithmeticError:
        return None
