"""What matters to a model, what moved one score, and what gives a class away."""

from dataclasses import replace

import numpy as np
import pytest
from analyses import analysis_of, classifier_of, dataset, document_of, table_text, with_validation
from sklearn.inspection import permutation_importance
from sklearn.svm import SVC

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.analysis.evaluation import evaluate, explained
from svmdesk.data.plan.request import Request
from svmdesk.data.plan.validation import Validation
from svmdesk.model.evaluation.copies import copy_groups, has_a_copy_elsewhere
from svmdesk.model.evaluation.cross_validation import HeldOutSample
from svmdesk.model.evaluation.importance import by_shuffling, by_weight
from svmdesk.model.evaluation.leaks import class_leak
from svmdesk.model.evaluation.metrics.accuracy import Accuracy
from svmdesk.runtime.progress import no_progress


def mixed_table(classes):
    rng = np.random.default_rng(0)
    size, noise, colour = rng.normal(size=90), rng.normal(size=90), rng.integers(3, size=90)
    level = size + colour + 0.3 * rng.normal(size=90)
    kind = np.digitize(level, np.quantile(level, np.arange(1, classes) / classes))
    rows = zip(10 * size, colour, noise, kind, strict=True)
    return "size,colour,noise,class\n" + "".join(
        f"{a},{'rgb'[b]},{c},k{k}\n" for a, b, c, k in rows
    )


def test_shuffling_agrees_with_scikit_learn():
    X = np.random.default_rng(0).normal(size=(1000, 3))
    y = (X[:, 0] ** 2 + 0.4 * X[:, 2] > 0.5).astype(np.int16)
    own = classifier_of(X[:300], y[:300], kernel="rbf", gamma=0.5)
    sample = HeldOutSample.of_test_rows(own.predictor, X[300:], y[300:])
    found = by_shuffling([sample], sample.predictor.encoder.columns, Accuracy(), False, no_progress)
    peer = SVC(gamma=0.5).fit(X[:300], y[:300])
    expected = permutation_importance(peer, X[300:], y[300:], random_state=0).importances_mean
    assert found.names == ("x1", "x3", "x2")
    assert found.values == pytest.approx(expected[[0, 2, 1]], abs=0.025)  # both are sampled


@pytest.mark.parametrize("folds", [5, None, 40])
def test_what_matters_follows_the_threshold_and_does_not_fade_with_small_folds(folds):
    document = document_of(mixed_table(2), Request(text=True), kernel="rbf", standardize=True)
    moved = replace(document, settings=replace(document.settings, threshold=0.9))
    expected = explained(evaluate(solved(unsolved(moved))))
    before, after = (
        solved(unsolved(with_validation(each, Validation(folds)))) for each in (document, moved)
    )
    followed = explained(evaluate(before)).following(after)
    assert followed.importance is None
    found = explained(followed)
    assert found.importance.values == pytest.approx(expected.importance.values)
    assert found.calibration.slope == pytest.approx(expected.calibration.slope)


@pytest.mark.parametrize("folds", [3, None])
def test_a_column_that_is_constant_within_each_group_still_matters(folds):
    rng, site = np.random.default_rng(0), np.arange(120) // 20
    dose = np.array([-3.0, 3, -2.5, 2.5, -2, 2])[site]
    X = np.column_stack([dose, rng.normal(size=120), site])
    document = document_of(table_text(X, np.sign(dose)), Request(exclude="x3"), kernel="rbf")
    document = with_validation(document, Validation(folds, group=2))
    evaluation = explained(evaluate(solved(unsolved(document))))
    assert evaluation.held_out.confusion.accuracy == 1
    assert evaluation.importance.names == ("x1", "x2")
    assert evaluation.importance.values == pytest.approx([0.5, 0], abs=0.05)


def test_among_several_classes_a_column_counts_by_how_far_it_moves_the_scores():
    classifier = analysis_of(mixed_table(3), Request(text=True)).classifier
    X, found = classifier.points.X, by_weight(classifier)
    for name, own in (("size", [0]), ("colour", [1, 2, 3]), ("noise", [4])):
        variances = [np.var(X[:, own] @ machine.w[own]) for machine in classifier.machines]
        assert found.values[found.names.index(name)] == pytest.approx(np.sqrt(variances).mean())
    assert found.names[-1] == "noise"


@pytest.mark.parametrize("sign", [1, -1])
def test_a_category_is_ranked_whole_and_not_split_among_its_values(sign):
    rng = np.random.default_rng(1)
    late, age, team = rng.random(120) < 0.35, rng.normal(size=120), rng.integers(3, size=120)
    pay = sign * (3 * late - age) + 0.4 * team  # spreads of about 1.4, 1 and 0.3
    rows = zip(np.where(late, "yes", "no"), age, np.array([*"abc"])[team], pay, strict=True)
    text = "late,age,team,target\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
    found = by_weight(analysis_of(text, Request(text=True), C=100.0, epsilon=0.001).model)
    assert found.names == ("late=yes", "age", "team") and found.undirected == {"team"}
    expected = [sign * 3 * late.std(), -sign * age.std(), 0.4 * team.std()]
    assert found.values == pytest.approx(expected, abs=0.005)


def test_copies_are_equal_rows_with_the_same_class_in_another_fold():
    cells = np.array([[0.0, np.nan], [-0.0, -np.nan], [1, 2], [1, 2], [2, 1], [2, 1], [1, 2]])
    classes, folds = np.array([0, 0, 1, 1, 1, 0, 0]), np.array([0, 1, 2, 2, 0, 1, 3])
    assert has_a_copy_elsewhere(cells.T, classes, folds).tolist() == [True] * 2 + [False] * 5
    small_numbers = np.random.default_rng(0).integers(2, size=(50_000, 16)).astype(float)
    assert copy_groups(small_numbers.T).max() + 1 == len(np.unique(small_numbers, axis=0))


def test_a_shuffled_row_number_gives_the_class_away_and_noise_does_not():
    rng = np.random.default_rng(0)
    numbers = rng.permutation(120)
    y = np.array([2, 0, 3, 1])[np.digitize(numbers, [50, 58, 90])]
    X = np.column_stack([rng.normal(size=(120, 500)), numbers, y + rng.normal(size=120) / 2])
    assert class_leak(dataset(X, y), no_progress).columns == ("x501",)
