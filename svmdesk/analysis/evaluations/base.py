"""What the evaluation of every task has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.prediction import Prediction
from svmdesk.model.arrays import Floats, Mask, Matrix
from svmdesk.model.evaluation.cross_validation import HeldOutSample
from svmdesk.model.evaluation.folds import Split
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.evaluation.importance import Importance
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.evaluation.leaks import Leak
from svmdesk.model.tasks.task import Decisions, Task
from svmdesk.model.tuning.standings import Standings


@dataclass(frozen=True, eq=False)
class Evaluation(ABC):
    """A model's results under cross-validation (`split`), or on a test table (`test`)."""

    analysis: Analysis
    held_out: HeldOut
    X: Matrix  # the evaluated rows, as the model of all the rows encodes them
    split: Split | None
    test: Prediction | None
    copies: Mask  # the evaluated rows that have a copy in their training set, unless by chance
    leak: Leak | None
    samples: list[HeldOutSample]
    importance: Importance | None = None  # set by `explained`

    @staticmethod
    @abstractmethod
    def test_task(training: Task, test: Prediction) -> tuple[Task, Mask]:
        """The task on the test rows that can be evaluated, and which of the scored rows they are.

        Raises InputError if there is none.
        """

    @abstractmethod
    def outputs(self, decisions: Decisions) -> Floats:
        """What partial dependence averages, as a rows × outputs matrix."""

    def completed(self) -> Self:
        """Add what is too slow to work out again whenever the evaluation follows a change."""
        return self

    @property
    def balanced(self) -> bool:
        return self.analysis.document.settings.balanced

    @property
    def search(self) -> Standings | None:
        """The search or grid that chose the model, unless a test table is evaluated."""
        return None if self.test else self.analysis.document.search

    @cached_property
    def score(self) -> Interval:
        """The task's metric, less any selection bias."""
        return self.corrected(self.held_out.interval(self.balanced))

    def corrected(self, own: Interval) -> Interval:
        return own if self.search is None else self.search.correct(own)

    @property
    def is_explained(self) -> bool:
        return self.importance is not None

    @property
    def lacks_usual_folds(self) -> bool:
        """Whether `with_usual_folds` would add anything."""
        return False

    def with_usual_folds(self, held_out: HeldOut) -> Self:
        """Add what always comes from the usual five folds, so that it is the same everywhere."""
        return self

    def following(self, analysis: Analysis) -> Self:
        """The same evaluation for an analysis with the same machines."""
        return replace(self, analysis=analysis)
