"""Held-out predictions, from which every figure of an evaluation is computed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Indices, Mask
from svmdesk.model.evaluation.class_scores import ClassScores
from svmdesk.model.evaluation.folds import Fold, Method, Split
from svmdesk.model.evaluation.intervals import FOLD_VARIANCE_FACTOR, Interval
from svmdesk.model.evaluation.metrics.registry import metric_of
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.rows import Rows
from svmdesk.model.tasks.task import Decisions, Labels
from svmdesk.model.tasks.voting import vote


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each row's predicted label and score, from a model that was not trained on it."""

    rows: Rows
    folds: Indices  # each row's fold; all 0 for a test table
    predicted: Labels
    scores: NDArray[np.floating]
    groups: Indices | None = None
    method: Method | None = None  # None for a test table
    class_scores: ClassScores | None = None  # with three or more classes, except in the tuner

    @staticmethod
    def empty(split: Split, precision: type[np.floating] = np.float64) -> "HeldOut":
        """To be filled by `record`. The tuner keeps many, so it asks for single precision."""
        truth = split.evaluated_rows.task.truth
        predicted, scores = np.zeros_like(truth), np.zeros(len(truth), precision)
        rows, folds = split.evaluated_rows, split.evaluated_folds
        return HeldOut(rows, folds, predicted, scores, split.groups, split.method)

    def record(self, fold: Fold, decisions: Decisions) -> None:
        largest = float(np.finfo(self.scores.dtype).max)
        self.predicted[fold.held_rows] = decisions.predicted
        self.scores[fold.held_rows] = decisions.scores.clip(-largest, largest)

    def at_threshold(self, threshold: float) -> "HeldOut":
        """The predictions under another threshold. With more than two classes it has no effect."""
        if len(self.rows.classification.classes) > 2:
            return self
        scores = self.scores.astype(np.float64, copy=False)
        return replace(self, predicted=vote(scores[:, None], 2, threshold))

    @property
    def is_cross_validated(self) -> bool:
        """False for a test table."""
        return self.method is not None

    @cached_property
    def confusion(self) -> Confusion:
        """Pooled over the folds, for code that applies only to classes."""
        task = self.rows.classification
        return Confusion.of(task.membership, self.predicted, len(task.classes))

    def score(self, balanced: bool, among: Mask | slice = slice(None)) -> float:
        """The task's metric, pooled over the folds."""
        task = self.rows.task
        return metric_of(task).score(task.truth[among], self.predicted[among], balanced)

    def interval(self, balanced: bool) -> Interval:
        """The pooled score, with its 95% interval."""
        task, inflation = self.rows.task, FOLD_VARIANCE_FACTOR if self.is_cross_validated else 1.0
        metric = metric_of(task)
        return metric.interval(task.truth, self.predicted, balanced, self.groups, inflation)
