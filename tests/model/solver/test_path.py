"""A search's estimates: each gap is worked out again here, on the true kernel."""

import numpy as np
import pytest
from datasets import SHAPES, gaussians
from kernel_proofs import true_matrix
from two_classes import solve_kernel, solve_path

from svmdesk.model.classification import solve
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.kernels.rbf import RBFKernel
from svmdesk.model.solver.kernel import space

COSTS = [1e-4, 0.01, 0.3, 1, 30, 1000]


def balancing(y):
    return len(y) / (2 * np.where(y > 0, (y > 0).sum(), (y < 0).sum()))


def assert_within_gap(estimate, X, y, cost, kernel, gap=1e-4):
    alpha, w = estimate.alpha, estimate.w
    assert ((alpha >= 0) & (alpha <= cost * (1 + 1e-15))).all()
    assert abs(alpha @ y) <= 1e-12 * alpha.sum()
    if kernel is None:
        scores, norm_squared = X @ w + estimate.b, w @ w
        dual_w = (alpha * y) @ (X - np.median(X, axis=0))
        dual = alpha.sum() - dual_w @ dual_w / 2
    else:
        K = true_matrix(kernel, X, X)
        scores, norm_squared = K @ w + estimate.b, w @ K @ w
        dual = alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2
    slack = 1 - y * scores
    slack[slack <= 1e-14 * (1 + abs(estimate.b))] = 0  # as in the certificate, rounding is no slack
    primal = norm_squared / 2 + np.sum(cost * slack)
    assert primal - dual <= gap * primal
    assert estimate.margins == pytest.approx(y * scores, rel=1e-6, abs=1e-6)
    assert estimate.norm_squared == pytest.approx(norm_squared, abs=1e-6 * primal)


@pytest.mark.parametrize("count", [6, 150])
@pytest.mark.parametrize("kind", ["linear", "rbf", "poly"])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_estimate_is_within_its_gap(shape, kind, count):
    X, y = SHAPES[shape](np.random.default_rng([count, len(shape)]), count)
    kernel = RBFKernel(RBFKernel.default_gamma(X)) if kind == "rbf" else None
    if kind == "poly":
        X = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
        kernel = PolynomialKernel(1 / X.shape[1], 3)
    weights = balancing(y) if len(shape) % 2 else np.ones(len(y))
    for C, estimate in zip(COSTS, solve_path(X, y, COSTS, kernel, weights), strict=True):
        assert_within_gap(estimate, X, y, C * weights, kernel)


@pytest.mark.parametrize("kernel", [None, RBFKernel(0.5)])
@pytest.mark.parametrize("is_balanced", [False, True])
def test_even_a_tiny_cost_ranks_and_divides_the_rows_as_the_optimum_does(kernel, is_balanced):
    X, y = gaussians(np.random.default_rng(0), 200, 2, positive_share=0.4)
    weights, costs = balancing(y) if is_balanced else None, [1e-5, 1e-3, 1]
    for C, estimate in zip(costs, solve_path(X, y, costs, kernel, weights), strict=True):
        if kernel is None:
            exact = solve(X, y, C, weights).decision_function(X)
        else:
            exact = y * solve_kernel(X, y, C, kernel, weights).margins
        assert y * estimate.margins == pytest.approx(exact, abs=0.02 * np.ptp(exact))


def test_many_free_points_and_a_narrower_gap():
    X, y = gaussians(np.random.default_rng(0), 1100, 8)
    kernel = RBFKernel(2.0)
    for C, estimate in zip([1, 10], solve_path(X, y, [1, 10], kernel, gap=1e-7), strict=True):
        assert_within_gap(estimate, X, y, C, kernel, 1e-7)


def test_once_no_alpha_is_held_one_answer_serves_every_larger_cost():
    X, y = gaussians(np.random.default_rng(0), 100, 10)
    kernel, costs = RBFKernel(0.2), [0.1, 1, 10, 30, 100, 1000]
    assert 1 < solve_kernel(X, y, np.inf, kernel).alpha.max() < 10
    found = list(solve_path(X, y, costs, kernel))
    assert [estimate is found[-1] for estimate in found] == [False] * 3 + [True] * 3
    for C, estimate in zip(costs, found, strict=True):
        assert_within_gap(estimate, X, y, C, kernel)


def test_rows_too_many_for_a_whole_matrix(monkeypatch):
    monkeypatch.setattr(space, "LARGEST_MATRIX", 50)
    X, y = gaussians(np.random.default_rng(0), 80, 2)
    kernel = RBFKernel(1.0)
    for C, estimate in zip(COSTS, solve_path(X, y, COSTS, kernel), strict=True):
        assert_within_gap(estimate, X, y, C, kernel)


def test_a_hopeless_cost_is_given_up_soon_with_all_that_follow():
    X, y = gaussians(np.random.default_rng(0), 300, 1, distance=0)
    seen = []
    found = list(solve_path(X, y, [1, 1e15, 1e16], RBFKernel(1.0), progress=seen.append))
    assert [estimate is None for estimate in found] == [False, True, True]
    assert len(seen) < 300
    assert seen == sorted(seen)


def test_the_callback_can_stop_it():
    def stop(fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        next(solve_path(*gaussians(np.random.default_rng(0), 50, 2), [1], progress=stop))
