"""ROC and precision-recall curves: how well scores rank the rows, whatever the threshold."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Codes, Floats, Indices, Mask
from svmdesk.model.evaluation.held_out import HeldOut

_TIE = 1e-10  # the relative difference between scores that rounding can explain


@dataclass(frozen=True, eq=False)
class Ranking:
    """For each distinct score, from the highest down, counts of the rows that reach it.

    Scores that differ only by rounding count as one, the lowest of them.
    """

    thresholds: Floats
    hits: Indices  # true positives
    false_alarms: Indices  # false positives
    fold_aucs: tuple[float, ...] = ()  # by groups or time: of each fold that has both classes

    @staticmethod
    def of(held_out: HeldOut) -> "Ranking | None":
        """Rank the held-out scores. None unless there are exactly two classes, both with rows."""
        if len(held_out.rows.classification.classes) != 2 or not all(
            held_out.rows.classification.sizes
        ):
            return None
        return Ranking.of_folds(held_out, held_out.scores, held_out.rows.classification.membership)

    @staticmethod
    def of_each_class(held_out: HeldOut) -> "dict[str, Ranking | None]":
        """Each of three or more classes against the rest. None for one with no rows, or all."""
        if held_out.class_scores is None:
            return {}
        task, lowest = held_out.rows.classification, held_out.class_scores.lowest
        # A model that has not seen a class never predicts it, so its rows rank last.
        last = 2 * np.fmin.reduce(lowest, axis=None, initial=-1.0)
        scores = np.where(np.isnan(lowest), last, lowest)
        return {
            name: Ranking.of_folds(held_out, scores[:, index], np.int16(1) * (task.truth == index))
            if 0 < task.sizes[index] < len(scores)
            else None
            for index, name in enumerate(task.classes)
        }

    @staticmethod
    def of_folds(
        held_out: HeldOut,
        scores: NDArray[np.floating],
        truth: Codes,
        among: Mask | slice = slice(None),
    ) -> "Ranking":
        """Rank these scores of the held-out rows, or of some. `truth` has both 0 and 1."""
        scores, truth, folds = scores[among], truth[among], held_out.folds[among]
        pooled = Ranking._of_scores(scores, truth)
        if held_out.method not in ("groups", "time"):
            return pooled
        by_fold = np.split(np.argsort(folds), np.cumsum(np.bincount(folds))[:-1])
        mixed = (rows for rows in by_fold if len(rows) and np.ptp(truth[rows]))
        aucs = tuple(Ranking._of_scores(scores[rows], truth[rows]).auc for rows in mixed)
        return replace(pooled, fold_aucs=aucs)

    @staticmethod
    def _of_scores(scores: NDArray[np.floating], truth: Codes) -> "Ranking":
        order = np.argsort(-scores)
        ordered = scores[order].astype(np.float64)
        # A score near 0 is a difference of larger terms, and has their rounding error.
        sizes = np.abs(ordered)
        noise = _TIE * np.maximum(sizes[1:], min(1.0, sizes.max()))
        lasts = np.flatnonzero(np.append(ordered[:-1] - ordered[1:] > noise, True))
        hits = np.cumsum(truth[order], dtype=np.intp)[lasts]
        return Ranking(ordered[lasts], hits, lasts + 1 - hits)

    @cached_property
    def recalls(self) -> Floats:
        return self.hits / float(self.hits[-1])

    @cached_property
    def false_alarm_rates(self) -> Floats:
        return self.false_alarms / float(self.false_alarms[-1])

    @cached_property
    def precisions(self) -> Floats:
        return self.hits / (self.hits + self.false_alarms)

    @cached_property
    def auc(self) -> float:
        """The chance that a +1 row outscores a −1 row, with ties counting half.

        By groups or time it is the mean over the folds, whose models' scores are not comparable.
        """
        if self.fold_aucs:
            return float(np.mean(self.fold_aucs))
        across, up = np.append(0.0, self.false_alarm_rates), np.append(0.0, self.recalls)
        return float(np.trapezoid(up, across))

    @cached_property
    def average_precision(self) -> float:
        return float(np.diff(self.recalls, prepend=0.0) @ self.precisions)

    def threshold_for(self, index: int) -> float:
        """A short decimal between `thresholds[index]` and the next lower score."""
        highest = float(self.thresholds[index])
        lowest = (
            float(self.thresholds[index + 1]) if index + 1 < len(self.thresholds) else highest - 1
        )
        middles = (float(f"{(lowest + highest) / 2:.{digits}g}") for digits in range(2, 18))
        return next((middle for middle in middles if lowest < middle <= highest), highest)
