"""Every answer is proved again here, on raw data of every awkward shape."""

import math

import numpy as np
import pytest
from datasets import SHAPES, gaussians
from proofs import assert_hulls_meet, assert_optimal

import svmdesk
from svmdesk.model.classification import solve
from svmdesk.model.errors import NotCertified
from svmdesk.model.solver.dense import candidates, routes
from svmdesk.model.solver.trace import FALLBACK

COSTS = (1e-4, 1e-2, 1.0, 1e3, 1e6, math.inf)


@pytest.mark.parametrize("count", [5, 40, 300, 2500])
@pytest.mark.parametrize("shape", SHAPES)
def test_cold_and_warm_answers_are_the_same_proved_optimum(shape, count):
    X, y = SHAPES[shape](np.random.default_rng([count, len(shape)]), count)
    start = None
    for C in COSTS:
        try:
            cold = svmdesk.fit(X, y, C)
        except svmdesk.NotSeparable as proof:
            assert math.isinf(C)
            assert_hulls_meet(proof, X, y)
            with pytest.raises(svmdesk.NotSeparable):
                svmdesk.fit(X, y, C, start)
            continue
        assert_optimal(cold, X, y, C)
        start = svmdesk.fit(X, y, C, start)
        assert start.w == pytest.approx(cold.w, rel=1e-7, abs=1e-9 * np.abs(cold.w).max())
        assert start.b == pytest.approx(cold.b, rel=1e-7, abs=1e-9)
        assert start.objective == pytest.approx(cold.objective, rel=1e-10)


@pytest.mark.parametrize("shape", ["rare class", "salaries", "grid", "tiny units", "one place"])
@pytest.mark.parametrize("count", [30, 2500])
def test_a_cost_for_each_point(shape, count):
    X, y = SHAPES[shape](np.random.default_rng(count), count)
    balancing = count / (2 * np.where(y > 0, (y > 0).sum(), (y < 0).sum()))
    for C in (1e-12, 1e-3, 1e4):
        assert_optimal(solve(X, y, C, balancing), X, y, C * balancing)


@pytest.mark.parametrize(
    ("features", "distance", "C"),
    [(2, 2.5, 1), (2, 14, math.inf), (20, 2.5, 1), (20, 14, math.inf)],
)
def test_working_sets_on_rows_sorted_against_them(features, distance, C):
    X, y = gaussians(np.random.default_rng(3), 70_000, features, distance)
    order = np.lexsort((X[:, 0], y))
    X, y = X[order], y[order]
    solution = svmdesk.fit(X, y, C)
    margins = y * (X @ solution.w + solution.b)
    assert solution.slack == pytest.approx(np.maximum(0, 1 - margins), abs=1e-12)
    dual_w = (solution.alpha * y) @ X
    dual = solution.alpha.sum() - dual_w @ dual_w / 2
    assert 0 <= solution.alpha.min() <= solution.alpha.max() <= C
    assert solution.objective == pytest.approx(dual, rel=1e-9)
    misled = svmdesk.fit(X, y, C, start=svmdesk.fit(X[::997], -y[::997], 1e-3))
    assert misled.w == pytest.approx(solution.w, rel=1e-8)


@pytest.mark.parametrize("gap", [1e-3, 1e-6, 1e-9])
def test_a_very_thin_margin_is_found_and_a_thin_overlap_is_proved(gap):
    along = np.random.default_rng(0).uniform(-1, 1, 200)
    y = np.resize([1.0, -1.0], 200)
    turn = np.array([[0.6, 0.8], [-0.8, 0.6]])
    X = np.column_stack([along, y * gap / 2]) @ turn
    solution = svmdesk.fit(X, y, math.inf)
    assert solution.margin == pytest.approx(gap, rel=1e-5)
    assert abs(solution.duality_gap) <= 1e-9
    X, y = np.vstack([X, [0, -gap] @ turn]), np.append(y, 1)
    with pytest.raises(svmdesk.NotSeparable) as caught:
        svmdesk.fit(X, y, math.inf)
    assert_hulls_meet(caught.value, X, y)


