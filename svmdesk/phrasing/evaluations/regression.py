"""Sentences about the evaluation of a model that predicts a number."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmdesk.analysis.evaluations.regression import RegressionEvaluation
from svmdesk.data.wording import capitalised
from svmdesk.model.errors import Remedy
from svmdesk.model.evaluation.importance import Importance
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.evaluation.metrics.r_squared import root_mean_square
from svmdesk.phrasing.evaluations.base import Claim, Phrasing, RowList, guessing_verdict
from svmdesk.phrasing.evaluations.lead import round_number
from svmdesk.phrasing.notation import number, r_squared_text
from svmdesk.phrasing.note import Note
from svmdesk.phrasing.task_wording import wording_of
from svmdesk.phrasing.tuning import model_name

_NEARLY_ONE = 0.999  # caps an interval's lower end, which must not be rounded up to 1
_HOPELESS = -100.0  # an interval that reaches below this is shown as having no lower end
_OVERSHOOT_FACTOR = 1.5  # by which predictions above every label must raise the RMSE
_LARGE_ERROR = 0.5  # as a share of the baseline RMSE


class RegressionPhrasing(Phrasing[RegressionEvaluation]):
    BASELINE = "The baseline always predicts the mean of the training rows."
    UNLABELLED = "for a missing value or label"

    @property
    def measure(self) -> str:
        return "R²"

    @property
    def model(self) -> str:
        analysis = self.evaluation.analysis
        task, settings = analysis.dataset.regression, analysis.document.settings
        return model_name(replace(settings, C=task.cost(settings), epsilon=task.epsilon(settings)))

    def value(self, score: float) -> str:
        return r_squared_text(score)

    def ends(self, interval: Interval) -> str:
        if interval.low < _HOPELESS:
            return f"at most {self.value(interval.high)}"
        return f"{self.value(min(interval.low, _NEARLY_ONE))} to {self.value(interval.high)}"

    @property
    def claim(self) -> Claim:
        """It has no verdict, as it gives the error of guessing itself."""
        error, guessed = self.evaluation.mae, self.evaluation.baseline_mae
        text = (
            f"it misses {self.answer} by {round_number(error)} on average; "
            f"guessing the mean misses by {round_number(guessed)}"
        )
        return Claim(text)

    @property
    def baseline(self) -> str:
        return f"baseline {self.value(self.evaluation.baseline)}"

    @property
    def comparison(self) -> str:
        evaluation = self.evaluation
        return f"RMSE {number(evaluation.rmse)}, baseline RMSE {number(evaluation.baseline_rmse)}"

    def comparison_with(self, earlier: str) -> str:
        return f"was {earlier}; RMSE {number(self.evaluation.rmse)}"

    @property
    def brief(self) -> str:
        return f"R² {self.interval(self.evaluation.score)}"

    @property
    def remark(self) -> str:
        return f"{self.comparison}."

    @property
    def headline(self) -> str:
        evaluation = self.evaluation
        return (
            f"{capitalised(self.subject)} {self.interval(evaluation.score)}, "
            f"MAE {number(evaluation.mae)}, {self.comparison}"
        )

    @property
    def verdict(self) -> str:
        return guessing_verdict([(self.evaluation.score, self.evaluation.baseline)])

    @property
    def figures(self) -> str:
        evaluation, width = self.evaluation, self.evaluation.half_width
        text = (
            f"A prediction of {self.answer} is off by {number(evaluation.mae)} on average (MAE). "
            f"Its root mean square error (RMSE) is {number(evaluation.rmse)}, against "
            f"{number(evaluation.baseline_rmse)} for always predicting the mean."
        )
        if width is None or math.isinf(width):
            return text
        reach = number(width)
        if self._has_log:
            with np.errstate(over="ignore"):
                reach = f"a factor of {number(float(np.exp(width)))}"
        return f"{text} Expect 90% of new rows within {reach} of their prediction."

    @property
    def rule(self) -> str:
        if self._has_log:
            return (
                f"The model's function f(x) estimates the logarithm of {self.answer}. "
                "The prediction is exp(f(x))."
            )
        return f"The prediction is the model's function f(x), in the units of {self.answer}."

    @property
    def training(self) -> str:
        return f"R² on the training rows {self.value(self.evaluation.training_score)}"

    @property
    def labels(self) -> str:
        values = self.evaluation.analysis.dataset.regression.values
        low, high, mean = (number(float(each(values))) for each in (np.min, np.max, np.mean))
        return f"in which {self.answer} runs from {low} to {high}, with a mean of {mean}"

    @property
    def output(self) -> tuple[str, bool]:
        return f"predicted {self.evaluation.analysis.dataset.task.label}", False

    def importance_title(self, importance: Importance) -> str:
        if importance.kind == "shuffling":
            return super().importance_title(importance)
        label = self.evaluation.analysis.dataset.task.label
        if importance.kind == "words":
            return f"weight (+ raises {label})"
        measure = "weight × spread" if importance.kind == "weights" else "effect"
        return f"{measure}, in {'ln ' if self._has_log else ''}{label}"

    def model_warnings(self) -> Iterator[Note]:
        evaluation = self.evaluation
        if self._has_log:
            yield from self._overshoot_warning()
        if (model := evaluation.analysis.model) is None:
            return
        yield from wording_of(model.points.task).notes(model)
        if evaluation.baseline < evaluation.score.score < 0:
            yield Note(
                "The model beats its baseline, but R² is below 0: the mean of the evaluated rows, "
                "had it been known, would have done better.",
                urgent=not self.verdict,
            )

    def _overshoot_warning(self) -> Iterator[Note]:
        """Blame the logarithm if predictions above every label make most of a large error."""
        evaluation = self.evaluation
        actual, predicted = evaluation.actual, evaluation.held_out.predicted
        highest = float(max(actual.max(), evaluation.analysis.dataset.regression.values.max()))
        capped = root_mean_square(actual - np.minimum(predicted, highest))
        error = root_mean_square(evaluation.residuals)
        if error > max(_OVERSHOOT_FACTOR * capped, _LARGE_ERROR * evaluation.baseline_rmse):
            point = int(predicted.argmax())
            yield Note(
                "The logarithm is the likely cause of the low R², as undoing it magnifies errors: "
                f"{evaluation.held_out.rows.point_name(point)} is predicted at "
                f"{number(float(predicted[point]))}, though {self.answer} never exceeds "
                f"{number(highest)}.",
                Remedy("no_log"),
                urgent=True,
            )

    @property
    def row_list(self) -> RowList:
        evaluation = self.evaluation
        columns = evaluation.actual, evaluation.held_out.predicted, evaluation.residuals

        def cells(point: int) -> list[str]:
            return [number(float(column[point])) for column in columns]

        header = "actual", "predicted", "residual", "reasons, by the final model"
        rows, order = evaluation.held_out.rows, evaluation.worst_first
        return self.named_rows("The worst rows", rows, evaluation.X, order, header, cells)

    @property
    def _has_log(self) -> bool:
        return self.evaluation.analysis.document.settings.log_target
