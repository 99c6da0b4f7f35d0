"""A trained model of any task."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Matrix
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.learning.boundaries import Hyperplanes, KernelSums
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.task import DecisionRule, Decisions
from svmdesk.runtime.progress import Progress, no_progress


@dataclass(frozen=True, eq=False)
class Model:
    """A machine for each part of a task, or one machine alone with only its own points."""

    machines: tuple[Machine, ...]  # in the order of `Task.parts`

    @property
    def points(self) -> Points:
        """The training points."""
        first = self.machines[0]
        return first.points if len(self.machines) == 1 else first.all_points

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
    def decision_rule(self) -> DecisionRule:
        return self.points.task.decision_rule(self.settings)

    @cached_property
    def predictor(self) -> Predictor:
        boundaries = self._hyperplanes() if self.kernel is None else self._sums(self.kernel)
        return Predictor(self.decision_rule, self.encoder, boundaries)

    @property
    def objective(self) -> float:
        return sum(machine.solution.objective for machine in self.machines)

    @property
    def duality_gap(self) -> float:
        """The largest duality gap of any machine."""
        return max((machine.solution.duality_gap for machine in self.machines), key=abs)

    @cached_property
    def support(self) -> Indices:
        """The indices of the points that are support vectors in any machine."""
        if len(self.machines) == 1:
            return np.flatnonzero(self.machines[0].beta)
        is_support = np.zeros(self.points.count, np.bool_)
        for machine in self.machines:
            is_support[self.points.task.members(machine.part)] |= machine.beta != 0
        return np.flatnonzero(is_support)

    @cached_property
    def training(self) -> Decisions:
        """The predictions for the training points."""
        if len(self.machines) > 1:
            return self.decide(self.points.X)
        return self.decision_rule.decide(self.machines[0].fitted[:, None])

    def pair_scores(self, X: Matrix) -> Floats:
        """Each machine's score for each point, as points × machines."""
        return self.predictor.pair_scores(X)

    def decide(self, X: Matrix, progress: Progress = no_progress) -> Decisions:
        """Predictions and scores for points that are encoded but not standardised."""
        return self.predictor.decide(X, progress)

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
