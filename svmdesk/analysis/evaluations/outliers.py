"""The evaluation of a model of outliers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.prediction import Prediction
from svmdesk.model.arrays import Floats, Indices, Mask, Matrix
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.ranking import Ranking
from svmdesk.model.rows import Rows
from svmdesk.model.tasks.outliers import UNKNOWN, Outliers, ranking_keys
from svmdesk.model.tasks.task import Decisions, Task


@dataclass(frozen=True, eq=False)
class RankedRows:
    """Rows with their scores under the final model."""

    rows: Rows
    X: Matrix
    scores: Floats
    held_out_scores: Floats  # NaN for a row that was not held out
    order: Indices  # the most unusual first


@dataclass(frozen=True, eq=False)
class OutlierEvaluation(Evaluation):
    """Its score is the share of the evaluated rows that is flagged."""

    @staticmethod
    def test_task(training: Task, test: Prediction) -> tuple[Task, Mask]:
        """Every scored row counts, with or without a label."""
        assert isinstance(training, Outliers)
        if not (count := len(test.scored)):
            raise InputError(f"{test.table.name}: none of its rows can be scored.")
        task = Outliers.unlabelled(count)
        # A label that training did not have may be the known outliers under another name.
        if test.truth is not None and not test.unknown_labels:
            task = Outliers(training.label, test.truth, training.classes)
        return task, np.ones(count, np.bool_)

    def outputs(self, decisions: Decisions) -> Floats:
        return decisions.predicted[:, None].astype(np.float64)

    @property
    def task(self) -> Outliers:
        """The task on the evaluated rows."""
        task = self.held_out.rows.task
        assert isinstance(task, Outliers)
        return task

    @property
    def training_share(self) -> float:
        """The share of its training rows that the final model flags."""
        return float(self.analysis.required_model().training.predicted.mean())

    @cached_property
    def ranking(self) -> Ranking | None:
        """How well low scores find the known outliers. None unless the label has both kinds."""
        known, held_out = self.task.known, self.held_out
        is_labelled = known != UNKNOWN
        if len(np.unique(known[is_labelled])) < 2:
            return None
        return Ranking.of_folds(held_out, -held_out.scores, known, is_labelled)

    @cached_property
    def ranked(self) -> RankedRows:
        """The rows of the test table, or else all the training rows."""
        held_out, scores = self.held_out, self.held_out.scores.astype(np.float64)
        if self.split is None:
            return RankedRows(held_out.rows, self.X, scores, scores, scores.argsort(kind="stable"))
        model = self.analysis.required_model()
        by_row = np.full(model.points.count, np.nan)
        by_row[self.split.evaluated] = scores
        order = np.lexsort(ranking_keys(model.training.scores, model.machines[0].beta))
        return RankedRows(model.points, model.points.X, model.training.scores, by_row, order)
