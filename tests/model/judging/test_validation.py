"""Folds, groups and leaving one out."""

import numpy as np
import pytest
from analyses import classifier_of, dataset
from datasets import gaussians
from sklearn.datasets import make_blobs
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmdesk.model.errors import InputError
from svmdesk.model.judging import validation
from svmdesk.model.judging.folds import split
from svmdesk.model.progress import unwatched


def held_out(X, y, folds, **settings):
    whole = classifier_of(X, y, **settings)
    return validation.cross_validate(split(dataset(X, y), folds), whole, unwatched)[0]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_leaving_one_out_is_scikit_learns_and_refits_no_more_than_it_must(
    kernel, standardize, monkeypatch
):
    X, y = gaussians(np.random.default_rng(1), 40, 2, 2.5)
    fits, train = [], validation.train
    monkeypatch.setattr(validation, "train", lambda *given: fits.append(1) or train(*given))
    found = held_out(X, y, None, kernel=kernel, gamma=0.3, C=3.0, standardize=standardize)
    scaler = StandardScaler(with_mean=standardize, with_std=standardize)
    model = make_pipeline(scaler, SVC(C=3, kernel=kernel, gamma=0.3, tol=1e-9))
    expected = cross_val_predict(model, X, y, cv=LeaveOneOut(), method="decision_function")
    assert found.scores == pytest.approx(expected, abs=1e-4)
    assert len(fits) == (40 if standardize else len(model.fit(X, y)[-1].support_))


def test_a_row_without_alpha_is_refitted_if_it_alone_holds_b_in_place():
    X, y = np.array([[2.0, 3, 2, 2, 3, 2, 1]]).T, np.array([-1, -1, 1, 1, 1, -1, 1])
    whole = classifier_of(X, y, C=10.0)
    assert 6 not in whole.support and whole.machines[0].b_range == (1, 1)
    # Without it, the classes mirror each other: w = 0, and b is the middle of −1 to 1.
    assert held_out(X, y, None, C=10.0).scores[6] == 0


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
    groups, places = np.divmod(np.arange(400), 20)
    for seed in range(20):
        has_some = np.random.default_rng(seed).permutation(20)[groups] < holders
        y = np.where(has_some & (places < 5), 1, -1)
        folds = split(dataset(np.zeros((400, 1)), y), 5, groups).folds
        assert len(set(folds[y > 0])) == holders
        assert np.bincount(folds).tolist() == [80] * 5


def test_groups_that_hold_a_whole_class_are_refused():
    X, y = gaussians(np.random.default_rng(0), 20, 2)
    groups = np.unique(np.where(y > 0, -1, np.arange(20)), return_inverse=True)[1]
    with pytest.raises(InputError, match="“1” is in one group"):
        split(dataset(X, y), 5, groups)


def test_folds_of_many_pairs_are_judged_alike_in_other_processes(monkeypatch):
    X, y = make_blobs(80, centers=4, cluster_std=3, random_state=0)
    monkeypatch.setattr(validation, "_WORTH_PROCESSES", 1)
    monkeypatch.setattr(validation, "train", None)  # so that it cannot be done in this one
    found = held_out(X, y, 3, kernel="rbf", gamma=0.1)
    model = SVC(gamma=0.1, tol=1e-9, break_ties=True)
    expected = cross_val_predict(model, X, y, cv=PredefinedSplit(found.folds))
    assert found.predicted.tolist() == expected.tolist() != y.tolist()
