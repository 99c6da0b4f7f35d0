"""The kernel solver's answers against hand results, the linear machine and scikit-learn."""

import math

import numpy as np
import pytest
from datasets import SHAPES, arrays, gaussians
from kernel_proofs import assert_lifted_hulls_meet, assert_optimal
from sklearn.svm import SVC
from two_classes import solve_kernel

from svmdesk.model.classification import classification, solve
from svmdesk.model.errors import NotSeparable
from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.kernels.rbf import RBFKernel
from svmdesk.model.solver.problem import Start
from svmdesk.model.solver.solve import solve as solve_problem
from svmdesk.model.solving import space_of

XOR = arrays([(1, 1, -1), (-1, -1, -1), (1, -1, 1), (-1, 1, 1)])
RBF = RBFKernel(0.5)


def padded(X):
    """The same products x·z in so many features that the lift is not written out."""
    return np.pad(X, [(0, 0), (0, 700)])


def assert_equals_linear(solution, linear):
    assert solution.objective == pytest.approx(linear.objective, rel=1e-9)
    assert solution.margin == pytest.approx(linear.margin, rel=1e-7)
    assert solution.b_range == pytest.approx(linear.b_range, rel=1e-7, abs=1e-8)
    assert solution.slack == pytest.approx(linear.slack, abs=1e-8)
    assert solution.alpha == pytest.approx(linear.alpha, abs=1e-7 * linear.alpha.max())
    assert solution.alpha_is_unique == linear.alpha_is_unique
    assert solution.on_margin.tolist() == linear.on_margin.tolist()


@pytest.mark.parametrize("widen", [np.asarray, padded])
@pytest.mark.parametrize("shape", ["plain", "one feature", "grid", "binary", "rare class", "wide"])
@pytest.mark.parametrize("C", [1e-3, 1, 100])
def test_degree_one_is_the_linear_machine(shape, C, widen):
    X, y = SHAPES[shape](np.random.default_rng(4), 60)
    assert_equals_linear(solve_kernel(widen(X), y, C, PolynomialKernel(1.0, 1)), solve(X, y, C))


@pytest.mark.parametrize("widen", [np.asarray, padded])
@pytest.mark.parametrize("shape", ["plain", "grid", "repeated rows"])
@pytest.mark.parametrize("C", [1e-3, 1, 100])
def test_the_quadratic_kernel_is_the_linear_machine_on_its_lift(shape, C, widen):
    X, y = SHAPES[shape](np.random.default_rng(4), 60)
    (u, v), root = X.T, math.sqrt(2)
    lifted = np.column_stack([root * u, root * v, u * u, v * v, root * u * v])
    assert_equals_linear(solve_kernel(widen(X), y, C, PolynomialKernel(1.0)), solve(lifted, y, C))


@pytest.mark.parametrize("kernel", [RBFKernel(0.3), PolynomialKernel(0.2, 3, 0.5)])
def test_scores_agree_with_scikit_learn(kernel):
    random = np.random.default_rng(0)
    X, y = gaussians(random, 400, 7)
    weights, new = random.uniform(0.5, 2, len(y)), random.normal(size=(50, 7))
    solution = solve_kernel(X, y, 2, kernel, weights)
    peer = SVC(C=2, kernel=kernel.name, tol=1e-8, **kernel.parameters).fit(X, y, weights)
    scores = Expansion(kernel, X, solution.alpha * y, solution.b).scores(new)
    assert scores == pytest.approx(peer.decision_function(new), abs=1e-3)


def test_xor():
    solution = solve_kernel(*XOR, math.inf, PolynomialKernel(1.0))
    assert solution.alpha == pytest.approx([1 / 8] * 4, rel=1e-14)
    assert solution.b == pytest.approx(0, abs=1e-15)
    assert solution.margin == pytest.approx(math.sqrt(8))
    assert solution.margins.tolist() == [1] * 4


def test_two_points_under_rbf():
    X, y = arrays([(0, 1), (2, -1)])
    assert solve_kernel(X, y, math.inf, RBF).alpha == pytest.approx([1 / (1 - math.exp(-2))] * 2)
    soft = solve_kernel(X, y, 0.5, RBF)
    room = 1 - 0.5 * (1 - math.exp(-2))
    assert soft.b_range == pytest.approx((-room, room))
    assert soft.b == pytest.approx(0, abs=1e-15)


