"""The evaluation of a model that predicts a number."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.prediction import Prediction
from svmdesk.model.arrays import Floats, Indices, Mask
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.evaluation.metrics.r_squared import (
    r_squared,
    root_mean_square,
    with_headroom,
)
from svmdesk.model.evaluation.prediction_interval import half_width
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tasks.task import Decisions, Task


@dataclass(frozen=True, eq=False)
class RegressionEvaluation(Evaluation):
    """Its score is R². Errors are in the label's units, even if its logarithm is fitted."""

    half_width: float | None = None  # of the 90% prediction interval, on the scale of the scores

    @staticmethod
    def test_task(training: Task, test: Prediction) -> tuple[Task, Mask]:
        if test.truth is None or not (known := test.is_labelled).any():
            raise InputError(
                f"{test.table.name}: no row that can be scored has a number in a column "
                f"“{training.label}”, so there is nothing to evaluate. It can still be predicted."
            )
        return Regression(training.label, test.truth[known]), known

    def outputs(self, decisions: Decisions) -> Floats:
        return decisions.predicted[:, None]

    @property
    def actual(self) -> Floats:
        return self.held_out.rows.regression.values

    @cached_property
    def residuals(self) -> Floats:
        """Actual minus predicted."""
        residuals: Floats = self.actual - self.held_out.predicted
        return residuals

    @cached_property
    def worst_first(self) -> Indices:
        return np.argsort(-np.abs(self.residuals), kind="stable")

    @cached_property
    def score(self) -> Interval:
        own = self.held_out.interval(balanced=False)
        if self.split is not None:
            own = with_headroom(own, self.training_score, self.split.training_share)
        return self.corrected(own)

    @cached_property
    def rmse(self) -> float:
        return self._correction * root_mean_square(self.residuals)

    @cached_property
    def mae(self) -> float:
        return self._correction * float(np.abs(self.residuals).mean())

    @property
    def _correction(self) -> float:
        """The factor on the residuals that lowers their R² to the corrected score."""
        unexplained = 1 - self.held_out.score(balanced=False)
        return math.sqrt((1 - self.score.score) / unexplained) if unexplained else 1.0

    @cached_property
    def baseline_rmse(self) -> float:
        return root_mean_square(self._baseline_residuals)

    @cached_property
    def baseline_mae(self) -> float:
        return float(np.abs(self._baseline_residuals).mean())

    @property
    def _baseline_residuals(self) -> Floats:
        """Those of predicting, for each row, the mean label of its model's training rows."""
        if self.split is None:
            return self.actual - float(self.analysis.dataset.regression.values.mean())
        labels, folds = self.split.dataset.regression.values, self.split.evaluated_folds
        return self.actual - self.split.training_means(labels)[folds]

    @property
    def baseline(self) -> float:
        """The R² of always predicting the mean, which is at most about 0."""
        return r_squared(self.actual, self.baseline_rmse)

    @property
    def training_score(self) -> float:
        model = self.analysis.required_model()
        values = model.points.regression.values
        return r_squared(values, root_mean_square(values - model.training.predicted))

    def limits(self, predicted: Floats) -> list[Floats]:
        """The lower and upper ends of these predictions' 90% intervals, if they are known."""
        if self.half_width is None or np.isinf(self.half_width):
            return []
        if not self.analysis.document.settings.log_target:
            return [predicted - self.half_width, predicted + self.half_width]
        with np.errstate(over="ignore"):
            return [predicted * np.exp(side * self.half_width) for side in (-1, 1)]

    @property
    def lacks_usual_folds(self) -> bool:
        return self.half_width is None

    def with_usual_folds(self, held_out: HeldOut) -> Self:
        return replace(self, half_width=half_width(held_out, self.analysis.document.settings))
