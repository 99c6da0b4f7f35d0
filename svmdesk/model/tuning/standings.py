"""The result of tuning: the candidates' scores, the chosen one, and its corrected score."""

from dataclasses import dataclass
from typing import Literal, get_args

from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.settings import KernelName, Settings

Chooser = Literal["search", "grid", "user"]
"""What chose the model: the search for the best, a grid's own rule, or the user from a grid."""

CHOOSERS: tuple[Chooser, ...] = get_args(Chooser)


@dataclass(frozen=True)
class Candidate:
    """A model that was tried, with its pooled held-out scores."""

    settings: Settings
    score: float  # the accuracy, or the balanced accuracy if classes are balanced
    accuracy: float
    folds: int  # the number of folds that it was tried on


@dataclass(frozen=True)
class Standings:
    """The standings of a search or a grid, at its end or part-way."""

    candidates: tuple[Candidate, ...]  # linear first, then from the widest margin down
    best: Candidate  # the chosen one
    error: float  # the standard error of the highest score
    folds: int
    baseline: float  # the score of always predicting the majority class
    corrected: Interval  # the score that a model chosen in this way can expect on new rows
    chooser: Chooser = "search"
    is_finished: bool = True

    def highest(self, kernel: KernelName | None = None) -> Candidate | None:
        """The highest scorer among those that were tried on most folds."""
        own = [each for each in self.candidates if kernel in (None, each.settings.kernel)]
        return max(own, key=lambda each: (each.folds, each.score), default=None)

    def has_tried(self, kernel: KernelName) -> bool:
        return any(each.settings.kernel == kernel for each in self.candidates)

    def correct(self, own: Interval) -> Interval:
        """Subtract the selection bias from a cross-validated score of the chosen model."""
        # The bootstrap may favour better models than this one, but that must not raise its score.
        bias = max(0.0, self.best.score - self.corrected.score)
        # A search that was stopped has seen, and so biased, only some of the folds.
        score = max(0.0, own.score - bias * self.best.folds / self.folds)
        below = max(each.score - each.low for each in (own, self.corrected))
        above = max(each.high - each.score for each in (own, self.corrected))
        # The uncorrected interval already errs on the high side, so its top is never exceeded.
        return Interval(score, max(0.0, score - below), min(own.high, score + above))
