"""Partial dependence and the learning curve, against scikit-learn and against known functions."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from analyses import analysis_of, table_text
from datasets import csv_text
from scipy import sparse
from sklearn.inspection import partial_dependence
from sklearn.metrics import r2_score
from sklearn.svm import SVC, SVR, OneClassSVM

from svmdesk.analysis.curves import curve_columns, dependence_on, learning_curve_of
from svmdesk.analysis.evaluation import evaluate, explained
from svmdesk.data.plan.request import Request
from svmdesk.drawing.charts.date_ticks import date_ticks
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation import dependence
from svmdesk.model.evaluation.learning_curve import SHARES, ThinnedSplit
from svmdesk.phrasing.evaluations.dependence import dependence_sentence
from svmdesk.phrasing.evaluations.learning_curve import outlook_sentence

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 3)).round(3)
y = (np.sin(2 * X[:, 0]) + X[:, 0] * X[:, 1] + rng.normal(0, 0.1, 60)).round(3)
RBF = {"kernel": "rbf", "gamma": 0.5}
REGRESS = Request(task="regress")


def curve_of(text, column, request=Request(), **settings):  # noqa: B008
    evaluation = explained(evaluate(analysis_of(text, request, **settings)))
    return evaluation, dependence_on(evaluation, column)


def with_first_column(value):
    return np.column_stack([np.full(len(X), value), X[:, 1:]])


def test_a_regression_has_the_partial_dependence_of_scikit_learn_also_on_sparse_rows():
    evaluation, found = curve_of(table_text(X, y), "x1", REGRESS, C=3, epsilon=0.1, **RBF)
    theirs = SVR(C=3, gamma=0.5, tol=1e-9).fit(X, y)
    grid = {0: found.distribution.values}
    expected = partial_dependence(theirs, X, [0], custom_values=grid)["average"].T
    assert found.means == pytest.approx(expected, abs=1e-5) and np.ptp(expected) > 1
    assert found.distribution.counts.sum() == len(X) - 2  # all but the farthest at each end
    analysis = evaluation.analysis
    dataset = replace(analysis.dataset, cells=sparse.csr_array(X))
    again = dependence.partial_dependence(
        analysis.model.predictor, dataset, 0, evaluation.outputs, lambda _: None
    )
    assert again.means == pytest.approx(expected, abs=1e-5)


def test_two_classes_get_the_mean_probability_and_more_the_share_of_each():
    evaluation, found = curve_of(table_text(X, y > 0), "x1", **RBF)
    theirs, curve = SVC(gamma=0.5, tol=1e-9).fit(X, y > 0), evaluation.calibration
    scores = np.array(
        [theirs.decision_function(with_first_column(v)) for v in found.distribution.values]
    )
    chances = 1 / (1 + np.exp(-curve.slope * scores - curve.offset))
    assert found.means[:, 0] == pytest.approx(chances.mean(axis=1), abs=1e-5)
    classes = np.digitize(X[:, 0] + X[:, 1] / 2, [-0.5, 0.5])
    _, found = curve_of(table_text(X, classes), "x1")
    theirs = SVC(kernel="linear", tol=1e-9, break_ties=True).fit(X, classes)
    predicted = [theirs.predict(with_first_column(value)) for value in found.distribution.values]
    assert found.means == pytest.approx(
        np.array([np.bincount(p, minlength=3) for p in predicted]) / 60
    )


def test_outliers_get_the_share_flagged_and_the_column_that_sets_them_apart():
    text, request = csv_text(X.tolist(), "a,b,c"), Request(task="outliers")
    _, found = curve_of(text, "a", request, nu=0.2, kernel="rbf", gamma=0.1)
    theirs = OneClassSVM(nu=0.2, gamma=0.1, tol=1e-9).fit(X)
    flagged = [np.mean(theirs.predict(with_first_column(v)) < 0) for v in found.distribution.values]
    assert found.means[:, 0] == pytest.approx(
        flagged, abs=1.01 / 60
    )  # a row may lie on the boundary
    far = csv_text((X * [1, 1, 10]).tolist(), "a,b,c")
    evaluation, _ = curve_of(far, "a", request, nu=0.2, kernel="rbf", gamma=0.005)
    assert curve_columns(evaluation, 1) == ["c"]


def test_categories_and_dates_recover_a_known_function_without_the_jumps_of_weekdays():
    days = np.random.default_rng(1).permutation(200)[:120]
    dates = [date(2020, 1, 1) + timedelta(days=int(day)) for day in days]
    shops = [("north", "north", "north", "south", "south", "")[row % 6] for row in range(120)]
    weekends, extra = [d.weekday() > 4 for d in dates], {"north": 0, "south": 5, "": -3}
    sales = [d / 10 + 30 * w + extra[s] for d, w, s in zip(days, weekends, shops, strict=True)]
    text = csv_text(list(zip(dates, shops, sales, strict=True)), "sold,shop,sales")
    evaluation, by_shop = curve_of(text, "shop", REGRESS, C=1e4, epsilon=1e-3)
    assert by_shop.distribution.names == ("north", "south", "(missing)")
    assert by_shop.distribution.counts.tolist() == [60, 40, 20]
    usual = 30 * np.mean(weekends)
    assert by_shop.means[:, 0] == pytest.approx(
        days.mean() / 10 + usual + np.array([0, 5, -3]), abs=0.01
    )
    by_date = dependence_on(evaluation, "sold")
    since = by_date.distribution.values - (date(2020, 1, 1) - date(1970, 1, 1)).days
    # A row moves to its own weekday, at most three days off, and those offsets nearly cancel.
    assert by_date.means[:, 0] == pytest.approx(since / 10 + usual + 7 / 6, abs=0.1)


def test_a_curve_over_months_is_described_by_days_without_their_hours():
    rows = [(f"{date(2020, 1, 1) + timedelta(days=3 * k)} 09:41:07", k / 2) for k in range(60)]
    sentence = dependence_sentence(*curve_of(csv_text(rows, "sold,sales"), "sold", REGRESS))
    assert sentence.count("2020-") == 2 and ":" not in sentence


def test_date_ticks_are_round_and_at_least_two():
    new_year = (date(2020, 1, 1) - date(1970, 1, 1)).days
    assert date_ticks(new_year - 9, new_year + 200, 80) == [
        (new_year, "2020-01"),
        (new_year + 91, "2020-04"),
        (new_year + 182, "2020-07"),
    ]
    assert [text for _, text in date_ticks(new_year - 300, new_year + 300, 200)] == [
        "2019-07",
        "2020-06",
    ]


def learned(text, request=Request(), **settings):  # noqa: B008
    analysis = analysis_of(text, request, **settings)
    *_, curve = learning_curve_of(analysis)
    return outlook_sentence(evaluate(analysis), curve), curve


def training_sets(curve, number):
    return [ThinnedSplit.of(curve.split, share).training_rows(number) for share in SHARES]


def test_each_step_scores_the_same_rows_as_scikit_learn_does_from_nested_training_sets():
    _, curve = learned(table_text(X, y), REGRESS, C=3, epsilon=0.1, **RBF)
    predicted = np.zeros((len(SHARES), len(y)))
    for number in range(5):
        is_held, sets = curve.split.folds == number, training_sets(curve, number)
        assert [len(rows) for rows in sets] == [5, 12, 24, 36, 48] and not is_held[sets[-1]].any()
        assert all(set(sets[k]) < set(sets[k + 1]) for k in range(4))
        for own, rows in zip(predicted, sets, strict=True):
            own[is_held] = SVR(C=3, gamma=0.5, tol=1e-9).fit(X[rows], y[rows]).predict(X[is_held])
    expected = [r2_score(y, each) for each in predicted]
    assert [step.score.score for step in curve.steps] == pytest.approx(expected, abs=1e-4)
    assert curve.gain.score == pytest.approx(expected[-1] - expected[2], abs=1e-4)


def test_more_rows_help_a_wide_table_and_not_a_single_clean_column():
    wide = np.random.default_rng(0).normal(size=(80, 50))
    assert (
        learned(table_text(wide, wide.sum(axis=1)), REGRESS)[0] == "More rows would probably help."
    )
    narrow = table_text(X[:, :1] + 3 * np.sign(X[:, :1]), X[:, 0] > 0)
    assert learned(narrow)[0] == "More rows would hardly help this model."
    with pytest.raises(InputError, match="too few rows"):
        learned(table_text(X[:6], np.arange(6) % 2))


def test_patients_are_added_whole_and_history_from_the_latest_row_back():
    patients = np.arange(60) // 3
    text = table_text(np.column_stack([patients, X]), patients % 2).replace("x1", "patient_id", 1)
    sentence, curve = learned(text)
    assert "more patients" in sentence.lower() and curve.half.groups == 8
    for rows in training_sets(curve, 0):
        assert set(np.bincount(patients[rows])) <= {0, 3} and len(set(patients[rows] % 2)) == 2
    years = 1900 + np.random.default_rng(0).permutation(60)
    text = table_text(np.column_stack([years, X]), y).replace("x1", "year", 1)
    sentence, curve = learned(text, replace(REGRESS, time="year"))
    assert "a longer history" in sentence.lower()
    assert [sorted(years[rows]) for rows in training_sets(curve, 0)] == [
        list(range(1950 - count, 1950)) for count in (5, 13, 25, 38, 50)
    ]
