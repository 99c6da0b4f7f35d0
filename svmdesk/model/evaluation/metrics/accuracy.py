"""Scores classes by accuracy, or by balanced accuracy."""

from svmdesk.model.arrays import Indices
from svmdesk.model.dataset import Dataset
from svmdesk.model.evaluation.intervals import Interval, effective_rows, wilson
from svmdesk.model.evaluation.leaks import Leak, class_leak
from svmdesk.model.evaluation.metrics.base import Metric
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.tasks.task import Labels
from svmdesk.runtime.progress import Progress


class Accuracy(Metric):
    def score(self, truth: Labels, predicted: Labels, balanced: bool) -> float:
        count = int(max(truth.max(), predicted.max())) + 1
        return Confusion.of(truth, predicted, count).score(balanced)

    def interval(
        self,
        truth: Labels,
        predicted: Labels,
        balanced: bool,
        groups: Indices | None,
        inflation: float,
    ) -> Interval:
        rows = effective_rows(predicted == truth, truth if balanced else None, groups)
        return wilson(self.score(truth, predicted, balanced), rows / inflation)

    def leak(self, dataset: Dataset, progress: Progress) -> Leak | None:
        return class_leak(dataset, progress)
