"""Two classes as a problem for the solver, and the linear SVM of plain arrays.

Importing this loads cvxopt, so code that runs while the window starts imports it late.
"""

import numpy as np

from svmdesk.model.arrays import Floats, Matrix
from svmdesk.model.solution import Solution
from svmdesk.model.solver.problem import Problem, Space, Start
from svmdesk.model.solver.solve import solve as solve_problem
from svmdesk.model.solving import solution_at_zero_cost, space_of
from svmdesk.runtime.progress import Progress, no_progress


def classification(space: Space, y: Floats, costs: Floats | float) -> Problem:
    """β = αy, for y of +1 and −1 and 0 ≤ α ≤ costs."""
    bounds = np.empty((2, len(y)))  # one large allocation costs less than two
    signed = np.multiply(y, costs, out=bounds[0])
    high = signed.clip(0.0, np.inf, out=bounds[1])  # several times quicker than np.maximum
    return Problem(y, signed.clip(-np.inf, 0.0, out=signed), high, 0.0, space)


def solve(
    X: Matrix,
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
    space = space_of(X, None)
    if not C:
        return solution_at_zero_cost(classification(space, y, 1.0), X, is_linear=True)
    costs: Floats | float = C
    if weights is not None:
        with np.errstate(over="ignore"):
            costs = C * weights
    problem = classification(space, y, costs)
    return solve_problem(problem, None if start is None else Start(*start), progress)
