"""Every answer is proved again here on the true kernel, on raw data of every awkward shape."""

import math
from decimal import Decimal, localcontext

import numpy as np
import pytest
from datasets import SHAPES, gaussians
from kernel_proofs import assert_lifted_hulls_meet, assert_optimal, decimals, true_matrix
from two_classes import solve_kernel

from svmdesk.model.classification import classification
from svmdesk.model.errors import NotCertified, NotSeparable
from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.kernels.rbf import RBFKernel
from svmdesk.model.solver import cholesky
from svmdesk.model.solver.kernel import gram
from svmdesk.model.solver.kernel.series import Series, terms_needed
from svmdesk.model.solver.kernel.working_sets import LARGEST_SET, Descent
from svmdesk.model.solver.solve import solve
from svmdesk.model.solving import space_of
from svmdesk.runtime.progress import no_progress


def rbf(X, factor=1.0):
    return RBFKernel(factor * RBFKernel.default_gamma(X))


def assert_same(warm, cold):
    assert warm.objective == pytest.approx(cold.objective, rel=1e-9)
    assert warm.margins == pytest.approx(cold.margins, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("count", [5, 24])
@pytest.mark.parametrize("shape", SHAPES)
def test_rbf_from_the_smallest_gamma_and_cost_to_the_largest(shape, count):
    X, y = SHAPES[shape](np.random.default_rng([count, len(shape)]), count)
    start = None
    for factor, C in [(1, 1e-9), (1e-9, 1), (1e-6, 1e6), (1, 1), (1, 1e6), (30, 10), (1e9, 1)]:
        cold = solve_kernel(X, y, C, rbf(X, factor))
        assert_optimal(cold, X, y, C, rbf(X, factor))
        assert_same(solve_kernel(X, y, C, rbf(X, factor), start=start), cold)
        start = cold.alpha


@pytest.mark.parametrize("shape", SHAPES)
def test_polynomials_soft_and_hard(shape):
    X, y = SHAPES[shape](np.random.default_rng(len(shape)), 30)
    X = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    for degree, coef0, C in [(2, 1, 1), (3, 0, 1e-3), (4, 0.5, 100), (2, 1, math.inf)]:
        kernel = PolynomialKernel(1 / X.shape[1], degree, coef0)
        try:
            cold = solve_kernel(X, y, C, kernel)
        except NotSeparable as proof:
            assert math.isinf(C)
            assert_lifted_hulls_meet(proof, X, y, kernel)
            continue
        assert_optimal(cold, X, y, C, kernel)
        assert_same(solve_kernel(X, y, C, kernel, start=1.1 * cold.alpha), cold)


@pytest.mark.parametrize(
    ("shape", "factor", "C"),
    [
        ("plain", 1, 1),
        ("plain", 300, 1),
        ("one feature", 1, 10),
        ("timestamps", 5, 10),
        ("twelve features", 3, 10),
        ("binary", 1, 1),
        ("rare class", 1, 1e-3),
        ("repeated rows", 1, 10),
        ("heavy tails", 1, 1),
    ],
)
def test_a_thousand_points_with_balanced_classes(shape, factor, C):
    X, y = SHAPES[shape](np.random.default_rng(len(shape)), 1000)
    weights = len(y) / (2 * np.where(y > 0, (y > 0).sum(), (y < 0).sum()))
    cold = solve_kernel(X, y, C, rbf(X, factor), weights)
    assert_optimal(cold, X, y, C * weights, rbf(X, factor))


@pytest.mark.parametrize("C", [1e6, 1e8])
def test_a_cost_that_magnifies_the_rounding_of_k_itself(C):
    X, y = gaussians(np.random.default_rng(1), 100, 2, distance=1.5)
    solution = solve_kernel(X, y, C, rbf(X, 0.3))
    assert solution.slack.any()
    assert_optimal(solution, X, y, C, rbf(X, 0.3))


def test_a_large_polynomial_lift_with_a_large_cost():
    X, y = gaussians(np.random.default_rng(2), 150, 2, distance=1.0)
    X, kernel = np.tile(X, 8), PolynomialKernel(0.2, 3)
    solution = solve_kernel(X, y, 1e5, kernel)
    assert_optimal(solution, X, y, 1e5, kernel)


@pytest.mark.parametrize("features", [2, 20])
def test_a_hard_margin_under_rbf(features):
    X, y = gaussians(np.random.default_rng(0), 400 if features > 2 else 60, features)
    solution = solve_kernel(X, y, math.inf, rbf(X, 4))
    assert not solution.slack.any()
    assert_optimal(solution, X, y, math.inf, rbf(X, 4))
    assert_same(solve_kernel(X, y, 1e300, rbf(X, 4)), solution)


def test_more_free_points_than_one_set_holds_and_more_rows_than_are_kept():
    X, y = gaussians(np.random.default_rng(0), 900, 8)
    space = space_of(X, rbf(X, 8), share=(400 / LARGEST_SET) ** 2)  # sets of 400, and 2.6 MB
    solution = solve(classification(space, y, 10))
    assert len(solution.on_margin) > 500
    assert_optimal(solution, X, y, 10, rbf(X, 8))


def test_factorisation_in_pieces():
    rows, reports = np.random.default_rng(0).normal(size=(950, 20)), []
    square = rows @ rows.T + np.eye(950)
    lower = np.tril(cholesky.factor(square.copy(), reports.append))
    assert np.allclose(lower @ lower.T, square, rtol=0, atol=1e-10)
    assert len(reports) > 1


@pytest.mark.parametrize("kernel", [RBFKernel(0.5), PolynomialKernel(0.5, 3)])
def test_a_start_changes_nothing_but_the_time(kernel):
    random = np.random.default_rng(5)
    X, y = gaussians(random, 120, 2)
    old = solve_kernel(X, y, 3, kernel).alpha
    X[old.argmax()] += 0.3
    cold = solve_kernel(X, y, 3, kernel)
    assert_optimal(cold, X, y, 3, kernel)
    wild = random.choice([np.nan, np.inf, -1, 1e300, 1e-300, 2], len(y))
    for start in (old, old[::-1], 1e6 * old, np.zeros(len(y)), np.where(y > 0, old, 0), wild):
        warm = solve_kernel(X, y, 3, kernel, start=start)
        assert_same(warm, cold)
        assert warm.alpha == pytest.approx(cold.alpha, abs=1e-6)
        assert np.array_equal(warm.alpha > 0, cold.alpha > 0)


def test_a_small_change_of_the_cost_takes_few_steps():
    X, y = gaussians(np.random.default_rng(0), 300, 2)
    cold = solve_kernel(X, y, 1, rbf(X))
    assert solve_kernel(X, y, 1.02, rbf(X), start=cold.alpha).steps <= 3 < cold.steps / 4


def test_an_answer_that_is_not_optimal_is_refused(monkeypatch):
    X, y = gaussians(np.random.default_rng(0), 60, 2)
    nearly = solve_kernel(X, y, 1, rbf(X, 1 + 1e-7)).alpha
    monkeypatch.setattr(Descent, "run", lambda self: None)
    with pytest.raises(NotCertified):
        solve_kernel(X, y, 1, rbf(X), start=nearly)


@pytest.mark.parametrize(
    ("shape", "kernel", "C"),
    [
        ("salaries", PolynomialKernel(1.0, 6), 1),
        ("timestamps", PolynomialKernel(1.0, 10), 1),
        ("twelve features", PolynomialKernel(1e40, 10), 1),
        ("plain", PolynomialKernel(1.0, 10, 1e300), 1),
        ("one feature", RBFKernel(0.5), math.inf),
        ("one feature", RBFKernel(0.5), 1e300),
    ],
)
def test_what_doubles_cannot_prove_is_refused(shape, kernel, C):
    X, y = SHAPES[shape](np.random.default_rng(0), 500)
    with pytest.raises(NotCertified):
        solve_kernel(X, np.random.default_rng(0).permutation(y), C, kernel)


@pytest.mark.parametrize("kernel", [RBFKernel(0.3), RBFKernel(1e-7), PolynomialKernel(0.3, 5)])
def test_precise_scores_have_six_more_digits(kernel):
    random = np.random.default_rng(0)
    X, beta = 3 * random.normal(size=(30, 3)), random.normal(size=30)
    matrix = gram.Gram(kernel, X, no_progress)
    high, low = matrix.precise_times(np.arange(30), np.arange(30), (beta, np.zeros(30)))
    with localcontext(prec=50):
        K = true_matrix(kernel, X, X, Decimal) - Decimal(matrix.offset)
        errors = K @ decimals(beta) - decimals(high) - decimals(low)
        assert (abs(errors) <= Decimal("1e-22") * abs(K).sum(axis=1)).all()


def test_scores_that_are_nearly_constant_are_not_passed_off_as_w_being_zero():
    for seed in (74, 79):  # their scores differ from b by 7e-8, at every point alike
        X, y = SHAPES["timestamps and zeros"](np.random.default_rng(seed), 60)
        solution = solve_kernel(X, y, 10, rbf(X))
        scores = true_matrix(rbf(X), X, X) @ (solution.alpha * y) + solution.b
        assert y * scores == pytest.approx(solution.margins, abs=1e-10)


@pytest.mark.parametrize("C", [1e4, math.inf])
def test_the_model_that_is_handed_on_gives_the_proved_scores(C):
    kernel, answers = PolynomialKernel(1.0, 10), 0
    for seed in range(12):
        X, y = SHAPES["grid"](np.random.default_rng(seed), 20)
        X += 3
        try:
            solution = solve_kernel(X, y, C, kernel)
        except (NotCertified, NotSeparable):
            continue
        scores = Expansion(kernel, X, solution.alpha * y, solution.b).scores(X)
        assert y * scores == pytest.approx(solution.margins, rel=1e-6, abs=1e-6)
        answers += 1
    assert answers


def test_scores_that_stay_lost_in_rounding_end_the_search_soon():
    X, y = gaussians(np.random.default_rng(2), 45, 4)
    calls = iter(range(2000))
    with pytest.raises(NotCertified):
        solve_kernel(
            np.exp(3 * X), y, 1, PolynomialKernel(1.0, 10, 0), progress=lambda _: next(calls)
        )


@pytest.mark.parametrize(("features", "factor", "C"), [(1, 0.1, 0.01), (1, 1, 10), (2, 1e-3, 1)])
def test_a_rare_class_in_noise_leaves_a_crowd_on_the_margin(features, factor, C):
    X, y = gaussians(np.random.default_rng(0), 1500, features, distance=0, positive_share=0.03)
    solution = solve_kernel(X, y, C, rbf(X, factor))
    assert "working sets" not in solution.route  # a round with all these points can take a minute
    assert len(solution.on_margin) > 1000
    assert_optimal(solution, X, y, C, rbf(X, factor))


@pytest.mark.parametrize("C", [0.1, 1])
def test_a_rare_class_in_one_noisy_feature_is_proved_although_steps_stall(C):
    X, y = gaussians(np.random.default_rng(2), 300, 1, distance=0, positive_share=0.03)
    assert_optimal(solve_kernel(X, y, C, rbf(X)), X, y, C, rbf(X))


@pytest.mark.parametrize("features", [1, 2])
@pytest.mark.parametrize("gamma", [0.02, 0.5, 2])
def test_the_series_sums_rbf_to_its_rounding(features, gamma):
    random = np.random.default_rng(0)
    X, points = random.uniform(1e6, 1e6 + 8, (40, features)), np.arange(0, 40, 2)
    values = random.normal(size=len(points))
    sums = Series(X, gamma, terms_needed(X, gamma)).times(points, values)
    with localcontext(prec=50):
        true = true_matrix(RBFKernel(gamma), X, X[points], Decimal) @ decimals(values)
    allowed = 4 * np.finfo(float).eps * np.abs(values).sum()  # by the certificate, for rounding
    assert sums == pytest.approx(true.astype(float), rel=0, abs=allowed)