def test_a_cost_of_zero():
    solution = solve_kernel(*XOR, 0, RBF)
    assert (solution.b, solution.b_range) == (0, (-math.inf, math.inf))
    assert (solution.objective, solution.margin) == (0, math.inf)
    assert solution.slack.tolist() == [1] * 4


@pytest.mark.parametrize("C", [1e-6, 0.1, 1e6])
def test_f_is_exactly_constant_where_the_classes_cancel(C):
    places = np.random.default_rng(0).normal(size=(6, 2))
    X, y = np.tile(places, (3, 1)), np.repeat([1.0, -1, -1], 6)
    rare = solve_kernel(X, y, C, RBF)
    assert (rare.norm_squared, rare.margin, rare.b_range) == (0, math.inf, (-1, -1))
    assert rare.slack.tolist() == [2] * 6 + [0] * 12
    even = solve_kernel(X[:12], y[:12], C, RBF)
    assert (even.norm_squared, even.b, even.b_range) == (0, 0, (-1, 1))
    assert even.slack.tolist() == [1] * 12


def test_repeated_rows_share_alpha_equally_as_far_as_their_costs_allow():
    X, y = arrays([(0, 1), (-0.0, 1), (0, 1), (2, -1)])
    total = 1 / (1 - math.exp(-2))
    equal = solve_kernel(X, y, 10, RBF)
    assert equal.alpha == pytest.approx([total / 3] * 3 + [total])
    assert not equal.alpha_is_unique
    capped = solve_kernel(X, y, 10, RBF, np.array([0.01, 1, 1, 1]))
    assert capped.alpha == pytest.approx([0.1, (total - 0.1) / 2, (total - 0.1) / 2, total])
    assert solve_kernel(X[2:], y[2:], 10, RBF).alpha_is_unique


def test_the_order_of_the_rows_and_a_shift_change_nothing_under_rbf():
    X, y = SHAPES["grid"](np.random.default_rng(1), 80)
    order = np.random.default_rng(0).permutation(len(y))
    first, second = solve_kernel(X, y, 5, RBF), solve_kernel(X[order] + 1.7e12, y[order], 5, RBF)
    assert second.alpha == pytest.approx(first.alpha[order], abs=1e-9)
    assert_optimal(second, X[order] + 1.7e12, y[order], 5, RBF)


def test_under_rbf_only_one_place_with_both_classes_overlaps():
    X, y = arrays([(0, 0, 1), (1, 2, -1), (3, 3, 1), (1, 2, 1), (5, 0, -1)])
    with pytest.raises(NotSeparable) as caught:
        solve_kernel(X, y, math.inf, RBF)
    assert (caught.value.points.tolist(), caught.value.weights.tolist()) == ([1, 3], [1, 1])


@pytest.mark.parametrize("widen", [np.asarray, padded])
@pytest.mark.parametrize(("count", "degree"), [(40, 1), (60, 2), (600, 3)])
def test_hulls_that_meet_after_the_lift(count, degree, widen):
    X, y = gaussians(np.random.default_rng(0), count, 2, distance=1)
    kernel = PolynomialKernel(1.0, degree)
    with pytest.raises(NotSeparable) as caught:
        solve_kernel(widen(X), y, math.inf, kernel)
    assert_lifted_hulls_meet(caught.value, X, y, kernel)


@pytest.mark.parametrize("kernel", [RBF, PolynomialKernel(1.0), PolynomialKernel(0.1, 5)])
@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_the_callback_sees_progress_and_can_stop_a_solve(kernel, share):
    X, y = gaussians(np.random.default_rng(0), 500, 5)
    seen = []
    solve_kernel(X, y, 1, kernel, progress=seen.append)
    fractions = [fraction for fraction in seen if fraction is not None]
    assert fractions == sorted(fractions)
    assert all(0 <= fraction <= 1 for fraction in fractions)
    assert fractions or kernel.name == "poly"
    calls = iter(range(int(share * (len(seen) - 1))))

    def stop(fraction):
        if next(calls, None) is None:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve_kernel(X, y, 1, kernel, progress=stop)


def test_one_space_serves_several_costs_and_survives_being_stopped():
    X, y = gaussians(np.random.default_rng(0), 500, 2, distance=1, positive_share=0.1)
    space, start, calls = space_of(X, RBF), None, list(range(20))
    with pytest.raises(IndexError):
        solve_problem(classification(space, y, 1), progress=lambda fraction: calls.pop())
    for C in (1e-3, 0.1, 10, 1):
        solution = solve_problem(classification(space, y, C), start)
        assert_optimal(solution, X, y, C, RBF)
        start = Start(beta=solution.beta)
