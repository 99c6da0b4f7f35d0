"""The centred problem that every part of the solver works on, and the splits that answer it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices, Mask

ROUNDING = 8 * EPSILON
BLOCK = 1 << 16
_ROWS_AT_ONCE = 4096
_ROWS_IN_LINE = 32
_MOST_INHERITED = 1e-11  # far too little to disturb the duality gap
NO_POINTS: Indices = np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Program:
    """Minimise ‖w‖²/2 + Σ cost·max(0, 1 − y(w·x + b))."""

    X: Floats
    y: Floats
    cost: Floats
    extent: Floats  # a positive bound on each column's magnitude
    centre: Floats  # what was subtracted from the caller's points

    @cached_property
    def by_extent(self) -> Indices:
        """Columns from the largest to the smallest."""
        return (-self.extent).argsort(kind="stable")

    @cached_property
    def blocks(self) -> list[slice]:
        """Runs of points whose temporaries stay in the processor's cache."""
        return _blocks(len(self.y))

    def rows(self, points: Indices) -> Floats:
        """X[points], by the route that is quick for X's memory order."""
        if self.X.flags.f_contiguous:
            return self.X.T.take(points, axis=1).T
        return self.X.take(points, axis=0)

    def excess(self, w: Floats, b: float, target: Floats | float = 1.0) -> Floats:
        """y(w·x + b) − target for every point: negative where it has slack."""
        if len(self.y) <= BLOCK or isinstance(target, np.ndarray):
            return (self.X @ w + b) * self.y - target
        values = np.empty(len(self.y))
        for block in self.blocks:
            part = np.matmul(self.X[block], w, out=values[block])
            part += b
            part *= self.y[block]
            part -= target
        return values

    def rounding(self, w: Floats, b: float, points: Indices, margin: Indices) -> Floats:
        """How far rounding can move these points' excess, given the points that fix w and b."""
        size = np.abs(w)
        shared = (np.abs(self.X[margin]) @ size).max(initial=0.0) + abs(b) + EPSILON
        terms = np.empty(len(points))
        for first in range(0, len(points), _ROWS_AT_ONCE):
            run = slice(first, first + _ROWS_AT_ONCE)
            terms[run] = np.abs(self.rows(points[run])) @ size
        return ROUNDING * (terms + float(shared)) + self.inherited_rounding(w)

    def inherited_rounding(self, w: Floats) -> float:
        """1000.1 was rounded as a large number, however small centring has made it."""
        return min(ROUNDING * float(np.abs(w) @ np.abs(self.centre)) / 4, _MOST_INHERITED)

    def misplaced(self, split: "Split") -> Indices:
        """The points that lie on the other side of their margin line than the split says."""
        wrong = (split.excess < 0) != split.slack
        wrong[split.margin] = False
        points: Indices = wrong.nonzero()[0]
        if not points.size:
            return points
        noise = self.rounding(split.w, split.b, points, split.margin)
        return points.compress(np.abs(split.excess[points]) > noise)


@dataclass(frozen=True, eq=False)
class RoughLine:
    """A line to start from, and points that are thought to lie on its margin."""

    w: Floats
    b: float
    margin: Indices | None = None  # None: those that lie on it now


@dataclass(frozen=True, eq=False)
class Split:
    """Points sorted into clear (α = 0), slack (α = cost) and margin, with the line they imply."""

    w: Floats
    b: float
    margin: Indices  # affinely independent, so at most features + 1
    margin_alpha: Floats
    slack: (
        Mask | Floats
    )  # as floats, α over cost, where a fraction is a further point on the margin
    excess: Floats


def centred(X: Floats, y: Floats, cost: Floats) -> Program:
    """The problem with each column that lies far from 0 moved there.

    The centre is the median of a few rows. Being a value of the data and near the others, it is
    subtracted without rounding, so the problem stays the same to the last bit.
    """
    few = np.sort(X[:: 1 + len(X) // 32], axis=0)
    quarter = len(few) // 4
    with np.errstate(invalid="ignore", over="ignore"):
        middle = few[len(few) // 2]
        centre = np.where(np.abs(middle) > 4 * (few[-1 - quarter] - few[quarter]), middle, 0.0)
        if X.shape[1] <= 8:  # numpy is slow along short rows
            moved = np.empty(X.shape, order="F")
        else:
            moved = np.empty(X.shape) if centre.any() or not X.flags.forc else X
        extent = np.full(X.shape[1], 1e-150)
        for block in _blocks(len(X)):
            part = moved[block]
            if moved is not X:
                np.subtract(X[block].T, centre[:, None], out=part.T)
            extent = np.maximum(extent, _magnitudes(part))
    if not np.isfinite(extent).all():
        raise ValueError("X must hold finite numbers only.")
    return Program(moved, y, cost, extent, centre)


def _magnitudes(rows: Floats) -> Floats:
    """The largest in each column. Short rows are laid end to end, as numpy is slow along them."""
    features = rows.shape[1]
    if rows.flags.c_contiguous and not len(rows) % _ROWS_IN_LINE:
        rows = rows.reshape(-1, _ROWS_IN_LINE * features)
    elif rows.flags.c_contiguous and (whole := len(rows) - len(rows) % _ROWS_IN_LINE):
        return np.maximum(_magnitudes(rows[:whole]), _magnitudes(rows[whole:]))
    largest: Floats = np.maximum(rows.max(axis=0), -rows.min(axis=0))
    return largest if len(largest) == features else largest.reshape(-1, features).max(axis=0)


def _blocks(count: int) -> list[slice]:
    return [slice(first, first + BLOCK) for first in range(0, count, BLOCK)]
