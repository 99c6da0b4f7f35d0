"""What all tasks share when they call the solver.

Importing this loads cvxopt, so code that runs while the window starts imports it late.
"""

import math

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.solution import Solution
from svmdesk.model.solver.dense.space import DenseRows
from svmdesk.model.solver.problem import Problem, Space


def space_of(X: Floats, kernel: Kernel | None, share: float = 1.0) -> Space:
    """The rows as the solver takes them. `share` is the fraction of its memory limit to use."""
    if kernel is None:
        return DenseRows(X)
    from svmdesk.model.solver.kernel.space import KernelRows  # SciPy is slow to import

    return KernelRows(kernel, X, share)


def solution_at_zero_cost(problem: Problem, X: Floats, is_linear: bool) -> Solution:
    """The optimum at C = 0, given the problem at C = 1. Slack is free, so w = 0 with any b.

    For classes b is 0. Otherwise it is the targets' median, the constant with the least loss.
    """
    if not np.isfinite(X).all():
        raise ValueError("X must hold finite numbers only.")
    b = 0.0 if problem.is_separation() else float(np.median(problem.targets))
    residuals = problem.targets - b
    return Solution(
        w=np.zeros(X.shape[1] if is_linear else len(X)),
        b=b,
        b_range=(-math.inf, math.inf),
        beta=np.zeros(len(problem)),
        residuals=residuals,
        has_loss=problem.bounds_for(residuals) != 0,
        on_margin=np.empty(0, dtype=np.intp),
        norm_squared=0.0,
        objective=0.0,
        duality_gap=0.0,
        alpha_is_unique=True,
        is_linear=is_linear,
    )
