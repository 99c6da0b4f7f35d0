"""Scores a model of outliers by the share of rows that it flags. No label is needed."""

import numpy as np

from svmdesk.model.arrays import Indices
from svmdesk.model.evaluation.intervals import Interval, effective_rows, wilson
from svmdesk.model.evaluation.metrics.base import Metric
from svmdesk.model.tasks.task import Labels


class FlaggedShare(Metric):
    def score(self, truth: Labels, predicted: Labels, balanced: bool) -> float:
        return np.count_nonzero(predicted) / len(predicted)

    def interval(
        self,
        truth: Labels,
        predicted: Labels,
        balanced: bool,
        groups: Indices | None,
        inflation: float,
    ) -> Interval:
        rows = effective_rows(predicted != 0, None, groups)
        return wilson(self.score(truth, predicted, balanced), rows / inflation)
