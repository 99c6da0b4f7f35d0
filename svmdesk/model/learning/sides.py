"""Where the points of two classes lie, relative to their machine's margin and boundary."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Floats
from svmdesk.model.solution import Solution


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
class Sides:
    solution: Solution

    @property
    def margins(self) -> Floats:
        """Each point's y·f(x). On the margin and inside it, this is exactly 1 − ξ."""
        return self.solution.margins

    @cached_property
    def states(self) -> NDArray[np.int8]:
        """Each point's SlackState."""
        slack = self.solution.slack
        return (slack > 0).view(np.int8) + (slack >= 1) + (slack > 1)

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """How many points are in each SlackState."""
        return tuple(int(np.count_nonzero(self.states == state.value)) for state in SlackState)

    def state_text(self, point: int) -> str:
        """The point's SlackState in words, or “on the margin” if it lies exactly there."""
        return "on the margin" if self.margins[point] == 1 else SlackState(self.states[point]).title
