"""The base class of a trained SVM, with or without a kernel."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Floats
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.model.solution import Solution
from svmdesk.model.tasks.task import Part
from svmdesk.model.tasks.voting import Pair


class SlackState(IntEnum):
    """A point's position relative to the margin and the boundary, as given by its slack ξ."""

    FINE = 0
    INSIDE = 1
    ON_BOUNDARY = 2
    MISCLASSIFIED = 3

    @property
    def title(self) -> str:
        return ("fine", "inside the margin", "on the boundary", "misclassified")[self]

    @property
    def condition(self) -> str:
        return ("ξ = 0", "0 < ξ < 1", "ξ = 1", "ξ > 1")[self]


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
    def states(self) -> NDArray[np.int8]:
        """Each point's SlackState."""
        slack = self.solution.slack
        return (slack > 0).view(np.int8) + (slack >= 1) + (slack > 1)

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """How many points are in each SlackState."""
        return tuple(int(np.count_nonzero(self.states == state.value)) for state in SlackState)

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
        slack = self.total_slack if weights is None else float(weights @ self.solution.slack)
        return self.settings.C * slack

    @cached_property
    def costs(self) -> Floats:
        """Each point's upper bound on α, which is infinite under a hard margin."""
        costs = np.full(self.points.count, np.inf if self.settings.hard else self.settings.C)
        return costs if self.weights is None else costs * self.weights

    def state_text(self, point: int) -> str:
        """The point's SlackState in words, or “on the margin” if it lies exactly there."""
        return "on the margin" if self.margins[point] == 1 else SlackState(self.states[point]).title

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

    @property
    @abstractmethod
    def margins(self) -> Floats:
        """Each point's y·f(x). On the margin and inside it, this is exactly 1 − ξ."""

    @abstractmethod
    def scores(self, X: Floats) -> Floats:
        """f(x) for encoded points that are not standardised."""
