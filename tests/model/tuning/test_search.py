"""The search for the best model, and the honesty of its score."""

from dataclasses import replace
from itertools import combinations, islice

import numpy as np
import pytest
from analyses import classifier_of, dataset
from datasets import gaussians
from scipy.special import expit
from scipy.stats import binomtest
from sklearn.datasets import make_blobs, make_moons
from sklearn.linear_model import LinearRegression
from sklearn.metrics import balanced_accuracy_score, brier_score_loss, r2_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmdesk.model.evaluation.folds import TrainingSet, split
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tuning.brier import brier_losses, decisions_and_margins
from svmdesk.model.tuning.candidates import Scope
from svmdesk.model.tuning.fits import approximate_fits
from svmdesk.model.tuning.scoring import Outcomes
from svmdesk.model.tuning.search import search
from svmdesk.model.tuning.selection import chosen, corrected, highest_or_linear, less_shared_luck
from svmdesk.model.tuning.standings import Candidate, Standings
from svmdesk.model.tuning.tuner import Tuner
from svmdesk.phrasing.tuning import choice_sentence
from svmdesk.runtime.progress import no_progress

BOTH = Scope(Settings(standardize=True), ("linear", "rbf"))
NUMBERS = Scope(Settings(C=None, standardize=True), ("linear", "rbf"), tries_log=True)


def searched(X, y, scope=BOTH):
    *_, result = search(split(dataset(X, y)), scope)
    return result


def bias_corrected(is_right, strata):
    return corrected(Outcomes(is_right, strata), highest_or_linear, no_progress)


def test_on_random_labels_the_score_averages_the_baseline():
    rng, scores = np.random.default_rng(0), []
    for _ in range(12):
        result = searched(rng.normal(size=(60, 8)), rng.permutation(np.arange(60) % 2))
        scores.append((result.corrected.score, result.highest().score))
    honest, highest = np.mean(scores, axis=0)
    assert honest == pytest.approx(0.5, abs=0.035)  # two standard errors of twelve runs
    assert highest > 0.56


@pytest.mark.parametrize("balanced", [False, True])
def test_the_correction_undoes_the_choice_among_coins(balanced):
    rng, found = np.random.default_rng(1), []
    strata = (np.arange(100) < 25).astype(np.int16) * np.int16(balanced)
    for _ in range(100):
        found.append(bias_corrected(rng.random((100, 30)) < 0.7, strata))
    score, low, high = np.array(found).T
    assert score.mean() == pytest.approx(0.7, abs=0.01)
    assert np.mean((low <= 0.7) & (high >= 0.7)) >= 0.95


@pytest.mark.parametrize(("count", "size"), [(9, 20), (40, 4)])
def test_the_correction_undoes_the_choice_among_coins_that_are_tossed_by_group(count, size):
    rng, groups, found = np.random.default_rng(1), np.arange(count).repeat(size), []
    for _ in range(60):
        is_right = rng.random((len(groups), 12)) < rng.beta(3.5, 1.5, (count, 12))[groups]
        outcomes = Outcomes(is_right, np.zeros(len(groups), np.int16), groups)
        score = corrected(outcomes, highest_or_linear, no_progress, 100).score
        found.append((score, is_right.mean(axis=0).max()))
    honest, highest = np.mean(found, axis=0)
    assert highest > 0.76
    assert honest == pytest.approx(0.7, abs=0.02)


def test_the_correction_counts_the_luck_of_outlasting_other_coins():
    rng, scores = np.random.default_rng(0), []
    folds = split(dataset(np.arange(100.0)[:, None], np.arange(100) % 2))
    for _ in range(30):
        tuner = Tuner(folds, False, approximate_fits, highest_or_linear)
        entries = tuner.add(Settings(kernel="rbf", C=C) for C in range(1, 41))
        for entry in entries:
            entry.held_out.predicted[:] = rng.integers(2, size=100)
            entry.margins = dict.fromkeys(range(3), 1.0)
        for index in np.argsort(tuner.outcomes(entries).pooled[0])[-5:]:
            entries[index].margins = dict.fromkeys(range(5), 1.0)
        scores.append(
            tuner.corrected_score(highest_or_linear, no_progress, is_finished=False).score
        )
    assert np.mean(scores) == pytest.approx(0.5, abs=0.02)  # the finalists average 0.56


