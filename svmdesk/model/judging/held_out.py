"""Each row as it was judged while held out. Every figure of a validation follows from that."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Codes, Floats, Indices
from svmdesk.model.labelled import Labelled
from svmdesk.model.learning.confusion import Confusion


def assign_folds(classes: Codes | Floats, folds: int) -> Indices:
    """Each row's fold, with each class dealt out evenly. The seed is fixed."""
    shuffled = np.random.default_rng(0).permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    assigned = np.empty(len(classes), dtype=np.intp)
    assigned[by_class] = np.arange(len(classes)) % max(folds, 1)
    return assigned


@dataclass(frozen=True, eq=False)
class HeldOut:
    rows: Labelled
    folds: Indices  # each row's
    predicted: Codes
    scores: NDArray[np.float32]  # single, as a search keeps them for every model that it tries

    @cached_property
    def by_fold(self) -> list[Confusion]:
        count = len(self.rows.classes)
        cells = (self.folds * count + self.rows.membership) * count + self.predicted
        counts = np.bincount(cells, minlength=(self.folds.max() + 1) * count**2)
        return [Confusion(fold) for fold in counts.reshape(-1, count, count)]

    @cached_property
    def confusion(self) -> Confusion:
        """Of all the folds together."""
        return Confusion(np.sum([fold.counts for fold in self.by_fold], axis=0))

    def score(self, balanced: bool) -> tuple[float, float]:
        """The mean score over the folds, and its standard error."""
        scores = [fold.score(balanced) for fold in self.by_fold]
        return float(np.mean(scores)), float(np.std(scores, ddof=1) / math.sqrt(len(scores)))
