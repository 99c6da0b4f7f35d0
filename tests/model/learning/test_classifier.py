"""Several classes: the pairs, their vote, and what a small change solves again."""

from dataclasses import replace

import numpy as np
import pytest
from analyses import classifier_of, dataset, encoded
from datasets import blobs
from proofs import assert_optimal
from sklearn.metrics import confusion_matrix
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmdesk.model.errors import NotSeparable
from svmdesk.model.learning.training import train
from svmdesk.model.settings import Settings


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("standardize", [False, True])
def test_pairs_and_votes_are_scikit_learns(standardize, balanced):
    random = np.random.default_rng(1)
    X, y = blobs(random, 150, 3, 5)
    X *= [1, 4, 0.3]
    ours = classifier_of(X, y, standardize=standardize, balanced=balanced)
    scaler = StandardScaler(with_mean=standardize, with_std=standardize).fit(X)
    weight = "balanced" if balanced else None
    theirs = SVC(kernel="linear", tol=1e-9, class_weight=weight, break_ties=True)
    theirs.fit(scaler.transform(X), y)
    new = random.normal(size=(3000, 3)) * [2, 8, 0.6]
    decisions = ours.decide(new)
    assert (decisions.predicted == theirs.predict(scaler.transform(new))).all()
    expected = confusion_matrix(y, theirs.predict(scaler.transform(X)))
    assert ours.confusion.counts.tolist() == expected.tolist()
    assert ours.support.tolist() == sorted(theirs.support_)
    theirs.set_params(decision_function_shape="ovo", break_ties=False)
    pair_scores = -theirs.decision_function(scaler.transform(new))
    assert ours.pair_scores(new) == pytest.approx(pair_scores, abs=1e-3)
    # Some of these points are ties, or the test would not try the rule for them.
    assert (theirs.predict(scaler.transform(new)) != decisions.predicted).any()
    first = decisions.predicted == 0  # it is the −1 class of the first four pairs
    assert decisions.scores[first] == pytest.approx(-pair_scores[first, :4].max(axis=1), abs=1e-3)


def test_each_pair_is_proved_with_the_costs_of_all_classes():
    X, y = blobs(np.random.default_rng(2), 90, 2, 4)
    for machine in classifier_of(X, y, C=3, balanced=True).machines:
        rows = np.isin(y, machine.pair)
        costs = 3 * (90 / (4 * np.bincount(y)))[y[rows]]
        assert_optimal(
            machine.solution, X[rows], np.where(y[rows] == machine.pair[1], 1, -1), costs
        )


def test_an_overlap_in_one_pair_leaves_no_hard_margin():
    X = np.array([[0.0], [1], [5], [7], [6], [8]])
    with pytest.raises(NotSeparable):
        classifier_of(X, np.array([0, 0, 1, 1, 2, 2]), hard=True)


@pytest.mark.parametrize(
    ("settings", "kept"),
    [(Settings(), 3), (Settings(balanced=True), 3), (Settings(standardize=True), 0)],
)
def test_a_moved_point_refits_only_the_pairs_that_it_touches(settings, kept):
    X, y = blobs(np.random.default_rng(3), 80, 2, 4)
    before = train(*encoded(dataset(X, y)), settings)
    X = X.copy()
    X[np.flatnonzero(y == 1)[0]] += 3
    after = train(*encoded(dataset(X, y)), settings, before)
    pairs = list(zip(before.machines, after.machines, strict=True))
    assert [old.pair for old, new in pairs if old.solution is new.solution] == [
        (0, 2),
        (0, 3),
        (2, 3),
    ][:kept]
    cold = train(*encoded(dataset(X, y)), settings)
    assert after.pair_scores(X) == pytest.approx(cold.pair_scores(X))


@pytest.mark.parametrize("change", ["C", "a class's size"])
def test_no_pair_is_kept_once_its_costs_have_changed(change):
    X, y = blobs(np.random.default_rng(4), 80, 2, 4)
    settings = Settings(balanced=True)
    before = train(*encoded(dataset(X, y)), settings)
    if change == "C":
        settings = replace(settings, C=0.1)
    else:
        X, y = X[:-1], y[:-1]
    warm, cold = (train(*encoded(dataset(X, y)), settings, start) for start in (before, None))
    assert warm.objective == pytest.approx(cold.objective, rel=1e-10)


def test_progress_rises_through_the_pairs_and_can_stop_them():
    seen = []

    def progress(fraction):
        seen.append(fraction)
        if fraction > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(
            *encoded(dataset(*blobs(np.random.default_rng(5), 80, 2, 5))),
            Settings(),
            progress=progress,
        )
    assert seen == sorted(seen)
    assert len(set(seen)) == 7
