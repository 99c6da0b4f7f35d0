"""The confusion matrix, and the scores that follow from it."""

from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices


@dataclass(frozen=True, eq=False)
class Confusion:
    counts: Indices  # a row for each true class, and a column for each predicted one

    @staticmethod
    def of(truth: Codes, predicted: Codes, class_count: int) -> "Confusion":
        cells = truth * class_count + predicted
        if class_count == 2:  # several times quicker, and done on each step of a slider
            counts = np.array([np.count_nonzero(cells == cell) for cell in range(4)])
        else:
            counts = np.bincount(cells, minlength=class_count**2)
        return Confusion(counts.reshape(class_count, class_count))

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def errors(self) -> int:
        return self.total - int(self.counts.trace())

    @property
    def sizes(self) -> tuple[int, ...]:
        """How many rows each true class has."""
        return tuple(self.counts.sum(axis=1).tolist())

    @property
    def recalls(self) -> Floats:
        """Each class's recall; NaN for a class without rows."""
        with np.errstate(invalid="ignore"):
            recalls: Floats = self.counts.diagonal() / self.counts.sum(axis=1)
        return recalls

    @property
    def precisions(self) -> Floats:
        """Each class's precision; NaN for a class that is never predicted."""
        return Confusion(self.counts.T).recalls

    @property
    def only_class(self) -> int | None:
        """The class that is predicted for every row, or None if the predictions differ."""
        named = np.flatnonzero(self.counts.sum(axis=0))
        return int(named[0]) if len(named) == 1 else None

    @property
    def accuracy(self) -> float:
        return int(self.counts.trace()) / self.total

    def score(self, balanced: bool) -> float:
        """The mean of the recalls if `balanced`, else the accuracy."""
        return float(np.nanmean(self.recalls)) if balanced else self.accuracy

    def lowered_to(self, score: float, balanced: bool) -> Floats:
        """The counts to expect if the true score is this lower one.

        They lie between these counts and those of the same predictions dealt out at random. So each
        class keeps its size and is predicted as often, and a score of pure luck finds nothing.
        """
        sizes = self.counts.sum(axis=1)
        at_random: Floats = np.outer(sizes, self.counts.sum(axis=0)) / self.total
        own, chance = self.score(balanced), at_random.trace() / self.total
        if balanced:
            chance = float(np.mean(at_random.diagonal()[sizes > 0] / sizes[sizes > 0]))
        luck = min(1.0, (own - score) / (own - chance)) if own > max(score, chance) else 0.0
        return self.counts + luck * (at_random - self.counts)

    @property
    def baseline(self) -> float:
        """The accuracy of always guessing the largest class."""
        return max(self.sizes) / self.total

    def baseline_of(self, balanced: bool) -> float:
        """The score of always guessing the largest class, by the same measure as `score`."""
        return 1 / sum(size > 0 for size in self.sizes) if balanced else self.baseline
