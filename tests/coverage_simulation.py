"""Simulates tables whose final model has a known true score, to test the intervals."""

from dataclasses import dataclass, field, replace

import numpy as np
from analyses import classifier_of, dataset, encoded, regression_data
from scipy.stats import norm

from svmdesk.model.evaluation.cross_validation import cross_validate
from svmdesk.model.evaluation.folds import split
from svmdesk.model.evaluation.metrics.r_squared import RSquared, with_headroom
from svmdesk.model.evaluation.prediction_interval import half_width
from svmdesk.model.learning.training import train
from svmdesk.model.tasks.regression import Regression
from svmdesk.runtime.progress import no_progress

FRESH_ROWS = 4000  # of each class, to measure the true score of a kernel model


@dataclass(frozen=True)
class Scenario:
    """Two Gaussian classes of unit variance, whose means lie `distance` apart on the first axis."""

    rows: int
    features: int
    distance: float
    positive_share: float = 0.5
    folds: int | None = 5
    group_size: int = 1  # a group's rows share their class and half of their variance
    settings: dict = field(default_factory=dict)

    def points(self, rng, y):
        X = rng.normal(size=(len(y), self.features))
        X[:, 0] += y * self.distance / 2
        return X

    def true_score(self, rng, classifier):
        if classifier.kernel is None and (machine := classifier.machines[0]).has_boundary:
            signs = np.array([-1, 1])
            margins = machine.w[0] * self.distance / 2 + signs * machine.b
            recalls = norm.cdf(margins / np.linalg.norm(machine.w))
        else:
            fresh = (self.points(rng, np.full(FRESH_ROWS, sign)) for sign in (-1, 1))
            recalls = [np.mean(classifier.decide(X).predicted == k) for k, X in enumerate(fresh)]
        share = 0.5 if classifier.settings.balanced else self.positive_share
        return (1 - share) * recalls[0] + share * recalls[1]

    def simulate(self, tables):
        """For each table, the held-out predictions and the final model's true score."""
        rng, size = np.random.default_rng(0), self.group_size
        groups = np.arange(self.rows) // size if size > 1 else None
        for _ in range(tables):
            y = np.where(rng.random(self.rows // size) < self.positive_share, 1, -1)
            y[:4] = 1, 1, -1, -1  # so that both classes can be held out
            X = self.points(rng, y)
            if groups is not None:
                shared, y = self.points(rng, 0 * y)[groups], y[groups]
                X = (self.points(rng, np.sqrt(2) * y) + shared) / np.sqrt(2)
            whole = classifier_of(X, y, **self.settings)
            folds = split(dataset(X, y), self.folds, groups)
            held_out, _ = cross_validate(folds, whole, no_progress)
            yield held_out, self.true_score(rng, whole)


def coverage(scenario, tables):
    """How often the interval holds the true score: as it is, and without the factor for folds."""
    balanced, hits = scenario.settings.get("balanced", False), []
    for held_out, truth in scenario.simulate(tables):
        as_one_test = replace(held_out, method=None)
        intervals = held_out.interval(balanced), as_one_test.interval(balanced)
        hits.append([each.low <= truth <= each.high for each in intervals])
    return np.mean(hits, axis=0)


@dataclass(frozen=True)
class RegressionScenario:
    """The label is `signal` times the first of some Gaussian features, or its sine, plus noise."""

    rows: int
    features: int
    signal: float
    tails: float | None = None  # the degrees of freedom of Student's noise; None for Gaussian
    is_skewed: bool = False  # whether the label is exp of half that sum
    group_size: int = 1  # a group's rows share half of their variance, in the noise too
    settings: dict = field(default_factory=dict)

    def table(self, rng, rows, size=1):
        cells = rng.normal(size=(rows, self.features + 1))
        if size > 1:
            cells = (cells + rng.normal(size=cells.shape)[np.arange(rows) // size]) / np.sqrt(2)
        X, noise = cells[:, 1:], rng.standard_t(self.tails, rows) if self.tails else cells[:, 0]
        y = self.signal * (np.sin(2 * X[:, 0]) if "kernel" in self.settings else X[:, 0]) + noise
        return X, np.exp(y / 2) if self.is_skewed else y

    def coverage(self, tables):
        """The share of tables whose interval holds the true R², and of new rows in their own."""
        rng, size, hits = np.random.default_rng(0), self.group_size, []
        settings = replace(Regression.DEFAULTS, **self.settings)
        fresh, truth = self.table(rng, 5 * FRESH_ROWS)
        for _ in range(tables):
            X, y = self.table(rng, self.rows, size)
            data = regression_data(X, y)
            whole = train(*encoded(data), settings)
            folds = split(data, 5, np.arange(self.rows) // size if size > 1 else None)
            held_out, _ = cross_validate(folds, whole, no_progress)
            training = RSquared().score(y, whole.training.predicted, False)
            _, low, high = with_headroom(held_out.interval(False), training, folds.training_share)
            new = whole.decide(fresh)
            true_score = 1 - np.mean((truth - new.predicted) ** 2) / truth.var()
            residuals = (np.log(truth) if settings.log_target else truth) - new.scores
            inside = np.mean(np.abs(residuals) <= half_width(held_out, settings))
            hits.append((low <= true_score <= high, inside))
        return np.mean(hits, axis=0)
