"""The part of a trained model that is needed to classify new points."""

from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.learning.boundaries import Hyperplanes, KernelSums
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.voting import Decisions, decisions_from
from svmdesk.model.solution import scores
from svmdesk.runtime.progress import Progress, no_progress

# Points are classified in blocks, to bound memory. These limit the size of a block's arrays.
_BLOCK_SCORES = 1 << 18
_BLOCK_KERNEL_VALUES = 1 << 23


@dataclass(frozen=True, eq=False)
class Predictor:
    """Classifies points that are encoded but not standardised."""

    classes: tuple[str, ...]
    encoder: Encoder
    boundaries: Hyperplanes | KernelSums
    threshold: float = 0.0  # with two classes, the lowest score that is classified as +1

    def pair_scores(self, X: Floats) -> Floats:
        """The score of each point under each pair of classes, as a points × pairs matrix."""
        if isinstance(self.boundaries, Hyperplanes):
            return scores(X, self.boundaries.weights, self.boundaries.biases)
        return self.boundaries.scores(self.encoder.standardise(X))

    def decide(self, X: Floats, progress: Progress = no_progress) -> Decisions:
        classes, winning_scores = np.empty(len(X), np.int16), np.empty(len(X))
        block_size = max(1, _BLOCK_SCORES // max(len(self.boundaries.biases), X.shape[1]))
        if isinstance(self.boundaries, KernelSums):
            block_size = min(
                block_size, 1 + _BLOCK_KERNEL_VALUES // max(1, len(self.boundaries.vectors))
            )
        for first in range(0, len(X), block_size):
            progress(None)
            block = slice(first, first + block_size)
            decided = decisions_from(self.pair_scores(X[block]), len(self.classes), self.threshold)
            classes[block], winning_scores[block] = decided.classes, decided.scores
        return Decisions(classes, winning_scores)
