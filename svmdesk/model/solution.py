"""A certified optimum."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmdesk.model.arrays import EPSILON, Floats, Indices, Mask


@dataclass(frozen=True, eq=False)
class Solution:
    """The optimum of one problem, with the relative duality gap that proves it."""

    w: Floats
    b: float
    b_range: tuple[float, float]
    alpha: Floats
    slack: Floats
    objective: float
    duality_gap: float
    on_margin: Indices  # the points with y(w·x + b) = 1, whatever their α
    alpha_is_unique: bool

    @property
    def margin(self) -> float:
        """The full width 2/‖w‖ between the margin lines; infinite if w = 0."""
        return width(self.w)

    def decision_function(self, X: ArrayLike) -> Floats:
        """w·x + b for each row of X."""
        points = as_numbers(X, "X")
        if points.ndim != 2 or points.shape[1] != len(self.w):
            raise ValueError(f"X must have one row per point and {len(self.w)} columns.")
        if not np.isfinite(points).all():
            raise ValueError("X must hold finite numbers only.")
        return scores(points, self.w, self.b)

    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        """+1 where w·x + b ≥ 0, else −1."""
        return np.where(is_positive(self.decision_function(X)), 1, -1)


def width(w: Floats) -> float:
    norm = math.hypot(*w)
    return 2 / norm if norm else math.inf


def is_positive(scores: Floats, threshold: float = 0.0) -> Mask:
    """A tie is +1."""
    return scores >= threshold


def scores(X: Floats, w: Floats, b: Floats | float) -> Floats:
    """w·x + b, exactly 0 where it is within rounding of 0, so that a tie is always a tie."""
    values = X @ w + b
    values[np.abs(values) <= 4 * EPSILON * (np.abs(X) @ np.abs(w) + abs(b))] = 0
    return values


def as_numbers(values: ArrayLike, name: str) -> Floats:
    """A caller's array as doubles. Raises ValueError if it is anything but real numbers."""
    try:
        array = np.asarray(values)
        if array.dtype.kind != "c":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"{name} must be an array of real numbers.")
