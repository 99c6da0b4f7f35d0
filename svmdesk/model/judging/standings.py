"""How the models of a search have done."""

from dataclasses import dataclass

from svmdesk.model.judging.intervals import Interval
from svmdesk.model.settings import KernelName, Settings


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
