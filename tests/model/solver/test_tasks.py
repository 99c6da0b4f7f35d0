"""Regression and one-class problems, solved and then proved again here."""

import math
from unittest import mock

import numpy as np
import pytest
from general_problems import assert_gap, one_class, regression
from kernel_proofs import true_matrix
from sklearn.svm import SVR, OneClassSVM

from svmdesk.model.errors import NotCertified, NotSeparable
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.kernels.rbf import RBFKernel
from svmdesk.model.solver.path import solve_path
from svmdesk.model.solver.problem import Start
from svmdesk.model.solver.solve import solve
from svmdesk.model.solver.trace import FALLBACK

RBF = RBFKernel(0.4)
KERNELS = {
    "dense": None,
    "rbf": RBF,
    "short lift": PolynomialKernel(0.3, 2),
    "long lift": PolynomialKernel(0.03, 6),
}
every_kernel = pytest.mark.parametrize("kernel", KERNELS.values(), ids=KERNELS)


def table(count, *, repeats=False):
    """Three features away from the origin, and a noisy label. Repeated rows differ in label."""
    random = np.random.default_rng(count)
    X = random.normal(size=(count, 3)) + np.array([4, 0, 0])
    if repeats:
        X = X[random.integers(count // 4, size=count)]
    return X, np.sin(X[:, 0]) + X[:, 1] + random.normal(0, 0.3, count)


def assert_cold_and_warm(problems, X, kernel):
    start = None
    for problem in problems:
        cold, warm = solve(problem), solve(problem, start)
        for solution in (cold, warm):
            assert_gap(solution, problem, X, kernel)
            assert FALLBACK not in solution.route
        assert warm.residuals == pytest.approx(cold.residuals, abs=1e-7)
        start = Start(cold.w, cold.b, cold.beta)


@every_kernel
@pytest.mark.parametrize("repeats", [False, True])
@pytest.mark.parametrize("count", [12, 170])
def test_regression(count, repeats, kernel):
    X, y = table(count, repeats=repeats)
    settings = [(1.0, 0.1), (1.1, 0.1), (30.0, 0.0), (1e-3, 0.5)]
    assert_cold_and_warm([regression(X, y, *each, kernel) for each in settings], X, kernel)


@every_kernel
@pytest.mark.parametrize("repeats", [False, True])
@pytest.mark.parametrize("count", [12, 340])
def test_one_class(count, repeats, kernel):
    X = table(count, repeats=repeats)[0]
    assert_cold_and_warm([one_class(X, nu, kernel) for nu in (0.1, 0.12, 0.5, 1e-4)], X, kernel)


def test_large_problems_are_pinned_whatever_their_task():
    X, y = table(8000)
    for problem in (regression(X, y, 1.0, 0.1, None), one_class(X, 0.2, None)):
        solution = solve(problem)
        assert_gap(solution, problem, X, None)
        assert "pinning" in solution.route
        assert FALLBACK not in solution.route


def test_a_kernel_of_low_rank_is_factored_whatever_the_task():
    X, y = table(700)
    X = X[:, :1]
    for problem in (regression(X, y, 1.0, 0.1, RBF), one_class(X, 0.5, RBFKernel(0.4))):
        solution = solve(problem)
        assert_gap(solution, problem, X, RBF)
        assert "low rank" in solution.route


def test_a_tiny_gamma_keeps_the_constant_in_a_one_class_score():
    X, kernel = table(40)[0], RBFKernel(1e-4)
    assert_gap(solve(one_class(X, 0.3, kernel)), one_class(X, 0.3, kernel), X, kernel)


def test_both_tasks_agree_with_scikit_learn():
    X, y = table(80)
    K = true_matrix(RBF, X, X)
    ours, peer = solve(regression(X, y, 2.0, 0.2, RBF)), SVR(C=2, epsilon=0.2, gamma=0.4, tol=1e-8)
    assert K @ ours.w + ours.b == pytest.approx(peer.fit(X, y).predict(X), abs=1e-4)
    ours, peer = solve(one_class(X, 0.25, RBF)), OneClassSVM(nu=0.25, gamma=0.4, tol=1e-8).fit(X)
    assert K @ ours.w + ours.b == pytest.approx(peer.decision_function(X) / 20, abs=1e-6)


@pytest.mark.parametrize("kernel", [None, RBF])
@pytest.mark.parametrize(("unit", "origin"), [(1e-9, 0), (1e9, 0), (1, 1e5)])
def test_the_labels_units_change_nothing_but_units(unit, origin, kernel):
    X, y = table(60)
    plain = solve(regression(X, y, 1.0, 0.1, kernel))
    moved = solve(regression(X, unit * y + origin, unit, 0.1 * unit, kernel))
    assert moved.w / unit == pytest.approx(plain.w, abs=1e-7)
    assert (moved.b - origin) / unit == pytest.approx(plain.b, abs=1e-7)
    assert moved.total_slack / unit == pytest.approx(plain.total_slack)
    assert moved.objective / unit**2 == pytest.approx(plain.objective)


@every_kernel
@pytest.mark.parametrize("count", [12, 170])
def test_a_tube_that_holds_every_point_gives_a_constant(count, kernel):
    X, y = table(count)
    solution = solve(regression(X, y, 1.0, 10.0, kernel))
    assert (solution.w.any(), solution.objective, solution.duality_gap) == (False, 0, 0)
    assert solution.b_range == pytest.approx((y.max() - 10, y.min() + 10))
    assert solution.b == pytest.approx((y.max() + y.min()) / 2)


@pytest.mark.parametrize("kernel", [None, RBF])
def test_with_every_row_at_its_bound_b_is_the_finite_end_of_its_range(kernel):
    X = table(16)[0]
    solution = solve(one_class(X, 1, kernel))
    scores = (X @ X.T if kernel is None else true_matrix(kernel, X, X)).mean(axis=1)
    assert solution.b_range == (-math.inf, solution.b)
    assert solution.b == pytest.approx(-scores.max())


def test_a_hard_tube_under_a_kernel():
    X, kernel = table(30)[0], RBF
    y = X @ [1, -2, 0.5] + np.random.default_rng(0).uniform(-0.1, 0.1, len(X))
    problem = regression(X, y, math.inf, 0.15, kernel)
    solution = solve(problem)
    assert_gap(solution, problem, X, kernel)
    assert not solution.slack.any()


def test_a_hard_tube_that_does_not_exist_is_refused():
    X, y = np.array([[0.0], [1], [1], [2]]), np.array([0.0, 1, 3, 2])
    with pytest.raises(NotSeparable) as caught:
        solve(regression(X, y, math.inf, 0.5, RBF))
    assert caught.value.points.tolist() == [2, 5]  # f ≥ 2.5 and f ≤ 1.5 at one point
    with pytest.raises(NotCertified):
        solve(regression(X, y, math.inf, 0.5, None))


@pytest.mark.parametrize("kernel", [None, RBF])
@pytest.mark.parametrize("repeats", [False, True])
def test_rough_answers_along_a_path(repeats, kernel):
    X, y = table(120, repeats=repeats)
    factors = [1, 2, 5]
    for problem in (regression(X, 50 * y, 10.0, 5.0, kernel), one_class(X, 0.8, kernel)):
        for factor, rough in zip(factors, solve_path(problem, factors, 1e-4), strict=True):
            assert_gap(rough, problem.scaled(factor), X, kernel, 1e-4)
            assert set(rough.route) <= {"merging", "newton"}


@every_kernel
def test_without_a_tube_beta_is_unique_unless_rows_repeat(kernel):
    X, y = table(12)
    assert solve(regression(X, y, 1e3, 0.0, kernel)).alpha_is_unique
    assert not solve(regression(np.r_[X, X], np.r_[y, y], 1e3, 0.0, kernel)).alpha_is_unique


@pytest.mark.parametrize("seed", range(6))
def test_every_row_at_its_bound_with_repeated_rows(seed):
    X = table(5)[0][np.random.default_rng(seed).integers(5, size=15 + 7 * seed)]
    assert solve(one_class(X, 1, RBF)).beta == pytest.approx(1 / len(X), rel=1e-15)


@pytest.mark.parametrize("kernel", [None, RBF])
def test_a_tube_that_holds_every_label_but_for_rounding(kernel):
    X, y = table(4)[0], np.array([0.1, 0.8, 0.8, 0.1])
    assert 0.8 - 0.35 > 0.1 + 0.35
    solution = solve(regression(X, y, 1.0, 0.35, kernel))
    assert (solution.w.any(), solution.objective, solution.b) == (False, 0, pytest.approx(0.45))


def test_a_close_fit_of_labels_with_little_noise():
    random = np.random.default_rng(0)
    X = random.normal(size=(90, 1))
    y = np.sin(X[:, 0]) + X[:, 0] + random.normal(0, 3e-8, 90)
    problem = regression(X, y, 1e3, 0.0, RBFKernel(1.0))
    assert_gap(solve(problem), problem, X, RBFKernel(1.0), 1e-7)  # the check itself is in doubles


def test_a_search_keeps_the_kernel_once_for_each_row():
    X, y = table(50)
    problem = regression(X, y, 1.0, 0.1, RBF)
    with mock.patch.object(RBFKernel, "square", autospec=True, side_effect=Kernel.square) as square:
        next(solve_path(problem, [1], 1e-4))
    assert len(square.call_args.args[1]) == 50


def test_a_path_to_a_tiny_nu():
    X = table(60)[0]
    *_, rough = solve_path(one_class(X, 0.5, RBF), [1, 1e12], 1e-4)
    assert rough.objective == pytest.approx(solve(one_class(X, 1e-9, RBF)).objective, rel=1e-4)
