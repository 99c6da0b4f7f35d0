"""A one-against-one classifier: a machine for each pair of classes, and its training results."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.learning.boundaries import Hyperplanes, KernelSums
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.task import Decisions
from svmdesk.model.tasks.voting import Vote, vote
from svmdesk.runtime.progress import Progress, no_progress


@dataclass(frozen=True, eq=False)
class Classifier:
    """With a single machine, its classes and points are only those of that machine's pair."""

    machines: tuple[Machine, ...]  # in the order of `pairs_of`

    @property
    def points(self) -> Points:
        """The training points."""
        first = self.machines[0]
        return first.points if len(self.machines) == 1 else first.all_points

    @property
    def classes(self) -> tuple[str, ...]:
        return self.points.classification.classes

    @property
    def encoder(self) -> Encoder:
        return self.machines[0].encoder

    @property
    def settings(self) -> Settings:
        return self.machines[0].settings

    @property
    def linear_machines(self) -> list[LinearMachine]:
        """All the machines if the model is linear, and otherwise an empty list."""
        return [machine for machine in self.machines if isinstance(machine, LinearMachine)]

    @property
    def kernel_machines(self) -> list[KernelMachine]:
        """All the machines if the model has a kernel, and otherwise an empty list."""
        return [machine for machine in self.machines if isinstance(machine, KernelMachine)]

    @property
    def kernel(self) -> Kernel | None:
        first = self.machines[0]
        return first.kernel if isinstance(first, KernelMachine) else None

    @property
    def threshold(self) -> float:
        """The lowest score that predicts +1. With more than two classes it is always 0."""
        return (
            self.settings.threshold
            if len(self.machines[0].all_points.classification.classes) == 2
            else 0.0
        )

    @cached_property
    def predictor(self) -> Predictor:
        boundaries = self._hyperplanes() if self.kernel is None else self._sums(self.kernel)
        return Predictor(Vote(self.classes, self.threshold), self.encoder, boundaries)

    @property
    def objective(self) -> float:
        return sum(machine.solution.objective for machine in self.machines)

    @property
    def duality_gap(self) -> float:
        """The largest duality gap of any pair."""
        return max((machine.solution.duality_gap for machine in self.machines), key=abs)

    @cached_property
    def support(self) -> Indices:
        """The indices of the points that are support vectors in any pair."""
        if len(self.machines) == 1:
            return np.flatnonzero(self.machines[0].solution.alpha)
        return np.flatnonzero(self.largest[1])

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

    def pair_scores(self, X: Floats) -> Floats:
        """Each machine's score for each point, as points × machines."""
        return self.predictor.pair_scores(X)

    def decide(self, X: Floats, progress: Progress = no_progress) -> Decisions:
        """Classes and scores for points that are encoded but not standardised."""
        return self.predictor.decide(X, progress)

    def vote(self, pair_scores: Floats) -> Codes:
        return vote(pair_scores, len(self.classes), self.threshold)

    @cached_property
    def training(self) -> Decisions:
        """The predictions for the training points."""
        if len(self.machines) > 1:
            return self.decide(self.points.X)
        return Decisions(
            self.training_classes, self.machines[0].margins * self.points.classification.y
        )

    @cached_property
    def training_classes(self) -> Codes:
        if len(self.machines) > 1:
            return self.training.predicted
        if self.threshold:
            return self.vote((self.machines[0].margins * self.points.classification.y)[:, None])
        # y·(1 − ξ) has the sign of the certified score, and needs no pass over X.
        return self.vote(
            (self.points.classification.y * (1 - self.machines[0].solution.slack))[:, None]
        )

    @cached_property
    def confusion(self) -> Confusion:
        """The confusion matrix of the training points."""
        return Confusion.of(
            self.points.classification.membership, self.training_classes, len(self.classes)
        )

    def _hyperplanes(self) -> Hyperplanes:
        weights = np.column_stack([machine.w for machine in self.linear_machines])
        return Hyperplanes(weights, np.array([machine.b for machine in self.machines]))

    def _sums(self, kernel: Kernel) -> KernelSums:
        terms = []
        for machine in self.kernel_machines:
            support = machine.members if len(self.machines) > 1 else machine.support
            count = len(support) if machine.has_boundary else 0
            terms.append((support[:count], machine.coefficients[:count], machine.b))
        return KernelSums.of(kernel, self.encoder, self.points, terms)
