"""A task that the product does not have, ε-regression, needs nothing but a subclass of Task."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from sklearn.metrics import r2_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVR

from svmdesk.model.evaluation.cross_validation import cross_validate
from svmdesk.model.evaluation.folds import split
from svmdesk.model.learning.training import train
from svmdesk.model.settings import Settings
from svmdesk.model.solver.problem import Problem
from svmdesk.model.tasks.task import Decisions, Task
from svmdesk.model.tuning.candidates import Scope
from svmdesk.model.tuning.search import search
from svmdesk.model.tuning.sweep import sweep
from svmdesk.runtime.progress import no_progress
from tests.analyses import dataset, encoded

EPSILON = 0.1


class ScoreAsPrediction:
    def decide(self, scores):
        return Decisions(scores[:, 0], scores[:, 0])


@dataclass(frozen=True, eq=False)
class Regression(Task):
    values: np.ndarray

    @property
    def truth(self):
        return self.values

    def subset(self, indices):
        return replace(self, values=self.values[indices])

    def problem(self, space, costs):
        """Each row has one variable for lying above the tube, and one for lying below it."""
        y, zeros = self.values, np.zeros(len(self.values))
        targets, rows = np.r_[y - EPSILON, y + EPSILON], np.tile(np.arange(len(y)), 2)
        low, high = np.r_[zeros, zeros - costs], np.r_[zeros + costs, zeros]
        return Problem(targets, low, high, 0.0, space, rows)

    def decision_rule(self, settings):
        return ScoreAsPrediction()

    def row_scores(self, predicted, indices):
        """Their mean is R²."""
        return 1 - (predicted - self.values[indices]) ** 2 / self.values.var()

    def baseline(self, balanced):
        return 0.0


rng = np.random.default_rng(0)
X, NEW = rng.uniform(-2, 2, (2, 80, 2))
y = np.sin(2 * X[:, 0]) + X[:, 1] / 2 + rng.normal(0, 0.1, len(X))
DATA = replace(dataset(X, y > 0), task=Regression("y", y))
EACH_KERNEL = pytest.mark.parametrize(
    "settings", [Settings(C=2.0), Settings(C=2.0, kernel="rbf", gamma=0.7)], ids=["linear", "rbf"]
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
    *_, standings = search(folds, Scope(Settings(), ("linear", "rbf")))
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
