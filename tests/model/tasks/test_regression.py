"""ε-regression, against its own mathematics and scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from analyses import dataset, encoded
from kernel_proofs import true_matrix
from sklearn.metrics import r2_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVR

from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.cross_validation import cross_validate
from svmdesk.model.evaluation.folds import split
from svmdesk.model.learning.training import train
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tuning.candidates import Scope
from svmdesk.model.tuning.search import search
from svmdesk.model.tuning.sweep import sweep
from svmdesk.runtime.progress import no_progress

EPSILON = 0.1

rng = np.random.default_rng(0)
X, NEW = rng.uniform(-2, 2, (2, 80, 2))
y = np.sin(2 * X[:, 0]) + X[:, 1] / 2 + rng.normal(0, 0.1, len(X))


def numbers(X, y):
    return replace(dataset(X, np.ones(len(X))), task=Regression("y", np.array(y, float)))


def model_of(X, y, start=None, **settings):
    return train(*encoded(numbers(X, y)), replace(Regression.DEFAULTS, **settings), start)


def assert_optimal(model, X, y, C, epsilon):
    """The gap, recomputed from the rows' β and b alone."""
    (machine,) = model.machines
    beta = machine.beta
    K = X @ X.T if model.kernel is None else true_matrix(model.kernel, X, X)
    residuals = y - K @ beta - machine.b
    slack = np.maximum(np.abs(residuals) - epsilon, 0)
    assert np.abs(beta).max() <= C * (1 + 1e-15)
    assert abs(beta.sum()) <= 1e-12 * np.abs(beta).sum()
    primal = beta @ K @ beta / 2 + C * slack.sum()
    dual = beta @ (y - y.mean()) - epsilon * np.abs(beta).sum() - beta @ K @ beta / 2
    assert abs(primal - dual) <= 1e-9 * primal
    assert model.objective == pytest.approx(primal, rel=1e-9, abs=0)
    assert machine.slack == pytest.approx(slack, abs=1e-9 * y.std())
    assert model.training.scores == pytest.approx(y - residuals, abs=1e-9 * y.std())
    assert machine.is_on_margin[(beta != 0) & (np.abs(beta) < C * (1 - 1e-9))].all()


DATA = numbers(X, y)
EACH_KERNEL = pytest.mark.parametrize(
    "settings",
    [Settings(C=2.0, epsilon=EPSILON, kernel=name, gamma=0.7) for name in ("linear", "rbf")],
    ids=["linear", "rbf"],
)


def svr(settings):
    gamma = settings.gamma or 1.0
    return SVR(kernel=settings.kernel, C=settings.C, gamma=gamma, epsilon=EPSILON, tol=1e-9)


def svr_held_out(settings, folds):
    return cross_val_predict(svr(settings), X, y, cv=PredefinedSplit(folds.folds))


@EACH_KERNEL
def test_training_gives_scikit_learns_model(settings):
    model, theirs = train(*encoded(DATA), settings), svr(settings).fit(X, y)
    assert abs(model.duality_gap) <= 1e-9
    assert model.decide(NEW).predicted == pytest.approx(theirs.predict(NEW), abs=1e-4)
    assert model.support.tolist() == theirs.support_.tolist()
    assert model.machines[0].beta[model.support] == pytest.approx(theirs.dual_coef_[0], abs=1e-3)


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize("epsilon", [None, 0.0])
@pytest.mark.parametrize("shape", ["plain", "repeated rows", "tied labels", "1e9", "1e-9"])
def test_the_gap_holds_when_it_is_recomputed(shape, epsilon, kernel):
    rows = np.arange(40) % (12 if shape == "repeated rows" else 40)
    labels = {"tied labels": y.round(), "1e9": 1e9 * (3 + y), "1e-9": 1e-9 * (3 + y)}.get(shape, y)
    model, s = model_of(X[rows], labels[:40], kernel=kernel, epsilon=epsilon), labels[:40].std()
    assert_optimal(model, X[rows], labels[:40], s, s / 10 if epsilon is None else 0)


def test_a_textbook_answer():
    """The flattest line within 1 of (0, 0), (1, 2) and (2, 4) passes through (0, 1) and (2, 3)."""
    (machine,) = model_of(np.array([[0.0], [1], [2]]), [0, 2, 4], C=10.0, epsilon=1.0).machines
    assert (*machine.w, machine.b, machine.solution.objective) == pytest.approx((1, 1, 0.5))
    assert machine.beta == pytest.approx([-0.5, 0, 0.5])
    assert machine.is_on_margin.tolist() == [True, False, True]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(("unit", "origin"), [(1e-9, 0), (1e9, 0), (1.8, 32), (1, 1e9)])
