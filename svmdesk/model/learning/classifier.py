"""A one-against-one classifier: a machine for each pair of classes, and its training results."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Codes, Floats
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.learning.model import Model
from svmdesk.model.tasks.voting import Vote, vote


@dataclass(frozen=True, eq=False)
class Classifier(Model):
    """A trained classifier, made of binary machines.

    If it has a single machine, its classes and points are only those of that machine's pair.
    """

    @property
    def classes(self) -> tuple[str, ...]:
        return self.points.classification.classes

    @property
    def threshold(self) -> float:
        """The lowest score that predicts +1. With more than two classes it is always 0."""
        return (
            self.settings.threshold
            if len(self.machines[0].all_points.classification.classes) == 2
            else 0.0
        )

    @property
    def decision_rule(self) -> Vote:
        return Vote(self.classes, self.threshold)

    @cached_property
    def largest(self) -> tuple[Floats, Floats]:
        """Each point's largest ξ and largest α in the pairs of its class."""
        slack, alpha = np.zeros((2, self.points.count))
        for machine in self.machines:
            members = self.points.classification.members(
                machine.pair if len(self.machines) > 1 else (0, 1)
            )
            slack[members] = np.maximum(slack[members], machine.solution.slack)
            alpha[members] = np.maximum(alpha[members], machine.solution.alpha)
        return slack, alpha

    def vote(self, pair_scores: Floats) -> Codes:
        return vote(pair_scores, len(self.classes), self.threshold)

    @property
    def training_classes(self) -> Codes:
        return self.training.predicted

    @cached_property
    def confusion(self) -> Confusion:
        """The confusion matrix of the training points."""
        return Confusion.of(
            self.points.classification.membership, self.training_classes, len(self.classes)
        )
