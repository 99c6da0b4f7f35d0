"""Choosing C."""

import math

import numpy as np
import pytest
from analyses import classifier_of, dataset, encoded, swept
from datasets import ISLR, LI_HANG, ZAKI, arrays, gaussians
from oracle import cross_predicted
from sklearn.datasets import make_blobs
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import svmdesk
from svmdesk.model.evaluation.folds import assign_folds, split
from svmdesk.model.settings import Settings
from svmdesk.model.tuning.grids import cost_range, hard_threshold
from svmdesk.model.tuning.sweep import sweep
from svmdesk.phrasing.tuning import sweep_notes
from svmdesk.runtime.progress import no_progress


def test_folds_are_stratified_and_repeatable():
    y = np.where(np.arange(103) < 13, 1.0, -1.0)
    folds = assign_folds(y, 5)
    assert sorted(np.bincount(folds[y > 0])) == [2, 2, 3, 3, 3]
    assert np.bincount(folds[y < 0]).tolist() == [18] * 5
    assert (folds == assign_folds(y, 5)).all()


def test_each_fold_is_standardised_and_balanced_on_its_own():
    X, y = gaussians(np.random.default_rng(2), 60, 2, 1.5, positive_share=0.3)
    X[5] *= 40  # it would change the scale of any fold that it leaked into
    data, settings = dataset(X, y), Settings(standardize=True, balanced=True)
    folds = assign_folds(y, 5)
    for trial in swept(data, settings).trials[::4]:
        for fold in range(5):
            held = folds == fold
            alone = classifier_of(X[~held], y[~held], C=trial.C, standardize=True, balanced=True)
            expected = alone.decide(X[held])
            assert trial.held_out.scores[held] == pytest.approx(expected.scores, rel=1e-6)
            assert (trial.held_out.predicted[held] == expected.predicted).all()


def test_the_best_c_is_the_widest_margin_within_one_standard_error():
    result = swept(dataset(*gaussians(np.random.default_rng(0), 150, 2)), Settings())
    top = max(trial.held_out.confusion.accuracy for trial in result.trials)
    least = top - math.sqrt(top * (1 - top) / 150)
    good = [trial for trial in result.trials if trial.held_out.confusion.accuracy >= least]
    assert result.best.margin == max(trial.margin for trial in good)
    assert result.trials[0].C < result.best.C < result.trials[-1].C


def test_on_random_labels_a_model_from_the_grid_is_corrected_to_the_baseline():
    rng, scores = np.random.default_rng(0), []
    for _ in range(12):
        data = dataset(rng.normal(size=(60, 8)), rng.permutation(np.arange(60) % 2))
        grid = swept(data, Settings(kernel="rbf"))
        top = max(grid.trials, key=lambda trial: trial.score)
        corrected = [
            grid.picking(trial).correct(trial.held_out.interval(False)).score
            for trial in (grid.best, top)
        ]
        scores.append((*corrected, top.score))
    *honest, highest = np.mean(scores, axis=0)
    assert honest == pytest.approx([0.5, 0.5], abs=0.035)  # two standard errors of twelve runs
    assert highest > 0.56


def test_a_poor_model_that_the_user_picks_keeps_its_own_score():
    X, y = gaussians(np.random.default_rng(0), 60, 2, 5, positive_share=0.3)
    grid = swept(dataset(X, y), Settings())
    poor = grid.trials[0]
    assert poor.score == np.mean(y < 0) < grid.best.score
    assert grid.picking(poor).correct(poor.held_out.interval(False)).score == poor.score


def test_the_range_follows_the_datas_scale():
    X, y = gaussians(np.random.default_rng(0), 100, 2)
    assert cost_range(*encoded(dataset(X * 1e4, y)), Settings(), None)[0] < 1e-9
    assert cost_range(*encoded(dataset(X / 1e4, y)), Settings(), None)[-1] > 1e9


def test_soft_equals_hard_from_the_smallest_possible_c():
    rows = [(0, 0, -1), (0, 1, -1), (0, 5, -1), (2, 0, 1), (2, 0.1, 1), (2, 0.2, 1)]
    for X, y in map(arrays, (rows, ISLR, LI_HANG, [*LI_HANG, *LI_HANG[:2]])):
        C = hard_threshold(*encoded(dataset(X, y)), Settings(), no_progress)
        assert svmdesk.fit(X, y, math.inf).alpha.max() >= C
        assert not svmdesk.fit(X, y, C * (1 + 1e-8)).slack.any()
        assert svmdesk.fit(X, y, C * (1 - 1e-6)).slack.any()
    assert hard_threshold(*encoded(dataset(*arrays(ZAKI))), Settings(), no_progress) is None


@pytest.mark.parametrize(("rows", "folds", "words"), [(ISLR, 3, "3 folds"), (LI_HANG, 0, "none")])
def test_too_few_points_for_five_folds(rows, folds, words):
    result = swept(dataset(*arrays(rows)), Settings())
    assert (result.split.count if result.split else 0) == folds
    assert words in sweep_notes(result)[0]
    assert (result.best is None) == (folds == 0)


@pytest.mark.parametrize("class_count", [2, 3])
def test_the_grid_of_a_kernel_is_scikit_learns(class_count):
    X, y = make_blobs(90, 2, centers=class_count, cluster_std=2.5, random_state=1)
    X = X * [1, 30]
    data, settings = dataset(X, y), Settings(kernel="rbf", standardize=True)
    result = swept(data, settings)
    assert len(result.trials) == 54 and result.is_whole
    folds = assign_folds(data.classification.membership, 5)
    for trial in result.trials[3::7]:
        svc = SVC(C=trial.C, gamma=trial.gamma, tol=1e-7, break_ties=True)
        model = make_pipeline(StandardScaler(), svc)
        parameters = {"C": trial.C, "gamma": trial.gamma, "break_ties": True}
        expected = cross_predicted(X, y, folds, standardize=True, **parameters)
        assert (trial.held_out.predicted == expected).all(), (trial.C, trial.gamma)
        assert trial.training_score == model.fit(X, y).score(X, y)


def test_the_grid_fills_one_gamma_at_a_time_and_keeps_one_that_is_given():
    data = dataset(*gaussians(np.random.default_rng(0), 40, 2))
    stages = list(sweep(data, Settings(kernel="rbf"), split(data)))
    assert [len(stage.trials) for stage in stages] == list(range(0, 55, 9))
    assert [stage.is_whole for stage in stages] == [False] * 6 + [True]
    assert {trial.gamma for trial in swept(data, Settings(kernel="poly", gamma=0.7)).trials} == {
        0.7
    }
