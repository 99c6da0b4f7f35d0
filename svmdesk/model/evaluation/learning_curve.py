"""The learning curve: the held-out score when each fold is trained on only a share of its rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Literal

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.cross_validation import fold_predictor, sample_of
from svmdesk.model.evaluation.folds import Split
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.evaluation.intervals import FOLD_VARIANCE_FACTOR, Interval, student_quantile
from svmdesk.model.evaluation.metrics.registry import metric_of
from svmdesk.model.learning.model import Model
from svmdesk.runtime.progress import Progress, subtask

SHARES = 0.1, 0.25, 0.5, 0.75, 1.0
_HALF = 0.5
_FEWEST_ROWS = 4  # that a fold is trained on
_MOST_TRAINING_ROWS_SCORED = 2000  # in each fold
_WORTHWHILE = 0.02  # a smaller gain is called hardly any
_SMALL_GAP = 0.05  # between the training and the held-out score; a doubling gains about a quarter

Outlook = Literal["rising", "flat", "falling", "unclear"]


@dataclass(frozen=True, eq=False)
class ThinnedSplit(Split):
    """The same held-out rows, and a share of each fold's training rows.

    A larger share includes a smaller one. Groups and copies stay whole, since more rows of the same
    patients are worth less than new patients. By time the latest rows are kept, so that no gap
    opens before the rows that are predicted.
    """

    share: float = 1.0

    @staticmethod
    def of(split: Split, share: float) -> "ThinnedSplit":
        own = {each.name: getattr(split, each.name) for each in fields(Split) if each.init}
        return ThinnedSplit(**own, share=share)

    def training_rows(self, number: int) -> Indices:
        rows = super().training_rows(number)
        if self.times is not None:
            times = self.times[rows]
            return rows[times >= float(np.sort(times)[-math.ceil(self.share * len(rows))])]
        units = rows if self.groups is None else self.groups[rows]
        _, firsts, unit_of_row = np.unique(units, return_index=True, return_inverse=True)
        places = _stratified_places(self.dataset.task.strata[rows[firsts]].astype(np.intp), number)
        return rows[places[unit_of_row] < self.share * len(firsts)]


@dataclass(frozen=True, eq=False)
class Step:
    """The folds' models at one share. Sizes are means over the folds."""

    share: float
    rows: float
    groups: float | None  # None unless whole groups were drawn
    held_out: HeldOut
    score: Interval
    training_score: float


@dataclass(frozen=True, eq=False)
class LearningCurve:
    split: Split
    balanced: bool
    steps: tuple[Step, ...]  # from the fewest rows up

    @property
    def is_whole(self) -> bool:
        return self.steps[-1].share == 1

    @property
    def half(self) -> Step:
        return next(step for step in self.steps if step.share == _HALF)

    @property
    def gain(self) -> Interval:
        """What the last doubling gained, with a 95% interval. It is positive if the rows helped.

        Both sizes predict the same rows, so the difference is taken row by row.
        """
        before, after = self.half.held_out, self.steps[-1].held_out
        task, count = after.rows.task, after.rows.count
        weights = np.full(count, 1 / count)
        if self.balanced:
            sizes = np.bincount(task.strata)
            weights = 1 / (np.count_nonzero(sizes) * sizes[task.strata])
        old, new = (
            task.row_scores(each.predicted, np.arange(count)).astype(np.float64).clip(-1e100)
            for each in (before, after)
        )
        gain = float(weights @ (new - old))
        units = np.arange(count) if after.groups is None else after.groups
        deviations = np.bincount(units, weights * (new - old - gain))
        if (freedom := len(deviations) - 1) < 1:
            return Interval(gain, -math.inf, math.inf)
        variance = FOLD_VARIANCE_FACTOR * float(deviations @ deviations) * (1 + 1 / freedom)
        # If no prediction changed, that is no proof that none ever would.
        reach = student_quantile(freedom) * max(math.sqrt(variance), float(weights.max()))
        return Interval(gain, gain - reach, gain + reach)

    @property
    def outlook(self) -> Outlook:
        """With ever more rows, the held-out and the training score meet between their values.

        The gap between them foretells the next doubling better than the noisy last one does.
        """
        last, gain, task = self.steps[-1], self.gain, self.split.evaluated_rows.task
        gap = abs(last.training_score - last.score.score)
        if gain.high < 0 and gain.score <= -_WORTHWHILE:
            return "falling" if self.split.method == "time" else "unclear"  # else mostly by chance
        if gain.low > 0 and min(gain.score, gap) >= _WORTHWHILE:
            return "rising"
        if gap < _SMALL_GAP or gain.high < _WORTHWHILE:
            return "flat"
        # A gap also comes from labels that cannot be learned, or from a drift over time.
        has_learned = not task.NEEDS_LABEL or last.score.low > task.baseline(self.balanced)
        is_promising = gain.score > 0 and has_learned and self.split.method != "time"
        return "rising" if is_promising else "unclear"


def learning_curve(split: Split, whole: Model, progress: Progress) -> Iterator[LearningCurve]:
    """Yield the curve as it grows. `whole` gives the settings. Raises InputError."""
    thinned = {share: ThinnedSplit.of(split, share) for share in SHARES}
    sizes = {
        share: [len(each.training_rows(number)) for number in range(split.count)]
        for share, each in thinned.items()
    }
    if np.mean(sizes[_HALF]) < _FEWEST_ROWS or sizes[_HALF] == sizes[1]:
        things = {"groups": "groups", "time": "different times"}.get(split.method, "rows")
        raise InputError(f"There are too few {things} to train on half of them.")
    shares = [share for share in SHARES if np.mean(sizes[share]) >= _FEWEST_ROWS]
    steps, done = list[Step](), 0.0
    for share in shares:
        part = share / sum(shares)
        steps.append(_step(thinned[share], whole, subtask(progress, done, part)))
        done += part
        yield LearningCurve(split, whole.settings.balanced, tuple(steps))


def _step(split: ThinnedSplit, whole: Model, progress: Progress) -> Step:
    held_out, task, balanced = HeldOut.empty(split), split.dataset.task, whole.settings.balanced
    truths, fitted, rows, groups = [], [], [], []
    for number in range(split.count):
        step = subtask(progress, number / split.count, 1 / split.count)
        fold, seen = split.fold(number), split.training_rows(number)
        predictor = fold_predictor(fold, whole, step)
        held_out.record(fold, predictor.decide(fold.X, step))
        scored = sample_of(len(seen), _MOST_TRAINING_ROWS_SCORED)
        truths.append(task.truth[seen[scored]])
        fitted.append(predictor.decide(fold.training.points.X[scored], step).predicted)
        rows.append(len(seen))
        if split.method == "groups" and split.groups is not None:
            groups.append(len(np.unique(split.groups[seen])))
    training = metric_of(task).score(np.concatenate(truths), np.concatenate(fitted), balanced)
    sizes = float(np.mean(rows)), float(np.mean(groups)) if groups else None
    return Step(split.share, *sizes, held_out, held_out.interval(balanced), training)


def _stratified_places(strata: Indices, seed: int) -> Indices:
    """Each unit's place in a random order, any beginning of which has the strata in proportion."""
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    by_stratum, sizes = shuffled[np.argsort(strata[shuffled], kind="stable")], np.bincount(strata)
    ranks = np.empty(len(strata))
    ranks[by_stratum] = np.arange(len(strata)) - (np.cumsum(sizes) - sizes).repeat(sizes)
    positions: Floats = ranks / sizes[strata]
    return np.argsort(shuffled[np.argsort(positions[shuffled], kind="stable")])
