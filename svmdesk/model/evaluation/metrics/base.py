"""The interface between a task and the code that scores its held-out predictions."""

from abc import ABC, abstractmethod

from svmdesk.model.arrays import Indices
from svmdesk.model.dataset import Dataset
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.evaluation.leaks import Leak
from svmdesk.model.tasks.task import Labels
from svmdesk.runtime.progress import Progress


class Metric(ABC):
    """`balanced` gives every class the same weight, and means nothing to other tasks."""

    @abstractmethod
    def score(self, truth: Labels, predicted: Labels, balanced: bool) -> float: ...

    @abstractmethod
    def interval(
        self,
        truth: Labels,
        predicted: Labels,
        balanced: bool,
        groups: Indices | None,
        inflation: float,
    ) -> Interval:
        """The score with its 95% interval.

        Errors may be correlated within `groups`. `inflation` is a factor on the score's variance.
        """

    def leak(self, dataset: Dataset, progress: Progress) -> Leak | None:
        """The columns that make a nearly perfect score trivial, if there are any."""
        return None
