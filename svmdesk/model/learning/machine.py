"""The base class of a trained SVM, with or without a kernel."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats, Mask, Matrix
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.sides import Sides
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.model.solution import Solution
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.task import Part
from svmdesk.model.tasks.voting import Pair


@dataclass(frozen=True, eq=False)
class Machine(ABC):
    """The certified optimum for one part of a task, such as a pair of classes.

    `solution` is in the solver's units, which are standardised if the settings ask for that.
    """

    all_points: Points  # the training points of the whole task, not only this part's
    part: Part
    settings: Settings
    encoder: Encoder
    solution: Solution
    beta: Floats  # each point's dual coefficient, which is αy in classification

    @cached_property
    def points(self) -> Points:
        """The points that this machine was trained on."""
        return self.all_points.of_part(self.part)

    @property
    def pair(self) -> Pair:
        """The part, for code that applies only to classes."""
        negative, positive = self.part
        return negative, positive

    @property
    def classes(self) -> tuple[str, str]:
        """The −1 class and the +1 class."""
        return self.all_points.classification.part_name(self.part)

    @property
    def weights(self) -> Floats | None:
        """The factor by which each point's C is multiplied, or None if all are 1."""
        task = self.all_points.task
        factors = task.cost_factors(self.settings)
        return None if factors is None else factors[task.members(self.part)]

    @cached_property
    def sides(self) -> Sides:
        """The points' margins and slack states, for code that applies only to classes."""
        assert isinstance(self.all_points.task, Classification)
        return Sides(self.solution)

    @cached_property
    def cost(self) -> float:
        """C as a number, even if the settings leave it to the task. Infinite for a hard margin."""
        return self.all_points.task.cost(self.settings)

    @cached_property
    def slack(self) -> Floats:
        """Each point's ξ."""
        slack: Floats = self.solution.slack.reshape(-1, len(self.beta)).sum(axis=0)
        return slack

    @cached_property
    def is_on_margin(self) -> Mask:
        """For each point, whether it lies exactly on its margin, such as the edge of the tube."""
        is_on = np.zeros(len(self.beta), np.bool_)
        is_on[self.solution.on_margin % len(self.beta)] = True
        return is_on

    @cached_property
    def fitted(self) -> Floats:
        """Each point's f(x), as the certificate has it."""
        scores = self.points.task.targets(self.settings) - self.solution.residuals
        return scores[: len(self.beta)]

    @property
    def total_slack(self) -> float:
        return self.solution.total_slack

    @cached_property
    def support_count(self) -> int:
        return int(np.count_nonzero(self.beta))

    @cached_property
    def penalty(self) -> float:
        """C·Σξ, the objective's second term."""
        weights = self.weights
        slack = self.total_slack if weights is None else float(weights @ self.slack)
        return self.cost * slack if slack else 0.0

    @cached_property
    def costs(self) -> Floats:
        """Each point's upper bound on |β|, which is infinite under a hard margin."""
        costs = np.full(self.points.count, self.cost)
        return costs if self.weights is None else costs * self.weights

    @property
    @abstractmethod
    def b(self) -> float: ...

    @property
    @abstractmethod
    def b_range(self) -> tuple[float, float]:
        """The interval of optimal values of b. Its ends are equal if b is unique."""

    @property
    @abstractmethod
    def half_norm(self) -> float:
        """‖w‖²/2, the objective's first term."""

    @property
    @abstractmethod
    def has_boundary(self) -> bool:
        """False if w = 0, so that the score is the same everywhere."""

    @abstractmethod
    def scores(self, X: Matrix) -> Floats:
        """f(x) for encoded points that are not standardised."""
