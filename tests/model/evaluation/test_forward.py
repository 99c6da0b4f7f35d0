import numpy as np
import pytest
from analyses import classifier_of, dataset
from datasets import gaussians
from sklearn.model_selection import TimeSeriesSplit
from sklearn.svm import SVC

from svmdesk.model.evaluation.cross_validation import cross_validate
from svmdesk.model.evaluation.folds import forward_split
from svmdesk.model.evaluation.forward import runs_of
from svmdesk.runtime.progress import no_progress


def test_each_run_is_scored_by_a_plain_model_of_all_earlier_rows():
    rng = np.random.default_rng(0)
    (X, y), times = gaussians(rng, 120, 3, 1.5), rng.permutation(120)
    order, expected = times.argsort(), np.full(120, np.nan)
    for seen, held in TimeSeriesSplit(5).split(order):
        peer = SVC(kernel="linear", tol=1e-9).fit(X[order[seen]], y[order[seen]])
        expected[order[held]] = peer.decision_function(X[order[held]])
    folds = forward_split(dataset(X, y), 5, times.astype(float))
    held_out, _ = cross_validate(folds, classifier_of(X, y), no_progress)
    assert held_out.rows.rows.tolist() == np.flatnonzero(times >= 20).tolist()
    assert held_out.scores == pytest.approx(expected[times >= 20], abs=1e-3)


def test_runs_follow_the_times_and_never_divide_one():
    rng = np.random.default_rng(0)
    for _ in range(100):
        times = np.sort(rng.geometric(rng.uniform(0.05, 0.9), 50)).astype(float)
        steps = np.diff(runs_of(times, 6))
        assert set(steps) <= {0, 1} and not steps[np.diff(times) == 0].any()
        assert steps.sum() + 1 == min(6, len(set(times)))
