"""Every figure of an evaluation, against scikit-learn, SciPy or simulation."""

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import RidgeClassifier

from svmdesk.model.evaluation.calibration import calibrate
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.evaluation.ranking import Ranking
from svmdesk.model.rows import Rows
from svmdesk.model.tasks.classification import Classification


def held_out_of(truth, scores=None, predicted=None, groups=None):
    rows, names = np.arange(len(truth)), tuple("abcd"[: max(2, max(truth) + 1)])
    labelled = Rows(Classification("y", names, np.array(truth, np.int16)), rows, rows)
    scores = np.zeros(len(truth)) if scores is None else scores
    predicted = scores >= 0 if predicted is None else predicted
    return HeldOut(labelled, rows * 0, np.array(predicted, np.int16), scores, groups)


def noisy(seed, count=200):
    rng = np.random.default_rng(seed)
    truth = (rng.random(count) < 0.3).astype(int)
    return truth, np.round(1.5 * truth - 1 + rng.normal(size=count), 1)  # with many ties


@pytest.mark.parametrize("seed", range(3))
def test_roc_and_precision_recall(seed):
    truth, scores = noisy(seed)
    ranking = Ranking.of(held_out_of(truth, scores))
    alarms, recalls, thresholds = metrics.roc_curve(truth, scores, drop_intermediate=False)
    assert ranking.false_alarm_rates == pytest.approx(alarms[1:])
    assert ranking.recalls == pytest.approx(recalls[1:])
    assert ranking.thresholds == pytest.approx(thresholds[1:])
    assert ranking.precisions == pytest.approx(
        metrics.precision_recall_curve(truth, scores)[0][-2::-1]
    )
    assert ranking.auc == pytest.approx(metrics.roc_auc_score(truth, scores))
    assert ranking.average_precision == pytest.approx(
        metrics.average_precision_score(truth, scores)
    )
    for place in range(len(thresholds) - 1):
        passing = scores >= ranking.threshold_for(place)
        assert (passing == (scores >= thresholds[place + 1])).all()


@pytest.mark.parametrize("scale", [1e-12, 1, 1e6])
def test_scores_that_differ_only_by_rounding_are_tied(scale):
    truth, scores = noisy(0)
    levels = np.sign(scores.round())
    ranking = Ranking.of(held_out_of(truth, scale * (levels + 1e-14 * truth * (levels != 0))))
    assert len(ranking.thresholds) == 3
    assert ranking.auc == pytest.approx(metrics.roc_auc_score(truth, levels))


def test_one_huge_score_does_not_tie_the_others():
    truth, scores = noisy(0)
    scores[0] = 1e15
    ranking = Ranking.of(held_out_of(truth, scores + 1e-14 * truth))
    assert ranking.auc == pytest.approx(metrics.roc_auc_score(truth, scores))


def test_precision_and_recall_of_each_class():
    rng = np.random.default_rng(0)
    truth, predicted = rng.integers(4, size=80), rng.integers(3, size=80)
    confusion = held_out_of(truth, predicted=predicted).confusion
    expected = metrics.precision_recall_fscore_support(
        truth, predicted, average=None, zero_division=np.nan
    )
    assert confusion.precisions == pytest.approx(expected[0], nan_ok=True)
    assert confusion.recalls == pytest.approx(expected[1])
    assert (confusion.counts == metrics.confusion_matrix(truth, predicted)).all()
    assert confusion.score(True) == pytest.approx(metrics.balanced_accuracy_score(truth, predicted))


@pytest.mark.parametrize("right", [0, 7, 33, 40])
def test_the_interval_is_wilsons(right):
    truth = np.arange(40) % 2
    held_out = held_out_of(truth, predicted=np.where(np.arange(40) < right, truth, 1 - truth))
    expected = binomtest(right, 40).proportion_ci(method="wilson")
    assert held_out.interval(False) == pytest.approx((right / 40, *expected))


@pytest.mark.parametrize("right", [31, 40])
def test_groups_whose_rows_err_together_count_as_one_row_each(right):
    truth, groups = np.arange(400) % 2, np.arange(400) // 10
    held_out = held_out_of(
        truth, predicted=np.where(groups < right, truth, 1 - truth), groups=groups
    )
    expected = binomtest(right, 40).proportion_ci(method="wilson")
    assert held_out.interval(False) == pytest.approx((right / 40, *expected))


def test_with_a_rare_class_the_balanced_interval_holds_the_true_score_as_often_as_it_says():
    rng, truth, hits = np.random.default_rng(0), (np.arange(400) < 30) * 1, 0
    for _ in range(400):
        predicted = np.where(rng.random(400) < 0.8, truth, 1 - truth)
        _, low, high = held_out_of(truth, predicted=predicted).interval(balanced=True)
        hits += low <= 0.8 <= high
    assert 0.92 < hits / 400 < 0.99


def test_the_balanced_interval_allows_for_errors_that_all_fall_on_the_rare_class():
    rng, truth, hits = np.random.default_rng(0), (np.arange(600) < 60) * 1, 0
    for _ in range(1000):
        predicted = np.where(rng.random(600) < np.where(truth, 0.8, 0.99), truth, 1 - truth)
        _, low, high = held_out_of(truth, predicted=predicted).interval(balanced=True)
        hits += low <= (0.8 + 0.99) / 2 <= high
    assert 0.93 < hits / 1000 < 0.98


@pytest.mark.parametrize("count", [3, 5, 30])
def test_however_few_the_groups_the_interval_holds_the_true_score_as_often_as_it_says(count):
    rng, hits = np.random.default_rng(0), 0
    groups, truth = np.arange(40 * count) // 40, np.arange(40 * count) % 2
    for _ in range(600):
        is_right = rng.random(len(truth)) < rng.beta(8, 2, count)[groups]
        held_out = held_out_of(truth, predicted=np.where(is_right, truth, 1 - truth), groups=groups)
        _, low, high = held_out.interval(balanced=False)
        hits += low <= 0.8 <= high
    assert 0.92 < hits / 600 < 0.99


@pytest.mark.parametrize("seed", range(3))
def test_probabilities_are_platts(seed):
    truth, scores = noisy(seed)
    passing_on = RidgeClassifier().fit(scores[:, None], truth)
    passing_on.coef_, passing_on.intercept_ = np.ones((1, 1)), np.zeros(1)
    platt = CalibratedClassifierCV(FrozenEstimator(passing_on)).fit(scores[:, None], truth)
    expected = platt.predict_proba(scores[:, None])[:, 1]
    assert calibrate(held_out_of(truth, scores)).probabilities(scores) == pytest.approx(
        expected, abs=1e-5
    )


def test_the_curve_never_falls_and_never_reaches_certainty():
    truth = np.array([0, 0, 0, 1, 1])
    backwards = calibrate(held_out_of(truth, 1.0 - 2 * truth))
    assert backwards.slope == 0 and backwards.threshold_for(1, 1) is None
    assert backwards.probability(9) == pytest.approx((3 / 5 + 2 * 3 / 4) / 5)
    apart = calibrate(held_out_of(truth, 2.0 * truth - 1))
    assert [apart.probability(-1), apart.probability(1)] == pytest.approx([1 / 5, 3 / 4])


def test_the_threshold_for_costs_is_where_both_errors_cost_the_same():
    calibration = calibrate(held_out_of(*noisy(0)))
    chance = calibration.probability(calibration.threshold_for(miss=4, false_alarm=1))
    assert chance * 4 == pytest.approx(1 - chance)
