"""The part of a trained model that is needed to predict new points."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from svmdesk.model.arrays import Floats, Matrix
from svmdesk.model.learning.boundaries import Hyperplanes, KernelSums
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.solution import scores
from svmdesk.model.tasks.task import DecisionRule, Decisions
from svmdesk.model.tasks.voting import Vote
from svmdesk.runtime.progress import Progress, no_progress

# Points are predicted in blocks, to bound memory. These limit the size of a block's arrays.
_BLOCK_SCORES = 1 << 18
_BLOCK_KERNEL_VALUES = 1 << 23


@dataclass(frozen=True, eq=False)
class Predictor:
    """Predicts the labels of points that are encoded but not standardised."""

    rule: DecisionRule
    encoder: Encoder
    boundaries: Hyperplanes | KernelSums

    @property
    def vote(self) -> Vote:
        """The decision rule, for code that applies only to classes."""
        assert isinstance(self.rule, Vote)
        return self.rule

    def at_threshold(self, threshold: float) -> "Predictor":
        """The same classifier with another threshold."""
        return replace(self, rule=replace(self.vote, threshold=threshold))

    def pair_scores(self, X: Matrix) -> Floats:
        """The score of each point under each machine, as a points × machines matrix."""
        if isinstance(self.boundaries, Hyperplanes):
            return scores(X, self.boundaries.weights, self.boundaries.biases)
        return self.boundaries.scores(self.encoder.standardise(X))

    def score_blocks(self, X: Matrix, progress: Progress = no_progress) -> Iterator[Floats]:
        """`pair_scores` for one block of the points after another."""
        count = max(1, X.shape[0])
        width = X.size // count  # of sparse rows, only the stored entries count
        block_size = max(1, _BLOCK_SCORES // max(len(self.boundaries.biases), width))
        if isinstance(self.boundaries, KernelSums):
            block_size = min(
                block_size, 1 + _BLOCK_KERNEL_VALUES // max(1, self.boundaries.vectors.shape[0])
            )
        for first in range(0, count, block_size):
            progress(None)
            yield self.pair_scores(X[first : first + block_size])

    def decide(self, X: Matrix, progress: Progress = no_progress) -> Decisions:
        return Decisions.joined([self.rule.decide(each) for each in self.score_blocks(X, progress)])
