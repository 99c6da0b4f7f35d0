"""Scores predicted numbers by R², in the label's own units."""

import math

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.dataset import Dataset
from svmdesk.model.evaluation.intervals import Interval, student_quantile
from svmdesk.model.evaluation.leaks import Leak, number_leak
from svmdesk.model.evaluation.metrics.base import Metric
from svmdesk.model.tasks.task import Labels
from svmdesk.runtime.progress import Progress

# Near R² = 0 the jackknife's variance vanishes, but a term of the order of 1/rows remains.
_ALLOWANCE = 3.0
_LEAST_FREEDOM = 4  # or else one wild row would make the interval too wide to tell anything
_LOWEST = -1e100  # R² stops here, so that it stays finite whatever is predicted


def root_mean_square(values: Floats) -> float:
    largest = float(np.abs(values).max())  # divided by, so that no square overflows
    if not 0 < largest < math.inf:
        return largest
    return largest * math.sqrt(np.square(values / largest).mean())


def r_squared(truth: Floats, rmse: float) -> float:
    """Where the labels do not vary, it is 1 if there is no error either, and otherwise 0."""
    if not (spread := root_mean_square(_deviations(truth))):
        return float(not rmse)
    ratio = rmse / spread
    return max(_LOWEST, 1 - ratio * ratio)


class RSquared(Metric):
    def score(self, truth: Labels, predicted: Labels, balanced: bool) -> float:
        return r_squared(truth, root_mean_square(truth - predicted))

    def interval(
        self,
        truth: Labels,
        predicted: Labels,
        balanced: bool,
        groups: Indices | None,
        inflation: float,
    ) -> Interval:
        """The jackknife interval of ln(1 − R²), leaving out each row or group in turn."""
        score = self.score(truth, predicted, balanced)
        errors, deviations = truth - predicted, _deviations(truth)
        rmse, spread = root_mean_square(errors), root_mean_square(deviations)
        if not rmse:
            return Interval(score, score, score)
        units = groups if groups is not None and groups.any() else np.arange(len(truth))
        if not spread or score == _LOWEST:
            return Interval(score, _LOWEST, 1.0)
        errors, deviations = np.square(errors / rmse), deviations / spread
        sizes = np.bincount(units)
        with np.errstate(all="ignore"):
            error_sums = len(truth) - np.bincount(units, errors)
            # The mean moves too when a unit is left out.
            shifts = np.square(np.bincount(units, deviations)) / (len(truth) - sizes)
            square_sums = len(truth) - np.bincount(units, np.square(deviations)) - shifts
            logs = np.log(error_sums / square_sums)[sizes > 0]
        if not np.isfinite(logs).all():  # one unit holds all the error, or all the variance
            return Interval(score, _LOWEST, 1.0)
        reach = math.exp(min(100.0, _jackknife_reach(logs, inflation)))
        return Interval(score, max(_LOWEST, 1 - (1 - score) * reach), 1 - (1 - score) / reach)

    def leak(self, dataset: Dataset, progress: Progress) -> Leak | None:
        return number_leak(dataset, progress)


def with_headroom(held_out: Interval, training_score: float, training_share: float) -> Interval:
    """Raise the top of the interval, as the final model has more rows than a fold's.

    More rows can only remove the part of the held-out error that the training rows do not show.
    That part is taken to fall as 1/rows². `training_share` is a fold's share of the rows.
    """
    error, training_error = 1 - held_out.score, 1 - training_score
    if training_error >= error:
        return held_out
    gain = (1 - training_error / error) * (1 - training_share**2)
    return held_out._replace(high=1 - (1 - held_out.high) * (1 - gain))


def _jackknife_reach(estimates: Floats, inflation: float) -> float:
    """Half the width of the 95% interval, from the estimates without each unit."""
    count, squares = len(estimates), np.square(estimates - estimates.mean())
    # If a few large errors make most of the variance, it is itself uncertain (Satterthwaite).
    freedom = squares.sum() ** 2 / (squares @ squares) if squares @ squares else count
    error = math.sqrt(inflation * (count - 1) * float(squares.mean()))
    return (
        student_quantile(min(count - 1, max(_LEAST_FREEDOM, freedom))) * error + _ALLOWANCE / count
    )


def _deviations(values: Floats) -> Floats:
    shifted: Floats = values - values[0]  # so that equal values give exactly 0
    return shifted - float(shifted.mean())
