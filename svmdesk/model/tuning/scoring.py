"""How the tuner scores held-out predictions: by pooled accuracy, or pooled balanced accuracy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices, Mask
from svmdesk.model.evaluation.intervals import Interval, effective_rows, wilson
from svmdesk.model.rows import Rows

SURE = 2.0  # a difference of this many standard errors is taken to be real


@dataclass(frozen=True, eq=False)
class Outcomes:
    """How several models did on the same held-out rows.

    A score is the share of right predictions in each stratum, averaged over the strata. Accuracy
    has a single stratum, and balanced accuracy has one for each class.
    """

    is_right: Mask  # rows × models
    strata: Codes
    groups: Indices | None = None  # each row's, if the rows of a group are held out together

    @staticmethod
    def of(
        truth: Codes, predictions: Sequence[Codes], balanced: bool, groups: Indices | None = None
    ) -> "Outcomes":
        is_right = np.column_stack([predicted == truth for predicted in predictions])
        return Outcomes(is_right, truth if balanced else np.zeros_like(truth), groups)

    @property
    def row_count(self) -> int:
        return len(self.strata)

    @cached_property
    def pooled(self) -> tuple[Floats, Floats]:
        """Each model's score on all the rows, and its standard error."""
        (scores,), (errors,) = self.resampled(np.ones((1, self.row_count)))
        return scores, errors

    def resampled(self, counts: Floats) -> tuple[Floats, Floats]:
        """Scores and standard errors, as draws × models.

        `counts` is draws × rows, and says how often each row was drawn.
        """
        totals = np.zeros((2, len(counts), self.is_right.shape[1]))
        present = np.zeros((len(counts), 1))
        for stratum in np.unique(self.strata):
            own = counts[:, self.strata == stratum]
            sizes = own.sum(axis=1, keepdims=True)
            shares = own @ self.is_right[self.strata == stratum] / np.maximum(sizes, 1)
            totals += shares, shares * (1 - shares) / np.maximum(sizes, 1)
            present += sizes > 0
        return totals[0] / present, np.sqrt(totals[1]) / present

    def out_of_bag(self, counts: Floats, models: Indices) -> Floats:
        """For each draw, its model's score in each stratum on the rows that were not drawn.

        The result is draws × strata, with NaN where a stratum has no such row.
        """
        is_right, shares = self.is_right.T[models], []
        for stratum in np.unique(self.strata):
            unseen = (counts == 0) & (self.strata == stratum)
            with np.errstate(invalid="ignore"):
                shares.append((unseen & is_right).sum(axis=1) / unseen.sum(axis=1))
        return np.column_stack(shares)

    def interval_around(self, score: float, model: int) -> Interval:
        """The 95% interval that this many rows give to a score, given one model's errors."""
        return wilson(score, effective_rows(self.is_right[:, model], self.strata, self.groups))

    def greatest_leads(self, model: int) -> Floats:
        """An upper confidence bound on how far one model's true score exceeds each model's."""
        own, sizes = self.is_right[:, model], np.bincount(self.strata)
        weights = 1 / (np.count_nonzero(sizes) * sizes[self.strata])
        # One disagreement is added, because a few rows without any do not prove two models equal.
        variances = weights**2 @ (self.is_right != own[:, None]) + weights.max() ** 2
        leads: Floats = weights @ own - weights @ self.is_right + SURE * np.sqrt(variances)
        return leads


def baseline(rows: Rows, balanced: bool) -> float:
    """The score of always predicting the commonest class."""
    return (
        1 / len(rows.classification.sizes)
        if balanced
        else max(rows.classification.sizes) / rows.count
    )
