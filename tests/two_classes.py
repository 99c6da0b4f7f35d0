"""Two-class problems from plain arrays, for tests of the solver."""

from svmdesk.model.classification import classification
from svmdesk.model.solver import path
from svmdesk.model.solver.problem import Start
from svmdesk.model.solver.solve import solve
from svmdesk.model.solving import solution_at_zero_cost, space_of
from svmdesk.runtime.progress import no_progress


def solve_kernel(X, y, C, kernel, weights=None, start=None, progress=no_progress):
    """The certified optimum under a kernel. `start` is an earlier α."""
    space = space_of(X, kernel)
    if not C:
        return solution_at_zero_cost(classification(space, y, 1.0), X, is_linear=False)
    problem = classification(space, y, C if weights is None else C * weights)
    return solve(problem, None if start is None else Start(beta=start * y), progress)


def solve_path(X, y, costs, kernel=None, weights=None, progress=no_progress, gap=1e-4):
    """For each C in rising order, an answer within the gap, or None if there is none."""
    problem = classification(space_of(X, kernel), y, 1.0 if weights is None else weights)
    return path.solve_path(problem, costs, gap, progress)