@pytest.mark.parametrize("absent", [None, 1])
def test_a_margin_is_the_true_classes_lowest_score(absent):
    X, y = make_blobs(48, centers=4, cluster_std=4, random_state=0)
    data, seen = dataset(X, y), np.flatnonzero(y != absent)
    task = data.task.for_fold(seen, keeps_shares=False)
    rows = TrainingSet.of(replace(data.subset(seen), task=task))
    model = rows.train(Settings(C=0.1), None, no_progress)
    margins = decisions_and_margins(model.predictor, X, data.task.truth, no_progress)[1]
    peer = SVC(C=0.1, kernel="linear", tol=1e-9, decision_function_shape="ovo").fit(
        X[seen], y[seen]
    )
    for own, scores, margin in zip(y, peer.decision_function(X), margins, strict=True):
        pairs = zip(combinations(peer.classes_, 2), scores, strict=True)
        leads = [score if own == pair[0] else -score for pair, score in pairs if own in pair]
        assert margin == pytest.approx(min(leads, default=-1), abs=1e-4)


def test_the_brier_score_is_that_of_the_true_probabilities_whatever_the_scale():
    x = np.random.default_rng(0).normal(size=4000)
    chances = expit(2 * x)
    is_positive = np.random.default_rng(1).random(len(x)) < chances
    for scale in (1e-6, 1.0):
        losses = brier_losses(scale * np.where(is_positive, x, -x), np.ones(len(x)))
        assert losses.mean() == pytest.approx(brier_score_loss(is_positive, chances), abs=0.002)


def test_shared_luck_is_subtracted_at_the_baseline_and_not_far_above_it():
    at_chance = less_shared_luck(Interval(0.5, 0.4, 0.6), 0.6, 0.05, 0.5)
    assert at_chance == pytest.approx((0.6 - 0.1323, 0.4 - 0.0323, 0.6), abs=1e-4)  # √1.75 = 1.323
    for clear, error in ((Interval(0.9, 0.8, 0.95), 0.03), (Interval(0.99, 0.9, 1.0), 0.0)):
        assert less_shared_luck(clear, 1.0, error, 0.5) == pytest.approx(clear)


def test_a_group_on_which_a_rival_fails_does_not_widen_the_interval():
    groups, rows = np.arange(720) // 80, np.arange(720)
    steady, brittle = rows % 25 > 0, (rows % 50 > 0) & ((groups != 2) | (rows % 2 == 0))
    outcomes = Outcomes(np.column_stack([steady, brittle]), np.zeros(720, np.int16), groups)
    found = corrected(outcomes, highest_or_linear, no_progress)
    lower, upper = (
        binomtest(round(720 * score), 720).proportion_ci(method="wilson")
        for score in (found.score, steady.mean())
    )
    assert (found.low, found.high) == pytest.approx((lower.low, upper.high), abs=0.002)


def test_a_corrected_interval_does_not_reach_above_the_uncorrected_one():
    best = Candidate(Settings(), 0.96, 0.96, 5)
    standings = Standings((best,), best, 0.01, 5, 0.6, Interval(0.93, 0.8, 1.0))
    assert standings.correct(Interval(0.96, 0.9, 0.98)) == pytest.approx((0.93, 0.8, 0.98))


def test_the_reason_for_a_choice_claims_nothing_about_models_that_were_dropped():
    best, dropped = Candidate(Settings(), 0.96, 0.96, 5), Candidate(Settings(C=9), 0.98, 0.98, 3)
    standings = Standings((best, dropped), best, 0.01, 5, 0.6, Interval(0.93, 0.8, 1.0))
    assert "highest of the 1 model that completed 5 folds (2 were" in choice_sentence(standings)
    rbf = Candidate(Settings(kernel="rbf"), 0.99, 0.99, 5)
    logged = replace(dropped, settings=Settings(log_target=True))
    sentence = choice_sentence(replace(standings, candidates=(best, logged, rbf), best=rbf))
    assert "the best linear model that completed 5 folds reaches only 96" in sentence


