"""Two classes as a problem for the solver.

Importing this loads cvxopt, so code that runs while the window starts imports it late.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.solution import Solution
from svmdesk.model.solver import path
from svmdesk.model.solver.problem import Problem, Space, Start
from svmdesk.model.solver.solve import solve as solve_problem
from svmdesk.model.solving import solution_at_zero_cost, space_of
from svmdesk.runtime.progress import Progress, no_progress


def classification(space: Space, y: Floats, costs: Floats | float) -> Problem:
    """β = αy, for y of +1 and −1 and 0 ≤ α ≤ costs."""
    low, high = y * costs, np.zeros(len(y))
    np.maximum(low, high, out=high)  # NumPy is several times slower with a scalar 0
    if np.isfinite(costs).all():
        return Problem(y, np.subtract(low, high, out=low), high, 0.0, space)
    return Problem(y, np.minimum(low, 0.0), high, 0.0, space)


def solve(
    X: Floats,
    y: Floats,
    C: float,
    weights: Floats | None = None,
    start: tuple[Floats, float] | None = None,
    progress: Progress = no_progress,
) -> Solution:
    """The certified linear optimum where point i costs C·weights[i]; C = inf is the hard margin.

    Both classes must be present, and the weights positive. `start` is an earlier w and b, and
    changes only the time taken. Raises NotSeparable or NotCertified. Any thread may call it.
    """
    return _solve(X, y, C, None, weights, None if start is None else Start(*start), progress)


def solve_kernel(
    X: Floats,
    y: Floats,
    C: float,
    kernel: Kernel,
    weights: Floats | None = None,
    start: Floats | None = None,
    progress: Progress = no_progress,
) -> Solution:
    """As `solve`, under a kernel. `start` is an earlier α."""
    return _solve(
        X, y, C, kernel, weights, None if start is None else Start(beta=start * y), progress
    )


def solve_path(
    X: Floats,
    y: Floats,
    costs: Sequence[float],
    kernel: Kernel | None = None,
    weights: Floats | None = None,
    progress: Progress = no_progress,
    gap: float = 1e-4,
) -> Iterator[Solution | None]:
    """For each positive, finite C in rising order, an answer within the gap, or None for none."""
    space = space_of(X, kernel)
    problem = classification(space, y, 1.0 if weights is None else weights)
    return path.solve_path(problem, costs, gap, progress)


def _solve(
    X: Floats,
    y: Floats,
    C: float,
    kernel: Kernel | None,
    weights: Floats | None,
    start: Start | None,
    progress: Progress,
) -> Solution:
    if C:
        with np.errstate(over="ignore"):
            costs = C if weights is None else C * weights
        return solve_problem(classification(space_of(X, kernel), y, costs), start, progress)
    return solution_at_zero_cost(classification(space_of(X, kernel), y, 1.0), X, kernel is None)
