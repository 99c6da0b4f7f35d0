"""How the tuner scores held-out predictions: by the task's metric, pooled over the folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Codes, Floats, Indices
from svmdesk.model.evaluation.intervals import Interval, effective_rows, normal_interval, wilson
from svmdesk.model.tasks.task import Labels, Task

SURE = 2.0  # a difference of this many standard errors is taken to be real

_LOWEST_ROW_SCORE = -1e100  # a wild prediction must not overflow the sums of squares


@dataclass(frozen=True, eq=False)
class Outcomes:
    """How several models did on the same held-out rows.

    A model's score is the mean of its row scores in each stratum, averaged over the strata.
    Accuracy has a single stratum, and balanced accuracy has one for each class.
    """

    row_scores: NDArray[Any]  # rows × models, from `Task.row_scores`
    strata: Codes
    groups: Indices | None = None  # each row's, if the rows of a group are held out together
    linear_count: int = 0  # in the order of preference, so many models come first as linear

    @staticmethod
    def of(
        task: Task,
        rows: Indices,
        predictions: Sequence[Labels],
        balanced: bool,
        groups: Indices | None = None,
    ) -> "Outcomes":
        row_scores = np.column_stack([task.row_scores(each, rows) for each in predictions])
        if row_scores.dtype != np.bool_:
            row_scores = np.fmax(row_scores, _LOWEST_ROW_SCORE)
        strata = task.strata[rows]
        return Outcomes(row_scores, strata if balanced else np.zeros_like(strata), groups)

    @property
    def is_right_or_wrong(self) -> bool:
        return bool(self.row_scores.dtype == np.bool_)

    @property
    def row_count(self) -> int:
        return len(self.strata)

    @cached_property
    def weights(self) -> Floats:
        """Each row's share in a score."""
        sizes = np.bincount(self.strata)
        weights: Floats = 1 / (np.count_nonzero(sizes) * sizes[self.strata])
        return weights

    @cached_property
    def pooled(self) -> tuple[Floats, Floats]:
        """Each model's score on all the rows, and its standard error."""
        (scores,), (errors,) = self.resampled(np.ones((1, self.row_count)))
        return scores, errors

    def resampled(self, counts: Floats) -> tuple[Floats, Floats]:
        """Scores and standard errors, as draws × models.

        `counts` is draws × rows, and says how often each row was drawn.
        """
        totals = np.zeros((2, len(counts), self.row_scores.shape[1]))
        present = np.zeros((len(counts), 1))
        for stratum in np.unique(self.strata):
            own = counts[:, self.strata == stratum]
            sizes = own.sum(axis=1, keepdims=True)
            values, divisors = self.row_scores[self.strata == stratum], np.maximum(sizes, 1)
            means = own @ values / divisors
            if self.is_right_or_wrong:  # this spares a second product
                variances = means * (1 - means)
            else:
                variances = np.maximum(own @ values**2 / divisors - means**2, 0)
            totals += means, variances / divisors
            present += sizes > 0
        return totals[0] / present, np.sqrt(totals[1]) / present

    def difference_errors(self, counts: Floats, firsts: Indices, seconds: Indices) -> Floats:
        """For each draw, the standard error of the difference between two models' scores."""
        by_model = self.row_scores.T
        differences = np.subtract(by_model[firsts], by_model[seconds], dtype=np.float64)
        variances, present = np.zeros((2, len(counts)))
        for stratum in np.unique(self.strata):
            own, values = counts[:, self.strata == stratum], differences[:, self.strata == stratum]
            sizes = np.maximum(own.sum(axis=1), 1)
            means, squares = ((own * each).sum(axis=1) / sizes for each in (values, values**2))
            variances += np.maximum(squares - means**2, 0) / sizes
            present += own.any(axis=1)
        errors: Floats = np.sqrt(variances) / present
        return errors

    def out_of_bag(self, counts: Floats, models: Indices) -> Floats:
        """For each draw, its model's score in each stratum on the rows that were not drawn.

        The result is draws × strata, with NaN where a stratum has no such row.
        """
        values, means = self.row_scores.T[models], []
        for stratum in np.unique(self.strata):
            unseen = (counts == 0) & (self.strata == stratum)
            with np.errstate(invalid="ignore"):
                means.append((unseen * values).sum(axis=1) / unseen.sum(axis=1))
        return np.column_stack(means)

    def no_worse_than(self, model: int) -> "Outcomes":
        """A copy in which no row scores below both 0 and that model's worst row."""
        if self.is_right_or_wrong:
            return self
        floor = min(0.0, float(self.row_scores[:, model].min()))
        return replace(self, row_scores=np.maximum(self.row_scores, floor))

    def interval_around(self, score: float, model: int) -> Interval:
        """The 95% interval that this many rows give to a score, given one model's errors."""
        if not self.is_right_or_wrong:
            return normal_interval(score, float(self.pooled[1][model]))
        return wilson(score, effective_rows(self.row_scores[:, model], self.strata, self.groups))

    def greatest_leads(self, model: int) -> Floats:
        """An upper confidence bound on how far one model's true score exceeds each model's."""
        own, weights = self.row_scores[:, model], self.weights
        # One disagreement is added, because a few rows without any do not prove two models equal.
        differences = np.subtract(self.row_scores, own[:, None], dtype=np.float64)
        typical = 1.0 if self.is_right_or_wrong else 1 - float(own.mean())
        variances = weights**2 @ differences**2 + (typical * weights.max()) ** 2
        leads: Floats = weights @ own - weights @ self.row_scores + SURE * np.sqrt(variances)
        return leads