def test_a_gap_that_only_rounding_closes_is_not_trusted():
    X, y = SHAPES["milliseconds"](np.random.default_rng([44, 2500]), 2500)
    assert_optimal(svmdesk.fit(X, y, 1e6), X, y, 1e6)


def test_the_last_digits_of_a_vast_alpha_are_chosen_to_close_the_gap(monkeypatch):
    X, y = gaussians(np.random.default_rng(0), 130, 2)
    X = np.round(X * [1e10, 1] + [1.7e12, 0], 2)
    assert_optimal(svmdesk.fit(X, y, 1e9), X, y, 1e9)
    monkeypatch.setattr(candidates, "best_rounding", lambda problem, beta, *_: beta)
    with pytest.raises(NotCertified):
        svmdesk.fit(X, y, 1e9)


def test_a_small_change_takes_a_few_pivots():
    X, y = gaussians(np.random.default_rng(0), 1000, 2)
    start = svmdesk.fit(X, y)
    X[start.alpha.argmax()] += 0.05
    solution = svmdesk.fit(X, y, 1.02, start)
    assert_optimal(solution, X, y, 1.02)
    assert solution.route == ("pivots",)
    assert solution.steps <= 5


def test_the_callback_can_stop_a_solve():
    def stop(fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(*gaussians(np.random.default_rng(0), 100, 2), 1.0, progress=stop)


def coded(random, count, columns, values, noise):
    """Text columns as 0/1 features, of which the first three decide the class."""
    codes = random.integers(values, size=(count, columns))
    scores = codes[:, :3].sum(axis=1) - 1.5 * (values - 1) + 0.25 + random.normal(0, noise, count)
    return np.eye(values)[codes].reshape(count, -1), np.where(scores > 0, 1.0, -1.0)


@pytest.mark.parametrize("is_balanced", [False, True])
@pytest.mark.parametrize(
    ("count", "columns", "values", "noise", "costs"),
    [
        (400, 3, 4, 1, (1e-3, 1, 1e3)),
        (400, 7, 3, 0, (0.01, 1, 1e4, math.inf)),
        (400, 7, 2, 2, (0.01, 1, 100)),
        (9000, 3, 3, 1, (1,)),
    ],
)
def test_crowds_on_the_margin_need_no_pivots(
    count, columns, values, noise, costs, is_balanced, monkeypatch
):
    X, y = coded(np.random.default_rng(columns), count, columns, values, noise)
    weights = count / (2 * np.where(y > 0, (y > 0).sum(), (y < 0).sum())) if is_balanced else None
    for C in costs:
        with monkeypatch.context() as patch:
            patch.setattr(routes, "SMALL", math.inf)
            pivoted = solve(X, y, C, weights)
        crowded = solve(X, y, C, weights)
        assert "pivots" in pivoted.route
        assert not {"pivots", FALLBACK} & set(crowded.route)
        assert_optimal(crowded, X, y, C if weights is None else C * weights)
        assert crowded.b_range == pytest.approx(pivoted.b_range, abs=1e-9)
        assert crowded.alpha_is_unique == pivoted.alpha_is_unique
        if len(crowded.on_margin) <= 2000:
            assert crowded.alpha == pytest.approx(pivoted.alpha, abs=1e-8 * crowded.alpha.max())


@pytest.mark.parametrize("C", [1e-4, 0.01, 1, 100, 1e4])
@pytest.mark.parametrize("count", [100, 130, 400])
def test_copies_whose_costs_cancel_leave_b_its_whole_range(count, C):
    y = gaussians(np.random.default_rng(count), count, 1)[1]
    balancing = count / (2 * np.where(y > 0, (y > 0).sum(), (y < 0).sum()))
    solution = solve(np.ones((count, 2)), y, C, balancing)
    assert (solution.b, solution.b_range) == (0, (-1, 1))
