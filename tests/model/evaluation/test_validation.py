"""Folds, groups and leaving one out."""

import numpy as np
import pytest
from analyses import classifier_of, dataset
from datasets import gaussians
from oracle import cross_predicted, restoring_weights
from sklearn.datasets import make_blobs
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmdesk.model.evaluation import cross_validation
from svmdesk.model.evaluation.cross_validation import cross_validate
from svmdesk.model.evaluation.folds import TrainingSet, split
from svmdesk.model.evaluation.ranking import Ranking
from svmdesk.runtime.progress import no_progress


def held_out(X, y, folds, **settings):
    whole = classifier_of(X, y, **settings)
    return cross_validation.cross_validate(split(dataset(X, y), folds), whole, no_progress)[0]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("kernel", "gamma"), [("linear", None), ("rbf", 0.3), ("rbf", None)])
def test_leaving_one_out_is_scikit_learns(kernel, gamma, standardize):
    X, y = gaussians(np.random.default_rng(1), 40, 2, 2.5)
    shared = {"kernel": kernel, "C": 3.0, "standardize": standardize}
    found = held_out(X, y, None, gamma=gamma, **shared)
    for row in range(0, 40, 3):
        rest = np.delete(X, row, axis=0)
        default = 1 / 2 if standardize else 1 / rest.var(axis=0).sum()
        svc = SVC(C=3, kernel=kernel, gamma=gamma or default, tol=1e-9)
        svc.set_params(class_weight=restoring_weights(np.delete(y, row), y))
        model = make_pipeline(StandardScaler(with_mean=standardize, with_std=standardize), svc)
        expected = model.fit(rest, np.delete(y, row)).decision_function(X[[row]])
        assert found.scores[[row]] == pytest.approx(expected, abs=1e-4), row


@pytest.mark.parametrize("folds", [None, 3, 5])
@pytest.mark.parametrize("class_count", [2, 3])
def test_a_small_c_is_not_scored_by_the_class_balance_of_the_folds(folds, class_count):
    centres = [[0, 0], [8, 0], [4, 7]][:class_count]
    X, y = make_blobs(17 * class_count, centers=centres, random_state=0)
    assert classifier_of(X, y, C=1e-4).confusion.accuracy == 1
    assert held_out(X, y, folds, C=1e-4).confusion.accuracy == 1


def test_nor_is_it_if_each_group_holds_one_class():
    X, y = make_blobs(36, centers=[[0, 0], [8, 0]], shuffle=False, random_state=0)
    by_group = split(dataset(X, y), None, np.arange(36) // 3)
    found, _ = cross_validation.cross_validate(by_group, classifier_of(X, y, C=1e-4), no_progress)
    assert found.confusion.accuracy == 1


def test_with_groups_the_auc_is_the_mean_over_the_folds_that_have_both_classes():
    X, y = gaussians(np.random.default_rng(0), 80, 2, 1.0)
    groups = np.where((y > 0) & (np.arange(80) < 10), 4, np.arange(80) % 4)
    by_group = split(dataset(X + groups[:, None], y), None, groups)
    found, _ = cross_validation.cross_validate(by_group, classifier_of(X, y), no_progress)
    aucs = [roc_auc_score(y[groups == k], found.scores[groups == k]) for k in range(4)]
    assert Ranking.of(found).auc == pytest.approx(np.mean(aucs))


def test_a_class_of_one_row_is_missed_and_spoils_nothing():
    X, y = make_blobs(40, centers=[[0, 0], [20, 0]], random_state=0)
    X, y = np.vstack([X, [10, 20]]), np.append(2 * y, 1)
    found = held_out(X, y, 5)
    assert found.folds.max() == 4
    assert found.confusion.recalls.tolist() == [1, 0, 1]


@pytest.mark.parametrize("seed", range(4))
def test_a_group_stays_in_one_fold_and_the_folds_stay_stratified(seed):
    rng = np.random.default_rng(seed)
    groups = np.unique(rng.integers(60, size=300), return_inverse=True)[1]
    y = np.where(groups % 4 == 0, 1, -1)
    folds = split(dataset(rng.normal(size=(300, 2)), y), 5, groups).folds
    assert len(set(zip(groups, folds, strict=True))) == groups.max() + 1
    for sign in (1, -1):
        assert np.ptp(np.bincount(folds[y == sign], minlength=5)) <= 4


@pytest.mark.parametrize("holders", [2, 5])
def test_a_rare_class_is_spread_even_if_every_group_outnumbers_it(holders):
    groups, positions = np.divmod(np.arange(400), 20)
    for seed in range(20):
        has_some = np.random.default_rng(seed).permutation(20)[groups] < holders
        y = np.where(has_some & (positions < 5), 1, -1)
        folds = split(dataset(np.zeros((400, 1)), y), 5, groups).folds
        assert len(set(folds[y > 0])) == holders
        assert np.bincount(folds).tolist() == [80] * 5


def test_groups_that_hold_a_whole_class_leave_it_unlearned():
    X, y = gaussians(np.random.default_rng(0), 20, 2)
    groups = np.unique(np.where(y > 0, -1, np.arange(20)), return_inverse=True)[1]
    held_out, _ = cross_validate(split(dataset(X, y), 5, groups), classifier_of(X, y), no_progress)
    assert held_out.confusion.recalls[1] == 0
    assert split(dataset(X, y), 5, groups * 0).count == 5  # a single group is ignored


def test_folds_of_many_pairs_are_evaluated_alike_in_other_processes(monkeypatch):
    X, y = make_blobs(80, centers=4, cluster_std=3, random_state=0)
    monkeypatch.setattr(cross_validation, "MIN_ROWS_FOR_PROCESSES", 1)
    monkeypatch.setattr(TrainingSet, "train", None)  # so that it cannot be done in this one
    found = held_out(X, y, 3, kernel="rbf", gamma=0.1)
    expected = cross_predicted(X, y, found.folds, gamma=0.1, break_ties=True)
    assert found.predicted.tolist() == expected.tolist() != y.tolist()
