"""A kernel with a short lift φ is the linear kernel on the rows φ(x).

The dense solver keeps w beside β and copes with columns of any size, so it proves answers for
data in units that would leave K nothing but rounding.
"""

from dataclasses import replace

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats
from svmdesk.model.double_double import weighted_sum
from svmdesk.model.errors import InputError, NotCertified
from svmdesk.model.solution import Solution
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.dense.space import DenseRows
from svmdesk.model.solver.problem import Problem
from svmdesk.model.solver.trace import Trace

_MOST_STEPS = 1500  # vast monomials can keep the pivots circling in rounding noise


def solve_lifted(lifted: Floats, problem: Problem, trace: Trace) -> Solution:
    trace.enter("lift")
    if not np.isfinite(lifted).all():
        raise NotCertified
    try:
        with trace.limited(_MOST_STEPS + len(problem) // 20):
            solution = DenseRows(lifted).solve(problem, None, trace)
    except InputError as error:  # the monomials are too large
        raise NotCertified from error
    # The model is handed on as β, so Σ βφ must be the proved w as nearly as rounding allows.
    beta, sizes = problem.of_rows(solution.beta, len(lifted)), np.abs(lifted)
    w = weighted_sum(beta[beta != 0], lifted[beta != 0], trace)
    noise = 64 * EPSILON * (sizes @ (np.abs(beta) @ sizes))
    if (np.abs(lifted @ (w - solution.w)) > tolerances.HARMLESS_NOISE + noise).any():
        raise NotCertified
    return replace(solution, w=beta if solution.w.any() else 0 * beta, is_linear=False)
