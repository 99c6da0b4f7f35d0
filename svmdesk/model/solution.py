"""A certified optimum, and the scores and predictions of a linear one."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmdesk.model.arrays import EPSILON, Floats, Indices, Mask, Matrix, stored


@dataclass(frozen=True, eq=False)
class Solution:
    """The answer to one problem of the solver, with the relative duality gap that proves it.

    `beta`, `residuals` and all that follows from them have an entry for each variable. To
    classify, that is one for each point.
    """

    w: Floats  # a weight for each feature, or under a kernel a coefficient of K for each row
    b: float
    b_range: tuple[float, float]
    beta: Floats  # the dual variables: αy for a classifier
    residuals: Floats  # target − f(x)
    has_loss: Mask  # whether a residual of this sign costs anything: the wrong side of the margin
    on_margin: Indices  # the variables whose residual is 0, whatever their β
    norm_squared: float  # ‖w‖², under a kernel in the lifted space; exactly 0 if f is constant
    objective: float
    duality_gap: float
    alpha_is_unique: bool
    is_linear: bool
    route: tuple[str, ...] = ()  # the solver's methods, in the order of their first use
    steps: int = 0  # the linear systems that those methods solved
    features: tuple[str, ...] | None = None  # the names of the columns, if it was given any

    @cached_property
    def alpha(self) -> Floats:
        return np.abs(self.beta)

    @cached_property
    def slack(self) -> Floats:
        """ξ: the size of each residual that has a loss."""
        slack = np.abs(self.residuals) * self.has_loss
        slack[self.on_margin] = 0  # in a rough answer these residuals are only near 0
        return slack

    @cached_property
    def total_slack(self) -> float:
        """Σξ."""
        return float(self.slack.sum())

    @cached_property
    def margins(self) -> Floats:
        """A classifier's y·f(x), which is exactly 1 − ξ on and inside the margin."""
        sizes = np.abs(self.residuals)
        return np.where(self.has_loss, 1 - sizes, 1 + sizes)

    @property
    def margin(self) -> float:
        """The full width 2/‖w‖ between the margin lines; infinite if w = 0."""
        return width(self.w if self.is_linear else np.sqrt([self.norm_squared]))

    def decision_function(self, X: ArrayLike) -> Floats:
        """w·x + b for each row of X. Named columns are matched with those it was trained on."""
        assert self.is_linear
        points = as_points(self._in_order(X))
        if points.ndim != 2 or points.shape[1] != len(self.w):
            raise ValueError(f"X must have one row per point and {len(self.w)} columns.")
        if not np.isfinite(stored(points)).all():
            raise ValueError("X must hold finite numbers only.")
        return scores(points, self.w, self.b)

    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        """+1 where w·x + b ≥ 0, else −1."""
        return np.where(is_positive(self.decision_function(X)), 1, -1)

    def _in_order(self, X: Any) -> Any:
        trained, given = self.features, column_names(X)
        if trained is None or given is None or given == trained:
            return X
        if all(given.count(name) == trained.count(name) == 1 for name in trained):
            return X[list(trained)]
        # Other names may be a renaming, unless a name that was kept has moved.
        moved = [
            now for now, then in zip(given, trained, strict=False) if now != then and now in trained
        ]
        if moved:
            raise ValueError(
                f"X has {moved[0]!r} in another place, and not just the columns {trained}."
            )
        return X


def column_names(X: object) -> tuple[str, ...] | None:
    """Those of a DataFrame, unless its columns are only numbered."""
    names = tuple(getattr(X, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def width(w: Floats) -> float:
    norm = math.hypot(*w)
    return 2 / norm if norm else math.inf


def is_positive(scores: Floats, threshold: float = 0.0) -> Mask:
    """A tie is +1."""
    return scores >= threshold


def scores(X: Matrix, w: Floats, b: Floats | float) -> Floats:
    """w·x + b, exactly 0 where it is within rounding of 0, so that a tie is always a tie."""
    values: Floats = np.asarray(X @ w) + b
    values[np.abs(values) <= 4 * EPSILON * (abs(X) @ np.abs(w) + abs(b))] = 0
    return values


def as_points(X: Any) -> Matrix:
    """Like `as_numbers`, but any of SciPy's sparse matrices becomes canonical sparse rows."""
    if not hasattr(X, "tocsr"):
        return as_numbers(X, "X")
    from scipy.sparse import csr_array

    rows = csr_array(X.tocsr(copy=True))
    rows.data = as_numbers(rows.data, "X")
    rows.sum_duplicates()
    return rows


def as_numbers(values: ArrayLike, name: str) -> Floats:
    """A caller's array as doubles. Raises ValueError if it is anything but real numbers."""
    try:
        array = np.asarray(values)
        if array.dtype.kind != "c":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"{name} must be an array of real numbers.")
