"""The one-class SVM, against its own mathematics and scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from analyses import dataset, encoded
from kernel_proofs import true_matrix
from sklearn.svm import OneClassSVM

from svmdesk.model.errors import InputError
from svmdesk.model.learning.training import train
from svmdesk.model.tasks.outliers import UNUSUAL, Outliers

X, NEW = np.random.default_rng(0).normal(size=(2, 60, 2)) * [1, 30] + [0, 1000]


def model_of(X, start=None, **settings):
    rows = replace(dataset(X, np.ones(len(X))), task=Outliers.unlabelled(len(X)))
    return train(*encoded(rows), replace(Outliers.DEFAULTS, **settings), start)


def standardised(rows, by=X):
    return (rows - by.mean(axis=0)) / by.std(axis=0)


@pytest.mark.parametrize("gamma", [None, 1e-4, 50.0])
@pytest.mark.parametrize("distinct", [60, 9])
def test_the_gap_holds_and_nu_bounds_the_unusual_rows_and_the_support_vectors(distinct, gamma):
    rows, model = X[np.arange(60) % distinct], None
    Z = standardised(rows, rows)
    for nu in (1e-12, 0.01, 0.1, 0.25, 0.5, 1.0):
        model = model_of(rows, model, nu=nu, gamma=gamma)  # each from the last, as by a slider
        alpha, rho = model.machines[0].beta, -model.machines[0].b
        assert 0 <= alpha.min() <= alpha.max() <= 1 / (nu * 60)
        assert alpha.sum() == pytest.approx(1, abs=1e-12)
        sums = true_matrix(model.kernel, Z, Z) @ alpha
        loss = (rho - sums)[rho - sums > 1e-13].sum() / (nu * 60)
        assert alpha @ sums / 2 - rho + loss == pytest.approx(-alpha @ sums / 2, rel=1e-9)
        assert model.objective == pytest.approx(-alpha @ sums / 2, rel=1e-9)
        is_unusual = model.decide(rows).predicted == UNUSUAL
        assert is_unusual.sum() <= nu * 60 <= len(model.support)
        assert np.array_equal(is_unusual, model.training.predicted == UNUSUAL)
        assert np.array_equal(is_unusual, model.machines[0].slack > 0)
        assert not model.decide(rows).scores[model.machines[0].is_on_margin].any()


def test_new_rows_score_as_in_scikit_learn():
    theirs = OneClassSVM(nu=0.1, gamma=0.5, tol=1e-9).fit(standardised(X))
    expected, ours = theirs.decision_function(standardised(NEW)) / 6, model_of(X).decide(NEW)
    assert ours.scores == pytest.approx(expected, abs=1e-6)
    assert np.array_equal(ours.predicted == UNUSUAL, expected < 0)


def test_two_points_share_the_weight():
    (machine,) = model_of(np.array([[0.0], [1]]), standardize=False, gamma=1.0).machines
    assert (*machine.beta, -machine.b) == pytest.approx((0.5, 0.5, (1 + np.exp(-1)) / 2))


def test_the_columns_units_change_nothing():
    scores = model_of(X * [1e6, 1e-6]).decide(NEW * [1e6, 1e-6]).scores
    assert scores == pytest.approx(model_of(X).decide(NEW).scores, abs=1e-9)


@pytest.mark.parametrize("count", [1, 5])
def test_rows_that_are_all_equal_are_usual_and_any_other_is_not(count):
    model = model_of(np.ones((count, 2)))
    assert model.decide(np.array([[1.0, 1], [1, 1.01]])).predicted.tolist() == [0, UNUSUAL]


@pytest.mark.parametrize("kernel", ["linear", "poly"])
def test_a_kernel_that_does_not_fall_with_distance_is_refused(kernel):
    with pytest.raises(InputError, match="falls with distance"):
        model_of(X, kernel=kernel)
