"""The figures of tune, against scikit-learn on the same folds."""

import re
from functools import cache

import numpy as np
import pytest
from datasets import csv_text
from oracle import classify, each_setting, held_out, lopsided, lopsided_csv, options, reference
from sklearn.metrics import accuracy_score, balanced_accuracy_score, confusion_matrix, recall_score

from svmdesk.model.evaluation.folds import assign_folds

X, y = lopsided()
FOLD_COUNT = 4
FOLDS = assign_folds(y, FOLD_COUNT)
HIGHEST_C = 10  # above it LIBSVM is slow


@pytest.fixture(scope="module")
def results():
    """The result of each command so far, as several tests read the same report."""
    return {}


@pytest.fixture
def tune(run, write, results):
    def run_once(*words):
        if words not in results:
            table = write("lopsided.csv", lopsided_csv())
            results[words] = run("tune", table, "--folds", FOLD_COUNT, *words)
        return results[words]

    return run_once


@cache
def predictions(C, standardize, balanced):
    return held_out(X, y, FOLDS, C, standardize, balanced)


def score_and_error(balanced, predicted):
    """The pooled score, and its binomial standard error."""
    strata = [y > 0, y < 0] if balanced else [y != 0]
    shares = np.array([np.mean((predicted == y)[rows]) for rows in strata])
    variances = shares * (1 - shares) / np.sum(strata, axis=1)
    return shares.mean(), np.sqrt(variances.sum()) / len(strata)


def test_the_folds_share_out_each_class_evenly():
    for sign in (1, -1):
        assert np.ptp(np.bincount(FOLDS[y == sign], minlength=FOLD_COUNT)) <= 1


@each_setting
def test_both_accuracies_are_scikit_learns(tune, standardize, balanced):
    answer = tune(*options(standardize, balanced), "--json").json
    costs = [C for C in answer["C"] if C <= HIGHEST_C]
    assert len(costs) >= 10
    for key, metric in [
        ("accuracy", accuracy_score),
        ("balanced_accuracy", balanced_accuracy_score),
    ]:
        scores = [metric(y, predictions(C, standardize, balanced)) for C in costs]
        assert answer[key][: len(costs)] == pytest.approx(scores), key


@each_setting
def test_the_report_gives_each_standard_error_and_chooses_by_it(tune, standardize, balanced):
    report = tune(*options(standardize, balanced)).out
    metric = balanced_accuracy_score if balanced else accuracy_score
    cells = re.findall(r"^(\S+) .* (\d+) +(\S+)% +(\S+)% ± (\S+)%", report, re.MULTILINE)
    rows, exact = np.array(cells, dtype=float), []
    for C, support, *shown in rows[rows[:, 0] <= HIGHEST_C]:
        training = metric(y, classify(X, X, y, C, standardize, balanced))
        scores = score_and_error(balanced, predictions(C, standardize, balanced))
        expected = 100 * np.array([training, *scores])
        exact.append((C, *expected[1:]))
        assert shown == pytest.approx(expected, abs=0.0501), C  # shown to one decimal
        assert support == len(reference(X, y, C, standardize, balanced)[-1].support_), C
    costs, means, errors = np.array(exact).T
    best = costs[means >= means.max() - errors[means.argmax()] - 1e-9].min()
    assert f"Best C: {best:g}," in report


@each_setting
def test_the_confusion_matrix_pools_the_held_out_points(tune, standardize, balanced):
    report = tune(*options(standardize, balanced)).out
    predicted = predictions(float(re.search(r"Best C: (\S+),", report)[1]), standardize, balanced)
    counts = confusion_matrix(y, predicted, labels=[1, -1])
    recalls = recall_score(y, predicted, labels=[1, -1], average=None)
    assert re.findall(r"^truly \S+ +(\d+) +(\d+) +(\S+)$", report, re.MULTILINE) == [
        (str(row[0]), str(row[1]), f"{recall:.1%}")
        for row, recall in zip(counts, recalls, strict=True)
    ]
    assert f"held-out accuracy {accuracy_score(y, predicted):.1%} (" in report


def test_a_held_out_point_on_the_boundary_is_predicted_positive(run, write):
    # Without the point at 0, the boundary lies at 0.
    table = write("tie.csv", csv_text([*[(-1, -1), (1, 1)] * 5, (0, 1)], "x,y"))
    assert run("tune", table, "--json").json["accuracy"][-1] == 1
