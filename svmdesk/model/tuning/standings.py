"""The result of tuning: the candidates' scores, the chosen one, and its corrected score."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.settings import KernelName, Settings

Chooser = Literal["search", "grid", "user"]
"""What chose the model: the search for the best, a grid's own rule, or the user from a grid."""

CHOOSERS: tuple[Chooser, ...] = get_args(Chooser)

Family = tuple[KernelName, bool, bool]


def family_of(settings: Settings) -> Family:
    """Candidates of one family differ only in numbers: C, γ and ε."""
    return settings.kernel, settings.weigh_columns, settings.log_target


@dataclass(frozen=True)
class Candidate:
    """A model that was tried, with its pooled held-out scores."""

    settings: Settings
    score: float  # R², the accuracy, or the balanced accuracy if classes are balanced
    accuracy: float  # the plain accuracy; in regression, R² again
    folds: int  # the number of folds that it was tried on


@dataclass(frozen=True)
class Standings:
    """The standings of a search or a grid, at its end or part-way."""

    candidates: tuple[Candidate, ...]  # linear first, then from the widest margin down
    best: Candidate  # the chosen one
    error: float  # the standard error of the highest score
    folds: int
    baseline: float  # the score of always predicting the majority class, or the mean
    corrected: Interval  # the score that a model chosen in this way can expect on new rows
    chooser: Chooser = "search"
    is_finished: bool = True
    task: str = "classify"  # its `Task.NAME`

    def highest(self, kernel: KernelName | None = None) -> Candidate | None:
        """The highest scorer among those that were tried on most folds."""
        own = [each for each in self.candidates if kernel in (None, each.settings.kernel)]
        return max(own, key=_rank, default=None)

    @property
    def leaders(self) -> list[Candidate]:
        """The highest scorer of each family, in the order of `candidates`."""
        leaders: dict[Family, Candidate] = {}
        for each in sorted(self.candidates, key=_rank, reverse=True):
            leaders.setdefault(family_of(each.settings), each)
        return [each for each in self.candidates if each is leaders[family_of(each.settings)]]

    def has_tried(self, kernel: KernelName) -> bool:
        return any(each.settings.kernel == kernel for each in self.candidates)

    def correct(self, own: Interval) -> Interval:
        """Subtract the selection bias from a cross-validated score of the chosen model."""
        # The bootstrap may favour better models than this one, but that must not raise its score.
        bias = max(0.0, self.best.score - self.corrected.score)
        # A search that was stopped has seen, and so biased, only some of the folds.
        floor = 0.0 if self.task == "classify" else -math.inf  # R² may be negative
        score = max(floor, own.score - bias * self.best.folds / self.folds)
        below = max(each.score - each.low for each in (own, self.corrected))
        above = max(each.high - each.score for each in (own, self.corrected))
        # The uncorrected interval already errs on the high side, so its top is never exceeded.
        return Interval(score, max(floor, score - below), min(own.high, score + above))


def _rank(candidate: Candidate) -> tuple[int, float]:
    return candidate.folds, candidate.score