def test_a_class_that_is_always_missed_counts_in_full_however_rare():
    strata = (np.arange(100) < 2).astype(np.int16)
    assert bias_corrected((strata == 0)[:, None], strata).score == 0.5


def test_the_correction_leaves_a_clear_winner_its_score():
    is_right = np.random.default_rng(2).random((500, 5)) < [0.6, 0.6, 0.9, 0.6, 0.6]
    found = bias_corrected(is_right, np.zeros(500, np.int16))
    assert found.score == pytest.approx(is_right[:, 2].mean(), abs=0.003)


@pytest.mark.parametrize(("lead", "expected"), [(0, 1), (2, 1), (3, 2)])
def test_a_line_is_preferred_within_half_a_standard_error_of_the_difference(lead, expected):
    # The two disagree on about 25 rows, so the difference has a standard error of about 5 rows.
    is_right = np.ones((1000, 3), np.bool_)
    is_right[:100, 0] = is_right[: 12 + lead, 1] = is_right[-12:, 2] = False
    outcomes = Outcomes(is_right, np.zeros(1000, np.int16), linear_count=2)
    assert chosen(outcomes, highest_or_linear) == expected


def test_on_moons_it_matches_a_grid_search_on_fresh_rows_and_drops_the_hopeless():
    X, y = make_moons(4400, noise=0.25, random_state=0)
    result = searched(X[:400], y[:400])
    grid = {"svc__C": [0.1, 1, 10, 100], "svc__gamma": [0.1, 0.3, 1, 3]}
    peer = GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid).fit(X[:400], y[:400])
    own = classifier_of(X[:400], y[:400], **vars(result.best.settings))
    fresh = np.mean(own.decide(X[400:]).predicted == y[400:])
    assert fresh > peer.score(X[400:], y[400:]) - result.error
    assert result.corrected.low < fresh < result.corrected.high
    assert any(candidate.folds < 5 for candidate in result.candidates)
    assert result.highest("linear").folds == 5


def test_the_grid_grows_towards_a_best_that_lies_beyond_its_edge():
    X = np.random.default_rng(0).uniform(0, 4, (500, 2))
    stages = list(search(split(dataset(X, np.floor(X).sum(axis=1) % 2)), BOTH))
    first = max(candidate.settings.gamma or 0 for candidate in stages[1].candidates)
    assert stages[-1].highest().settings.gamma > first
    assert [stage.is_finished for stage in stages] == [False] * (len(stages) - 1) + [True]


def test_the_grid_does_not_grow_along_a_plateau():
    # The classes are far apart but for one row of each, which every model gets wrong.
    X, y = gaussians(np.random.default_rng(0), 60, 2, 40)
    y[[y.argmin(), y.argmax()]] *= -1
    stages = list(search(split(dataset(X, y)), BOTH))
    assert len(stages[-1].candidates) == 5 + 3 * 4  # the first grids
    assert stages[0].best.settings.is_linear and len(stages[0].candidates) <= 5


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_balanced_search_fits_its_candidates_with_balanced_class_weights(kernel):
    X, y = gaussians(np.random.default_rng(0), 63, 2, 1.5, positive_share=0.15)
    shared, folds = {"kernel": kernel, "C": 0.3, "gamma": 0.5}, split(dataset(X, y)).folds
    found = searched(X, y, Scope(Settings(balanced=True, **shared), (kernel,), True)).best
    models = (SVC(class_weight=weights, tol=1e-9, **shared) for weights in ("balanced", None))
    expected, unweighted = (
        balanced_accuracy_score(y, cross_val_predict(model, X, y, cv=PredefinedSplit(folds)))
        for model in models
    )
    assert found.score == pytest.approx(expected)
    assert expected > unweighted + 0.05


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_folds_of_a_search_keep_the_class_shares_of_the_table(kernel):
    X, y = make_blobs(34, centers=[[0, 0], [8, 0]], random_state=0)
    scope = Scope(Settings(C=0.003, gamma=0.02, standardize=True), (kernel,), has_fixed_cost=True)
    assert searched(X, y, scope).best.accuracy == 1


