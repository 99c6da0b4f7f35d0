"""All that it takes to give new points a class, and no more."""

from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.learning.boundaries import Hyperplanes, KernelSums
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.voting import Decisions, decisions_from
from svmdesk.model.progress import Watch, unwatched
from svmdesk.model.solution import scores

_BLOCK_SCORES = 1 << 18
_BLOCK_KERNEL_VALUES = 1 << 23


@dataclass(frozen=True, eq=False)
class Predictor:
    """Its points are encoded, and in the file's units."""

    classes: tuple[str, ...]
    encoder: Encoder
    boundaries: Hyperplanes | KernelSums
    threshold: float = 0.0  # of two classes: the least score that is +1

    def pair_scores(self, X: Floats) -> Floats:
        """Points × pairs."""
        if isinstance(self.boundaries, Hyperplanes):
            return scores(X, self.boundaries.weights, self.boundaries.biases)
        return self.boundaries.scores(self.encoder.standardise(X))

    def decide(self, X: Floats, watch: Watch = unwatched) -> Decisions:
        classes, least = np.empty(len(X), np.int16), np.empty(len(X))
        size = max(1, _BLOCK_SCORES // max(len(self.boundaries.biases), X.shape[1]))
        if isinstance(self.boundaries, KernelSums):
            size = min(size, 1 + _BLOCK_KERNEL_VALUES // max(1, len(self.boundaries.vectors)))
        for first in range(0, len(X), size):
            watch(None)
            block = slice(first, first + size)
            found = decisions_from(self.pair_scores(X[block]), len(self.classes), self.threshold)
            classes[block], least[block] = found.classes, found.scores
        return Decisions(classes, least)