def test_the_labels_units_change_nothing_but_units(unit, origin, kernel):
    plain, moved = (model_of(X, each, kernel=kernel) for each in (y, unit * y + origin))
    predicted = (moved.decide(NEW).predicted - origin) / unit
    assert predicted == pytest.approx(plain.decide(NEW).predicted, abs=1e-8 + 1e-14 * origin)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_with_nothing_to_fit_the_prediction_is_a_sensible_constant(kernel):
    for labels, settings, constant in [
        (y, {"epsilon": 10.0}, (y.min() + y.max()) / 2),
        (0 * y + 7.1, {}, 7.1),
        (y + 50, {"C": 0.0, "epsilon": 0.0}, np.median(y) + 50),
    ]:
        model = model_of(X, labels, kernel=kernel, **settings)
        assert not model.machines[0].has_boundary
        assert (model.objective, model.duality_gap) == (0, 0)
        assert model.decide(NEW).predicted == pytest.approx(constant)


def test_a_log_fits_the_logarithm_and_predicts_in_the_labels_units():
    logged, plain = model_of(X, np.exp(y), log_target=True), model_of(X, y)
    assert logged.decide(NEW).predicted == pytest.approx(np.exp(plain.decide(NEW).predicted))
    with pytest.raises(InputError, match=r"is 0 at point 2 \(line 3\)"):
        model_of(X[:3], [1, 0, -1], log_target=True)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_warm_start_survives_every_change(kernel):
    model, moved = None, y.copy()
    moved[3] += 2
    for count, labels, C, epsilon, gamma in [
        (79, y, 1.0, 0.1, 1.0),
        (79, y, 5.0, 0.1, 1.0),
        (79, y, 5.0, 0.3, 1.0),
        (79, y, 5.0, 0.0, 0.5),
        (80, moved, 5.0, 0.1, 0.5),
    ]:
        rows = X[:count], labels[:count]
        model = model_of(*rows, model, kernel=kernel, C=C, epsilon=epsilon, gamma=gamma)
        assert_optimal(model, *rows, C, epsilon)


@EACH_KERNEL
def test_a_warm_start_saves_steps(settings):
    cold = train(*encoded(DATA), settings)
    warm = train(*encoded(DATA), settings, cold)
    assert warm.decide(NEW).predicted == pytest.approx(cold.decide(NEW).predicted)
    assert warm.machines[0].solution.steps < cold.machines[0].solution.steps


@EACH_KERNEL
def test_cross_validation_gives_scikit_learns_predictions(settings):
    folds = split(DATA)
    held_out, _ = cross_validate(folds, train(*encoded(DATA), settings), no_progress)
    assert np.bincount(folds.folds).tolist() == [16] * 5
    assert held_out.predicted == pytest.approx(svr_held_out(settings, folds), abs=1e-4)


def test_the_tuner_scores_by_the_tasks_metric_and_finds_the_curve():
    folds = split(DATA)
    *_, standings = search(folds, Scope(Settings(epsilon=EPSILON), ("linear", "rbf")))
    best, linear = standings.best, standings.highest("linear")
    for candidate in best, linear:
        expected = r2_score(y, svr_held_out(candidate.settings, folds))
        assert candidate.score == pytest.approx(expected, abs=2e-3)  # its fits are approximate
    assert best.settings.kernel == "rbf"
    assert (
        linear.score < 0.7 < 0.9 < standings.corrected.low < best.score < standings.corrected.high
    )
    squared_errors = (svr_held_out(standings.highest().settings, folds) - y) ** 2
    error = squared_errors.std() / y.var() / np.sqrt(len(y))
    assert standings.error == pytest.approx(error, rel=0.05)


@EACH_KERNEL
def test_the_grid_scores_by_the_tasks_metric(settings):
    folds = split(DATA)
    *_, grid = sweep(DATA, settings, folds)
    best = grid.best
    assert best.training_score == pytest.approx(svr(best.settings).fit(X, y).score(X, y), abs=2e-3)
    assert best.score == pytest.approx(r2_score(y, svr_held_out(best.settings, folds)), abs=2e-3)