@pytest.mark.parametrize("groups", [None, np.arange(60) % 5])
def test_a_search_that_is_stopped_is_corrected_for_the_folds_that_it_saw(groups):
    rng, biases = np.random.default_rng(0), []
    for _ in range(5):
        data = dataset(rng.normal(size=(60, 8)), rng.permutation(np.arange(60) % 2))
        _, early = islice(search(split(data, 5, groups), BOTH), 2)
        assert (early.best.folds, early.is_finished) == (1, False)
        bias = max(0, early.best.score - early.corrected.score)
        assert early.correct(Interval(0.6, 0.4, 0.8)).score == pytest.approx(0.6 - bias / 5)
        biases.append(bias)
    assert np.mean(biases) > 0.03


def test_what_is_fixed_is_not_searched():
    X, y = gaussians(np.random.default_rng(0), 60, 2)
    result = searched(X, y, Scope(Settings(C=7.0), ("rbf",), has_fixed_cost=True))
    assert {(c.settings.kernel, c.settings.C) for c in result.candidates} == {("rbf", 7)}
    result = searched(X, y, Scope(Settings(gamma=0.25), ("poly",)))
    assert {c.settings.gamma for c in result.candidates} == {0.25}
    assert len(result.candidates) >= 4


def test_no_kernel_is_fitted_once_a_line_makes_no_error():
    result = searched(*gaussians(np.random.default_rng(0), 60, 2, 40))
    assert {each.settings.kernel for each in result.candidates} == {"linear"}
    assert (result.best.score, result.best.folds) == (1, 5)
    assert "no other model could do better" in choice_sentence(result)


def test_weighed_columns_win_among_useless_ones_and_the_reason_says_so():
    X = np.random.default_rng(0).normal(size=(120, 8))
    result = searched(X, np.sign(X[:, 0] * X[:, 1]), replace(BOTH, weighed_kernels=("rbf",)))
    assert choice_sentence(result).startswith("RBF on weighed columns, C = ")
    plain = max(c.score for c in result.leaders if not c.settings.weigh_columns)
    assert result.corrected.score > 0.85 > plain


def regressed(X, y, **scope):
    data = replace(dataset(X, np.arange(len(y)) % 2), task=Regression("y", y))
    *_, result = search(split(data), replace(NUMBERS, **scope))
    return result


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_a_label_of_products_is_logged_whatever_its_units(unit):
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (80, 3))
    y = unit * np.exp(X @ [1, 2, -1] + rng.normal(0, 0.05, 80))
    result = regressed(X, y, kernels=("linear",))
    assert result.best.settings.log_target and result.corrected.score > 0.97
    # Least squares bounds what a line can do without the log, and C must reach far enough for it.
    least_squares = cross_val_predict(LinearRegression(), X, y)
    plain = max(c.score for c in result.candidates if c.folds and not c.settings.log_target)
    assert plain > r2_score(y, least_squares) - 0.2
    assert not any(c.settings.log_target for c in regressed(X, y - y.mean()).candidates)


def test_a_label_without_noise_gets_a_narrower_tube():
    X = np.random.default_rng(0).uniform(-3, 3, (60, 1))
    result = regressed(X, y := np.sin(X[:, 0]))
    assert result.best.settings.epsilon < y.std() / 20
    assert result.corrected.score > 0.995
    assert "R²" in choice_sentence(result)


def test_a_negative_r_squared_is_corrected_downward():
    best = Candidate(Settings(), -0.1, -0.1, 5)
    standings = Standings((best,), best, 0.1, 5, 0.0, Interval(-0.15, -0.3, 0.0), task="regress")
    assert standings.correct(Interval(-0.1, -0.2, 0.0)) == pytest.approx((-0.15, -0.3, 0.0))


def test_one_wild_prediction_of_a_rival_does_not_decide_the_correction():
    row_scores = 1 - np.random.default_rng(0).chisquare(1, (200, 1)) * [0.12, 0.1]
    row_scores[0, 1] = -1e6
    found = bias_corrected(row_scores, np.zeros(200, np.int16))
    assert found.score == pytest.approx(row_scores[:, 0].mean(), abs=0.02)
