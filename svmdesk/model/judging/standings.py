"""What a search ranges over, and how its models have done."""

from dataclasses import dataclass

from svmdesk.model.judging.intervals import Interval
from svmdesk.model.settings import KernelName, Settings


@dataclass(frozen=True)
class Scope:
    """The settings that all models share. Their C and their γ are among those if they are fixed."""

    settings: Settings
    kernels: tuple[KernelName, ...]
    has_fixed_cost: bool = False


@dataclass(frozen=True)
class Candidate:
    settings: Settings
    score: float  # the accuracy, or the balanced accuracy if classes are balanced
    accuracy: float
    folds: int  # how many it was tried on


@dataclass(frozen=True)
class Search:
    candidates: tuple[Candidate, ...]  # linear first, then from the widest margin down
    best: Candidate
    error: float  # the standard error of the highest score
    folds: int
    baseline: float  # the score of always naming the commonest class
    corrected: Interval | None = None  # once the search has ended

    def highest(self, kernel: KernelName | None = None) -> Candidate | None:
        """Among those that were tried furthest."""
        own = [each for each in self.candidates if kernel in (None, each.settings.kernel)]
        return max(own, key=lambda each: (each.folds, each.score), default=None)

    def correct(self, own: Interval) -> Interval:
        """A held-out score of the chosen model, less what choosing it by those rows gained."""
        if (corrected := self.corrected) is None:
            return own
        # The draws may favour other models than the one chosen, but that cannot make it better.
        score = max(0.0, own.score - max(0.0, self.best.score - corrected.score))
        below = max(each.score - each.low for each in (own, corrected))
        above = max(each.high - each.score for each in (own, corrected))
        return Interval(score, max(0.0, score - below), min(1.0, score + above))
