"""R², the baseline, the prediction interval and the leaks of a label of numbers."""

from dataclasses import replace

import numpy as np
import pytest
from analyses import regression_data
from sklearn.metrics import r2_score

from svmdesk.model.evaluation.folds import forward_split, split
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.evaluation.leaks import number_leak
from svmdesk.model.evaluation.metrics.r_squared import with_headroom
from svmdesk.model.evaluation.prediction_interval import half_width
from svmdesk.model.settings import Settings
from svmdesk.runtime.progress import no_progress

rng = np.random.default_rng(0)
X, NOISE = rng.normal(size=(120, 8)), rng.normal(size=120)


def held(y, predicted, groups=None):
    rows = regression_data(X[: len(y)], y)
    return HeldOut(rows, np.zeros(len(y), np.intp), predicted, predicted, groups)


def leak_in(X, y):
    return number_leak(regression_data(X, y), no_progress)


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-160, 0), (1e160, 0), (1, 1e9)])
def test_r_squared_and_its_interval_do_not_depend_on_the_units(unit, origin):
    y = X[:, 0] + NOISE / 2
    score, low, high = held(unit * y + origin, unit * X[:, 0] + origin).interval(False)
    assert score == pytest.approx(r2_score(y, X[:, 0]))
    assert score - 0.2 < low < score < high < score + 0.1
    assert (score, low, high) == pytest.approx(held(y, X[:, 0]).interval(False))


def test_repeating_each_row_within_a_group_does_not_narrow_the_interval():
    y, groups = (X[:, 0] + NOISE)[:30], np.arange(120) // 4
    repeated = held(y[groups], X[groups, 0], groups)
    assert repeated.interval(False) == pytest.approx(held(y, X[:30, 0]).interval(False))


@pytest.mark.parametrize(
    ("y", "predicted"),
    [([3, 3, 3], [3, 3, 3]), ([3, 3], [1, 2]), ([1], [2]), ([1, 2], [2, 1]), ([1, 2], [1, np.inf])],
)
def test_degenerate_rows_give_a_finite_interval(y, predicted):
    score, low, high = held(np.array(y, float), np.array(predicted, float)).interval(False)
    assert -np.inf < low <= score <= high <= 1


def test_only_a_model_that_overfits_can_gain_from_the_last_fold():
    own = held(X[:, 0] + NOISE, X[:, 0]).interval(False)
    assert with_headroom(own, own.score, 0.8) == own
    assert 1 - with_headroom(own, 1.0, 0.8).high == pytest.approx(0.64 * (1 - own.high))


@pytest.mark.parametrize(("rows", "expected"), [(8, np.inf), (9, 9), (19, 18), (20, 19), (99, 90)])
def test_the_half_width_is_the_stated_order_statistic(rows, expected):
    residuals = rng.permutation(np.arange(1.0, rows + 1)) * rng.choice([-1, 1], rows)
    assert half_width(held(residuals, np.zeros(rows)), Settings()) == expected
    logged = held(np.exp(residuals), np.zeros(rows))
    assert half_width(logged, Settings(log_target=True)) == pytest.approx(expected)


def test_each_folds_training_mean_is_that_of_its_own_training_rows():
    data, times = regression_data(X, NOISE), np.where(np.arange(120) % 7, np.arange(120.0), np.nan)
    for folds in split(data), split(data, None), forward_split(data, 4, times):
        expected = [NOISE[folds.training_rows(k)].mean() for k in range(folds.count)]
        assert folds.training_means(NOISE) == pytest.approx(expected)


def test_a_sum_is_found_despite_gaps_rounding_and_a_look_alike():
    table = np.round(100 * X, 2)
    y = np.round(100 * (X[:, 1] + X[:, 4] - X[:, 6]), 2)
    table[:, 0], table[::9, 4] = y + 30 * NOISE, np.nan
    leak = leak_in(table, y)
    assert (leak.columns, leak.constant) == (("x2", "x5", "x7"), 0)
    assert leak.weights == pytest.approx((1, 1, -1), abs=1e-3)


def test_a_column_that_follows_the_label_is_named_whatever_its_scale_or_kind():
    y, table = np.exp(2 * NOISE), X.copy()
    table[:, 2] = NOISE + X[:, 2] / 50
    assert leak_in(table, y).columns == ("x3",)
    table[:, 2] = rng.permutation(15)[y.argsort().argsort() // 8]
    bands = (None, None, tuple("abcdefghijklmno"), *[None] * 5)
    data = replace(regression_data(table, y), values=bands)
    assert number_leak(data, no_progress).columns == ("x3",)


def test_good_predictors_and_wide_noise_are_no_leak():
    assert leak_in(X, X[:, 0] + X[:, 1] + NOISE / 10) is None
    assert leak_in(rng.normal(size=(30, 2000)), NOISE[:30]) is None
