"""Regression and one-class problems from plain arrays, and a proof for any problem's answer."""

import math

import numpy as np
import pytest
from kernel_proofs import true_matrix

from svmdesk.model.settings import Settings
from svmdesk.model.solving import space_of
from svmdesk.model.tasks.outliers import Outliers
from svmdesk.model.tasks.regression import Regression


def regression(X, y, C, epsilon, kernel):
    return Regression("y", y).problem(space_of(X, kernel), C, Settings(epsilon=epsilon))


def one_class(X, nu, kernel):
    task, settings = Outliers.unlabelled(X.shape[0]), Settings(nu=nu)
    return task.problem(space_of(X, kernel), task.cost(settings), settings)


def assert_gap(solution, problem, X, kernel, gap=1e-9):
    """β is feasible, and its dual meets the primal of the function that is handed back."""
    rows = np.arange(len(X)) if problem.rows is None else problem.rows
    beta, low, high, w = solution.beta, problem.low, problem.high, solution.w
    assert ((low <= beta) & (beta <= high)).all()
    assert abs(math.fsum(beta) - problem.total) <= 1e-12 * np.abs(beta).sum()
    by_row = np.bincount(rows, beta)
    if kernel is None:
        scores, norm_squared, dual_norm_squared = X @ w, w @ w, np.sum((by_row @ X) ** 2)
    else:
        K = true_matrix(kernel, X, X)
        scores, norm_squared, dual_norm_squared = K @ w, w @ K @ w, by_row @ K @ by_row
    residuals = problem.targets - solution.b - scores[rows]
    rounding = 1e-11 * np.abs(scores).max() + 1e-14 * abs(solution.b)
    assert solution.residuals == pytest.approx(residuals, abs=10 * rounding)
    above, below = residuals > rounding, residuals < -rounding
    loss = high[above] @ residuals[above] + low[below] @ residuals[below]
    primal = norm_squared / 2 + solution.b * problem.total + loss
    level = problem.targets[0]
    dual = beta @ (problem.targets - level) + level * problem.total - dual_norm_squared / 2
    assert abs(primal - dual) <= gap * abs(primal)
    assert solution.objective == pytest.approx(primal, rel=gap)
