"""A data set and the user's settings, solved and expressed in the file's units."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import InputError
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.magnitudes import check_magnitudes
from svmdesk.model.points import Points
from svmdesk.model.progress import Watch, unwatched
from svmdesk.model.solution import Solution, scores


@dataclass(frozen=True)
class Settings:
    hard: bool = False
    C: float = 1.0  # kept while the margin is hard, for the way back
    standardize: bool = False
    balanced: bool = False


class State(IntEnum):
    """Where a point stands, by its slack."""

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
class Machine:
    """`solution` belongs to the problem that was solved; w and b here are in the file's units."""

    points: Points
    settings: Settings
    solution: Solution
    offset: Floats  # the problem's points are (x − offset)/scale
    scale: Floats

    @cached_property
    def w(self) -> Floats:
        return self.solution.w / self.scale

    @cached_property
    def b(self) -> float:
        return self.solution.b - float(self.w @ self.offset)

    @property
    def b_range(self) -> tuple[float, float]:
        low, high = self.solution.b_range
        shift = float(self.w @ self.offset)
        return low - shift, high - shift

    @property
    def has_line(self) -> bool:
        return bool(self.w.any())

    @cached_property
    def states(self) -> NDArray[np.int8]:
        slack = self.solution.slack
        return (slack > 0).view(np.int8) + (slack >= 1) + (slack > 1)

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """How many points are in each State."""
        return tuple(int(np.count_nonzero(self.states == state.value)) for state in State)

    @cached_property
    def total_slack(self) -> float:
        return float(self.solution.slack.sum())

    @cached_property
    def support_count(self) -> int:
        return int(np.count_nonzero(self.solution.alpha > 0))

    @property
    def half_norm(self) -> float:
        """‖w‖²/2, the objective's first term."""
        return float(self.solution.w @ self.solution.w) / 2

    @cached_property
    def penalty(self) -> float:
        """C·Σξ, the objective's second term."""
        weights = class_weights(self.points, self.settings)
        slack = self.total_slack if weights is None else float(weights @ self.solution.slack)
        return self.settings.C * slack

    @cached_property
    def margins(self) -> Floats:
        """y(w·x + b), exactly 1 − ξ on the margin and inside it."""
        slack = self.solution.slack
        values = np.where(slack > 0, 1 - slack, (self.points.X @ self.w + self.b) * self.points.y)
        values[self.solution.on_margin] = 1
        return values

    @cached_property
    def predicted_positive(self) -> NDArray[np.bool_]:
        slack = self.solution.slack
        return np.equal(slack < 1, self.points.y > 0) | np.equal(slack, 1)

    @cached_property
    def confusion(self) -> Confusion:
        """On the training points."""
        return Confusion.of(self.points.y, self.predicted_positive)

    @property
    def by_influence(self) -> Indices:
        """The features in falling order of |weight| × spread."""
        return np.argsort(-np.abs(self.w * self.points.spreads), kind="stable")

    def standing(self, point: int) -> str:
        """The point's state in words, telling a point on the margin from one clear of it."""
        return "on the margin" if self.margins[point] == 1 else State(self.states[point]).title

    def scores(self, X: Floats) -> Floats:
        return scores(X, self.w, self.b)


def class_weights(data: Points, settings: Settings) -> Floats | None:
    """What multiplies each point's C; None if that is 1 throughout."""
    if not settings.balanced:
        return None
    positives, negatives = data.class_sizes
    count = len(data.y)
    return np.where(data.y > 0, count / (2 * positives), count / (2 * negatives))


def train(
    data: Points, settings: Settings, start: Machine | None = None, watch: Watch = unwatched
) -> Machine:
    """Raises InputError without both classes, NotSeparable or NotCertified. Any thread may call."""
    # Imported here so that the window is not kept waiting for cvxopt.
    from svmdesk.model.solver.solve import solve

    for size, name in zip(data.class_sizes, (data.positive, data.negative), strict=True):
        if not size:
            raise InputError(
                f"There is no usable point of class “{name}”, and a boundary needs both classes."
            )
    X = data.X
    if not X.shape[1]:
        raise InputError("No feature is chosen. At least one column of numbers is needed.")
    check_magnitudes(X, data.features, standardize=settings.standardize)
    offset, scale = np.zeros(X.shape[1]), np.ones(X.shape[1])
    if settings.standardize:
        offset, scale = data.means, np.where(data.spreads > 0, data.spreads, 1.0)
        X = (X - offset) / scale
    line = None
    if start is not None and start.points.features == data.features:
        line = (start.w * scale, start.b + float(start.w @ offset))
    C = math.inf if settings.hard else settings.C
    solution = solve(X, data.y, C, class_weights(data, settings), line, watch)
    return Machine(data, settings, solution, offset, scale)
